//! Puts small routines in place of the calls to them.

use rustc_hash::FxHashMap;

use super::{Action, Block, Graph, Instruction, Operand, Origin, Routine};
use crate::program::Failure;

/// The largest routine that is inlined, and the size past which a caller takes in no more.
const CALLEE_INSTRUCTIONS: usize = 250;
const CALLER_INSTRUCTIONS: usize = 4_000;

/// A routine this small has no distribution worth remembering.
const TRIVIAL_INSTRUCTIONS: usize = 6;

pub fn inline_calls(graph: &mut Graph, id: usize) {
    let mut caller = graph.routines[id].clone();
    let mut size = caller.instructions().count();
    let old = std::mem::take(&mut caller.blocks);
    // Where each of the caller's own blocks now begins, and which new blocks end as they did.
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    for block in old {
        starts.push(caller.blocks.len());
        caller.blocks.push(Block { instructions: Vec::new(), heads_loop: block.heads_loop });
        for instruction in block.instructions {
            let callee = if let Action::Call(callee) = instruction.action {
                Some(&graph.routines[callee])
            } else {
                None
            };
            match callee.filter(|callee| size < CALLER_INSTRUCTIONS && is_worth_inlining(callee)) {
                Some(callee) => {
                    size += callee.instructions().count();
                    splice(&mut caller, callee, instruction, &mut graph.origins);
                }
                None if callee.is_some_and(always_fails) => {
                    let action = Action::Fail(never_returns(), Vec::new());
                    let end =
                        Instruction { action, operands: Vec::new(), result: None, ..instruction };
                    push(&mut caller, instruction);
                    push(&mut caller, end);
                    caller.blocks.push(Block::default());
                }
                None => push(&mut caller, instruction),
            }
        }
        ends.push(caller.blocks.len() - 1);
    }
    for end in ends {
        let targets = caller.blocks[end].instructions.last_mut().map(Instruction::targets_mut);
        targets.into_iter().flatten().for_each(|target| *target = starts[*target]);
    }
    graph.routines[id] = caller;
    super::blocks::tidy(&mut graph.routines[id]);
}

/// Such a routine only words a fault, which is best kept out of the way of the code that runs.
fn always_fails(callee: &Routine) -> bool {
    let mut ends = callee.blocks.iter().rev().filter_map(|block| block.instructions.last());
    callee.circle.is_none() && !callee.is_a_line && ends.all(|end| end.action != Action::Return)
}

/// What ends a block after a call to such a routine. Only a driver that gives the call up comes to it.
fn never_returns() -> Failure {
    let message = vec!["This rule cannot give a result".to_owned()];
    Failure { code: "battle-fault", message, help: None, in_decimals: false }
}

fn is_worth_inlining(callee: &Routine) -> bool {
    let size = callee.instructions().take(CALLEE_INSTRUCTIONS + 1).count();
    // A pool that crosses a call may have to be dealt; one that stays inside a routine need not.
    let passes_pools = || {
        let returned = callee
            .instructions()
            .filter(|end| end.action == Action::Return)
            .flat_map(Instruction::reads);
        returned
            .chain(callee.parameters.iter().copied())
            .any(|register| callee.pool_faces[register].is_some())
    };
    let is_reusable = callee.purpose.is_exact()
        && callee.is_uncertain
        && !callee.decides
        && size > TRIVIAL_INSTRUCTIONS;
    callee.circle.is_none()
        && callee.region.is_none()
        && !always_fails(callee)
        && !callee.is_a_line
        && size <= CALLEE_INSTRUCTIONS
        && (!is_reusable || passes_pools())
}

fn push(routine: &mut Routine, instruction: Instruction) {
    let last = routine.blocks.len() - 1;
    routine.blocks[last].instructions.push(instruction);
}

fn splice(caller: &mut Routine, callee: &Routine, call: Instruction, origins: &mut Vec<Origin>) {
    let first_block = caller.blocks.len();
    let mut registers = FxHashMap::default();
    let mut renamed = |caller: &mut Routine, register: usize| {
        *registers
            .entry(register)
            .or_insert_with(|| caller.new_register(callee.pool_faces[register].clone()))
    };
    let plain =
        |action, operands, result| Instruction { action, operands, result, origin: call.origin };
    for (&parameter, &argument) in callee.parameters.iter().zip(&call.operands) {
        let parameter = renamed(caller, parameter);
        push(caller, plain(Action::Copy, vec![argument], Some(parameter)));
    }
    push(caller, plain(Action::Jump(first_block), Vec::new(), None));
    for block in &callee.blocks {
        caller.blocks.push(Block { instructions: Vec::new(), heads_loop: block.heads_loop });
        for mut instruction in block.instructions.iter().cloned() {
            for operand in &mut instruction.operands {
                *operand = operand
                    .register()
                    .map_or(*operand, |register| Operand::Register(renamed(caller, register)));
            }
            instruction.result = instruction.result.map(|result| renamed(caller, result));
            instruction.targets_mut().iter_mut().for_each(|target| *target += first_block);
            if instruction.action == Action::Return {
                push(caller, plain(Action::Copy, instruction.operands, call.result));
                push(
                    caller,
                    plain(Action::Jump(first_block + callee.blocks.len()), Vec::new(), None),
                );
            } else {
                instruction.origin = called_from(origins, instruction.origin, call.origin);
                push(caller, instruction);
            }
        }
    }
    caller.blocks.push(Block::default());
}

/// A copy of `origin` whose chain of calls goes on to `call`, so that a fault can still name each.
fn called_from(origins: &mut Vec<Origin>, origin: usize, call: usize) -> usize {
    // A fault shows only so many calls, and a chain of tiny rules could be as long as the file.
    const LONGEST_CHAIN: usize = 16;
    let chain =
        std::iter::successors(Some(origins[origin]), |link| Some(origins[link.inlined_at?]));
    let chain: Vec<Origin> = chain.take(LONGEST_CHAIN).collect();
    chain.into_iter().rfold(call, |caller, link| {
        origins.push(Origin { inlined_at: Some(caller), ..link });
        origins.len() - 1
    })
}
