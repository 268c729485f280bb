//! Adding a turn or a straight leg to a move, as far as the ground and the other units allow.

use super::going::{Ground, Profile, least_cost};
use super::keep_off::KeepOff;
use super::{DEGREE, HAIR, Handling, INCH, Move, Neighbour, Pivot, Presence, Stage, reach};
use crate::Result;
use crate::plane::angle::{QUARTER_TURN, compass, heading};
use crate::plane::vector::{Vector, whole};
use crate::plane::{Effort, Footprint, Point, Room, TerrainId, slide, swing};

/// The path of a wheel is priced in straight pieces of at most this angle.
const ARC_PIECE: i64 = 30 * DEGREE;

/// A unit that is about to move, with all that bears on where it can go.
#[derive(Debug)]
pub struct Mover<'a> {
    pub(super) start: Footprint,
    pub(super) allowance: i64,
    pub(super) handling: Handling,
    pub(super) ground: Ground<'a>,
    pub(super) table: Option<Point>,
    pub(super) neighbours: &'a [Neighbour],
    /// What it cannot stop on: the solid units, and after them the `passable`.
    pub(super) obstacles: Vec<Footprint>,
    /// The places among the neighbours of those that it may pass through.
    pub(super) passable: Vec<usize>,
    pub(super) enemies: Vec<KeepOff>,
    /// The least that a unit of length can cost.
    pub(super) least_cost: f64,
    pub effort: Effort,
}

/// The leading rank of a column.
fn head(place: &Footprint) -> Footprint {
    Footprint { depth: place.depth.min(10 * HAIR), ..*place }
}

/// Whether the head of a column can turn to stand so. A corner of it may be over a neighbour, if it is
/// turning away from that and will be clear within its own width.
pub(super) fn head_has_room(place: &Footprint, room: Room, effort: &mut Effort) -> bool {
    let head = head(place);
    let middle = Footprint { width: 0, ..head };
    room.fits(&head, effort)
        || (room.fits(&head.shifted(head.width, 0), effort)
            && slide(&middle, 0, head.width, room, &[], effort) == head.width)
}

/// The middle of the edge that leads when it moves at an angle to its facing.
pub(super) fn leading_point(place: &Footprint, slant: i64) -> Point {
    if slant.abs() < QUARTER_TURN {
        return place.position;
    }
    let (forward, depth) = (heading(place.facing), place.depth as f64);
    let to_flank = forward.right() * ((slant.signum() * place.width) as f64 / 2.0);
    let is_sideways = slant.abs() == QUARTER_TURN;
    let offset = if is_sideways { to_flank - forward * (depth / 2.0) } else { forward * -depth };
    place.position + offset.rounded()
}

/// Whether a footprint goes through another on a straight leg.
pub(super) fn goes_through(
    place: &Footprint,
    (slant, length): (i64, i64),
    other: &Footprint,
    effort: &mut Effort,
) -> bool {
    let room = Room { obstacles: std::slice::from_ref(other), table: None };
    place.overlaps(other) || slide(place, slant, length, room, &[], effort) < length
}

impl<'a> Mover<'a> {
    /// `table` is the north-east corner, if the table has edges.
    pub fn new(
        start: Footprint,
        allowance: i64,
        handling: Handling,
        ground: Ground<'a>,
        neighbours: &'a [Neighbour],
        table: Option<Point>,
    ) -> Self {
        let with =
            |presence| (0..neighbours.len()).filter(move |&at| neighbours[at].presence == presence);
        let passable = Vec::from_iter(with(Presence::Passable));
        let obstacles = with(Presence::Solid).chain(passable.iter().copied());
        let enemies = neighbours.iter().filter(|it| it.is_enemy && handling.keep_off > 0);
        Self {
            start,
            allowance: allowance.max(0),
            handling,
            ground,
            table,
            neighbours,
            obstacles: obstacles.map(|at| neighbours[at].place).collect(),
            passable,
            enemies: enemies.map(|it| KeepOff::new(&start, it.place, handling.keep_off)).collect(),
            least_cost: least_cost(ground.chart),
            effort: Effort { steps: Effort::LOAD * neighbours.len() },
        }
    }

