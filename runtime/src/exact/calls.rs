//! The outcomes of a call or a roll, each worked out once for the same inputs.

use std::sync::Arc;

use enfilade_grammar::with_stack_room;
use enfilade_values::{MemoryGate, Word};

use super::circuit::{AFTER_BYTECODE, BEFORE_BYTECODE, Circuits};
use super::flow::Frontier;
use super::pools::Dealer;
use super::tally::{CUT, Distribution, RETURNED, Tally, total};
use super::weight::Weight;
use super::{Halt, Solved, Solver};
use crate::code::{Routine, Site, Slot, Task};
use crate::context::Context;
use crate::limits;

type Outcomes<W> = Solved<Arc<Distribution<W>>>;

impl<W: Weight> Solver<W> {
    /// The outcomes of the site that the machine is at.
    pub(super) fn outcomes(&mut self, context: &mut Context, site: &Site) -> Outcomes<W> {
        if let Some(known) = self.recall(context, site) {
            return self.spend_on_lookup().map(|()| known);
        }
        let mut inputs: Vec<Word> = self.machine.read(&site.operands).collect();
        match &site.task {
            Task::Call { routine, saved } => {
                inputs.extend(self.machine.read(&context.code.routines[*routine].globals));
                self.call(context, *routine, &inputs, saved.is_some())
            }
            Task::Dice { op, face, kept } => {
                let asked = [&[-1 - Word::from(self.machine.next)], &inputs[..]].concat();
                self.remembered(asked, |solver| {
                    let types = &context.code.program.types;
                    let heap = &mut context.heap;
                    let face = face.clone();
                    let budget = &mut solver.budget;
                    let mut dealer = Dealer { types, heap, face, budget, is_exact: W::IS_EXACT };
                    let ways = dealer.outcomes(*op, &inputs, *kept, &mut solver.script)?;
                    let (all, mut tally) =
                        (total(ways.iter().map(|(_, ways)| ways)), Tally::default());
                    for (words, ways) in ways {
                        solver.budget.spend(100 + 4 * all.words())?;
                        tally.add(
                            &[&[RETURNED], &words[..]].concat(),
                            W::from_ways(ways, &all),
                            &mut solver.budget,
                        )?;
                    }
                    Ok(tally.finish())
                })
            }
            _ => unreachable!("states wait only at calls, dice and merge points"),
        }
    }

    /// The quick way to outcomes that are known already, as they are nearly every time.
    fn recall(&mut self, context: &Context, site: &Site) -> Option<Arc<Distribution<W>>> {
        self.row.clear();
        let globals: &[Slot] = match site.task {
            _ if self.script.left() > 0 || self.depth >= limits::CALL_DEPTH => return None,
            Task::Call { routine, saved: None } => {
                self.row.extend([routine as Word, -1]);
                &context.code.routines[routine].globals
            }
            Task::Dice { .. } => {
                self.row.push(-1 - Word::from(self.machine.next));
                &[]
            }
            _ => return None,
        };
        self.row.extend(self.machine.read(&site.operands).chain(self.machine.read(globals)));
        self.known.get(&self.row)?.clone()
    }

    fn spend_on_lookup(&mut self) -> Solved<()> {
        self.budget.spend(if self.known.len() > 1 << 14 { 500 } else { 100 })
    }

    /// The slots that the words of an outcome go to, before its result: globals, or pools.
    pub(super) fn slots_written<'c>(&self, context: &Context<'c>, site: &'c Site) -> &'c [Slot] {
        match site.task {
            Task::Call { routine, .. } => &context.code.routines[routine].globals,
            _ => &site.operands,
        }
    }

    /// `inputs` are the arguments, and then the routine's globals.
    pub(super) fn call(
        &mut self,
        context: &mut Context,
        routine: usize,
        inputs: &[Word],
        is_recursive: bool,
    ) -> Outcomes<W> {
        let outer = self.recursion_left;
        self.depth += 1;
        let outcomes = with_stack_room(|| match outer {
            _ if self.depth > limits::CALL_DEPTH => Err(Halt::Bottomless),
            Some(0) if is_recursive => {
                Distribution::certain(&[CUT], &mut self.budget).map(Arc::new)
            }
            _ if is_recursive => self.enter(context, routine, inputs, outer.map(|left| left - 1)),
            _ => match self.enter(context, routine, inputs, None) {
                Err(halt)
                    if context.code.routines[routine].is_recursive
                        && (matches!(halt, Halt::Bottomless) || halt.is_growth()) =>
                {
                    self.cut_off_recursion(context, routine, inputs)
                }
                outcomes => outcomes,
            },
        });
        (self.recursion_left, self.depth) = (outer, self.depth - 1);
        outcomes
    }

