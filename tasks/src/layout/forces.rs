//! Putting units down, moving them, and taking them up again.

use std::collections::BTreeMap;

use enfilade_compiler::muster::quoted;
use enfilade_compiler::scenario_spans::{Clause, UnitSpans};
use enfilade_geometry::plane::Point;
use enfilade_grammar::tree::{Force, NEUTRAL_FORCES};
use enfilade_grammar::{Diagnostic, Span};

use super::{Editor, Layout, Line, Outcome, is_gone, ruler, titled};
use crate::revision::{just_after, refusal};

/// What is to be written on one unit's line.
#[derive(Clone, Copy, Default)]
struct Placing {
    at: Option<Point>,
    degrees: Option<f64>,
}

impl Layout {
    /// Where a unit stands or comes on: the middle of its front, or of its hex.
    pub fn point_of(&self, unit: usize) -> Option<Point> {
        let piece = self.situation.scene.pieces.get(unit)?;
        match self.grid().zip(piece.hex) {
            Some((grid, (hex, _))) => Some(ruler::middle(grid, hex)),
            None => Some(piece.footprint?.position),
        }
    }

    /// Unknown for a unit that is not on the table as the battle begins.
    fn degrees_of(&self, unit: usize) -> Option<f64> {
        let is_there = self.awaited.iter().all(|(other, _)| *other != unit);
        let footprint = self.situation.scene.pieces[unit].footprint.filter(|_| is_there)?;
        Some(footprint.facing as f64 / 1000.0)
    }

    /// A unit, and then each command that it is under.
    fn chain(&self, unit: usize) -> impl Iterator<Item = usize> {
        let parent =
            |&unit: &usize| self.situation.scene.pieces[unit].parent.filter(|&it| it < unit);
        std::iter::successors(Some(unit), parent)
    }

    fn is_in(&self, unit: usize, command: usize) -> bool {
        self.chain(unit).any(|above| above == command)
    }

    /// The command that draws up a unit which has no `at` of its own.
    fn drawn_up_by(&self, unit: usize) -> Option<usize> {
        let has_at = |&it: &usize| matches!(self.spans.units[it].at, Clause::Written(_));
        self.point_of(unit).and(self.chain(unit).find(has_at)).filter(|&command| command != unit)
    }

    fn units(&self) -> std::ops::Range<usize> {
        0..self.spans.units.len().min(self.situation.scene.pieces.len())
    }
}

