//! `chance` and `mean`: exact odds asked for from inside a run.

use enfilade_compiler::flow::Flag;
use enfilade_compiler::program::Statistic;
use enfilade_values::number::to_f64;
use enfilade_values::{Fallible, Natural, Rational, RuntimeError, Type, Word};
use rustc_hash::FxHashMap;

use super::tally::{CUT, Distribution, ENDLESS, RETURNED};
use super::weight::Weight;
use super::{Budget, Halt, Meter, Solver};
use crate::code::{Site, Task};
use crate::context::Context;
use crate::machine::Machine;
use crate::odds::is_mean_settled;
use crate::{TracedError, limits};

/// Where a cut would be an error, a loop gets longer to show that it has an end.
const PATIENCE_WITHOUT_CUTS: usize = limits::STATES / 8;

const ANSWERS_KEPT: usize = 1_000_000;

/// Answers `chance` and `mean` for one run, and remembers what it has solved.
#[derive(Default)]
pub(crate) struct Oracle {
    answers: FxHashMap<Vec<Word>, Word>,
    /// Kept between questions for what it has solved. It is away while it is working.
    solver: Option<Box<Solver<Natural>>>,
    /// Shared by all the questions of one roll, so that a loop of them cannot run for ever.
    budget: Budget,
    depth: usize,
}

impl Oracle {
    pub(super) fn show_on(&mut self, meter: &Meter) {
        self.budget = Budget::shown_on(meter);
    }

    /// Every word of the questions that it has answered, and of its answers, in no order.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.answers.iter().flat_map(|(asked, answer)| asked.iter().chain([answer])).copied()
    }

    /// How many questions it holds the answers to.
    pub fn answered(&self) -> usize {
        self.answers.len()
    }

    pub fn forget_answers(&mut self) {
        self.answers = FxHashMap::default();
    }

    /// Drops the distributions that it found on the way to its answers.
    pub fn forget_workings(&mut self) {
        self.solver = None;
    }

    pub fn begin_roll(&mut self) {
        self.budget = Budget::default();
    }
}

/// Answers the question at `site`, for the state that `machine` is in.
pub(crate) fn consult(
    oracle: &mut Oracle,
    context: &mut Context,
    site: &Site,
    machine: &Machine,
) -> Result<Word, TracedError> {
    let Task::Odds { statistic, routine, ty, .. } = &site.task else {
        unreachable!("only `Odds` sites ask")
    };
    let code = context.code;
    let accepts_cuts = machine.slots[Flag::AcceptsCuts.global(&code.program)];
    let mut asked = vec![machine.next.into(), accepts_cuts];
    asked
        .extend(machine.read(&site.operands).chain(machine.read(&code.routines[*routine].globals)));
    if let Some(&answer) = oracle.answers.get(&asked) {
        return Ok(answer);
    }
    if oracle.depth >= limits::ODDS_DEPTH {
        let message =
            format!("Odds depend on odds too deeply here: the limit is {}", limits::ODDS_DEPTH);
        return Err(TracedError::new(RuntimeError::new("endless-recursion", message)));
    }
    let mut solver = oracle.solver.take().unwrap_or_else(|| Box::new(Solver::new(code)));
    solver.patience =
        if accepts_cuts != 0 { super::chain::PATIENCE } else { PATIENCE_WITHOUT_CUTS };
    let before = oracle.budget.spent;
    solver.budget = oracle.budget.clone();
    oracle.depth += 1;
    // Any `chance` inside this one shares its answers and its budget.
    std::mem::swap(oracle, &mut solver.oracle);
    let outcomes = solver.call(context, *routine, &asked[2..], false);
    std::mem::swap(oracle, &mut solver.oracle);
    oracle.depth -= 1;
    oracle.budget.spent += solver.budget.spent - before + 5_000;
    let on_circuits = &mut oracle.budget.spent_on_circuits;
    *on_circuits = solver.budget.spent_on_circuits.max(*on_circuits);
    let blamed = solver.blamed.take().and_then(|blame| blame.addresses.first().copied());
    oracle.solver = Some(solver);
    let answer = match outcomes {
        Ok(outcomes) => answer(context, *statistic, ty, &outcomes, accepts_cuts != 0)
            .map_err(TracedError::new)?,
        Err(Halt::Fault(error)) => return Err(error),
        Err(_) => {
            let fault =
                RuntimeError::new("odds-too-large", "These odds are too large to work out exactly");
            let error = TracedError::new(fault.help(
                "`chance` and `mean` never estimate. Ask about fewer dice, or leave that word out \
                 and ask for the odds of what is in its brackets.",
            ));
            return Err(blamed.into_iter().fold(error, TracedError::called_at));
        }
    };
    if oracle.answers.len() >= ANSWERS_KEPT {
        oracle.answers.clear();
    }
    oracle.answers.insert(asked, answer);
    Ok(answer)
}

fn answer(
    context: &mut Context,
    statistic: Statistic,
    ty: &Type,
    outcomes: &Distribution<Natural>,
    accepts_cuts: bool,
) -> Fallible<Word> {
    let cut = outcomes.weight_of(CUT).map(|cut| cut.share_of(&outcomes.total));
    if cut.is_some() && !accepts_cuts {
        return Err(RuntimeError::new(
            "open-ended",
            "This is open-ended, so it had to be cut off and has no exact answer",
        )
        .help(
            "Put a limit on the loop. In an example, `expect ... is about 4.2` accepts the cut.",
        ));
    }
    if outcomes.weight_of(ENDLESS).is_some() && statistic == Statistic::Mean {
        return Err(RuntimeError::new("open-ended", "This may never end, so it has no mean"));
    }
    let mut sum = Rational::ZERO;
    let mut amounts = Vec::new();
    for (row, weight) in outcomes.iter().filter(|(row, _)| row[0] == RETURNED) {
        let word = row[row.len() - 1];
        let amount = if ty.is_fraction() { context.heap.number(word) } else { word.into() };
        amounts.extend(cut.map(|_| (to_f64(&amount), weight.share_of(&outcomes.total))));
        sum += amount * weight;
    }
    if statistic == Statistic::Mean && !is_mean_settled(&amounts, cut.unwrap_or(0.0)) {
        return Err(RuntimeError::new(
            "open-ended",
            "This grows so fast that the part that was cut off could change its mean",
        ));
    }
    context.heap.store_number(&(sum / &outcomes.total))
}
