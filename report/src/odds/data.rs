//! Odds as JSON and CSV.

use enfilade_compiler::Assumption;
use enfilade_runtime::odds::{Chance, Method, Odds};
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::{Answer, Answers, assumed_names};
use crate::data::{self, json_from_text, json_value};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    variation: Option<Variation<'a>>,
    method: &'static str,
    #[serde(flatten)]
    sample: Option<Sample>,
    outcomes: Vec<Outcome>,
    mean: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_interval: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    unresolved: f64,
    assumed: Vec<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    scales: &'a [String],
}

#[derive(Serialize)]
struct Variation<'a> {
    rules: Option<&'a str>,
    vary: Map<String, Json>,
}

#[derive(Serialize)]
struct Sample {
    samples: u64,
    seed: u64,
}

#[derive(Serialize)]
struct Outcome {
    value: Json,
    probability: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    fraction: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<(f64, f64)>,
}

#[derive(Serialize)]
struct Sweep<'a> {
    results: Vec<Document<'a>>,
}

fn method(odds: &Odds) -> &'static str {
    if odds.method == Method::Exact { "exact" } else { "sampled" }
}

fn fraction(chance: &Chance) -> Option<String> {
    chance.fraction.as_ref().map(ToString::to_string)
}

impl<'a> Document<'a> {
    fn of(odds: &'a Odds, assumptions: &'a [Assumption]) -> Self {
        let outcome = |(value, chance): &(_, Chance)| Outcome {
            value: json_value(value),
            probability: chance.probability,
            fraction: fraction(chance),
            interval: odds.interval(chance.probability),
        };
        Document {
            variation: None,
            method: method(odds),
            sample: if let Method::Sampled { rolls, seed, .. } = odds.method {
                Some(Sample { samples: rolls, seed })
            } else {
                None
            },
            outcomes: odds.outcomes.iter().map(outcome).collect(),
            mean: odds.mean(),
            mean_interval: odds.mean_interval(),
            unit: odds.unit(),
            unresolved: odds.unresolved(),
            assumed: assumed_names(assumptions, &odds.assumed),
            scales: &odds.scales,
        }
    }
}

/// One set of odds, as an object.
pub fn document(odds: &Odds, assumptions: &[Assumption]) -> Json {
    serde_json::to_value(Document::of(odds, assumptions)).unwrap_or_default()
}

pub fn json<'a>(all: &Answers<'a>) -> String {
    let document = |Answer { values, odds }: &'a Answer| {
        let vary = all
            .varied
            .iter()
            .cloned()
            .zip(values.iter().map(|value| json_from_text(value)))
            .collect();
        let variation = (!values.is_empty()).then_some(Variation { rules: all.rules, vary });
        Document { variation, ..Document::of(odds, all.assumptions) }
    };
    let results: Vec<Document> = all.answers.iter().map(document).collect();
    if all.varied.is_empty() { data::json(&results[0]) } else { data::json(&Sweep { results }) }
}

/// A row for each outcome, and one for any chance that is unresolved, so that each set adds up to
/// one.
pub fn csv(all: &Answers) -> String {
    let every = || all.answers.iter().map(|answer| &answer.odds);
    let has_fractions =
        every().flat_map(|odds| &odds.outcomes).any(|(_, chance)| chance.fraction.is_some());
    let has_samples = every().any(|odds| odds.method != Method::Exact);
    let mut headings: Vec<&str> =
        all.varied.iter().map(String::as_str).chain(["value", "probability", "at_least"]).collect();
    headings.extend(has_fractions.then_some("fraction"));
    headings.extend(["method", "low", "high"].into_iter().filter(|_| has_samples));
    let number = |number: f64| {
        if number != 0.0 && number < 1e-6 { format!("{number:e}") } else { number.to_string() }
    };
    let mut rows = Vec::new();
    for Answer { values, odds } in all.answers {
        let outcomes = odds
            .outcomes
            .iter()
            .zip(odds.at_least())
            .map(|((value, chance), rest)| (value.to_string(), chance, Some(rest)));
        let unresolved = [("(never ends)", &odds.endless), ("(cut off)", &odds.cut)].into_iter();
        for (value, chance, at_least) in outcomes.chain(
            unresolved.filter_map(|(name, chance)| Some((name.to_owned(), chance.as_ref()?, None))),
        ) {
            let mut row = values.clone();
            row.extend([
                value,
                number(chance.probability),
                at_least.map(number).unwrap_or_default(),
            ]);
            row.extend(has_fractions.then(|| fraction(chance).unwrap_or_default()));
            let (low, high) = odds
                .interval(chance.probability)
                .map(|(low, high)| (number(low), number(high)))
                .unwrap_or_default();
            row.extend([method(odds).to_owned(), low, high].into_iter().filter(|_| has_samples));
            rows.push(row);
        }
    }
    data::csv(&headings, rows)
}
