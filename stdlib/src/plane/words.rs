//! Geometry as words in the heap.

use dashu::base::RemEuclid;
use rustc_hash::FxHashMap;

use super::angle::{FULL_TURN, HALF_TURN, compass};
use super::effort::Effort;
use super::terrain::{Feature, Map, Terrain};
use super::{Footprint, Point};
use crate::number::{Rounding, small_whole};
use crate::{Fallible, Fault, Heap, Integer, NONE, Word, limits};

const LONGEST: i64 = limits::PLANE_KILOMETRES as i64 * 1_000_000_000;

/// The nearest whole number, or the nearest that an `i64` can hold.
#[inline]
fn saturated(heap: &mut Heap, word: Word) -> i64 {
    small_whole(word).unwrap_or_else(|| rounded(heap, word))
}

#[cold]
fn rounded(heap: &mut Heap, word: Word) -> i64 {
    heap.round(Rounding::Nearest, word).unwrap_or_else(|_| {
        if heap.compare_numbers(word, 0).is_lt() { -i64::MAX } else { i64::MAX }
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
    let object = &heap.get(word)[..N];
    std::array::from_fn(|index| object[index])
}

impl Point {
    /// Reads a `Point`, rounded. Fails if it is beyond the limit.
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
    /// Reads a `Footprint`, rounded, with a facing from zero to just under a full turn. Fails if it
    /// is beyond the limit, or has a size below zero.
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

fn items<T>(
    heap: &mut Heap,
    list: Word,
    load: impl Fn(&mut Heap, Word) -> Fallible<T>,
) -> Fallible<Vec<T>> {
    let count = heap.get(list).len();
    heap.charge(Effort::LOAD * count);
    let mut items = Vec::with_capacity(count);
    for index in 0..count {
        items.push(load(heap, heap.get(list)[index])?);
    }
    Ok(items)
}

pub fn footprints(heap: &mut Heap, list: Word) -> Fallible<Vec<Footprint>> {
    items(heap, list, Footprint::load)
}

/// The list of features that was last asked about, and its map. A battle asks about one list
/// thousands of times, and loading it takes far longer than answering.
#[derive(Clone, Debug, Default)]
pub struct LastMap(Option<(Word, Map)>);

pub fn with_map<T>(
    heap: &mut Heap,
    list: Word,
    ask: impl FnOnce(&mut Heap, &Map) -> Fallible<T>,
) -> Fallible<T> {
    let map = match heap.last_map.0.take() {
        Some((known, map)) if known == list => map,
        _ => load_map(heap, list)?,
    };
    heap.charge(map.features().len());
    let answer = ask(heap, &map);
    heap.last_map.0 = Some((list, map));
    answer
}

fn load_map(heap: &mut Heap, list: Word) -> Fallible<Map> {
    let (mut features, mut firsts, mut point_count) = (Vec::new(), FxHashMap::default(), 0);
    for index in 0..heap.get(list).len() {
        let [word, points, is_area, width] = fields(heap, heap.get(list)[index]);
        point_count += heap.get(points).len();
        if point_count > limits::TERRAIN_POINTS {
            return Err(Fault::too_large("The terrain", limits::TERRAIN_POINTS, "points"));
        }
        let first_laid = *firsts.entry(word).or_insert(index);
        let terrain = Terrain { case: heap.case(word).0, first_laid, word };
        let points = items(heap, points, Point::load)?;
        let width = size(heap, width, "The width of a line")?;
        heap.charge(Effort::COMPARISON);
        features.extend(Feature::new(terrain, &points, is_area != 0, width));
    }
    Ok(Map::new(features))
}
