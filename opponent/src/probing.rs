//! Finds the ground that `victory` cares about, in a scenario that has no objectives.
//!
//! If it looks at where units stand, it is asked about many random arrangements of them. If it looks at `var`s, then
//! units are sent to likely places for a turn, to see where their coming changes one.

use enfilade_runtime::battle::imagined::{Bookmark, FAMILY, Imagined};

use crate::board::Board;
use crate::goals::Goal;
use crate::ground::Ground;
use crate::habits::{Habits, Scored};
use crate::line::Line;
use crate::luck::Luck;
use crate::survey::Survey;

/// How many standard errors an effect must come to. Thousands of places are tested, so it takes a good many.
const SURE: f32 = 4.2;
/// The places that troops are sent to, of those that are the smallest.
const MOST_SITES: usize = 80;

/// What came of the trials in which a side was at one place, beyond what came of all of them.
#[derive(Clone, Copy, Default)]
struct Effect {
    trials: f32,
    sum: f32,
    variance: f32,
}

impl Effect {
    fn add(&mut self, surprise: f32, variance: f32) {
        *self = Self {
            trials: self.trials + 1.0,
            sum: self.sum + surprise,
            variance: self.variance + variance,
        };
    }

    fn size(self) -> f32 {
        self.sum / self.trials.max(1.0)
    }

    fn certainty(self) -> f32 {
        self.sum / (self.variance + 0.05).sqrt()
    }
}

fn mean_and_variance(values: impl Iterator<Item = f32> + Clone) -> (f32, f32) {
    let count = values.clone().count().max(1) as f32;
    let mean = values.clone().sum::<f32>() / count;
    (mean, values.map(|it| (it - mean) * (it - mean)).sum::<f32>() / count)
}

/// The regions where a side does better to have troops standing when the clock runs out.
pub fn places_that_count(
    survey: &Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    arrangements: usize,
) -> Vec<Goal> {
    const ROUNDS: usize = 4;
    /// A side is put down in so many groups, since a win may take many units in one place, or a few in several.
    const GROUPS: [usize; 4] = [1, 2, 4, 12];
    let (ground, mut luck) = (&survey.ground, Luck::new(2));
    let mut board = Board::new(survey);
    imagined.go_back(start);
    board.look(imagined);
    let on_table = (0..board.weights.len()).filter(|&unit| board.unit(unit).is_on_table);
    let of =
        |side| Vec::from_iter(on_table.clone().filter(|&unit| board.unit(unit).side == Some(side)));
    let armies = Vec::from_iter((0..survey.sides).map(of));
    let mut effects = vec![vec![Effect::default(); ground.cells()]; survey.sides];
    let mut suspects =
        Vec::from_iter(ground.landmarks.iter().map(|it| it.cells[it.cells.len() / 2]));
    for round in 0..ROUNDS {
        for groups in GROUPS {
            let mut trials = Vec::new();
            for _ in 0..arrangements / (ROUNDS * GROUPS.len()) {
                let mut draw = |_| match luck.below(3) {
                    0 if !suspects.is_empty() => *luck.pick(&suspects),
                    _ => luck.below(ground.cells()),
                };
                let cells = armies
                    .iter()
                    .map(|army| Vec::from_iter((0..groups.min(army.len())).map(&mut draw)));
                let cells = Vec::from_iter(cells);
                let places = armies
                    .iter()
                    .zip(&cells)
                    .flat_map(|(army, cells)| army.iter().zip(cells.iter().cycle()));
                let places = Vec::from_iter(
                    places.map(|(&unit, &cell)| (unit, ground.middle(cell), luck.facing())),
                );
                imagined.go_back(start);
                if imagined.rearrange(&board.glance, &places).is_ok() {
                    trials.push((cells, imagined.leader()));
                }
            }
            for (side, effects) in effects.iter_mut().enumerate() {
                let result = |leader: Option<usize>| leader.map_or(0.5, |it| f32::from(it == side));
                let (mean, variance) = mean_and_variance(trials.iter().map(|it| result(it.1)));
                for (cells, leader) in &trials {
                    cells[side]
                        .iter()
                        .for_each(|&cell| effects[cell].add(result(*leader) - mean, variance));
                }
            }
        }
        let is_suspect = |&cell: &usize| {
            effects.iter().any(|it| it[cell].certainty() > 1.2 + 0.3 * round as f32)
        };
        suspects = (0..ground.cells()).filter(is_suspect).collect();
    }
    let mut counts = vec![false; ground.cells()];
    for effects in &effects {
        // On a table a cell is small, and its neighbours vouch for it.
        let pooled = |cell: usize| {
            let around =
                ground.neighbours(cell).filter(|_| !ground.is_hexes()).map(|it| effects[it]);
            around.fold(effects[cell], |a, b| Effect {
                trials: a.trials + b.trials,
                sum: a.sum + b.sum,
                variance: a.variance + b.variance,
            })
        };
        let sure = (0..ground.cells())
            .map(|cell| (cell, pooled(cell)))
            .filter(|(_, it)| it.certainty() > SURE);
        let sure = Vec::from_iter(sure);
        let greatest = sure.iter().fold(0.0, |most, (_, it)| it.size().max(most));
        let least = greatest * if ground.is_hexes() { 0.2 } else { 0.45 };
        sure.iter().filter(|(_, it)| it.size() > least).for_each(|(cell, _)| counts[*cell] = true);
    }
    let cells = Vec::from_iter((0..ground.cells()).filter(|&cell| counts[cell]));
    let regions = ground.patches(&cells, |_, _| true).into_iter();
    let regions = regions.filter(|cells| ground.is_hexes() || cells.len() > 2);
    regions.map(|cells| Goal::within(cells, ground, 1.0)).collect()
}

