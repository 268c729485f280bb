//! Places in a text, as editors count them.

use enfilade_grammar::{FileId, Files, Span};
use serde::{Deserialize, Serialize};

/// A place in a text: its line, and how many UTF-16 code units lie before it there, both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

/// A stretch of text, from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

/// A stretch of text in a named file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Location {
    pub file: String,
    pub range: Range,
}

/// A stretch of text, and what to put in its place.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub range: Range,
    pub new_text: String,
}

impl Position {
    /// The offset in bytes. A position past the end of its line, or of the text, is at that end.
    pub fn offset_in(self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line).map(str::len).sum();
        let mut units = 0;
        let beyond = text[start..].find(|c: char| {
            units += c.len_utf16();
            c == '\n' || units > self.character
        });
        beyond.map_or(text.len(), |at| start + at)
    }

    fn of(files: &Files, file: FileId, offset: usize) -> Self {
        let before = files.text(file).get(..offset).unwrap_or(files.text(file));
        let (line, _) = files.position(Span { file, start: before.len(), end: before.len() });
        let character = before.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
        Self { line: line - 1, character }
    }
}

impl Range {
    pub(crate) fn of(files: &Files, Span { file, start, end }: Span) -> Self {
        Self { start: Position::of(files, file, start), end: Position::of(files, file, end) }
    }

    /// Whether the two ranges overlap or touch.
    pub fn meets(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl Location {
    pub(crate) fn of(files: &Files, span: Span) -> Self {
        Self { file: crate::normalize_path(files.name(span.file)), range: Range::of(files, span) }
    }
}
