//! Many battles, added up: who wins, at what cost, and what never happens.
//!
//! Nothing here grows with the number of battles. They must be added in the order of their runs,
//! since a sum in floating point depends on its order.

mod chronicle;
mod contrast;
mod course;
pub mod fairness;
mod fight;
mod lower_skill;
mod measured;
mod real_terms;
mod spread;
pub mod statistics;

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::Assumption;
use enfilade_compiler::flow::Landmark;
use enfilade_compiler::program::DeclaredDecision;
use enfilade_grammar::Files;
use enfilade_runtime::battle::{Fate, Outcome, Outline};
use enfilade_values::{Type, Types};

use crate::player::study_of;
use crate::setup::{BattleSetup, Title};
pub use chronicle::{Chronicle, Uptake};
pub use contrast::{Contrast, SideContrast};
pub use course::{Course, Heat, TypicalBattle};
pub use fight::{Series, battle_seed, fight, work_of_a_battle};
pub use lower_skill::{LowerSkill, Steadiness, favourite};
pub use measured::{Measured, Summary};
pub use real_terms::{HistoricalRecord, HistoricalSide, RealTerms, Translation, starts_of};
use serde::{Deserialize, Serialize};
use statistics::{Count, Mean};

/// What a report says of a scenario that is put to the test. It outlives the code, which is far larger.
pub struct Subject {
    pub title: Title,
    /// Its seed is the playtest's, from which each battle's is made.
    pub setup: BattleSetup,
    /// The same at a lower skill, if that is to be fought too.
    pub lower_setup: Option<BattleSetup>,
    pub decisions: Vec<DeclaredDecision>,
    pub outline: Outline,
    pub landmarks: Vec<Landmark>,
    pub files: Files,
    pub assumptions: Vec<Assumption>,
    pub types: Types,
    /// The text and the type of each of its tallies.
    pub tallies: Vec<(String, Type)>,
    /// Those of its settings that are varied from one subject to the next.
    pub varied: Vec<(String, String)>,
    pub translation: Option<Translation>,
}

/// One run of one subject.
#[derive(Serialize, Deserialize)]
pub struct Fought {
    pub outcome: Outcome,
    /// The same battle at a lower skill, if that is fought.
    pub lower: Option<Outcome>,
    pub chronicle: Option<Chronicle>,
}

impl Subject {
    /// The number of the study that a run is fought by, if any is.
    fn study(&self, run: u64) -> Option<usize> {
        let searches = self.setup.players.iter().any(|player| player.searches());
        (searches && !self.decisions.is_empty())
            .then(|| study_of(battle_seed(self.setup.seed, run)))
    }
}

/// The results of many battles, of one scenario or of several side by side.
pub struct Playtest {
    pub runs: u64,
    /// How many were to be fought, which is more if it was stopped.
    pub planned: u64,
    /// The scenarios that were still to be fought when it was stopped.
    pub left_out: usize,
    pub tallies: Vec<Tally>,
    /// Each scenario after the first, against the first.
    pub contrasts: Vec<Contrast>,
}

impl Playtest {
    pub fn new(subjects: Vec<Subject>, planned: u64) -> Self {
        let contrasts = subjects.iter().skip(1);
        let contrasts = contrasts.map(|other| Contrast::new(&subjects[0].outline, &other.outline));
        let contrasts = contrasts.collect();
        Self {
            runs: 0,
            planned,
            left_out: 0,
            tallies: subjects.into_iter().map(Tally::new).collect(),
            contrasts,
        }
    }

    /// Adds one battle of each scenario, all from the same seed.
    pub fn add(&mut self, outcomes: &[Fought]) {
        for (tally, Fought { outcome, lower, chronicle }) in self.tallies.iter_mut().zip(outcomes) {
            let study = tally.subject.study(self.runs).unwrap_or(0);
            tally.add(self.runs, outcome, study);
            tally.real_terms.iter_mut().for_each(|it| it.add(outcome, chronicle.as_ref(), study));
            if let Some(chronicle) = chronicle {
                tally.course.get_or_insert_default().add(self.runs, outcome, chronicle, study);
            }
            tally
                .lower_skill
                .iter_mut()
                .zip(lower)
                .for_each(|(it, lower)| it.add(outcome, lower, study));
        }
        let study = self.tallies.iter().find_map(|it| it.subject.study(self.runs)).unwrap_or(0);
        self.runs += 1;
        for (contrast, other) in self.contrasts.iter_mut().zip(outcomes.iter().skip(1)) {
            contrast.add(&outcomes[0].outcome, &other.outcome, study);
        }
    }
}

