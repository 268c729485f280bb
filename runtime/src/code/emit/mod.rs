//! From the control-flow graph to bytecode.

mod jumps;

use std::collections::BTreeSet;
use std::sync::Arc;

use enfilade_compiler::Program;
use enfilade_compiler::flow::regions::Regions;
use enfilade_compiler::flow::{
    self, Action, Graph, Operand, Purpose, Region, Register, live_after_blocks,
};
use enfilade_compiler::program::{DiceOp, FunctionId, LoopKind};
use enfilade_stdlib::Op;
use enfilade_values::Word;
use enfilade_values::dice::Die;
use enfilade_values::number::Rounding;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::code::{Address, Code, Instruction, Reading, Routine, Site, Slot, Task, Throw};

pub fn emit(
    program: &Arc<Program>,
    entries: &[(FunctionId, Purpose)],
    graph: Graph,
    regions: Regions,
) -> Code {
    let Graph { routines, origins, heap, globals, landmarks } = graph;
    let mut code = Code {
        program: program.clone(),
        result: program.functions[entries[0].0].result.clone(),
        instructions: Vec::new(),
        origin_of: Vec::new(),
        origins,
        sites: Vec::new(),
        throws: Vec::new(),
        ops: Vec::new(),
        operands: Vec::new(),
        routines: Vec::new(),
        globals: globals.len(),
        slots: globals,
        heap,
        landmarks,
        written_at: FxHashMap::default(),
        regions,
        routine_of: FxHashMap::default(),
    };
    // Routines that were inlined everywhere are never asked for.
    let mut wanted: IndexSet<usize> = (0..entries.len()).collect();
    let mut constants = FxHashMap::default();
    while let Some(&id) = wanted.get_index(code.routines.len()) {
        let routine = &routines[id];
        if let Some(Region { function, needs }) = &routine.region {
            code.routine_of.insert(*function, code.routines.len());
            code.routine_of
                .extend(needs.iter().map(|&(function, id)| (function, wanted.insert_full(id).0)));
        }
        let slots =
            routine.aliases.iter().map(|&(register, global)| (register, global as Slot)).collect();
        let wanted = &mut wanted;
        let constants = &mut constants;
        let all = &routines[..];
        let uses = routine.uses();
        let code = &mut code;
        Emitter { code, all, routine, wanted, constants, slots, uses, block_start: 0, origin: 0 }
            .routine();
    }
    code
}

struct Emitter<'a> {
    code: &'a mut Code,
    all: &'a [flow::Routine],
    routine: &'a flow::Routine,
    wanted: &'a mut IndexSet<usize>,
    constants: &'a mut FxHashMap<Word, Slot>,
    slots: FxHashMap<Register, Slot>,
    /// For each register, how many times it is read.
    uses: Vec<usize>,
    block_start: Address,
    origin: usize,
}

/// The registers that are read after an instruction, not counting its result.
type Live = BTreeSet<Register>;

