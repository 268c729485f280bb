//! The odds of a [region](enfilade_compiler::flow::regions) as a whole.
//!
//! `build` runs the region's outline on unknown dice. That gives a *circuit*: its result, as a `terms` formula in some
//! `sources` of chance. A list of rolls is there as how many of them show each face, so its order costs nothing.
//! `solve` then settles one source at a time, and merges the ways that leave the same formula.
//!
//! Only whole numbers are reasoned about. All else is `work` for the same operations and bytecode that a roll runs.
//! If anything cannot be followed, or faults, the region's own bytecode is solved as any other is.

mod build;
mod solve;
mod sources;
mod terms;
mod work;

use std::collections::BTreeSet;

use enfilade_compiler::program::FunctionId;
use enfilade_grammar::Span;
use enfilade_values::limits::budget;
use enfilade_values::{Natural, RuntimeError, Word};

use super::tally::{CUT, Distribution, RETURNED, Tally};
use super::weight::Weight;
use super::{Halt, Solved, Solver};
use crate::context::Context;
use crate::limits;
pub use solve::CIRCUIT_ORDERS;
use sources::Chances;
use work::Host;

/// Each try but the last ends by taking back at least one guess.
const TRIES: usize = 12;

/// The steps that each approach is allowed at first, where there are two.
const FIRST_TRY: u64 = 20_000_000;

/// A circuit that looks to need more steps than this waits until the bytecode has been tried.
pub const BEFORE_BYTECODE: u64 = budget(400_000_000);

/// The work ahead is only a guess, so a circuit is given up when that is well past the limit.
pub const AFTER_BYTECODE: u64 = 3 * limits::SOLVING_STEPS / 2;

/// Whether to put aside a circuit that has `spent` some steps, and looks to need these `likely` ones in all. The guess is
/// often too high, so a short while is given to all but the worst.
fn is_too_costly(likely: u64, spent: u64, allowed: u64) -> bool {
    let is_in_doubt = allowed <= BEFORE_BYTECODE && spent < allowed / 2 && likely / 10 < allowed;
    likely > allowed && !is_in_doubt
}

/// Something that is supposed while a circuit is built, since it makes a smaller one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Guess {
    /// The order of the rolls that this loop makes is never used.
    LoopInAnyOrder(Span),
    /// What is rolled here is only ever read as one of a list, in any order.
    RollInAnyOrder(Span),
    /// Every Int that bytecode gives is small.
    SmallResults,
    /// Of the items that have the same key, it never matters which comes first.
    TiesAreAlike,
    /// A deck that may or may not have been drawn from is only drawn from again.
    DecksAreUnseen,
    /// Nothing faults in a lap for a known item, even if that item does not come up; and a `while` loop over a list is
    /// done within a lap for each item.
    LapsAreSafe,
}

/// Why a circuit gave no odds.
#[derive(Clone, Debug)]
enum GiveUp {
    Wrong(Vec<Guess>),
    CannotFollow,
    /// The bytecode will say which, and how it came about.
    Fault,
    TooLarge,
    /// It looks to need so many steps, which is more than it has been allowed for now.
    Costly(u64),
}

impl From<Halt> for GiveUp {
    fn from(halt: Halt) -> Self {
        if let Halt::Fault(_) = halt { Self::Fault } else { Self::TooLarge }
    }
}

impl From<Box<RuntimeError>> for GiveUp {
    fn from(_: Box<RuntimeError>) -> Self {
        Self::Fault
    }
}

type Found<T> = Result<T, GiveUp>;

/// One way to build the circuit of a region.
#[derive(Default)]
struct Approach {
    /// The guesses that earlier tries have shown to be wrong.
    wrong: BTreeSet<Guess>,
    /// Whether each loop that could be followed in two ways is followed in the less usual one.
    is_the_other: bool,
    /// Whether such a loop has been met.
    has_another: bool,
    /// The steps that it looked to need when it was last put aside; `None` once it has been given up for good.
    likely_steps: Option<u64>,
}

