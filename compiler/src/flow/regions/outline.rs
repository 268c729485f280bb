//! A function in the form from which a circuit is built.

use enfilade_grammar::Span;
use enfilade_stdlib::Op;
use enfilade_values::{Type, Word};

use crate::program::{DiceOp, FunctionId, Kind, LocalId, Variable};

/// A function, with its loops named for what they do, and bytecode for the parts that may be run as they are.
#[derive(Debug)]
pub struct Outline {
    pub parameters: Vec<LocalId>,
    pub body: Step,
    /// Whether it gives a pool or a list of rolls, or uses one that is a `var` of the game.
    pub is_open: bool,
    pub is_recursive: bool,
}

/// An expression or a statement of an [`Outline`].
#[derive(Debug)]
pub enum Step {
    Const(Word),
    Get(Variable),
    Set(Variable, Box<Step>),
    Op {
        op: Op,
        operands: Vec<Step>,
        result: Type,
    },
    Dice {
        op: DiceOp,
        face: Type,
        operands: Vec<Step>,
        span: Span,
    },
    /// Gives an item of `bag` at random, and does not take it out.
    Draw {
        bag: Box<Step>,
        face: Type,
        span: Span,
    },
    Call {
        function: FunctionId,
        arguments: Vec<Step>,
        span: Span,
    },
    Block(Vec<Step>),
    /// Pairs of a condition and its branch, and then the branch for when none holds.
    If(Vec<Step>),
    Each(Box<Each>),
    /// A lap, and the step that follows it.
    Loop(Box<[Step; 2]>),
    /// The same code in both forms.
    Piece(Box<Piece>, Box<Step>),
    Leave(Exit, Box<Step>),
    Fail,
    Assumed(usize),
    /// Something that only bytecode can do.
    Opaque,
}

/// A way to leave some code before its end. A [`Piece`] gives its number, or else 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Continue = 1,
    Break,
    Return,
}

impl Exit {
    pub(super) fn of(kind: &Kind) -> Option<Self> {
        match kind {
            Kind::Continue => Some(Self::Continue),
            Kind::Break => Some(Self::Break),
            Kind::Return => Some(Self::Return),
            _ => None,
        }
    }
}

/// Part of a function, as a function of its own. That gives a tuple of its value, its [`Exit`] and its outputs.
#[derive(Debug)]
pub struct Piece {
    pub function: FunctionId,
    pub inputs: Vec<LocalId>,
    pub outputs: Vec<(LocalId, Type)>,
    /// The type of its value; `Nothing` if that depends on how it is left.
    pub result: Type,
    pub exits: Vec<Exit>,
    pub rolls: bool,
    /// Whether it gives a list or a pool, draws from one, or uses one that is a `var` of the game.
    pub gives_lists: bool,
    pub span: Span,
}

/// A loop over a list, or else from `first` to `last`.
#[derive(Debug)]
pub struct Each {
    pub list: Option<Step>,
    pub first: Step,
    pub last: Step,
    pub item: LocalId,
    pub item_type: Type,
    pub lap: Step,
    /// The bytecode of a lap.
    pub piece: Option<Piece>,
    pub rolls: bool,
    pub manner: Manner,
    pub span: Span,
}

/// How the laps of an [`Each`] bear on one another.
#[derive(Debug)]
pub enum Manner {
    /// They only add to these locals, so none depends on another.
    Gathers(Vec<(LocalId, Gathering)>),
    /// They would only gather, but that each draws one card, of this type, from this deck.
    Draws(Variable, Type, Vec<(LocalId, Gathering)>),
    /// They roll nothing, and change nothing unless they leave. `is_a_test` if it makes no difference which one leaves.
    Searches {
        is_a_test: bool,
    },
    Seeks(Extreme),
    /// Each goes on from the last. `builds_lists` if one may draw, or add to a list.
    InTurn {
        builds_lists: bool,
    },
}

/// What is added to a local, a lap at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gathering {
    Whole,
    Fraction,
    /// Holds the type of an item, as `Chain` does.
    List(Type),
    Chain(Type),
}

/// The search for the first item with the least or the greatest key.
#[derive(Debug)]
pub struct Extreme {
    pub key: Step,
    pub key_type: Type,
    pub is_greatest: bool,
    /// The local that is given the item.
    pub found: LocalId,
}
