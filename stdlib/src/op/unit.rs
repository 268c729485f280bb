//! Operations on units, and on the options of a decision.
//!
//! A unit's word is an object that never changes: the parts named in [`UnitPart`], and then its
//! fixed fields. Each field that can change is a list in the game's state, with an item for each
//! unit of the kind, so a rule's odds depend only on the fields that it touches.

use rustc_hash::FxHashMap;

use crate::{Fallible, Fault, Heap, NONE, Range, Type, Types, Word};

#[derive(Clone, Copy)]
pub enum UnitPart {
    /// Its place among all units, from one.
    Number,
    Kind,
    Name,
    /// Optional.
    Side,
    /// Its place among the units of its kind, from one.
    Row,
    FirstField,
}

impl UnitPart {
    #[inline]
    pub fn of(self, heap: &Heap, unit: Word) -> Word {
        heap.get(unit)[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whose {
    Anyone,
    /// The second operand is a side.
    Side,
    /// The second operand is a unit.
    Friends,
    Enemies,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnitOp {
    /// The units in a list that are of a kind, or of any.
    Select(Option<usize>, Whose),
    /// These two take a list that is in the order that the units were made, and a unit. One gives
    /// whether it is listed, and the other the list with it in its place.
    Has,
    Merge,
    /// For each unit in a list, its item in a list that has one for every unit.
    Gather,
    /// From each option's score and the range of how many to take, the places of the best.
    Advise(Type),
}

/// What [`UnitOp::Select`] has made of each list. Who is on the table changes seldom, and is asked
/// all the time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selections(FxHashMap<(Word, Option<usize>, Whose, Word), Word>);

const SELECTIONS_KEPT: usize = 1 << 16;

impl UnitOp {
    pub(super) fn apply(&self, types: &Types, heap: &mut Heap, args: &[Word]) -> Fallible<Word> {
        let number = |unit: &Word| UnitPart::Number.of(heap, *unit);
        let list = heap.get(args[0]);
        let work = list.len();
        let items = match self {
            UnitOp::Select(kind, whose) => return select(heap, args, *kind, *whose),
            UnitOp::Has | UnitOp::Merge => {
                match (list.binary_search_by_key(&number(&args[1]), number), self) {
                    (found, UnitOp::Has) => return Ok(found.is_ok().into()),
                    (Ok(_), _) => return Ok(args[0]),
                    (Err(at), _) if at == list.len() => return heap.appended(args[0], args[1]),
                    (Err(at), _) => [&list[..at], &args[1..], &list[at..]].concat(),
                }
            }
            UnitOp::Gather => {
                let items = list.iter().map(|unit| heap.get(args[1])[number(unit) as usize - 1]);
                items.map(|item| (item != NONE).then_some(item)).collect::<Option<_>>().ok_or_else(
                    || {
                        Fault::new(
                            "battle-fault",
                            "This measures on a table, and some of the units are in hexes",
                        )
                    },
                )?
            }
            UnitOp::Advise(score) => {
                let (fewest, most) = how_many(Range::load(heap, args[1]), list.len())?;
                let mut places: Vec<usize> = (0..list.len()).collect();
                places.sort_by(|&a, &b| types.compare(heap, score, list[b], list[a]));
                let wanted = list.iter().filter(|&&score| score != NONE).count();
                places[..wanted.clamp(fewest, most)].iter().map(|&at| at as Word + 1).collect()
            }
        };
        heap.charge(2 * work);
        heap.list(&items)
    }
}

fn select(heap: &mut Heap, args: &[Word], kind: Option<usize>, whose: Whose) -> Fallible<Word> {
    let own = match whose {
        Whose::Anyone => 0,
        Whose::Side => args[1],
        Whose::Friends | Whose::Enemies => UnitPart::Side.of(heap, args[1]),
    };
    if own == NONE {
        let name = heap.text(UnitPart::Name.of(heap, args[1]));
        let message = format!("{name} belongs to no side, so it has no friends or enemies");
        return Err(Fault::new("battle-fault", message));
    }
    let asked = (args[0], kind, whose, if whose == Whose::Friends { args[1] } else { own });
    if let Some(&known) = heap.selections.0.get(&asked) {
        return Ok(known);
    }
    let is_wanted = |&unit: &Word| {
        let side = UnitPart::Side.of(heap, unit);
        kind.is_none_or(|kind| UnitPart::Kind.of(heap, unit) == kind as Word)
            && match whose {
                Whose::Anyone => true,
                Whose::Side => side == own,
                Whose::Friends => side == own && unit != args[1],
                Whose::Enemies => side != own && side != NONE,
            }
    };
    let selected: Vec<Word> = heap.get(args[0]).iter().copied().filter(is_wanted).collect();
    heap.charge(2 * heap.get(args[0]).len());
    let selected = heap.list(&selected)?;
    if heap.selections.0.len() >= SELECTIONS_KEPT {
        heap.selections.0.clear();
    }
    heap.selections.0.insert(asked, selected);
    Ok(selected)
}

/// The fewest and the most of `options` that a decision may take.
pub fn how_many(allowed: Range, options: usize) -> Fallible<(usize, usize)> {
    let (first, last) = allowed.first_and_last();
    let (fewest, most) = (first.max(0), last.min(options as Word));
    if fewest <= most {
        return Ok((fewest as usize, most as usize));
    }
    let message = match options {
        _ if fewest > last => "No number of options is in the range that `choose` gives".to_owned(),
        0 => "There is nothing to choose from".to_owned(),
        _ => format!("At least {fewest} must be chosen, and the list to choose from has {options}"),
    };
    Err(Fault::new("no-options", message).help(
        "Ask only when there are options, or let the result be `none`, as in `-> Regiment?`.",
    ))
}
