//! What a circuit hands to the operations and the bytecode, once the words for it are known.

use std::rc::Rc;

use enfilade_compiler::flow::regions::Exit;
use enfilade_compiler::program::FunctionId;
use enfilade_stdlib::{Op, PoolOp};
use enfilade_values::dice::{Die, Pool};
use enfilade_values::number::common_multiple;
use enfilade_values::{Natural, Type, Word, check_list_length, limits};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sources::Chances;
use super::{Found, GiveUp};
use crate::code::Routine;
use crate::context::Context;
use crate::exact::Solver;
use crate::exact::tally::{ENDLESS, RETURNED};
use crate::exact::weight::Weight;

/// Something to be done with known words.
#[derive(Clone, PartialEq)]
pub enum Work<'c> {
    Op(Op),
    Read(PoolOp, &'c Type),
    /// Takes each item, and how many times it comes. Gives a list, or else a pool of this die.
    List(Option<Word>),
    /// Rolls a die.
    Roll,
    Call(Call),
    /// Takes how many laps, the value and the exit of the one before, and then what the call takes. Holds the place
    /// among those of each word that the call gives after its own value and exit.
    Laps(Call, Vec<usize>),
    Fault,
}

/// A routine takes its arguments and then its globals. It gives its result, or the parts of that, and then its globals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Call {
    pub routine: usize,
    pub gives_parts: bool,
}

/// Does the [`Work`] of a circuit, and counts its steps.
pub struct Host<'a, 'c> {
    pub solver: &'a mut Solver<Natural>,
    pub context: &'a mut Context<'c>,
    /// The heap may grow to this, which leaves most of its room for the region's own bytecode.
    heap_words: usize,
    calls: FxHashMap<(Call, Vec<Word>), Rc<Chances>>,
    /// For the first inputs of some laps, the chances after none, one, and so on.
    laps: FxHashMap<(Call, Vec<Word>), Vec<Rc<Chances>>>,
}

impl<'a, 'c> Host<'a, 'c> {
    pub fn new(solver: &'a mut Solver<Natural>, context: &'a mut Context<'c>) -> Self {
        let heap_words = context.heap.size() + limits::HEAP_WORDS / 8;
        Self {
            solver,
            context,
            heap_words,
            calls: FxHashMap::default(),
            laps: FxHashMap::default(),
        }
    }

    pub fn spend(&mut self, steps: usize) -> Found<()> {
        if self.context.heap.size() > self.heap_words {
            return Err(GiveUp::TooLarge);
        }
        Ok(self.solver.budget.spend(steps)?)
    }

    pub fn routine_of(&self, function: FunctionId) -> Found<(usize, &'c Routine)> {
        let code = self.context.code;
        let id = *code.routine_of.get(&function).ok_or(GiveUp::CannotFollow)?;
        Ok((id, &code.routines[id]))
    }

    /// Whether `work` can come out differently each time.
    pub fn rolls(&self, work: &Work) -> bool {
        match work {
            Work::Call(call) | Work::Laps(call, _) => {
                self.context.code.routines[call.routine].is_uncertain
            }
            other => *other == Work::Roll,
        }
    }

    pub fn apply(&mut self, op: &Op, words: &[Word]) -> Found<Word> {
        let Context { code, heap, caches, .. } = self.context;
        let result = op.apply(&code.program.types, heap, caches, words);
        let work = heap.take_work() as usize;
        self.spend(20 + 3 * work)?;
        Ok(result?)
    }

