//! From the bytes of a spreadsheet to rows of troops that belong to no game. Internal to
//! Enfilade: nothing here is a stable interface.
//!
//! `delimited` and `workbook` give a grid of texts, `columns` finds what is where in it, and
//! `contents` reads the troops, with `rows` and `numbers` for each and `chain` for their commands.
//! `doubts` looks for rows that are probably slips.

mod chain;
mod columns;
mod contents;
mod delimited;
mod doubts;
mod grid;
pub mod limits;
mod numbers;
mod rows;
mod workbook;

use std::sync::Arc;

use enfilade_grammar::limits::FILE_BYTES;
use enfilade_grammar::tree::{Name, Reading};
use enfilade_grammar::{Diagnostic, Files, ImportOption, Remark, Span, Tip};

pub use columns::{LEVELS, Subject};
pub use contents::Contents;
pub use grid::Cell;
pub use rows::{Link, Omission, Row};

/// The name and the bytes of a CSV, TSV or xlsx file.
#[derive(Clone, Debug)]
pub struct Spreadsheet {
    pub name: String,
    pub content: Arc<[u8]>,
}

pub fn is_spreadsheet(path: &str) -> bool {
    [".csv", ".tsv", ".xlsx"].iter().any(|ending| path.to_lowercase().ends_with(ending))
}

impl Spreadsheet {
    /// Adds the sheet to `files`, a row to a line, so that diagnostics can point into it.
    pub fn read(&self, request: Request, files: &mut Files) -> Result<Contents, Vec<Diagnostic>> {
        let grid = if self.content.len() > FILE_BYTES {
            Err(too_large(&self.name, FILE_BYTES, "bytes"))
        } else if self.content.starts_with(b"PK\x03\x04") {
            workbook::read(self, request)
        } else {
            delimited::read(self, request)
        };
        let sheet = grid.map_err(|error| vec![error])?.show_in(files);
        contents::read(&sheet, &columns::find(&sheet, request)?, request)
    }
}

/// How a spreadsheet is to be read, and whether a scenario or the command line says so.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub reading: &'a Reading,
    /// The path as a scenario writes it. With none, an import is asking.
    pub path: Option<&'a str>,
}

impl Request<'_> {
    /// How to give an `option`, which is a `line` of the declaration if a scenario is asking.
    fn say(self, line: String, option: ImportOption) -> Remark {
        match self.path {
            Some(path) => format!("write `spreadsheet \"{path}\" {{ {line} }}`").into(),
            None => Tip::Import(option).into(),
        }
    }

    pub fn to_pick_sheet(self, name: &str) -> Remark {
        self.say(format!("sheet \"{name}\""), ImportOption::Sheet(name.to_owned()))
    }

    pub fn to_pick_column(self, subject: Subject) -> Remark {
        let option = ImportOption::Column { subject: subject.to_string() };
        self.say(format!("{subject} from \"HEADING\""), option)
    }

    pub fn to_give_default(self, subject: Subject, value: &str) -> Remark {
        let option = ImportOption::Default { subject: subject.to_string(), value: value.into() };
        self.say(format!("{subject} otherwise \"{value}\""), option)
    }

    pub fn to_translate(self, word: &str, meaning: &str) -> Remark {
        let option = ImportOption::Synonym { word: word.into(), meaning: meaning.into() };
        self.say(format!("\"{word}\" means \"{meaning}\""), option)
    }

    pub fn to_leave_out(self, name: &str) -> Remark {
        self.say(format!("leave out \"{name}\""), ImportOption::LeaveOut(name.to_owned()))
    }
}

/// What is left of a word when its letter case and the marks between its parts are set aside.
pub fn key(text: &str) -> String {
    let lower = text.to_lowercase();
    let parts = lower.split(|c: char| c.is_whitespace() || "_-".contains(c));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Points at `name`, unless it came from the options of an import.
fn about(name: &Name, error: Diagnostic) -> Diagnostic {
    if name.span == Span::default() { error } else { error.at(name.span) }
}

fn too_large(name: &str, limit: usize, things: &str) -> Diagnostic {
    let message = format!("`{name}` is larger than the limit of {limit} {things}");
    Diagnostic::error("sheet-too-large", message)
        .help("Copy just the order of battle into a new file.")
}

fn unreadable(name: &str, reason: &str) -> Diagnostic {
    Diagnostic::error("not-a-spreadsheet", format!("I cannot read `{name}`: {reason}"))
        .help("Open it in a spreadsheet program, and save it as CSV or xlsx, with no password.")
}
