//! The control-flow graph, and the passes that run on it.
//!
//! Blocks stay in the order of the source, so every loop is a run of blocks that begins at its
//! head, and every jump backwards is to a head. The exact engine relies on that to keep its states
//! in step. No pass adds, drops or reorders a roll.

mod aliases;
mod blocks;
mod distant;
mod fuse;
mod in_place;
mod inline;
mod liveness;
mod lower;
mod propagate;
mod purity;
pub mod regions;
mod repeats;
mod tail_calls;

use enfilade_grammar::Span;
use enfilade_stdlib::Op;
use enfilade_values::number::Arithmetic;
use enfilade_values::{Heap, Type, Word};

pub use liveness::live_after_blocks;

use crate::graph::components;
use crate::program::{DiceOp, Failure, FunctionId, LoopKind, Note, Program, Statistic};
use regions::Regions;

/// The number of a slot that holds one word for a routine.
pub type Register = usize;

/// What compiled code will be used for, which decides how it is optimised and never what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Keeps the notes that an umpire reads out.
    Explain,
    /// Many battles. It stops at decisions and turns, and marks which rules and rows come up.
    Playtest,
    /// The quiet parts of a playtest, such as finding a decision's options. What comes up here
    /// counts, but nothing is expected to.
    Weigh,
    /// Many rolls, as fast as may be.
    Roll,
    /// Exact odds. Rules that roll stay separate, so that their distributions can be reused.
    Solve,
    /// Exact odds under best play. It is as `Solve`, but stops at decisions.
    Best,
}

impl Purpose {
    /// Whether the exact engine runs it, and so holds many of its states at once.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Solve | Self::Best)
    }
}

/// A global of the machine's own, which is 0 until it is set.
#[derive(Clone, Copy)]
pub enum Flag {
    /// Whether `chance` and `mean` may answer from a loop that was cut off.
    AcceptsCuts,
    /// Whether decisions go without their advice and their words.
    SkipsAdvice,
    /// In a playtest, the unit that the next roll seems to be for.
    Subject,
}

impl Flag {
    pub fn global(self, program: &Program) -> usize {
        program.globals.len() + self as usize
    }
}

/// How much is done to make code fast. The meaning is the same at each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimisation {
    /// The reference that the others are tested against.
    None,
    /// Only what keeps the cost in proportion to the number of units, for code that runs once. Every call stays
    /// a call.
    Light,
    Full,
}

/// The control-flow graph of all that some functions can reach. Those are its first routines.
#[derive(Debug)]
pub struct Graph {
    pub routines: Vec<Routine>,
    pub origins: Vec<Origin>,
    pub heap: Heap,
    /// The program's `var`s, and then each [`Flag`].
    pub globals: Vec<Word>,
    pub landmarks: Vec<Landmark>,
}

/// A rule, or a row or line of one, that a playtest may or may not come to.
#[derive(Clone, Debug)]
pub struct Landmark {
    pub span: Span,
    pub owner: String,
    /// The keys of the row, or the title of the line. `None` for the whole.
    pub part: Option<String>,
}

/// Where an instruction came from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub span: Span,
    pub function: FunctionId,
    /// The origin of the call that it was inlined in place of.
    pub inlined_at: Option<usize>,
}

/// One function of a flow graph, as blocks of instructions.
#[derive(Clone, Debug)]
pub struct Routine {
    pub purpose: Purpose,
    pub parameters: Vec<Register>,
    /// For each register that holds a pool, whose faces may not be settled yet, the type of a
    /// face.
    pub pool_faces: Vec<Option<Type>>,
    pub blocks: Vec<Block>,
    pub gives_nothing: bool,
    pub is_a_line: bool,
    /// Whether it, or anything that it calls, rolls dice or looks at a pool.
    pub is_uncertain: bool,
    /// Whether it, or anything that it calls, stops for best play to choose. It then counts as uncertain too.
    pub decides: bool,
    /// The globals that it, or anything that it calls, reads or changes.
    pub globals: Vec<usize>,
    pub changes_globals: bool,
    pub region: Option<Region>,
    /// The same for routines that can call one another; `None` if it cannot come round to itself.
    pub circle: Option<usize>,
    /// Each register that can be a global itself, in place of a copy of it, with that global.
    pub aliases: Vec<(Register, usize)>,
}

