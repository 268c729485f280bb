//! Reading one row of troops.

use std::collections::BTreeMap;

use enfilade_grammar::{Diagnostic, join_words, shorten};
use indexmap::IndexMap;

use super::columns::Columns;
use super::grid::{Cell, Sheet};
use super::layout::Place;
use super::numbers::{NotACount, count, doubtful_marks};
use super::subjects::{LEVELS, Subject};
use super::survey::Need;
use super::{NONE, Request, flaws, key};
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
    /// The men in each of the figures or stands that it was counted in, or else one.
    pub piece: u64,
    pub guns: u64,
    /// Whether an error has been given for one of its cells, which then reads as a blank.
    pub is_faulty: bool,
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
    /// Whether it needs no warning, as a total does not, or a row that the author has named.
    pub is_expected: bool,
}

impl Omission {
    pub(crate) fn of_no_troops(cell: Cell, reason: &str, is_expected: bool) -> Self {
        Self { cell, reason: reason.to_owned(), men: 0, guns: 0, is_expected }
    }
}

impl Row {
    /// The side, and then each command down to the lowest that the row is in.
    pub(crate) fn address(&self) -> Vec<String> {
        let depth = self.chain.iter().rposition(Option::is_some).map_or(0, |lowest| lowest + 1);
        let commands = self.chain[..depth].iter();
        let commands =
            commands.map(|link| link.as_ref().map(|it| it.key.clone()).unwrap_or_default());
        [key(&self.side.text)].into_iter().chain(commands).collect()
    }

    pub fn omitted(&self, reason: &str, is_expected: bool) -> Omission {
        let cell = self.name.clone();
        let reason = reason.to_owned();
        Omission { cell, reason, men: self.men.unwrap_or(0), guns: self.guns, is_expected }
    }
}

