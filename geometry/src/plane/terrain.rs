//! What terrain is at or near a place.

use super::bounds::Bounds;
use super::effort::Effort;
use super::rectangle::Rectangle;
use super::strips::Strips;
use super::tolerance::ON_LINE;
use super::vector::Vector;
use super::{Footprint, Point};

/// The number by which the caller knows a kind of terrain.
pub type TerrainId = i64;

/// A kind of terrain, which sorts in the order that the kinds were declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Terrain {
    pub case: usize,
    /// The first feature that has it, which settles the order of cases that have fields.
    pub first_laid: usize,
    pub id: TerrainId,
}

/// The way in which a feature's points cover the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Where its border crosses itself, ground that is enclosed twice is outside.
    Area,
    /// A line with some width, and round ends.
    Strip { half_width: f64 },
    /// A line with no width.
    Fence,
}

/// One piece of terrain on the table, such as a wood, a road or a wall.
#[derive(Clone, Debug)]
pub struct Feature {
    pub(super) terrain: Terrain,
    pub(super) form: Form,
    /// At least two. The last point of an area is its first again.
    pub(super) points: Vec<Vector>,
    bounds: Bounds,
}

impl Feature {
    /// `None` if it has no points.
    pub fn new(terrain: Terrain, points: &[Point], is_area: bool, width: i64) -> Option<Self> {
        let first = points.first()?;
        let (form, margin) = match width {
            _ if is_area => (Form::Area, 0),
            0 => (Form::Fence, 0),
            _ => (Form::Strip { half_width: width as f64 / 2.0 }, width / 2 + 1),
        };
        let bounds = points.iter().copied().fold(Bounds::at(*first), Bounds::including);
        let closing = (is_area || points.len() == 1).then_some(first);
        let points = points.iter().chain(closing).map(|point| point.vector()).collect();
        Some(Self { terrain, form, points, bounds: bounds.grown(margin + ON_LINE as i64) })
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (Vector, Vector)> {
        self.points.windows(2).map(|pair| (pair[0], pair[1]))
    }

    /// The cost of a closer look.
    pub(super) fn effort(&self) -> usize {
        Effort::LOAD * self.points.len()
    }

    pub(super) fn half_width(&self) -> f64 {
        if let Form::Strip { half_width } = self.form { half_width } else { 0.0 }
    }

    /// Whether it is an area with the point inside. On the border, this may say either.
    pub(super) fn surrounds(&self, point: Vector) -> bool {
        let passes_east = |&(start, end): &(Vector, Vector)| {
            (start.y > point.y) != (end.y > point.y)
                && ((end - start).cross(point - start) > 0.0) == (end.y > start.y)
        };
        self.form == Form::Area && self.edges().filter(passes_east).count() % 2 == 1
    }

    pub(super) fn covers(&self, point: Vector) -> bool {
        let reach = self.half_width() + ON_LINE;
        let is_near = |(start, end)| point.is_near_segment(start, end, reach);
        self.form != Form::Fence && (self.surrounds(point) || self.edges().any(is_near))
    }

    fn is_near(&self, shape: &Rectangle, within: f64) -> bool {
        let reach = within + self.half_width() + ON_LINE;
        let radius = shape.half_width + shape.half_depth;
        let is_near = |(start, end)| {
            shape.centre.is_near_segment(start, end, reach + radius)
                && shape.distance(&Rectangle::segment(start, end)) <= reach
        };
        self.surrounds(shape.centre) || self.edges().any(is_near)
    }

    pub(super) fn nearest_point(&self, to: Vector) -> Vector {
        if self.surrounds(to) {
            return to;
        }
        let on_edges = self.edges().map(|(start, end)| to.nearest_on_segment(start, end));
        let squared_gap = |point: &Vector| (*point - to).dot(*point - to);
        let on_edge = on_edges.min_by(|a, b| squared_gap(a).total_cmp(&squared_gap(b)));
        let offset = on_edge.unwrap_or(to) - to;
        to + offset.unit() * (offset.length() - self.half_width()).max(0.0)
    }
}

/// All of the terrain on the table.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// In order of terrain.
    features: Vec<Feature>,
    strips: Strips,
}

impl Map {
    pub fn new(mut features: Vec<Feature>) -> Self {
        features.sort_by_key(|feature| feature.terrain);
        let strips = Strips::new(&Vec::from_iter(features.iter().map(|feature| feature.bounds)));
        Self { features, strips }
    }

    #[inline]
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// Those that are worth a closer look.
    #[inline]
    pub(super) fn features_near(&self, bounds: Bounds) -> impl Iterator<Item = &Feature> {
        let near = self.strips.near(bounds).map(|place| &self.features[place]);
        near.filter(move |feature| feature.bounds.meets(bounds))
    }

    fn kinds_where(
        &self,
        bounds: Bounds,
        effort: &mut Effort,
        test: impl Fn(&Feature) -> bool,
    ) -> Vec<TerrainId> {
        let mut kinds = Vec::new();
        for feature in self.features_near(bounds) {
            if kinds.last() != Some(&feature.terrain.id) {
                effort.steps += feature.effort();
                kinds.extend(test(feature).then_some(feature.terrain.id));
            }
        }
        kinds
    }

    pub fn terrain_at(&self, point: Point, effort: &mut Effort) -> Vec<TerrainId> {
        self.kinds_where(Bounds::at(point), effort, |it| it.covers(point.vector()))
    }

    pub fn terrain_near(
        &self,
        place: &Footprint,
        within: i64,
        effort: &mut Effort,
    ) -> Vec<TerrainId> {
        let shape = Rectangle::of(place);
        let bounds = Bounds::at(place.position).grown(place.radius() + within);
        self.kinds_where(bounds, effort, |it| it.is_near(&shape, within as f64))
    }

    /// Of two features that are equally near, the one that was laid first wins.
    pub fn nearest_point(
        &self,
        to: Point,
        terrain: TerrainId,
        effort: &mut Effort,
    ) -> Option<Point> {
        let mut nearest = None;
        let mut least = i64::MAX / 2;
        for feature in self.features.iter().filter(|it| it.terrain.id == terrain) {
            if feature.bounds.meets(Bounds::at(to).grown(least)) {
                effort.steps += feature.effort();
                let point = feature.nearest_point(to.vector()).rounded();
                if to.distance(point) < least {
                    (nearest, least) = (Some(point), to.distance(point));
                }
            }
        }
        nearest
    }
}
