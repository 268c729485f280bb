//! Weights: floating point, or whole numbers for exact fractions.
//!
//! Weights are relative. The chance of a state is its weight over the total of its set, so whole
//! numbers share one denominator that never has to be written down. To split a weight exactly, the
//! whole set is first scaled up until it divides.

use enfilade_values::Natural;
use enfilade_values::arithmetic::Gcd;
use enfilade_values::number::{near_ratio, ratio_to_f64};

use super::limbs::{Accumulator, words_in};

/// A type that holds the relative chance of a state.
pub trait Weight: Clone {
    const IS_EXACT: bool;
    /// What many products are added up in. It begins at zero.
    type Sum: Clone + Default;
    fn add_product(sum: &mut Self::Sum, a: &Self, b: &Self);
    /// Gives the [words](Weight::words) that it had.
    fn scale_sum(sum: &mut Self::Sum, factor: &Self) -> usize;
    fn of_sum(sum: &Self::Sum) -> Self;
    fn zero() -> Self;
    fn one() -> Self;
    /// The weight of `ways` in a set whose ways come to `total`.
    fn from_ways(ways: Natural, total: &Natural) -> Self;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;
    /// Exact, once [`Weight::shortfall`] is `None`.
    fn over(&self, divisor: &Self) -> Self;
    /// What this must be multiplied by for `divisor` to go into it.
    fn shortfall(&self, divisor: &Self) -> Option<Self>;
    /// Divides out what a set of weights has in common.
    fn reduce(weights: &mut [Self]);
    fn share_of(&self, total: &Self) -> f64;
    /// `None` for floating point.
    fn as_whole(&self) -> Option<&Natural>;
    /// Whether it is too small to divide by.
    fn has_underflowed(&self) -> bool;
    /// Its size, which is also the measure of work on it. Zero for floating point.
    fn words(&self) -> usize;

    /// The steps taken to multiply by `other` and add.
    #[inline]
    fn cost(&self, other: &Self) -> usize {
        self.words() * other.words() + self.words() + other.words()
    }
}

impl Weight for f64 {
    const IS_EXACT: bool = false;
    type Sum = Self;

    fn zero() -> Self {
        0.0
    }

    fn one() -> Self {
        1.0
    }

    fn from_ways(ways: Natural, total: &Natural) -> Self {
        near_ratio(&ways, total)
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn shortfall(&self, _: &Self) -> Option<Self> {
        None
    }

    fn reduce(_: &mut [Self]) {}

    fn share_of(&self, total: &Self) -> f64 {
        self / total
    }

    fn as_whole(&self) -> Option<&Natural> {
        None
    }

    #[inline]
    fn add_product(sum: &mut Self, a: &Self, b: &Self) {
        *sum += a * b;
    }

    fn scale_sum(sum: &mut Self, factor: &Self) -> usize {
        *sum *= factor;
        0
    }

    fn of_sum(sum: &Self) -> Self {
        *sum
    }

    fn has_underflowed(&self) -> bool {
        *self < 1e-250
    }

    fn words(&self) -> usize {
        0
    }
}

impl Weight for Natural {
    const IS_EXACT: bool = true;
    type Sum = Accumulator;

    fn zero() -> Self {
        Natural::ZERO
    }

    fn one() -> Self {
        Natural::ONE
    }

    fn from_ways(ways: Natural, _: &Natural) -> Self {
        ways
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn shortfall(&self, divisor: &Self) -> Option<Self> {
        let rest = self % divisor;
        (!rest.is_zero()).then(|| divisor / divisor.gcd(&rest))
    }

    fn reduce(weights: &mut [Self]) {
        let Some(mut common) = weights.iter().filter(|weight| !weight.is_zero()).min().cloned()
        else {
            return;
        };
        for weight in weights.iter() {
            if common.is_one() {
                return;
            }
            common = (&common).gcd(&(weight % &common));
        }
        weights.iter_mut().for_each(|weight| *weight /= &common);
    }

    fn share_of(&self, total: &Self) -> f64 {
        ratio_to_f64(self, total)
    }

    fn as_whole(&self) -> Option<&Natural> {
        Some(self)
    }

    #[inline]
    fn add_product(sum: &mut Accumulator, a: &Self, b: &Self) {
        sum.add_product(a.as_words(), b.as_words());
    }

    fn scale_sum(sum: &mut Accumulator, factor: &Self) -> usize {
        let words = words_in(sum.limbs());
        sum.multiply(factor.as_words());
        words
    }

    fn of_sum(sum: &Accumulator) -> Self {
        sum.whole()
    }

    fn has_underflowed(&self) -> bool {
        false
    }

    #[inline]
    fn words(&self) -> usize {
        words_in(self.as_words())
    }
}

/// What every weight in a set must be multiplied by so that each of `shares` divides exactly.
pub fn scale_for<'a, W: Weight + 'a>(shares: impl Iterator<Item = (&'a W, &'a W)>) -> Option<W> {
    shares.fold(None, |scale: Option<W>, (weight, divisor)| {
        let more = weight.shortfall(divisor);
        match (scale, more) {
            (Some(scale), Some(more)) => {
                Some(scale.shortfall(&more).map_or(scale.clone(), |extra| scale.times(&extra)))
            }
            (scale, more) => scale.or(more),
        }
    })
}
