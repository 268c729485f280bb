//! Drawing and reshaping the terrain of a table.

use enfilade_geometry::plane::Point;
use enfilade_grammar::tree::{Feature, Shape};
use enfilade_grammar::{Diagnostic, Span};

use super::{Editor, Outcome, is_gone, listed, titled};
use crate::revision::{just_after, refusal};

/// All of a line of the map, but for its notes.
pub fn extent(feature: &Feature) -> Span {
    let start = feature.known_as.as_ref().unwrap_or(&feature.terrain).span;
    start.to(feature.width.as_ref().or(feature.points.last()).map_or(start, |last| last.span))
}

fn enough_corners(is_area: bool, count: usize) -> Outcome {
    match (is_area, count) {
        (true, ..3) => Err(refusal("An area needs at least three corners")),
        (false, ..2) => Err(refusal("A line needs at least two points")),
        _ => Ok(()),
    }
}

impl<'a> Editor<'a> {
    /// A feature as it is written, and its points on the table.
    fn feature(&self, feature: usize) -> Result<(&'a Feature, &'a [Point]), Diagnostic> {
        let laid = self.layout.situation.scene.features.get(feature);
        let written = self.layout.features().get(feature).map(|(_, it)| *it);
        written.zip(laid.map(|it| &it.points[..])).ok_or_else(is_gone)
    }

    /// A round point that is on the table.
    fn corner(&self, at: Point) -> String {
        let (ruler, table) = (&self.layout.ruler, self.layout.situation.scene.table);
        let (at, most) = (ruler.snapped_point(at), table.unwrap_or(at));
        ruler.point(Point { x: at.x.min(most.x).max(0), y: at.y.min(most.y).max(0) })
    }

    fn width(&self, width: f64) -> String {
        if width > 0.0 {
            format!(" width {}", self.layout.ruler.amount(width))
        } else {
            String::new()
        }
    }

    pub(super) fn draw(
        &mut self,
        terrain: &str,
        is_area: bool,
        points: &[Point],
        width: f64,
    ) -> Outcome {
        let mut corners = Vec::from_iter(points.iter().map(|&at| self.corner(at)));
        corners.dedup();
        enough_corners(is_area, corners.len())?;
        self.add_to_map(vec![match is_area {
            true => listed(&format!("{terrain} area"), corners),
            false => listed(&format!("{terrain} line"), corners) + &self.width(width),
        }])
    }

    pub(super) fn move_feature(&mut self, feature: usize, [from, to]: [Point; 2]) -> Outcome {
        let (written, points) = self.feature(feature)?;
        let ruler = &self.layout.ruler;
        let step = ruler.snapped_point(Point {
            x: to.x.saturating_sub(from.x),
            y: to.y.saturating_sub(from.y),
        });
        for (old, at) in written.points.iter().zip(points) {
            let moved = Point { x: at.x.saturating_add(step.x), y: at.y.saturating_add(step.y) };
            self.revision.replace(old.span, ruler.point(moved));
        }
        Ok(())
    }

    pub(super) fn move_corner(&mut self, feature: usize, corner: usize, to: Point) -> Outcome {
        let old = self.feature(feature)?.0.points.get(corner).ok_or_else(is_gone)?;
        self.revision.replace(old.span, self.corner(to));
        Ok(())
    }

    pub(super) fn add_corner(&mut self, feature: usize, after: usize, at: Point) -> Outcome {
        let before = self.feature(feature)?.0.points.get(after).ok_or_else(is_gone)?;
        self.revision.replace(just_after(before.span), format!(", {}", self.corner(at)));
        Ok(())
    }

    pub(super) fn remove_corner(&mut self, feature: usize, corner: usize) -> Outcome {
        let Feature { points, shape, .. } = self.feature(feature)?.0;
        points.get(corner).ok_or_else(is_gone)?;
        enough_corners(*shape == Shape::Area, points.len() - 1)?;
        self.remove_item(&Vec::from_iter(points.iter().map(|it| it.span)), corner);
        Ok(())
    }

    /// Takes one of several `items` out of a list, with a comma. A comment between two of them stays.
    pub(super) fn remove_item(&mut self, items: &[Span], at: usize) {
        let (item, next) = (items[at], items.get(at + 1));
        let [first, second] = next.map_or_else(|| [items[at - 1], item], |&next| [item, next]);
        let gap = Span { start: first.end, end: second.start, ..item };
        let between = self.layout.rules.files.slice(gap);
        let comma = gap.start + between.find(',').unwrap_or(0);
        self.revision.cut(item);
        self.revision.cut(if between.contains("//") {
            Span { start: comma, end: comma + 1, ..gap }
        } else {
            gap
        });
    }

    pub(super) fn restyle(
        &mut self,
        feature: usize,
        terrain: &str,
        title: &str,
        width: f64,
    ) -> Outcome {
        let written = self.feature(feature)?.0;
        self.revision.replace(self.with_title(written.terrain.span), titled(terrain, title));
        let old =
            self.layout.situation.scene.features[feature].width as f64 / self.layout.ruler.size;
        if let Some(last) = written.points.last().filter(|_| self.width(width) != self.width(old)) {
            self.revision.cut(just_after(last.span).to(extent(written)));
            self.revision.replace(just_after(extent(written)), self.width(width));
        }
        Ok(())
    }

    pub(super) fn remove_feature(&mut self, feature: usize) -> Outcome {
        self.revision.remove(extent(self.feature(feature)?.0));
        Ok(())
    }
}
