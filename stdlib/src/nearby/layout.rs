//! Where every unit stands. The ground is ruled into bands, and the units of each are kept in order
//! from west to east.

use enfilade_values::{Fallible, Heap, NONE, Word};

use super::Surface;

/// A point of something, and how far from that point the rest of it may lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub x: i64,
    pub y: i64,
    pub radius: i64,
}

/// Further from the corner than anything can stand, in micrometres.
const FAR: i64 = 1 << 36;
const BAND_SHIFT: u32 = 38;
const _: () = assert!((enfilade_geometry::limits::PLANE_KILOMETRES as i64) * 1_000_000_000 < FAR);

/// Keys are in order of band, and then from west to east.
#[inline]
fn key(band: i64, x: i64) -> i64 {
    (band << BAND_SHIFT) + x + FAR
}

fn entry(surface: Surface, unit: usize, spot: Spot) -> (i64, u32) {
    (key(spot.y >> surface.band(), spot.x), unit as u32)
}

/// Where every unit stands on one surface, sorted for searching. Units are known by their numbers,
/// from zero.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The list of footprints or hexes that this was last brought up to date with, and its items.
    list: Option<Word>,
    words: Vec<Word>,
    spots: Vec<Option<Spot>>,
    /// Whether each has been in a list that was searched. Smoke that has cleared still has a place, so a long
    /// battle has far more units than are ever sought.
    is_sought: Vec<bool>,
    /// The [`key`] and the number of each that is sought and stands somewhere.
    in_order: Vec<(i64, u32)>,
    /// How many units there were when they all last ceased to be sought.
    units_at_last_sweep: usize,
    /// No radius has ever been larger.
    widest: i64,
    edition: u64,
}

impl Layout {
    #[inline]
    pub fn spot(&self, unit: usize) -> Option<&Spot> {
        self.spots.get(unit)?.as_ref()
    }

    pub fn units(&self) -> usize {
        self.spots.len()
    }

    /// A number that changes whenever a unit may have dropped out of the searches: it is no longer sought, or
    /// stands nowhere, as when `chance` has finished imagining it.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// As a rule only one unit has moved, so only the items that differ are read.
    pub fn bring_up_to_date(
        &mut self,
        heap: &mut Heap,
        surface: Surface,
        all: Word,
    ) -> Fallible<()> {
        const AT_ONCE: usize = 32;
        const NEW_UNITS_BEFORE_A_SWEEP: usize = 16;
        if self.list.replace(all) == Some(all) {
            return Ok(());
        }
        let count = heap.get(all).len();
        (count..self.words.len()).for_each(|unit| self.put(surface, unit, None));
        self.words.resize(count, NONE);
        self.spots.resize(count, None);
        self.is_sought.resize(count, false);
        if count > self.units_at_last_sweep + self.in_order.len() / 4 + NEW_UNITS_BEFORE_A_SWEEP {
            self.is_sought.fill(false);
            self.in_order.clear();
            self.units_at_last_sweep = count;
            self.edition += 1;
        }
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

    /// Has the searches of this edition include `units`. Says whether all of them stand somewhere.
    pub fn seek(&mut self, surface: Surface, mut units: impl Iterator<Item = usize>) -> bool {
        let sought_before = self.in_order.len();
        let are_placed = units.all(|unit| {
            let Some(&spot) = self.spot(unit) else { return false };
            if !std::mem::replace(&mut self.is_sought[unit], true) {
                self.in_order.push(entry(surface, unit, spot));
            }
            true
        });
        if self.in_order.len() > sought_before {
            self.in_order.sort();
        }
        are_placed
    }

    fn put(&mut self, surface: Surface, unit: usize, spot: Option<Spot>) {
        let old = std::mem::replace(&mut self.spots[unit], spot);
        self.widest = spot.map_or(self.widest, |spot| self.widest.max(spot.radius));
        if !self.is_sought[unit] {
            return;
        }
        let [from, to] = [old, spot].map(|spot| {
            spot.map(|spot| entry(surface, unit, spot))
                .map(|entry| (self.in_order.partition_point(|other| *other < entry), entry))
        });
        match (from, to) {
            (Some((from, _)), Some((to, entry))) => {
                self.in_order[from] = entry;
                if from < to {
                    self.in_order[from..to].rotate_left(1);
                } else {
                    self.in_order[to..=from].rotate_right(1);
                }
            }
            (None, Some((to, entry))) => self.in_order.insert(to, entry),
            (Some((from, _)), None) => {
                self.in_order.remove(from);
                self.edition += 1;
            }
            (None, None) => {}
        }
    }

    /// Shows `visit` every unit that may be no more than so far east or west of `from`, and so far
    /// north or south, among others. Gives the work done.
    #[inline]
    pub fn within(
        &self,
        surface: Surface,
        from: &Spot,
        reach: [i64; 2],
        mut visit: impl FnMut(usize),
    ) -> usize {
        // Hexes have narrow bands, so their limit is nearer, or a key would overflow.
        let far = FAR.min(1 << (20 + surface.band()));
        let [across, along] = reach.map(|reach| reach + self.widest);
        let [mut band, last_band] =
            [from.y - along, from.y + along].map(|y| y.clamp(-far, far) >> surface.band());
        let [west, east] = [from.x - across, from.x + across].map(|x| x.clamp(-FAR, FAR));
        let mut rest = &self.in_order[..];
        let mut work = 0;
        while band <= last_band {
            let (first, last) = (key(band, west), key(band, east));
            rest = &rest[rest.partition_point(|entry| entry.0 < first)..];
            while let [(key, unit), later @ ..] = rest
                && *key <= last
            {
                visit(*unit as usize);
                (rest, work) = (later, work + 1);
            }
            let Some((next, _)) = rest.first() else { break };
            (band, work) = ((band + 1).max(next >> BAND_SHIFT), work + 4);
        }
        work
    }
}
