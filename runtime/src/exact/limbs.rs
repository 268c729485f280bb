//! Multiplying and adding large numbers in place. Allocating each product would take longer than working it out.

use enfilade_values::Natural;
use enfilade_values::arithmetic::{DoubleLimb, Limb};

/// A number without the zeros at its high end.
#[inline]
pub fn trimmed(limbs: &[Limb]) -> &[Limb] {
    &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1)]
}

/// The size of a trimmed number in eight-byte words, which is the same whatever the size of a limb.
#[inline]
pub fn words_in(limbs: &[Limb]) -> usize {
    let unused = limbs.last().map_or(0, |top| top.leading_zeros() as usize);
    (limbs.len() * Limb::BITS as usize - unused) / 64 + 1
}

/// Adds `number` times one limb to `sum`, which is at least as long. Gives what is carried out of its end.
#[inline(always)]
fn add_multiple(sum: &mut [Limb], number: &[Limb], times: Limb) -> Limb {
    let (under, above) = sum.split_at_mut(number.len());
    let mut carry: Limb = 0;
    for (sum, &limb) in under.iter_mut().zip(number) {
        let wide = DoubleLimb::from(limb) * DoubleLimb::from(times)
            + DoubleLimb::from(*sum)
            + DoubleLimb::from(carry);
        (*sum, carry) = (wide as Limb, (wide >> Limb::BITS) as Limb);
    }
    for sum in above {
        let (added, overflows) = sum.overflowing_add(carry);
        *sum = added;
        if !overflows {
            return 0;
        }
        carry = 1;
    }
    carry
}

/// Adds the product of two trimmed numbers to `sum`, which must have room for the result.
#[inline]
pub fn add_product(sum: &mut [Limb], a: &[Limb], b: &[Limb]) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    for (at, &times) in short.iter().enumerate() {
        add_multiple(&mut sum[at..], long, times);
    }
}

/// A whole number that products are added to. It has no zeros at its high end.
#[derive(Clone, Default)]
pub struct Accumulator(Vec<Limb>);

impl Accumulator {
    /// Beyond this many limbs in each, `dashu` has a quicker way to multiply two numbers.
    const LONG: usize = 40;

    pub fn of(number: &Natural) -> Self {
        Self(number.as_words().to_vec())
    }

    pub fn limbs(&self) -> &[Limb] {
        &self.0
    }

    pub fn whole(&self) -> Natural {
        Natural::from_words(&self.0)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn multiply(&mut self, factor: &[Limb]) {
        let &[times] = factor else {
            let number = std::mem::take(&mut self.0);
            return self.add_product(&number, factor);
        };
        let mut carry: Limb = 0;
        for limb in &mut self.0 {
            let wide = DoubleLimb::from(*limb) * DoubleLimb::from(times) + DoubleLimb::from(carry);
            (*limb, carry) = (wide as Limb, (wide >> Limb::BITS) as Limb);
        }
        self.0.extend((carry != 0).then_some(carry));
    }

    #[inline]
    pub fn add_product(&mut self, a: &[Limb], b: &[Limb]) {
        let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
        if short.len() > Self::LONG {
            return *self =
                Self::of(&(self.whole() + Natural::from_words(a) * Natural::from_words(b)));
        }
        let least = long.len() + short.len().saturating_sub(1);
        if self.0.len() < least && !short.is_empty() {
            self.0.reserve(least + 2 - self.0.len());
            self.0.resize(least, 0);
        }
        for (at, &times) in short.iter().enumerate() {
            let carry = add_multiple(&mut self.0[at..], long, times);
            if carry != 0 {
                self.0.push(carry);
            }
        }
    }
}

#[test]
fn products_are_those_of_dashu() {
    let power = |base: u8, exponent| Natural::from(base).pow(exponent);
    let edges = [0, 1, 63, 64, 65, 128, 192, 2_700]
        .map(|bits| [power(2, bits), power(2, bits) - 1u8, power(3, bits)]);
    let (mut sum, mut expected) = (Accumulator::default(), Natural::ZERO);
    for (a, b) in edges.iter().flatten().flat_map(|a| edges.iter().flatten().map(move |b| (a, b))) {
        let mut alone = Accumulator::of(b);
        alone.add_product(a.as_words(), b.as_words());
        alone.multiply(a.as_words());
        assert_eq!(alone.limbs(), ((b + a * b) * a).as_words());
        sum.add_product(a.as_words(), b.as_words());
        expected += a * b;
        assert_eq!(sum.limbs(), expected.as_words());
    }
}
