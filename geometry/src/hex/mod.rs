//! Geometry on a hex map, all of it in whole numbers.
//!
//! The work is done on a lattice where a column is one step east and a row two steps south, so that
//! a column that is half a hex down is one step south, and no formula cares which columns those are.

mod lines;
mod moves;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use moves::{Allowance, CostsTo, Route, Step};

use crate::{Error, Result};

/// One hex of a map, by its column and row. Hexes sort as their numbers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Hex {
    pub column: i64,
    pub row: i64,
}

const ROWS: i64 = 1000;

impl Hex {
    pub fn new(column: i64, row: i64) -> Result<Self> {
        if [column, row].iter().all(|number| (0..ROWS).contains(number)) {
            return Ok(Self { column, row });
        }
        let message = format!("No hex is in column {column} and row {row}");
        Err(Error::invalid("bad-hex", message, Some("Both run from 0 to 999.".into())))
    }

    /// From its number as it is printed.
    pub fn parse(digits: &str) -> Result<Self> {
        let halves =
            digits.split_at_checked(digits.len() / 2).filter(|_| matches!(digits.len(), 4 | 6));
        match halves.and_then(|(column, row)| column.parse().ok().zip(row.parse().ok())) {
            Some((column, row)) => Self::new(column, row),
            None => Err(Error::invalid(
                "bad-hex",
                "The number of a hex has four digits, or six on a large map".into(),
                Some("Keep any zeros, as in `0304` for column 3 and row 4.".into()),
            )),
        }
    }

    #[inline]
    pub fn from_number(number: i64) -> Self {
        Self { column: number.div_euclid(ROWS), row: number.rem_euclid(ROWS) }
    }

    /// Its number on a large map: three digits for the column, and three for the row.
    #[inline]
    pub fn number(self) -> i64 {
        self.column * ROWS + self.row
    }

    /// The rectangle that has this and `other` for corners, in order.
    pub fn block(self, other: Hex) -> impl Iterator<Item = Hex> {
        let rows = self.row.min(other.row)..=self.row.max(other.row);
        let columns = self.column.min(other.column)..=self.column.max(other.column);
        columns.flat_map(move |column| rows.clone().map(move |row| Hex { column, row }))
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = if self.column < 100 && self.row < 100 { 2 } else { 3 };
        write!(f, "{:0width$}{:0width$}", self.column, self.row)
    }
}

/// A place on the lattice.
type Spot = (i64, i64);

/// To each neighbour, clockwise from north.
const STEPS: [Spot; 6] = [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)];

/// The directions of the sides that are listed under a hex: those with a higher number beyond them.
const OWN_SIDES: std::ops::RangeInclusive<usize> = 1..=3;

/// The extent of a hex map, and which of its columns are set half a hex south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    /// The north-west and south-east corners.
    pub first: Hex,
    pub last: Hex,
    pub odd_columns_down: bool,
}

impl Grid {
    pub fn hexes(&self) -> impl Iterator<Item = Hex> + use<> {
        self.first.block(self.last)
    }

    #[inline]
    pub fn contains(&self, hex: Hex) -> bool {
        (self.first.column..=self.last.column).contains(&hex.column)
            && (self.first.row..=self.last.row).contains(&hex.row)
    }

    /// Whether a column is half a hex south of those beside it.
    #[inline]
    pub fn is_down(&self, column: i64) -> bool {
        (column & 1 == 1) == self.odd_columns_down
    }

    #[inline]
    fn spot(&self, hex: Hex) -> Spot {
        (hex.column, 2 * hex.row + i64::from(self.is_down(hex.column)))
    }

    #[inline]
    fn offset(&self, from: Hex, to: Hex) -> Spot {
        let (from, to) = (self.spot(from), self.spot(to));
        (to.0 - from.0, to.1 - from.1)
    }

