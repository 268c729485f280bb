//! Moving several units as one body, which keeps its formation.

use super::legs::largest_turn;
use super::retrace::angle_turned;
use super::{DEGREE, Move, Mover, Pivot};
use crate::Result;
use crate::plane::angle::{compass, heading, radians};
use crate::plane::rectangle::Rectangle;
use crate::plane::vector::{Vector, whole};
use crate::plane::{Footprint, turn_between};

/// A turning body is looked at this often, so that no unit of it jumps over another.
const SWEEP_STEP: i64 = 3 * DEGREE;

/// The moves of a body that copies the turns and the straight legs of a `path`, at a `slant`, for as
/// long as every one of them can. None of the movers has another among its neighbours.
pub fn move_together(movers: &mut [Mover], path: &[Footprint], slant: i64) -> Result<Vec<Move>> {
    let mut ways = Vec::from_iter(movers.iter().map(Mover::staying_put));
    let Some(handling) = movers.first().map(|mover| mover.handling) else { return Ok(ways) };
    let mut facing = path.first().map_or(0, |place| place.facing);
    let mut turns = 0;
    for leg in path.windows(2) {
        let angle = angle_turned(&leg[0], &leg[1]);
        if angle == 0 {
            let length = leg[0].position.distance(leg[1].position);
            let rate = handling.rate_at(slant);
            let Some(rate) = rate else { break };
            if advance(movers, &mut ways, facing + slant, rate, length)? < length {
                break;
            }
        } else if handling.turns != Some(turns) {
            let wanted = angle.clamp(-handling.greatest_turn, handling.greatest_turn);
            let pivot = pivot_of(&ways, facing, handling.pivot, angle.signum());
            let turned = largest_turn(wanted, |angle, is_kept| {
                let mut tried = ways.clone();
                let is_made = swing(movers, &mut tried, pivot, angle)?;
                if is_made && is_kept {
                    ways = tried;
                }
                Ok(is_made)
            })?;
            (facing, turns) = (facing + turned, turns + 1);
        }
    }
    Ok(ways)
}

/// The point that a body turns on, by the rectangle that holds it.
fn pivot_of(ways: &[Move], facing: i64, pivot: Pivot, hand: i64) -> Vector {
    let forward = heading(facing);
    let extent = |axis: Vector| {
        let shapes = ways.iter().map(|way| Rectangle::of(&way.end().place));
        shapes.map(|it| it.centre.dot(axis) + it.reach(axis)).fold(f64::NEG_INFINITY, f64::max)
    };
    let middle = |axis: Vector| axis * ((extent(axis) - extent(-axis)) / 2.0);
    let inward = forward.right() * hand as f64;
    match pivot {
        Pivot::FrontCorner => forward * extent(forward) + inward * extent(inward),
        Pivot::Centre => middle(forward) + middle(inward),
        Pivot::Head => forward * extent(forward) + middle(inward),
    }
}

/// Turns them all about a point, and says whether each could. Each pays for its own outer corner.
fn swing(movers: &mut [Mover], ways: &mut [Move], pivot: Vector, angle: i64) -> Result<bool> {
    for (mover, way) in movers.iter_mut().zip(ways) {
        let start = way.end().place;
        let place_at = |angle: i64| {
            let (Vector { x: sine, y: cosine }, arm) =
                (heading(angle), start.position.vector() - pivot);
            let position = (pivot + arm * cosine + arm.right() * sine).rounded();
            Footprint { position, facing: compass(start.facing + angle), ..start }
        };
        let steps = (angle.abs() + SWEEP_STEP - 1) / SWEEP_STEP;
        let has_room = (1..=steps).all(|step| mover.may_stand_at(&place_at(angle * step / steps)));
        let [left, right, ..] = Rectangle::of(&start).corners();
        let radius = (left - pivot).length().max((right - pivot).length());
        let outer = whole(radius * radians(angle.abs()));
        if way.end().is_stopped || !has_room || !mover.sweep(way, angle, outer, place_at)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Moves them all the same distance in a compass direction, as much of `length` as each can go and
/// stand at the end of. Gives that distance.
fn advance(
    movers: &mut [Mover],
    ways: &mut [Move],
    bearing: i64,
    rate: f64,
    mut length: i64,
) -> Result<i64> {
    'shorter: while length > 0 {
        let mut tried = ways.to_vec();
        for (mover, way) in movers.iter_mut().zip(&mut tried) {
            mover.effort.spend(ways.len())?;
            let start = way.end().place;
            let slant = turn_between(start.facing, bearing);
            let mut gone = mover.go_at_rate(way, slant, rate, length)?;
            if gone == length && !mover.may_stand_at(&way.end().place) {
                gone = mover.backed_off(&start, slant, length);
            }
            if gone < length {
                length = gone;
                continue 'shorter;
            }
        }
        ways.clone_from_slice(&tried);
        return Ok(length);
    }
    Ok(0)
}
