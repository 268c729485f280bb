//! Lists of rolls are solved as circuits, in each order that one can be, and held against enumeration.

use std::cell::Cell;

use enfilade_compiler::flow::Purpose;
use enfilade_runtime::Code;
use enfilade_runtime::limits::{SOLVING_STEPS, STEPS_BEFORE_GUESSING};
use enfilade_runtime::solve::{CIRCUIT_ORDERS, Meter, Unsolved, solve_watched};
use proptest::prelude::*;

use super::{Enumerated, compile, enumerate, fractions, holds, list_programs};

#[test]
fn odds_of_lists_equal_a_naive_enumeration() {
    let (tried, by_circuits) = (Cell::new(0), Cell::new(0));
    let programs =
        prop::collection::vec(any::<u8>(), 20..120).prop_map(|tape| list_programs::program(&tape));
    holds(600, programs, |text| {
        let (program, query) = compile(&text);
        let expected = enumerate(&program, query);
        prop_assume!(!matches!(expected, Enumerated::TooMany));
        let code = Code::new(&program, query, Purpose::Solve);
        for order in 0..CIRCUIT_ORDERS {
            let meter = Meter::preferring_order(order);
            match (&expected, solve_watched(&code, true, &meter)) {
                (Enumerated::Odds(expected), Ok(odds)) => {
                    prop_assert_eq!(&fractions(&odds), expected, "in order {}", order);
                    tried.set(tried.get() + 1);
                    by_circuits.set(by_circuits.get() + u64::from(meter.circuits() > 0));
                }
                (Enumerated::Fault, Err(Unsolved::Fault(_))) => break,
                (_, found) => prop_assert!(false, "only one of them faults: {found:?}"),
            }
        }
        Ok(())
    });
    // The bytecode would pass this test alone.
    assert!(5 * by_circuits.get() > 4 * tried.get(), "{by_circuits:?} of {tried:?}");
}

/// The steps that it takes to give up on a `query`, and the code that is blamed.
fn giving_up(query: &str) -> (u64, Vec<String>) {
    let (program, function) = compile(&("ruleset game".to_owned(), query.to_owned()));
    let meter = Meter::default();
    let found = solve_watched(&Code::new(&program, function, Purpose::Solve), false, &meter);
    let Err(Unsolved::TooLarge(cause)) = found else { panic!("{query}: {found:?}") };
    (
        meter.steps(),
        cause.places.iter().map(|place| query[place.start..place.end].to_owned()).collect(),
    )
}

#[test]
fn a_loop_that_cannot_be_afforded_is_given_up_early() {
    let counted = "var (a, b) = (0, 0); for i in 1..900 { a += d20; b += d20 }; a * b";
    let open = "var (a, b) = (3000, 3000); while min(a, b) > 0 { a -= d100; b -= d100 }; a";
    for (query, blamed) in [(counted, ["a += d20", "b += d20"]), (open, ["a -= d100", "b -= d100"])]
    {
        let (steps, places) = giving_up(query);
        assert!(
            (STEPS_BEFORE_GUESSING - 10_000_000..SOLVING_STEPS / 3).contains(&steps),
            "{query}: {steps}"
        );
        assert_eq!(places, blamed);
    }
}

#[test]
fn a_loop_whose_states_level_off_is_not_given_up() {
    let query =
        "var last = 0; for i in 1..40 { last = remainder(last * 6 + d6 - 1, 46656) }; last < 23328";
    let (program, function) = compile(&("ruleset game".to_owned(), query.to_owned()));
    let meter = Meter::default();
    let odds =
        solve_watched(&Code::new(&program, function, Purpose::Solve), false, &meter).unwrap();
    assert!(
        meter.steps() > STEPS_BEFORE_GUESSING
            && (odds.outcomes[0].1.probability - 0.5).abs() < 1e-9
    );
}
