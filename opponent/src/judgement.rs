//! How well a side stands at the end of a turn: about 1 for a battle that is won, and -1 for one that is lost.

use enfilade_runtime::battle::imagined::Imagined;

use crate::board::{Board, exit_of};
use crate::goals::CLASSES;
use crate::ground::KINDS;
use crate::plan::way_to_go;
use crate::survey::Survey;

/// The goals that may each have a worth of their own.
const SINGLED_OUT: usize = 6;

/// The foremost units that are each measured.
const VANGUARD: usize = 3;

/// What is measured of each side. The first few are measured again, times the lateness of the hour.
#[derive(Clone, Copy)]
enum Measure {
    Strength,
    Approach,
    Control,
    Occupation,
    Held,
    Leading,
    Exited,
    Facing,
    Cohesion,
    /// How far behind time its troops are, if it will lose unless they get there.
    Overdue,
    /// How near its foremost units are, where it may be enough that a few arrive.
    Vanguard,
    Late = Self::Vanguard as isize + VANGUARD as isize,
    Goal = Self::Late as isize * 2,
    Terrain = Self::Goal as isize + SINGLED_OUT as isize,
    /// What is left of each class.
    Class = Self::Terrain as isize + KINDS as isize,
    /// Likewise, of the classes that the battle turns on, which count for more as they near an exit.
    Key = Self::Class as isize + CLASSES as isize,
    Abeam,
    Traits,
}

/// The longest way that is told from any longer, in spans of the map.
const FURTHEST: f32 = 1.5;

/// What a draw is worth, between a defeat at -1 and a win at 1. If it were zero, both sides could settle for one.
const DRAW: f32 = -0.4;

/// How many positions it takes to move a weight half way from instinct to what they show.
const STIFFNESS: f32 = 20.0;

/// The hour, in the three terms of a parabola, comes before the `var`s.
const HOUR: usize = 3;

/// A position as numbers: those of each side in turn, and then those that are no side's.
pub struct Position {
    measures: Vec<f32>,
    lateness: f32,
}

fn per_side(survey: &Survey) -> usize {
    Measure::Traits as usize + survey.trait_scales.len()
}

impl Position {
    pub fn of(board: &mut Board, imagined: &mut Imagined) -> Self {
        board.look(imagined);
        let (survey, leader) = (board.survey, board.survey.leader(imagined));
        let (width, lateness) = (per_side(survey), survey.lateness(imagined.turn()));
        let mut measures = vec![0.0; survey.sides * width + HOUR + survey.var_scales.len()];
        let (sides, rest) = measures.split_at_mut(survey.sides * width);
        rest[..HOUR].copy_from_slice(&[1.0, lateness, lateness * lateness]);
        imagined.read_vars(&survey.traits, |at, value| {
            rest[HOUR + at] = (value * survey.var_scales[at]).clamp(-8.0, 8.0);
        });
        measure_units(board, imagined, sides);
        measure_goals(board, imagined, sides);
        for (side, own) in sides.chunks_mut(width).enumerate() {
            own[Measure::Leading as usize] = f32::from(leader == Some(side));
            own[Measure::Overdue as usize] *= f32::from(leader != Some(side));
            let (early, late) = own.split_at_mut(Measure::Late as usize);
            late.iter_mut().zip(early).for_each(|(late, early)| *late = *early * lateness);
        }
        Self { measures, lateness }
    }

    /// A side's own measures, those of its enemies together, and the rest.
    pub fn seen_by(&self, survey: &Survey, side: usize) -> Vec<f32> {
        let width = per_side(survey);
        let (sides, rest) = self.measures.split_at(survey.sides * width);
        let mut seen = vec![0.0; 2 * width];
        for (other, measures) in sides.chunks(width).enumerate() {
            let (half, share) =
                if other == side { (0, 1.0) } else { (width, 1.0 / (survey.sides - 1) as f32) };
            seen[half..].iter_mut().zip(measures).for_each(|(sum, it)| *sum += it * share);
        }
        // The difference and the sum, so that what is learned of one side goes for the other too.
        let (own, theirs) = seen.split_at_mut(width);
        own.iter_mut()
            .zip(theirs)
            .for_each(|(own, theirs)| (*own, *theirs) = (*own - *theirs, *own + *theirs));
        seen.extend(rest);
        seen
    }
}

