//! Following a road, which is any strip of ground that is cheaper than the open.

use super::going::Ground;
use super::{HAIR, Mover};
use crate::plane::bounds::Bounds;
use crate::plane::terrain::Form;
use crate::plane::vector::Vector;
use crate::plane::{Feature, Point};

/// How many roads, laid end to end, one move follows.
const ROADS_JOINED: usize = 8;

impl<'a> Ground<'a> {
    pub(super) fn is_cheap(&self, feature: &Feature) -> bool {
        feature.form != Form::Fence && self.going(feature.terrain).cost.is_some_and(|it| it < 1.0)
    }

    fn roads_at(self, point: Vector) -> impl Iterator<Item = &'a Feature> {
        let near = self.map.features_near(Bounds::at(point.rounded()));
        near.filter(move |it| it.form != Form::Area && self.is_cheap(it) && it.covers(point))
    }
}

/// The point of a feature's own line that is nearest to another, and the edge that it is on.
pub(super) fn nearest_on(feature: &Feature, to: Vector) -> (usize, Vector) {
    let on_edges = feature.edges().map(|(start, end)| to.nearest_on_segment(start, end));
    let gap = |point: Vector| (point - to).dot(point - to);
    on_edges.enumerate().min_by(|a, b| gap(a.1).total_cmp(&gap(b.1))).unwrap_or((0, to))
}

/// The bends of a road in each direction from a point on it. One that is within the road's width of
/// that point is behind it already.
fn both_ways(road: &Feature, from: Vector) -> impl Iterator<Item = Vec<Vector>> {
    let (before, after) = road.points.split_at(nearest_on(road, from).0 + 1);
    let is_here = |bend: &&Vector| (**bend - from).length() <= road.half_width() + HAIR as f64;
    let onward: Vec<Vector> = after.iter().skip_while(is_here).copied().collect();
    let back: Vec<Vector> = before.iter().rev().skip_while(is_here).copied().collect();
    [onward, back].into_iter().filter(|bends| !bends.is_empty())
}

impl Mover<'_> {
    /// The bends of each way that leads from where it stands. At the end of one road, it takes the
    /// straightest way on.
    pub(super) fn ways_by_road(&mut self) -> Vec<Vec<Point>> {
        let (ground, start) = (self.ground, self.start.position.vector());
        let mut ways = Vec::new();
        for first in ground.roads_at(start) {
            for mut bends in both_ways(first, start) {
                let mut road = first;
                for _ in 1..ROADS_JOINED {
                    self.effort.steps += road.effort();
                    let end = bends[bends.len() - 1];
                    let before = bends.len().checked_sub(2).map_or(start, |at| bends[at]);
                    let straightness =
                        |way: &[Vector]| (way[0] - end).unit().dot((end - before).unit());
                    let others = ground.roads_at(end).filter(|it| !std::ptr::eq(*it, road));
                    let onward = (others
                        .flat_map(|it| both_ways(it, end).map(move |way| (it, way))))
                    .max_by(|a, b| straightness(&a.1).total_cmp(&straightness(&b.1)));
                    let Some((next, way)) = onward else { break };
                    bends.extend(way);
                    road = next;
                }
                ways.push(bends.into_iter().map(Vector::rounded).collect());
            }
        }
        ways
    }
}
