//! The ways to come to each of a run of totals.
//!
//! Nearly all of the time of a large problem goes in multiplying these and adding them up. So they lie end to end in
//! one array, and nothing is allocated for each.

use enfilade_values::arithmetic::Limb;
use enfilade_values::{Natural, Word};

use crate::exact::limbs::{add_product, trimmed};

/// A whole number for each total from `lowest` up.
#[derive(Clone, Default)]
pub struct Spread {
    lowest: Word,
    /// The limbs of each number, which must be enough for any that it comes to.
    width: usize,
    limbs: Vec<Limb>,
}

impl Spread {
    /// One way to come to `total`.
    pub fn certain(total: Word) -> Self {
        Self { lowest: total, width: 1, limbs: vec![1] }
    }

    /// With room for numbers up to `most`.
    pub fn empty(most: &Natural) -> Self {
        Self { lowest: 0, width: most.as_words().len().max(1), limbs: Vec::new() }
    }

    /// The memory taken, in limbs.
    pub fn size(&self) -> usize {
        self.limbs.len()
    }

    fn totals(&self) -> usize {
        self.limbs.len() / self.width
    }

    /// Adds `other`, with each total raised by `shift` and each number multiplied by `ways`. Gives the steps taken.
    #[inline]
    pub fn add(&mut self, other: &Self, shift: Word, ways: &Natural) -> usize {
        let (lowest, width) = (other.lowest + shift, self.width);
        let mut steps = 0;
        if self.limbs.is_empty() {
            self.lowest = lowest;
        } else if lowest < self.lowest {
            let more = (self.lowest - lowest) as usize * width;
            self.limbs.splice(0..0, std::iter::repeat_n(0, more));
            self.lowest = lowest;
            steps += self.limbs.len() / 4;
        }
        let start = (lowest - self.lowest) as usize * width;
        let end = start + other.totals() * width;
        if end > self.limbs.len() {
            steps += end - self.limbs.len();
            self.limbs.resize(end, 0);
        }
        let ways = ways.as_words();
        let pairs = self.limbs[start..end]
            .chunks_exact_mut(width)
            .zip(other.limbs.chunks_exact(other.width));
        for (sum, number) in pairs {
            let number = trimmed(number);
            add_product(sum, number, ways);
            steps += 8 + number.len() * ways.len();
        }
        steps
    }

    /// Each total that can be come to, with its ways.
    pub fn iter(&self) -> impl Iterator<Item = (Word, Natural)> {
        let numbers = (self.lowest..).zip(self.limbs.chunks_exact(self.width).map(trimmed));
        numbers
            .filter(|(_, limbs)| !limbs.is_empty())
            .map(|(total, limbs)| (total, Natural::from_words(limbs)))
    }
}
