//! The syntax tree: what was written, with no names resolved.

mod battle;
mod expression;
mod members;
mod spreadsheet;

pub use battle::*;
pub use expression::*;
pub use members::all_members;
pub use spreadsheet::*;

use serde::{Deserialize, Serialize};

use crate::Span;

/// The syntax tree of one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct File {
    pub header: Option<Header>,
    pub declarations: Vec<Declaration>,
    /// Every `//` and `///` comment, in order.
    pub comments: Vec<Span>,
    /// Every unit of measure written, in order.
    pub units: Vec<String>,
    /// The header or a `use` did not parse, so the files that this one needs are not known.
    pub incomplete: bool,
    /// How many words and signs it is written in.
    pub words: usize,
}

/// A name or a quoted text, with the place where it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// What an author says about a declaration or member.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct About {
    pub title: Option<String>,
    pub docs: Option<String>,
    pub source: Option<String>,
    pub assumed: Option<String>,
    /// Whether it is marked `@private`, as a helper of its own game.
    pub private: bool,
    /// Why it is left off sheets and rosters.
    pub unprinted: Option<String>,
    /// The shapes that a kind of terrain takes on a map. If there are none, it takes any.
    pub shapes: Vec<TerrainShape>,
    /// Its `@terrain` note, which makes it part of the terrain chart. The text names the column that its
    /// one result is, or else is empty.
    pub terrain: Option<Name>,
    /// Who may see it, if it is a `secret var`.
    pub secret: Option<Keepers>,
}

/// Whose a `secret var` is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Keepers {
    Nobody,
    Side(Name),
    /// Each side has one of its own.
    EachSide,
}

impl About {
    /// The words that declare `name`, up to its type: `secret var hand of each side`.
    pub fn heading(&self, keyword: &str, name: &str) -> String {
        match &self.secret {
            None => format!("{keyword} {name}"),
            Some(Keepers::Nobody) => format!("secret {keyword} {name}"),
            Some(Keepers::Side(side)) => format!("secret {keyword} {name} of {}", side.text),
            Some(Keepers::EachSide) => format!("secret {keyword} {name} of each side"),
        }
    }
}

/// The opening line of a file, which says what it is and what it builds on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub kind: FileKind,
    pub name: Name,
    pub about: About,
    /// What follows `of`, and then `with`.
    pub bases: Vec<Reference>,
}

/// What a file's header says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    Ruleset,
    Variant,
    Errata,
    Scenario,
    Module,
}

/// Another file, by bare name or by quoted path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reference {
    pub name: Name,
    pub is_path: bool,
}

/// Whether a declaration or member is new, or how it changes an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Declare,
    Add,
    Replace,
    Amend,
    Remove,
}

/// One top-level declaration of a file, or a variant's change to one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Declaration {
    pub action: Action,
    /// The word that says what is declared, such as `table`. Empty in a bare `remove name`.
    pub keyword: String,
    pub name: Name,
    pub about: About,
    pub body: Body,
    /// All of it, with its annotations.
    pub span: Span,
}

