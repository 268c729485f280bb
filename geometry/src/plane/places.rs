//! Measuring to a named place: some features taken together, whatever their terrain.

use super::effort::Effort;
use super::rectangle::Rectangle;
use super::terrain::{Feature, Map};
use super::tolerance::ON_LINE;
use super::{Footprint, Point};

fn gap(feature: &Feature, shape: &Rectangle) -> f64 {
    if feature.surrounds(shape.centre) {
        return 0.0;
    }
    let edges = feature.edges().map(|(start, end)| shape.distance(&Rectangle::segment(start, end)));
    edges.fold(f64::INFINITY, f64::min) - feature.half_width()
}

impl Map {
    /// The gap between `place` and the nearest feature. `None` if there are no features.
    pub fn gap_to_any(&self, place: &Footprint, effort: &mut Effort) -> Option<i64> {
        let shape = Rectangle::of(place);
        let gaps = self.features().iter().map(|feature| {
            effort.steps += feature.effort();
            gap(feature, &shape)
        });
        gaps.map(|gap| if gap <= ON_LINE { 0 } else { gap.round() as i64 }).min()
    }

    /// The point of any feature that is nearest to `to`. `None` if there are no features.
    pub fn nearest_of_any(&self, to: Point, effort: &mut Effort) -> Option<Point> {
        let points = self.features().iter().map(|feature| {
            effort.steps += feature.effort();
            feature.nearest_point(to.vector()).rounded()
        });
        points.min_by_key(|&point| to.distance(point))
    }
}
