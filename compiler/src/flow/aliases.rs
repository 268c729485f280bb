//! Finds the loads of globals that need no copy, since the global cannot change while its value is in use.

use rustc_hash::FxHashMap;

use super::{Action, Graph, Instruction, Register, Routine};

/// `groups` are the routines that can call one another, each after those that it calls.
pub fn find_aliases<'g>(graph: &mut Graph, groups: impl Iterator<Item = &'g [usize]>) {
    let mut may_change = vec![false; graph.routines.len()];
    for group in groups {
        let mut instructions = group.iter().flat_map(|&id| graph.routines[id].instructions());
        let changes = instructions.any(|it| changes_globals(it, &may_change));
        group.iter().for_each(|&id| may_change[id] = changes);
    }
    for (routine, &changes) in graph.routines.iter_mut().zip(&may_change) {
        // The states of exact odds are made of registers and globals, which must be kept apart.
        if !routine.purpose.is_exact() && !routine.is_a_line {
            let mut aliases =
                if changes { soon_used(routine, &may_change) } else { loads(routine) };
            if !aliases.is_empty() {
                let writes = routine.writes();
                aliases.retain(|&(register, _)| writes[register] == 1);
            }
            routine.aliases = aliases;
        }
    }
}

/// A driver may change globals wherever a battle can be copied.
fn changes_globals(instruction: &Instruction, may_change: &[bool]) -> bool {
    match instruction.action {
        Action::Store(_) | Action::Decide { .. } | Action::Note(..) => true,
        Action::Call(callee) => may_change[callee],
        _ => false,
    }
}

fn load(instruction: &Instruction) -> Option<(Register, usize)> {
    let Action::Load(global) = instruction.action else { return None };
    Some((instruction.result?, global))
}

fn loads(routine: &Routine) -> Vec<(Register, usize)> {
    routine.instructions().filter_map(load).collect()
}

/// The loads that are used only in their own block, before anything can change.
fn soon_used(routine: &Routine, may_change: &[bool]) -> Vec<(Register, usize)> {
    let mut uses_left = routine.uses();
    let mut found = Vec::new();
    let mut loaded = FxHashMap::default();
    for block in &routine.blocks {
        loaded.clear();
        for instruction in &block.instructions {
            for register in instruction.reads() {
                if let Some(&global) = loaded.get(&register) {
                    uses_left[register] -= 1;
                    found.extend((uses_left[register] == 0).then_some((register, global)));
                }
            }
            if changes_globals(instruction, may_change) && !loaded.is_empty() {
                loaded.clear();
            }
            loaded.extend(load(instruction));
        }
    }
    found
}
