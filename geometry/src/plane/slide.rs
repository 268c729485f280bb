//! How far a footprint can go in a straight line.

use std::cmp::Reverse;

use super::angle::heading;
use super::effort::Effort;
use super::rectangle::Rectangle;
use super::room::Room;
use super::tolerance::{GRAZE, OVERLAP, PARALLEL, STAND_OFF};
use super::vector::{Vector, whole};
use super::{Footprint, Point};

/// How a moving rectangle meets a still one, as distances along its way.
struct Meeting {
    touches: i64,
    /// Between these two it is more than grazing.
    enters: f64,
    leaves: f64,
}

impl Meeting {
    fn of(mover: &Rectangle, along: Vector, other: &Rectangle) -> Self {
        let mut touches = 0.0_f64;
        let mut enters = 0.0_f64;
        let mut leaves = f64::INFINITY;
        for axis in mover.separating_axes(other) {
            let axis = if along.dot(axis) < 0.0 { -axis } else { axis };
            let speed = along.dot(axis);
            let ahead = (other.centre - mover.centre).dot(axis);
            let reach = (mover.reach(axis) + other.reach(axis)).max(STAND_OFF.min(ahead.abs()));
            let depth = reach - ahead.abs();
            if speed < PARALLEL {
                if depth <= OVERLAP {
                    enters = f64::INFINITY;
                }
                continue;
            }
            // Whatever depth rounding has left it at, it may keep, but not add to.
            let solid =
                if (GRAZE..=OVERLAP).contains(&depth) { ahead.abs() } else { reach - GRAZE };
            touches = touches.max((ahead - reach) / speed);
            enters = enters.max((ahead - solid) / speed);
            leaves = leaves.min((ahead + solid) / speed);
        }
        Self { touches: whole(touches), enters, leaves }
    }

    fn blocks(&self, limit: i64) -> bool {
        self.enters < self.leaves.min(limit as f64)
    }
}

/// What it overlaps from the start does not hold it back.
pub fn slide(
    place: &Footprint,
    angle: i64,
    limit: i64,
    room: Room,
    passable: &[Footprint],
    effort: &mut Effort,
) -> i64 {
    let shape = Rectangle::of(place);
    let along = heading(place.facing + angle);
    let mut distance = room.table.map_or(limit, |table| to_edge(&shape, along, limit, table));
    let mut not_to_end_on = Vec::new();
    for (others, are_solid) in [(room.obstacles, true), (passable, false)] {
        for other in others {
            let gap = place.radius() + STAND_OFF as i64;
            if !other.may_be_near_line(place.position, along, distance, gap) {
                continue;
            }
            effort.steps += 2 * Effort::COMPARISON;
            let other = Rectangle::of(other);
            if shape.overlaps(&other) {
                continue;
            }
            let meeting = Meeting::of(&shape, along, &other);
            if are_solid && meeting.blocks(limit) {
                distance = distance.min(meeting.touches);
            } else if meeting.touches < distance {
                not_to_end_on.push((meeting.touches, other));
            }
        }
    }

    // The end is tested as it will be rounded. Furthest first, so that backing off from one can
    // never land on another that has been tested already.
    let end_at = |distance| Rectangle::facing(shape.forward, &place.shifted_along(along, distance));
    not_to_end_on.sort_by_key(|&(touches, _)| Reverse(touches));
    for (touches, other) in not_to_end_on {
        if touches < distance && end_at(distance).overlaps(&other) {
            distance = touches;
        }
    }
    if room.is_on_table(&end_at(distance)) || !room.is_on_table(&shape) { distance } else { 0 }
}

/// How far it can go, up to `limit`, before the edge of the table stops it.
fn to_edge(shape: &Rectangle, along: Vector, limit: i64, table: Point) -> i64 {
    let stops = shape.overhangs(table).into_iter().filter_map(|(out, overhang)| {
        let speed = along.dot(out);
        let goes_over = speed > PARALLEL && overhang + speed * limit as f64 > GRAZE;
        goes_over.then(|| whole(-overhang / speed).max(0))
    });
    stops.fold(limit, i64::min)
}
