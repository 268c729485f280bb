//! Limits, faults and extreme values.

use enfilade_geometry::limits::{SEARCH_STEPS, TERRAIN_POINTS};
use enfilade_geometry::plane::{Footprint, Point};
use enfilade_values::{Heap, Integer, Rational};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::library::{Argument, Case, Feature, call, try_call};
use super::{DEGREE, INCH, holds, inches, line, spot};
use crate::plane::{PlaneOp, Stored};

const TEN_KILOMETRES: i64 = 10_000_000_000;
const NO_TABLE: Option<Point> = None;

fn fault(name: &str, args: &[&dyn Argument]) -> String {
    try_call::<Case>(name, args).unwrap_err().message
}

#[test]
fn lengths_go_up_to_ten_kilometres() {
    let message = "This length on the table is too large: the limit is 10 km";
    let east = |x| spot(Point { x, y: 0 });
    let span: i64 = call("distance", &[&east(-TEN_KILOMETRES), &east(TEN_KILOMETRES)]);
    assert_eq!(span, 2 * TEN_KILOMETRES);
    assert_eq!(fault("centre", &[&east(TEN_KILOMETRES + 1)]), message);
    assert_eq!(fault("shifted", &[&east(TEN_KILOMETRES), &1_i64, &(90 * DEGREE)]), message);
    let vast = Rational::from(-Integer::from(10).pow(40));
    assert_eq!(fault("shifted", &[&east(0), &vast, &0_i64]), message);
}

#[test]
fn fractions_are_rounded_and_any_angle_wraps() {
    let two_thirds = Rational::from_parts(2.into(), 3_u8.into());
    let point: Point = call("point_from", &[&inches(0, 0), &0_i64, &two_thirds]);
    assert_eq!(point, Point { x: 0, y: 1 });
    let many_turns = Integer::from(360 * DEGREE) * Integer::from(7).pow(40);
    assert_eq!(call::<i64>("turn_between", &[&0_i64, &Rational::from(5 - many_turns)]), 5);
}

#[test]
fn what_makes_no_sense_is_a_fault() {
    let unit = line(0, 0, 0);
    let inside_out = Footprint { width: -1, ..unit };
    assert_eq!(fault("centre", &[&inside_out]), "The width of a footprint cannot be below zero");
    assert_eq!(fault("in_arc", &[&unit, &unit, &-1_i64]), "An arc cannot be below zero");
    assert_eq!(call::<Footprint>("wheeled", &[&unit, &(-360 * DEGREE)]), unit);
    let too_far = fault("wheeled", &[&unit, &(360 * DEGREE + 1)]);
    assert_eq!(too_far, "A wheel cannot be more than 360deg either way");
}

#[test]
fn terrain_has_a_limited_number_of_points() {
    let zigzag = Vec::from_iter((0..TERRAIN_POINTS as i64).map(|x| inches(x, x % 2 * 2)));
    let mut map = vec![Feature::line(Case(0), &zigzag, INCH)];
    assert_eq!(call::<Vec<Case>>("_terrain_at", &[&inches(0, 0), &map]), [Case(0)]);
    map.push(Feature::line(Case(0), &zigzag[..1], 0));
    let message = "The terrain is too large: the limit is 50000 points";
    assert_eq!(fault("_terrain_at", &[&inches(0, 0), &map]), message);
}

/// Units in ranks and files with no gaps, around the origin.
fn solid_block(files: i64, ranks: i64) -> Vec<Footprint> {
    let place = |index| line(4 * (index % files - files / 2), index / files - ranks / 2, 0);
    (0..files * ranks).map(place).collect()
}

#[test]
fn a_search_for_room_gets_out_of_a_thousand_units_but_has_a_limit() {
    let heap = &mut Heap::default();
    let args = [line(0, 0, 17).word(heap), solid_block(16, 64).word(heap), NO_TABLE.word(heap)];
    let found = PlaneOp::NearestClear.apply(heap, &mut Default::default(), &args).unwrap();
    assert!(heap.take_work() < SEARCH_STEPS as u64 / 2);
    let found = Footprint::load(heap, found).unwrap();
    assert!(solid_block(16, 64).iter().all(|other| !other.overlaps(&found)));

    assert_eq!(
        fault("_nearest_clear", &[&line(0, 0, 17), &solid_block(80, 320), &NO_TABLE]),
        "This search of the table is too large: the limit is 100000000 steps"
    );
}

#[test]
fn extreme_values_give_an_answer_or_go_past_the_limit() {
    let sizes = || select(vec![0, 1, 2, 21, INCH, TEN_KILOMETRES - 1, TEN_KILOMETRES]);
    let signed = || (sizes(), select(vec![-1, 1])).prop_map(|(size, sign)| size * sign);
    let angles = || select(vec![0, 1, -1, 45_000, 89_999, 90_000, -180_000, 359_999, 360_000]);
    let points = || (signed(), signed()).prop_map(|(x, y)| Point { x, y });
    let places = (points(), angles(), sizes(), sizes())
        .prop_map(|(position, facing, width, depth)| Footprint { position, facing, width, depth });
    let features = (vec(points(), 0..5), any::<bool>(), sizes())
        .prop_map(|(points, is_area, width)| Feature { terrain: Case(0), points, is_area, width });
    let inputs = (vec(places, 2..6), vec(features, 0..4), points(), angles(), sizes());
    holds(1000, inputs, |(mut others, map, point, angle, size)| {
        let (a, b, table) = (others.remove(0), others[0], Some(point).filter(|it| it.x != 0));
        let calls: [(&str, &[&dyn Argument]); 19] = [
            ("distance", &[&a, &b]),
            ("nearest_point", &[&a, &b]),
            ("angle_to", &[&a, &b]),
            ("in_arc", &[&a, &b, &size]),
            ("aspect", &[&a, &b, &size]),
            ("shifted", &[&a, &size, &angle]),
            ("wheeled", &[&a, &angle]),
            ("pivoted", &[&a, &angle]),
            ("_fits", &[&a, &others, &table]),
            ("_slide", &[&a, &angle, &size, &others, &others, &table]),
            ("_swing", &[&a, &angle, &others, &table]),
            ("_nearest_clear", &[&a, &others, &table]),
            ("_to_edge", &[&a, &point]),
            ("_crossed", &[&a.position, &point, &others]),
            ("_terrain_at", &[&point, &map]),
            ("_terrain_near", &[&a, &size, &map]),
            ("_nearest_terrain", &[&point, &Case(0), &map]),
            ("_ground_along", &[&a.position, &point, &map]),
            ("_clear_view", &[&a.position, &point, &vec![Case(0)], &size, &map]),
        ];
        for (name, args) in calls {
            if let Err(fault) = try_call::<Case>(name, args) {
                assert!(fault.message.ends_with("10 km"), "{name}: {}", fault.message);
            }
        }
    });
}
