//! A game's settings, in order of how far each moves some odds.

use std::collections::BTreeMap;

use enfilade_compiler::digest::{Digest, Meaning};
use enfilade_grammar::join_words;
use enfilade_runtime::odds::{Method, Odds};
use enfilade_stdlib::{Rational, Type, Value};
use serde_json::json;

use crate::data::{self, json_from_text};
use crate::layout::{Align, Column, FAINT, STRONG, decimal, paragraph, table};
use crate::odds::percent;
use crate::{Ink, markdown, plain};

/// The other values that are worth trying for a setting, as `--set` takes them.
pub fn alternatives(digest: &Digest, setting: &Meaning) -> Vec<String> {
    let tenth = Rational::ONE / Rational::from(10);
    match (&setting.value, &setting.ty) {
        (Some(Value::Bool(truth)), _) => vec![(!truth).to_string()],
        (Some(Value::Case { position, .. }), Type::Enum(id)) => {
            let owner = &digest.types.enums[*id];
            let others = owner
                .cases
                .iter()
                .enumerate()
                .filter(|(at, case)| at != position && case.fields.is_empty());
            others.map(|(_, case)| case.name.clone()).collect()
        }
        (Some(Value::Number(whole)), Type::Int) => {
            [-1, 1].map(|step| (whole + Rational::from(step)).to_string()).into()
        }
        (Some(value), _) => {
            let Some(amount) = value.amount().filter(|amount| !amount.is_zero()) else {
                return Vec::new();
            };
            let with = |amount: Rational| match value {
                Value::Measure { unit, dimension, .. } => {
                    Value::Measure { amount, unit: unit.clone(), dimension: dimension.clone() }
                }
                _ => Value::Number(amount),
            };
            [amount - amount * &tenth, amount + amount * &tenth]
                .map(|amount| with(amount).to_string())
                .into()
        }
        (None, _) => Vec::new(),
    }
}

pub struct Trial {
    pub setting: String,
    /// The value that it has in the rules, and the one that was tried.
    pub values: [String; 2],
    pub is_assumed: bool,
    /// Or why the rules would not have that value.
    pub effect: Result<Effect, String>,
}

/// All that a ranking needs of the odds of one trial.
pub struct Effect {
    figure: Option<f64>,
    /// The share of all the chance that goes to other results: the total variation distance.
    moved: f64,
    method: Method,
}

impl Effect {
    pub fn of(odds: &Odds, usual: &Odds) -> Self {
        let mut gains = BTreeMap::new();
        for (side, sign) in [(odds, 1.0), (usual, -1.0)] {
            for (value, chance) in &side.outcomes {
                *gains.entry(value).or_insert(0.0) += sign * chance.probability;
            }
        }
        let unresolved = (odds.unresolved() - usual.unresolved()).abs();
        let moved = gains.values().fold(unresolved, |sum, gain: &f64| sum + gain.abs()) / 2.0;
        Self { figure: figure(odds), moved, method: odds.method }
    }
}

pub struct Ranking {
    pub expression: String,
    pub rules: String,
    pub usual: Odds,
    pub trials: Vec<Trial>,
    /// Settings with no other value that is worth guessing at, such as lists.
    pub untried: Vec<String>,
}

/// How one trial differs from the usual odds.
struct Shift<'a> {
    trial: &'a Trial,
    figure: Option<f64>,
    change: Option<f64>,
    moved: f64,
    /// What it is ranked by.
    size: f64,
}

/// Less than this is the rounding of floating point.
const NOTHING: f64 = 1e-10;

fn is_a_question(odds: &Odds) -> bool {
    odds.outcomes.iter().all(|(value, _)| matches!(value, Value::Bool(_)))
}

/// The mean, or the chance of `true`.
fn figure(odds: &Odds) -> Option<f64> {
    let truths = odds.outcomes.iter().filter(|(value, _)| *value == Value::Bool(true));
    if is_a_question(odds) {
        Some(truths.fold(0.0, |sum, (_, chance)| sum + chance.probability))
    } else {
        odds.mean()
    }
}

