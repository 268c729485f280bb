//! Seeded property tests: each way of running a program is held against an independent one.

mod chains;
mod circuits;
mod crowds;
mod disguises;
mod fuzzing;
mod hidden_things;
mod in_place;
mod large_pools;
mod list_programs;
mod programs;
mod robustness;
mod secrets;
mod tape;
mod undo;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use enfilade_compiler::flow::Purpose;
use enfilade_compiler::{Bytes, Checked, Inputs, Job, Program, Sources};
use enfilade_runtime::Code;
use enfilade_runtime::dice::ChosenFaces;
use enfilade_runtime::odds::Odds;
use enfilade_runtime::roll::Roller;
use enfilade_runtime::sample::sample;
use enfilade_runtime::solve::{Unsolved, solve};
use enfilade_values::dice::Generator;
use enfilade_values::number::to_f64;
use enfilade_values::{Rational, Value};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

/// Tries `property` on the same `cases` every time. `PROPTEST_CASES` asks for more.
fn holds<S: Strategy>(
    cases: u32,
    inputs: S,
    property: impl Fn(S::Value) -> Result<(), TestCaseError>,
) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1863),
        failure_persistence: None,
        max_global_rejects: 10 * cases,
        ..ProptestConfig::default()
    };
    if let Err(failure) = TestRunner::new(config).run(&inputs, property) {
        panic!("{failure}");
    }
}

struct Bundled<'a>(&'a [(&'a str, &'a str)]);

impl Sources for Bundled<'_> {
    fn read(&self, _: &Path) -> Result<Option<Bytes>, String> {
        Ok(None)
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        self.0
    }
}

fn check(rules: &str, query: Option<&str>) -> Checked {
    let rules = enfilade_compiler::load(&Bundled(&[("game", rules)]), Some("game"));
    enfilade_compiler::check(&rules, Job { inputs: &Inputs::default(), query, everything: true })
}

fn compile((rules, query): &(String, String)) -> (Arc<Program>, usize) {
    let checked = check(rules, Some(query));
    let program =
        checked.program.unwrap_or_else(|| panic!("{rules}\n{query}\n{:#?}", checked.diagnostics));
    let query = program.query.unwrap();
    (program, query)
}

fn fractions(odds: &Odds) -> BTreeMap<Value, Rational> {
    odds.outcomes
        .iter()
        .map(|(value, chance)| (value.clone(), chance.fraction.clone().unwrap().into()))
        .collect()
}

enum Enumerated {
    Odds(BTreeMap<Value, Rational>),
    Fault,
    TooMany,
}

/// Rolls every sequence of dice, one at a time, on unoptimised code.
fn enumerate(program: &Arc<Program>, query: usize) -> Enumerated {
    let code = Code::unoptimised(program, query, Purpose::Roll);
    let mut roller = Roller::new(&code);
    let (mut odds, mut pending) = (BTreeMap::new(), vec![(Vec::new(), Rational::ONE)]);
    for _ in 0..30_000 {
        let Some((places, chance)) = pending.pop() else { return Enumerated::Odds(odds) };
        let mut script = ChosenFaces::new(&places);
        match (roller.roll(&mut script), script.wanted) {
            (Ok(value), _) => *odds.entry(value).or_default() += chance,
            (Err(_), None) => return Enumerated::Fault,
            (Err(_), Some(faces)) => {
                let each = chance / Rational::from(faces);
                pending.extend(
                    (0..faces).map(|place| ([&places[..], &[place]].concat(), each.clone())),
                );
            }
        }
    }
    Enumerated::TooMany
}

fn generated() -> impl Strategy<Value = (String, String)> {
    prop::collection::vec(any::<u8>(), 10..90).prop_map(|tape| programs::program(&tape))
}

#[test]
fn exact_odds_equal_a_naive_enumeration() {
    holds(400, generated(), |text| {
        let (program, query) = compile(&text);
        let expected = enumerate(&program, query);
        prop_assume!(!matches!(expected, Enumerated::TooMany));
        for code in [
            Code::new(&program, query, Purpose::Solve),
            Code::unoptimised(&program, query, Purpose::Solve),
        ] {
            match (&expected, solve(&code, true), solve(&code, false)) {
                (Enumerated::Odds(expected), Ok(exact), Ok(floating)) => {
                    prop_assert_eq!(&fractions(&exact), expected);
                    prop_assert_eq!(floating.outcomes.len(), expected.len());
                    for (value, chance) in &floating.outcomes {
                        prop_assert!((chance.probability - to_f64(&expected[value])).abs() < 1e-12);
                    }
                }
                (Enumerated::Fault, Err(Unsolved::Fault(_)), Err(Unsolved::Fault(_))) => {}
                (_, exact, _) => prop_assert!(false, "only one of them faults: {exact:?}"),
            }
        }
        Ok(())
    });
}

#[test]
fn every_kind_of_code_rolls_the_same_dice() {
    holds(400, (generated(), any::<u64>()), |(text, seed)| {
        let (program, query) = compile(&text);
        let roll = |code: &Code, is_traced: bool| {
            let mut roller = if is_traced { Roller::tracing(code) } else { Roller::new(code) };
            let mut dice = Generator::new(seed, 0);
            let value = roller.roll(&mut dice).map_err(|error| error.cause);
            (value, dice.below(1 << 30), roller.trace.map(|trace| trace.faces()))
        };
        for is_traced in [false, true] {
            let expected = roll(&Code::unoptimised(&program, query, Purpose::Explain), is_traced);
            for purpose in [Purpose::Explain, Purpose::Roll, Purpose::Solve] {
                prop_assert_eq!(&roll(&Code::new(&program, query, purpose), is_traced), &expected);
            }
        }
        Ok(())
    });
}

#[test]
fn samples_agree_with_exact_odds() {
    holds(100, (generated(), any::<u64>()), |(text, seed)| {
        const ROLLS: u64 = 3_000;
        let (program, query) = compile(&text);
        let exact = solve(&Code::new(&program, query, Purpose::Solve), false);
        prop_assume!(exact.is_ok());
        let exact: BTreeMap<_, _> = exact.unwrap().outcomes.into_iter().collect();
        let code = Code::new(&program, query, Purpose::Roll);
        let sampled: BTreeMap<_, _> = sample(&code, seed, 0..ROLLS)
            .unwrap()
            .into_odds(&code, seed)
            .outcomes
            .into_iter()
            .collect();
        prop_assert!(sampled.keys().all(|value| exact.contains_key(value)));
        // By Dvoretzky, Kiefer and Wolfowitz, a fair sample strays this far once in a million.
        let allowed = (f64::ln(2e6) / (2.0 * ROLLS as f64)).sqrt();
        let mut difference = 0.0;
        for (value, chance) in &exact {
            difference +=
                chance.probability - sampled.get(value).map_or(0.0, |chance| chance.probability);
            prop_assert!(difference.abs() < allowed);
        }
        Ok(())
    });
}
