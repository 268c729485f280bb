//! Matching a sheet's words with a game's, and asking about those that have no match.

use enfilade_grammar::suggest::{closest, quoted_list};
use enfilade_grammar::{Diagnostic, Remark, shorten};
use enfilade_spreadsheet::limits::UNKNOWN_WORDS;
use enfilade_spreadsheet::{Cell, Need, Row, Subject, abbreviates, key};
use indexmap::IndexSet;

use super::Muster;

/// The words that a game has for one column, each with what it means.
pub type Known = Vec<(String, String)>;

/// A word that the game does not have, where it is first met.
pub struct Unknown {
    cell: Cell,
    known: Known,
}

/// The one meaning that all the words which `fit` have.
fn only_meaning(known: &Known, fits: impl Fn(&str) -> bool) -> Option<&(String, String)> {
    let mut all = known.iter().filter(|(word, _)| fits(word));
    let first = all.next()?;
    all.all(|(_, meaning)| *meaning == first.1).then_some(first)
}

/// A word that is part of the sheet's or is nearly it, if there is just one. A 12-pounder is not nearly a 10-pounder.
fn guess<'k>(text: &str, known: &'k Known) -> Option<&'k str> {
    let text = key(text);
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    let has = |whole: &str, part: &str| format!(" {whole} ").contains(&format!(" {part} "));
    let is_near = |word: &str| {
        let word = key(word);
        digits(&word) == digits(&text)
            && (has(&text, &word) || has(&word, &text) || closest(&text, [word.as_str()]).is_some())
    };
    only_meaning(known, is_near).map(|(word, _)| word.as_str())
}

impl Muster<'_> {
    /// What the word in `cell` means. The last of the `known` that is written so stands.
    pub(super) fn look_up(
        &mut self,
        cell: &Cell,
        subject: Subject,
        known: &Known,
    ) -> Option<String> {
        let word = key(&cell.text);
        let written = |word: &str| known.iter().rfind(|(known, _)| key(known) == word);
        let exact = written(&word).or_else(|| written(word.trim_end_matches('.')));
        // A rifle is not short for a rifled musket, so the names of weapons are taken only in full.
        let short = || {
            only_meaning(known, |known| abbreviates(&word, known))
                .filter(|_| subject != Subject::Weapon)
        };
        let Some((full, meaning)) = exact.or_else(short) else {
            if self.unknown.len() < UNKNOWN_WORDS {
                self.unknown
                    .entry((subject, word))
                    .or_insert_with(|| Unknown { cell: cell.clone(), known: known.clone() });
            }
            return None;
        };
        if exact.is_none() {
            self.contents.remarks.insert(format!("`{}` is taken for {full}.", cell.text));
        }
        self.understood.insert(subject);
        Some(meaning.clone())
    }

    pub(super) fn ask_about_unknown_words(&mut self) {
        for ((subject, _), Unknown { cell, known }) in std::mem::take(&mut self.unknown) {
            let choices = choices(&known, subject);
            let (word, guess) = (shorten(&cell.text), guess(&cell.text, &known));
            let message = format!("these rules have no {subject} called `{word}`");
            let mut error = Diagnostic::error("unknown-word", cell.says(&message)).at(cell.span);
            error.notes.extend(listed(&choices));
            let lead = match guess {
                Some(guess) => format!("If it is `{guess}`, "),
                None => "To take it for one that they have, ".to_owned(),
            };
            let translation = self.request.to_translate(&word, guess.unwrap_or("WORD"));
            let mut help = Remark::from(lead).then(translation).then(".");
            let has_a_column = self.contents.used.get(&subject).is_some_and(|it| !it.is_empty());
            if has_a_column && !self.understood.contains(&subject) {
                let ignoring = self.request.to_ignore_column(subject);
                help = help.then(" To ignore the whole column, ").then(ignoring).then(".");
            } else if matches!(subject, Subject::Arm | Subject::Side) {
                help = help
                    .then(" To do without those rows, ")
                    .then(self.request.to_leave_out(&word))
                    .then(".");
            }
            self.contents.errors.push(error.help(help));
            let (subject, guess) = (subject.to_string(), guess.map(str::to_owned));
            self.survey.ask(Need::Meaning { subject, word: cell.text, choices, guess });
        }
    }

    /// Reports that `row` says nothing of `subject`. There are no `known` words for a number.
    pub(super) fn blank(&mut self, row: &Row, cell: &Cell, subject: Subject, known: &Known) {
        if !self.contents.used.contains_key(&subject) {
            return self.missing_column(subject, known);
        }
        if row.is_faulty {
            return;
        }
        let (name, choices) = (shorten(&row.name.text), choices(known, subject));
        let whose = if name.is_empty() { String::new() } else { format!(" for `{name}`") };
        let mut error =
            Diagnostic::error("blank-cell", cell.says(&format!("`{subject}` is blank{whose}")));
        error.notes.extend(listed(&choices));
        let mut help = Remark::from("Fill it in");
        if !name.is_empty() {
            help =
                help.then(" or, if the row is not troops, ").then(self.request.to_leave_out(&name));
        }
        let help = help.then(". For every blank, ").then(self.to_give_default(subject, known));
        self.contents.errors.push(error.at(cell.span).help(help.then(".")));
        self.survey.ask(Need::Default {
            subject: subject.to_string(),
            rows: vec![cell.row + 1],
            choices,
        });
    }

    pub(super) fn missing_column(&mut self, subject: Subject, known: &Known) {
        if !self.contents.wanting.insert(subject) {
            return;
        }
        let message = format!("`{}` has no column for `{subject}`", self.contents.name);
        let mut error = Diagnostic::error("missing-column", message).at(self.contents.headings);
        let choices = choices(known, subject);
        error.notes.extend(listed(&choices));
        let help =
            Remark::from("If it has another heading, ").then(self.request.to_pick_column(subject));
        let help =
            help.then(". If every row is alike, ").then(self.to_give_default(subject, known));
        self.contents.errors.push(error.help(help.then(".")));
        let (subject, headings) =
            (subject.to_string(), self.contents.unused.iter().cloned().collect());
        self.survey.ask(Need::Column { subject: subject.clone(), choices: headings });
        self.survey.ask(Need::Default { subject, rows: Vec::new(), choices });
    }

    fn to_give_default(&self, subject: Subject, known: &Known) -> Remark {
        self.request.to_give_default(subject, if known.is_empty() { "NUMBER" } else { "WORD" })
    }
}

/// A side or an arm is offered by its own name alone.
fn choices(known: &Known, subject: Subject) -> Vec<String> {
    let is_named = matches!(subject, Subject::Side | Subject::Arm);
    let words = known.iter().map(|(word, meaning)| if is_named { meaning } else { word });
    let mut seen = IndexSet::new();
    words.filter(|word| seen.insert(key(word))).cloned().collect()
}

fn listed(choices: &[String]) -> Option<Remark> {
    let list = quoted_list(choices.iter().map(String::as_str), "and");
    (!choices.is_empty()).then(|| format!("The rules have {list}.").into())
}