/// What a declaration holds after its name, which depends on its keyword.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub enum Body {
    Use(Reference),
    Setting(Binding),
    Var(Binding),
    Enum(Vec<Member>),
    Record(Vec<Member>),
    Measure(Vec<Member>),
    Modifiers {
        signature: Option<Signature>,
        within: Option<Expr>,
        lines: Vec<Member>,
    },
    Table {
        signature: Option<Signature>,
        chart: Chart,
    },
    /// A rule with no body is bound to Rust by name, which only the library may do.
    Rule {
        signature: Signature,
        body: Option<Expr>,
    },
    Question(Signature),
    /// Its own name is made by [`answer_name`].
    Answer {
        question: Name,
        inputs: Vec<Name>,
        body: Expr,
    },
    Example {
        dice: Option<Vec<Name>>,
        body: Expr,
    },
    Scale(Expr, Expr),
    Rescale(Expr, Expr),
    Unit(Vec<Member>),
    Decision {
        signature: Option<Signature>,
        lines: Vec<Member>,
    },
    Sequence(Vec<Member>),
    Clock(Box<Clock>),
    Map {
        size: Option<Extent>,
        features: Vec<Member>,
    },
    /// The order of battle of one side, or of the units that have none.
    Forces {
        side: Option<Name>,
        /// The path of a spreadsheet, whose units join `forces` when the variants are applied.
        from: Option<Name>,
        forces: Vec<Member>,
    },
    /// What a side is told before the battle. Each line of a paragraph is a text.
    Briefing {
        side: Name,
        paragraphs: Vec<Vec<Expr>>,
    },
    Muster(Vec<Member>),
    /// Its name is made by [`spreadsheet_name`].
    Spreadsheet(Box<Reading>),
    Removal,
    /// An amendment that changes only the notes of what it names.
    Notes,
    /// It did not parse. The name is kept, so that its uses raise no further errors.
    Broken,
}

/// The name of the declaration that answers a question. It has a space, as no other name can.
pub fn answer_name(question: &str) -> String {
    format!("answer {question}")
}

/// The value of a setting or a `var`, with its type if that is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    pub ty: Option<Type>,
    pub value: Expr,
}

/// One entry between the braces of a declaration, such as a case, a field or a phase.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub action: Action,
    pub name: Name,
    pub about: About,
    pub place: Option<Place>,
    pub body: MemberBody,
}

/// Where a variant puts a member among the others: `before name` or `after name`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub after: bool,
    pub neighbour: Name,
}

/// What a member holds after its name, which depends on what it is a member of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum MemberBody {
    Case(Vec<Parameter>),
    Field(Parameter),
    /// A unit of measure, and its size in terms of an earlier one.
    Unit(Option<Expr>),
    Line {
        times: bool,
        value: Expr,
        condition: Option<Expr>,
    },
    FirstOf(Vec<Member>),
    UnitField(UnitField),
    /// A line such as `footprint` or `prefer`, which is named by [`clause_name`].
    Clause(Vec<Expr>),
    /// The condition and the complaint.
    Require(Box<[Expr; 2]>),
    Let(Expr),
    Phase(Expr),
    Group(Box<Repetition>, Vec<Member>),
    Feature(Box<Feature>),
    Force(Box<Force>),
    Recruitment(Box<Recruitment>),
    Translation(Box<Translation>),
    Removal,
}

/// The parameters and the result of a rule or table, as they are written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
}

/// A named and typed input or field, as it is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Name,
    pub about: About,
    pub ty: Type,
    pub rounding_down: bool,
    pub default: Option<Expr>,
}

/// A type as it is written, with its place in the text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

/// The form of a written type, with its parts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TypeKind {
    /// `Int`, or `Pool of Face`.
    Named(Name, Option<Box<Type>>),
    /// `1..10`, or `0+`.
    Bounded(Box<Expr>, Option<Box<Expr>>),
    List(Box<Type>),
    Tuple(Vec<Type>),
    Optional(Box<Type>),
    /// The several results of a table.
    Columns(Vec<Parameter>),
    Function(Box<Type>, Box<Type>),
}

/// The rows of a table or of an amendment to one, headings first.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Chart {
    pub replacing: Vec<Cell>,
    pub rows: Vec<Row>,
}

/// One written row of a table.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Row {
    pub about: About,
    pub cells: Vec<Cell>,
    pub span: Span,
}

/// One written cell of a table. It may be a case's title, such as `1*`, so one that does not parse
/// is not yet an error.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Cell {
    /// The text with word-processor characters made plain.
    pub text: String,
    pub span: Span,
    pub values: Result<Vec<Expr>, Box<crate::Diagnostic>>,
}

/// The values of `--vary`: `a, b, c`, or `a..b step c`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sweep {
    pub values: Vec<Expr>,
    pub step: Option<Expr>,
}
