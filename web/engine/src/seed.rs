//! A seed travels as text, since JavaScript would round a large number.

use enfilade_tasks::work::Diagnostics;

use crate::errors::bad_request;

/// Reads a seed as the user typed it, or as they pasted it from a command.
pub fn parse_seed(text: &str) -> Result<u64, Diagnostics> {
    let digits = text.trim().trim_start_matches("--").trim_start_matches("seed");
    digits.trim().parse().map_err(|_| bad_request("A seed is a whole number, such as 1863"))
}
