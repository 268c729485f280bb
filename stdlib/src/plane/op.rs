//! The library's geometry, as operations on words.

use super::angle::turn_between;
use super::arcs::{aspect, in_arc};
use super::clear::nearest_clear;
use super::effort::Effort;
use super::footprint::{crossed, point_from};
use super::ground::{clear_view, ground_along};
use super::room::Room;
use super::slide::slide;
use super::swing::swing;
use super::terrain::Map;
use super::words::{self, with_map};
use super::{Footprint, Point};
use crate::{Fallible, Heap, NONE, Word};

/// Each is declared in `library/plane.rules` or `library/terrain.rules`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaneOp {
    Distance,
    InContact,
    Overlaps,
    Centre,
    NearestPoint,
    Bearing,
    AngleTo,
    TurnBetween,
    PointFrom,
    InArc,
    Aspect,
    Shifted,
    Wheeled,
    WheelDistance,
    Pivoted,
    Fits,
    Slide,
    Swing,
    NearestClear,
    ToEdge,
    Crossed,
    TerrainAt,
    TerrainNear,
    NearestTerrain,
    GroundAlong,
    ClearView,
}

impl PlaneOp {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "distance" => Self::Distance,
            "in_contact" => Self::InContact,
            "overlaps" => Self::Overlaps,
            "centre" => Self::Centre,
            "nearest_point" => Self::NearestPoint,
            "bearing" => Self::Bearing,
            "angle_to" => Self::AngleTo,
            "turn_between" => Self::TurnBetween,
            "point_from" => Self::PointFrom,
            "in_arc" => Self::InArc,
            "aspect" => Self::Aspect,
            "shifted" => Self::Shifted,
            "wheeled" => Self::Wheeled,
            "wheel_distance" => Self::WheelDistance,
            "pivoted" => Self::Pivoted,
            "_fits" => Self::Fits,
            "_slide" => Self::Slide,
            "_swing" => Self::Swing,
            "_nearest_clear" => Self::NearestClear,
            "_to_edge" => Self::ToEdge,
            "_crossed" => Self::Crossed,
            "_terrain_at" => Self::TerrainAt,
            "_terrain_near" => Self::TerrainNear,
            "_nearest_terrain" => Self::NearestTerrain,
            "_ground_along" => Self::GroundAlong,
            "_clear_view" => Self::ClearView,
            _ => return None,
        })
    }

    /// `args` are all of the declared parameters, in order.
    pub fn apply(self, heap: &mut Heap, args: &[Word]) -> Fallible<Word> {
        let mut effort = Effort { steps: Effort::COMPARISON };
        let result = self.run(heap, args, &mut effort);
        heap.charge(effort.steps);
        result
    }

    fn run(self, heap: &mut Heap, args: &[Word], effort: &mut Effort) -> Fallible<Word> {
        let place = |heap: &mut Heap, arg: usize| Footprint::load(heap, args[arg]);
        let point = |heap: &mut Heap, arg: usize| Point::load(heap, args[arg]);
        let pair = |heap: &mut Heap| Fallible::Ok((place(heap, 0)?, place(heap, 1)?));
        match self {
            Self::Distance => {
                let (a, b) = pair(heap)?;
                heap.whole_number(a.distance(&b))
            }
            Self::InContact => pair(heap).map(|(a, b)| a.in_contact(&b).into()),
            Self::Overlaps => pair(heap).map(|(a, b)| a.overlaps(&b).into()),
            Self::Centre => place(heap, 0)?.centre().store(heap),
            Self::NearestPoint => {
                let (place, to) = pair(heap)?;
                place.nearest_point(to.position).store(heap)
            }
            Self::Bearing => {
                let (from, to) = pair(heap)?;
                heap.whole_number(from.bearing(&to))
            }
            Self::AngleTo => {
                let (from, to) = pair(heap)?;
                heap.whole_number(turn_between(from.facing, from.bearing(&to)))
            }
            Self::TurnBetween => {
                let (from, to) = (words::angle(heap, args[0]), words::angle(heap, args[1]));
                heap.whole_number(turn_between(from, to))
            }
            Self::PointFrom => {
                let (start, bearing) = (point(heap, 0)?, words::angle(heap, args[1]));
                point_from(start, bearing, words::length(heap, args[2])?).store(heap)
            }
            Self::InArc => {
                let (from, to) = pair(heap)?;
                Ok(in_arc(&from, &to, words::arc(heap, args[2])?).into())
            }
            Self::Aspect => {
                let (target, from) = pair(heap)?;
                Ok(aspect(&target, from.position, words::arc(heap, args[2])?) as Word)
            }
            Self::Shifted => {
                let (distance, angle) =
                    (words::length(heap, args[1])?, words::angle(heap, args[2]));
                place(heap, 0)?.shifted(distance, angle).store(heap)
            }
            Self::Wheeled => place(heap, 0)?.wheeled(words::wheel(heap, args[1])?).store(heap),
            Self::WheelDistance => {
                let distance = place(heap, 0)?.wheel_distance(words::wheel(heap, args[1])?);
                heap.whole_number(distance)
            }
            Self::Pivoted => place(heap, 0)?.pivoted(words::angle(heap, args[1])).store(heap),
            Self::Fits => {
                let place = place(heap, 0)?;
                in_room(heap, args[1], args[2], |room| Ok(room.fits(&place, effort).into()))
            }
            Self::Slide => {
                let (place, angle) = (place(heap, 0)?, words::angle(heap, args[1]));
                let limit = words::size(heap, args[2], "The length of a move")?;
                let passable = words::footprints(heap, args[4])?;
                let gone = in_room(heap, args[3], args[5], |room| {
                    Ok(slide(&place, angle, limit, room, &passable, effort))
                })?;
                if gone == limit { Ok(args[2]) } else { heap.whole_number(gone) }
            }
            Self::Swing => {
                let (place, angle) = (place(heap, 0)?, words::wheel(heap, args[1])?);
                let turned =
                    in_room(heap, args[2], args[3], |room| swing(&place, angle, room, effort))?;
                if turned == angle { Ok(args[1]) } else { heap.whole_number(turned) }
            }
            Self::NearestClear => {
                let place = place(heap, 0)?;
                let clear =
                    in_room(heap, args[1], args[2], |room| nearest_clear(&place, room, effort))?;
                match clear {
                    Some(clear) if clear == place => Ok(args[0]),
                    Some(clear) => clear.store(heap),
                    None => Ok(NONE),
                }
            }
            Self::ToEdge => {
                let distance = place(heap, 0)?.distance_to_edge(point(heap, 1)?);
                heap.whole_number(distance)
            }
            Self::Crossed => {
                let (from, to) = (point(heap, 0)?, point(heap, 1)?);
                let indices = crossed(from, to, &words::footprints(heap, args[2])?);
                let places: Vec<Word> =
                    indices.into_iter().map(|index| index as Word + 1).collect();
                heap.list(&places)
            }
            Self::TerrainAt => {
                let point = point(heap, 0)?;
                with_map(heap, args[1], |heap, map| heap.list(&map.terrain_at(point, effort)))
            }
            Self::TerrainNear => {
                let place = place(heap, 0)?;
                let within = words::size(heap, args[1], "The distance to look for terrain")?;
                with_map(heap, args[2], |heap, map| {
                    heap.list(&map.terrain_near(&place, within, effort))
                })
            }
            Self::NearestTerrain => {
                let point = point(heap, 0)?;
                with_map(heap, args[2], |heap, map| {
                    let nearest = map.nearest_point(point, args[1], effort);
                    nearest.map_or(Ok(NONE), |nearest| nearest.store(heap))
                })
            }
            Self::GroundAlong => {
                let ends = (point(heap, 0)?, point(heap, 1)?);
                with_map(heap, args[2], |heap, map| stretches(heap, ends, map, effort))
            }
            Self::ClearView => {
                let ends = (point(heap, 0)?, point(heap, 1)?);
                let depth = words::size(heap, args[3], "The depth that can be seen through")?;
                with_map(heap, args[4], |heap, map| {
                    clear_view(ends, map, heap.get(args[2]), depth, effort).map(Word::from)
                })
            }
        }
    }
}

fn in_room<T>(
    heap: &mut Heap,
    obstacles: Word,
    table: Word,
    search: impl FnOnce(Room) -> Fallible<T>,
) -> Fallible<T> {
    let obstacles = words::footprints(heap, obstacles)?;
    search(Room { obstacles: &obstacles, table: words::table(heap, table)? })
}

/// The list of `Stretch` records along a line.
fn stretches(
    heap: &mut Heap,
    ends: (Point, Point),
    map: &Map,
    effort: &mut Effort,
) -> Fallible<Word> {
    let (mut stretches, mut kinds) = (Vec::new(), Vec::new());
    ground_along(ends, map, effort, |length, terrain| {
        kinds.clear();
        kinds.extend(terrain.iter().map(|terrain| terrain.word));
        let stretch = [heap.whole_number(length)?, heap.list(&kinds)?];
        stretches.push(heap.store(&stretch)?);
        Ok(())
    })?;
    heap.list(&stretches)
}
