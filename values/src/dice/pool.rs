//! Pools whose faces are all known.

use super::{Die, DieStyle};
use crate::number::Arithmetic;
use crate::{Fallible, Heap, RuntimeError, Type, Word};

/// Some rolled dice: their faces, lowest first, and the die that would roll them again.
#[derive(Clone, Debug)]
pub struct Pool {
    pub die: Word,
    pub faces: Vec<Word>,
}

impl Pool {
    pub fn load(heap: &Heap, handle: Word) -> Self {
        let object = heap.get(handle);
        Self { die: object[0], faces: object[1..].to_vec() }
    }

    /// Stores `faces`, which must be in order.
    pub fn store(heap: &mut Heap, die: Word, faces: &[Word]) -> Fallible<Word> {
        heap.store(&[&[die], faces].concat())
    }

    /// A pool that no one die has rolled. A bag of its own `faces`, which must be in order, stands for its die.
    pub fn of_faces(heap: &mut Heap, faces: &[Word]) -> Fallible<Word> {
        let mut bag = faces.to_vec();
        bag.dedup();
        bag.insert(0, DieStyle::Bag as Word);
        let die = heap.store(&bag)?;
        Self::store(heap, die, faces)
    }

    /// The die that a pool of this `die` is rolled again with.
    pub fn die_to_roll_again(heap: &Heap, die: Word) -> Fallible<Word> {
        if Die::load(heap, die).style == DieStyle::Bag {
            let message = "This pool is of mixed dice, so it is not known which to roll again";
            return Err(RuntimeError::new("mixed-dice", message)
                .help("Roll each kind again before they are pooled, as in `pooled(2d6.reroll(exactly 1), d8)`."));
        }
        Ok(die)
    }

    pub fn sum(&self, heap: &mut Heap, face: &Type) -> Fallible<Word> {
        if face.is_fraction() {
            return self
                .faces
                .iter()
                .try_fold(0, |sum, &x| heap.calculate(Arithmetic::Add, sum, x));
        }
        let sum: i128 = self.faces.iter().copied().map(i128::from).sum();
        Word::try_from(sum).map_err(|_| RuntimeError::overflow())
    }
}
