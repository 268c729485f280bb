//! Making a game's units out of the rows of a spreadsheet, as its `muster` says.
//!
//! The units come out as text. `import` writes that text to a file and `from` parses it at once, so
//! the two cannot disagree.

mod fields;
mod text;
mod units;

use enfilade_grammar::tree::{Body, MUSTER, Member, MemberBody, Name, Recruitment};
use enfilade_grammar::{Diagnostic, Files, Remark, Span};
use enfilade_stdlib::library::{LibraryName, LibraryType};

pub(crate) use fields::ROW_WORDS;
pub use text::{Line, quoted, row_numbers};

use crate::Rules;
use enfilade_grammar::suggest::{closest, quoted_list};
use enfilade_spreadsheet::{
    Cell, Contents, LEVELS, Omission, Request, Row, Spreadsheet, Subject, key,
};

/// The armies that a game's `muster` made from a spreadsheet.
#[derive(Debug)]
pub struct Mustered {
    pub contents: Contents,
    pub armies: Vec<Army>,
    pub warnings: Vec<Diagnostic>,
}

/// The units that one side draws from a spreadsheet, and the totals of their rows.
#[derive(Debug)]
pub struct Army {
    pub side: String,
    /// What the first of its rows calls the side.
    pub written: String,
    /// The rows of this side, with any that the game could make nothing of.
    pub rows: usize,
    pub men: u64,
    pub guns: u64,
    pub units: Vec<Unit>,
}

/// A unit or a command that was made from rows of a spreadsheet.
#[derive(Debug)]
pub struct Unit {
    pub title: String,
    pub kind: String,
    /// As they are written between its brackets.
    pub fields: String,
    /// The cell that names it.
    pub origin: Span,
    /// The rows that it was made from, counted from one. A command has none.
    pub rows: Vec<usize>,
    pub men: u64,
    pub guns: u64,
    pub subordinates: Vec<Unit>,
}

/// A side that a scenario draws from the sheet, with the title that it gives it.
pub type Taker<'a> = (&'a Name, Option<&'a str>);

/// Reads `document` into `files`, and musters it under `rules`.
pub fn muster(
    rules: &Rules,
    files: &mut Files,
    document: &Spreadsheet,
    request: Request,
    takers: &[Taker],
) -> Result<Mustered, Vec<Diagnostic>> {
    let Some(Body::Muster(lines)) = rules.own("muster", MUSTER).map(|it| &rules.items[it].body)
    else {
        let message = "These rules have no `muster`, so they cannot make units from a spreadsheet";
        let help = "Add one, such as `muster { infantry: Regiment(men: men) }`.";
        let error = Diagnostic::error("no-muster", message).help(help);
        return Err(vec![
            takers.iter().take(1).fold(error, |error, (side, _)| error.at(side.span)),
        ]);
    };
    let mut contents = document.read(request, files).map_err(first_few)?;
    let troops = std::mem::take(&mut contents.troops);
    let mut muster = Muster { rules, lines, request, contents, errors: Vec::new(), units: 0 };
    muster.refuse_sides_as_headings();
    let mut armies = Vec::new();
    for (side, rows) in muster.sides(&troops, takers) {
        let men = rows.iter().filter_map(|it| it.men).sum();
        let guns = rows.iter().map(|it| it.guns).sum();
        let written = rows.first().map(|row| row.side.text.clone()).unwrap_or_default();
        armies.push(Army { side, written, rows: rows.len(), men, guns, units: muster.army(rows) });
    }
    let Muster { mut contents, errors, .. } = muster;
    if !errors.is_empty() {
        return Err(first_few(errors));
    }
    contents.omissions.sort_by_key(|omission| omission.cell.row);
    let unasked = contents.omissions.iter().filter(|omission| !omission.was_asked_for);
    let warnings = unasked.map(|Omission { cell, reason, .. }| {
        let name = enfilade_grammar::shorten(&cell.text);
        Diagnostic::warning("row-left-out", cell.says(&format!("`{name}` is left out: {reason}")))
            .at(cell.span)
            .help(
                Remark::from("If that is as it should be, ")
                    .then(request.to_leave_out(&name))
                    .then("."),
            )
    });
    let warnings = [first_few(warnings.collect()), first_few(contents.doubts.clone())].concat();
    Ok(Mustered { warnings, contents, armies })
}

/// One slip in a column is likely to be in hundreds of its cells.
pub fn first_few(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    const SHOWN: usize = 10;
    found.sort_by_key(Diagnostic::span);
    found.dedup();
    if let Some(others) = found.len().checked_sub(SHOWN).filter(|&others| others > 0) {
        found.truncate(SHOWN);
        found[SHOWN - 1].notes.push(format!("After this, there are {others} more.").into());
    }
    found
}

struct Muster<'a> {
    rules: &'a Rules,
    lines: &'a [Member],
    request: Request<'a>,
    contents: Contents,
    errors: Vec<Diagnostic>,
    units: usize,
}

