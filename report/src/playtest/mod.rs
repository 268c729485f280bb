//! Many battles, added up: who wins, at what cost, and what never happens.
//!
//! Nothing here grows with the number of battles. They must be added in the order of their runs,
//! since a sum in floating point depends on its order.

mod contrast;
mod data;
mod statistics;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::Assumption;
use enfilade_compiler::flow::Landmark;
use enfilade_grammar::Files;
use enfilade_runtime::battle::{Fate, Outcome, Outline};

use crate::Format;
use crate::battle::{Terms, Title};
use contrast::{Contrast, SideContrast};
use statistics::Mean;

/// A scenario that is put to the test.
pub struct Subject<'a> {
    pub title: Title,
    /// Its seed is the playtest's, from which each battle's is made.
    pub terms: Terms,
    pub outline: &'a Outline,
    pub landmarks: &'a [Landmark],
    pub files: &'a Files,
    pub assumptions: Vec<Assumption>,
}

pub struct Playtest<'a> {
    pub runs: u64,
    pub tallies: Vec<Tally<'a>>,
    /// Each scenario after the first, against the first.
    contrasts: Vec<Contrast>,
}

impl<'a> Playtest<'a> {
    pub fn new(subjects: Vec<Subject<'a>>) -> Self {
        let contrasts = subjects.iter().skip(1);
        let contrasts = contrasts.map(|other| Contrast::new(subjects[0].outline, other.outline));
        let contrasts = contrasts.collect();
        Self { runs: 0, tallies: subjects.into_iter().map(Tally::new).collect(), contrasts }
    }

    /// Adds one battle of each scenario, all from the same seed.
    pub fn add(&mut self, outcomes: &[Outcome]) {
        self.runs += 1;
        for (tally, outcome) in self.tallies.iter_mut().zip(outcomes) {
            tally.add(outcome);
        }
        for (contrast, other) in self.contrasts.iter_mut().zip(outcomes.iter().skip(1)) {
            contrast.add(&outcomes[0], other);
        }
    }

    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Text(ink) => text::write(self, ink),
            Format::Json => data::json(self),
            Format::Csv => data::csv(self),
        }
    }
}

pub struct Tally<'a> {
    pub subject: Subject<'a>,
    /// By side.
    pub wins: Vec<u64>,
    pub draws: u64,
    /// The seed of the first battle that each side won, and then of the first draw.
    first_seeds: Vec<Option<u64>>,
    turns: Mean,
    /// How many battles lasted each number of turns.
    lengths: BTreeMap<usize, u64>,
    sides: Vec<Losses>,
    units: Vec<UnitTally>,
    reached: Vec<bool>,
    assumed: BTreeSet<usize>,
}

#[derive(Clone, Copy, Default)]
struct Losses {
    strength: f64,
    lost: Mean,
}

impl Losses {
    /// `runs` counts this one. Strength is a mean too, since troops may join by chance.
    fn add(&mut self, strength: f64, lost: f64, runs: u64) {
        self.strength += (strength - self.strength) / runs as f64;
        self.lost.add(lost);
    }
}

struct UnitTally {
    name: String,
    kind: String,
    side: Option<usize>,
    losses: Option<Losses>,
    removed: u64,
}

impl UnitTally {
    fn new(fate: &Fate) -> Self {
        let losses = fate.strength.map(|(strength, _)| Losses { strength, lost: Mean::default() });
        Self {
            name: fate.name.clone(),
            kind: fate.kind.clone(),
            side: fate.side,
            losses,
            removed: 0,
        }
    }
}

impl<'a> Tally<'a> {
    fn new(subject: Subject<'a>) -> Self {
        let sides = subject.outline.sides.len();
        Self {
            wins: vec![0; sides],
            draws: 0,
            first_seeds: vec![None; sides + 1],
            turns: Mean::default(),
            lengths: BTreeMap::new(),
            sides: vec![Losses::default(); sides],
            units: Vec::new(),
            reached: vec![false; subject.landmarks.len()],
            assumed: BTreeSet::new(),
            subject,
        }
    }

    fn add(&mut self, outcome: &Outcome) {
        *outcome.winner.map_or(&mut self.draws, |side| &mut self.wins[side]) += 1;
        self.first_seeds[outcome.winner.unwrap_or(self.wins.len())].get_or_insert(outcome.seed);
        self.turns.add(outcome.turns as f64);
        *self.lengths.entry(outcome.turns).or_default() += 1;
        let runs = self.lengths.values().sum();
        for (losses, &(strength, lost)) in self.sides.iter_mut().zip(&outcome.sides) {
            losses.add(strength, lost, runs);
        }
        if self.units.is_empty() {
            self.units = outcome.units.iter().map(UnitTally::new).collect();
        }
        for (unit, fate) in self.units.iter_mut().zip(&outcome.units) {
            unit.removed += u64::from(fate.is_removed);
            if let (Some(losses), Some((start, end))) = (&mut unit.losses, fate.strength) {
                // As in a side's losses, a unit that is removed is lost whole.
                losses.add(start, if fate.is_removed { start } else { start - end }, runs);
            }
        }
        for (reached, now) in self.reached.iter_mut().zip(&outcome.reached) {
            *reached |= now;
        }
        self.assumed.extend(&outcome.assumed);
    }

    /// The shortest battle and the longest.
    fn range_of_turns(&self) -> (usize, usize) {
        let mut lengths = self.lengths.keys().copied();
        let shortest = lengths.next().unwrap_or(0);
        (shortest, lengths.next_back().unwrap_or(shortest))
    }

    /// In the order that they are written.
    fn never_reached(&self) -> impl Iterator<Item = &Landmark> {
        let landmarks = self.subject.landmarks.iter().zip(&self.reached);
        let mut never: Vec<_> = landmarks.filter(|(_, reached)| !**reached).collect();
        never.sort_by_key(|(landmark, _)| landmark.span);
        never.into_iter().map(|(landmark, _)| landmark)
    }

    fn assumed_names(&self) -> Vec<&str> {
        let used: Vec<usize> = self.assumed.iter().copied().collect();
        crate::odds::assumed_names(&self.subject.assumptions, &used)
    }
}
