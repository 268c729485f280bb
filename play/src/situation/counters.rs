//! A hex map laid out as a table, with a counter for each piece.

use std::collections::BTreeMap;

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_geometry::plane::{Footprint, Point};
use enfilade_runtime::battle::{HexMap, Piece, Presence, Scene};

/// From the middle of a hex to a corner. It is of no real size, and only has to be large.
pub const RADIUS: f64 = 10_000.0;

/// From the middle of a hex to a side.
pub const HALF: f64 = 8_660.0;

fn point(x: f64, y: f64) -> Point {
    Point { x: x.round() as i64, y: y.round() as i64 }
}

/// How far east and north the middle of a hex is.
pub fn middle(grid: Grid, hex: Hex) -> [f64; 2] {
    let halves_up = 2 * (grid.last.row - hex.row) + 2 - i64::from(grid.is_down(hex.column));
    [RADIUS * (1.0 + 1.5 * (hex.column - grid.first.column) as f64), HALF * halves_up as f64]
}

/// The hex of the map whose middle is nearest to a point.
pub fn hex_at(grid: Grid, [east, north]: [f64; 2]) -> Hex {
    let column = grid.first.column.saturating_add(((east / RADIUS - 1.0) / 1.5).round() as i64);
    let row = grid.last.row.saturating_sub((north / HALF / 2.0) as i64);
    let on_the_map = |step: i64| Hex {
        column: column.saturating_add(step).clamp(grid.first.column, grid.last.column),
        row: row.saturating_add(step).clamp(grid.first.row, grid.last.row),
    };
    let gap = |hex: &Hex| {
        let [x, y] = middle(grid, *hex);
        libm::hypot(x - east, y - north)
    };
    let near = on_the_map(-1).block(on_the_map(1));
    near.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(grid.first)
}

/// Gives a scene of hexes a table, and each piece in a hex a counter. A stack is spread out.
pub(crate) fn set_out(mut scene: Scene) -> Scene {
    let Some(HexMap { grid, .. }) = scene.hexes else { return scene };
    let [east, _] = middle(grid, Hex { column: grid.last.column, row: grid.first.row });
    let top = HALF * (2 * (grid.last.row - grid.first.row) + 3) as f64;
    scene.table = Some(point(east + RADIUS, top));
    let mut stacks: BTreeMap<_, Vec<&mut Piece>> = BTreeMap::new();
    for piece in &mut scene.pieces {
        if let Some((hex, _)) = piece.hex {
            let is_counter = piece.side.is_some() && piece.presence == Presence::InPlay;
            stacks.entry((hex, is_counter)).or_default().push(piece);
        }
    }
    for ((hex, is_counter), stack) in stacks {
        let across = if is_counter { (stack.len() as f64).sqrt().ceil() } else { 1.0 };
        let down = if is_counter { (stack.len() as f64 / across).ceil() } else { 1.0 };
        let side = RADIUS * (1.7 / across).min(1.15);
        let [x, y] = middle(grid, hex);
        for (at, piece) in stack.into_iter().enumerate() {
            let at = if is_counter { at as f64 } else { 0.0 };
            let east = at % across - (across - 1.0) / 2.0;
            let north = (down - 1.0) / 2.0 - (at / across).floor();
            stand(piece, [x + east * side, y + north * side], side * 0.92);
        }
    }
    scene
}

/// What belongs to no side, such as an objective, is a dot at the top of its hex.
fn stand(piece: &mut Piece, [x, y]: [f64; 2], side: f64) {
    let facing = piece.hex.map_or(0, |(_, facing)| facing);
    let mut counter = Footprint { position: point(x, y + 0.8 * HALF), facing, width: 0, depth: 0 };
    if piece.side.is_some() {
        let (sine, cosine) = (facing as f64 / 1000.0).rem_euclid(360.0).to_radians().sin_cos();
        counter.width = side as i64;
        counter.depth = side as i64;
        counter.position = point(x + sine * (side / 2.0), y + cosine * (side / 2.0));
    }
    piece.footprint = Some(counter);
    piece.is_solid = piece.side.is_some();
}
