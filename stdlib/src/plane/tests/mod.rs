mod examples;
mod library;

use super::{Footprint, Point};

const INCH: i64 = 25_400;
const DEGREE: i64 = 1000;

fn inches(x: i64, y: i64) -> Point {
    Point { x: x * INCH, y: y * INCH }
}

/// A footprint with no size.
fn spot(position: Point) -> Footprint {
    Footprint { position, ..Footprint::default() }
}

/// Four inches by one, with its position in inches and its facing in degrees.
fn line(x: i64, y: i64, facing: i64) -> Footprint {
    Footprint { position: inches(x, y), facing: facing * DEGREE, width: 4 * INCH, depth: INCH }
}
