//! Odds as JSON and CSV.

use std::collections::BTreeMap;
use std::io::{self, Write};

use enfilade_compiler::Assumption;
use enfilade_runtime::odds::{Chance, Method, Odds};
use enfilade_values::{Fraction, Natural};
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::{Answers, assumed_names};
use crate::data::{self, Lazily, json_from_text, json_value};

/// One set of odds as JSON gives it.
#[derive(Serialize)]
pub struct Document<'a> {
    #[serde(flatten)]
    variation: Option<Variation<'a>>,
    method: &'static str,
    #[serde(flatten)]
    sample: Option<Sample>,
    #[serde(skip_serializing_if = "Option::is_none")]
    too_large: Option<String>,
    outcomes: Vec<Outcome>,
    mean: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean_interval: Option<(f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<String>,
    unresolved: f64,
    assumed: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scales: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    decisions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<Json>,
}

/// The rules and varied values that one set of odds is for, as JSON gives them.
#[derive(Serialize)]
pub struct Variation<'a> {
    rules: Option<&'a str>,
    vary: Map<String, Json>,
}

impl<'a> Variation<'a> {
    pub fn new(rules: Option<&'a str>, names: &[String], values: &[String]) -> Self {
        let values = values.iter().map(|value| json_from_text(value));
        Self { rules, vary: names.iter().cloned().zip(values).collect() }
    }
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
struct Sweep<T> {
    results: T,
}

fn method(odds: &Odds) -> &'static str {
    if odds.method == Method::Exact { "exact" } else { "sampled" }
}

fn fraction(chance: &Chance) -> Option<String> {
    chance.fraction.as_ref().map(ToString::to_string)
}

/// Writes out many fractions. They share a few denominators, which may have hundreds of digits.
#[derive(Default)]
struct Fractions<'a>(BTreeMap<&'a Natural, String>);

impl<'a> Fractions<'a> {
    fn text(&mut self, fraction: &'a Fraction) -> String {
        let Fraction { numerator, denominator } = fraction;
        if denominator.is_one() {
            return fraction.to_string();
        }
        format!(
            "{numerator}/{}",
            self.0.entry(denominator).or_insert_with(|| denominator.to_string())
        )
    }
}

impl<'a> Document<'a> {
    pub fn of(
        odds: &Odds,
        assumptions: &'a [Assumption],
        variation: Option<Variation<'a>>,
    ) -> Self {
        let mut fractions = Fractions::default();
        let outcomes = odds.outcomes.iter().map(|(value, chance)| Outcome {
            value: json_value(value),
            probability: chance.probability,
            fraction: chance.fraction.as_ref().map(|fraction| fractions.text(fraction)),
            interval: odds.interval(chance.probability),
        });
        let outcomes = outcomes.collect();
        Document {
            variation,
            method: method(odds),
            sample: if let Method::Sampled { rolls, seed } = odds.method {
                Some(Sample { samples: rolls, seed })
            } else {
                None
            },
            too_large: odds.too_large.clone(),
            outcomes,
            mean: odds.mean(),
            mean_interval: odds.mean_interval(),
            unit: odds.unit().map(str::to_owned),
            unresolved: odds.unresolved(),
            assumed: assumed_names(assumptions, &odds.assumed),
            scales: odds.scales.clone(),
            decisions: odds.decisions.clone(),
            best: odds.best.as_ref().map(super::best::json),
        }
    }
}

pub fn json(all: &Answers, out: &mut dyn Write) -> io::Result<()> {
    if all.varied.is_empty() {
        let odds = all.answers.odds(0)?;
        return data::write_json(&Document::of(&odds, all.assumptions, None), out);
    }
    let results = Lazily(|| {
        all.each().map(|answer| {
            let (values, odds) = answer?;
            let variation = Variation::new(all.rules, all.varied, values);
            Ok(Document::of(&odds, all.assumptions, Some(variation)))
        })
    });
    data::write_json(&Sweep { results }, out)
}

/// A row for each outcome, and one for any chance that is unresolved, so that each set adds up to
/// one.
pub fn csv(all: &Answers, out: &mut dyn Write) -> io::Result<()> {
    let has_samples = all.has_samples();
    // Fractions are asked for in every answer or in none.
    let has_fractions = {
        let first = all.answers.odds(0)?;
        let mut chances = first.outcomes.iter().map(|(_, chance)| chance).chain(&first.endless);
        chances.any(|chance| chance.fraction.is_some())
    };
    let mut headings: Vec<&str> =
        all.varied.iter().map(String::as_str).chain(["value", "probability", "at_least"]).collect();
    headings.extend(has_fractions.then_some("fraction"));
    headings.extend(["method", "low", "high"].into_iter().filter(|_| has_samples));
    let rows = all.each().flat_map(|answer| match answer {
        Ok((values, odds)) => rows(values, &odds, has_fractions, has_samples).map(Ok).collect(),
        Err(error) => vec![Err(error)],
    });
    data::write_csv(&headings, rows, out)
}

fn rows(
    values: &[String],
    odds: &Odds,
    has_fractions: bool,
    has_samples: bool,
) -> impl Iterator<Item = Vec<String>> {
    let number = |number: f64| {
        if number != 0.0 && number < 1e-6 { format!("{number:e}") } else { number.to_string() }
    };
    let outcomes = odds.outcomes.iter().zip(odds.at_least());
    let outcomes = outcomes.map(|((value, chance), rest)| (value.to_string(), chance, Some(rest)));
    let unresolved = [("(never ends)", &odds.endless), ("(cut off)", &odds.cut)]
        .into_iter()
        .filter_map(|(name, chance)| Some((name.to_owned(), chance.as_ref()?, None)));
    outcomes.chain(unresolved).map(move |(value, chance, at_least)| {
        let mut row = values.to_vec();
        row.extend([value, number(chance.probability), at_least.map(number).unwrap_or_default()]);
        row.extend(has_fractions.then(|| fraction(chance).unwrap_or_default()));
        if has_samples {
            let (low, high) = odds.interval(chance.probability).unzip();
            row.push(method(odds).to_owned());
            row.extend([low, high].map(|end| end.map(number).unwrap_or_default()));
        }
        row
    })
}
