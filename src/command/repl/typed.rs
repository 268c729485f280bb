//! The declarations that have been typed, and which of them a new one takes the place of.
//!
//! They make one file, which may change a thing only once. So a declaration that is typed again
//! must displace the earlier one, and nothing else.

use std::ops::Range;
use std::path::Path;

use enfilade_compiler::{Inputs, Rules, load};
use enfilade_grammar::tree::{Action, Body, Declaration};
use enfilade_grammar::{
    Diagnostic, FileId, Files, Span, format, is_name, parse_file, shorten, surroundings, words_in,
};
use enfilade_tasks::draft::load_draft;
use enfilade_tasks::syntax::written_bases;
use enfilade_tasks::work::Diagnostics;

use super::mistake;
use crate::command::draft::bases;
use crate::disk::Disk;

const DRAFT: &str = "<prompt>.rules";

/// The errors that say that two declarations are about the same thing.
const CLASHES: [&str; 4] = ["changed-twice", "duplicate-name", "bad-scale", "bad-rescale"];

/// The declarations typed at the prompt, and the name of the rules that they change.
#[derive(Clone)]
pub struct Typed {
    pub base: Option<String>,
    pub entries: Vec<Entry>,
}

/// One declaration that was typed at the prompt.
#[derive(Clone)]
pub struct Entry {
    pub text: String,
    /// Its spans are places in `text`.
    pub declaration: Declaration,
}

