//! Terrain at a point, near a place and along a line.

use proptest::collection::vec;
use proptest::prelude::*;

use super::reference::{self, Xy, between, corners, gap, gap_to_segment, least, xy};
use super::{INCH, footprints, holds, inches, lengths, points};
use crate::Result;
use crate::plane::{self, Effort, Map, Point, Terrain, TerrainId, clear_view, ground_along};

const WOODS: TerrainId = 0;
const MARSH: TerrainId = 1;
const FENCE: TerrainId = 2;

/// A feature as it is written, before it is laid on a map.
#[derive(Clone, Debug)]
struct Feature {
    terrain: TerrainId,
    points: Vec<Point>,
    is_area: bool,
    width: i64,
}

fn laid(features: &[Feature]) -> Map {
    let lay = |it: &Feature| {
        let terrain = Terrain { case: it.terrain as usize, first_laid: 0, id: it.terrain };
        plane::Feature::new(terrain, &it.points, it.is_area, it.width)
    };
    Map::new(features.iter().filter_map(lay).collect())
}

fn terrain_at(point: Point, map: &[Feature]) -> Vec<TerrainId> {
    laid(map).terrain_at(point, &mut Effort::default())
}

fn nearest(from: Point, terrain: TerrainId, map: &[Feature]) -> Option<Point> {
    laid(map).nearest_point(from, terrain, &mut Effort::default())
}

/// Areas may be concave, cross themselves, repeat a corner or have nothing inside.
fn maps() -> impl Strategy<Value = Vec<Feature>> {
    let kinds = || 0..3_i64;
    let area = (kinds(), vec(points(), 3..8)).prop_map(|(kind, at)| Feature::area(kind, &at));
    let line = (kinds(), vec(points(), 2..5), lengths(2))
        .prop_map(|(kind, at, width)| Feature::line(kind, &at, width));
    vec(prop_oneof![area, line], 0..5)
}

fn ground(from: Point, to: Point, map: &[Feature]) -> Vec<(i64, Vec<TerrainId>)> {
    let mut stretches = Vec::new();
    let visit = |length, terrain: &[Terrain]| {
        stretches.push((length, terrain.iter().map(|it| it.id).collect()));
        Result::Ok(())
    };
    ground_along((from, to), &laid(map), &mut Effort::default(), visit).unwrap();
    stretches
}

fn crossings(from: Point, to: Point, map: &[Feature]) -> usize {
    ground(from, to, map).iter().filter(|stretch| stretch.0 == 0).count()
}

fn sees(from: Point, to: Point, depth: i64, map: &[Feature]) -> bool {
    clear_view((from, to), &laid(map), &[WOODS, FENCE], depth, &mut Effort::default()).unwrap()
}

fn path(points: &[(i64, i64)]) -> Vec<Point> {
    points.iter().map(|&(x, y)| inches(x, y)).collect()
}

impl Feature {
    fn area(terrain: TerrainId, points: &[Point]) -> Self {
        Self { terrain, points: points.to_vec(), is_area: true, width: 0 }
    }

    fn line(terrain: TerrainId, points: &[Point], width: i64) -> Self {
        Self { terrain, points: points.to_vec(), is_area: false, width }
    }

    fn outline(&self) -> Vec<Xy> {
        self.points.iter().copied().map(xy).collect()
    }

    fn is_fence(&self) -> bool {
        !self.is_area && self.width == 0
    }

    /// How far outside it a point is, which is negative inside.
    fn clearance(&self, point: Xy) -> f64 {
        let outline = self.outline();
        if self.is_area {
            let sign = if reference::is_inside(point, &outline) { -1.0 } else { 1.0 };
            return sign * reference::gap_to_border(point, &outline);
        }
        least(outline.windows(2).map(|leg| gap_to_segment(point, (leg[0], leg[1]))))
            - self.width as f64 / 2.0
    }

    fn gap_to(&self, shape: &[Xy]) -> f64 {
        let outline = self.outline();
        if self.is_area {
            return reference::gap_between(shape, &outline);
        }
        least(outline.windows(2).map(|leg| reference::gap_between(shape, leg)))
            - self.width as f64 / 2.0
    }
}

/// Checks that `found` has, in order, each kind that is within reach and none that is well beyond.
#[track_caller]
fn assert_kinds(found: &[TerrainId], map: &[Feature], beyond: impl Fn(&Feature) -> f64) {
    assert!(found.is_sorted_by(|a, b| a < b));
    for kind in [WOODS, MARSH, FENCE] {
        let beyond = least(map.iter().filter(|it| it.terrain == kind).map(&beyond));
        assert!(if found.contains(&kind) { beyond < 3.0 } else { beyond > 0.001 }, "{kind:?}");
    }
}

