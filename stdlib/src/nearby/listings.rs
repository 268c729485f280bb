//! Long lists of units turned inside out, to tell at once where in one a unit comes.

use enfilade_values::{Heap, Word};
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::{Surface, number};

/// A list shorter than this is quicker to go through than to look up.
const LONG_LIST: usize = 24;

/// Places that may be kept for all of the lists together.
const PLACES_KEPT: usize = 1 << 21;

/// The place of a unit that is not in the list.
const ABSENT: u32 = u32::MAX;

/// The place of each unit in the lists that have been searched lately.
#[derive(Clone, Debug, Default)]
pub struct Listings {
    lists: FxHashMap<Word, Listing>,
    /// For a list that is another without one unit, that other list and the unit's place in it.
    parts: FxHashMap<Word, (Word, u32)>,
    places_kept: usize,
}

/// Where each unit comes in one list.
#[derive(Clone, Copy)]
pub struct Places<'a> {
    /// By each unit's number, its place in this list, or in one that has one more unit.
    in_whole: &'a [u32],
    /// The place of that other unit, or [`ABSENT`].
    left_out: u32,
}

impl Places<'_> {
    #[inline]
    pub fn of(self, unit: usize) -> Option<u32> {
        let place =
            self.in_whole.get(unit).copied().filter(|&it| it != ABSENT && it != self.left_out)?;
        Some(place - u32::from(place > self.left_out))
    }
}

#[derive(Clone, Debug)]
struct Listing {
    /// `None` if any unit is listed twice.
    places: Option<Vec<u32>>,
    /// The layout's [`Layout::edition`] when every one of them was seen to stand somewhere.
    all_placed_at: Option<(Surface, u64)>,
}

impl Listings {
    pub fn note_part(&mut self, heap: &Heap, part: Word, whole: Word, left_out: usize) {
        if heap.get(part).len() >= LONG_LIST {
            self.parts.insert(part, (whole, left_out as u32));
        }
    }

    /// Each unit's place in `list`, by its number, if the list is long and all of them stand somewhere.
    pub fn places(
        &mut self,
        heap: &Heap,
        layout: &mut Layout,
        surface: Surface,
        list: Word,
    ) -> Option<Places<'_>> {
        if heap.get(list).len() < LONG_LIST {
            return None;
        }
        let (list, left_out) = self.parts.get(&list).copied().unwrap_or((list, ABSENT));
        let units = heap.get(list);
        if self.places_kept > PLACES_KEPT {
            *self = Self::default();
        }
        let listing = self.lists.entry(list).or_insert_with(|| {
            let mut places = vec![ABSENT; layout.units()];
            let mut numbered = units.iter().map(|&unit| number(heap, unit)).zip(0..);
            let are_distinct = numbered.all(|(unit, place)| {
                places.get_mut(unit).is_some_and(|it| std::mem::replace(it, place) == ABSENT)
            });
            self.places_kept += places.len();
            Listing { places: are_distinct.then_some(places), all_placed_at: None }
        });
        let places = listing.places.as_deref()?;
        let now = Some((surface, layout.edition()));
        if listing.all_placed_at != now {
            layout.seek(surface, units.iter().map(|&unit| number(heap, unit))).then_some(())?;
            listing.all_placed_at = now;
        }
        Some(Places { in_whole: places, left_out })
    }
}
