//! Keeps a side from standing off, where there is no ground to take and only a fight can win.
//!
//! Whoever first steps into range is often the worse for it, so two careful players would never meet. Judgement cannot
//! mend that, since it is learned from what is true of careful players.

use enfilade_runtime::battle::imagined::Spot;

use crate::board::Board;

/// What it costs to keep a whole side a pace further off, at the most.
const COST_OF_A_PACE: f32 = 1.0;
/// How it grows with the share of the clock that has gone, and falls with the share of the side that is lost.
const GROWTH: f32 = 2.5;
const SOBERING: f32 = 3.0;
/// Near enough, in paces.
const CONTACT: f32 = 0.4;

/// It is fixed before a search, so that no line gains by what becomes of the enemy.
#[derive(Default)]
pub struct Impatience {
    /// Each unit, with where its nearest enemy stood and what a pace of the way there costs.
    marches: Vec<(usize, Spot, f32)>,
}

impl Impatience {
    /// That of a side which is not winning. It grows with the hour, and falls with its losses.
    pub fn of(board: &Board, side: usize, turn: usize) -> Self {
        let survey = board.survey;
        if survey.goals.iter().any(|goal| goal.is_for(side)) {
            return Self::default();
        }
        let at_first: f32 = survey.class_weights[side].iter().sum();
        let classed = board.troops.iter().filter(|&&unit| {
            board.unit(unit).side == Some(side) && survey.class_of(unit).is_some()
        });
        let lost = 1.0 - classed.map(|&unit| board.weights[unit]).sum::<f32>() / at_first.max(1e-6);
        let urge = (GROWTH * survey.lateness(turn) - SOBERING * lost.max(0.0)).clamp(0.0, 1.0);
        let enemies = board.seen_by(side).filter(|(_, it)| it.side != Some(side));
        let enemies = Vec::from_iter(enemies.map(|(unit, it)| (unit, it.at)));
        let own = board.seen_by(side).filter(|(_, it)| it.side == Some(side));
        let marches = own.filter_map(|(unit, it)| {
            let nearest = board.quarry(it.at, enemies.iter().copied());
            Some((unit, nearest?, COST_OF_A_PACE * urge * board.weights[unit]))
        });
        Self { marches: marches.collect() }
    }

    /// What is taken off the value of a position.
    pub fn cost(&self, board: &Board) -> f32 {
        let each = self.marches.iter().map(|&(unit, enemy, cost)| {
            cost * (board.unit(unit).at.distance(enemy) / board.survey.pace - CONTACT).max(0.0)
        });
        each.sum()
    }
}
