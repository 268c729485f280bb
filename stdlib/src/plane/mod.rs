//! Geometry on a tabletop.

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
