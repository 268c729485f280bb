//! The covers of one `var` or field: a list, in order of row, of a row, a label and a supposed value.

use enfilade_values::{Fallible, Heap, NONE, Word};

use super::labels::{Source, is_kept_from, makers, still_kept, store};
use super::{PUBLIC, SecrecyOp};

fn parts(heap: &Heap, cover: Word) -> [Word; 3] {
    std::array::from_fn(|at| heap.get(cover)[at])
}

fn find(heap: &Heap, covers: Word, row: Word) -> Result<usize, usize> {
    heap.get(covers).binary_search_by_key(&row, |&cover| heap.get(cover)[0])
}

pub fn apply(op: SecrecyOp, heap: &mut Heap, args: &[Word]) -> Fallible<Word> {
    let (events, covers) = (args[0], args[1]);
    match (op, &args[2..]) {
        (SecrecyOp::Covering, &[row, decider]) => {
            let Ok(at) = find(heap, covers, row) else { return Ok(PUBLIC) };
            let [_, label, _] = parts(heap, heap.get(covers)[at]);
            // A side that may not see the value has read the one that everybody knew.
            let is_supposed = decider != NONE && is_kept_from(heap, events, label, decider);
            Ok(if is_supposed { PUBLIC } else { label })
        }
        (SecrecyOp::Cover, &[row, label, present]) => {
            cover(heap, events, covers, row, label, present)
        }
        (SecrecyOp::Supposed, &[viewer, value]) => supposed(heap, events, covers, viewer, value),
        (SecrecyOp::IsShared, &[side, value]) => {
            let mut all = heap.get(covers).iter().map(|&cover| parts(heap, cover));
            let is_shared = all.any(|[_, label, known]| {
                known != value
                    && is_kept_from(heap, events, label, side)
                    && makers(heap, events, label).any(|maker| maker == side)
            });
            Ok(is_shared.into())
        }
        _ => settle(heap, events, covers),
    }
}

fn cover(
    heap: &mut Heap,
    events: Word,
    covers: Word,
    row: Word,
    label: Word,
    present: Word,
) -> Fallible<Word> {
    let (label, place) = (store(heap, still_kept(heap, events, label))?, find(heap, covers, row));
    if label == PUBLIC && place.is_err() {
        return Ok(covers);
    }
    let mut all = heap.get(covers).to_vec();
    let earlier = place.ok().map(|at| parts(heap, all.remove(at)));
    let earlier = earlier.filter(|&[_, label, _]| is_kept_from(heap, events, label, NONE));
    if label != PUBLIC {
        let known = earlier.map_or(present, |[.., known]| known);
        all.insert(place.unwrap_or_else(|at| at), heap.store(&[row, label, known])?);
    }
    heap.list(&all)
}

/// A `var`, or a field's list, as `viewer` supposes it to be.
pub fn supposed(
    heap: &mut Heap,
    events: Word,
    covers: Word,
    viewer: Word,
    value: Word,
) -> Fallible<Word> {
    let all = heap.get(covers).iter().map(|&cover| parts(heap, cover));
    let hidden: Vec<_> =
        all.filter(|&[_, label, _]| is_kept_from(heap, events, label, viewer)).collect();
    match hidden[..] {
        [] => Ok(value),
        [[0, _, known]] => Ok(known),
        _ => {
            let mut items = heap.get(value).to_vec();
            hidden.iter().for_each(|&[row, _, known]| items[row as usize - 1] = known);
            heap.list(&items)
        }
    }
}

fn settle(heap: &mut Heap, events: Word, covers: Word) -> Fallible<Word> {
    let mut kept = Vec::new();
    for at in 0..heap.get(covers).len() {
        let [row, label, known] = parts(heap, heap.get(covers)[at]);
        let sources = still_kept(heap, events, label).into_iter().map(Source::before_any_event);
        let label = store(heap, sources.collect())?;
        if label != PUBLIC {
            kept.push(heap.store(&[row, label, known])?);
        }
    }
    heap.list(&kept)
}
