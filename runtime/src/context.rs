//! What a run needs besides its state.

use enfilade_compiler::program::Failure;
use enfilade_stdlib::Caches;
use enfilade_values::{Heap, RuntimeError, Type, Word};

use crate::code::Code;

/// The code that a run follows, its heap, and what it has noted and remembered.
pub(crate) struct Context<'c> {
    pub code: &'c Code,
    pub heap: Heap,
    pub caches: Caches,
    pub coverage: Coverage,
    /// Steps spent on reading values for a trace.
    pub work_of_telling: u64,
    /// Room for operands, to spare an allocation at each step.
    pub scratch: Vec<Word>,
}

impl<'c> Context<'c> {
    pub fn new(code: &'c Code) -> Self {
        Self {
            code,
            heap: code.heap.clone(),
            caches: Caches::default(),
            coverage: Coverage { assumed: Vec::new(), reached: vec![false; code.landmarks.len()] },
            work_of_telling: 0,
            scratch: Vec::new(),
        }
    }

    /// The fault that a `Fail` instruction stands for.
    pub fn fault(
        &mut self,
        failure: &Failure,
        types: &[Type],
        words: impl Iterator<Item = Word>,
    ) -> Box<RuntimeError> {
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
        Box::new(RuntimeError { code: failure.code, message, help: failure.help.clone() })
    }
}

/// The assumptions and the landmarks that a run has come to.
#[derive(Clone, Default)]
pub(crate) struct Coverage {
    /// For each assumption, and then each scale, whether the run has used it.
    assumed: Vec<bool>,
    /// For each landmark, whether the run has come to it.
    pub reached: Vec<bool>,
}

impl Coverage {
    pub fn note_assumption(&mut self, assumption: u32) {
        let index = assumption as usize;
        if index >= self.assumed.len() {
            self.assumed.resize(index + 1, false);
        }
        self.assumed[index] = true;
    }

    /// The assumptions and then the scales that have been used, as the program numbers them.
    pub fn used(&self) -> Vec<usize> {
        (0..self.assumed.len()).filter(|&index| self.assumed[index]).collect()
    }

    pub fn clear(&mut self) {
        self.assumed.clear();
        self.reached.fill(false);
    }
}
