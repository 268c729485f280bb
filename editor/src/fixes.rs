//! Changes that would mend a mistake.

use enfilade_compiler::index::Gap;
use enfilade_grammar::tree::{Action, Body, Chart};
use enfilade_grammar::{Diagnostic, FileId, Files, Span};
use serde::Serialize;

use crate::workspace::{ALONE, ParsedFile};
use crate::{Range, TextEdit};

/// Edits that would mend a mistake, all in the file that shows its diagnostic.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct QuickFix {
    pub title: String,
    pub edits: Vec<TextEdit>,
}

/// Works out the quick fixes for the diagnostics of one file.
pub struct Fixer<'a> {
    pub files: &'a Files,
    /// The file to mend, among those and by itself.
    pub id: FileId,
    pub own: &'a ParsedFile,
}

impl Fixer<'_> {
    pub fn fixes(&self, found: &Diagnostic, gaps: &[Gap]) -> Option<QuickFix> {
        let span = found.span()?;
        let gap = gaps.iter().find(|gap| gap.reported.0 == span && gap.reported.1 == found.message);
        match gap {
            Some(gap) => self.fill(gap),
            None => self.respell(span, found.help.as_ref()?.as_guess()?),
        }
    }

    fn edit(&self, start: usize, end: usize, new_text: String) -> TextEdit {
        TextEdit { range: Range::of(self.files, Span { file: self.id, start, end }), new_text }
    }

    fn respell(&self, span: Span, guess: &str) -> Option<QuickFix> {
        let written = Some(self.files.slice(span)).filter(|_| span.file == self.id)?;
        // Of a quoted path, only the last part was guessed at.
        let bare = written.trim_matches(['"', '“', '”']);
        let word = if bare == written { bare } else { bare.rsplit(['/', '\\']).next()? };
        let start = span.start + written.rfind(word)?;
        let edits = vec![self.edit(start, start + word.len(), guess.to_owned())];
        Some(QuickFix { title: format!("Change to `{guess}`"), edits })
    }

    /// The results are left empty, so that none can be taken for the author's own.
    fn fill(&self, gap: &Gap) -> Option<QuickFix> {
        let (headings, rows) = gap.cells.split_first()?;
        let declared = self.own.tree.declarations.iter().find_map(|it| match &it.body {
            Body::Table { chart, .. } if it.name.text == gap.table.text => Some((it.action, chart)),
            _ => None,
        });
        let edits = match declared {
            Some((_, chart)) if self.is_headed(chart, headings) => {
                let end = self.past_comment(chart.rows.last()?.span.end);
                let widths = self.widths(chart);
                let rows = rows.iter().map(|row| format!("\n  {}", line(row, &widths)));
                vec![self.edit(end, end, rows.collect())]
            }
            Some((action, chart)) if action != Action::Amend && !gap.has_same_headings => {
                let corner =
                    chart.rows.first()?.cells.iter().position(|it| it.text.contains('\\'))?;
                let columns = &headings[corner + 1..];
                let is_new = |key: &String| chart.rows[0].cells.iter().all(|it| it.text != *key);
                let widen = chart.rows.iter().enumerate().map(|(at, row)| {
                    let cell = |key: &String| match at {
                        0 => format!(" {key} |"),
                        _ => format!(" {:1$} |", "", key.chars().count()),
                    };
                    self.edit(row.span.end, row.span.end, columns.iter().map(cell).collect())
                });
                columns.iter().all(is_new).then(|| widen.collect())?
            }
            _ if gap.table.span.file == self.id => return None,
            _ => vec![self.amendment(gap)],
        };
        let what = match (gap.has_same_headings, rows.len()) {
            (true, 1) => "row",
            (true, _) => "rows",
            (false, _) => "cells",
        };
        Some(QuickFix { title: format!("Add the missing {what} to `{}`", gap.table.text), edits })
    }

    /// Past any comment that ends the line here, since that is about what stands before it.
    fn past_comment(&self, end: usize) -> usize {
        let rest = self.own.files.text(ALONE)[end..].lines().next().unwrap_or_default();
        if rest.trim_start().starts_with("//") { end + rest.len() } else { end }
    }

    fn is_headed(&self, chart: &Chart, headings: &[String]) -> bool {
        let written = chart.rows.first().into_iter().flat_map(|row| &row.cells);
        written.map(|cell| self.own.files.slice(cell.span)).eq(headings)
    }

    fn widths(&self, chart: &Chart) -> Vec<usize> {
        let headings = chart.rows.first().map_or("", |row| self.own.files.slice(row.span));
        headings.split('|').skip(1).map(|cell| cell.chars().count().saturating_sub(2)).collect()
    }

    fn amendment(&self, gap: &Gap) -> TextEdit {
        let width = |at: usize| gap.cells.iter().map(|row| row[at].chars().count()).max();
        let widths: Vec<usize> = (0..gap.cells[0].len()).filter_map(width).collect();
        let rows: String =
            gap.cells.iter().map(|row| format!("  {}\n", line(row, &widths))).collect();
        let text = self.own.files.text(ALONE);
        let table = format!("\n\namend table {} {{\n{rows}}}\n", gap.table.text);
        self.edit(text.trim_end().len(), text.len(), table)
    }
}

fn line(cells: &[String], widths: &[usize]) -> String {
    let padded = cells.iter().zip(widths).map(|(cell, width)| {
        format!(" {cell}{} |", " ".repeat(width.saturating_sub(cell.chars().count())))
    });
    format!("|{}", padded.collect::<String>())
}