    pub fn run(&mut self, work: &Work, words: &[Word]) -> Found<Rc<Chances>> {
        let Context { code, heap, .. } = self.context;
        let result = match work {
            Work::Op(op) => self.apply(op, words)?,
            Work::Read(op, face) => op.apply(&code.program.types, heap, face, words)?,
            Work::List(die) => {
                let runs =
                    words.as_chunks().0.iter().map(|&[item, times]| (item, times.max(0) as usize));
                check_list_length(runs.clone().map(|run| run.1).sum())?;
                let items =
                    Vec::from_iter(runs.flat_map(|(item, times)| std::iter::repeat_n(item, times)));
                match die {
                    Some(die) => Pool::store(heap, *die, &items)?,
                    None => heap.list(&items)?,
                }
            }
            Work::Roll => {
                let faces = Die::load(heap, words[0]).faces.chunk_by(|a, b| a == b);
                let chances = Chances::new(faces.map(|same| (vec![same[0]], same.len().into())));
                return self.spend(100 * chances.rows.len()).map(|()| Rc::new(chances));
            }
            Work::Call(call) => return self.call(*call, words),
            Work::Laps(call, carried) => return self.laps(*call, carried, words),
            Work::Fault => return Err(GiveUp::Fault),
        };
        let work = self.context.heap.take_work() as usize;
        self.spend(200 + 3 * work)?;
        Ok(Rc::new(Chances::certain(vec![result])))
    }

    fn call(&mut self, call: Call, words: &[Word]) -> Found<Rc<Chances>> {
        let asked = (call, words.to_vec());
        self.spend(150)?;
        if let Some(known) = self.calls.get(&asked) {
            return Ok(known.clone());
        }
        let outcomes = self.solver.call(self.context, call.routine, words, false)?;
        if outcomes.weight_of(ENDLESS).is_some() || outcomes.iter().all(|it| it.0[0] != RETURNED) {
            return Err(GiveUp::CannotFollow);
        }
        let returned = outcomes.iter().filter_map(|(row, ways)| {
            let [RETURNED, globals @ .., result] = row else { return None };
            let parts = if call.gives_parts { self.context.heap.get(*result) } else { &[*result] };
            Some(([parts, globals].concat(), ways.clone()))
        });
        let chances = Rc::new(Chances { total: outcomes.total.clone(), ..Chances::new(returned) });
        self.spend(300 + 20 * outcomes.tally.words())?;
        self.calls.insert(asked, chances.clone());
        Ok(chances)
    }

    fn laps(&mut self, call: Call, carried: &[usize], words: &[Word]) -> Found<Rc<Chances>> {
        let (laps, before, inputs) = (words[0].max(0) as usize, &words[1..3], &words[3..]);
        let has_left = |row: &[Word]| row[1] > Exit::Continue as Word;
        let unchanged = || {
            let row = before.iter().copied().chain(carried.iter().map(|&at| inputs[at]));
            Rc::new(Chances::certain(row.collect()))
        };
        match laps {
            _ if laps == 0 || has_left(before) => return Ok(unchanged()),
            1 => return self.call(call, inputs),
            _ => {}
        }
        let asked = (call, inputs.to_vec());
        let mut known = match self.laps.remove(&asked) {
            Some(known) => known,
            None => vec![unchanged(), self.call(call, inputs)?],
        };
        let mut inputs = inputs.to_vec();
        while known.len() <= laps {
            let last = known[known.len() - 1].clone();
            let mut further = Vec::new();
            for (row, _) in last.iter() {
                carried.iter().zip(&row[2..]).for_each(|(&at, &word)| inputs[at] = word);
                further.push(match has_left(row) {
                    true => Rc::new(Chances::certain(row.to_vec())),
                    false => self.call(call, &inputs)?,
                });
            }
            known.push(Rc::new(self.followed(&last, &further)?));
        }
        let chances = known[laps].clone();
        self.laps.insert(asked, known);
        Ok(chances)
    }

    /// Each outcome of `first`, followed by those that it leads to.
    fn followed(&mut self, first: &Chances, further: &[Rc<Chances>]) -> Found<Chances> {
        let common = common_multiple(further.iter().map(|next| &next.total));
        let mut merged = IndexMap::<&[Word], Natural, FxBuildHasher>::default();
        for (ways, next) in first.ways.iter().zip(further) {
            self.spend(next.rows.len() * (300 + 4 * ways.cost(&common)))?;
            let unit = ways * (&common / &next.total);
            next.iter().for_each(|(row, more)| *merged.entry(row).or_default() += more * &unit);
        }
        let outcomes = merged.into_iter().map(|(row, ways)| (row.to_vec(), ways));
        Ok(Chances { total: &first.total * common, ..Chances::new(outcomes) })
    }
}
