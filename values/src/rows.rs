//! A set of rows of words, numbered in the order that they were first seen.

use hashbrown::HashTable;
use rustc_hash::FxHashMap;

use crate::{MemoryGate, Word};

/// A set of rows of words, each known by its number.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    words: Vec<Word>,
    /// Where each row starts and ends. One that was made by [`Rows::extended`] may share its start.
    places: Vec<(u32, u32)>,
    /// Each row's number, with its hash so that growing the table reads no rows.
    table: HashTable<(u32, u32)>,
    tails: FxHashMap<usize, Tail>,
    /// The numbers of the rows that were dropped, which new rows take.
    vacant: Vec<u32>,
}

/// What lets a row be extended without being read or copied.
#[derive(Clone, Copy, Debug)]
struct Tail {
    digest: u64,
    /// Unused words that follow the row.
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
        self.words.len() + 2 * (self.places.len() - self.vacant.len()) + 3 * self.tails.len()
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.places.clear();
        self.table.clear();
        self.tails.clear();
        self.vacant.clear();
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[Word] {
        let (start, end) = self.places[index];
        &self.words[start as usize..end as usize]
    }

    #[inline(always)]
    pub(crate) fn try_get(&self, index: usize) -> Option<&[Word]> {
        let &(start, end) = self.places.get(index)?;
        self.words.get(start as usize..end as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Word]> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline]
    pub fn find(&self, row: &[Word]) -> Option<usize> {
        self.find_digested(row, digest(row))
    }

    /// The number of `row`. Until rows are dropped, that of a new one is `len() - 1`.
    #[inline]
    pub fn insert(&mut self, row: &[Word]) -> usize {
        self.insert_digested(row, digest(row))
    }

    #[inline]
    pub(crate) fn insert_digested(&mut self, row: &[Word], digest: u64) -> usize {
        self.find_digested(row, digest).unwrap_or_else(|| {
            let index = self.push(row);
            self.list(index, hash(digest))
        })
    }

    #[inline]
    pub(crate) fn find_digested(&self, row: &[Word], digest: u64) -> Option<usize> {
        let hash = hash(digest);
        let same = |&(index, known): &(u32, u32)| {
            // Most rows are short, and then a loop beats a call to `memcmp`.
            let other = || self.get(index as usize);
            known == hash && if row.len() < 16 { other().iter().eq(row) } else { other() == row }
        };
        self.table.find(spread(hash), same).map(|&(index, _)| index as usize)
    }

    /// The number of the row that is row `index` and then `last`. Building a row in this way takes
    /// time and memory in proportion to its length.
    pub(crate) fn extended(&mut self, index: usize, last: Word) -> usize {
        let row = self.get(index);
        let digest = self.digest_extended(index, last);
        if let Some(known) = self.find_extended(row, last, digest) {
            return known;
        }
        let length = row.len();
        let (start, room) = self.write_after(index, last);
        let longer = self.number(start, length + 1);
        self.tails.insert(longer, Tail { digest, room });
        self.list(longer, hash(digest))
    }

    pub(crate) fn digest_extended(&self, index: usize, last: Word) -> u64 {
        mix(self.tails.get(&index).map_or_else(|| digest(self.get(index)), |it| it.digest), last)
    }

    pub(crate) fn find_extended(&self, row: &[Word], last: Word, digest: u64) -> Option<usize> {
        let same = |&(other, known): &(u32, u32)| {
            let is_row = |most: &[Word]| std::ptr::eq(most, row) || most == row;
            known == hash(digest)
                && matches!(self.get(other as usize), [most @ .., end] if *end == last && is_row(most))
        };
        self.table.find(spread(hash(digest)), same).map(|&(index, _)| index as usize)
    }

    /// Writes `last` after a row, or after a copy of it if it has no room. Gives the start of the
    /// longer row, and the room that is left.
    fn write_after(&mut self, index: usize, last: Word) -> (usize, usize) {
        let mut start = self.places[index].0 as usize;
        let length = self.get(index).len();
        let had_room = self.tails.get_mut(&index).map(|tail| std::mem::take(&mut tail.room));
        let mut room = had_room.unwrap_or(0);
        if room == 0 {
            // Only a row that has grown before is likely to go on growing.
            room = if had_room.is_some() { 1 + length / 4 } else { 1 };
            self.words.extend_from_within(start..start + length);
            start = self.words.len() - length;
            self.words.resize(start + length + room, 0);
        }
        self.words[start + length] = last;
        (start, room - 1)
    }

