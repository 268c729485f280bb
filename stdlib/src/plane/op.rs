//! The library's geometry, as operations on words.

use enfilade_geometry::plane::{
    Effort, Footprint, Map, Point, Room, aspect, clear_view, crossed, ground_along, in_arc,
    nearest_clear, point_from, slide, swing, turn_between,
};
use enfilade_values::{Fallible, Heap, NONE, Word};

use super::MoveOp;
use super::words::{self, LastMap, Stored};
use crate::Few;

/// A primitive operation of geometry on the tabletop.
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
    GapToPlace,
    NearestOfPlace,
    GroundAlong,
    ClearView,
    Move(MoveOp),
}

impl PlaneOp {
    /// `args` are all of the declared parameters, in order.
    pub(crate) fn apply(
        self,
        heap: &mut Heap,
        maps: &mut LastMap,
        args: &[Word],
    ) -> Fallible<Word> {
        let mut effort = Effort { steps: Effort::COMPARISON };
        let result = self.run(heap, maps, args, &mut effort);
        heap.charge(effort.steps);
        result
    }

    fn run(
        self,
        heap: &mut Heap,
        maps: &mut LastMap,
        args: &[Word],
        effort: &mut Effort,
    ) -> Fallible<Word> {
        let place = |heap: &mut Heap, arg: usize| Footprint::load(heap, args[arg]);
        let point = |heap: &mut Heap, arg: usize| Point::load(heap, args[arg]);
        let pair = |heap: &mut Heap| Fallible::Ok((place(heap, 0)?, place(heap, 1)?));
        match self {
            Self::Move(op) => op.run(heap, maps, args, effort),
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
                let start = point(heap, 0)?;
                let bearing = words::angle(heap, args[1]);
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
                let distance = words::length(heap, args[1])?;
                let angle = words::angle(heap, args[2]);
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
                let place = place(heap, 0)?;
                let angle = words::angle(heap, args[1]);
                let limit = words::size(heap, args[2], "The length of a move")?;
                let passable = words::footprints(heap, args[4])?;
                let gone = in_room(heap, args[3], args[5], |room| {
                    Ok(slide(&place, angle, limit, room, &passable, effort))
                })?;
                if gone == limit { Ok(args[2]) } else { heap.whole_number(gone) }
            }
            Self::Swing => {
                let place = place(heap, 0)?;
                let angle = words::wheel(heap, args[1])?;
                let turned = in_room(heap, args[2], args[3], |room| {
                    Ok(swing(&place, angle, room, effort)?)
                })?;
                if turned == angle { Ok(args[1]) } else { heap.whole_number(turned) }
            }
            Self::NearestClear => {
                let place = place(heap, 0)?;
                let clear = in_room(heap, args[1], args[2], |room| {
                    Ok(nearest_clear(&place, room, effort)?)
                })?;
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
                let map = maps.of(heap, args[1])?;
                heap.list(&map.terrain_at(point, effort))
            }
            Self::TerrainNear => {
                let place = place(heap, 0)?;
                let within = words::size(heap, args[1], "The distance to look for terrain")?;
                let map = maps.of(heap, args[2])?;
                heap.list(&map.terrain_near(&place, within, effort))
            }
            Self::NearestTerrain => {
                let point = point(heap, 0)?;
                let map = maps.of(heap, args[2])?;
                let nearest = map.nearest_point(point, args[1], effort);
                nearest.map_or(Ok(NONE), |nearest| nearest.store(heap))
            }
            // A place is a few features, which must not push the whole map out of `maps`.
            Self::GapToPlace => {
                let place = place(heap, 0)?;
                let gap = LastMap::default().of(heap, args[1])?.gap_to_any(&place, effort);
                heap.whole_number(gap.unwrap_or_default())
            }
            Self::NearestOfPlace => {
                let to = point(heap, 0)?;
                let nearest = LastMap::default().of(heap, args[1])?.nearest_of_any(to, effort);
                nearest.unwrap_or(to).store(heap)
            }
            Self::GroundAlong => {
                let ends = (point(heap, 0)?, point(heap, 1)?);
                let map = maps.of(heap, args[2])?;
                stretches(heap, ends, map, effort)
            }
            Self::ClearView => {
                let ends = (point(heap, 0)?, point(heap, 1)?);
                let depth = words::size(heap, args[3], "The depth that can be seen through")?;
                let map = maps.of(heap, args[4])?;
                Ok(clear_view(ends, map, heap.get(args[2]), depth, effort)?.into())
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
    let (mut stretches, mut kinds) = (Few::new(), Few::new());
    ground_along(ends, map, effort, |length, terrain| {
        kinds.clear();
        kinds.extend(terrain.iter().map(|terrain| terrain.id));
        let stretch = [heap.whole_number(length)?, heap.list(&kinds)?];
        stretches.push(heap.store(&stretch)?);
        Fallible::Ok(())
    })?;
    heap.list(&stretches)
}
