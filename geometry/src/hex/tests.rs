//! Each function is held against plain geometry in floating point.

use std::collections::BTreeSet;

use super::{Grid, Hex};

fn grids() -> [Grid; 2] {
    let (first, last) = (Hex { column: 0, row: 0 }, Hex { column: 7, row: 6 });
    [false, true].map(|odd_columns_down| Grid { first, last, odd_columns_down })
}

fn pairs() -> impl Iterator<Item = (Grid, Hex, Hex)> {
    grids()
        .into_iter()
        .flat_map(|grid| grid.hexes().flat_map(move |a| grid.hexes().map(move |b| (grid, a, b))))
}

/// East and south, with neighbours one apart.
fn centre(grid: Grid, hex: Hex) -> (f64, f64) {
    let is_down = (hex.column % 2 != 0) == grid.odd_columns_down;
    (hex.column as f64 * 0.75f64.sqrt(), hex.row as f64 + if is_down { 0.5 } else { 0.0 })
}

fn gap(a: (f64, f64), b: (f64, f64)) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

fn touch(grid: Grid, a: Hex, b: Hex) -> bool {
    (gap(centre(grid, a), centre(grid, b)) - 1.0).abs() < 1e-9
}

#[test]
fn neighbours_touch_and_share_one_side() {
    for (grid, a, b) in pairs() {
        assert_eq!(grid.neighbours(a).any(|next| next == b), touch(grid, a, b), "{a} {b}");
        let listed = grid.side(a, b).ok().and_then(|place| grid.sides().nth(place));
        assert_eq!(listed, touch(grid, a, b).then_some([a.min(b), a.max(b)]));
    }
}

#[test]
fn distance_counts_the_rings_around_a_hex() {
    for (grid, start) in
        grids().into_iter().flat_map(|grid| grid.hexes().map(move |hex| (grid, hex)))
    {
        let mut covered = BTreeSet::from([start]);
        for ring in 0..12 {
            assert_eq!(grid.within(start, ring), Vec::from_iter(covered.iter().copied()));
            let next: Vec<Hex> = grid
                .hexes()
                .filter(|&hex| covered.iter().any(|&inner| touch(grid, inner, hex)))
                .collect();
            covered.extend(next);
        }
    }
}

#[test]
fn a_chain_is_short_straight_and_on_the_map() {
    for (grid, a, b) in pairs() {
        let chain = grid.chain(&[a, b]).unwrap();
        assert_eq!(
            (chain.len() as i64, chain[0], chain[chain.len() - 1]),
            (grid.distance(a, b) + 1, a, b)
        );
        assert!(
            chain.windows(2).all(|pair| touch(grid, pair[0], pair[1]) && grid.contains(pair[1]))
        );
        let passed = grid.passed(a, b).unwrap().concat();
        let is_on_the_edge = |hex: &Hex| grid.neighbours(*hex).count() < 6;
        assert!(
            chain
                .iter()
                .all(|hex| [a, b].contains(hex) || passed.contains(hex) || is_on_the_edge(hex)),
            "{a} {b}"
        );
    }
}

#[test]
fn a_line_passes_the_hexes_that_points_on_it_are_nearest_to() {
    const POINTS: usize = 997;
    for (grid, a, b) in pairs().filter(|(_, a, b)| a < b && a.column < 3 && a.row < 4) {
        let (start, end) = (centre(grid, a), centre(grid, b));
        let around: Vec<_> = Hex { column: -1, row: -1 }
            .block(Hex { column: 8, row: 7 })
            .map(|hex| (hex, centre(grid, hex)))
            .collect();
        let mut found = BTreeSet::new();
        for share in (1..POINTS).map(|point| point as f64 / POINTS as f64) {
            let point = (start.0 + share * (end.0 - start.0), start.1 + share * (end.1 - start.1));
            let least = around.iter().map(|hex| gap(hex.1, point)).fold(f64::MAX, f64::min);
            let nearest: Vec<Hex> = around
                .iter()
                .filter(|hex| gap(hex.1, point) < least + 1e-9)
                .map(|hex| hex.0)
                .collect();
            if nearest.iter().all(|&hex| grid.contains(hex) && hex != a && hex != b) {
                found.insert(nearest);
            }
        }
        for (from, to) in [(a, b), (b, a)] {
            let mut passed = grid.passed(from, to).unwrap();
            passed.iter_mut().for_each(|group| group.sort());
            assert_eq!(BTreeSet::from_iter(passed), found, "{from} {to}");
        }
    }
}

