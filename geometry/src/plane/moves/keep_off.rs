//! Keeping a distance from enemies.

use super::HAIR;
use crate::plane::rectangle::Rectangle;
use crate::plane::tolerance::{GRAZE, OVERLAP};
use crate::plane::vector::{Vector, whole};
use crate::plane::{Effort, Footprint};

/// A search that has not settled by now is only brushing past, and stops where it has got to.
const REFINEMENTS: usize = 40;

/// An enemy, and how near to it a unit may come.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeepOff {
    enemy: Footprint,
    gap: i64,
}

impl KeepOff {
    /// A unit that starts nearer than `gap` may come no nearer than it is.
    pub fn new(start: &Footprint, enemy: Footprint, gap: i64) -> Self {
        let is_near = start.may_be_within(&enemy, gap);
        Self { enemy, gap: if is_near { gap.min(start.distance(&enemy)) } else { gap } }
    }

    pub fn allows(&self, place: &Footprint) -> bool {
        !place.may_be_within(&self.enemy, self.gap)
            || place.distance(&self.enemy) >= self.gap - OVERLAP as i64
    }

    /// How much of `length` a footprint can go along a unit vector.
    ///
    /// The distance between two rectangles, as one slides, is a convex curve. So a line through two
    /// points of it never overshoots the place where it falls to the gap.
    pub fn room(&self, place: &Footprint, along: Vector, length: i64, effort: &mut Effort) -> i64 {
        let margin = place.radius() + self.gap;
        if !self.enemy.may_be_near_line(place.position, along, length, margin) {
            return length;
        }
        let (shape, enemy) = (Rectangle::of(place), Rectangle::of(&self.enemy));
        let mut distance_at = |gone: f64| {
            effort.steps += Effort::COMPARISON;
            Rectangle { centre: shape.centre + along * gone, ..shape }.distance(&enemy)
        };
        let first = distance_at(0.0);
        // One that is at the limit already may still slide along it.
        let is_at_limit = first <= self.gap as f64 + GRAZE;
        let gap = if is_at_limit { first.min(self.gap as f64) - GRAZE } else { self.gap as f64 };
        let (mut last, mut spare, mut gone) = (0.0, first - gap, first - gap);
        for _ in 0..REFINEMENTS {
            if gone >= length as f64 {
                return length;
            }
            let left = distance_at(gone) - gap;
            if left < 0.25 {
                break;
            }
            if left >= spare || gap < 0.0 {
                return length;
            }
            (last, spare, gone) = (gone, left, gone + left * (gone - last) / (spare - left));
        }
        if is_at_limit && gone < HAIR as f64 { 0 } else { whole(gone).min(length) }
    }
}