#[test]
fn terrain_at_a_point_agrees_with_winding_numbers() {
    holds(2000, (maps(), points()), |(map, point)| {
        let found = terrain_at(point, &map);
        assert_kinds(&found, &map, |it| if it.is_fence() { 1e9 } else { it.clearance(xy(point)) });
    });
}

#[test]
fn terrain_near_a_place_agrees_with_polygons() {
    holds(1000, (maps(), footprints(), lengths(2)), |(map, place, within)| {
        let found = laid(&map).terrain_near(&place, within, &mut Effort::default());
        assert_kinds(&found, &map, |it| it.gap_to(&corners(&place)) - within as f64);
    });
}

#[test]
fn the_nearest_terrain_is_on_it_and_none_is_nearer() {
    holds(1000, (maps(), points()), |(map, from)| {
        let woods = || map.iter().filter(|it| it.terrain == WOODS);
        let clearance = |point| least(woods().map(|it| it.clearance(xy(point)))).max(0.0);
        let nearest = nearest(from, WOODS, &map);
        assert_eq!(nearest.is_some(), woods().count() > 0);
        if let Some(nearest) = nearest {
            assert!(clearance(nearest) < 0.71);
            assert!((gap(xy(from), xy(nearest)) - clearance(from)).abs() < 2.0);
        }
    });
}

#[test]
fn stretches_add_up_and_agree_with_the_points_along_them() {
    holds(2000, (maps(), points(), points()), |(map, from, to)| {
        let (stretches, length) = (ground(from, to, &map), gap(xy(from), xy(to)));
        assert!(stretches.windows(2).all(|pair| pair[0] != pair[1]));
        assert!(stretches.windows(2).all(|it| it[0].1 != it[1].1 || it[0].0 * it[1].0 == 0));
        let mut start = 0;
        for (far, kinds) in stretches {
            let point =
                |share| between(xy(from), xy(to), (start as f64 + far as f64 * share) / length);
            if far == 0 {
                let mut fences = map.iter().filter(|it| it.is_fence() && kinds == [it.terrain]);
                assert!(fences.any(|it| it.clearance(point(0.0)) < 3.0));
            } else if far > 1000 {
                for point in [0.01, 0.3, 0.7, 0.99].map(point) {
                    let beyond = |it: &Feature| {
                        it.clearance(point) + if kinds.contains(&it.terrain) { 0.0 } else { 2.0 }
                    };
                    assert_kinds(&kinds, &map, |it| if it.is_fence() { 1e9 } else { beyond(it) });
                }
            }
            start += far;
        }
        assert_eq!(start, length.round() as i64);
    });
}

#[test]
fn a_view_is_clear_to_the_depth_of_its_stretches_in_both_directions() {
    holds(1000, (maps(), points(), points()), |(map, from, to)| {
        let blocking = |from, to| {
            let stretches = ground(from, to, &map).into_iter();
            stretches.filter(|it| it.1.iter().any(|&kind| kind != MARSH)).map(|it| it.0)
        };
        let depth: i64 = blocking(from, to).sum();
        assert_eq!(sees(from, to, depth, &map), blocking(from, to).all(|length| length > 0));
        assert!(depth == 0 || !sees(from, to, depth - 1, &map));
        assert!((depth - blocking(to, from).sum::<i64>()).abs() <= 10);
    });
}

#[test]
fn a_border_is_part_of_an_area_but_a_corner_blocks_nothing() {
    // A U, whose arms are joined along the south.
    let corners = path(&[(0, 0), (6, 0), (6, 4), (4, 4), (4, 2), (2, 2), (2, 4), (0, 4)]);
    let map = [Feature::area(WOODS, &corners)];
    let (open, wood) = (|far| (far * INCH, vec![]), |far| (far * INCH, vec![WOODS]));
    for y in [3, 4] {
        let stretches = ground(inches(-1, y), inches(7, y), &map);
        assert_eq!(stretches, [open(1), wood(2), open(2), wood(2), open(1)]);
    }
    for y in [0, 2] {
        assert_eq!(ground(inches(7, y), inches(-1, y), &map), [open(1), wood(6), open(1)]);
    }
    assert!(sees(inches(-1, 1), inches(1, -1), 0, &map));
    assert_eq!(ground(inches(1, 1), inches(1, 1), &map), []);
}

#[test]
fn an_area_that_touches_itself_has_no_gap_there() {
    let bow_tie = [Feature::area(WOODS, &path(&[(0, 0), (2, 1), (4, 0), (4, 2), (2, 1), (0, 2)]))];
    assert_eq!(ground(inches(0, 1), inches(4, 1), &bow_tie), [(4 * INCH, vec![WOODS])]);
    assert_eq!(ground(inches(2, -1), inches(2, 3), &bow_tie), [(4 * INCH, vec![])]);
}

