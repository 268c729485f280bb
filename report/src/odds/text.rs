//! Odds as a bar chart, and a sweep as a grid.

use std::collections::BTreeSet;
use std::io::{self, Write};

use enfilade_compiler::Assumption;
use enfilade_grammar::join_words;
use enfilade_runtime::odds::{Chance, Method, Odds};
use enfilade_values::Value;

use super::Answers;
use crate::layout::{Align, CAUTION, Column, FAINT, STRONG, decimal, readable, table};
use crate::{Ink, plain};

/// A longer chart gathers each of its tails, which would all read `<0.01%`, into one row.
const ROWS_BEFORE_TAILS: usize = 40;
pub const TAIL: f64 = 0.000_05;

/// The most outcomes that a sweep gives a column each.
const GRID_COLUMNS: usize = 12;

pub fn write(all: &Answers, ink: Ink, out: &mut dyn Write) -> io::Result<()> {
    let under = all.rules.map(|rules| format!("  under {rules}")).unwrap_or_default();
    write!(out, "{}{}\n\n", ink.paint(STRONG, all.expression.trim()), ink.paint(FAINT, &under))?;
    match all.varied {
        [] => write!(out, "{}", chart(&*all.answers.odds(0)?, ink))?,
        _ => sweep(all, ink, out)?,
    }
    let style = if all.has_samples() { CAUTION } else { FAINT };
    for method in all.bases().map(method).collect::<BTreeSet<_>>() {
        writeln!(out, "{}", ink.paint(style, &method))?;
    }
    super::best::write(all, ink, out)?;
    let used: BTreeSet<usize> = all.bases().flat_map(|odds| odds.assumed.iter().copied()).collect();
    write!(out, "{}", assumptions(all.assumptions, used, ink))
}

pub fn assumptions(all: &[Assumption], used: impl IntoIterator<Item = usize>, ink: Ink) -> String {
    let line = |Assumption { name, title, reason, .. }: &Assumption| {
        let title = title.as_ref().map(|title| format!(" \"{title}\"")).unwrap_or_default();
        format!("  {}\n", plain(&format!("{name}{title}: {reason}")))
    };
    let lines: String = used.into_iter().map(|index| line(&all[index])).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\n{}\n{lines}", ink.paint(CAUTION, "This rests on assumed rules:"))
    }
}

/// What to say of the decisions that the odds pass through, if there are any.
pub fn scripted(odds: &Odds) -> Option<String> {
    let names = join_words(odds.decisions.iter().map(|name| format!("`{}`", plain(name))), "and");
    match odds.decisions.len() {
        0 => None,
        1 => Some(format!("The decision {names} was made by its script, as `prefer` says.")),
        _ => Some(format!("The decisions {names} were made by their scripts, as `prefer` says.")),
    }
}

pub fn method(odds: &Odds) -> String {
    let method = match odds.method {
        Method::Exact if odds.cut.is_some() => {
            "Exact, but open-ended: it was cut off where less than 1e-12 was left.".to_owned()
        }
        Method::Exact => "Exact.".to_owned(),
        Method::Sampled { rolls, seed } => match &odds.too_large {
            None => format!("Estimated from {rolls} rolls, with seed {seed}."),
            Some(why) => format!(
                "Too large to solve exactly, so estimated from {rolls} rolls, with seed {seed}. {}",
                plain(why)
            ),
        },
    };
    let remarks = super::best::aims(odds).into_iter().chain(scripted(odds));
    remarks.fold(method, |method, remark| format!("{method} {remark}"))
}

/// Never rounds a chance to a certainty, either way.
pub fn percent(chance: f64, is_certain: bool) -> String {
    match format!("{:.2}%", chance * 100.0 + 1e-11) {
        _ if is_certain => "100%".to_owned(),
        text if text == "0.00%" => "<0.01%".to_owned(),
        text if text == "100.00%" => ">99.99%".to_owned(),
        text => text,
    }
}

pub fn is_whole(odds: &Odds) -> bool {
    odds.endless.is_none() && odds.cut.is_none()
}

