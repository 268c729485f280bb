//! OpenDocument spreadsheets, as LibreOffice saves them.

use std::io::Cursor;

use calamine::{Ods, Reader, Sheet};
use enfilade_grammar::Diagnostic;
use indexmap::IndexMap;

use super::values::{Book, Extent, Marks, damaged, grid_of};
use super::zipped::{Parts, Step, Tag, walk};
use crate::grid::Grid;
use crate::layout::Area;
use crate::limits::{SHEET_COLUMNS, SHEET_ROWS, WORKBOOK_BYTES};
use crate::{Spreadsheet, too_large};

pub struct Workbook<'a> {
    name: &'a str,
    values: Ods<Cursor<&'a [u8]>>,
    marks: IndexMap<String, Marks>,
}

pub fn is_one(parts: &Parts) -> bool {
    parts.text("mimetype").contains("opendocument")
}

pub fn open<'a>(document: &'a Spreadsheet, parts: &Parts) -> Result<Workbook<'a>, Diagnostic> {
    let name = &document.name;
    let mut scan = Scan { name, ..Scan::default() };
    walk(name, parts.text("content.xml"), |step| scan.take(step))?;
    let values = Ods::new(Cursor::new(&*document.content)).map_err(|_| damaged(name))?;
    Ok(Workbook { name, values, marks: scan.sheets })
}

impl Book for Workbook<'_> {
    fn sheets(&self) -> &[Sheet] {
        self.values.sheets_metadata()
    }

    fn grid(&mut self, sheet: &str) -> Result<Grid, Diagnostic> {
        let values = self.values.worksheet_range(sheet).map_err(|_| damaged(self.name))?;
        let mut grid = grid_of(self.name, sheet, &values)?;
        self.marks.get(sheet).map(|marks| marks.apply_to(&mut grid)).transpose()?;
        Ok(grid)
    }
}

/// One pass through the file. A row or a cell may stand for any number that are alike.
#[derive(Default)]
struct Scan<'a> {
    name: &'a str,
    sheets: IndexMap<String, Marks>,
    marks: Marks,
    sheet: String,
    /// For each style, its indent.
    indents: IndexMap<String, usize>,
    style: String,
    extent: Extent,
    row: usize,
    rows: usize,
    column: usize,
    columns: usize,
    /// The bytes of the cell that is open, and of all the cells before it.
    cell_bytes: usize,
    bytes: usize,
    /// Whether the cell that is open has a formula, and as yet no value.
    lacks_value: bool,
}

impl Scan<'_> {
    fn take(&mut self, step: Step) -> Result<(), Diagnostic> {
        let repeats = |tag: Tag, what: &str| tag.number(what).unwrap_or(1).max(1);
        let is_hidden = |tag: Tag| tag.get("visibility").is_some_and(|it| it != "visible");
        match step {
            Step::Open("style", tag) => self.style = tag.get("name").unwrap_or_default(),
            Step::Open("paragraph-properties", tag) => {
                let spaces = tag.get("margin-left").and_then(|margin| spaces_in(&margin));
                self.indents.extend(spaces.map(|spaces| (self.style.clone(), spaces)));
            }
            Step::Open("table", tag) => {
                self.extent.begin_sheet();
                (self.sheet, self.row, self.column) = (tag.get("name").unwrap_or_default(), 0, 0);
            }
            Step::Close("table") => {
                self.sheets
                    .insert(std::mem::take(&mut self.sheet), std::mem::take(&mut self.marks));
            }
            Step::Open("table-column", tag) => {
                let end = self.column.saturating_add(repeats(tag, "number-columns-repeated"));
                self.marks
                    .hidden_columns
                    .extend((self.column..end.min(SHEET_COLUMNS)).filter(|_| is_hidden(tag)));
                self.column = end;
            }
            Step::Open("table-row", tag) => {
                (self.rows, self.column) = (repeats(tag, "number-rows-repeated"), 0);
                // Rows that are alike and are not blank are few, so a long run needs no marking.
                let end = self.row.saturating_add(self.rows.min(SHEET_COLUMNS)).min(SHEET_ROWS);
                if is_hidden(tag) {
                    self.marks.hidden_rows.extend(self.row..end);
                }
            }
            Step::Close("table-row") => self.row = self.row.saturating_add(self.rows),
            Step::Open("table-cell" | "covered-table-cell", tag) => {
                self.columns = repeats(tag, "number-columns-repeated");
                self.open_cell(tag);
            }
            Step::Open("s", tag) => {
                self.cell_bytes = self.cell_bytes.saturating_add(repeats(tag, "c"))
            }
            Step::Open("p", _) => self.lacks_value = false,
            Step::Text(bytes) => self.cell_bytes = self.cell_bytes.saturating_add(bytes),
            Step::Close("table-cell" | "covered-table-cell") => self.close_cell()?,
            _ => {}
        }
        Ok(())
    }

    fn open_cell(&mut self, tag: Tag) {
        let (top, left) = (self.row, self.column);
        let [down, across] = ["number-rows-spanned", "number-columns-spanned"]
            .map(|span| tag.number(span).unwrap_or(1).saturating_sub(1));
        let area = Area {
            top,
            left,
            bottom: top.saturating_add(down),
            right: left.saturating_add(across),
        };
        self.marks.merged.extend((down > 0 || across > 0).then_some(area));
        let indent = tag.get("style-name").and_then(|style| self.indents.get(&style).copied());
        self.marks.indents.extend(indent.map(|spaces| ((top, left), spaces)));
        let values = [
            "value",
            "string-value",
            "date-value",
            "time-value",
            "boolean-value",
            "value-type",
            "formula",
        ];
        self.cell_bytes = values.iter().filter_map(|name| Some(tag.get(name)?.len() + 1)).sum();
        self.lacks_value = tag.get("formula").is_some() && tag.get("value-type").is_none();
    }

    fn close_cell(&mut self) -> Result<(), Diagnostic> {
        let end = self.column.saturating_add(self.columns);
        if self.cell_bytes > 0 {
            let last =
                (self.row.saturating_add(self.rows).saturating_sub(1), end.saturating_sub(1));
            self.extent.reach(self.name, last)?;
            let all = self.cell_bytes.saturating_mul(self.rows).saturating_mul(self.columns);
            self.bytes = self.bytes.saturating_add(all);
        }
        if self.bytes > WORKBOOK_BYTES {
            return Err(too_large(self.name, WORKBOOK_BYTES, "bytes in its cells"));
        }
        self.marks
            .unsaved
            .extend(std::mem::take(&mut self.lacks_value).then_some((self.row, self.column)));
        (self.column, self.cell_bytes) = (end, 0);
        Ok(())
    }
}

/// From a length such as `0.353cm`, which is one step.
fn spaces_in(length: &str) -> Option<usize> {
    const MILLIMETRES: [(&str, f64); 4] = [("mm", 1.0), ("cm", 10.0), ("in", 25.4), ("pt", 0.353)];
    let mut sizes = MILLIMETRES
        .iter()
        .filter_map(|(unit, size)| Some(length.strip_suffix(unit)?.parse::<f64>().ok()? * size));
    sizes.next().map(|millimetres| usize::from(millimetres.round() as u8))
}
