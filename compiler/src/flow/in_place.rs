//! Lets the lists in the game's state change in place. Each field of a kind of unit is such a list.
//!
//! A global that is ever given itself with one item changed may own its list. Code that only looks at the
//! list, and has finished before it can change, is lent it. Any other code is given a snapshot, which is
//! an ordinary value. Exact odds hold many states at once, so code that is solved changes nothing in place.

use std::collections::BTreeSet;

use enfilade_stdlib::{ListOp, Op};
use rustc_hash::FxHashMap;

use super::{Action, Block, Graph, Instruction, Operand, Register, Routine};
use super::{components, live_after_blocks};

type Globals = BTreeSet<usize>;

/// Three instructions of one block that load a global, change its list, and store it back.
struct Update {
    global: usize,
    /// The register that is loaded.
    list: Register,
    /// The block, and the place in it of the change.
    at: (usize, usize),
    op: ListOp,
}

pub fn change_lists_in_place(graph: &mut Graph) {
    let updates: Vec<Vec<Update>> = graph.routines.iter().map(updates).collect();
    let each = graph.routines.iter().zip(&updates).filter(|it| !it.0.purpose.is_exact());
    let setting = each.flat_map(|it| it.1).filter(|update| update.op == ListOp::SetItem);
    let owners: Globals = setting.map(|update| update.global).collect();
    if owners.is_empty() {
        return;
    }
    let changed = changed_by_routines(graph, &owners);
    for (routine, mut updates) in graph.routines.iter_mut().zip(updates) {
        let is_solved = routine.purpose.is_exact();
        // `Join` may build on the words of its list, which must then never change.
        updates
            .retain(|it| owners.contains(&it.global) && (!is_solved || it.op == ListOp::SetItem));
        let lent = lent(routine, &updates, &owners, &changed);
        for Update { at: (block, place), op, list, .. } in updates {
            if !is_solved && lent.contains_key(&list) {
                routine.blocks[block].instructions[place].action = Action::Op(Op::List(op));
            }
        }
        take_snapshots(routine, &owners, &lent);
    }
}

fn updates(routine: &Routine) -> Vec<Update> {
    let mut found = Vec::new();
    for (block, Block { instructions, .. }) in routine.blocks.iter().enumerate() {
        let mut loaded = FxHashMap::default();
        for (place, pair) in instructions.windows(2).enumerate() {
            let instruction = &pair[0];
            let next = &pair[1];
            let op = match instruction.action {
                Action::Load(global) => {
                    loaded.insert(instruction.result, global);
                    continue;
                }
                Action::Op(Op::List(ListOp::WithItem)) => ListOp::SetItem,
                Action::Op(Op::List(ListOp::Join)) => ListOp::Extend,
                _ => continue,
            };
            if let Some(list) = instruction.operands[0].register()
                && let Some(&global) = loaded.get(&Some(list))
                && next.action == Action::Store(global)
                && next.operands[0].register() == instruction.result
            {
                found.push(Update { global, list, at: (block, place), op });
            }
        }
    }
    if !found.is_empty() {
        let uses = routine.uses();
        found.retain(|&Update { list, at: (block, place), .. }| {
            let changed = routine.blocks[block].instructions[place].result;
            uses[list] == 1 && changed.is_some_and(|changed| uses[changed] == 1)
        });
    }
    found
}

/// For each routine, those of the `owners` that it or its callees may change.
fn changed_by_routines(graph: &Graph, owners: &Globals) -> Vec<Globals> {
    let mut changed = vec![Globals::new(); graph.routines.len()];
    for group in components(changed.len(), |caller| graph.routines[caller].callees()).iter() {
        let instructions = group.iter().flat_map(|&id| graph.routines[id].instructions());
        let mut globals = Globals::new();
        for instruction in instructions {
            match instruction.action {
                Action::Store(global) if owners.contains(&global) => _ = globals.insert(global),
                Action::Call(callee) => globals.extend(&changed[callee]),
                _ => {}
            }
        }
        group.iter().for_each(|&id| changed[id].clone_from(&globals));
    }
    changed
}

/// The registers that may hold the list of one of the `owners` itself, each with that global.
fn lent(
    routine: &Routine,
    updates: &[Update],
    owners: &Globals,
    changed: &[Globals],
) -> FxHashMap<Register, usize> {
    let loads = routine.instructions().filter_map(|it| it.result.zip(load_of(it, owners)));
    let mut lent: FxHashMap<Register, usize> = loads.collect();
    if lent.is_empty() {
        return lent;
    }
    let writes = routine.writes();
    lent.retain(|&register, _| writes[register] == 1);
    let updated: BTreeSet<Register> = updates.iter().map(|update| update.list).collect();
    for (block, live_after) in routine.blocks.iter().zip(live_after_blocks(routine)) {
        let mut live: BTreeSet<_> =
            live_after.into_iter().filter(|it| lent.contains_key(it)).collect();
        for instruction in block.instructions.iter().rev() {
            instruction.result.map(|result| live.remove(&result));
            live.retain(|register| {
                let may_change =
                    lent.get(register).is_none_or(|global| match &instruction.action {
                        Action::Store(stored) => stored == global,
                        Action::Call(callee) => changed[*callee].contains(global),
                        _ => false,
                    });
                if may_change {
                    lent.remove(register);
                }
                !may_change
            });
            for (place, operand) in instruction.operands.iter().enumerate() {
                let Some(register) = operand.register().filter(|it| lent.contains_key(it)) else {
                    continue;
                };
                let only_looks =
                    matches!(&instruction.action, Action::Op(op) if op.only_looks_at(place));
                if only_looks || updated.contains(&register) {
                    live.insert(register);
                } else {
                    lent.remove(&register);
                }
            }
        }
    }
    lent
}

fn load_of(instruction: &Instruction, owners: &Globals) -> Option<usize> {
    match instruction.action {
        Action::Load(global) => owners.contains(&global).then_some(global),
        _ => None,
    }
}

fn take_snapshots(routine: &mut Routine, owners: &Globals, lent: &FxHashMap<Register, usize>) {
    let snapshot_after = |load: &Instruction| {
        load_of(load, owners)?;
        let list = load.result.filter(|list| !lent.contains_key(list))?;
        Some(Instruction {
            action: Action::Op(Op::List(ListOp::Snapshot)),
            operands: vec![Operand::Register(list)],
            ..*load
        })
    };
    for Block { instructions, .. } in &mut routine.blocks {
        if instructions.iter().any(|it| snapshot_after(it).is_some()) {
            let each = std::mem::take(instructions).into_iter().flat_map(|instruction| {
                let snapshot = snapshot_after(&instruction);
                std::iter::once(instruction).chain(snapshot)
            });
            *instructions = each.collect();
        }
    }
}
