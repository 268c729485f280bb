//! The ground of a battle, on a game's hexes.

use std::collections::BTreeMap;

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_grammar::tree::TerrainShape::{self, AcrossHexsides, AlongHexsides, InHexes};

use super::battle::{Battle, Feature};
use super::game::Game;
use super::ground::{Notes, Yards};
use super::text::{Field, Ground, lay_features};

/// From one column to the next, where neighbours are one apart.
const COLUMN: f64 = 0.866_025_403_784_438_6;

/// Points that are looked at across one hex, to see what covers it.
const SAMPLES: f64 = 12.0;

/// The most columns or rows that a hex's number can hold.
const MOST_ACROSS: f64 = 999.0;

/// A grid of hexes that is laid over the ground, with their middles together.
#[derive(Clone, Copy)]
pub struct Board {
    grid: Grid,
    /// Across one hex.
    pub yards: f64,
    /// The middle of the first hex.
    origin: Yards,
}

impl Board {
    fn over(size: Yards, yards: f64) -> Self {
        let [columns, rows] = [size.0 / (COLUMN * yards), size.1 / yards]
            .map(|count| count.ceil().clamp(2.0, MOST_ACROSS));
        let last = Hex { column: columns as i64, row: rows as i64 };
        let origin = Yards(
            (size.0 - (columns - 1.0) * COLUMN * yards) / 2.0,
            (size.1 + (rows - 0.5) * yards) / 2.0,
        );
        Self {
            grid: Grid { first: Hex { column: 1, row: 1 }, last, odd_columns_down: false },
            yards,
            origin,
        }
    }

    pub fn middle(&self, hex: Hex) -> Yards {
        let down = (hex.row - 1) as f64 + if self.grid.is_down(hex.column) { 0.5 } else { 0.0 };
        self.origin.plus(Yards((hex.column - 1) as f64 * COLUMN, -down), self.yards)
    }

    /// The hexes that are no more than `reach` from the one that holds `at`, with the nearest to `at` first.
    pub fn nearest(&self, at: Yards, reach: i64) -> Vec<Hex> {
        let count = |steps: f64, last: i64| (steps.round() as i64 + 1).clamp(1, last);
        let column = count((at.0 - self.origin.0) / (COLUMN * self.yards), self.grid.last.column);
        let row = count((self.origin.1 - at.1) / self.yards, self.grid.last.row);
        let mut hexes = self.grid.within(Hex { column, row }, reach + 1);
        hexes.sort_by(|a, b| self.middle(*a).distance(at).total_cmp(&self.middle(*b).distance(at)));
        hexes
    }

    pub fn hex_at(&self, at: Yards) -> Hex {
        self.nearest(at, 0)[0]
    }

    /// As many hexes as an area would fill, which are those that it covers most of.
    fn covered_by(&self, corners: &[Yards]) -> Vec<Hex> {
        let step = self.yards / SAMPLES;
        let last = self.middle(self.grid.last);
        let samples = |ends: [f64; 2], length: fn(&Yards) -> f64| {
            let low = corners.iter().map(length).fold(f64::MAX, f64::min).max(ends[0] - self.yards);
            let high =
                corners.iter().map(length).fold(f64::MIN, f64::max).min(ends[1] + self.yards);
            (0..((high - low) / step).ceil() as i64)
                .map(move |count| low + (count as f64 + 0.5) * step)
        };
        let mut counts = BTreeMap::<Hex, f64>::new();
        for east in samples([self.origin.0, last.0], |it| it.0) {
            let points =
                samples([last.1, self.origin.1], |it| it.1).map(|north| Yards(east, north));
            points
                .filter(|point| point.is_inside(corners))
                .for_each(|it| *counts.entry(self.hex_at(it)).or_default() += 1.0);
        }
        let filled = counts.values().sum::<f64>() / (COLUMN * SAMPLES * SAMPLES);
        let mut hexes = Vec::from_iter(counts);
        hexes.sort_by(|a, b| b.1.total_cmp(&a.1));
        hexes.into_iter().take(filled.round() as usize).map(|(hex, _)| hex).collect()
    }

    /// The hexes that a line passes through, in order.
    fn passed_by(&self, line: &[Yards]) -> Vec<Hex> {
        let legs = line.windows(2).flat_map(|leg| {
            let steps = (leg[0].distance(leg[1]) / self.yards * SAMPLES)
                .ceil()
                .clamp(1.0, MOST_ACROSS * SAMPLES);
            let way = leg[1].plus(leg[0], -1.0);
            (0..=steps as i64).map(move |step| self.hex_at(leg[0].plus(way, step as f64 / steps)))
        });
        let mut hexes = Vec::<Hex>::new();
        for hex in legs {
            if hexes.last() == Some(&hex) {
                continue;
            }
            // A line along the edge of a column would zigzag, and be twice as long.
            let cuts_a_corner =
                hexes.len() > 1 && self.grid.distance(hexes[hexes.len() - 2], hex) == 1;
            hexes.truncate(hexes.len() - usize::from(cuts_a_corner));
            hexes.push(hex);
        }
        hexes
    }

