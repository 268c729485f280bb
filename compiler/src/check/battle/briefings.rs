//! What a scenario tells each side before the battle.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{self, Body};
use enfilade_stdlib::library::LibraryType;
use enfilade_values::Type;

use crate::check::{Checker, Want};

impl Checker<'_> {
    /// For each side, the paragraphs of its briefing.
    pub(super) fn briefings(&mut self) -> Vec<Vec<String>> {
        let (rules, sides) = (self.rules, self.library_enum(LibraryType::Side));
        let mut briefings = vec![Vec::new(); self.types.enums[sides].cases.len()];
        for item in rules.declarations() {
            let Body::Briefing { side, paragraphs } = &item.body else { continue };
            self.qualified_case(sides, side, Vec::new(), side.span);
            if paragraphs.is_empty() {
                let error = Diagnostic::error("empty-declaration", "This briefing says nothing");
                self.report(error.at(side.span).help("Put its lines in quotation marks."));
            }
            let paragraphs = paragraphs.iter().map(|lines| self.paragraph(lines)).collect();
            if let Some(side) = self.types.enums[sides].position(&side.text) {
                briefings[side] = paragraphs;
            }
        }
        briefings
    }

    fn paragraph(&mut self, lines: &[tree::Expr]) -> String {
        let lines = lines.iter().filter_map(|line| {
            let text = self.constant(line, &Want::Exactly(Type::Text), "A briefing")?;
            Some(self.heap.text(text.word).trim().to_owned())
        });
        lines.collect::<Vec<_>>().join(" ")
    }
}
