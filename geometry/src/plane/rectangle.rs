//! A footprint with its trigonometry done.

use super::angle::heading;
use super::tolerance::{OVERLAP, PARALLEL};
use super::vector::Vector;
use super::{Footprint, Point};

/// A footprint or a segment in floating point, measured from its centre.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub centre: Vector,
    pub forward: Vector,
    pub half_width: f64,
    pub half_depth: f64,
}

impl Rectangle {
    pub fn of(place: &Footprint) -> Self {
        Self::facing(heading(place.facing), place)
    }

    /// For a footprint whose heading is known already.
    pub fn facing(forward: Vector, place: &Footprint) -> Self {
        let half_depth = place.depth as f64 / 2.0;
        let centre = place.position.vector() - forward * half_depth;
        Self { centre, forward, half_width: place.width as f64 / 2.0, half_depth }
    }

    pub fn table(corner: Point) -> Self {
        let centre = corner.vector() * 0.5;
        Self { centre, forward: Vector::NORTH, half_width: centre.x, half_depth: centre.y }
    }

    /// One with no width, that runs from `start` to `end`.
    pub fn segment(start: Vector, end: Vector) -> Self {
        let half = (end - start) * 0.5;
        let forward = half.unit();
        let half_depth = half.length();
        Self { centre: start + half, forward, half_width: 0.0, half_depth }
    }

    pub fn right(&self) -> Vector {
        self.forward.right()
    }

    /// How far a point is to the right of the centre, and ahead of it.
    pub fn local(&self, point: Vector) -> Vector {
        let offset = point - self.centre;
        Vector::new(offset.dot(self.right()), offset.dot(self.forward))
    }

    fn at(&self, right: f64, ahead: f64) -> Vector {
        self.centre + self.right() * right + self.forward * ahead
    }

    /// Clockwise from the front left.
    pub fn corners(&self) -> [Vector; 4] {
        [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
            .map(|(right, ahead)| self.at(right * self.half_width, ahead * self.half_depth))
    }

    /// With each edge moved in by `margin`, but not past the centre.
    pub fn shrunk(&self, margin: f64) -> Self {
        let [half_width, half_depth] =
            [self.half_width, self.half_depth].map(|half| (half - margin).max(0.0));
        Self { half_width, half_depth, ..*self }
    }

    /// How far it extends from its centre along a unit vector.
    pub fn reach(&self, axis: Vector) -> f64 {
        self.half_width * self.right().dot(axis).abs()
            + self.half_depth * self.forward.dot(axis).abs()
    }

    /// If two rectangles are apart, there is a gap between them along one of these.
    pub fn separating_axes(&self, other: &Self) -> [Vector; 4] {
        [self.forward, self.right(), other.forward, other.right()]
    }

    /// The shortest move that would part the two. It is negative if they are apart already.
    pub fn penetration(&self, other: &Self) -> f64 {
        let sine = self.forward.cross(other.forward).abs();
        let cosine = self.forward.dot(other.forward).abs();
        let on_axes_of = |own: &Self, other: &Self| {
            let Vector { x, y } = own.local(other.centre);
            let across = other.half_width * cosine + other.half_depth * sine;
            let along = other.half_width * sine + other.half_depth * cosine;
            (own.half_width + across - x.abs()).min(own.half_depth + along - y.abs())
        };
        on_axes_of(self, other).min(on_axes_of(other, self))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.penetration(other) > OVERLAP
    }

    pub fn distance(&self, other: &Self) -> f64 {
        if self.penetration(other) >= 0.0 {
            return 0.0;
        }
        let ours = self.corners().map(|corner| other.squared_distance(corner));
        let theirs = other.corners().map(|corner| self.squared_distance(corner));
        ours.into_iter().chain(theirs).fold(f64::INFINITY, f64::min).sqrt()
    }

    fn squared_distance(&self, point: Vector) -> f64 {
        let Vector { x, y } = self.local(point);
        let (x, y) = ((x.abs() - self.half_width).max(0.0), (y.abs() - self.half_depth).max(0.0));
        x * x + y * y
    }

    pub fn nearest_point(&self, point: Vector) -> Vector {
        let Vector { x, y } = self.local(point);
        self.at(
            x.max(-self.half_width).min(self.half_width),
            y.max(-self.half_depth).min(self.half_depth),
        )
    }

    /// How far a line goes along a unit vector before it reaches this, given that it does.
    pub fn entry(&self, start: Vector, along: Vector) -> f64 {
        let axes = [(self.forward, self.half_depth), (self.right(), self.half_width)];
        let entries = axes.into_iter().filter_map(|(axis, half)| {
            let speed = along.dot(axis);
            let ahead = (self.centre - start).dot(axis);
            (speed.abs() >= PARALLEL).then(|| (ahead - half.copysign(speed)) / speed)
        });
        entries.fold(0.0, f64::max)
    }

    /// For each edge of the table, the way off it, and how far this sticks out that way.
    pub fn overhangs(&self, table: Point) -> [(Vector, f64); 4] {
        let edges = [
            (Vector::NORTH, table.y),
            (Vector::EAST, table.x),
            (-Vector::NORTH, 0),
            (-Vector::EAST, 0),
        ];
        edges.map(|(out, edge)| (out, self.centre.dot(out) + self.reach(out) - edge as f64))
    }

    /// How far it sticks out from the table. It is negative if it is clear of every edge.
    pub fn overhang(&self, table: Point) -> f64 {
        self.overhangs(table).into_iter().fold(f64::NEG_INFINITY, |most, edge| most.max(edge.1))
    }
}
