//! How far some long odds have got. The work writes to this, and a front end reads it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use enfilade_runtime::limits::SOLVING_STEPS;
use enfilade_runtime::solve::Meter;

/// How far some long odds have got, which one thread can read while others work.
#[derive(Default)]
pub struct Progress {
    /// The answers to the questions that a sweep or a comparison asks.
    pub answers: Counter,
    pub rolls: Counter,
    pub solving: Meter,
}

/// How many of some jobs are done, and how many there are.
#[derive(Default)]
pub struct Counter {
    done: AtomicU64,
    wanted: AtomicU64,
}

impl Counter {
    pub fn expect(&self, more: u64) {
        self.wanted.fetch_add(more, Relaxed);
    }

    pub fn finish(&self, some: u64) {
        self.done.fetch_add(some, Relaxed);
    }

    fn read(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.wanted.load(Relaxed))
    }
}

impl Progress {
    /// How much is done, out of how much, and what that is.
    pub fn read(&self) -> (u64, u64, &'static str) {
        match (self.answers.read(), self.rolls.read()) {
            ((done, wanted @ 2..), _) => (done, wanted, "of the answers"),
            (_, (done, wanted @ 1..)) => (done, wanted, "of the sample"),
            _ => (self.solving.steps(), SOLVING_STEPS, "of the work allowed for exact odds"),
        }
    }
}
