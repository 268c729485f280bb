//! Shares a side's troops among the goals, so that each goes where it is needed.

use enfilade_runtime::battle::imagined::{Imagined, Spot};

use crate::board::Board;
use crate::goals::Goal;

/// What a unit is making for.
#[derive(Clone, Copy)]
pub enum Aim {
    Goal(usize),
    /// An enemy, or an errand.
    Spot(Spot),
    Nothing,
}

impl Aim {
    #[inline]
    pub fn distance(self, board: &Board, from: Spot) -> f32 {
        match self {
            Self::Goal(goal) => board.distance(from, goal),
            Self::Spot(spot) => from.distance(spot),
            Self::Nothing => 0.0,
        }
    }

    /// How near is near enough.
    pub fn slack(self, board: &Board) -> f32 {
        if let Self::Goal(goal) = self { board.survey.goals[goal].slack } else { 0.0 }
    }

    /// The best place to stop, for a unit that goes straight ahead for a turn.
    pub fn best_ahead(self, board: &Board, from: Spot, heading: Spot) -> Spot {
        let (survey, pace) = (board.survey, board.survey.pace);
        let straight = |to: Spot| {
            from.moved(heading, (from.alignment(heading, to) * from.distance(to)).clamp(0.0, pace))
        };
        match self {
            Self::Goal(goal) => match (board.shifted(goal), &survey.goals[goal].routes) {
                (None, Some(routes)) => routes.best_ahead(&survey.ground, from, heading, pace),
                (shifted, _) => straight(shifted.unwrap_or(survey.goals[goal].middle)),
            },
            Self::Spot(spot) => straight(spot),
            Self::Nothing => from,
        }
    }
}

/// The goal for a unit of `side` that is `at` a spot: a near one, and one that the friends who are nearer still are
/// too few to take or to keep. `None` if it should go for the enemy.
pub fn goal_for(
    board: &Board,
    imagined: &Imagined,
    side: usize,
    unit: Option<usize>,
    at: Spot,
) -> Option<usize> {
    let survey = board.survey;
    let can_take =
        |goal: &Goal| !goal.is_for(side) || unit.is_none_or(|it| board.can_take(it, goal));
    if survey.goals.len() < 2 {
        return survey.goals.first().filter(|goal| goal.is_for(side) && can_take(goal)).map(|_| 0);
    }
    let (pace, one) = (survey.pace, 1.0 / survey.troops);
    let reach = pace * (survey.turns_left(imagined.turn()) + 1.0);
    let appeal = |(place, goal): (usize, &Goal)| {
        let own = board.distance(at, place);
        let (mut threat, mut cover, mut is_manned, mut nearest_enemy) = (0.0, 0.0, false, f32::MAX);
        for (other, standing) in board.seen_by(side).filter(|(other, _)| Some(*other) != unit) {
            let all = board.distances(other);
            let (distance, weight) = (all[place], board.weights[other]);
            let has_a_nearer = || all.iter().any(|&it| it < distance);
            if standing.side != Some(side) {
                threat += weight * (1.0 - distance / (3.0 * pace)).max(0.0);
                nearest_enemy = nearest_enemy.min(distance);
            } else if distance < own || (distance == own && Some(other) < unit) {
                cover += weight * if has_a_nearer() { 0.35 } else { 1.0 };
                is_manned |= distance <= goal.slack;
            }
        }
        let is_ours = match goal.unit {
            Some(_) => board.holder(imagined, place) == Some(side) || goal.exit_for.is_some(),
            None => is_manned,
        };
        let need = match goal.exit_for == Some(side) || goal.is_for_fetching() {
            true => 1.0,
            false => (1.3 * threat + if is_ours { 0.0 } else { 0.7 * one } - cover) / one,
        };
        let wanted = if need > 0.0 { 1.5 } else { (0.1 * need).max(-1.0) };
        let is_its_exit = goal.exit_for == Some(side) && unit.is_some_and(|it| board.is_key(it));
        let wanted = if is_its_exit { 4.0 } else { wanted };
        let too_far = if own > reach + goal.slack { 3.0 } else { 0.0 };
        let danger = -nearest_enemy.min(8.0 * pace) / (5.0 * pace);
        let danger = if is_ours { danger } else { 0.0 };
        let leaning =
            [&board.leanings, &board.whims].map(|it| it.toward(survey, side, unit, place));
        (
            0.7 * libm::logf(goal.worth) + leaning[0] + leaning[1] + wanted + danger
                - too_far
                - own / (2.0 * pace),
            place,
        )
    };
    let appeals = survey.goals.iter().enumerate().filter(|(_, goal)| can_take(goal)).map(appeal);
    appeals
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, goal)| goal)
        .filter(|&goal| survey.goals[goal].is_for(side))
}

/// To the nearest goal that a unit on the table can take, and from there to any other that must follow. One that it
/// does not lean toward counts as further off.
pub fn way_to_go(board: &Board, unit: usize) -> Option<f32> {
    let standing = board.unit(unit);
    let (survey, side) = (board.survey, standing.side.filter(|_| standing.is_on_table)?);
    let leanings =
        (0..survey.goals.len()).map(|goal| board.leanings.toward(survey, side, Some(unit), goal));
    let each = board.distances(unit).iter().zip(&survey.goals).zip(leanings);
    let each = each.filter(|((_, goal), _)| !goal.is_for(side) || board.can_take(unit, goal));
    let most = each.clone().map(|(_, leaning)| leaning).reduce(f32::max)?;
    let ways = each.filter(|((_, goal), _)| goal.is_for(side)).map(|((far, goal), leaning)| {
        (far - goal.slack / 2.0).max(0.0) + goal.onward + 2.0 * survey.pace * (most - leaning)
    });
    ways.reduce(f32::min)
}
