//! The operations by which compiled code follows what depends on a secret.
//!
//! A *label* is the set of secrets that a value depends on. A secret is one value of one field of one
//! unit, so a label stops mattering when that value is revealed, and goes on mattering if the value is
//! replaced unseen. The *events* of the turn, each an assignment or a `reveal`, tell which.
//!
//! A `var` or a field that holds a value with a label has a *cover*: the label, and the last value
//! that everybody knew, which the other sides go on supposing.
//!
//! That a unit is hidden is a secret too, which is revealed when the unit is spotted.

mod covers;
mod hiding;
mod labels;

pub use covers::supposed;
pub use hiding::{Concealment, HidingOp, unseen};
pub use labels::{WHEREABOUTS, has_replaced_unseen, keepers, label_of_side};

use enfilade_values::{Fallible, Heap, NONE, UnitPart, Word};

use labels::{Source, load, store};

/// The label of a value that depends on no secret. It is also the word for no events.
pub const PUBLIC: Word = 0;

/// An operation on labels, events and covers, with its operands. A viewer is a side, or `none` for
/// somebody who knows no side's secrets. A row is a unit's place in its kind, or 0 for a `var`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecrecyOp {
    /// label, label
    Union,
    /// events, label, label: their union, or for a large one just the sides that keep its secrets
    RoughUnion,
    /// label, label: the secrets of the first that are not in the second
    Without,
    /// label, unit: the secrets that may keep a change to the unit from being seen. Its own side is
    /// always told, and a unit that is in sight shows what hidden units have done to it.
    OfOwner,
    /// label: the same, for something that its secrets have only kept from being changed
    LeftAlone,
    /// events, unit: the label of its field that has this place
    Read(usize),
    /// events, unit: the events after that field is assigned
    Hide(usize),
    /// events, unit: the events after that field is revealed
    Reveal(usize),
    /// events, label, viewer
    IsKeptFrom,
    /// events, label, side: whether it has a secret that the side still keeps
    IsKeptBy,
    /// label, unit: notes that it decided only whether that unit is in the list being picked out
    Picking,
    /// label, the list that was picked from, the list that was picked
    Picked,
    /// label, list, unit: what a list's label says of one unit's being in it
    OfItem,
    /// events, covers, row, the side that is deciding if any: the label of the value that is read
    Covering,
    /// events, covers, row, label, present value: the covers after a value with that label is assigned
    Cover,
    /// events, covers, viewer, value: a `var`, or a field's list, as the viewer supposes it to be
    Supposed,
    /// events, covers, side, value: whether a `var` differs from its last open value because of both
    /// that side's secrets and another's, so that the side can neither see it nor suppose it
    IsShared,
    /// events, covers: covers that mean the same with no events
    Settle,
    /// label: with `true`, only its hidden units; with `false`, only its other secrets
    Hidden(bool),
    /// label, label: the first, without the hidden units of the second
    WithoutHidden,
    /// label, label: the first, with the second in place of the secrets that are nobody's
    Dealt,
    /// a secret list, the items that may stand in for its own: what the other sides suppose it to be
    Disguise,
}

/// As many items as `list` has, taken evenly from `stand_ins`.
pub fn disguised_list(heap: &mut Heap, list: Word, stand_ins: Word) -> Fallible<Word> {
    let size = heap.get(list).len();
    let stand_ins = heap.get(stand_ins);
    let items: Vec<Word> = (0..size).map(|at| stand_ins[at * stand_ins.len() / size]).collect();
    heap.charge(size);
    heap.list(&items)
}

/// Nearly every label is public, so this is nearly always a comparison.
#[inline]
pub fn union(heap: &mut Heap, a: Word, b: Word) -> Fallible<Word> {
    match (a, b) {
        (PUBLIC, only) | (only, PUBLIC) => Ok(only),
        _ if a == b => Ok(a),
        _ => labels::merged(heap, a, b),
    }
}

impl SecrecyOp {
    pub(crate) fn apply(self, heap: &mut Heap, args: &[Word]) -> Fallible<Word> {
        match (self, args) {
            (Self::Union, &[a, b]) => union(heap, a, b),
            (Self::RoughUnion, &[events, a, b]) => {
                let both = union(heap, a, b)?;
                labels::roughened(heap, events, both)
            }
            (Self::Read(field), &[events, unit]) => labels::read(heap, events, unit, field),
            (Self::Hide(field) | Self::Reveal(field), &[events, unit]) => {
                labels::add_event(heap, events, unit, field, matches!(self, Self::Reveal(_)))
            }
            (Self::IsKeptFrom, &[events, label, viewer]) => {
                Ok(labels::is_kept_from(heap, events, label, viewer).into())
            }
            (Self::IsKeptBy, &[events, label, side]) => {
                Ok(keepers(heap, events, label).contains(&side).into())
            }
            (Self::Covering | Self::Cover | Self::Supposed | Self::IsShared | Self::Settle, _) => {
                covers::apply(self, heap, args)
            }
            (Self::Disguise, &[list, stand_ins]) => disguised_list(heap, list, stand_ins),
            (_, [PUBLIC, ..]) => Ok(PUBLIC),
            _ => store(heap, self.narrowed(heap, load(heap, args[0]), &args[1..])),
        }
    }

    fn narrowed(self, heap: &Heap, mut sources: Vec<Source>, args: &[Word]) -> Vec<Source> {
        /// Stands for a list that is not finished. No list has this word.
        const UNFINISHED: Word = 1;
        match (self, args) {
            (Self::Without, &[others]) => {
                let others: Vec<Source> = load(heap, others).iter().map(Source::plain).collect();
                sources.retain(|source| others.binary_search(&source.plain()).is_err());
            }
            (Self::OfOwner, &[unit]) => {
                let owner = UnitPart::Side.of(heap, unit);
                sources.retain(|it| !it.is_a_hidden_unit() && (owner == NONE || it.side == owner));
            }
            (Self::Hidden(wanted), _) => sources.retain(|it| it.is_a_hidden_unit() == wanted),
            (Self::WithoutHidden, &[others]) => {
                let others = load(heap, others);
                sources.retain(|source| !others.iter().any(|it| it.is_same_hidden_unit(source)));
            }
            (Self::Dealt, &[secret]) => {
                let before = sources.len();
                sources.retain(|source| source.side != NONE || source.is_a_hidden_unit());
                if sources.len() < before {
                    sources.extend(load(heap, secret));
                }
            }
            (Self::LeftAlone, _) => sources.iter_mut().for_each(|source| source.left_alone = true),
            (Self::Picking, &[unit]) => {
                sources
                    .iter_mut()
                    .for_each(|source| (source.list, source.item) = (UNFINISHED, unit));
            }
            (Self::Picked, &[among, picked]) => {
                let own = sources.iter_mut().filter(|it| [UNFINISHED, among].contains(&it.list));
                own.for_each(|source| source.list = picked);
            }
            (Self::OfItem, &[list, unit]) => {
                sources.retain(|source| source.list != list || source.item == unit);
                sources = sources.iter().map(Source::plain).collect();
            }
            _ => {}
        }
        sources
    }
}
