//! The state of a run, and the one function that moves it on.

mod straight;
mod throw;

use enfilade_values::{Fallible, RuntimeError, Word};

use crate::code::{Address, Code, Instruction, Site, Slot, Task};
use crate::context::Context;
use crate::limits;
use straight::{Run, run_straight};
use throw::{NoDice, Thrower};

/// The state of a run, as plain data. No log, generator or count of steps is part of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Machine {
    pub next: Address,
    pub slots: Vec<Word>,
    /// The address of each call under way.
    pub calls: Vec<Address>,
    /// The slots that recursive calls have put aside.
    saved: Vec<Word>,
}

/// Why the machine stopped. It stays at the instruction that stopped it.
pub(crate) enum Stop<'c> {
    /// The driver must settle this, and then call [`Machine::resume`].
    At(&'c Site),
    Finished(Word),
    /// The machine can go on if it is given more.
    OutOfSteps,
}

impl Machine {
    pub fn new(code: &Code) -> Self {
        Self { next: 0, slots: code.slots.clone(), calls: Vec::new(), saved: Vec::new() }
    }

    /// Goes to `address`, with no call under way.
    pub fn restart_at(&mut self, address: Address) {
        self.next = address;
        self.calls.clear();
        self.saved.clear();
    }

    /// Goes to `address`, and gives the way back: its place and its globals, but not its registers.
    pub fn interrupt(&mut self, code: &Code, address: Address) -> Self {
        Self {
            next: std::mem::replace(&mut self.next, address),
            slots: self.slots[..code.globals].to_vec(),
            calls: std::mem::take(&mut self.calls),
            saved: std::mem::take(&mut self.saved),
        }
    }

    pub fn come_back(&mut self, Self { next, slots, calls, saved }: Self) {
        self.slots[..slots.len()].copy_from_slice(&slots);
        (self.next, self.calls, self.saved) = (next, calls, saved);
    }

    /// Every word that it holds, live or not.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.slots.iter().chain(&self.saved).copied()
    }

    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        self.slots.iter_mut().chain(&mut self.saved)
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Word {
        self.slots[slot as usize]
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, word: Word) {
        self.slots[slot as usize] = word;
    }

    #[inline]
    pub fn read<'a>(&'a self, slots: &'a [Slot]) -> impl Iterator<Item = Word> + 'a {
        slots.iter().map(|&slot| self.get(slot))
    }

    #[inline]
    pub fn write(&mut self, slots: &[Slot], words: &[Word]) {
        slots.iter().zip(words).for_each(|(&slot, &word)| self.set(slot, word));
    }

    /// Steps past the site that it stopped at, with that site's result.
    #[inline]
    pub fn resume(&mut self, site: &Site, result: Word) {
        self.set(site.result, result);
        self.next += 1;
    }

    /// Runs until something is up to the driver. When `SOLVING`, that includes merge points and
    /// calls to routines that roll. `steps` is what it may still spend.
    #[inline(always)]
    pub fn step<'c, const SOLVING: bool>(
        &mut self,
        context: &mut Context<'c>,
        steps: &mut i64,
    ) -> Fallible<Stop<'c>> {
        self.step_with::<SOLVING>(context, steps, &mut NoDice)
    }

    /// The same, but it makes the plainest rolls itself, as a driver would with the same `dice`.
    #[inline(always)]
    pub fn step_with<'c, const SOLVING: bool>(
        &mut self,
        context: &mut Context<'c>,
        steps: &mut i64,
        dice: &mut impl Thrower,
    ) -> Fallible<Stop<'c>> {
        let code = context.code;
        loop {
            // The address and the count are handed over by value, so that they stay in registers.
            let Run { next, steps: left, stop } =
                run_straight::<SOLVING>(&mut self.slots, context, self.next, *steps, dice);
            (self.next, *steps) = (next, left);
            if let Some(site) = stop? {
                return Ok(Stop::At(&code.sites[site as usize]));
            }
            self.next = match code.instructions[next as usize] {
                Instruction::Call(site) => match &code.sites[site as usize] {
                    site if SOLVING && site.is_uncertain_call(code) => return Ok(Stop::At(site)),
                    site if *steps >= 0 => self.call(context, site, steps)?,
                    _ => return Ok(Stop::OutOfSteps),
                },
                Instruction::Return(from) => match self.calls.pop() {
                    Some(call) => self.finish_call(code, call, self.get(from)),
                    None => return Ok(Stop::Finished(self.get(from))),
                },
                _ => return Ok(Stop::OutOfSteps),
            };
        }
    }

    fn call(&mut self, context: &mut Context, site: &Site, steps: &mut i64) -> Fallible<Address> {
        let Task::Call { routine, saved } = &site.task else {
            unreachable!("`Call` has a site of its own kind")
        };
        if self.calls.len() >= limits::CALL_DEPTH {
            return Err(too_deep());
        }
        let routine = &context.code.routines[*routine];
        *steps -= 4 + i64::from(routine.length);
        if let Some(saved) = saved {
            self.saved.extend(saved.iter().map(|&slot| self.slots[slot as usize]));
            // A routine that calls itself may give one of its parameters in another's place.
            context.scratch.clear();
            context.scratch.extend(self.read(&site.operands));
            self.write(&routine.parameters, &context.scratch);
        } else {
            for (&parameter, &operand) in routine.parameters.iter().zip(&site.operands) {
                self.set(parameter, self.get(operand));
            }
        }
        self.calls.push(self.next);
        Ok(routine.start)
    }

    /// Gives up the calls under way beyond the first `depth`, as if the outermost gave `result`.
    pub fn unwind(&mut self, code: &Code, depth: usize, result: Word) {
        for call in self.calls.split_off(depth).into_iter().rev() {
            self.next = self.finish_call(code, call, result);
        }
    }

    fn finish_call(&mut self, code: &Code, call: Address, result: Word) -> Address {
        let Some(site @ Site { task: Task::Call { saved, .. }, .. }) = code.site_at(call) else {
            unreachable!("only calls are pushed")
        };
        for &slot in saved.iter().flatten().rev() {
            self.slots[slot as usize] = self.saved.pop().unwrap_or_default();
        }
        self.set(site.result, result);
        call + 1
    }
}

impl Site {
    fn is_uncertain_call(&self, code: &Code) -> bool {
        matches!(self.task, Task::Call { routine, .. } if code.routines[routine].is_uncertain)
    }
}

pub(crate) fn too_deep() -> Box<RuntimeError> {
    let message =
        format!("The rules call each other too deeply: the limit is {} calls", limits::CALL_DEPTH);
    RuntimeError::new("endless-recursion", message)
        .help("A rule that calls itself needs a case in which it does not.")
}

pub(crate) fn out_of_steps(limit: u64) -> Box<RuntimeError> {
    let message =
        format!("This seems never to end: it is still going at the limit of {limit} steps");
    RuntimeError::new("endless-loop", message)
        .help("Check that something in the loop can make it stop.")
}
