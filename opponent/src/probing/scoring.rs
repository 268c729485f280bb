//! For a `victory` that looks at `var`s: troops are sent here and there for a turn, to see where their coming changes one.

use enfilade_runtime::battle::imagined::{Bookmark, FAMILY, Imagined};

use super::{Effect, ROUNDS, mean_and_variance, pooled, regions, sure_cells};
use crate::board::Board;
use crate::goals::Goal;
use crate::ground::Ground;
use crate::habits::{Habits, Scored};
use crate::line::Line;
use crate::luck::Luck;
use crate::survey::Survey;

/// The landmarks that troops are sent to, of those that are the smallest.
const MOST_LANDMARKS: usize = 80;
/// The tallies that are followed, of those that ever change.
const MOST_TALLIES: usize = 12;

/// Where one unit ended a trial, and whether it was taken off the table there.
struct Visit {
    side: usize,
    cell: usize,
    has_left: bool,
}

/// One turn, with how much it changed each tally.
struct Trial {
    round: usize,
    visits: Vec<Visit>,
    changes: Vec<f32>,
}

/// A tally that a side changes by standing somewhere, with the effect of each cell, turned so as to be above zero.
struct Finding {
    tally: usize,
    side: usize,
    sign: f32,
    effects: Vec<Effect>,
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

/// The landmarks, and the edges of the map.
fn likely_places(ground: &Ground) -> Vec<Vec<usize>> {
    let mut places = Vec::from_iter(ground.landmarks.iter().map(|it| it.cells.clone()));
    places.sort_by_key(Vec::len);
    places.truncate(MOST_LANDMARKS);
    let (rows, cells) = (ground.rows, 0..ground.cells());
    let is_at_the_edge = |it: &usize| {
        [0, ground.columns - 1].contains(&(it / rows)) || [0, rows - 1].contains(&(it % rows))
    };
    places.push(cells.filter(is_at_the_edge).collect());
    places
}

/// The places where a side's coming changes what `victory` reads. It also gives each `var` that is changed so, with the
/// side and with what a change of one seems to be worth to it.
pub fn places_that_score(
    survey: &Survey,
    imagined: &mut Imagined,
    start: &Bookmark,
    line: &mut Line,
    turns: usize,
) -> (Vec<Goal>, Vec<(usize, usize, f32)>) {
    let (ground, mut luck) = (&survey.ground, Luck::new(3));
    let (mut board, habits, mut scored) =
        (Board::new(survey), Habits::new(survey), Scored::default());
    imagined.go_back(start);
    let (before, likely) = (tallies(&mut board, imagined), likely_places(ground));
    let (mut trials, mut findings, mut suspects) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        for _ in 0..turns / ROUNDS {
            imagined.go_back(start);
            imagined.take_luck(FAMILY * trials.len() as u64);
            board.look(imagined);
            board.errands = vec![None; board.weights.len()];
            let (troops, mut places) = (board.troops.clone(), Vec::new());
            for &unit in &troops {
                let cell = match luck.below(4) {
                    0 if !suspects.is_empty() => *luck.pick(&suspects),
                    1 => {
                        let place = luck.pick(&likely);
                        *luck.pick(place)
                    }
                    _ => luck.below(ground.cells()),
                };
                // Some rules notice only a unit that moves in, and others one that is there.
                let off = if luck.below(4) == 0 { 0.0 } else { ground.step.max(survey.pace / 3.0) };
                let near = ground.middle(cell).moved(luck.heading(), off);
                board.errands[unit] = Some(ground.middle(cell));
                places.push((unit, ground.middle(ground.cell_at(near)), luck.facing()));
            }
            if places.is_empty() || imagined.rearrange(&board.glance, &places).is_err() {
                break;
            }
            line.play_turn(imagined, |imagined, asked| {
                habits.score(&mut board, imagined, asked, &mut scored);
                scored.scores.iter_mut().for_each(|score| *score *= 4.0);
                scored.draw(asked.offer, &mut luck)
            });
            let changes = tallies(&mut board, imagined)
                .iter()
                .zip(&before)
                .map(|(now, before)| now - before)
                .collect();
            let visits = troops.iter().map(|&unit| board.unit(unit));
            let visits = visits.map(|it| Visit {
                side: it.side.unwrap_or(0),
                cell: ground.cell_at(it.at),
                has_left: !it.is_on_table,
            });
            trials.push(Trial { round, visits: visits.collect(), changes });
        }
        findings = weigh(survey, &trials, before.len());
        let is_suspect = |&cell: &usize| {
            findings.iter().any(|it| pooled(ground, &it.effects, cell).certainty() > 2.5)
        };
        suspects = (0..ground.cells()).filter(is_suspect).collect();
    }
    conclude(survey, &trials, &findings)
}

