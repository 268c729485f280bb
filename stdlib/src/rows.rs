//! A set of rows of words, numbered in the order that they were first seen.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::Word;

#[derive(Clone, Debug, Default)]
pub struct Rows {
    words: Vec<Word>,
    ends: Vec<u32>,
    /// Each row's number, with its hash so that growing the table reads no rows.
    table: HashTable<(u32, u32)>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The memory taken, in words.
    pub fn size(&self) -> usize {
        self.words.len() + 2 * self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[Word] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.words[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Word]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn find(&self, row: &[Word]) -> Option<usize> {
        self.find_hashed(row, hash(row))
    }

    /// The number of `row`, which is `len() - 1` if it is new.
    #[inline]
    pub fn insert(&mut self, row: &[Word]) -> usize {
        let hash = hash(row);
        self.find_hashed(row, hash).unwrap_or_else(|| {
            let index = self.ends.len();
            self.words.extend_from_slice(row);
            self.ends.push(self.words.len() as u32);
            self.table.insert_unique(spread(hash), (index as u32, hash), |&(_, hash)| spread(hash));
            index
        })
    }

    #[inline]
    fn find_hashed(&self, row: &[Word], hash: u32) -> Option<usize> {
        let same = |&(index, known): &(u32, u32)| {
            // Rows are short, and a loop beats a call to `memcmp`.
            known == hash && self.get(index as usize).iter().eq(row)
        };
        self.table.find(spread(hash), same).map(|&(index, _)| index as usize)
    }
}

#[inline]
fn hash(row: &[Word]) -> u32 {
    let mut hasher = FxHasher::with_seed(row.len());
    row.iter().for_each(|&word| hasher.write_i64(word));
    let hash = hasher.finish();
    (hash ^ (hash >> 32)) as u32
}

/// The table takes its bucket from the low bits of a hash and its tag from the high ones.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26)
}
