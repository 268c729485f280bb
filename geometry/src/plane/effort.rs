//! The work that one operation does.

use crate::{Error, Result, limits};

/// The work that one operation has done, in the steps that a roll is limited to. That limit is
/// looked at only between operations, so a search has a limit of its own.
#[derive(Debug, Default)]
pub struct Effort {
    pub steps: usize,
}

impl Effort {
    /// What it costs to work out one rectangle and compare it with another.
    pub const COMPARISON: usize = 20;

    /// What it costs to read a point or a footprint from the heap.
    pub const LOAD: usize = 4;

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > limits::SEARCH_STEPS {
            return Err(Error::too_large(
                "This search of the table",
                limits::SEARCH_STEPS,
                "steps",
            ));
        }
        Ok(())
    }
}
