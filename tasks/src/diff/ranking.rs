//! A game's settings, in order of how far each moves some odds.

use std::collections::BTreeMap;

use enfilade_compiler::digest::{Digest, Meaning};
use enfilade_compiler::{Inputs, digest};
use enfilade_runtime::odds::{Method, Odds};
use enfilade_values::arithmetic::Abs;
use enfilade_values::{Rational, Type, Value};
use rayon::prelude::*;

use crate::compare::{CheckedRules, ComparisonJob, agree_on_stored_units};
use crate::store::Store;
use crate::work::Diagnostics;

/// How far the values that are tried for an amount lie from its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    /// One, or a tenth of a fraction or a measure. Exact odds show the least effect.
    Slight,
    /// A quarter, and at least one. Battles show only a large effect.
    Wide,
}

/// The other values that are worth trying for a setting, as the language writes them.
pub(crate) fn alternatives(digest: &Digest, setting: &Meaning, step: Step) -> Vec<String> {
    let share = Rational::ONE / Rational::from(if step == Step::Slight { 10 } else { 4 });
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
            let wide = Rational::from((whole * &share).round()).abs().max(Rational::ONE);
            let step = if step == Step::Slight { Rational::ONE } else { wide };
            [whole - &step, whole + &step].map(|value| value.to_string()).into()
        }
        (Some(value), _) => {
            let Some(amount) = value.amount().filter(|amount| !amount.is_zero()) else {
                return Vec::new();
            };
            [amount - amount * &share, amount + amount * &share]
                .map(|amount| value.with_amount(amount).to_string())
                .into()
        }
        (None, _) => Vec::new(),
    }
}

/// One other value that was tried for a setting, and what it did to the odds.
pub struct Trial {
    pub setting: String,
    /// The value that the setting has in the rules, and the one that was tried.
    pub values: [String; 2],
    pub is_assumed: bool,
    /// What the value did, or why the rules would not have it.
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
    fn of(odds: &Odds, usual: &Odds) -> Self {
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

/// How far other values of each setting would move the odds of one expression.
pub struct Ranking {
    pub expression: String,
    pub rules: String,
    pub usual: Odds,
    pub trials: Vec<Trial>,
    /// Settings with no other value that is worth guessing at, such as lists.
    pub untried: Vec<String>,
}

/// How one trial differs from the usual odds.
pub struct Shift<'a> {
    pub trial: &'a Trial,
    pub figure: Option<f64>,
    pub change: Option<f64>,
    pub moved: f64,
    /// What it is ranked by.
    pub size: f64,
}

/// Less than this is the rounding of floating point.
pub const NOTHING: f64 = 1e-10;

/// Whether every result is true or false.
pub fn is_a_question(odds: &Odds) -> bool {
    odds.outcomes.iter().all(|(value, _)| matches!(value, Value::Bool(_)))
}

/// The mean, or the chance of `true`.
pub fn figure(odds: &Odds) -> Option<f64> {
    let truths = odds.outcomes.iter().filter(|(value, _)| *value == Value::Bool(true));
    if is_a_question(odds) {
        Some(truths.fold(0.0, |sum, (_, chance)| sum + chance.probability))
    } else {
        odds.mean()
    }
}

impl Ranking {
    /// The trials that moved anything, furthest first.
    pub fn shifts(&self) -> Vec<Shift<'_>> {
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
    pub fn sample(&self) -> Option<(u64, u64)> {
        let methods = self.trials.iter().flat_map(|trial| &trial.effect).map(|it| it.method);
        methods.chain([self.usual.method]).find_map(|method| match method {
            Method::Sampled { rolls, seed } => Some((rolls, seed)),
            Method::Exact => None,
        })
    }
}

/// Each setting, with the values to try for it.
fn plan(
    job: &ComparisonJob,
    game: &CheckedRules,
    digest: &Digest,
) -> Result<Vec<(String, Vec<String>)>, Diagnostics> {
    let each = digest.settings.iter().map(|(name, setting)| {
        let given = job.varied.iter().find(|(varied, _)| varied == name);
        let values = given.map(|(_, text)| {
            job.sweep(&game.rules, &game.inputs, &[]).values(&game.inputs, name, text)
        });
        Ok((
            name.clone(),
            values.transpose()?.unwrap_or_else(|| alternatives(digest, setting, Step::Slight)),
        ))
    });
    each.collect()
}

/// The odds of the job's expression, with nothing varied.
pub fn odds_with(
    job: &ComparisonJob,
    game: &CheckedRules,
    inputs: &Inputs,
) -> Result<Odds, Diagnostics> {
    let sweep = job.sweep(&game.rules, inputs, &[]);
    sweep.solve_for(&[], &sweep.compile_for(&[], false)?)
}

/// Tries other values for each setting, against the `usual` odds. The job's varied values are those
/// to try for the settings that it names.
pub fn rank_settings(
    job: &ComparisonJob,
    game: &CheckedRules,
    usual: Odds,
    store: Store,
) -> Result<Ranking, Diagnostics> {
    let digest = digest(&game.rules, &game.inputs);
    let mut usual = store.put(usual).map_err(Store::failure)?;
    let plan = plan(job, game, &digest)?;
    let changes: Vec<(&String, &String)> = plan
        .iter()
        .flat_map(|(name, values)| values.iter().map(move |value| (name, value)))
        .collect();
    job.progress.answers.expect(1 + changes.len() as u64);
    let answers = changes.par_iter().map(|&(name, value)| {
        let mut inputs = game.inputs.clone();
        // The value that is tried stands beside the one that the setting has after every variant.
        inputs.final_settings.push((name.clone(), value.clone()));
        match odds_with(job, game, &inputs) {
            Ok(odds) => store.put(odds).map(Ok),
            Err(Diagnostics { diagnostics, .. }) => {
                Ok(Err(diagnostics.first().map(|first| first.message.clone()).unwrap_or_default()))
            }
        }
    });
    let mut answers = answers.collect::<Result<Vec<_>, _>>().map_err(Store::failure)?;
    let all = [&mut usual].into_iter().chain(answers.iter_mut().flatten());
    agree_on_stored_units(all.map(|odds| (game, odds)).collect(), &store)?;
    let usual = store.get(&usual).map_err(Store::failure)?.into_owned();
    let mut trials = Vec::new();
    for ((name, value), answer) in changes.into_iter().zip(answers) {
        let setting = &digest.settings[name];
        let own = setting.value.as_ref().map(|value| value.written()).unwrap_or_default();
        let effect = match answer {
            Ok(odds) => Ok(Effect::of(&*store.get(&odds).map_err(Store::failure)?, &usual)),
            Err(why) => Err(why),
        };
        let values = [own, value.clone()];
        trials.push(Trial {
            setting: name.clone(),
            values,
            is_assumed: setting.is_assumed,
            effect,
        });
    }
    let untried =
        plan.iter().filter(|(_, values)| values.is_empty()).map(|(name, _)| name.clone()).collect();
    Ok(Ranking {
        expression: job.expression.to_owned(),
        rules: game.name.to_owned(),
        usual,
        trials,
        untried,
    })
}
