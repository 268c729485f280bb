//! The acceptance cases in `tests/cases`, and the examples of the bundled rules.

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Case, Folder, files_in, text_of};

fn check(case: &Case) -> Result<(), String> {
    let ran = case.try_run()?;
    for (field, wanted) in case.near.iter().flatten() {
        if ran.json()[field].as_f64().is_none_or(|found| (found - wanted).abs() > 1e-9) {
            return Err(format!("{field} is {}, not {wanted}", ran.json()[field]));
        }
    }
    let Some(wanted) = &case.odds else { return Ok(()) };
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let outcomes = ran.json()["outcomes"].as_array().unwrap().clone();
    let found = outcomes
        .iter()
        .map(|outcome| (text(&outcome["value"]), text(&outcome["fraction"])))
        .collect();
    let lowest_terms =
        |chance: &String| chance.parse::<enfilade_values::Rational>().unwrap().to_string();
    let wanted: std::collections::BTreeMap<_, _> =
        wanted.iter().map(|(value, chance)| (value.clone(), lowest_terms(chance))).collect();
    if wanted == found { Ok(()) } else { Err(format!("the odds are {found:?}, not {wanted:?}")) }
}

#[test]
fn acceptance_cases_pass() {
    let files = files_in("tests/cases", "toml");
    let cases: Vec<_> = files
        .iter()
        .flat_map(|path| Case::all_in(path).into_iter().map(move |case| (path, case)))
        .collect();
    let failure = |(path, case): &(&std::path::PathBuf, Case)| {
        Some(format!("{}: {}: {}", path.display(), case.name, check(case).err()?))
    };
    let failures: Vec<String> = cases.par_iter().filter_map(failure).collect();
    assert!(cases.len() > 100);
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn bundled_rules_pass_their_examples_with_no_warning() {
    let folder = Folder::empty();
    let listed = folder.shell("list --format json").json();
    let games = listed["bundled"].as_array().unwrap();
    let is_module =
        |path: &&std::path::PathBuf| text_of(path).lines().any(|line| line.starts_with("module "));
    assert_eq!(
        games.len(),
        [files_in("rulesets", "rules"), files_in("scenarios", "rules")]
            .concat()
            .iter()
            .filter(|path| !is_module(path))
            .count()
    );
    games.par_iter().for_each(|game| {
        let ran = folder.run(&["test", game["name"].as_str().unwrap(), "--format=json"]);
        assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""), "{game}");
        assert!(ran.json()["passed"].as_u64().unwrap() > 0, "{game} has no examples");
    });
}
