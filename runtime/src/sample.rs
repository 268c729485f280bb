//! Odds estimated from many rolls. Roll `i` depends on the seed and `i` alone, so the work can be
//! shared out among threads in any way.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use enfilade_values::dice::Generator;
use enfilade_values::{MemoryGate, RuntimeError, Value, Word};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::code::Marks;
use crate::odds::{Chance, Method, Odds};
use crate::roll::Roller;
use crate::{Code, TracedError, limits};

/// How often each result came up. Its measures are still in grains.
#[derive(Default)]
pub struct Counts {
    results: BTreeMap<Value, u64>,
    parts: usize,
    marks: BTreeSet<usize>,
}

/// Garbage that is worth the cost of a fresh heap, in words.
const GARBAGE: usize = 1 << 20;

pub fn sample(code: &Code, seed: u64, rolls: Range<u64>) -> Result<Counts, TracedError> {
    let _gate = MemoryGate::begin();
    let mut roller = Roller::new(code);
    let mut counts = Counts::default();
    let mut words = IndexMap::<Word, u64, FxBuildHasher>::default();
    for roll in rolls.clone() {
        *words.entry(run(&mut roller, seed, roll)?).or_default() += 1;
        let is_littered = roller.context.heap.size() > code.heap.size() + GARBAGE;
        if is_littered || roll + 1 == rolls.end {
            for (word, count) in words.drain(..) {
                let value =
                    code.program.types.read_in_grains(&mut roller.context.heap, &code.result, word);
                counts.add(value.map_err(TracedError::new)?, count)?;
            }
            roller.forget_values();
        }
    }
    counts.marks.extend(roller.context.coverage.used());
    Ok(counts)
}

#[inline]
fn run(roller: &mut Roller, seed: u64, roll: u64) -> Result<Word, TracedError> {
    let (code, dice) = (roller.context.code, || Generator::new(seed, roll));
    roller.run(&mut dice()).map_err(|error| crate::solve::with_dice(error, code, &mut dice()))
}

/// The most rolls to [`sample`] at once, if the results of many such batches are to be held.
pub fn largest_batch(code: &Code, seed: u64) -> u64 {
    const PARTS: u64 = 20_000;
    let first = sample(code, seed, 0..1).map_or(1, |counts| counts.parts as u64);
    // A few figures together seldom differ from roll to roll.
    PARTS.div_ceil(first.div_ceil(4).max(1))
}

/// How many rolls of `code` fit in the steps allowed for a sample that nobody asked for.
pub fn affordable_rolls(code: &Code, seed: u64) -> Result<u64, TracedError> {
    const TRIAL_ROLLS: u64 = 100;
    let _gate = MemoryGate::begin();
    let mut rolls = 0;
    let mut steps = 1;
    let mut roller = Roller::new(code);
    while rolls < TRIAL_ROLLS && steps < limits::FALLBACK_STEPS / 20 {
        let word = run(&mut roller, seed, rolls)?;
        // Reading a large result is work too.
        drop(code.program.types.read_in_grains(&mut roller.context.heap, &code.result, word));
        (rolls, steps) =
            (rolls + 1, steps + roller.steps_taken() + roller.context.heap.take_work());
        if roller.context.heap.size() > code.heap.size() + GARBAGE {
            roller.forget_values();
        }
    }
    let affordable = (limits::FALLBACK_STEPS * rolls / steps).clamp(2, limits::FALLBACK_ROLLS);
    let roundness = 10u64.pow(affordable.ilog10());
    Ok(affordable / roundness * roundness)
}

impl Counts {
    fn add(&mut self, value: Value, count: u64) -> Result<(), TracedError> {
        let new = |value: &Value| {
            self.parts += value.parts();
            0
        };
        *self.results.entry(value).or_insert_with_key(new) += count;
        MemoryGate::hold_values(self.parts);
        let fault = if self.results.len() > limits::OUTCOMES {
            RuntimeError::too_large("The number of different results", limits::OUTCOMES, "results")
        } else if self.parts > limits::OUTCOME_PARTS {
            RuntimeError::too_large("The list of different results", limits::OUTCOME_PARTS, "parts")
        } else {
            return Ok(());
        };
        Err(TracedError::new(fault.help("Ask about one figure at a time.")))
    }

    pub fn merge(&mut self, other: Counts) -> Result<(), TracedError> {
        self.marks.extend(other.marks);
        other.results.into_iter().try_for_each(|(value, count)| self.add(value, count))
    }

    pub fn into_odds(self, code: &Code, seed: u64) -> Odds {
        let rolls: u64 = self.results.values().sum();
        let chance =
            |count: u64| Chance { probability: count as f64 / rolls as f64, fraction: None };
        let mut outcomes: Vec<_> =
            self.results.into_iter().map(|(value, count)| (value, chance(count))).collect();
        code.program.types.choose_units(outcomes.iter_mut().map(|(value, _)| value));
        let method = Method::Sampled { rolls, seed };
        let Marks { assumed, scales, decisions } = code.split_marks(self.marks);
        Odds {
            outcomes,
            endless: None,
            cut: None,
            method,
            too_large: None,
            assumed,
            scales,
            decisions,
            best: None,
        }
    }
}