#[test]
fn areas_that_share_an_edge_leave_no_sliver_between_them() {
    holds(500, (1..11 * INCH, 1..11 * INCH, 1..12 * INCH), |(south, north, y)| {
        let (a, b) = (Point { x: south, y: 0 }, Point { x: north, y: 12 * INCH });
        let map = [
            Feature::area(WOODS, &[inches(-2, 0), a, b, inches(-2, 12)]),
            Feature::area(MARSH, &[inches(14, 0), a, b, inches(14, 12)]),
        ];
        let stretches = ground(Point { x: -INCH, y }, inches(13, 5), &map);
        assert_eq!(Vec::from_iter(stretches.into_iter().map(|it| it.1)), [[WOODS], [MARSH]]);
    });
}

#[test]
fn whoever_is_put_on_the_nearest_border_is_in_the_terrain_and_can_be_seen() {
    holds(2000, (maps(), points()), |(mut map, from)| {
        map.retain(|it| !it.is_fence() && it.clearance(xy(from)) > 100.0);
        if let Some(border) = nearest(from, WOODS, &map) {
            map.retain(|it| it.terrain == WOODS);
            assert_eq!(terrain_at(border, &map), [WOODS]);
            assert!(sees(from, border, 0, &map) && sees(border, from, 0, &map));
        }
    });
}

#[test]
fn a_walk_between_rounded_points_on_a_slanting_border_stays_in_the_terrain() {
    holds(500, (vec(points(), 3), 0.0..0.4, 0.6..1.0), |(corners, first, last)| {
        let [from, to] = [first, last].map(|share| {
            let (x, y) = between(xy(corners[0]), xy(corners[1]), share);
            Point { x: x.round() as i64, y: y.round() as i64 }
        });
        let stretches = ground(from, to, &[Feature::area(WOODS, &corners)]);
        assert!(stretches.iter().all(|it| it.1 == [WOODS]));
        assert_eq!(crossings(from, to, &[Feature::line(FENCE, &corners[..2], 0)]), 0);
    });
}

#[test]
fn a_road_has_round_ends_and_includes_its_sides() {
    let road = [Feature::line(WOODS, &path(&[(0, 0), (9, 0), (20, 0)]), 10 * INCH)];
    // Three inches off the middle of a road with a radius of five, each end adds four.
    let expected = [(6 * INCH, vec![]), (28 * INCH, vec![WOODS]), (6 * INCH, vec![])];
    assert_eq!(ground(inches(-10, 3), inches(30, 3), &road), expected);
    let expected = [(10 * INCH, vec![]), (20 * INCH, vec![WOODS]), (10 * INCH, vec![])];
    assert_eq!(ground(inches(-10, 5), inches(30, 5), &road), expected);
}

#[test]
fn a_fence_is_crossed_where_the_line_leaves_it() {
    let fence = |points: &[(i64, i64)]| Feature::line(FENCE, &path(points), 0);
    let map = [fence(&[(0, 0), (2, 0), (4, 0)]), fence(&[(4, 0), (6, 0)])];
    assert_eq!(ground(inches(1, 0), inches(1, 1), &map), [(0, vec![FENCE]), (INCH, vec![])]);
    assert_eq!(ground(inches(1, 1), inches(1, 0), &map), [(INCH, vec![])]);
    for joint in [2, 4] {
        assert_eq!(crossings(inches(joint, -1), inches(joint, 1), &map), 1);
    }
    let along = ground(inches(-1, 0), inches(8, 0), &map);
    assert_eq!(along, [(7 * INCH, vec![]), (0, vec![FENCE]), (2 * INCH, vec![])]);
}

#[test]
fn a_walk_that_halts_on_a_fence_crosses_it_once() {
    holds(2000, (vec(points(), 2), points(), points()), |(posts, from, to)| {
        let map = vec![Feature::line(FENCE, &posts, 0)];
        if map[0].clearance(xy(from)).min(map[0].clearance(xy(to))) < 100.0 {
            return;
        }
        let halt = nearest(from, FENCE, &map).unwrap();
        assert_eq!((crossings(from, halt, &map), crossings(halt, to, &map)), (0, 1));
        let (walk, posts) = ([xy(from), xy(to)], map[0].outline());
        if least(posts.iter().map(|&post| gap_to_segment(post, walk.into()))) > 2.0 {
            let crosses = reference::segments_cross(walk.into(), (posts[0], posts[1]));
            assert_eq!(crossings(from, to, &map), usize::from(crosses));
        }
    });
}
