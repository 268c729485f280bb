//! The nearest place where a footprint fits.
//!
//! The moves that would land it on one obstacle make an octagon, and those that keep it on the
//! table make a box. The best move is the nearest point of one of their borders, or a point where
//! two borders cross. These are tried nearest first, and an obstacle's borders are added only once
//! it has spoiled a try, so distant obstacles cost little.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::effort::Effort;
use super::rectangle::Rectangle;
use super::room::Room;
use super::tolerance::{ON_LINE, OVERLAP, PARALLEL};
use super::vector::{Vector, whole};
use super::{Footprint, Point};
use crate::Result;

/// A segment made of moves, each of which leaves the footprint just touching something.
#[derive(Clone, Copy)]
struct Border {
    middle: Vector,
    along: Vector,
    half_length: f64,
}

impl Border {
    fn shortest_move(&self) -> Vector {
        let at = (-self.middle.dot(self.along)).max(-self.half_length).min(self.half_length);
        self.middle + self.along * at
    }

    fn crossing(&self, other: &Self) -> Option<Vector> {
        let sine = self.along.cross(other.along);
        let offset = other.middle - self.middle;
        if sine.abs() < PARALLEL {
            return None;
        }
        let (ours, theirs) = (offset.cross(other.along) / sine, offset.cross(self.along) / sine);
        (ours.abs() <= self.half_length + OVERLAP && theirs.abs() <= other.half_length + OVERLAP)
            .then(|| self.middle + self.along * ours)
    }
}

/// The edges of the shape that `halves` sweep out around `centre`, two across each of the `axes`.
fn borders(centre: Vector, halves: &[(Vector, f64)], axes: &[Vector]) -> Vec<Border> {
    let pair = |&axis: &Vector| {
        let mut offset = Vector::default();
        let mut half_length = 0.0;
        for &(direction, half) in halves {
            let outward = direction.dot(axis);
            if outward.abs() < PARALLEL {
                half_length += half;
            } else {
                offset = offset + direction * half.copysign(outward);
            }
        }
        [centre + offset, centre - offset].map(|middle| Border {
            middle,
            along: axis.right(),
            half_length,
        })
    };
    axes.iter().flat_map(pair).collect()
}

fn obstacle_borders(shape: &Rectangle, other: &Rectangle) -> Vec<Border> {
    let halves =
        [shape, other].map(|it| [(it.forward, it.half_depth), (it.right(), it.half_width)]);
    let axes = shape.separating_axes(other);
    let is_square_on = axes[..2].iter().any(|axis| axis.dot(other.forward).abs() < PARALLEL);
    let axes = if is_square_on { &axes[..2] } else { &axes };
    borders(other.centre - shape.centre, halves.as_flattened(), axes)
}

fn table_borders(shape: &Rectangle, corner: Point) -> Vec<Border> {
    let table = Rectangle::table(corner);
    let axes = [Vector::EAST, Vector::NORTH];
    let halves = axes.map(|axis| (axis, (table.reach(axis) - shape.reach(axis)).max(0.0)));
    borders(table.centre - shape.centre, &halves, &axes)
}

struct Search {
    forward: Vector,
    borders: Vec<Border>,
    /// Each move's cost, and then how far it goes east and north.
    moves: BinaryHeap<Reverse<(i64, i64, i64)>>,
}

impl Search {
    fn add(&mut self, borders: Vec<Border>, effort: &mut Effort) -> Result<()> {
        for border in &borders {
            let before = self.moves.len();
            let crossings = self.borders.iter().filter_map(|old| old.crossing(border));
            for step in crossings.chain([border.shortest_move()]) {
                // Going backwards wins a tie, even one that rounding has blurred.
                let cost = step.length() + ON_LINE * step.unit().dot(self.forward);
                let Point { x, y } = step.rounded();
                self.moves.push(Reverse((whole(cost * 16.0), x, y)));
            }
            effort.spend(self.borders.len() + Effort::COMPARISON * (self.moves.len() - before))?;
        }
        self.borders.extend(borders);
        Ok(())
    }
}

pub fn nearest_clear(
    place: &Footprint,
    room: Room,
    effort: &mut Effort,
) -> Result<Option<Footprint>> {
    if room.fits(place, effort) {
        return Ok(Some(*place));
    }
    let shape = Rectangle::of(place);
    let moves = BinaryHeap::from([Reverse((0, 0, 0))]);
    let mut search = Search { forward: shape.forward, borders: Vec::new(), moves };
    if let Some(table) = room.table {
        search.add(table_borders(&shape, table), effort)?;
    }
    let mut has_borders = vec![false; room.obstacles.len()];
    let mut last_tried = None;
    while let Some(Reverse((_, x, y))) = search.moves.pop() {
        let moved = place.translated(Point { x, y });
        if last_tried.replace(moved) == Some(moved) {
            continue;
        }
        let moved_shape = Rectangle::of(&moved);
        if !room.is_on_table(&moved_shape) {
            continue;
        }
        effort.spend(Effort::COMPARISON)?;
        let Some(index) = room.first_overlap(&moved, &moved_shape, effort) else {
            return Ok(Some(moved));
        };
        if !std::mem::replace(&mut has_borders[index], true) {
            search.add(obstacle_borders(&shape, &Rectangle::of(&room.obstacles[index])), effort)?;
        }
    }
    Ok(None)
}