impl Emitter<'_> {
    fn routine(mut self) {
        let routine = self.routine;
        let start = self.here();
        let loops = self.uncertain_loops();
        let mut addresses = Vec::new();
        let mut heads = Vec::new();
        let mut live_at_heads = FxHashMap::default();
        for (at, live_after) in live_after_blocks(routine).into_iter().enumerate() {
            let block = &routine.blocks[at];
            let (lives, live_before) = self.lives(block, live_after.into_iter().collect());
            self.block_start = self.here();
            addresses.push(self.here());
            self.origin = block.instructions[0].origin;
            if let Some(last) = loops[at] {
                if block.heads_loop == Some(LoopKind::Open) {
                    heads.push((self.code.sites.len(), last));
                    self.merge(Task::Loop { end: 0 }, &live_before);
                } else {
                    live_at_heads.insert(at, live_before);
                }
            }
            let fused = self.fused_comparison(block, &lives);
            for (index, (instruction, live)) in block.instructions.iter().zip(&lives).enumerate() {
                self.origin = instruction.origin;
                match instruction.action {
                    Action::Jump(target) if target <= at => {
                        if let Some(live) = live_at_heads.get(&target) {
                            let ends = self.ends_of_loop(target);
                            self.merge(Task::Lap { ends }, live);
                        }
                        self.repeat(target);
                    }
                    Action::Jump(target) => self.jump(target, at),
                    Action::Branch(targets) => self.branch(instruction, fused, targets, at),
                    _ if fused.is_some() && index + 2 == block.instructions.len() => {}
                    _ => self.instruction(instruction, live.as_ref().unwrap_or(&Live::new())),
                }
            }
        }
        addresses.push(self.here());
        self.link(start, &addresses);
        for (site, last) in heads {
            self.code.sites[site].task = Task::Loop { end: addresses[last + 1] };
        }
        let parameters = routine.parameters.iter().map(|&register| self.slot(register)).collect();
        let length = self.here() - start;
        let globals = self.globals().collect();
        let is_uncertain = routine.is_uncertain;
        let is_recursive = routine.circle.is_some();
        self.code.routines.push(Routine {
            start,
            length,
            parameters,
            globals,
            is_uncertain,
            decides: routine.decides,
            changes_globals: routine.changes_globals,
            region: routine.region.as_ref().map(|region| region.function),
            is_recursive,
        });
    }

    /// The slots that the counted loop with this `head` compares to see whether it is over.
    fn ends_of_loop(&mut self, head: usize) -> Option<[Slot; 2]> {
        let mut instructions = self.routine.blocks[head].instructions.iter();
        let test = instructions.find(|it| it.action != Action::Copy)?;
        let (Action::Op(Op::Less(_)), &[last, place]) = (&test.action, &test.operands[..]) else {
            return None;
        };
        Some([last, place].map(|operand| self.operand(operand)))
    }

    /// Whether the exact engine stops at `instruction`.
    fn is_uncertain(&self, instruction: &flow::Instruction) -> bool {
        self.routine.purpose.is_exact()
            && match instruction.action {
                Action::Dice(..) | Action::Decide { .. } => true,
                Action::Call(callee) => self.all[callee].is_uncertain,
                _ => self.pools_read(instruction).next().is_some(),
            }
    }

    fn pools_read(&self, instruction: &flow::Instruction) -> impl Iterator<Item = Register> {
        instruction.reads().filter(|&register| self.routine.pool_faces[register].is_some())
    }

    /// For each block that heads a loop with chance in it, the loop's last block.
    fn uncertain_loops(&self) -> Vec<Option<usize>> {
        let mut loops = vec![None; self.routine.blocks.len()];
        let mut last_uncertain = None;
        for (at, block) in self.routine.blocks.iter().enumerate() {
            if block.instructions.iter().any(|instruction| self.is_uncertain(instruction)) {
                last_uncertain = Some(at);
            }
            for &head in
                block.targets().iter().filter(|&&head| head <= at && last_uncertain >= Some(head))
            {
                loops[head] = Some(at);
            }
        }
        loops
    }

    /// What is live after each instruction that needs to know, and before the whole block.
    fn lives(&self, block: &flow::Block, mut live: Live) -> (Vec<Option<Live>>, Live) {
        let mut lives = Vec::new();
        for instruction in block.instructions.iter().rev() {
            instruction.result.map(|result| live.remove(&result));
            let is_asked = self.is_uncertain(instruction) || self.is_recursive(instruction);
            let is_tested_again = matches!(instruction.action, Action::Branch(_))
                && instruction.reads().any(|r| live.contains(&r));
            lives.push((is_asked || is_tested_again).then(|| live.clone()));
            live.extend(instruction.reads());
        }
        lives.reverse();
        (lives, live)
    }

    fn is_recursive(&self, instruction: &flow::Instruction) -> bool {
        let Action::Call(callee) = instruction.action else { return false };
        self.routine.circle.is_some() && self.all[callee].circle == self.routine.circle
    }

    /// The instruction that was emitted last, if it belongs to this block.
    fn last_of_block(&self) -> Option<Instruction> {
        self.code.instructions[self.block_start as usize..].last().copied()
    }

    fn replace_last(&mut self, instruction: Instruction) {
        self.code.instructions.pop();
        self.code.origin_of.pop();
        self.push(instruction);
    }

    /// Joins an `Item` to the `Part` just before it, if nothing else reads that.
    fn item(&mut self, result: Slot, list: Slot, place: Slot, is_only_use: bool) {
        if let Some(Instruction::Part(found, object, part)) = self.last_of_block()
            && let Ok(part) = u8::try_from(part)
            && found == place
            && is_only_use
        {
            return self.replace_last(Instruction::ItemAtPart { result, list, object, part });
        }
        self.push(Instruction::Item(result, list, place));
    }

    fn apply(&mut self, op: &Op, result: Slot, operands: &[Slot]) {
        let at = |length: usize| length as u32;
        let (op_at, operands_at) = (at(self.code.ops.len()), at(self.code.operands.len()));
        self.push(Instruction::Apply { result, op: op_at, operands: operands_at });
        self.code.ops.push(op.clone());
        self.code.operands.push(at(operands.len()));
        self.code.operands.extend(operands);
    }

    fn instruction(&mut self, instruction: &flow::Instruction, live: &Live) {
        let before = || live.iter().copied().chain(instruction.reads()).collect::<Live>();
        let state = if self.is_uncertain(instruction) { self.state(&before()) } else { Vec::new() };
        self.deal_shared_pools(instruction, live, &state);
        let operands: Vec<Slot> =
            instruction.operands.iter().map(|&operand| self.operand(operand)).collect();
        let result = instruction.result.map_or(0, |result| self.slot(result));
        let written = if let Action::Store(global) = instruction.action {
            Some(global as Slot)
        } else {
            instruction.result.map(|_| result)
        };
        if let Some(slot) = written.filter(|_| self.routine.purpose.is_exact()) {
            self.code.written_at.insert(slot, self.code.instructions.len() as Address);
        }
        let types = &self.code.program.types;
        match Instruction::short(types, &instruction.action, result, &operands) {
            Some(Instruction::Copy(to, from)) if to == from => return,
            Some(Instruction::Item(result, list, place)) => {
                let is_only_use = instruction.operands[1].register().map(|it| self.uses[it]);
                return self.item(result, list, place, is_only_use == Some(1));
            }
            Some(plain @ Instruction::DivideAndRound(rounding, result, top, _)) => {
                let Operand::Const(bottom) = instruction.operands[1] else {
                    return self.push(plain);
                };
                let Some(reciprocal) = Rounding::reciprocal(bottom) else {
                    return self.push(plain);
                };
                let [bottom, _] = [bottom, reciprocal].map(|word| new_slot(self.code, word));
                return self.push(Instruction::DivideByConstant(rounding, result, top, bottom));
            }
            Some(short) => return self.push(short),
            None => {}
        }
        let task = match (&instruction.action, &operands[..]) {
            (Action::Decide { declaration, option, inputs }, _) => {
                let name = &self.code.program.functions[*declaration].name;
                let declaration =
                    self.code.program.decisions.iter().position(|it| it.name == *name);
                Task::Decide {
                    declaration: declaration.unwrap_or(0),
                    option: option.clone(),
                    inputs: inputs.clone(),
                }
            }
            (Action::Op(op), _) => return self.apply(op, result, &operands),
            (Action::Call(callee), _) => Task::Call {
                routine: self.wanted.insert_full(*callee).0,
                saved: self
                    .is_recursive(instruction)
                    .then(|| live.iter().map(|&register| self.slot(register)).collect()),
            },
            (Action::Dice(op, face), _) => {
                let is_kept = |at: usize| {
                    instruction
                        .operands
                        .get(at)
                        .and_then(Operand::register)
                        .is_some_and(|r| live.contains(&r))
                };
                Task::Dice { op: *op, face: face.clone(), kept: [0, 1].map(is_kept) }
            }
            (Action::Odds { statistic, callee, ty, is_told }, _) => Task::Odds {
                statistic: *statistic,
                is_told: *is_told,
                routine: self.wanted.insert_full(*callee).0,
                ty: ty.clone(),
            },
            (Action::Note(note, types), _) => Task::Note(note.clone(), types.clone()),
            (Action::Fail(failure, types), _) => Task::Fail(failure.clone(), types.clone()),
            _ => return self.push(Instruction::Return(operands[0])),
        };
        let throw = self.throw(instruction, &operands, result);
        self.site(Site { task, operands, result, state });
        if let Some(throw) = throw {
            let at = |length: usize| length as u32;
            self.replace_last(Instruction::Throw(
                at(self.code.sites.len() - 1),
                at(self.code.throws.len()),
            ));
            self.code.throws.push(throw);
        }
    }

    fn throw(
        &mut self,
        instruction: &flow::Instruction,
        operands: &[Slot],
        result: Slot,
    ) -> Option<Throw> {
        let Action::Dice(op, face) = &instruction.action else { return None };
        let (count, die, reading) = match (op, &instruction.operands[..], operands) {
            (DiceOp::One, &[Operand::Const(die)], _) => {
                (self.operand(Operand::Const(1)), die, Reading::Sum)
            }
            (DiceOp::RollAndSum, &[_, Operand::Const(die)], _) => (operands[0], die, Reading::Sum),
            (DiceOp::RollAndCount, &[_, Operand::Const(die), ..], &[count, _, first, last]) => {
                (count, die, Reading::Count(first, last))
            }
            _ => return None,
        };
        let faces = Die::load(&self.code.heap, die).faces;
        let lowest = i32::try_from(faces[0])
            .ok()
            .filter(|_| self.code.program.types.orders_by_word(face))?;
        let is_numbered =
            faces.iter().zip(Word::from(lowest)..).all(|(&face, number)| face == number);
        is_numbered.then_some(Throw { count, sides: faces.len() as u32, lowest, reading, result })
    }

    /// Two copies of a pool whose faces are not yet settled would each settle differently. So a
    /// pool is dealt before it goes anywhere, unless it is being moved and the old place is
    /// dead. Whoever chooses has seen all the dice so far, so every pool is dealt before a decision.
    fn deal_shared_pools(&mut self, instruction: &flow::Instruction, live: &Live, state: &[Slot]) {
        let is_repeated =
            |pool: Register| instruction.reads().filter(|&other| other == pool).count() > 1;
        let is_shared = |&pool: &Register| match instruction.action {
            Action::Dice(..) => is_repeated(pool),
            Action::Copy => live.contains(&pool),
            // What the entry gives is shown, so its faces must be known.
            Action::Return => self.code.routines.is_empty(),
            Action::Call(_) => live.contains(&pool) || is_repeated(pool),
            _ => true,
        };
        let mut shared: Live = self.pools_read(instruction).filter(is_shared).collect();
        let decides = match instruction.action {
            Action::Call(callee) => self.all[callee].decides,
            ref action => matches!(action, Action::Decide { .. }),
        };
        if decides {
            shared.extend(live.iter().filter(|&&it| self.routine.pool_faces[it].is_some()));
        }
        for pool in shared.into_iter().filter(|_| self.routine.purpose.is_exact()) {
            let face = self.routine.pool_faces[pool].clone().unwrap_or_default();
            let (pool, task) =
                (self.slot(pool), Task::Dice { op: DiceOp::Deal, face, kept: [false; 2] });
            self.site(Site { task, operands: vec![pool], result: pool, state: state.to_vec() });
        }
    }

    fn merge(&mut self, task: Task, live: &Live) {
        let state = self.state(live);
        self.site(Site { task, operands: Vec::new(), result: 0, state });
    }

    fn site(&mut self, site: Site) {
        let index = self.code.sites.len() as u32;
        self.push(match site.task {
            Task::Call { .. } => Instruction::Call(index),
            Task::Lap { .. } | Task::Loop { .. } => Instruction::Merge(index),
            _ => Instruction::Stop(index),
        });
        self.code.sites.push(site);
    }

    fn globals(&self) -> impl Iterator<Item = Slot> {
        self.routine.globals.iter().map(|&global| global as Slot)
    }

    fn state(&mut self, live: &Live) -> Vec<Slot> {
        let mut state: Vec<Slot> = live.iter().map(|&register| self.slot(register)).collect();
        state.extend(self.globals());
        state
    }

    fn slot(&mut self, register: Register) -> Slot {
        *self.slots.entry(register).or_insert_with(|| new_slot(self.code, 0))
    }

    fn operand(&mut self, operand: Operand) -> Slot {
        match operand {
            Operand::Register(register) => self.slot(register),
            Operand::Const(word) => {
                *self.constants.entry(word).or_insert_with(|| new_slot(self.code, word))
            }
        }
    }

    fn here(&self) -> Address {
        self.code.instructions.len() as Address
    }

    fn push(&mut self, instruction: Instruction) {
        self.code.instructions.push(instruction);
        self.code.origin_of.push(self.origin);
    }
}

fn new_slot(code: &mut Code, word: Word) -> Slot {
    code.slots.push(word);
    code.slots.len() as Slot - 1
}
