//! The home of every value that does not fit in a word.

use crate::hex::Search;
use crate::memo::Memo;
use crate::nearby::Index;
use crate::op::Selections;
use crate::plane::LastMap;
use crate::{Fallible, Fault, Rows, limits};

/// One value, of a type that the code knows and the word does not say.
pub type Word = i64;

/// `none`. No other value that can be optional is written this way.
pub const NONE: Word = Word::MIN;

/// Set in every handle, so that no handle is also a small number or the position of a case.
const HANDLE: Word = 1 << 62 | 0b10;

/// Immutable objects, each stored once.
#[derive(Clone, Debug, Default)]
pub struct Heap {
    objects: Rows,
    /// Work done on large values since [`Heap::take_work`], which the step limit must count.
    work: u64,
    /// The items of the lists that loops are making, the innermost last.
    pub(crate) pushed: Vec<Word>,
    /// The rest only save time. They know objects by their handles, which is safe because no handle
    /// is ever used for a second object.
    pub(crate) last_map: LastMap,
    pub(crate) nearby: Option<Box<Index>>,
    pub(crate) selections: Selections,
    pub(crate) memo: Memo,
    pub(crate) last_search: Option<Box<(Word, Search)>>,
}

impl Heap {
    #[inline]
    pub fn store(&mut self, words: &[Word]) -> Fallible<Word> {
        self.check_room()?;
        self.charge(words.len() + 8);
        Ok((self.objects.insert(words) as Word) << 2 | HANDLE)
    }

    /// `list` with one more item. Every unit that is made lengthens a list for each of its fields.
    pub(crate) fn appended(&mut self, list: Word, item: Word) -> Fallible<Word> {
        let length = self.get(list).len();
        check_list_length(length + 1)?;
        self.check_room()?;
        // It seldom reads the list, but the charge must not depend on what the heap has seen.
        self.charge(length / 16 + 8);
        let index = ((list ^ HANDLE) >> 2) as usize;
        Ok((self.objects.extended(index, item) as Word) << 2 | HANDLE)
    }

    /// `list` with `item` at a place that it has, counted from zero. This is how a field changes.
    pub(crate) fn with_item(&mut self, list: Word, place: usize, item: Word) -> Fallible<Word> {
        self.check_room()?;
        self.charge(self.get(list).len() / 4 + 8);
        let index = ((list ^ HANDLE) >> 2) as usize;
        Ok((self.objects.changed(index, place, item) as Word) << 2 | HANDLE)
    }

    /// The list of the items from `start` on in [`Heap::pushed`], which are taken off it.
    pub(crate) fn list_of_pushed(&mut self, start: usize) -> Fallible<Word> {
        let mut pushed = std::mem::take(&mut self.pushed);
        let list = self.list(&pushed[start..]);
        pushed.truncate(start);
        self.pushed = pushed;
        list
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.objects.size() + self.pushed.len() > limits::HEAP_WORDS
    }

    #[inline]
    pub(crate) fn check_room(&self) -> Fallible<()> {
        if self.is_full() {
            let megabytes = limits::HEAP_WORDS * 8 / 1_000_000;
            return Err(Fault::too_large("The memory that this needs", megabytes, "MB"));
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, handle: Word) -> &[Word] {
        self.objects.get(((handle ^ HANDLE) >> 2) as usize)
    }

    /// Takes over the memory of a heap that is finished with.
    pub fn move_into(&mut self, spare: Self) {
        self.objects.move_into(spare.objects);
    }

    pub fn size(&self) -> usize {
        self.objects.size()
    }

    pub fn charge(&mut self, work: usize) {
        self.work += work as u64;
    }

    #[inline]
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    pub fn list(&mut self, items: &[Word]) -> Fallible<Word> {
        check_list_length(items.len())?;
        self.store(items)
    }

    /// A case with no fields is its position in the enum. Any other is stored, position first.
    pub fn case(&self, word: Word) -> (usize, &[Word]) {
        if word & HANDLE != HANDLE {
            return (word as usize, &[]);
        }
        let object = self.get(word);
        (object[0] as usize, &object[1..])
    }

    pub fn store_text(&mut self, text: &str) -> Fallible<Word> {
        if text.len() > limits::TEXT_BYTES {
            return Err(Fault::too_large("This text", limits::TEXT_BYTES, "bytes"));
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

pub(crate) fn check_list_length(length: usize) -> Fallible<()> {
    if length > limits::LIST_ITEMS {
        return Err(Fault::too_large("This list", limits::LIST_ITEMS, "items"));
    }
    Ok(())
}