/// A sheet whose rows are being read, with the errors that have been found so far.
pub struct Reader<'a> {
    pub sheet: &'a Sheet,
    pub columns: &'a Columns,
    pub request: Request<'a>,
    pub errors: Vec<Diagnostic>,
    pub needs: Vec<Need>,
    /// The cells that mean something other than their texts, because of how the sheet is laid out.
    replaced: BTreeMap<Place, String>,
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
        let (errors, needs, replaced) = Default::default();
        Self { sheet, columns, request, errors, needs, replaced, synonyms, doubtful }
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell {
        let cell = self.sheet.cell(row, column);
        Cell { text: self.replaced.get(&(row, column)).cloned().unwrap_or(cell.text), ..cell }
    }

    pub fn first_cell(&self, row: usize) -> Cell {
        let first = self.sheet.grid.rows[row].iter().position(|cell| !cell.is_empty());
        self.sheet.cell(row, first.unwrap_or(0))
    }

    pub fn replace(&mut self, row: usize, column: usize, text: &str) {
        self.replaced.insert((row, column), text.to_owned());
    }

    /// Leaves a row that heads others with no troops of its own, and with `label` in no column.
    pub fn keep_only_the_commands(&mut self, label: &Cell) {
        let columns = self.columns;
        let own = columns.places.iter().filter(|(it, _)| {
            !matches!(it, Subject::Side | Subject::Command(_) | Subject::Quality | Subject::Weapon)
        });
        for &column in own.flat_map(|(_, columns)| columns).chain(&label.column) {
            self.replace(label.row, column, "");
        }
    }

    pub fn is_blank(&self, text: &str) -> bool {
        let is_a_rule =
            || text.chars().all(|c| "-–—".contains(c)) || text.eq_ignore_ascii_case("n/a");
        ["", "-", "–", "—"].contains(&text) || (!self.request.as_first_released && is_a_rule())
    }

    pub fn has_strength(&self, row: usize) -> bool {
        let columns = self.columns.of(Subject::Men).iter().chain(self.columns.of(Subject::Guns));
        columns.map(|&at| self.cell(row, at).text).any(|text| !self.is_blank(&text) && text != "0")
    }

    /// The subject's cells, joined, as they are written.
    pub fn written(&self, row: usize, subject: Subject) -> Cell {
        let cells = self.columns.of(subject).iter().map(|&column| self.cell(row, column));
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
        if self.is_blank(&cell.text) {
            cell.text = self.columns.defaults.get(&subject).cloned().unwrap_or_default();
        }
        self.translated(cell)
    }

    /// A quality or a weapon, which the author may take for none at all.
    pub fn optional_word(&self, row: usize, subject: Subject) -> Cell {
        let mut cell = self.written(row, subject);
        let meaning =
            self.synonyms.get(&key(&cell.text)).filter(|_| !self.request.as_first_released);
        if meaning.is_some_and(|meaning| self.is_blank(meaning) || key(meaning) == NONE) {
            cell.text.clear();
            return cell;
        }
        self.word(row, subject)
    }

    pub fn translated(&self, mut cell: Cell) -> Cell {
        if let Some(meaning) = self.synonyms.get(&key(&cell.text)) {
            cell.text = (*meaning).to_owned();
        }
        cell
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
        let is_faulty = self.refuse_flaws(row);
        let (men, piece) = self.total(row, Subject::Men).unzip();
        Row {
            name: self.written(row, Subject::Name),
            arm: self.word(row, Subject::Arm),
            quality: self.optional_word(row, Subject::Quality),
            weapon: self.optional_word(row, Subject::Weapon),
            side: self.written(row, Subject::Side),
            men,
            men_cell: self.written(row, Subject::Men),
            piece: piece.unwrap_or(1),
            guns: self.total(row, Subject::Guns).map_or(0, |(guns, _)| guns),
            is_faulty,
            chain: Default::default(),
        }
    }

    /// Says whether the row has any.
    fn refuse_flaws(&mut self, row: usize) -> bool {
        let (columns, before) = (self.columns, self.errors.len());
        for (subject, all) in
            columns.places.iter().filter(|_| !self.request.as_first_released).collect::<Vec<_>>()
        {
            for &column in all {
                let cell = self.cell(row, column);
                let flaw = flaws::of(&self.sheet.grid, row, column);
                let is_explained =
                    cell.text.is_empty() || self.synonyms.contains_key(&key(&cell.text));
                let is_a_name = matches!(subject, Subject::Name | Subject::Parent | Subject::Id);
                let Some(flaw) =
                    flaw.filter(|_| !is_explained || (is_a_name && !cell.text.is_empty()))
                else {
                    continue;
                };
                self.errors.push(flaws::refusal(&cell, flaw));
                if !is_a_name && !matches!(subject, Subject::Command(_)) {
                    self.replace(row, column, "");
                }
            }
        }
        self.errors.len() > before
    }

    /// The men or guns that a row gives, if they can be read.
    pub fn peek(&self, row: usize, subject: Subject) -> Option<u64> {
        self.has_strength(row)
            .then(|| self.counted(row, subject)?.ok())
            .flatten()
            .map(|(count, _)| count)
    }

    fn total(&mut self, row: usize, subject: Subject) -> Option<(u64, u64)> {
        Some(self.counted(row, subject)?.map_err(|error| self.errors.push(error)).unwrap_or((0, 1)))
    }

    /// The number, and the men in each of the pieces that it was counted in.
    fn counted(&self, row: usize, subject: Subject) -> Option<Result<(u64, u64), Diagnostic>> {
        let cells = self
            .columns
            .of(subject)
            .iter()
            .map(|&at| (self.cell(row, at), &self.doubtful[&at][..]));
        let mut cells: Vec<_> = cells.filter(|(cell, _)| !self.is_blank(&cell.text)).collect();
        // A battery's strength may be written as `6 guns`.
        let is_in_guns = |cell: &Cell| cell.text.to_lowercase().ends_with("guns");
        let strength = self.written(row, Subject::Men);
        match subject {
            Subject::Men => cells.retain(|(cell, _)| !is_in_guns(cell)),
            _ if cells.is_empty() && is_in_guns(&strength) => cells.push((strength, &[])),
            _ => {}
        }
        if cells.is_empty() {
            self.columns.defaults.get(&subject)?;
            cells.push((Cell { column: None, ..self.word(row, subject) }, &['.']));
        }
        let counts = cells.iter().map(|(cell, doubtful)| self.count(cell, subject, doubtful));
        counts.reduce(|sum, next| {
            let (sum, next) = (sum?, next?);
            Ok((sum.0 + next.0, if sum.1 == next.1 { sum.1 } else { 1 }))
        })
    }

    fn count(
        &self,
        cell: &Cell,
        subject: Subject,
        doubtful: &[char],
    ) -> Result<(u64, u64), Diagnostic> {
        let is_a_number = cell.text.starts_with(|c: char| c.is_ascii_digit());
        let text = if is_a_number { cell.text.clone() } else { self.translated(cell.clone()).text };
        let (number, unit) =
            text.split_at(text.trim_end_matches(|c: char| !c.is_ascii_digit()).len());
        let pieces = self.request.vocabulary;
        let (text, piece) = match pieces.piece(unit).filter(|_| subject == Subject::Men) {
            Some(piece) => (number, piece.men),
            None if text == NONE => ("0", 1),
            None if !unit.is_empty() => (&*text, 1),
            None => (
                &*text,
                cell.column.and_then(|at| self.columns.pieces.get(&at).copied()).unwrap_or(1),
            ),
        };
        let all = count(text, &subject.to_string(), doubtful).and_then(|count| {
            count.checked_mul(piece).filter(|&all| all <= ROW_STRENGTH).ok_or(NotACount::TooLarge)
        });
        all.map(|all| (all, piece)).map_err(|why| self.not_a_count(cell, subject, why))
    }

    fn not_a_count(&self, cell: &Cell, subject: Subject, why: NotACount) -> Diagnostic {
        let text = shorten(&cell.text);
        let pieces = self.request.vocabulary.pieces.iter().filter(|_| subject == Subject::Men);
        let units =
            [subject.to_string()].into_iter().chain(pieces.map(|piece| piece.words[0].clone()));
        let as_a_number = format!("Write it as a number of {}.", join_words(units, "or"));
        let (message, help) = match why {
            NotACount::Other => (format!("`{text}` is not a number of {subject}"), &*as_a_number),
            NotACount::Fraction => (format!("`{text}` is not a whole number"), "Round it."),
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
}
