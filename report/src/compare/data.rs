//! A comparison as JSON and CSV.

use serde_json::{Value as Json, json};

use super::Comparison;
use super::tables::Cell;
use crate::data::{self, json_from_text};
use crate::odds::document;

pub fn results(all: &Comparison) -> Vec<Json> {
    let results = all.entrants.iter().flat_map(|entrant| {
        entrant.answers.iter().zip(&all.combinations).map(|(answer, values)| {
            let vary: Json = all
                .varied
                .iter()
                .cloned()
                .zip(values.iter().map(|value| json_from_text(value)))
                .collect();
            let rest = match answer {
                Ok(odds) => document(odds, &entrant.assumptions),
                Err(reason) => json!({ "declined": reason }),
            };
            let mut result = json!({ "rules": entrant.name, "vary": vary });
            for (key, value) in rest.as_object().into_iter().flatten() {
                result[key] = value.clone();
            }
            result
        })
    });
    results.collect()
}

pub fn json(all: &Comparison) -> String {
    data::json(&json!({ "results": results(all) }))
}

/// A row for each figure, which suits a pivot table.
/// Sums of floating-point chances leave noise in the last places, as in 85.49999999999999.
fn without_noise(amount: f64) -> String {
    format!("{amount:.12e}").parse().unwrap_or(amount).to_string()
}

pub fn csv(all: &Comparison) -> String {
    let rest =
        ["figure", "value", "unit", "method", "low", "high", "scales", "assumed", "declined"];
    let headings: Vec<&str> =
        ["rules"].into_iter().chain(all.varied.iter().map(String::as_str)).chain(rest).collect();
    let mut rows = Vec::new();
    for table in &all.tables {
        for (at, row) in table.rows.iter().enumerate() {
            // With nothing varied, any keys are results.
            let (at, figure) = match (&all.varied[..], &row.keys[..]) {
                ([], [result]) => (0, format!("Chance of {result}")),
                _ => (at, table.title.clone()),
            };
            for (entrant, &cell) in all.entrants.iter().zip(&row.cells) {
                let (method, interval) = match cell {
                    Cell::Exact(_) => ("exact", None),
                    Cell::Sampled(_, interval) => ("sampled", interval),
                    Cell::Declined | Cell::Undefined => ("", None),
                };
                let [value, low, high] =
                    [cell.amount(), interval.map(|ends| ends.0), interval.map(|ends| ends.1)]
                        .map(|amount| amount.map(without_noise).unwrap_or_default());
                let basis = match &entrant.answers[at] {
                    Ok(odds) => [
                        odds.scales.join("; "),
                        crate::odds::assumed_names(&entrant.assumptions, &odds.assumed).join("; "),
                        String::new(),
                    ],
                    Err(reason) => [String::new(), String::new(), reason.clone()],
                };
                let figures =
                    [figure.clone(), value, table.unit.clone(), method.to_owned(), low, high];
                rows.push(
                    [&[entrant.name.clone()][..], &all.combinations[at], &figures, &basis].concat(),
                );
            }
        }
    }
    data::csv(&headings, rows)
}
