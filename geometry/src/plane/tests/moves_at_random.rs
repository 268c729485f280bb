//! Whole moves on random tables, against a walk in small paces that shares no code with them.

use proptest::collection::vec;
use proptest::prelude::*;

use super::moves::{BRIDGE, FENCE, Field, RIVER, ROAD, WOODS, feature, free};
use super::reference::{
    Xy, between, corners, depth, gap, gap_between, gap_to_segment, is_inside, segments_cross,
    travel, trespass, xy,
};
use super::{DEGREE, INCH, holds, inches, spot};
use crate::plane::moves::{Handling, Move, Neighbour, Pivot, Presence};
use crate::plane::{Footprint, Point};

const PACE: f64 = 250.0;

/// Triangles of woods, and lines of the other kinds, which are an inch wide but for fences.
#[derive(Clone, Debug)]
struct Sketch(Vec<(usize, [Point; 3])>);

impl Sketch {
    fn field(&self, units: Vec<Neighbour>) -> Field {
        let width = |kind| if kind == FENCE { 0 } else { INCH };
        let features =
            self.0.iter().map(|(kind, at)| feature(*kind, at, *kind == WOODS, width(*kind)));
        Field::new(features.collect(), units)
    }

    fn has(&self, kind: usize, point: Xy) -> bool {
        self.0.iter().filter(|it| it.0 == kind).any(|(_, points)| {
            let [a, b, c] = points.map(xy);
            let is_beside = |edge| gap_to_segment(point, edge) <= INCH as f64 / 2.0;
            if kind == WOODS {
                is_inside(point, &[a, b, c])
            } else {
                is_beside((a, b)) || is_beside((b, c))
            }
        })
    }

    fn is_barred(&self, point: Xy) -> bool {
        self.has(RIVER, point) && !self.has(BRIDGE, point)
    }

    /// The cost of the ground and the tolls, or `None` if the line enters a river.
    fn walk(&self, from: Xy, to: Xy, pace: f64) -> Option<(f64, f64)> {
        let paces = (gap(from, to) / pace).ceil();
        let (mut cost, mut was_barred) = (0.0, self.is_barred(from));
        for pace in 0..paces as usize {
            let point = between(from, to, (pace as f64 + 0.5) / paces);
            if self.is_barred(point) && !was_barred {
                return None;
            }
            was_barred = self.is_barred(point);
            let rate = if self.has(WOODS, point) { 2.0 } else { 1.0 };
            cost += gap(from, to) / paces * if self.has(ROAD, point) { 0.5 } else { rate };
        }
        let fences = self.0.iter().filter(|it| it.0 == FENCE).flat_map(|it| it.1.windows(2));
        let crossed = fences.filter(|edge| segments_cross((from, to), (xy(edge[0]), xy(edge[1]))));
        Some((cost, (crossed.count() as i64 * 2 * INCH) as f64))
    }
}

/// In the middle of the table, and never in line with each other.
fn points() -> impl Strategy<Value = Point> {
    (12 * INCH..36 * INCH, 12 * INCH..36 * INCH).prop_map(|(x, y)| Point { x, y })
}

fn sketches() -> impl Strategy<Value = Sketch> {
    vec((0..=FENCE, [points(), points(), points()]), 0..6).prop_map(Sketch)
}

fn units() -> impl Strategy<Value = Footprint> {
    (points(), 0..360 * DEGREE, 1..=4_i64, 1..=3_i64).prop_map(
        |(position, facing, width, depth)| Footprint {
            position,
            facing,
            width: width * INCH,
            depth: depth * INCH,
        },
    )
}

fn neighbours() -> impl Strategy<Value = Vec<Neighbour>> {
    let neighbour = |(place, kind): (Footprint, usize)| {
        let presence = if kind == 0 { Presence::Passable } else { Presence::Solid };
        Neighbour { place, presence, is_enemy: kind == 2 }
    };
    vec((units(), 0..3_usize).prop_map(neighbour), 0..12)
}

fn handlings() -> impl Strategy<Value = Handling> {
    (0..3_usize, any::<[bool; 4]>()).prop_map(|(pivot, [is_drilled, slants, keeps_off, pays])| {
        Handling {
            pivot: [Pivot::FrontCorner, Pivot::Centre, Pivot::Head][pivot],
            greatest_turn: if is_drilled { 45 } else { 180 } * DEGREE,
            turns: is_drilled.then_some(1),
            turn_cost: None,
            greatest_oblique: i64::from(slants) * 30 * DEGREE,
            sideways: slants.then_some(2.0),
            backwards: slants.then_some(1.5),
            passage: i64::from(pays) * INCH,
            keep_off: i64::from(keeps_off) * INCH,
        }
    })
}

