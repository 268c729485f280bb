//! Rules as an editor needs them: what each name means, and what could be written at one place.
//!
//! The checker makes these notes as it goes, so they follow its own rules for names.

use enfilade_grammar::tree::{Expr, Name};
use enfilade_grammar::{FileId, Span};
use enfilade_values::{Type, Types};
use indexmap::IndexMap;

/// The fields that every unit has.
pub const BUILT_IN_FIELDS: [&str; 9] =
    ["hex", "name", "side", "parent", "position", "facing", "footprint", "in_play", "on_table"];

pub const BUILT_IN_TYPES: [&str; 9] =
    ["Hex", "Int", "Number", "Bool", "Text", "Pool", "Range", "Unit", "Point"];

/// What each name in some rules means, and what the checker looked for at the cursor.
#[derive(Debug, Default)]
pub struct Index {
    pub types: Types,
    /// For each use of a name, the name in its declaration.
    pub links: IndexMap<Span, Span>,
    /// For each name in a variant's change, the name of what it changes.
    pub changes: IndexMap<Span, Span>,
    /// The type of each variable, by the name in its declaration.
    pub variables: IndexMap<Span, Type>,
    pub gaps: Vec<Gap>,
    pub cursor: Option<Cursor>,
}

/// What the checker knows of the place in the text that an editor asked about.
#[derive(Debug, Default)]
pub struct Cursor {
    pub file: FileId,
    pub offset: usize,
    /// The expressions that hold it, from the innermost.
    pub around: Vec<Enclosing>,
    pub choice: Option<Choice>,
}

/// An expression that holds the cursor, with its type.
#[derive(Debug)]
pub struct Enclosing {
    pub written: Expr,
    pub ty: Type,
    /// Whether it uses no variable from outside itself, and so can be worked out alone.
    pub stands_alone: bool,
}

/// The kind of name that the checker looked for at the cursor.
#[derive(Debug)]
pub enum Choice {
    Value {
        /// From the innermost.
        variables: Vec<(Name, Type)>,
        /// The kind of unit whose fields can be named bare.
        own: Option<Type>,
        expected: Option<Type>,
    },
    /// A case of this enum, and nothing else.
    Case(usize),
    /// What follows a dot after a value of this type.
    Part(Type),
    Type,
}

/// The inputs that a table does not cover, as the cells that would cover them.
#[derive(Debug)]
pub struct Gap {
    /// The place and message of the diagnostic.
    pub reported: (Span, String),
    pub table: Name,
    /// The headings, and then each row. A result is left empty.
    pub cells: Vec<Vec<String>>,
    /// Whether the headings are those of the table as it is declared.
    pub has_same_headings: bool,
}

impl Cursor {
    pub fn is_in(&self, span: Span) -> bool {
        span.file == self.file && (span.start..=span.end).contains(&self.offset)
    }
}
