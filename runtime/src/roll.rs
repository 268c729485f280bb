//! The driver that rolls: it settles each stop with one outcome.

use enfilade_compiler::program::{DecisionPart, DiceOp};
use enfilade_stdlib::{Caches, PoolOp, dice_to_roll};
use enfilade_values::dice::Pool;
use enfilade_values::{Fallible, Range, RuntimeError, Type, Value, Word};

use crate::asking::Parts;
use crate::code::{Code, Site, Task};
use crate::context::Context;
use crate::dice::{Dice, Given, Throw, roll_again};
use crate::exact::{Oracle, consult};
use crate::machine::{Machine, Stop, out_of_steps};
use crate::trace::Trace;
use crate::{TracedError, limits};

/// Rolls one piece of code, as many times as it is asked.
pub struct Roller<'c> {
    pub(crate) context: Context<'c>,
    pub(crate) machine: Machine,
    pub(crate) oracle: Oracle,
    /// Steps left in this roll.
    pub(crate) steps: i64,
    pub(crate) step_limit: u64,
    /// Kept only if it is there to begin with.
    pub trace: Option<Trace>,
}

impl<'c> Roller<'c> {
    pub fn new(code: &'c Code) -> Self {
        Self {
            context: Context::new(code),
            machine: Machine::new(code),
            oracle: Oracle::default(),
            steps: 0,
            step_limit: limits::STEPS,
            trace: None,
        }
    }

    pub fn tracing(code: &'c Code) -> Self {
        Self { trace: Some(Trace::default()), ..Self::new(code) }
    }

    pub fn roll(&mut self, dice: &mut impl Dice) -> Result<Value, TracedError> {
        let word = self.run(dice)?;
        let code = self.context.code;
        code.program
            .types
            .read(&mut self.context.heap, &code.result, word)
            .map_err(TracedError::new)
    }

    /// Every one of the given dice must be used.
    pub fn roll_given(&mut self, mut dice: Given) -> Result<Value, TracedError> {
        let value = self.roll(&mut dice)?;
        dice.finish().map(|()| value).map_err(TracedError::new)
    }

    /// The assumptions that the rolls so far have used.
    pub fn assumptions(&self) -> Vec<usize> {
        self.context.code.split_marks(self.context.coverage.used()).assumed
    }

    /// The steps that the last roll took.
    pub(crate) fn steps_taken(&self) -> u64 {
        self.step_limit.saturating_add_signed(-self.steps)
    }

    pub(crate) fn run(&mut self, dice: &mut impl Dice) -> Result<Word, TracedError> {
        let code = self.context.code;
        self.machine.restart_at(0);
        self.machine.slots[..code.globals].copy_from_slice(&code.slots[..code.globals]);
        self.renew_limits();
        self.drive(dice).map_err(|error| error.at(&self.machine))
    }

    /// Drops every value made so far.
    pub(crate) fn forget_values(&mut self) {
        self.context.heap = self.context.code.heap.clone();
        self.oracle.forget_answers();
        self.forget_handles();
    }

    /// Drops all that is remembered of the heap's objects, but for the oracle's answers.
    pub(crate) fn forget_handles(&mut self) {
        self.context.caches = Caches::default();
        self.oracle.forget_workings();
    }

    pub(crate) fn renew_limits(&mut self) {
        self.steps = self.step_limit as i64;
        self.oracle.begin_roll();
    }

