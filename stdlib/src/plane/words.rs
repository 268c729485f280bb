//! Geometry as words in the heap.

use dashu::base::RemEuclid;

use super::angle::{FULL_TURN, HALF_TURN, compass};
use super::terrain::{Form, Map, Terrain};
use super::{Footprint, Point};
use crate::number::Rounding;
use crate::{Fallible, Fault, Heap, Integer, NONE, Word, limits};

const LONGEST: i64 = limits::PLANE_KILOMETRES as i64 * 1_000_000_000;

/// The work of loading a footprint and finding that it is too far off to matter.
const FOOTPRINT_WORK: usize = 8;

/// The work of loading a point of terrain and testing its edge.
const POINT_WORK: usize = 8;

/// The nearest whole number, or the nearest that an `i64` can hold.
#[inline]
fn saturated(heap: &mut Heap, word: Word) -> i64 {
    crate::number::small_whole(word).unwrap_or_else(|| {
        heap.round(Rounding::Nearest, word).unwrap_or_else(|_| {
            if heap.compare_numbers(word, 0).is_lt() { -i64::MAX } else { i64::MAX }
        })
    })
}

#[inline]
fn within_limit(length: i64) -> Fallible<i64> {
    if !(-LONGEST..=LONGEST).contains(&length) {
        return Err(Fault::too_large("This length on the table", limits::PLANE_KILOMETRES, "km"));
    }
    Ok(length)
}

#[inline]
pub fn length(heap: &mut Heap, word: Word) -> Fallible<i64> {
    within_limit(saturated(heap, word))
}

/// A length that cannot be negative. `what` names it, to begin a sentence.
#[inline]
pub fn size(heap: &mut Heap, word: Word, what: &str) -> Fallible<i64> {
    match length(heap, word)? {
        ..0 => Err(Fault::new("negative-length", format!("{what} cannot be below zero"))),
        size => Ok(size),
    }
}

/// An angle, as the compass direction that it comes to.
#[inline]
pub fn angle(heap: &mut Heap, word: Word) -> i64 {
    match saturated(heap, word) {
        angle @ 0..FULL_TURN => angle,
        angle if angle.unsigned_abs() < i64::MAX as u64 => compass(angle),
        _ => {
            let huge = Rounding::Nearest.apply(&heap.operand(word));
            i64::try_from(huge.rem_euclid(Integer::from(FULL_TURN))).unwrap_or_default()
        }
    }
}

/// The angle of a wheel, which does not wrap, since its sign chooses the pivot.
pub fn wheel(heap: &mut Heap, word: Word) -> Fallible<i64> {
    let angle = saturated(heap, word);
    if !(-FULL_TURN..=FULL_TURN).contains(&angle) {
        return Err(Fault::new("bad-wheel", "A wheel cannot be more than 360deg either way"));
    }
    Ok(angle)
}

pub fn arc(heap: &mut Heap, word: Word) -> Fallible<i64> {
    match saturated(heap, word) {
        ..0 => Err(Fault::new("negative-arc", "An arc cannot be below zero")
            .help("It is measured outwards from straight ahead, on both sides.")),
        arc => Ok(arc.min(HALF_TURN)),
    }
}

#[inline]
fn fields<const N: usize>(heap: &Heap, word: Word) -> [Word; N] {
    let object = heap.get(word);
    std::array::from_fn(|index| object[index])
}

impl Point {
    #[inline]
    pub fn load(heap: &mut Heap, word: Word) -> Fallible<Self> {
        let [x, y] = fields(heap, word);
        Ok(Self { x: length(heap, x)?, y: length(heap, y)? })
    }

    pub fn store(self, heap: &mut Heap) -> Fallible<Word> {
        let x = heap.whole_number(within_limit(self.x)?)?;
        let y = heap.whole_number(within_limit(self.y)?)?;
        heap.store(&[x, y])
    }
}

impl Footprint {
    #[inline]
    pub fn load(heap: &mut Heap, word: Word) -> Fallible<Self> {
        let [position, facing, width, depth] = fields(heap, word);
        Ok(Self {
            position: Point::load(heap, position)?,
            facing: angle(heap, facing),
            width: size(heap, width, "The width of a footprint")?,
            depth: size(heap, depth, "The depth of a footprint")?,
        })
    }

    pub fn store(self, heap: &mut Heap) -> Fallible<Word> {
        let position = self.position.store(heap)?;
        let facing = heap.whole_number(compass(self.facing))?;
        let (width, depth) = (heap.whole_number(self.width)?, heap.whole_number(self.depth)?);
        heap.store(&[position, facing, width, depth])
    }
}

pub fn table(heap: &mut Heap, word: Word) -> Fallible<Option<Point>> {
    (word != NONE).then(|| Point::load(heap, word)).transpose()
}

pub fn footprints(heap: &mut Heap, list: Word) -> Fallible<Vec<Footprint>> {
    let count = heap.get(list).len();
    heap.charge(FOOTPRINT_WORK * count);
    let mut places = Vec::with_capacity(count);
    for index in 0..count {
        places.push(Footprint::load(heap, heap.get(list)[index])?);
    }
    Ok(places)
}

/// The features in a list whose terrain is `wanted`.
pub fn map(heap: &mut Heap, list: Word, wanted: impl Fn(Terrain) -> bool) -> Fallible<Map> {
    let count = heap.get(list).len();
    let mut map =
        Map { points: Vec::with_capacity(8 * count), features: Vec::with_capacity(count) };
    for index in 0..count {
        let [terrain, points, is_area, width] = fields(heap, heap.get(list)[index]);
        let (start, corners) = (map.points.len(), heap.get(points).len());
        if corners == 0 || !wanted(terrain) {
            continue;
        }
        if start + corners > limits::TERRAIN_POINTS {
            return Err(Fault::too_large("The terrain", limits::TERRAIN_POINTS, "points"));
        }
        for corner in 0..corners {
            map.points.push(Point::load(heap, heap.get(points)[corner])?);
        }
        let form = match size(heap, width, "The width of a line")? {
            _ if is_area != 0 => Form::Area,
            0 => Form::Fence,
            width => Form::Strip { half_width: width as f64 / 2.0 },
        };
        map.features.push((terrain, form, start..start + corners));
    }
    heap.charge(count + POINT_WORK * map.points.len());
    Ok(map)
}
