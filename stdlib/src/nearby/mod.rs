//! Which units of a list may be near a place, found without going through the list.
//!
//! These operations only rule units out. Whoever asks still measures to those that are left, so no
//! result depends on them. A unit that stands nowhere is always left, since measuring to it is a
//! fault that must not be missed.

mod layout;
mod listings;
#[cfg(test)]
mod tests;

use enfilade_geometry::hex::Hex;
use enfilade_geometry::plane::{CONTACT, Footprint, Point};
use enfilade_values::number::{Rounding, small_whole};
use enfilade_values::{Fallible, Heap, NONE, UnitPart, Word};

use crate::Few;
use crate::memo::{Memo, Memoized};
use crate::plane::Stored;
use layout::{Layout, Spot};
use listings::Listings;

/// What units stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Table,
    Hexes,
}

/// An operation that rules out the units which are far from a place.
///
/// The operands are a list of units, the footprints or hexes of all units, the footprint or hex to
/// measure from, and a distance. A distance of `none` asks for those that may be the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearbyOp {
    /// Gives those that are left, in their order.
    Narrow(Surface),
    /// A further operand is a place in the list. Gives the last place before the next that is left.
    /// If the loop `asks_sides`, which is a fault for a unit that has none, a list with such a unit
    /// is gone through in full.
    Skip { surface: Surface, asks_sides: bool },
    /// Two points are in place of the last two operands. Gives the units that the line between them
    /// may pass through.
    Along,
}

/// Where the units stand, kept from one question to the next.
#[derive(Debug, Default)]
pub struct Index {
    layouts: [Layout; 2],
    listings: Listings,
    asked: Option<Question>,
    /// The places, from zero and in order, of the units that the last question left.
    left: Vec<u32>,
}

/// A search for the units of a list that may be near a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Question {
    surface: Surface,
    units: Word,
    all: Word,
    from: Spot,
    /// `None` for the nearest.
    distance: Option<i64>,
    /// For a line through `from`, the unit vector across it.
    across: Option<[f64; 2]>,
}

impl NearbyOp {
    pub(crate) fn apply(
        self,
        heap: &mut Heap,
        index: &mut Index,
        memo: &mut Memo,
        args: &[Word],
    ) -> Fallible<Word> {
        let units = match self {
            Self::Narrow(surface) => Question::new(heap, surface, args)?.narrowed(heap, index)?,
            Self::Along => {
                let ends = (Point::load(heap, args[2])?, Point::load(heap, args[3])?);
                along(heap, index, [args[0], args[1]], ends)?
            }
            Self::Skip { asks_sides: true, .. } if has_neutrals(heap, memo, args[0]) => {
                return Ok(args[4]);
            }
            Self::Skip { surface, .. } => {
                let left = Question::new(heap, surface, args)?.answer(heap, index)?;
                let next = left.get(left.partition_point(|&place| Word::from(place) < args[4]));
                return Ok(next.map_or(heap.get(args[0]).len() as Word, |&place| place.into()));
            }
        };
        heap.list(&units)
    }
}

fn has_neutrals(heap: &Heap, memo: &mut Memo, list: Word) -> bool {
    let is_neutral = |&unit: &Word| UnitPart::Side.of(heap, unit) == NONE;
    let find = || Ok(heap.get(list).iter().any(is_neutral).into());
    memo.recall_or(Memoized::NEUTRALS, &[list], find) == Ok(1)
}

/// Those of the `units` that a line may pass through. `all` is the footprints of all units.
pub(crate) fn along(
    heap: &mut Heap,
    index: &mut Index,
    [units, all]: [Word; 2],
    (start, end): (Point, Point),
) -> Fallible<Few> {
    let (east, north) = ((end.x - start.x) as f64, (end.y - start.y) as f64);
    let length = (east * east + north * north).sqrt();
    let (x, y, radius) = ((start.x + end.x) / 2, (start.y + end.y) / 2, (length / 2.0) as i64);
    let across = (length > 0.0).then(|| [north / length, -east / length]);
    let surface = Surface::Table;
    let from = Spot { x, y, radius };
    Question { surface, units, all, from, distance: Some(0), across }.narrowed(heap, index)
}

impl Question {
    /// From the operands of a [`NearbyOp`].
    pub fn new(heap: &mut Heap, surface: Surface, args: &[Word]) -> Fallible<Self> {
        const FURTHEST: i64 = 1 << 50;
        let whole = |heap: &mut Heap| {
            small_whole(args[3])
                .unwrap_or_else(|| heap.round(Rounding::Up, args[3]).unwrap_or(FURTHEST))
        };
        let distance = (args[3] != NONE).then(|| whole(heap).clamp(0, FURTHEST));
        Ok(Self {
            surface,
            units: args[0],
            all: args[1],
            from: surface.spot(heap, args[2])?,
            distance,
            across: None,
        })
    }