    /// The next hex in one of the six directions, on the map or not.
    #[inline]
    pub fn step(&self, hex: Hex, direction: usize) -> Hex {
        let ((column, south), step) = (self.spot(hex), STEPS[direction % 6]);
        Hex { column: column + step.0, row: (south + step.1).div_euclid(2) }
    }

    fn direction(&self, from: Hex, to: Hex) -> Option<usize> {
        let offset = self.offset(from, to);
        STEPS.iter().position(|&step| step == offset)
    }

    #[inline]
    pub fn neighbours(&self, hex: Hex) -> impl Iterator<Item = Hex> {
        (0..6).map(move |direction| self.step(hex, direction)).filter(|&next| self.contains(next))
    }

    #[inline]
    pub fn distance(&self, a: Hex, b: Hex) -> i64 {
        let (east, south) = self.offset(a, b);
        east.abs() + (south.abs() - east.abs()).max(0) / 2
    }

    pub fn within(&self, centre: Hex, distance: i64) -> Vec<Hex> {
        let reach = distance.clamp(0, 2 * ROWS);
        let corner = |by: i64| Hex {
            column: (centre.column + by).clamp(self.first.column, self.last.column),
            row: (centre.row + by).clamp(self.first.row, self.last.row),
        };
        corner(-reach)
            .block(corner(reach))
            .filter(|&hex| self.distance(centre, hex) <= distance)
            .collect()
    }

    /// In thousandths of a degree. A hex is north of itself.
    pub fn bearing(&self, from: Hex, to: Hex) -> i64 {
        let (east, south) = self.offset(from, to);
        let radians = libm::atan2(east as f64 * libm::sqrt(3.0), (-south) as f64);
        (libm::round(radians * (180_000.0 / std::f64::consts::PI)) as i64).rem_euclid(360_000)
    }

    /// Its place in [`Grid::hexes`].
    #[inline]
    pub fn cell(&self, hex: Hex) -> Result<usize> {
        if self.contains(hex) { Ok(self.place(hex)) } else { Err(self.off_the_map(hex)) }
    }

    #[inline]
    fn place(&self, hex: Hex) -> usize {
        let rows = self.last.row - self.first.row + 1;
        ((hex.column - self.first.column) * rows + hex.row - self.first.row) as usize
    }

    #[cold]
    fn off_the_map(&self, hex: Hex) -> Box<Error> {
        let message =
            format!("{hex} is off the map: the hexes run from {} to {}", self.first, self.last);
        Error::invalid("off-the-map", message, None)
    }

    /// Three for each hex. Those on the edge of the map are listed too, and never have terrain.
    pub fn sides(&self) -> impl Iterator<Item = [Hex; 2]> {
        self.hexes()
            .flat_map(move |hex| OWN_SIDES.map(move |direction| [hex, self.step(hex, direction)]))
    }

    /// As [`Grid::side`], where there is no need to say why they share none.
    #[inline]
    pub fn side_between(&self, a: Hex, b: Hex) -> Option<usize> {
        let (first, other) = if a < b { (a, b) } else { (b, a) };
        let offset = self.offset(first, other);
        let own = STEPS[OWN_SIDES].iter().position(|&step| step == offset)?;
        (self.contains(first) && self.contains(other)).then(|| 3 * self.place(first) + own)
    }

    /// The place in [`Grid::sides`] of the one that two hexes share.
    pub fn side(&self, a: Hex, b: Hex) -> Result<usize> {
        self.cell(a)?;
        self.cell(b)?;
        match self.side_between(a, b) {
            Some(side) => Ok(side),
            None => {
                let neighbours: Vec<String> =
                    self.neighbours(a).map(|hex| hex.to_string()).collect();
                let message = format!("{a} and {b} do not share a side");
                let help = format!(
                    "Next to {a} are {}. If your map differs, check which columns are down.",
                    neighbours.join(", ")
                );
                Err(Error::invalid("not-neighbours", message, Some(help)))
            }
        }
    }
}
