//! A comparison as JSON and CSV.

use std::io::{self, Write};

use enfilade_tasks::compare::{Cell, Comparison, Row, RulesetAnswers, Table};
use serde::Serialize;

use crate::data::{self, Lazily};
use crate::odds::{Document, Variation, assumed_names};

#[derive(Serialize)]
#[serde(untagged)]
enum Answer<'a> {
    Odds(Box<Document<'a>>),
    Declined {
        #[serde(flatten)]
        variation: Variation<'a>,
        declined: &'a str,
    },
}

#[derive(Serialize)]
struct Results<T> {
    results: T,
}

pub fn results(all: &Comparison) -> impl Serialize {
    Lazily(move || {
        all.rulesets.iter().flat_map(move |ruleset| {
            ruleset.answers.iter().zip(&all.combinations).map(move |(answer, values)| {
                let variation = Variation::new(Some(&ruleset.name), &all.varied, values);
                Ok(match answer {
                    Ok(stored) => {
                        let odds = all.store.get(stored)?;
                        Answer::Odds(Box::new(Document::of(
                            &odds,
                            &ruleset.assumptions,
                            Some(variation),
                        )))
                    }
                    Err(declined) => Answer::Declined { variation, declined },
                })
            })
        })
    })
}

pub fn json(all: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    data::write_json(&Results { results: results(all) }, out)
}

/// Sums of floating-point chances leave noise in the last places, as in 85.49999999999999.
fn without_noise(amount: f64) -> String {
    format!("{amount:.12e}").parse().unwrap_or(amount).to_string()
}

/// A row for each figure, which suits a pivot table.
pub fn csv(all: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let rest =
        ["figure", "value", "unit", "method", "low", "high", "scales", "assumed", "declined"];
    let headings: Vec<&str> =
        ["rules"].into_iter().chain(all.varied.iter().map(String::as_str)).chain(rest).collect();
    let rows = all.tables.iter().flat_map(|table| {
        table.rows.iter().enumerate().flat_map(move |(at, row)| {
            let cells = all.rulesets.iter().zip(&row.cells);
            cells.map(move |(ruleset, &cell)| Ok(csv_row(all, table, (at, row), ruleset, cell)))
        })
    });
    data::write_csv(&headings, rows, out)
}

fn csv_row(
    all: &Comparison,
    table: &Table,
    (at, row): (usize, &Row),
    ruleset: &RulesetAnswers,
    cell: Cell,
) -> Vec<String> {
    // With nothing varied, any keys are results.
    let (at, figure) = match (&all.varied[..], &row.keys[..]) {
        ([], [result]) => (0, format!("Chance of {result}")),
        _ => (at, table.title.clone()),
    };
    let (method, interval) = match cell {
        Cell::Exact(_) => ("exact", None),
        Cell::Sampled(_, interval) => ("sampled", interval),
        Cell::Declined | Cell::Undefined => ("", None),
    };
    let (low, high) = interval.unzip();
    let [value, low, high] =
        [cell.amount(), low, high].map(|amount| amount.map(without_noise).unwrap_or_default());
    let basis = match &ruleset.answers[at] {
        Ok(stored) => [
            stored.basis().scales.join("; "),
            assumed_names(&ruleset.assumptions, &stored.basis().assumed).join("; "),
            String::new(),
        ],
        Err(reason) => [String::new(), String::new(), reason.clone()],
    };
    let figures = [figure, value, table.unit.clone(), method.to_owned(), low, high];
    [std::slice::from_ref(&ruleset.name), &all.combinations[at], &figures, &basis].concat()
}