/// The results of one scenario's battles, added up.
pub struct Tally {
    pub subject: Subject,
    /// By side.
    pub wins: Vec<Count>,
    pub draws: Count,
    /// The seed of the first battle that each side won, and then of the first draw.
    pub first_seeds: Vec<Option<u64>>,
    pub turns: Mean,
    /// How many battles lasted each number of turns.
    pub lengths: BTreeMap<usize, u64>,
    pub sides: Vec<Losses>,
    pub units: Vec<UnitTally>,
    reached: Vec<bool>,
    pub assumed: BTreeSet<usize>,
    pub lower_skill: Option<LowerSkill>,
    pub measured: Vec<Measured>,
    /// `None` unless its battles were chronicled.
    pub course: Option<Box<Course>>,
    pub real_terms: Option<RealTerms>,
}

/// The strength of a side or a unit, and its mean loss in a playtest.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub strength: f64,
    pub lost: Mean,
}

impl Losses {
    /// `runs` counts this one. Strength is a mean too, since troops may join by chance.
    fn add(&mut self, strength: f64, lost: f64, runs: u64, study: usize) {
        self.strength += (strength - self.strength) / runs as f64;
        self.lost.add(lost, study);
    }
}

/// What became of one unit, over all the battles of a playtest.
pub struct UnitTally {
    pub name: String,
    pub kind: String,
    pub side: Option<usize>,
    pub losses: Option<Losses>,
    pub removed: Count,
}

impl UnitTally {
    fn new(fate: &Fate) -> Self {
        let losses = fate.strength.map(|(strength, _)| Losses { strength, lost: Mean::default() });
        Self {
            name: fate.name.clone(),
            kind: fate.kind.clone(),
            side: fate.side,
            losses,
            removed: Count::default(),
        }
    }
}

impl Tally {
    fn new(subject: Subject) -> Self {
        let sides = subject.outline.sides.len();
        Self {
            measured: subject.tallies.iter().map(|(text, ty)| Measured::new(text, ty)).collect(),
            course: None,
            real_terms: subject.translation.clone().map(RealTerms::new),
            wins: vec![Count::default(); sides],
            draws: Count::default(),
            first_seeds: vec![None; sides + 1],
            turns: Mean::default(),
            lengths: BTreeMap::new(),
            sides: vec![Losses::default(); sides],
            units: Vec::new(),
            reached: vec![false; subject.landmarks.len()],
            assumed: BTreeSet::new(),
            lower_skill: subject
                .lower_setup
                .clone()
                .map(|it| LowerSkill::new(it, &subject.outline)),
            subject,
        }
    }

    fn add(&mut self, run: u64, outcome: &Outcome, study: usize) {
        let sides = self.wins.iter_mut().enumerate();
        sides.for_each(|(side, wins)| wins.add(outcome.winner == Some(side), study));
        self.draws.add(outcome.winner.is_none(), study);
        self.first_seeds[outcome.winner.unwrap_or(self.wins.len())]
            .get_or_insert_with(|| battle_seed(self.subject.setup.seed, run));
        self.turns.add(outcome.turns as f64, study);
        *self.lengths.entry(outcome.turns).or_default() += 1;
        let runs = self.lengths.values().sum();
        for (losses, &(strength, lost)) in self.sides.iter_mut().zip(&outcome.sides) {
            losses.add(strength, lost, runs, study);
        }
        if self.units.is_empty() {
            self.units = outcome.units.iter().map(UnitTally::new).collect();
        }
        for (unit, fate) in self.units.iter_mut().zip(&outcome.units) {
            unit.removed.add(fate.is_removed, study);
            if let (Some(losses), Some((start, end))) = (&mut unit.losses, fate.strength) {
                // As in a side's losses, a unit that is removed is lost whole.
                losses.add(start, if fate.is_removed { start } else { start - end }, runs, study);
            }
        }
        for (reached, now) in self.reached.iter_mut().zip(&outcome.reached) {
            *reached |= now;
        }
        self.assumed.extend(&outcome.assumed);
        self.measured
            .iter_mut()
            .zip(&outcome.tallies)
            .for_each(|(all, value)| all.add(value, study));
    }

    /// Whether the chance of winning depends on the study by more than luck would explain.
    pub fn do_studies_differ(&self) -> bool {
        self.wins.iter().any(|wins| wins.spread.design_effect() > 1.0)
    }

    /// The shortest battle and the longest.
    pub fn range_of_turns(&self) -> (usize, usize) {
        let mut lengths = self.lengths.keys().copied();
        let shortest = lengths.next().unwrap_or(0);
        (shortest, lengths.next_back().unwrap_or(shortest))
    }

    /// In the order that they are written.
    pub fn never_reached(&self) -> impl Iterator<Item = &Landmark> {
        let landmarks = self.subject.landmarks.iter().zip(&self.reached);
        let mut never: Vec<_> = landmarks.filter(|(_, reached)| !**reached).collect();
        never.sort_by_key(|(landmark, _)| landmark.span);
        never.into_iter().map(|(landmark, _)| landmark)
    }
}
