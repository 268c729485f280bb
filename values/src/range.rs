//! Ranges as values.

use std::cmp::Ordering;

use crate::heap::check_list_length;
use crate::{Fallible, Heap, NONE, RuntimeError, Type, Types, Word};

/// How a range ends on one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Endless,
    Included,
    Excluded,
}

/// A range of ordered values, by its two ends. An end that is [`Edge::Endless`] has the value
/// `NONE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: (Edge, Word),
    pub high: (Edge, Word),
}

impl Range {
    /// `ends` holds a value for each edge that has one, low first.
    pub fn new(low: Edge, high: Edge, ends: &[Word]) -> Self {
        let end = |edge, at: usize| (edge, if edge == Edge::Endless { NONE } else { ends[at] });
        Self { low: end(low, 0), high: end(high, ends.len() - 1) }
    }

    /// The inverse of [`Range::first_and_last`].
    pub fn between(first: Word, last: Word) -> Self {
        let end = |word, endless| {
            if word == endless { (Edge::Endless, NONE) } else { (Edge::Included, word) }
        };
        let high = end(last, Word::MAX);
        Self {
            low: if high.0 == Edge::Endless {
                (Edge::Included, first)
            } else {
                end(first, Word::MIN)
            },
            high,
        }
    }

    pub fn store(self, heap: &mut Heap) -> Fallible<Word> {
        heap.store(&[self.low.0 as Word, self.low.1, self.high.0 as Word, self.high.1])
    }

    pub fn load(heap: &Heap, handle: Word) -> Self {
        let object = heap.get(handle);
        let edge = |at: usize| [Edge::Endless, Edge::Included, Edge::Excluded][object[at] as usize];
        Self { low: (edge(0), object[1]), high: (edge(2), object[3]) }
    }

    pub fn contains(&self, types: &Types, heap: &Heap, ty: &Type, value: Word) -> bool {
        if value == NONE && matches!(ty, Type::Optional(_)) {
            return self.low == (Edge::Included, NONE);
        }
        let clears = |(edge, end): (Edge, Word), inside: Ordering| {
            edge == Edge::Endless || {
                let order = types.compare(heap, ty, value, end);
                order == inside || (order.is_eq() && edge == Edge::Included)
            }
        };
        clears(self.low, Ordering::Greater) && clears(self.high, Ordering::Less)
    }

    /// The first and last words inside, for a type that is ordered by word.
    #[inline]
    pub fn first_and_last(&self) -> (Word, Word) {
        let inside = |(edge, end): (Edge, Word), inward: Word, endless: Word| match edge {
            Edge::Endless => Some(endless),
            Edge::Included => Some(end),
            Edge::Excluded => end.checked_add(inward),
        };
        inside(self.low, 1, Word::MIN).zip(inside(self.high, -1, Word::MAX)).unwrap_or((1, 0))
    }

    /// As [`Range::first_and_last`], for a range that is gone through one value at a time.
    pub fn extent(&self, types: &Types, ty: &Type) -> Fallible<(Word, Word)> {
        let (first, last) = self.first_and_last();
        if let Type::Enum(id) = ty {
            return Ok((first.max(0), last.min(types.enums[*id].cases.len() as Word - 1)));
        }
        if self.low.0 == Edge::Endless || self.high.0 == Edge::Endless {
            return Err(RuntimeError::new(
                "endless-range",
                "This range has no end, so it cannot be gone through",
            )
            .help("Give it both ends, as in `1..6`."));
        }
        Ok((first, last))
    }

    pub fn items(&self, types: &Types, ty: &Type) -> Fallible<Vec<Word>> {
        let (first, last) = self.extent(types, ty)?;
        let length = (i128::from(last) - i128::from(first) + 1).max(0);
        check_list_length(usize::try_from(length).unwrap_or(usize::MAX))?;
        Ok((first..=last).collect())
    }
}
