//! Slides, wheels and nudges among obstacles.

use proptest::collection::vec;
use proptest::prelude::*;

use super::reference::{Xy, corners, gap, travel, trespass, turned_about, xy};
use super::{DEGREE, INCH, angles, blocks, footprints, holds, inches, lengths, line, spot};
use crate::plane::{Effort, Footprint, Point, Room, nearest_clear, slide, swing};

/// A little more than the overlap that is allowed.
const TOO_DEEP: f64 = 20.001;

#[derive(Clone, Debug)]
struct Field {
    obstacles: Vec<Footprint>,
    table: Option<Point>,
}

impl Field {
    fn open(obstacles: &[Footprint]) -> Self {
        Self { obstacles: obstacles.to_vec(), table: None }
    }

    fn room(&self) -> Room<'_> {
        Room { obstacles: &self.obstacles, table: self.table }
    }

    fn fits(&self, place: Footprint) -> bool {
        self.room().fits(&place, &mut Effort::default())
    }

    fn slide_through(&self, place: Footprint, angle: i64, limit: i64, past: &[Footprint]) -> i64 {
        slide(&place, angle, limit, self.room(), past, &mut Effort::default())
    }

    fn slide(&self, place: Footprint, angle: i64, limit: i64) -> i64 {
        self.slide_through(place, angle, limit, &[])
    }

    fn swing(&self, place: Footprint, angle: i64) -> i64 {
        swing(&place, angle, self.room(), &mut Effort::default()).unwrap()
    }

    fn nudge(&self, place: Footprint) -> Option<Footprint> {
        nearest_clear(&place, self.room(), &mut Effort::default()).unwrap()
    }

    fn trespass(&self, shape: &[Xy]) -> f64 {
        trespass(shape, &self.obstacles, self.table)
    }
}

fn fields(shapes: impl Strategy<Value = Footprint>) -> impl Strategy<Value = Field> {
    (vec(shapes, 0..10), proptest::option::of(Just(inches(12, 12))))
        .prop_map(|(obstacles, table)| Field { obstacles, table })
}

/// A footprint where it fits. Many have been nudged there, and so begin in contact.
fn standing<S: Strategy<Value = Footprint>>(
    shapes: fn() -> S,
) -> impl Strategy<Value = (Field, Footprint)> {
    (fields(shapes()), shapes())
        .prop_filter_map("no room", |(field, place)| field.nudge(place).map(|place| (field, place)))
}

fn shifted(place: Footprint, angle: i64, distance: i64) -> [Xy; 4] {
    corners(&place).map(|corner| travel(corner, place.facing + angle, distance as f64))
}

fn wheeled(place: Footprint, angle: i64) -> [Xy; 4] {
    let start = corners(&place);
    start.map(|corner| turned_about(start[usize::from(angle > 0)], corner, angle))
}

/// Evenly spaced, after `first` and up to `last`.
fn samples(first: i64, last: i64) -> impl Iterator<Item = i64> {
    (1..=40).map(move |step| first + (last - first) * step / 40).filter(move |&at| at != first)
}

#[test]
fn a_slide_enters_nothing_and_stops_only_at_something() {
    holds(500, (standing(blocks), angles(), lengths(12)), |((field, place), angle, limit)| {
        let gone = field.slide(place, angle, limit);
        assert!((0..=limit).contains(&gone));
        let trespass_at = |distance| field.trespass(&shifted(place, angle, distance));
        assert!(samples(0, gone).all(|distance| trespass_at(distance) < TOO_DEEP));
        if gone < limit {
            assert!(trespass_at(gone) > -1.0);
            let mut further = (0..20).map(|power| (gone + (1 << power)).min(limit));
            assert!(further.any(|distance| trespass_at(distance) > 2.0));
        }
    });
}

#[test]
fn a_slide_through_friends_ends_at_the_last_clear_place() {
    holds(500, (standing(blocks), angles(), lengths(12)), |((friends, place), angle, limit)| {
        let field = Field { obstacles: Vec::new(), ..friends };
        let gone = field.slide_through(place, angle, limit, &friends.obstacles);
        assert!(friends.fits(place.shifted(gone, angle)));
        let is_clear = |distance| friends.trespass(&shifted(place, angle, distance)) < -1.0;
        assert!(!samples(gone, limit).any(is_clear));
    });
}