    pub fn staying_put(&self) -> Move {
        Move::at(self.start)
    }

    /// The first enemy among the neighbours that a move ends in contact with.
    pub fn enemy_touched(&self, way: &Move) -> Option<usize> {
        let end = way.end().place;
        self.neighbours.iter().position(|it| it.is_enemy && end.in_contact(&it.place))
    }

    pub(super) fn solid_count(&self) -> usize {
        self.obstacles.len() - self.passable.len()
    }

    pub(super) fn may_stand_at(&mut self, place: &Footprint) -> bool {
        Room { obstacles: &self.obstacles, table: self.table }.fits(place, &mut self.effort)
            && self.enemies.iter().all(|enemy| enemy.allows(place))
    }

    /// The going from a point along a unit vector, for a little more than `length`.
    pub(super) fn survey(
        &mut self,
        from: Point,
        along: Vector,
        length: i64,
        backs_off: bool,
    ) -> Result<Profile> {
        let to = from + (along * (length + 2 * HAIR) as f64).rounded();
        self.ground.profile((from, to), backs_off, &mut self.effort)
    }

    /// Adds a straight leg of up to `limit`, if the handling allows that `slant`. Gives its length.
    pub(super) fn go(&mut self, way: &mut Move, slant: i64, limit: i64) -> Result<i64> {
        match self.handling.rate_at(slant) {
            Some(rate) => self.go_at_rate(way, slant, rate, limit),
            None => Ok(0),
        }
    }

    /// The leg may end on top of a passable unit, so the move must then be settled.
    pub(super) fn go_at_rate(
        &mut self,
        way: &mut Move,
        slant: i64,
        rate: f64,
        limit: i64,
    ) -> Result<i64> {
        let last = way.end();
        let budget = self.allowance - last.cost;
        let limit = limit.min(reach(budget, rate * self.least_cost) + 3 * HAIR);
        if last.is_stopped || limit <= 0 || budget <= 0 {
            return Ok(0);
        }
        let place = last.place;
        let along = heading(place.facing + slant);
        let lead = leading_point(&place, slant);
        let profile = self.survey(lead, along, limit, false)?;
        let mut open = profile.affordable(limit, budget, rate);
        if lead != place.position {
            // A flank may overhang a river already, and must not lead the rest across.
            open = self.survey(place.position, along, open, true)?.unbarred(open);
        }

        let is_column = self.handling.pivot == Pivot::Head && slant == 0;
        let body = if is_column { head(&place) } else { place };
        for enemy in &self.enemies {
            open = enemy.room(&body, along, open, &mut self.effort);
        }
        let room = Room { obstacles: &self.obstacles, table: self.table };
        let mut length = slide(&body, slant, open, room, &[], &mut self.effort);
        let mut passage = 0;
        let (solid, passable) = self.obstacles.split_at(self.solid_count());
        let is_on_a_friend = way.has_legs() && passable.iter().any(|it| body.overlaps(it));
        if is_on_a_friend || (length < open && !passable.is_empty()) {
            let toll = if way.passed.is_empty() { self.handling.passage } else { 0 };
            let open = profile.affordable(open, budget - toll, rate);
            let room = Room { obstacles: solid, ..room };
            let beyond = slide(&body, slant, open, room, &[], &mut self.effort);
            if beyond > length || is_on_a_friend {
                (length, passage) = (beyond, toll);
                for (friend, at) in passable.iter().zip(&self.passable) {
                    let is_new = length > 0 && !way.passed.contains(at);
                    if is_new && goes_through(&body, (slant, length), friend, &mut self.effort) {
                        way.passed.push(*at);
                    }
                }
            }
        }
        if length == 0 {
            return Ok(0);
        }

        let ground = profile.cost_of_ground(length) * rate;
        let cost = whole(ground + profile.tolls(length)) + passage;
        // What is left over from rounding the length down is too little to buy anything.
        let is_spent = profile.affordable(length + 1, budget - passage, rate) <= length
            && budget - cost < HAIR / 2;
        way.note_ground(profile.kinds(length));
        way.slant = slant;
        way.push(Stage {
            place: place.shifted_along(along, length),
            cost: last.cost + if is_spent { budget } else { cost.min(budget) },
            length: last.length + length,
            is_stopped: profile.stop(length).is_some(),
            ..last
        });
        Ok(length)
    }

