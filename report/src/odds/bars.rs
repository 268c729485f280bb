//! The odds of one expression under one or more sets of rules, as the rows of a bar chart.

use std::ops::Range;

use enfilade_compiler::Assumption;
use enfilade_runtime::odds::Odds;
use enfilade_values::{Rational, Value};
use indexmap::IndexMap;
use serde::Serialize;

use super::text::{TAIL, interval, is_whole, mean, mean_interval, mean_of_parts, method, percent};
use crate::layout::readable;
use crate::limits::CHART_ROWS;

/// A bar chart of one or more sets of odds, for the workbench to draw.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Bars {
    pub labels: Vec<String>,
    pub series: Vec<Series>,
    /// A short note of the guesses that any of them rests on.
    pub guesses: Option<String>,
}

/// The bars of one set of odds in a chart, with what is said under them.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Series {
    /// A bar for each label of the chart.
    pub bars: Vec<Bar>,
    pub mean: Option<String>,
    /// For an estimate, the 95% interval of the mean.
    pub interval: Option<String>,
    pub method: String,
    /// The name of each assumed rule that it rests on, and the reason.
    pub assumed: Vec<(String, String)>,
}

/// The chance of one result in a chart, or of a run of results.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Bar {
    pub chance: f64,
    pub percent: String,
    /// The chance of this result or a higher one, if the results are amounts.
    pub at_least: Option<String>,
    /// The 95% interval of the chance, if it is an estimate.
    pub interval: Option<String>,
}

/// A result, and its chance in each series if it is possible there.
type Row<'a> = (&'a Value, Vec<Option<f64>>);

impl Bars {
    /// Measures must already be in the same units.
    pub fn of(all: &[(&Odds, &[Assumption])]) -> Self {
        let mut rows: IndexMap<String, Row> = IndexMap::new();
        for (at, (odds, _)) in all.iter().enumerate() {
            for (value, chance) in &odds.outcomes {
                let row = rows.entry(value.to_string()).or_insert((value, vec![None; all.len()]));
                *row.1[at].get_or_insert(0.0) += chance.probability;
            }
        }
        let mut rows: Vec<Row> = rows.into_values().collect();
        let are_amounts = rows.iter().all(|(value, _)| value.amount().is_some());
        if are_amounts {
            rows.sort_by_key(|(value, _)| value.amount());
        } else if rows.len() > CHART_ROWS {
            let likeliest = |row: &Row| row.1.iter().flatten().copied().fold(0.0, f64::max);
            rows.sort_by(|a, b| likeliest(b).total_cmp(&likeliest(a)));
        }
        let groups = if are_amounts { bands(&rows) } else { each_and_the_rest(rows.len()) };
        let label = |group: &Range<usize>| match &rows[group.clone()] {
            [(only, _)] => readable(only),
            [(first, _), .., (last, _)] if are_amounts => format!("{first}..{last}"),
            rest => format!("{} others", rest.len()),
        };
        let may_not_end = all.iter().any(|(odds, _)| odds.endless.is_some());
        let series = all.iter().enumerate().map(|(at, (odds, assumptions))| {
            let share = |rows: &[Row]| {
                let chances: Vec<f64> = rows.iter().filter_map(|row| row.1[at]).collect();
                let is_certain = chances.len() == odds.outcomes.len() && is_whole(odds);
                Bar::of((!chances.is_empty()).then(|| chances.iter().sum()), is_certain)
            };
            let bars = groups.iter().map(|group| {
                let bar = share(&rows[group.clone()]);
                let at_least = are_amounts.then(|| share(&rows[group.start..]).percent);
                Bar { at_least, interval: interval(odds, bar.chance), ..bar }
            });
            let endless = odds.endless.as_ref().map(|chance| chance.probability);
            let endless = may_not_end.then(|| Bar::of(endless, odds.outcomes.is_empty()));
            let reason = |&index: &usize| {
                let Assumption { name, title, reason, .. } = &assumptions[index];
                (title.as_ref().unwrap_or(name).clone(), reason.clone())
            };
            let when = if odds.endless.is_some() { ", when it ends" } else { "" };
            Series {
                bars: bars.chain(endless).collect(),
                mean: mean(odds).or_else(|| mean_of_parts(odds)).map(|mean| mean + when),
                interval: mean_interval(odds),
                method: method(odds),
                assumed: odds.assumed.iter().map(reason).collect(),
            }
        });
        let labels = groups.iter().map(label).chain(may_not_end.then(|| "never ends".to_owned()));
        let used = all.iter().flat_map(|(odds, all)| odds.assumed.iter().map(|&at| &all[at]));
        Self {
            labels: labels.collect(),
            series: series.collect(),
            guesses: crate::guesses::note(used),
        }
    }
}

