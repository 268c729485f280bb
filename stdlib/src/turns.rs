//! Work that needs much memory takes turns, so that each thread does not need that much at once.
//!
//! This changes when things are done, and never what comes of them.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Eight-byte words in one collection. No problem in the benchmarks comes to this.
const LARGE: usize = 3_000_000;

static LARGE_WORK: Mutex<()> = Mutex::new(());

#[derive(Default)]
struct Standing {
    /// How many [`Turns`] this thread has.
    depth: usize,
    turn: Option<MutexGuard<'static, ()>>,
}

thread_local! {
    static STANDING: RefCell<Standing> = RefCell::default();
}

/// While it lives, this thread waits for its turn before it grows large, and then keeps that turn
/// until it shrinks. It must wait for no other thread meanwhile.
pub struct Turns(PhantomData<*const ()>);

impl Turns {
    pub fn begin() -> Self {
        STANDING.with_borrow_mut(|standing| standing.depth += 1);
        Self(PhantomData)
    }

    /// Says that something has grown to so many words.
    #[inline]
    pub fn hold(words: usize) {
        if words > LARGE {
            wait();
        }
    }

    /// Says that all that was held has shrunk to so many words, so that another may take its turn.
    pub fn shrink_to(words: usize) {
        if words <= LARGE {
            STANDING.with_borrow_mut(|standing| standing.turn = None);
        }
    }

    /// The same as [`Turns::hold`], for so many parts of values that have left the heap.
    #[inline]
    pub fn hold_values(parts: usize) {
        Self::hold(parts * (size_of::<crate::Value>() / 8));
    }
}

#[cold]
fn wait() {
    STANDING.with_borrow_mut(|standing| {
        if standing.depth > 0 && standing.turn.is_none() {
            standing.turn = Some(LARGE_WORK.lock().unwrap_or_else(PoisonError::into_inner));
        }
    });
}

impl Drop for Turns {
    fn drop(&mut self) {
        STANDING.with_borrow_mut(|standing| {
            standing.depth -= 1;
            standing.turn.take_if(|_| standing.depth == 0);
        });
    }
}
