//! Whole-program tests. They are one binary, since each would take as long to link as to run.

#![allow(clippy::disallowed_methods, reason = "the tests read and write files")]

mod battles;
mod best_play;
mod bundled;
mod cases;
mod charts_are_read;
mod command;
mod comparing;
mod diagnostics;
mod docs;
mod editing;
mod formatting;
mod imports;
mod library_reference;
mod limits;
mod playing;
mod pointing;
mod printing;
mod promises;
mod prompt;
mod properties;
mod public_interface;
mod restating;
mod scenario_spans;
mod spreadsheets;
mod starting;
mod support;
mod tips;