    /// How far east and west of `from` what is measured from goes, and how far north and south.
    fn extent(&self) -> [i64; 2] {
        let radius = self.from.radius;
        self.across
            .map_or([radius; 2], |[x, y]| [y, x].map(|share| (share.abs() * radius as f64) as i64))
    }

    #[inline]
    fn may_matter(&self, spot: &Spot, distance: i64) -> bool {
        let reach = spot.radius + self.from.radius + distance;
        let (east, north) = (spot.x - self.from.x, spot.y - self.from.y);
        if self.surface == Surface::Hexes {
            return east.abs().max(north.abs()) <= reach;
        }
        let [east, north, reach, aside] =
            [east, north, reach, spot.radius + distance].map(|it| it as f64);
        let is_on_line = self.across.is_none_or(|[x, y]| (east * x + north * y).abs() <= aside);
        is_on_line & (east * east + north * north <= reach * reach)
    }

    pub fn narrowed(self, heap: &mut Heap, index: &mut Index) -> Fallible<Few> {
        let left = self.answer(heap, index)?;
        let units = heap.get(self.units);
        Ok(left.iter().map(|&place| units[place as usize]).collect())
    }

    /// The places, from zero and in order, of the units that are left.
    fn answer<'i>(self, heap: &mut Heap, index: &'i mut Index) -> Fallible<&'i [u32]> {
        if index.asked.replace(self) != Some(self) {
            index.ask(heap, self).inspect_err(|_| *index = Index::default())?;
        }
        Ok(&index.left)
    }
}

/// Its place, from zero, in a list that has an item for every unit.
pub(crate) fn number(heap: &Heap, unit: Word) -> usize {
    UnitPart::Number.of(heap, unit) as usize - 1
}

impl Surface {
    fn spot(self, heap: &mut Heap, place: Word) -> Fallible<Spot> {
        Ok(match self {
            Self::Table => {
                let footprint = Footprint::load(heap, place)?;
                let position = footprint.position;
                let radius = footprint.radius();
                Spot { x: position.x, y: position.y, radius }
            }
            Self::Hexes => {
                let Hex { column, row } = Hex::from_number(place);
                Spot { x: column, y: row, radius: 0 }
            }
        })
    }

    /// A distance that the two are certainly within.
    fn at_most(self, a: &Spot, b: &Spot) -> i64 {
        let (x, y) = ((a.x - b.x).abs(), (a.y - b.y).abs());
        match self {
            Self::Table => x.max(y) + x.min(y) / 2 + 1,
            Self::Hexes => x + y,
        }
    }

    /// The depth of a band of the layout, as a power of two: half a metre, or eight hexes.
    fn band(self) -> u32 {
        if self == Self::Table { 19 } else { 3 }
    }

    /// Covers rounding, and footprints that are in contact without touching.
    fn slack(self) -> i64 {
        if self == Self::Table { 2 * CONTACT } else { 0 }
    }
}

impl Index {
    /// Says that the list `part` is `whole` without the unit at one place.
    pub(crate) fn note_part(&mut self, heap: &Heap, part: Word, whole: Word, left_out: usize) {
        self.listings.note_part(heap, part, whole, left_out);
    }

    fn ask(&mut self, heap: &mut Heap, question: Question) -> Fallible<()> {
        let Question { surface, units: list, all, from, distance, .. } = question;
        let layout = &mut self.layouts[surface as usize];
        layout.bring_up_to_date(heap, surface, all)?;
        let units = heap.get(list);
        let places = self.listings.places(heap, layout, surface, list);
        self.left.clear();
        let work = if let Some(places) = places {
            let listed = |unit: usize| places.of(unit).zip(layout.spot(unit));
            let (mut work, mut bound, mut searched) = (0, distance, 1 << (surface.band() - 1));
            let distance = loop {
                if let Some(bound) = bound {
                    break bound + surface.slack();
                }
                // Every one of them stands somewhere, so a wide enough search finds one.
                work += layout.within(surface, &from, [searched; 2], |unit| {
                    let at_most = listed(unit).map(|(_, spot)| surface.at_most(&from, spot));
                    bound = bound.into_iter().chain(at_most).min();
                });
                searched *= 2;
            };
            let reach = question.extent().map(|extent| extent + distance);
            work += layout.within(surface, &from, reach, |unit| {
                if let Some((place, _)) =
                    listed(unit).filter(|it| question.may_matter(it.1, distance))
                {
                    self.left.push(place);
                }
            });
            self.left.sort_unstable();
            work
        } else {
            let spots = units.iter().map(|&unit| layout.spot(number(heap, unit)));
            let bounds = spots.clone().flatten().map(|spot| surface.at_most(&from, spot));
            let distance = distance.or_else(|| bounds.min()).unwrap_or(0) + surface.slack();
            let is_left =
                |spot: Option<&Spot>| spot.is_none_or(|it| question.may_matter(it, distance));
            self.left.extend((0..).zip(spots).filter(|it| is_left(it.1)).map(|it| it.0));
            units.len()
        };
        heap.charge(work + self.left.len());
        Ok(())
    }
}
