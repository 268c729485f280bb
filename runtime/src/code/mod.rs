//! The bytecode.
//!
//! Every register of every routine has a slot of its own in one array, as does every constant and
//! every global. An operand is then just an index, and a call only copies its arguments. A call
//! that could come round to its own routine first saves the slots that it still needs.

mod emit;

use std::sync::Arc;

use enfilade_compiler::Program;
use enfilade_compiler::flow::regions::{self, Regions};
use enfilade_compiler::flow::{self, Action, Landmark, Optimisation, Origin, Purpose};
use enfilade_compiler::program::{DiceOp, Failure, FunctionId, Note, Statistic};
use enfilade_stdlib::secrecy::SecrecyOp;
use enfilade_stdlib::{ListOp, Op};
use enfilade_values::number::{Arithmetic, Rounding};
use enfilade_values::{Heap, Type, Types, Word};
use rustc_hash::FxHashMap;

/// The place of a register, a constant or a global among the machine's words.
pub(crate) type Slot = u32;
/// The place of an instruction in the bytecode.
pub(crate) type Address = u32;

/// The bytecode of an expression, an example or a battle. Threads share it.
#[derive(Debug)]
pub struct Code {
    pub(crate) program: Arc<Program>,
    pub(crate) result: Type,
    pub(crate) instructions: Vec<Instruction>,
    /// For each instruction, its index in `origins`.
    pub(crate) origin_of: Vec<usize>,
    pub(crate) origins: Vec<Origin>,
    pub(crate) sites: Vec<Site>,
    pub(crate) throws: Vec<Throw>,
    /// What each `Apply` does, and all of their operands, end to end.
    pub(crate) ops: Vec<Op>,
    pub(crate) operands: Vec<Slot>,
    /// The first are the entries.
    pub(crate) routines: Vec<Routine>,
    /// The slots at the start of a run. The globals come first.
    pub(crate) slots: Vec<Word>,
    pub(crate) globals: usize,
    pub(crate) heap: Heap,
    pub(crate) landmarks: Vec<Landmark>,
    /// For each slot that the exact engine's code writes, the last instruction that does.
    pub(crate) written_at: FxHashMap<Slot, Address>,
    pub(crate) regions: Regions,
    /// The exact engine's routine for each region, and for each function that one needs.
    pub(crate) routine_of: FxHashMap<FunctionId, usize>,
}

/// What a run has rested on: assumptions by their places, scales, and the advice of decisions.
#[derive(Default)]
pub(crate) struct Marks {
    pub assumed: Vec<usize>,
    pub scales: Vec<String>,
    pub decisions: Vec<String>,
}

impl Code {
    pub fn new(program: &Arc<Program>, entry: FunctionId, purpose: Purpose) -> Self {
        Self::with_entries(program, &[(entry, purpose)], Optimisation::Full)
    }

    pub(crate) fn with_entries(
        program: &Arc<Program>,
        entries: &[(FunctionId, Purpose)],
        level: Optimisation,
    ) -> Self {
        let found =
            (level == Optimisation::Full).then(|| regions::find(program, entries)).flatten();
        let (program, regions) = match found {
            Some((program, regions)) => (Arc::new(program), regions),
            None => (program.clone(), Regions::default()),
        };
        let graph = flow::build(&program, &regions, entries, level);
        emit::emit(&program, entries, graph, regions)
    }

    /// The reference that the optimiser is tested against.
    pub fn unoptimised(program: &Arc<Program>, entry: FunctionId, purpose: Purpose) -> Self {
        Self::with_entries(program, &[(entry, purpose)], Optimisation::None)
    }

