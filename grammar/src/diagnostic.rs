//! An error or warning as plain data. Each is worded beside the check that finds it.

use serde::{Deserialize, Serialize};

use crate::{Remark, Span, Wording};

/// Whether a diagnostic stops the rules from being used, or only warns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
}

/// A span that a diagnostic points at, with what it says there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An error or a warning, as data that a front end has yet to lay out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for the kind of problem.
    pub code: &'static str,
    pub message: String,
    /// The first label is where the problem is; the others are places that bear on it.
    pub labels: Vec<Label>,
    pub notes: Vec<Remark>,
    /// What to write instead.
    pub help: Option<Remark>,
    /// Whether the text has a meaning all the same, which a saved battle goes on playing by.
    pub is_objection: bool,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            is_objection: false,
        }
    }

    /// An error in text that can be compiled as it stands. Any new check must report one of these,
    /// so that it cannot refuse a battle that was saved before it.
    pub fn objection(code: &'static str, message: impl Into<String>) -> Self {
        Self { is_objection: true, ..Self::error(code, message) }
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn note(mut self, note: impl Into<Remark>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(self, help: impl Into<Remark>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn maybe_help(mut self, help: Option<impl Into<Remark>>) -> Self {
        self.help = help.map(Into::into).or(self.help);
        self
    }

    pub fn worded_notes(&self, wording: Wording) -> impl Iterator<Item = String> {
        self.notes.iter().filter_map(move |note| note.worded(wording))
    }

    pub fn worded_help(&self, wording: Wording) -> Option<String> {
        self.help.as_ref()?.worded(wording)
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// "a", "a or b", "a, b or c". A long list is cut short, and says by how much.
pub fn join_words(words: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    const SHOWN: usize = 24;
    let mut words: Vec<String> = words.into_iter().collect();
    if words.len() > SHOWN + 1 {
        let others = words.split_off(SHOWN).len();
        words.push(format!("{others} more"));
    }
    match words.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}