    /// The sides of each two neighbours that have a line between their middles.
    fn sides_along(&self, line: &[Yards]) -> Vec<[Hex; 2]> {
        let is_left = |from: Yards, to: Yards, it: Yards| {
            (to.0 - from.0) * (it.1 - from.1) > (to.1 - from.1) * (it.0 - from.0)
        };
        let is_parted = |side: &[Hex; 2]| {
            let [a, b] = side.map(|hex| self.middle(hex));
            let parts = |leg: &&[Yards]| {
                is_left(leg[0], leg[1], a) != is_left(leg[0], leg[1], b)
                    && is_left(a, b, leg[0]) != is_left(a, b, leg[1])
            };
            line.windows(2).filter(parts).count() % 2 == 1
        };
        self.grid
            .sides()
            .filter(|side| side.iter().all(|&hex| self.grid.contains(hex)))
            .filter(is_parted)
            .collect()
    }
}

fn listed(things: impl IntoIterator<Item = String>, word: &str) -> Result<String, &'static str> {
    let things = Vec::from_iter(things);
    if things.is_empty() {
        Err("too small to show on its hexes")
    } else {
        Ok(format!("{word} {}", things.join(", ")))
    }
}

/// `yards` are those across a hex.
pub fn lay(battle: &Battle, game: &Game, yards: f64, notes: &mut Notes) -> (Field, Ground) {
    let board = Board::over(battle.size, yards);
    let between =
        |sides: &[[Hex; 2]]| listed(sides.iter().map(|[a, b]| format!("{a} and {b}")), "between");
    let inside = |hexes: Vec<Hex>| listed(hexes.iter().map(Hex::to_string), "in");
    let mut laid: Vec<[Hex; 2]> = Vec::new();
    let shape = |feature: &Feature, shapes: &[TerrainShape]| {
        let takes = |shape| shapes.is_empty() || shapes.contains(&shape);
        let is_a_way =
            feature.shapes.contains(&AcrossHexsides) || !(takes(AlongHexsides) || takes(InHexes));
        let is_a_crossing = is_a_way && feature.shapes.contains(&AlongHexsides);
        let points = &feature.points[..];
        if is_a_crossing && (takes(AlongHexsides) || takes(AcrossHexsides)) {
            // It goes on the nearest side that has something to cross.
            let at = Yards::mean(points.iter().map(|&point| (point, 1.0)));
            let gap = |side: &[Hex; 2]| {
                Yards::mean(side.iter().map(|&hex| (board.middle(hex), 1.0))).distance(at)
            };
            let nearest = laid
                .iter()
                .filter(|side| gap(side) < yards)
                .min_by(|a, b| gap(a).total_cmp(&gap(b)));
            between(nearest.map_or(&[], std::slice::from_ref))
                .map_err(|_| "there is nothing there to cross")
        } else if feature.is_area && takes(InHexes) {
            inside(board.covered_by(points))
        } else if feature.is_area {
            Err("it has none of that shape")
        } else if is_a_way && takes(AcrossHexsides) {
            let hexes = board.passed_by(points);
            listed(hexes.iter().filter(|_| hexes.len() > 1).map(Hex::to_string), "through")
        } else if takes(AlongHexsides) {
            let sides = board.sides_along(points);
            laid.extend(&sides);
            between(&sides)
        } else if takes(InHexes) {
            inside(board.passed_by(points))
        } else {
            Err("it has none of that shape")
        }
    };
    let extent = format!("hexes {} to {} even columns down", board.grid.first, board.grid.last);
    (Field::Hexes(board), lay_features(battle, game, extent, notes, shape))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 1,000 yards by 500, in hexes of 100: twelve columns 86.6 apart, and five rows.
    fn board() -> Board {
        Board::over(Yards(1_000.0, 500.0), 100.0)
    }

    #[test]
    fn the_middle_of_the_grid_is_that_of_the_ground() {
        let board = board();
        let middle = Yards::mean(board.grid.hexes().map(|hex| (board.middle(hex), 1.0)));
        assert_eq!(board.grid.last, Hex { column: 12, row: 5 });
        assert!(middle.distance(Yards(500.0, 250.0)) < 1e-6);
        assert!(
            board
                .grid
                .hexes()
                .all(|hex| board.hex_at(board.middle(hex).plus(Yards(30.0, 30.0), 1.0)) == hex)
        );
    }

    /// A hex of 100 yards is 8,660 square yards, so 260 by 200 yards is six of them.
    #[test]
    fn an_area_gets_as_many_hexes_as_it_would_fill() {
        let corners =
            [Yards(300.0, 100.0), Yards(560.0, 100.0), Yards(560.0, 300.0), Yards(300.0, 300.0)];
        assert_eq!(board().covered_by(&corners).len(), 6);
    }

    #[test]
    fn a_road_between_two_columns_is_no_longer_than_one_down_the_middle_of_a_column() {
        assert!(board().passed_by(&[Yards(500.0, 0.0), Yards(500.0, 500.0)]).len() <= 6);
    }

    /// Between two columns of five hexes there are nine sides.
    #[test]
    fn a_river_from_edge_to_edge_has_no_gap() {
        let sides =
            board().sides_along(&[Yards(500.0, 0.0), Yards(510.0, 240.0), Yards(495.0, 500.0)]);
        assert_eq!(sides.len(), 9);
        assert!(sides.iter().all(|[west, east]| (west.column, east.column) == (6, 7)));
    }
}
