//! Which figures a variant has changed, and which are guesses.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_compiler::{Item, Rules};
use enfilade_grammar::tree::Body;
use enfilade_grammar::{Span, words_in};

use super::Source;

/// The signs beside a figure on a sheet: which variant changed it, and whether it is a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FootnoteMarks {
    /// The place among the rules' headers of the last variant to change it. It is 0 if none has,
    /// and one past the last for a value that was given from outside the rules.
    pub edition: usize,
    /// Whether that edition is a house rule, whose changes must catch the eye.
    pub is_house_rule: bool,
    pub is_assumed: bool,
    /// Whether it is no longer in force, and is printed only to be struck out.
    pub is_removed: bool,
}

impl FootnoteMarks {
    pub const ASSUMED: FootnoteMarks =
        FootnoteMarks { edition: 0, is_house_rule: false, is_assumed: true, is_removed: false };

    pub fn and(self, other: FootnoteMarks) -> FootnoteMarks {
        let is_assumed = self.is_assumed || other.is_assumed;
        let is_removed = self.is_removed || other.is_removed;
        let later = if other.edition > self.edition { other } else { self };
        FootnoteMarks { is_assumed, is_removed, ..later }
    }

    /// Those that `outer` does not already show.
    pub fn beyond(self, outer: FootnoteMarks) -> FootnoteMarks {
        let change = if self.edition > outer.edition { self } else { FootnoteMarks::default() };
        FootnoteMarks { is_assumed: self.is_assumed && !outer.is_assumed, ..change }
    }

    pub fn change_sign(self) -> Option<String> {
        let variant = self.edition.checked_sub(1)?;
        let usual = ["†", "‡", "§", "¶"].get(variant);
        Some(usual.map_or_else(|| format!("†{}", self.edition), |sign| (*sign).to_owned()))
    }
}

/// The names in some text of the rules. A comment can add to them, which marks too much and never
/// too little.
pub fn names_in(rules: &Rules, span: Span) -> impl Iterator<Item = &str> {
    words_in(rules.files.slice(span))
}

/// The marks of all that `edition` changes. Every variant counts as a house rule but a bundled one
/// that cites a source, which is a published game in its own right.
pub fn changed_by(rules: &Rules, edition: usize) -> FootnoteMarks {
    let has_source = || rules.headers().nth(edition).is_some_and(|it| it.about.source.is_some());
    let is_house_rule = edition > 0 && !(rules.is_bundled(edition) && has_source());
    FootnoteMarks { edition, is_house_rule, ..FootnoteMarks::default() }
}

/// What finds the footnote marks for each part of some rules.
pub struct Marker<'a> {
    rules: &'a Rules,
    settings: BTreeMap<&'a str, FootnoteMarks>,
}

impl<'a> Marker<'a> {
    pub fn new(Source { rules, digest, settings: given }: Source<'a>) -> Self {
        let (mut settings, mut readers) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        let mut pending = BTreeSet::new();
        for item in rules.declarations() {
            let name = item.name.text.as_str();
            let (Body::Setting(binding), Some(meaning)) = (&item.body, digest.settings.get(name))
            else {
                continue;
            };
            let edition = match given.iter().any(|(given, _)| given == name) {
                true => rules.headers().count(),
                false => rules.edition_of(item.name.span.file),
            };
            let is_assumed = meaning.is_assumed;
            settings.insert(name, FootnoteMarks { is_assumed, ..changed_by(rules, edition) });
            pending.insert((edition, name));
            for read in names_in(rules, binding.value.span) {
                readers.entry(read).or_default().push(name);
            }
        }
        // A setting that is given in terms of another changes with it.
        while let Some((edition, name)) = pending.pop_last() {
            for reader in readers.remove(name).unwrap_or_default() {
                if let Some(marks) = settings.get_mut(reader).filter(|its| its.edition < edition) {
                    *marks = marks.and(changed_by(rules, edition));
                    pending.insert((edition, reader));
                }
            }
        }
        Self { rules, settings }
    }

    pub fn setting(&self, name: &str) -> FootnoteMarks {
        self.settings.get(name).copied().unwrap_or_default()
    }

    /// For the file that it is in.
    pub fn place(&self, span: Span, is_assumed: bool) -> FootnoteMarks {
        FootnoteMarks { is_assumed, ..changed_by(self.rules, self.rules.edition_of(span.file)) }
    }

    /// For the file that it is in, and the settings that it names.
    pub fn code(&self, span: Span, is_assumed: bool) -> FootnoteMarks {
        let settings = names_in(self.rules, span).map(|name| self.setting(name));
        settings.fold(self.place(span, is_assumed), FootnoteMarks::and)
    }

    /// As it was declared or replaced, before any amendment.
    pub fn declaration(&self, item: &Item) -> FootnoteMarks {
        self.place(item.name.span, item.about.assumed.is_some())
    }

    pub fn with_amendments(&self, item: &Item) -> FootnoteMarks {
        let amendments = item.texts.iter().map(|&text| self.place(text, false));
        amendments.fold(self.declaration(item), FootnoteMarks::and)
    }
}
