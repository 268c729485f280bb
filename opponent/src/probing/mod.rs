//! Finds the ground that `victory` cares about, in a scenario that has no objectives.
//!
//! Troops are put down at random, over and over, and each cell is credited with what came of the trials in which a side
//! stood there. Later rounds go back to the cells that seem to matter.

mod kingpins;
mod runners;
mod scoring;
mod sorties;
mod standing;

pub use kingpins::kingpins;
pub use runners::runners;
pub use scoring::{Scoring, places_that_score};
pub use standing::places_that_count;

use crate::ground::Ground;

const ROUNDS: usize = 4;
/// How many standard errors an effect must come to. Thousands of places are tested, so it takes a good many.
const SURE: f32 = 4.2;

/// What came of the trials in which a side was at one place, beyond what came of all of them.
#[derive(Clone, Copy, Default)]
struct Effect {
    trials: f32,
    sum: f32,
    variance: f32,
}

impl Effect {
    fn add(&mut self, surprise: f32, variance: f32) {
        *self = self.with(Self { trials: 1.0, sum: surprise, variance });
    }

    fn with(self, other: Self) -> Self {
        Self {
            trials: self.trials + other.trials,
            sum: self.sum + other.sum,
            variance: self.variance + other.variance,
        }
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

/// On a table a cell is small, and its neighbours vouch for it.
fn pooled(ground: &Ground, effects: &[Effect], cell: usize) -> Effect {
    let around = ground.neighbours(cell).filter(|_| !ground.is_hexes());
    around.fold(effects[cell], |sum, it| sum.with(effects[it]))
}

/// The cells whose effect is surely for the good, and is not far less than the greatest.
fn sure_cells(ground: &Ground, effects: &[Effect]) -> Vec<(usize, Effect)> {
    let all = (0..ground.cells()).map(|cell| (cell, pooled(ground, effects, cell)));
    let mut sure = Vec::from_iter(all.filter(|(_, it)| it.certainty() > SURE));
    let greatest = sure.iter().fold(0.0, |most, (_, it)| it.size().max(most));
    let least = greatest * if ground.is_hexes() { 0.2 } else { 0.45 };
    sure.retain(|(_, it)| it.size() > least);
    sure
}

/// The cells that count, in patches. On a table a very small one is taken for luck.
fn regions(ground: &Ground, counts: &[bool]) -> impl Iterator<Item = Vec<usize>> {
    let cells = Vec::from_iter((0..ground.cells()).filter(|&cell| counts[cell]));
    ground
        .patches(&cells, |_, _| true)
        .into_iter()
        .filter(|cells| ground.is_hexes() || cells.len() > 2)
}
