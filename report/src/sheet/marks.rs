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
    pub is_assumed: bool,
}

impl FootnoteMarks {
    pub const ASSUMED: FootnoteMarks = FootnoteMarks { edition: 0, is_assumed: true };

    pub fn and(self, other: FootnoteMarks) -> FootnoteMarks {
        let is_assumed = self.is_assumed || other.is_assumed;
        FootnoteMarks { edition: self.edition.max(other.edition), is_assumed }
    }

    /// Those that `outer` does not already show.
    pub fn beyond(self, outer: FootnoteMarks) -> FootnoteMarks {
        FootnoteMarks {
            edition: if self.edition > outer.edition { self.edition } else { 0 },
            is_assumed: self.is_assumed && !outer.is_assumed,
        }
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
            settings.insert(name, FootnoteMarks { edition, is_assumed: meaning.is_assumed });
            pending.insert((edition, name));
            for read in names_in(rules, binding.value.span) {
                readers.entry(read).or_default().push(name);
            }
        }
        // A setting that is given in terms of another changes with it.
        while let Some((edition, name)) = pending.pop_last() {
            for reader in readers.remove(name).unwrap_or_default() {
                if let Some(marks) = settings.get_mut(reader).filter(|its| its.edition < edition) {
                    marks.edition = edition;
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
        FootnoteMarks { edition: self.rules.edition_of(span.file), is_assumed }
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
