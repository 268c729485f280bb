//! The search for routes is held against a plain one.

use std::collections::BTreeMap;

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_values::dice::Generator;
use enfilade_values::{Heap, NONE, Rational, Word};

use super::HexOp;

fn grids() -> [Grid; 2] {
    let (first, last) = (Hex { column: 0, row: 0 }, Hex { column: 7, row: 6 });
    [false, true].map(|odd_columns_down| Grid { first, last, odd_columns_down })
}

type Prices = BTreeMap<(Hex, Hex), Rational>;

/// Bellman and Ford's method: the least cost of each hex, and then its fewest steps.
fn cheapest(prices: &Prices, start: Hex) -> BTreeMap<Hex, (Rational, usize)> {
    let mut best = BTreeMap::from([(start, (Rational::ZERO, 0))]);
    loop {
        let before = best.clone();
        for ((from, to), price) in prices {
            let way = best.get(from).map(|(cost, steps)| (cost + price, steps + 1));
            best.extend(
                way.filter(|way| best.get(to).is_none_or(|known| way < known))
                    .map(|way| (*to, way)),
            );
        }
        if best == before {
            return best;
        }
    }
}

/// With no caches, so that each wave loads its search from the heap.
fn apply(op: HexOp, heap: &mut Heap, args: &[Word]) -> Word {
    op.apply(heap, &mut Default::default(), &mut Default::default(), args).unwrap()
}

fn search(
    heap: &mut Heap,
    grid: Grid,
    prices: &Prices,
    start: Hex,
    [allowance, goal]: [Word; 2],
) -> Word {
    let grid = heap
        .store(&[grid.first.number(), grid.last.number(), grid.odd_columns_down.into()])
        .unwrap();
    let mut search = apply(HexOp::BEGIN_SEARCH, heap, &[allowance, goal, start.number(), grid]);
    loop {
        let steps = heap.get(heap.get(search)[1]).to_vec();
        if steps.is_empty() {
            return search;
        }
        let priced = steps.into_iter().map(|step| {
            let [from, to] = [0, 1].map(|end| Hex::from_number(heap.get(step)[end]));
            prices.get(&(from, to)).map_or(NONE, |price| heap.store_number(price).unwrap())
        });
        let priced: Vec<Word> = priced.collect();
        let priced = heap.list(&priced).unwrap();
        search = apply(HexOp::SEARCH, heap, &[allowance, goal, search, priced, grid]);
    }
}

#[test]
fn routes_are_the_cheapest_and_then_the_shortest() {
    let mut dice = Generator::new(5, 0);
    for grid in grids().repeat(30) {
        let steps: Vec<_> =
            grid.hexes().flat_map(|from| grid.neighbours(from).map(move |to| (from, to))).collect();
        let sixths = [None, None, Some(0), Some(1), Some(2), Some(6), Some(6), Some(12)];
        let price = |step| {
            Some((step, Rational::from(sixths[dice.below(sixths.len())]?) / Rational::from(6)))
        };
        let prices: Prices = steps.into_iter().filter_map(price).collect();
        let [start, goal] = [(); 2].map(|()| grid.hexes().nth(dice.below(56)).unwrap());
        let (expected, heap) = (cheapest(&prices, start), &mut Heap::default());
        let read = |heap: &Heap, route: Word| {
            let [to, cost, path] = [0, 1, 2].map(|part| heap.get(route)[part]);
            let path: Vec<Hex> = [start]
                .into_iter()
                .chain(heap.get(path).iter().map(|&word| Hex::from_number(word)))
                .collect();
            let paid = path
                .windows(2)
                .fold(Rational::ZERO, |sum, step| sum + &prices[&(step[0], step[1])]);
            assert_eq!((paid, path[path.len() - 1].number()), (heap.number(cost), to));
            (Hex::from_number(to), (heap.number(cost), path.len() - 1))
        };
        let [one, two] = [1, 2].map(|whole| heap.whole_number(whole).unwrap());

        let near = search(heap, grid, &prices, start, [two, NONE]);
        let routes = apply(HexOp::Routes, heap, &[near, one]);
        let found: BTreeMap<_, _> =
            heap.get(routes).iter().map(|&route| read(heap, route)).collect();
        let affordable = expected.clone().into_iter().filter(|(_, way)| way.0 <= Rational::from(2));
        assert_eq!(found, affordable.collect());

        let far = search(heap, grid, &prices, start, [NONE, goal.number()]);
        let route = apply(HexOp::Route, heap, &[far, one, goal.number()]);
        assert_eq!((route != NONE).then(|| read(heap, route).1).as_ref(), expected.get(&goal));
    }
}
