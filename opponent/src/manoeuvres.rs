//! What an order such as "port" or "advance" does to the unit that is given it, as far as trials show.
//!
//! Such an option names no place. If it nearly always moves a unit in the same way, it can be weighed as a move.

use std::collections::BTreeMap;

use enfilade_runtime::battle::imagined::{Spot, Standing};

/// With fewer trials of an order than this there is no telling.
const FEWEST_TRIALS: usize = 8;
/// The share of the trials that must agree. In the rest something was in the way.
const AGREEMENT: f32 = 0.55;
/// How far two trials may differ and still agree: in paces, and as the chord between two headings.
const SAME_PLACE: f32 = 0.3;
const SAME_HEADING: f32 = 0.2;

/// A decision, and the case of one of its options.
pub type Order = (usize, u32);

/// The directions that an order may be relative to: the unit's own front, north, and the nearest enemy.
pub type Fronts = [Spot; 3];

pub fn fronts(unit: &Standing, enemy: Option<Spot>) -> Fronts {
    let toward = |enemy: Spot| {
        let along = |axis| unit.at.alignment(axis, enemy);
        Spot { x: along(Spot { x: 1.0, y: 0.0 }), y: along(Spot::NORTH) }
    };
    [unit.heading, Spot::NORTH, enemy.map_or(unit.heading, toward)]
}

/// One turn of a unit that was given an order.
#[derive(Clone, Copy)]
pub struct Trial {
    pub fronts: Fronts,
    pub shift: Spot,
    pub heading: Spot,
}

/// Its shift and its heading are to the right and ahead, of one of the fronts.
#[derive(Clone, Copy)]
pub struct Manoeuvre {
    front: usize,
    shift: Spot,
    heading: Option<Spot>,
}

fn seen_from(front: Spot, way: Spot) -> Spot {
    Spot { x: way.x * front.y - way.y * front.x, y: way.x * front.x + way.y * front.y }
}

/// The median of some ways, and the share of them that are within `slack` of it.
fn consensus(ways: &[Spot], slack: f32) -> (Spot, f32) {
    let median = |part: fn(&Spot) -> f32| {
        let mut all = Vec::from_iter(ways.iter().map(part));
        *all.select_nth_unstable_by(ways.len() / 2, f32::total_cmp).1
    };
    let middle = Spot { x: median(|it| it.x), y: median(|it| it.y) };
    let near = ways.iter().filter(|it| it.distance(middle) <= slack).count();
    (middle, near as f32 / ways.len() as f32)
}

impl Manoeuvre {
    fn of(trials: &[Trial], pace: f32) -> Option<Self> {
        let relative_to = |front: usize| {
            let all = |part: fn(&Trial) -> Spot| {
                Vec::from_iter(trials.iter().map(|it| seen_from(it.fronts[front], part(it))))
            };
            let (shift, moved_so) = consensus(&all(|it| it.shift), SAME_PLACE * pace);
            let (heading, turned_so) = consensus(&all(|it| it.heading), SAME_HEADING);
            let heading = (turned_so >= AGREEMENT).then_some(heading);
            (moved_so >= AGREEMENT)
                .then_some((moved_so + turned_so / 4.0, Self { front, shift, heading }))
        };
        let each = (0..3).filter(|_| trials.len() >= FEWEST_TRIALS).filter_map(relative_to);
        each.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, it)| it)
    }

    /// Where it takes a unit, and which way that then faces.
    pub fn outcome(&self, at: Spot, fronts: &Fronts) -> (Spot, Option<Spot>) {
        let back = Spot { x: -fronts[self.front].x, ..fronts[self.front] };
        (at.moved(seen_from(back, self.shift), 1.0), self.heading.map(|it| seen_from(back, it)))
    }

    fn is_like(&self, other: &Self, pace: f32) -> bool {
        let turns = self.heading.zip(other.heading);
        self.shift.distance(other.shift) <= SAME_PLACE * pace
            && turns.is_none_or(|(one, other)| one.distance(other) <= SAME_HEADING)
    }
}

/// Those of the decisions in which the order makes a difference.
pub fn manoeuvres(trials: &BTreeMap<Order, Vec<Trial>>, pace: f32) -> BTreeMap<Order, Manoeuvre> {
    let each = trials.iter().filter_map(|(&order, it)| Some((order, Manoeuvre::of(it, pace)?)));
    let all = Vec::from_iter(each);
    let decisions = all.chunk_by(|a, b| a.0.0 == b.0.0);
    let telling = decisions.filter(|all| all.iter().any(|it| !it.1.is_like(&all[0].1, pace)));
    telling.flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const EAST: Spot = Spot { x: 1.0, y: 0.0 };
    const SOUTH: Spot = Spot { x: 0.0, y: -1.0 };
    const WEST: Spot = Spot { x: -1.0, y: 0.0 };

    /// A unit turns right and goes 4in, from each of four headings. One time in four it is blocked.
    fn right_turns() -> Vec<Trial> {
        let headings = [Spot::NORTH, EAST, SOUTH, WEST];
        let trial = |at: usize| Trial {
            fronts: [headings[at % 4], Spot::NORTH, EAST],
            shift: Spot::default().moved(headings[(at + 1) % 4], if at < 3 { 0.0 } else { 4.0 }),
            heading: headings[(at + 1) % 4],
        };
        (0..12).map(trial).collect()
    }

    #[test]
    fn a_right_turn_takes_a_unit_that_faces_east_to_the_south() {
        let found = Manoeuvre::of(&right_turns(), 4.0).unwrap();
        let outcome = found.outcome(Spot { x: 10.0, y: 10.0 }, &[EAST, Spot::NORTH, WEST]);
        assert_eq!(outcome, (Spot { x: 10.0, y: 6.0 }, Some(SOUTH)));
    }

    #[test]
    fn orders_that_all_come_to_the_same_are_not_moves() {
        let trials = BTreeMap::from([((0, 0), right_turns()), ((0, 1), right_turns())]);
        assert!(manoeuvres(&trials, 4.0).is_empty());
    }
}