impl Ranking {
    /// The trials that moved anything, furthest first.
    fn shifts(&self) -> Vec<Shift<'_>> {
        let usual = figure(&self.usual);
        let shifts = self.trials.iter().filter_map(|trial| {
            let &Effect { figure, moved, .. } = trial.effect.as_ref().ok()?;
            let change = figure.zip(usual).map(|(figure, usual)| figure - usual);
            let size = if usual.is_some() { change.map_or(0.0, f64::abs) } else { moved };
            (moved > NOTHING).then_some(Shift { trial, figure, change, moved, size })
        });
        let mut shifts: Vec<Shift> = shifts.collect();
        // Equal shifts stay in the order of the rules, whatever their last digits are.
        let rank = |shift: &Shift| [shift.size, shift.moved].map(|size| (size / NOTHING).round());
        shifts.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
        shifts
    }

    /// The rolls and the seed, if any of the odds were estimated.
    fn sample(&self) -> Option<(u64, u64)> {
        let methods = self.trials.iter().flat_map(|trial| &trial.effect).map(|it| it.method);
        methods.chain([self.usual.method]).find_map(|method| match method {
            Method::Sampled { rolls, seed, .. } => Some((rolls, seed)),
            Method::Exact => None,
        })
    }

    fn shown(&self, amount: f64) -> String {
        match self.usual.unit() {
            _ if is_a_question(&self.usual) => format!("{:.2}%", amount * 100.0),
            Some(unit) => Value::with_unit(decimal(amount), unit),
            None => decimal(amount),
        }
    }

    fn figure_name(&self) -> &'static str {
        if is_a_question(&self.usual) { "chance" } else { "mean" }
    }

    fn table(&self) -> (Vec<(String, Align)>, Vec<Vec<String>>) {
        let has_figure = figure(&self.usual).is_some();
        let figures =
            [self.figure_name(), "change"].into_iter().filter(|_| has_figure).chain(["odds moved"]);
        let headings = ["setting", "is", "if it were"]
            .map(|heading| (heading, Align::Left))
            .into_iter()
            .chain(figures.map(|heading| (heading, Align::Right)));
        let row = |shift: &Shift| {
            let Trial { setting, values, is_assumed, .. } = shift.trial;
            let signed = |change: f64| {
                format!("{}{}", if change > 0.0 { "+" } else { "" }, self.shown(change))
            };
            let figures = [shift.figure.map(|figure| self.shown(figure)), shift.change.map(signed)]
                .map(Option::unwrap_or_default);
            let name = format!("{setting}{}", if *is_assumed { " (assumed)" } else { "" });
            [name]
                .into_iter()
                .chain(values.clone())
                .chain(figures.into_iter().filter(|_| has_figure))
                .chain([percent(shift.moved, shift.moved > 1.0 - NOTHING)])
                .collect()
        };
        (
            headings.map(|(heading, align)| (heading.to_owned(), align)).collect(),
            self.shifts().iter().map(row).collect(),
        )
    }

    fn opening(&self) -> Option<String> {
        figure(&self.usual).map(|usual| {
            format!("As the rules stand, the {} is {}.", self.figure_name(), self.shown(usual))
        })
    }

    fn notes(&self) -> Vec<String> {
        let shifts = self.shifts();
        let tried =
            self.trials.iter().filter(|trial| trial.effect.is_ok()).map(|trial| &trial.setting);
        let idle: indexmap::IndexSet<&String> =
            tried.filter(|&name| shifts.iter().all(|shift| shift.trial.setting != *name)).collect();
        let refused = self.trials.iter().filter_map(|trial| {
            Some(format!(
                "With {} = {} there is no answer. {}.",
                trial.setting,
                trial.values[1],
                trial.effect.as_ref().err()?.trim_end_matches('.')
            ))
        });
        let sampled = self.sample().map(|(rolls, seed)| {
            format!(
                "Some of these are estimated from {rolls} rolls with seed {seed}, so a small change \
                 may be luck."
            )
        });
        let list = |lead: &str, names: Vec<String>| {
            (!names.is_empty()).then(|| format!("{lead}: {}.", join_words(names, "and")))
        };
        let lists = [
            list("No change from", idle.into_iter().cloned().collect()),
            list("Not tried, but `--vary` can", self.untried.clone()),
        ];
        lists.into_iter().flatten().chain(refused).chain(sampled).collect()
    }

    pub fn text(&self, ink: Ink) -> String {
        let (headings, rows) = self.table();
        let columns = headings.iter().enumerate().map(|(at, (heading, align))| {
            Column::new(heading, *align, rows.iter().map(|row| row[at].clone()))
        });
        let sizes: Vec<f64> = self.shifts().iter().map(|shift| shift.size).collect();
        let columns: Vec<Column> = columns
            .chain([Column::bars_to_scale(&sizes, sizes.first().copied().unwrap_or(0.0), 16)])
            .collect();
        let mut text = format!(
            "{}{}\n",
            ink.paint(STRONG, self.expression.trim()),
            ink.paint(FAINT, &format!("  under {}", self.rules))
        );
        text.extend(self.opening().map(|line| plain(&line) + "\n"));
        text += &if rows.is_empty() {
            "\n".to_owned()
        } else {
            format!("\n{}\n", table(&columns, ink))
        };
        for note in self.notes() {
            text.extend(paragraph(&note, 90).into_iter().map(|line| line + "\n"));
        }
        text
    }

    pub fn markdown(&self) -> String {
        let (headings, rows) = self.table();
        let paragraph = |text: String| format!("\n{}\n", markdown::escaped(&text));
        let heading = format!(
            "# {}\n",
            markdown::escaped(&format!("{}, under {}", self.expression.trim(), self.rules))
        );
        let parts = [heading]
            .into_iter()
            .chain(self.opening().map(paragraph))
            .chain([format!("\n{}", markdown::table(&headings, rows))]);
        parts.chain(self.notes().into_iter().map(paragraph)).collect()
    }

    pub fn json(&self) -> String {
        let (shifts, name) = (self.shifts(), self.figure_name());
        let entry = |trial: &Trial| json!({ "setting": trial.setting, "value": json_from_text(&trial.values[0]), "tried": json_from_text(&trial.values[1]), "assumed": trial.is_assumed });
        let ranked = shifts.iter().map(|shift| {
            let mut entry = entry(shift.trial);
            (entry[name], entry["change"], entry["moved"]) =
                (json!(shift.figure), json!(shift.change), json!(shift.moved));
            entry
        });
        let others = self
            .trials
            .iter()
            .filter(|trial| shifts.iter().all(|shift| !std::ptr::eq(shift.trial, *trial)))
            .map(|trial| {
                let mut entry = entry(trial);
                entry["refused"] = json!(trial.effect.as_ref().err());
                entry
            });
        let (samples, seed) = self.sample().unzip();
        data::json(&json!({
            "rules": self.rules,
            "samples": samples,
            "seed": seed,
            name: figure(&self.usual),
            "unit": self.usual.unit(),
            "ranking": ranked.collect::<Vec<_>>(),
            "others": others.collect::<Vec<_>>(),
            "untried": self.untried,
        }))
    }
}
