//! Finding the row of headings, and which columns say what.

use std::fmt;

use enfilade_grammar::suggest::{guess_or_list, quoted_list};
use enfilade_grammar::tree::{ColumnChoice, Name};
use enfilade_grammar::{Diagnostic, Remark, shorten};
use indexmap::IndexMap;

use super::grid::{Grid, Sheet, letters};
use super::{Request, about, key};

/// The levels of command, from the top.
pub const LEVELS: [&str; 4] = ["army", "corps", "division", "brigade"];

/// What a column of a sheet can say about the troops in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Name,
    Arm,
    Men,
    Guns,
    Quality,
    Weapon,
    Side,
    /// One of [`LEVELS`].
    Command(usize),
    Parent,
    /// Of a row that is itself a command.
    Level,
    /// What `Parent` calls a row, in place of its name.
    Id,
}

/// The headings by which each is known. The first is its own name, and the earliest is preferred.
const HEADINGS: [(Subject, &[&str]); 14] = [
    (Subject::Name, &["name", "unit", "regiment"]),
    (Subject::Arm, &["arm", "type", "branch"]),
    (Subject::Men, &["men", "strength"]),
    (Subject::Guns, &["guns"]),
    (Subject::Quality, &["quality", "grade"]),
    (Subject::Weapon, &["weapon", "weapons"]),
    (Subject::Side, &["side"]),
    (Subject::Command(0), &[LEVELS[0]]),
    (Subject::Command(1), &[LEVELS[1]]),
    (Subject::Command(2), &[LEVELS[2]]),
    (Subject::Command(3), &[LEVELS[3]]),
    (Subject::Parent, &["parent"]),
    (Subject::Level, &["level"]),
    (Subject::Id, &["id"]),
];

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let known = HEADINGS.iter().find(|(subject, _)| subject == self);
        f.write_str(known.map_or("", |(_, headings)| headings[0]))
    }
}

/// Which columns of a sheet hold each subject, and which row has their headings.
#[derive(Default)]
pub struct Columns {
    pub heading_row: usize,
    pub places: IndexMap<Subject, Vec<usize>>,
    pub defaults: IndexMap<Subject, String>,
}

impl Columns {
    pub fn of(&self, subject: Subject) -> &[usize] {
        self.places.get(&subject).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, subject: Subject) -> bool {
        self.places.contains_key(&subject) || self.defaults.contains_key(&subject)
    }
}

/// The first of the rows with the most headings that are known, and how many those are.
pub fn heading_row(grid: &Grid, request: Request) -> Option<(usize, usize)> {
    /// Room for any title and preamble.
    const SEARCHED: usize = 100;
    let chosen = request.reading.columns.iter().flat_map(|choice| choice.headings.iter().flatten());
    let usual = HEADINGS.iter().flat_map(|(_, headings)| *headings).map(|heading| key(heading));
    let known: indexmap::IndexSet<String> = usual.chain(chosen.map(|it| key(&it.text))).collect();
    let score = |cells: &Vec<String>| {
        let found = cells.iter().filter_map(|cell| known.get_index_of(&key(cell)));
        found.collect::<indexmap::IndexSet<_>>().len()
    };
    let scores = grid.rows.iter().take(SEARCHED).map(score).enumerate();
    scores.rev().max_by_key(|&(_, score)| score).filter(|&(_, score)| score > 0)
}

pub fn no_troops(name: &str) -> Diagnostic {
    Diagnostic::error("no-troops", format!("`{name}` has no troops in it"))
        .help("It needs a row of headings, such as `name, arm, men`, and then a row for each unit.")
}

pub fn has_troops(grid: &Grid, request: Request) -> bool {
    heading_row(grid, request).is_some_and(|(row, _)| place(grid, row, request).is_ok())
}

pub fn find(sheet: &Sheet, request: Request) -> Result<Columns, Vec<Diagnostic>> {
    let grid = &sheet.grid;
    let widest = || (0..grid.rows.len()).rev().max_by_key(|&row| grid.rows[row].len());
    let Some(row) = heading_row(grid, request).map(|(row, _)| row).or_else(widest) else {
        return Err(vec![no_troops(&grid.name)]);
    };
    let errors =
        |errors: Vec<Diagnostic>| errors.into_iter().map(|it| it.at(sheet.lines[row])).collect();
    place(grid, row, request).map_err(errors)
}

