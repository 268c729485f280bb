//! Reading one row of troops.

use enfilade_grammar::{Diagnostic, shorten};
use indexmap::IndexMap;

use super::columns::{Columns, LEVELS, Subject};
use super::grid::{Cell, Sheet};
use super::numbers::{NotACount, count, doubtful_marks};
use super::{Request, key};
use crate::limits::{CELL_CHARACTERS, ROW_STRENGTH};

/// One body of troops in a sheet, before any game has made a unit of it.
#[derive(Clone, Debug)]
pub struct Row {
    pub name: Cell,
    pub arm: Cell,
    pub quality: Cell,
    pub weapon: Cell,
    pub side: Cell,
    pub men: Option<u64>,
    pub men_cell: Cell,
    pub guns: u64,
    /// For each of [`LEVELS`], the command that it is in.
    pub chain: [Option<Link>; LEVELS.len()],
}

/// One of the commands, such as a brigade, that a row of troops belongs to.
#[derive(Clone, Debug)]
pub struct Link {
    pub name: Cell,
    /// What tells it from the others in the command above.
    pub key: String,
}

/// A row of a sheet that makes no unit, and why.
#[derive(Clone, Debug)]
pub struct Omission {
    pub cell: Cell,
    pub reason: String,
    pub men: u64,
    pub guns: u64,
    pub was_asked_for: bool,
}

impl Row {
    pub fn omitted(&self, reason: &str, was_asked_for: bool) -> Omission {
        let cell = self.name.clone();
        let reason = reason.to_owned();
        Omission { cell, reason, men: self.men.unwrap_or(0), guns: self.guns, was_asked_for }
    }
}

