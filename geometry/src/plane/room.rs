//! Where a footprint may stand.

use super::effort::Effort;
use super::rectangle::Rectangle;
use super::tolerance::OVERLAP;
use super::{Footprint, Point};

/// What limits where a footprint may stand: other footprints, and the edges of the table.
#[derive(Clone, Copy, Debug)]
pub struct Room<'a> {
    pub obstacles: &'a [Footprint],
    /// The north-east corner, if the table has edges.
    pub table: Option<Point>,
}

impl Room<'_> {
    pub fn fits(&self, place: &Footprint, effort: &mut Effort) -> bool {
        let shape = Rectangle::of(place);
        self.is_on_table(&shape) && self.first_overlap(place, &shape, effort).is_none()
    }

    pub fn is_on_table(&self, shape: &Rectangle) -> bool {
        self.table.is_none_or(|table| shape.overhang(table) <= OVERLAP)
    }

    pub fn first_overlap(
        &self,
        place: &Footprint,
        shape: &Rectangle,
        effort: &mut Effort,
    ) -> Option<usize> {
        self.obstacles.iter().position(|other| {
            let is_near = place.may_be_within(other, 0);
            effort.steps += if is_near { Effort::COMPARISON } else { 1 };
            is_near && shape.overlaps(&Rectangle::of(other))
        })
    }
}
