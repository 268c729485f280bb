//! What the scenario tells each side, for those who may read it.

use enfilade_runtime::battle::Side;
use maud::{Markup, html};

use super::{Report, USUAL_COLUMNS};
use crate::layout::{STRONG, wrapped};
use crate::map::hue;
use crate::{Ink, plain};

/// A side's briefing for a screen of so many `columns`. It is empty if the side has none.
pub fn briefing_text(side: &Side, columns: usize, ink: Ink) -> String {
    let paragraphs = side.briefing.iter().map(|paragraph| {
        let words: Vec<String> = paragraph.split_whitespace().map(plain).collect();
        let lines = wrapped(&words, " ", columns.saturating_sub(3));
        lines.iter().map(|line| format!("  {line}\n")).collect::<String>()
    });
    match paragraphs.collect::<Vec<_>>() {
        none if none.is_empty() => String::new(),
        all => format!("\n{}\n{}", ink.paint(STRONG, &briefing_heading(side)), all.join("\n")),
    }
}

pub(crate) fn briefing_heading(side: &Side) -> String {
    format!("Briefing for {}", side.title)
}

impl Report<'_> {
    /// Each side whose briefing the audience may read, with its place among the sides.
    pub(super) fn briefed(&self) -> impl Iterator<Item = (usize, &Side)> {
        let sides = self.history.outline.sides.iter().enumerate();
        sides.filter(|(at, side)| !side.briefing.is_empty() && self.audience.may_see(&[*at]))
    }

    pub(super) fn briefings_as_text(&self, ink: Ink) -> String {
        self.briefed().map(|(_, side)| briefing_text(side, USUAL_COLUMNS, ink)).collect()
    }

    pub(super) fn briefings_as_html(&self) -> Markup {
        html! {
            @for (at, side) in self.briefed() {
                details class={ "briefing " (hue(&self.history.outline, Some(at)).0) } open {
                    summary { (plain(&briefing_heading(side))) }
                    @for paragraph in &side.briefing { p { (plain(paragraph)) } }
                }
            }
        }
    }
}
