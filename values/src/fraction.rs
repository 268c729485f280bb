//! Exact chances in their lowest terms.

use std::fmt;

use dashu::base::Gcd;
use serde::{Deserialize, Serialize};

use crate::{Natural, Rational};

/// A chance in its lowest terms. A [`Rational`] can be made only by way of a greatest common divisor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fraction {
    pub numerator: Natural,
    pub denominator: Natural,
}

impl From<Fraction> for Rational {
    fn from(Fraction { numerator, denominator }: Fraction) -> Self {
        Self::from_parts(numerator.into(), denominator)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.denominator.is_one() {
            true => write!(f, "{}", self.numerator),
            false => write!(f, "{}/{}", self.numerator, self.denominator),
        }
    }
}

/// The denominator of many fractions. The ways for dice to fall have only small factors, which are far quicker to try
/// one by one than a greatest common divisor is to find.
pub struct Denominator {
    whole: Natural,
    /// Each small prime factor, and how many times it divides the whole.
    primes: Vec<(u64, usize)>,
    /// The product of the other factors.
    rest: Natural,
}

/// Divides `number` by `prime` as often as it goes, up to `most` times. Gives how many that was.
fn divide_out(number: &mut Natural, prime: u64, most: usize) -> usize {
    if prime == 2 {
        let times = number.trailing_zeros().unwrap_or(0).min(most);
        *number >>= times;
        return times;
    }
    let mut times = 0;
    while times < most && !number.is_zero() {
        let tried = (u64::MAX.ilog(prime) as usize).min(most - times);
        let rest = &*number % prime.pow(tried as u32);
        let goes = if rest == 0 {
            tried
        } else {
            (1..=tried).take_while(|&power| rest.is_multiple_of(prime.pow(power as u32))).count()
        };
        if goes > 0 {
            *number /= prime.pow(goes as u32);
        }
        times += goes;
        if goes < tried {
            break;
        }
    }
    times
}

impl Denominator {
    /// `whole` is not zero.
    pub fn new(whole: &Natural) -> Self {
        const LARGEST_TRIED: u64 = 110;
        let mut rest = whole.clone();
        // By the time that any other number is tried, its own factors are gone.
        let primes =
            (2..LARGEST_TRIED).map(|prime| (prime, divide_out(&mut rest, prime, usize::MAX)));
        let primes = primes.filter(|&(_, times)| times > 0).collect();
        Self { whole: whole.clone(), primes, rest }
    }

    pub fn fraction(&self, mut numerator: Natural) -> Fraction {
        if numerator.is_zero() {
            return Fraction { numerator, denominator: Natural::ONE };
        }
        let mut common = Natural::ONE;
        if !self.rest.is_one() {
            common = (&numerator).gcd(&self.rest);
            numerator /= &common;
        }
        for &(prime, most) in &self.primes {
            common *= Natural::from(prime).pow(divide_out(&mut numerator, prime, most));
        }
        Fraction { numerator, denominator: &self.whole / common }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_are_those_of_a_greatest_common_divisor() {
        let power = |base: u32, exponent| Natural::from(base).pow(exponent);
        let wholes = [
            Natural::ONE,
            power(6, 200),
            power(10, 70) * power(109, 3),
            power(4, 33) * power(113 * 127, 9),
        ];
        for whole in &wholes {
            let denominator = Denominator::new(whole);
            let parts = (0..90).flat_map(|k| {
                [power(2, k), power(3, 3 * k), power(30 * 113, k), power(7, k) - 1u8]
            });
            for part in parts.chain([whole.clone()]) {
                let expected = Rational::from_parts(part.clone().into(), whole.clone());
                assert_eq!(denominator.fraction(part).to_string(), expected.to_string());
            }
        }
    }
}
