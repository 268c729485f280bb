//! The checked program: typed trees in a core of the language, with every name resolved.
//!
//! Tables, modifiers, patterns, conversions and the list functions have all become conditions,
//! loops and primitive operations by now, so later stages have little to know.

mod building;
mod layout;

use std::collections::BTreeMap;

use enfilade_grammar::{Severity, Span};
use enfilade_stdlib::secrecy::Concealment;
use enfilade_stdlib::{Op, PoolOp};
use enfilade_values::{Heap, Type, Types, Word};

pub use layout::{FieldLayout, Layout};

/// The place of a function in [`Program::functions`].
pub type FunctionId = usize;
/// The number of a parameter or variable within its function.
pub type LocalId = usize;

/// Checked rules, as typed functions in a small core language.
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
    /// Taking the advice of one where there is a choice is marked likewise, just before `first_scale`.
    pub decisions: Vec<DeclaredDecision>,
    /// How many of the files are the library's. They are the first.
    pub library_files: usize,
    pub examples: Vec<Example>,
    /// The expression that was asked about.
    pub query: Option<FunctionId>,
    /// Filled in only if everything was checked.
    pub battle: Battle,
}

/// A `decision` of the rules.
#[derive(Clone, Debug)]
pub struct DeclaredDecision {
    pub name: String,
    pub title: Option<String>,
    pub span: Span,
    /// Whether it has a `prefer` line.
    pub has_script: bool,
    /// Whether it has a `label` line.
    pub has_labels: bool,
}

/// What a driver needs to check and play a scenario.
#[derive(Clone, Debug, Default)]
pub struct Battle {
    /// The enums that list them.
    pub sides: usize,
    pub terrain: usize,
    /// The measure of lengths on the table.
    pub length: usize,
    /// The measure of angles.
    pub angle: usize,
    /// The record of a route on a hex map.
    pub route: usize,
    /// For each side, the title of its order of battle.
    pub armies: Vec<Option<String>>,
    /// For each side, the paragraphs of its briefing.
    pub briefings: Vec<Vec<String>>,
    /// For a roster's casualty boxes.
    pub counters: Option<Counters>,
    pub layout: Layout,
    /// The time of each turn, in words.
    pub turns: Vec<String>,
    /// When each turn begins, and then when the last one ends. It is empty on a clock of bare turns.
    pub times: Vec<TimeOfDay>,
    /// The functions that are measured at the end of each battle of a playtest.
    pub tallies: Vec<FunctionId>,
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
    pub secrets: Option<SecretSlots>,
    /// The global that lists the hidden units. `None` if nothing is ever hidden.
    pub hidden: Option<usize>,
    /// Only deploys the forces; and then the library's `_scene`, `_strengths` and `_particulars`.
    pub deployment: Option<[FunctionId; 4]>,
}

/// A moment on a scenario's clock.
#[derive(Clone, Debug)]
pub struct TimeOfDay {
    /// Since the midnight before the battle.
    pub minutes: i64,
    /// As a `clock` or an `arrives` would have it.
    pub written: String,
}

/// The functions that a driver runs to play a battle and to see how it stands.
#[derive(Clone, Copy, Debug)]
pub struct Play {
    pub battle: FunctionId,
    /// The library's `_scene` and `_strengths`.
    pub scene: FunctionId,
    pub strengths: FunctionId,
    /// The rules' `victory`.
    pub victory: FunctionId,
    /// In a game with secrets, it gives the scene as each side supposes it to be, and then as an
    /// onlooker does; or no scenes, if those are all true.
    pub supposed_scenes: Option<FunctionId>,
}

/// The globals in which a battle keeps its secrets, and follows what depends on them.
#[derive(Clone, Debug)]
pub struct SecretSlots {
    pub fields: Vec<SecretField>,
    pub vars: Vec<SecretVar>,
    /// `None` if no unit is ever hidden.
    pub hiding: Option<HidingSlots>,
    /// The list of every unit.
    pub roster: usize,
    /// The assignments and revelations of this turn.
    pub events: usize,
    /// The label of what has been read since `occasion` was set.
    pub gathered: usize,
    /// The label of what is being rolled or logged.
    pub occasion: usize,
    /// The label of all that has been worked out since the last log.
    pub workings: usize,
    /// Each `var` or field that can hold a copy of a secret, with the global of its covers.
    pub covers: BTreeMap<usize, usize>,
    /// How many covers there are in all.
    pub covered: usize,
    /// The side that is only imagining this battle, or `none` in the real one.
    pub imaginer: usize,
}

/// A `secret` field of a kind of unit.
#[derive(Clone, Debug)]
pub struct SecretField {
    pub kind: usize,
    /// The global that lists its value for each unit of the kind.
    pub values: usize,
    /// The global that lists whether each of those has been revealed.
    pub revealed: usize,
    /// What the other sides suppose it to be.
    pub default: Word,
}

