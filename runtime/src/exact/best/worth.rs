//! What a position is worth, from zero to one: in floating point, or as a fraction.

use enfilade_values::arithmetic::BitTest;
use enfilade_values::number::to_f64;
use enfilade_values::{Natural, Rational};

use crate::exact::weight::Weight;

/// Worths are found with no subtraction, so their rounding errors are small beside their own size.
const ROUNDING: f64 = 1e-12;

/// A number that is never below zero.
pub trait Worth: Clone + Default + PartialEq {
    fn of(amount: Rational) -> Self;
    fn one() -> Self;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    /// Whether it is the greater by more than rounding would explain.
    fn exceeds(&self, other: &Self) -> bool;
    /// The steps that one sum with it takes.
    fn cost(&self) -> usize;
    /// The memory that it takes, beyond its own place.
    fn words(&self) -> usize;
}

/// A weight, with the kind of worth that is as exact as it is.
pub trait Valued: Weight {
    type Worth: Worth;
    fn chance(&self, total: &Self) -> Self::Worth;
}

impl Valued for f64 {
    type Worth = f64;
    fn chance(&self, total: &Self) -> f64 {
        self / total
    }
}

impl Valued for Natural {
    type Worth = Rational;
    fn chance(&self, total: &Self) -> Rational {
        Rational::from_parts(self.clone().into(), total.clone())
    }
}

impl Worth for f64 {
    fn of(amount: Rational) -> Self {
        to_f64(&amount)
    }

    fn one() -> Self {
        1.0
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn exceeds(&self, other: &Self) -> bool {
        *self > other * (1.0 + ROUNDING)
    }

    fn cost(&self) -> usize {
        20
    }

    fn words(&self) -> usize {
        0
    }
}

impl Worth for Rational {
    fn of(amount: Rational) -> Self {
        amount
    }

    fn one() -> Self {
        Self::ONE
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn exceeds(&self, other: &Self) -> bool {
        self > other
    }

    /// Each sum takes a greatest common divisor.
    fn cost(&self) -> usize {
        let words = Worth::words(self);
        300 * words + 4 * words * words
    }

    fn words(&self) -> usize {
        2 * (self.denominator().bit_len() / 64 + 1)
    }
}