#[test]
fn a_unit_in_contact_goes_along_or_away_but_never_in() {
    holds(100, (angles(), angles(), 1..INCH), |(wall_facing, skew, pace)| {
        let wall = Footprint { width: 2000 * INCH, facing: wall_facing, ..line(0, 0, 0) };
        let field = Field::open(&[wall]);
        let start = wall.shifted(6 * INCH, 0).position;
        let mut unit = Footprint { position: start, facing: wall_facing + skew, ..line(0, 0, 0) };
        let go = |unit: &mut Footprint, off_wall: i64, limit: i64| {
            let gone = field.slide(*unit, off_wall * DEGREE - skew, limit);
            *unit = unit.shifted(gone, off_wall * DEGREE - skew);
            assert!(unit.in_contact(&wall) && field.trespass(&corners(unit)) < 12.0);
            gone
        };
        assert!(go(&mut unit, 180, 12 * INCH) > 0);
        for turn in 0..400 {
            assert_eq!(go(&mut unit, if turn < 300 { 90 } else { -90 }, pace), pace);
            assert!(go(&mut unit, 135 + turn % 90, INCH) < 12);
        }
        assert_eq!(field.slide(unit, -skew, INCH), INCH);
    });
}

#[test]
fn a_line_of_units_advances_abreast_for_hundreds_of_turns() {
    holds(30, (angles(), vec(1..INCH, 3)), |(facing, paces)| {
        let left = Footprint { facing, depth: 3 * INCH, ..line(0, 0, 0) };
        let mut units = [0, 4, 8].map(|aside| left.shifted(aside * INCH, 90 * DEGREE));
        for _ in 0..200 {
            for index in 0..3 {
                let field = Field::open(&[units[(index + 1) % 3], units[(index + 2) % 3]]);
                // Each covers the same ground in two moves of its own, which round differently.
                for pace in [paces[index], INCH - paces[index]] {
                    assert_eq!(field.slide(units[index], 0, pace), pace);
                    units[index] = units[index].shifted(pace, 0);
                }
            }
        }
        assert!(units[0].in_contact(&units[1]) && units[1].in_contact(&units[2]));
    });
}

#[test]
fn no_run_of_moves_ends_where_the_unit_does_not_fit() {
    let sizes = prop_oneof![0..30_i64, lengths(6)];
    let moves = vec((0..4, angles(), sizes), 100);
    holds(100, (standing(footprints), moves), |((field, mut place), moves)| {
        for (kind, angle, size) in moves {
            place = match kind {
                0 => place.shifted(field.slide(place, angle, size), angle),
                1 => place.wheeled(field.swing(place, size)),
                2 => place.wheeled(field.swing(place, -size)),
                _ => field.nudge(place.pivoted(size)).unwrap_or(place),
            };
            assert!(field.fits(place) && field.trespass(&corners(&place)) < TOO_DEEP);
        }
    });
}

#[test]
fn rounding_never_tips_a_deep_graze_into_an_overlap() {
    holds(500, (angles(), 17..21_i64, 1..INCH), |(facing, depth, pace)| {
        let wall = Footprint { width: 100 * INCH, facing, ..line(0, 0, 0) };
        let (field, unit) = (Field::open(&[wall]), line(0, 0, 0));
        let unit = Footprint { facing: facing + 180 * DEGREE, ..unit }.shifted(depth, 0);
        let end = unit.shifted(field.slide(unit, 90 * DEGREE, pace), 90 * DEGREE);
        assert!(field.fits(end) || !field.fits(unit));
        assert_eq!(field.slide(unit, 180 * DEGREE, pace), pace);
    });
}

#[test]
fn a_unit_fits_a_gap_of_its_own_width_and_runs_along_the_edge() {
    let obstacles = vec![line(6, 6, 0), line(14, 6, 0)];
    let field = Field { obstacles, table: Some(inches(16, 12)) };
    for x in [2, 10] {
        assert_eq!(field.slide(line(x, 1, 0), 0, 20 * INCH), 11 * INCH);
    }
    assert_eq!(field.slide(line(3, 1, 0), 0, 20 * INCH), 4 * INCH);
}

#[test]
fn ranks_with_no_depth_do_not_pass_through_each_other() {
    let thin = |y, facing| Footprint { depth: 0, ..line(0, y, facing) };
    let field = Field::open(&[thin(3, 180)]);
    for unit in [thin(0, 0), spot(inches(0, 0))] {
        let stopped = unit.shifted(field.slide(unit, 0, 9 * INCH), 0);
        assert_eq!(stopped.position.y, 3 * INCH - 40);
        assert_eq!(field.slide(stopped, 0, INCH), 0);
        assert_eq!(field.slide(stopped, 180 * DEGREE, INCH), INCH);
    }
}

