//! Workbooks: which of their sheets to read. Each kind of file has a module that opens it.
//!
//! calamine gives the values. It does not tell of hidden rows and the like, and it trusts the sizes
//! that a file claims, so each module also goes through the file for those.

mod ods;
mod values;
mod xls;
mod xlsx;
mod zipped;

use calamine::{Sheet, SheetType, SheetVisible};
use enfilade_grammar::suggest::{closest, quoted_list};
use enfilade_grammar::{Diagnostic, Remark};
use indexmap::IndexSet;

use super::grid::Grid;
use super::headings::heading_row;
use super::survey::{Need, SheetSeen, Survey};
use super::{Request, Spreadsheet, about, columns, key};
use crate::limits::WORKBOOK_SHEETS;
use values::Book;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub fn is_one(content: &[u8]) -> bool {
    content.starts_with(ZIP) || content.starts_with(COMPOUND_FILE)
}

/// One sheet, or one for each side.
pub fn read(
    document: &Spreadsheet,
    request: Request,
    survey: &mut Survey,
) -> Result<Vec<Grid>, Diagnostic> {
    let book: Box<dyn Book> = if document.content.starts_with(ZIP) {
        let parts = zipped::Parts::of(document)?;
        match ods::is_one(&parts) {
            true => Box::new(ods::open(document, &parts)?),
            false => Box::new(xlsx::open(document, parts, !request.as_first_released)?),
        }
    } else {
        Box::new(xls::open(document)?)
    };
    let is_seen = |it: &&Sheet| it.typ == SheetType::WorkSheet || request.as_first_released;
    survey.sheets = Vec::from_iter(book.sheets().iter().filter(is_seen).map(|sheet| SheetSeen {
        name: sheet.name.clone(),
        is_hidden: sheet.visible != SheetVisible::Visible && !request.as_first_released,
        is_read: false,
    }));
    let grids = Search { book, name: &document.name, request, survey }.grids()?;
    for sheet in &mut survey.sheets {
        sheet.is_read = grids.iter().any(|grid| grid.tab.as_ref() == Some(&sheet.name));
    }
    Ok(grids)
}

struct Search<'a> {
    book: Box<dyn Book + 'a>,
    name: &'a str,
    request: Request<'a>,
    survey: &'a mut Survey,
}

impl Search<'_> {
    fn grids(mut self) -> Result<Vec<Grid>, Diagnostic> {
        let chosen = self.choose()?;
        chosen.iter().map(|sheet| self.book.grid(sheet)).collect()
    }

    fn choose(&mut self) -> Result<Vec<String>, Diagnostic> {
        let (name, all) = (self.name, &self.survey.sheets);
        let are_all_hidden = all.iter().all(|sheet| sheet.is_hidden);
        let visible = all.iter().filter(|sheet| !sheet.is_hidden || are_all_hidden);
        let visible: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
        if let Some(wanted) = &self.request.reading.sheet {
            let exact = all.iter().find(|sheet| sheet.name == wanted.text);
            let found = exact.or(all.iter().find(|sheet| key(&sheet.name) == key(&wanted.text)));
            let found = found.map(|sheet| vec![sheet.name.clone()]);
            return found.ok_or_else(|| {
                let guess = closest(&wanted.text, visible.iter().map(String::as_str));
                let message = format!("`{name}` has no sheet called `{}`", wanted.text);
                about(wanted, self.ask(message, &visible, guess))
            });
        }
        if visible.len() == 1 {
            return Ok(visible);
        }
        if visible.len() > WORKBOOK_SHEETS {
            let message =
                format!("`{name}` has too many sheets to search: the limit is {WORKBOOK_SHEETS}");
            return Err(self.ask(message, &visible, None));
        }
        let (mut likely, mut with_headings) = (Vec::new(), Vec::new());
        for sheet in &visible {
            let (has_troops, has_headings) = self.look_at(sheet);
            likely.extend(has_troops.then(|| sheet.clone()));
            with_headings.extend(has_headings.then(|| sheet.clone()));
        }
        let sides: IndexSet<_> = likely.iter().filter_map(|it| self.request.side(it)).collect();
        match (likely.len(), with_headings.len()) {
            (0, 1) => Ok(with_headings),
            (0, _) => Err(self.ask(
                format!("I cannot tell which sheet of `{name}` has the troops"),
                &visible,
                None,
            )),
            (count, _) if count == 1 || count == sides.len() => Ok(likely),
            _ => {
                let error =
                    self.ask(format!("More than one sheet of `{name}` has troops"), &likely, None);
                Err(error
                    .note("If each is a side, give it that side's name, and all will be read."))
            }
        }
    }

    /// Whether a sheet lists troops, and whether it has even headings. One with a slip, or that is too
    /// large to read, may be the one that is meant, so it is not ruled out.
    fn look_at(&mut self, sheet: &str) -> (bool, bool) {
        let grid = match self.book.grid(sheet) {
            Ok(grid) => grid,
            Err(error) => {
                return (error.code == "sheet-too-large" || !self.request.as_first_released, false);
            }
        };
        let known = heading_row(&grid, self.request).map_or(0, |(_, likeness)| likeness.known);
        let columns = columns::find(&grid, self.request).filter(|_| known > 0);
        let has_troops = columns.is_some_and(|columns| match self.request.as_first_released {
            true => columns.errors.is_empty(),
            false => columns.promise_troops(&grid),
        });
        (has_troops, known > 1)
    }

    fn ask(&mut self, message: String, sheets: &[String], guess: Option<&str>) -> Diagnostic {
        self.survey.ask(Need::Sheet { choices: sheets.to_vec() });
        let names = quoted_list(sheets.iter().map(String::as_str), "or");
        let how = self.request.to_pick_sheet(guess.unwrap_or("NAME"));
        let help = Remark::from(format!("It can be {names}. To say which, ")).then(how).then(".");
        Diagnostic::error("which-sheet", message).help(help)
    }
}