#[test]
fn a_line_crosses_the_sides_that_lines_just_beside_it_cross() {
    for (grid, a, b) in pairs().filter(|(_, a, b)| a != b) {
        let (start, end) = (centre(grid, a), centre(grid, b));
        let length = gap(start, end);
        let way = ((end.0 - start.0) / length, (end.1 - start.1) / length);
        let along = |(x, y): (f64, f64)| (x - start.0) * way.0 + (y - start.1) * way.1;
        let aside = |(x, y): (f64, f64)| (x - start.0) * way.1 - (y - start.1) * way.0;
        let mut wanted = BTreeSet::new();
        for shift in [-1e-6, 1e-6] {
            let is_cut = |&hex: &Hex| {
                let (x, y) = centre(grid, hex);
                let hands = [0, 1, 2, 3, 4, 5].map(|corner| {
                    let (sin, cos) = libm::sincos(f64::from(corner).to_radians() * 60.0);
                    aside((x + cos / 3f64.sqrt(), y + sin / 3f64.sqrt())) > shift
                });
                let is_between = (-1e-9..length + 1e-9).contains(&along((x, y)));
                is_between && hands.contains(&true) && hands.contains(&false)
            };
            let mut cut: Vec<Hex> = grid.hexes().filter(is_cut).collect();
            cut.sort_by(|&p, &q| along(centre(grid, p)).total_cmp(&along(centre(grid, q))));
            let sides = cut.windows(2).filter(|pair| touch(grid, pair[0], pair[1]));
            wanted.extend(sides.map(<[Hex]>::to_vec));
        }
        let crossings = grid.crossings(a, b).unwrap();
        let found = crossings.iter().flatten().flat_map(|way| way.windows(2).map(<[Hex]>::to_vec));
        assert_eq!(BTreeSet::from_iter(found), wanted, "{a} {b}");
    }
}

#[test]
fn a_creek_from_edge_to_edge_cuts_the_map_in_two() {
    // Each of four bends is in one of the six inner columns.
    let courses = (0..6_i64.pow(4)).step_by(11);
    for (grid, course) in courses.flat_map(|course| grids().map(|grid| (grid, course))) {
        let bends = [3, 2, 1, 0]
            .map(|bend| Hex { column: 1 + course / 6_i64.pow(bend) % 6, row: 2 * i64::from(bend) });
        let ends = [Hex { row: 7, ..bends[0] }, Hex { row: -1, ..bends[3] }];
        let larger =
            Grid { first: Hex { column: 0, row: -1 }, last: Hex { column: 7, row: 7 }, ..grid };
        let chain = larger.chain(&[&ends[..1], &bends, &ends[1..]].concat()).unwrap();
        for (on_the_right, far_column) in [(true, 7), (false, 0)] {
            let creek = larger.beside(&chain, on_the_right).unwrap();
            let mut reached = vec![bends[1]];
            while let Some(next) = reached.iter().find_map(|&hex| {
                grid.neighbours(hex).find(|&next| {
                    !reached.contains(&next)
                        && !creek.contains(&[hex, next])
                        && !creek.contains(&[next, hex])
                })
            }) {
                reached.push(next);
            }
            assert!(reached.iter().all(|hex| hex.column != far_column), "{bends:?}");
            assert!(reached.iter().any(|hex| hex.column == 7 - far_column), "{bends:?}");
        }
    }
}