impl<'a> Muster<'a> {
    /// Each line for an arm or a level, with its name.
    fn recruitments(&self) -> impl Iterator<Item = (&'a str, &'a Recruitment)> + use<'a> {
        self.lines.iter().filter_map(|member| match &member.body {
            MemberBody::Recruitment(line) => Some((member.name.text.as_str(), &**line)),
            _ => None,
        })
    }

    fn members_of(&self, keyword: &str, name: &str) -> &'a [Member] {
        let item = self.rules.own(keyword, name).map(|item| &self.rules.items[item]);
        item.and_then(|item| item.body.members()).map_or(&[], Vec::as_slice)
    }

    /// With `Union` above some rows and `Confederate` above others, all would join one side.
    fn refuse_sides_as_headings(&mut self) {
        if self.contents.used.get(&Subject::Side).is_some_and(|headings| !headings.is_empty()) {
            return;
        }
        let sides = self.members_of("enum", LibraryType::Side.name());
        let unasked = self.contents.omissions.iter().filter(|omission| !omission.was_asked_for);
        let headings = unasked
            .map(|omission| &omission.cell)
            .filter(|cell| sides.iter().any(|side| is_called(side, &key(&cell.text))));
        self.errors.extend(headings.map(|cell| {
            let message = cell.says("this names a side, but the sheet has no column for `side`");
            Diagnostic::error("missing-column", message)
                .at(cell.span)
                .help("Add one, and move the name there. A blank in it means the side above.")
        }));
    }

    /// The rows of each side that has any.
    fn sides<'r>(&mut self, rows: &'r [Row], takers: &[Taker]) -> Vec<(String, Vec<&'r Row>)> {
        if !self.contents.used.contains_key(&Subject::Side)
            && let [(only, _)] = takers
        {
            return vec![(only.text.clone(), rows.iter().collect())];
        }
        let cases = self.members_of("enum", LibraryType::Side.name());
        let mut sides: Vec<_> =
            cases.iter().map(|case| (case.name.text.clone(), Vec::new())).collect();
        for row in rows {
            let word = key(&row.side.text);
            let taker = takers.iter().find(|(_, title)| title.is_some_and(|it| key(it) == word));
            let is_taker =
                |case: &Member| taker.is_some_and(|(side, _)| side.text == case.name.text);
            match cases.iter().position(|case| is_called(case, &word) || is_taker(case)) {
                Some(side) => sides[side].1.push(row),
                None => {
                    self.unknown(&row.side, Subject::Side, cases.iter().map(|it| &*it.name.text))
                }
            }
        }
        sides.retain(|(_, rows)| !rows.is_empty());
        sides
    }

    fn line_for(&mut self, row: &Row) -> Option<(&'a str, &'a Recruitment)> {
        let arms = || self.recruitments().filter(|(name, _)| !LEVELS.contains(name));
        let wanted = key(&row.arm.text);
        let found = arms().find(|(name, _)| key(name) == wanted);
        if found.is_none() {
            let names: Vec<&str> = arms().map(|(name, _)| name).collect();
            self.unknown(&row.arm, Subject::Arm, names);
        }
        found
    }

    /// Reports a word that the game does not have, the first time that it is met.
    fn unknown<'w>(
        &mut self,
        cell: &Cell,
        subject: Subject,
        known: impl IntoIterator<Item = &'w str>,
    ) {
        let known: Vec<&str> = known.into_iter().collect();
        let guess =
            closest(&cell.text, known.iter().copied()).or(known.first().copied()).unwrap_or("WORD");
        if cell.text.is_empty() {
            return self.blank(cell, subject, guess);
        }
        let message = format!("these rules have no {subject} called `{}`", cell.text);
        if !self.has_reported(&message) {
            let error = Diagnostic::error("unknown-word", cell.says(&message)).at(cell.span);
            let error = match known.is_empty() {
                true => error,
                false => {
                    error.note(format!("They have {}.", quoted_list(known.iter().copied(), "and")))
                }
            };
            let advice = self.request.to_translate(&cell.text, guess);
            let help = Remark::from("To take it for one that they have, ").then(advice).then(".");
            self.errors.push(error.help(help));
        }
    }

    fn blank(&mut self, cell: &Cell, subject: Subject, example: &str) {
        let default = self.request.to_give_default(subject, example);
        if self.contents.used.contains_key(&subject) {
            let error =
                Diagnostic::error("blank-cell", cell.says(&format!("`{subject}` is blank")));
            let help = Remark::from("Fill it in or, for every blank, ").then(default).then(".");
            return self.errors.push(error.at(cell.span).help(help));
        }
        let message = format!("`{}` has no column for `{subject}`", self.contents.name);
        if !self.has_reported(&message) {
            let column = self.request.to_pick_column(subject);
            let help = Remark::from("If it has another heading, ").then(column);
            let help = help.then(". If every row is alike, ").then(default).then(".");
            self.errors.push(
                Diagnostic::error("missing-column", message).at(self.contents.headings).help(help),
            );
        }
    }

    /// Only so many are searched, since only the first few are shown.
    fn has_reported(&self, message: &str) -> bool {
        self.errors.iter().take(100).any(|error| error.message.ends_with(message))
    }
}

/// Whether the name or the title of a case comes to `word`.
fn is_called(case: &Member, word: &str) -> bool {
    key(&case.name.text) == word || case.about.title.as_ref().is_some_and(|it| key(it) == word)
}
