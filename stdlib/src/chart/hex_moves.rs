//! Moves on a hex map, by the terrain chart.

use enfilade_geometry::hex::{Allowance, Hex, Step};
use enfilade_values::{Fallible, Heap, NONE, RuntimeError, Word};
use rustc_hash::FxHashMap;

use super::priced::{PricedMap, in_parts, in_points, parts_for};
use crate::Few;
use crate::plane::words::fields;

/// The work of pricing the steps out of one hex, and of storing a route to it.
const WORK_FOR_A_HEX: usize = 60;

pub fn step(heap: &mut Heap, map: &mut PricedMap, args: &[Word]) -> Fallible<Word> {
    let [from, to] = [args[0], args[1]].map(Hex::from_number);
    map.grid.side(from, to)?;
    map.step(heap, from, to).map_or(Ok(NONE), |step| in_points(heap, step.cost, map.parts))
}

pub fn zones(heap: &mut Heap, map: &mut PricedMap, args: &[Word]) -> Fallible<Word> {
    let (grid, from) = (map.grid, Hex::from_number(args[0]));
    let open = grid.neighbours(from).filter(|&to| map.step(heap, from, to).is_some());
    let open = Few::from_iter(open.map(Hex::number));
    heap.charge(WORK_FOR_A_HEX);
    heap.list(&open)
}

pub fn march_cost(heap: &mut Heap, map: &mut PricedMap, args: &[Word]) -> Fallible<Word> {
    let [from, to] = [args[0], args[1]].map(Hex::from_number);
    let cost = map.march_cost(heap, from, to)?;
    heap.charge(WORK_FOR_A_HEX * (1 + map.grid.distance(from, to) as usize));
    cost.map_or(Ok(NONE), |cost| in_points(heap, cost, map.parts))
}

/// What the rules say of one hex, for one move.
#[derive(Clone, Copy, Default)]
struct Marks {
    is_barred: bool,
    is_zone: bool,
    stops: bool,
    is_full: bool,
    hazard: Option<usize>,
}

/// What the rules say of one step.
#[derive(Clone, Copy, Default)]
struct Crossing {
    is_barred: bool,
    toll: i64,
    hazard: Option<usize>,
}

/// The library's `_HexQuery`.
struct Query {
    start: Hex,
    allowance: Allowance,
    /// The parts in a point, which may be finer than the map's.
    parts: i64,
    hexes: FxHashMap<Word, Marks>,
    crossings: FxHashMap<[Word; 2], Crossing>,
    zone_to_zone: bool,
    away_from: Option<Hex>,
    counts_hexes: bool,
}

impl Query {
    fn load(heap: &mut Heap, map: &PricedMap, word: Word) -> Fallible<Self> {
        let [start, points, barred, zones, stops, full, hazards, sides, rest @ ..] =
            fields::<12>(heap, word);
        let [zone_to_zone, one_step_at_least, away_from, counts_hexes] = rest;
        let mut hexes: FxHashMap<Word, Marks> = FxHashMap::default();
        let mut mark = |list: Word, change: fn(&mut Marks, usize)| {
            for (at, &hex) in heap.get(list).iter().enumerate() {
                change(hexes.entry(hex).or_default(), at);
            }
        };
        mark(barred, |marks, _| marks.is_barred = true);
        mark(zones, |marks, _| marks.is_zone = true);
        mark(stops, |marks, _| marks.stops = true);
        mark(full, |marks, _| marks.is_full = true);
        mark(hazards, |marks, at| marks.hazard = Some(2 * at));

        let sides = Vec::from_iter(heap.get(sides).iter().map(|&side| fields::<5>(heap, side)));
        heap.charge(8 * (hexes.len() + sides.len()));
        let parts = parts_for(heap, map.parts, sides.iter().map(|side| side[2]))?;
        let mut crossings: FxHashMap<[Word; 2], Crossing> = FxHashMap::default();
        for (at, [from, to, toll, is_hazard, is_one_way]) in sides.into_iter().enumerate() {
            map.grid.side(Hex::from_number(from), Hex::from_number(to))?;
            let toll = (toll != NONE).then(|| in_parts(heap, toll, parts)).transpose()?;
            for ends in
                [[from, to], [to, from]].into_iter().take(if is_one_way != 0 { 1 } else { 2 })
            {
                let crossing = crossings.entry(ends).or_default();
                crossing.is_barred |= toll.is_none();
                crossing.toll = crossing.toll.saturating_add(toll.unwrap_or(0));
                crossing.hazard = crossing.hazard.or((is_hazard != 0).then_some(2 * at + 1));
            }
        }
        let points = in_parts(heap, points, parts)?;
        Ok(Self {
            start: Hex::from_number(start),
            allowance: Allowance { points, one_step_at_least: one_step_at_least != 0 },
            parts,
            hexes,
            crossings,
            zone_to_zone: zone_to_zone != 0,
            away_from: (away_from != NONE).then(|| Hex::from_number(away_from)),
            counts_hexes: counts_hexes != 0,
        })
    }

    fn marks(&self, hex: Hex) -> Marks {
        self.hexes.get(&hex.number()).copied().unwrap_or_default()
    }

    fn step(&self, heap: &Heap, map: &mut PricedMap, from: Hex, to: Hex) -> Option<Step> {
        let marks = self.marks(to);
        let crossing =
            self.crossings.get(&[from.number(), to.number()]).copied().unwrap_or_default();
        let is_sideways = marks.is_zone && !self.zone_to_zone && self.marks(from).is_zone;
        let is_back = |threat| map.grid.distance(to, threat) <= map.grid.distance(from, threat);
        if marks.is_barred
            || crossing.is_barred
            || is_sideways
            || self.away_from.is_some_and(is_back)
        {
            return None;
        }
        let step = map.step(heap, from, to)?;
        let hazards = [crossing.hazard, marks.hazard];
        if self.counts_hexes {
            return Some(Step { cost: self.parts, stops: false, hazards });
        }
        let cost = step.cost.saturating_mul(self.parts / map.parts).saturating_add(crossing.toll);
        Some(Step { cost, stops: step.stops || marks.stops || marks.is_zone, hazards })
    }
}

pub fn routes(heap: &mut Heap, map: &mut PricedMap, args: &[Word]) -> Fallible<Word> {
    let (grid, query) = (map.grid, Query::load(heap, map, args[0])?);
    grid.cell(query.start)?;
    let mut refund = None;
    let routes = grid.routes(query.start, query.allowance, |from, to| {
        let step = query.step(heap, map, from, to)?;
        refund = refund.or((step.cost < 0).then_some((from, to)));
        Some(step).filter(|step| step.cost >= 0)
    })?;
    if let Some((from, to)) = refund {
        let message = format!("The step from {from} to {to} costs less than nothing");
        return Err(RuntimeError::new("negative-cost", message));
    }
    heap.charge(WORK_FOR_A_HEX * routes.len());
    let (mut stored, mut path) = (Vec::with_capacity(routes.len()), Vec::new());
    for route in routes.into_iter().filter(|route| !query.marks(route.to).is_full) {
        path.clear();
        path.extend(route.path.into_iter().map(Hex::number));
        let parts =
            [route.to.number(), in_points(heap, route.cost, query.parts)?, heap.list(&path)?];
        stored.push(heap.store(&parts)?);
    }
    heap.list(&stored)
}