impl Entry {
    pub fn read(text: &str) -> Result<Self, Diagnostics> {
        let mut files = Files::default();
        let mut diagnostics = Vec::new();
        let file = files.add("<prompt>", text);
        let tree = parse_file(&files, file, &mut diagnostics);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Diagnostics { files, diagnostics });
        }
        let Ok([declaration]) = <[Declaration; 1]>::try_from(tree.declarations) else {
            return Err(mistake("Type one declaration at a time".to_owned()).into());
        };
        Ok(Self { text: files.text(file).to_owned(), declaration })
    }

    /// Enough of it to know it by.
    pub fn opening(&self) -> String {
        let code = surroundings(&self.text).plain;
        shorten(&code.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn name(&self) -> &str {
        &self.declaration.name.text
    }

    pub fn action(&self) -> Action {
        self.declaration.action
    }

    fn is_scale(&self) -> bool {
        matches!(self.declaration.body, Body::Scale(..))
    }

    /// Whether it builds on the definition that it replaces.
    pub fn uses_original(&self) -> bool {
        let code = surroundings(&self.text).plain;
        let mut words = (code.split('"').step_by(2)).flat_map(words_in);
        self.action() == Action::Replace && words.any(|word| word == "original")
    }

    /// Scales have no names, and examples and modules have names of their own kinds.
    pub fn is_about_the_same(&self, other: &Self) -> bool {
        let kind = |entry: &Self| {
            ["example", "use", "rescale"].iter().position(|it| *it == entry.declaration.keyword)
        };
        !self.is_scale()
            && !other.is_scale()
            && self.name() == other.name()
            && kind(self) == kind(other)
    }

    /// Where each member or row that it amends is written. `None` if it changes something else too,
    /// and `newer` does not.
    fn parts(&self, newer: &Self) -> Option<Vec<Span>> {
        let own = &self.declaration;
        let new = &newer.declaration;
        let members = || own.body.members().into_iter().flatten().map(|it| it.name.span).collect();
        let placed = |entry: &Self| -> Vec<String> {
            let members = entry.declaration.body.members().into_iter().flatten();
            members.filter(|it| it.place.is_some()).map(|it| it.name.text.clone()).collect()
        };
        match (&own.body, &new.body) {
            // To forget a `before` or an `after` would move the member.
            _ if placed(self).iter().any(|name| !placed(newer).contains(name)) => None,
            _ if own.about.title.is_some() && new.about.title.is_none() => None,
            (Body::Modifiers { within: Some(_), .. }, Body::Modifiers { within: None, .. })
            | (Body::Map { size: Some(_), .. }, Body::Map { size: None, .. }) => None,
            (Body::Table { chart, .. }, Body::Table { chart: newer, .. }) => {
                let [(taken, headings), (now_taken, now_headings)] = [chart, newer].map(|chart| {
                    let headings = chart.rows.iter().take(1).flat_map(|row| &row.cells);
                    let taken = chart.replacing.iter().map(|cell| &cell.text);
                    (
                        Vec::from_iter(taken),
                        Vec::from_iter(headings.map(|it| it.text.to_lowercase())),
                    )
                });
                let is_covered = taken.iter().all(|value| now_taken.contains(value))
                    && headings.iter().all(|heading| now_headings.contains(heading));
                is_covered.then(|| chart.rows.iter().skip(1).map(|row| row.span).collect())
            }
            _ => Some(members()),
        }
    }
}

impl Typed {
    fn header(&self, name: &str, path: &Path) -> String {
        match &self.base {
            Some(base) => format!("variant {name} of {}\n", written_bases(&bases(base, path))),
            None => format!("ruleset {name}\n"),
        }
    }

    fn text(&self, name: &str, path: &Path) -> String {
        let entries = self.entries.iter().map(|entry| format!("\n{}\n", entry.text));
        self.header(name, path) + &entries.collect::<String>()
    }

    /// What a file of them at `path` would hold.
    pub fn file(&self, path: &Path) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = self.text(if is_name(&stem) { &stem } else { "my_rules" }, path);
        let mut files = Files::default();
        let draft = files.add(DRAFT, &text);
        format(&mut files, draft).unwrap_or(text)
    }

    pub fn load(&self) -> Rules {
        if self.entries.is_empty() {
            return load(&Disk, self.base.as_deref());
        }
        let path = Path::new(DRAFT);
        load_draft(&Disk, path, &self.text("prompt", path))
    }

    /// What `--set` gave, less each setting that has since been given a value of its own here.
    pub fn inputs(&self, given: &Inputs) -> Inputs {
        let overrules = |entry: &Entry| {
            ["setting", ""].contains(&entry.declaration.keyword.as_str()) && !entry.uses_original()
        };
        let mut inputs = given.clone();
        for entry in self.entries.iter().filter(|entry| overrules(entry)) {
            inputs.settings.retain(|(name, _)| name != entry.name());
        }
        inputs
    }

    /// Adds an entry, and gives those that it displaces by being about the whole of the same thing.
    pub fn add(&mut self, new: Entry) -> Vec<Entry> {
        let last = |action| {
            let is_wanted = |old: &Entry| old.is_about_the_same(&new) && old.action() == action;
            self.entries.iter().rposition(is_wanted)
        };
        let declared = last(Action::Declare);
        let first_change = declared.map_or(0, |at| at + 1);
        // The entry that it stands in place of, and the first of any others that it may displace.
        let (place, since) = match new.action() {
            Action::Declare => (declared, declared),
            Action::Replace if self.would_lose_original(&new) => (None, None),
            Action::Replace => (last(Action::Replace), Some(first_change)),
            Action::Remove => (None, Some(first_change)),
            Action::Add | Action::Amend => (None, None),
        };
        let is_displaced = |at: usize, old: &Entry| {
            // An amendment stays if what it amends is typed again, and is then made to that.
            let stays = old.action() == Action::Amend && place.is_some();
            since.is_some_and(|since| at >= since) && old.is_about_the_same(&new) && !stays
        };
        let displaced: Vec<usize> =
            (0..self.entries.len()).filter(|&at| is_displaced(at, &self.entries[at])).collect();
        self.entries.insert(place.unwrap_or(self.entries.len()), new);
        self.take_out(displaced.into_iter().map(|at| at + usize::from(place.is_some())))
    }

    /// Whether `original` in a new entry would mean an earlier change, which one file cannot keep.
    fn would_lose_original(&self, new: &Entry) -> bool {
        let mut changes = self.entries.iter().filter(|old| old.action() != Action::Declare);
        let first = changes.find(|old| old.is_about_the_same(new));
        new.uses_original() && first.is_some_and(|old| !old.uses_original())
    }

    fn take_out(&mut self, places: impl DoubleEndedIterator<Item = usize>) -> Vec<Entry> {
        let mut taken: Vec<Entry> = places.rev().map(|at| self.entries.remove(at)).collect();
        taken.reverse();
        taken
    }

    /// Takes out the scales and amendments that the last entry says all of again. Only the checker
    /// can tell that two rows or two scales are the same, so `problem` is what it said of them.
    pub fn take_out_restated(&mut self, problem: &Diagnostics) -> Vec<Entry> {
        let Some((new, earlier)) = self.entries.split_last() else { return Vec::new() };
        let Some(draft) = problem.files.names().position(|name| name == DRAFT) else {
            return Vec::new();
        };
        let clashes = problem.diagnostics.iter().filter(|found| is_a_clash(found));
        let spans = clashes.flat_map(|found| &found.labels).map(|label| label.span);
        let blamed: Vec<Span> = spans.filter(|span| span.file == FileId(draft)).collect();
        let is_blamed = |run: Range<usize>| blamed.iter().any(|span| run.contains(&span.start));
        let mut start = self.header("prompt", Path::new(DRAFT)).len() + 1;
        let mut restated = Vec::new();
        for (at, old) in earlier.iter().enumerate() {
            let is_amended = [old, new].iter().all(|entry| entry.action() == Action::Amend);
            let parts = match is_amended && old.is_about_the_same(new) {
                true => old.parts(new),
                false => (old.is_scale() && new.is_scale()).then(Vec::new),
            };
            let is_restated = |part: &Span| is_blamed(start + part.start..start + part.end);
            if is_blamed(start..start + old.text.len())
                && parts.is_some_and(|parts| parts.iter().all(is_restated))
            {
                restated.push(at);
            }
            start += old.text.len() + 2;
        }
        let taken = self.take_out(restated.iter().copied());
        self.declare_in_place_of(&taken);
        // It takes their turn too, since the order in which members are added can matter.
        let new = self.entries.last().and_then(|new| new.declaration.body.members());
        let is_placed = new.is_some_and(|members| members.iter().any(|it| it.place.is_some()));
        if let Some(&first) = restated.first().filter(|_| new.is_some() && !is_placed) {
            self.entries[first..].rotate_right(1);
        }
        taken
    }

    /// `replace` needs something to replace. If that was itself only added here, and has been taken
    /// out, the last entry must add it instead.
    fn declare_in_place_of(&mut self, taken: &[Entry]) {
        let Some(new) = self.entries.last_mut() else { return };
        let added = taken.iter().flat_map(|old| old.declaration.body.members()).flatten();
        let added = added.filter(|member| member.action == Action::Add);
        let added: Vec<&str> = added.map(|member| member.name.text.as_str()).collect();
        let members = new.declaration.body.members().into_iter().flatten();
        let mut changes: Vec<(Span, &str)> = members
            .filter(|it| it.action == Action::Replace && added.contains(&it.name.text.as_str()))
            .map(|member| (member.name.span, "add    "))
            .collect();
        if new.action() == Action::Replace
            && taken.iter().any(|old| old.action() == Action::Declare)
        {
            changes.push((new.declaration.name.span, "       "));
        }
        // Each word is as long as `replace`, so that the spans stay true.
        for (name, word) in changes {
            if let Some(at) = surroundings(&new.text).plain[..name.start].rfind("replace") {
                new.text.replace_range(at..at + word.len(), word);
            }
        }
        if let Ok(reread) = Entry::read(&new.text) {
            *new = reread;
        }
    }
}

pub fn is_a_clash(found: &Diagnostic) -> bool {
    CLASHES.contains(&found.code) && found.labels.len() > 1
}
