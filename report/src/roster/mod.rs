//! A scenario's forces on paper: the chain of command, arrivals, the map, and labels to cut out.

mod page;
mod text;
mod words;

pub use page::html;
pub use text::{csv, markdown};