fn place(grid: &Grid, heading_row: usize, request: Request) -> Result<Columns, Vec<Diagnostic>> {
    let headings = Headings { written: &grid.rows[heading_row], row: heading_row };
    let (mut columns, mut errors) = (Columns { heading_row, ..Columns::default() }, Vec::new());
    for choice in &request.reading.columns {
        errors.extend(choose(&mut columns, choice, &headings).err());
    }
    let chosen: Vec<usize> = columns.places.values().flatten().copied().collect();
    for (subject, usual) in HEADINGS {
        let is_chosen =
            |choice: &ColumnChoice| choice.subject.text == usual[0] && !choice.headings.is_empty();
        if request.reading.columns.iter().any(is_chosen) {
            continue;
        }
        match usual.iter().find_map(|heading| headings.find(heading).transpose()) {
            Some(Ok(place)) if !chosen.contains(&place) => {
                drop(columns.places.insert(subject, vec![place]))
            }
            Some(Err(error)) => errors.push(error),
            _ => {}
        }
    }
    if !columns.has(Subject::Side)
        && let Some(army) = columns.places.shift_remove(&Subject::Command(0))
    {
        columns.places.insert(Subject::Side, army);
    }
    if (0..LEVELS.len()).any(|level| columns.has(Subject::Command(level))) {
        columns.places.shift_remove(&Subject::Parent);
    }
    if !columns.has(Subject::Parent) {
        columns.places.retain(|subject, _| ![Subject::Level, Subject::Id].contains(subject));
    }
    let missing = |subject: Subject| {
        let message = format!("`{}` has no column for `{subject}`", grid.name);
        let help = Remark::from("If it has another heading, ")
            .then(request.to_pick_column(subject))
            .then(".");
        let all = quoted_list(headings.all(), "and");
        Diagnostic::error("missing-column", message)
            .note(format!("The headings are {all}."))
            .help(help)
    };
    if errors.is_empty() {
        errors.extend(columns.of(Subject::Name).is_empty().then(|| missing(Subject::Name)));
        errors.extend(
            (!columns.has(Subject::Men) && !columns.has(Subject::Guns))
                .then(|| missing(Subject::Men)),
        );
    }
    if errors.is_empty() { Ok(columns) } else { Err(errors) }
}

fn choose(
    columns: &mut Columns,
    choice: &ColumnChoice,
    headings: &Headings,
) -> Result<(), Diagnostic> {
    let name = &choice.subject;
    let refuse = |message: String, help: Option<Remark>| {
        Err(about(name, Diagnostic::error("wrong-column", message).maybe_help(help)))
    };
    let Some(&(subject, _)) = HEADINGS.iter().find(|(_, usual)| usual[0] == name.text) else {
        let help = guess_or_list(&name.text, HEADINGS.iter().map(|(_, usual)| usual[0]));
        return refuse(format!("`{}` is not something that a column can say", name.text), help);
    };
    let mut places = Vec::new();
    for [first, last] in &choice.headings {
        let (first, last) = (headings.named(first)?, headings.named(last)?);
        for place in first.min(last)..=first.max(last) {
            if places.contains(&place) {
                let message = format!("Column {} would count twice in `{subject}`", letters(place));
                return refuse(message, Some("Name it once.".into()));
            }
            places.push(place);
        }
    }
    let default = choice.default.as_ref().map(|default| default.text.clone());
    if (!places.is_empty() && columns.places.insert(subject, places).is_some())
        || default.is_some_and(|default| columns.defaults.insert(subject, default).is_some())
    {
        return refuse(format!("`{subject}` is given twice"), Some("Keep one.".into()));
    }
    Ok(())
}

struct Headings<'a> {
    written: &'a [String],
    row: usize,
}

impl Headings<'_> {
    fn all(&self) -> impl Iterator<Item = &str> + Clone {
        self.written.iter().map(String::as_str).filter(|it| !it.is_empty() && shorten(it) == *it)
    }

    fn find(&self, heading: &str) -> Result<Option<usize>, Diagnostic> {
        let wanted = key(heading);
        let mut places = (0..self.written.len()).filter(|&at| key(&self.written[at]) == wanted);
        match (places.next(), places.next()) {
            (Some(first), Some(second)) => {
                let (row, first, second) = (self.row + 1, letters(first), letters(second));
                let message =
                    format!("Row {row}: columns {first} and {second} are both headed `{heading}`");
                Err(Diagnostic::error("wrong-column", message).help("Give one another heading."))
            }
            (only, _) => Ok(only),
        }
    }

    fn named(&self, heading: &Name) -> Result<usize, Diagnostic> {
        self.find(&heading.text)?.ok_or_else(|| {
            let message = format!("No column is headed `{}`", heading.text);
            let help = guess_or_list(&heading.text, self.all());
            about(heading, Diagnostic::error("missing-column", message).maybe_help(help))
        })
    }
}
