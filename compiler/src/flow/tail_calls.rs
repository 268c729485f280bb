//! "On a tie, roll again" is often written as a rule that ends by calling itself. As a loop it can
//! be solved exactly, where recursion could only be cut off.

use super::{Action, Block, Instruction, Operand, Routine};
use crate::program::LoopKind;

pub fn turn_into_loop(routine: &mut Routine, id: usize) {
    let gives_nothing = routine.gives_nothing;
    let ends_in_call = |block: &Block| match &block.instructions[..] {
        [.., call, end] if call.action == Action::Call(id) && end.action == Action::Return => {
            gives_nothing || end.operands[0].register() == call.result
        }
        _ => false,
    };
    if !routine.purpose.is_exact()
        || !routine.is_uncertain
        || !routine.blocks.iter().any(ends_in_call)
    {
        return;
    }
    routine.instructions_mut().flat_map(Instruction::targets_mut).for_each(|target| *target += 1);
    let origin = routine.blocks[0].instructions[0].origin;
    let plain = |action, operands, result| Instruction { action, operands, result, origin };
    let again = plain(Action::Jump(1), Vec::new(), None);
    routine.blocks[0].heads_loop = Some(LoopKind::Open);
    routine.blocks.insert(0, Block { instructions: vec![again.clone()], heads_loop: None });
    let parameters = routine.parameters.clone();
    // The arguments may mention the parameters, so all are set aside before any is written.
    let aside: Vec<_> =
        parameters.iter().map(|&p| routine.new_register(routine.pool_faces[p].clone())).collect();
    for block in routine.blocks.iter_mut().filter(|block| ends_in_call(block)) {
        let call = block.instructions.split_off(block.instructions.len() - 2).swap_remove(0);
        let sources = call
            .operands
            .into_iter()
            .chain(aside.iter().map(|&register| Operand::Register(register)));
        let copies = sources.zip(aside.iter().chain(&parameters));
        block
            .instructions
            .extend(copies.map(|(from, &to)| plain(Action::Copy, vec![from], Some(to))));
        block.instructions.push(Instruction { origin: call.origin, ..again.clone() });
    }
    if !routine.callees().any(|callee| callee == id) {
        routine.circle = None;
    }
}
