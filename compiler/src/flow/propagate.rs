//! Constant folding, and the removal of copies and of work whose result is not used.

use enfilade_stdlib::secrecy::{PUBLIC, SecrecyOp};
use enfilade_stdlib::{Caches, Op};
use enfilade_values::{Heap, Types, Word};

use super::{Action, Instruction, Operand, Register, Routine};
use crate::limits;

/// What is needed to work out operations on constants ahead of time.
pub struct Folder<'a> {
    pub types: &'a Types,
    pub heap: &'a mut Heap,
    /// Work spent on folding so far. Past a limit, the rest is left for the interpreter.
    pub work: &'a mut u64,
}

impl Folder<'_> {
    /// An operation that fails is left alone, to fail only if it is reached.
    fn fold(&mut self, op: &Op, operands: &[Operand]) -> Option<Word> {
        let constant =
            |operand: &Operand| if let Operand::Const(word) = *operand { Some(word) } else { None };
        let words: Vec<Word> = operands.iter().map(constant).collect::<Option<_>>()?;
        if op.uses_workspace() {
            return None;
        }
        *self.work += self.heap.take_work();
        (*self.work < limits::CONSTANT_STEPS / 100)
            .then(|| op.apply(self.types, self.heap, &mut Caches::default(), &words).ok())?
    }
}

/// What a register is known to hold: an operand's value, or a tuple of them.
#[derive(Clone)]
struct Fact {
    is_tuple: bool,
    operands: Vec<Operand>,
    block: usize,
    /// When it was learnt, counting instructions.
    time: usize,
}

struct Facts {
    of: Vec<Option<Fact>>,
    writes: Vec<usize>,
    last_written: Vec<usize>,
}

impl Facts {
    /// A register that is written in one place holds the same thing wherever it is read. Of any
    /// other, only what happened earlier in the same block can be trusted.
    fn operand(&self, register: Register, part: Option<usize>, block: usize) -> Option<Operand> {
        let fact = self.of[register].as_ref().filter(|fact| fact.is_tuple == part.is_some())?;
        let source = *fact.operands.get(part.unwrap_or(0))?;
        let holds_everywhere =
            self.writes[register] == 1 && source.register().is_none_or(|r| self.writes[r] == 1);
        let holds_here = fact.block == block
            && source.register().is_none_or(|r| self.last_written[r] < fact.time);
        (holds_everywhere || holds_here).then_some(source)
    }
}

pub fn propagate(routine: &mut Routine, folder: &mut Folder) {
    let registers = routine.pool_faces.len();
    let mut facts = Facts {
        of: vec![None; registers],
        writes: routine.writes(),
        last_written: vec![0; registers],
    };
    let mut time = 0;
    let mut is_reached = vec![false; routine.blocks.len()];
    for (at, block) in routine.blocks.iter_mut().enumerate() {
        // Behind a test that failed, a constant need not be of the type that the code expects.
        if at > 0 && !is_reached[at] {
            continue;
        }
        for instruction in &mut block.instructions {
            time += 1;
            for operand in &mut instruction.operands {
                *operand = operand
                    .register()
                    .and_then(|register| facts.operand(register, None, at))
                    .unwrap_or(*operand);
            }
            simplify(instruction, &facts, at, folder);
            if let Some(result) = instruction.result {
                let is_tuple = instruction.action == Action::Op(Op::Build);
                let fact =
                    || Fact { is_tuple, operands: instruction.operands.clone(), block: at, time };
                facts.of[result] = (is_tuple || instruction.action == Action::Copy).then(fact);
                facts.last_written[result] = time;
            }
        }
        block.targets().iter().for_each(|&target| is_reached[target] = true);
    }
}

fn simplify(instruction: &mut Instruction, facts: &Facts, block: usize, folder: &mut Folder) {
    use enfilade_values::number::Arithmetic::{Add, Subtract};
    let same_as = match (&instruction.action, &instruction.operands[..]) {
        (Action::Branch(targets), &[Operand::Const(truth)]) => {
            (instruction.action, instruction.operands) =
                (Action::Jump(targets[usize::from(truth == 0)]), Vec::new());
            return;
        }
        (Action::Op(Op::Part(part)), &[Operand::Register(tuple)]) => {
            facts.operand(tuple, Some(*part), block)
        }
        (Action::Op(Op::Whole(Add | Subtract)), &[other, Operand::Const(0)])
        | (Action::Op(Op::Whole(Add)), &[Operand::Const(0), other]) => Some(other),
        (Action::Op(Op::Secrecy(SecrecyOp::Union)), &[other, Operand::Const(PUBLIC)])
        | (Action::Op(Op::Secrecy(SecrecyOp::Union)), &[Operand::Const(PUBLIC), other]) => {
            Some(other)
        }
        (Action::Op(op), operands) => folder.fold(op, operands).map(Operand::Const),
        _ => None,
    };
    if let Some(operand) = same_as {
        (instruction.action, instruction.operands) = (Action::Copy, vec![operand]);
    }
}

pub fn drop_unused(routine: &mut Routine) {
    let mut uses = routine.uses();
    let mut written_later = vec![usize::MAX; uses.len()];
    for (at, block) in routine.blocks.iter_mut().enumerate().rev() {
        let mut kept = Vec::with_capacity(block.instructions.len());
        for instruction in block.instructions.drain(..).rev() {
            let is_unused = instruction
                .result
                .is_some_and(|result| uses[result] == 0 || written_later[result] == at);
            if is_unused && instruction.is_harmless() {
                instruction.reads().for_each(|register| uses[register] -= 1);
                continue;
            }
            instruction.result.into_iter().for_each(|result| written_later[result] = at);
            instruction.reads().for_each(|register| written_later[register] = usize::MAX);
            kept.push(instruction);
        }
        kept.reverse();
        block.instructions = kept;
    }
}