/// A sheet whose rows are being read, with the errors that have been found so far.
pub struct Reader<'a> {
    pub sheet: &'a Sheet,
    pub columns: &'a Columns,
    pub request: Request<'a>,
    pub errors: Vec<Diagnostic>,
    synonyms: IndexMap<String, &'a str>,
    /// For each column, the marks that may be its decimal point.
    doubtful: IndexMap<usize, Vec<char>>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(sheet: &'a Sheet, columns: &'a Columns, request: Request<'a>) -> Self {
        let below = &sheet.grid.rows[columns.heading_row + 1..];
        let doubts = |&column: &usize| {
            let cells = below.iter().filter_map(|cells| Some(cells.get(column)?.as_str()));
            (column, doubtful_marks(sheet.grid.delimiter, cells))
        };
        let doubtful = columns.of(Subject::Men).iter().chain(columns.of(Subject::Guns)).map(doubts);
        let synonyms = request.reading.synonyms.iter();
        let synonyms = synonyms.map(|[word, meaning]| (key(&word.text), meaning.text.as_str()));
        let (doubtful, synonyms) = (doubtful.collect(), synonyms.collect());
        Self { sheet, columns, request, errors: Vec::new(), synonyms, doubtful }
    }

    /// The subject's cells, joined, as they are written.
    pub fn written(&self, row: usize, subject: Subject) -> Cell {
        let cells = self.columns.of(subject).iter().map(|&column| self.sheet.cell(row, column));
        let joined = cells.reduce(|mut all, next| match all.text.is_empty() {
            true if !next.text.is_empty() => next,
            _ => {
                all.text = format!("{} {}", all.text, next.text).trim().to_owned();
                all
            }
        });
        joined.unwrap_or_else(|| self.sheet.missing_cell(row))
    }

    /// The same, with any default in place of a blank, and any synonym in place of its word.
    pub fn word(&self, row: usize, subject: Subject) -> Cell {
        let mut cell = self.written(row, subject);
        if is_blank(&cell.text) {
            cell.text = self.columns.defaults.get(&subject).cloned().unwrap_or_default();
        }
        self.translated(cell)
    }

    pub fn translated(&self, mut cell: Cell) -> Cell {
        if let Some(meaning) = self.synonyms.get(&key(&cell.text)) {
            cell.text = (*meaning).to_owned();
        }
        cell
    }

    pub(crate) fn reason_to_pass_over(&self, row: usize) -> Option<(Cell, &'static str)> {
        let cells = &self.sheet.grid.rows[row];
        let first = self.sheet.cell(row, cells.iter().position(|cell| !cell.is_empty())?);
        let is_total = |cell: &Cell| {
            let key = key(cell.text.trim_end_matches(':'));
            let mut words = key.split(' ');
            let ends = [words.next(), words.next_back()];
            ends.into_iter().flatten().any(|word| ["total", "totals", "subtotal"].contains(&word))
        };
        let name = self.written(row, Subject::Name);
        let label = if name.text.is_empty() { first.clone() } else { name };
        if is_total(&label) {
            return Some((label, "it is a total"));
        }
        let mut subjects = self.columns.places.keys();
        let is_aside = subjects.all(|&subject| self.written(row, subject).text.is_empty());
        is_aside.then_some((first, "it has nothing in the columns that are read"))
    }

    /// A delimiter inside a cell moves the rest of the row along, and would make `1,200` into 1.
    pub(crate) fn check_width(&mut self, row: usize, usual: usize) {
        let grid = &self.sheet.grid;
        let Some(delimiter) = grid.delimiter else { return };
        let width = grid.widths[row];
        let headings = grid.widths[self.columns.heading_row];
        if grid.rows[row].len() > headings || width > headings.max(usual) {
            let cell = self.sheet.missing_cell(row);
            let message =
                cell.says(&format!("it has {width} cells, and there are {headings} headings"));
            let help = format!(
                "Put any cell that holds {delimiter:?} in quotation marks, and give every column a heading."
            );
            self.errors.push(Diagnostic::error("broken-row", message).at(cell.span).help(help));
        }
    }

    pub(crate) fn row(&mut self, row: usize) -> Row {
        for &subject in self.columns.places.keys() {
            let cell = self.written(row, subject);
            if cell.text.chars().count() > CELL_CHARACTERS {
                let message =
                    format!("this is longer than the limit of {CELL_CHARACTERS} characters");
                self.errors
                    .push(Diagnostic::error("sheet-too-large", cell.says(&message)).at(cell.span));
            }
        }
        Row {
            name: self.written(row, Subject::Name),
            arm: self.word(row, Subject::Arm),
            quality: self.word(row, Subject::Quality),
            weapon: self.word(row, Subject::Weapon),
            side: self.written(row, Subject::Side),
            men: self.total(row, Subject::Men),
            men_cell: self.written(row, Subject::Men),
            guns: self.total(row, Subject::Guns).unwrap_or(0),
            chain: Default::default(),
        }
    }

    fn total(&mut self, row: usize, subject: Subject) -> Option<u64> {
        let cells = self
            .columns
            .of(subject)
            .iter()
            .map(|&at| (self.sheet.cell(row, at), &self.doubtful[&at][..]));
        let mut cells: Vec<_> = cells.filter(|(cell, _)| !is_blank(&cell.text)).collect();
        if cells.is_empty() {
            self.columns.defaults.get(&subject)?;
            cells.push((self.word(row, subject), &['.']));
        }
        let counts = cells.iter().map(|(cell, doubtful)| {
            count(&cell.text, &subject.to_string(), doubtful)
                .map_err(|why| not_a_count(cell, subject, why))
        });
        let total: Result<u64, Diagnostic> = counts.sum();
        Some(total.map_err(|error| self.errors.push(error)).unwrap_or(0))
    }
}

pub fn is_blank(text: &str) -> bool {
    ["", "-", "–", "—"].contains(&text)
}

fn not_a_count(cell: &Cell, subject: Subject, why: NotACount) -> Diagnostic {
    let text = shorten(&cell.text);
    let (message, help) = match why {
        NotACount::Other => {
            (format!("`{text}` is not a number of {subject}"), "Write just the number.")
        }
        NotACount::Fraction => {
            (format!("`{text}` is not a whole number of {subject}"), "Round it.")
        }
        NotACount::Ambiguous => (
            format!("the mark in `{text}` could part thousands, or be a decimal point"),
            "Write it with neither.",
        ),
        NotACount::TooLarge => (
            format!("`{text}` is over the limit of {ROW_STRENGTH} {subject}"),
            "Check that this is the right column.",
        ),
    };
    Diagnostic::error("not-a-count", cell.says(&message)).at(cell.span).help(help)
}
