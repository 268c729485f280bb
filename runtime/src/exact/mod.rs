//! Exact odds: the driver that settles each stop with every outcome at once.
//!
//! It carries a weighted set of states through the code, and merges those that are equal. `flow`
//! does that for straight code and counted loops, `chain` and `absorb` solve open loops, `calls`
//! remembers each rule's distribution, and `pools` finds the odds of dice without listing rolls.

mod absorb;
mod budget;
mod calls;
mod chain;
mod flow;
mod oracle;
mod pools;
mod tally;
mod weight;
mod witness;

use std::collections::BTreeMap;
use std::rc::Rc;

use enfilade_stdlib::{Fault, Natural, Turns, Value, Word};
use rustc_hash::{FxHashMap, FxHashSet};

pub use budget::Meter;
pub(crate) use oracle::{Oracle, consult};
pub(crate) use weight::common_multiple;
pub(crate) use witness::with_dice;

use crate::code::{Address, Code};
use crate::context::Context;
use crate::dice::Script;
use crate::machine::Machine;
use crate::odds::{Chance, Method, Odds};
use crate::{Trouble, limits};
use budget::Budget;
use tally::{CUT, Distribution, ENDLESS, Tally};
use weight::Weight;

/// Why there are no odds.
#[derive(Debug)]
pub enum Unsolved {
    Fault(Trouble),
    /// Over the budget of states or steps.
    TooLarge,
}

/// Solves code that was made for [`Purpose::Solve`](enfilade_compiler::flow::Purpose::Solve).
pub fn solve(code: &Code, in_fractions: bool) -> Result<Odds, Unsolved> {
    solve_watched(code, in_fractions, &Meter::default())
}

pub fn solve_watched(code: &Code, in_fractions: bool, meter: &Meter) -> Result<Odds, Unsolved> {
    let _turns = Turns::begin();
    let mut result =
        if in_fractions { solve_in::<Natural>(code, meter) } else { solve_in::<f64>(code, meter) };
    if matches!(result, Err(Halt::Underflow)) {
        result = solve_in::<Natural>(code, meter);
        result.iter_mut().for_each(forget_fractions);
    }
    result.map_err(|halt| match halt {
        Halt::Fault(trouble) if meter.withheld > 0 => Unsolved::Fault(trouble),
        Halt::Fault(trouble) => Unsolved::Fault(witness::find(code, trouble)),
        _ => Unsolved::TooLarge,
    })
}

fn forget_fractions(odds: &mut Odds) {
    let chances = odds
        .outcomes
        .iter_mut()
        .map(|(_, chance)| chance)
        .chain(&mut odds.endless)
        .chain(&mut odds.cut);
    chances.for_each(|chance| chance.fraction = None);
}

fn solve_in<W: Weight>(code: &Code, meter: &Meter) -> Result<Odds, Halt> {
    let mut context = Context::new(code);
    let mut solver = Solver::<W> { budget: Budget::shown_on(meter), ..Solver::new(code) };
    context.oracle.show_on(meter);
    // The heap holds the values of every way at once, so one roll may well have room.
    let distribution = (solver.entry(&mut context))
        .map_err(|halt| if context.heap.is_full() { Halt::TooLarge } else { halt })?;
    let mut results: BTreeMap<Value, W> = BTreeMap::new();
    let (mut endless, mut cut, mut all_parts) = (None, None, 0);
    let chance = |weight: &W| Chance {
        probability: weight.share_of(&distribution.total),
        fraction: weight.fraction_of(&distribution.total),
    };
    for (row, weight) in distribution.iter() {
        match row[0] {
            ENDLESS => endless = Some(chance(weight)),
            CUT => cut = Some(chance(weight)),
            _ => {
                let value = code.program.types.read_in_grains(
                    &mut context.heap,
                    &code.result,
                    row[row.len() - 1],
                )?;
                let new = |value: &Value| {
                    all_parts += value.parts();
                    W::zero()
                };
                results.entry(value).or_insert_with_key(new).add(weight);
                Turns::hold_values(all_parts);
                if results.len() > limits::OUTCOMES || all_parts > limits::OUTCOME_PARTS {
                    return Err(Halt::TooLarge);
                }
                // Each part of a value takes far more memory than time, and a fraction must be
                // reduced.
                solver
                    .budget
                    .spend(4 * context.heap.take_work() as usize + 10 * weight.words().pow(2))?;
            }
        }
    }
    let mut outcomes: Vec<_> =
        results.into_iter().map(|(value, weight)| (value, chance(&weight))).collect();
    code.program.types.choose_units(outcomes.iter_mut().map(|(value, _)| value));
    let (assumed, scales) = code.split_marks(context.marks());
    Ok(Odds { outcomes, endless, cut, method: Method::Exact, assumed, scales })
}

#[derive(Debug)]
enum Halt {
    Fault(Trouble),
    TooLarge,
    /// A chance that matters is too small for floating point.
    Underflow,
    /// Recursion came round to the same call, or went very deep.
    Bottomless,
    /// The scripted dice ran out part of the way through a reroll or an explosion.
    ScriptEnded,
}

impl From<Box<Fault>> for Halt {
    fn from(fault: Box<Fault>) -> Self {
        Halt::Fault(Trouble::new(fault))
    }
}

impl Halt {
    fn map_fault(self, change: impl FnOnce(Trouble) -> Trouble) -> Self {
        if let Halt::Fault(trouble) = self { Halt::Fault(change(trouble)) } else { self }
    }

    /// Whether this is how an open-ended process shows itself: something in it grew too large.
    fn is_growth(&self) -> bool {
        matches!(self, Halt::Fault(trouble) if trouble.fault.is_growth())
    }
}

type Solved<T> = Result<T, Halt>;

struct Solver<W> {
    /// Each state is loaded into this in turn.
    machine: Machine,
    /// The distributions found so far, by what was asked. `None` marks a call under way.
    known: FxHashMap<Vec<Word>, Option<Rc<Distribution<W>>>>,
    known_words: usize,
    budget: Budget,
    /// How many more recursive calls may be made before the rest is cut off, if that is limited.
    recursion_left: Option<usize>,
    depth: usize,
    /// States of one loop to explore before asking whether it has any end.
    patience: usize,
    /// Loops that have already been cut off once, and will get no patience again.
    open_ended: FxHashSet<Address>,
    /// Dice that are settled in advance, in the search for a roll that reaches a fault.
    script: Script,
    /// Kept only for their memory, since a lap of a loop may take less time than allocating.
    row: Vec<Word>,
    spare: Vec<Tally<W>>,
}

impl<W: Weight> Solver<W> {
    fn new(code: &Code) -> Self {
        Self {
            machine: Machine::new(code),
            known: FxHashMap::default(),
            known_words: 0,
            budget: Budget::default(),
            recursion_left: None,
            depth: 0,
            patience: chain::PATIENCE,
            open_ended: FxHashSet::default(),
            script: Script::default(),
            row: Vec::new(),
            spare: Vec::new(),
        }
    }

    fn entry(&mut self, context: &mut Context) -> Solved<Rc<Distribution<W>>> {
        let code = context.code;
        let globals = code.routines[0].globals.iter().map(|&global| code.slots[global as usize]);
        self.call(context, 0, &globals.collect::<Vec<_>>(), false)
    }
}
