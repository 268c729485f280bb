//! The work that the command, the library and the workbench share: from loaded rules to plain
//! data, or to the text of new rules. Internal to Enfilade: nothing here is a stable interface.
//!
//! It uses every thread that there is, and gives the same results on one.

pub mod charts;
pub mod check;
pub mod compare;
pub mod diff;
pub mod draft;
pub mod history;
pub mod import;
pub mod layout;
pub mod limits;
mod parallel;
pub mod playtest;
pub mod progress;
pub mod restate;
pub mod revision;
pub mod roster;
pub mod scenario;
pub mod solve;
pub mod source;
pub mod starter;
pub mod store;
pub mod sweep;
pub mod syntax;
pub mod work;
