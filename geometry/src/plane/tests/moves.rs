//! Whole moves against hand calculation.

use super::{DEGREE, INCH, inches, line, spot};
use crate::plane::moves::{
    Going, Ground, Handling, Move, Mover, Neighbour, Pivot, Presence, move_together,
};
use crate::plane::{Feature, Footprint, Map, Point, Terrain};

pub const WOODS: usize = 0;
pub const ROAD: usize = 1;
pub const RIVER: usize = 2;
pub const BRIDGE: usize = 3;
pub const FENCE: usize = 4;
const MARSH: usize = 5;

/// A tenth of a millimetre.
const HAIR: i64 = 100;

pub fn chart() -> Vec<Going> {
    vec![
        Going { cost: Some(2.0), ..Going::OPEN },
        Going { cost: Some(0.5), cancels: vec![WOODS], ..Going::OPEN },
        Going { cost: None, ..Going::OPEN },
        Going { cancels: vec![RIVER], ..Going::OPEN },
        Going { toll: 2 * INCH, ..Going::OPEN },
        Going { stops: true, ..Going::OPEN },
    ]
}

pub fn feature(case: usize, points: &[Point], is_area: bool, width: i64) -> Feature {
    let terrain = Terrain { case, first_laid: 0, id: case as i64 };
    Feature::new(terrain, points, is_area, width).unwrap()
}

fn area(case: usize, (west, south): (i64, i64), (east, north): (i64, i64)) -> Feature {
    let corners = [(west, south), (east, south), (east, north), (west, north)];
    feature(case, &corners.map(|(x, y)| inches(x, y)), true, 0)
}

fn strip(case: usize, bends: &[(i64, i64)], width: i64) -> Feature {
    feature(case, &Vec::from_iter(bends.iter().map(|&(x, y)| inches(x, y))), false, width * INCH)
}

pub fn free() -> Handling {
    Handling { greatest_turn: 180 * DEGREE, ..Handling::default() }
}

fn friend(place: Footprint, presence: Presence) -> Neighbour {
    Neighbour { place, presence, is_enemy: false }
}

fn enemy(place: Footprint) -> Neighbour {
    Neighbour { place, presence: Presence::Solid, is_enemy: true }
}

/// A table four feet square.
pub struct Field {
    pub map: Map,
    pub chart: Vec<Going>,
    pub units: Vec<Neighbour>,
}

impl Field {
    pub fn new(features: Vec<Feature>, units: Vec<Neighbour>) -> Self {
        Self { map: Map::new(features), chart: chart(), units }
    }

    /// The allowance is in inches.
    pub fn mover(&self, start: Footprint, allowance: i64, handling: Handling) -> Mover<'_> {
        let ground = Ground { map: &self.map, chart: &self.chart };
        Mover::new(start, allowance * INCH, handling, ground, &self.units, Some(inches(48, 48)))
    }

    fn ahead(&self, start: Footprint, allowance: i64) -> Move {
        self.mover(start, allowance, free()).ahead(0, 0, None).unwrap()
    }

    /// How many moves of six inches bring it within an inch of the goal, if thirty do.
    fn moves_to(&self, mut place: Footprint, goal: Point, handling: Handling) -> Option<usize> {
        (1..=30).find(|_| {
            place = self.mover(place, 6, handling).toward(&spot(goal)).unwrap().end().place;
            place.position.distance(goal) <= INCH
        })
    }
}

fn length_and_cost(way: &Move) -> (i64, i64) {
    (way.end().length, way.end().cost)
}

#[track_caller]
fn assert_about(length: i64, inches: f64) {
    let found = length as f64 / INCH as f64;
    assert!((found - inches).abs() < 0.01, "{found}in, and not {inches}in");
}

#[test]
fn woods_cost_double_except_on_a_road() {
    let field = Field::new(
        vec![area(WOODS, (0, 12), (48, 40)), strip(ROAD, &[(30, 0), (30, 48)], 1)],
        vec![],
    );
    let way = field.ahead(line(10, 10, 0), 6);
    assert_eq!((length_and_cost(&way), way.crossed), ((4 * INCH, 6 * INCH), vec![WOODS as i64]));
    let way = field.ahead(line(30, 10, 0), 6);
    assert_eq!((length_and_cost(&way), way.crossed), ((12 * INCH, 6 * INCH), vec![ROAD as i64]));
}

