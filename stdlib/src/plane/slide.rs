//! How far a footprint can go in a straight line.

use std::cmp::Reverse;

use super::Footprint;
use super::angle::heading;
use super::rectangle::Rectangle;
use super::room::Room;
use super::tolerance::{GRAZE, OVERLAP, PARALLEL};
use super::vector::{Vector, whole};

/// How a moving rectangle meets a still one, as distances along its way.
struct Meeting {
    touches: i64,
    /// Between these two it is more than grazing.
    enters: f64,
    leaves: f64,
}

impl Meeting {
    /// `None` if it passes alongside, or if the two overlap from the start.
    fn of(mover: &Rectangle, along: Vector, other: &Rectangle) -> Option<Self> {
        if mover.overlaps(other) {
            return None;
        }
        let (mut touches, mut enters, mut leaves) = (0.0_f64, f64::NEG_INFINITY, f64::INFINITY);
        for axis in mover.separating_axes(other) {
            let axis = if along.dot(axis) < 0.0 { -axis } else { axis };
            let (speed, ahead) = (along.dot(axis), (other.centre - mover.centre).dot(axis));
            let reach = mover.reach(axis) + other.reach(axis);
            let depth = reach - ahead.abs();
            if speed < PARALLEL {
                if depth <= OVERLAP {
                    return None;
                }
                continue;
            }
            // Whatever depth rounding has left it at, it may keep, but not add to.
            let allowed = if depth <= OVERLAP { depth.max(GRAZE) } else { GRAZE };
            let solid = if allowed == depth { ahead.abs() } else { reach - allowed };
            touches = touches.max((ahead - reach) / speed);
            enters = enters.max((ahead - solid) / speed);
            leaves = leaves.min((ahead + solid) / speed);
        }
        Some(Self { touches: whole(touches), enters, leaves })
    }

    fn blocks(&self, limit: i64) -> bool {
        self.enters.max(0.0) < self.leaves.min(limit as f64)
    }
}

pub fn slide(place: &Footprint, angle: i64, limit: i64, room: Room, passable: &[Footprint]) -> i64 {
    let (shape, along) = (Rectangle::of(place), heading(place.facing + angle));
    let mut distance = limit;
    for (out, overhang) in room.table.iter().flat_map(|&table| shape.overhangs(table)) {
        let speed = along.dot(out);
        if speed > PARALLEL && overhang + speed * limit as f64 > GRAZE {
            distance = distance.min(whole(-overhang / speed).max(0));
        }
    }

    let mut not_to_end_on = Vec::new();
    for (others, are_solid) in [(room.obstacles, true), (passable, false)] {
        for other in others {
            if !other.may_be_near_line(place.position, along, distance, place.radius()) {
                continue;
            }
            let other = Rectangle::of(other);
            let Some(meeting) = Meeting::of(&shape, along, &other) else { continue };
            if are_solid && meeting.blocks(limit) {
                distance = distance.min(meeting.touches);
            } else if meeting.touches < distance {
                not_to_end_on.push((meeting.touches, other));
            }
        }
    }

    // The end is tested as it will be rounded. Furthest first, so that backing off from one can
    // never land on another that has been tested already.
    not_to_end_on.sort_by_key(|&(touches, _)| Reverse(touches));
    for (touches, other) in not_to_end_on {
        if touches < distance && Rectangle::of(&place.shifted(distance, angle)).overlaps(&other) {
            distance = touches;
        }
    }
    distance
}
