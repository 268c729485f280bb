//! Reading the decision that a machine has stopped at.

use enfilade_compiler::program::DecisionPart;
use enfilade_stdlib::how_many;
use enfilade_values::{Fallible, Heap, NONE, Range, Word};

use crate::code::Site;
use crate::machine::Machine;

pub(crate) struct Parts<'a> {
    pub site: &'a Site,
    pub machine: &'a Machine,
    pub heap: &'a Heap,
}

impl<'a> Parts<'a> {
    /// `None` for the words in a game that has none, and for what was skipped.
    pub fn get(&self, part: DecisionPart) -> Option<Word> {
        self.site
            .operands
            .get(part as usize)
            .map(|&slot| self.machine.get(slot))
            .filter(|&word| word != NONE)
    }

    pub fn word(&self, part: DecisionPart) -> Word {
        self.get(part).unwrap_or_default()
    }

    pub fn items(&self, part: DecisionPart) -> &'a [Word] {
        self.get(part).map_or(&[], |list| self.heap.get(list))
    }

    /// The fewest options that may be taken, and the most.
    pub fn how_many(&self) -> Fallible<(usize, usize)> {
        let allowed = Range::load(self.heap, self.word(DecisionPart::HowMany));
        how_many(allowed, self.items(DecisionPart::Options).len())
    }

    /// Whether the listed options allow more than one answer.
    pub fn is_a_choice(&self) -> bool {
        let options = self.items(DecisionPart::Options).len();
        self.how_many().is_ok_and(|(fewest, most)| most > 0 && (fewest, options) != (1, 1))
    }

    /// The labels of the options that are advised, unless there is only one answer.
    pub fn advice_in_words(&self) -> Option<Vec<String>> {
        let labels = self.items(DecisionPart::Labels);
        let advised = self.places(DecisionPart::Advice).into_iter();
        let advised = advised.filter_map(|place| Some(self.heap.text(*labels.get(place)?)));
        self.is_a_choice().then(|| advised.collect())
    }

    pub fn places(&self, part: DecisionPart) -> Vec<usize> {
        self.items(part).iter().map(|&place| place as usize - 1).collect()
    }
}
