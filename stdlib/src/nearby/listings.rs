//! Long lists of units turned inside out, to tell at once where in one a unit comes.

use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::{Surface, number};
use crate::{Heap, NONE, UnitPart, Word};

/// A list shorter than this is quicker to go through than to look up.
const LONG_LIST: usize = 24;

/// Places that may be kept for all of the lists together.
const PLACES_KEPT: usize = 1 << 21;

/// The place of a unit that is not in the list.
pub const ABSENT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Listings {
    lists: FxHashMap<Word, Listing>,
    places_kept: usize,
    has_neutrals: FxHashMap<Word, bool>,
}

#[derive(Clone, Debug)]
struct Listing {
    /// `None` if any unit is listed twice.
    places: Option<Vec<u32>>,
    /// The layout's [`Layout::muster`] when every one of them was seen to stand somewhere.
    all_placed_at: Option<(Surface, u64)>,
}

impl Listings {
    pub fn has_neutrals(&mut self, heap: &Heap, list: Word) -> bool {
        if self.has_neutrals.len() > PLACES_KEPT / LONG_LIST {
            self.has_neutrals.clear();
        }
        let is_neutral = |&unit: &Word| UnitPart::Side.of(heap, unit) == NONE;
        *self.has_neutrals.entry(list).or_insert_with(|| heap.get(list).iter().any(is_neutral))
    }
    /// Each unit's place in `list`, by its number, if the list is long and all of them stand somewhere.
    pub fn places(
        &mut self,
        heap: &Heap,
        layout: &Layout,
        surface: Surface,
        list: Word,
    ) -> Option<&[u32]> {
        let units = heap.get(list);
        if units.len() < LONG_LIST {
            return None;
        }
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
        let (places, now) = (listing.places.as_deref()?, Some((surface, layout.muster())));
        if listing.all_placed_at != now {
            let mut listed = (0..places.len()).filter(|&unit| places[unit] != ABSENT);
            listed.all(|unit| layout.spot(unit).is_some()).then_some(())?;
            listing.all_placed_at = now;
        }
        Some(places)
    }
}
