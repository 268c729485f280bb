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
pub mod moves;
mod places;
mod rectangle;
mod room;
mod sight;
mod slide;
mod strips;
mod swing;
mod terrain;
#[cfg(test)]
mod tests;
mod tolerance;
mod vector;

use serde::{Deserialize, Serialize};

pub use angle::{FULL_TURN, HALF_TURN, compass, turn_between};
pub use arcs::{Aspect, aspect, in_arc};
pub use clear::nearest_clear;
pub use effort::Effort;
pub use footprint::{crossed, point_from};
pub use ground::{clear_view, ground_along};
pub use room::Room;
pub use sight::{Landscape, Look};
pub use slide::slide;
pub use swing::swing;
pub use terrain::{Feature, Map, Terrain, TerrainId};
pub use tolerance::CONTACT;

/// In micrometres, which are what the plane is measured in.
pub const INCH: i64 = 25_400;

/// A place on the table, in micrometres east and north of its south-west corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

/// The rectangle that a unit covers, in micrometres, whose position is the middle of its front
/// edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footprint {
    pub position: Point,
    /// In thousandths of a degree, clockwise from north.
    pub facing: i64,
    pub width: i64,
    pub depth: i64,
}

/// A list that as a rule is too short to need an allocation.
type Few<T> = smallvec::SmallVec<[T; 8]>;
