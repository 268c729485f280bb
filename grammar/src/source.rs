//! Source files, and places in them.

use std::cell::Cell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The place of a text in [`Files`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub usize);

/// A run of bytes in a file.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Span {
    #[serde(skip, default = "file_being_unpacked")]
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

thread_local! {
    /// A file's number is not known until it is loaded, and serde hands no context to a field.
    pub(crate) static UNPACKING: Cell<FileId> = const { Cell::new(FileId(0)) };
}

fn file_being_unpacked() -> FileId {
    UNPACKING.get()
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }

    pub fn touches(self, next: Span) -> bool {
        self.end == next.start
    }
}

#[derive(Debug)]
struct File {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

/// Every text that a program was read from. Cloning shares the texts.
#[derive(Clone, Debug, Default)]
pub struct Files(Vec<Arc<File>>);

impl Files {
    pub fn add(&mut self, name: impl Into<String>, text: &str) -> FileId {
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.0.push(Arc::new(File { name: name.into(), text, line_starts }));
        FileId(self.0.len() - 1)
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.0[file.0].name
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|file| file.name.as_str())
    }

    /// The length of all the texts together.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|file| file.text.len()).sum()
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.0[file.0].text
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text(span.file).get(span.start..span.end).unwrap_or_default()
    }

    /// Widens `span` to whole characters: a typographic sign is wider than its plain form.
    pub(crate) fn whole_characters(&self, span: Span) -> Span {
        let text = self.text(span.file);
        let start = (0..=span.start).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let end = (span.end..text.len()).find(|&at| text.is_char_boundary(at));
        Span { start, end: end.unwrap_or(text.len()), ..span }
    }

    /// The text of `span`, shortened to fit inside a sentence.
    pub fn excerpt(&self, span: Span) -> String {
        crate::words::shorten(self.slice(span))
    }

    /// The line and column where `span` starts, both counted from one, the column in characters.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let file = &self.0[span.file.0];
        let line = file.line_starts.partition_point(|&start| start <= span.start);
        let before = file.text.get(file.line_starts[line - 1]..span.start).unwrap_or_default();
        (line, before.chars().count() + 1)
    }
}
