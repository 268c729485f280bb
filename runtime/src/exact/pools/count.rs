//! The kinds of number that ways are counted in. Each count takes the quickest that will hold it.

use enfilade_values::Natural;
use enfilade_values::number::{near_ratio, shifted_to_whole};

use super::deal::binomial;
use crate::exact::limbs::{Accumulator, words_in};

/// Ways of up to this many binary digits are safe from overflow in floating point. Being whole
/// numbers, they cannot underflow, so no possible outcome is ever lost.
pub const FLOATING_BITS: usize = 900;

/// A type in which the ways that dice can fall are counted.
pub trait Count: Clone + Default {
    fn of(ways: &Natural) -> Self;
    fn whole(self) -> Natural;
    fn is_nothing(&self) -> bool;
    fn add_product(&mut self, a: &Self, b: &Self);

    /// The measure of work on it.
    fn size(&self) -> usize {
        0
    }

    fn product(&self, other: &Self) -> Self {
        let mut product = Self::default();
        product.add_product(self, other);
        product
    }

    fn power(base: &Natural, exponent: usize) -> Self {
        Self::of(&base.pow(exponent))
    }

    /// For `k` from 0 to `n`, the ways to pick `k` of `n` dice that each fall in one of `hit` ways.
    fn choices(n: usize, hit: &Natural) -> Vec<Self> {
        binomial(n, hit, &Natural::ONE).iter().map(Self::of).collect()
    }
}

impl Count for f64 {
    fn of(ways: &Natural) -> Self {
        near_ratio(ways, &Natural::ONE)
    }

    fn whole(self) -> Natural {
        shifted_to_whole(self, 0)
    }

    fn is_nothing(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    fn choices(n: usize, hit: &Natural) -> Vec<Self> {
        let hit = Self::of(hit);
        let mut ways = vec![1.0];
        (0..n).for_each(|k| ways.push(ways[k] * hit * (n - k) as f64 / (k + 1) as f64));
        ways
    }
}

impl Count for u128 {
    fn of(ways: &Natural) -> Self {
        ways.try_into().expect("no part is larger than the whole")
    }

    fn whole(self) -> Natural {
        self.into()
    }

    fn is_nothing(&self) -> bool {
        *self == 0
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }
}

impl Count for Accumulator {
    fn of(ways: &Natural) -> Self {
        Self::of(ways)
    }

    fn whole(self) -> Natural {
        Self::whole(&self)
    }

    fn is_nothing(&self) -> bool {
        self.limbs().is_empty()
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        Self::add_product(self, a.limbs(), b.limbs());
    }

    fn size(&self) -> usize {
        words_in(self.limbs())
    }
}
