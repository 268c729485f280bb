//! The instructions that end a block.

use enfilade_compiler::flow::{self, Action, Operand};
use enfilade_compiler::program::LoopKind;
use enfilade_stdlib::Op;

use super::{Emitter, Live};
use crate::code::{Address, Instruction};

impl Emitter<'_> {
    /// The comparison of words or numbers just before the block's branch, if only the branch reads it.
    pub(super) fn fused_comparison<'b>(
        &self,
        block: &'b flow::Block,
        lives: &[Option<Live>],
    ) -> Option<&'b flow::Instruction> {
        let ([.., comparison, branch], [.., None, None]) = (&block.instructions[..], lives) else {
            return None;
        };
        let is_simple = match &comparison.action {
            Action::Op(Op::Less(ty) | Op::LessOrEqual(ty)) => {
                ty.is_fraction() || self.code.program.types.orders_by_word(ty)
            }
            action => *action == Action::Op(Op::Equal),
        };
        let is_tested = matches!(branch.action, Action::Branch(_))
            && branch.operands[0].register() == comparison.result;
        (is_simple && is_tested).then_some(comparison)
    }

    pub(super) fn branch(
        &mut self,
        branch: &flow::Instruction,
        comparison: Option<&flow::Instruction>,
        [yes, no]: [usize; 2],
        at: usize,
    ) {
        let (op, operands) = match comparison {
            Some(flow::Instruction { action: Action::Op(op), operands, .. }) => {
                (op, [operands[0], operands[1]])
            }
            _ => (&Op::Equal, [branch.operands[0], Operand::Const(1)]),
        };
        let [a, b] = operands.map(|operand| self.operand(operand));
        let falls_to_yes = yes == at + 1;
        let target = if falls_to_yes { no } else { yes } as Address;
        let [if_less, if_at_most] = match op {
            Op::Less(ty) | Op::LessOrEqual(ty) if ty.is_fraction() => {
                [Instruction::JumpIfNumberLess, Instruction::JumpIfNumberAtMost]
            }
            _ => [Instruction::JumpIfLess, Instruction::JumpIfAtMost],
        };
        self.push(match (op, falls_to_yes) {
            (Op::Less(_), false) => if_less(a, b, target),
            (Op::Less(_), true) => if_at_most(b, a, target),
            (Op::LessOrEqual(_), false) => if_at_most(a, b, target),
            (Op::LessOrEqual(_), true) => if_less(b, a, target),
            (_, false) => Instruction::JumpIfEqual(a, b, target),
            (_, true) => Instruction::JumpIfDifferent(a, b, target),
        });
        self.jump(if falls_to_yes { yes } else { no }, at);
    }

    pub(super) fn jump(&mut self, target: usize, from: usize) {
        if target != from + 1 {
            self.push(Instruction::Jump(target as Address));
        }
    }

    pub(super) fn repeat(&mut self, head: usize) {
        let is_counted = self.routine.blocks[head].heads_loop != Some(LoopKind::Open);
        let target = head as Address;
        match self.last_of_block() {
            Some(Instruction::Add(sum, count, step))
                if is_counted && sum == count && self.constants.get(&1) == Some(&step) =>
            {
                self.replace_last(Instruction::CountAndRepeat(count, target));
            }
            _ => self.push(Instruction::Repeat(target)),
        }
    }

    /// Turns the block numbers in this routine's jumps into addresses.
    pub(super) fn link(&mut self, start: Address, addresses: &[Address]) {
        use Instruction::*;
        for instruction in &mut self.code.instructions[start as usize..] {
            if let Jump(target)
            | Repeat(target)
            | CountAndRepeat(_, target)
            | JumpIfEqual(.., target)
            | JumpIfDifferent(.., target)
            | JumpIfLess(.., target)
            | JumpIfAtMost(.., target)
            | JumpIfNumberLess(.., target)
            | JumpIfNumberAtMost(.., target) = instruction
            {
                *target = addresses[*target as usize];
            }
        }
    }
}
