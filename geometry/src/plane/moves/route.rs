//! The cheapest way to a point, as the places at which it bends.
//!
//! The search starts with the straight line, and with any roads and bridges. Whatever hinders the best
//! route so far then adds its corners, and the search is made again. So what is out of the way costs
//! nothing. A hindrance is dear and never forbidden, so there is always a route.

use std::f64::consts::FRAC_1_SQRT_2;

use super::roads::nearest_on;
use super::waypoints::{BERTH, over_crossing, round_feature, round_unit};
use super::{HAIR, INCH, Mover, NO_LIMIT, Pivot, Presence};
use crate::plane::angle::heading;
use crate::plane::bounds::Bounds;
use crate::plane::ground::changes_among;
use crate::plane::line::Line;
use crate::plane::rectangle::Rectangle;
use crate::plane::terrain::Form;
use crate::plane::vector::Vector;
use crate::plane::{CONTACT, Effort, Feature, Footprint, Point};
use crate::{Result, limits};

/// The price of crossing barred ground, which is more than that of any way round.
pub(super) const BARRED: f64 = 1e13;

/// How many times the corners of hindrances are added.
const ROUNDS: usize = 8;

/// Where the straight way is not barred, a better one is sought for only so many rounds, by so many new points in
/// each, and only if it could cost less than this share of the other.
const ROUNDS_TO_IMPROVE: usize = 2;
const POINTS_TO_IMPROVE: usize = 6;
const IMPROVEMENT: f64 = 0.97;

/// What each bend adds to a price, so that a route has none that gains nothing.
const BEND: f64 = (INCH / 20) as f64;

/// A unit that a route would rather go round.
#[derive(Debug)]
struct Blocker {
    /// Grown by the distance that is kept from it.
    shape: Rectangle,
    price: f64,
}

/// Where a route leads, and the units that may be in its way.
#[derive(Debug)]
pub(super) struct Goal {
    pub point: Point,
    /// How near to the point the route need be clear of units.
    slack: f64,
    blockers: Vec<Blocker>,
}

impl Goal {
    /// Whether a unit has as good as arrived.
    pub fn is_beside(&self, place: &Footprint) -> bool {
        (place.position.distance(self.point) - place.width) as f64 <= self.slack
    }
}

/// A bend of a route, and the price of the rest from there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bend {
    pub point: Point,
    pub rest: f64,
}

/// A way to a goal.
#[derive(Debug)]
pub(super) struct Route {
    /// The last is the goal.
    pub bends: Vec<Bend>,
    pub price: f64,
    /// The least that a unit of length can cost near it.
    pub least_cost: f64,
}

impl Route {
    pub fn points(&self) -> Vec<Point> {
        self.bends.iter().map(|bend| bend.point).collect()
    }
}

/// The points that a route may use, of which the first is the start and the second the goal.
struct Graph {
    points: Vec<Point>,
    /// For each point that has been left, the price of going to each other, as far as it is known.
    prices: Vec<Vec<Option<f64>>>,
    /// The least that a unit of length can cost.
    least_cost: f64,
    /// The straight way is barred, so the search spares no pains.
    is_thorough: bool,
}

impl Graph {
    fn at_least(&self, from: Point, to: Point) -> f64 {
        (to - from).vector().length() * self.least_cost
    }

    /// Adds those of the `points` that could be on a route that is cheaper than `best`, and says whether
    /// there were any.
    fn add(&mut self, points: &mut Vec<Vector>, best: f64, table: Option<Point>) -> bool {
        let count = self.points.len();
        let (start, goal) = (self.points[0], self.points[1]);
        let is_on_table = |it: &Point| {
            table.is_none_or(|table| (0..=table.x).contains(&it.x) && (0..=table.y).contains(&it.y))
        };
        let mut useful: Vec<(f64, Point)> =
            (points.drain(..).map(Vector::rounded).filter(is_on_table))
                .map(|point| (self.at_least(start, point) + self.at_least(point, goal), point))
                .filter(|it| it.0 < best * IMPROVEMENT)
                .collect();
        useful.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Half of the room is kept for what may be met later.
        let room = (limits::ROUTE_WAYPOINTS - count) / 2;
        let room = if self.is_thorough { room } else { room.min(POINTS_TO_IMPROVE) };
        for (_, point) in useful.into_iter().take(room) {
            if self.points.iter().all(|other| other.distance(point) > HAIR) {
                self.points.push(point);
            }
        }
        self.points.len() > count
    }
}

