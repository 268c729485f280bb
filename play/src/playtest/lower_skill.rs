//! The same battles between less skilful players, and whether the verdict is the same.

use enfilade_runtime::battle::{Outcome, Outline};

use super::Contrast;
use super::statistics::{Count, wilson};
use crate::setup::BattleSetup;

/// The results of a playtest's battles at a lower skill.
pub struct LowerSkill {
    pub setup: BattleSetup,
    /// By side.
    pub wins: Vec<Count>,
    pub draws: u64,
    contrast: Contrast,
}

/// What a lower skill does to the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steadiness {
    /// One side is clearly the favourite at both skills.
    SameFavourite(usize),
    /// Some side's chance is clearly different, and the favourite is not the same.
    Changes,
    /// Neither can be told from luck.
    Unclear,
}

/// The side that wins clearly more often than any other.
pub fn favourite(wins: &[Count]) -> Option<usize> {
    let beats = |own: &Count, other: &Count| {
        let both = (own.times + other.times) as f64;
        let share = || wilson(own.times as f64 / both, both / own.spread.design_effect());
        own.times > other.times && share().interval.is_some_and(|(low, _)| low > 0.5)
    };
    let sides = || 0..wins.len();
    sides().find(|&side| sides().all(|other| other == side || beats(&wins[side], &wins[other])))
}

impl LowerSkill {
    pub(super) fn new(setup: BattleSetup, outline: &Outline) -> Self {
        let contrast = Contrast::new(outline, outline);
        Self { setup, wins: vec![Count::default(); outline.sides.len()], draws: 0, contrast }
    }

    pub(super) fn add(&mut self, higher: &Outcome, lower: &Outcome, study: usize) {
        let sides = self.wins.iter_mut().enumerate();
        sides.for_each(|(side, wins)| wins.add(lower.winner == Some(side), study));
        self.draws += u64::from(lower.winner.is_none());
        self.contrast.add(higher, lower, study);
    }

    /// `wins` are those at the higher skill.
    pub fn steadiness(&self, wins: &[Count], runs: u64) -> Steadiness {
        let has_changed = self.contrast.sides.iter().any(|it| it.wins.estimate(runs).is_clear());
        match [wins, &self.wins].map(favourite) {
            [Some(side), Some(lower)] if side == lower => Steadiness::SameFavourite(side),
            _ if has_changed => Steadiness::Changes,
            _ => Steadiness::Unclear,
        }
    }
}

/// Wilson's interval for 60 of 100 begins at 50.2%, and for 59 at 49.2%.
#[test]
fn a_favourite_wins_more_than_luck_would_explain() {
    let count = |&times: &u64| {
        let mut count = Count::default();
        (0..times).for_each(|_| count.add(true, 0));
        count
    };
    let favourite = |wins: &[u64]| favourite(&Vec::from_iter(wins.iter().map(count)));
    assert_eq!([[60, 40], [41, 59], [0, 0]].map(|wins| favourite(&wins)), [Some(0), None, None]);
    assert_eq!(favourite(&[10, 60, 55]), None);
}
