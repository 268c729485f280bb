//! Finding which columns say what.

use enfilade_grammar::suggest::{guess_or_list, quoted_list};
use enfilade_grammar::tree::{ColumnChoice, Name};
use enfilade_grammar::{Diagnostic, Remark, shorten};
use indexmap::{IndexMap, IndexSet};

use super::grid::{Grid, letters};
use super::headings::{heading_row, is_a_number};
use super::limits::ROWS_SHOWN;
use super::subjects::{HEADINGS, LEVELS, Subject, headed, level_called};
use super::survey::{ColumnSeen, Need};
use super::{NONE, Request, about, key};

/// Which columns of a sheet hold each subject, and which row has their headings.
#[derive(Default)]
pub struct Columns {
    pub heading_row: usize,
    pub places: IndexMap<Subject, Vec<usize>>,
    pub defaults: IndexMap<Subject, String>,
    /// For each column that counts figures or the like, the men in one.
    pub pieces: IndexMap<usize, u64>,
    /// The subjects whose columns the author has named, or said not to read.
    pub chosen: IndexSet<Subject>,
    /// The subjects that cannot be read until one of `errors` is mended.
    pub wanting: IndexSet<Subject>,
    pub errors: Vec<Diagnostic>,
    pub needs: Vec<Need>,
}

impl Columns {
    pub fn of(&self, subject: Subject) -> &[usize] {
        self.places.get(&subject).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, subject: Subject) -> bool {
        self.places.contains_key(&subject) || self.defaults.contains_key(&subject)
    }

    pub fn subject_of(&self, column: usize) -> Option<Subject> {
        self.places.iter().find(|(_, all)| all.contains(&column)).map(|(subject, _)| *subject)
    }

    /// Whether the sheet lists units, though it may have a slip. A summary, or a list of generals, does not.
    pub fn promise_troops(&self, grid: &Grid) -> bool {
        let has = |subject| self.places.contains_key(&subject) || self.is_twice(subject, grid);
        let has_numbers = || below(grid, self.heading_row).flatten().any(|cell| is_a_number(cell));
        let has_strength = has(Subject::Men) || has(Subject::Guns);
        let is_of_brigades = |&at: &usize| level_called(grid.text(self.heading_row, at)).is_some();
        let is_a_summary = self.of(Subject::Name).iter().any(is_of_brigades)
            && !self.chosen.contains(&Subject::Name)
            && !self.has(Subject::Arm);
        if is_a_summary {
            return false;
        }
        self.errors.is_empty()
            || (has(Subject::Name) && (has_strength || has(Subject::Arm)))
            || (has(Subject::Arm) && has_strength && self.places.len() > 3 && has_numbers())
    }

    fn is_twice(&self, subject: Subject, grid: &Grid) -> bool {
        self.wanting.contains(&subject)
            && grid.rows[self.heading_row].iter().any(|it| headed(it) == Some(subject))
    }

    pub fn seen(&self, grid: &Grid) -> Vec<ColumnSeen> {
        const SAMPLES: usize = 5;
        let headings = grid.rows[self.heading_row].iter().enumerate();
        let seen = headings.filter(|(_, heading)| !heading.is_empty()).map(|(column, heading)| {
            let cells = below(grid, self.heading_row).filter_map(|cells| cells.get(column));
            let texts: IndexSet<&String> = cells.filter(|text| !text.is_empty()).collect();
            ColumnSeen {
                sheet: grid.tab.clone(),
                letter: letters(column),
                heading: heading.clone(),
                subject: self.subject_of(column).map(|subject| subject.to_string()),
                samples: texts
                    .into_iter()
                    .take(SAMPLES)
                    .map(|it| shorten(it).to_string())
                    .collect(),
                heading_row: self.heading_row + 1,
                cells: (self.heading_row + 1..grid.rows.len())
                    .take(ROWS_SHOWN)
                    .map(|row| shorten(grid.text(row, column)))
                    .collect(),
            }
        });
        seen.collect()
    }
}

fn below(grid: &Grid, heading_row: usize) -> impl Iterator<Item = &Vec<String>> {
    grid.rows[heading_row + 1..].iter().filter(|cells| !cells.is_empty())
}

/// `None` if the sheet is empty.
pub fn find(grid: &Grid, request: Request) -> Option<Columns> {
    let widest = || (0..grid.rows.len()).rev().max_by_key(|&row| grid.rows[row].len());
    let heading_row = heading_row(grid, request).map(|(row, _)| row).or_else(widest)?;
    let columns = Columns { heading_row, ..Columns::default() };
    let mut finder = Finder { grid, written: &grid.rows[heading_row], request, columns };
    for choice in &request.reading.columns {
        let refusal = finder.choose(choice).err();
        finder.columns.errors.extend(refusal);
    }
    finder.take_usual_headings();
    finder.settle_the_chain();
    finder.demand(Subject::Name, !finder.columns.of(Subject::Name).is_empty());
    let has_strength = finder.columns.has(Subject::Men) || finder.columns.has(Subject::Guns);
    finder.demand(Subject::Men, has_strength);
    Some(finder.columns)
}