#[test]
fn of_two_kinds_that_cancel_each_other_the_cheaper_stays() {
    let mut field =
        Field::new(vec![area(WOODS, (0, 0), (48, 48)), area(ROAD, (0, 0), (48, 48))], vec![]);
    field.chart[WOODS].cancels = vec![ROAD];
    assert_eq!(field.ahead(line(10, 10, 0), 6).end().length, 12 * INCH);
    field.chart[ROAD].cost = None;
    assert_eq!(field.ahead(line(10, 10, 0), 6).end().length, 3 * INCH);
}

#[test]
fn a_river_is_crossed_only_at_a_bridge_or_by_those_who_are_in_it() {
    let bridges =
        [strip(BRIDGE, &[(20, 13), (20, 17)], 1), strip(BRIDGE, &[(30, 13), (30, 17)], 0)];
    let field = Field::new([&bridges[..], &[area(RIVER, (0, 14), (48, 16))]].concat(), vec![]);
    let at_the_bank = field.ahead(line(10, 10, 0), 9).end();
    assert_eq!(at_the_bank.length, 4 * INCH - HAIR);
    assert_eq!(field.ahead(at_the_bank.place, 9).end().length, 0);
    assert_eq!(field.ahead(line(10, 14, 0), 9).end().length, 0);
    assert_eq!(field.ahead(line(10, 15, 0), 9).end().length, 9 * INCH);
    assert_eq!(field.ahead(line(20, 10, 0), 9).end().length, 9 * INCH);
    for (aside, length) in [(INCH * 2 / 5, 9 * INCH), (INCH * 3 / 5, 4 * INCH - HAIR)] {
        assert_eq!(
            field.ahead(line(30, 10, 0).shifted(aside, 90 * DEGREE), 9).end().length,
            length
        );
    }
    // Nor can it wheel across, or step off the side of the bridge.
    let wheel = field.mover(at_the_bank.place, 9, free()).ahead(45 * DEGREE, 0, None).unwrap();
    assert_eq!(wheel.end().place, at_the_bank.place);
    assert_eq!(field.ahead(line(20, 15, 90), 9).end().length, INCH / 2 - HAIR);
}

#[test]
fn a_toll_is_paid_once_however_the_way_is_cut_up() {
    let field = Field::new(
        vec![strip(FENCE, &[(0, 13), (48, 13)], 0), area(FENCE, (0, 30), (48, 40))],
        vec![],
    );
    for (y, allowance, length, cost) in
        [(10, 9, 7, 9), (13, 9, 7, 9), (10, 3, 3, 3), (30, 9, 7, 9), (31, 6, 6, 6)]
    {
        assert_eq!(
            length_and_cost(&field.ahead(line(10, y, 0), allowance)),
            (length * INCH, cost * INCH)
        );
    }
    let halted = field.ahead(line(10, 10, 0), 4);
    assert_eq!(length_and_cost(&halted), (3 * INCH - HAIR, 3 * INCH - HAIR));
    let over = field.ahead(halted.end().place, 2).end();
    assert_eq!((over.place.position.y, over.cost), (13 * INCH + HAIR, 2 * INCH));
    assert_eq!(field.ahead(over.place, 2).end().length, 2 * INCH);
}

#[test]
fn a_marsh_ends_the_move_that_enters_it_and_not_the_next() {
    let field = Field::new(vec![area(MARSH, (0, 12), (48, 40))], vec![]);
    let first = field.ahead(line(10, 10, 0), 6).end();
    assert_eq!(first.length, 2 * INCH + HAIR);
    assert_eq!(field.ahead(first.place, 6).end().length, 6 * INCH);
}

#[test]
fn the_rear_leads_a_move_back_and_a_flank_a_move_to_the_side() {
    let field =
        Field::new(vec![area(RIVER, (0, 0), (48, 6)), area(WOODS, (13, 6), (48, 48))], vec![]);
    let handling = Handling { sideways: Some(2.0), backwards: Some(1.5), ..free() };
    let mut mover = field.mover(line(10, 10, 0), 6, handling);
    assert_eq!(mover.ahead(0, 180 * DEGREE, None).unwrap().end().length, 3 * INCH - HAIR);
    // One inch at two, and one at four.
    assert_eq!(mover.ahead(0, 90 * DEGREE, None).unwrap().end().length, 2 * INCH);
    assert_eq!(mover.ahead(0, -90 * DEGREE, None).unwrap().end().length, 3 * INCH);
}