/// What the exact engine needs to solve a routine as a [region](regions).
#[derive(Clone, Debug)]
pub struct Region {
    pub function: FunctionId,
    /// The functions that its outline may run, each with its routine.
    pub needs: Vec<(FunctionId, usize)>,
}

/// A run of instructions that is entered only at its start.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The last one, and only that, leaves the block.
    pub instructions: Vec<Instruction>,
    pub heads_loop: Option<LoopKind>,
}

/// One step of a routine: an action, its operands, and the register for its result.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub action: Action,
    pub operands: Vec<Operand>,
    pub result: Option<Register>,
    pub origin: usize,
}

/// An input to an instruction: a register or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Const(Word),
}

/// What an instruction does with its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Copy,
    Op(Op),
    Load(usize),
    Store(usize),
    Dice(DiceOp, Type),
    Call(usize),
    /// `ty` is the type that the routine gives.
    Odds {
        statistic: Statistic,
        callee: usize,
        ty: Type,
        is_told: bool,
    },
    /// Holds the types of the operands, as `Fail` does.
    Note(Note, Vec<Type>),
    Assumed(usize),
    /// Holds the index of a landmark.
    Reached(usize),
    /// `option` is the type of each option. For best play, the last operands are the decision's `inputs`.
    Decide {
        declaration: FunctionId,
        option: Type,
        inputs: Vec<(String, Type)>,
    },
    Jump(usize),
    /// To the first block if the operand is true, and otherwise to the second.
    Branch([usize; 2]),
    Return,
    Fail(Failure, Vec<Type>),
}

impl Operand {
    pub fn register(&self) -> Option<Register> {
        if let Operand::Register(register) = *self { Some(register) } else { None }
    }
}

impl Instruction {
    pub fn reads(&self) -> impl Iterator<Item = Register> {
        self.operands.iter().filter_map(Operand::register)
    }

    pub fn targets(&self) -> &[usize] {
        match &self.action {
            Action::Jump(target) => std::slice::from_ref(target),
            Action::Branch(targets) => targets,
            _ => &[],
        }
    }

    fn targets_mut(&mut self) -> &mut [usize] {
        match &mut self.action {
            Action::Jump(target) => std::slice::from_mut(target),
            Action::Branch(targets) => targets,
            _ => &mut [],
        }
    }

    /// Whether it does nothing but give its result: it cannot roll, fail or change anything.
    fn is_harmless(&self) -> bool {
        match (&self.action, &self.operands[..]) {
            (Action::Op(Op::Whole(Arithmetic::Divide)), [_, Operand::Const(divisor)]) => {
                *divisor != 0
            }
            (Action::Op(op), _) => !op.can_fail(),
            (action, _) => matches!(action, Action::Copy | Action::Load(_)),
        }
    }
}

impl Block {
    pub fn targets(&self) -> &[usize] {
        self.instructions.last().map_or(&[], Instruction::targets)
    }
}

impl Routine {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    fn instructions_mut(&mut self) -> impl Iterator<Item = &mut Instruction> {
        self.blocks.iter_mut().flat_map(|block| &mut block.instructions)
    }

    fn new_register(&mut self, pool_face: Option<Type>) -> Register {
        self.pool_faces.push(pool_face);
        self.pool_faces.len() - 1
    }

    /// For each register, how many times it is written; a parameter starts at one.
    fn writes(&self) -> Vec<usize> {
        self.tally(
            self.instructions().filter_map(|i| i.result).chain(self.parameters.iter().copied()),
        )
    }

    pub fn uses(&self) -> Vec<usize> {
        self.tally(self.instructions().flat_map(Instruction::reads))
    }

    fn tally(&self, registers: impl Iterator<Item = Register>) -> Vec<usize> {
        let mut counts = vec![0; self.pool_faces.len()];
        registers.for_each(|register| counts[register] += 1);
        counts
    }

    /// The routines that it calls or solves.
    pub fn callees(&self) -> impl Iterator<Item = usize> {
        self.instructions().filter_map(|instruction| match instruction.action {
            Action::Call(callee) | Action::Odds { callee, .. } => Some(callee),
            _ => None,
        })
    }
}

