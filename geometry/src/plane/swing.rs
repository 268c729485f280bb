//! How far a footprint can wheel.
//!
//! A wheel that is cut short ends with a corner of one thing on an edge of another. Those angles
//! are few, so they are all found, and tried from the largest down.

use super::Footprint;
use super::angle::{FULL_TURN, direction};
use super::effort::Effort;
use super::rectangle::Rectangle;
use super::room::Room;
use super::tolerance::{ON_LINE, OVERLAP};
use super::vector::Vector;
use crate::Result;

/// Keeps an angle that should be whole from being rounded down to the one before.
const ANGLE_SLACK: f64 = 0.01;

/// Corners as seen from the pivot, with the front edge running north, and mirrored if need be so
/// that the wheel is clockwise. The footprint then lies to the west of its front edge.
type Outline = [Vector; 4];

struct Wheel {
    pivot: Vector,
    forward: Vector,
    outward: Vector,
    width: f64,
    outline: Outline,
}

impl Wheel {
    fn new(shape: &Rectangle, sign: i64) -> Self {
        let forward = shape.forward;
        let outward = shape.right() * -sign as f64;
        let pivot = shape.centre + forward * shape.half_depth - outward * shape.half_width;
        let (width, depth) = (2.0 * shape.half_width, 2.0 * shape.half_depth);
        let outline = [(0.0, 0.0), (0.0, width), (-depth, width), (-depth, 0.0)];
        Self { pivot, forward, outward, width, outline: outline.map(|(x, y)| Vector::new(x, y)) }
    }

    fn view(&self, other: &Rectangle) -> Outline {
        let offsets = other.corners().map(|corner| corner - self.pivot);
        offsets.map(|offset| Vector::new(offset.dot(self.forward), offset.dot(self.outward)))
    }

    /// The angle at which the front edge is well into `other`, which is infinite if it never is.
    fn sweeps_into(&self, other: &Rectangle) -> f64 {
        let radius = self.width - OVERLAP;
        if radius <= 0.0 {
            return f64::INFINITY;
        }
        // Shrunk, so that a neighbour that touches the pivot does not surround it.
        let core = self.view(&other.shrunk(OVERLAP + ON_LINE));
        let corners = core.into_iter().filter(|at| (OVERLAP..=radius).contains(&at.length()));
        let is_on_front = |at: Vector| at.y > 0.0 && (-OVERLAP..=0.0).contains(&at.x);
        (corners.chain(circle_crossings(radius, core)))
            .map(|at| if is_on_front(at) { 0.0 } else { clockwise(Vector::NORTH, at) })
            .fold(f64::INFINITY, f64::min)
    }

    /// Each angle at which a corner of one is on an edge of the other.
    fn contacts(&self, other: &Rectangle) -> impl Iterator<Item = f64> + use<> {
        let ours = self.outline;
        let theirs = self.view(other);
        // The direction of a corner that is at the pivot is only an accident of rounding.
        let is_off_pivot = |corner: &Vector| corner.length() > OVERLAP;
        let our_corners = ours.into_iter().filter(is_off_pivot).flat_map(move |corner| {
            circle_crossings(corner.length(), theirs).map(move |at| clockwise(corner, at))
        });
        let their_corners = theirs.into_iter().filter(is_off_pivot).flat_map(move |corner| {
            circle_crossings(corner.length(), ours).map(move |at| clockwise(at, corner))
        });
        our_corners.chain(their_corners)
    }
}

/// The turn about the pivot that takes one point to another, up to a full turn.
fn clockwise(from: Vector, to: Vector) -> f64 {
    let angle = direction(Vector::new(to.cross(from), to.dot(from)));
    if angle < 0.0 { angle + FULL_TURN as f64 } else { angle }
}

/// Where a circle about the pivot meets the edges of an outline.
fn circle_crossings(radius: f64, outline: Outline) -> impl Iterator<Item = Vector> {
    (0..4).flat_map(move |index| {
        let start = outline[index];
        let span = outline[(index + 1) % 4] - outline[index];
        let along = span.unit();
        let nearest = -start.dot(along);
        let miss = start.cross(along).abs();
        let half_chord = ((radius - miss) * (radius + miss)).max(0.0).sqrt();
        let on_edge = -ON_LINE..=span.length() + ON_LINE;
        [nearest - half_chord, nearest + half_chord]
            .into_iter()
            .filter(move |at| miss <= radius + ON_LINE && on_edge.contains(at))
            .map(move |at| start + along * at)
    })
}

pub fn swing(place: &Footprint, angle: i64, room: Room, effort: &mut Effort) -> Result<i64> {
    if angle == 0 {
        return Ok(0);
    }
    let shape = Rectangle::of(place);
    let wheel = Wheel::new(&shape, angle.signum());
    let is_near = |other: &&Footprint| place.may_be_within(other, place.width + 2);
    let near: Vec<Footprint> = room.obstacles.iter().filter(is_near).copied().collect();
    let room = Room { obstacles: &near, ..room };

    effort.spend(3 * Effort::COMPARISON * near.len())?;
    let swept = (near.iter().map(Rectangle::of))
        .filter(|other| !shape.overlaps(other))
        .map(|other| wheel.sweeps_into(&other))
        .fold(f64::INFINITY, f64::min);
    let wanted = angle.abs() as f64;
    if wanted <= swept + ANGLE_SLACK && room.fits(&place.wheeled(angle), effort) {
        return Ok(angle);
    }

    effort.spend(10 * Effort::COMPARISON * (near.len() + 1))?;
    let mut stops: Vec<i64> = (near.iter().map(Rectangle::of))
        .chain(room.table.map(Rectangle::table))
        .flat_map(|other| wheel.contacts(&other))
        .filter(|&contact| contact <= swept + ANGLE_SLACK)
        .map(|contact| (contact + ANGLE_SLACK) as i64)
        .filter(|stop| (1..angle.abs()).contains(stop))
        .collect();
    stops.sort_unstable();
    stops.dedup();
    for stop in stops.into_iter().rev().map(|stop| stop * angle.signum()) {
        effort.spend(Effort::COMPARISON)?;
        if room.fits(&place.wheeled(stop), effort) {
            return Ok(stop);
        }
    }
    Ok(0)
}
