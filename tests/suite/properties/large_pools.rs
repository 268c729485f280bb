//! Large pools are counted in floating point, in 128 bits or in big numbers, as their size allows.

use enfilade_compiler::flow::Purpose;
use enfilade_runtime::Code;
use enfilade_runtime::odds::Odds;
use enfilade_runtime::solve::{Meter, solve, solve_watched};
use enfilade_values::{Natural, Rational};

use super::compile;

fn odds(query: &str, in_fractions: bool) -> Odds {
    let (program, query) = compile(&("ruleset game".to_owned(), query.to_owned()));
    solve(&Code::new(&program, query, Purpose::Solve), in_fractions).unwrap()
}

#[test]
fn floating_point_loses_no_outcome_and_little_precision() {
    // On both sides of 53, 128 and 900 binary digits, and of the largest total that is a place.
    let kept = [20, 21, 49, 50, 348, 349].map(|dice| format!("({dice}d6).highest(5)"));
    let others = [
        "30d10.drop_highest(3).drop_lowest(4)",
        "30d([-700, 0, 0, 665]).lowest(3)",
        "30d([-700, 0, 0, 666]).lowest(3)",
        "40d6.reroll(exactly 1).largest_set",
        "25d12.longest_run",
        "pair_off(14d6, 11d8)",
        "pair_off(64d2, 64d2).wins",
        "12d6.explode(5+, 12)",
        "30d6.explode(exactly 6, 20)",
        "449d([0, 1, 1, 1, 1, 1, 3])",
    ];
    for query in kept.iter().map(String::as_str).chain(others) {
        let (exact, floating) = (odds(query, true), odds(query, false));
        assert_eq!(exact.outcomes.len(), floating.outcomes.len(), "{query}");
        for ((value, exact), (same, near)) in exact.outcomes.iter().zip(&floating.outcomes) {
            let error = (exact.probability - near.probability).abs();
            assert!(
                value == same && error <= 1e-12 * exact.probability + 1e-300,
                "{query}: {value}"
            );
        }
    }
}

#[test]
fn the_highest_die_follows_its_formula_in_every_kind_of_number() {
    for dice in [20, 49, 50, 400] {
        let at_most = |face: u8| {
            Rational::from_parts(Natural::from(face).pow(dice).into(), Natural::from(6u8).pow(dice))
        };
        let found = odds(&format!("({dice}d6).highest(1)"), true).outcomes;
        let found: Vec<_> =
            found.into_iter().map(|(_, chance)| Rational::from(chance.fraction.unwrap())).collect();
        assert_eq!(found, Vec::from_iter((1..=6).map(|face| at_most(face) - at_most(face - 1))));
    }
}

#[test]
fn long_odds_move_their_meter() {
    let (program, query) = compile(&("ruleset game".to_owned(), "pair_off(20d6, 20d6)".to_owned()));
    let meter = Meter::default();
    solve_watched(&Code::new(&program, query, Purpose::Solve), true, &meter).unwrap();
    assert!(meter.steps() > 1_000_000, "{}", meter.steps());
}
