//! Every answer that a decision allows.

use std::ops::Range;

use enfilade_compiler::program::DecisionPart;
use enfilade_values::{Fallible, RuntimeError, Word};
use rustc_hash::FxHashMap;

use crate::asking::Parts;
use crate::limits;

/// Each answer is the places of its options, from one. Rules are given them in the order that they were chosen, so
/// each order is an answer of its own; but options that are equal are not told apart.
#[derive(Default)]
pub struct Answers {
    places: Vec<Word>,
    each: Vec<Range<usize>>,
}

impl Answers {
    pub fn list(&mut self, parts: &Parts) -> Fallible<()> {
        let (fewest, most) = parts.how_many()?;
        let options = parts.items(DecisionPart::Options);
        self.places.clear();
        self.each.clear();
        if most == 1 {
            self.places.extend(1..=options.len() as Word);
            self.each.extend((fewest == 0).then_some(0..0));
            self.each.extend((0..options.len()).map(|at| at..at + 1));
            return Ok(());
        }
        // For each option, the place of the last before it that is equal to it, or zero.
        let mut last = FxHashMap::default();
        let twins =
            options.iter().zip(1..).map(|(option, place)| last.insert(option, place).unwrap_or(0));
        let twins: Vec<Word> = twins.collect();
        self.each.push(0..0);
        let mut next = 0;
        while let Some(shorter) = self.each.get(next).cloned().filter(|it| it.len() < most) {
            for (place, twin) in (1..).zip(&twins) {
                let taken = &self.places[shorter.clone()];
                if !taken.contains(&place) && (*twin == 0 || taken.contains(twin)) {
                    let start = self.places.len();
                    self.places.extend_from_within(shorter.clone());
                    self.places.push(place);
                    self.each.push(start..self.places.len());
                }
            }
            if self.each.len() > limits::BEST_ANSWERS || self.places.len() > limits::STATE_WORDS / 8
            {
                return Err(too_many());
            }
            next += 1;
        }
        self.each.retain(|answer| answer.len() >= fewest);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.each.len()
    }

    /// The steps that listing them took.
    pub fn cost(&self) -> usize {
        4 * self.places.len()
    }

    pub fn get(&self, answer: usize) -> &[Word] {
        &self.places[self.each[answer].clone()]
    }
}

fn too_many() -> Box<RuntimeError> {
    let message = format!(
        "This decision allows too many answers to try them all: the limit is {}",
        limits::BEST_ANSWERS
    );
    RuntimeError::new("odds-too-large", message)
        .help("Options may be taken in any order. If the order does not matter, ask yes or no of each in turn.")
}