impl<'a> Mover<'a> {
    /// The centre of a place. What stands there is not in the way, and passable units are only if it
    /// `shuns_all`.
    pub(super) fn goal(&mut self, place: &Footprint, shuns_all: bool) -> Goal {
        let keep_off = if self.enemies.is_empty() { 0 } else { self.handling.keep_off };
        let there = Footprint { position: place.centre(), ..Footprint::default() };
        // About what is lost by waiting for it to get out of the way.
        let waiting = (self.allowance + 2 * self.start.width) as f64;
        let blockers = self.neighbours.iter().filter_map(|it| {
            let price = match it.presence {
                Presence::Solid => waiting,
                Presence::Passable if shuns_all => waiting,
                Presence::Passable => self.handling.passage as f64,
                Presence::Ignored if it.is_enemy && keep_off > 0 => waiting,
                Presence::Ignored => 0.0,
            };
            let margin = if it.is_enemy { keep_off as f64 } else { 0.0 };
            (price > 0.0 && !it.place.in_contact(&there))
                .then(|| Blocker { shape: Rectangle::of(&it.place).shrunk(-margin), price })
        });
        let slack = (keep_off + place.width.min(place.depth) / 2 + CONTACT) as f64;
        self.effort.steps += Effort::COMPARISON * self.neighbours.len();
        Goal { point: there.position, slack, blockers: blockers.collect() }
    }

    /// The places in the goal's list of the units that are in the way of a leg of a route from `start`.
    fn blockers(
        goal: &Goal,
        start: &Footprint,
        (from, to): (Point, Point),
    ) -> impl Iterator<Item = usize> {
        let along = (to - from).vector().unit();
        let length = (to - from).vector().length();
        let half_width = start.width as f64 / 2.0;
        // Its front is not yet square to the first leg, so units at its side are not in the way.
        let askew = || half_width * heading(start.facing).cross(along).abs();
        let first = if from == start.position { askew() } else { 0.0 };
        let last = length - if to == goal.point { goal.slack } else { 0.0 };
        let centre = from.vector() + along * ((first + last) / 2.0);
        let lane =
            Rectangle { centre, forward: along, half_width, half_depth: (last - first) / 2.0 };
        let count = if first < last { goal.blockers.len() } else { 0 };
        // Nor is one just ahead, if the leg turns well away from it.
        let middle = Rectangle { half_width: 0.0, ..lane };
        let turns_away = from == start.position && heading(start.facing).dot(along) < FRAC_1_SQRT_2;
        (0..count).filter(move |&at| {
            let shape = &goal.blockers[at].shape;
            let is_just_ahead =
                || (shape.nearest_point(from.vector()) - from.vector()).length() < half_width;
            let aside = (shape.centre - centre).cross(along).abs();
            aside < half_width + shape.half_width + shape.half_depth
                && lane.overlaps(shape)
                && (!turns_away || !is_just_ahead() || middle.overlaps(shape))
        })
    }

    /// Whether a unit is in the way of the first leg of a route.
    pub(super) fn is_blocked(goal: &Goal, start: &Footprint, to: Point) -> bool {
        Self::blockers(goal, start, (start.position, to)).next().is_some()
    }

