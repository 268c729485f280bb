//! What a battle has come to, as a playtest counts it.

use enfilade_values::Value;
use serde::{Deserialize, Serialize};

use super::{Battle, Scene, Status};
use crate::TracedError;

/// The result and the cost of one battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub winner: Option<usize>,
    pub turns: usize,
    /// The units of the order of battle, which are the same in every run.
    pub units: Vec<Fate>,
    /// For each side, the full strength of all its units, with any that were made along the way, and
    /// how much of that was lost.
    pub sides: Vec<(f64, f64)>,
    /// For each of the game's landmarks, whether the battle came to it.
    pub reached: Vec<bool>,
    pub assumed: Vec<usize>,
    /// The value of each expression that is tallied, with its measures in grains.
    #[serde(skip)]
    pub tallies: Vec<Value>,
}

/// What has become of one unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fate {
    pub name: String,
    pub kind: String,
    pub side: Option<usize>,
    /// Its full strength, and its strength at the end even if it was removed.
    pub strength: Option<(f64, f64)>,
    pub is_removed: bool,
}

impl Battle {
    /// How it has gone so far. One that has not ended has no winner.
    pub fn outcome(&mut self) -> Result<Outcome, TracedError> {
        let units = self.drive(|driver| driver.fates())?;
        let sides = 0..self.game.outline.sides.len();
        Ok(Outcome {
            winner: if let Status::Ended { winner } = self.status() { winner } else { None },
            turns: self.turn(),
            units,
            sides: sides.map(|side| self.books.ledger.of_side(side)).collect(),
            assumed: self.assumptions(),
            reached: self.run.coverage.reached.clone(),
            tallies: self.drive(|driver| driver.tallies())?,
        })
    }

    /// Between turns, the table as it is; and the side that `victory` would name if time ran out now.
    pub fn standing(&mut self) -> Result<(Scene, Option<usize>), TracedError> {
        let last = self.game.outline.turns.len().max(self.turn());
        self.imagine(|imagined| Ok((imagined.scene()?, imagined.leader(last))))
    }
}
