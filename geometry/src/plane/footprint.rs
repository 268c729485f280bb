//! Measuring between footprints, and moving one with nothing in its way.

use super::angle::{compass, direction, heading, radians};
use super::rectangle::Rectangle;
use super::tolerance::{CONTACT, LANE};
use super::vector::{Vector, whole};
use super::{Footprint, Point};

impl Footprint {
    /// Front left, front right, rear right, rear left.
    pub fn corners(&self) -> [Point; 4] {
        Rectangle::of(self).corners().map(Vector::rounded)
    }

    pub fn centre(&self) -> Point {
        if self.depth == 0 { self.position } else { Rectangle::of(self).centre.rounded() }
    }

    /// Whether one is inside the other by more than rounding can explain.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.may_be_within(other, 0) && Rectangle::of(self).overlaps(&Rectangle::of(other))
    }

    /// No part of it is further than this from its position.
    #[inline]
    pub fn radius(&self) -> i64 {
        self.width / 2 + self.depth + 1
    }

    /// A quick test, which is false only if the two are further apart than `gap`.
    #[inline]
    pub(super) fn may_be_within(&self, other: &Self, gap: i64) -> bool {
        let offset = other.position - self.position;
        let reach = self.radius() + other.radius() + gap;
        offset.x.abs() <= reach && offset.y.abs() <= reach
    }

    /// A quick test, which is false only if it is further than `gap` from the line that runs for
    /// `length` along a unit vector.
    pub(super) fn may_be_near_line(
        &self,
        start: Point,
        along: Vector,
        length: i64,
        gap: i64,
    ) -> bool {
        let offset = (self.position - start).vector();
        let reach = (self.radius() + gap) as f64;
        offset.cross(along).abs() <= reach
            && (-reach..=length as f64 + reach).contains(&offset.dot(along))
    }

    #[inline]
    pub fn distance(&self, other: &Self) -> i64 {
        if [self.width, self.depth, other.width, other.depth] == [0; 4] {
            return self.position.distance(other.position);
        }
        whole(Rectangle::of(self).distance(&Rectangle::of(other)))
    }

    #[inline]
    pub fn in_contact(&self, other: &Self) -> bool {
        self.may_be_within(other, CONTACT) && self.distance(other) <= CONTACT
    }

    pub fn nearest_point(&self, to: Point) -> Point {
        Rectangle::of(self).nearest_point(to.vector()).rounded()
    }

    pub fn bearing(&self, to: &Self) -> i64 {
        let offset = to.centre() - self.position;
        let is_here = offset == Point::default();
        compass(if is_here { self.facing } else { whole(direction(offset.vector())) })
    }

    pub fn distance_to_edge(&self, table: Point) -> i64 {
        whole(-Rectangle::of(self).overhang(table)).max(0)
    }

    pub(super) fn translated(&self, offset: Point) -> Self {
        Self { position: self.position + offset, ..*self }
    }

    pub fn shifted(&self, distance: i64, angle: i64) -> Self {
        self.shifted_along(heading(self.facing + angle), distance)
    }

    /// Equal shifts round the same way each time, and would add up to a drift into a neighbour. So
    /// the table is ruled into lanes along the move, and a shift that would be rounded out of its
    /// lane is rounded the other way.
    pub(super) fn shifted_along(&self, along: Vector, distance: i64) -> Self {
        let across = along.right();
        let lane = |point: Point| whole(point.vector().dot(across) / LANE);
        let mut step = (along * distance as f64).rounded();
        let strayed = (lane(self.position + step) - lane(self.position)).signum();
        if across.x.abs() >= across.y.abs() {
            step.x -= strayed * across.x.signum() as i64;
        } else {
            step.y -= strayed * across.y.signum() as i64;
        }
        self.translated(step)
    }

    pub fn wheeled(&self, angle: i64) -> Self {
        let to_pivot = (angle.signum() * self.width) as f64 / 2.0;
        self.turned(angle, |forward| forward.right() * to_pivot)
    }

    pub fn wheel_distance(&self, angle: i64) -> i64 {
        whole(self.width as f64 * radians(angle.abs()))
    }

    pub fn pivoted(&self, angle: i64) -> Self {
        self.turned(angle, |forward| forward * (self.depth as f64 / -2.0))
    }

    /// `to_pivot` gives the way from its position to the point that stays still, for a heading.
    fn turned(&self, angle: i64, to_pivot: impl Fn(Vector) -> Vector) -> Self {
        let facing = compass(self.facing + angle);
        let step = to_pivot(heading(self.facing)) - to_pivot(heading(facing));
        Self { facing, ..self.translated(step.rounded()) }
    }
}

pub fn point_from(start: Point, bearing: i64, distance: i64) -> Point {
    start + (heading(bearing) * distance as f64).rounded()
}

/// The indices of the places whose insides the line passes through, nearest first.
pub fn crossed(from: Point, to: Point, places: &[Footprint]) -> Vec<usize> {
    let along = (to - from).vector().unit();
    let length = from.distance(to);
    let line = Rectangle::segment(from.vector(), to.vector());
    let mut entries: Vec<(i64, usize)> = (places.iter().enumerate())
        .filter(|(_, place)| place.may_be_near_line(from, along, length, 0))
        .map(|(index, place)| (index, Rectangle::of(place)))
        .filter(|(_, shape)| shape.overlaps(&line))
        .map(|(index, shape)| (whole(shape.entry(from.vector(), along)), index))
        .collect();
    entries.sort_unstable();
    entries.into_iter().map(|(_, index)| index).collect()
}
