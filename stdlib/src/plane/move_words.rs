//! The library's records for moves on a table, as words in the heap.

use enfilade_geometry::plane::moves::{Going, Handling, Move, Neighbour, Pivot, Presence};
use enfilade_geometry::plane::{Footprint, HALF_TURN, Point};
use enfilade_values::number::small_whole;
use enfilade_values::{Fallible, Heap, NONE, RuntimeError, UnitPart, Word};

use super::words::{self, Stored, fields, float};
use crate::Few;

/// The fields of a `Move` that are read back.
pub(super) struct Planned {
    pub path: Vec<Footprint>,
    pub spent: Vec<i64>,
    pub slant: i64,
    pub contact: Word,
}

/// A `_Mover`: a unit that is about to move, and what is around it.
pub(super) struct Situation {
    unit: Word,
    pub place: Footprint,
    pub allowance: i64,
    pub handling: Handling,
    pub chart: Vec<Going>,
    /// The unit that each of the `neighbours` is.
    near: Few,
    pub neighbours: Vec<Neighbour>,
    pub features: Word,
    pub table: Option<Point>,
}

pub(super) fn optional<T>(
    word: Word,
    load: impl FnOnce(Word) -> Fallible<T>,
) -> Fallible<Option<T>> {
    (word != NONE).then(|| load(word)).transpose()
}

/// What is left of a move counts as nothing if it is below zero, and is never rounded up.
pub(super) fn allowance(heap: &mut Heap, word: Word) -> Fallible<i64> {
    let length = words::length(heap, word)?;
    let is_rounded_up = small_whole(word).is_none() && length as f64 > float(heap, word);
    Ok((length - i64::from(is_rounded_up)).max(0))
}

/// Reads the `_Going` of each case of terrain, which the library has checked.
pub(super) fn chart(heap: &Heap, goings: Word) -> Vec<Going> {
    let going = |&going: &Word| {
        let [cost, toll, stops, cancels] = fields(heap, going);
        Going {
            cost: (cost != NONE).then(|| float(heap, cost).clamp(1e-9, 1e9)),
            toll: float(heap, toll).min(1e12).round() as i64,
            stops: stops != 0,
            cancels: heap.get(cancels).iter().map(|&kind| heap.case(kind).0).collect(),
        }
    };
    heap.get(goings).iter().map(going).collect()
}

#[cold]
fn bad_handling(field: &str, rule: &str) -> Box<RuntimeError> {
    RuntimeError::new("bad-handling", format!("The `{field}` of a `Handling` {rule}"))
}

/// Reads a `Handling`, and gives its list of the units that may be passed through too.
pub(super) fn handling(heap: &mut Heap, word: Word) -> Fallible<(Handling, Word)> {
    let [pivot, turn, turns, turn_cost, oblique, sideways, backwards, through, passage, keep_off] =
        fields(heap, word);
    let size = |heap: &mut Heap, word, field| match words::length(heap, word)? {
        ..0 => Err(bad_handling(field, "cannot be below zero")),
        size => Ok(size),
    };
    let angle = |heap: &Heap, word, field| match float(heap, word).round() as i64 {
        angle @ 0..=HALF_TURN => Ok(angle),
        _ => Err(bad_handling(field, "must be from 0deg to 180deg")),
    };
    let rate = |heap: &Heap, word, field| match heap.compare_numbers(word, 0).is_gt() {
        true => Ok(float(heap, word).clamp(1e-9, 1e9)),
        false => Err(bad_handling(field, "must be above zero, or `none`")),
    };
    let count =
        |count| usize::try_from(count).map_err(|_| bad_handling("turns", "cannot be below zero"));
    let handling = Handling {
        pivot: [Pivot::FrontCorner, Pivot::Centre, Pivot::Head][pivot as usize],
        greatest_turn: angle(heap, turn, "greatest_turn")?,
        turns: optional(turns, |turns| count(turns.min(i32::MAX.into())))?,
        turn_cost: optional(turn_cost, |cost| size(heap, cost, "turn_cost"))?,
        greatest_oblique: angle(heap, oblique, "greatest_oblique")?,
        sideways: optional(sideways, |word| rate(heap, word, "sideways"))?,
        backwards: optional(backwards, |word| rate(heap, word, "backwards"))?,
        passage: size(heap, passage, "passage")?,
        keep_off: size(heap, keep_off, "keep_off")?,
    };
    Ok((handling, through))
}

impl Planned {
    pub fn load(heap: &mut Heap, word: Word) -> Fallible<Self> {
        let [_, end, _, _, _, slant, _, _, contact, path, spent] = fields(heap, word);
        let (end, mut path) = (Footprint::load(heap, end)?, words::footprints(heap, path)?);
        // One that was written by hand may have no more than its end.
        if path.last() != Some(&end) {
            path.push(end);
        }
        let spent = heap.get(spent).to_vec().into_iter().map(|cost| words::length(heap, cost));
        let spent = spent.collect::<Fallible<_>>()?;
        Ok(Self { path, spent, slant: words::slant(heap, slant), contact })
    }
}

impl Situation {
    pub fn load(heap: &mut Heap, word: Word) -> Fallible<Self> {
        let [unit, place, is_solid, left, drill, goings, near, places, features, table] =
            fields(heap, word);
        let (handling, through) = handling(heap, drill)?;
        let places = words::footprints(heap, places)?;
        let (side, near) = (UnitPart::Side.of(heap, unit), Few::from_slice(heap.get(near)));
        heap.charge(heap.get(goings).len() + near.len() * heap.get(through).len() / 8);
        let neighbour = |(&other, place): (&Word, Footprint)| {
            let its_side = UnitPart::Side.of(heap, other);
            let presence = match is_solid != 0 {
                false => Presence::Ignored,
                true if heap.get(through).contains(&other) => Presence::Passable,
                true => Presence::Solid,
            };
            Neighbour {
                place,
                presence,
                is_enemy: its_side != side && ![side, its_side].contains(&NONE),
            }
        };
        Ok(Self {
            neighbours: near.iter().zip(places).map(neighbour).collect(),
            unit,
            place: Footprint::load(heap, place)?,
            allowance: allowance(heap, left)?,
            handling,
            chart: chart(heap, goings),
            near,
            features,
            table: words::table(heap, table)?,
        })
    }

    /// The unit that is at a place among the neighbours, or `none`.
    pub fn neighbour(&self, at: Option<usize>) -> Word {
        at.map_or(NONE, |at| self.near[at])
    }

    /// Makes the library's `Move`.
    pub fn store(&self, heap: &mut Heap, way: &Move, contact: Word) -> Fallible<Word> {
        let mut words = Few::new();
        for stage in way.stages() {
            words.push(stage.place.store(heap)?);
        }
        for stage in way.stages() {
            words.push(heap.whole_number(stage.cost)?);
        }
        let (path, spent) = words.split_at(way.stages().len());
        let passed = Few::from_iter(way.passed.iter().map(|&at| self.near[at]));
        let record = [
            self.unit,
            path[path.len() - 1],
            spent[spent.len() - 1],
            heap.whole_number(way.end().length)?,
            heap.whole_number(way.end().turn)?,
            heap.whole_number(way.slant)?,
            heap.list(&way.crossed)?,
            heap.list(&passed)?,
            contact,
            heap.list(path)?,
            heap.list(spent)?,
        ];
        heap.store(&record)
    }
}
