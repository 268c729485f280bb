//! Distances, directions and arcs.

use proptest::collection::vec;

use super::reference::{self, Xy, between, corners, depth, gap, gap_between, sides, travel, xy};
use super::{DEGREE, INCH, angles, blocks, footprints, holds, inches, lengths, line, points, spot};
use crate::plane::angle::{direction, heading};
use crate::plane::{self, Aspect, Footprint, Point, aspect, in_arc, point_from, turn_between};

fn distance(a: Footprint, b: Footprint) -> i64 {
    a.distance(&b)
}

fn angle_to(from: Footprint, to: Footprint) -> i64 {
    turn_between(from.facing, from.bearing(&to))
}

/// Counted from one.
fn crossed(from: Point, to: Point, places: &[Footprint]) -> Vec<usize> {
    plane::crossed(from, to, places).into_iter().map(|index| index + 1).collect()
}

#[track_caller]
fn assert_corners(place: Footprint, expected: [Xy; 4], slack: f64) {
    for (corner, expected) in corners(&place).into_iter().zip(expected) {
        assert!(gap(corner, expected) <= slack, "{corner:?} should be {expected:?}");
    }
}

/// Saved battles replay only while these bits stay the same, on every platform.
#[test]
fn every_heading_is_right_and_stays_the_same_for_good() {
    let mut checksum = 0_u64;
    for angle in 0..360 * DEGREE {
        let (unit, back) = (heading(angle), direction(heading(angle)));
        assert!(gap((unit.x, unit.y), travel((0.0, 0.0), angle, 1.0)) < 1e-14);
        assert_eq!((back.round() as i64).rem_euclid(360 * DEGREE), angle);
        for number in [unit.x, unit.y, back] {
            checksum = (checksum.rotate_left(7) ^ number.to_bits()).wrapping_mul(0x100_0000_01B3);
        }
    }
    assert_eq!(checksum, 8_480_591_342_985_412_434);
}

#[test]
fn corners_and_centre_are_where_trigonometry_puts_them() {
    holds(500, footprints(), |place| {
        assert_corners(place, place.corners().map(xy), 0.71);
        let [front_left, _, rear_right, _] = corners(&place);
        assert!(gap(xy(place.centre()), between(front_left, rear_right, 0.5)) < 0.71);
    });
}

#[test]
fn distance_contact_and_overlap_agree_with_polygons() {
    holds(3000, (footprints(), footprints()), |(a, b)| {
        let found = distance(a, b);
        assert!((found as f64 - gap_between(&corners(&a), &corners(&b))).abs() < 0.501);
        assert_eq!(found, distance(b, a));
        assert_eq!(a.in_contact(&b), found <= 100);
        let depth = depth(&corners(&a), &corners(&b));
        assert!(a.overlaps(&b) == (depth > 20.0) || (depth - 20.0).abs() < 0.001);
        assert_eq!(a.overlaps(&b), b.overlaps(&a));
    });
}

#[test]
fn measurements_survive_turning_and_moving_the_whole_table() {
    let inputs = (footprints(), footprints(), angles(), -9000..9000_i64);
    holds(1000, inputs, |(a, b, turn, metres)| {
        let [moved_a, moved_b] = [a, b].map(|place| {
            let (x, y) = reference::turned_about((0.0, 0.0), xy(place.position), turn);
            let [x, y] = [x, y].map(|along| along.round() as i64 + metres * 1_000_000);
            Footprint { position: Point { x, y }, facing: place.facing + turn, ..place }
        });
        assert!((distance(a, b) - distance(moved_a, moved_b)).abs() <= 2);
        if gap(xy(a.position), xy(b.centre())) > INCH as f64 {
            let before = angle_to(a, b);
            let after = angle_to(moved_a, moved_b);
            assert!(turn_between(before, after).abs() <= 8);
        }
    });
}

#[test]
fn contact_and_overlap_begin_at_their_tolerances() {
    let ahead = |gap| line(0, 0, 180).translated(Point { x: 0, y: gap });
    let unit = line(0, 0, 0);
    assert!(unit.in_contact(&ahead(100)) && !unit.in_contact(&ahead(101)));
    assert!(unit.overlaps(&ahead(-21)) && !unit.overlaps(&ahead(-20)));
}

#[test]
fn the_nearest_point_is_on_the_place_and_none_is_nearer() {
    holds(1000, (footprints(), points()), |(place, to)| {
        let nearest = xy(place.nearest_point(to));
        let gap_to_place = |point| reference::gap_to_polygon(point, &corners(&place));
        assert!(gap_to_place(nearest) < 0.71);
        assert!((gap(nearest, xy(to)) - gap_to_place(xy(to))).abs() < 0.71);
    });
}

#[test]
fn following_a_bearing_arrives() {
    holds(1000, (points(), points()), |(from, to)| {
        let bearing = spot(from).bearing(&spot(to));
        assert!((0..360 * DEGREE).contains(&bearing));
        let end = point_from(from, bearing, distance(spot(from), spot(to)));
        // Half a millidegree, across the diagonal of the table, is under four micrometres.
        assert!(gap(xy(end), xy(to)) < 5.0);
    });
}

#[test]
fn an_about_face_is_to_the_right_and_a_place_is_straight_ahead_of_itself() {
    assert_eq!(turn_between(180 * DEGREE, 0), 180 * DEGREE);
    assert_eq!(angle_to(line(3, 3, 70), spot(inches(3, 3))), 0);
}

