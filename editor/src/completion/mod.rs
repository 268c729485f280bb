//! What could be typed next.

mod changes;
mod repair;
mod values;

use enfilade_grammar::{Surroundings, surroundings, word_around};
use serde::Serialize;

use crate::symbols::Symbol;
use crate::{Position, SymbolKind, Workspace};

/// A suggestion to take the place of the word at the cursor.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Completion {
    pub label: String,
    pub kind: SymbolKind,
    pub detail: String,
    /// The documentation, in Markdown.
    pub docs: Option<String>,
    /// What to write, if that is more than the label.
    pub text: Option<String>,
    /// Whether it is of just the kind that is wanted here.
    pub is_likely: bool,
}

impl Completion {
    fn word(label: &str, kind: SymbolKind) -> Self {
        let label = label.to_owned();
        Self { label, kind, detail: String::new(), docs: None, text: None, is_likely: false }
    }

    fn keywords(words: &str) -> impl Iterator<Item = Self> {
        words.split(", ").map(|word| Self::word(word, SymbolKind::Keyword))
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
struct CompletionContext<'a> {
    workspace: &'a Workspace<'a>,
    file: &'a str,
    before: &'a str,
    after: &'a str,
    /// The brackets and the declaration that are open at the end of `before`.
    around: Surroundings,
}

impl Workspace<'_> {
    /// What could be typed at `at`, the likeliest first. The editor filters by what has been typed.
    pub fn completions(&self, file: &str, at: Position) -> Vec<Completion> {
        let Some(text) = self.text(file) else { return Vec::new() };
        let word = word_around(&text, at.offset_in(&text));
        let (before, after) = (&text[..word.start], &text[word.end..]);
        let context = CompletionContext {
            workspace: self,
            file,
            before,
            after,
            around: surroundings(before),
        };
        if context.around.is_in_prose || text[word].starts_with(|c: char| c.is_ascii_digit()) {
            return Vec::new();
        }
        let mut all = context.in_a_heading().unwrap_or_else(|| context.in_an_expression());
        all.sort_by_key(|one| !one.is_likely);
        let mut seen = std::collections::BTreeSet::new();
        all.retain(|one| !one.label.is_empty() && seen.insert(one.label.clone()));
        all
    }
}

impl<'a> CompletionContext<'a> {
    /// The workspace, with `text` in place of the file.
    fn with(&self, text: &str) -> Workspace<'a> {
        let mut workspace = self.workspace.clone();
        workspace.put(self.file, text);
        workspace
    }
}