#[test]
fn a_wheel_costs_the_path_of_the_outer_corner_at_the_going() {
    let field = Field::new(vec![area(WOODS, (24, 0), (48, 48))], vec![]);
    let wheel = |x, handling, angle| {
        field.mover(line(x, 10, 0), 6, handling).ahead(angle * DEGREE, 0, None).unwrap().end()
    };
    assert_about(wheel(10, free(), 45).length, 6.0 - std::f64::consts::PI);
    // Three inches of arc, with a radius of four, are 42.97 degrees.
    assert_eq!(wheel(30, free(), 45).turn, 42 * DEGREE);
    assert_eq!(wheel(10, Handling { turn_cost: Some(6 * INCH), ..free() }, -15).length, 4 * INCH);
    assert_eq!(wheel(10, Handling { pivot: Pivot::Centre, ..free() }, 90).length, 6 * INCH);
    assert_eq!(wheel(10, Handling { greatest_turn: 20 * DEGREE, ..free() }, 90).turn, 20 * DEGREE);
    assert_eq!(wheel(10, Handling { turns: Some(0), ..free() }, 90).turn, 0);
}

#[test]
fn it_keeps_its_distance_from_an_enemy_unless_it_charges() {
    let handling = Handling { keep_off: 5 * INCH, sideways: Some(1.0), ..free() };
    // Three inches to the side of its path, so the corners are five apart when it is four short.
    let field = Field::new(vec![], vec![enemy(line(17, 20, 180))]);
    assert_eq!(
        field.mover(line(10, 10, 0), 12, handling).ahead(0, 0, None).unwrap().end().length,
        6 * INCH
    );
    let mut close = field.mover(line(17, 18, 0), 6, handling);
    assert_eq!(close.ahead(0, 0, None).unwrap().end().length, 0);
    assert_eq!(close.ahead(0, 90 * DEGREE, None).unwrap().end().length, 6 * INCH);
    assert_eq!(close.into_contact(&line(17, 20, 180)).unwrap().unwrap().end().length, 2 * INCH);
}

#[test]
fn it_pays_to_pass_through_friends_and_never_stops_on_them() {
    let field = Field::new(vec![], vec![friend(line(10, 14, 0), Presence::Passable)]);
    let handling = Handling { passage: 3 * INCH, ..free() };
    let ahead =
        |allowance| field.mover(line(10, 10, 0), allowance, handling).ahead(0, 0, None).unwrap();
    assert_eq!((length_and_cost(&ahead(12)), ahead(12).passed), ((9 * INCH, 12 * INCH), vec![0]));
    assert_eq!((length_and_cost(&ahead(7)), ahead(7).passed), ((3 * INCH, 3 * INCH), vec![]));

    let path = Vec::from_iter(ahead(12).stages().iter().map(|stage| (stage.place, stage.cost)));
    let steps = field.mover(line(10, 10, 0), 0, handling).steps(&path, 0, INCH).unwrap();
    assert!(steps.iter().map(|step| step.end().length / INCH).eq([1, 1, 1, 2, 1, 1, 1, 1]));
}

#[test]
fn a_route_goes_round_a_wood_only_if_that_is_quicker() {
    let cost = |half_width: i64| {
        let field =
            Field::new(vec![area(WOODS, (24 - half_width, 14), (24 + half_width, 18))], vec![]);
        let way = field.mover(spot(inches(24, 10)), 30, free()).to(inches(24, 22), None).unwrap();
        way.unwrap().end().cost
    };
    // By corners that are a quarter of an inch outside the wood's.
    assert_about(cost(2), 2.0 * 2.25_f64.hypot(3.75) + 4.5);
    assert_about(cost(12), 16.0);
}

#[test]
fn every_kind_of_unit_finds_the_bridge_and_goes_round_a_friend() {
    let river = strip(RIVER, &[(0, 20), (14, 22), (26, 19), (48, 21)], 1);
    let bridged = Field::new(vec![river, strip(BRIDGE, &[(36, 19), (36, 21)], 1)], vec![]);
    let blocked = Field::new(vec![], vec![friend(line(10, 16, 0), Presence::Solid)]);
    let drilled = Handling { greatest_turn: 45 * DEGREE, turns: Some(1), ..free() };
    let handlings = [
        free(),
        drilled,
        Handling {
            greatest_oblique: 45 * DEGREE,
            sideways: Some(2.0),
            backwards: Some(1.0),
            ..drilled
        },
        Handling { pivot: Pivot::Centre, turns: Some(1), ..free() },
        Handling { pivot: Pivot::Head, ..free() },
    ];
    for handling in handlings {
        // Fifty-six inches are ten moves, and a line loses a few more in wheeling.
        let moves = bridged.moves_to(line(10, 10, 0), inches(10, 32), handling);
        assert!(
            moves.is_some_and(|moves| (10..=16).contains(&moves)),
            "{moves:?} for {handling:?}"
        );
        let moves = blocked.moves_to(line(10, 8, 0), inches(10, 30), handling);
        assert!(moves.is_some_and(|moves| moves <= 7), "{moves:?} for {handling:?}");
    }
}

