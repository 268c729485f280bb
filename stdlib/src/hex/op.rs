//! The library's hex functions that have no body. Each takes what its declaration says.

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_geometry::limits::MAP_HEXES;
use enfilade_values::number::Rounding;
use enfilade_values::{Fallible, Heap, NONE, Rational, RuntimeError, UnitPart, Word};

use super::search::{LastSearch, Query, Search};
use crate::Surface;
use crate::nearby::{Index, Question};

/// A primitive operation on hexes, or on the terrain and units in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HexOp {
    At,
    Column,
    Row,
    Block,
    Painted,
    PaintedAll,
    Stacked,
    /// The last operand is the grid.
    OnGrid(GridOp),
    /// search, unit of cost
    Routes,
    /// search, unit of cost, goal
    Route,
}

/// An operation on hexes that needs to know the map's grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridOp {
    IsOnMap,
    Distance,
    Neighbours,
    Neighbour,
    Within,
    Bearing,
    Chain,
    Passed,
    Crossings,
    Beside,
    Cell,
    Side,
    Between,
    SidesWith,
    BeginSearch,
    Search,
}

impl HexOp {
    /// allowance, goal, start, grid. A search is a pair, whose second part is the steps to price.
    pub const BEGIN_SEARCH: Self = Self::OnGrid(GridOp::BeginSearch);
    /// allowance, goal, search, prices, grid
    pub const SEARCH: Self = Self::OnGrid(GridOp::Search);

    pub(crate) fn apply(
        self,
        heap: &mut Heap,
        index: &mut Index,
        last: &mut LastSearch,
        args: &[Word],
    ) -> Fallible<Word> {
        let hex = |at: usize| Hex::from_number(args[at]);
        match self {
            Self::At => Ok(Hex::new(args[0], args[1])?.number()),
            Self::Column => Ok(hex(0).column),
            Self::Row => Ok(hex(0).row),
            Self::Block => {
                let block: Vec<Hex> = hex(0).block(hex(1)).collect();
                if block.len() > MAP_HEXES {
                    return Err(RuntimeError::too_large("This block of hexes", MAP_HEXES, "hexes"));
                }
                list(heap, block)
            }
            Self::Painted => paint(heap, args[0], args[1], args[2], args[3] != 0),
            Self::PaintedAll => paint_all(heap, args[0], args[1]),
            Self::Stacked => {
                let mut stack =
                    Question::new(heap, Surface::Hexes, &[args[0], args[1], args[2], 0])?
                        .narrowed(heap, index)?;
                let hexes = heap.get(args[1]);
                stack.retain(|&mut unit| {
                    hexes[UnitPart::Number.of(heap, unit) as usize - 1] == args[2]
                });
                heap.list(&stack)
            }
            Self::OnGrid(op) => op.apply(load_grid(heap, args[args.len() - 1]), heap, last, args),
            Self::Routes => Search::load(heap, last, args[0]).routes(heap, args[1]),
            Self::Route => Search::load(heap, last, args[0]).route(heap, args[2], args[1]),
        }
    }
}

impl GridOp {
    fn apply(
        self,
        grid: Grid,
        heap: &mut Heap,
        last: &mut LastSearch,
        args: &[Word],
    ) -> Fallible<Word> {
        let hex = |at: usize| Hex::from_number(args[at]);
        let hexes = |heap: &Heap| {
            heap.get(args[0]).iter().map(|&word| Hex::from_number(word)).collect::<Vec<_>>()
        };
        let query = || Query { grid, allowance: args[0], goal: args[1] };
        match self {
            Self::IsOnMap => Ok(grid.contains(hex(0)).into()),
            Self::Distance => heap.whole_number(grid.distance(hex(0), hex(1))),
            Self::Neighbours => list(heap, grid.neighbours(hex(0))),
            Self::Neighbour => {
                let next = grid.step(hex(0), direction(heap, args[1])?);
                Ok(if grid.contains(next) { next.number() } else { NONE })
            }
            Self::Within => {
                let distance = heap.round(Rounding::Down, args[1])?;
                list(heap, grid.within(hex(0), distance))
            }
            Self::Bearing => heap.whole_number(grid.bearing(hex(0), hex(1))),
            Self::Chain => list(heap, grid.chain(&hexes(heap))?),
            Self::Passed => lists(heap, grid.passed(hex(0), hex(1))?),
            Self::Crossings => {
                let each = grid.crossings(hex(0), hex(1))?.into_iter();
                let words = each.map(|ways| lists(heap, ways)).collect::<Fallible<Vec<_>>>()?;
                heap.list(&words)
            }
            Self::Beside => lists(heap, grid.beside(&hexes(heap), args[1] != 0)?),
            Self::Cell => Ok(grid.cell(hex(0))? as Word + 1),
            Self::Side => Ok(grid.side(hex(0), hex(1))? as Word + 1),
            Self::Between => {
                let side = grid.side(hex(0), hex(1))?;
                let [along, across] = [2, 3].map(|at| heap.get(args[at])[side]);
                match (heap.get(along), heap.get(across)) {
                    (_, []) => Ok(along),
                    ([], _) => Ok(across),
                    (along, across) => store_in_order([along, across].concat(), heap),
                }
            }
            Self::SidesWith => {
                let has_it = |place: usize| {
                    [1, 2].iter().any(|&at| heap.get(heap.get(args[at])[place]).contains(&args[0]))
                };
                let mut sides: Vec<_> = grid
                    .sides()
                    .enumerate()
                    .filter(|side| has_it(side.0))
                    .map(|side| side.1)
                    .collect();
                sides.sort_unstable();
                heap.charge(4 * heap.get(args[1]).len());
                lists(heap, sides)
            }
            Self::BeginSearch => {
                grid.cell(hex(2))?;
                Search::begin(args[2]).store(heap, last, &query())
            }
            Self::Search => {
                let (mut search, steps) = (Search::load(heap, last, args[2]), heap.get(args[2])[1]);
                search.take_prices(heap, &query(), steps, args[3])?;
                search.store(heap, last, &query())
            }
        }
    }
}

