//! Operations on lists.

use enfilade_values::number::Arithmetic;
use enfilade_values::{
    Fallible, Heap, NONE, Range, RuntimeError, Type, Types, Word, check_list_length,
};
use rustc_hash::FxHashMap;

use crate::Few;
use crate::memo::{Memo, Memoized};

/// A primitive operation on lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ListOp {
    FromRange(Type),
    /// From one Number or measure, in steps, as far as another.
    Stepped,
    Join,
    /// Takes out the first occurrence of each item of the second list.
    Without,
    Repeat,
    Size,
    Contains,
    /// The item at a position counted from one.
    Item,
    WithItem,
    /// These two do as `WithItem` and `Join` do, to a list that may change in place. The code must own
    /// that list, and must use only the handle that it is given back.
    SetItem,
    Extend,
    /// A list that may change in place, as a value.
    Snapshot,
    Take,
    Reverse,
    Sort(Type),
    /// Sorts a list of (key, item) pairs by key, and keeps the items.
    SortByKey(Type),
    Flatten,
    /// Adds an item to a chain of (earlier, item) pairs that ends in `none`. A loop builds a list
    /// this way, since the heap would keep every stage of one that grew by joining.
    Link,
    FromChain,
    /// These two do the same more quickly. What stands for the chain is not a value, but a place in
    /// the heap's workspace.
    Push,
    FromPushed,
}

impl ListOp {
    pub(super) fn apply(
        &self,
        types: &Types,
        heap: &mut Heap,
        memo: &mut Memo,
        args: &[Word],
    ) -> Fallible<Word> {
        let list = |arg: usize| heap.get(args[arg]);
        let items = match self {
            ListOp::Size => return Ok(list(0).len() as Word),
            ListOp::Item => return Ok(list(0)[position(list(0), args[1])?]),
            ListOp::Contains => {
                let found = list(0).contains(&args[1]);
                let length = list(0).len();
                heap.charge(length);
                return Ok(Word::from(found));
            }
            ListOp::Link => return heap.store(args),
            ListOp::Push => return push_item(heap, args[0], args[1]),
            ListOp::FromPushed if args[0] == NONE => return heap.list(&[]),
            ListOp::FromPushed => return heap.list_of_pushed(args[0] as usize),
            ListOp::Extend if Heap::is_changing(args[0]) => {
                let more = list(1).to_vec();
                heap.charge(more.len());
                return more.into_iter().try_fold(args[0], |all, item| heap.push_item(all, item));
            }
            ListOp::Snapshot if !Heap::is_changing(args[0]) => return Ok(args[0]),
            ListOp::Snapshot => {
                let copy = || heap.list(&Vec::from(heap.get(args[0])));
                return memo.recall_or(Memoized::SNAPSHOT, args, copy);
            }
            ListOp::Join | ListOp::Extend | ListOp::Without if list(1).is_empty() => {
                return Ok(args[0]);
            }
            ListOp::Join if list(0).is_empty() => return Ok(args[1]),
            ListOp::FromRange(ty) => Range::load(heap, args[0]).items(types, ty)?,
            ListOp::Stepped => stepped(heap, args[0], args[1], args[2])?,
            // A short list is quicker to copy.
            ListOp::Join | ListOp::Extend if list(0).len() >= 64 && list(1).len() == 1 => {
                return heap.appended(args[0], list(1)[0]);
            }
            ListOp::Join | ListOp::Extend => {
                let mut items = Few::from_slice(list(0));
                items.extend_from_slice(list(1));
                return heap.list(&items);
            }
            // Taking one unit out of a list is a large part of moving it.
            ListOp::Without if list(1).len() == 1 => {
                let place = list(0).iter().position(|&item| item == list(1)[0]);
                let work = list(0).len();
                heap.charge(4 * work);
                let Some(place) = place else { return Ok(args[0]) };
                let mut items = Few::from_slice(heap.get(args[0]));
                items.remove(place);
                return heap.list(&items);
            }
            ListOp::Without => {
                let items = without(list(0), list(1));
                let work = list(0).len() + list(1).len();
                heap.charge(4 * work);
                if items.len() == heap.get(args[0]).len() {
                    return Ok(args[0]);
                }
                items
            }
            ListOp::Repeat => {
                let times = count(args[1], "repeat a list", "times")?;
                check_list_length(list(0).len().saturating_mul(times))?;
                list(0).repeat(if list(0).is_empty() { 0 } else { times })
            }
            ListOp::WithItem | ListOp::SetItem => {
                let place = position(list(0), args[1])?;
                if list(0)[place] == args[2] {
                    return Ok(args[0]);
                }
                if *self == ListOp::SetItem {
                    return heap.set_item(args[0], place, args[2]);
                }
                let mut items = list(0).to_vec();
                items[place] = args[2];
                items
            }
            ListOp::Take => {
                list(0).iter().copied().take(count(args[1], "take", "items")?).collect()
            }
            ListOp::Reverse => list(0).iter().rev().copied().collect(),
            ListOp::Sort(ty) => {
                let mut items = list(0).to_vec();
                types.sort(heap, ty, &mut items);
                items
            }
            ListOp::SortByKey(ty) => {
                let mut pairs: Vec<&[Word]> = list(0).iter().map(|&pair| heap.get(pair)).collect();
                pairs.sort_by(|a, b| types.compare(heap, ty, a[0], b[0]));
                pairs.iter().map(|pair| pair[1]).collect()
            }
            ListOp::Flatten => {
                let lists = list(0).iter().map(|&inner| heap.get(inner));
                check_list_length(lists.clone().map(<[Word]>::len).fold(0, usize::saturating_add))?;
                lists.flatten().copied().collect()
            }
            ListOp::FromChain => {
                let link = |word: Word| (word != NONE).then(|| heap.get(word));
                let links = std::iter::successors(link(args[0]), |pair| link(pair[0]));
                let mut items: Vec<Word> = links.map(|pair| pair[1]).collect();
                items.reverse();
                items
            }
        };
        heap.list(&items)
    }
}

