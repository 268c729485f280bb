//! What a scenario says as a whole: its title, its clock, and the size of its map.

use enfilade_compiler::scenario_spans::ExtentSpans;
use enfilade_geometry::hex::Hex;
use enfilade_grammar::Span;
use enfilade_grammar::tree::{Body, CLOCK, Clock};

use super::{Editor, Layout, Outcome, titled};
use crate::revision::refusal;

impl Layout {
    /// Whether its clock is in hours, and so has no number of turns to change.
    pub fn has_hours(&self) -> bool {
        self.rules.declaration(CLOCK).is_ok_and(
            |item| matches!(&item.body, Body::Clock(clock) if matches!(**clock, Clock::Hours { .. })),
        )
    }
}

impl Editor<'_> {
    /// Puts a declaration before the first order of battle, or else last.
    fn declare(&mut self, declaration: &str) {
        let (rules, file) = (&self.layout.rules, self.layout.top_file());
        let armies = rules.declarations().filter(|it| matches!(it.body, Body::Forces { .. }));
        let first = armies.flat_map(|it| &it.texts).filter(|it| it.file == file).min();
        // The comments just above it are its own.
        match first.and_then(|it| rules.files.text(file)[..it.start].rfind("\n\n")) {
            Some(at) => self
                .revision
                .replace(Span { file, start: at, end: at }, format!("\n\n{declaration}")),
            None => self.revision.append(file, declaration),
        }
    }

    pub(super) fn resize(&mut self, is_of_hexes: bool, size: [f64; 2]) -> Outcome {
        let layout = self.layout;
        if !size.iter().all(|side| side.is_finite() && *side > 0.0) {
            return Err(refusal("A map needs a width and a depth, above zero"));
        }
        let [width, depth] = size.map(|side| layout.ruler.amount(side));
        let first = layout.grid().map_or(Hex { column: 1, row: 1 }, |grid| grid.first);
        let [columns, rows] = size.map(|count| i64::from(count.ceil() as u16) - 1);
        let last = Hex { column: first.column + columns, row: first.row + rows };
        let extent = match is_of_hexes {
            true => format!("hexes {first} to {last} even columns down"),
            false => format!("table {width} by {depth}"),
        };
        let is_bare = layout.features().is_empty()
            && layout.situation.scene.pieces.iter().all(|piece| piece.footprint.is_none());
        match (layout.spans.extent, layout.map()) {
            (Some(ExtentSpans::Table { width: old_width, depth: old_depth }), _)
                if !is_of_hexes =>
            {
                self.revision.replace(old_width.span, width);
                self.revision.replace(old_depth.span, depth);
            }
            (Some(ExtentSpans::Hexes { last: old, .. }), _) if is_of_hexes => {
                self.revision.replace(old.span, last.to_string());
            }
            (_, Some(map)) if is_bare => {
                self.revision.replace(map.texts[0], format!("map {extent} {{}}"))
            }
            (_, Some(_)) => {
                return Err(refusal("Only an empty map can change between a table and hexes"));
            }
            (_, None) => self.declare(&format!("map {extent} {{}}")),
        }
        Ok(())
    }

    pub(super) fn set_turns(&mut self, turns: u32) -> Outcome {
        match self.layout.rules.declaration(CLOCK).map(|item| &item.body) {
            Ok(Body::Clock(clock)) => match &**clock {
                Clock::Turns(old) => self.revision.replace(old.span, turns.to_string()),
                Clock::Hours { .. } => return Err(refusal("This clock is in hours")),
            },
            _ => self.declare(&format!("clock {turns} turns")),
        }
        Ok(())
    }

    pub(super) fn retitle(&mut self, title: &str) -> Outcome {
        let name = &self.layout.rules.header().ok_or_else(|| refusal("It has no header"))?.name;
        self.revision.replace(self.with_title(name.span), titled(&name.text, title));
        Ok(())
    }
}
