//! The workbooks of Excel 97 to 2003.

use std::io::{Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Reader, Sheet, Xls};
use enfilade_grammar::Diagnostic;

use super::values::{Book, Extent, Marks, SPACES_IN_A_STEP, damaged, grid_of};
use crate::Spreadsheet;
use crate::grid::Grid;
use crate::layout::Area;
use crate::limits::{SHEET_COLUMNS, WORKBOOK_BYTES};

// The kinds of record, as Microsoft's [MS-XLS] numbers them.
const BEGINNING: usize = 0x809;
const END: usize = 0x00a;
const SHEET: usize = 0x085;
const CELL_FORMAT: usize = 0x0e0;
const DIMENSIONS: usize = 0x200;
const ROW: usize = 0x208;
const COLUMNS: usize = 0x07d;
const MERGED: usize = 0x0e5;
const RUN_OF_NUMBERS: usize = 0x0bd;
/// Each begins with a row, a column and a format.
const CELLS: [usize; 8] = [0x006, 0x0d6, 0x0fd, 0x203, 0x204, 0x205, 0x27e, RUN_OF_NUMBERS];

pub struct Workbook<'a> {
    name: &'a str,
    values: Xls<Cursor<&'a [u8]>>,
    /// In the order of the sheets.
    marks: Vec<Marks>,
}

pub fn open(document: &Spreadsheet) -> Result<Workbook<'_>, Diagnostic> {
    let name = &document.name;
    let marks = scan(name, &stream(&document.content).ok_or_else(|| damaged(name))?)?;
    // calamine does not check the length of every record before it reads it.
    let opened = catch_unwind(AssertUnwindSafe(|| Xls::new(Cursor::new(&*document.content))));
    let values = opened.ok().and_then(Result::ok).ok_or_else(|| damaged(name))?;
    Ok(Workbook { name, values, marks })
}

impl Book for Workbook<'_> {
    fn sheets(&self) -> &[Sheet] {
        self.values.sheets_metadata()
    }

    fn grid(&mut self, sheet: &str) -> Result<Grid, Diagnostic> {
        let values = self.values.worksheet_range(sheet).map_err(|_| damaged(self.name))?;
        let mut grid = grid_of(self.name, sheet, &values)?;
        let marks = self.sheets().iter().zip(&self.marks).find(|(known, _)| known.name == sheet);
        marks.map(|(_, marks)| marks.apply_to(&mut grid)).transpose()?;
        Ok(grid)
    }
}

fn stream(content: &[u8]) -> Option<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(content)).ok()?;
    let path = ["/Workbook", "/Book"].into_iter().find(|path| file.is_stream(path))?;
    let mut bytes = Vec::new();
    file.open_stream(path).ok()?.take(WORKBOOK_BYTES as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The little-endian number of `size` bytes that begins `at`, or zero past the end.
fn number(bytes: &[u8], at: usize, size: usize) -> usize {
    let bytes = bytes.get(at..at.saturating_add(size)).unwrap_or_default();
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// The kind and the body of each record of the part that begins at `start`.
fn records(stream: &[u8], start: usize) -> impl Iterator<Item = (usize, &[u8])> {
    let (mut rest, mut depth) = (stream.get(start..).unwrap_or_default(), 0);
    std::iter::from_fn(move || {
        let (head, after) = rest.split_at_checked(4)?;
        let (body, after) = after.split_at_checked(number(head, 2, 2))?;
        let kind = number(head, 0, 2);
        // A chart is a part within that of its sheet.
        depth += i32::from(kind == BEGINNING) - i32::from(kind == END);
        rest = after;
        (depth > 0).then_some((if depth == 1 { kind } else { 0 }, body))
    })
}

fn scan(name: &str, stream: &[u8]) -> Result<Vec<Marks>, Diagnostic> {
    let of_kind =
        |wanted| records(stream, 0).filter(move |(kind, _)| *kind == wanted).map(|(_, body)| body);
    let steps: Vec<usize> = of_kind(CELL_FORMAT).map(|body| number(body, 8, 1) & 0xf).collect();
    let (mut extent, mut bytes) = (Extent::default(), 0);
    let sheets = of_kind(SHEET).map(|body| {
        let mut marks = Marks::default();
        extent.begin_sheet();
        let start = number(body, 0, 4);
        if number(stream, start, 2) != BEGINNING {
            return Err(damaged(name));
        }
        for (kind, body) in records(stream, start) {
            bytes += body.len() + 4;
            let is_cut_short = kind == MERGED && body.len() < 2 + 8 * number(body, 0, 2);
            if bytes > stream.len()
                || is_cut_short
                || (kind == DIMENSIONS && !are_possible_dimensions(body))
            {
                return Err(damaged(name));
            }
            if CELLS.contains(&kind) {
                let last = if kind == RUN_OF_NUMBERS {
                    number(body, body.len().saturating_sub(2), 2)
                } else {
                    0
                };
                extent.reach(name, (number(body, 0, 2), number(body, 2, 2).max(last)))?;
            }
            mark(&mut marks, kind, body, &steps);
        }
        Ok(marks)
    });
    sheets.collect()
}

/// calamine sets memory aside for as many cells as a sheet claims to span.
fn are_possible_dimensions(body: &[u8]) -> bool {
    const ROWS: usize = 65_536;
    let size = if body.len() > 10 { 4 } else { 2 };
    let (first_row, rows) = (number(body, 0, size), number(body, size, size));
    let (first_column, columns) = (number(body, 2 * size, 2), number(body, 2 * size + 2, 2));
    let is_empty = rows == 0 || columns == 0;
    is_empty
        || (first_row < rows
            && rows <= ROWS
            && first_column != columns
            && columns <= SHEET_COLUMNS + 1)
}

fn mark(marks: &mut Marks, kind: usize, body: &[u8], steps: &[usize]) {
    let [first, second, third] = [0, 2, 4].map(|at| number(body, at, 2));
    match kind {
        ROW if number(body, 12, 1) & 0x20 != 0 => marks.hidden_rows.push(first),
        COLUMNS if number(body, 8, 1) & 1 != 0 && marks.hidden_columns.len() < SHEET_COLUMNS => {
            marks.hidden_columns.extend(first..=second.min(SHEET_COLUMNS))
        }
        MERGED => {
            marks.merged.extend(body.get(2..).unwrap_or_default().chunks_exact(8).map(|area| {
                let [top, bottom, left, right] = [0, 2, 4, 6].map(|at| number(area, at, 2));
                Area { top, left, bottom, right }
            }))
        }
        _ if CELLS.contains(&kind) => {
            let steps = steps.get(third).filter(|&&steps| steps > 0);
            marks.indents.extend(steps.map(|steps| ((first, second), steps * SPACES_IN_A_STEP)));
        }
        _ => {}
    }
}
