//! Rules as a reader needs them: settings by their values, and tables with their amendments made.
//!
//! It comes from the same checker as the program does, so it has `--set` and `rescale` in it.

use enfilade_grammar::Span;
use enfilade_grammar::tree::Expr;
use enfilade_values::{Rational, Type, Types, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// The checked settings, tables and constants of some rules, from which a sheet takes its figures.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    pub types: Types,
    pub settings: IndexMap<String, Meaning>,
    /// For a rule that has replaced a table and still uses it, this is that table.
    pub tables: IndexMap<String, Table>,
    /// Where each scale that is in force is written, and its two sides.
    pub scales: Vec<(Span, [Value; 2])>,
    /// What `rescale` multiplies each length by.
    pub rescale: Option<Rational>,
    /// The units of the table that it rescales to, if they are not those of the old one.
    pub new_units: Vec<String>,
    /// The library's `Length`, among the measures of `types`.
    pub length: usize,
    /// Each expression in a table, a list of modifiers or a sequence, by its place. The unit of a
    /// measure is here too, and means one of that unit.
    pub meanings: FxHashMap<Span, Meaning>,
}

/// The type of a written expression, and its value if it is a constant.
#[derive(Clone, Debug)]
pub struct Meaning {
    pub ty: Type,
    /// `None` unless it is a constant.
    pub value: Option<Value>,
    /// Whether that value rests on anything `@assumed`.
    pub is_assumed: bool,
}

/// Where the keys and the results of a table are, among its headings and cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A row for each case, with one result or several.
    Rows,
    /// The headings are the last key.
    Grid,
    /// The cells are the last key, and the headings are the results.
    Results,
}

/// A checked table with its amendments merged. It is read a row at a time and from the left, and
/// the first cell that fits is the answer.
#[derive(Clone, Debug)]
pub struct Table {
    pub shape: Shape,
    pub keys: Vec<Key>,
    /// For [`Shape::Rows`], the heading of each result.
    pub results: Vec<String>,
    /// For the other shapes, the headings to the right of the corner.
    pub across: Vec<Cell>,
    pub rows: Vec<Row>,
}

/// One of the inputs by which a checked table is looked up.
#[derive(Clone, Debug)]
pub struct Key {
    /// Its title, or else its name.
    pub heading: String,
    pub ty: Type,
    pub rounds_down: bool,
}

/// One row of a checked table.
#[derive(Clone, Debug)]
pub struct Row {
    /// All of the keys, or all but the last where that goes across or is in the cells.
    pub keys: Vec<Cell>,
    /// One for each of `results` or `across`. `None` fits nothing.
    pub cells: Vec<Option<Cell>>,
}

/// One cell of a checked table, as it is written and as it is understood.
#[derive(Clone, Debug)]
pub struct Cell {
    /// As it is written, but for a key that has been rescaled or had a value taken out.
    pub text: String,
    /// Its file tells which variant it is from.
    pub span: Span,
    pub ty: Type,
    pub content: Content,
    pub is_assumed: bool,
}

/// What the checker makes of a cell of a table.
#[derive(Clone, Debug)]
pub enum Content {
    Any,
    /// The values and ranges that a key matches, or a constant result.
    Values(Vec<Value>),
    /// A result that is worked out when it is read.
    Formula(Expr),
    /// A key that looks inside a value, such as `(any, 3)`.
    Pattern,
}