    /// Adds a row that is no member of the set: it is never found, and so may be changed.
    #[inline]
    pub(crate) fn push(&mut self, row: &[Word]) -> usize {
        let start = self.words.len();
        self.words.extend_from_slice(row);
        self.number(start, row.len())
    }

    /// Changes a row that was added by [`Rows::push`].
    #[inline]
    pub(crate) fn set(&mut self, index: usize, place: usize, word: Word) {
        self.words[self.places[index].0 as usize + place] = word;
    }

    /// Lengthens a row that was added by [`Rows::push`].
    pub(crate) fn lengthen(&mut self, index: usize, last: Word) {
        let length = self.get(index).len() + 1;
        let (start, room) = self.write_after(index, last);
        self.places[index] = (start as u32, (start + length) as u32);
        self.tails.insert(index, Tail { digest: 0, room });
    }

    /// Adds all of `later`, whose rows are numbered on from these.
    pub(crate) fn append(&mut self, later: Self) {
        let first = self.places.len();
        let shift = self.words.len() as u32;
        self.words.extend(later.words);
        self.places.extend(later.places.iter().map(|(start, end)| (start + shift, end + shift)));
        self.vacant.extend(later.vacant.iter().map(|index| index + first as u32));
        self.tails.extend(later.tails.into_iter().map(|(index, tail)| (index + first, tail)));
        for (index, hash) in later.table {
            self.list(index as usize + first, hash);
        }
    }

    /// Drops the rows that are not `kept`. The others keep their numbers.
    pub(crate) fn retain(&mut self, kept: &[bool]) {
        let count = kept.iter().rposition(|&is_kept| is_kept).map_or(0, |last| last + 1);
        let (mut in_order, vacant): (Vec<u32>, _) =
            (0..count as u32).rev().partition(|&index| kept[index as usize]);
        self.places.truncate(count);
        vacant.iter().for_each(|&index| self.places[index as usize] = (0, 0));
        self.vacant = vacant;
        self.tails.clear();
        let listed: Vec<_> = self.table.drain().filter(|it| kept[it.0 as usize]).collect();
        listed.into_iter().for_each(|(index, hash)| _ = self.list(index as usize, hash));

        // Rows that share a start go on sharing it, and the longest of them is moved first.
        in_order.sort_unstable_by_key(|&index| {
            let (start, end) = self.places[index as usize];
            (start, std::cmp::Reverse(end))
        });
        let (mut old_start, mut new_start, mut used) = (u32::MAX, 0, 0);
        for index in in_order {
            let (start, end) = self.places[index as usize];
            if start != old_start {
                self.words.copy_within(start as usize..end as usize, used as usize);
                (old_start, new_start) = (start, used);
                used += end - start;
            }
            self.places[index as usize] = (new_start, new_start + end - start);
        }
        self.words.truncate(used as usize);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
        self.places.shrink_to_fit();
        self.table.shrink_to_fit(|&(_, hash)| spread(hash));
    }

    #[inline]
    fn number(&mut self, start: usize, length: usize) -> usize {
        MemoryGate::hold(start + 3 * self.places.len());
        let place = (start as u32, (start + length) as u32);
        if let Some(index) = self.vacant.pop() {
            self.places[index as usize] = place;
            return index as usize;
        }
        self.places.push(place);
        self.places.len() - 1
    }

    #[inline]
    fn list(&mut self, index: usize, hash: u32) -> usize {
        self.table.insert_unique(spread(hash), (index as u32, hash), |&(_, hash)| spread(hash));
        index
    }
}

#[inline]
pub fn digest(row: &[Word]) -> u64 {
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
    fn an_extended_row_is_the_row_written_out_and_disturbs_no_other() {
        let (mut rows, mut written) = (Rows::default(), vec![vec![]]);
        let mut numbers = vec![rows.insert(&[])];
        for step in 0..600 {
            // Mostly the newest row grows, but now and then an older one branches.
            let base = if step % 7 == 0 { step / 2 } else { step };
            let last = (step % 3) as Word;
            numbers.push(rows.extended(numbers[base], last));
            written.push([&written[base][..], &[last]].concat());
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
