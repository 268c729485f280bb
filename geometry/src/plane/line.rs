//! Which parts of a straight line lie in a shape.
//!
//! A point that was put on a border has been rounded to one side of it. So that it does not matter
//! which, whatever is within `ON_LINE` of a border is taken to be exactly on it.

use super::rectangle::Rectangle;
use super::tolerance::ON_LINE;
use super::vector::{Vector, whole};
use super::{Few, Point};

/// Part of a line, as two distances from its start. It may go past either end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub first: i64,
    pub last: i64,
}

impl Span {
    fn at(distance: i64) -> Self {
        Self { first: distance, last: distance }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

/// A straight line between two points, along which shapes are found by their distance.
pub struct Line {
    from: Vector,
    to: Vector,
    along: Vector,
    pub length: i64,
}

impl Line {
    pub fn new(from: Point, to: Point) -> Self {
        let along = (to - from).vector().unit();
        let length = from.distance(to);
        Self { from: from.vector(), to: to.vector(), along, length }
    }

    fn ahead(&self, point: Vector) -> f64 {
        (point - self.from).dot(self.along)
    }

    fn leftward(&self, point: Vector) -> f64 {
        self.along.cross(point - self.from)
    }

    /// Whether an edge is wholly to one side, by more than `gap`.
    fn passes_by(&self, start: Vector, end: Vector, gap: f64) -> bool {
        let (start, end) = (self.leftward(start), self.leftward(end));
        start.min(end) > gap || start.max(end) < -gap
    }

    /// From the first to the last place where an end of the line is on an edge, or an end of the
    /// edge is on the line.
    fn touch(&self, start: Vector, end: Vector) -> Option<Span> {
        let own_ends = [(self.from, 0), (self.to, self.length)]
            .map(|(point, at)| point.is_near_segment(start, end, ON_LINE).then_some(at));
        let corners = [start, end].map(|corner| {
            let at = || whole(self.ahead(corner));
            let is_own_end = |end: &i64| (at() - end).abs() <= 2 * ON_LINE as i64;
            let is_on_line = corner.is_near_segment(self.from, self.to, ON_LINE);
            is_on_line.then(|| own_ends.into_iter().flatten().find(is_own_end).unwrap_or_else(at))
        });
        own_ends.into_iter().chain(corners).flatten().map(Span::at).reduce(Span::joined)
    }

    /// Where an edge goes over to the other side, even if that is beyond an end of the line. Each
    /// corner is on one side or the other, so the crossings of a polygon come in pairs.
    fn crossing(&self, start: Vector, end: Vector) -> Option<i64> {
        // In a fixed order, so that two areas which share an edge agree about where it is.
        let (left, right) = match (self.leftward(start) > 0.0, self.leftward(end) > 0.0) {
            (true, false) => (start, end),
            (false, true) => (end, start),
            _ => return None,
        };
        let share = self.leftward(left) / (self.leftward(left) - self.leftward(right));
        Some(whole(self.ahead(left + (right - left) * share)))
    }

    /// What it has in common with an edge.
    pub fn on_edge(&self, start: Vector, end: Vector) -> Option<Span> {
        if self.passes_by(start, end, ON_LINE) {
            return None;
        }
        let crossing = || self.crossing(start, end).filter(|at| (0..self.length).contains(at));
        self.touch(start, end).or_else(|| crossing().map(Span::at))
    }

    /// Finds what is inside a closed border, or on it. `crossings` is room to work in.
    pub fn in_polygon(
        &self,
        border: &[Vector],
        crossings: &mut Few<i64>,
        mut found: impl FnMut(Span),
    ) {
        crossings.clear();
        for edge in border.windows(2).filter(|edge| !self.passes_by(edge[0], edge[1], ON_LINE)) {
            let touch = self.touch(edge[0], edge[1]);
            let crossing = self.crossing(edge[0], edge[1]);
            crossings.extend(crossing.map(|at| touch.map_or(at, |it| at.clamp(it.first, it.last))));
            touch.into_iter().for_each(&mut found);
        }
        crossings.sort_unstable();
        crossings.chunks_exact(2).for_each(|pair| found(Span { first: pair[0], last: pair[1] }));
    }

    /// Finds what is within `half_width` of a path.
    pub fn in_strip(
        &self,
        path: &[Vector],
        half_width: f64,
        crossings: &mut Few<i64>,
        mut found: impl FnMut(Span),
    ) {
        for leg in path.windows(2) {
            if leg[0] != leg[1] && !self.passes_by(leg[0], leg[1], half_width + ON_LINE) {
                let body = Rectangle { half_width, ..Rectangle::segment(leg[0], leg[1]) };
                let [a, b, c, d] = body.corners();
                self.in_polygon(&[a, b, c, d, a], crossings, &mut found);
            }
        }
        path.iter().filter_map(|&bend| self.in_circle(bend, half_width)).for_each(found);
    }

    fn in_circle(&self, centre: Vector, radius: f64) -> Option<Span> {
        let middle = self.ahead(centre);
        let miss = self.leftward(centre).abs();
        if miss >= radius - ON_LINE {
            return None;
        }
        let half_chord = ((radius - miss) * (radius + miss)).sqrt();
        let mut span = Span { first: whole(middle - half_chord), last: whole(middle + half_chord) };
        for (end, at) in [(self.from, 0), (self.to, self.length)] {
            if ((end - centre).length() - radius).abs() <= ON_LINE {
                *(if (at as f64) < middle { &mut span.first } else { &mut span.last }) = at;
            }
        }
        Some(span)
    }
}