/// The circuits of one call of a region, which are given more steps each time that they are tried.
pub struct Circuits<'i> {
    region: FunctionId,
    /// As for [`Solver::call`].
    inputs: &'i [Word],
    approaches: [Approach; 2],
}

impl<'i> Circuits<'i> {
    pub fn new(region: FunctionId, inputs: &'i [Word]) -> Self {
        let approach =
            |is_the_other| Approach { is_the_other, likely_steps: Some(0), ..Approach::default() };
        Self { region, inputs, approaches: [false, true].map(approach) }
    }

    /// Each outcome is the region's globals, and then its result.
    fn chances(&mut self, host: &mut Host, patience: u64) -> Option<Chances> {
        let mut allowed = FIRST_TRY;
        loop {
            for other in [false, true] {
                if other && !self.approaches[0].has_another {
                    continue;
                }
                let approach = &mut self.approaches[usize::from(other)];
                if approach.likely_steps.is_none_or(|likely| is_too_costly(likely, 0, allowed)) {
                    continue;
                }
                let most = Patience { allowed, if_alone: patience };
                match approach.chances(host, self.region, self.inputs, most) {
                    Ok(chances) => return Some(chances),
                    Err(GiveUp::Costly(likely)) => approach.likely_steps = Some(likely),
                    Err(_) => approach.likely_steps = None,
                }
            }
            if allowed >= patience {
                return None;
            }
            allowed = patience.min(allowed * 8);
        }
    }
}

/// The steps that a circuit may look to need before it is put aside.
#[derive(Clone, Copy)]
struct Patience {
    allowed: u64,
    /// The same, if there is no other approach to try meanwhile.
    if_alone: u64,
}

impl Approach {
    fn chances(
        &mut self,
        host: &mut Host,
        region: FunctionId,
        inputs: &[Word],
        patience: Patience,
    ) -> Found<Chances> {
        for _ in 0..TRIES {
            let built = build::build(host, region, inputs, self);
            let allowed = if self.has_another { patience.allowed } else { patience.if_alone };
            match built
                .and_then(|(circuit, outputs)| solve::solve(host, circuit, &outputs, allowed))
            {
                Err(GiveUp::Fault) if self.wrong.insert(Guess::LapsAreSafe) => {}
                Err(GiveUp::Wrong(guesses))
                    if guesses.iter().any(|it| !self.wrong.contains(it)) =>
                {
                    self.wrong.extend(guesses)
                }
                done => return done,
            }
        }
        Err(GiveUp::CannotFollow)
    }
}

impl<W: Weight> Solver<W> {
    /// The outcomes of a region, if one of its `circuits` gives them. One that looks to need more steps than the
    /// `patience` is put aside.
    pub(super) fn solve_circuits(
        &mut self,
        context: &mut Context,
        circuits: &mut Circuits,
        patience: u64,
    ) -> Solved<Option<Distribution<W>>> {
        let mut helper = self.helper.take().unwrap_or_else(|| Box::new(Solver::new(context.code)));
        helper.patience = self.patience;
        helper.budget = self.budget.for_circuits();
        std::mem::swap(&mut self.oracle, &mut helper.oracle);
        let chances = circuits.chances(&mut Host::new(&mut helper, context), patience);
        std::mem::swap(&mut self.oracle, &mut helper.oracle);
        self.budget.note_circuits(&helper.budget);
        self.helper = Some(helper);
        let Some(chances) = chances else { return Ok(None) };
        self.budget.note_a_circuit_solved();
        let mut tally = Tally::default();
        let mut add = |row: &[Word], ways: Natural| {
            tally.add(row, W::from_ways(ways, &chances.total), &mut self.budget)
        };
        for (row, ways) in chances.iter() {
            add(&[&[RETURNED], row].concat(), ways.clone())?;
        }
        if chances.is_cut() {
            add(&[CUT], &chances.total - chances.uncut())?;
        }
        Ok(Some(tally.finish()))
    }
}
