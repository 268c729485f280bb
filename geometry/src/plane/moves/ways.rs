//! Single moves with a purpose: to a point, into an enemy, or away from one.

use super::steering::{abreast, angle_to, is_at};
use super::{DEGREE, HAIR, Move, Mover, NO_LIMIT, reach};
use crate::Result;
use crate::plane::angle::{HALF_TURN, QUARTER_TURN, heading};
use crate::plane::rectangle::Rectangle;
use crate::plane::vector::{Vector, whole};
use crate::plane::{Footprint, Point, in_arc, turn_between};

fn cheapest(ways: impl IntoIterator<Item = Move>) -> Option<Move> {
    ways.into_iter().min_by_key(|way| way.end().cost)
}

impl Mover<'_> {
    /// As much of a `turn` as it can make, and then straight on at a `slant` for up to `limit`.
    pub fn ahead(&mut self, turn: i64, slant: i64, limit: Option<i64>) -> Result<Move> {
        let mut way = self.staying_put();
        self.turn(&mut way, turn)?;
        self.go(&mut way, slant, limit.unwrap_or(NO_LIMIT))?;
        self.settled(way)
    }

    /// Takes the rounding of its angles out of a move that ends at a point.
    pub(super) fn arrived(&mut self, mut way: Move, point: Point) -> Move {
        let exact = Footprint { position: point, ..way.end().place };
        if way.has_legs() && is_at(&way, point) && self.may_stand_at(&exact) {
            let last = way.stages.len() - 1;
            way.stages[last].place = exact;
        }
        way
    }

    /// The cheapest move that is found which ends with the middle of its front at a point, and with a
    /// `facing` if one is given.
    pub fn to(&mut self, point: Point, facing: Option<i64>) -> Result<Option<Move>> {
        let start = self.start;
        if start.position.distance(point)
            > self.handling.range(&start, self.allowance, self.ground.chart)
        {
            return Ok(None);
        }
        let offset = (point - start.position).vector();
        let slant = angle_to(start.facing, offset);
        let mut ways = vec![self.staying_put()];
        // A point that is named to a hair may be a shade off the only line that is allowed.
        for slant in
            [turn_between(0, whole(slant as f64 / QUARTER_TURN as f64) * QUARTER_TURN), slant]
        {
            ways.push(self.ahead(0, slant, Some(abreast(&start, slant, point)))?);
        }
        let goal = self.goal(&Footprint { position: point, ..Footprint::default() }, false);
        let route = self.route(&start, &goal)?.points();
        for bends in [&[point], &route[..]] {
            let mut way = self.staying_put();
            if let Some(facing) = facing {
                self.follow(&mut way, &bends[..bends.len() - 1], NO_LIMIT)?;
                ways.extend(self.line_up(&way, point, facing)?);
            } else {
                self.follow(&mut way, bends, NO_LIMIT)?;
                ways.push(way);
            }
        }
        if facing.is_none() {
            // One that turns only once may have to go forward first, past something at its side.
            for share in [1, 2, 3] {
                let mut way = self.staying_put();
                self.go(&mut way, 0, abreast(&start, 0, point) * share / 4)?;
                self.follow(&mut way, &[point], NO_LIMIT)?;
                ways.push(way);
            }
        }
        ways.retain(|way| {
            let end = way.end().place;
            is_at(way, point)
                && facing.is_none_or(|facing| end.facing == facing)
                && (!way.has_legs() || self.may_stand_at(&end))
        });
        Ok(cheapest(ways).map(|way| self.arrived(way, point)))
    }

    /// Ways to go on to a point and face a direction there: by one turn on the way, or one at each end.
    fn line_up(&mut self, way: &Move, point: Point, facing: i64) -> Result<[Move; 2]> {
        let place = way.end().place;
        let (mut once, mut twice) = (way.clone(), way.clone());
        let angle = turn_between(place.facing, facing);
        let (before, after) = (heading(place.facing), heading(facing));
        let rest = (point - self.turned(&place, angle).position).vector();
        let sine = before.cross(after);
        let first = if sine == 0.0 { rest.dot(before) } else { rest.cross(after) / sine };
        self.go(&mut once, 0, whole(first))?;
        self.turn(&mut once, angle)?;
        let last = abreast(&once.end().place, 0, point);
        self.go(&mut once, 0, last)?;

        // Where the last turn must begin depends on its angle, which depends on where it begins.
        let mut corner = point;
        for _ in 0..24 {
            let approach = self.turned(&place, self.aim(&place, corner).unwrap_or(0));
            let there = Footprint { position: corner, ..approach };
            corner =
                corner + point - self.turned(&there, turn_between(there.facing, facing)).position;
        }
        self.follow(&mut twice, &[corner], NO_LIMIT)?;
        let last = turn_between(twice.end().place.facing, facing);
        self.turn(&mut twice, last)?;
        Ok([once, twice])
    }

    /// Runs `search` with a target that stops the mover, and with no enemy keeping it off.
    fn closing_with<T>(&mut self, target: &Footprint, search: impl FnOnce(&mut Self) -> T) -> T {
        let enemies = std::mem::take(&mut self.enemies);
        self.obstacles.insert(0, *target);
        let found = search(self);
        self.obstacles.remove(0);
        self.enemies = enemies;
        found
    }

    /// A move that ends touching the target: straight ahead if that will do, and otherwise the cheapest
    /// that is found.
    pub fn into_contact(&mut self, target: &Footprint) -> Result<Option<Move>> {
        let start = self.start;
        let furthest = reach(self.allowance, self.least_cost) + start.width + start.depth;
        if !start.may_be_within(target, furthest) || start.distance(target) > furthest {
            return Ok(None);
        }
        if start.in_contact(target) {
            return Ok(Some(self.staying_put()));
        }
        self.closing_with(target, |mover| mover.charge(target))
    }

    fn charge(&mut self, target: &Footprint) -> Result<Option<Move>> {
        let start = self.start;
        let strikes = |way: &Move| way.end().place.in_contact(target);
        let straight = self.ahead(0, 0, None)?;
        if strikes(&straight) {
            return Ok(Some(straight));
        }
        let mut ways = self.strikes_from(&self.staying_put(), target)?;
        let oblique = self.handling.greatest_oblique;
        for mark in [target.nearest_point(start.position), target.centre()] {
            let slant = angle_to(start.facing, (mark - start.position).vector());
            if oblique > 0 {
                ways.push(self.ahead(0, slant.clamp(-oblique, oblique), None)?);
            }
        }
        if !ways.iter().any(strikes) && self.handling.turns != Some(0) {
            let mut way = self.staying_put();
            if self.handling.turns == Some(1) {
                self.go(&mut way, 0, abreast(&start, 0, target.centre()) / 2)?;
            } else {
                let goal = self.goal(target, false);
                let route = self.route(&start, &goal)?.points();
                self.follow(&mut way, &route[..route.len() - 1], NO_LIMIT)?;
            }
            if way.has_legs() {
                ways = self.strikes_from(&way, target)?;
            }
        }
        Ok(cheapest(ways.into_iter().filter(strikes)))
    }

    /// Ways to go on by turning on the target's nearest point or its centre, and running at it.
    fn strikes_from(&mut self, way: &Move, target: &Footprint) -> Result<Vec<Move>> {
        let place = way.end().place;
        let mut ways = Vec::new();
        for mark in [target.nearest_point(place.position), target.centre()] {
            let off = angle_to(place.facing, (mark - place.position).vector());
            let mut way = way.clone();
            if !place.in_contact(target) {
                self.turn(&mut way, self.aim(&place, mark).unwrap_or(off))?;
            }
            if !way.end().place.in_contact(target) {
                self.go(&mut way, 0, NO_LIMIT)?;
            }
            ways.push(self.settled(way)?);
        }
        Ok(ways)
    }

    /// Up to `length` at any angle to its facing, whatever its handling.
    fn shift(&mut self, slant: i64, length: i64) -> Result<Move> {
        let mut way = self.staying_put();
        self.go_at_rate(&mut way, slant, 1.0, length)?;
        self.settled(way)
    }

    /// Straight at a target without turning, until they touch or the allowance is spent.
    pub fn after(&mut self, target: &Footprint) -> Result<Move> {
        let start = self.start;
        if start.in_contact(target) {
            return Ok(self.staying_put());
        }
        let offset = (target.nearest_point(start.position) - start.position).vector();
        let slant = if in_arc(&start, target, 0) { 0 } else { angle_to(start.facing, offset) };
        // A point would not stop it, if the mover is a point too.
        let limit =
            if target.radius() + start.radius() > 2 { NO_LIMIT } else { whole(offset.length()) };
        self.closing_with(target, |mover| mover.shift(slant, limit))
    }

    /// Directly away from a threat without turning, or up to `swerve` to one side if that gets it further.
    /// It goes past `length`, as far as its allowance, only to get clear of passable units.
    pub fn away(&mut self, threat: &Footprint, length: i64, swerve: i64) -> Result<Move> {
        let centre = self.start.centre();
        let offsets = [threat.nearest_point(centre), threat.centre()].map(|it| centre - it);
        let offset = offsets.into_iter().find(|&it| it != Point::default());
        let away = offset.map_or(HALF_TURN, |it| angle_to(self.start.facing, it.vector()));
        // Rounding must not turn straight back into a shade off it.
        let square = whole(away as f64 / QUARTER_TURN as f64) * QUARTER_TURN;
        let away = if (away - square).abs() < DEGREE / 20 { square } else { away };
        let mut best = self.staying_put();
        let turns = [0, -swerve / 2, swerve / 2, -swerve, swerve];
        for turn in &turns[..if swerve == 0 { 1 } else { turns.len() }] {
            let way = self.retire(turn_between(0, away + turn), length)?;
            if way.end().length >= length {
                return Ok(way);
            }
            if way.end().length > best.end().length + HAIR {
                best = way;
            }
        }
        Ok(best)
    }

    /// Goes `length`, and on to the first clear place if that would leave it on top of a passable unit.
    fn retire(&mut self, slant: i64, length: i64) -> Result<Move> {
        let short = self.shift(slant, length)?;
        if short.end().length >= length || self.passable.is_empty() {
            return Ok(short);
        }
        let along = heading(self.start.facing + slant);
        let mut clear = length;
        while clear <= self.allowance {
            let place = self.start.shifted_along(along, clear);
            let passable = &self.obstacles[self.solid_count()..];
            self.effort.spend(passable.len())?;
            let Some(friend) = passable.iter().find(|it| place.overlaps(it)) else {
                let long = self.shift(slant, clear)?;
                return Ok(if long.end().length >= length { long } else { short });
            };
            clear += way_out(&Rectangle::of(&place), along, &Rectangle::of(friend)).max(1);
        }
        Ok(short)
    }
}

/// How far a rectangle must go along a unit vector to be out of one that it overlaps.
fn way_out(shape: &Rectangle, along: Vector, other: &Rectangle) -> i64 {
    let exits = shape.separating_axes(other).map(|axis| {
        let axis = if along.dot(axis) < 0.0 { -axis } else { axis };
        let depth = (other.centre - shape.centre).dot(axis) + shape.reach(axis) + other.reach(axis);
        depth / along.dot(axis).abs()
    });
    whole(exits.into_iter().fold(NO_LIMIT as f64, f64::min))
}
