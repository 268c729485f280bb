//! What lies to the front, flank or rear of a footprint.

use super::angle::{HALF_TURN, QUARTER_TURN, heading};
use super::rectangle::Rectangle;
use super::tolerance::ON_LINE;
use super::vector::Vector;
use super::{Footprint, Point};

/// The side of a footprint that a point lies to, in the order of the library's enum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Front,
    Flank,
    Rear,
}

/// The ground ahead of a rectangle, in that rectangle's own coordinates.
struct Arc {
    /// The front edge and the two sides, each as the way out and how far that way the arc goes.
    borders: [(Vector, f64); 3],
    spread: i64,
}

impl Arc {
    fn ahead_of(shape: &Rectangle, spread: i64) -> Self {
        let right = heading(spread).right();
        let side = Vector::new(shape.half_width, shape.half_depth).dot(right);
        let left = Vector::new(-right.x, right.y);
        Self { borders: [(-Vector::NORTH, -shape.half_depth), (right, side), (left, side)], spread }
    }

    fn is_inside((out, extent): (Vector, f64), point: Vector) -> bool {
        point.dot(out) <= extent + ON_LINE
    }

    fn contains(&self, point: Vector) -> bool {
        let mut inside = self.borders.into_iter().map(|border| Self::is_inside(border, point));
        // Past a right angle it is the ground outside the arc that is convex.
        match self.spread {
            ..=QUARTER_TURN => inside.all(|is_inside| is_inside),
            HALF_TURN.. => true,
            _ => inside.any(|is_inside| is_inside),
        }
    }

    /// Whether a segment passes through an arc that is convex.
    fn is_cut_by(&self, start: Vector, end: Vector) -> bool {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (out, extent) in self.borders {
            let [first, last] = [start, end].map(|point| point.dot(out) - extent - ON_LINE);
            match (first > 0.0, last > 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(first / (first - last)),
                (false, true) => leaves = leaves.min(first / (first - last)),
                (false, false) => {}
            }
        }
        enters <= leaves
    }
}

pub fn in_arc(from: &Footprint, to: &Footprint, spread: i64) -> bool {
    let shape = Rectangle::of(from);
    let arc = Arc::ahead_of(&shape, spread);
    let corners = Rectangle::of(to).corners().map(|corner| shape.local(corner));
    // An arc has no end, so whatever is in it has an edge in it.
    corners.iter().any(|&corner| arc.contains(corner))
        || spread < QUARTER_TURN && (0..4).any(|i| arc.is_cut_by(corners[i], corners[(i + 1) % 4]))
}

pub fn aspect(target: &Footprint, from: Point, spread: i64) -> Aspect {
    let shape = Rectangle::of(target);
    let point = shape.local(from.vector());
    let to_front = shape.half_depth - point.y;
    let to_rear = shape.half_depth + point.y;
    let to_flank = shape.half_width - point.x.abs();
    let (is_front, is_rear) = if to_front.min(to_rear).min(to_flank) > ON_LINE {
        (to_front <= to_rear.min(to_flank) + ON_LINE, to_rear <= to_flank + ON_LINE)
    } else {
        let arc = Arc::ahead_of(&shape, spread);
        (arc.contains(point), arc.contains(-point))
    };
    match (is_front, is_rear) {
        (true, _) => Aspect::Front,
        (_, true) => Aspect::Rear,
        _ => Aspect::Flank,
    }
}
