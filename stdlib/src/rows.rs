//! A set of rows of words, numbered in the order that they were first seen.

use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use crate::{Turns, Word};

#[derive(Clone, Debug, Default)]
pub struct Rows {
    words: Vec<Word>,
    /// Where each row starts and ends. One that was made by [`Rows::extended`] may share its start.
    places: Vec<(u32, u32)>,
    /// Each row's number, with its hash so that growing the table reads no rows.
    table: HashTable<(u32, u32)>,
    tails: FxHashMap<usize, Tail>,
}

/// What lets a row be extended or changed again without being read or copied.
#[derive(Clone, Copy, Debug)]
struct Tail {
    digest: u64,
    /// Unused words that follow it.
    room: usize,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The memory taken, in words.
    pub fn size(&self) -> usize {
        self.words.len() + 2 * self.places.len() + 3 * self.tails.len()
    }

    /// Takes over the memory of `spare`, which is quicker than asking the system for more.
    pub fn move_into(&mut self, mut spare: Self) {
        spare.words.clone_from(&self.words);
        spare.places.clone_from(&self.places);
        (self.words, self.places) = (spare.words, spare.places);
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.places.clear();
        self.table.clear();
        self.tails.clear();
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[Word] {
        let (start, end) = self.places[index];
        &self.words[start as usize..end as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Word]> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline]
    pub fn find(&self, row: &[Word]) -> Option<usize> {
        self.find_hashed(row, hash(digest(row)))
    }

    /// The number of `row`, which is `len() - 1` if it is new.
    #[inline]
    pub fn insert(&mut self, row: &[Word]) -> usize {
        let hash = hash(digest(row));
        self.find_hashed(row, hash).unwrap_or_else(|| {
            let start = self.words.len();
            self.words.extend_from_slice(row);
            self.enter(start, row.len(), hash)
        })
    }

    /// The number of the row that is row `index` and then `last`. Building a row in this way takes
    /// time and memory in proportion to its length.
    pub fn extended(&mut self, index: usize, last: Word) -> usize {
        let (row, tail) = (self.get(index), self.tails.get(&index).copied());
        let (mut start, length) = (self.places[index].0 as usize, row.len());
        let digest = mix(tail.map_or_else(|| digest(row), |tail| tail.digest), last);
        let same = |&(other, known): &(u32, u32)| {
            let is_row = |most: &[Word]| std::ptr::eq(most, row) || most == row;
            known == hash(digest)
                && matches!(self.get(other as usize), [most @ .., end] if *end == last && is_row(most))
        };
        if let Some(&(known, _)) = self.table.find(spread(hash(digest)), same) {
            return known as usize;
        }
        let mut room = self.tails.get_mut(&index).map_or(0, |tail| std::mem::take(&mut tail.room));
        if room == 0 {
            // Only a row that has grown before is likely to go on growing.
            room = if tail.is_some() { 1 + length / 4 } else { 1 };
            self.words.extend_from_within(start..start + length);
            start = self.words.len() - length;
            self.words.resize(start + length + room, 0);
        }
        self.words[start + length] = last;
        self.tails.insert(self.len(), Tail { digest, room: room - 1 });
        self.enter(start, length + 1, hash(digest))
    }

    /// The number of the row that is row `index` with `word` at one place. It is copied, but as a rule
    /// not read.
    pub fn changed(&mut self, index: usize, place: usize, word: Word) -> usize {
        let (row, tail) = (self.get(index), self.tails.get(&index));
        let weight = MULTIPLIER.wrapping_pow((row.len() - place) as u32);
        let change = (word.wrapping_sub(row[place]) as u64).wrapping_mul(weight);
        let digest = tail.map_or_else(|| digest(row), |tail| tail.digest).wrapping_add(change);
        let (from, length, start) = (self.places[index].0 as usize, row.len(), self.words.len());
        self.words.extend_from_within(from..from + length);
        self.words[start + place] = word;
        if let Some(known) = self.find_hashed(&self.words[start..], hash(digest)) {
            self.words.truncate(start);
            return known;
        }
        self.tails.insert(self.len(), Tail { digest, room: 0 });
        self.enter(start, length, hash(digest))
    }

    #[inline]
    fn enter(&mut self, start: usize, length: usize, hash: u32) -> usize {
        let index = self.places.len();
        Turns::hold(start + 3 * index);
        self.places.push((start as u32, (start + length) as u32));
        self.table.insert_unique(spread(hash), (index as u32, hash), |&(_, hash)| spread(hash));
        index
    }

    #[inline]
    fn find_hashed(&self, row: &[Word], hash: u32) -> Option<usize> {
        let same = |&(index, known): &(u32, u32)| {
            // Most rows are short, and then a loop beats a call to `memcmp`.
            let other = || self.get(index as usize);
            known == hash && if row.len() < 16 { other().iter().eq(row) } else { other() == row }
        };
        self.table.find(spread(hash), same).map(|&(index, _)| index as usize)
    }
}

#[inline]
pub(crate) fn digest(row: &[Word]) -> u64 {
    const POWERS: [u64; 8] = {
        let (mut powers, mut at) = ([MULTIPLIER; 8], 7);
        while at > 0 {
            powers[at - 1] = powers[at].wrapping_mul(MULTIPLIER);
            at -= 1;
        }
        powers
    };
    // The same as mixing each word in turn, but no multiplication has to wait for the one before.
    let (eights, rest) = row.as_chunks::<8>();
    let so_far = eights.iter().fold(1u64, |digest, eight| {
        let terms = eight.iter().zip(POWERS).map(|(&word, power)| power.wrapping_mul(word as u64));
        terms.fold(0, u64::wrapping_add).wrapping_add(digest.wrapping_mul(POWERS[0]))
    });
    rest.iter().fold(so_far, |digest, &word| mix(digest, word))
}

const MULTIPLIER: u64 = 0xF135_7AEA_2E62_A9C5;

/// A step of rustc's hash, written out so that it can be taken up again later.
#[inline]
fn mix(digest: u64, word: Word) -> u64 {
    digest.wrapping_add(word as u64).wrapping_mul(MULTIPLIER)
}

#[inline]
fn hash(digest: u64) -> u32 {
    let turned = digest.rotate_left(26);
    (turned ^ (turned >> 32)) as u32
}

/// The table takes its bucket from the low bits of a hash and its tag from the high ones.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extended_or_changed_row_is_the_row_written_out_and_disturbs_no_other() {
        let (mut rows, mut written) = (Rows::default(), vec![vec![]]);
        let mut numbers = vec![rows.insert(&[])];
        for step in 0..600 {
            // Mostly the newest row grows, but now and then an older one branches.
            let base = if step % 7 == 0 { step / 2 } else { step };
            let last = (step % 3) as Word;
            if step % 5 == 4 {
                let (mut row, place) = (written[base].clone(), step % written[base].len());
                row[place] = -last;
                numbers.push(rows.changed(numbers[base], place, -last));
                written.push(row);
            } else {
                numbers.push(rows.extended(numbers[base], last));
                written.push([&written[base][..], &[last]].concat());
            }
        }
        for (number, row) in numbers.into_iter().zip(written) {
            assert_eq!((rows.get(number), rows.find(&row)), (&row[..], Some(number)));
        }
    }

    #[test]
    fn a_row_that_grows_by_one_word_at_a_time_takes_little_memory() {
        let mut rows = Rows::default();
        let empty = rows.insert(&[]);
        (0..10_000).fold(empty, |row, last| rows.extended(row, last));
        assert!(rows.size() < 12 * 10_000, "{}", rows.size());
    }
}