    /// Whether it is sure to do just what `other` does.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.instructions == other.instructions
            && self.slots == other.slots
            && self.sites == other.sites
            && self.ops == other.ops
            && self.operands == other.operands
            && self.heap.is_same_as(&other.heap)
    }

    pub(crate) fn split_marks(&self, marks: impl IntoIterator<Item = usize>) -> Marks {
        let Program { scales, first_scale, decisions, .. } = &*self.program;
        let first_decision = first_scale - decisions.len();
        let mut split = Marks::default();
        for mark in marks {
            match mark {
                _ if mark < first_decision => split.assumed.push(mark),
                _ if mark < *first_scale => {
                    split.decisions.push(decisions[mark - first_decision].name.clone());
                }
                _ => split.scales.push(scales[mark - first_scale].clone()),
            }
        }
        split
    }

    /// Where an instruction came from, and then each call that it was inlined in place of.
    pub(crate) fn origins_of(&self, address: Address) -> impl Iterator<Item = Origin> {
        let first = self.origins[self.origin_of[address as usize]];
        std::iter::successors(Some(first), |link| Some(self.origins[link.inlined_at?]))
    }

    /// The site of an instruction that the machine stops at.
    pub(crate) fn site_at(&self, address: Address) -> Option<&Site> {
        match self.instructions[address as usize] {
            Instruction::Call(site)
            | Instruction::Stop(site)
            | Instruction::Throw(site, _)
            | Instruction::Merge(site) => Some(&self.sites[site as usize]),
            _ => None,
        }
    }
}

/// Where one function lies in the bytecode, and the slots that it uses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    pub start: Address,
    pub length: u32,
    pub parameters: Vec<Slot>,
    pub globals: Vec<Slot>,
    pub is_uncertain: bool,
    pub decides: bool,
    pub changes_globals: bool,
    /// Its function, if that is to be solved as a circuit.
    pub region: Option<FunctionId>,
    pub is_recursive: bool,
}

/// One step of bytecode. The common operations have instructions of their own, which name their
/// results first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Instruction {
    Copy(Slot, Slot),
    Add(Slot, Slot, Slot),
    Subtract(Slot, Slot, Slot),
    Multiply(Slot, Slot, Slot),
    DivideAndRound(Rounding, Slot, Slot, Slot),
    /// The slot after the divisor's holds its [reciprocal](Rounding::reciprocal).
    DivideByConstant(Rounding, Slot, Slot, Slot),
    Equal(Slot, Slot, Slot),
    Min(Slot, Slot, Slot),
    Max(Slot, Slot, Slot),
    /// On Numbers or measures.
    Calculate(Arithmetic, Slot, Slot, Slot),
    /// The last is the place of the part itself, and not a slot.
    Part(Slot, Slot, u32),
    Size(Slot, Slot),
    Item(Slot, Slot, Slot),
    /// The item of a list whose place is a part of an object, as a unit's field is found.
    ItemAtPart {
        result: Slot,
        list: Slot,
        object: Slot,
        part: u8,
    },
    Not(Slot, Slot),
    /// Of a list that a loop is making, and an item.
    Push(Slot, Slot, Slot),
    /// Of two labels.
    Union(Slot, Slot, Slot),
    Jump(Address),
    /// The only way back, and so the place where the steps of a lap are counted.
    Repeat(Address),
    /// Adds one to the count of a loop, and then does as `Repeat` does.
    CountAndRepeat(Slot, Address),
    JumpIfEqual(Slot, Slot, Address),
    JumpIfDifferent(Slot, Slot, Address),
    JumpIfLess(Slot, Slot, Address),
    JumpIfAtMost(Slot, Slot, Address),
    JumpIfNumberLess(Slot, Slot, Address),
    JumpIfNumberAtMost(Slot, Slot, Address),
    Return(Slot),
    Assumed(u32),
    Reached(u32),
    /// `op` is a place in [`Code::ops`], and `operands` one in [`Code::operands`], where their count comes first.
    Apply {
        result: Slot,
        op: u32,
        operands: u32,
    },
    /// Each of the rest holds the index of its site.
    Call(u32),
    /// Something for the driver to settle.
    Stop(u32),
    /// The same, for a site that is also the [`Throw`] at the second index.
    Throw(u32, u32),
    /// A point where the exact engine gathers its states. A roll runs straight through.
    Merge(u32),
}

