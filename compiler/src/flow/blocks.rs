//! Tidies the shape of the graph: no empty detours, no dead blocks, no needless breaks.

use enfilade_stdlib::Op;

use super::{Action, Block, Instruction, Operand, Routine};

pub fn tidy(routine: &mut Routine) {
    skip_detours(&mut routine.blocks);
    let mut arrivals = vec![0; routine.blocks.len()];
    let mut has_back_edge = vec![false; routine.blocks.len()];
    arrivals[0] = 1;
    // Only a head is jumped back to, and only from inside its loop, so one pass finds all that is
    // live.
    for (at, block) in routine.blocks.iter().enumerate() {
        for &target in block.targets().iter().filter(|_| arrivals[at] > 0).collect::<Vec<_>>() {
            arrivals[target] += 1;
            has_back_edge[target] |= target <= at;
        }
    }
    let mut kept: Vec<Block> = Vec::new();
    let mut renumbered = vec![0; routine.blocks.len()];
    for (at, mut block) in std::mem::take(&mut routine.blocks).into_iter().enumerate() {
        block.heads_loop = block.heads_loop.filter(|_| has_back_edge[at]);
        let falls_into = |last: &&mut Block| {
            last.instructions.last().is_some_and(|end| end.action == Action::Jump(at))
        };
        match (arrivals[at], kept.last_mut().filter(falls_into)) {
            (0, _) => {}
            (1, Some(last)) => {
                last.instructions.pop();
                last.instructions.append(&mut block.instructions);
            }
            _ => {
                renumbered[at] = kept.len();
                kept.push(block);
            }
        }
    }
    routine.blocks = kept;
    for instruction in routine.instructions_mut() {
        instruction.targets_mut().iter_mut().for_each(|target| *target = renumbered[*target]);
    }
}

/// Sends each jump past blocks that only jump onwards, and replaces a jump to a bare `return` with
/// it.
fn skip_detours(blocks: &mut [Block]) {
    for at in (0..blocks.len()).rev() {
        let Some(mut end) = blocks[at].instructions.pop() else { continue };
        let only = |target: usize| match &blocks[target].instructions[..] {
            [only] if target > at && blocks[target].heads_loop.is_none() => Some(only),
            _ => None,
        };
        for target in end.targets_mut() {
            if let Some(&Action::Jump(onwards)) = only(*target).map(|only| &only.action) {
                *target = onwards.max(*target);
            }
        }
        match end.action {
            Action::Branch([yes, no]) if yes == no => {
                (end.action, end.operands) = (Action::Jump(yes), Vec::new())
            }
            Action::Jump(target) => {
                end = only(target)
                    .filter(|only| only.action == Action::Return)
                    .cloned()
                    .unwrap_or(end)
            }
            _ => {}
        }
        blocks[at].instructions.push(end);
    }
}

/// Puts a block that only tests a value in place of each jump to it that has just given the value. The
/// test of a constant can then be folded away, and a comparison joined to its branch.
pub fn test_early(routine: &mut Routine) {
    let uses = routine.uses();
    for at in (0..routine.blocks.len()).rev() {
        let [.., last, Instruction { action: Action::Jump(target), .. }] =
            &routine.blocks[at].instructions[..]
        else {
            continue;
        };
        let next = &routine.blocks[*target];
        let Some((first, end)) = next.instructions.first().zip(next.instructions.last()) else {
            continue;
        };
        let is_private = |test: &Instruction| {
            let result = test.result.map(Operand::Register);
            end.operands.first() == result.as_ref()
                && test.result.is_some_and(|it| uses.get(it).is_none_or(|&uses| uses == 1))
        };
        let only_tests = match &next.instructions[..] {
            [_] => true,
            [test, _] => test.action == Action::Op(Op::Equal) && is_private(test),
            _ => false,
        };
        let goes_on = matches!(end.action, Action::Branch([a, b]) if a.min(b) > *target);
        let is_given = first.reads().any(|read| last.result == Some(read));
        if !(only_tests && goes_on && is_given && *target > at && next.heads_loop.is_none()) {
            continue;
        }
        let mut copied = next.instructions.clone();
        if let [test, branch] = &mut copied[..] {
            let own = routine.new_register(None);
            test.result = Some(own);
            branch.operands = vec![Operand::Register(own)];
        }
        let instructions = &mut routine.blocks[at].instructions;
        instructions.pop();
        instructions.extend(copied);
    }
}
