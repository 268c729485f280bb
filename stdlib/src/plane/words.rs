//! Geometry as words in the heap.

use enfilade_geometry::limits;
use enfilade_geometry::plane::{
    Effort, FULL_TURN, Feature, Footprint, HALF_TURN, Map, Point, Terrain, compass, turn_between,
};
use enfilade_values::arithmetic::RemEuclid;
use enfilade_values::number::{Rounding, small_whole, to_f64};
use enfilade_values::{Fallible, Heap, Integer, NONE, RuntimeError, Word};
use rustc_hash::FxHashMap;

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
pub fn float(heap: &Heap, number: Word) -> f64 {
    small_whole(number).map_or_else(|| to_f64(&heap.number(number)), |whole| whole as f64)
}

#[inline]
fn within_limit(length: i64) -> Fallible<i64> {
    if !(-LONGEST..=LONGEST).contains(&length) {
        return Err(RuntimeError::too_large(
            "This length on the table",
            limits::PLANE_KILOMETRES,
            "km",
        ));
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
        ..0 => Err(RuntimeError::new("negative-length", format!("{what} cannot be below zero"))),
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

/// An angle to a facing: over half a turn to the left, and up to half a turn to the right.
pub fn slant(heap: &mut Heap, word: Word) -> i64 {
    turn_between(0, angle(heap, word))
}

/// The angle of a wheel, which does not wrap, since its sign chooses the pivot.
pub fn wheel(heap: &mut Heap, word: Word) -> Fallible<i64> {
    let angle = saturated(heap, word);
    if !(-FULL_TURN..=FULL_TURN).contains(&angle) {
        return Err(RuntimeError::new(
            "bad-wheel",
            "A wheel cannot be more than 360deg either way",
        ));
    }
    Ok(angle)
}

pub fn arc(heap: &mut Heap, word: Word) -> Fallible<i64> {
    match saturated(heap, word) {
        ..0 => Err(RuntimeError::new("negative-arc", "An arc cannot be below zero")
            .help("It is measured outwards from straight ahead, on both sides.")),
        arc => Ok(arc.min(HALF_TURN)),
    }
}

/// The numbers that some words hold, if all are whole and from zero to the limit, as they nearly always are.
#[inline(always)]
fn plain_lengths<const N: usize>(words: [Word; N]) -> Option<[i64; N]> {
    let is_plain = |word| small_whole(word).is_some_and(|length| (0..=LONGEST).contains(&length));
    words.into_iter().all(is_plain).then(|| words.map(|word| small_whole(word).unwrap_or(0)))
}

#[inline(always)]
pub fn fields<const N: usize>(heap: &Heap, word: Word) -> [Word; N] {
    let object = &heap.get(word)[..N];
    std::array::from_fn(|index| object[index])
}

/// A shape that the library declares as a record, and so keeps in the heap.
pub trait Stored: Sized {
    fn load(heap: &mut Heap, word: Word) -> Fallible<Self>;
    fn store(self, heap: &mut Heap) -> Fallible<Word>;
}

impl Stored for Point {
    /// Reads a `Point`, rounded. Fails if it is beyond the limit.
    #[inline]
    fn load(heap: &mut Heap, word: Word) -> Fallible<Self> {
        let [x, y] = fields(heap, word);
        if let Some([x, y]) = plain_lengths([x, y]) {
            return Ok(Self { x, y });
        }
        Ok(Self { x: length(heap, x)?, y: length(heap, y)? })
    }

    fn store(self, heap: &mut Heap) -> Fallible<Word> {
        let x = heap.whole_number(within_limit(self.x)?)?;
        let y = heap.whole_number(within_limit(self.y)?)?;
        heap.store(&[x, y])
    }
}

impl Stored for Footprint {
    /// Reads a `Footprint`, rounded, with a facing from zero to just under a full turn. Fails if it
    /// is beyond the limit, or has a size below zero.
    #[inline]
    fn load(heap: &mut Heap, word: Word) -> Fallible<Self> {
        let [position, facing, width, depth] = fields(heap, word);
        let [x, y] = fields(heap, position);
        if let Some([x, y, facing @ ..FULL_TURN, width, depth]) =
            plain_lengths([x, y, facing, width, depth])
        {
            return Ok(Self { position: Point { x, y }, facing, width, depth });
        }
        Ok(Self {
            position: Point::load(heap, position)?,
            facing: angle(heap, facing),
            width: size(heap, width, "The width of a footprint")?,
            depth: size(heap, depth, "The depth of a footprint")?,
        })
    }

    fn store(self, heap: &mut Heap) -> Fallible<Word> {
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
#[derive(Debug, Default)]
pub struct LastMap {
    list: Option<Word>,
    map: Map,
}

impl LastMap {
    /// The map of a list of features.
    pub fn of(&mut self, heap: &mut Heap, list: Word) -> Fallible<&Map> {
        if self.list != Some(list) {
            self.map = load_map(heap, list)?;
            self.list = Some(list);
        }
        heap.charge(self.map.features().len());
        Ok(&self.map)
    }
}

fn load_map(heap: &mut Heap, list: Word) -> Fallible<Map> {
    let (mut features, mut firsts, mut point_count) = (Vec::new(), FxHashMap::default(), 0);
    for index in 0..heap.get(list).len() {
        let [word, points, is_area, width] = fields(heap, heap.get(list)[index]);
        point_count += heap.get(points).len();
        if point_count > limits::TERRAIN_POINTS {
            return Err(RuntimeError::too_large("The terrain", limits::TERRAIN_POINTS, "points"));
        }
        let first_laid = *firsts.entry(word).or_insert(index);
        let terrain = Terrain { case: heap.case(word).0, first_laid, id: word };
        let points = items(heap, points, Point::load)?;
        let width = size(heap, width, "The width of a line")?;
        heap.charge(Effort::COMPARISON);
        features.extend(Feature::new(terrain, &points, is_area != 0, width));
    }
    Ok(Map::new(features))
}