    /// What a route pays for a straight leg.
    pub(super) fn price(
        &mut self,
        goal: &Goal,
        start: &Footprint,
        (from, to): (Point, Point),
    ) -> Result<f64> {
        let length = from.distance(to);
        let profile = self.ground.prices((from, to), &mut self.effort)?;
        self.effort.spend(Effort::LOAD * goal.blockers.len())?;
        let units: f64 =
            Self::blockers(goal, start, (from, to)).map(|at| goal.blockers[at].price).sum();
        // Ground that stops a move wastes half of one, on the average.
        let stop = profile.stop(length).map_or(0.0, |_| self.allowance as f64 / 2.0);
        let barred = if profile.unbarred(length) < length { BARRED } else { 0.0 };
        Ok(profile.cost_of_ground(length) + profile.tolls(length) + units + stop + barred)
    }

    /// The best route that is found from a place.
    pub(super) fn route(&mut self, place: &Footprint, goal: &Goal) -> Result<Route> {
        let (ground, start) = (self.ground, place.position);
        let mut best = self.price(goal, place, (start, goal.point))?;
        let mut route = vec![Bend { point: goal.point, rest: 0.0 }];
        if best * IMPROVEMENT <= start.distance(goal.point) as f64 * self.least_cost {
            return Ok(Route { bends: route, price: best, least_cost: self.least_cost });
        }
        let mut graph = Graph {
            points: vec![start, goal.point],
            prices: Vec::new(),
            least_cost: 1.0,
            is_thorough: best >= BARRED,
        };
        graph.prices.push(vec![None, Some(best)]);

        // A wheel carries a unit forward, so it needs more room than other turns.
        let is_wheeled = self.handling.pivot == Pivot::FrontCorner;
        let berth = BERTH + if is_wheeled { self.start.width as f64 / 4.0 } else { 0.0 };
        let (mut crossings, mut found) = (Vec::new(), Vec::new());
        let detour = ((best / self.least_cost / 2.0) as i64).min(NO_LIMIT);
        let middle = ((start + goal.point).vector() * 0.5).rounded();
        for feature in ground.map.features_near(Bounds::at(middle).grown(detour)) {
            let going = ground.going(feature.terrain);
            self.effort.spend(feature.effort())?;
            if going.cancels_any() {
                over_crossing(ground, feature, 2.0 * berth, &mut crossings, &mut self.effort);
            }
            if ground.is_cheap(feature) {
                graph.least_cost = graph.least_cost.min(going.cost.unwrap_or(1.0));
            }
            // A line that turned at the very end of a bridge would wheel into the river.
            let is_short = feature.points.len() == 2 && is_wheeled;
            if ground.is_cheap(feature) || (going.cancels_any() && !is_short) {
                found.extend(&feature.points);
                found.extend([start, goal.point].map(|end| nearest_on(feature, end.vector()).1));
            }
        }
        graph.add(&mut crossings, best, self.table);
        graph.add(&mut found, best, self.table);

        let mut features_met: Vec<&Feature> = Vec::new();
        let mut units_met = Vec::new();
        for round in 0..ROUNDS {
            if round >= ROUNDS_TO_IMPROVE && !graph.is_thorough {
                break;
            }
            let (mut from, mut corners) = (start, Vec::new());
            for &Bend { point: to, .. } in &route {
                for feature in self.hindrances(from, to) {
                    if !features_met.iter().any(|met| std::ptr::eq(*met, feature)) {
                        features_met.push(feature);
                        round_feature(feature, berth, &mut found);
                    }
                }
                for at in Self::blockers(goal, place, (from, to)) {
                    if !units_met.contains(&at) {
                        units_met.push(at);
                        // One that turns on its centre swings its front corners wide.
                        let swing =
                            if self.handling.pivot == Pivot::Centre { place.depth } else { 0 };
                        let margin = (place.width + swing) as f64 / 2.0 + BERTH;
                        corners.extend(round_unit(&goal.blockers[at].shape, margin));
                    }
                }
                from = to;
            }
            let has_corners = graph.add(&mut corners, best, self.table);
            if graph.add(&mut found, best, self.table) || has_corners || round == 0 {
                (best, route) = self.cheapest(&mut graph, place, goal)?;
            } else if best < BARRED || !self.add_barriers(berth, &mut features_met, &mut found)? {
                break;
            }
        }
        Ok(Route { bends: route, price: best, least_cost: graph.least_cost })
    }

