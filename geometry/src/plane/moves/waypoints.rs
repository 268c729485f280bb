//! The places at which a good route may bend.

use super::INCH;
use super::going::Ground;
use crate::plane::bounds::Bounds;
use crate::plane::ground::{Change, changes_among};
use crate::plane::line::Line;
use crate::plane::rectangle::Rectangle;
use crate::plane::terrain::Form;
use crate::plane::vector::Vector;
use crate::plane::{Effort, Feature};

/// How wide a berth a route gives to a corner.
pub(super) const BERTH: f64 = (INCH / 4) as f64;

/// The corners of a rectangle that has grown by `margin` each way.
pub(super) fn round_unit(shape: &Rectangle, margin: f64) -> [Vector; 4] {
    shape.shrunk(-margin).corners()
}

/// Points that lie `berth` outside the corners, bends and ends of a feature.
pub(super) fn round_feature(feature: &Feature, berth: f64, found: &mut Vec<Vector>) {
    let margin = feature.half_width() + berth;
    let mut points = feature.points.clone();
    points.dedup();
    let is_area = feature.form == Form::Area;
    if is_area {
        points.extend(points.get(1).copied());
    } else if let ([first, second, ..], [.., last_but_one, last]) = (&points[..], &points[..]) {
        for (end, inner) in [(*first, *second), (*last, *last_but_one)] {
            let out = (end - inner).unit() * margin;
            found.extend([end + out + out.right(), end + out - out.right()]);
        }
    }
    // Twice the area, which is above zero if the border runs anticlockwise.
    let winding: f64 = feature.edges().map(|(start, end)| start.cross(end)).sum();
    for bend in points.windows(3) {
        let (before, after) = ((bend[1] - bend[0]).unit(), (bend[2] - bend[1]).unit());
        let hand = before.cross(after);
        if hand != 0.0 && (!is_area || hand * winding > 0.0) {
            // Far enough out to clear both edges, unless the corner is a spike.
            let half_cosine = ((before + after).length() / 2.0).max(1.0 / 3.0);
            found.push(bend[1] + (before - after).unit() * (margin / half_cosine));
        }
    }
}

/// Points at each place where a feature, such as a bridge, carries a way over obstacles that it cancels:
/// one in the middle, and one `setback` from each bank.
pub(super) fn over_crossing(
    ground: Ground,
    bridge: &Feature,
    setback: f64,
    found: &mut Vec<Vector>,
    effort: &mut Effort,
) {
    let cancels = &ground.going(bridge.terrain).cancels;
    let mut along = |start: Vector, end: Vector| {
        // A bridge may end in the very bank.
        let forward = (end - start).unit();
        let overrun = forward * (bridge.half_width() + 2.0 * BERTH);
        let (from, to) = ((start - overrun).rounded(), (end + overrun).rounded());
        let obstacles = (ground.map.features_near(Bounds::at(from).including(to)))
            .filter(|it| {
                cancels.contains(&it.terrain.case) && ground.going(it.terrain).is_obstacle()
            })
            .map(|it| (it, (), it.form));
        let mut entered = 0;
        for (at, change, ()) in changes_among(&Line::new(from, to), obstacles, effort) {
            if change != Change::Leave {
                entered = at;
            }
            if change != Change::Enter {
                let (near, far) = (entered as f64, at as f64);
                let distances = [near - setback, (near + far) / 2.0, far + setback];
                found.extend(distances.map(|distance| from.vector() + forward * distance));
            }
        }
    };
    match (bridge.form, &bridge.points[..]) {
        (Form::Area, corners) => {
            let count = (corners.len() - 1) as f64;
            let middle =
                corners[1..].iter().fold(Vector::default(), |sum, &it| sum + it) * (1.0 / count);
            for (start, end) in bridge.edges() {
                let side = (start + end) * 0.5;
                found.push(side + (side - middle).unit() * setback);
            }
            found.push(middle);
        }
        (_, &[start, end]) => {
            along(start, end);
            // A gate or a ford may be drawn along what it crosses.
            let middle = (start + end) * 0.5;
            let across = (end - start).unit().right();
            along(middle - across, middle + across);
        }
        _ => bridge.edges().for_each(|(start, end)| along(start, end)),
    }
}
