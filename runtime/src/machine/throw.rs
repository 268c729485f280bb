//! The commonest rolls, made without leaving the inner loop.

use enfilade_values::dice::Generator;
use enfilade_values::{Word, limits};

use crate::code::{Reading, Throw};

/// What the inner loop may roll a [`Throw`] with.
pub trait Thrower {
    /// Its result, and the steps that it took. `None` leaves it to the driver.
    fn throw(&mut self, throw: &Throw, slots: &[Word]) -> Option<(Word, i64)>;
}

/// Leaves every roll to the driver.
pub struct NoDice;

impl Thrower for NoDice {
    #[inline(always)]
    fn throw(&mut self, _: &Throw, _: &[Word]) -> Option<(Word, i64)> {
        None
    }
}

impl Thrower for Generator {
    #[inline(always)]
    fn throw(&mut self, throw: &Throw, slots: &[Word]) -> Option<(Word, i64)> {
        let count = slots[throw.count as usize];
        if !(0..=limits::POOL_DICE as Word).contains(&count) {
            return None;
        }
        // A copy can stay in registers.
        let mut generator = self.clone();
        let places = (0..count).map(|_| generator.below(throw.sides as usize) as Word);
        let result = match throw.reading {
            Reading::Sum => places.sum::<Word>() + count * Word::from(throw.lowest),
            Reading::Count(first, last) => {
                let (first, last) = (slots[first as usize], slots[last as usize]);
                let (start, span) = (first.wrapping_sub(throw.lowest.into()), last.abs_diff(first));
                let hits: Word =
                    places.map(|place| Word::from(place.wrapping_sub(start) as u64 <= span)).sum();
                if first <= last { hits } else { 0 }
            }
        };
        *self = generator;
        Some((result, 4 + count))
    }
}
