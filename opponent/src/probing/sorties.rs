//! Turns in which troops are sent here and there, to see what their coming changes.

use enfilade_runtime::battle::imagined::{Bookmark, FAMILY, Imagined};

use crate::board::Board;
use crate::ground::Ground;
use crate::habits::{Habits, Scored};
use crate::line::Line;
use crate::luck::Luck;
use crate::survey::Survey;

/// The landmarks that troops are sent to, of those that are the smallest.
const MOST_LANDMARKS: usize = 80;

/// Where one unit ended a sortie.
pub struct Visit {
    pub unit: usize,
    pub side: usize,
    pub cell: usize,
    /// Whether it was taken off the table there, and not wiped out.
    pub has_left: bool,
    /// Its marks when it set out, and those that it came by.
    pub marks: Vec<usize>,
    pub new_marks: Vec<usize>,
}

/// One turn, with how much it changed each tally.
pub struct Sortie {
    pub round: usize,
    pub visits: Vec<Visit>,
    pub changes: Vec<f32>,
}

pub struct Sorties<'s> {
    pub board: Board<'s>,
    habits: Habits,
    scored: Scored,
    luck: Luck,
    likely: Vec<Vec<usize>>,
    made: u64,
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

impl<'s> Sorties<'s> {
    pub fn new(survey: &'s Survey) -> Self {
        Self {
            board: Board::new(survey),
            habits: Habits::new(survey),
            scored: Scored::default(),
            luck: Luck::new(3),
            likely: likely_places(&survey.ground),
            made: 0,
        }
    }

    /// All that `victory` reads of the `var`s, and then of the units' fields added up.
    fn tallies(&mut self, imagined: &mut Imagined) -> Vec<f32> {
        self.board.look(imagined);
        let traits = &self.board.survey.traits;
        let mut tallies = vec![0.0; traits.of_vars.len() + traits.of_units.len()];
        let (vars, fields) = tallies.split_at_mut(traits.of_vars.len());
        imagined.read_vars(traits, |at, value| vars[at] = value);
        for unit in 0..self.board.weights.len() {
            self.board.traits(imagined, unit, false, |at, value| fields[at] += value);
        }
        let all = tallies.iter().zip(traits.of_vars.iter().chain(&traits.of_units));
        all.map(|(&tally, it)| if it.is_read_by_victory { tally } else { 0.0 }).collect()
    }

    /// The traits that a unit has, of those that come and go.
    fn marks(&self, imagined: &Imagined, unit: usize) -> Vec<usize> {
        let (traits, mut marks) = (&self.board.survey.traits.of_units, Vec::new());
        self.board
            .traits(imagined, unit, false, |at, _| marks.extend(traits[at].varies.then_some(at)));
        marks
    }

    /// Plays one turn from `start`, and leaves the battle at its end. Some units go to the `suspects`.
    pub fn make(
        &mut self,
        imagined: &mut Imagined,
        start: &Bookmark,
        line: &mut Line,
        round: usize,
        suspects: &[usize],
    ) -> Option<Sortie> {
        imagined.go_back(start);
        imagined.take_luck(FAMILY * self.made);
        self.made += 1;
        let before = self.tallies(imagined);
        let troops = self.board.troops.clone();
        let marks = Vec::from_iter(troops.iter().map(|&unit| self.marks(imagined, unit)));
        let Self { board, habits, scored, luck, likely, .. } = self;
        let (ground, mut places) = (&board.survey.ground, Vec::new());
        board.errands = vec![None; board.weights.len()];
        for &unit in &troops {
            let cell = match luck.below(4) {
                0 if !suspects.is_empty() => *luck.pick(suspects),
                1 => {
                    let place = luck.pick(likely);
                    *luck.pick(place)
                }
                _ => luck.below(ground.cells()),
            };
            // Some rules notice only a unit that moves in, and others one that is there.
            let off =
                if luck.below(4) == 0 { 0.0 } else { ground.step.max(board.survey.pace / 3.0) };
            let near = ground.middle(cell).moved(luck.heading(), off);
            board.errands[unit] = Some(ground.middle(cell));
            places.push((unit, ground.middle(ground.cell_at(near)), luck.facing()));
        }
        places.first()?;
        imagined.rearrange(&board.glance, &places).ok()?;
        line.play_turn(imagined, |imagined, asked| {
            habits.score(board, imagined, asked, scored);
            scored.scores.iter_mut().for_each(|score| *score *= 4.0);
            scored.draw(asked.offer, luck)
        });
        let after = self.tallies(imagined);
        let visit = |(unit, marks): (usize, Vec<usize>)| {
            let (it, mut new_marks) = (self.board.unit(unit), self.marks(imagined, unit));
            new_marks.retain(|mark| !marks.contains(mark));
            let (side, cell) = (it.side.unwrap_or(0), ground.cell_at(it.at));
            Visit {
                unit,
                side,
                cell,
                has_left: !it.is_on_table && it.strength != Some(0.0),
                marks,
                new_marks,
            }
        };
        Some(Sortie {
            round,
            visits: troops.into_iter().zip(marks).map(visit).collect(),
            changes: after.iter().zip(before).map(|(after, before)| after - before).collect(),
        })
    }
}
