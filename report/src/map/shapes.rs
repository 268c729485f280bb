//! Geometry for drawing. It is in floating point, since no rule depends on it.

use std::ops::{Add, Mul, Sub};

use enfilade_geometry::plane::{Footprint, Point};
use enfilade_runtime::battle::Scene;

/// A point or a step: on the table `y` runs north, and in a drawing it runs down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
}

pub const fn spot(x: f64, y: f64) -> Spot {
    Spot { x, y }
}

impl From<Point> for Spot {
    fn from(point: Point) -> Self {
        spot(point.x as f64, point.y as f64)
    }
}

impl Add for Spot {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        spot(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Spot {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        spot(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Spot {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        spot(self.x * factor, self.y * factor)
    }
}

impl Spot {
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// How far it is from the line through `path`.
    pub fn distance_to(self, path: &[Spot]) -> f64 {
        let to_leg = |leg: &[Spot]| {
            let along = leg[1] - leg[0];
            let here = self - leg[0];
            let share = here.dot(along) / along.dot(along).max(f64::MIN_POSITIVE);
            (here - along * share.clamp(0.0, 1.0)).length()
        };
        let to_start = path.first().map_or(f64::INFINITY, |&start| (self - start).length());
        path.windows(2).map(to_leg).fold(to_start, f64::min)
    }

    pub fn is_inside(self, corners: &[Spot]) -> bool {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let crossed = edges.filter(|(a, b)| {
            (a.y > self.y) != (b.y > self.y)
                && self.x < a.x + (self.y - a.y) / (b.y - a.y) * (b.x - a.x)
        });
        crossed.count() % 2 == 1
    }
}

pub fn degrees(footprint: Footprint) -> f64 {
    (footprint.facing as f64 / 1000.0).rem_euclid(360.0)
}

/// A step of one in the direction that it faces.
pub fn ahead(footprint: Footprint) -> Spot {
    let (sine, cosine) = degrees(footprint).to_radians().sin_cos();
    spot(sine, cosine)
}

pub fn centre(footprint: Footprint) -> Spot {
    Spot::from(footprint.position) - ahead(footprint) * (footprint.depth as f64 / 2.0)
}

/// Clockwise from the front left.
pub fn corners(footprint: Footprint) -> [Spot; 4] {
    let front = Spot::from(footprint.position);
    let ahead = ahead(footprint);
    let right = spot(ahead.y, -ahead.x) * (footprint.width as f64 / 2.0);
    let back = front - ahead * footprint.depth as f64;
    [front - right, front + right, back + right, back - right]
}

/// A rectangle whose sides run along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Spot,
    pub high: Spot,
}

impl Bounds {
    pub fn around(spots: impl IntoIterator<Item = Spot>) -> Option<Self> {
        spots.into_iter().map(|at| Self { low: at, high: at }).reduce(|a, b| Self {
            low: spot(a.low.x.min(b.low.x), a.low.y.min(b.low.y)),
            high: spot(a.high.x.max(b.high.x), a.high.y.max(b.high.y)),
        })
    }

    pub fn centred(middle: Spot, size: Spot) -> Self {
        Self { low: middle - size * 0.5, high: middle + size * 0.5 }
    }

    /// The table or, without one, a field that holds everything. `None` if nothing has a place.
    pub fn of<'a>(scenes: impl Iterator<Item = &'a Scene> + Clone) -> Option<Self> {
        /// A hand's breadth, in thousandths of a millimetre.
        const MARGIN: f64 = 100_000.0;
        if let Some(corner) = scenes.clone().find_map(|scene| scene.table) {
            let high = spot(corner.x.max(1) as f64, corner.y.max(1) as f64);
            return Some(Self { low: Spot::default(), high });
        }
        let all = Self::around(scenes.flat_map(|scene| {
            let terrain = scene.features.iter().flat_map(|feature| {
                let reach = spot(0.5, 0.5) * feature.width as f64;
                let points = feature.points.iter().map(|&point| Spot::from(point));
                points.flat_map(move |at| [at - reach, at + reach])
            });
            let pieces = scene.pieces.iter().filter_map(|piece| piece.footprint);
            terrain.chain(pieces.flat_map(corners))
        }))?;
        let size = all.size() + spot(MARGIN, MARGIN);
        Some(Self::centred(all.middle(), spot(size.x.max(size.y * 1.5), size.y.max(size.x / 4.0))))
    }

    pub fn size(self) -> Spot {
        self.high - self.low
    }

    pub fn middle(self) -> Spot {
        (self.low + self.high) * 0.5
    }

    pub fn overlaps(self, other: Self) -> bool {
        let across = self.low.x < other.high.x && other.low.x < self.high.x;
        let down = self.low.y < other.high.y && other.low.y < self.high.y;
        across && down
    }

    /// The same size, moved just enough to lie inside `outer`.
    pub fn within(self, outer: Self) -> Self {
        let push = |low: f64, high: f64| low.max(0.0) + high.min(0.0);
        let low = outer.low - self.low;
        let high = outer.high - self.high;
        let step = spot(push(low.x, high.x), push(low.y, high.y));
        Self { low: self.low + step, high: self.high + step }
    }
}

/// The scaling from a part of the table to a drawing of it, with north at the top.
#[derive(Clone, Copy)]
pub struct Frame {
    pub bounds: Bounds,
    /// The width and height of the drawing.
    pub size: Spot,
}

impl Frame {
    pub fn place(&self, at: impl Into<Spot>) -> Spot {
        let (at, Bounds { low, high }) = (at.into(), self.bounds);
        let across = (at.x - low.x) / (high.x - low.x);
        spot(across * self.size.x, (high.y - at.y) / (high.y - low.y) * self.size.y)
    }

    /// The point of the table that is drawn at `at`.
    pub fn ground(&self, at: Spot) -> Spot {
        let (Bounds { low, high }, size) = (self.bounds, self.bounds.size());
        spot(low.x + at.x / self.size.x * size.x, high.y - at.y / self.size.y * size.y)
    }

    /// How wide a length is drawn.
    pub fn across(&self, length: f64) -> f64 {
        length / self.bounds.size().x * self.size.x
    }
}

/// The largest of 1, 2, 5, 10, 20... that is no more than `length`.
pub fn round_length(length: f64) -> f64 {
    let power = 10f64.powf(length.log10().floor());
    [5.0, 2.0].map(|step| step * power).into_iter().find(|&round| round <= length).unwrap_or(power)
}
