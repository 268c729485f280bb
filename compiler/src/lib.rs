//! From files to one checked program. Internal to Enfilade: nothing here is a stable interface.
//!
//! [`load`] reads a rule set with its variants and modules, `flatten` applies the variants by name,
//! [`check`] turns the result into a typed [`Program`], and [`flow`] lowers and optimises that.

mod check;
pub mod digest;
mod errata;
mod flatten;
pub mod flow;
pub mod graph;
pub mod index;
pub mod limits;
mod load;
pub mod muster;
pub mod program;
mod secrecy;
mod spreadsheet;
mod suggest;

pub use check::{Checked, Inputs, Job, check, check_excerpt, digest, index, sweep_values};
pub use flatten::{Assumption, Item, Rules};
pub use load::{Bytes, Forces, Saved, Sources, load, portable};
pub use program::Program;
pub use spreadsheet::{Document, is_spreadsheet};
pub use suggest::{did_you_mean, guess_in};