/// The landmarks, the edges of the map, and the map in sixteen blocks.
fn sites(ground: &Ground) -> (Vec<Vec<usize>>, usize) {
    let mut sites = Vec::from_iter(ground.landmarks.iter().map(|it| it.cells.clone()));
    sites.sort_by_key(Vec::len);
    sites.truncate(MOST_SITES);
    let (columns, rows) = (ground.columns, ground.rows);
    let block = |is_in: &dyn Fn(usize, usize) -> bool| {
        Vec::from_iter((0..ground.cells()).filter(|it| is_in(it / rows, it % rows)))
    };
    sites.extend([0, columns - 1].map(|edge| block(&|column, _| column == edge)));
    sites.extend([0, rows - 1].map(|edge| block(&|_, row| row == edge)));
    let first_block = sites.len();
    let blocks = (0..16)
        .map(|at| block(&|column, row| (4 * column / columns, 4 * row / rows) == (at / 4, at % 4)));
    sites.extend(blocks.filter(|cells| !cells.is_empty()));
    (sites, first_block)
}

/// All that `victory` reads of the `var`s, and then of the units' fields added up.
fn tallies(board: &mut Board, imagined: &mut Imagined) -> Vec<f32> {
    board.look(imagined);
    let traits = &board.survey.traits;
    let mut tallies = vec![0.0; traits.of_vars.len() + traits.of_units.len()];
    let (vars, fields) = tallies.split_at_mut(traits.of_vars.len());
    imagined.read_vars(traits, |at, value| vars[at] = value);
    for unit in 0..board.weights.len() {
        board.traits(imagined, unit, false, |at, value| fields[at] += value);
    }
    let all = tallies.iter().zip(traits.of_vars.iter().chain(&traits.of_units));
    all.map(|(&tally, it)| if it.is_read_by_victory { tally } else { 0.0 }).collect()
}

