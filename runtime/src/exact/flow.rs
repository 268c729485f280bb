//! Carries a set of states forward through a stretch of code.
//!
//! States wait at each stop, and the earliest stop is always taken next. Code is laid out in source
//! order, so every state that can reach a stop has arrived, and merged, before it is taken; and the
//! laps of a counted loop go in step.

use std::ops::Range;

use enfilade_values::{MemoryGate, Word};

use super::outlook::Growth;
use super::tally::{ENDLESS, RETURNED, Tally};
use super::weight::{Weight, scale_for};
use super::{Halt, Solved, Solver, consult};
use crate::code::{Address, Routine, Site, Task};
use crate::context::Context;
use crate::machine::{Machine, Stop, out_of_steps};
use crate::{TracedError, limits};

/// The weighted states that are waiting at each stop of a stretch of code.
pub struct Frontier<'c, W> {
    pub routine: &'c Routine,
    /// States at these addresses are carried on. Any other has left, and is done.
    stretch: Range<Address>,
    /// The earliest stop is the last.
    waiting: Vec<(Address, Tally<W>)>,
    done: Tally<W>,
    /// Of each counted loop, by the end of its lap.
    growth: Vec<(Address, Growth)>,
}

impl<'c, W: Weight> Frontier<'c, W> {
    pub fn new(routine: &'c Routine, stretch: Range<Address>, spare: &mut Vec<Tally<W>>) -> Self {
        Self {
            routine,
            stretch,
            waiting: Vec::new(),
            growth: Vec::new(),
            done: spare.pop().unwrap_or_default(),
        }
    }

    #[inline]
    pub fn tally_for(&mut self, row: &[Word], spare: &mut Vec<Tally<W>>) -> &mut Tally<W> {
        match Address::try_from(row[0]) {
            Ok(address) if self.stretch.contains(&address) => {
                let found = self.waiting.binary_search_by(|other| address.cmp(&other.0));
                if let Err(at) = found {
                    self.waiting.insert(at, (address, spare.pop().unwrap_or_default()));
                }
                let (Ok(at) | Err(at)) = found;
                &mut self.waiting[at].1
            }
            _ => &mut self.done,
        }
    }

    pub fn tallies(&mut self) -> impl Iterator<Item = &mut Tally<W>> {
        self.waiting.iter_mut().map(|(_, tally)| tally).chain([&mut self.done])
    }
}

impl<W: Weight> Solver<W> {
    /// Follows the state in the machine until all that comes of it has left the frontier's stretch.
    pub(super) fn follow(
        &mut self,
        context: &mut Context,
        mut frontier: Frontier<W>,
    ) -> Solved<Tally<W>> {
        self.advance(context, &mut frontier, W::one())?;
        while let Some((address, mut states)) = frontier.waiting.pop() {
            let Some(site) = context.code.site_at(address) else { continue };
            let taken = self.take_stop(context, address, site, &mut states, &mut frontier);
            if taken
                .as_ref()
                .is_err_and(|halt| matches!(halt, Halt::TooLarge) || context.heap.is_full())
            {
                self.blame(context.code, site, states.iter().map(|state| state.0));
            }
            taken?;
            states.recycle(&mut self.spare);
        }
        Ok(frontier.done)
    }

    #[inline]
    fn take_stop(
        &mut self,
        context: &mut Context,
        address: Address,
        site: &Site,
        states: &mut Tally<W>,
        frontier: &mut Frontier<W>,
    ) -> Solved<()> {
        if matches!(site.task, Task::Lap { .. }) {
            let last = frontier.growth.iter().position(|it| it.0 == address);
            let last = last.map(|at| frontier.growth.swap_remove(at).1);
            frontier.growth.push((address, self.look_ahead(site, states, last)?));
        }
        match site.task {
            Task::Loop { end } if self.script.left() == 0 => {
                self.solve_loop(context, address..end, site, states, frontier)?
            }
            Task::Loop { .. } | Task::Lap { .. } => {
                for (row, weight) in states.iter() {
                    self.load(site, row);
                    self.machine.next += 1;
                    self.advance(context, frontier, weight.clone())?;
                }
            }
            _ => self.branch_out(context, site, states, frontier)?,
        }
        let words = frontier.tallies().map(|tally| tally.words()).sum();
        MemoryGate::hold(words);
        if words > limits::STATE_WORDS {
            return Err(Halt::TooLarge);
        }
        self.budget.spend(200 + 4 * frontier.waiting.len())
    }

    #[inline]
    pub(super) fn load(&mut self, site: &Site, row: &[Word]) {
        self.machine.restart_at(row[0] as Address);
        self.machine.write(&site.state, &row[1..]);
    }

