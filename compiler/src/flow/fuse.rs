//! Joins two instructions into one where the first exists only to feed the second.

use enfilade_stdlib::{Op, PoolOp};
use enfilade_values::number::Arithmetic;
use enfilade_values::{Edge, Range, Word};

use super::propagate::Folder;
use super::{Action, Instruction, Operand, Register, Routine};
use crate::program::DiceOp;

pub fn fuse(routine: &mut Routine, folder: &Folder) {
    sum_at_once(routine);
    let writes = routine.writes();
    let uses = routine.uses();
    let is_private = |register: Register| writes[register] == 1 && uses.get(register) == Some(&1);
    for block in &mut routine.blocks {
        let mut done: Vec<Instruction> = Vec::with_capacity(block.instructions.len());
        for mut instruction in block.instructions.drain(..) {
            let fed_by =
                instruction.operands.first().and_then(Operand::register).filter(|&r| is_private(r));
            if let Some(at) = fed_by.and_then(|register| feeder(&done, register))
                && let Some((action, operands)) =
                    fused(&done[at], &instruction, &done[at + 1..], folder)
            {
                // Any fault is the first instruction's: a division by zero, or too few dice.
                let origin = done.remove(at).origin;
                instruction = Instruction { action, operands, origin, ..instruction };
            }
            done.push(instruction);
        }
        block.instructions = done;
    }
}

/// The instruction that writes `register`, if it could as well run after all those that follow it.
fn feeder(done: &[Instruction], register: Register) -> Option<usize> {
    const LOOK_BACK: usize = 8;
    let back =
        done.iter().rev().take(LOOK_BACK).position(|earlier| earlier.result == Some(register))?;
    let (first, between) = done[done.len() - 1 - back..].split_first()?;
    let is_in_the_way = |other: &Instruction| {
        !other.is_harmless() || first.reads().any(|read| other.result == Some(read))
    };
    (!between.iter().any(is_in_the_way)).then_some(done.len() - 1 - back)
}

fn fused(
    first: &Instruction,
    second: &Instruction,
    between: &[Instruction],
    folder: &Folder,
) -> Option<(Action, Vec<Operand>)> {
    let mut operands = first.operands.clone();
    let action = match (&first.action, &second.action) {
        (action, Action::Copy) if between.is_empty() => action.clone(),
        (Action::Op(Op::Not), &Action::Branch([yes, no])) => Action::Branch([no, yes]),
        (Action::Op(Op::ToNumber), Action::Op(Op::Round(_))) => Action::Copy,
        (Action::Op(Op::Whole(Arithmetic::Divide)), Action::Op(Op::Round(rounding))) => {
            Action::Op(Op::DivideAndRound(*rounding))
        }
        (Action::Dice(DiceOp::Roll, face), Action::Dice(DiceOp::Read(PoolOp::Sum), _)) => {
            Action::Dice(DiceOp::RollAndSum, face.clone())
        }
        (Action::Dice(DiceOp::Roll, face), Action::Dice(DiceOp::Read(PoolOp::Count), _))
            if folder.types.orders_by_word(face) =>
        {
            operands.extend(first_and_last(second.operands[1], between, folder)?);
            Action::Dice(DiceOp::RollAndCount, face.clone())
        }
        _ => return None,
    };
    Some((action, operands))
}

/// The ends of a range that is a constant, or that the instruction just before builds.
fn first_and_last(range: Operand, before: &[Instruction], folder: &Folder) -> Option<[Operand; 2]> {
    if let Operand::Const(range) = range {
        let (first, last) = Range::load(folder.heap, range).first_and_last();
        return Some([first, last].map(Operand::Const));
    }
    let builder = before.last().filter(|builder| builder.result == range.register())?;
    let Action::Op(Op::Range(low, high)) = builder.action else { return None };
    let end = |edge: Edge, written: Option<&Operand>, endless: Word| match edge {
        Edge::Included => written.copied(),
        Edge::Endless => Some(Operand::Const(endless)),
        Edge::Excluded => None,
    };
    Some([
        end(low, builder.operands.first(), Word::MIN)?,
        end(high, builder.operands.last(), Word::MAX)?,
    ])
}

/// A pool that is only ever summed is summed once, where it is made. The exact engine would
/// otherwise have to deal every face to keep the two sums in agreement.
fn sum_at_once(routine: &mut Routine) {
    let writes = routine.writes();
    let uses = routine.uses();
    let summed = |instruction: &Instruction| match instruction.action {
        Action::Dice(DiceOp::Read(PoolOp::Sum), _) => instruction.operands[0].register(),
        _ => None,
    };
    let sums = routine.tally(routine.instructions().filter_map(summed));
    // An optional pool is summed only where it is known to be there.
    let is_pool: Vec<bool> = routine.pool_faces.iter().map(Option::is_some).collect();
    let mut early: Vec<Option<Instruction>> = vec![None; uses.len()];
    for at in 0..routine.blocks.len() {
        for index in 0..routine.blocks[at].instructions.len() {
            let instructions = &routine.blocks[at].instructions;
            let Some(pool) = summed(&instructions[index])
                .filter(|&p| is_pool[p] && writes[p] == 1 && sums[p] == uses[p])
            else {
                continue;
            };
            if uses[pool] == 1 && index > 0 && instructions[index - 1].result == Some(pool) {
                continue;
            }
            let sum = instructions[index].clone();
            let total = early[pool]
                .get_or_insert_with(|| Instruction {
                    result: Some(routine.new_register(None)),
                    ..sum
                })
                .result;
            let instruction = &mut routine.blocks[at].instructions[index];
            (instruction.action, instruction.operands) =
                (Action::Copy, total.into_iter().map(Operand::Register).collect());
        }
    }
    for (at, block) in routine.blocks.iter_mut().enumerate() {
        let parameters = routine.parameters.iter().filter(|_| at == 0);
        let mut instructions: Vec<Instruction> =
            parameters.filter_map(|&pool| early[pool].take()).collect();
        for instruction in block.instructions.drain(..) {
            let sum = instruction.result.and_then(|pool| early.get_mut(pool)?.take());
            instructions.extend(std::iter::once(instruction).chain(sum));
        }
        block.instructions = instructions;
    }
}
