//! Keeps a side that is not winning from standing off, or from waiting out the clock.
//!
//! Whoever first steps into range is often the worse for it, so two careful players would never meet. Judgement cannot
//! mend that, since it is learned from what is true of careful players.

use enfilade_runtime::battle::imagined::Imagined;

use crate::board::Board;
use crate::plan::{Aim, goal_for};

/// What it costs at the most to keep a whole side a pace further from the enemy, and from its goals.
const STANDING_OFF: f32 = 1.0;
const HANGING_BACK: f32 = 0.35;
/// How the first grows with the share of the clock that has gone, and falls with the share of the side that is lost.
const GROWTH: f32 = 2.5;
const SOBERING: f32 = 3.0;
/// The second grows while the march comes to need between these shares of the time that is left.
const HASTE: (f32, f32) = (0.35, 0.65);
/// Near enough to an enemy, in paces.
const CONTACT: f32 = 0.4;

struct March {
    unit: usize,
    aim: Aim,
    /// How near is near enough, and what each pace short of that costs.
    slack: f32,
    cost: f32,
}

/// It is fixed before a search, so that no line gains by what becomes of the enemy.
#[derive(Default)]
pub struct Impatience(Vec<March>);

impl Impatience {
    pub fn of(board: &Board, imagined: &Imagined, side: usize) -> Self {
        let survey = board.survey;
        if !survey.goals.iter().any(|goal| goal.is_for(side)) {
            return Self::for_a_fight(board, side, imagined.turn());
        }
        // A script presses on of itself, and one who fetches has no last goal.
        if survey.is_advised.contains(&true) || survey.burden.is_some() {
            return Self::default();
        }
        let reach = survey.pace * (survey.turns_left(imagined.turn()) + 1.0);
        let own = board.seen_by(side).filter(|(_, it)| it.side == Some(side));
        let marches = own.filter_map(|(unit, it)| {
            let aim = Aim::Goal(goal_for(board, imagined, side, Some(unit), it.at)?);
            let (haste, slack) = (aim.distance(board, it.at) / reach, aim.slack(board) / 2.0);
            let urge = ((haste - HASTE.0) / (HASTE.1 - HASTE.0)).clamp(0.0, 1.0);
            // One that cannot arrive is better left to fight where it is.
            let cost = HANGING_BACK * urge * board.weights[unit];
            (haste < 1.2).then_some(March { unit, aim, slack, cost })
        });
        Self(marches.collect())
    }

    fn for_a_fight(board: &Board, side: usize, turn: usize) -> Self {
        let survey = board.survey;
        let own = || board.seen_by(side).filter(|(_, it)| it.side == Some(side));
        let at_first: f32 = survey.class_weights[side].iter().sum();
        let classed = own().filter(|&(unit, _)| survey.class_of(unit).is_some());
        let lost =
            1.0 - classed.map(|(unit, _)| board.weights[unit]).sum::<f32>() / at_first.max(1e-6);
        let urge = (GROWTH * survey.lateness(turn) - SOBERING * lost.max(0.0)).clamp(0.0, 1.0);
        let enemies = board.seen_by(side).filter(|(_, it)| it.side != Some(side));
        let enemies = Vec::from_iter(enemies.map(|(unit, it)| (unit, it.at)));
        let marches = own().filter_map(|(unit, it)| {
            let aim = Aim::Spot(board.quarry(it.at, enemies.iter().copied())?);
            let cost = STANDING_OFF * urge * board.weights[unit];
            Some(March { unit, aim, slack: CONTACT * survey.pace, cost })
        });
        Self(marches.collect())
    }

    /// What is taken off the value of a position.
    pub fn cost(&self, board: &Board) -> f32 {
        let each = self.0.iter().map(|March { unit, aim, slack, cost }| {
            cost * (aim.distance(board, board.unit(*unit).at) - slack).max(0.0) / board.survey.pace
        });
        each.sum()
    }
}