/// For tuples of amounts, such as each side's losses, the mean of each part.
pub fn mean_of_parts(odds: &Odds) -> Option<String> {
    let Value::Tuple(first) = &odds.outcomes.first()?.0 else { return None };
    let part = |at: usize| {
        let part_of = |(value, chance): &(Value, Chance)| match value {
            Value::Tuple(parts) => Some((parts[at].clone(), chance.clone())),
            _ => None,
        };
        let outcomes = odds.outcomes.iter().map(part_of).collect::<Option<_>>()?;
        mean(&Odds {
            outcomes,
            endless: None,
            cut: odds.cut.clone(),
            method: odds.method,
            too_large: None,
            assumed: Vec::new(),
            scales: Vec::new(),
            decisions: Vec::new(),
            best: None,
        })
    };
    Some(format!("({})", (0..first.len()).map(part).collect::<Option<Vec<_>>>()?.join(", ")))
}

pub fn mean(odds: &Odds) -> Option<String> {
    let with_unit =
        |amount: String| odds.unit().map_or(amount.clone(), |unit| Value::with_unit(amount, unit));
    Some(with_unit(decimal(odds.mean()?)))
}

pub fn interval(odds: &Odds, chance: f64) -> Option<String> {
    let (low, high) = odds.interval(chance)?;
    Some(format!("{:.2}..{:.2}%", low * 100.0, high * 100.0))
}

pub fn mean_interval(odds: &Odds) -> Option<String> {
    odds.mean_interval().map(|(low, high)| format!("{}..{}", decimal(low), decimal(high)))
}

struct Row {
    label: String,
    chance: Chance,
    at_least: Option<f64>,
}

fn rows(odds: &Odds) -> Vec<Row> {
    let at_least = odds.at_least();
    let row = |range: std::ops::Range<usize>| {
        let first = &odds.outcomes[range.start];
        let last = &odds.outcomes[range.end - 1].0;
        let is_ordered = first.0.amount().is_some() || matches!(first.0, Value::Case { .. });
        let probability =
            odds.outcomes[range.clone()].iter().map(|(_, chance)| chance.probability).sum();
        let label = if range.len() == 1 { readable(last) } else { format!("{}..{last}", first.0) };
        Row {
            label,
            chance: Chance { probability, ..first.1.clone() },
            at_least: is_ordered.then(|| at_least[range.start]),
        }
    };
    let count = odds.outcomes.len();
    let has_tails = count > ROWS_BEFORE_TAILS
        && odds
            .outcomes
            .iter()
            .all(|(value, chance)| value.amount().is_some() && chance.fraction.is_none());
    let (start, end) = match has_tails {
        true => (
            at_least[1..].partition_point(|rest| at_least[0] - rest < TAIL),
            at_least.partition_point(|&rest| rest >= TAIL),
        ),
        false => (0, count),
    };
    let middle = (start..end).map(|at| at..at + 1);
    let ranges =
        std::iter::once(0..start).chain(middle).chain(std::iter::once(end.max(start)..count));
    let endless = odds.endless.iter().map(|chance| Row {
        label: "never ends".to_owned(),
        chance: chance.clone(),
        at_least: None,
    });
    ranges.filter(|range| !range.is_empty()).map(row).chain(endless).collect()
}

fn chart(odds: &Odds, ink: Ink) -> String {
    let rows = rows(odds);
    let align = if odds.outcomes.iter().all(|(value, _)| value.amount().is_some()) {
        Align::Right
    } else {
        Align::Left
    };
    let is_exact = odds.method == Method::Exact;
    let mut columns = vec![
        Column::new("result", align, rows.iter().map(|row| row.label.clone())),
        Column::new(
            "chance",
            Align::Right,
            rows.iter()
                .map(|row| percent(row.chance.probability, rows.len() == 1 && odds.cut.is_none())),
        ),
    ];
    if !is_exact {
        let interval = |row: &Row| interval(odds, row.chance.probability);
        columns.push(Column::new("95% interval", Align::Right, rows.iter().filter_map(interval)));
    }
    if rows.len() > 1 && rows.iter().any(|row| row.at_least.is_some()) {
        let at_least = |(at, row): (usize, &Row)| {
            row.at_least.map(|rest| percent(rest, at == 0 && is_whole(odds))).unwrap_or_default()
        };
        columns.push(Column::new("at least", Align::Right, rows.iter().enumerate().map(at_least)));
    }
    columns.push(Column::bars(&rows.iter().map(|row| row.chance.probability).collect::<Vec<_>>()));
    if rows.iter().any(|row| row.chance.fraction.is_some()) {
        columns.push(Column::new(
            "fraction",
            Align::Left,
            rows.iter().filter_map(|row| Some(row.chance.fraction.as_ref()?.to_string())),
        ));
    }
    let mut text = table(&columns, ink) + "\n";
    if let Some(mean) = mean(odds).or_else(|| mean_of_parts(odds)) {
        let exactly =
            odds.exact_mean().filter(|exact| !exact.is_int()).map(|exact| format!(" ({exact})"));
        let interval = mean_interval(odds).map(|it| format!(" (95% interval {it})"));
        let of = if odds.endless.is_some() { ", when it ends" } else { "" };
        text += &format!(
            "Mean {}{}{of}. ",
            ink.paint(STRONG, &mean),
            exactly.or(interval).unwrap_or_default()
        );
    } else if odds.cut.is_some() && odds.outcomes.iter().all(|(value, _)| value.amount().is_some())
    {
        text += "No mean: the results grow so fast that what was cut off could change it. ";
    }
    text
}