fn check_straight_legs(sketch: &Sketch, field: &Field, handling: &Handling, way: &Move) {
    let mut passage = if way.passed.is_empty() { 0.0 } else { handling.passage as f64 };
    for leg in way.stages().windows(2).filter(|leg| leg[1].length > leg[0].length) {
        let (start, length) = (leg[0].place, (leg[1].length - leg[0].length) as f64);
        let [a, b, c, d] = corners(&start);
        let (lead, rate) = match way.slant / DEGREE {
            -30..=30 => (between(a, b, 0.5), 1.0),
            90 => (between(b, c, 0.5), 2.0),
            -90 => (between(a, d, 0.5), 2.0),
            60..90 | -89..=-60 => (between(a, b, 0.5), 2.0),
            90..=120 | -120..-90 => (between(c, d, 0.5), 2.0),
            _ => (between(c, d, 0.5), 1.5),
        };
        let is_square = way.slant % DEGREE == 0 || (way.slant / DEGREE).abs() != 90;
        let bearing = start.facing + way.slant;
        let (ground, tolls) =
            sketch.walk(lead, travel(lead, bearing, length), PACE).expect("it wades");
        let extra = (leg[1].cost - leg[0].cost) as f64 - ground * rate - tolls;
        if is_square && extra.abs() > 8.0 * PACE {
            assert!((extra - std::mem::take(&mut passage)).abs() < 8.0 * PACE, "{extra} too dear");
        }
        for share in 1..=20 {
            let gone = length * share as f64 / 20.0;
            if handling.pivot == Pivot::Head && gone < start.width as f64 {
                continue;
            }
            let front = [a, b].map(|corner| travel(corner, bearing, gone));
            for (at, other) in field.units.iter().enumerate() {
                let is_in = depth(&front, &corners(&other.place)) > 25.0;
                assert!(
                    !is_in || (other.presence == Presence::Passable && way.passed.contains(&at))
                );
            }
        }
    }
}

#[test]
fn every_listed_move_is_legal_costs_what_it_says_and_can_be_made_in_steps() {
    let inputs = (sketches(), units(), neighbours(), handlings(), points());
    holds(60, inputs, |(sketch, start, mut others, handling, goal)| {
        others.retain(|other| depth(&corners(&start), &corners(&other.place)) < 0.0);
        let places = Vec::from_iter(others.iter().map(|it| it.place));
        let enemies = Vec::from_iter(others.iter().filter(|it| it.is_enemy).map(|it| it.place));
        let field = sketch.field(others);
        let mover = || field.mover(start, 9, handling);
        let options = mover().options(&[spot(goal)], &enemies).unwrap();
        assert_eq!(options[0].0.end().place, start);
        for (way, target) in options {
            let end = way.end();
            let shape = corners(&end.place);
            assert!(trespass(&shape, &places, Some(inches(48, 48))) < 25.0);
            assert!(end.cost <= 9 * INCH);
            let turns =
                way.stages().windows(2).map(|leg| leg[1].turn - leg[0].turn).filter(|&it| it != 0);
            assert!(turns.clone().all(|turn| turn.abs() <= handling.greatest_turn));
            assert!(turns.count() <= handling.turns.unwrap_or(usize::MAX));
            let is_dry = |place: &Footprint| !sketch.is_barred(xy(place.position));
            assert!(is_dry(&end.place) || !is_dry(&start));
            for (at, enemy) in enemies.iter().map(corners).enumerate() {
                let least = gap_between(&corners(&start), &enemy).min(handling.keep_off as f64);
                let gap = gap_between(&shape, &enemy);
                assert!(if target == Some(at) {
                    gap <= 101.0
                } else {
                    target.is_some() || gap > least - 25.0
                });
            }
            check_straight_legs(&sketch, &field, &handling, &way);

            let path = Vec::from_iter(way.stages().iter().map(|stage| (stage.place, stage.cost)));
            let steps = field.mover(start, 0, free()).steps(&path, way.slant, INCH).unwrap();
            assert_eq!(steps.iter().map(|step| step.end().cost).sum::<i64>(), end.cost);
            for parts in [vec![way], steps] {
                let arrival = parts.iter().fold(start, |place, part| {
                    let path = Vec::from_iter(part.stages().iter().map(|stage| stage.place));
                    let (end, is_whole) = field.mover(place, 0, free()).carry_out(&path).unwrap();
                    assert!(is_whole);
                    end
                });
                assert_eq!(arrival, end.place);
            }
        }
    });
}