    /// Finds the corners of all the barriers that have not been met, and says whether there were any.
    /// The way round one may be shut by another, which no best route has yet come to.
    fn add_barriers(
        &mut self,
        berth: f64,
        met: &mut Vec<&'a Feature>,
        found: &mut Vec<Vector>,
    ) -> Result<bool> {
        for feature in self.ground.map.features() {
            self.effort.spend(feature.effort() + met.len())?;
            let is_barred = self.ground.going(feature.terrain).is_barred();
            if is_barred && !met.iter().any(|met| std::ptr::eq(*met, feature)) {
                met.push(feature);
                round_feature(feature, berth, found);
            }
        }
        Ok(!found.is_empty())
    }

    /// The features on a straight line that are worse than open ground.
    fn hindrances(&mut self, from: Point, to: Point) -> Vec<&'a Feature> {
        let (ground, line) = (self.ground, Line::new(from, to));
        let near = ground.map.features_near(Bounds::at(from).including(to));
        let is_met = |feature: &&Feature| {
            let going = ground.going(feature.terrain);
            let is_dear = feature.form != Form::Fence && going.cost.is_some_and(|cost| cost > 1.0);
            (is_dear || going.is_obstacle())
                && !changes_among(&line, [(*feature, (), feature.form)], &mut self.effort)
                    .is_empty()
        };
        near.filter(is_met).collect()
    }

    /// A* over every pair of points. A leg is priced only if it could be an improvement.
    fn cheapest(
        &mut self,
        graph: &mut Graph,
        start: &Footprint,
        goal: &Goal,
    ) -> Result<(f64, Vec<Bend>)> {
        let count = graph.points.len();
        graph.prices.resize(count, Vec::new());
        let hopes = Vec::from_iter(graph.points.iter().map(|&it| graph.at_least(it, goal.point)));
        let mut reached = vec![(f64::INFINITY, 0); count];
        let mut is_done = vec![false; count];
        reached[0].0 = 0.0;
        loop {
            let hope = |at: &usize| reached[*at].0 + hopes[*at];
            let next =
                (0..count).filter(|&at| !is_done[at]).min_by(|a, b| hope(a).total_cmp(&hope(b)));
            let Some(from) = next.filter(|&at| at != 1) else { break };
            is_done[from] = true;
            self.effort.spend(Effort::LOAD * count)?;
            graph.prices[from].resize(count, None);
            let so_far = reached[from].0 + if from == 0 { 0.0 } else { BEND };
            for to in (1..count).filter(|&to| !is_done[to]) {
                // Only the first leg, or a way round a barrier, need lead away from the goal.
                if from != 0 && hopes[to] > hopes[from] && !graph.is_thorough {
                    continue;
                }
                let ends = (graph.points[from], graph.points[to]);
                let at_least = so_far + graph.at_least(ends.0, ends.1);
                if at_least >= reached[to].0 || at_least + hopes[to] >= reached[1].0 * IMPROVEMENT {
                    continue;
                }
                let price = match graph.prices[from][to] {
                    Some(price) => price,
                    None => *graph.prices[from][to].insert(self.price(goal, start, ends)?),
                };
                if so_far + price < reached[to].0 {
                    reached[to] = (so_far + price, from);
                }
            }
        }
        let (best, mut route, mut at) = (reached[1].0, Vec::new(), 1);
        while at != 0 {
            route.push(Bend { point: graph.points[at], rest: best - reached[at].0 });
            at = reached[at].1;
        }
        route.reverse();
        Ok((best, route))
    }
}
