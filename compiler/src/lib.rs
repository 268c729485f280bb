//! From files to one checked program. Internal to Enfilade: nothing here is a stable interface.
//!
//! [`load`] reads a rule set with its variants and modules, `flatten` applies the variants by name,
//! [`check`] turns the result into a typed [`Program`], and [`flow`] lowers and optimises that.

mod check;
pub mod digest;
mod flatten;
pub mod flow;
pub mod graph;
pub mod index;
pub mod limits;
mod load;
pub mod muster;
pub mod program;
mod rules;
pub mod scenario_spans;
mod secrecy;

pub use check::{Checked, Inputs, Job, check, check_excerpt, digest, index, sweep_values};
pub use load::{Bytes, Editions, Saved, Sources, find_spreadsheet, load};
pub use program::Program;
pub use rules::{Assumption, Figure, Forces, Item, Rules, portable};
