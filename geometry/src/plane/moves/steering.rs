//! Following a route, by the turns that a unit can make.

use super::retrace::angle_turned;
use super::route::{BARRED, Goal, Route};
use super::{DEGREE, HAIR, INCH, Move, Mover, NO_LIMIT, Neighbour, Pivot, Presence, reach};
use crate::plane::angle::{HALF_TURN, QUARTER_TURN, direction, heading, radians};
use crate::plane::rectangle::Rectangle;
use crate::plane::vector::{Vector, whole};
use crate::plane::{CONTACT, Footprint, Point, turn_between};
use crate::{Result, limits};

/// A line does not trouble to wheel for a distant point that is less than this off its front.
const NEAR_ENOUGH: i64 = 2 * DEGREE;

/// How much nearer to its goal a move must get than a simpler one, to be taken in its place.
const WORTHWHILE: i64 = INCH / 10;

/// The turn from a facing to the direction of an offset.
pub(super) fn angle_to(facing: i64, offset: Vector) -> i64 {
    turn_between(facing, whole(direction(offset)))
}

/// How far a footprint goes, at an angle to its facing, before it is as near to a point as it gets.
pub(super) fn abreast(place: &Footprint, slant: i64, point: Point) -> i64 {
    whole((point - place.position).vector().dot(heading(place.facing + slant)))
}

pub(super) fn is_at(way: &Move, point: Point) -> bool {
    way.end().place.position.distance(point) <= CONTACT
}

