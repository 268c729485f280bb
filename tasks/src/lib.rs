//! The work that the command, the library and the workbench share: from loaded rules to a result
//! that is ready to report. Internal to Enfilade: nothing here is a stable interface.
//!
//! It uses every thread that there is, and gives the same results on one.

pub mod compare;
pub mod draft;
pub mod import;
mod parallel;
pub mod progress;
pub mod scenario;
pub mod solve;
pub mod starter;
pub mod sweep;
pub mod work;
