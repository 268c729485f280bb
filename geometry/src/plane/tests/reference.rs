//! Slow geometry on lists of corners, which shares no code with what it checks.

use std::f64::consts::TAU;

use crate::plane::{Footprint, Point};

pub type Xy = (f64, f64);

pub fn xy(point: Point) -> Xy {
    (point.x as f64, point.y as f64)
}

pub fn gap(a: Xy, b: Xy) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

pub fn between(a: Xy, b: Xy, share: f64) -> Xy {
    (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
}

pub fn travel(from: Xy, bearing: i64, distance: f64) -> Xy {
    let (sine, cosine) = (bearing as f64 / 1000.0).to_radians().sin_cos();
    (from.0 + sine * distance, from.1 + cosine * distance)
}

/// Clockwise.
pub fn turned_about(pivot: Xy, point: Xy, angle: i64) -> Xy {
    travel(travel(pivot, angle, point.1 - pivot.1), angle + 90_000, point.0 - pivot.0)
}

/// Clockwise from the front left.
pub fn corners(place: &Footprint) -> [Xy; 4] {
    let [left, right] = [-90_000, 90_000]
        .map(|side| travel(xy(place.position), place.facing + side, place.width as f64 / 2.0));
    let behind = |corner| travel(corner, place.facing, -place.depth as f64);
    [left, right, behind(right), behind(left)]
}

pub fn sides(polygon: &[Xy]) -> impl Iterator<Item = (Xy, Xy)> {
    (0..polygon.len()).map(|index| (polygon[index], polygon[(index + 1) % polygon.len()]))
}

fn cross(origin: Xy, a: Xy, b: Xy) -> f64 {
    (a.0 - origin.0) * (b.1 - origin.1) - (a.1 - origin.1) * (b.0 - origin.0)
}

fn dot(origin: Xy, a: Xy, b: Xy) -> f64 {
    (a.0 - origin.0) * (b.0 - origin.0) + (a.1 - origin.1) * (b.1 - origin.1)
}

pub fn gap_to_segment(point: Xy, (a, b): (Xy, Xy)) -> f64 {
    if dot(a, b, point) <= 0.0 || dot(b, a, point) <= 0.0 {
        return gap(point, a).min(gap(point, b));
    }
    cross(a, b, point).abs() / gap(a, b)
}

pub fn least(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().fold(f64::INFINITY, f64::min)
}

pub fn gap_to_border(point: Xy, polygon: &[Xy]) -> f64 {
    least(sides(polygon).map(|side| gap_to_segment(point, side)))
}

/// Whether the polygon winds round the point an odd number of times.
pub fn is_inside(point: Xy, polygon: &[Xy]) -> bool {
    let angle: f64 = sides(polygon).map(|(a, b)| cross(point, a, b).atan2(dot(point, a, b))).sum();
    (angle / TAU).round() as i64 % 2 != 0
}

pub fn gap_to_polygon(point: Xy, polygon: &[Xy]) -> f64 {
    if is_inside(point, polygon) { 0.0 } else { gap_to_border(point, polygon) }
}

pub fn segments_cross((a, b): (Xy, Xy), (c, d): (Xy, Xy)) -> bool {
    cross(a, b, c) * cross(a, b, d) < -1.0 && cross(c, d, a) * cross(c, d, b) < -1.0
}

pub fn gap_between(a: &[Xy], b: &[Xy]) -> f64 {
    if sides(a).any(|ours| sides(b).any(|theirs| segments_cross(ours, theirs))) {
        return 0.0;
    }
    let one_way = |a: &[Xy], b| least(a.iter().map(|&corner| gap_to_polygon(corner, b)));
    one_way(a, b).min(one_way(b, a))
}

/// The shortest move that parts two convex shapes, which is no more than zero if they are apart.
/// It is across the line through some two corners of one of them.
pub fn depth(a: &[Xy], b: &[Xy]) -> f64 {
    let lines = sides(a).chain(sides(b)).filter(|&(p, q)| gap(p, q) > 0.1);
    let overlaps = lines.flat_map(|(p, q)| {
        let lowest = |shape: &[Xy], sign: f64| {
            least(shape.iter().map(|&corner| sign * cross(p, q, corner) / gap(p, q)))
        };
        [-lowest(a, -1.0) - lowest(b, 1.0), -lowest(b, -1.0) - lowest(a, 1.0)]
    });
    let apart = gap_between(a, b);
    if apart > 0.0 { -apart } else { overlaps.reduce(f64::min).unwrap_or(0.0) }
}

/// How far a shape is into the worst of the obstacles, or over the edge of the table.
pub fn trespass(shape: &[Xy], obstacles: &[Footprint], table: Option<Point>) -> f64 {
    let on_table = (table.map(xy).into_iter()).flat_map(|(east, north)| {
        shape.iter().flat_map(move |&(x, y)| [x, y, east - x, north - y])
    });
    -least(obstacles.iter().map(|other| -depth(shape, &corners(other))).chain(on_table))
}
