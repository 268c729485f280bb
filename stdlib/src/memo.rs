//! The results of code that changes nothing, kept for as long as the state that it reads stays the
//! same. Equal values have equal words, so however large the state is, comparing it is quick.

use crate::{Rows, Word};

/// What [`Memo::recall`] gives for a result that it lacks. A result that happens to be this word is
/// only worked out again.
pub const UNKNOWN: Word = Word::MIN + 1;

/// Words that may be kept for one piece of code, and for all. Past them, it starts afresh.
const WORDS_FOR_ONE: usize = 1 << 16;
const WORDS_FOR_ALL: usize = 1 << 21;

/// A piece of code whose results are kept. Its operands are the state that it reads, and then its
/// own inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    pub id: usize,
    pub state_words: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Memo {
    pages: Vec<Page>,
    words: usize,
}

#[derive(Clone, Debug, Default)]
struct Page {
    state: Vec<Word>,
    inputs: Rows,
    results: Vec<Word>,
}

impl Memo {
    pub fn recall(&self, subject: Subject, operands: &[Word]) -> Word {
        let (state, inputs) = operands.split_at(subject.state_words);
        let page = self.pages.get(subject.id).filter(|page| page.state.iter().eq(state));
        page.and_then(|page| Some(page.results[page.inputs.find(inputs)?])).unwrap_or(UNKNOWN)
    }

    pub fn remember(&mut self, subject: Subject, operands: &[Word], result: Word) {
        if self.words > WORDS_FOR_ALL {
            *self = Self::default();
        }
        if self.pages.len() <= subject.id {
            self.pages.resize_with(subject.id + 1, Page::default);
        }
        let (state, inputs) = operands.split_at(subject.state_words);
        let page = &mut self.pages[subject.id];
        let room = page.inputs.room();
        if !page.state.iter().eq(state) || page.inputs.size() > WORDS_FOR_ONE {
            state.clone_into(&mut page.state);
            page.inputs.clear();
            page.results.clear();
        }
        if page.inputs.insert(inputs) == page.results.len() {
            page.results.push(result);
        }
        self.words += page.inputs.room() - room;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUBJECT: Subject = Subject { id: 3, state_words: 1 };

    #[test]
    fn a_result_is_known_only_for_its_own_code_state_and_inputs() {
        let mut memo = Memo::default();
        memo.remember(SUBJECT, &[1, 2], 9);
        assert_eq!(memo.recall(SUBJECT, &[1, 2]), 9);
        assert_eq!(memo.recall(Subject { id: 2, ..SUBJECT }, &[1, 2]), UNKNOWN);
        assert_eq!([[0, 2], [1, 0]].map(|other| memo.recall(SUBJECT, &other)), [UNKNOWN; 2]);
        memo.remember(SUBJECT, &[5, 6], 7);
        assert_eq!([[5, 6], [5, 2]].map(|other| memo.recall(SUBJECT, &other)), [7, UNKNOWN]);
    }

    #[test]
    fn it_does_not_grow_without_end() {
        let mut memo = Memo::default();
        for input in 0..1_000_000 {
            memo.remember(Subject { id: input as usize % 50, ..SUBJECT }, &[0, input], input);
        }
        let room: usize = memo.pages.iter().map(|page| page.inputs.room()).sum();
        assert!(room < WORDS_FOR_ALL + 2 * WORDS_FOR_ONE, "{room}");
    }
}