#[test]
fn a_point_that_a_listed_move_reaches_by_one_turn_can_be_named() {
    holds(60, (sketches(), units(), handlings()), |(sketch, start, handling)| {
        let field = sketch.field(Vec::new());
        for (way, _) in field.mover(start, 9, handling).options(&[], &[]).unwrap() {
            let end = way.end();
            if way.stages().len() <= 3
                && end.length > INCH
                && end.turn.abs() < handling.greatest_turn
            {
                let named = field.mover(start, 10, handling).to(end.place.position, None).unwrap();
                // One that halted at a bank may be a shade too near when it is aimed afresh.
                let is_at_a_bank =
                    end.cost < 9 * INCH - 1000 && sketch.0.iter().any(|it| it.0 == RIVER);
                assert!(
                    named.is_some_and(|it| it.end().cost <= end.cost + 500) || is_at_a_bank,
                    "{way:?}"
                );
            }
        }
    });
}

/// The cheapest way between two points of a grid of inches, by steps of up to two inches each way.
fn cheapest_on_a_grid(sketch: &Sketch, from: (usize, usize), to: (usize, usize)) -> f64 {
    let at = |(x, y): (usize, usize)| xy(inches(x as i64, y as i64));
    let mut costs = [[f64::INFINITY; 49]; 49];
    let mut queue = std::collections::BinaryHeap::from([(0_i64, from)]);
    while let Some((minus_cost, (x, y))) = queue.pop() {
        if costs[x][y].is_finite() || costs[to.0][to.1].is_finite() {
            continue;
        }
        costs[x][y] = -minus_cost as f64;
        let around = |middle: usize| middle.saturating_sub(2)..=(middle + 2).min(48);
        for next in around(x).flat_map(|x| around(y).map(move |y| (x, y))) {
            if costs[next.0][next.1].is_infinite()
                && !sketch.is_barred(at(next))
                && let Some((ground, tolls)) = sketch.walk(at((x, y)), at(next), INCH as f64 / 6.0)
            {
                queue.push((minus_cost - (ground + tolls) as i64, next));
            }
        }
    }
    costs[to.0][to.1]
}

#[test]
fn routes_are_nearly_as_cheap_as_those_of_a_search_of_the_whole_table() {
    let ratios = std::cell::RefCell::new(Vec::new());
    holds(30, sketches(), |sketch| {
        let best = cheapest_on_a_grid(&sketch, (20, 10), (28, 38));
        let field = sketch.field(Vec::new());
        let way = field.mover(spot(inches(20, 10)), 200, free()).to(inches(28, 38), None).unwrap();
        ratios.borrow_mut().push(way.expect("every river has ends").end().cost as f64 / best);
    });
    let ratios = ratios.into_inner();
    assert_eq!(
        Vec::from_iter(ratios.iter().filter(|ratio| !(0.9..1.3).contains(*ratio))),
        [&0.0; 0]
    );
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(mean < 1.03, "{mean}");
}

#[test]
fn units_that_keep_going_toward_a_point_nearly_always_get_there() {
    let lost = std::cell::RefCell::new(Vec::new());
    holds(200, (sketches(), neighbours(), handlings()), |(sketch, mut others, handling)| {
        others.truncate(4);
        let field = sketch.field(others);
        let depth = if handling.pivot == Pivot::Head { 4 * INCH } else { INCH };
        let mut place =
            Footprint { position: inches(20, 6), facing: 0, width: 5 * INCH - depth, depth };
        let goal = inches(28, 42);
        let arrives = (0..30).any(|_| {
            place = field.mover(place, 6, handling).toward(&spot(goal)).unwrap().end().place;
            place.position.distance(goal) <= 2 * INCH
        });
        if !arrives {
            let gap = field.units.iter().map(|other| other.place.distance(&place)).min();
            let Handling { pivot, turns, backwards, .. } = handling;
            lost.borrow_mut()
                .push(format!("{pivot:?}, {turns:?}, {backwards:?}: {gap:?} from a unit"));
        }
    });
    // One that cannot back away may be trapped against a unit or a bank.
    assert!(lost.borrow().len() <= 8, "{:#?}", lost.borrow());
}
