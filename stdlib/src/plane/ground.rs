//! The terrain along a straight line.

use std::collections::BTreeMap;

use super::Point;
use super::rectangle::Rectangle;
use super::terrain::{Feature, Form, Map, Terrain, side};
use super::tolerance::ON_LINE;
use super::vector::{Vector, whole};
use crate::Fallible;

/// Keeps a line that runs along the very side of a strip inside it.
const STRIP_SLACK: f64 = 1e-4;

/// Part of the line, as two distances from its start.
type Span = (i64, i64);

/// In the order that they take effect, when several happen at one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Leave,
    Cross,
    Enter,
}

struct Line {
    from: Point,
    to: Point,
    along: Vector,
    length: i64,
}

impl Line {
    fn distance_along(&self, point: Point) -> f64 {
        (point - self.from).vector().dot(self.along)
    }

    fn side(&self, point: Point) -> i128 {
        side(self.from, self.to, point)
    }

    /// What the endless line has in common with an edge.
    fn meets(&self, start: Point, end: Point) -> Option<Span> {
        // In a fixed order, so that two areas which share an edge agree about where it is.
        let mut ends = [start, end].map(|point| (self.side(point), self.distance_along(point)));
        if ends[0].0 > ends[1].0 {
            ends.reverse();
        }
        let [(right, first), (left, last)] = ends;
        let at = match (right, left) {
            (1.., _) | (_, ..0) => return None,
            (0, 0) => return Some((whole(first.min(last)), whole(first.max(last)))),
            (_, 0) => last,
            _ => first + (last - first) * (right as f64 / (right - left) as f64),
        };
        Some((whole(at), whole(at)))
    }

    fn spans_in_area(&self, area: &Feature, spans: &mut Vec<Span>) {
        let mut crossings = Vec::new();
        for (start, end) in area.edges() {
            let Some(span) = self.meets(start, end) else { continue };
            // A corner on the line counts as right of it, so that crossings come in pairs.
            if (self.side(start) > 0) != (self.side(end) > 0) {
                crossings.push(span.0);
            } else {
                spans.push(span);
            }
        }
        crossings.sort_unstable();
        spans.extend(crossings.chunks_exact(2).map(|pair| (pair[0], pair[1])));
    }

    fn spans_in_strip(&self, strip: &Feature, half_width: f64, spans: &mut Vec<Span>) {
        for (start, end) in strip.edges() {
            let body = Rectangle { half_width, ..Rectangle::segment(start.vector(), end.vector()) };
            let span = body.span_of_line(self.from.vector(), self.along, -STRIP_SLACK);
            spans.extend(span.map(|(enters, leaves)| (whole(enters), whole(leaves))));
        }
        for &bend in strip.points {
            let miss = (bend - self.from).vector().cross(self.along).abs();
            if miss < half_width {
                let half_chord = ((half_width - miss) * (half_width + miss)).sqrt();
                let middle = self.distance_along(bend);
                spans.push((whole(middle - half_chord), whole(middle + half_chord)));
            }
        }
    }

    /// A fence is crossed wherever the line leaves it. So a walk that is made in several moves
    /// crosses it just as often, even if one of them ends on it or goes along it.
    fn fence_crossings(&self, fence: &Feature) -> impl Iterator<Item = i64> {
        let contact = |(start, end): (Point, Point)| {
            let [starts_on, ends_on] = [self.from, self.to].map(|point| {
                point.vector().distance_to_segment(start.vector(), end.vector()) <= ON_LINE
            });
            let met = self.meets(start, end);
            let (first, last) = match met {
                Some((first, last)) if first < last && last >= 0 => (first, last),
                _ if starts_on => (0, 0),
                _ if ends_on => (self.length, self.length),
                _ => met?,
            };
            Some((first, if ends_on { self.length } else { last }))
        };
        let mut contacts: Vec<Span> = fence.edges().filter_map(contact).collect();
        contacts.sort_unstable();
        contacts.dedup_by(|next, kept| {
            let is_joined = next.0 <= kept.1;
            if is_joined {
                kept.1 = kept.1.max(next.1);
            }
            is_joined
        });
        contacts.into_iter().map(|(_, last)| last).filter(|at| (0..self.length).contains(at))
    }

    fn changes(&self, map: &Map) -> Vec<(i64, Change, Terrain)> {
        let (mut changes, mut spans) = (Vec::new(), Vec::new());
        for feature in map.features().filter(|it| it.may_be_within(self.from, self.to, 0)) {
            let terrain = feature.terrain;
            match feature.form {
                Form::Area => self.spans_in_area(&feature, &mut spans),
                Form::Strip { half_width } => self.spans_in_strip(&feature, half_width, &mut spans),
                Form::Fence => {
                    let crossings = self.fence_crossings(&feature);
                    changes.extend(crossings.map(|at| (at, Change::Cross, terrain)));
                }
            }
            for (first, last) in spans.drain(..) {
                let (first, last) = (first.max(0), last.min(self.length));
                if first < last {
                    changes
                        .extend([(first, Change::Enter, terrain), (last, Change::Leave, terrain)]);
                }
            }
        }
        changes.sort_unstable();
        changes
    }
}

/// Hands each stretch to `visit` in turn, as its length and its terrain.
pub fn ground_along(
    from: Point,
    to: Point,
    map: &Map,
    mut visit: impl FnMut(i64, &[Terrain]) -> Fallible<()>,
) -> Fallible<()> {
    if from == to {
        return Ok(());
    }
    let line = Line { from, to, along: (to - from).vector().unit(), length: from.distance(to) };
    let mut layers = BTreeMap::<Terrain, usize>::new();
    let (mut start, mut underfoot) = (0, Vec::new());
    for together in line.changes(map).chunk_by(|a, b| a.0 == b.0) {
        let mut fences = Vec::new();
        for &(_, change, terrain) in together {
            match change {
                Change::Enter => *layers.entry(terrain).or_default() += 1,
                Change::Leave if layers[&terrain] == 1 => drop(layers.remove(&terrain)),
                Change::Leave => *layers.entry(terrain).or_default() -= 1,
                Change::Cross if fences.last() == Some(&terrain) => {}
                Change::Cross => fences.push(terrain),
            }
        }
        if fences.is_empty() && layers.keys().eq(&underfoot) {
            continue;
        }
        let at = together[0].0;
        if at > start {
            visit(at - start, &underfoot)?;
        }
        fences.into_iter().try_for_each(|fence| visit(0, &[fence]))?;
        start = at;
        underfoot.clear();
        underfoot.extend(layers.keys());
    }
    if start < line.length { visit(line.length - start, &underfoot) } else { Ok(()) }
}

/// Whether the line crosses no fence on the map, and no more than `depth` of its other features.
pub fn clear_view(from: Point, to: Point, map: &Map, depth: i64) -> Fallible<bool> {
    let (mut is_fenced, mut covered) = (false, 0);
    ground_along(from, to, map, |length, terrain| {
        is_fenced |= length == 0;
        covered += if terrain.is_empty() { 0 } else { length };
        Ok(())
    })?;
    Ok(!is_fenced && covered <= depth)
}
