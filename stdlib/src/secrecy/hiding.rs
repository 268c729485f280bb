//! Hidden units: finding them in a value, and taking them out of the state of a battle.
//!
//! Every list of `hidden` or `unseen` units here is in the order that they were made.

use enfilade_values::dice::Die;
use enfilade_values::{Fallible, Heap, NONE, Type, Types, UnitPart, Word};
use rustc_hash::FxHashSet;

use super::PUBLIC;
use super::labels::{WHEREABOUTS, load, source, store};

/// An operation on hidden units, with its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HidingOp {
    /// events, hidden, the side that is deciding if any, a value of this type: the label of the hidden units
    /// in it. A side that is deciding meets only its own, and its choice is its own act.
    Look(Type),
    /// The same, without those that are in a list. A record may list all the enemies and be about none of them.
    Glance(Type),
    /// a die: the list of its faces
    Faces,
    /// hidden, a list of such items: enough of it to show whether it is empty, with nothing hidden if possible
    Witness(Type),
    /// hidden, a list of such items: the same items, with those that hold a hidden unit last
    HiddenLast(Type),
    /// label, the label of the lap, an item of this type: what a list must be labelled with for having gained
    /// the item. It need not say which hidden units the item holds, nor that a lap added nothing.
    Listed(Type),
    /// hidden, unseen, viewer: the units that are unseen once the viewer looks
    Unseen,
    /// sightings, units, a tuple of every column: the sightings after those units were last seen so
    Sighted,
    /// a part of the state, unseen, sightings: that part without the unseen units
    Conceal(Concealment),
}

/// How one global of the state is made to tell nothing of some units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concealment {
    /// It is a list of units, and they are left out.
    Units,
    /// It is a list of records that each begin with a unit, and theirs are left out.
    Records,
    /// It has an item for each unit, or for each of one `kind`, and theirs are as they were last seen.
    Column {
        kind: Option<usize>,
        /// Its place in a sighting's tuple.
        place: usize,
        /// The item of a unit that has never been seen, if that is not its first.
        blank: Option<Word>,
    },
}

fn is_among(heap: &Heap, units: Word, unit: Word) -> bool {
    let number = |unit: &Word| UnitPart::Number.of(heap, *unit);
    heap.get(units).binary_search_by_key(&number(&unit), number).is_ok()
}

/// Every unit in a value, with or without those `in_lists`.
fn units_in(types: &Types, heap: &Heap, ty: &Type, value: Word, in_lists: bool) -> Vec<Word> {
    let mut units = Vec::new();
    let mut pending = vec![(ty, value)];
    // A value that shares its parts can be far larger written out than it is in the heap.
    let mut visited = FxHashSet::default();
    while let Some((ty, word)) = pending.pop() {
        match ty {
            // An optional is given the type of what it holds a little before it is tested.
            _ if word == NONE => {}
            Type::Unit(_) => units.push(word),
            Type::List(_) if !in_lists => {}
            Type::Optional(inner) => pending.push((inner, word)),
            Type::List(_) | Type::Tuple(_) | Type::Record(_) | Type::Enum(_)
                if !visited.insert((std::ptr::from_ref(ty), word)) => {}
            Type::List(item) => pending.extend(heap.get(word).iter().map(|&it| (&**item, it))),
            Type::Tuple(parts) => pending.extend(parts.iter().zip(heap.get(word).iter().copied())),
            Type::Record(id) => {
                let fields = types.records[*id].fields.iter().map(|field| &field.ty);
                pending.extend(fields.zip(heap.get(word).iter().copied()));
            }
            Type::Enum(id) => {
                let (case, words) = heap.case(word);
                let fields = types.enums[*id].cases[case].fields.iter().map(|field| &field.ty);
                pending.extend(fields.zip(words.iter().copied()));
            }
            _ => {}
        }
    }
    units
}

/// The units that are `already` unseen, and those of the `hidden` that `viewer` may not see.
pub fn unseen(heap: &mut Heap, hidden: Word, already: Word, viewer: Word) -> Fallible<Word> {
    let is_kept = |unit: &&Word| viewer == NONE || UnitPart::Side.of(heap, **unit) != viewer;
    let kept = heap.get(hidden).iter().filter(is_kept);
    let mut all: Vec<Word> = kept.chain(heap.get(already)).copied().collect();
    all.sort_by_key(|&unit| UnitPart::Number.of(heap, unit));
    all.dedup();
    heap.charge(all.len());
    heap.list(&all)
}

