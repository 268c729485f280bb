//! Points and directions before they are rounded.

use std::ops::{Add, Mul, Neg, Sub};

use super::Point;

/// An unrounded place or offset, in micrometres east and north.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const EAST: Self = Self::new(1.0, 0.0);
    pub const NORTH: Self = Self::new(0.0, 1.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points to the left of this.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// A quarter turn clockwise.
    pub fn right(self) -> Self {
        Self::new(self.y, -self.x)
    }

    /// The same direction with a length of one, or north if it has no direction.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length == 0.0 { Self::NORTH } else { Self::new(self.x / length, self.y / length) }
    }

    pub fn rounded(self) -> Point {
        Point { x: whole(self.x), y: whole(self.y) }
    }

    pub fn nearest_on_segment(self, start: Self, end: Self) -> Self {
        let span = end - start;
        if span == Self::default() {
            return start;
        }
        start + span * ((self - start).dot(span) / span.dot(span)).clamp(0.0, 1.0)
    }

    pub fn is_near_segment(self, start: Self, end: Self, gap: f64) -> bool {
        let (span, offset) = (end - start, self - start);
        let aside = span.cross(offset);
        // Most segments are ruled out by their whole line, which takes no division.
        aside * aside <= gap * gap * span.dot(span) && {
            let miss = self - self.nearest_on_segment(start, end);
            miss.dot(miss) <= gap * gap
        }
    }
}

/// Gives what `round` does, which is a call to the system's library on the commonest processors.
#[inline]
pub fn whole(number: f64) -> i64 {
    (number + (0.5 - f64::EPSILON / 4.0).copysign(number)) as i64
}

#[test]
fn a_number_is_made_whole_as_round_does() {
    let large = 2f64.powi(52);
    for near in [0.0, 0.5, 1.5, 2.5, 1e9 + 0.5, large / 2.0 + 0.5, large, large + 1.0, 1e30] {
        for number in [near.next_down(), near, near.next_up()] {
            assert_eq!(
                [whole(number), whole(-number)],
                [number, -number].map(|it| it.round() as i64)
            );
        }
    }
}

impl Point {
    pub(super) fn vector(self) -> Vector {
        Vector::new(self.x as f64, self.y as f64)
    }

    #[inline]
    pub(super) fn distance(self, other: Self) -> i64 {
        whole((other - self).vector().length())
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Add for Vector {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vector {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
