//! Angles, in thousandths of a degree.

use std::cmp::Ordering;
use std::f64::consts::{FRAC_1_SQRT_2, PI};

use super::vector::Vector;

pub const QUARTER_TURN: i64 = 90_000;
pub const HALF_TURN: i64 = 180_000;
pub const FULL_TURN: i64 = 360_000;

pub fn radians(angle: i64) -> f64 {
    angle as f64 * (PI / HALF_TURN as f64)
}

#[inline]
pub fn compass(angle: i64) -> i64 {
    angle.rem_euclid(FULL_TURN)
}

/// The shorter turn, which is to the right if the two are opposite.
#[inline]
pub fn turn_between(from: i64, to: i64) -> i64 {
    let turn = compass(to - from);
    if turn > HALF_TURN { turn - FULL_TURN } else { turn }
}

/// The unit vector in a compass direction. Every direction is worked out in the first eighth of
/// the compass, so right angles and mirror images are exact.
pub fn heading(angle: i64) -> Vector {
    let angle = compass(angle);
    let rest = angle % QUARTER_TURN;
    let (sine, cosine) = match rest.cmp(&(QUARTER_TURN / 2)) {
        Ordering::Less if rest == 0 => (0.0, 1.0),
        Ordering::Less => libm::sincos(radians(rest)),
        Ordering::Equal => (FRAC_1_SQRT_2, FRAC_1_SQRT_2),
        Ordering::Greater => {
            let (cosine, sine) = libm::sincos(radians(QUARTER_TURN - rest));
            (sine, cosine)
        }
    };
    let heading = Vector::new(sine, cosine);
    match angle / QUARTER_TURN {
        0 => heading,
        1 => heading.right(),
        2 => -heading,
        _ => -heading.right(),
    }
}

/// The compass direction of a vector, unrounded, and negative if it is west of north.
pub fn direction(vector: Vector) -> f64 {
    libm::atan2(vector.x, vector.y) * (HALF_TURN as f64 / PI)
}
