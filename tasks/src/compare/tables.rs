//! Which figures stand for a distribution, and the tables of them that every format shows.

use enfilade_grammar::Diagnostic;
use enfilade_runtime::odds::{Method, Odds};
use enfilade_values::Value;

use super::Comparison;
use crate::limits::COMPARED_OUTCOMES;
use crate::store::Store;

/// One figure of a comparison, such as the mean, for each rule set and varied value.
pub struct Table {
    pub title: String,
    pub is_chance: bool,
    /// The unit of the figures; empty for a chance or a bare number.
    pub unit: String,
    /// The headings of its keys. A table with none has one row.
    pub keys: Vec<String>,
    pub rows: Vec<Row>,
}

/// One row of a comparison's table: the values that it is for, and each rule set's figure.
pub struct Row {
    pub keys: Vec<String>,
    /// A figure for each rule set.
    pub cells: Vec<Cell>,
}

/// One rule set's figure in a comparison, or the reason that it has none.
#[derive(Clone, Copy)]
pub enum Cell {
    Exact(f64),
    /// An estimate, with its 95% interval, if there is one.
    Sampled(f64, Option<(f64, f64)>),
    Declined,
    /// The odds have no such figure.
    Undefined,
}

impl Cell {
    pub fn amount(self) -> Option<f64> {
        if let Cell::Exact(amount) | Cell::Sampled(amount, _) = self { Some(amount) } else { None }
    }
}

impl Table {
    pub fn amounts(&self) -> impl Iterator<Item = f64> + Clone {
        self.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.amount())
    }
}

/// One number that is read from a distribution: from the whole result, or from one part of it.
#[derive(Clone)]
struct Figure {
    part: Option<(usize, String)>,
    /// The result, as it is written, whose chance this is. With none, it is the mean.
    chance_of: Option<String>,
}

fn part_names(value: &Value) -> Vec<String> {
    match value {
        Value::Tuple(parts) => (1..=parts.len()).map(|number| format!("part {number}")).collect(),
        Value::Record { fields, .. } => fields.iter().map(|(name, _)| name.clone()).collect(),
        _ => Vec::new(),
    }
}

pub fn part(value: &Value, at: usize) -> Option<&Value> {
    match value {
        Value::Tuple(parts) => parts.get(at),
        Value::Record { fields, .. } => fields.get(at).map(|(_, part)| part),
        _ => None,
    }
}

impl Figure {
    fn subject<'a>(&self, value: &'a Value) -> &'a Value {
        self.part.as_ref().and_then(|(at, _)| part(value, *at)).unwrap_or(value)
    }

    fn title(&self) -> String {
        match (&self.chance_of, &self.part) {
            (None, None) => "Mean".to_owned(),
            (None, Some((_, name))) => format!("Mean of {name}"),
            (Some(result), None) if result == "true" => "Chance".to_owned(),
            (Some(result), None) => format!("Chance of {result}"),
            (Some(result), Some((_, name))) => format!("Chance that {name} is {result}"),
        }
    }

    fn read(&self, odds: &Odds) -> Cell {
        let outcomes = odds
            .outcomes
            .iter()
            .map(|(value, chance)| (self.subject(value).clone(), chance.clone()));
        let (amount, interval) = match &self.chance_of {
            Some(result) => {
                let (hits, misses): (Vec<_>, Vec<_>) =
                    outcomes.partition(|(value, _)| value.to_string() == *result);
                let sum = hits.iter().fold(0.0, |sum, (_, chance)| sum + chance.probability);
                // Rounding must not turn a certainty into a doubt, or a doubt into a certainty.
                let chance = if misses.is_empty() && odds.unresolved() == 0.0 {
                    1.0
                } else {
                    sum.min(1.0 - f64::EPSILON)
                };
                (Some(chance), odds.interval(chance))
            }
            None => {
                let own = Odds { outcomes: outcomes.collect(), ..odds.clone() };
                (own.mean(), own.mean_interval())
            }
        };
        match (amount, odds.method) {
            (None, _) => Cell::Undefined,
            (Some(amount), Method::Exact) => Cell::Exact(amount),
            (Some(amount), Method::Sampled { .. }) => Cell::Sampled(amount, interval),
        }
    }
}

/// Each different value, as it is written, in order.
fn distinct<'a>(values: impl Iterator<Item = &'a Value>) -> Vec<String> {
    let mut values: Vec<&Value> = values.collect();
    values.sort();
    let written: indexmap::IndexSet<String> = values.iter().map(ToString::to_string).collect();
    written.into_iter().collect()
}

