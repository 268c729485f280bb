//! Pools whose faces are all known.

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
