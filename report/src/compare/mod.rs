//! One expression under several rule sets, side by side.

mod chart;
mod data;
mod figures;
mod footnotes;
mod notes;
mod page;
mod parts;
mod text;

pub use chart::svg;
pub(crate) use data::results;
pub use data::{csv, json};
pub use page::html;
pub use parts::ComparisonParts;
pub use text::{markdown, text};
