//! Exact odds: the driver that settles each stop with every outcome at once.
//!
//! It carries a weighted set of states through the code, and merges those that are equal. `flow`
//! does that for straight code and counted loops, `chain` and `absorb` solve open loops, `calls`
//! remembers each rule's distribution, and `pools` finds the odds of dice without listing rolls.
//! `circuit` takes the code that has a list of rolls, which would be too many states.
//! `best` uses all of those between one decision and the next.

mod absorb;
mod best;
mod budget;
mod calls;
mod chain;
mod circuit;
mod flow;
mod limbs;
mod oracle;
mod outlook;
mod pools;
mod tally;
mod weight;

use std::collections::BTreeMap;
use std::sync::Arc;

use enfilade_values::{Denominator, MemoryGate, Natural, RuntimeError, Value, Word};
use rustc_hash::{FxHashMap, FxHashSet};

pub use budget::Meter;
pub use circuit::CIRCUIT_ORDERS;
pub(crate) use oracle::{Oracle, consult};
pub use outlook::Blame;

use crate::code::Marks;
use crate::code::{Address, Code};
use crate::context::Context;
use crate::dice::ChosenFaces;
use crate::machine::Machine;
use crate::odds::{Chance, Method, Odds};
use crate::{TracedError, limits};
use best::Valued;
use budget::Budget;
use tally::{CUT, Distribution, ENDLESS, Tally};
use weight::Weight;

/// The odds of code that was made for [`Purpose::Solve`](enfilade_compiler::flow::Purpose::Solve); or for
/// [`Purpose::Best`](enfilade_compiler::flow::Purpose::Best), with the side that wants a `highest` result.
pub fn odds(
    code: &Code,
    highest: Option<usize>,
    in_fractions: bool,
    meter: &Meter,
) -> Result<Odds, (Halt, Option<Blame>)> {
    let _gate = MemoryGate::begin();
    let mut blamed = None;
    let solve = if in_fractions { solve_in::<Natural> } else { solve_in::<f64> };
    let mut result = solve(code, highest, meter, &mut blamed);
    if matches!(result, Err(Halt::Underflow)) {
        result = solve_in::<Natural>(code, highest, meter, &mut blamed);
        result.iter_mut().for_each(forget_fractions);
    }
    result.map_err(|halt| (halt, blamed))
}

/// Solves the same code again and again, each time with its first dice settled in advance.
pub struct FaultSearch<'c> {
    context: Context<'c>,
    solver: Solver<f64>,
}

impl<'c> FaultSearch<'c> {
    /// All of its tries together get half of the usual steps.
    pub fn new(code: &'c Code) -> Self {
        let mut solver = Solver::new(code);
        solver.budget.spent = limits::SOLVING_STEPS / 2;
        Self { context: Context::new(code), solver }
    }

    /// What stops the code from being solved after these `faces`, if anything does.
    pub fn halt_after(&mut self, faces: ChosenFaces) -> Option<Halt> {
        self.solver.script = faces;
        self.solver.entry(&mut self.context).err()
    }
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

fn solve_in<W: Valued>(
    code: &Code,
    highest: Option<usize>,
    meter: &Meter,
    blamed: &mut Option<Blame>,
) -> Result<Odds, Halt> {
    let mut context = Context::new(code);
    let mut solver = Solver::<W> { budget: Budget::shown_on(meter), ..Solver::new(code) };
    solver.oracle.show_on(meter);
    solver.budget.may_guess = highest.is_none();
    let solved = match highest {
        None => solver.entry(&mut context).map(|distribution| (distribution, None)),
        Some(side) => best::solve(&mut solver, &mut context, side)
            .map(|(it, best)| (Arc::new(it), Some(best))),
    };
    // The heap holds the values of every way at once, so one roll may well have room.
    *blamed = solver.blamed.take().filter(|_| solved.is_err());
    let (distribution, best) =
        solved.map_err(|halt| if context.heap.is_full() { Halt::TooLarge } else { halt })?;
    let mut results: BTreeMap<Value, W> = BTreeMap::new();
    let mut endless = None;
    let mut cut = None;
    let mut all_parts = 0;
    let denominator = distribution.total.as_whole().map(Denominator::new);
    let chance = |weight: &W| Chance {
        probability: weight.share_of(&distribution.total),
        fraction: weight
            .as_whole()
            .zip(denominator.as_ref())
            .map(|(ways, all)| all.fraction(ways.clone())),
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
                MemoryGate::hold_values(all_parts);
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
    let Marks { assumed, scales, decisions } = code.split_marks(context.coverage.used());
    Ok(Odds {
        outcomes,
        endless,
        cut,
        method: Method::Exact,
        too_large: None,
        assumed,
        scales,
        decisions,
        best,
    })
}

/// Why the solver stopped short of a distribution.
#[derive(Debug)]
pub enum Halt {
    Fault(TracedError),
    TooLarge,
    /// A chance that matters is too small for floating point.
    Underflow,
    /// Recursion came round to the same call, or went very deep.
    Bottomless,
    /// The scripted dice ran out part of the way through a reroll or an explosion.
    ScriptEnded,
}

impl From<Box<RuntimeError>> for Halt {
    fn from(fault: Box<RuntimeError>) -> Self {
        Halt::Fault(TracedError::new(fault))
    }
}

impl Halt {
    fn map_fault(self, change: impl FnOnce(TracedError) -> TracedError) -> Self {
        if let Halt::Fault(error) = self { Halt::Fault(change(error)) } else { self }
    }

    /// Whether this is how an open-ended process shows itself: something in it grew too large.
    fn is_growth(&self) -> bool {
        matches!(self, Halt::Fault(error) if error.cause.is_growth())
    }
}

type Solved<T> = Result<T, Halt>;

struct Solver<W> {
    /// Each state is loaded into this in turn.
    machine: Machine,
    /// The distributions found so far, by what was asked. `None` marks a call under way.
    known: FxHashMap<Vec<Word>, Option<Arc<Distribution<W>>>>,
    known_words: usize,
    budget: Budget,
    /// What made the problem too large, if it is.
    blamed: Option<Blame>,
    /// Answers any `chance` or `mean` inside the code.
    oracle: Oracle,
    /// Solves the bytecode that circuits run, which they need in whole numbers.
    helper: Option<Box<Solver<Natural>>>,
    /// How many more recursive calls may be made before the rest is cut off, if that is limited.
    recursion_left: Option<usize>,
    depth: usize,
    /// States of one loop to explore before asking whether it has any end.
    patience: usize,
    /// Loops that have already been cut off once, and will get no patience again.
    open_ended: FxHashSet<Address>,
    /// Dice that are settled in advance, in the search for a roll that reaches a fault.
    script: ChosenFaces,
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
            oracle: Oracle::default(),
            helper: None,
            blamed: None,
            recursion_left: None,
            depth: 0,
            patience: chain::PATIENCE,
            open_ended: FxHashSet::default(),
            script: ChosenFaces::default(),
            row: Vec::new(),
            spare: Vec::new(),
        }
    }

    fn entry(&mut self, context: &mut Context) -> Solved<Arc<Distribution<W>>> {
        let code = context.code;
        let globals = code.routines[0].globals.iter().map(|&global| code.slots[global as usize]);
        self.call(context, 0, &globals.collect::<Vec<_>>(), false)
    }
}
