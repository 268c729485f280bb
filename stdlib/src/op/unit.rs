//! Operations on units, and on the options of a decision.

use enfilade_values::{Fallible, Heap, NONE, Range, RuntimeError, Type, Types, UnitPart, Word};

use crate::memo::{Memoized, UNKNOWN};
use crate::{Caches, Few, nearby};

/// The sides whose units are selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Anyone,
    /// The second operand is a side.
    Side,
    /// The second operand is a unit.
    Friends,
    Enemies,
}

/// A primitive operation on a list of units, or on the options of a decision.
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
    /// From a list of units, the parents of all units, and a unit, those in the list whose parent it is.
    Under,
    /// From each option's score and the range of how many to take, the places of the best.
    Advise(Type),
}

impl UnitOp {
    pub(super) fn apply(
        &self,
        types: &Types,
        heap: &mut Heap,
        caches: &mut Caches,
        args: &[Word],
    ) -> Fallible<Word> {
        let number = |unit: &Word| UnitPart::Number.of(heap, *unit);
        let list = heap.get(args[0]);
        let work = list.len();
        let items: Few = match self {
            UnitOp::Select(kind, whose) => return select(heap, caches, args, *kind, *whose),
            UnitOp::Under => return under(heap, caches, args),
            UnitOp::Has | UnitOp::Merge => match (find(list, number(&args[1]), number), self) {
                (found, UnitOp::Has) => return Ok(found.is_ok().into()),
                (Ok(_), _) => return Ok(args[0]),
                (Err(at), _) if at == list.len() => return heap.appended(args[0], args[1]),
                (Err(at), _) => [&list[..at], &args[1..], &list[at..]].concat().into(),
            },
            UnitOp::Gather => {
                let items = list.iter().map(|unit| heap.get(args[1])[number(unit) as usize - 1]);
                items.map(|item| (item != NONE).then_some(item)).collect::<Option<_>>().ok_or_else(
                    || {
                        RuntimeError::new(
                            "battle-fault",
                            "This measures on a table, and some of the units are in hexes",
                        )
                    },
                )?
            }
            UnitOp::Advise(score) => {
                let (fewest, most) = how_many(Range::load(heap, args[1]), list.len())?;
                let mut places: Few = (0..list.len() as Word).collect();
                let score_at = |place: Word| list[place as usize];
                places.sort_by(|&a, &b| types.compare(heap, score, score_at(b), score_at(a)));
                let wanted = list.iter().filter(|&&score| score != NONE).count();
                places[..wanted.clamp(fewest, most)].iter().map(|&at| at + 1).collect()
            }
        };
        heap.charge(2 * work);
        heap.list(&items)
    }
}

/// The list is sorted by parent once, so that asking of every commander takes no longer than asking of one.
fn under(heap: &mut Heap, caches: &mut Caches, args: &[Word]) -> Fallible<Word> {
    let (units, parents) = (args[0], args[1]);
    let families = caches.memo.recall_or(Memoized::FAMILIES, &[parents, units], || {
        let mut families = vec![Vec::new(); heap.get(parents).len()];
        for &unit in heap.get(units) {
            let parent =
                heap.get(parents).get(nearby::number(heap, unit)).filter(|&&it| it != NONE);
            if let Some(family) = parent.and_then(|&it| families.get_mut(nearby::number(heap, it)))
            {
                family.push(unit);
            }
        }
        let lists = families.iter().map(|family| heap.list(family));
        let lists = lists.collect::<Fallible<Vec<Word>>>()?;
        heap.list(&lists)
    })?;
    heap.get(families)
        .get(nearby::number(heap, args[2]))
        .copied()
        .map_or_else(|| heap.list(&[]), Ok)
}