fn measure_units(board: &Board, imagined: &Imagined, sides: &mut [f32]) {
    let (survey, width) = (board.survey, per_side(board.survey));
    let mut vanguards = vec![[FURTHEST; VANGUARD]; survey.sides];
    let mut rank = |side: usize, mut far: f32| {
        vanguards[side].iter_mut().for_each(|it| (*it, far) = (it.min(far), it.max(far)));
    };
    for (unit, standing) in board.glance.units.iter().enumerate() {
        let (Some(side), weight @ 1e-9..) = (standing.side, board.weights[unit]) else { continue };
        let own = &mut sides[side * width..][..width];
        own[Measure::Strength as usize] += weight;
        board.traits(imagined, unit, false, |at, value| {
            own[Measure::Traits as usize + at] += value / survey.troops
        });
        if let Some((class, at_first)) = survey.class_of(unit).zip(survey.class_weights.get(side)) {
            let share = weight / at_first[class].max(weight);
            own[Measure::Class as usize + class] += share / 2.0;
            if survey.key_units[unit] {
                own[Measure::Key as usize] += share * (1.0 + 2.0 * way_come(board, unit));
            }
        }
        if let Some(goal) = exit_of(survey, standing) {
            rank(side, 0.0);
            own[Measure::Exited as usize] += survey.goals[goal].worth / survey.troops;
        }
    }
    // A script presses on of itself. Without one, a side that seldom wins in practice would learn to wait out the clock.
    let is_unscripted = !survey.is_advised.contains(&true);
    let reach = survey.pace * (survey.turns_left(imagined.turn()) + 0.3);
    // In a very large battle a unit is compared only with a sample of the others.
    let stride = board.troops.len() / 200 + 1;
    for &unit in &board.troops {
        let (it, weight) = (board.unit(unit), board.weights[unit]);
        let own = &mut sides[it.side.unwrap_or(0) * width..][..width];
        let (mut enemy, mut friend) = ((f32::MAX, it.at), f32::MAX);
        for other in board.troops.iter().step_by(stride).filter(|&&other| other != unit) {
            let other = board.unit(*other);
            let paces = it.at.distance(other.at) / survey.pace;
            if other.side == it.side {
                friend = friend.min(paces);
            } else if paces < enemy.0 {
                enemy = (paces, other.at);
            }
        }
        let near = (1.5 - enemy.0 / 2.0).clamp(0.0, 1.0);
        let to_go = way_to_go(board, unit);
        if let Some(to_go) = to_go {
            rank(it.side.unwrap_or(0), to_go / survey.ground.span());
        }
        if let Some(to_go) = to_go.filter(|_| is_unscripted && survey.burden.is_none()) {
            own[Measure::Overdue as usize] += weight * (to_go / reach - 0.5).clamp(0.0, 0.8);
        }
        let to_go = to_go.unwrap_or(enemy.0.min(20.0) * survey.pace / 4.0);
        own[Measure::Approach as usize] -= weight * (to_go / survey.ground.span()).min(FURTHEST);
        own[Measure::Cohesion as usize] += weight * near * (1.0 - friend).max(0.0);
        if survey.has_facing {
            let ahead = it.at.alignment(it.heading, enemy.1);
            own[Measure::Facing as usize] += weight * near.max(0.1) * (ahead - 1.0);
            own[Measure::Abeam as usize] += weight * near * (1.0 - ahead * ahead);
        }
        let kinds = survey.ground.terrain[survey.ground.cell_at(it.at)];
        for kind in (0..KINDS).filter(|kind| kinds >> kind & 1 == 1) {
            own[Measure::Terrain as usize + kind] += weight * near;
        }
    }
    for (own, vanguard) in sides.chunks_mut(width).zip(vanguards) {
        let measures = own[Measure::Vanguard as usize..].iter_mut();
        measures.zip(vanguard).for_each(|(measure, far)| *measure = (FURTHEST - far) / 2.0);
    }
}

/// How near a unit is to leaving by its side's exit, from zero at the far end of the map up to one.
fn way_come(board: &Board, unit: usize) -> f32 {
    let (survey, it) = (board.survey, board.unit(unit));
    if !it.is_on_table {
        return f32::from(exit_of(survey, it).is_some());
    }
    let each = survey.goals.iter().zip(board.distances(unit));
    let exits = each.filter(|(goal, _)| goal.exit_for == it.side);
    exits.map(|(_, far)| 1.0 - far / survey.ground.span()).fold(0.0, f32::max)
}

