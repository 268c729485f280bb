//! The home of every value that does not fit in a word.

mod collect;
mod in_place;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::rows::digest;
use crate::{Fallible, Rows, RuntimeError, Word, limits};

/// Set in every handle, so that no handle is also a small number or the position of a case.
const HANDLE: Word = 1 << 62 | 0b10;

/// A handle holds the number of its object in the 32 bits above this.
const NUMBER_SHIFT: u32 = 2;

/// Lists, records, texts and large numbers, each stored once, so that equal values have equal words.
///
/// After [`Heap::share`], a clone costs nothing for the objects that were there. Whatever a clone adds
/// is its own, and goes when it is dropped.
#[derive(Clone, Debug, Default)]
pub struct Heap {
    /// The earliest objects, which clones may also hold. They never change.
    shared: Option<Arc<Rows>>,
    /// How many of those there are, and so the number of the first of its own.
    first_own: usize,
    shared_size: usize,
    own: Rows,
    /// Work done on large values since [`Heap::take_work`], which the step limit must count.
    work: u64,
    /// The items of the lists that loops are making, the innermost last.
    pushed: Vec<Word>,
}

#[inline]
fn handle(number: usize) -> Word {
    (number as Word) << NUMBER_SHIFT | HANDLE
}

#[inline]
fn number(handle: Word) -> usize {
    (handle >> NUMBER_SHIFT) as u32 as usize
}

impl Heap {
    /// Whether `word` could lead to an object. `none` and small numbers cannot.
    pub fn is_a_handle(word: Word) -> bool {
        word > 0 && word & HANDLE == HANDLE
    }

