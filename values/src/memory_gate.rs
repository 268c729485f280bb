//! Only one thread at a time may do work that needs much memory.
//!
//! This changes when things are done, and never what comes of them.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Eight-byte words in one collection. No problem in the benchmarks comes to this.
const LARGE: usize = 3_000_000;

static LARGE_WORK: Mutex<()> = Mutex::new(());

#[derive(Default)]
struct Holder {
    /// How many [`MemoryGate`]s this thread has.
    depth: usize,
    lock: Option<MutexGuard<'static, ()>>,
}

thread_local! {
    static HOLDER: RefCell<Holder> = RefCell::default();
}

/// A guard under which this thread waits for a lock before its memory grows large, and keeps that
/// lock until it shrinks. The thread must wait for no other meanwhile.
pub struct MemoryGate(PhantomData<*const ()>);

impl MemoryGate {
    pub fn begin() -> Self {
        HOLDER.with_borrow_mut(|holder| holder.depth += 1);
        Self(PhantomData)
    }

    /// Says that something has grown to so many words.
    #[inline]
    pub fn hold(words: usize) {
        if words > LARGE {
            wait();
        }
    }

    /// Says that all that was held has shrunk to so many words, so that another may grow.
    pub fn shrink_to(words: usize) {
        if words <= LARGE {
            HOLDER.with_borrow_mut(|holder| holder.lock = None);
        }
    }
}

#[cold]
fn wait() {
    HOLDER.with_borrow_mut(|holder| {
        if holder.depth > 0 && holder.lock.is_none() {
            holder.lock = Some(LARGE_WORK.lock().unwrap_or_else(PoisonError::into_inner));
        }
    });
}

impl Drop for MemoryGate {
    fn drop(&mut self) {
        HOLDER.with_borrow_mut(|holder| {
            holder.depth -= 1;
            holder.lock.take_if(|_| holder.depth == 0);
        });
    }
}