/// The graph for `entries`.
pub fn build(
    program: &Program,
    regions: &Regions,
    entries: &[(FunctionId, Purpose)],
    level: Optimisation,
) -> Graph {
    let optimise = level == Optimisation::Full;
    let mut graph = lower::lower(program, regions, entries, level != Optimisation::None);
    let mut folding_work = 0;
    let callees: Vec<Vec<usize>> =
        graph.routines.iter().map(|routine| routine.callees().collect()).collect();
    let groups = components(callees.len(), |caller| callees[caller].iter().copied());
    for (circle, group) in groups.iter().enumerate() {
        let is_circle = group.len() > 1 || callees[group[0]].contains(&group[0]);
        group.iter().for_each(|&id| graph.routines[id].circle = is_circle.then_some(circle));
        for &id in group {
            blocks::tidy(&mut graph.routines[id]);
            if optimise && !graph.routines[id].is_a_line {
                inline::inline_calls(&mut graph, id);
                let mut folder = propagate::Folder {
                    types: &program.types,
                    heap: &mut graph.heap,
                    work: &mut folding_work,
                };
                simplify(&mut graph.routines[id], &mut folder);
            }
        }
        gather_effects(program, &mut graph, group);
        if let [id] = *group
            && optimise
        {
            tail_calls::turn_into_loop(&mut graph.routines[id], id);
        }
    }
    if level != Optimisation::None {
        in_place::change_lists_in_place(&mut graph);
    }
    if optimise {
        let is_run = |it: &&mut Routine| !it.purpose.is_exact() && !it.is_a_line;
        for routine in graph.routines.iter_mut().filter(is_run) {
            repeats::drop_repeats(routine);
            let mut folder = propagate::Folder {
                types: &program.types,
                heap: &mut graph.heap,
                work: &mut folding_work,
            };
            propagate::propagate(routine, &mut folder);
            blocks::tidy(routine);
            propagate::drop_unused(routine);
        }
        aliases::find_aliases(&mut graph, groups.iter());
    }
    graph
}

fn simplify(routine: &mut Routine, folder: &mut propagate::Folder) {
    // Each round is sound alone, so stopping early loses only speed.
    const ROUNDS: usize = 10;
    for _ in 0..ROUNDS {
        let size = routine.instructions().count();
        propagate::propagate(routine, folder);
        blocks::test_early(routine);
        blocks::tidy(routine);
        propagate::drop_unused(routine);
        fuse::fuse(routine, folder);
        if routine.instructions().count() == size {
            break;
        }
    }
}

/// The routines that `group` calls, outside itself, already have their effects.
fn gather_effects(program: &Program, graph: &mut Graph, group: &[usize]) {
    let has_pools = |&id: &usize| graph.routines[id].pool_faces.iter().any(Option::is_some);
    let mut is_uncertain = group.iter().any(has_pools);
    let mut decides = false;
    let mut changes_globals = false;
    let mut globals = Vec::new();
    for instruction in group.iter().flat_map(|&id| graph.routines[id].instructions()) {
        changes_globals |= matches!(instruction.action, Action::Store(_));
        match instruction.action {
            Action::Dice(..) => is_uncertain = true,
            Action::Decide { .. } => decides |= graph.routines[group[0]].purpose == Purpose::Best,
            Action::Load(global) | Action::Store(global) => globals.push(global),
            Action::Call(callee) => {
                is_uncertain |= graph.routines[callee].is_uncertain;
                decides |= graph.routines[callee].decides;
                changes_globals |= graph.routines[callee].changes_globals;
                globals.extend(&graph.routines[callee].globals);
            }
            Action::Odds { callee, .. } => {
                globals.extend(&graph.routines[callee].globals);
                globals.push(Flag::AcceptsCuts.global(program));
            }
            _ => {}
        }
    }
    globals.sort_unstable();
    globals.dedup();
    for &id in group {
        let routine = &mut graph.routines[id];
        routine.is_uncertain = is_uncertain || decides;
        routine.decides = decides;
        routine.changes_globals = changes_globals;
        routine.globals = globals.clone();
    }
}
