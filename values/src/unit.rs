//! How a unit of a battle is stored.
//!
//! A unit's word is an object that never changes: the parts named in [`UnitPart`], and then its
//! fixed fields. Each field that can change is a list in the game's state, with an item for each
//! unit of the kind, so a rule's odds depend only on the fields that it touches.

use crate::{Heap, Word};

/// A part that the object of every unit has, in the order that they are stored.
#[derive(Clone, Copy)]
pub enum UnitPart {
    /// Its place among all units, from one.
    Number,
    Kind,
    Name,
    /// Optional.
    Side,
    /// Its place among the units of its kind, from one.
    Row,
    FirstField,
}

impl UnitPart {
    #[inline]
    pub fn of(self, heap: &Heap, unit: Word) -> Word {
        heap.get(unit)[self as usize]
    }
}
