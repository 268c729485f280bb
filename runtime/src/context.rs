//! What a run needs besides its state.

use enfilade_compiler::program::Failure;
use enfilade_stdlib::{Fault, Heap, Type, Word};

use crate::code::Code;
use crate::exact::Oracle;

pub(crate) struct Context<'c> {
    pub code: &'c Code<'c>,
    pub heap: Heap,
    /// For each assumption, whether the run has used it.
    assumed: Vec<bool>,
    /// Likewise for each landmark.
    pub reached: Vec<bool>,
    /// Answers `chance` and `mean`, and remembers what it has solved.
    pub oracle: Oracle,
    /// Steps spent on reading values for a trace.
    pub work_of_telling: u64,
    /// Room for operands, to spare an allocation at each step.
    pub scratch: Vec<Word>,
}

impl<'c> Context<'c> {
    pub fn new(code: &'c Code<'c>) -> Self {
        Self {
            code,
            heap: code.heap.clone(),
            assumed: Vec::new(),
            reached: vec![false; code.landmarks.len()],
            oracle: Oracle::default(),
            work_of_telling: 0,
            scratch: Vec::new(),
        }
    }

    /// Drops every value made so far.
    pub fn forget_values(&mut self) {
        (self.heap, self.oracle) = (self.code.heap.clone(), Oracle::default());
    }

    pub fn note_assumption(&mut self, assumption: u32) {
        let index = assumption as usize;
        if index >= self.assumed.len() {
            self.assumed.resize(index + 1, false);
        }
        self.assumed[index] = true;
    }

    /// The assumptions and then the scales that have been used, as the program numbers them.
    pub fn marks(&self) -> Vec<usize> {
        (0..self.assumed.len()).filter(|&index| self.assumed[index]).collect()
    }

    /// The fault that a `Fail` instruction stands for.
    pub fn fault(
        &mut self,
        failure: &Failure,
        types: &[Type],
        words: impl Iterator<Item = Word>,
    ) -> Box<Fault> {
        let all = &self.code.program.types;
        let mut values =
            types.iter().zip(words).map(|(ty, word)| match all.read(&mut self.heap, ty, word) {
                Ok(value) if failure.in_decimals => value.in_decimals(),
                _ => all.show(&mut self.heap, ty, word),
            });
        let message: String = failure
            .message
            .iter()
            .flat_map(|piece| [piece.clone(), values.next().unwrap_or_default()])
            .collect();
        Box::new(Fault { code: failure.code, message, help: failure.help.clone() })
    }
}
