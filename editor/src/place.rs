//! Places as editors count them: from zero, and along a line in UTF-16 code units.

use enfilade_grammar::{FileId, Files, Span};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub file: String,
    pub range: Range,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    pub range: Range,
    pub new_text: String,
}

impl Position {
    /// One that is past the end of its line, or of the text, is at that end.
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

    pub fn meets(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl Place {
    pub(crate) fn of(files: &Files, span: Span) -> Self {
        Self { file: crate::tidy(files.name(span.file)), range: Range::of(files, span) }
    }
}
