//! A hex map with the price of each step, for troops of one sort.

use std::collections::hash_map::Entry;

use enfilade_geometry::hex::{CostsTo, Grid, Hex, Step};
use enfilade_geometry::limits::COST_PARTS;
use enfilade_values::number::{Arithmetic, Rounding, common_multiple, small_whole};
use enfilade_values::{Fallible, Heap, NONE, RuntimeError, Word};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::hex::load_grid;
use crate::plane::words::fields;

/// The maps that may be kept, and the cells that each may keep for its goals. Past them, it starts afresh.
const MAPS: usize = 16;
const CELLS: usize = 1 << 20;

/// One row of the terrain chart. Costs are in parts of a point.
#[derive(Debug)]
struct Going {
    cost: Option<i64>,
    toll: i64,
    stops: bool,
    cancels: Vec<Word>,
}

/// The library's `_HexGround`, made ready for pricing steps.
#[derive(Debug)]
pub struct PricedMap {
    pub grid: Grid,
    /// The parts in a point, which make every cost whole.
    pub parts: i64,
    goings: Vec<Going>,
    /// The lists of the terrain in each hex, along each hexside and across each.
    terrain: [Word; 3],
    /// The step for each mixture of those that has been met.
    prices: IndexMap<[Word; 3], Option<Step>, FxBuildHasher>,
    /// For each hexside, and each way over it, the place of its price, from one; or zero until it is asked for.
    steps: Vec<[u32; 2]>,
    goals: FxHashMap<Hex, CostsTo>,
}

/// The maps that have been priced, by their words.
#[derive(Debug, Default)]
pub struct PricedMaps(FxHashMap<Word, PricedMap>);

impl PricedMaps {
    pub fn of(&mut self, heap: &mut Heap, ground: Word) -> Fallible<&mut PricedMap> {
        if self.0.len() > MAPS {
            self.0.clear();
        }
        Ok(match self.0.entry(ground) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(PricedMap::load(heap, ground)?),
        })
    }
}

/// The least multiple of `parts` that makes all of these numbers whole.
pub fn parts_for(heap: &Heap, parts: i64, numbers: impl Iterator<Item = Word>) -> Fallible<i64> {
    let fractions = numbers.filter(|&word| word != NONE && small_whole(word).is_none());
    let mut bottoms = Vec::from_iter(fractions.map(|word| heap.number(word).denominator().clone()));
    bottoms.push((parts as u64).into());
    let parts = i64::try_from(common_multiple(bottoms.iter())).ok();
    parts.filter(|&parts| parts <= COST_PARTS as i64).ok_or_else(|| {
        RuntimeError::too_large("The common denominator of these costs", COST_PARTS, "parts")
    })
}

/// Points, as a whole number of parts. Only an allowance is rounded down, and it pays for no less.
pub fn in_parts(heap: &mut Heap, points: Word, parts: i64) -> Fallible<i64> {
    let parts = heap.whole_number(parts)?;
    let product = heap.calculate(Arithmetic::Multiply, points, parts)?;
    heap.round(Rounding::Down, product)
}

pub fn in_points(heap: &mut Heap, cost: i64, parts: i64) -> Fallible<Word> {
    let (cost, parts) = (heap.whole_number(cost)?, heap.whole_number(parts)?);
    heap.calculate(Arithmetic::Divide, cost, parts)
}

impl PricedMap {
    fn load(heap: &mut Heap, ground: Word) -> Fallible<Self> {
        let [rows, grid, hexes, along, across] = fields(heap, ground);
        let rows = Vec::from_iter(heap.get(rows).iter().map(|&row| fields::<4>(heap, row)));
        let parts = parts_for(heap, 1, rows.iter().flat_map(|row| [row[0], row[1]]))?;
        let goings = rows.into_iter().map(|[cost, toll, stops, cancels]| {
            Ok(Going {
                cost: (cost != NONE).then(|| in_parts(heap, cost, parts)).transpose()?,
                toll: in_parts(heap, toll, parts)?,
                stops: stops != 0,
                cancels: heap.get(cancels).to_vec(),
            })
        });
        let goings = goings.collect::<Fallible<_>>()?;
        let (grid, terrain) = (load_grid(heap, grid), [hexes, along, across]);
        Ok(Self {
            grid,
            parts,
            goings,
            terrain,
            prices: Default::default(),
            steps: vec![[0; 2]; heap.get(along).len()],
            goals: Default::default(),
        })
    }

    /// The step between two neighbours on the map, unless it is barred.
    pub fn step(&mut self, heap: &Heap, from: Hex, to: Hex) -> Option<Step> {
        let side = self.grid.side_between(from, to)?;
        let place = &mut self.steps[side][usize::from(from < to)];
        if *place == 0 {
            let [hexes, along, across] = self.terrain.map(|all| heap.get(all));
            let met = [hexes[self.grid.cell(to).ok()?], along[side], across[side]];
            let entry = self.prices.entry(met);
            *place = entry.index() as u32 + 1;
            entry.or_insert_with(|| price(&self.goings, self.parts, met.map(|it| heap.get(it))));
        }
        self.prices[*place as usize - 1]
    }

    /// The cost of the cheapest route, by the chart alone.
    pub fn march_cost(&mut self, heap: &Heap, from: Hex, to: Hex) -> Fallible<Option<i64>> {
        let grid = self.grid;
        let mut costs = self.goals.remove(&to).map_or_else(|| CostsTo::new(&grid, to), Ok)?;
        let cost =
            costs.cost_from(&grid, from, |from, to| Some(self.step(heap, from, to)?.cost))?;
        if self.goals.len() * heap.get(self.terrain[0]).len() > CELLS {
            self.goals.clear();
        }
        self.goals.insert(to, costs);
        Ok(cost)
    }
}

fn price(goings: &[Going], open: i64, terrain: [&[Word]; 3]) -> Option<Step> {
    let all = || terrain.into_iter().flatten().copied();
    let going = |kind: Word| &goings[kind as usize];
    let cancels = |one: Word, other: Word| {
        one != other && going(one).cost.is_some() && going(one).cancels.contains(&other)
    };
    let prevails = |one: Word, other: Word| {
        cancels(one, other)
            && (!cancels(other, one) || (going(one).cost, one) < (going(other).cost, other))
    };
    let mut counted =
        Vec::from_iter(all().filter(|&kind| !all().any(|other| prevails(other, kind))));
    counted.sort_unstable();
    counted.dedup();
    let (mut step, mut dearest) = (Step::default(), None);
    for kind in counted {
        let cost = going(kind).cost?;
        if cost != open {
            dearest = dearest.max(Some(cost));
        }
        step.cost = step.cost.saturating_add(going(kind).toll);
        step.stops |= going(kind).stops;
    }
    Some(Step { cost: step.cost.saturating_add(dearest.unwrap_or(open)), ..step })
}
