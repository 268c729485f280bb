//! Drops the work that has been done already on the only way to a block, such as finding a unit's
//! footprint for each of two measurements.

use enfilade_stdlib::{ListOp, Op};
use rustc_hash::FxHashMap;

use super::{Action, Instruction, Operand, Register, Routine};

/// A value, which stays the same though its register is written again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value {
    Const(i64),
    /// A register, and when it was last written on the way here.
    Written(Register, usize),
    /// A global, and when the state last changed on the way here.
    Global(usize, usize),
}

/// Work that gives the same result whenever it is done.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Work {
    Part(Value, usize),
    Item(Value, Value),
    Size(Value),
    Equal(Value, Value),
    Assumed(usize),
    Reached(usize),
}

/// A block and a time in it. Times count instructions, from one.
type Moment = (usize, usize);

/// What is known in each block from those that always come just before it.
struct Known {
    /// For each block, its one predecessor, if it has only one.
    parents: Vec<Option<usize>>,
    /// For each block that is on the way to the present one, the number of the present one.
    on_way_to: Vec<usize>,
    block: usize,
    /// For each register, its last write, and the value that this gave if that has another name.
    writes: Vec<Option<(Moment, Option<Value>)>>,
    /// For each block so far, when the state last changed by its end.
    changed: Vec<usize>,
    /// Where each piece of work was last done, and what holds its result.
    done: FxHashMap<Work, (Moment, Option<Register>)>,
    /// For each block, the test that led to it, and how that came out.
    tests: Vec<Option<(Value, bool)>>,
}

/// How many blocks back it looks, so that a long chain of tests does not take quadratic time.
const LOOK_BACK: usize = 32;

impl Known {
    fn way(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.block), |&at| self.parents[at]).take(LOOK_BACK)
    }

    fn is_on_way(&self, (block, _): Moment) -> bool {
        self.on_way_to[block] == self.block
    }

    /// A write that is off the way gives the register a name of its own too, which is only cautious.
    fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Const(word) => Value::Const(word),
            Operand::Register(register) => match self.writes[register] {
                Some((moment, Some(same))) if self.is_on_way(moment) => same,
                last => Value::Written(register, last.map_or(0, |((_, time), _)| time)),
            },
        }
    }

    fn work(&self, instruction: &Instruction) -> Option<Work> {
        let value = |at: usize| self.value(instruction.operands[at]);
        Some(match instruction.action {
            Action::Op(Op::Part(part)) => Work::Part(value(0), part),
            Action::Op(Op::List(ListOp::Item)) => Work::Item(value(0), value(1)),
            Action::Op(Op::List(ListOp::Size)) => Work::Size(value(0)),
            Action::Op(Op::Equal) => Work::Equal(value(0), value(1)),
            Action::Assumed(assumption) => Work::Assumed(assumption),
            Action::Reached(landmark) => Work::Reached(landmark),
            _ => return None,
        })
    }

    /// `Some` if it has been done, with the register that still holds its result, if it has one.
    fn earlier(&self, work: Work) -> Option<Option<Register>> {
        let &(moment, result) = self.done.get(&work).filter(|it| self.is_on_way(it.0))?;
        let holds = |register: Register| self.writes[register].map(|it| it.0) == Some(moment);
        result.is_none_or(holds).then_some(result)
    }

    fn outcome(&self, test: Value) -> Option<bool> {
        let passed = self.way().filter_map(|block| self.tests[block]);
        passed.filter(|it| it.0 == test).map(|it| it.1).next()
    }
}

pub fn drop_repeats(routine: &mut Routine) {
    let count = routine.blocks.len();
    let mut known = Known {
        parents: parents(routine),
        on_way_to: vec![usize::MAX; count],
        block: 0,
        writes: vec![None; routine.pool_faces.len()],
        changed: vec![0; count],
        done: FxHashMap::default(),
        tests: vec![None; count],
    };
    let mut time = 0;
    for (at, block) in routine.blocks.iter_mut().enumerate() {
        known.block = at;
        Vec::from_iter(known.way()).into_iter().for_each(|earlier| known.on_way_to[earlier] = at);
        time += 1;
        known.changed[at] = known.parents[at].map_or(time, |parent| known.changed[parent]);
        block.instructions.retain_mut(|instruction| {
            time += 1;
            let work = known.work(instruction);
            match work.and_then(|work| known.earlier(work)) {
                Some(None) => return false,
                Some(Some(register)) => {
                    instruction.action = Action::Copy;
                    instruction.operands = vec![Operand::Register(register)];
                }
                None => known.done.extend(work.map(|it| (it, ((at, time), instruction.result)))),
            }
            let mut same = None;
            match instruction.action {
                Action::Copy => same = Some(known.value(instruction.operands[0])),
                Action::Load(global) => same = Some(Value::Global(global, known.changed[at])),
                Action::Branch([yes, no]) => {
                    let test = known.value(instruction.operands[0]);
                    if let Some(outcome) = known.outcome(test) {
                        instruction.action = Action::Jump(if outcome { yes } else { no });
                        instruction.operands.clear();
                    }
                    for (target, outcome) in [(yes, true), (no, false)] {
                        known.tests[target] = known.parents[target].map(|_| (test, outcome));
                    }
                }
                Action::Op(_) | Action::Assumed(_) | Action::Reached(_) | Action::Jump(_) => {}
                _ => known.changed[at] = time,
            }
            if let Some(result) = instruction.result {
                known.writes[result] = Some(((at, time), same));
            }
            true
        });
    }
}

fn parents(routine: &Routine) -> Vec<Option<usize>> {
    let mut arrivals = vec![(0, 0); routine.blocks.len()];
    // The routine's start is one way into its first block.
    arrivals[0].0 = 1;
    for (at, block) in routine.blocks.iter().enumerate() {
        for &target in block.targets() {
            arrivals[target] = (arrivals[target].0 + 1, at);
        }
    }
    let only = |(at, (count, from))| (count == 1 && from < at).then_some(from);
    arrivals.into_iter().enumerate().map(only).collect()
}