impl<'a> Editor<'a> {
    fn line(&self, unit: usize) -> Result<Line<'a>, Diagnostic> {
        let line = self.layout.lines().into_iter().nth(unit);
        line.filter(|_| self.layout.units().contains(&unit)).ok_or_else(is_gone)
    }

    /// A unit that has no facing yet takes that of its nearest friend, or else looks towards the middle of the map.
    pub(super) fn put(&mut self, unit: usize, at: Point) -> Outcome {
        let (layout, line) = (self.layout, self.line(unit)?);
        let corner =
            layout.situation.scene.table.ok_or_else(|| refusal("Give the map a size first"))?;
        let [east, north] =
            [(at.x, corner.x), (at.y, corner.y)].map(|(at, all)| 0.5 - at as f64 / all as f64);
        let inwards = match east.abs() > north.abs() {
            true => 90.0_f64.copysign(east),
            false => {
                if north > 0.0 {
                    0.0
                } else {
                    180.0
                }
            }
        };
        let pieces = &layout.situation.scene.pieces;
        let is_a_friend = |&it: &usize| {
            pieces[it].is_solid && pieces[it].side == pieces[unit].side && !layout.is_in(it, unit)
        };
        let friends = layout.units().filter(is_a_friend).filter_map(|it| {
            let Point { x, y } = layout.point_of(it)?;
            Some((x.abs_diff(at.x).saturating_add(y.abs_diff(at.y)), layout.degrees_of(it)?))
        });
        let degrees = friends.min_by_key(|(gap, _)| *gap).map_or(inwards, |(_, degrees)| degrees);
        let has_facing =
            line.force.facing.is_some() || layout.spans.units[unit].facing_from.is_some();
        let would_turn_others =
            layout.units().any(|it| layout.is_in(it, unit) && layout.point_of(it).is_some());
        let degrees = Some(degrees).filter(|_| !has_facing && !would_turn_others);
        self.write(BTreeMap::from([(unit, Placing { at: Some(self.snapped(at)), degrees })]));
        Ok(())
    }

    fn snapped(&self, at: Point) -> Point {
        match self.layout.grid() {
            Some(grid) => ruler::middle(grid, ruler::hex_at(grid, at)),
            None => self.layout.ruler.snapped_point(at),
        }
    }

    /// Nothing else moves. So if a line that a command draws up is broken, each of its units is given its own `at`.
    pub(super) fn carry(
        &mut self,
        unit: usize,
        is_whole: bool,
        [from, to]: [Point; 2],
        degrees: f64,
    ) -> Outcome {
        let layout = self.layout;
        self.line(unit)?;
        let (from, to) = match layout.grid() {
            Some(_) => (self.snapped(from), self.snapped(to)),
            None => {
                let step = self.snapped(Point {
                    x: to.x.saturating_sub(from.x),
                    y: to.y.saturating_sub(from.y),
                });
                (from, Point { x: from.x.saturating_add(step.x), y: from.y.saturating_add(step.y) })
            }
        };
        let (sine, cosine) = libm::sincos(degrees.to_radians());
        let carried = |at: Point| {
            let (x, y) = (at.x as f64 - from.x as f64, at.y as f64 - from.y as f64);
            let (x, y) = (to.x as f64 + x * cosine + y * sine, to.y as f64 + y * cosine - x * sine);
            Point { x: x.round() as i64, y: y.round() as i64 }
        };
        let moves = |it: usize| it == unit || is_whole && layout.is_in(it, unit);
        let breaks =
            |it: usize| layout.drawn_up_by(it).filter(|&command| moves(command) != moves(it));
        let broken = Vec::from_iter(layout.units().filter_map(breaks));
        let mut placings = BTreeMap::<usize, Placing>::new();
        for (it, at) in layout.units().filter_map(|it| Some((it, layout.point_of(it)?))) {
            let new = if moves(it) { carried(at) } else { at };
            let is_written = layout.drawn_up_by(it).map_or(new != at, |by| broken.contains(&by));
            let wanted =
                layout.degrees_of(it).map(|old| old + if moves(it) { degrees } else { 0.0 });
            let given = |above: usize| match placings.get(&above).and_then(|it| it.degrees) {
                None if !matches!(layout.spans.units[above].facing, Clause::Written(_)) => None,
                new => Some(new),
            };
            let taken = layout.chain(it).find_map(given).flatten().or(layout.degrees_of(it));
            let degrees = wanted.filter(|_| wanted.map(ruler::facing) != taken.map(ruler::facing));
            placings.insert(it, Placing { at: is_written.then_some(new), degrees });
        }
        self.write(placings);
        Ok(())
    }

    fn place(&self, at: Point) -> String {
        match self.layout.grid() {
            Some(grid) => ruler::hex_at(grid, at).to_string(),
            None => self.layout.ruler.point(at),
        }
    }

    fn write(&mut self, placings: BTreeMap<usize, Placing>) {
        let lines = self.layout.lines();
        let mut new_lines = BTreeMap::<Span, Vec<String>>::new();
        for (unit, Placing { at, degrees }) in placings {
            let UnitSpans { at: old_at, facing: old_facing, .. } = self.layout.spans.units[unit];
            let clauses = [
                ("at", old_at, at.map(|at| self.place(at))),
                ("facing", old_facing, degrees.map(ruler::facing)),
            ];
            let mut unwritten = String::new();
            for (keyword, old, value) in
                clauses.into_iter().filter_map(|(a, b, c)| Some((a, b, c?)))
            {
                match old {
                    Clause::Written(old) => self.revision.replace(old.span, value),
                    Clause::Absent { insert_at } => {
                        self.revision.replace(insert_at, format!(" {keyword} {value}"));
                    }
                    Clause::FromSpreadsheet { .. } => unwritten += &format!(" {keyword} {value}"),
                }
            }
            if !unwritten.is_empty() {
                let Line { army, member, .. } = lines[unit];
                let title = quoted(member.about.title.as_deref().unwrap_or_default());
                new_lines.entry(army.texts[0]).or_default().push(title + &unwritten);
            }
        }
        new_lines.into_iter().for_each(|(army, lines)| self.revision.add_lines(army, &lines));
    }

    pub(super) fn lift(&mut self, unit: usize) -> Outcome {
        let (layout, Line { force, .. }) = (self.layout, self.line(unit)?);
        if layout.situation.scene.pieces[unit].side.is_none() {
            let start = force.known_as.as_ref().map_or(force.span, |name| name.span);
            let ends = force.at.iter().chain(&force.facing).map(|it| it.span).chain(force.clauses);
            self.revision.remove(start.to(ends.max().unwrap_or(force.span)));
            return Ok(());
        }
        if let Some(command) = layout.drawn_up_by(unit) {
            let name = &layout.situation.scene.pieces[command].name;
            return Err(refusal(format!("It is drawn up by {name}, so take that off the map")));
        }
        for it in layout.units().filter(|&it| layout.is_in(it, unit)) {
            let UnitSpans { at, facing, .. } = layout.spans.units[it];
            for (keyword, clause) in [("at", at), ("facing", facing)] {
                let Clause::Written(value) = clause else { continue };
                let before =
                    layout.rules.files.text(value.span.file)[..value.span.start].trim_end();
                let start = before.strip_suffix(keyword).unwrap_or(before).trim_end().len();
                self.revision.cut(Span { start, ..value.span });
            }
        }
        Ok(())
    }

    pub(super) fn add_objective(&mut self, at: Point) -> Outcome {
        let layout = self.layout;
        let names = Vec::from_iter(layout.situation.scene.pieces.iter().map(|it| &it.name));
        let mut titles = (1..).map(|number| format!("Objective {number}"));
        let title = titles.find(|title| !names.contains(&title)).unwrap_or_default();
        let line = format!("{} at {}", titled("Objective", &title), self.place(self.snapped(at)));
        match layout.rules.declaration(NEUTRAL_FORCES) {
            Ok(neutral) => self.add_to(neutral, vec![line]),
            Err(_) => self.revision.append(layout.top_file(), &format!("neutral {{\n  {line}\n}}")),
        }
        Ok(())
    }

    pub(super) fn retitle_unit(&mut self, unit: usize, title: &str) -> Outcome {
        let Force { kind, .. } = self.line(unit)?.force;
        self.revision.replace(self.with_title(kind.span), titled(&kind.text, title));
        Ok(())
    }

    pub(super) fn set_field(&mut self, unit: usize, field: &str, value: &str) -> Outcome {
        let Force { arguments, changes, kind, .. } = self.line(unit)?.force;
        let mut given = changes.iter().rev().chain(arguments);
        let old = given.find(|it| it.label.as_ref().is_some_and(|label| label.text == field));
        match (old, arguments.last()) {
            (Some(old), _) => self.revision.replace(old.value.span, value),
            (_, Some(last)) => {
                self.revision.replace(just_after(last.value.span), format!(", {field}: {value}"));
            }
            _ => {
                let heading = self.with_title(kind.span);
                self.revision.replace(just_after(heading), format!(" ({field}: {value})"));
            }
        }
        Ok(())
    }
}