    pub(super) fn turned(&self, place: &Footprint, angle: i64) -> Footprint {
        match self.handling.pivot {
            Pivot::FrontCorner => place.wheeled(angle),
            Pivot::Centre => place.pivoted(angle),
            Pivot::Head => Footprint { facing: compass(place.facing + angle), ..*place },
        }
    }

    /// Adds as much of a turn as it can make, and gives the angle.
    pub(super) fn turn(&mut self, way: &mut Move, angle: i64) -> Result<i64> {
        let last = way.end();
        let has_just_turned = matches!(way.stages(), [.., before, _] if before.turns < last.turns);
        if last.is_stopped || has_just_turned || self.handling.turns == Some(last.turns) {
            return Ok(0);
        }
        let mut angle = angle.clamp(-self.handling.greatest_turn, self.handling.greatest_turn);
        if self.handling.pivot == Pivot::FrontCorner {
            let room = Room { obstacles: &self.obstacles, table: self.table };
            angle = swing(&last.place, angle, room, &mut self.effort)?;
        }
        largest_turn(angle, |angle, is_kept| {
            let is_made = self.try_turn(way, angle)?;
            if is_made && !is_kept {
                way.pop();
            }
            Ok(is_made)
        })
    }

    /// Whether a turn may end at a place.
    pub(super) fn has_room_to_turn(&mut self, end: &Footprint) -> bool {
        if self.handling.pivot == Pivot::Head {
            let solid = &self.obstacles[..self.solid_count()];
            head_has_room(end, Room { obstacles: solid, table: self.table }, &mut self.effort)
        } else {
            self.may_stand_at(end)
        }
    }

    fn try_turn(&mut self, way: &mut Move, angle: i64) -> Result<bool> {
        let start = way.end().place;
        let end = self.turned(&start, angle);
        if !self.has_room_to_turn(&end) {
            return Ok(false);
        }
        if self.handling.pivot == Pivot::FrontCorner {
            return self.sweep(way, angle, start.wheel_distance(angle), |part| start.wheeled(part));
        }
        // Turning on the spot costs nothing for the ground, but is no way round a barrier, a toll or a stop.
        let length = start.position.distance(end.position);
        let along = (end.position - start.position).vector().unit();
        let profile = match length {
            0 => Profile::default(),
            _ => self.survey(start.position, along, length, true)?,
        };
        if profile.unbarred(length) < length {
            return Ok(false);
        }
        let (tolls, stops) = (profile.tolls(length), profile.stop(length).is_some());
        let kinds = profile.kinds(if tolls > 0.0 || stops { length } else { 0 });
        let cost = self.price_of_turn(angle).unwrap_or(0.0) + tolls;
        Ok(self.end_turn(way, end, angle, cost, stops, kinds))
    }

    fn price_of_turn(&self, angle: i64) -> Option<f64> {
        let eighths = angle.abs() as f64 / (45 * DEGREE) as f64;
        self.handling.turn_cost.map(|cost| cost as f64 * eighths)
    }

