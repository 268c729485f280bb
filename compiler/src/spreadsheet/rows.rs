//! Reading each row below the headings. Every one is accounted for.

use enfilade_grammar::{Diagnostic, Span, shorten};
use indexmap::IndexMap;

use super::chain::{self, Link};
use super::columns::{Columns, LEVELS, Subject};
use super::grid::{Cell, Sheet};
use super::numbers::{NotACount, count, doubtful_marks};
use super::{Request, about, key};
use crate::limits::{CELL_CHARACTERS, ROW_STRENGTH};

/// What a sheet holds.
#[derive(Debug)]
pub struct Roll {
    pub name: String,
    pub headings: Span,
    pub troops: Vec<Row>,
    /// The rows that only name a command.
    pub commands: usize,
    pub omissions: Vec<Omission>,
    /// Warnings about rows that are read all the same.
    pub doubts: Vec<Diagnostic>,
    /// The headings that were read for each subject. One that has only a default has none.
    pub used: IndexMap<Subject, Vec<String>>,
    pub unused: Vec<String>,
}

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

/// A row that makes no unit.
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
        let (cell, reason) = (self.name.clone(), reason.to_owned());
        Omission { cell, reason, men: self.men.unwrap_or(0), guns: self.guns, was_asked_for }
    }
}

pub struct Reader<'a> {
    pub sheet: &'a Sheet,
    pub columns: &'a Columns,
    pub request: Request<'a>,
    pub errors: Vec<Diagnostic>,
    synonyms: IndexMap<String, &'a str>,
    /// For each column, the marks that may be its decimal point.
    doubtful: IndexMap<usize, Vec<char>>,
}

pub fn read(sheet: &Sheet, columns: &Columns, request: Request) -> Result<Roll, Vec<Diagnostic>> {
    let mut reader = Reader::new(sheet, columns, request);
    let (cells, top) = (&sheet.grid.rows, columns.heading_row);
    // The headings may come again at the top of each page.
    let filled =
        (top + 1..cells.len()).filter(|&row| !cells[row].is_empty() && cells[row] != cells[top]);
    let filled: Vec<usize> = filled.collect();
    let usual_width = filled.iter().filter_map(|&row| sheet.grid.widths.get(row)).min().copied();
    let mut wanted_out: IndexMap<String, bool> =
        request.reading.left_out.iter().map(|name| (key(&name.text), false)).collect();
    let mut is_wanted_out =
        |text: &str| wanted_out.get_mut(&key(text)).map(|was_used| *was_used = true).is_some();

    let (mut rows, mut omissions) = (Vec::new(), Vec::new());
    let mut faults = IndexMap::new();
    for row in filled {
        if let Some((cell, reason)) = reader.reason_to_pass_over(row) {
            let was_asked_for = is_wanted_out(&cell.text);
            omissions.push(Omission {
                cell,
                reason: reason.into(),
                men: 0,
                guns: 0,
                was_asked_for,
            });
            continue;
        }
        reader.check_width(row, usual_width.unwrap_or(0));
        rows.push(reader.row(row));
        // They count only if the row turns out to be wanted.
        faults.insert(row, std::mem::take(&mut reader.errors));
    }
    let all = rows.len();
    let mut troops = chain::link(&mut reader, rows, &mut omissions);
    let commands = all
        - troops.len()
        - omissions.iter().filter(|it| faults.contains_key(&it.cell.row)).count();
    troops.retain(|row| {
        let commands = row.chain.iter().flatten().map(|link| &link.name);
        let names = [&row.name, &row.side, &row.arm].into_iter().chain(commands);
        let is_out = names.filter(|name| is_wanted_out(&name.text)).count() > 0;
        if is_out {
            faults.swap_remove(&row.name.row);
            omissions.push(row.omitted("as asked", true));
        }
        !is_out
    });
    for omission in omissions.iter_mut().filter(|omission| !omission.was_asked_for) {
        omission.was_asked_for = is_wanted_out(&omission.cell.text);
    }

    let doubts = super::doubts::find(&reader, &troops);
    let mut errors: Vec<Diagnostic> = faults.into_values().flatten().chain(reader.errors).collect();
    errors.extend(troops.iter().filter(|row| row.name.text.is_empty()).map(|row| {
        Diagnostic::error("blank-cell", row.name.says("these troops have no name"))
            .at(row.name.span)
            .help("Give them one. If the row is a total, write `Total` as its name.")
    }));
    errors.extend(
        request.reading.left_out.iter().filter(|name| !wanted_out[&key(&name.text)]).map(|name| {
            let message = format!(
                "No row, command, arm or side in `{}` is called `{}`",
                sheet.grid.name, name.text
            );
            about(
                name,
                Diagnostic::error("nothing-to-leave-out", message).help("Check the spelling."),
            )
        }),
    );
    if errors.is_empty() && troops.is_empty() {
        errors.push(no_troops(&sheet.grid.name));
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let heading = |&column: &usize| sheet.cell(top, column).text;
    let subjects = columns.places.keys().chain(columns.defaults.keys());
    let used = subjects.map(|&it| (it, columns.of(it).iter().map(heading).collect())).collect();
    let unused =
        (0..cells[top].len()).filter(|at| !columns.places.values().any(|all| all.contains(at)));
    let unused = unused.map(|at| heading(&at)).filter(|heading| !heading.is_empty()).collect();
    let (name, headings) = (sheet.grid.name.clone(), sheet.lines[top]);
    Ok(Roll { name, headings, troops, commands, omissions, doubts, used, unused })
}

pub fn no_troops(name: &str) -> Diagnostic {
    Diagnostic::error("no-troops", format!("`{name}` has no troops in it"))
        .help("It needs a row of headings, such as `name, arm, men`, and then a row for each unit.")
}

impl<'a> Reader<'a> {
    fn new(sheet: &'a Sheet, columns: &'a Columns, request: Request<'a>) -> Self {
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

    fn reason_to_pass_over(&self, row: usize) -> Option<(Cell, &'static str)> {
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
    fn check_width(&mut self, row: usize, usual: usize) {
        let grid = &self.sheet.grid;
        let Some(delimiter) = grid.delimiter else { return };
        let (width, headings) = (grid.widths[row], grid.widths[self.columns.heading_row]);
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

    fn row(&mut self, row: usize) -> Row {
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
