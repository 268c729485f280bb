//! The table at one moment, drawn in characters or as SVG.
//!
//! Both drawings take their geometry from `shapes`, and the look of each kind of terrain from
//! `looks`. `hexes` gives them the terrain of a hex map as areas and lines.

mod grid;
mod hexes;
mod key;
mod labels;
mod looks;
mod shapes;
pub mod svg;
mod text;

pub(crate) use key::{condition, secret_line, summary};
pub use looks::hue;
pub use text::TextMap;
