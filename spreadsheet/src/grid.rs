//! The cells of one sheet, whatever kind of file they came from.

use enfilade_grammar::{Diagnostic, Files, Span};

use super::layout::{Area, Layout};
use super::too_large;
use crate::limits::{SHEET_COLUMNS, SHEET_ROWS, WORKBOOK_BYTES};

/// The texts of one sheet's cells, by row and column.
pub struct Grid {
    pub name: String,
    /// The name of its sheet, if the file was a workbook.
    pub tab: Option<String>,
    pub layout: Layout,
    /// What parted the cells, if the file was text.
    pub delimiter: Option<char>,
    pub rows: Vec<Vec<String>>,
    /// How many cells each row of a text had, with the blank ones at its end.
    pub widths: Vec<usize>,
    bytes: usize,
}

impl Grid {
    pub fn new(name: String, delimiter: Option<char>) -> Self {
        let (rows, widths, layout) = Default::default();
        Self { name, tab: None, layout, delimiter, rows, widths, bytes: 0 }
    }

    pub fn of_sheet(workbook: &str, sheet: &str) -> Self {
        Self { tab: Some(sheet.to_owned()), ..Self::new(format!("{workbook}[{sheet}]"), None) }
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|cells| cells.get(column)).map_or("", String::as_str)
    }

    /// Gives every row of `area` the text of its first cell, and clears whatever that hides.
    pub fn merge(&mut self, area: Area) -> Result<(), Diagnostic> {
        let text = self.text(area.top, area.left).to_owned();
        for row in (area.top..=area.bottom).take_while(|_| !text.is_empty()) {
            if row >= self.rows.len() || self.layout.merged.insert((row, area.left), area).is_some()
            {
                break;
            }
            self.put(row, area.left, &text)?;
            let covered = self.rows[row].iter_mut().take(area.right.saturating_add(1));
            covered.skip(area.left + 1).for_each(String::clear);
        }
        Ok(())
    }

    /// `row` and `column` are counted from zero.
    pub fn put(&mut self, row: usize, column: usize, text: &str) -> Result<(), Diagnostic> {
        // A workbook can put one long text in any number of cells.
        self.bytes += text.len();
        if self.bytes > WORKBOOK_BYTES {
            return Err(too_large(&self.name, WORKBOOK_BYTES, "bytes in its cells"));
        }
        let spaces = text.chars().take_while(|c| c.is_whitespace()).count();
        let text = tidy(text);
        match (row, column) {
            _ if text.is_empty() => return Ok(()),
            (SHEET_ROWS.., _) => return Err(too_large(&self.name, SHEET_ROWS, "rows")),
            (_, SHEET_COLUMNS..) => return Err(too_large(&self.name, SHEET_COLUMNS, "columns")),
            _ => {}
        }
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
        self.layout.indent((row, column), spaces);
        Ok(())
    }

    pub fn show_in(self, files: &mut Files) -> Sheet {
        let gap = self.delimiter.filter(|&mark| mark != '\t').map_or(" | ".into(), String::from);
        let text: String = self.rows.iter().map(|cells| cells.join(&gap) + "\n").collect();
        let whole = Span { file: files.add(&self.name, &text), start: 0, end: 0 };
        let mut start = 0;
        let lines = text.split_terminator('\n').map(|line| {
            let span = Span { start, end: start + line.len(), ..whole };
            start = span.end + 1;
            span
        });
        Sheet { lines: lines.collect(), gap: gap.len(), grid: self }
    }
}

/// On one line, with single spaces, and without what cannot be seen.
fn tidy(text: &str) -> String {
    let is_unseen = |c| matches!(c, '\u{feff}' | '\u{200b}' | '\u{ad}' | '\u{200e}' | '\u{200f}');
    let text = text.replace(is_unseen, "");
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A grid that has been written out as a source file, so that diagnostics can point into it.
pub struct Sheet {
    pub grid: Grid,
    pub lines: Vec<Span>,
    gap: usize,
}

impl Sheet {
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        let cells = &self.grid.rows[row];
        let line = self.lines[row];
        let text = cells.get(column).cloned().unwrap_or_default();
        let before: usize = cells.iter().take(column).map(|cell| cell.len() + self.gap).sum();
        let start = line.end.min(line.start + before);
        Cell {
            span: Span { start, end: start + text.len(), ..line },
            text,
            row,
            column: Some(column),
        }
    }

    /// A blank that stands for a column which the sheet does not have.
    pub fn missing_cell(&self, row: usize) -> Cell {
        Cell { text: String::new(), span: self.lines[row], row, column: None }
    }
}

/// The text of one cell of a sheet, and where it is.
#[derive(Clone, Debug)]
pub struct Cell {
    pub text: String,
    pub span: Span,
    /// From zero.
    pub row: usize,
    pub(crate) column: Option<usize>,
}

impl Cell {
    /// `message`, after the row and column as a spreadsheet program shows them.
    pub fn says(&self, message: &str) -> String {
        let column = self.column.map(|column| format!(", column {}", letters(column)));
        format!("Row {}{}: {message}", self.row + 1, column.unwrap_or_default())
    }
}

pub fn letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

#[test]
fn columns_are_lettered_as_in_a_spreadsheet_program() {
    assert_eq!([0, 25, 26, 51, 52, 255].map(letters), ["A", "Z", "AA", "AZ", "BA", "IV"]);
}
