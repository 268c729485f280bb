//! The parts of the tree that only units, sequences and scenarios have.

use serde::{Deserialize, Serialize};

use super::{Argument, Binder, Expr, Member, Name, Parameter};
use crate::{Span, join_words};

/// The names of declarations that are written without one. Each has a space, so no name of an
/// author's can be the same.
pub const CLOCK: &str = "the clock";
pub const MAP: &str = "the map";
pub const NEUTRAL_FORCES: &str = "the neutral units";

/// The name of the member that begins with `keyword`, which a field or a `let` may share.
pub fn clause_name(keyword: &str) -> String {
    format!("{keyword} ...")
}

/// A field in the declaration of a kind of unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitField {
    pub field: Parameter,
    pub is_var: bool,
    pub is_secret: bool,
}

/// When a group of phases is played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Repetition {
    For(Binder, Expr),
    While(Expr),
    If(Expr),
}

/// The `clock` of a scenario: a number of turns, or the hours that they run between.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Clock {
    Turns(Expr),
    Hours { start: Moment, end: Moment, every: Expr, night: Option<[Moment; 2]> },
}

/// A time of day, and perhaps a date, as it is written. The checker says whether there is such a
/// day or hour.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moment {
    /// Year, month and day.
    pub date: Option<[u32; 3]>,
    pub hour: u32,
    pub minute: u32,
    pub span: Span,
}

/// A line of a map that lays some terrain.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Feature {
    /// The name by which rules can speak of it.
    pub known_as: Option<Name>,
    pub terrain: Name,
    pub shape: Shape,
    /// Points or hexes. For blocks and hexsides, they go in twos.
    pub points: Vec<Expr>,
    pub width: Option<Expr>,
}

/// The way in which a line of a map lays its terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Area,
    Line,
    /// From here on, they are for hex maps.
    In,
    Elsewhere,
    Through,
    Between,
    Beside {
        on_the_right: bool,
    },
}

/// A way of laying terrain that a `@shape` note can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TerrainShape {
    Area,
    /// A line with a width.
    Strip,
    Line,
    InHexes,
    AcrossHexsides,
    AlongHexsides,
}

impl TerrainShape {
    pub const ALL: [Self; 6] = [
        Self::Area,
        Self::Strip,
        Self::Line,
        Self::InHexes,
        Self::AcrossHexsides,
        Self::AlongHexsides,
    ];

    /// As the note has it.
    pub fn words(self) -> &'static str {
        match self {
            Self::Area => "area",
            Self::Strip => "strip",
            Self::Line => "line",
            Self::InHexes => "in hexes",
            Self::AcrossHexsides => "across hexsides",
            Self::AlongHexsides => "along hexsides",
        }
    }

    /// Several, as the note has them: "area, strip or line".
    pub fn list(shapes: &[Self]) -> String {
        join_words(shapes.iter().map(|shape| shape.words().to_owned()), "or")
    }
}

/// The size of a map: that of a table, or the corners of a grid of hexes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Extent {
    /// Its width and depth.
    Table([Expr; 2]),
    Hexes {
        corners: [Expr; 2],
        odd_columns_down: bool,
    },
}

/// One line of an order of battle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Force {
    /// The name by which rules can speak of it.
    pub known_as: Option<Name>,
    /// Whether it, and all that are under it, begin `hidden`.
    pub is_hidden: bool,
    /// Empty in a line that only says more about a unit from a spreadsheet.
    pub kind: Name,
    pub arguments: Vec<Argument>,
    /// Fields that have since been given new values, by name. The last for a field stands.
    pub changes: Vec<Argument>,
    pub at: Option<Expr>,
    pub facing: Option<Expr>,
    pub arrives: Option<Arrival>,
    /// `None` if it has no braces, so that a replacement can keep those of the original.
    pub subordinates: Option<Vec<Member>>,
    /// Its kind and title.
    pub span: Span,
    /// The empty span after its title and fields, where `at` or `facing` can follow. `None` for a
    /// unit from a spreadsheet that has no line of its own.
    pub clauses: Option<Span>,
}

/// When a reinforcement comes on: in a turn, at a time, or when the rules call for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Arrival {
    Turn(Expr),
    At(Moment),
    /// It is `in reserve`.
    WhenCalled,
}