#[test]
fn trial_moves_carry_every_corner() {
    holds(
        1000,
        (footprints(), lengths(12), -360 * DEGREE..=360 * DEGREE),
        |(place, far, angle)| {
            let start = corners(&place);
            let about = |pivot| start.map(|corner| reference::turned_about(pivot, corner, angle));
            let shifted = start.map(|corner| travel(corner, place.facing + angle, far as f64));
            assert_corners(place.shifted(far, angle), shifted, 1.6);
            let wheeled = about(start[usize::from(angle > 0)]);
            assert_corners(place.wheeled(angle), wheeled, 0.71);
            let pivoted = about(between(start[0], start[2], 0.5));
            assert_corners(place.pivoted(angle), pivoted, 0.71);
        },
    );
}

/// How far a point is outwards from straight ahead, in millidegrees, seen from the nearer corner.
fn angle_off_front(from: &Footprint, point: Xy) -> f64 {
    let origin = xy(from.position);
    let (x, y) = reference::turned_about(origin, point, -from.facing);
    let aside = ((x - origin.0).abs() - from.width as f64 / 2.0).max(0.0);
    aside.atan2(y - origin.1).to_degrees() * 1000.0
}

#[test]
fn arcs_agree_with_angles_to_points_round_the_target() {
    holds(1000, (footprints(), footprints(), 0..180 * DEGREE), |(from, to, arc)| {
        if distance(from, to) < INCH {
            return;
        }
        let outline = corners(&to);
        let samples = sides(&outline)
            .flat_map(|(a, b)| (0..200).map(move |step| between(a, b, f64::from(step) / 200.0)));
        let least = reference::least(samples.map(|point| angle_off_front(&from, point)));
        // Samples are half a millimetre apart, which at an inch is a little over a degree.
        if in_arc(&from, &to, arc) {
            assert!(least < (arc + 1200) as f64);
        } else {
            assert!(least > arc as f64);
        }
    });
}

#[test]
fn aspects_agree_with_angles_from_the_corners() {
    holds(2000, (footprints(), points(), 0..=90 * DEGREE), |(target, from, arc)| {
        let about_face = target.pivoted(180 * DEGREE);
        let margins = [target, about_face].map(|it| arc as f64 - angle_off_front(&it, xy(from)));
        if distance(target, spot(from)) < INCH || margins.iter().any(|it| it.abs() < 10.0) {
            return;
        }
        let side = margins.iter().position(|&margin| margin > 0.0);
        let expected = side.map_or(Aspect::Flank, |side| [Aspect::Front, Aspect::Rear][side]);
        assert_eq!(aspect(&target, from, arc), expected);
    });
}

#[test]
fn a_point_on_the_line_of_an_arc_is_inside_at_any_facing() {
    holds(1000, (footprints(), 0..=90 * DEGREE, lengths(12)), |(from, arc, far)| {
        let point = point_from(from.corners()[1], from.facing + arc, far);
        assert!(in_arc(&from, &spot(point), arc));
        assert_eq!(aspect(&from, point, arc), Aspect::Front);
    });
}

#[test]
fn a_point_inside_a_target_is_on_its_nearest_side() {
    let target = Footprint { depth: 4 * INCH, ..line(0, 0, 0) };
    for (point, side) in [
        (inches(0, -1), Aspect::Front),
        (inches(1, -2), Aspect::Flank),
        (inches(0, -3), Aspect::Rear),
    ] {
        assert_eq!(aspect(&target, point, 45 * DEGREE), side);
    }
}

#[test]
fn the_edge_is_measured_from_the_nearest_corner() {
    holds(500, footprints(), |place| {
        let expected = -reference::trespass(&corners(&place), &[], Some(inches(12, 10)));
        let found = place.distance_to_edge(inches(12, 10));
        assert!((found as f64 - expected.max(0.0)).abs() < 0.501);
    });
}

#[test]
fn a_line_crosses_what_it_goes_into_in_the_order_that_it_gets_there() {
    holds(500, (points(), points(), vec(blocks(), 0..8)), |(from, to, places)| {
        let (found, ends) = (crossed(from, to, &places), [xy(from), xy(to)]);
        for (index, place) in places.iter().enumerate() {
            let depth = depth(&ends, &corners(place));
            assert!(found.contains(&(index + 1)) == (depth > 20.0) || (depth - 20.0).abs() < 0.001);
        }
        let entry = |&place: &usize| {
            let reaches = |&step: &u32| {
                let part = [ends[0], between(ends[0], ends[1], f64::from(step) / 1000.0)];
                gap_between(&part, &corners(&places[place - 1])) < 0.001
            };
            Vec::from_iter(0..=1000).partition_point(|step| !reaches(step))
        };
        assert!(found.iter().map(entry).is_sorted());
    });
}

#[test]
fn a_line_along_an_edge_crosses_nothing_but_one_through_a_thin_rank_does() {
    let thin = Footprint { depth: 0, ..line(5, 5, 0) };
    assert_eq!(crossed(inches(0, 5), inches(9, 5), &[line(5, 5, 0), thin]), []);
    assert_eq!(crossed(inches(5, 9), inches(5, 0), &[line(5, 2, 0), thin]), [2, 1]);
}
