//! Whole moves on a tabletop: where a unit can go, by what path, and at what cost.
//!
//! A move is a chain of legs, each a turn or a straight line. `going` prices the ground, and `legs`
//! adds one leg to a move, as far as the ground and the other units let it. Every move that is given
//! out is built by those two, so a search that guesses badly finds a poor move, and never an illegal one.

mod going;
mod keep_off;
mod legs;
mod listing;
mod retrace;
mod roads;
mod route;
mod steering;
mod together;
mod waypoints;
mod ways;

pub use going::{Going, Ground};
pub use legs::Mover;
pub use together::move_together;

use super::{Footprint, INCH, TerrainId};

const DEGREE: i64 = 1000;

/// How far before a barrier a unit halts, and how far into ground that stops it. It is enough to tell
/// which side the unit is on, and too little to see.
const HAIR: i64 = 100;

/// Further than any two points are apart.
const NO_LIMIT: i64 = 1 << 36;

/// The point of a footprint that stays still as it turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pivot {
    /// A wheel.
    #[default]
    FrontCorner,
    Centre,
    /// The middle of its front. The tail follows the head, so only the head needs room on the way.
    Head,
}

/// How a unit may move. Angles are in millidegrees, and lengths in micrometres.
#[derive(Clone, Copy, Debug, Default)]
pub struct Handling {
    pub pivot: Pivot,
    pub greatest_turn: i64,
    /// How many turns one move may have, if there is a limit.
    pub turns: Option<usize>,
    /// What 45 degrees cost. Without it a wheel costs the outer corner's path, and other turns nothing.
    pub turn_cost: Option<i64>,
    pub greatest_oblique: i64,
    /// What multiplies the cost of a move to the side, if one is allowed.
    pub sideways: Option<f64>,
    pub backwards: Option<f64>,
    /// Paid once by a move that passes through any units.
    pub passage: i64,
    /// How near to an enemy it may come, except in a move into contact.
    pub keep_off: i64,
}

impl Handling {
    /// What multiplies the cost of going at an angle to the facing, if that is allowed.
    pub fn rate_at(&self, slant: i64) -> Option<f64> {
        let is_near =
            |degrees: i64| (slant.abs() - degrees * DEGREE).abs() <= self.greatest_oblique;
        let rates = [(0, Some(1.0)), (90, self.sideways), (180, self.backwards)];
        rates.into_iter().find_map(|(degrees, rate)| rate.filter(|_| is_near(degrees)))
    }

    /// No part of a unit that starts at `place` can get further from there than this, nor be kept off by
    /// an enemy that is.
    pub fn range(&self, place: &Footprint, allowance: i64, chart: &[Going]) -> i64 {
        let rate = [self.sideways, self.backwards].into_iter().flatten().fold(1.0, f64::min);
        let straight = reach(allowance, rate * going::least_cost(chart));
        // Wheels carry a unit along, and ones at a price of their own may do so for next to nothing.
        let turns = self.turns.unwrap_or(usize::MAX).min(crate::limits::ROUTE_WAYPOINTS) as i64;
        let carried = match (self.pivot, self.turn_cost) {
            (Pivot::FrontCorner, Some(cost)) => {
                (turns * place.width).min(reach(allowance, cost as f64 / place.width.max(1) as f64))
            }
            _ => 0,
        };
        straight + carried + place.width + 2 * place.depth + self.keep_off + 4 * HAIR
    }
}

/// How far a `budget` goes at a `rate`.
fn reach(budget: i64, rate: f64) -> i64 {
    // A third of a budget, tripled, must not come out a micrometre short.
    ((budget.max(0) as f64 / rate + 1e-4) as i64).min(NO_LIMIT)
}

/// Whether another unit is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Solid,
    /// The mover may pass through it, but not stop on it.
    Passable,
    /// The mover is not solid, and so may even stop on it.
    Ignored,
}

/// A solid unit that is near the one that moves.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub place: Footprint,
    pub presence: Presence,
    pub is_enemy: bool,
}

/// How a move stands at its start, or at the end of a leg. The figures are totals so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stage {
    pub place: Footprint,
    pub cost: i64,
    /// Of the straight legs.
    pub length: i64,
    /// To the right, less any to the left.
    pub turn: i64,
    turns: usize,
    /// How many items of the move's lists belong to it so far.
    crossed: usize,
    passed: usize,
    /// It has entered ground that ends a move.
    is_stopped: bool,
}

/// A whole move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The start, and then the end of each leg.
    stages: Vec<Stage>,
    /// The angle of its straight legs to its facing.
    pub slant: i64,
    /// Each kind of terrain that counted, in the order that they were met.
    pub crossed: Vec<TerrainId>,
    /// The neighbours that it passes through, by their places in the mover's list.
    pub passed: Vec<usize>,
}

impl Move {
    /// Staying put.
    fn at(place: Footprint) -> Self {
        let mut stages = Vec::with_capacity(3);
        stages.push(Stage { place, ..Stage::default() });
        Self { stages, slant: 0, crossed: Vec::new(), passed: Vec::new() }
    }

    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    pub fn end(&self) -> Stage {
        self.stages[self.stages.len() - 1]
    }

    fn has_legs(&self) -> bool {
        self.stages.len() > 1
    }

    fn note_ground(&mut self, kinds: impl Iterator<Item = TerrainId>) {
        for kind in kinds {
            if !self.crossed.contains(&kind) {
                self.crossed.push(kind);
            }
        }
    }

    /// Ends a leg, to which belongs all that has been noted since the last.
    fn push(&mut self, stage: Stage) {
        self.stages.push(Stage { crossed: self.crossed.len(), passed: self.passed.len(), ..stage });
    }

    /// Takes back the last leg.
    fn pop(&mut self) {
        self.stages.pop();
        let Stage { crossed, passed, length, .. } = self.end();
        self.crossed.truncate(crossed);
        self.passed.truncate(passed);
        if length == 0 {
            self.slant = 0;
        }
    }
}
