//! Weighted sets of states.
//!
//! A state is a row of words. The first is the address that it is at, or one of the marks below,
//! and the rest are its live slots.

use enfilade_values::{MemoryGate, Rows, Word};

use super::weight::Weight;
use super::{Budget, Halt, Solved};
use crate::limits;

/// Followed by the words to be written back, the result last.
pub const RETURNED: Word = -1;
pub const ENDLESS: Word = -2;
pub const CUT: Word = -3;

/// The steps that it takes to find a state in a set, besides reading its words.
const LOOKUP_STEPS: usize = 60;

/// A set of states, each with its weight.
#[derive(Clone)]
pub struct Tally<W> {
    rows: Rows,
    weights: Vec<W>,
    /// About how many words the weights take.
    weight_words: usize,
}

impl<W> Default for Tally<W> {
    fn default() -> Self {
        Self { rows: Rows::default(), weights: Vec::new(), weight_words: 0 }
    }
}

impl<W: Weight> Tally<W> {
    #[inline]
    pub fn add(&mut self, row: &[Word], weight: W, budget: &mut Budget) -> Solved<()> {
        // A large table misses the cache, and takes a few times as long.
        let misses = if self.weights.len() > 1 << 16 { 3 } else { 1 };
        budget.spend(LOOKUP_STEPS * misses + 2 * row.len() + weight.words())?;
        match self.weights.get_mut(self.rows.insert(row)) {
            Some(known) => known.add(&weight),
            None => {
                self.weight_words += weight.words();
                self.weights.push(weight);
                MemoryGate::hold(self.weight_words);
                if self.weights.len() > limits::STATES || self.words() > limits::STATE_WORDS {
                    return Err(Halt::TooLarge);
                }
            }
        }
        Ok(())
    }

    /// Empties it into `spare`, unless it is so large that that would be slow.
    pub fn recycle(mut self, spare: &mut Vec<Self>) {
        const SMALL: usize = 1_000;
        if self.weights.len() <= SMALL && self.rows.size() <= 16 * SMALL && spare.len() < 16 {
            self.rows.clear();
            self.weights.clear();
            spare.push(Self { weight_words: 0, ..self });
        }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn words(&self) -> usize {
        self.rows.size() + self.weight_words
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Word], &W)> {
        self.rows.iter().zip(&self.weights)
    }

    pub fn scale(&mut self, factor: &W, budget: &mut Budget) -> Solved<()> {
        self.weight_words = 0;
        for weight in &mut self.weights {
            budget.spend(20 + weight.cost(factor))?;
            *weight = weight.times(factor);
            self.weight_words += weight.words();
            MemoryGate::hold(self.weight_words);
        }
        if self.words() > limits::STATE_WORDS { Err(Halt::TooLarge) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Distribution<W> {
        W::reduce(&mut self.weights);
        Distribution { total: total(&self.weights), tally: self }
    }
}

pub fn total<'a, W: Weight + 'a>(weights: impl IntoIterator<Item = &'a W>) -> W {
    let mut total = W::zero();
    weights.into_iter().for_each(|weight| total.add(weight));
    total
}

/// Every way that something can turn out.
pub struct Distribution<W> {
    pub tally: Tally<W>,
    pub total: W,
}

impl<W: Weight> Distribution<W> {
    pub fn certain(row: &[Word], budget: &mut Budget) -> Solved<Self> {
        let mut tally = Tally::default();
        tally.add(row, W::one(), budget)?;
        Ok(tally.finish())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Word], &W)> {
        self.tally.iter()
    }

    /// The weight of the state that is just `mark`, if there is one.
    pub fn weight_of(&self, mark: Word) -> Option<&W> {
        self.tally.rows.find(&[mark]).map(|index| &self.tally.weights[index])
    }
}
