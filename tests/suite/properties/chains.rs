//! Loops with cycles, which no enumeration can finish, against Gaussian elimination.

use enfilade_compiler::flow::Purpose;
use enfilade_runtime::Code;
use enfilade_runtime::solve::solve;
use enfilade_values::number::to_f64;
use enfilade_values::{Rational, Value};
use proptest::prelude::*;

use super::{compile, fractions, holds};

/// The states are numbered from zero, and the two numbers past the last are the ways out.
fn chains() -> impl Strategy<Value = Vec<Vec<usize>>> {
    (1..9usize).prop_flat_map(|states| {
        prop::collection::vec(prop::collection::vec(0..states + 2, 1..5), states)
    })
}

/// The chance of leaving by `exit`, from each state.
fn chances_of(exit: usize, moves: &[Vec<usize>]) -> Vec<Rational> {
    let states = moves.len();
    let mut can_leave = vec![false; states + 2];
    can_leave[exit] = true;
    for state in (0..states).cycle().take(states * states) {
        can_leave[state] |= moves[state].iter().any(|&next| can_leave[next]);
    }
    let mut rows = vec![vec![Rational::ZERO; states + 1]; states];
    for (state, row) in rows.iter_mut().enumerate() {
        row[state] = moves[state].len().into();
        for &next in moves[state].iter().filter(|&&next| can_leave[next]) {
            if next == exit { row[states] += Rational::ONE } else { row[next] -= Rational::ONE }
        }
    }
    for pivot in 0..states {
        let unit: Vec<Rational> =
            rows[pivot].iter().map(|entry| entry / &rows[pivot][pivot]).collect();
        for row in &mut rows {
            *row = row.iter().zip(&unit).map(|(entry, unit)| entry - &row[pivot] * unit).collect();
        }
        rows[pivot] = unit;
    }
    rows.into_iter().map(|mut row| row.remove(states)).collect()
}

#[test]
fn loops_equal_gaussian_elimination() {
    holds(200, (chains(), 0..3usize), |(moves, form)| {
        let states = moves.len();
        let step = format!("d({moves:?}[at + 1])");
        let rules = format!(
            "ruleset game\nrule walk(at: Int) -> Int {{ if at >= {states} {{ at }} else {{ walk({step}) }} }}"
        );
        let walk = [
            format!("while at < {states} {{ at = {step} }}; at"),
            format!(
                "while at < {states} {{ while at < {states} {{ at = {step}; if d2 == 1 {{ break }} }} }}; at"
            ),
            "walk(at)".to_owned(),
        ];
        // One time in three the loop is not entered, so that its states must keep in scale with
        // others.
        let query =
            format!("var at = d(0..{}); if d3 == 1 {{ -1 }} else {{ {} }}", states - 1, walk[form]);
        let (program, query) = compile(&(rules, query));
        let code = Code::new(&program, query, Purpose::Solve);
        let (exact, floating) = (solve(&code, true).unwrap(), solve(&code, false).unwrap());
        let found = fractions(&exact);
        let mut never = Rational::from(2) / Rational::from(3);
        for exit in [states, states + 1] {
            let sum = chances_of(exit, &moves)
                .into_iter()
                .fold(Rational::ZERO, |sum, chance| sum + chance);
            let expected = sum * Rational::from(2) / Rational::from(3 * states);
            prop_assert_eq!(
                &found.get(&Value::Number(exit.into())).cloned().unwrap_or_default(),
                &expected
            );
            never -= expected;
        }
        prop_assert!((floating.unresolved() - to_f64(&never)).abs() < 1e-12);
        for ((_, exact), (_, floating)) in exact.outcomes.iter().zip(&floating.outcomes) {
            prop_assert!((exact.probability - floating.probability).abs() < 1e-12);
        }
        prop_assert_eq!(
            exact
                .endless
                .and_then(|chance| chance.fraction)
                .map(Rational::from)
                .unwrap_or_default(),
            never
        );
        Ok(())
    });
}