    /// Adds a wheel that has room, if the ground allows all of it. `place_at` gives the unit's place at
    /// some part of the angle. The `outer` corner's path is paid for at the going that the middle meets.
    pub(super) fn sweep(
        &mut self,
        way: &mut Move,
        angle: i64,
        outer: i64,
        place_at: impl Fn(i64) -> Footprint,
    ) -> Result<bool> {
        let pieces = (angle.abs() + ARC_PIECE - 1) / ARC_PIECE;
        let (mut rates, mut tolls, mut kinds) = (0.0, 0.0, Vec::new());
        let (mut place, mut is_stopped) = (way.end().place, false);
        for piece in 1..=pieces {
            let (from, next) = (place.position, place_at(angle * piece / pieces));
            let length = from.distance(next.position);
            let profile =
                self.survey(from, (next.position - from).vector().unit(), length, false)?;
            let stop = profile.stop(length);
            // A wheel is cut short by whole degrees, so it may go one into ground that stops it.
            let overrun = stop.is_some_and(|at| (length - at) * angle.abs() > outer * DEGREE);
            if is_stopped || overrun || profile.unbarred(length) < length {
                return Ok(false);
            }
            rates += if length == 0 { 1.0 } else { profile.cost_of_ground(length) / length as f64 };
            tolls += profile.tolls(length);
            kinds.extend(profile.kinds(length));
            (place, is_stopped) = (next, stop.is_some());
        }
        let cost =
            self.price_of_turn(angle).unwrap_or(outer as f64 * rates / pieces as f64) + tolls;
        Ok(self.end_turn(way, place, angle, cost, is_stopped, kinds.into_iter()))
    }

    fn end_turn(
        &self,
        way: &mut Move,
        place: Footprint,
        angle: i64,
        cost: f64,
        stops: bool,
        crossed: impl Iterator<Item = TerrainId>,
    ) -> bool {
        let last = way.end();
        let cost = last.cost.saturating_add(whole(cost));
        if cost <= self.allowance {
            let (turn, turns) = (last.turn + angle, last.turns + 1);
            way.note_ground(crossed);
            way.push(Stage { place, cost, turn, turns, is_stopped: stops, ..last });
        }
        cost <= self.allowance
    }

    /// Cuts a move back until it ends where the unit may stand.
    pub(super) fn settled(&mut self, mut way: Move) -> Result<Move> {
        while way.has_legs() && !self.may_stand_at(&way.end().place) {
            let (end, slant) = (way.end(), way.slant);
            way.pop();
            let length = end.length - way.end().length;
            let shorter = self.backed_off(&way.end().place, slant, length);
            self.effort.spend(Effort::COMPARISON)?;
            let rate = self.handling.rate_at(slant).unwrap_or(1.0);
            self.go_at_rate(&mut way, slant, rate, shorter)?;
        }
        Ok(way)
    }

    /// A length to try for a leg that cannot end where it does.
    pub(super) fn backed_off(&mut self, from: &Footprint, slant: i64, length: i64) -> i64 {
        let passable = &self.obstacles[self.solid_count()..];
        let nothing = Room { obstacles: &[], table: None };
        let touching = slide(from, slant, length, nothing, passable, &mut self.effort);
        if touching < length { touching } else { length - (length / 8).max(INCH / 4) }
    }
}

/// Makes all of a turn, or else as many whole degrees of it as can be made, and gives the angle.
/// `attempt` says whether an angle can be made, and is told whether to keep it.
pub(super) fn largest_turn(
    angle: i64,
    mut attempt: impl FnMut(i64, bool) -> Result<bool>,
) -> Result<i64> {
    if angle == 0 || attempt(angle, true)? {
        return Ok(angle);
    }
    let degree = angle.signum() * DEGREE;
    let (mut possible, mut too_far) = (0, (angle.abs() + DEGREE - 1) / DEGREE);
    while too_far - possible > 1 {
        // Most turns that are blocked cannot even begin, so one degree is tried first.
        let middle = if possible == 0 { 1 } else { (possible + too_far) / 2 };
        *(if attempt(middle * degree, false)? { &mut possible } else { &mut too_far }) = middle;
    }
    Ok(if possible > 0 && attempt(possible * degree, true)? { possible * degree } else { 0 })
}
