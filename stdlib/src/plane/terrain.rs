//! What terrain is at or near a place.

use std::ops::Range;

use super::rectangle::Rectangle;
use super::tolerance::ROUNDING;
use super::vector::Vector;
use super::{Footprint, Point};
use crate::Word;

/// A case of the rules' own enum.
pub type Terrain = Word;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Area,
    /// A line with some width.
    Strip {
        half_width: f64,
    },
    /// A line with none.
    Fence,
}

/// Features, with all their points in one list so that loading them allocates little.
#[derive(Debug, Default)]
pub struct Map {
    pub points: Vec<Point>,
    /// No range is empty.
    pub features: Vec<(Terrain, Form, Range<usize>)>,
}

pub struct Feature<'a> {
    pub terrain: Terrain,
    pub form: Form,
    pub points: &'a [Point],
}

impl Feature<'_> {
    pub fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        let is_closed = self.form == Form::Area || self.points.len() == 1;
        let closing = is_closed.then(|| (self.points[self.points.len() - 1], self.points[0]));
        self.points.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
    }

    fn half_width(&self) -> f64 {
        if let Form::Strip { half_width } = self.form { half_width } else { 0.0 }
    }

    /// A quick test, which is false only if it is further than `gap` from the box with these two
    /// points for opposite corners.
    pub fn may_be_within(&self, a: Point, b: Point, gap: i64) -> bool {
        let gap = gap + self.half_width() as i64 + 2;
        let meets = |of: fn(&Point) -> i64| {
            let (low, high) = (of(&a).min(of(&b)) - gap, of(&a).max(of(&b)) + gap);
            self.points.iter().any(|it| of(it) >= low)
                && self.points.iter().any(|it| of(it) <= high)
        };
        meets(|point| point.x) && meets(|point| point.y)
    }

    /// Whether it is an area with the point inside. On the boundary, this may say either.
    fn surrounds(&self, point: Point) -> bool {
        let passes_east = |&(start, end): &(Point, Point)| {
            (start.y > point.y) != (end.y > point.y)
                && (side(start, end, point) > 0) == (end.y > start.y)
        };
        self.form == Form::Area && self.edges().filter(passes_east).count() % 2 == 1
    }

    fn nearest_point(&self, to: Point) -> Vector {
        let point = to.vector();
        if self.surrounds(to) {
            return point;
        }
        let on_edges = self.edges().map(|(a, b)| point.nearest_on_segment(a.vector(), b.vector()));
        let on_edge = nearest(point, on_edges).unwrap_or(point);
        let offset = point - on_edge;
        on_edge + offset.unit() * offset.length().min(self.half_width())
    }

    fn covers(&self, point: Point) -> bool {
        self.form != Form::Fence
            && self.may_be_within(point, point, 0)
            && (self.nearest_point(point) - point.vector()).length() <= ROUNDING
    }
}

/// Positive if `point` is to the left of the line from `start` to `end`, and zero exactly on it.
pub fn side(start: Point, end: Point, point: Point) -> i128 {
    let (line, offset) = (end - start, point - start);
    i128::from(line.x) * i128::from(offset.y) - i128::from(line.y) * i128::from(offset.x)
}

fn nearest(to: Vector, points: impl Iterator<Item = Vector>) -> Option<Vector> {
    let squared_distance = |point: Vector| (point - to).dot(point - to);
    points.min_by(|&a, &b| squared_distance(a).total_cmp(&squared_distance(b)))
}

impl Map {
    pub fn features(&self) -> impl Iterator<Item = Feature<'_>> {
        self.features.iter().map(|(terrain, form, points)| Feature {
            terrain: *terrain,
            form: *form,
            points: &self.points[points.clone()],
        })
    }

    fn kinds_where(&self, test: impl Fn(&Feature) -> bool) -> Vec<Terrain> {
        let mut kinds: Vec<Terrain> = self.features().filter(test).map(|it| it.terrain).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    pub fn terrain_at(&self, point: Point) -> Vec<Terrain> {
        self.kinds_where(|feature| feature.covers(point))
    }

    pub fn terrain_near(&self, place: &Footprint, within: i64) -> Vec<Terrain> {
        let shape = Rectangle::of(place);
        self.kinds_where(|feature| {
            let reach = within as f64 + feature.half_width() + ROUNDING;
            let is_near = |(start, end): (Point, Point)| {
                shape.distance(&Rectangle::segment(start.vector(), end.vector())) <= reach
            };
            feature.may_be_within(place.position, place.position, place.radius() + within)
                && (feature.surrounds(place.position) || feature.edges().any(is_near))
        })
    }

    /// The nearest point of any feature.
    pub fn nearest_point(&self, to: Point) -> Option<Point> {
        let points = self.features().map(|feature| feature.nearest_point(to));
        nearest(to.vector(), points).map(Vector::rounded)
    }
}
