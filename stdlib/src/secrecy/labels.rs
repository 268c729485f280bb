//! Labels, and the events that say which of their secrets are still kept.

use enfilade_values::{Fallible, Heap, NONE, UnitPart, Word};

use super::PUBLIC;

/// One secret that a value depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    /// The unit and field, or [`FOR_GOOD`].
    field: Word,
    /// The number of that field's last event before it was read, or 0.
    event: Word,
    /// `none` for a unit that has no side, whose secrets are kept from everybody.
    pub side: Word,
    /// If not 0, the secret decided only whether the unit `item` is in this list.
    pub list: Word,
    pub item: Word,
    /// Whether the secret decided only that something was left as it was. To be shown that would give
    /// the secret away, but its value is still the one that everybody knows.
    pub left_alone: bool,
}

/// The field of a secret that can no longer be revealed.
const FOR_GOOD: Word = 0;

/// The field that stands for all that the other sides cannot see of a hidden unit.
pub const WHEREABOUTS: usize = u32::MAX as usize;

const SOURCE_WORDS: usize = 6;

impl Source {
    fn for_good(side: Word) -> Self {
        Self { field: FOR_GOOD, side, ..Self::default() }
    }

    pub fn is_a_hidden_unit(&self) -> bool {
        self.field as u32 as usize == WHEREABOUTS
    }

    pub fn is_same_hidden_unit(&self, other: &Self) -> bool {
        self.is_a_hidden_unit() && self.field == other.field
    }

    pub fn is_whereabouts_of(&self, heap: &Heap, unit: Word) -> bool {
        self.field == field_of(heap, unit, WHEREABOUTS)
    }

    pub fn plain(&self) -> Self {
        Self { list: 0, item: 0, ..*self }
    }

    /// The same secret, for when the events so far are forgotten.
    pub fn before_any_event(self) -> Self {
        Self { event: 0, ..self }
    }
}

/// In order.
pub fn load(heap: &Heap, label: Word) -> Vec<Source> {
    let words = if label == PUBLIC { &[] } else { heap.get(label) };
    let sources = words.as_chunks::<SOURCE_WORDS>().0.iter();
    let source = |&[field, event, side, list, item, left_alone]: &[Word; SOURCE_WORDS]| Source {
        field,
        event,
        side,
        list,
        item,
        left_alone: left_alone != 0,
    };
    sources.map(source).collect()
}

pub fn store(heap: &mut Heap, mut sources: Vec<Source>) -> Fallible<Word> {
    if sources.is_empty() {
        return Ok(PUBLIC);
    }
    sources.sort();
    sources.dedup();
    let words = sources
        .iter()
        .flat_map(|it| [it.field, it.event, it.side, it.list, it.item, it.left_alone.into()]);
    heap.store(&words.collect::<Vec<_>>())
}

pub fn merged(heap: &mut Heap, a: Word, b: Word) -> Fallible<Word> {
    store(heap, [load(heap, a), load(heap, b)].concat())
}

/// A label that only `side` may ever see.
pub fn label_of_side(heap: &mut Heap, side: Word) -> Fallible<Word> {
    store(heap, vec![Source::for_good(side)])
}

/// `label`, unless it is so large that building it up would fill the heap.
pub fn roughened(heap: &mut Heap, events: Word, label: Word) -> Fallible<Word> {
    const LARGEST_EXACT: usize = 32;
    if label == PUBLIC || heap.get(label).len() <= LARGEST_EXACT * SOURCE_WORDS {
        return Ok(label);
    }
    store(heap, keepers(heap, events, label).into_iter().map(Source::for_good).collect())
}

struct Event {
    /// From 1.
    number: Word,
    field: Word,
    is_reveal: bool,
}

/// The latest first.
fn history(heap: &Heap, mut events: Word) -> impl Iterator<Item = Event> {
    std::iter::from_fn(move || {
        let latest = (events != PUBLIC).then(|| heap.get(events))?;
        events = latest[0];
        Some(Event { number: latest[1], field: latest[2], is_reveal: latest[3] != 0 })
    })
}

/// Whether any secret has been given a new value while its last was still kept.
pub fn has_replaced_unseen(heap: &Heap, events: Word) -> bool {
    let mut events = Vec::from_iter(history(heap, events));
    events.sort_by_key(|event| event.field);
    events
        .windows(2)
        .any(|pair| pair[0].field == pair[1].field && pair.iter().all(|it| !it.is_reveal))
}

fn field_of(heap: &Heap, unit: Word, field: usize) -> Word {
    UnitPart::Number.of(heap, unit) << 32 | field as Word
}

pub fn add_event(
    heap: &mut Heap,
    events: Word,
    unit: Word,
    field: usize,
    is_reveal: bool,
) -> Fallible<Word> {
    let number = history(heap, events).next().map_or(0, |latest| latest.number) + 1;
    heap.store(&[events, number, field_of(heap, unit, field), is_reveal.into()])
}

pub fn read(heap: &mut Heap, events: Word, unit: Word, field: usize) -> Fallible<Word> {
    store(heap, vec![source(heap, events, unit, field)])
}

/// The present value of a unit's secret `field`.
pub fn source(heap: &Heap, events: Word, unit: Word, field: usize) -> Source {
    let field = field_of(heap, unit, field);
    let event = history(heap, events).find(|it| it.field == field).map_or(0, |it| it.number);
    let side = UnitPart::Side.of(heap, unit);
    Source { field, event, side, ..Source::default() }
}

/// The secrets of `label` that have not been revealed.
pub fn still_kept(heap: &Heap, events: Word, label: Word) -> Vec<Source> {
    let sources = load(heap, label);
    let Some(earliest) = sources.iter().map(|source| source.event).min() else { return sources };
    // The first event after a secret was read settles it, and is the last to be seen here.
    let mut is_revealed = vec![None; sources.len()];
    for event in history(heap, events).take_while(|event| event.number > earliest) {
        let first = sources.partition_point(|source| source.field < event.field);
        let own = sources[first..].iter().take_while(|source| source.field == event.field);
        for (source, is_revealed) in own.zip(&mut is_revealed[first..]) {
            if source.event < event.number {
                *is_revealed = Some(event.is_reveal);
            }
        }
    }
    let kept =
        sources.iter().zip(is_revealed).filter_map(|(source, is_revealed)| match is_revealed {
            None => Some(source.plain()),
            Some(false) => {
                Some(Source { left_alone: source.left_alone, ..Source::for_good(source.side) })
            }
            Some(true) => None,
        });
    kept.collect()
}

/// The sides that still keep a secret of `label`, each once.
pub fn keepers(heap: &Heap, events: Word, label: Word) -> Vec<Word> {
    let mut sides: Vec<Word> = still_kept(heap, events, label).iter().map(|it| it.side).collect();
    sides.sort_unstable();
    sides.dedup();
    sides
}

/// The sides whose secrets, still kept, have gone into a value with this label.
pub fn makers(heap: &Heap, events: Word, label: Word) -> impl Iterator<Item = Word> {
    still_kept(heap, events, label).into_iter().filter(|it| !it.left_alone).map(|it| it.side)
}

pub fn is_kept_from(heap: &Heap, events: Word, label: Word, viewer: Word) -> bool {
    makers(heap, events, label).any(|side| viewer == NONE || side != viewer)
}