/// A unit that is at a goal is not anywhere else, so every other cell seems to work against the tally. The stronger
/// effect is the true one.
fn weigh(survey: &Survey, trials: &[Trial], tallies: usize) -> Vec<Finding> {
    let (ground, mut findings) = (&survey.ground, Vec::new());
    let changing = (0..tallies).filter(|&tally| trials.iter().any(|it| it.changes[tally] != 0.0));
    for tally in changing.take(MOST_TALLIES) {
        let mut all = vec![vec![Effect::default(); ground.cells()]; survey.sides];
        for round in trials.chunk_by(|a, b| a.round == b.round) {
            let (mean, variance) = mean_and_variance(round.iter().map(|it| it.changes[tally]));
            for trial in round {
                let surprise = trial.changes[tally] - mean;
                trial.visits.iter().for_each(|it| all[it.side][it.cell].add(surprise, variance));
            }
        }
        for (side, mut effects) in all.into_iter().enumerate() {
            let certainties =
                (0..ground.cells()).map(|cell| pooled(ground, &effects, cell).certainty());
            let sign =
                certainties.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0).signum();
            effects.iter_mut().for_each(|effect| effect.sum *= sign);
            findings.push(Finding { tally, side, sign, effects });
        }
    }
    findings
}

fn conclude(
    survey: &Survey,
    trials: &[Trial],
    findings: &[Finding],
) -> (Vec<Goal>, Vec<(usize, usize, f32)>) {
    let ground = &survey.ground;
    let (mut counts, mut signs) = (vec![false; ground.cells()], Vec::new());
    for &Finding { tally, side, sign, ref effects } in findings {
        let mut sure = sure_cells(ground, effects);
        // On hexes, those who end beside a goal have often come through it.
        let is_a_peak = |&(cell, own): &(usize, Effect)| {
            !ground.is_hexes()
                || ground.neighbours(cell).all(|it| {
                    effects[it].certainty() < super::SURE || 0.6 * effects[it].size() < own.size()
                })
        };
        sure.retain(is_a_peak);
        let mut own = vec![false; ground.cells()];
        sure.iter().for_each(|&(cell, _)| (own[cell], counts[cell]) = (true, true));
        let patches = regions(ground, &own).count() as f32;
        if let Some(var) = survey.traits.of_vars.get(tally).filter(|_| patches > 0.0) {
            let gain =
                patches * sure.iter().map(|(_, it)| it.size()).sum::<f32>() / sure.len() as f32;
            // A score that is added to at every turn grows to far more than one visit gives.
            let whole = gain.max(1.0 / survey.var_scales[tally]).max(2.0);
            signs.push((tally, side, sign * if var.is_an_amount { 1.0 / whole } else { 0.3 }));
        }
    }
    let goal = |mut cells: Vec<usize>| {
        cells.sort_unstable();
        let there = trials
            .iter()
            .flat_map(|it| &it.visits)
            .filter(|it| cells.binary_search(&it.cell).is_ok());
        let leaves_by_it = |&side: &usize| {
            let own = there.clone().filter(|it| it.side == side);
            2 * own.clone().filter(|it| it.has_left).count() > own.count()
        };
        let exit_for = (0..survey.sides).find(leaves_by_it);
        Goal { exit_for, ..Goal::within(cells, ground, 1.0) }
    };
    (regions(ground, &counts).map(goal).collect(), signs)
}
