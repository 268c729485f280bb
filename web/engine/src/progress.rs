//! Tells the page how some long work is going, while the worker is too busy to hear anything.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use enfilade_play::player::{Opponents, Thinking};
use enfilade_tasks::playtest::Onlooker;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// `stage` is one of `Progress["stage"]` in `messages.ts`.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(stage: &str, done: f64);
}

pub fn show_thinking(opponents: &Opponents) {
    opponents.show_to(Arc::new(|thinking| match thinking {
        Thinking::Studying(done) => report_progress("studying", done.into()),
        Thinking::Choosing => report_progress("choosing", 0.0),
    }));
}

/// Counts the battles of a playtest.
#[derive(Default)]
pub struct Battles(AtomicU32);

impl Battles {
    pub fn watch(opponents: &Opponents) {
        opponents.show_to(Arc::new(|thinking| {
            if let Thinking::Studying(done) = thinking {
                report_progress("studying", done.into());
            }
        }));
    }
}

impl Onlooker for Battles {
    fn hear(&self, _: Option<usize>) {
        report_progress("fighting", (self.0.fetch_add(1, Ordering::Relaxed) + 1).into());
    }
}
