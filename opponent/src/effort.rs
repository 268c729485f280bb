//! How much work each skill may do. Work is counted in the steps that the rules take, with an allowance for
//! the player's own sums, and never in time.

/// How hard the player tries, from 1 to 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skill(u8);

impl Default for Skill {
    fn default() -> Self {
        Self(3)
    }
}

impl Skill {
    pub const LOWEST: Self = Self(1);
    pub const HIGHEST: Self = Self(5);

    pub fn new(level: u8) -> Option<Self> {
        Some(Self(level)).filter(|it| (Self::LOWEST..=Self::HIGHEST).contains(it))
    }

    pub fn level(self) -> u8 {
        self.0
    }

    /// Two below, or as low as can be.
    pub fn lowered(self) -> Self {
        Self(self.0.saturating_sub(2)).max(Self::LOWEST)
    }

    pub(crate) fn effort(self) -> Effort {
        let at = usize::from(self.0 - 1);
        let practice = [0.1, 0.3, 1.0, 2.5, 6.0][at];
        let search = [0.0, 0.25, 1.0, 2.2, 5.0][at];
        Effort {
            practice_work: practice * 6e8,
            practice_battles: (practice * 3_000.0) as usize,
            search_work: search * 5e8,
            lines: search * 40.0,
            candidates: [1, 3, 6, 8, 12][at],
        }
    }
}

/// What one skill may spend. The counts keep a small game from using all of the work.
#[derive(Clone, Copy)]
pub struct Effort {
    pub practice_work: f32,
    pub practice_battles: usize,
    /// For one side in one battle.
    pub search_work: f32,
    /// Lines of play, and options tried, for one decision.
    pub lines: f32,
    pub candidates: usize,
}

/// `work`, to the nearest quarter of a doubling. The steps of a battle depend a little on when its garbage was
/// collected, which a secret could shift, and no choice may depend on that.
pub fn roughly(work: f32) -> f32 {
    libm::exp2f(libm::roundf(libm::log2f(work.max(1.0)) * 4.0) / 4.0)
}