impl HidingOp {
    pub(crate) fn apply(&self, types: &Types, heap: &mut Heap, args: &[Word]) -> Fallible<Word> {
        match (self, args) {
            (Self::Look(ty) | Self::Glance(ty), &[events, hidden, decider, value]) => {
                if decider != NONE || heap.get(hidden).is_empty() {
                    return Ok(PUBLIC);
                }
                let units = units_in(types, heap, ty, value, matches!(self, Self::Look(_)));
                heap.charge(units.len());
                let found = units.into_iter().filter(|&unit| is_among(heap, hidden, unit));
                let sources = found.map(|unit| source(heap, events, unit, WHEREABOUTS)).collect();
                store(heap, sources)
            }
            (Self::Faces, &[die]) => {
                let faces = Die::load(heap, die).faces.to_vec();
                heap.list(&faces)
            }
            (Self::Witness(ty) | Self::HiddenLast(ty), &[hidden, list]) => {
                let is_open = |item: &&Word| {
                    let units = units_in(types, heap, ty, **item, true);
                    !units.into_iter().any(|unit| is_among(heap, hidden, unit))
                };
                let (mut open, rest): (Vec<Word>, Vec<Word>) =
                    heap.get(list).iter().partition(is_open);
                heap.charge(open.len() + rest.len());
                if open.is_empty() || matches!(self, Self::HiddenLast(_)) {
                    open.extend(rest);
                }
                heap.list(&open)
            }
            (Self::Listed(_), [PUBLIC, ..]) => Ok(PUBLIC),
            (Self::Listed(ty), &[label, lap, item]) => {
                let units = units_in(types, heap, ty, item, true);
                let adds_nothing = matches!(ty, Type::List(_)) && heap.get(item).is_empty();
                let lap = load(heap, if adds_nothing { lap } else { PUBLIC });
                let mut sources = load(heap, label);
                sources.retain(|source| {
                    !units.iter().any(|&unit| source.is_whereabouts_of(heap, unit))
                        && !lap.iter().any(|it| it.is_same_hidden_unit(source))
                });
                store(heap, sources)
            }
            (Self::Unseen, &[hidden, already, viewer]) => unseen(heap, hidden, already, viewer),
            (Self::Sighted, &[sightings, units, columns]) => {
                let mut all = heap.get(sightings).to_vec();
                heap.charge(all.len());
                all.retain(|&sighting| !is_among(heap, units, heap.get(sighting)[0]));
                for unit in heap.get(units).to_vec() {
                    all.push(heap.store(&[unit, columns])?);
                }
                heap.list(&all)
            }
            (Self::Conceal(how), &[value, unseen, sightings]) => {
                how.apply(heap, value, unseen, sightings)
            }
            _ => unreachable!("the compiler gives each operation its operands"),
        }
    }
}

impl Concealment {
    /// `value`, with nothing to tell of the `unseen` units but what was so at their last `sightings`.
    pub fn apply(
        self,
        heap: &mut Heap,
        value: Word,
        unseen: Word,
        sightings: Word,
    ) -> Fallible<Word> {
        if heap.get(unseen).is_empty() {
            return Ok(value);
        }
        let mut items = heap.get(value).to_vec();
        heap.charge(items.len());
        match self {
            Self::Units => items.retain(|&unit| !is_among(heap, unseen, unit)),
            Self::Records => items.retain(|&item| !is_among(heap, unseen, heap.get(item)[0])),
            Self::Column { kind, place, blank } => {
                for &sighting in heap.get(sightings) {
                    let unit = heap.get(sighting)[0];
                    let row = match kind {
                        _ if !is_among(heap, unseen, unit) => continue,
                        None => UnitPart::Number,
                        Some(kind) if UnitPart::Kind.of(heap, unit) == kind as Word => {
                            UnitPart::Row
                        }
                        Some(_) => continue,
                    };
                    let at = row.of(heap, unit) as usize - 1;
                    let column = heap.get(heap.get(sighting)[1])[place];
                    let seen =
                        if column == NONE { blank } else { heap.get(column).get(at).copied() };
                    // A `question` is answered on an empty table.
                    if let Some((item, seen)) = items.get_mut(at).zip(seen) {
                        *item = seen;
                    }
                }
            }
        }
        heap.list(&items)
    }
}
