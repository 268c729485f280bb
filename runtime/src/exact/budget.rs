//! The work that one problem may take.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Halt, Solved};
use crate::limits;

/// Steps between one reading of a meter and the next.
const READING: u64 = 1 << 22;

/// Lets another thread see how many steps have been spent.
#[derive(Clone, Default)]
pub struct Meter {
    steps: Arc<AtomicU64>,
    /// Counted as spent from the start.
    pub(crate) withheld: u64,
}

impl Meter {
    /// For odds that are wanted at once or not at all.
    pub fn allowing(steps: u64) -> Self {
        Self { withheld: limits::SOLVING_STEPS.saturating_sub(steps), ..Self::default() }
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Ordering::Relaxed)
    }
}

/// The steps that solving one problem has taken, held to their limit.
#[derive(Clone, Default)]
pub struct Budget {
    pub spent: u64,
    /// Steps that are allowed beyond the usual limit.
    extra: u64,
    next_reading: u64,
    meter: Option<Meter>,
}

impl Budget {
    pub fn shown_on(meter: &Meter) -> Self {
        Self { spent: meter.withheld, meter: Some(meter.clone()), ..Self::default() }
    }

    pub fn raised_to(self, limit: u64) -> Self {
        Self { extra: limit - limits::SOLVING_STEPS, ..self }
    }

    pub fn limit(&self) -> u64 {
        limits::SOLVING_STEPS + self.extra
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Solved<()> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent > self.next_reading { self.take_reading() } else { Ok(()) }
    }

    #[cold]
    fn take_reading(&mut self) -> Solved<()> {
        // A meter is read against the usual limit.
        let shown = self.spent / (self.limit() / limits::SOLVING_STEPS);
        self.meter.iter().for_each(|meter| meter.steps.store(shown, Ordering::Relaxed));
        self.next_reading = self.spent.saturating_add(READING).min(self.limit());
        if self.spent > self.limit() { Err(Halt::TooLarge) } else { Ok(()) }
    }
}