/// A `secret var`.
#[derive(Clone, Debug)]
pub struct SecretVar {
    pub title: String,
    pub ty: Type,
    /// The side that keeps each of its values, or `none` for a secret that is nobody's.
    pub keepers: Vec<Word>,
    /// The global that lists those values.
    pub values: usize,
    /// The global that lists whether each has been revealed.
    pub revealed: usize,
    /// What the other sides suppose it to be; or for a list, the items that stand in for its own.
    pub disguise: Word,
}

/// The globals by which a battle keeps hidden units from the other sides.
#[derive(Clone, Debug)]
pub struct HidingSlots {
    /// The list of the hidden units.
    pub hidden: usize,
    /// The list of those that have been taken out of the state, for one side's view of it.
    pub unseen: usize,
    /// How each unit stood when it was last hidden.
    pub sightings: usize,
    /// Each global that could tell of a hidden unit, and how it is made not to.
    pub concealed: BTreeMap<usize, Concealment>,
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

/// Where the value of a unit's field is kept.
#[derive(Clone, Copy, Debug)]
pub enum Storage {
    /// A fixed field, by its place in the unit's own object.
    Part(usize),
    /// A `var`, by the global that lists it for every unit of the kind.
    Column(usize),
}

/// An `example` of the rules, as a function to run and the dice that it is given.
#[derive(Clone, Debug)]
pub struct Example {
    pub title: String,
    pub span: Span,
    pub dice: Option<Vec<String>>,
    pub function: FunctionId,
}

/// A rule, table, phase or other piece of checked code that can be called.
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

/// What a function was written as, which decides how an explained roll speaks of it.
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

/// A checked expression or statement of the core language.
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
    /// effects, and only those that the driver needs are evaluated. A decision that takes a point has
    /// at most one place, and may give the two lengths of a point instead.
    Decide,
    /// Gives its part in code that stops at decisions, and `none` in code that just takes their advice.
    IfAsked,
    /// Gives its part, which only a decision's advice or words depend on. Code that stops at decisions can be told
    /// to skip it, and must then be given the answer.
    Advising,
    /// Gives its part, of which an umpire says nothing.
    Quiet,
    /// Gives its part, which must not roll, decide or change anything. Holds what it is.
    Pure(&'static str),
}

/// An operand of a decision, in the order that they are given.
#[derive(Clone, Copy)]
pub enum DecisionPart {
    /// The places that the script takes.
    Advice,
    Side,
    Options,
    /// The range of how many may be taken.
    HowMany,
    /// The units among its inputs.
    About,
    /// Those of its inputs that are yes or no, or plain cases of an enum.
    Cases,
    /// Whether it has an `anywhere` line.
    TakesAPoint,
    /// From here on, the parts are only for a person.
    Question,
    Labels,
    /// The places of all the options that the script wants, best first.
    Ranking,
}

/// An operand of [`Stage::PointJudged`], in the order that they are given.
#[derive(Clone, Copy)]
pub enum JudgedPart {
    /// A list of the option that the point gives, which is empty if the point is refused.
    Found,
    Point,
    Side,
    /// The label of each option that was found.
    Labels,
}

/// A local of the running function, or a global of the game's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variable {
    Local(LocalId),
    Global(usize),
}

/// Whether a loop's number of laps is known when it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    /// Its number of laps is fixed when it starts, so its states never repeat.
    Counted,
    Open,
}

/// The figure that is asked of an expression's exact odds: `chance` or `mean`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Chance,
    Mean,
}

/// An operation that rolls dice or looks at a pool.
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

/// What one line of a list of modifiers does to the total.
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
/// its part. A `secret var` is marked as a field is, with an object that has a unit's number and side.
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
    /// Everybody is shown the value of the local that is its part.
    Show,
    /// The unit that is its part is about to be hidden.
    LastSighting,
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
    /// What a point that the player names comes to.
    Anywhere,
    /// Only what the script takes, or how a person is asked.
    Advice,
}

/// The points at which a battle's driver takes stock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Deployed,
    TurnBegins,
    PhaseEnds,
    TurnEnds,
    /// A decision's `anywhere` line has made an option of a point, or refused it.
    PointJudged,
    /// While a scenario is inspected: a `require` is about to be put to a unit.
    Requirement,
    /// Likewise: what follows only tries the reinforcements again, as they would stand on arrival.
    Rehearsal,
}

/// The code of the fault that stands for an answer that some rules decline to give.
pub const DECLINED: &str = "declined";

/// The code of the fault that comes of asking where a unit is before it has been put anywhere.
pub const NOT_PLACED: &str = "not-placed";

/// A runtime error that the code can raise. A value goes after each piece of the message but the
/// last.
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
