//! A run that has been put aside, and so borrows nothing.

use enfilade_stdlib::Caches;
use enfilade_values::Heap;

use crate::code::Code;
use crate::context::{Context, Coverage};
use crate::exact::Oracle;
use crate::machine::Machine;
use crate::roll::Roller;
use crate::trace::Trace;

/// All that a [`Roller`] holds but its code. Its heap is shared, so it is quick to clone.
#[derive(Clone, Default)]
pub(crate) struct Suspended {
    pub machine: Machine,
    pub heap: Heap,
    pub coverage: Coverage,
    pub trace: Option<Trace>,
    steps: i64,
    step_limit: u64,
    work_of_telling: u64,
    remembered: Remembered,
}

/// What only saves time. It can be larger than all the rest, so a clone begins without it.
#[derive(Default)]
struct Remembered(Caches, Oracle);

impl Clone for Remembered {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<'c> Roller<'c> {
    pub(crate) fn suspend(self) -> Suspended {
        let Self { context, machine, oracle, steps, step_limit, trace } = self;
        let Context { mut heap, caches, coverage, work_of_telling, .. } = context;
        heap.share();
        let remembered = Remembered(caches, oracle);
        Suspended { machine, heap, coverage, trace, steps, step_limit, work_of_telling, remembered }
    }

    /// `code` must be that which the run was following.
    pub(crate) fn resume(code: &'c Code, run: Suspended) -> Self {
        let Suspended { machine, mut heap, coverage, trace, steps, step_limit, .. } = run;
        let Suspended { work_of_telling, remembered: Remembered(caches, oracle), .. } = run;
        heap.reclaim();
        let scratch = Vec::new();
        let context = Context { code, heap, caches, coverage, work_of_telling, scratch };
        Self { context, machine, oracle, steps, step_limit, trace }
    }
}
