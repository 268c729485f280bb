//! Places on a table and on hexes, in the same rough terms.

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_geometry::plane::{Footprint, INCH, Point};
use enfilade_values::number::{small_whole, to_f64};
use enfilade_values::{Heap, Word};

/// From one column of hexes to the next, where neighbours are 1 apart.
const COLUMN: f32 = 0.866_025_4;
const RADIANS_IN_A_MILLIDEGREE: f32 = std::f32::consts::PI / 180_000.0;

/// A place, east and north. It counts inches on a table, and hexes on a hex map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub x: f32,
    pub y: f32,
}

impl Spot {
    pub const NORTH: Self = Self { x: 0.0, y: 1.0 };

    #[inline]
    pub fn distance(self, other: Self) -> f32 {
        let (x, y) = (other.x - self.x, other.y - self.y);
        (x * x + y * y).sqrt()
    }

    /// The place that is so `far` off, along a `heading` of length one.
    #[inline]
    pub fn moved(self, heading: Self, far: f32) -> Self {
        Self { x: self.x + heading.x * far, y: self.y + heading.y * far }
    }

    /// The cosine of the angle between `heading` and the way from here to `other`.
    #[inline]
    pub fn alignment(self, heading: Self, other: Self) -> f32 {
        let ahead = (other.x - self.x) * heading.x + (other.y - self.y) * heading.y;
        ahead / self.distance(other).max(1e-3)
    }

    /// This heading, turned clockwise.
    pub fn turned(self, radians: f32) -> Self {
        let (sine, cosine) = libm::sincosf(radians);
        Self { x: self.x * cosine + self.y * sine, y: self.y * cosine - self.x * sine }
    }

    pub fn of_point(point: Point) -> Self {
        Self { x: inches(point.x as f32), y: inches(point.y as f32) }
    }

    pub fn point(self) -> Point {
        let whole = |inches: f32| (inches * INCH as f32) as i64;
        Point { x: whole(self.x), y: whole(self.y) }
    }

    /// The middle of a footprint, and the heading that it faces.
    pub fn of_footprint(footprint: &Footprint) -> (Self, Self) {
        let heading = Self::NORTH.turned(radians(footprint.facing as f32));
        let half_depth = inches(footprint.depth as f32) / 2.0;
        (Self::of_point(footprint.position).moved(heading, -half_depth), heading)
    }
}

/// What a battle is fought on, which says where a hex is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    pub hexes: Option<Grid>,
}

impl Plane {
    fn drop_of(self, column: i64) -> f32 {
        if self.hexes.is_some_and(|grid| grid.is_down(column)) { 0.5 } else { 0.0 }
    }

    #[inline]
    pub fn spot_of(self, hex: Hex) -> Spot {
        Spot { x: hex.column as f32 * COLUMN, y: -(hex.row as f32) - self.drop_of(hex.column) }
    }

    /// The hex that a spot is in, or one beside it if it is near a corner. It may be off the map.
    #[inline]
    pub fn hex_at(self, spot: Spot) -> Hex {
        let column = (spot.x / COLUMN + 0.5) as i64;
        Hex { column, row: (0.5 - spot.y - self.drop_of(column)) as i64 }
    }
}

pub(super) fn inches(micrometres: f32) -> f32 {
    micrometres / INCH as f32
}

pub(super) fn radians(millidegrees: f32) -> f32 {
    millidegrees * RADIANS_IN_A_MILLIDEGREE
}

/// A Number or a measure, kept small enough that sums of its products stay finite.
#[inline]
pub(super) fn amount(heap: &Heap, word: Word) -> f32 {
    let large = || to_f64(&heap.number(word)).clamp(-1e15, 1e15) as f32;
    small_whole(word).map_or_else(large, |whole| whole as f32)
}

pub(super) fn read_point(heap: &Heap, word: Word) -> Spot {
    let parts = heap.get(word);
    Spot { x: inches(amount(heap, parts[0])), y: inches(amount(heap, parts[1])) }
}

/// As [`Spot::of_footprint`], from the library's record.
pub(super) fn read_footprint(heap: &Heap, word: Word) -> (Spot, Spot) {
    let parts = heap.get(word);
    let heading = Spot::NORTH.turned(radians(amount(heap, parts[1])));
    let half_depth = inches(amount(heap, parts[3])) / 2.0;
    (read_point(heap, parts[0]).moved(heading, -half_depth), heading)
}
