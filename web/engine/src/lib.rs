//! The workbench's engine. Each request brings the user's files with it, so that a worker can be
//! stopped at any moment, and another take its place. `requests.rs` lists what can be asked.

mod battle;
mod catalogue;
mod charts;
mod editing;
mod errors;
mod files;
mod forms;
mod import;
mod layout;
mod odds;
mod playtest;
mod progress;
mod reports;
mod requests;
mod seed;
mod suggest;
mod tips;
#[cfg(test)]
mod typescript;

use wasm_bindgen::prelude::wasm_bindgen;

/// Answers a request of the given kind. The request, the user's files and the reply are in JSON.
#[wasm_bindgen]
pub fn ask(kind: &str, request: &str, user_files: &str) -> String {
    requests::reply(kind, request, user_files)
}