    /// Whether every handle leads to the same words in both.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let mut handles = (0..self.objects()).map(handle);
        self.objects() == other.objects() && handles.all(|it| self.get(it) == other.get(it))
    }

    #[inline]
    pub fn store(&mut self, words: &[Word]) -> Fallible<Word> {
        self.check_room()?;
        self.charge(words.len() + 8);
        let digest = digest(words);
        let known = self.shared.as_ref().and_then(|shared| shared.find_digested(words, digest));
        Ok(handle(
            known.unwrap_or_else(|| self.first_own + self.own.insert_digested(words, digest)),
        ))
    }

    /// `list` with one more item. Every unit that is made lengthens a list for each of its fields.
    pub fn appended(&mut self, list: Word, item: Word) -> Fallible<Word> {
        let length = self.get(list).len();
        check_list_length(length + 1)?;
        self.check_room()?;
        let Some(index) = number(list).checked_sub(self.first_own) else {
            return self.store(&[self.get(list), &[item]].concat());
        };
        // It seldom reads the list, but the charge must not depend on what the heap has seen.
        self.charge(length / 16 + 8);
        let known = self.shared.as_ref().and_then(|shared| {
            shared.find_extended(self.own.get(index), item, self.own.digest_extended(index, item))
        });
        Ok(handle(known.unwrap_or_else(|| self.first_own + self.own.extended(index, item))))
    }

    /// Adds an item to the list that the innermost loop is making, and gives its place among all the
    /// items that are waiting.
    #[inline]
    pub fn push(&mut self, item: Word) -> Fallible<usize> {
        self.check_room()?;
        self.pushed.push(item);
        Ok(self.pushed.len() - 1)
    }

    /// The list of the items that were pushed from the place `start` on, which wait no longer.
    pub fn list_of_pushed(&mut self, start: usize) -> Fallible<Word> {
        let mut pushed = std::mem::take(&mut self.pushed);
        let list = self.list(&pushed[start..]);
        pushed.truncate(start);
        self.pushed = pushed;
        list
    }

    /// The items of the lists that loops are making, which belong with the state of a run.
    pub fn pushed_mut(&mut self) -> &mut Vec<Word> {
        &mut self.pushed
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.size() + self.pushed.len() > limits::HEAP_WORDS
    }

    #[inline]
    pub(crate) fn check_room(&self) -> Fallible<()> {
        if self.is_full() {
            let megabytes = limits::HEAP_WORDS * 8 / 1_000_000;
            return Err(RuntimeError::too_large("The memory that this needs", megabytes, "MB"));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn get(&self, handle: Word) -> &[Word] {
        // The number of a shared object wraps round, so one test does for both that and the bounds.
        let own = self.own.try_get(number(handle).wrapping_sub(self.first_own));
        own.unwrap_or_else(|| self.get_shared(handle))
    }

    #[inline(never)]
    fn get_shared(&self, handle: Word) -> &[Word] {
        self.shared.as_ref().map_or(&[], |shared| shared.get(number(handle)))
    }

    /// The memory taken, in words.
    #[inline]
    pub fn size(&self) -> usize {
        self.shared_size + self.own.size()
    }

    /// The part of [`Heap::size`] that a clone would copy.
    pub fn own_size(&self) -> usize {
        self.own.size()
    }

    /// One more than the highest number that an object has.
    pub fn objects(&self) -> usize {
        self.first_own + self.own.len()
    }

    /// Lets clones hold these objects without copying them. If an earlier clone still holds some, the
    /// later ones stay this heap's own.
    pub fn share(&mut self) {
        self.reclaim();
        if self.shared.is_none() {
            self.first_own = self.own.len();
            self.shared_size = self.own.size();
            self.shared = Some(Arc::new(std::mem::take(&mut self.own)));
        }
    }

    /// As [`Heap::share`], for all of them, at the cost of copying those that a clone holds.
    pub fn share_all(&mut self) {
        self.shared.as_mut().map(Arc::make_mut);
        self.share();
    }

    /// Makes the shared objects its own again if no clone holds them, since one table is quicker to
    /// search than two, and only its own objects can be changed or collected.
    pub fn reclaim(&mut self) {
        match self.shared.take().map(Arc::try_unwrap) {
            Some(Ok(earlier)) => {
                let later = std::mem::replace(&mut self.own, earlier);
                self.own.append(later);
                self.first_own = 0;
                self.shared_size = 0;
            }
            Some(Err(held)) => self.shared = Some(held),
            None => {}
        }
    }

    #[inline]
    pub fn charge(&mut self, work: usize) {
        self.work += work as u64;
    }

    #[inline]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    #[inline]
    pub fn list(&mut self, items: &[Word]) -> Fallible<Word> {
        check_list_length(items.len())?;
        self.store(items)
    }

    /// A case with no fields is its position in the enum. Any other is stored, position first.
    #[inline]
    pub fn case(&self, word: Word) -> (usize, &[Word]) {
        if word & HANDLE != HANDLE {
            return (word as usize, &[]);
        }
        let object = self.get(word);
        (object[0] as usize, &object[1..])
    }

    pub fn store_text(&mut self, text: &str) -> Fallible<Word> {
        if text.len() > limits::TEXT_BYTES {
            return Err(RuntimeError::too_large("This text", limits::TEXT_BYTES, "bytes"));
        }
        self.store_bytes(text.as_bytes())
    }

    pub fn text(&self, handle: Word) -> String {
        String::from_utf8(self.bytes(handle)).unwrap_or_default()
    }

    pub(crate) fn store_bytes(&mut self, bytes: &[u8]) -> Fallible<Word> {
        let packed = bytes.chunks(8).map(|chunk| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            Word::from_le_bytes(word)
        });
        let words: Vec<Word> = std::iter::once(bytes.len() as Word).chain(packed).collect();
        self.store(&words)
    }

    pub(crate) fn bytes(&self, handle: Word) -> Vec<u8> {
        let object = self.get(handle);
        let eights: Vec<[u8; 8]> = object[1..].iter().map(|word| word.to_le_bytes()).collect();
        let mut bytes = eights.into_flattened();
        bytes.truncate(object[0] as usize);
        bytes
    }
}

#[inline]
pub fn check_list_length(length: usize) -> Fallible<()> {
    if length > limits::LIST_ITEMS {
        return Err(RuntimeError::too_large("This list", limits::LIST_ITEMS, "items"));
    }
    Ok(())
}
