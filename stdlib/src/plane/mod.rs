//! The library's functions of the tabletop, which read their geometry from words.

mod move_op;
mod move_words;
mod op;
#[cfg(test)]
mod tests;
pub(crate) mod words;

pub use move_op::MoveOp;
pub use op::PlaneOp;
pub(crate) use words::LastMap;
pub use words::Stored;