impl Instruction {
    /// The instruction for `action`, if it needs no site.
    pub fn short(types: &Types, action: &Action, result: Slot, operands: &[Slot]) -> Option<Self> {
        Some(match (action, operands) {
            (Action::Copy | Action::Op(Op::Same), &[from]) => Self::Copy(result, from),
            (Action::Load(global), _) => Self::Copy(result, *global as Slot),
            (Action::Store(global), &[from]) => Self::Copy(*global as Slot, from),
            (Action::Assumed(assumption), _) => Self::Assumed(*assumption as u32),
            (Action::Reached(landmark), _) => Self::Reached(*landmark as u32),
            (Action::Op(Op::Part(part)), &[object]) => Self::Part(result, object, *part as u32),
            (Action::Op(Op::List(ListOp::Size)), &[list]) => Self::Size(result, list),
            (Action::Op(Op::Not), &[truth]) => Self::Not(result, truth),
            (Action::Op(op), &[a, b]) => match op {
                Op::List(ListOp::Push) => Self::Push(result, a, b),
                Op::Whole(Arithmetic::Add) => Self::Add(result, a, b),
                Op::Whole(Arithmetic::Subtract) => Self::Subtract(result, a, b),
                Op::Whole(Arithmetic::Multiply) => Self::Multiply(result, a, b),
                Op::DivideAndRound(rounding) => Self::DivideAndRound(*rounding, result, a, b),
                Op::Fraction(op) => Self::Calculate(*op, result, a, b),
                Op::Equal => Self::Equal(result, a, b),
                Op::Min(ty) if types.orders_by_word(ty) => Self::Min(result, a, b),
                Op::Max(ty) if types.orders_by_word(ty) => Self::Max(result, a, b),
                Op::List(ListOp::Item) => Self::Item(result, a, b),
                Op::Secrecy(SecrecyOp::Union) => Self::Union(result, a, b),
                _ => return None,
            },
            _ => return None,
        })
    }
}

/// Some dice whose faces are numbered one after another, and that are only summed or counted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Throw {
    pub count: Slot,
    pub sides: u32,
    pub lowest: i32,
    pub reading: Reading,
    pub result: Slot,
}

/// What is wanted of a [`Throw`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reading {
    Sum,
    /// Holds the slots of the first and the last face that count.
    Count(Slot, Slot),
}

/// The details of an instruction that does not fit in a few words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Site {
    pub task: Task,
    pub operands: Vec<Slot>,
    pub result: Slot,
    /// The slots that make up the state just before it, globals included. Empty unless the exact
    /// engine stops here.
    pub state: Vec<Slot>,
}

/// What is to be done at a [`Site`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Task {
    /// `saved` is `Some` if the call could come round to this routine again.
    Call {
        routine: usize,
        saved: Option<Vec<Slot>>,
    },
    /// `kept` says, of the first two operands, whether each is read again later.
    Dice {
        op: DiceOp,
        face: Type,
        kept: [bool; 2],
    },
    Odds {
        statistic: Statistic,
        routine: usize,
        ty: Type,
        is_told: bool,
    },
    Note(Note, Vec<Type>),
    Fail(Failure, Vec<Type>),
    /// The operands are in the order of `DecisionPart`. `option` is the type of each option.
    Decide {
        /// Its place among the program's decisions.
        declaration: usize,
        option: Type,
        /// For best play, the name and the type of each of the last operands.
        inputs: Vec<(String, Type)>,
    },
    /// The end of a lap of a counted loop, with the slots of its last place and its next, where those are known.
    Lap {
        ends: Option<[Slot; 2]>,
    },
    /// The head of an open loop, and the address just past it.
    Loop {
        end: Address,
    },
}