/// The places where a side's coming changes what `victory` reads. It also gives each `var` that is changed so, with
/// the side and the change that taking all of the places would make.
pub fn places_that_score(
    survey: &Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    turns: usize,
) -> (Vec<Goal>, Vec<(usize, usize, f32)>) {
    let (ground, mut luck) = (&survey.ground, Luck::new(3));
    let (sites, first_block) = sites(ground);
    let (mut board, habits, mut scored) =
        (Board::new(survey), Habits::new(survey), Scored::default());
    imagined.go_back(start);
    let before = tallies(&mut board, imagined);
    let mut trials = Vec::new();
    for turn in 0..turns {
        imagined.go_back(start);
        imagined.take_luck(FAMILY * turn as u64);
        board.look(imagined);
        board.errands = vec![None; board.weights.len()];
        let (mut places, mut sent) = (Vec::new(), Vec::new());
        for unit in board.troops.clone() {
            let site =
                if luck.below(4) == 0 { luck.below(sites.len()) } else { luck.below(first_block) };
            let cell = *luck.pick(&sites[site]);
            let near = ground.middle(cell).moved(
                luck.heading(),
                if luck.below(4) == 0 { 0.0 } else { ground.step.max(survey.pace / 3.0) },
            );
            board.errands[unit] = Some(ground.middle(cell));
            places.push((unit, ground.middle(ground.cell_at(near)), luck.facing()));
            sent.push(site * survey.sides + board.unit(unit).side.unwrap_or(0));
        }
        if places.is_empty() || imagined.rearrange(&board.glance, &places).is_err() {
            break;
        }
        line.play_turn(imagined, |imagined, asked| {
            habits.score(&mut board, imagined, asked, &mut scored);
            scored.scores.iter_mut().for_each(|score| *score *= 4.0);
            scored.draw(asked.offer, &mut luck)
        });
        sent.sort_unstable();
        sent.dedup();
        trials.push((sent, tallies(&mut board, imagined)));
    }
    let (mut worths, mut signs) = (vec![0.0f32; sites.len()], Vec::new());
    for (tally, before) in before.into_iter().enumerate() {
        let (mean, variance) = mean_and_variance(trials.iter().map(|it| it.1[tally] - before));
        let mut effects = vec![Effect::default(); sites.len() * survey.sides];
        for (sent, after) in trials.iter().filter(|_| variance > 0.0) {
            sent.iter().for_each(|&at| {
                effects[at].add((after[tally] - before - mean) / variance.sqrt(), 1.0)
            });
        }
        let mut sure = Vec::from_iter(
            effects.into_iter().enumerate().filter(|(_, it)| it.certainty().abs() > SURE - 0.5),
        );
        if sure.iter().any(|(at, _)| at / survey.sides < first_block) {
            sure.retain(|(at, _)| at / survey.sides < first_block);
        }
        let greatest = sure.iter().fold(0.0, |most, (_, it)| it.size().abs().max(most));
        sure.retain(|(_, it)| it.size().abs() > 0.25 * greatest);
        // A road or a wood is no goal just because it has one in it.
        let is_sure = |site: usize| sure.iter().any(|(at, _)| at / survey.sides == site);
        let holds_another = |site: usize| {
            (0..site)
                .any(|it| is_sure(it) && sites[it].iter().any(|cell| sites[site].contains(cell)))
        };
        let sure = Vec::from_iter(sure.iter().filter(|(at, _)| !holds_another(at / survey.sides)));
        for (at, effect) in &sure {
            let worth = &mut worths[at / survey.sides];
            *worth = worth.max(0.5 + 0.5 * effect.size().abs() / greatest);
        }
        for side in (0..survey.sides).filter(|_| tally < survey.var_scales.len()) {
            let own = sure.iter().filter(|(at, _)| at % survey.sides == side);
            let change: f32 = own.map(|(_, it)| it.size() * variance.sqrt()).sum();
            let is_an_amount = survey.traits.of_vars[tally].is_an_amount;
            let share = if is_an_amount { 1.0 / change.abs().max(1.0) } else { 0.3 };
            signs.extend((change != 0.0).then_some((tally, side, change.signum() * share)));
        }
    }
    let goals = sites.into_iter().zip(worths).filter(|(_, worth)| *worth > 0.0);
    (goals.map(|(cells, worth)| Goal::within(cells, ground, worth)).collect(), signs)
}
