//! The same battles between less skilful players, and whether the verdict is the same.

use enfilade_runtime::battle::{Outcome, Outline};

use super::Contrast;
use super::statistics::chance;
use crate::setup::BattleSetup;

/// The results of a playtest's battles at a lower skill.
pub struct LowerSkill {
    pub setup: BattleSetup,
    /// By side.
    pub wins: Vec<u64>,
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
fn favourite(wins: &[u64]) -> Option<usize> {
    let beats = |own: u64, other: u64| {
        own > other && chance(own, own + other).interval.is_some_and(|(low, _)| low > 0.5)
    };
    let sides = || 0..wins.len();
    sides().find(|&side| sides().all(|other| other == side || beats(wins[side], wins[other])))
}

impl LowerSkill {
    pub(super) fn new(setup: BattleSetup, outline: &Outline) -> Self {
        let contrast = Contrast::new(outline, outline);
        Self { setup, wins: vec![0; outline.sides.len()], draws: 0, contrast }
    }

    pub(super) fn add(&mut self, higher: &Outcome, lower: &Outcome) {
        *lower.winner.map_or(&mut self.draws, |side| &mut self.wins[side]) += 1;
        self.contrast.add(higher, lower);
    }

    /// `wins` are those at the higher skill.
    pub fn steadiness(&self, wins: &[u64], runs: u64) -> Steadiness {
        let mut changes =
            self.contrast.sides.iter().filter_map(|it| it.wins.estimate(runs).interval);
        let has_changed = changes.any(|(low, high)| low > 0.0 || high < 0.0);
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
    assert_eq!([[60, 40], [41, 59], [0, 0]].map(|wins| favourite(&wins)), [Some(0), None, None]);
    assert_eq!(favourite(&[10, 60, 55]), None);
}