struct Finder<'a> {
    grid: &'a Grid,
    written: &'a [String],
    request: Request<'a>,
    columns: Columns,
}

impl Finder<'_> {
    fn choose(&mut self, choice: &ColumnChoice) -> Result<(), Diagnostic> {
        let name = &choice.subject;
        let refuse = |message: String, help: Option<Remark>| {
            Err(about(name, Diagnostic::error("wrong-column", message).maybe_help(help)))
        };
        let pieces = self.request.vocabulary;
        let usual = HEADINGS.iter().find(|(_, usual)| usual[0] == name.text).map(|it| it.0);
        let piece =
            pieces.piece(&name.text).filter(|_| usual.is_none() && choice.default.is_none());
        let Some(subject) = usual.or(piece.map(|_| Subject::Men)) else {
            let known = HEADINGS.iter().map(|(_, usual)| usual[0]);
            let known = known.chain(pieces.pieces.iter().map(|piece| piece.words[0].as_str()));
            let help = guess_or_list(&name.text, known);
            return refuse(format!("`{}` is not something that a column can say", name.text), help);
        };
        if !choice.headings.is_empty() {
            self.columns.chosen.insert(subject);
        }
        let places = self.places(choice, subject).inspect_err(|_| {
            self.columns.wanting.insert(subject);
        })?;
        self.columns
            .pieces
            .extend(piece.iter().flat_map(|it| places.iter().map(|&at| (at, it.men))));
        let default = choice.default.as_ref().map(|default| default.text.clone());
        if (!places.is_empty() && self.columns.places.insert(subject, places).is_some())
            || default.is_some_and(|it| self.columns.defaults.insert(subject, it).is_some())
        {
            return refuse(format!("`{subject}` is given twice"), Some("Keep one.".into()));
        }
        Ok(())
    }

    fn places(&self, choice: &ColumnChoice, subject: Subject) -> Result<Vec<usize>, Diagnostic> {
        let mut places = Vec::new();
        for [first, last] in &choice.headings {
            if key(&first.text) == NONE && self.headed_exactly(NONE)?.is_none() {
                continue;
            }
            let (first, last) = (self.named(first)?, self.named(last)?);
            for place in first.min(last)..=first.max(last) {
                if places.contains(&place) {
                    let letter = letters(place);
                    let message = format!("Column {letter} would count twice in `{subject}`");
                    let error = Diagnostic::error("wrong-column", message).help("Name it once.");
                    return Err(about(&choice.subject, error));
                }
                places.push(place);
            }
        }
        Ok(places)
    }

    fn take_usual_headings(&mut self) {
        for (subject, usual) in HEADINGS {
            if self.columns.chosen.contains(&subject) {
                continue;
            }
            let exact = usual.iter().find_map(|heading| self.headed_exactly(heading).transpose());
            match exact.or_else(|| self.headed_otherwise(subject).transpose()) {
                Some(Ok(place)) if self.columns.subject_of(place).is_none() => {
                    self.columns.places.insert(subject, vec![place]);
                }
                Some(Err(error)) => {
                    self.columns.wanting.insert(subject);
                    self.columns.errors.push(error);
                }
                _ => {}
            }
        }
        for &place in self.columns.places.get(&Subject::Men).into_iter().flatten() {
            if let Some(piece) = self.request.vocabulary.piece(&self.written[place]) {
                self.columns.pieces.entry(place).or_insert(piece.men);
            }
        }
    }

    /// A column of men is preferred to one of figures, since that has been rounded.
    fn headed_otherwise(&mut self, subject: Subject) -> Result<Option<usize>, Diagnostic> {
        let has_army = self.written.iter().any(|heading| key(heading) == LEVELS[0]);
        let is_said = subject == Subject::Side && (self.columns.has(subject) || has_army);
        if self.request.as_first_released || is_said {
            return Ok(None);
        }
        let free = (0..self.written.len()).filter(|&at| self.columns.subject_of(at).is_none());
        let (pieces, others): (Vec<_>, Vec<_>) =
            free.partition(|&at| self.request.vocabulary.piece(&self.written[at]).is_some());
        let mut places = others;
        places.retain(|&at| headed(&self.written[at]) == Some(subject));
        if places.is_empty() && subject == Subject::Men {
            places = pieces;
        }
        let [first, second, ..] = places[..] else { return Ok(places.first().copied()) };
        let choices = places.iter().map(|&at| self.written[at].clone()).collect();
        self.columns.needs.push(Need::Column { subject: subject.to_string(), choices });
        let [first, second] =
            [first, second].map(|at| format!("{} (`{}`)", letters(at), shorten(&self.written[at])));
        let message = format!("Columns {first} and {second} could each be `{subject}`");
        let help = Remark::from("To say which, ").then(self.request.to_pick_column(subject));
        Err(Diagnostic::error("wrong-column", message).help(help.then(".")))
    }

    fn settle_the_chain(&mut self) {
        let is_a_side = self.grid.tab.as_ref().is_some_and(|tab| self.request.side(tab).is_some());
        let columns = &mut self.columns;
        if !columns.has(Subject::Side)
            && !columns.chosen.contains(&Subject::Side)
            && !is_a_side
            && let Some(army) = columns.places.shift_remove(&Subject::Command(0))
        {
            columns.places.insert(Subject::Side, army);
        }
        let has_levels = (0..LEVELS.len()).any(|level| columns.has(Subject::Command(level)));
        if has_levels {
            columns.places.shift_remove(&Subject::Parent);
        }
        if !columns.has(Subject::Parent) {
            let rows = || below(self.grid, columns.heading_row);
            let mut levels =
                columns.of(Subject::Level).iter().flat_map(|&at| rows().map(move |it| it.get(at)));
            let marks_commands = !has_levels
                && !self.request.as_first_released
                && levels.any(|word| word.is_some_and(|word| level_called(word).is_some()));
            drop(levels);
            columns.places.shift_remove(&Subject::Id);
            columns.places.retain(|subject, _| *subject != Subject::Level || marks_commands);
        }
        self.name_rows_by_their_brigades();
    }

    /// In a game of brigades, a sheet may have one to a row, and no other names.
    fn name_rows_by_their_brigades(&mut self) {
        let brigade = Subject::Command(LEVELS.len() - 1);
        let columns = &mut self.columns;
        let &[at] = columns.of(brigade) else { return };
        let names =
            Vec::from_iter(below(self.grid, columns.heading_row).map(|cells| cells.get(at)));
        let is_one_to_a_row = names.iter().all(|name| name.is_some_and(|name| !name.is_empty()))
            && names.windows(2).all(|pair| pair[0] != pair[1]);
        let is_unnamed = !columns.has(Subject::Name) && !columns.wanting.contains(&Subject::Name);
        if is_one_to_a_row && is_unnamed && !self.request.as_first_released {
            columns.places.shift_remove(&brigade);
            columns.places.insert(Subject::Name, vec![at]);
        }
    }

    fn demand(&mut self, subject: Subject, is_found: bool) {
        if is_found || !self.columns.wanting.insert(subject) {
            return;
        }
        let message = format!("`{}` has no column for `{subject}`", self.grid.name);
        let help = Remark::from("If it has another heading, ");
        let error = Diagnostic::error("missing-column", message)
            .note(format!("The headings are {}.", quoted_list(self.headings(), "and")))
            .help(help.then(self.request.to_pick_column(subject)).then("."));
        self.columns.errors.push(error);
        let choices = self.headings().map(str::to_owned).collect();
        self.columns.needs.push(Need::Column { subject: subject.to_string(), choices });
    }

    fn headings(&self) -> impl Iterator<Item = &str> + Clone {
        self.written.iter().map(String::as_str).filter(|it| !it.is_empty() && shorten(it) == *it)
    }

    fn headed_exactly(&self, heading: &str) -> Result<Option<usize>, Diagnostic> {
        let wanted = key(heading);
        let mut places = (0..self.written.len()).filter(|&at| key(&self.written[at]) == wanted);
        match (places.next(), places.next()) {
            (Some(first), Some(second)) => {
                let row = self.columns.heading_row + 1;
                let (first, second) = (letters(first), letters(second));
                let message =
                    format!("Row {row}: columns {first} and {second} are both headed `{heading}`");
                let help = "Give one another heading or, for two tables side by side, move one below the other.";
                Err(Diagnostic::error("wrong-column", message).help(help))
            }
            (only, _) => Ok(only),
        }
    }

    fn named(&self, heading: &Name) -> Result<usize, Diagnostic> {
        self.headed_exactly(&heading.text)?.ok_or_else(|| {
            let message = format!("No column is headed `{}`", heading.text);
            let help = guess_or_list(&heading.text, self.headings());
            about(heading, Diagnostic::error("missing-column", message).maybe_help(help))
        })
    }
}
