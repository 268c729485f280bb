//! Exact fractions in one word.
//!
//! The low two bits say how: `00` is a whole number, `01` a small fraction in its lowest terms, and
//! `10` a handle. Each number has one form only, so equal numbers have equal words.

use std::cmp::Ordering;

use dashu::base::{BitTest, Gcd, UnsignedAbs};

use crate::{Fallible, Heap, Integer, Natural, Rational, RuntimeError, Word, limits};

const WHOLE_BITS: u32 = 60;
const TOP_BITS: u32 = 36;
const BOTTOM_BITS: u32 = 24;

/// The direction in which a fraction goes to a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Up,
    Down,
    /// Halves go away from zero.
    Nearest,
}

/// One of the four operations on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Rounding {
    /// `2^62 / bottom`, rounded up. To multiply by that is quicker than to divide.
    pub fn reciprocal(bottom: i64) -> Option<i64> {
        (2..1 << 30).contains(&bottom).then(|| ((1 << 62) + bottom - 1) / bottom)
    }

    /// As [`Rounding::divide`], given the [`Rounding::reciprocal`] of `bottom`.
    #[inline]
    pub fn divide_by_reciprocal(self, top: i64, bottom: i64, reciprocal: i64) -> Fallible<i64> {
        if !(0..1 << 31).contains(&top) {
            return self.divide(top, bottom);
        }
        let more = match self {
            Self::Up => bottom - 1,
            Self::Down => 0,
            Self::Nearest => bottom / 2,
        };
        Ok(((u128::from((top + more) as u64) * u128::from(reciprocal as u64)) >> 62) as i64)
    }

    /// `top / bottom`, rounded.
    #[inline]
    pub fn divide(self, top: i64, bottom: i64) -> Fallible<i64> {
        match (u32::try_from(top), u32::try_from(bottom), self) {
            (Ok(top), Ok(bottom @ 1..), Self::Up) => return Ok(top.div_ceil(bottom).into()),
            (Ok(top), Ok(bottom @ 1..), Self::Down) => return Ok((top / bottom).into()),
            _ => {}
        }
        if bottom == 0 {
            return Err(RuntimeError::division_by_zero());
        }
        let towards_zero = top.checked_div(bottom).ok_or_else(RuntimeError::overflow)?;
        let rest = (top % bottom).unsigned_abs();
        let negative = (top < 0) != (bottom < 0);
        let away = match self {
            Self::Up => !negative && rest > 0,
            Self::Down => negative && rest > 0,
            Self::Nearest => rest >= bottom.unsigned_abs() - rest,
        };
        Ok(towards_zero + if negative { -i64::from(away) } else { i64::from(away) })
    }

    pub fn apply(self, number: &Rational) -> Integer {
        match self {
            Self::Up => number.ceil(),
            Self::Down => number.floor(),
            Self::Nearest => number.round(),
        }
    }
}

#[inline]
fn parts(word: Word) -> Option<(i64, i64)> {
    match word & 0b11 {
        0b00 => Some((word >> 2, 1)),
        0b01 => Some((word >> (BOTTOM_BITS + 2), (word >> 2) & ((1 << BOTTOM_BITS) - 1))),
        _ => None,
    }
}

/// The number, if it is whole and needs no heap.
#[inline]
pub fn small_whole(word: Word) -> Option<i64> {
    (word & 0b11 == 0).then_some(word >> 2)
}

/// The word for a fraction in its lowest terms, if it is small enough to need no heap.
#[inline]
fn inline(top: i64, bottom: i64) -> Option<Word> {
    if bottom == 1 {
        (top.unsigned_abs() >> WHOLE_BITS == 0).then_some(top << 2)
    } else {
        let fits = top.unsigned_abs() >> TOP_BITS == 0 && bottom >> BOTTOM_BITS == 0;
        fits.then_some(top << (BOTTOM_BITS + 2) | bottom << 2 | 0b01)
    }
}

