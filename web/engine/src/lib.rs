//! The workbench's engine. Each request brings the user's files with it, so that a worker can be
//! stopped at any moment, and another take its place. `src/protocol.ts` gives the shapes.

mod battle;
mod catalogue;
mod editing;
mod forms;
mod odds;
mod reports;
mod shelf;
mod suggest;
mod wording;

use enfilade_grammar::Diagnostic;
use enfilade_report::Ink;
use enfilade_report::diagnostics::{self, Manner};
use enfilade_tasks::work::Problem;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use shelf::Shelf;

type Answer = Result<Value, Problem>;

#[wasm_bindgen]
extern "C" {
    /// Tells the page how many jobs are done, while the worker is too busy to hear anything.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(done: f64);
}

/// Gives `{ "answer": ... }`, or `{ "problem": ... }` with what the command would have printed.
#[wasm_bindgen]
pub fn ask(kind: &str, request: &str, files: &str) -> String {
    match read(files).and_then(|shelf| answer(kind, request, &shelf)) {
        Ok(answer) => json!({ "answer": answer }),
        Err(problem) => json!({ "problem": told(&problem) }),
    }
    .to_string()
}

fn answer(kind: &str, request: &str, shelf: &Shelf) -> Answer {
    match kind {
        "catalogue" => catalogue::catalogue(shelf),
        "describe" => catalogue::describe(shelf, read(request)?),
        "start" => catalogue::start(shelf, read(request)?),
        "decode" => catalogue::decode(read(request)?),
        "examples" => editing::examples(shelf, read(request)?),
        "odds" => odds::odds(shelf, read(request)?),
        "suggest" => suggest::suggest(shelf, read(request)?),
        "roll" => odds::roll(shelf, read(request)?),
        "compare" => reports::compare(shelf, read(request)?),
        "print" => reports::print(shelf, read(request)?),
        "import" => reports::import(shelf, read(request)?),
        "simulate" => reports::simulate(shelf, read(request)?),
        "begin" => battle::begin(shelf, read(request)?),
        "resume" => battle::resume(read(request)?),
        "account" => battle::account(),
        "act" => battle::act(read(request)?),
        _ => editing::answer(shelf, kind, read(request)?),
    }
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T, Problem> {
    serde_json::from_str(json).map_err(|error| refusal(format!("I cannot read that: {error}")))
}

fn refusal(message: impl Into<String>) -> Problem {
    Diagnostic::error("bad-request", message).into()
}

fn told(problem: &Problem) -> String {
    let text = diagnostics::text(&problem.files, &problem.diagnostics, Manner::Drawn(Ink::Plain));
    wording::for_a_browser(&text).trim_end().to_owned()
}

/// It comes as text, since JavaScript would round a large number.
fn seed(text: &str) -> Result<u64, Problem> {
    let digits = text.trim().trim_start_matches("--").trim_start_matches("seed");
    digits.trim().parse().map_err(|_| refusal("A seed is a whole number, such as 1863"))
}
