//! The checked program: typed trees in a core of the language, with every name resolved.
//!
//! Tables, modifiers, patterns, conversions and the list functions have all become conditions,
//! loops and primitive operations by now, so later stages have little to know.

mod building;

use enfilade_grammar::{Severity, Span};
use enfilade_stdlib::dice::PoolOp;
use enfilade_stdlib::{Heap, Op, Type, Types, Word};

pub type FunctionId = usize;
pub type LocalId = usize;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub types: Types,
    /// The constants that the code mentions.
    pub heap: Heap,
    pub functions: Vec<Function>,
    /// The starting value of each top-level `var`.
    pub globals: Vec<Word>,
    pub global_types: Vec<Type>,
    /// The two sides of each `scale`. Using one is marked as an assumption is, from `first_scale` on.
    pub scales: Vec<String>,
    pub first_scale: usize,
    /// How many of the files are the library's. They are the first.
    pub library_files: usize,
    pub examples: Vec<Example>,
    /// The expression that was asked about.
    pub query: Option<FunctionId>,
    /// Filled in only if everything was checked.
    pub battle: Battle,
}

/// What a driver needs to check and play a scenario.
#[derive(Clone, Debug, Default)]
pub struct Battle {
    /// The enums that list them.
    pub sides: usize,
    pub terrain: usize,
    /// The measure of lengths on the table.
    pub length: usize,
    /// For each side, the title of its order of battle.
    pub armies: Vec<Option<String>>,
    /// For a roster's casualty boxes.
    pub counters: Option<Counters>,
    /// The time of each turn, in words.
    pub turns: Vec<String>,
    pub counts_men: bool,
    /// How many units the order of battle lists.
    pub units: usize,
    /// For each of them, whether it has a footprint or a strength, as a mere heading has not.
    pub are_troops: Vec<bool>,
    /// Whether to stop a battle in which nobody is placed: `sequence turn` can ask where a unit is, and
    /// this is no save.
    pub needs_places: bool,
    /// Deploys the forces, and notes each objection to them. `None` if this is no scenario.
    pub inspect: Option<FunctionId>,
    /// `None` if there is no `sequence turn`.
    pub play: Option<Play>,
    /// `None` if the game has no secrets.
    pub labels: Option<LabelSlots>,
    /// Only deploys the forces; and then the library's `_scene`, `_strengths` and `_particulars`.
    pub muster: Option<[FunctionId; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Play {
    pub battle: FunctionId,
    /// The library's `_scene` and `_strengths`.
    pub scene: FunctionId,
    pub strengths: FunctionId,
    /// In a game with secrets, it gives the scene as each side supposes it to be, and then as an
    /// onlooker does; or no scenes, if those are all true.
    pub supposed_scenes: Option<FunctionId>,
}

/// The globals from which a battle's driver learns whose secrets lie behind a log or a roll.
#[derive(Clone, Copy, Debug)]
pub struct LabelSlots {
    pub events: usize,
    /// The label of what has been read since `occasion` was set.
    pub gathered: usize,
    pub occasion: usize,
    pub workings: usize,
}

/// The fields of units that hold whole numbers, and the strengths that may rest on them.
#[derive(Clone, Debug)]
pub struct Counters {
    /// The global that lists every unit.
    pub roster: usize,
    /// For each kind of unit, the function that gives a unit's strength, and its counters.
    pub kinds: Vec<(FunctionId, Vec<Counter>)>,
}

/// A field that holds a whole number, and is no secret.
#[derive(Clone, Debug)]
pub struct Counter {
    pub name: String,
    pub storage: Storage,
}

#[derive(Clone, Copy, Debug)]
pub enum Storage {
    /// A fixed field, by its place in the unit's own object.
    Part(usize),
    /// A `var`, by the global that lists it for every unit of the kind.
    Column(usize),
}

#[derive(Clone, Debug)]
pub struct Example {
    pub title: String,
    pub span: Span,
    pub dice: Option<Vec<String>>,
    pub function: FunctionId,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub title: Option<String>,
    pub role: Role,
    /// The name of each, and an expression that reads it.
    pub parameters: Vec<(String, Expr)>,
    /// The default of each parameter that has a constant one, which an umpire need not read out.
    pub usual: Vec<Option<Word>>,
    pub result: Type,
    pub body: Expr,
    /// Whether it is a line of a scenario. That runs once, so it is not worth optimising.
    pub is_a_line: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    Rule,
    Table,
    Modifiers,
    /// Its named parameters are those that its groups repeat for.
    Phase,
    /// A query, an example, a default, the inside of `chance`, or one of the library's.
    #[default]
    Unnamed,
}

#[derive(Clone, Debug, Default)]
pub struct Expr {
    pub kind: Kind,
    pub parts: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
}

/// What an expression does with its parts, which are evaluated in order unless this says otherwise.
#[derive(Clone, Debug, Default)]
pub enum Kind {
    Const(Word),
    Get(Variable),
    Set(Variable),
    Op(Op),
    /// Holds the type of a face.
    Dice(DiceOp, Type),
    Call(FunctionId),
    /// Solves a function; the parts are its arguments.
    Odds(Statistic, FunctionId),
    /// Gives the last part.
    #[default]
    Block,
    /// Pairs of a condition and its branch, and then the branch for when none holds.
    If,
    /// A body, and a step that runs after it and after `continue`.
    Loop(LoopKind),
    /// A list, and then the loop that gathers a result from it. Only the second is evaluated. The
    /// locals from this one on are the loop's own.
    Fold(LocalId),
    /// Gives its part. Of the laps of the loop that it is in, only those where that is least matter.
    Least,
    Break,
    Continue,
    Return,
    Fail(Failure),
    Note(Note),
    /// Records that the result rests on the assumption with this index.
    Assumed(usize),
    /// Says whether `chance` and `mean` may answer from a loop that was cut off.
    AcceptCuts(bool),
    /// Gives the places of the chosen options. The parts, in the order of [`DecisionPart`], have no
    /// effects, and only those that the driver needs are evaluated.
    Decide,
    /// Gives its part, of which an umpire says nothing.
    Quiet,
    /// Gives its part, which must not roll, decide or change anything. Holds what it is.
    Pure(&'static str),
}

#[derive(Clone, Copy)]
pub enum DecisionPart {
    /// The places that the built-in player takes.
    Advice,
    Side,
    Options,
    /// The range of how many may be taken.
    HowMany,
    /// From here on, the parts are only for a person.
    Question,
    Labels,
    /// The units among its inputs.
    About,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Local(LocalId),
    Global(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    /// Its number of laps is fixed when it starts, so its states never repeat.
    Counted,
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Chance,
    Mean,
}

/// Everything that rolls dice or looks at a pool, with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiceOp {
    /// die
    One,
    /// count, die
    Roll,
    /// count, die
    RollAndSum,
    /// count, die, first face that counts, last face that counts
    RollAndCount,
    /// pool, range
    Reroll,
    /// pool, range, limit
    Explode,
    /// pool: settles every face, so that the pool can be copied
    Deal,
    Read(PoolOp),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEffect {
    Adds,
    /// Has no condition, so adding nothing is not worth telling.
    AlwaysAdds,
    Times,
    /// The value is the total after `within`.
    Caps,
}

/// Something for an umpire to say. The parts are the values that it mentions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Enter(FunctionId),
    Leave,
    /// The keys that a table chose, as written, and how many of them are the row's own.
    Row(Vec<String>, usize),
    Line(String, LineEffect),
    Log,
    Secrecy(Secrecy),
    /// Something is wrong with an order of battle: the code for it, and the rule that says so.
    Objection(Severity, &'static str, Option<Span>),
    Stage(Stage),
}

/// A mark for the pass that follows secrets. One that names a field, by its place, has the unit for
/// its part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrecy {
    /// The rest of its block gives the true value of a secret that has not been revealed.
    Read(usize),
    /// The rest of its block works out and assigns a secret.
    Hide(usize),
    /// The rest of its block works out a secret of a unit in an order of battle.
    Settling,
    /// A unit has been made with this secret.
    Begin(usize),
    Reveal(usize),
    /// The rest of its block works out the inputs of a decision, and then calls it.
    Asking,
    /// A decision has begun. The part is the side that makes it.
    Asked,
    /// The rest of its block is a line of a decision.
    Weighing(Weighing),
    /// The pass's own mark: the rest of its block is needed only in code that is explained.
    Telling,
}

/// What a line of a decision bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weighing {
    Decider,
    /// What may be chosen.
    Options,
    /// Only what the built-in player takes, or how a person is asked.
    Advice,
}

/// The points at which a battle's driver takes stock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Deployed,
    TurnBegins,
    PhaseEnds,
    TurnEnds,
    /// While a scenario is inspected: a `require` is about to be put to a unit.
    Requirement,
    /// Likewise: what follows only tries the reinforcements again, as they would stand on arrival.
    Rehearsal,
}

/// The code of the fault that stands for an answer that some rules decline to give.
pub const DECLINED: &str = "declined";

/// The code of the fault that comes of asking where a unit is before it has been put anywhere.
pub const NOT_PLACED: &str = "not-placed";

/// An error in the making. A value goes after each piece of the message but the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub code: &'static str,
    pub message: Vec<String>,
    pub help: Option<String>,
    /// Whether amounts are shown as decimals, and not as fractions.
    pub in_decimals: bool,
}

impl Function {
    /// One that has no name and no inputs.
    pub fn giving(body: Expr) -> Self {
        Self { result: body.ty.clone(), body, ..Self::default() }
    }
}