fn reduced(top: i64, bottom: i64) -> Option<Word> {
    if bottom == 1 {
        return inline(top, 1);
    }
    let (mut a, mut b) = (top.unsigned_abs(), bottom.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    let common = i64::try_from(a).ok()? * bottom.signum();
    inline(top.checked_div(common)?, bottom.checked_div(common)?)
}

impl Heap {
    pub fn store_number(&mut self, number: &Rational) -> Fallible<Word> {
        let (top, bottom) = (number.numerator(), number.denominator());
        let small = i64::try_from(top).ok().zip(i64::try_from(bottom).ok());
        if let Some(word) = small.and_then(|(top, bottom)| inline(top, bottom)) {
            return Ok(word);
        }
        let magnitude = top.unsigned_abs();
        let bits = magnitude.bit_len().max(bottom.bit_len());
        if bits > limits::NUMBER_BITS {
            return Err(RuntimeError::too_large(
                "This number",
                limits::NUMBER_BITS,
                "binary digits",
            ));
        }
        let negative = Word::from(*top < Integer::ZERO);
        let top = self.store_bytes(&magnitude.to_le_bytes())?;
        let bottom = self.store_bytes(&bottom.to_le_bytes())?;
        self.store(&[negative, top, bottom])
    }

    pub fn number(&self, word: Word) -> Rational {
        if let Some((top, bottom)) = parts(word) {
            return Rational::from_parts(top.into(), bottom.unsigned_abs().into());
        }
        let object = self.get(word);
        let [top, bottom] = [1, 2].map(|part| Natural::from_le_bytes(&self.bytes(object[part])));
        Rational::from_parts(if object[0] == 1 { -Integer::from(top) } else { top.into() }, bottom)
    }

    /// As [`Heap::number`], counting the work of arithmetic on it.
    pub fn operand(&mut self, word: Word) -> Rational {
        let number = self.number(word);
        let words = (number.numerator().bit_len() + number.denominator().bit_len()) / 64;
        self.charge(100 + 20 * words + words * words);
        number
    }

    #[inline]
    pub fn whole_number(&mut self, whole: i64) -> Fallible<Word> {
        inline(whole, 1).map_or_else(|| self.store_number(&whole.into()), Ok)
    }

    #[inline]
    pub fn calculate(&mut self, op: Arithmetic, left: Word, right: Word) -> Fallible<Word> {
        let whole = match (small_whole(left).zip(small_whole(right)), op) {
            (Some((a, b)), Arithmetic::Add) => inline(a + b, 1),
            (Some((a, b)), Arithmetic::Subtract) => inline(a - b, 1),
            _ => None,
        };
        whole.map_or_else(|| self.calculate_fractions(op, left, right), Ok)
    }

    fn calculate_fractions(&mut self, op: Arithmetic, left: Word, right: Word) -> Fallible<Word> {
        if op == Arithmetic::Divide && right == 0 {
            return Err(RuntimeError::division_by_zero());
        }
        if let Some(word) = calculate_small(op, left, right) {
            return Ok(word);
        }
        let (left, right) = (self.operand(left), self.operand(right));
        self.store_number(&match op {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
        })
    }

    #[inline]
    pub fn compare_numbers(&self, left: Word, right: Word) -> Ordering {
        if (left | right) & 0b11 == 0 {
            left.cmp(&right)
        } else {
            self.compare_fractions(left, right)
        }
    }

    fn compare_fractions(&self, left: Word, right: Word) -> Ordering {
        match parts(left).zip(parts(right)) {
            Some(((a, b), (c, d))) => {
                (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)))
            }
            None => self.number(left).cmp(&self.number(right)),
        }
    }

    pub fn round(&mut self, rounding: Rounding, word: Word) -> Fallible<i64> {
        match parts(word) {
            Some((top, bottom)) => rounding.divide(top, bottom),
            None => i64::try_from(rounding.apply(&self.operand(word)))
                .map_err(|_| RuntimeError::overflow()),
        }
    }
}

#[inline]
fn calculate_small(op: Arithmetic, left: Word, right: Word) -> Option<Word> {
    let ((a, b), (c, d)) = (parts(left)?, parts(right)?);
    match op {
        Arithmetic::Add => reduced(a.checked_mul(d)?.checked_add(c.checked_mul(b)?)?, b * d),
        Arithmetic::Subtract => reduced(a.checked_mul(d)?.checked_sub(c.checked_mul(b)?)?, b * d),
        Arithmetic::Multiply => reduced(a.checked_mul(c)?, b * d),
        Arithmetic::Divide => reduced(a.checked_mul(d)?, b.checked_mul(c)?),
    }
}

/// `amount` rounded to a multiple of `step`, if that needs no heap.
#[inline]
pub fn round_small(rounding: Rounding, amount: Word, step: Word) -> Option<Word> {
    let (top, bottom) = parts(calculate_small(Arithmetic::Divide, amount, step)?)?;
    calculate_small(Arithmetic::Multiply, inline(rounding.divide(top, bottom).ok()?, 1)?, step)
}

/// The least number that all of `numbers` divide. None of them is zero.
pub fn common_multiple<'a>(numbers: impl Iterator<Item = &'a Natural>) -> Natural {
    numbers.fold(Natural::ONE, |multiple, number| match &multiple % number {
        rest if rest.is_zero() => multiple,
        rest => multiple * (number / number.gcd(&rest)),
    })
}

