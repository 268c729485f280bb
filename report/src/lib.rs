//! Results as text, JSON, CSV, HTML and SVG. Internal to Enfilade: nothing here is a
//! stable interface.
//!
//! Whatever came from a user's file passes through [`plain`] on its way to a terminal, through
//! `data` on its way to JSON or a spreadsheet, and through `maud` on its way to a page.

pub mod battle;
pub mod checks;
pub mod compare;
pub mod csv;
mod data;
pub mod diagnostics;
pub mod diff;
pub mod guesses;
pub mod import;
mod layout;
pub mod limits;
pub mod listing;
pub mod map;
pub mod markdown;
pub mod odds;
mod page;
pub mod paper;
pub mod playtest;
pub mod plot;
pub mod roll;
pub mod roster;
pub mod sheet;

use enfilade_grammar::plain;
pub use layout::Ink;

/// A format that most results can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text(Ink),
    Json,
    Csv,
}
