//! Drops the objects that nothing holds.
//!
//! Words have no tags, so any that looks like a handle is taken for one. That can keep an object too long,
//! and never loses one. No handle changes, so it can be done wherever the machine stops.

use rustc_hash::FxHashMap;

use super::{HANDLE, Heap, Word, number};
use crate::MemoryGate;

/// Only a list of this length is likely to share its items with a longer one.
const LONG_LIST: usize = 64;

/// Words of garbage that are more than the heap is likely to need again.
const MUCH_GARBAGE: usize = 1 << 22;

impl Heap {
    /// Keeps the first `permanent` objects, those that a clone holds, and whatever `roots` lead to. The
    /// handles of the rest will be used again, so every cache of handles must be dropped too.
    pub fn collect_garbage(&mut self, permanent: usize, roots: impl Iterator<Item = Word>) {
        let mut kept = vec![false; self.own.len()];
        kept[..permanent.saturating_sub(self.first_own)].fill(true);
        let mut pending = Vec::new();
        let mut keep = |word: Word, pending: &mut Vec<usize>| {
            let index = number(word).wrapping_sub(self.first_own);
            if word & HANDLE == HANDLE && word > 0 && kept.get(index) == Some(&false) {
                kept[index] = true;
                pending.push(index);
            }
        };
        roots.chain(self.pushed.iter().copied()).for_each(|root| keep(root, &mut pending));
        // Reading every stage of a list that grew by one item at a time would take quadratic time.
        let mut read_from_start = FxHashMap::<*const Word, usize>::default();
        while let Some(index) = pending.pop() {
            let mut words = self.own.get(index);
            if words.len() >= LONG_LIST {
                let read = read_from_start.entry(words.as_ptr()).or_default();
                let unread = &words[words.len().min(*read)..];
                *read += unread.len();
                words = unread;
            }
            words.iter().for_each(|&word| keep(word, &mut pending));
        }
        let size_before = self.own.size();
        self.own.retain(&kept);
        // Another thread may be waiting for this memory.
        if size_before - self.own.size() > MUCH_GARBAGE {
            self.shrink_to_fit();
        }
        MemoryGate::shrink_to(self.size());
    }

    /// Gives back the memory that garbage took.
    pub fn shrink_to_fit(&mut self) {
        self.own.shrink_to_fit();
    }
}
