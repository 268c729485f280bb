//! Lists that change in place, as the fields of units do.
//!
//! Such a list has one owner, and is not stored once as other objects are. Its handle holds a version,
//! which goes up at each change. So a cache that knows the list by its handle never mistakes one version
//! for another, but an earlier handle must not be read from, and none may become part of a value.

use super::{Heap, NUMBER_SHIFT, Word, check_list_length, handle, number};
use crate::Fallible;

const FIRST_VERSION: Word = 1 << (NUMBER_SHIFT + 32);
const VERSIONS: Word = (1 << 62) - FIRST_VERSION;

impl Heap {
    /// Whether `list` is one that changes in place.
    #[inline]
    pub fn is_changing(list: Word) -> bool {
        list & VERSIONS != 0
    }

    /// A handle of a changing `list` by which it is copied before any change, and so stays as it is now.
    pub fn frozen(list: Word) -> Word {
        list | VERSIONS
    }

    /// Puts `item` at a place that `list` has, counted from zero, and gives the list's new handle. A list
    /// that is a value, or that a clone may hold, is copied first.
    #[inline]
    pub fn set_item(&mut self, list: Word, place: usize, item: Word) -> Fallible<Word> {
        let next = self.next_version(list)?;
        self.own.set(number(next) - self.first_own, place, item);
        Ok(next)
    }

    /// As [`Heap::set_item`], for one more item at the end.
    pub fn push_item(&mut self, list: Word, item: Word) -> Fallible<Word> {
        check_list_length(self.get(list).len() + 1)?;
        self.check_room()?;
        let next = self.next_version(list)?;
        self.own.lengthen(number(next) - self.first_own, item);
        Ok(next)
    }

    #[inline]
    fn next_version(&mut self, list: Word) -> Fallible<Word> {
        let has_versions_left = list & VERSIONS != VERSIONS;
        if Self::is_changing(list) && has_versions_left && number(list) >= self.first_own {
            return Ok(list + FIRST_VERSION);
        }
        self.check_room()?;
        let items = self.get(list).to_vec();
        self.charge(items.len() / 4 + 8);
        Ok(handle(self.first_own + self.own.push(&items)) + FIRST_VERSION)
    }
}