/// Reads the library's record of a grid.
pub fn load_grid(heap: &Heap, word: Word) -> Grid {
    let parts = heap.get(word);
    Grid {
        first: Hex::from_number(parts[0]),
        last: Hex::from_number(parts[1]),
        odd_columns_down: parts[2] != 0,
    }
}

fn list(heap: &mut Heap, hexes: impl IntoIterator<Item = Hex>) -> Fallible<Word> {
    let words: Vec<Word> = hexes.into_iter().map(Hex::number).collect();
    heap.charge(8 * words.len());
    heap.list(&words)
}

fn lists(heap: &mut Heap, groups: Vec<impl IntoIterator<Item = Hex>>) -> Fallible<Word> {
    let words = groups.into_iter().map(|group| list(heap, group)).collect::<Fallible<Vec<_>>>()?;
    heap.list(&words)
}

fn direction(heap: &mut Heap, angle: Word) -> Fallible<usize> {
    let sixths = heap.operand(angle) / Rational::from(60_000);
    match i64::try_from(sixths.numerator()) {
        Ok(whole) if sixths.is_int() => Ok(whole.rem_euclid(6) as usize),
        _ => Err(RuntimeError::new("bad-hex", "No side of a hex faces that way")
            .help("They face 0deg, 60deg, 120deg and so on.")),
    }
}

fn store_in_order(mut terrain: Vec<Word>, heap: &mut Heap) -> Fallible<Word> {
    terrain.sort_unstable();
    terrain.dedup();
    heap.list(&terrain)
}

/// A list of lists of terrain, with one kind added or taken away at some places, counted from one.
fn paint(
    heap: &mut Heap,
    all: Word,
    places: Word,
    terrain: Word,
    is_added: bool,
) -> Fallible<Word> {
    let (mut all, places) = (heap.get(all).to_vec(), heap.get(places).to_vec());
    for place in places {
        let here = &mut all[place as usize - 1];
        let others = heap.get(*here).iter().copied().filter(|&other| other != terrain);
        *here = store_in_order(others.chain(is_added.then_some(terrain)).collect(), heap)?;
    }
    heap.list(&all)
}

/// The same list with all of `strokes` added, and only one copy made. A stroke is a kind of terrain,
/// and the first and last place of each run that it covers.
fn paint_all(heap: &mut Heap, all: Word, strokes: Word) -> Fallible<Word> {
    let mut all = heap.get(all).to_vec();
    for stroke in heap.get(strokes).to_vec() {
        let (terrain, runs) = (heap.get(stroke)[0], heap.get(stroke)[1]);
        // The last list that was added to, and what that gave. Neighbours mostly have the same.
        let (mut before, mut after) = (NONE, NONE);
        for run in heap.get(runs).to_vec() {
            let places = heap.get(run)[0] as usize - 1..heap.get(run)[1] as usize;
            heap.charge(places.len());
            for here in &mut all[places] {
                if *here != before {
                    before = *here;
                    after = store_in_order([heap.get(before), &[terrain]].concat(), heap)?;
                }
                *here = after;
            }
        }
    }
    heap.list(&all)
}
