//! Geometry on a tabletop and on a hex map, in plain Rust types. Internal to Enfilade: nothing here
//! is a stable interface.

mod error;
pub mod hex;
pub mod limits;
pub mod plane;

pub use error::{Error, Result};