    /// Allows ever deeper recursion, until next to nothing is left beyond it.
    fn cut_off_recursion(
        &mut self,
        context: &mut Context,
        routine: usize,
        inputs: &[Word],
    ) -> Outcomes<W> {
        let mut allowed = 8;
        while self.depth + allowed < limits::CALL_DEPTH {
            let outcomes = self.enter(context, routine, inputs, Some(allowed))?;
            if outcomes.weight_of(CUT).is_none_or(|cut| cut.share_of(&outcomes.total) < limits::CUT)
            {
                return Ok(outcomes);
            }
            allowed += allowed / 2;
        }
        Err(Halt::TooLarge)
    }

    fn enter(
        &mut self,
        context: &mut Context,
        id: usize,
        inputs: &[Word],
        recursion_left: Option<usize>,
    ) -> Outcomes<W> {
        let routine = &context.code.routines[id];
        let asked =
            [&[id as Word, recursion_left.map_or(-1, |left| left as Word)], inputs].concat();
        self.recursion_left = recursion_left;
        self.remembered(asked, |solver| {
            let Some(region) = routine.region.filter(|_| solver.script.left() == 0) else {
                return solver.follow_routine(context, routine, inputs);
            };
            let mut circuits = Circuits::new(region, inputs);
            if let Some(outcomes) =
                solver.solve_circuits(context, &mut circuits, BEFORE_BYTECODE)?
            {
                return Ok(outcomes);
            }
            let spent = solver.budget.spent;
            match solver.follow_routine(context, routine, inputs) {
                Err(Halt::TooLarge) => {
                    // What was spent in vain must not stop the caller from using a circuit's odds.
                    let in_vain = std::mem::replace(&mut solver.budget.spent, spent);
                    let outcomes = solver.solve_circuits(context, &mut circuits, AFTER_BYTECODE)?;
                    match outcomes {
                        Some(_) => solver.budget.spent_on_circuits += in_vain - spent,
                        None => solver.budget.spent = in_vain,
                    }
                    solver.blamed.take_if(|_| outcomes.is_some());
                    outcomes.ok_or(Halt::TooLarge)
                }
                done => done,
            }
        })
    }

    /// Solves a routine's bytecode.
    fn follow_routine(
        &mut self,
        context: &mut Context,
        routine: &Routine,
        inputs: &[Word],
    ) -> Solved<Distribution<W>> {
        let (arguments, globals) = inputs.split_at(routine.parameters.len());
        self.machine.restart_at(routine.start);
        self.machine.write(&routine.parameters, arguments);
        self.machine.write(&routine.globals, globals);
        let whole = routine.start..routine.start + routine.length;
        let frontier = Frontier::new(routine, whole, &mut self.spare);
        self.follow(context, frontier).map(Tally::finish)
    }

    fn remembered(
        &mut self,
        asked: Vec<Word>,
        find: impl FnOnce(&mut Self) -> Solved<Distribution<W>>,
    ) -> Outcomes<W> {
        self.spend_on_lookup()?;
        if self.script.left() > 0 {
            return find(self).map(Arc::new);
        }
        if let Some(known) = self.known.get(&asked) {
            return known.clone().ok_or(Halt::Bottomless);
        }
        self.budget.spend(5_000)?;
        self.known.insert(asked.clone(), None);
        let found = find(self).map(Arc::new);
        self.known.remove(&asked);
        let found = found?;
        self.known_words += found.tally.words() + asked.len() + 50;
        MemoryGate::hold(self.known_words);
        if self.known_words > limits::STATE_WORDS {
            self.known.retain(|_, known| known.is_none());
            self.known_words = 0;
        }
        self.known.insert(asked, Some(found.clone()));
        Ok(found)
    }
}