/// What [`ListOp::Push`] does.
#[inline]
pub fn push_item(heap: &mut Heap, so_far: Word, item: Word) -> Fallible<Word> {
    let place = heap.push(item)?;
    Ok(if so_far == NONE { place as Word } else { so_far })
}

fn stepped(heap: &mut Heap, first: Word, last: Word, step: Word) -> Fallible<Vec<Word>> {
    if heap.compare_numbers(step, 0).is_le() {
        return Err(RuntimeError::new("bad-step", "A step must be more than zero"));
    }
    let mut items = Vec::new();
    let mut next = first;
    while heap.compare_numbers(next, last).is_le() {
        items.push(next);
        check_list_length(items.len())?;
        next = heap.calculate(Arithmetic::Add, next, step)?;
    }
    Ok(items)
}

fn position(items: &[Word], place: Word) -> Fallible<usize> {
    if (1..=items.len() as Word).contains(&place) {
        return Ok(place as usize - 1);
    }
    Err(no_such_item(items.len(), place))
}

#[cold]
pub fn no_such_item(size: usize, place: Word) -> Box<RuntimeError> {
    let fault =
        RuntimeError::new("no-such-item", format!("There is no item {place} in a list of {size}"));
    if place < 1 { fault.help("The first item is number 1.") } else { fault }
}

fn count(word: Word, action: &str, things: &str) -> Fallible<usize> {
    if word < 0 {
        return Err(RuntimeError::new(
            "negative-count",
            format!("I cannot {action} {word} {things}"),
        ));
    }
    Ok(usize::try_from(word).unwrap_or(usize::MAX))
}

fn without(items: &[Word], unwanted: &[Word]) -> Vec<Word> {
    if let [only] = items {
        return if unwanted.contains(only) { Vec::new() } else { vec![*only] };
    }
    let mut owed = FxHashMap::<Word, usize>::default();
    unwanted.iter().for_each(|&item| *owed.entry(item).or_default() += 1);
    let mut kept = items.to_vec();
    kept.retain(|item| {
        owed.get_mut(item).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    });
    kept
}
