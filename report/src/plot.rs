//! What every chart shares: its style, its measurements and its scales; and a chart as data, for a page to draw.

use enfilade_values::Rational;
use enfilade_values::number::to_f64;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::plain;

pub(crate) const STYLE: &str = include_str!("plot.css");

pub(crate) const WIDTH: f64 = 760.0;
pub(crate) const LEFT: f64 = 64.0;
pub(crate) const RIGHT: f64 = 740.0;
pub(crate) const PLOT_HEIGHT: f64 = 290.0;
pub(crate) const LINE: f64 = 20.0;
/// About the width of a letter.
pub(crate) const LETTER: f64 = 7.2;
pub(crate) const MARKS: [&str; 4] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.6-3.6h7.2v7.2h-7.2z",
    "m0-5 4.6 8.2h-9.2z",
    "m0-5 5 5-5 5-5-5z",
];

/// A chart of some series against what its `labels` are values of, which a page can draw at any size.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Plot {
    pub title: String,
    pub across: String,
    pub labels: Vec<String>,
    /// What the labels stand for, if they rise all the way in one unit, and so can be joined by curves.
    pub amounts: Option<(Vec<f64>, String)>,
    pub is_chance: bool,
    pub series: Vec<PlotSeries>,
}

/// One side's or one game's figures in a [`Plot`].
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlotSeries {
    pub name: String,
    /// The class of a side's colour.
    pub hue: Option<&'static str>,
    /// One for each label.
    pub points: Vec<Option<PlotPoint>>,
}

/// One figure of a [`Plot`], with its 95% interval if it is an estimate.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlotPoint {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub text: String,
}

impl Plot {
    pub(crate) fn new(
        title: String,
        across: String,
        labels: Vec<String>,
        is_chance: bool,
        series: Vec<PlotSeries>,
    ) -> Self {
        let amounts = rising_amounts(labels.iter().map(String::as_str));
        let amounts = amounts.map(|(amounts, unit)| (amounts, unit.to_owned()));
        Self { title, across, labels, amounts, is_chance, series }
    }
}

/// The amounts that some `labels` are, and their unit, if there are several and they rise all the way in one unit.
pub(crate) fn rising_amounts<'a>(
    labels: impl Iterator<Item = &'a str>,
) -> Option<(Vec<f64>, &'a str)> {
    let all: Vec<(f64, &str)> = labels.map(amount_and_unit).collect::<Option<_>>()?;
    let rises = all.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 == pair[1].1);
    (rises && all.len() > 2).then(|| (all.iter().map(|one| one.0).collect(), all[0].1))
}

/// `250yd` as 250 and `yd`.
fn amount_and_unit(text: &str) -> Option<(f64, &str)> {
    let (number, unit) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && !"-./".contains(c)).unwrap_or(text.len()),
    );
    // A number that keeps a zero in front is a label, such as a hex.
    let is_label = number.starts_with('0') && number[1..].starts_with(|c: char| c.is_ascii_digit());
    let amount = number
        .parse()
        .ok()
        .or_else(|| number.parse::<Rational>().ok().map(|fraction| to_f64(&fraction)));
    amount.filter(|amount| amount.is_finite() && !is_label).map(|amount| (amount, unit.trim()))
}

/// Round figures that take in both ends, and how many decimal places they need.
pub(crate) fn ticks(low: f64, high: f64) -> (Vec<f64>, usize) {
    let rough = if high > low { (high - low) / 6.0 } else { 0.25 };
    let power = 10f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * power)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power);
    let first = (low / step + 1e-9).floor();
    let count = ((high / step - 1e-9).ceil() - first).clamp(1.0, 12.0) as usize;
    (
        (0..=count).map(|at| (first + at as f64) * step).collect(),
        (-step.log10().floor()).clamp(0.0, 15.0) as usize,
    )
}

pub(crate) fn between(amount: f64, ticks: &[f64], from: f64, to: f64) -> f64 {
    from + (to - from) * (amount - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0])
}

pub(crate) fn clipped(text: &str, room: f64) -> String {
    let text = plain(text);
    let letters = (room / LETTER).max(2.0) as usize;
    if text.width() <= letters {
        text
    } else {
        text.chars().take(letters - 1).chain(['…']).collect()
    }
}
