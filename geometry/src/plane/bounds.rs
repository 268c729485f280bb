//! Boxes that are square to the table, for ruling things out quickly.

use super::Point;

/// A box that is square to the table, and holds all of some shape.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    pub fn at(point: Point) -> Self {
        Self { low: point, high: point }
    }

    pub fn including(self, Point { x, y }: Point) -> Self {
        Self {
            low: Point { x: self.low.x.min(x), y: self.low.y.min(y) },
            high: Point { x: self.high.x.max(x), y: self.high.y.max(y) },
        }
    }

    pub fn grown(self, margin: i64) -> Self {
        let margin = Point { x: margin, y: margin };
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// Its least and greatest `x`, and then the same of `y`.
    #[inline]
    pub fn spans(self) -> [(i64, i64); 2] {
        [(self.low.x, self.high.x), (self.low.y, self.high.y)]
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.low.x <= other.high.x && other.low.x <= self.high.x)
            && (self.low.y <= other.high.y && other.low.y <= self.high.y)
    }
}
