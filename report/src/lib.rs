//! Results as text, JSON and CSV. Internal to Enfilade: nothing here is a stable interface.
//!
//! Whatever came from a user's file passes through [`plain`] on its way to a terminal, and through
//! `data` on its way to JSON or a spreadsheet.

pub mod checks;
mod data;
pub mod diagnostics;
mod layout;
pub mod listing;
pub mod odds;
pub mod roll;

pub use layout::{Ink, plain};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text(Ink),
    Json,
    Csv,
}
