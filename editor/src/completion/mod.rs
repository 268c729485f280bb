//! What could be typed next.

mod changes;
mod mending;
mod values;

use enfilade_grammar::{Surroundings, surroundings, word_around};
use serde::Serialize;

use crate::symbols::Symbol;
use crate::{Desk, Kind, Position};

/// It takes the place of the word at the cursor.
#[derive(Clone, Debug, Serialize)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    pub detail: String,
    /// In Markdown.
    pub docs: Option<String>,
    /// What to write, if that is more than the label.
    pub text: Option<String>,
    /// Whether it is of just the kind that is wanted here.
    pub is_likely: bool,
}

impl Completion {
    fn word(label: &str, kind: Kind) -> Self {
        let (label, detail) = (label.to_owned(), String::new());
        Self { label, kind, detail, docs: None, text: None, is_likely: false }
    }

    fn keywords(words: &str) -> impl Iterator<Item = Self> {
        words.split(", ").map(|word| Self::word(word, Kind::Keyword))
    }

    fn likely(self) -> Self {
        Self { is_likely: true, ..self }
    }
}

impl From<Symbol> for Completion {
    fn from(Symbol { name, kind, heading, about }: Symbol) -> Self {
        let title = about.title.as_deref().map(enfilade_report::markdown::escaped);
        Self { detail: heading, docs: about.docs.or(title), ..Self::word(&name.text, kind) }
    }
}

/// A file, split at the word that is being typed.
struct Typing<'a> {
    desk: &'a Desk<'a>,
    file: &'a str,
    before: &'a str,
    after: &'a str,
    /// Of `before`.
    around: Surroundings,
}

impl Desk<'_> {
    /// The likeliest come first. Choosing among them by what has been typed is left to the editor.
    pub fn completions(&self, file: &str, at: Position) -> Vec<Completion> {
        let Some(text) = self.text(file) else { return Vec::new() };
        let word = word_around(&text, at.offset_in(&text));
        let (before, after) = (&text[..word.start], &text[word.end..]);
        let typing = Typing { desk: self, file, before, after, around: surroundings(before) };
        if typing.around.is_in_prose || text[word].starts_with(|c: char| c.is_ascii_digit()) {
            return Vec::new();
        }
        let mut all = typing.in_a_heading().unwrap_or_else(|| typing.in_an_expression());
        all.sort_by_key(|one| !one.is_likely);
        let mut seen = std::collections::BTreeSet::new();
        all.retain(|one| !one.label.is_empty() && seen.insert(one.label.clone()));
        all
    }
}

impl<'a> Typing<'a> {
    /// The desk, with this in place of the file.
    fn with(&self, text: &str) -> Desk<'a> {
        let mut desk = self.desk.clone();
        desk.put(self.file, text);
        desk
    }
}
