//! Where a footprint may stand.

use super::rectangle::Rectangle;
use super::tolerance::OVERLAP;
use super::{Footprint, Point};
use crate::{Fallible, Fault, limits};

#[derive(Clone, Copy, Debug)]
pub struct Room<'a> {
    pub obstacles: &'a [Footprint],
    /// The north-east corner, if the table has edges.
    pub table: Option<Point>,
}

impl Room<'_> {
    pub fn fits(&self, place: &Footprint) -> bool {
        let shape = Rectangle::of(place);
        self.is_on_table(&shape)
            && self.first_overlap(place, &shape, &mut Effort::default()).is_none()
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

/// The steps that a search has taken. The step limit is looked at only between operations, so a
/// search needs a limit of its own.
#[derive(Debug, Default)]
pub struct Effort {
    pub steps: usize,
}

impl Effort {
    /// What it costs to work out one rectangle and compare it with another.
    pub const COMPARISON: usize = 20;

    pub fn spend(&mut self, steps: usize) -> Fallible<()> {
        self.steps += steps;
        if self.steps > limits::SEARCH_STEPS {
            return Err(Fault::too_large("The search for room", limits::SEARCH_STEPS, "steps"));
        }
        Ok(())
    }
}
