//! The quick-reference sheet: what a player needs at the table, from the text that is executed.
//!
//! `contents` chooses what goes on it, and `paraphrase` puts the rules' expressions into words. That
//! makes a [`Sheet`], to which `changes` adds what its variants did. `page` and `markdown` only set it out.

mod changes;
mod chart;
mod contents;
mod lists;
mod markdown;
mod marks;
mod page;
mod paraphrase;
mod sticks;

use changes::ChangeList;
use enfilade_compiler::Rules;
use enfilade_compiler::digest::Digest;
use marks::FootnoteMarks;
pub(crate) use paraphrase::spaced;
pub use sticks::sticks;

use crate::paper::Prose;

/// The checked rules that a sheet is made from, and any settings that were changed.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub rules: &'a Rules,
    pub digest: &'a Digest,
    pub settings: &'a [(String, String)],
}

/// A quick-reference sheet, ready to be set out as HTML or Markdown.
pub struct Sheet {
    title: String,
    /// What the title is a variant of.
    bases: Vec<String>,
    /// Each sign that is used, with its meaning.
    key: Vec<(FootnoteMarks, String)>,
    /// What a reader must know before trusting any figure.
    notices: Vec<String>,
    changes: Vec<ChangeList>,
    sections: Vec<Section>,
    credits: Vec<Entry>,
}

struct Section {
    heading: String,
    docs: Prose,
    entries: Vec<Entry>,
}

struct Entry {
    /// What it is known by in every edition: as a rule, the name of its declaration.
    id: String,
    heading: String,
    marks: FootnoteMarks,
    docs: Prose,
    body: Body,
}

enum Body {
    /// Its documentation is all there is.
    Note,
    /// The value of a setting.
    Figure(String),
    Chart(Chart),
    Modifiers(Vec<Line>),
    Steps(Vec<Line>),
    Glossary(Vec<Line>),
}

#[derive(Clone)]
struct Chart {
    /// How many columns on the left hold keys.
    keys: usize,
    /// What the rest of the columns are, if their headings do not say.
    across: Option<String>,
    headings: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
struct Cell {
    text: String,
    marks: FootnoteMarks,
}

/// A modifier, a phase or a term; or the heading of a group of them.
#[derive(Clone, Default)]
struct Line {
    /// The name of its member, if it has one.
    id: String,
    depth: usize,
    is_heading: bool,
    label: String,
    /// When it applies, as far as the label does not say.
    condition: Option<String>,
    docs: Prose,
    /// The number of a phase, or the amount of a modifier unless its documentation gives that.
    figure: String,
    marks: FootnoteMarks,
}

impl Sheet {
    pub fn of(source: Source) -> Self {
        contents::sheet(source)
    }

    pub fn html(&self) -> String {
        page::write(self)
    }

    pub fn markdown(&self) -> String {
        markdown::write(self)
    }
}
