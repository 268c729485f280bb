//! The figures and words that every report of many battles shares.

use enfilade_play::playtest::statistics::{Count, Estimate};
use enfilade_play::playtest::{Measured, Summary, Tally};
use enfilade_play::setup::BattleSetup;
use enfilade_runtime::battle::Outline;
use enfilade_values::Value;

use super::document::{Block, Table};
use crate::battle::words;
use crate::layout::{figure, fixed};

pub const INTERVAL: &str = "95% interval";

/// Never rounds to a certainty, either way.
pub fn percent(share: f64) -> String {
    match format!("{:.1}%", share * 100.0) {
        _ if share == 0.0 || share == 1.0 => format!("{}%", share * 100.0),
        text if text == "0.0%" => "<0.1%".to_owned(),
        text if text == "100.0%" => ">99.9%".to_owned(),
        text => text,
    }
}

pub fn range(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    let range = estimate.interval.map(|(low, high)| format!("{}..{}", show(low), show(high)));
    range.unwrap_or_default()
}

/// Enough decimal places for amounts of about this `size`.
pub fn places_for(size: f64) -> usize {
    usize::from(size.abs() < 100.0) + usize::from(size.abs() < 20.0)
}

pub fn chance_range(chance: Estimate) -> String {
    chance
        .interval
        .map(|_| range(chance, |share| format!("{:.1}", share * 100.0)) + "%")
        .unwrap_or_default()
}

/// A change in a chance, in percentage points.
pub fn points(change: f64) -> String {
    format!("{}{}", if change > 0.0 { "+" } else { "" }, fixed(change * 100.0, 1))
}

pub fn battles(runs: u64) -> String {
    format!("{} battle{}", figure(runs as f64, 0), if runs == 1 { "" } else { "s" })
}

/// The seed, settings and players of some battles, which `what` describes.
pub fn terms(what: &str, setup: &BattleSetup, outline: &Outline) -> String {
    let settings = words::settings(setup).map(|all| format!(", with {all}")).unwrap_or_default();
    let players = outline
        .sides
        .iter()
        .enumerate()
        .map(|(at, side)| format!(" {}: {}.", side.title, words::player(setup, at)));
    format!("{what} from seed {}{settings}.{}", setup.seed, String::from_iter(players))
}

/// Each side's wins, and then the draws.
pub fn results(tally: &Tally) -> Vec<Count> {
    tally.wins.iter().chain([&tally.draws]).copied().collect()
}

/// The headings of [`result_cells`].
pub fn result_headings(outline: &Outline) -> impl Iterator<Item = String> {
    outline
        .sides
        .iter()
        .flat_map(|side| [side.title.clone(), INTERVAL.to_owned()])
        .chain(["draws".to_owned()])
}

/// Each side's chance with its interval, and then that of a draw.
pub fn result_cells(results: &[Count]) -> Vec<String> {
    let mut cells = Vec::from_iter(
        results
            .iter()
            .flat_map(|count| [percent(count.chance().value), chance_range(count.chance())]),
    );
    cells.pop();
    cells
}

/// A mean and its interval, to as many places as its size needs.
pub fn mean_cells(mean: Estimate, unit: Option<&str>) -> [String; 2] {
    let show = |number| fixed(number, places_for(mean.value));
    [
        unit.map_or_else(|| show(mean.value), |unit| Value::with_unit(show(mean.value), unit)),
        range(mean, show),
    ]
}

/// For each figure of a tally: its words, its value and its interval.
pub fn tally_rows(measured: &Measured, tally: &Tally) -> Vec<[String; 3]> {
    let chance =
        |words: String, chance: Estimate| [words, percent(chance.value), chance_range(chance)];
    let expression = measured.expression.trim();
    match measured.summary(&tally.subject.types) {
        Summary::Chance(estimate) => vec![chance(expression.to_owned(), estimate)],
        Summary::Mean(estimate, unit) => {
            let [mean, interval] = mean_cells(estimate, unit.as_deref());
            vec![[expression.to_owned(), mean, interval]]
        }
        Summary::Shares(shares) => {
            let words =
                |value: Option<Value>| value.map_or("anything else".to_owned(), |it| it.written());
            shares
                .into_iter()
                .map(|(value, count)| {
                    chance(format!("{expression} is {}", words(value)), count.chance())
                })
                .collect()
        }
    }
}

/// The tallies of some results. Each result has a label, unless there is only one.
pub fn tallies(all: &[(Option<String>, &Tally)], heading: &str) -> Option<Block> {
    let count = all.first()?.1.measured.len();
    let rows = (0..count).flat_map(|at| {
        all.iter().flat_map(move |(label, tally)| {
            let rows = tally_rows(&tally.measured[at], tally).into_iter();
            rows.map(move |[words, value, interval]| {
                [words].into_iter().chain(label.clone()).chain([value, interval]).collect()
            })
        })
    });
    let label = all[0].0.as_ref().map(|_| heading);
    let headings = Vec::from_iter(
        ["at the end"].into_iter().chain(label).chain(["mean", INTERVAL]).map(str::to_owned),
    );
    (count > 0)
        .then(|| Block::Table(Table { labels: headings.len() - 2, headings, rows: rows.collect() }))
}

pub fn stopped(runs: u64, planned: u64) -> Option<String> {
    let [done, planned] = [runs, planned].map(|count| figure(count as f64, 0));
    (done != planned).then(|| format!("This was stopped after {done} of {planned} battles."))
}