    /// Replaces each state at a roll or a call with one for each outcome.
    fn branch_out(
        &mut self,
        context: &mut Context,
        site: &Site,
        states: &mut Tally<W>,
        frontier: &mut Frontier<W>,
    ) -> Solved<()> {
        let mut distributions = Vec::new();
        let (mut transitions, mut fresh_words) = (0, 0);
        for (row, _) in states.iter() {
            self.load(site, row);
            let outcomes = self
                .outcomes(context, site)
                .map_err(|halt| halt.map_fault(|t| t.called_at(row[0] as Address)))?;
            transitions += outcomes.iter().size_hint().0 as u64;
            fresh_words += if std::sync::Arc::strong_count(&outcomes) <= 2 {
                outcomes.tally.words()
            } else {
                0
            };
            distributions.push(outcomes);
            // Better to find out now than when the budget has been spent.
            if self.budget.spent + transitions * 60 > self.budget.limit()
                || fresh_words > limits::STATE_WORDS
            {
                return Err(Halt::TooLarge);
            }
        }
        let shares = states
            .iter()
            .zip(&distributions)
            .map(|((_, weight), outcomes)| (weight, &outcomes.total));
        if let Some(factor) = scale_for(shares) {
            frontier
                .tallies()
                .chain([&mut *states])
                .try_for_each(|tally| tally.scale(&factor, &mut self.budget))?;
        }
        let written = self.slots_written(context, site);
        for ((row, weight), outcomes) in states.iter().zip(&distributions) {
            self.budget.spend(2 * weight.cost(&outcomes.total))?;
            let unit = weight.over(&outcomes.total);
            for (outcome, ways) in outcomes.iter() {
                self.budget.spend(unit.cost(ways))?;
                if outcome[0] != RETURNED {
                    frontier.done.add(outcome, unit.times(ways), &mut self.budget)?;
                    continue;
                }
                self.load(site, row);
                self.machine.write(written, &outcome[1..outcome.len() - 1]);
                self.machine.resume(site, outcome[outcome.len() - 1]);
                self.advance(context, frontier, unit.times(ways))?;
            }
        }
        Ok(())
    }

    /// Runs the machine to its next stop, and puts the state that it is then in on the frontier.
    #[inline]
    fn advance(
        &mut self,
        context: &mut Context,
        frontier: &mut Frontier<W>,
        weight: W,
    ) -> Solved<()> {
        let stop =
            self.run(context).map_err(|halt| halt.map_fault(|error| error.at(&self.machine)))?;
        self.row.clear();
        match stop {
            Stop::At(site) => {
                self.row.push(self.machine.next.into());
                self.row.extend(self.machine.read(&site.state));
            }
            Stop::Finished(result) => {
                self.row.push(RETURNED);
                self.row.extend(self.machine.read(&frontier.routine.globals).chain([result]));
            }
            Stop::OutOfSteps => self.row.push(ENDLESS),
        }
        frontier.tally_for(&self.row, &mut self.spare).add(&self.row, weight, &mut self.budget)
    }

    /// Runs through code that has no chance in it. [`Stop::OutOfSteps`] means that it never ends.
    #[inline]
    pub(super) fn run<'c>(&mut self, context: &mut Context<'c>) -> Solved<Stop<'c>> {
        /// A long run is compared with an earlier state after each stint, as Brent finds cycles.
        const STINT: i64 = 2_000;
        let mut steps = STINT;
        let mut stints = 0u64;
        let mut spent = 0;
        let mut earlier: Option<Machine> = None;
        loop {
            let stop = self.machine.step::<true>(context, &mut steps)?;
            match stop {
                Stop::At(site @ Site { task: Task::Odds { .. }, .. }) => {
                    let result = consult(&mut self.oracle, context, site, &self.machine)
                        .map_err(Halt::Fault)?;
                    self.machine.resume(site, result);
                    steps -= 20;
                }
                Stop::At(site @ Site { task: Task::Fail(failure, types), .. }) => {
                    return Err(context
                        .fault(failure, types, self.machine.read(&site.operands))
                        .into());
                }
                Stop::OutOfSteps if earlier.as_ref() != Some(&self.machine) => {
                    (stints, spent, steps) = (stints + 1, spent + (STINT - steps) as u64, STINT);
                    if spent > limits::STEPS {
                        return Err(Halt::Fault(TracedError::new(out_of_steps(limits::STEPS))));
                    }
                    earlier =
                        if stints.is_power_of_two() { Some(self.machine.clone()) } else { earlier };
                }
                _ => {
                    return self
                        .budget
                        .spend(3 * (spent as usize + (STINT - steps) as usize))
                        .map(|()| stop);
                }
            }
        }
    }
}