/// The outcomes that get a column each. `None` if each answer needs a chart of its own.
fn grid_outcomes(all: &Answers) -> io::Result<Option<BTreeSet<Value>>> {
    let mut outcomes = BTreeSet::new();
    for answer in all.each() {
        let (_, odds) = answer?;
        let is_plain = odds.method == Method::Exact
            && odds.endless.is_none()
            && odds.outcomes.iter().all(|(_, chance)| chance.fraction.is_none());
        outcomes.extend(odds.outcomes.iter().take(GRID_COLUMNS + 1).map(|(it, _)| it.clone()));
        if !is_plain || outcomes.len() > GRID_COLUMNS {
            return Ok(None);
        }
    }
    Ok(Some(outcomes))
}

/// What the table at the end of a sweep says of one answer.
struct Summary {
    /// Of each outcome in the grid.
    chances: Vec<Option<f64>>,
    is_certain: bool,
    /// As a number, and as it is shown.
    mean: Option<(f64, String)>,
    unit: Option<String>,
}

impl Summary {
    fn of(odds: &Odds, outcomes: &BTreeSet<Value>) -> Self {
        let chance_of = |value: &Value| {
            odds.outcomes.iter().find(|(own, _)| own == value).map(|(_, it)| it.probability)
        };
        Self {
            chances: outcomes.iter().map(chance_of).collect(),
            is_certain: odds.outcomes.len() == 1 && is_whole(odds),
            mean: odds.mean().zip(mean(odds)),
            unit: odds.unit().map(str::to_owned),
        }
    }
}

fn sweep(all: &Answers, ink: Ink, out: &mut dyn Write) -> io::Result<()> {
    let grid = grid_outcomes(all)?;
    let has_charts = grid.is_none();
    let outcomes = grid.unwrap_or_default();
    let mut summaries = Vec::new();
    for answer in all.each() {
        let (values, odds) = answer?;
        if has_charts {
            let settings = all.varied.iter().zip(values);
            let settings: Vec<_> =
                settings.map(|(name, value)| format!("{name} = {value}")).collect();
            let heading = ink.paint(STRONG, &settings.join(", "));
            write!(out, "{heading}\n{}\n\n", chart(&odds, ink).trim_end())?;
        }
        summaries.push(Summary::of(&odds, &outcomes));
    }
    let varied = |(at, name): (usize, &String)| {
        let rows = 0..all.answers.count();
        Column::new(name, Align::Left, rows.map(|row| all.answers.values(row)[at].clone()))
    };
    let mut columns: Vec<Column> = all.varied.iter().enumerate().map(varied).collect();
    for (at, value) in outcomes.iter().enumerate() {
        let cell = |one: &Summary| {
            one.chances[at].map_or("-".to_owned(), |chance| percent(chance, one.is_certain))
        };
        columns.push(Column::new(&value.to_string(), Align::Right, summaries.iter().map(cell)));
    }
    let means: Option<(Vec<f64>, Vec<String>)> =
        summaries.iter().map(|it| it.mean.clone()).collect();
    if let Some((means, shown)) = means {
        columns.push(Column::new("mean", Align::Right, shown));
        let is_one_unit = summaries.iter().all(|one| one.unit == summaries[0].unit);
        columns.extend(
            (is_one_unit && columns.len() <= GRID_COLUMNS / 2 + 2).then(|| Column::bars(&means)),
        );
    } else if outcomes.last() == Some(&Value::Bool(true)) {
        let truths = summaries.iter().map(|one| one.chances[outcomes.len() - 1].unwrap_or(0.0));
        columns.push(Column::bars(&truths.collect::<Vec<_>>()));
    }
    if columns.len() > all.varied.len() {
        writeln!(out, "{}", table(&columns, ink))?;
    }
    Ok(())
}
