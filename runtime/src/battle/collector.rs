//! Runs the machine in short stretches, and collects the heap's garbage between them.

use enfilade_values::Word;

use crate::TracedError;
use crate::machine::{Stop, out_of_steps};
use crate::roll::Roller;
use crate::trace::Trace;

/// Garbage that is worth collecting, in words, for a small heap and for a large one. A heap that fits in the
/// processor's cache is much the quicker.
const LEAST_GARBAGE: usize = 1 << 19;
const MOST_GARBAGE: usize = 1 << 21;

/// Steps between one look at the heap and the next. A step makes little more than a word.
const STRETCH: i64 = 1 << 18;

/// Keeps a long run's heap from filling with values that it no longer holds.
#[derive(Clone, Debug, Default)]
pub struct Collector {
    /// The steps that the run has left, beyond those of the present stretch.
    steps_held_back: i64,
    /// The size of the heap after the last collection.
    in_use: usize,
    /// How many collections there have been. A handle means the same only until the next.
    pub collections: usize,
    /// The words of the machines that the run may go back to.
    pub pinned: Vec<Word>,
    /// The steps that it was last given, and those that it had taken before then.
    granted: i64,
    spent: u64,
}

impl Collector {
    pub fn renew_limits(&mut self, roller: &mut Roller) {
        self.spent = self.steps_taken(roller);
        roller.renew_limits();
        self.granted = roller.steps;
        self.steps_held_back = 0;
        self.begin_stretch(roller);
    }

    /// Since the run began.
    pub fn steps_taken(&self, roller: &Roller) -> u64 {
        self.spent + (self.granted - roller.steps - self.steps_held_back).max(0) as u64
    }

    pub fn collect(&mut self, roller: &mut Roller) {
        let Roller { context, machine, oracle, trace, .. } = roller;
        // Odds take long to find again, so they are kept until what they hold makes the heap large.
        if self.in_use > MOST_GARBAGE {
            oracle.forget_answers();
        }
        let roots = machine.words().chain(oracle.words()).chain(self.pinned.iter().copied());
        let roots = roots.chain(trace.iter().flat_map(Trace::unread_words));
        context.heap.collect_garbage(context.code.heap.objects(), roots);
        self.in_use = context.heap.size();
        self.collections += 1;
        roller.forget_handles();
    }

    fn begin_stretch(&mut self, roller: &mut Roller) {
        if roller.context.heap.size()
            > self.in_use + (self.in_use / 2).clamp(LEAST_GARBAGE, MOST_GARBAGE)
        {
            self.collect(roller);
            self.steps_held_back -= self.in_use as i64;
        }
        let left = roller.steps + self.steps_held_back;
        roller.steps = left.min(STRETCH);
        self.steps_held_back = left - roller.steps;
    }

    /// As [`Roller::next_stop`]. The driver must hold no handle that the machine does not.
    #[inline(always)]
    pub fn next_stop<'c>(&mut self, roller: &mut Roller<'c>) -> Result<Stop<'c>, TracedError> {
        loop {
            let stop = roller.machine.step::<false>(&mut roller.context, &mut roller.steps);
            match stop.map_err(TracedError::new)? {
                Stop::OutOfSteps if roller.steps + self.steps_held_back < 0 => {
                    return Err(TracedError::new(out_of_steps(roller.step_limit)));
                }
                Stop::OutOfSteps => self.begin_stretch(roller),
                stop => return Ok(stop),
            }
        }
    }
}
