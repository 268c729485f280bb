//! The index against measuring to every unit, while units move, come and go.

use enfilade_geometry::hex::Grid;
use enfilade_values::dice::Generator;

use super::*;
use crate::plane::PlaneOp;

const UNITS: usize = 80;

fn anywhere(heap: &mut Heap, surface: Surface, dice: &mut Generator) -> Word {
    let mut below = |count: usize| dice.below(count) as i64;
    if surface == Surface::Hexes {
        return Hex { column: below(60), row: below(30) }.number();
    }
    let position = Point { x: below(3_000_000), y: below(1_000_000) };
    let (facing, width, depth) = (below(360_000), below(150_000), below(50_000));
    Footprint { position, facing, width, depth }.store(heap).unwrap()
}

fn distance(heap: &mut Heap, surface: Surface, a: Word, b: Word) -> i64 {
    if surface == Surface::Hexes {
        let [first, last] = [0, 99].map(|both| Hex { column: both, row: both });
        let grid = Grid { first, last, odd_columns_down: false };
        return grid.distance(Hex::from_number(a), Hex::from_number(b));
    }
    let measured = PlaneOp::Distance.apply(heap, &mut Default::default(), &[a, b]).unwrap();
    heap.round(Rounding::Up, measured).unwrap()
}

#[test]
fn a_line_loses_none_of_the_units_that_it_passes_through() {
    let (heap, dice) = (&mut Heap::default(), &mut Generator::new(1863, 0));
    let units: Vec<Word> = (1..=UNITS).map(|n| heap.store(&[n as Word]).unwrap()).collect();
    let all: Vec<Word> = units.iter().map(|_| anywhere(heap, Surface::Table, dice)).collect();
    let [list, footprints] = [&units, &all].map(|words| heap.list(words).unwrap());
    let index = &mut Index::default();
    let (mut crossed, mut left) = (0, 0);
    for _ in 0..2_000 {
        let ends = [(); 2].map(|()| anywhere(heap, Surface::Table, dice));
        let [start, end] = ends.map(|footprint| heap.get(footprint)[0]);
        let found = {
            let ends = [start, end].map(|point| Point::load(heap, point).unwrap());
            along(heap, index, [list, footprints], ends.into()).unwrap()
        };
        let places = PlaneOp::Crossed
            .apply(heap, &mut Default::default(), &[start, end, footprints])
            .unwrap();
        assert!(heap.get(places).iter().all(|&place| found.contains(&units[place as usize - 1])));
        (crossed, left) = (crossed + heap.get(places).len(), left + found.len());
    }
    assert!((2_000..4 * crossed).contains(&left), "{left} for {crossed}");
}

#[test]
fn no_unit_that_matters_is_ruled_out_and_most_others_are() {
    for (surface, furthest) in [(Surface::Table, 300_000), (Surface::Hexes, 8)] {
        let (heap, dice) = (&mut Heap::default(), &mut Generator::new(1863, 0));
        let units: Vec<Word> = (1..=UNITS).map(|n| heap.store(&[n as Word]).unwrap()).collect();
        let mut all: Vec<Word> = units.iter().map(|_| anywhere(heap, surface, dice)).collect();
        let mut lists: Vec<Vec<usize>> = vec![vec![3, 1, 4], vec![7; 30]];
        lists.extend([(0..UNITS).step_by(2).collect(), (0..UNITS).rev().collect()]);
        let index = &mut Index::default();
        let (mut listed, mut left) = (0, 0);
        for round in 0..2_000 {
            let moved = if round % 100 < 2 { 4 } else { dice.below(UNITS) };
            all[moved] = if round % 100 == 0 { NONE } else { anywhere(heap, surface, dice) };
            let (list, from) = (&lists[dice.below(lists.len())], anywhere(heap, surface, dice));
            let gaps: Vec<Option<i64>> = (list.iter())
                .map(|&unit| (all[unit] != NONE).then(|| distance(heap, surface, from, all[unit])))
                .collect();
            let asked = (round % 3 > 0).then(|| dice.below(furthest) as i64);
            let limit = asked.or(gaps.iter().flatten().copied().min());
            let words: Vec<Word> = list.iter().map(|&unit| units[unit]).collect();
            let asked = asked.map_or(NONE, |asked| heap.whole_number(asked).unwrap());
            let question = [heap.list(&words).unwrap(), heap.list(&all).unwrap(), from, asked];
            let question = Question::new(heap, surface, &question).unwrap();
            let found = question.answer(heap, index).unwrap();
            assert!(found.is_sorted_by(|a, b| a < b));
            for (place, gap) in (0..).zip(gaps) {
                assert!(gap > limit || found.contains(&place), "round {round}, place {place}");
            }
            if list.len() > 30 {
                (listed, left) = (listed + list.len(), left + found.len());
            }
        }
        assert!(5 * left < listed, "{left} of {listed}");
    }
}
