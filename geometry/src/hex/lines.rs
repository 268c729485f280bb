//! Straight lines on a hex map: chains of hexes, the hexsides beside one, and lines of sight.

use super::{Grid, Hex, Spot};
use crate::limits::CHAIN_HEXES;
use crate::{Error, Result};

/// The corners of a hex, clockwise from the west end of its north side, in thirds of a column and
/// steps of the lattice. So each side runs from the corner of its own number to the next.
const CORNERS: [Spot; 6] = [(-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0)];

fn cross(a: Spot, b: Spot) -> i64 {
    a.0 * b.1 - a.1 * b.0
}

/// A step east is the root of three times as long as a step south.
fn dot(a: Spot, b: Spot) -> i64 {
    3 * a.0 * b.0 + a.1 * b.1
}

impl Grid {
    /// Straight from each hex to the next. Of two that are equally near the line, it takes one that
    /// is on the map, and then the lower number.
    pub fn chain(&self, through: &[Hex]) -> Result<Vec<Hex>> {
        let mut chain = Vec::from_iter(through.first().copied());
        for leg in through.windows(2) {
            self.cell(leg[0]).and(self.cell(leg[1]))?;
            chain.extend(self.leg(leg[0], leg[1]));
            if chain.len() > CHAIN_HEXES {
                return Err(Error::too_large("This list", CHAIN_HEXES, "items"));
            }
        }
        Ok(chain)
    }

    /// The hexes after `from`, as far as `to`.
    fn leg(&self, from: Hex, to: Hex) -> impl Iterator<Item = Hex> {
        let line = self.offset(from, to);
        let onwards = move |&here: &Hex| {
            let nearer = (0..6)
                .map(|direction| self.step(here, direction))
                .filter(|&next| self.distance(next, to) < self.distance(here, to));
            nearer.min_by_key(|&next| {
                (!self.contains(next), cross(line, self.offset(from, next)).abs(), next)
            })
        };
        std::iter::successors(Some(from), onwards).skip(1)
    }

    /// The unbroken run of hexsides on one hand of a chain, each as a hex of it and the one beyond.
    pub fn beside(&self, chain: &[Hex], on_the_right: bool) -> Result<Vec<[Hex; 2]>> {
        let mut sides = Vec::new();
        for (at, &hex) in chain.iter().enumerate() {
            let towards = |other: Option<&Hex>| self.direction(hex, *other?);
            let (ahead, behind) = match (towards(chain.get(at + 1)), towards(chain[..at].last())) {
                (Some(ahead), behind) => (ahead, behind.unwrap_or(ahead + 3)),
                (None, Some(behind)) => (behind + 3, behind),
                (None, None) => {
                    let message = "A bank needs at least two different hexes".into();
                    return Err(Error::invalid("bad-map", message, None));
                }
            };
            let (first, last) = if on_the_right { (ahead, behind) } else { (behind, ahead) };
            let beyond = (first + 1..)
                .take_while(|direction| direction % 6 != last % 6)
                .map(|direction| self.step(hex, direction));
            // On the inside of a sharp bend, the chain is its own neighbour.
            let near = &chain[at.saturating_sub(2)..chain.len().min(at + 3)];
            sides.extend(
                beyond
                    .filter(|&other| self.contains(other) && !near.contains(&other))
                    .map(|other| [hex, other]),
            );
        }
        Ok(sides)
    }

    /// The hexes of the map that the line between two centres goes through, besides those two; and
    /// the pairs whose shared side it runs along. Touching a corner counts for nothing.
    pub fn passed(&self, from: Hex, to: Hex) -> Result<Vec<Vec<Hex>>> {
        let line = self.offset(from, to);
        let chain = self.chain(&[from, to])?;
        let mut near: Vec<Hex> = chain.iter().flat_map(|&hex| self.neighbours(hex)).collect();
        near.sort_unstable();
        near.dedup();
        let passed = near.into_iter().filter_map(|hex| {
            let centre = self.offset(from, hex);
            (1..dot(line, line)).contains(&dot(line, centre)).then_some(())?;
            let hands = CORNERS.map(|corner| {
                cross((3 * line.0, line.1), (3 * centre.0 + corner.0, centre.1 + corner.1)).signum()
            });
            match (hands.contains(&1), hands.contains(&-1)) {
                (true, true) => Some(vec![hex]),
                // Each pair is found from the hex on one hand of the line.
                (true, false) => {
                    let side =
                        (0..6).find(|&side| hands[side] == 0 && hands[(side + 1) % 6] == 0)?;
                    Some(vec![
                        hex,
                        Some(self.step(hex, side)).filter(|&other| self.contains(other))?,
                    ])
                }
                (false, _) => None,
            }
        });
        Ok(passed.collect())
    }

    /// From each hex that the line between two centres goes through to the next, the chains of hexes
    /// that a line just to its left or right would follow. Those that leave the map are left out.
    pub fn crossings(&self, from: Hex, to: Hex) -> Result<Vec<Vec<Vec<Hex>>>> {
        let line = self.offset(from, to);
        let passed = self.passed(from, to)?.into_iter().filter(|abreast| abreast.len() == 1);
        let mut entered: Vec<Hex> = passed.flatten().chain([from, to]).collect();
        entered.sort_by_key(|&hex| dot(line, self.offset(from, hex)));
        entered.dedup();
        let ways = entered.windows(2).map(|pair| {
            let (here, next) = (pair[0], pair[1]);
            let are_neighbours = self.distance(here, next) == 1;
            // The corner that three hexes share is the mean of their centres.
            let is_grazed = |&third: &Hex| {
                let hands = [here, third, next].map(|hex| cross(line, self.offset(from, hex)));
                self.distance(third, next) == 1
                    && (!are_neighbours || hands.iter().sum::<i64>() == 0)
            };
            let round = self.neighbours(here).filter(is_grazed).map(|by| vec![here, by, next]);
            are_neighbours.then(|| pair.to_vec()).into_iter().chain(round).collect::<Vec<_>>()
        });
        Ok(ways.filter(|ways| !ways.is_empty()).collect())
    }
}
