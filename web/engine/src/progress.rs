//! Tells the page what the built-in player is doing, while the worker is too busy to hear anything.

use std::sync::Arc;

use enfilade_play::player::{Opponents, Thinking};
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
