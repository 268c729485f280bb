//! The library's functions of a hex map. The word for a hex is its number.

mod op;
mod search;
#[cfg(test)]
mod tests;

pub use op::{GridOp, HexOp, load_grid};
pub(crate) use search::LastSearch;