fn measure_goals(board: &Board, imagined: &Imagined, sides: &mut [f32]) {
    let (survey, width) = (board.survey, per_side(board.survey));
    let reach = survey.pace * (0.5 + 0.25 * survey.turns_left(imagined.turn()).min(8.0));
    let mut near = vec![(0.0, 0.0); survey.sides];
    for (place, goal) in survey.goals.iter().enumerate().filter(|(_, it)| !it.is_for_fetching()) {
        near.fill((0.0, 0.0));
        for (unit, it) in board.glance.units.iter().enumerate() {
            let distance = match it.is_on_table {
                true if it.strength.is_some() || survey.army == 0.0 => board.distances(unit)[place],
                false if goal.exit_for.is_some() && exit_of(survey, it) == Some(place) => 0.0,
                _ => continue,
            };
            let Some((presence, inside)) = it
                .side
                .filter(|&side| goal.is_for(side) && board.can_take(unit, goal))
                .map(|side| &mut near[side])
            else {
                continue;
            };
            let off = (distance - goal.slack / 2.0).max(0.0) / reach;
            *presence += board.weights[unit] / (1.0 + off + off * off);
            *inside += if distance <= goal.slack { board.weights[unit] } else { 0.0 };
        }
        let (all, all_inside) =
            near.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let holder = board.holder(imagined, place);
        for (side, (own, &(presence, inside))) in sides.chunks_mut(width).zip(&near).enumerate() {
            let control = presence / (all + 0.7 / survey.troops);
            own[Measure::Control as usize] += goal.worth * control;
            own[Measure::Occupation as usize] +=
                goal.worth * inside / (all_inside + 0.3 / survey.troops);
            own[Measure::Held as usize] += if holder == Some(side) { goal.worth } else { 0.0 };
            if place < SINGLED_OUT && survey.goals.len() > 1 {
                own[Measure::Goal as usize + place] = control / 3.0;
            }
        }
    }
}

/// One side's weights for the measures of a position.
#[derive(Clone)]
pub struct Judgement {
    /// Those that a player has before any practice.
    pub instinct: Vec<f32>,
    pub weights: Vec<f32>,
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Judgement {
    pub fn new(survey: &Survey, side: usize) -> Self {
        use Measure::*;
        let width = per_side(survey);
        let mut instinct = vec![0.0; 2 * width + HOUR + survey.var_scales.len()];
        for (measure, early, late) in [
            (Strength, 1.6, -0.6),
            (Approach, 0.8, 0.0),
            (Control, 0.4, 0.2),
            (Occupation, 0.05, 0.1),
            (Held, 0.15, 0.25),
            (Leading, 0.0, 0.1),
            (Exited, 1.0, 0.0),
            (Overdue, -1.4, 0.0),
            (Facing, 0.1, 0.0),
        ] {
            (instinct[measure as usize], instinct[Late as usize + measure as usize]) =
                (early, late);
        }
        instinct[Key as usize] = 0.8;
        // Where it is known who can leave, the foremost of them are best pressed on.
        if survey.goals.iter().any(|it| it.exit_for.is_some() && it.takers.is_some()) {
            instinct[Vanguard as usize..][..VANGUARD].fill(0.6);
        }
        for &(var, whose, change) in &survey.var_signs {
            let sign = if whose == side { 0.5 } else { -0.5 };
            instinct[2 * width + HOUR + var] += sign * change / survey.var_scales[var];
        }
        Self { weights: instinct.clone(), instinct }
    }

    /// How firmly each weight keeps to instinct. The level of the hour is free, so that it takes up the bias of a
    /// scenario that one side always wins.
    pub fn stiffness(&self, survey: &Survey) -> Vec<f32> {
        let width = per_side(survey);
        let of = |at: usize| match at / width {
            0 => 1.0,
            1 => 4.0,
            _ if at < 2 * width + HOUR => 0.01,
            _ => 1.0,
        };
        (0..self.weights.len()).map(|at| STIFFNESS * of(at)).collect()
    }

    pub fn value(&self, seen: &[f32]) -> f32 {
        dot(&self.weights, seen)
    }

    pub fn instinctive_value(&self, seen: &[f32]) -> f32 {
        dot(&self.instinct, seen)
    }

    /// Of a battle that has ended. A win is the better for coming soon, so that nobody dawdles. The margin counts for a
    /// little, so that a side with no hope still fights well.
    pub fn final_value(
        &self,
        position: &Position,
        survey: &Survey,
        side: usize,
        winner: Option<usize>,
    ) -> f32 {
        let result = winner.map_or(DRAW, |winner| if winner == side { 1.0 } else { -1.0 });
        let margin = self.instinctive_value(&position.seen_by(survey, side)).clamp(-3.0, 3.0);
        result * (0.8 + 0.6 * (1.0 - position.lateness)) + 0.3 * margin
    }
}
