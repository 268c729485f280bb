//! The search, on curves whose fairest value is known.

use enfilade_values::dice::Generator;

use super::*;

const BATCH: usize = 25;
const TRIES: u64 = 200;

fn wins(luck: &mut Generator, chance: f64) -> bool {
    (luck.below(100_000) as f64) < chance * 1e5
}

/// Also gives how many battles it took. Each study moves the chance by up to `unevenness`, either way.
fn search(chances: &[f64], rounds: u64, unevenness: f64, seed: u64) -> (Fairest, usize) {
    let mut luck = Generator::new(seed, 0);
    let biases =
        Vec::from_iter((0..chances.len() * STUDIES).map(|_| luck.below(201) as f64 / 100.0 - 1.0));
    let mut search = FairSearch::new(chances.len(), rounds);
    let mut battles = 0;
    while let Some(values) = search.next_round() {
        for value in values {
            let study = if unevenness > 0.0 { luck.below(STUDIES) } else { 0 };
            let chance = chances[value] + unevenness * biases[value * STUDIES + study];
            (0..BATCH)
                .for_each(|_| search.add(value, usize::from(!wins(&mut luck, chance)), study));
            battles += BATCH;
        }
    }
    (search.fairest().unwrap(), battles)
}

/// A logistic curve that is even at `middle`.
fn curve(values: usize, middle: f64, slope: f64) -> Vec<f64> {
    (0..values).map(|value| 1.0 / (1.0 + (slope * (value as f64 - middle)).exp())).collect()
}

#[test]
fn it_finds_the_fairest_value_as_often_as_a_sweep_of_three_times_the_battles() {
    let chances = curve(37, 12.25, 0.45);
    let found = (0..TRIES).filter(|&seed| search(&chances, 40, 0.0, seed).0.nearest == 12).count();
    let swept = (0..TRIES).filter(|&seed| {
        let mut luck = Generator::new(seed, 1);
        let each = 3 * 40 * 2 * BATCH / chances.len();
        let gaps = chances
            .iter()
            .map(|&it| (2 * (0..each).filter(|_| wins(&mut luck, it)).count()).abs_diff(each));
        gaps.enumerate().min_by_key(|(_, gap)| *gap).unwrap().0 == 12
    });
    let swept = swept.count();
    assert!(found >= swept && found >= 170, "{found} against {swept}");
}

#[test]
fn its_bounds_hold_the_fairest_value_nineteen_times_in_twenty() {
    let cases = [
        (37, 12.25, 0.45, 0.0),
        (150, 40.0, -0.03, 0.0),
        (37, 20.0, 0.2, 0.2),
        (9, 1.0, -0.1, 0.0),
    ];
    for (values, middle, slope, unevenness) in cases {
        let chances = curve(values, middle, slope);
        let bounds =
            Vec::from_iter((0..TRIES).map(|seed| search(&chances, 40, unevenness, seed).0.between));
        let held = bounds
            .iter()
            .flatten()
            .filter(|[low, high]| (*low..=*high).contains(&(middle as usize)));
        let held = held.count();
        let width = bounds.iter().flatten().map(|[low, high]| high - low).sum::<usize>() as f64
            / TRIES as f64;
        // The chance moves by a quarter of the slope with each value.
        let points = 100.0 * width * f64::abs(slope) / 4.0;
        assert!(held >= 186 && points < 35.0, "{held} within {points} points, at {values} values");
    }
}

#[test]
fn it_soon_says_that_no_value_is_fair() {
    let all_one_way = search(&curve(20, 30.0, 0.15), 80, 0.0, 1);
    let a_jump = search(&[0.9, 0.9, 0.85, 0.15, 0.1, 0.1], 80, 0.0, 1);
    assert_eq!(
        [all_one_way, a_jump].map(|(it, battles)| (it.is_fair, battles < 1_000)),
        [(false, true); 2]
    );
    assert_eq!(a_jump.0.between, Some([2, 3]));
}

#[test]
fn a_figure_that_does_nothing_is_not_said_to_be_fair_where_it_was_lucky() {
    let all = Vec::from_iter((0..TRIES).map(|seed| search(&[0.34; 11], 20, 0.0, seed).0));
    let fooled = all.iter().filter(|it| it.is_fair || (it.share.value - 0.34).abs() > 0.05).count();
    assert!(fooled <= 10, "{fooled}");
}

#[test]
fn it_finds_a_dip_that_only_just_comes_to_even() {
    let dip = [0.92, 0.92, 0.9, 0.9, 0.88, 0.85, 0.8, 0.7, 0.6, 0.53, 0.6, 0.85, 0.99];
    let is_found =
        |it: Fairest| it.trend == Trend::Unsteady && it.is_fair && it.nearest.abs_diff(9) <= 1;
    let found = (0..TRIES).filter(|&seed| is_found(search(&dip, 20, 0.0, seed).0)).count();
    assert!(found >= 170, "{found}");
}

#[test]
fn it_tells_a_hump_from_a_slope_and_from_nothing() {
    let hump = [0.05, 0.2, 0.5, 0.8, 0.95, 0.95, 0.8, 0.5, 0.2, 0.1, 0.05];
    let trends =
        [&hump[..], &curve(11, 5.0, 0.6), &[0.5; 11]].map(|it| search(it, 40, 0.0, 1).0.trend);
    assert_eq!(trends, [Trend::Unsteady, Trend::Steady, Trend::Unclear]);
}

#[test]
fn a_short_search_never_rules_out_a_value_that_it_has_not_tried() {
    let chances = [0.04, 0.06, 0.1, 0.5, 0.9, 0.9, 0.92];
    let all = |rounds| (0..TRIES).map(move |seed| search(&chances, rounds, 0.0, seed).0);
    assert_eq!(all(1).chain(all(2)).filter(|it| it.is_hopeless).count(), 0);
    let found = all(3).filter(|it| it.is_fair && it.nearest == 3).count();
    assert!(found >= 150, "{found}");
}
