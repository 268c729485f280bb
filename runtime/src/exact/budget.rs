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
    circuits: Arc<AtomicU64>,
    first_order: usize,
}

impl Meter {
    /// For odds that are wanted at once or not at all.
    pub fn allowing(steps: u64) -> Self {
        Self { withheld: limits::SOLVING_STEPS.saturating_sub(steps), ..Self::default() }
    }

    /// Has circuits try this one of their [orders](crate::solve::CIRCUIT_ORDERS) first. A small problem would
    /// otherwise never test the later ones.
    pub fn preferring_order(first_order: usize) -> Self {
        Self { first_order, ..Self::default() }
    }

    /// How many circuits have been solved.
    pub fn circuits(&self) -> u64 {
        self.circuits.load(Ordering::Relaxed)
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Ordering::Relaxed)
    }
}

/// The steps that solving one problem has taken, held to their limit.
#[derive(Clone, Default)]
pub struct Budget {
    pub spent: u64,
    /// Circuits have the same limit again, so that one that is given up takes nothing from the bytecode.
    pub spent_on_circuits: u64,
    /// Whether a problem may be given up because it looks as if it will pass the limit.
    pub may_guess: bool,
    /// Steps that are allowed beyond the usual limit.
    extra: u64,
    next_reading: u64,
    meter: Option<Meter>,
}

impl Budget {
    pub fn shown_on(meter: &Meter) -> Self {
        let spent = meter.withheld;
        Self { spent, spent_on_circuits: spent, meter: Some(meter.clone()), ..Self::default() }
    }

    /// The budget of the solver that circuits are left to.
    pub fn for_circuits(&self) -> Self {
        Self { spent: self.spent_on_circuits, extra: 0, next_reading: 0, ..self.clone() }
    }

    pub fn note_circuits(&mut self, theirs: &Self) {
        self.spent_on_circuits = theirs.spent.max(theirs.spent_on_circuits);
    }

    pub fn note_a_circuit_solved(&self) {
        self.meter.iter().for_each(|meter| _ = meter.circuits.fetch_add(1, Ordering::Relaxed));
    }

    pub fn first_order(&self) -> usize {
        self.meter.as_ref().map_or(0, |meter| meter.first_order)
    }

    pub fn left(&self) -> u64 {
        self.limit().saturating_sub(self.spent)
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
