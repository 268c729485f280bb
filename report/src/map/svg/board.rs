//! What only a hex map has: its grid, its printed numbers, and names for groups of hexes.

use enfilade_play::situation::counters::RADIUS;
use enfilade_runtime::battle::{HexMap, Place};
use maud::{Markup, html};

use super::ground::{Places, places_along};
use super::{path, short};
use crate::map::hexes::{corners, middle};
use crate::map::labels::LEVEL;
use crate::map::shapes::{Frame, Spot, spot};

/// The radius, as drawn, below which the lines of the grid would be all that could be seen.
const SMALLEST_LINED: f64 = 5.0;

/// And below which a hex's number could not be read.
const SMALLEST_NUMBERED: f64 = 12.0;

pub fn grid(map: &HexMap, frame: &Frame) -> Markup {
    let grid = map.grid;
    let radius = frame.across(RADIUS);
    // Three sides of each hex, if it has neighbours to draw the rest.
    let sides = |hex| {
        let is_on_edge = grid.neighbours(hex).count() < 6;
        let drawn = corners(grid, hex).into_iter().take(if is_on_edge { 6 } else { 4 });
        path(drawn.map(|at| frame.place(at)), is_on_edge)
    };
    html! {
        @if radius >= SMALLEST_LINED {
            path.hexes d=(grid.hexes().map(sides).collect::<String>()) {}
        }
        @if radius >= SMALLEST_NUMBERED {
            g.numbers font-size=(short((radius * 0.36).min(10.0))) {
                @for hex in grid.hexes() {
                    @let at = frame.place(middle(grid, hex));
                    text x=(short(at.x)) y=(short(at.y - radius * 0.5)) { (hex) }
                }
            }
        }
    }
}

/// Where the name of a place might go.
pub fn places(map: &HexMap, place: &Place, frame: &Frame) -> Places {
    let radius = frame.across(RADIUS);
    let spots: Vec<Spot> =
        place.hexes.iter().map(|&hex| frame.place(middle(map.grid, hex))).collect();
    let is_line = map.along.iter().chain(&map.across).any(|(_, kind)| *kind == place.terrain);
    if is_line && spots.len() > 4 {
        // Every fourth hex gives its drift, without the zigzag.
        return places_along(&spots.into_iter().step_by(4).collect::<Vec<_>>(), radius / 2.0);
    }
    let Some(sum) = spots.iter().copied().reduce(|sum, at| sum + at) else { return Vec::new() };
    let centre = sum * (1.0 / spots.len() as f64);
    // The middle of several patches, or of a ring, may be far from all of them.
    let gap = |at: &Spot| (*at - centre).length();
    let nearest = spots.iter().copied().min_by(|a, b| gap(a).total_cmp(&gap(b)));
    let centre = nearest.filter(|at| gap(at) > 1.1 * radius).unwrap_or(centre);
    let steps = [0.0, 1.0, -1.0].into_iter().skip(usize::from(is_line));
    steps.map(|step| (centre + spot(0.0, step * radius), LEVEL)).collect()
}
