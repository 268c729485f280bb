//! Where every unit stands. The ground is ruled into bands, and the units of each are kept in order
//! from west to east.

use super::Surface;
use crate::{Fallible, Heap, NONE, Word};

/// A point of something, and how far from that point the rest of it may lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub x: i64,
    pub y: i64,
    pub radius: i64,
}

/// Units are known by their numbers, from zero.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The list of footprints or hexes that this was last brought up to date with, and its items.
    list: Option<Word>,
    words: Vec<Word>,
    spots: Vec<Option<Spot>>,
    in_order: Vec<(Spot, usize)>,
    /// No radius has ever been larger.
    widest: i64,
    muster: u64,
}

impl Layout {
    #[inline]
    pub fn spot(&self, unit: usize) -> Option<&Spot> {
        self.spots.get(unit)?.as_ref()
    }

    pub fn units(&self) -> usize {
        self.spots.len()
    }

    /// It changes whenever a unit ceases to stand anywhere, as one does when `chance` has finished
    /// imagining it.
    pub fn muster(&self) -> u64 {
        self.muster
    }

    /// As a rule only one unit has moved, so only the items that differ are read.
    pub fn bring_up_to_date(
        &mut self,
        heap: &mut Heap,
        surface: Surface,
        all: Word,
    ) -> Fallible<()> {
        const AT_ONCE: usize = 32;
        if self.list.replace(all) == Some(all) {
            return Ok(());
        }
        let count = heap.get(all).len();
        (count..self.words.len()).for_each(|unit| self.put(surface, unit, None));
        self.words.resize(count, NONE);
        self.spots.resize(count, None);
        for start in (0..count).step_by(AT_ONCE) {
            let units = start..count.min(start + AT_ONCE);
            if self.words[units.clone()] == heap.get(all)[units.clone()] {
                continue;
            }
            for unit in units {
                let word = heap.get(all)[unit];
                if std::mem::replace(&mut self.words[unit], word) != word {
                    let spot = (word != NONE).then(|| surface.spot(heap, word)).transpose()?;
                    self.put(surface, unit, spot);
                    heap.charge(20 + count / 16);
                }
            }
        }
        heap.charge(count / 8);
        Ok(())
    }

    fn put(&mut self, surface: Surface, unit: usize, spot: Option<Spot>) {
        let key = |spot: &Spot, unit| (spot.y >> surface.band(), spot.x, unit);
        let rank = |all: &[(Spot, usize)], spot: Spot| {
            all.partition_point(|(other, number)| key(other, *number) < key(&spot, unit))
        };
        let old = std::mem::replace(&mut self.spots[unit], spot);
        let [from, to] = [old, spot].map(|spot| spot.map(|spot| rank(&self.in_order, spot)));
        self.widest = spot.map_or(self.widest, |spot| self.widest.max(spot.radius));
        match (from, to.zip(spot)) {
            (Some(from), Some((to, spot))) => {
                self.in_order[from].0 = spot;
                if from < to {
                    self.in_order[from..to].rotate_left(1);
                } else {
                    self.in_order[to..=from].rotate_right(1);
                }
            }
            (None, Some((to, spot))) => self.in_order.insert(to, (spot, unit)),
            (Some(from), None) => {
                self.in_order.remove(from);
                self.muster += 1;
            }
            (None, None) => {}
        }
    }

    /// Shows `visit` every unit that may be within `distance`, among others, and gives the work done.
    pub fn within(
        &self,
        surface: Surface,
        from: &Spot,
        distance: i64,
        mut visit: impl FnMut(&Spot, usize),
    ) -> usize {
        let reach = from.radius + self.widest + distance;
        let band = |y: i64| y >> surface.band();
        let (mut rest, mut next_band, mut work) = (&self.in_order[..], band(from.y - reach), 0);
        loop {
            let west = (next_band, from.x - reach);
            rest = &rest[rest.partition_point(|(spot, _)| (band(spot.y), spot.x) < west)..];
            let Some(here) =
                rest.first().map(|(spot, _)| band(spot.y)).filter(|&it| it <= band(from.y + reach))
            else {
                return work;
            };
            work += 4;
            if std::mem::replace(&mut next_band, here) != here {
                continue;
            }
            for (spot, unit) in
                rest.iter().take_while(|(spot, _)| (band(spot.y), spot.x) <= (here, from.x + reach))
            {
                work += 1;
                visit(spot, *unit);
            }
            next_band += 1;
        }
    }
}
