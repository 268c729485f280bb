//! Making a game's units out of the rows of a spreadsheet, as its `muster` says.
//!
//! The units come out as text. `import` writes that text to a file and `from` parses it at once, so
//! the two cannot disagree.

mod fields;
mod text;
mod units;
mod vocabulary;
mod words;

use enfilade_grammar::tree::{Body, MUSTER, Member, MemberBody, Name, Recruitment};
use enfilade_grammar::{Diagnostic, Files, Remark, Span};
use indexmap::{IndexMap, IndexSet};

pub(crate) use fields::ROW_WORDS;
pub use text::{Line, quoted, row_numbers};

use crate::Rules;
use enfilade_spreadsheet::{
    Contents, LEVELS, Omission, Request, Row, Spreadsheet, Subject, Survey, key,
};
use words::{Known, Unknown};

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
    /// The rows that its units were made from. Those that were left out count in none of these.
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

/// Reads `document` into `files`, and musters it under `rules`. It goes on after an error, so that
/// `survey` gets every question at once.
pub fn muster(
    rules: &Rules,
    files: &mut Files,
    document: &Spreadsheet,
    request: Request,
    takers: &[Taker],
    survey: &mut Survey,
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
    let vocabulary = vocabulary::of(rules, lines, takers);
    // Only a save of version 1 holds a spreadsheet.
    let request = match rules.is_saved {
        true => Request { as_first_released: true, ..request },
        false => Request { vocabulary: &vocabulary, ..request },
    };
    let mut contents = document.read(request, files, survey).map_err(|error| vec![error])?;
    let troops = std::mem::take(&mut contents.troops);
    let (unknown, understood) = Default::default();
    let mut muster =
        Muster { rules, lines, request, contents, survey, unknown, understood, units: 0 };
    muster.refuse_sides_as_headings(&vocabulary.sides);
    if !muster.contents.used.contains_key(&Subject::Arm) && muster.arms().count() != 1 {
        muster.missing_column(Subject::Arm, &muster.words_for_arms());
    }
    let mut armies = Vec::new();
    for (side, rows) in muster.sides(&troops, takers, &vocabulary.sides) {
        let written = rows.first().map(|row| row.side.text.clone()).unwrap_or_default();
        let mut army = Army { side, written, rows: 0, men: 0, guns: 0, units: muster.army(rows) };
        army.add_up();
        armies.push(army);
    }
    muster.ask_about_unknown_words();
    let mut contents = muster.contents;
    if !contents.errors.is_empty() {
        return Err(first_few(contents.errors));
    }
    contents.omissions.sort_by_key(|omission| omission.cell.span);
    let unexpected = contents.omissions.iter().filter(|omission| !omission.is_expected);
    let warnings = unexpected.map(|Omission { cell, reason, .. }| {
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

impl Army {
    fn add_up(&mut self) {
        let units = Vec::from_iter(self.lines().into_iter().filter_map(|line| line.unit));
        let rows = IndexSet::<_>::from_iter(units.iter().flat_map(|unit| &unit.rows)).len();
        let (men, guns) =
            (units.iter().map(|it| it.men).sum(), units.iter().map(|it| it.guns).sum());
        (self.rows, self.men, self.guns) = (rows, men, guns);
    }
}

/// The first few of each kind, since one slip in a column is likely to be in hundreds of its cells.
/// Each unknown word is told of once, and needs an answer of its own.
pub fn first_few(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    const SHOWN: usize = 10;
    found.sort_by_key(Diagnostic::span);
    found.dedup();
    let mut kinds = IndexMap::<_, Vec<Diagnostic>>::new();
    found.into_iter().for_each(|one| kinds.entry(one.code).or_default().push(one));
    for (_, kind) in
        kinds.iter_mut().filter(|(code, all)| **code != "unknown-word" && all.len() > SHOWN)
    {
        let others = kind.split_off(SHOWN).len();
        kind[SHOWN - 1].notes.push(format!("After this, there are {others} more.").into());
    }
    let mut shown: Vec<_> = kinds.into_values().flatten().collect();
    shown.sort_by_key(Diagnostic::span);
    shown
}

struct Muster<'a> {
    rules: &'a Rules,
    lines: &'a [Member],
    request: Request<'a>,
    contents: Contents,
    survey: &'a mut Survey,
    unknown: IndexMap<(Subject, String), Unknown>,
    /// The columns in which some word was known.
    understood: IndexSet<Subject>,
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

    fn arms(&self) -> impl Iterator<Item = (&'a str, &'a Recruitment)> + use<'a> {
        self.recruitments().filter(|(name, _)| !LEVELS.contains(name))
    }

    fn words_for_arms(&self) -> Known {
        let lines = vocabulary::translations(self.lines, "arm");
        let others = lines.flat_map(|line| {
            line.words.iter().map(|word| (word.text.as_str(), line.value.as_name()))
        });
        let others = others
            .filter_map(|(word, arm)| Some((word, self.arms().find(|it| Some(it.0) == arm)?.0)));
        // An arm of a variant's own goes before any word that the game took for another.
        let others = others.filter(|(word, _)| self.arms().all(|(arm, _)| key(arm) != key(word)));
        let all = self.arms().map(|(arm, _)| (arm, arm)).chain(others);
        all.map(|(word, arm)| (word.to_owned(), arm.to_owned())).collect()
    }

    /// With `Union` above some rows and `Confederate` above others, a default would put all on one side.
    fn refuse_sides_as_headings(&mut self, sides: &Known) {
        if self.contents.used.get(&Subject::Side).is_some_and(|headings| !headings.is_empty()) {
            return;
        }
        let unexpected = self.contents.omissions.iter().filter(|omission| !omission.is_expected);
        let is_a_side = |text: &str| sides.iter().any(|(word, _)| key(word) == key(text));
        let headings =
            unexpected.map(|omission| &omission.cell).filter(|cell| is_a_side(&cell.text));
        self.contents.errors.extend(headings.filter(|_| !self.request.as_first_released).map(
            |cell| {
                let message =
                    cell.says("this names a side, but the sheet has no column for `side`");
                Diagnostic::error("missing-column", message)
                    .at(cell.span)
                    .help("Add one, and move the name there. A blank in it means the side above.")
            },
        ));
    }

    /// The rows of each side that has any. Those of no known side come last, so that they are checked too.
    fn sides<'r>(
        &mut self,
        rows: &'r [Row],
        takers: &[Taker],
        known: &Known,
    ) -> Vec<(String, Vec<&'r Row>)> {
        if !self.contents.used.contains_key(&Subject::Side) {
            if let [(only, _)] = takers {
                return vec![(only.text.clone(), rows.iter().collect())];
            }
            self.missing_column(Subject::Side, known);
        }
        let mut sides: IndexMap<String, Vec<&Row>> =
            known.iter().map(|it| (it.1.clone(), Vec::new())).collect();
        for row in rows {
            let word = key(&row.side.text);
            let side = match known.iter().find(|(known, _)| key(known) == word) {
                _ if word.is_empty() => {
                    self.blank(row, &row.side, Subject::Side, known);
                    None
                }
                Some((_, side)) => Some(side.clone()),
                None => self
                    .request
                    .vocabulary
                    .side(&word)
                    .map(str::to_owned)
                    .or_else(|| self.look_up(&row.side, Subject::Side, known)),
            };
            self.understood.extend(side.as_ref().map(|_| Subject::Side));
            sides.entry(side.unwrap_or_default()).or_default().push(row);
        }
        sides.into_iter().filter(|(_, rows)| !rows.is_empty()).collect()
    }

    fn line_for(&mut self, row: &Row, known: &Known) -> Option<(&'a str, &'a Recruitment)> {
        let arm = match row.arm.text.is_empty() {
            true if self.arms().count() == 1 && !self.contents.used.contains_key(&Subject::Arm) => {
                return self.arms().next();
            }
            true => {
                self.blank(row, &row.arm, Subject::Arm, known);
                None
            }
            false => self.look_up(&row.arm, Subject::Arm, known),
        };
        let found = self.arms().find(|(name, _)| Some(*name) == arm.as_deref());
        if found.is_none() {
            self.check_words_for_any_arm(row);
        }
        found
    }
}
