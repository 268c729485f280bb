//! The work that one operation does.

use crate::{Fallible, Fault, limits};

/// In the steps that a roll is limited to. That limit is looked at only between operations, so one
/// that can do much more work than the size of its operands needs a limit of its own.
#[derive(Debug, Default)]
pub struct Effort {
    pub steps: usize,
}

impl Effort {
    /// What it costs to work out one rectangle and compare it with another.
    pub const COMPARISON: usize = 20;

    /// What it costs to read a point or a footprint from the heap.
    pub const LOAD: usize = 4;

    pub fn spend(&mut self, steps: usize) -> Fallible<()> {
        self.steps += steps;
        if self.steps > limits::SEARCH_STEPS {
            return Err(Fault::too_large(
                "This search of the table",
                limits::SEARCH_STEPS,
                "steps",
            ));
        }
        Ok(())
    }
}
