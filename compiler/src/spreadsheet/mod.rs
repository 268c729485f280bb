//! From the bytes of a spreadsheet to rows of troops that belong to no game.
//!
//! `delimited` and `workbook` give a grid of texts, `columns` finds what is where in it, and `rows`
//! reads the troops, with `numbers` for their strengths and `chain` for their commands. `doubts`
//! looks for rows that are probably slips.

mod chain;
mod columns;
mod delimited;
mod doubts;
mod grid;
mod numbers;
mod rows;
mod workbook;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use enfilade_grammar::limits::FILE_BYTES;
use enfilade_grammar::tree::{Name, Reading};
use enfilade_grammar::{Diagnostic, Files, Span};

pub use columns::{LEVELS, Subject};
pub use grid::Cell;
pub use rows::{Omission, Roll, Row};

use crate::Sources;

/// A spreadsheet's file.
#[derive(Clone, Debug)]
pub struct Document {
    pub name: String,
    pub content: Arc<[u8]>,
}

pub fn is_spreadsheet(path: &str) -> bool {
    [".csv", ".tsv", ".xlsx"].iter().any(|ending| path.to_lowercase().ends_with(ending))
}

fn path_beside(name: &str, beside: Option<&Path>) -> PathBuf {
    beside.and_then(Path::parent).unwrap_or(Path::new("")).join(name)
}

impl Document {
    /// What [`Document::find`] may call the file that it finds, in the order that it looks.
    pub(crate) fn names(name: &str, beside: Option<&Path>) -> impl Iterator<Item = String> {
        let own = beside.map(|_| path_beside(name, beside).to_string_lossy().into_owned());
        own.into_iter().chain([format!("bundled/{name}")])
    }

    /// Looks `beside` a file, if one is given, and then among the bundled files.
    pub fn find(
        sources: &dyn Sources,
        name: &str,
        beside: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        if !is_spreadsheet(name) {
            return Err(Diagnostic::error(
                "not-a-spreadsheet",
                format!("`{name}` is not a spreadsheet"),
            )
            .help("Save it as a file that ends in `.csv`, `.tsv` or `.xlsx`."));
        }
        let path = path_beside(name, beside);
        let shown = path.to_string_lossy().into_owned();
        let found = beside.map_or(Ok(None), |_| sources.read(&path)).map_err(|reason| {
            Diagnostic::error("unreadable-file", format!("I cannot read `{shown}`: {reason}"))
        })?;
        match (found, sources.bundled().iter().find(|(known, _)| *known == name)) {
            (Some(bytes), _) => Ok(Self { name: shown, content: bytes.content.into() }),
            (_, Some((_, text))) => {
                Ok(Self { name: format!("bundled/{name}"), content: text.as_bytes().into() })
            }
            _ => Err(Diagnostic::error("file-not-found", format!("There is no file `{shown}`"))
                .help("Check the folder and the spelling.")),
        }
    }

    /// Adds the sheet to `files`, a row to a line, so that diagnostics can point into it.
    pub(crate) fn read(
        &self,
        request: Request,
        files: &mut Files,
    ) -> Result<Roll, Vec<Diagnostic>> {
        let grid = if self.content.len() > FILE_BYTES {
            Err(too_large(&self.name, FILE_BYTES, "bytes"))
        } else if self.content.starts_with(b"PK\x03\x04") {
            workbook::read(self, request)
        } else {
            delimited::read(self, request)
        };
        let sheet = grid.map_err(|error| vec![error])?.show_in(files);
        rows::read(&sheet, &columns::find(&sheet, request)?, request)
    }
}

/// How a sheet is to be read, and by whom.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub reading: &'a Reading,
    /// The path as a scenario writes it. With none, the command line is asking.
    pub path: Option<&'a str>,
}

impl Request<'_> {
    /// Where to say something: in a `line` of the declaration, or by a `flag`.
    fn say(self, line: String, flag: &str, value: String) -> String {
        match self.path {
            Some(path) => format!("write `spreadsheet \"{path}\" {{ {line} }}`"),
            None if value.contains(' ') => format!("add `--{flag} \"{value}\"`"),
            None => format!("add `--{flag} {value}`"),
        }
    }

    pub fn to_pick_sheet(self, name: &str) -> String {
        self.say(format!("sheet \"{name}\""), "sheet", name.to_owned())
    }

    pub fn to_pick_column(self, subject: Subject) -> String {
        self.say(format!("{subject} from \"HEADING\""), "column", format!("{subject}=HEADING"))
    }

    pub fn to_give_default(self, subject: Subject, value: &str) -> String {
        self.say(
            format!("{subject} otherwise \"{value}\""),
            "default",
            format!("{subject}={value}"),
        )
    }

    pub fn to_translate(self, word: &str, meaning: &str) -> String {
        self.say(format!("\"{word}\" means \"{meaning}\""), "means", format!("{word}={meaning}"))
    }

    pub fn to_leave_out(self, name: &str) -> String {
        self.say(format!("leave out \"{name}\""), "leave-out", name.to_owned())
    }
}

/// What is left of a word when its letter case and the marks between its parts are set aside.
pub fn key(text: &str) -> String {
    let lower = text.to_lowercase();
    let parts = lower.split(|c: char| c.is_whitespace() || "_-".contains(c));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Points at `name`, unless it came from the command line.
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
