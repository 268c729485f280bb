//! Where every unit stands, in order from west to east.

use super::Surface;
use crate::{Fallible, Heap, NONE, Word};

/// A point of something, and how far from that point the rest of it may lie.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub x: i64,
    pub y: i64,
    pub radius: i64,
}

impl Spot {
    #[inline]
    pub fn may_be_within(&self, other: &Self, distance: i64) -> bool {
        let reach = self.radius + other.radius + distance;
        ((self.x - other.x).abs() <= reach) & ((self.y - other.y).abs() <= reach)
    }
}

/// Units are known by their numbers, from zero.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The list of footprints or hexes that this was last brought up to date with, and its items.
    list: Option<Word>,
    words: Vec<Word>,
    spots: Vec<Option<Spot>>,
    eastwards: Vec<(Spot, usize)>,
    /// No radius has ever been larger.
    widest: i64,
    muster: u64,
}

impl Layout {
    #[inline]
    pub fn spot(&self, unit: usize) -> Option<&Spot> {
        self.spots.get(unit)?.as_ref()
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
        (count..self.words.len()).for_each(|unit| self.put(unit, None));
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
                    self.put(unit, (word != NONE).then(|| surface.spot(heap, word)).transpose()?);
                    heap.charge(20 + count / 16);
                }
            }
        }
        heap.charge(count / 8);
        Ok(())
    }

    fn put(&mut self, unit: usize, spot: Option<Spot>) {
        let rank = |all: &[(Spot, usize)], spot: Spot| {
            all.partition_point(|(other, number)| (other.x, *number) < (spot.x, unit))
        };
        let old = std::mem::replace(&mut self.spots[unit], spot);
        let [from, to] = [old, spot].map(|spot| spot.map(|spot| rank(&self.eastwards, spot)));
        self.widest = spot.map_or(self.widest, |spot| self.widest.max(spot.radius));
        match (from, to.zip(spot)) {
            (Some(from), Some((to, spot))) => {
                self.eastwards[from].0 = spot;
                if from < to {
                    self.eastwards[from..to].rotate_left(1);
                } else {
                    self.eastwards[to..=from].rotate_right(1);
                }
            }
            (None, Some((to, spot))) => self.eastwards.insert(to, (spot, unit)),
            (Some(from), None) => {
                self.eastwards.remove(from);
                self.muster += 1;
            }
            (None, None) => {}
        }
    }

    pub fn within(
        &self,
        from: Spot,
        distance: i64,
        work: &mut usize,
    ) -> impl Iterator<Item = usize> {
        let reach = from.radius + self.widest + distance;
        let [first, end] = [from.x - reach, from.x + reach + 1]
            .map(|x| self.eastwards.partition_point(|(spot, _)| spot.x < x));
        *work += end - first;
        let strip = self.eastwards[first..end].iter();
        strip.filter(move |(spot, _)| spot.may_be_within(&from, distance)).map(|(_, unit)| *unit)
    }

    /// A distance that some wanted unit is within. There must be one.
    pub fn bound_on_nearest(
        &self,
        surface: Surface,
        from: &Spot,
        is_wanted: impl Fn(usize) -> bool,
        work: &mut usize,
    ) -> i64 {
        let (west, east) =
            self.eastwards.split_at(self.eastwards.partition_point(|(spot, _)| spot.x < from.x));
        let mut bound = i64::MAX;
        for step in 0.. {
            let pair = [east.get(step), west.len().checked_sub(step + 1).map(|at| &west[at])];
            let mut is_over = true;
            for (spot, unit) in pair.into_iter().flatten() {
                is_over &= (spot.x - from.x).abs() >= bound;
                if is_wanted(*unit) {
                    bound = bound.min(surface.at_most(from, spot));
                }
            }
            *work += 2;
            if is_over {
                break;
            }
        }
        bound
    }
}
