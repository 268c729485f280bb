//! `chance` and `mean`: exact odds asked for from inside a run.

use enfilade_compiler::program::Statistic;
use enfilade_stdlib::number::to_f64;
use enfilade_stdlib::{Fallible, Fault, Natural, Rational, Type, Word};
use rustc_hash::FxHashMap;

use super::tally::{CUT, Distribution, ENDLESS, RETURNED};
use super::weight::Weight;
use super::{Budget, Halt, Meter, Solver};
use crate::code::{Site, Task};
use crate::context::Context;
use crate::machine::Machine;
use crate::odds::is_mean_settled;
use crate::{Trouble, limits};

/// Where a cut would be an error, a loop gets longer to show that it has an end.
const PATIENCE_WITHOUT_CUTS: usize = limits::STATES / 8;

const ANSWERS_KEPT: usize = 1_000_000;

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

    pub fn begin_roll(&mut self) {
        self.budget = Budget::default();
    }
}

/// Answers the question at `site`, for the state that `machine` is in.
pub(crate) fn consult(
    context: &mut Context,
    site: &Site,
    machine: &Machine,
) -> Result<Word, Trouble> {
    let Task::Odds { statistic, routine, ty, .. } = &site.task else {
        unreachable!("only `Odds` sites ask")
    };
    let code = context.code;
    let accepts_cuts = machine.slots[code.accepts_cuts()];
    let mut asked = vec![machine.next.into(), accepts_cuts];
    asked
        .extend(machine.read(&site.operands).chain(machine.read(&code.routines[*routine].globals)));
    if let Some(&answer) = context.oracle.answers.get(&asked) {
        return Ok(answer);
    }
    if context.oracle.depth >= limits::ODDS_DEPTH {
        let message =
            format!("Odds depend on odds too deeply here: the limit is {}", limits::ODDS_DEPTH);
        return Err(Trouble::new(Fault::new("endless-recursion", message)));
    }
    let mut solver = context.oracle.solver.take().unwrap_or_else(|| Box::new(Solver::new(code)));
    solver.patience =
        if accepts_cuts != 0 { super::chain::PATIENCE } else { PATIENCE_WITHOUT_CUTS };
    let before = context.oracle.budget.spent;
    solver.budget = context.oracle.budget.clone();
    context.oracle.depth += 1;
    let outcomes = solver.call(context, *routine, &asked[2..], false);
    context.oracle.depth -= 1;
    context.oracle.budget.spent += solver.budget.spent - before + 5_000;
    context.oracle.solver = Some(solver);
    let answer = match outcomes {
        Ok(outcomes) => {
            answer(context, *statistic, ty, &outcomes, accepts_cuts != 0).map_err(Trouble::new)?
        }
        Err(Halt::Fault(trouble)) => return Err(trouble),
        Err(_) => {
            let fault =
                Fault::new("odds-too-large", "These odds are too large to work out exactly");
            return Err(Trouble::new(fault.help(
                "`chance` and `mean` never estimate. Ask about fewer dice, or leave that word out \
                 and ask for the odds of what is in its brackets.",
            )));
        }
    };
    if context.oracle.answers.len() >= ANSWERS_KEPT {
        context.oracle.answers.clear();
    }
    context.oracle.answers.insert(asked, answer);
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
        return Err(Fault::new(
            "open-ended",
            "This is open-ended, so it had to be cut off and has no exact answer",
        )
        .help(
            "Put a limit on the loop. In an example, `expect ... is about 4.2` accepts the cut.",
        ));
    }
    if outcomes.weight_of(ENDLESS).is_some() && statistic == Statistic::Mean {
        return Err(Fault::new("open-ended", "This may never end, so it has no mean"));
    }
    let (mut sum, mut amounts) = (Rational::ZERO, Vec::new());
    for (row, weight) in outcomes.iter().filter(|(row, _)| row[0] == RETURNED) {
        let word = row[row.len() - 1];
        let amount = if ty.is_fraction() { context.heap.number(word) } else { word.into() };
        amounts.extend(cut.map(|_| (to_f64(&amount), weight.share_of(&outcomes.total))));
        sum += amount * weight;
    }
    if statistic == Statistic::Mean && !is_mean_settled(&amounts, cut.unwrap_or(0.0)) {
        return Err(Fault::new(
            "open-ended",
            "This grows so fast that the part that was cut off could change its mean",
        ));
    }
    context.heap.store_number(&(sum / &outcomes.total))
}
