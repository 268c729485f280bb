//! The library's operations that read the terrain chart, other than moves on a table.

mod hex_moves;
mod priced;
mod sight;

use enfilade_values::{Fallible, Heap, Word};

use crate::memo::Memo;
use crate::nearby::Index;
use crate::plane::LastMap;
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
        (memo, nearby, map): (&mut Memo, &mut Index, &mut LastMap),
        priced: &mut PricedMaps,
        args: &[Word],
    ) -> Fallible<Word> {
        let on_hexes = match self {
            Self::Sees => return sight::sees(heap, memo, nearby, map, args),
            Self::HexStep => hex_moves::step,
            Self::Zones => hex_moves::zones,
            Self::HexRoutes => hex_moves::routes,
            Self::MarchCost => hex_moves::march_cost,
        };
        let map = priced.of(heap, args[0])?;
        on_hexes(heap, map, &args[1..])
    }
}