impl Bar {
    fn of(chance: Option<f64>, is_certain: bool) -> Self {
        let percent = chance.map_or("0%".to_owned(), |chance| percent(chance, is_certain));
        Self { chance: chance.unwrap_or(0.0), percent, at_least: None, interval: None }
    }
}

fn each_and_the_rest(count: usize) -> Vec<Range<usize>> {
    let own = if count > CHART_ROWS { CHART_ROWS - 1 } else { count };
    (0..own).map(|at| at..at + 1).chain((own < count).then_some(own..count)).collect()
}

/// Too many amounts have each of their tails gathered, and the rest put in bands of one width.
fn bands(rows: &[Row]) -> Vec<Range<usize>> {
    if rows.len() <= CHART_ROWS {
        return each_and_the_rest(rows.len());
    }
    let tail = |rows: &mut dyn Iterator<Item = &Row>| {
        let mut total = 0.0;
        let slight = rows.take_while(|row| {
            total += row.1.iter().flatten().sum::<f64>();
            total < TAIL
        });
        slight.count()
    };
    let start = tail(&mut rows.iter());
    let end = start.max(rows.len() - tail(&mut rows.iter().rev()));
    let amounts: Vec<&Rational> =
        rows[start..end].iter().filter_map(|row| row.0.amount()).collect();
    let middle = even_widths(&amounts).into_iter().map(|it| start + it.start..start + it.end);
    let all = std::iter::once(0..start).chain(middle).chain(std::iter::once(end..rows.len()));
    all.filter(|band| !band.is_empty()).collect()
}

/// Bands that held equally many results would flatten a curve wherever its results are sparse.
fn even_widths(amounts: &[&Rational]) -> Vec<Range<usize>> {
    const BANDS: usize = CHART_ROWS - 2;
    let gaps = amounts.windows(2).map(|pair| pair[1] - pair[0]);
    let step = gaps.filter(|gap| !gap.is_zero()).min();
    let (Some(step), [first, .., last], true) = (step, amounts, amounts.len() > BANDS) else {
        return (0..amounts.len()).map(|at| at..at + 1).collect();
    };
    // A whole number of steps, so that no band has room for one more result than its neighbour.
    let steps = ((*last - *first) / &step + Rational::ONE) / Rational::from(BANDS);
    let width = step * Rational::from(steps.ceil());
    let band = |amount: &Rational| ((amount - *first) / &width).floor();
    let mut end = 0;
    let range = |band: &[&Rational]| {
        end += band.len();
        end - band.len()..end
    };
    amounts.chunk_by(|a, b| band(a) == band(b)).map(range).collect()
}

#[cfg(test)]
mod tests {
    use enfilade_runtime::odds::{Chance, Method};

    use super::*;

    fn even(faces: Range<i64>) -> Odds {
        let chance = Chance { probability: 1.0 / faces.clone().count() as f64, fraction: None };
        Odds {
            outcomes: faces.map(|face| (Value::Number(face.into()), chance.clone())).collect(),
            endless: None,
            cut: None,
            method: Method::Exact,
            too_large: None,
            assumed: Vec::new(),
            scales: Vec::new(),
            decisions: Vec::new(),
            best: None,
        }
    }

    #[test]
    fn two_series_share_their_rows() {
        let chart = Bars::of(&[(&even(2..4), &[]), (&even(1..3), &[])]);
        assert_eq!(chart.labels, ["1", "2", "3"]);
        let bars = chart.series[0].bars.iter();
        let told = bars.map(|bar| format!("{} {}", bar.percent, bar.at_least.as_ref().unwrap()));
        assert_eq!(Vec::from_iter(told), ["0% 100%", "50.00% 100%", "50.00% 50.00%"]);
    }

    #[test]
    fn bands_are_equally_wide_where_results_are_sparse() {
        // From 1 to 980 there are 980 steps, and so ten to a band.
        let amounts: Vec<Rational> = (1..=200).chain([205, 211, 980]).map(Rational::from).collect();
        let bands = even_widths(&Vec::from_iter(&amounts));
        assert_eq!(bands[19..], [190..200, 200..201, 201..202, 202..203]);
    }

    #[test]
    fn a_long_chart_is_banded_and_loses_nothing() {
        assert_eq!(Bars::of(&[(&even(0..CHART_ROWS as i64), &[])]).labels.len(), CHART_ROWS);
        let chart = Bars::of(&[(&even(1..1001), &[])]);
        assert!(chart.labels.len() <= CHART_ROWS && chart.labels[0] == "1..11");
        let total: f64 = chart.series[0].bars.iter().map(|bar| bar.chance).sum();
        assert!((total - 1.0).abs() < 1e-12);
    }
}
