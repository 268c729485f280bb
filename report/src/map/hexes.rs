//! The terrain of a hex map as areas and lines, so that it can be drawn as a table is.

use std::borrow::Cow;
use std::collections::BTreeMap;

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_geometry::plane::Point;
use enfilade_play::situation::counters::{self, HALF, RADIUS};
use enfilade_runtime::battle::{Feature, HexMap, Scene};

use super::looks::is_crossing;
use super::shapes::{Spot, spot};

/// From the middle of a hex to the middle of the next.
pub const SPAN: f64 = 2.0 * HALF;

fn point(at: Spot) -> Point {
    Point { x: at.x.round() as i64, y: at.y.round() as i64 }
}

pub fn middle(grid: Grid, hex: Hex) -> Spot {
    let [x, y] = counters::middle(grid, hex);
    spot(x, y)
}

/// Clockwise from the west.
pub fn corners(grid: Grid, hex: Hex) -> [Spot; 6] {
    [(-1.0, 0.0), (-0.5, 1.0), (0.5, 1.0), (1.0, 0.0), (0.5, -1.0), (-0.5, -1.0)]
        .map(|(east, north)| middle(grid, hex) + spot(east * RADIUS, north * HALF))
}

/// All of a scene's terrain as areas and lines.
pub fn features(scene: &Scene) -> Cow<'_, [Feature]> {
    let Some(map) = &scene.hexes else { return Cow::Borrowed(&scene.features) };
    let grid = map.grid;
    let mut legs: BTreeMap<&str, Vec<[Spot; 2]>> = BTreeMap::new();
    for ([a, b], terrain) in &map.across {
        legs.entry(terrain).or_default().push([middle(grid, *a), middle(grid, *b)]);
    }
    for ([a, b], terrain) in &map.along {
        let (a, b) = (middle(grid, *a), middle(grid, *b));
        let between = (a + b) * 0.5;
        let step = b - a;
        // A bridge belongs to a hexside, but is seen to go over it.
        let reach = match is_crossing(terrain) {
            true => step * 0.25,
            false => spot(step.y, -step.x) * (RADIUS / 2.0 / SPAN),
        };
        legs.entry(terrain).or_default().push([between - reach, between + reach]);
    }
    let lines = legs.into_iter().flat_map(|(terrain, legs)| {
        let width = RADIUS * if is_crossing(terrain) { 0.45 } else { 0.22 };
        chains(&legs).into_iter().map(move |points| feature(terrain, points, Some(width)))
    });
    Cow::Owned(strips(map).into_iter().chain(lines).collect())
}

/// The terrain that most hexes have, if there is one.
pub fn prevailing(map: &HexMap) -> Option<&str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    map.terrain.iter().for_each(|(_, kind)| *counts.entry(kind).or_default() += 1);
    let half = map.grid.hexes().count() / 2;
    counts.into_iter().find(|(_, count)| *count > half).map(|(kind, _)| kind)
}

/// An area, unless it has a `width`.
fn feature(terrain: &str, points: Vec<Point>, width: Option<f64>) -> Feature {
    let is_area = width.is_none();
    let width = width.unwrap_or(0.0) as i64;
    Feature { terrain: terrain.to_owned(), title: String::new(), points, is_area, width }
}

/// One area for each run of like hexes down a column, which makes a far smaller page than one for
/// each hex.
fn strips(map: &HexMap) -> Vec<Feature> {
    let mut hexes: Vec<(&str, Hex)> =
        map.terrain.iter().map(|(hex, kind)| (&**kind, *hex)).collect();
    hexes.sort_unstable();
    let runs = hexes.chunk_by(|(a, above), (b, below)| {
        a == b && *below == Hex { row: above.row + 1, ..*above }
    });
    let strip = |run: &[(&str, Hex)]| {
        let all = || run.iter().map(|&(_, hex)| corners(map.grid, hex));
        let east = all().flat_map(|corners| [corners[2], corners[3], corners[4]]);
        let west = all().rev().flat_map(|corners| [corners[5], corners[0], corners[1]]);
        let mut points: Vec<Point> = east.chain(west).map(point).collect();
        points.dedup();
        feature(run[0].0, points, None)
    };
    runs.map(strip).collect()
}

/// Joins legs that meet into long lines, so that a road has no seams.
fn chains(legs: &[[Spot; 2]]) -> Vec<Vec<Point>> {
    // Ends that should meet may differ by a rounding.
    const GRAIN: f64 = 20.0;
    let key = |at: Spot| [at.x, at.y].map(|along| (along / GRAIN).round() as i64);
    let mut ways: BTreeMap<[i64; 2], Vec<[i64; 2]>> = BTreeMap::new();
    for [a, b] in legs.iter().map(|leg| leg.map(key)) {
        ways.entry(a).or_default().push(b);
        ways.entry(b).or_default().push(a);
    }
    let mut starts: Vec<[i64; 2]> = legs.iter().flatten().copied().map(key).collect();
    // From the loose ends first; whatever is left is a ring.
    starts.sort_by_key(|start| ways[start].len().is_multiple_of(2));
    let follow = |start: [i64; 2]| {
        let next = |here: &[i64; 2]| {
            let next = ways.get_mut(here)?.pop()?;
            ways.get_mut(&next)?.retain(|back| back != here);
            Some(next)
        };
        let chain = std::iter::successors(Some(start), next);
        chain.map(|[x, y]| point(spot(x as f64, y as f64) * GRAIN)).collect::<Vec<_>>()
    };
    starts.into_iter().map(follow).filter(|chain| chain.len() > 1).collect()
}
