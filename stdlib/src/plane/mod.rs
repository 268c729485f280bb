//! Geometry on a tabletop.
//!
//! Results must be the same on every machine, so this uses only the operations that IEEE 754
//! defines exactly, and `libm` for trigonometry. Whatever is handed back is a whole number of
//! micrometres or millidegrees, and `tolerance` says how that rounding is kept harmless.

mod angle;
mod arcs;
mod bounds;
mod clear;
mod effort;
mod footprint;
mod ground;
mod line;
mod op;
mod rectangle;
mod room;
mod slide;
mod swing;
mod terrain;
#[cfg(test)]
mod tests;
mod tolerance;
mod vector;
mod words;

pub use op::PlaneOp;
pub(crate) use tolerance::CONTACT;
pub(crate) use words::LastMap;

/// In thousandths of a millimetre, east and north of the table's south-west corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

/// A rectangle, whose position is the middle of its front edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    pub position: Point,
    /// In thousandths of a degree, clockwise from north.
    pub facing: i64,
    pub width: i64,
    pub depth: i64,
}
