//! What passes between the leader of a playtest and its helpers, by way of the page.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use enfilade_compiler::Assumption;
use enfilade_play::player::SEEDS_OF_A_STUDY;
use enfilade_play::playtest::battle_seed;
use enfilade_report::playtest::Findings;
use enfilade_tasks::playtest::helpers::{Dispatch, Helpers, Order};
use enfilade_tasks::playtest::{Glimpse, Onlooker};
use enfilade_tasks::work::Diagnostics;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::bad_request;

/// Some runs of one scenario, which the leader of a playtest wants fought.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Errand {
    ticket: usize,
    /// For a helper, which can read it.
    order: String,
    first: u64,
    end: u64,
    /// So many runs in a row share a study, which is costly, and so are best left to one helper.
    batch: u64,
    /// How far into its batch run 0 is.
    offset: u64,
}

#[derive(Default)]
struct Trays {
    outgoing: Vec<Errand>,
    tickets: usize,
    /// By run, and then by ticket.
    incoming: BTreeMap<(u64, usize), Dispatch>,
    so_far: Option<Findings>,
    expected: u64,
    is_enough: bool,
    assumptions: Vec<Assumption>,
}

thread_local! {
    static TRAYS: RefCell<Trays> = RefCell::default();
}

/// The leader's view of the page and the helpers.
pub struct Post;

pub fn pack(value: &impl Serialize) -> String {
    STANDARD.encode(postcard::to_allocvec(value).expect("every list in it has a known length"))
}

pub fn unpack<T: DeserializeOwned>(text: &str) -> Result<T, Diagnostics> {
    let value = STANDARD.decode(text).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
    value.ok_or_else(|| bad_request("A message between workers was damaged"))
}

impl Post {
    pub fn clear() {
        TRAYS.take();
    }

    pub fn deliver(ticket: usize, first: u64, results: Vec<Dispatch>) {
        let keyed = (first..).zip(results).map(|(run, result)| ((run, ticket), result));
        TRAYS.with_borrow_mut(|trays| trays.incoming.extend(keyed));
    }

    pub fn set_enough(is_enough: bool) {
        TRAYS.with_borrow_mut(|trays| trays.is_enough = is_enough);
    }

    pub fn set_assumptions(assumptions: &[Assumption]) {
        TRAYS.with_borrow_mut(|trays| trays.assumptions = assumptions.to_vec());
    }

    /// The new errands, any new figures, and the number of runs that is expected.
    pub fn collect() -> (Vec<Errand>, Option<Findings>, u64) {
        TRAYS
            .with_borrow_mut(|it| (std::mem::take(&mut it.outgoing), it.so_far.take(), it.expected))
    }
}

impl Helpers for Post {
    fn send(&self, order: &Order, Range { start: first, end }: Range<u64>) -> usize {
        let (batch, offset) = (SEEDS_OF_A_STUDY, battle_seed(order.seed, 0) % SEEDS_OF_A_STUDY);
        TRAYS.with_borrow_mut(|trays| {
            trays.tickets += 1;
            trays.outgoing.push(Errand {
                ticket: trays.tickets,
                order: pack(order),
                first,
                end,
                batch,
                offset,
            });
            trays.tickets
        })
    }

    fn take(&self, ticket: usize, run: u64) -> Option<Dispatch> {
        TRAYS.with_borrow_mut(|trays| trays.incoming.remove(&(run, ticket)))
    }
}

impl Onlooker for Post {
    fn expect(&self, battles: u64) {
        TRAYS.with_borrow_mut(|trays| trays.expected = battles);
    }

    fn has_had_enough(&self) -> bool {
        TRAYS.with_borrow(|trays| trays.is_enough)
    }

    fn helpers(&self) -> Option<&dyn Helpers> {
        Some(self)
    }

    fn glimpse(&self, so_far: Glimpse) {
        TRAYS.with_borrow_mut(|trays| match so_far {
            Glimpse::Balance(balance) => {
                trays.so_far = Some(Findings::of_balance(balance, &trays.assumptions))
            }
            Glimpse::Playtest(playtest) => {
                let (next, entrants) = (playtest.runs, playtest.tallies.len());
                let is_overtaken =
                    trays.incoming.range((next, 0)..(next + 1, 0)).count() == entrants;
                // A later heat has only some of the values.
                if !is_overtaken && trays.tickets == entrants {
                    trays.so_far = Some(Findings::of_playtest(playtest, crate::tips::word));
                }
            }
        });
    }
}