/// `top / bottom`, good to a unit or two in the last place, in far less time than [`ratio_to_f64`].
pub fn near_ratio(top: &Natural, bottom: &Natural) -> f64 {
    let [(top, up), (bottom, down)] = [top, bottom].map(|whole| {
        let dropped = whole.bit_len().saturating_sub(64);
        (u64::try_from(whole >> dropped).unwrap_or(u64::MAX) as f64, dropped as i64)
    });
    libm::scalbn(top / bottom, (up - down).clamp(-2_000, 2_000) as i32)
}

/// The whole number nearest to `number * 2^shift`. `number` is not negative.
pub fn shifted_to_whole(number: f64, shift: usize) -> Natural {
    let (fraction, exponent) = libm::frexp(number);
    let (digits, places) =
        (libm::scalbn(fraction, 53) as u64, shift as i64 + i64::from(exponent) - 53);
    match usize::try_from(places) {
        Ok(places) => Natural::from(digits) << places,
        Err(_) => Natural::from(libm::scalbn(digits as f64, places as i32).round() as u64),
    }
}

/// The nearest floating-point number to `top / bottom`, which need not be in lowest terms.
pub fn ratio_to_f64(top: &Natural, bottom: &Natural) -> f64 {
    dashu::rational::Relaxed::from_parts(top.clone().into(), bottom.clone()).to_f64().value()
}

pub fn to_f64(number: &Rational) -> f64 {
    number.to_f64().value()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reciprocal_divides_as_exact_fractions_do() {
        for bottom in [2, 3, 7, 12, 1_000, (1 << 30) - 1] {
            let near = |middle: i64| middle - 3..middle + 3;
            let tops = [0, bottom / 2, bottom, 5 * bottom, (1 << 31) / bottom * bottom, 1 << 31]
                .into_iter()
                .flat_map(near);
            for (top, rounding) in tops.flat_map(|top| {
                [Rounding::Up, Rounding::Down, Rounding::Nearest].map(|it| (top, it))
            }) {
                let found = rounding.divide_by_reciprocal(
                    top,
                    bottom,
                    Rounding::reciprocal(bottom).unwrap(),
                );
                let expected = rounding.apply(&(Rational::from(top) / Rational::from(bottom)));
                assert_eq!(Integer::from(found.unwrap()), expected, "{top} / {bottom}");
            }
        }
    }

    /// Numbers on both sides of each boundary between the three forms.
    fn edges() -> Vec<Rational> {
        let tops = [0, 1, 2, 7, (1 << 36) - 1, 1 << 36, (1 << 60) - 1, 1 << 60, i64::MAX];
        let bottoms: [u64; 5] = [1, 2, 3, (1 << 24) - 1, 1 << 24];
        let signed = tops.into_iter().flat_map(|top| [top, -top]).chain([i64::MIN]);
        signed.flat_map(|top| bottoms.map(|b| Rational::from_parts(top.into(), b.into()))).collect()
    }

    #[test]
    fn arithmetic_on_words_agrees_with_big_fractions() {
        let mut heap = Heap::default();
        for a in edges() {
            for b in edges() {
                let (left, right) =
                    (heap.store_number(&a).unwrap(), heap.store_number(&b).unwrap());
                assert_eq!(heap.compare_numbers(left, right), a.cmp(&b));
                let mut expected = vec![
                    (Arithmetic::Add, &a + &b),
                    (Arithmetic::Subtract, &a - &b),
                    (Arithmetic::Multiply, &a * &b),
                ];
                expected.extend((!b.is_zero()).then(|| (Arithmetic::Divide, &a / &b)));
                for (op, result) in expected {
                    let word = heap.calculate(op, left, right).unwrap();
                    assert_eq!(heap.number(word), result, "{a} {op:?} {b}");
                    assert_eq!(word, heap.store_number(&result).unwrap(), "one form for {result}");
                }
            }
        }
    }

    #[test]
    fn rounded_division_agrees_with_big_fractions() {
        for rounding in [Rounding::Up, Rounding::Down, Rounding::Nearest] {
            for top in (-13..=13).chain([i64::MAX, i64::MIN + 1]) {
                for bottom in [-4, -3, -1, 1, 2, 6, i64::MAX, i64::MIN] {
                    let exact = Rational::from(top) / Rational::from(bottom);
                    let rounded = Integer::from(rounding.divide(top, bottom).unwrap());
                    assert_eq!(rounded, rounding.apply(&exact), "{rounding:?} {top}/{bottom}");
                }
            }
        }
    }
}