impl Mover<'_> {
    /// The turn that puts a point straight ahead of the middle of its front. There is none if the point
    /// is inside the circle of a wheel.
    pub(super) fn aim(&self, place: &Footprint, point: Point) -> Option<i64> {
        let forward = heading(place.facing);
        let offset = (point - place.position).vector();
        if offset.cross(forward).abs() < 5.0 && offset.dot(forward) > -5.0 {
            return Some(0);
        }
        match self.handling.pivot {
            Pivot::Head => Some(angle_to(place.facing, offset)),
            Pivot::Centre => {
                Some(angle_to(place.facing, point.vector() - Rectangle::of(place).centre))
            }
            Pivot::FrontCorner => {
                let hand = if offset.cross(forward) >= 0.0 { 1.0 } else { -1.0 };
                let radius = place.width as f64 / 2.0;
                let from_pivot = offset - forward.right() * (hand * radius);
                let tangent = (from_pivot.dot(from_pivot) - radius * radius).sqrt();
                let way_on = from_pivot * tangent + from_pivot.right() * (hand * radius);
                let angle = (tangent >= 0.0).then(|| angle_to(place.facing, way_on))?;
                // A wheel of more than half a turn is made over several moves.
                Some(if angle as f64 * hand < 0.0 { hand as i64 * HALF_TURN } else { angle })
            }
        }
    }

    /// How far before the first of some `bends` a wheel must begin, to come out on the line to the second.
    fn lead_in(&self, from: Point, bends: &[Point]) -> i64 {
        let (Pivot::FrontCorner, &[bend, next, ..]) = (self.handling.pivot, bends) else {
            return 0;
        };
        let (before, after) = ((bend - from).vector().unit(), (next - bend).vector().unit());
        let half_tangent = (after - before).length() / (after + before).length();
        whole(self.start.width as f64 / 2.0 * half_tangent.min(2.0))
    }

    /// Leaves out the bends that it is time to wheel for already.
    fn bends_ahead<'b>(&self, from: Point, mut bends: &'b [Point]) -> &'b [Point] {
        while bends.len() > 1 && from.distance(bends[0]) <= self.lead_in(from, bends) + WORTHWHILE {
            bends = &bends[1..];
        }
        bends
    }

    /// Goes from bend to bend, for no more than `limit` in all. Says whether it could face each that it
    /// set out for.
    pub(super) fn follow(
        &mut self,
        way: &mut Move,
        mut bends: &[Point],
        limit: i64,
    ) -> Result<bool> {
        for _ in 0..limits::ROUTE_WAYPOINTS {
            let last = way.end();
            let ahead = self.bends_ahead(last.place.position, bends);
            let Some((&bend, rest)) = ahead.split_first() else { break };
            bends = rest;
            if last.length >= limit || (last.length > 0 && last.cost >= self.allowance) {
                break;
            }
            let Some(angle) = self.aim(&last.place, bend) else { continue };
            let turned = self.turn(way, angle)?;
            if turned == 0 && angle != 0 && last.length > 0 {
                return Ok(false);
            }
            let place = way.end().place;
            let wanted = abreast(&place, 0, bend) - self.lead_in(place.position, ahead);
            let gone = self.go(way, 0, wanted.min(limit - last.length))?;
            if turned != angle || gone < wanted {
                return Ok(turned == angle);
            }
        }
        Ok(true)
    }

    /// The move that leaves least of the best route to the centre of `place`.
    pub fn toward(&mut self, place: &Footprint) -> Result<Move> {
        let goal = self.goal(place, false);
        let way = self.steer(&goal)?;
        let is_near = |it: &&Neighbour| self.start.may_be_within(&it.place, INCH);
        let mut near = self.neighbours.iter().filter(is_near);
        if way.has_legs() || !near.any(|it| it.presence == Presence::Passable) {
            return Ok(way);
        }
        // Its move may be too short to get it through a friend.
        let goal = self.goal(place, true);
        self.steer(&goal)
    }

    fn steer(&mut self, goal: &Goal) -> Result<Move> {
        let start = self.start;
        if start.position.distance(goal.point) <= CONTACT {
            return Ok(self.staying_put());
        }
        let route = self.route(&start, goal)?;
        let points = route.points();
        let bends = self.bends_ahead(start.position, &points);
        let (first, reach) = (bends[0], reach(self.allowance, route.least_cost));
        let is_distant =
            start.position.distance(first) > reach + self.lead_in(start.position, bends);
        let off = angle_to(start.facing, (first - start.position).vector());
        if is_distant && off.abs() < NEAR_ENOUGH && self.handling.pivot == Pivot::FrontCorner {
            let straight = self.ahead(0, 0, None)?;
            if straight.has_legs() && straight.end().cost == self.allowance {
                return Ok(straight);
            }
        }
        let mut direct = self.staying_put();
        let is_true = self.follow(&mut direct, bends, NO_LIMIT)?;
        let direct = self.settled(direct)?;
        let turning: i64 = (direct.stages().windows(2))
            .filter(|leg| leg[0].length == leg[1].length)
            .map(|leg| leg[1].cost - leg[0].cost)
            .sum();
        let is_simple = turning == 0 || (is_distant && turning <= self.allowance / 3);
        let is_unhindered = is_true && is_simple && direct.end().cost == self.allowance;
        if is_at(&direct, goal.point) || (is_unhindered && direct.has_legs()) {
            return Ok(self.arrived(direct, goal.point));
        }

        let here = self.still_to_go(&start, goal, &route, f64::INFINITY)?;
        let ways = self.alternatives(direct, bends)?;
        if let Some(way) = self.best_of(ways, goal, &route, here - HAIR as f64)? {
            return Ok(way);
        }
        let is_far = start.position.distance(goal.point)
            > self.allowance + start.width + self.handling.keep_off;
        let must_wait = points.len() == 1 && Self::is_blocked(goal, &start, goal.point);
        if !is_far || route.price >= BARRED || must_wait {
            return Ok(self.staying_put());
        }
        // The way is open, but it is too near to something to turn on to it, and must come round again.
        let mut ways = Vec::new();
        for angle in [QUARTER_TURN, -QUARTER_TURN, HALF_TURN] {
            ways.push(self.ahead(angle, 0, None)?);
            ways.push(self.ahead(0, angle, Some(start.width.max(INCH)))?);
        }
        ways.retain(|way| way.end().length > WORTHWHILE);
        Ok(self.best_of(ways, goal, &route, BARRED)?.unwrap_or_else(|| self.staying_put()))
    }

    /// The move that leaves least to go, if that is less than `to_beat`.
    fn best_of(
        &mut self,
        ways: Vec<Move>,
        goal: &Goal,
        route: &Route,
        mut to_beat: f64,
    ) -> Result<Option<Move>> {
        let mut best = None;
        for way in ways {
            let left = self.still_to_go(&way.end().place, goal, route, to_beat)?;
            if left < to_beat {
                (best, to_beat) = (Some(way), left - WORTHWHILE as f64);
            }
        }
        Ok(best)
    }

    /// The `direct` move along some bends, and others that lead that way, with the simplest first.
    fn alternatives(&mut self, direct: Move, bends: &[Point]) -> Result<Vec<Move>> {
        let (start, first) = (self.start, bends[0]);
        let off = angle_to(start.facing, (first - start.position).vector());
        let oblique = self.handling.greatest_oblique;
        let near =
            |slant: i64| turn_between(0, slant + turn_between(slant, off).clamp(-oblique, oblique));
        let mut slants = vec![0, near(0), near(off.signum() * QUARTER_TURN), near(HALF_TURN)];
        slants.dedup();
        let mut ways = Vec::new();
        for slant in slants {
            ways.push(self.ahead(0, slant, Some(abreast(&start, slant, first)))?);
            if bends.len() > 1 {
                ways.push(self.ahead(0, slant, None)?);
            }
        }
        let (turn, length) = (self.aim(&start, first).unwrap_or(off), direct.end().length);
        ways.extend([direct, self.ahead(turn, 0, Some(0))?]);
        if bends.len() > 1 {
            ways.push(self.ahead(turn, 0, None)?);
            ways.push(self.ahead(turn, 0, Some(length / 2))?);
            ways.push(self.ahead(turn / 2, 0, None)?);
        }
        ways.retain(Move::has_legs);
        ways.dedup_by_key(|way| way.end().place);
        Ok(ways)
    }

    /// The price of turning on to a route from a place and finishing it, or else at least `to_beat`.
    fn still_to_go(
        &mut self,
        place: &Footprint,
        goal: &Goal,
        route: &Route,
        to_beat: f64,
    ) -> Result<f64> {
        if place.position.distance(goal.point) <= CONTACT {
            return Ok(0.0);
        }
        let (least, is_cut_off) = self.joining(place, goal, route, to_beat)?;
        if !is_cut_off || least < to_beat.min(BARRED) || route.price >= BARRED {
            return Ok(least);
        }
        // A corner has come between the place and this route, so it needs one of its own.
        let own = self.route(place, goal)?;
        Ok(self.joining(place, goal, &own, least)?.0)
    }

    /// Likewise by going straight to a bend of the route. Says too whether the nearest that was tried is
    /// behind barred ground.
    fn joining(
        &mut self,
        place: &Footprint,
        goal: &Goal,
        route: &Route,
        to_beat: f64,
    ) -> Result<(f64, bool)> {
        let (mut least, mut is_cut_off) = (to_beat, false);
        let (points, mut later_turns) = (route.points(), 0.0);
        for (at, bend) in route.bends.iter().enumerate().rev() {
            let onward = &points[at..];
            later_turns += self.cornering(bend.point, &onward[1..]);
            let (turned, turning) = self.turn_for(place, bend.point);
            let room = turned.position.distance(bend.point) - self.lead_in(turned.position, onward);
            let is_too_late = room < -WORTHWHILE || self.aim(place, bend.point).is_none();
            if bend.point != goal.point && (is_too_late || bend.point == place.position) {
                continue;
            }
            let besides =
                turning + self.cornering(turned.position, onward) + bend.rest + later_turns;
            if besides + turned.position.distance(bend.point) as f64 * route.least_cost < least {
                let price = self.price(goal, &turned, (turned.position, bend.point))?;
                is_cut_off = price >= BARRED;
                if besides + price < least {
                    let is_barred = self.wheels_into_barrier(place, &turned)?;
                    let is_jammed =
                        !goal.is_beside(place) && !self.has_room_to_face(place, bend.point);
                    // A unit may get out of the way in a move or so, and a river never will.
                    let jam = if is_barred {
                        BARRED / 2.0
                    } else {
                        (self.allowance * i64::from(is_jammed)) as f64
                    };
                    least = least.min(besides + price + jam);
                }
            }
        }
        Ok((least, is_cut_off))
    }

    /// What a turn is reckoned to cost. A free one counts for something too, so that a unit which can do
    /// nothing else faces the right way.
    fn weight_of_turn(&self, angle: i64) -> f64 {
        let share = if self.handling.pivot == Pivot::FrontCorner { 1.0 } else { 0.5 };
        share * self.start.width.max(INCH) as f64 * radians(angle.abs())
    }

    /// What the turn at the first of some `bends` adds to a price. A wheel cuts the corner.
    fn cornering(&self, from: Point, bends: &[Point]) -> f64 {
        let &[bend, next, ..] = bends else { return 0.0 };
        let angle = angle_to(whole(direction((bend - from).vector())), (next - bend).vector());
        self.weight_of_turn(angle) - 2.0 * self.lead_in(from, bends) as f64
    }

    /// Where it would be after turning to face a point, and the weight of that turn.
    fn turn_for(&self, place: &Footprint, point: Point) -> (Footprint, f64) {
        let is_wheeled = self.handling.pivot == Pivot::FrontCorner;
        match is_wheeled.then(|| self.aim(place, point)).flatten() {
            Some(angle) => (place.wheeled(angle), self.weight_of_turn(angle)),
            None => (
                *place,
                self.weight_of_turn(angle_to(place.facing, (point - place.position).vector())),
            ),
        }
    }

    fn has_room_to_face(&mut self, place: &Footprint, point: Point) -> bool {
        let angle = self.aim(place, point).filter(|angle| angle.abs() >= NEAR_ENOUGH);
        angle.is_none_or(|angle| self.has_room_to_turn(&self.turned(place, angle)))
    }

    fn wheels_into_barrier(&mut self, place: &Footprint, turned: &Footprint) -> Result<bool> {
        if place.position.distance(turned.position) <= WORTHWHILE {
            return Ok(false);
        }
        // An arc bulges beyond its chords, so these are taken from one that begins a little later.
        let (later, angle) = (place.shifted(INCH / 5, 0), angle_turned(place, turned));
        let [early, late] = [1, 2].map(|thirds| later.wheeled(angle * thirds / 3).position);
        let mut is_barred = false;
        for (from, to) in [(place.position, early), (early, late), (late, turned.position)] {
            let length = from.distance(to);
            is_barred |=
                self.ground.prices((from, to), &mut self.effort)?.unbarred(length) < length;
        }
        Ok(is_barred)
    }
}
