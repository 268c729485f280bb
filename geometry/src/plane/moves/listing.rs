//! A short list of the moves that are worth offering.

use super::{DEGREE, Move, Mover, NO_LIMIT};
use crate::Result;
use crate::plane::angle::{HALF_TURN, QUARTER_TURN};
use crate::plane::{Footprint, turn_between};

/// Moves that end within this many micrometres of each other, facing the same way, are one option.
const ALIKE: i64 = 2500;

/// Moves that all differ, each with the target that it was made to strike, by its place in the list.
#[derive(Default)]
struct Options(Vec<(Move, Option<usize>)>);

impl Options {
    fn add(&mut self, way: Move) {
        let end = way.end().place;
        let is_alike = |(other, _): &(Move, _)| {
            let other = other.end().place;
            let offset = other.position - end.position;
            offset.x.abs().max(offset.y.abs()) < ALIKE
                && turn_between(other.facing, end.facing).abs() < DEGREE
        };
        if !self.0.iter().any(is_alike) {
            self.0.push((way, None));
        }
    }
}

/// The turns that are offered to each side.
fn fan(greatest: i64) -> Vec<i64> {
    if greatest <= 45 * DEGREE {
        return vec![greatest / 3, greatest * 2 / 3, greatest];
    }
    let usual = [20, 45, 90].map(|degrees| degrees * DEGREE);
    usual.into_iter().filter(|&angle| angle < greatest).chain([greatest]).collect()
}

impl Mover<'_> {
    /// Staying put, and then moves into contact with the `targets`, toward the `goals`, along roads, ahead,
    /// by turns, and at each slant that is allowed. With each is the target that it strikes, by its place.
    pub fn options(
        &mut self,
        goals: &[Footprint],
        targets: &[Footprint],
    ) -> Result<Vec<(Move, Option<usize>)>> {
        let mut options = Options(Vec::with_capacity(32));
        options.add(self.staying_put());
        for (at, target) in targets.iter().enumerate() {
            self.effort.spend(1)?;
            let way = self.into_contact(target)?.filter(Move::has_legs);
            options.0.extend(way.map(|way| (way, Some(at))));
        }
        for goal in goals {
            self.effort.spend(options.0.len())?;
            options.add(self.toward(goal)?);
        }
        if self.least_cost < 1.0 {
            for bends in self.ways_by_road() {
                self.effort.spend(options.0.len())?;
                self.add_shares(&mut options, 2, |mover, limit| {
                    let mut way = mover.staying_put();
                    mover.follow(&mut way, &bends, limit)?;
                    mover.settled(way)
                })?;
            }
        }
        self.add_shares(&mut options, 4, |mover, limit| mover.ahead(0, 0, Some(limit)))?;
        for angle in fan(self.handling.greatest_turn) {
            for angle in [angle, -angle] {
                let mut way = self.staying_put();
                if self.turn(&mut way, angle)? != 0 {
                    let on_the_spot = way.clone();
                    self.go(&mut way, 0, NO_LIMIT)?;
                    options.add(self.settled(way)?);
                    options.add(self.settled(on_the_spot)?);
                }
            }
        }
        let oblique = self.handling.greatest_oblique;
        for slant in [oblique, -oblique, QUARTER_TURN, -QUARTER_TURN, HALF_TURN] {
            if slant != 0 {
                self.add_shares(&mut options, 2, |mover, limit| {
                    mover.ahead(0, slant, Some(limit))
                })?;
            }
        }
        Ok(options.0)
    }

    /// Adds the longest move of some kind, and those that go equal `shares` of its length.
    fn add_shares(
        &mut self,
        options: &mut Options,
        shares: i64,
        way_of: impl Fn(&mut Self, i64) -> Result<Move>,
    ) -> Result<()> {
        let longest = way_of(self, NO_LIMIT)?;
        let length = longest.end().length;
        if length > 0 {
            options.add(longest);
            for share in (1..shares).rev() {
                options.add(way_of(self, length * share / shares)?);
            }
        }
        Ok(())
    }
}