#[test]
fn a_wheel_goes_as_far_as_it_can_and_no_further() {
    holds(500, (standing(blocks), -360 * DEGREE..=360 * DEGREE), |((field, place), angle)| {
        let turned = field.swing(place, angle);
        assert!(turned * angle >= 0 && turned.abs() <= angle.abs());
        assert!(field.fits(place.wheeled(turned)));
        let sweep = |angle| trespass(&wheeled(place, angle)[..2], &field.obstacles, None);
        assert!(samples(0, turned).all(|angle| sweep(angle) < 45.0));

        // Up to where its front first touches something, no larger wheel ends in the clear.
        let steps = (1..=angle.abs() / 250).map(|step| step * 250 * angle.signum());
        for further in steps.take_while(|&angle| sweep(angle) < -500.0) {
            assert!(
                further.abs() <= turned.abs() || field.trespass(&wheeled(place, further)) > -1.0
            );
        }
        // Short of the whole wheel, it ends against something.
        assert!([0, angle].contains(&turned) || field.trespass(&wheeled(place, turned)) > -5.0);
    });
}

#[test]
fn wheels_stop_at_angles_worked_out_by_hand() {
    // The outer corner is four inches from the pivot, and sin 30deg is a half.
    let (unit, wall) = (line(10, 10, 0), Footprint { width: 40 * INCH, ..line(10, 12, 180) });
    let edge = Field { obstacles: Vec::new(), table: Some(inches(20, 12)) };
    for field in [Field::open(&[wall]), edge] {
        assert_eq!(field.swing(unit, 90 * DEGREE), 30 * DEGREE);
        assert_eq!(field.swing(unit, -90 * DEGREE), -30 * DEGREE);
        assert_eq!(field.swing(unit.wheeled(30 * DEGREE), 10 * DEGREE), 0);
    }
    // A post that is an inch in from the pivot and an inch ahead, which it may not jump.
    assert_eq!(Field::open(&[spot(inches(11, 11))]).swing(unit, 170 * DEGREE), 45 * DEGREE);
    assert_eq!(Field::open(&[line(10, 10, 180)]).swing(unit, 90 * DEGREE), 0);
}

#[test]
fn a_unit_wheels_out_of_a_line_at_any_facing() {
    holds(300, angles(), |facing| {
        let unit = Footprint { facing, ..line(0, 0, 0) };
        let field = Field::open(&[90, -90].map(|side| unit.shifted(4 * INCH, side * DEGREE)));
        assert_eq!(field.swing(unit, 45 * DEGREE), 45 * DEGREE);
        // It ends face to face. At four inches, the overlap that is allowed is 11 millidegrees.
        assert!((field.swing(unit, -200 * DEGREE) + 180 * DEGREE).abs() <= 12);
    });
}

#[test]
fn a_nudge_fits_and_nowhere_nearer_does() {
    holds(150, (fields(blocks()), blocks()), |(field, place)| {
        let nudged = field.nudge(place);
        let far = nudged.map_or(12 * INCH, |it| gap(xy(it.position), xy(place.position)) as i64);
        if let Some(nudged) = nudged {
            assert_eq!(Footprint { position: place.position, ..nudged }, place);
            assert!(field.trespass(&corners(&nudged)) < TOO_DEEP);
        }
        for distance in samples(0, (far - 6).max(0)).skip(3).step_by(4) {
            let is_clear = |angle| field.trespass(&shifted(place, angle, distance)) < 0.0;
            assert!(!samples(0, 360 * DEGREE).any(is_clear));
        }
    });
}

#[test]
fn a_nudge_goes_backwards_in_a_tie_and_finds_a_hole_of_just_its_size() {
    let unit = line(6, 2, 0);
    assert_eq!(Field::open(&[unit]).nudge(unit), Some(line(6, 1, 0)));

    let slots = [2, 6, 10].into_iter().flat_map(|x| (1..=3).map(move |y| line(x, y, 0)));
    let mut field = Field { obstacles: slots.collect(), table: Some(inches(12, 3)) };
    assert_eq!(field.nudge(unit), None);
    let hole = field.obstacles.pop();
    assert_eq!(field.nudge(unit), hole);
    assert_eq!(Field { obstacles: Vec::new(), table: Some(inches(3, 3)) }.nudge(unit), None);
}