    pub(crate) fn drive(&mut self, dice: &mut impl Dice) -> Result<Word, TracedError> {
        loop {
            let stop = match dice.as_generator().filter(|_| self.trace.is_none()) {
                Some(generator) => {
                    let stop = self.machine.step_with::<false>(
                        &mut self.context,
                        &mut self.steps,
                        generator,
                    );
                    self.within_limit(stop)
                }
                None => self.next_stop(),
            };
            match stop? {
                Stop::At(site) => self.settle(site, dice)?,
                Stop::Finished(word) => return Ok(word),
                Stop::OutOfSteps => unreachable!("running out of steps is a fault"),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn next_stop(&mut self) -> Result<Stop<'c>, TracedError> {
        let stop = self.machine.step::<false>(&mut self.context, &mut self.steps);
        self.within_limit(stop)
    }

    #[inline(always)]
    fn within_limit(&self, stop: Fallible<Stop<'c>>) -> Result<Stop<'c>, TracedError> {
        match stop {
            Ok(Stop::OutOfSteps) => Err(TracedError::new(out_of_steps(self.step_limit))),
            stop => stop.map_err(TracedError::new),
        }
    }

    #[inline(always)]
    pub(crate) fn settle(&mut self, site: &Site, dice: &mut impl Dice) -> Result<(), TracedError> {
        let result = match &site.task {
            Task::Dice { op: DiceOp::RollAndCount, face, .. } if self.trace.is_none() => {
                self.roll_and_count(site, face, dice)
            }
            Task::Dice { op, face, .. } => self.settle_dice(site, *op, face, dice),
            _ => return self.settle_other(site),
        };
        let result = result.map_err(TracedError::new)?;
        self.machine.resume(site, result);
        Ok(())
    }

    #[cold]
    pub(crate) fn settle_other(&mut self, site: &Site) -> Result<(), TracedError> {
        let operands = self.machine.read(&site.operands);
        match (&site.task, &mut self.trace) {
            (Task::Fail(failure, types), _) => {
                return Err(TracedError::new(self.context.fault(failure, types, operands)));
            }
            (Task::Note(note, types), Some(trace)) => {
                trace.note(&mut self.context, note, types, &operands.collect::<Vec<_>>())
            }
            (Task::Decide { declaration, .. }, trace) => {
                drop(operands);
                let parts = Parts { site, machine: &self.machine, heap: &self.context.heap };
                let advice = self.machine.get(site.operands[DecisionPart::Advice as usize]);
                if let Some(trace) = trace
                    && let Some(taken) = parts.advice_in_words()
                {
                    let has_script = self.context.code.program.decisions[*declaration].has_script;
                    trace.chose(&mut self.context, taken, has_script);
                }
                self.machine.set(site.result, advice);
            }
            (Task::Odds { statistic, ty, is_told, .. }, trace) => {
                drop(operands);
                let result = consult(&mut self.oracle, &mut self.context, site, &self.machine)?;
                // What a player works out while weighing a decision is nobody else's business.
                trace
                    .iter_mut()
                    .filter(|_| *is_told)
                    .for_each(|trace| trace.odds(&mut self.context, *statistic, ty, result));
                self.machine.set(site.result, result);
            }
            _ => drop(operands),
        }
        self.steps -= 20;
        self.machine.next += 1;
        Ok(())
    }

    /// The commonest roll in wargames, so it keeps no faces and makes no calls.
    #[inline(always)]
    fn roll_and_count(&mut self, site: &Site, face: &Type, dice: &mut impl Dice) -> Fallible<Word> {
        let [count, die, first, last] = site.operands[..] else {
            unreachable!("it has four operands")
        };
        let [count, die, first, last] =
            [count, die, first, last].map(|slot| self.machine.get(slot));
        let count = dice_to_roll(count)?;
        let mut hits = 0;
        self.steps -= 4 + count as i64;
        let throw = Throw { types: &self.context.code.program.types, face, die };
        let span = last.abs_diff(first);
        dice.roll(&mut self.context.heap, throw, count, |face| {
            hits += Word::from(face.wrapping_sub(first) as u64 <= span)
        })?;
        Ok(if first <= last { hits } else { 0 })
    }

    #[inline(never)]
    pub(crate) fn settle_dice(
        &mut self,
        site: &Site,
        op: DiceOp,
        face: &Type,
        dice: &mut impl Dice,
    ) -> Fallible<Word> {
        let operand = |index: usize| self.machine.get(site.operands[index]);
        let types = &self.context.code.program.types;
        let (count, die) = match op {
            DiceOp::RollAndCount if self.trace.is_none() => {
                return self.roll_and_count(site, face, dice);
            }
            DiceOp::One => (1, operand(0)),
            DiceOp::Roll | DiceOp::RollAndSum | DiceOp::RollAndCount => {
                (dice_to_roll(operand(0))?, operand(1))
            }
            _ => return self.settle_pool(site, op, face, dice),
        };
        let throw = Throw { types, face, die };
        self.steps -= 4 + count as i64;
        let heap = &mut self.context.heap;
        match op {
            _ if self.trace.is_some() || op == DiceOp::Roll || face.is_fraction() => {
                self.roll_face_by_face(site, op, throw, count, dice)
            }

            _ => {
                let mut sum = 0i128;
                dice.roll(heap, throw, count, |face| sum += i128::from(face))?;
                Word::try_from(sum).map_err(|_| RuntimeError::overflow())
            }
        }
    }

    /// The general case, which keeps the faces.
    fn roll_face_by_face(
        &mut self,
        site: &Site,
        op: DiceOp,
        throw: Throw,
        count: usize,
        dice: &mut impl Dice,
    ) -> Fallible<Word> {
        let mut faces = Vec::with_capacity(count);
        dice.roll(&mut self.context.heap, throw, count, |face| faces.push(face))?;
        self.trace.iter_mut().for_each(|trace| trace.rolled(&mut self.context, op, throw, &faces));
        if op == DiceOp::One {
            return Ok(faces[0]);
        }
        let pool = self.store_pool(throw, faces)?;
        match op {
            DiceOp::RollAndSum => self.read(PoolOp::Sum, throw.face, &[pool]),
            DiceOp::RollAndCount => {
                let [first, last] = [2, 3].map(|index| self.machine.get(site.operands[index]));
                let range = Range::between(first, last).store(&mut self.context.heap)?;
                self.read(PoolOp::Count, throw.face, &[pool, range])
            }
            _ => Ok(pool),
        }
    }

    fn settle_pool(
        &mut self,
        site: &Site,
        op: DiceOp,
        face: &Type,
        dice: &mut impl Dice,
    ) -> Fallible<Word> {
        let operands: Vec<Word> = self.machine.read(&site.operands).collect();
        match op {
            DiceOp::Read(op) => return self.read(op, face, &operands),
            DiceOp::Deal => return Ok(operands[0]),
            _ => {}
        }
        let throw = Throw {
            types: &self.context.code.program.types,
            face,
            die: self.context.heap.get(operands[0])[0],
        };
        let mut rounds = Vec::new();
        let faces = roll_again(&mut self.context.heap, throw, op, &operands, dice, |faces| {
            rounds.push(faces.to_vec())
        });
        for round in rounds {
            self.trace
                .iter_mut()
                .for_each(|trace| trace.rolled(&mut self.context, op, throw, &round));
        }
        self.steps -= 20 * faces.as_ref().map_or(0, Vec::len) as i64;
        self.store_pool(throw, faces?)
    }

    fn store_pool(&mut self, throw: Throw, mut faces: Vec<Word>) -> Fallible<Word> {
        throw.types.sort(&mut self.context.heap, throw.face, &mut faces);
        let pool = Pool::store(&mut self.context.heap, throw.die, &faces);
        self.steps -= self.context.heap.take_work() as i64;
        pool
    }

    fn read(&mut self, op: PoolOp, face: &Type, operands: &[Word]) -> Fallible<Word> {
        let result =
            op.apply(&self.context.code.program.types, &mut self.context.heap, face, operands)?;
        self.steps -= 20 + self.context.heap.take_work() as i64;
        self.trace
            .iter_mut()
            .for_each(|trace| trace.read(&mut self.context, op, face, operands, result));
        Ok(result)
    }
}