/// Who is on the table changes seldom, and is asked all the time, so the result is kept.
fn select(
    heap: &mut Heap,
    caches: &mut Caches,
    args: &[Word],
    kind: Option<usize>,
    whose: Whose,
) -> Fallible<Word> {
    let own = match whose {
        Whose::Anyone => 0,
        Whose::Side => args[1],
        Whose::Friends | Whose::Enemies => UnitPart::Side.of(heap, args[1]),
    };
    if own == NONE {
        let name = heap.text(UnitPart::Name.of(heap, args[1]));
        let message = format!("{name} belongs to no side, so it has no friends or enemies");
        return Err(RuntimeError::new("battle-fault", message));
    }
    let subject = if whose == Whose::Friends { args[1] } else { own };
    let asked = [args[0], kind.map_or(NONE, |kind| kind as Word), whose as Word, subject];
    let known = caches.memo.recall(Memoized::SELECTION, &asked);
    if known != UNKNOWN {
        return Ok(known);
    }
    let selected = if whose == Whose::Friends {
        let side = select(heap, caches, &[args[0], own], kind, Whose::Side)?;
        without_one(heap, caches, side, args[1])?
    } else {
        let is_wanted = |&unit: &Word| {
            let side = UnitPart::Side.of(heap, unit);
            kind.is_none_or(|kind| UnitPart::Kind.of(heap, unit) == kind as Word)
                && match whose {
                    Whose::Anyone => true,
                    Whose::Side | Whose::Friends => side == own,
                    Whose::Enemies => side != own && side != NONE,
                }
        };
        let selected: Vec<Word> = heap.get(args[0]).iter().copied().filter(is_wanted).collect();
        heap.charge(2 * heap.get(args[0]).len());
        heap.list(&selected)?
    };
    caches.memo.remember(Memoized::SELECTION, &asked, selected);
    Ok(selected)
}

/// Each unit has its own list of friends, so those lists share what is known of their side's.
fn without_one(heap: &mut Heap, caches: &mut Caches, list: Word, unit: Word) -> Fallible<Word> {
    let units = heap.get(list);
    let Some(place) = units.iter().position(|&it| it == unit) else { return Ok(list) };
    let others = heap.list(&[&units[..place], &units[place + 1..]].concat())?;
    caches.nearby.note_part(heap, others, list, place);
    Ok(others)
}

/// The fewest and the most of `options` that a decision may take.
pub fn how_many(allowed: Range, options: usize) -> Fallible<(usize, usize)> {
    let (first, last) = allowed.first_and_last();
    let fewest = first.max(0);
    let most = last.min(options as Word);
    if fewest <= most {
        return Ok((fewest as usize, most as usize));
    }
    let message = match options {
        _ if fewest > last => "No number of options is in the range that `choose` gives".to_owned(),
        0 => "There is nothing to choose from".to_owned(),
        _ => format!("At least {fewest} must be chosen, and the list to choose from has {options}"),
    };
    Err(RuntimeError::new("no-options", message).help(
        "Ask only when there are options, or let the result be `none`, as in `-> Regiment?`.",
    ))
}

/// A binary search in a list of units that is in the order of their numbers, which count from 1. Most lists
/// lack few of the units, so it closes in from the furthest place that this one could have.
fn find(list: &[Word], wanted: Word, number: impl Fn(&Word) -> Word) -> Result<usize, usize> {
    let (mut low, mut high) = (0, list.len().min(wanted as usize));
    for _ in 0..2 {
        let Some(last) = list[low..high].last().map(&number) else { return Err(low) };
        if last <= wanted {
            return if last == wanted { Ok(high - 1) } else { Err(high) };
        }
        // Numbers go up by at least one, so it cannot be further back than this.
        low = low.max((high - 1).saturating_sub((last - wanted) as usize));
        high -= 1;
    }
    list[low..high].binary_search_by_key(&wanted, number).map(|at| at + low).map_err(|at| at + low)
}

#[test]
fn a_unit_is_found_where_a_plain_search_finds_it() {
    for members in 0..1 << 9 {
        let list = Vec::from_iter((1..=9).filter(|number| members >> (number - 1) & 1 == 1));
        for wanted in 1..=10 {
            assert_eq!(find(&list, wanted, |&it| it), list.binary_search(&wanted), "{list:?}");
        }
    }
}