#[test]
fn with_no_way_over_it_halts_at_the_bank() {
    let field = Field::new(vec![strip(RIVER, &[(0, 14), (48, 14)], 0)], vec![]);
    let way = field.mover(line(10, 10, 0), 6, free()).toward(&spot(inches(10, 30))).unwrap();
    assert_eq!(way.end().place.position, Point { x: 10 * INCH, y: 14 * INCH - HAIR });
}

#[test]
fn a_route_has_a_limit_of_waypoints_and_is_still_legal_past_it() {
    let pond = |at: i64| {
        let (x, y) = (at % 20 * 2 + 4, at / 20 * 2 + 12);
        area(RIVER, (x, y), (x + 1, y + 1))
    };
    let field =
        Field::new((0..crate::limits::ROUTE_WAYPOINTS as i64 * 2).map(pond).collect(), vec![]);
    let way = field.mover(spot(inches(5, 10)), 80, free()).toward(&spot(inches(42, 44))).unwrap();
    let mut effort = crate::plane::Effort::default();
    assert!(
        way.end().length > 0
            && field.map.terrain_at(way.end().place.position, &mut effort).is_empty()
    );
}

#[test]
fn a_column_follows_one_road_round_a_bend_and_on_to_the_next() {
    let roads =
        vec![strip(ROAD, &[(10, 0), (10, 14), (13, 18)], 1), strip(ROAD, &[(13, 18), (40, 18)], 1)];
    let field = Field::new(roads, vec![]);
    let column = Footprint { width: INCH, depth: 4 * INCH, ..line(10, 10, 0) };
    let options = field
        .mover(column, 6, Handling { pivot: Pivot::Head, ..free() })
        .options(&[], &[])
        .unwrap();
    // Twelve inches are four, five and three.
    let end = options[1].0.end();
    assert!(end.place.position.distance(inches(16, 18)) < HAIR, "{end:?}");
}

#[test]
fn a_line_wheels_in_the_middle_of_its_move_to_reach_a_place() {
    let field = Field::new(vec![], vec![]);
    let mut mover = field.mover(line(10, 10, 0), 12, Handling { turns: Some(1), ..free() });
    let way = mover.to(inches(14, 15), Some(90 * DEGREE)).unwrap().unwrap();
    let places = Vec::from_iter(way.stages().iter().map(|stage| stage.place));
    assert_eq!(places, [line(10, 10, 0), line(10, 13, 0), line(12, 15, 90), line(14, 15, 90)]);
    assert_about(way.end().cost, 5.0 + std::f64::consts::TAU);
    assert_eq!(mover.to(inches(15, 15), Some(90 * DEGREE)).unwrap(), None);
}

#[test]
fn a_retreat_goes_on_until_it_is_clear_and_swerves_if_it_must() {
    let threat = line(10, 10, 180);
    let field = Field::new(vec![], vec![friend(line(10, 7, 0), Presence::Passable)]);
    let way = field.mover(line(10, 10, 0), 9, free()).away(&threat, 3 * INCH, 0).unwrap();
    assert_eq!(way.end().place, line(10, 6, 0));
    let field = Field::new(vec![area(RIVER, (0, 0), (48, 8))], vec![]);
    let mut mover = field.mover(line(10, 10, 0), 9, free());
    assert_eq!(mover.away(&threat, 3 * INCH, 0).unwrap().end().length, INCH - HAIR);
    assert_eq!(mover.away(&threat, 3 * INCH, 90 * DEGREE).unwrap().end().place, line(13, 10, 0));
}

#[test]
fn a_brigade_wheels_on_its_own_corner_as_far_as_its_outer_regiment_can() {
    let field = Field::new(vec![], vec![]);
    let wheel = [line(10, 10, 0), line(10, 10, 0).wheeled(90 * DEGREE)];
    let ends = |allowance| {
        let mut movers = [10, 14].map(|x| field.mover(line(x, 10, 0), allowance, free()));
        Vec::from_iter(move_together(&mut movers, &wheel, 0).unwrap().iter().map(Move::end))
    };
    assert!(ends(13).iter().map(|end| end.place).eq([line(16, 16, 90), line(16, 12, 90)]));
    assert_about(ends(13)[0].cost, 4.0 * std::f64::consts::PI);
    // Four inches of arc, with a radius of eight, are 28.6 degrees.
    assert!(ends(4).iter().all(|end| end.turn == 28 * DEGREE));
}
