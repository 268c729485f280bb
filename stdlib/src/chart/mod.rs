//! The library's operations that read the terrain chart, other than moves on a table.

mod hex_moves;
mod priced;

use enfilade_geometry::plane::{Effort, Footprint, Landscape, Look, Point};
use enfilade_values::number::{small_whole, to_f64};
use enfilade_values::{Fallible, Heap, NONE, Word};

use crate::plane::LastMap;
use crate::plane::words::Stored;
pub(crate) use priced::PricedMaps;

/// A column of the terrain chart, which the library reads from whichever of a game's tables has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChartColumn {
    Cost,
    Toll,
    Stops,
    Cancels,
    Sight,
    Height,
    Cover,
}

impl ChartColumn {
    pub const ALL: [Self; 7] = [
        Self::Cost,
        Self::Toll,
        Self::Stops,
        Self::Cancels,
        Self::Sight,
        Self::Height,
        Self::Cover,
    ];

    /// The use of the chart that reads it, unless it is the same for everybody.
    pub fn read_for(self) -> Option<ChartUse> {
        match self {
            Self::Cost | Self::Toll | Self::Stops | Self::Cancels => Some(ChartUse::Moving),
            Self::Sight => Some(ChartUse::Looking),
            Self::Cover => Some(ChartUse::Sheltering),
            Self::Height => None,
        }
    }

    /// Its heading in a game's table.
    pub fn name(self) -> &'static str {
        ["cost", "toll", "stops", "cancels", "sight", "height", "cover"][self as usize]
    }
}

/// What a unit reads the terrain chart for. Each use takes its own inputs from the unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChartUse {
    Moving,
    Looking,
    Sheltering,
}

/// A primitive operation that is handed the terrain chart, as a list with an item for each kind of terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartOp {
    Sees,
    HexStep,
    Zones,
    HexRoutes,
    MarchCost,
}

impl ChartOp {
    /// `args` are all of the declared parameters, in order.
    pub(crate) fn apply(
        self,
        heap: &mut Heap,
        maps: &mut LastMap,
        priced: &mut PricedMaps,
        args: &[Word],
    ) -> Fallible<Word> {
        let on_hexes = match self {
            Self::Sees => return sees(heap, maps, args),
            Self::HexStep => hex_moves::step,
            Self::Zones => hex_moves::zones,
            Self::HexRoutes => hex_moves::routes,
            Self::MarchCost => hex_moves::march_cost,
        };
        let map = priced.of(heap, args[0])?;
        on_hexes(heap, map, &args[1..])
    }
}

fn sees(heap: &mut Heap, maps: &mut LastMap, args: &[Word]) -> Fallible<Word> {
    let (viewer, eye) = (Footprint::load(heap, args[0])?, Point::load(heap, args[1])?);
    let (target, mark) = (Footprint::load(heap, args[2])?, Point::load(heap, args[3])?);
    let [near, places, ignored, looks, features] = [4, 5, 6, 7, 8].map(|at| args[at]);
    let mut screens = Vec::new();
    for at in 0..heap.get(near).len() {
        if !heap.get(ignored).contains(&heap.get(near)[at]) {
            screens.push(Footprint::load(heap, heap.get(places)[at])?);
        }
    }
    let float = |word| small_whole(word).map_or_else(|| to_f64(&heap.number(word)), |it| it as f64);
    let looks = heap.get(looks).iter().map(|&look| heap.get(look));
    let looks: Vec<Look> = looks
        .map(|it| Look { depth: (it[0] != NONE).then(|| float(it[0])), height: float(it[1]) })
        .collect();
    let compared = heap.get(near).len() * (Effort::COMPARISON + heap.get(ignored).len() / 8);
    let mut effort = Effort { steps: compared + looks.len() };
    let landscape = Landscape { map: maps.of(heap, features)?, looks: &looks };
    let is_seen = landscape.sees([(&viewer, eye), (&target, mark)], &screens, &mut effort);
    heap.charge(effort.steps);
    Ok(is_seen?.into())
}
