//! From the bytes of a spreadsheet to rows of troops that belong to no game. Internal to
//! Enfilade: nothing here is a stable interface.
//!
//! `delimited` and `workbook` give a grid of texts with its `layout`, and `headings` and `columns`
//! find what is where in it. `contents` sets aside the `totals` and reads the troops, with `rows`
//! and `numbers` for each, and `outline`, `merges` and `chain` for their commands. `flaws` and
//! `doubts` look for slips, and a `survey` keeps the questions for the author.

mod chain;
mod columns;
mod contents;
mod delimited;
mod doubts;
mod flaws;
mod grid;
mod headings;
mod layout;
pub mod limits;
mod merges;
mod numbers;
mod outline;
mod rows;
mod subjects;
mod survey;
mod totals;
mod vocabulary;
mod workbook;

use std::sync::Arc;

use enfilade_grammar::limits::FILE_BYTES;
use enfilade_grammar::tree::{Name, Reading};
use enfilade_grammar::{Diagnostic, Files, ImportOption, Remark, Span, Tip, join_words};

pub use contents::Contents;
pub use grid::Cell;
pub use rows::{Link, Omission, Row};
pub use subjects::{HEADINGS, LEVELS, Subject};
pub use survey::{ColumnSeen, Need, SheetSeen, Survey};
pub use vocabulary::{Piece, Vocabulary, abbreviates};

/// The word for no command, no column or no value.
pub const NONE: &str = "none";

/// The name and the bytes of a CSV or TSV file, or of a workbook.
#[derive(Clone, Debug)]
pub struct Spreadsheet {
    pub name: String,
    pub content: Arc<[u8]>,
}

pub fn is_spreadsheet(path: &str) -> bool {
    let endings = [".csv", ".tsv", ".xlsx", ".xls", ".ods"];
    endings.iter().any(|ending| path.to_lowercase().ends_with(ending))
}

impl Spreadsheet {
    /// Adds each sheet that is read to `files`, a row to a line, so that diagnostics can point into it.
    pub fn read(
        &self,
        request: Request,
        files: &mut Files,
        survey: &mut Survey,
    ) -> Result<Contents, Diagnostic> {
        let grids = if self.content.len() > FILE_BYTES {
            return Err(too_large(&self.name, FILE_BYTES, "bytes"));
        } else if workbook::is_one(&self.content) {
            workbook::read(self, request, survey)?
        } else {
            vec![delimited::read(self, request)?]
        };
        let pieces = request.vocabulary.pieces.iter();
        survey.pieces = pieces.filter_map(|piece| piece.words.first().cloned()).collect();
        let mut contents = Contents::default();
        contents.name = if let [only] = &grids[..] { &only.name } else { &self.name }.clone();
        for grid in grids {
            let mut columns = columns::find(&grid, request).ok_or_else(|| no_troops(&grid.name))?;
            survey.columns.extend(columns.seen(&grid));
            columns.needs.drain(..).for_each(|need| survey.ask(need));
            contents.read(&grid.show_in(files), &columns, request, survey);
        }
        contents.finish(request);
        let unread = survey.sheets.iter().filter(|sheet| !sheet.is_read);
        let unread = unread
            .map(|it| format!("`{}`{}", it.name, if it.is_hidden { " (hidden)" } else { "" }));
        let unread = Some(join_words(unread, "and")).filter(|names| !names.is_empty());
        contents.remarks.extend(unread.map(|names| format!("Sheets not read: {names}.")));
        Ok(contents)
    }
}

/// How a spreadsheet is to be read, and whether a scenario or the command line says so.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub reading: &'a Reading,
    /// The path as a scenario writes it. With none, an import is asking.
    pub path: Option<&'a str>,
    pub vocabulary: &'a Vocabulary,
    /// A save of version 1 holds its whole spreadsheet, and its moves fit only the units that the
    /// first release made of that. It knew fewer headings, and nothing of how a sheet is laid out.
    pub as_first_released: bool,
}

impl<'a> Request<'a> {
    pub fn new(reading: &'a Reading, path: Option<&'a str>) -> Self {
        static NO_WORDS: Vocabulary = Vocabulary { sides: Vec::new(), pieces: Vec::new() };
        Self { reading, path, vocabulary: &NO_WORDS, as_first_released: false }
    }

    /// The side that a sheet or a banner with this title is for.
    fn side(self, title: &str) -> Option<&'a str> {
        let title = key(title);
        let synonym = self.reading.synonyms.iter().rfind(|[word, _]| key(&word.text) == title);
        self.vocabulary.side(synonym.map_or(&title, |[_, meaning]| &meaning.text))
    }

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
        self.to_read(&subject.to_string(), "HEADING")
    }

    pub fn to_ignore_column(self, subject: Subject) -> Remark {
        self.to_read(&subject.to_string(), NONE)
    }

    fn to_read(self, subject: &str, heading: &str) -> Remark {
        let option = ImportOption::Column { subject: subject.into(), heading: heading.into() };
        self.say(format!("{subject} from \"{heading}\""), option)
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

fn no_troops(name: &str) -> Diagnostic {
    Diagnostic::error("no-troops", format!("`{name}` has no troops in it"))
        .help("It needs a row of headings, such as `name, arm, men`, and then a row for each unit.")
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
