//! How a spreadsheet is to be read, and how a game makes units of its rows.

use serde::{Deserialize, Serialize};

use super::{Argument, Expr, Name};
use crate::Span;

/// The name of a game's `muster`.
pub const MUSTER: &str = "the muster";

/// The name of the declaration that says how to read the spreadsheet at `path`.
pub fn spreadsheet_name(path: &str) -> String {
    format!("spreadsheet \"{path}\"")
}

/// A line of a muster, named for an arm or a level of command: the unit that one becomes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recruitment {
    /// The level at which rows are added together.
    pub by: Option<Name>,
    pub kind: Name,
    pub arguments: Vec<Argument>,
    /// Each name that the arguments use, in order. A row's values take the place of some.
    pub mentions: Vec<Name>,
    /// Each name that the arguments give a meaning of their own, as `let` does.
    pub bound: Vec<Name>,
    pub portion: Option<Portion>,
    pub span: Span,
}

/// How a muster divides troops into units: `up to 600 men`, or `for every 8 guns`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Portion {
    pub size: u64,
    pub is_of_guns: bool,
    /// No unit may be larger. Otherwise there are as many as comes nearest.
    pub is_ceiling: bool,
}

/// A line of a muster, named for its first word: `quality "crack", "guard" means elite`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Translation {
    pub subject: Name,
    pub words: Vec<Name>,
    pub value: Expr,
}

/// What a `spreadsheet` declaration says, or the flags of `import`, whose names have no spans.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub sheet: Option<Name>,
    pub columns: Vec<ColumnChoice>,
    /// A word in the sheet, and the word to take it for.
    pub synonyms: Vec<[Name; 2]>,
    pub left_out: Vec<Name>,
}

/// The columns of a spreadsheet that are to be read for one subject, such as `men`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ColumnChoice {
    pub subject: Name,
    /// The first and last heading of each run of columns.
    pub headings: Vec<[Name; 2]>,
    /// What a blank cell stands for.
    pub default: Option<Name>,
}
