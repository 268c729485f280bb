//! xlsx workbooks.

use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};
use enfilade_grammar::suggest::quoted_list;
use enfilade_grammar::{Diagnostic, Remark};

use super::columns::has_troops;
use super::grid::Grid;
use super::{Request, Spreadsheet, about, key, too_large, unreadable};
use crate::limits::{WORKBOOK_BYTES, WORKBOOK_SHEETS};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(document: &Spreadsheet, request: Request) -> Result<Grid, Diagnostic> {
    let name = &document.name;
    check_size(document)?;
    let mut workbook = Xlsx::new(Cursor::new(&*document.content)).map_err(|_| damaged(name))?;
    let sheets = workbook.sheet_names();
    let ask = |message: String, sheets: &[String]| {
        let first = request.to_pick_sheet(sheets.first().map_or("NAME", String::as_str));
        let names = quoted_list(sheets.iter().map(String::as_str), "or");
        Diagnostic::error("which-sheet", message)
            .help(Remark::from(format!("It can be {names}: ")).then(first).then(", for one."))
    };
    if let Some(wanted) = &request.reading.sheet {
        let exact = sheets.iter().find(|sheet| **sheet == wanted.text);
        let Some(sheet) = exact.or(sheets.iter().find(|sheet| key(sheet) == key(&wanted.text)))
        else {
            let message = format!("`{name}` has no sheet called `{}`", wanted.text);
            return Err(about(wanted, ask(message, &sheets)));
        };
        return cells(&mut workbook, name, sheet);
    }
    if let [only] = &sheets[..] {
        return cells(&mut workbook, name, only);
    }
    if sheets.len() > WORKBOOK_SHEETS {
        let message =
            format!("`{name}` has too many sheets to search: the limit is {WORKBOOK_SHEETS}");
        return Err(ask(message, &sheets));
    }
    // One that cannot be read may be the one that is meant, so it is not ruled out.
    let mut likely = sheets.clone();
    likely.retain(|sheet| match cells(&mut workbook, name, sheet) {
        Ok(grid) => has_troops(&grid, request),
        Err(error) => error.code == "sheet-too-large",
    });
    match &likely[..] {
        [only] => cells(&mut workbook, name, only),
        [] => Err(ask(format!("I cannot tell which sheet of `{name}` has the troops"), &sheets)),
        _ => Err(ask(format!("More than one sheet of `{name}` has troops"), &likely)),
    }
}

/// Unpacks every part once, since what an archive says of its own size may be false.
fn check_size(Spreadsheet { name, content }: &Spreadsheet) -> Result<(), Diagnostic> {
    let mut archive = zip::ZipArchive::new(Cursor::new(&**content)).map_err(|_| damaged(name))?;
    let mut left = WORKBOOK_BYTES;
    let mut part = Vec::new();
    for index in 0..archive.len() {
        part.clear();
        let packed = archive.by_index(index).map_err(|_| damaged(name))?;
        packed.take(left as u64 + 1).read_to_end(&mut part).map_err(|_| damaged(name))?;
        left = left
            .checked_sub(part.len())
            .ok_or_else(|| too_large(name, WORKBOOK_BYTES, "bytes, unpacked"))?;
        if claims_too_many_texts(&part) {
            return Err(damaged(name));
        }
    }
    Ok(())
}

/// The reader sets memory aside for as many shared texts as a workbook claims to have.
fn claims_too_many_texts(part: &[u8]) -> bool {
    String::from_utf8_lossy(part).split("uniqueCount").skip(1).any(|rest| {
        let value = rest.trim_start_matches(|c: char| c.is_whitespace() || "=\"'+0".contains(c));
        let digits = value.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        !digits.is_empty() && !digits.parse().is_ok_and(|count: usize| count <= WORKBOOK_BYTES / 8)
    })
}

/// A cell at a time, so that two cells far apart cost no more than two together.
fn cells(workbook: &mut Workbook, name: &str, sheet: &str) -> Result<Grid, Diagnostic> {
    let mut grid = Grid::new(format!("{name}[{sheet}]"), None);
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(|_| damaged(name))?;
    while let Some(cell) = reader.next_cell().map_err(|_| damaged(name))? {
        let (row, column) = cell.get_position();
        grid.put(row as usize, column as usize, &shown(cell.get_value()))?;
    }
    Ok(grid)
}

fn shown(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        // A formula such as `=1100*0.7` misses its whole number by a hair.
        DataRef::Float(number) if (number - number.round()).abs() < 1e-9 => {
            number.round().to_string()
        }
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(_) => "#DATE".to_owned(),
        DataRef::Error(error) => error.to_string(),
    }
}

fn damaged(name: &str) -> Diagnostic {
    unreadable(name, "it is damaged, or is not an xlsx workbook")
}
