//! The library's own examples, which check that each name is bound to the right thing.

use enfilade_geometry::plane::{Footprint, Point};
use enfilade_values::Heap;

use super::library::{Answer, Argument, Case, Feature, Stretch, call};
use super::{DEGREE, INCH, inches, line, spot};
use crate::plane::PlaneOp;

#[test]
fn two_lines_face_to_face() {
    let (near, far) = (line(10, 10, 0), line(17, 14, 180));
    assert_eq!(call::<i64>("distance", &[&near, &far]), 5 * INCH);
    assert!(!call::<bool>("in_contact", &[&near, &far]));
    assert!(!call::<bool>("overlaps", &[&near, &far]));
    assert_eq!(call::<Point>("centre", &[&near]), Point { x: 10 * INCH, y: 19 * INCH / 2 });
    assert_eq!(call::<Point>("nearest_point", &[&far, &near]), inches(15, 14));
}

#[test]
fn directions() {
    let (from, to) = (line(10, 10, 90), spot(inches(13, 13)));
    assert_eq!(call::<i64>("bearing", &[&from, &to]), 45 * DEGREE);
    assert_eq!(call::<i64>("angle_to", &[&from, &to]), -45 * DEGREE);
    assert_eq!(call::<i64>("turn_between", &[&(350 * DEGREE), &(10 * DEGREE)]), 20 * DEGREE);
    let west: Point = call("point_from", &[&inches(10, 10), &(270 * DEGREE), &(3 * INCH)]);
    assert_eq!(west, inches(7, 10));
}

#[test]
fn arcs() {
    let (unit, arc) = (line(10, 10, 0), 45 * DEGREE);
    assert!(call::<bool>("in_arc", &[&unit, &spot(inches(15, 13)), &arc]));
    assert!(!call::<bool>("in_arc", &[&unit, &spot(inches(16, 13)), &arc]));
    assert_eq!(call::<Case>("aspect", &[&unit, &spot(inches(16, 13)), &arc]), Case(1));
    assert_eq!(call::<Case>("aspect", &[&unit, &spot(inches(10, 2)), &arc]), Case(2));
}

#[test]
fn trying_a_move_out() {
    let (unit, right) = (line(10, 10, 0), 90 * DEGREE);
    assert_eq!(call::<Footprint>("shifted", &[&unit, &(3 * INCH), &right]), line(13, 10, 0));
    assert_eq!(call::<Footprint>("wheeled", &[&unit, &right]), line(12, 12, 90));
    // A quarter of a circle with a radius of 101.6 mm.
    assert_eq!(call::<i64>("wheel_distance", &[&unit, &right]), 159_593);
    assert_eq!(call::<Footprint>("pivoted", &[&unit, &(2 * right)]), line(10, 9, 180));
}

#[test]
fn a_line_wheels_advances_and_stops_at_the_enemy() {
    let (foes, nobody) = (vec![line(20, 12, 270)], Vec::<Footprint>::new());
    let (table, right) = (Some(inches(48, 24)), 90 * DEGREE);
    assert_eq!(call::<i64>("_swing", &[&line(10, 10, 0), &right, &foes, &table]), right);
    let unit = line(12, 12, 90);
    let gone: i64 = call("_slide", &[&unit, &0_i64, &(12 * INCH), &foes, &nobody, &table]);
    assert_eq!(gone, 8 * INCH);
    assert!(call::<bool>("_fits", &[&line(20, 12, 90), &foes, &table]));
    assert!(!call::<bool>("_fits", &[&line(21, 12, 90), &foes, &table]));
    let nudged: Option<Footprint> = call("_nearest_clear", &[&line(21, 12, 90), &foes, &table]);
    assert_eq!(nudged, Some(line(20, 12, 90)));
}

#[test]
fn a_friend_masks_the_target() {
    let (guns, screen, foe) = (line(10, 2, 0), line(10, 6, 0), line(10, 12, 180));
    let crossed: Vec<Case> =
        call("_crossed", &[&guns.position, &foe.position, &vec![guns, screen, foe]]);
    assert_eq!(crossed, [Case(2)]);
}

#[test]
fn a_wood_with_a_fence_beyond_it() {
    let (woods, fence) = (Case(0), Case(1));
    let map = vec![
        Feature::area(woods, &[inches(0, 4), inches(20, 4), inches(20, 8), inches(0, 8)]),
        Feature::line(fence, &[inches(0, 10), inches(48, 10)], 0),
    ];
    assert_eq!(call::<i64>("_to_edge", &[&spot(inches(10, 21)), &inches(48, 24)]), 3 * INCH);
    assert_eq!(call::<Vec<Case>>("_terrain_at", &[&inches(5, 5), &map]), [woods]);
    let near: Vec<Case> = call("_terrain_near", &[&spot(inches(5, 9)), &INCH, &map]);
    assert_eq!(near, [woods, fence]);
    let nearest: Option<Point> = call("_nearest_terrain", &[&inches(30, 6), &woods, &map]);
    assert_eq!(nearest, Some(inches(20, 6)));
    assert_eq!(
        call::<Vec<Stretch>>("_ground_along", &[&inches(5, 6), &inches(5, 11), &map]),
        [(2 * INCH, vec![woods]), (2 * INCH, vec![]), (0, vec![fence]), (INCH, vec![])]
    );
    let sees = |from: Point| -> bool {
        call("_clear_view", &[&from, &inches(5, 11), &vec![woods], &(2 * INCH), &map])
    };
    assert!(sees(inches(5, 6)) && !sees(inches(5, 5)));
}

#[test]
fn kinds_with_fields_come_in_the_order_of_the_enum_and_new_terrain_is_noticed() {
    const WOODS: Case = Case(0);
    const FENCE: Case = Case(2);
    let heap = &mut Heap::default();
    // The second case of three has a field.
    let [low, high] = [1, 2].map(|height| Case(heap.store(&[1, height]).unwrap()));
    let mut map = Vec::new();
    for (laid, expected) in [
        (FENCE, vec![FENCE]),
        (high, vec![high, FENCE]),
        (low, vec![high, low, FENCE]),
        (WOODS, vec![WOODS, high, low, FENCE]),
    ] {
        map.push(Feature::line(laid, &[inches(0, 0), inches(1, 0)], INCH));
        let args = [inches(0, 0).word(heap), map.word(heap)];
        for _ in 0..2 {
            let found = PlaneOp::TerrainAt.apply(heap, &mut Default::default(), &args).unwrap();
            assert_eq!(Vec::<Case>::read(heap, found), expected);
        }
    }
}
