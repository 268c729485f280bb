//! CSV and TSV, in any of the usual encodings and with any of the usual delimiters.

use enfilade_grammar::{Diagnostic, decode};

use super::grid::Grid;
use super::headings::heading_row;
use super::{Request, Spreadsheet, about, unreadable};
use crate::limits::SHEET_ROWS;

pub fn read(document: &Spreadsheet, request: Request) -> Result<Grid, Diagnostic> {
    let name = &document.name;
    let text = decode(name, &document.content)
        .map_err(|_| unreadable(name, "it is neither plain text nor a workbook"))?;
    if let Some(sheet) = &request.reading.sheet {
        let message = format!("`{name}` is plain text, so it has no sheet called `{}`", sheet.text);
        let error = Diagnostic::error("which-sheet", message);
        return Err(about(sheet, error.help("Name a sheet only for a workbook.")));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // The delimiter is the one that shows the most headings, or else the one that is used most.
    let attempts = ['|', '\t', ';', ','].map(|delimiter| {
        let mut grid = Grid::new(name.clone(), Some(delimiter));
        let outcome = fill(&mut grid, &text, delimiter);
        let headings = heading_row(&grid, request).map(|(_, known)| known);
        ((headings, text.matches(delimiter).count()), outcome.map(|()| grid))
    });
    let [first, others @ ..] = attempts;
    others.into_iter().fold(first, |best, next| if next.0 >= best.0 { next } else { best }).1
}

fn fill(grid: &mut Grid, text: &str, delimiter: char) -> Result<(), Diagnostic> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut row = 0;
    let mut start = 0;
    while reader.read_record(&mut record).map_err(|_| unreadable(&grid.name, "it is damaged"))? {
        let end = reader.position().byte() as usize;
        let written = text.get(start..end).unwrap_or_default();
        // The reader passes over empty lines, but a spreadsheet program gives them numbers.
        row += written.len() - written.trim_start_matches('\n').len();
        for (column, cell) in record.iter().enumerate() {
            if cell.contains('\n') && !is_quoted_in(written, cell, delimiter) {
                return Err(open_quote(&grid.name, row, column));
            }
            grid.put(row, column, cell)?;
        }
        if row < SHEET_ROWS {
            grid.widths.resize(row, 0);
            grid.widths.push(record.len());
        }
        (row, start) = (row + 1, end);
    }
    Ok(())
}

/// A cell of several lines that is not properly quoted has swallowed the rows below it.
fn is_quoted_in(record: &str, cell: &str, delimiter: char) -> bool {
    let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
    let after = record.split_once(&quoted).map(|(_, after)| after);
    after.is_some_and(|after| after.is_empty() || after.starts_with([delimiter, '\n']))
}

fn open_quote(name: &str, row: usize, column: usize) -> Diagnostic {
    let row = row + 1;
    let column = super::grid::letters(column);
    let message = format!("Row {row}, column {column} of `{name}`: a quotation mark is not closed");
    Diagnostic::error("broken-row", message).help(
        "Close it. For a cell that begins with one, put the cell in quotation marks, and double \
         those inside it.",
    )
}