/// The figures for a result or a part of it: a mean, the chance of `true`, or that of each value.
fn figures(values: &[&Value], part: Option<(usize, String)>) -> Vec<Figure> {
    let mean = Figure { part, chance_of: None };
    let subjects = || values.iter().map(|value| mean.subject(value));
    let chance_of = |result: String| Figure { chance_of: Some(result), ..mean.clone() };
    if subjects().all(|value| value.amount().is_some()) {
        vec![mean.clone()]
    } else if subjects().all(|value| matches!(value, Value::Bool(_))) {
        vec![chance_of("true".to_owned())]
    } else {
        distinct(subjects()).into_iter().map(chance_of).collect()
    }
}

fn unit_of(figure: &Figure, values: &[&Value]) -> Result<String, Box<Diagnostic>> {
    let units = values.iter().filter(|_| figure.chance_of.is_none()).map(|value| {
        match figure.subject(value) {
            Value::Measure { unit, .. } => unit.as_str(),
            _ => "",
        }
    });
    let units: indexmap::IndexSet<&str> = units.collect();
    if units.len() > 1 {
        let name = |unit: &str| {
            if unit.is_empty() { "bare numbers".to_owned() } else { format!("`{unit}`") }
        };
        let message = format!(
            "Some of these results are in {} and some in {}, so they cannot be compared",
            name(units[0]),
            name(units[1])
        );
        return Err(Diagnostic::error("unlike-results", message)
            .help("Convert them to one kind with `as`, as in `... as Distance`.")
            .into());
    }
    Ok(units.first().copied().unwrap_or_default().to_owned())
}

pub fn of(all: &Comparison) -> Result<Vec<Table>, Box<Diagnostic>> {
    let values: Vec<&Value> = all.specimens.iter().collect();
    let shared = values.first().map(|first| part_names(first)).filter(|first| {
        !first.is_empty() && values.iter().all(|value| part_names(value) == *first)
    });
    let figures = match shared {
        Some(names) => {
            names.into_iter().enumerate().flat_map(|part| figures(&values, Some(part))).collect()
        }
        None => figures(&values, None),
    };
    if figures.len() > COMPARED_OUTCOMES {
        let message = format!(
            "These results have too many different values to compare: the limit is {COMPARED_OUTCOMES}"
        );
        return Err(Diagnostic::error("too-large", message)
            .help("Ask for a number, or for something that is true or false.")
            .into());
    }
    let results = distinct(values.iter().copied());
    let is_spread_shown = all.varied.is_empty()
        && (1..=COMPARED_OUTCOMES).contains(&results.len())
        && !values.iter().all(|value| matches!(value, Value::Bool(_)));
    let figures: Vec<Figure> = (figures.into_iter())
        .filter(|figure| !is_spread_shown || figure.chance_of.is_none() || figure.part.is_some())
        .collect();
    let mut tables = Vec::new();
    for figure in &figures {
        tables.push(Table {
            title: figure.title(),
            is_chance: figure.chance_of.is_some(),
            unit: unit_of(figure, &values)?,
            keys: all.varied.clone(),
            rows: Vec::new(),
        });
    }
    for (at, keys) in all.combinations.iter().enumerate() {
        for (table, cells) in tables.iter_mut().zip(cells(all, &figures, at)?) {
            table.rows.push(Row { keys: keys.clone(), cells });
        }
    }
    if is_spread_shown {
        let chance_of = |result: &String| Figure { part: None, chance_of: Some(result.clone()) };
        let cells = cells(all, &results.iter().map(chance_of).collect::<Vec<_>>(), 0)?;
        let rows = results.into_iter().zip(cells);
        tables.push(Table {
            title: "Chance of each result".to_owned(),
            is_chance: true,
            unit: String::new(),
            keys: vec!["result".to_owned()],
            rows: rows.map(|(result, cells)| Row { keys: vec![result], cells }).collect(),
        });
    }
    Ok(tables)
}

/// For each figure, what each rule set gives for one combination.
fn cells(
    all: &Comparison,
    figures: &[Figure],
    combination: usize,
) -> Result<Vec<Vec<Cell>>, Box<Diagnostic>> {
    let mut rows = vec![Vec::new(); figures.len()];
    for ruleset in &all.rulesets {
        let stored = ruleset.answers[combination].as_ref().ok();
        let odds = stored.map(|it| all.store.get(it)).transpose().map_err(Store::failure)?;
        for (row, figure) in rows.iter_mut().zip(figures) {
            row.push(odds.as_ref().map_or(Cell::Declined, |odds| figure.read(odds)));
        }
    }
    Ok(rows)
}
