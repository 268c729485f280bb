//! A comparison in parts, for a page that draws its own charts.

use enfilade_tasks::compare::Comparison;
use serde::Serialize;

use super::{chart, footnotes, page};
use crate::guesses;
use crate::plot::Plot;

/// The charts, the tables and the notes of a comparison.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ComparisonParts {
    /// The charts of each figure, and its table in HTML.
    tables: Vec<(Vec<Plot>, String)>,
    /// What a picture must say of the games' guesses and estimates.
    notes: Vec<String>,
    /// All that the figures rest on, in HTML.
    basis: String,
}

impl ComparisonParts {
    pub fn of(all: &Comparison) -> Self {
        let tables = all.tables.iter().map(|table| {
            let plots = chart::charts(all, table).iter().map(chart::Chart::plot).collect();
            (plots, page::figures(all, table).into_string())
        });
        let guessed = all.rulesets.iter().filter_map(|game| {
            Some(format!("{}. {}", game.title, guesses::note(footnotes::guesses(game))?))
        });
        let estimated =
            all.has_samples().then(|| "Some figures are estimates, with 95% intervals.".to_owned());
        Self {
            tables: tables.collect(),
            notes: estimated.into_iter().chain(guessed).collect(),
            basis: page::behind_the_figures(all).into_string(),
        }
    }
}
