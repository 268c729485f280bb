//! The trace of a battle, which keeps only the steps behind each line of the account.
//!
//! Most calls roll nothing and are dropped, so a call holds its inputs and its result as words until it is kept.

use enfilade_compiler::program::Role;
use enfilade_values::Word;

use super::{Event, Step, Trace};
use crate::context::Context;
use crate::limits;

impl Trace {
    /// One that is read only through [`Trace::take_workings`].
    pub(crate) fn of_workings() -> Self {
        Self { reads_late: true, ..Self::default() }
    }

    /// The words that it has yet to read, which the heap must keep.
    pub(crate) fn unread_words(&self) -> impl Iterator<Item = Word> {
        let calls = self.steps.iter().filter_map(|step| match &step.event {
            Event::Call(call) => Some(&call.unread),
            _ => None,
        });
        calls.flat_map(|unread| unread.inputs.iter().copied().chain(unread.result))
    }

    /// Takes the steps so far, and gives those that bear on the dice among them.
    pub(crate) fn take_workings(&mut self, context: &mut Context) -> Trace {
        let is_roll = |step: &Step| matches!(step.event, Event::Dice { .. });
        let is_modifier = |step: &Step| matches!(step.event, Event::Modifier { .. });
        let steps = std::mem::take(&mut self.steps);
        let mut kept = Vec::new();
        let open: Vec<usize> = self.open.iter_mut().filter_map(Option::take).collect();
        (self.left_out, context.work_of_telling) = (0, 0);
        let Some(first_roll) = steps.iter().position(is_roll) else { return Trace::default() };
        // The depth that each call being kept was at.
        let mut outer: Vec<usize> = Vec::new();
        let mut at = open.iter().copied().rfind(|&call| call < first_roll).unwrap_or(0);
        while let Some(step) = steps.get(at) {
            outer.retain(|&depth| depth < step.depth);
            let mut inside = steps[at + 1..].iter().take_while(|inner| inner.depth > step.depth);
            at += 1;
            match &step.event {
                _ if open.contains(&(at - 1)) => continue,
                Event::Call(call)
                    if matches!(call.role, Role::Rule | Role::Phase)
                        && !inside.clone().any(|inner| is_roll(inner) || is_modifier(inner)) =>
                {
                    at += inside.by_ref().count();
                    continue;
                }
                _ => kept.push(Step { depth: outer.len(), event: step.event.clone() }),
            }
            outer.push(step.depth);
        }
        let read = kept.into_iter().map_while(|mut step| {
            if let Event::Call(call) = &mut step.event {
                call.read_inputs(context);
                call.read_result(context);
            }
            (context.work_of_telling <= limits::TRACE_STEPS).then_some(step)
        });
        let steps = read.collect();
        context.work_of_telling = 0;
        Trace { steps, ..Trace::default() }
    }

    /// Drops the steps so far, and goes on with the calls that are under way.
    pub(crate) fn forget_steps(&mut self) {
        self.steps.clear();
        self.open.fill(None);
        self.left_out = 0;
    }
}
