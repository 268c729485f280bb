//! The results of code that changes nothing, kept for as long as the state that it reads stays the
//! same. Equal values have equal words, so however large the state is, comparing it is quick.

use enfilade_values::{Fallible, Word, digest};

/// What [`Memo::recall`] gives for a result that it lacks. A result that happens to be this word is
/// only worked out again.
pub const UNKNOWN: Word = Word::MIN + 1;

/// Words that may be kept for one piece of code, and for all. Past them, it starts afresh.
const WORDS_FOR_ONE: usize = 1 << 16;
const WORDS_FOR_ALL: usize = 1 << 21;

/// A piece of code whose results are kept. Its operands are the state that it reads, and then its
/// own inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memoized {
    pub id: usize,
    pub state_words: usize,
}

impl Memoized {
    /// Those of the operations that keep results of their own. Compiled code numbers its own from
    /// [`Memoized::FIRST_ID`].
    pub(crate) const SELECTION: Self = Self { id: 0, state_words: 0 };
    pub(crate) const SNAPSHOT: Self = Self { id: 1, state_words: 0 };
    pub(crate) const NEUTRALS: Self = Self { id: 2, state_words: 0 };
    pub(crate) const VIEWS: Self = Self { id: 3, state_words: 1 };
    pub(crate) const FAMILIES: Self = Self { id: 4, state_words: 1 };
    pub const FIRST_ID: usize = 5;
}

/// The results that have been kept for memoized code, by their operands.
#[derive(Clone, Debug, Default)]
pub struct Memo {
    pages: Vec<Page>,
    words: usize,
}

/// A hash table of our own, since the state changes so often that emptying it must take no time.
#[derive(Clone, Debug, Default)]
struct Page {
    state: Vec<Word>,
    /// Each is an edition, a result and its inputs. One from an earlier edition is vacant.
    entries: Vec<Word>,
    /// A power of two, and at least twice `filled`.
    capacity: usize,
    filled: usize,
    edition: Word,
}

impl Page {
    /// Where the entry for `inputs` begins, or else where it would.
    #[inline]
    fn find(&self, inputs: &[Word]) -> Result<usize, usize> {
        let width = inputs.len() + 2;
        let mut slot = (digest(inputs) >> 40) as usize;
        loop {
            let at = (slot & (self.capacity - 1)) * width;
            match &self.entries[at..at + width] {
                [edition, ..] if *edition != self.edition => return Err(at),
                entry if entry[2..].iter().eq(inputs) => return Ok(at),
                _ => slot += 1,
            }
        }
    }

    fn enter(&mut self, inputs: &[Word], result: Word) {
        let Err(at) = self.find(inputs) else { return };
        let entry = &mut self.entries[at..at + inputs.len() + 2];
        (entry[0], entry[1]) = (self.edition, result);
        entry[2..].iter_mut().zip(inputs).for_each(|(kept, word)| *kept = *word);
        self.filled += 1;
    }

    fn empty(&mut self) {
        (self.edition, self.filled) = (self.edition + 1, 0);
    }

    /// Gives the words that it has gained.
    #[cold]
    fn grow(&mut self, width: usize) -> usize {
        (self.capacity, self.filled) = ((4 * self.capacity).max(16), 0);
        let old = std::mem::replace(&mut self.entries, vec![-1; self.capacity * width]);
        let edition = self.edition;
        for entry in old.chunks(width).filter(|entry| entry[0] == edition) {
            self.enter(&entry[2..], entry[1]);
        }
        self.entries.len() - old.len()
    }
}

impl Memo {
    #[inline]
    pub fn recall(&self, subject: Memoized, operands: &[Word]) -> Word {
        let (state, inputs) = operands.split_at(subject.state_words);
        let page =
            self.pages.get(subject.id).filter(|it| it.filled > 0 && it.state.iter().eq(state));
        page.and_then(|page| Some(page.entries[page.find(inputs).ok()? + 1])).unwrap_or(UNKNOWN)
    }

    /// The result that is kept for `operands`, or else what `find` gives.
    #[inline]
    pub fn recall_or(
        &mut self,
        subject: Memoized,
        operands: &[Word],
        find: impl FnOnce() -> Fallible<Word>,
    ) -> Fallible<Word> {
        match self.recall(subject, operands) {
            UNKNOWN => find().inspect(|&result| self.remember(subject, operands, result)),
            known => Ok(known),
        }
    }

    pub fn remember(&mut self, subject: Memoized, operands: &[Word], result: Word) {
        if self.words > WORDS_FOR_ALL {
            *self = Self::default();
        }
        if self.pages.len() <= subject.id {
            self.pages.resize_with(subject.id + 1, Page::default);
        }
        let (state, inputs) = operands.split_at(subject.state_words);
        let page = &mut self.pages[subject.id];
        if !page.state.iter().eq(state) {
            state.clone_into(&mut page.state);
            page.empty();
        }
        match 2 * page.filled >= page.capacity {
            true if 4 * page.entries.len() > WORDS_FOR_ONE => page.empty(),
            true => self.words += page.grow(inputs.len() + 2),
            false => {}
        }
        page.enter(inputs, result);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUBJECT: Memoized = Memoized { id: 3, state_words: 1 };

    #[test]
    fn a_result_is_known_only_for_its_own_code_state_and_inputs() {
        let mut memo = Memo::default();
        memo.remember(SUBJECT, &[1, 2], 9);
        assert_eq!(memo.recall(SUBJECT, &[1, 2]), 9);
        assert_eq!(memo.recall(Memoized { id: 2, ..SUBJECT }, &[1, 2]), UNKNOWN);
        assert_eq!([[0, 2], [1, 0]].map(|other| memo.recall(SUBJECT, &other)), [UNKNOWN; 2]);
        memo.remember(SUBJECT, &[5, 6], 7);
        assert_eq!([[5, 6], [5, 2]].map(|other| memo.recall(SUBJECT, &other)), [7, UNKNOWN]);
    }

    #[test]
    fn it_does_not_grow_without_end() {
        let mut memo = Memo::default();
        for input in 0..1_000_000 {
            memo.remember(Memoized { id: input as usize % 50, ..SUBJECT }, &[0, input], input);
        }
        let room: usize = memo.pages.iter().map(|page| page.entries.len()).sum();
        assert!(room < WORDS_FOR_ALL + 2 * WORDS_FOR_ONE, "{room}");
    }
}
