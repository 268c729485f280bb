//! A sweep: the same question for each combination of some values.

use enfilade_compiler::limits::SWEEP_VALUES;
use enfilade_compiler::{Inputs, Rules, sweep_values};
use enfilade_grammar::Diagnostic;
use enfilade_runtime::odds::Odds;

use crate::parallel::in_order;
use crate::progress::Progress;
use crate::solve::{self, OddsOptions};
use crate::store::{Store, Stored};
use crate::work::{Compiled, Diagnostics, compile};

/// Questions that each thread is given at a time. Their answers wait in a [`Store`].
pub const WAVE: usize = 1_000;

/// An expression to solve once for each combination of some varied values.
pub struct Sweep<'a> {
    pub rules: &'a Rules,
    pub inputs: &'a Inputs,
    pub expression: &'a str,
    /// Each name, with the text of its values.
    pub varied: &'a [(String, String)],
    pub options: OddsOptions,
    pub progress: &'a Progress,
}

/// The answers of a sweep: the varied values of each, and its odds.
pub struct StoredAnswers {
    pub store: Store,
    pub answers: Vec<(Vec<String>, Stored)>,
}

impl Sweep<'_> {
    /// The answers, with the first name changing slowest; and the warnings for the first of them.
    pub fn answer(&self, store: Store) -> Result<(StoredAnswers, Diagnostics), Diagnostics> {
        let combinations = self.combinations()?;
        self.progress.answers.expect(combinations.len() as u64);
        let first = self.compile_for(&combinations[0], true)?;
        // A setting can open a gap anywhere, so the rules are checked again for each of its values.
        let everything = self.options.best.is_some()
            || self.varied.iter().any(|(name, _)| self.rules.can_be_set(name));
        let answer = |number: u64| {
            let values = combinations[number as usize].clone();
            let odds = match number {
                0 => self.solve_for(&values, &first)?,
                _ => self.solve_for(&values, &self.compile_for(&values, everything)?)?,
            };
            Ok::<_, Diagnostics>((values, store.put(odds).map_err(Store::failure)?))
        };
        let mut answers = Vec::new();
        in_order(combinations.len() as u64, WAVE, answer, |answer| {
            answers.push(answer);
            Ok(())
        })?;
        let warnings = Diagnostics { files: first.files, diagnostics: first.warnings };
        Ok((StoredAnswers { store, answers }, warnings))
    }

    pub fn combinations(&self) -> Result<Vec<Vec<String>>, Diagnostics> {
        let values = |changed: &[(String, String)], name: &str, text: &str| {
            let settings = [&self.inputs.settings[..], changed].concat();
            self.values(&Inputs { settings, ..self.inputs.clone() }, name, text)
        };
        combinations(self.varied, |name| self.rules.can_be_set(name), values, SWEEP_VALUES)
    }

    pub fn values(
        &self,
        inputs: &Inputs,
        name: &str,
        text: &str,
    ) -> Result<Vec<String>, Diagnostics> {
        sweep_values(self.rules, inputs, name, text)
            .map_err(|(files, diagnostics)| Diagnostics { files, diagnostics })
    }

    pub fn compile_for(
        &self,
        values: &[String],
        everything: bool,
    ) -> Result<Compiled, Diagnostics> {
        let mut inputs = self.inputs.clone();
        for ((name, _), value) in self.varied.iter().zip(values) {
            let is_setting = self.rules.can_be_set(name);
            let list = if is_setting { &mut inputs.settings } else { &mut inputs.bindings };
            list.push((name.clone(), value.clone()));
        }
        compile(self.rules, &inputs, Some(self.expression), everything)
            .map_err(|problem| self.blame(values, problem))
    }

    pub fn solve_for(&self, values: &[String], compiled: &Compiled) -> Result<Odds, Diagnostics> {
        let odds = solve::odds(compiled, self.options, self.progress);
        self.progress.answers.finish(1);
        odds.map_err(|problem| self.blame(values, problem.with(&compiled.warnings)))
    }

    fn blame(&self, values: &[String], problem: Diagnostics) -> Diagnostics {
        let names = self.varied.iter().map(|(name, _)| name.clone());
        problem.blaming(&Vec::from_iter(names.zip(values.iter().cloned())))
    }
}

/// Every way of taking one value for each `varied` name, with the first changing slowest. `values` reads a name's text
/// under some changed settings.
pub(crate) fn combinations(
    varied: &[(String, String)],
    is_a_setting: impl Fn(&str) -> bool,
    values: impl Fn(&[(String, String)], &str, &str) -> Result<Vec<String>, Diagnostics>,
    limit: usize,
) -> Result<Vec<Vec<String>>, Diagnostics> {
    let all = varied.iter().map(|(name, text)| values(&[], name, text));
    let all: Vec<Vec<String>> = all.collect::<Result<_, _>>()?;
    // Each range is stepped through once, so its ends must not move with another varied setting.
    let each = || varied.iter().zip(&all);
    for ((setting, _), own) in each().filter(|((name, _), _)| is_a_setting(name)) {
        for value in own.first().into_iter().chain(own.last()) {
            let changed = [(setting.clone(), value.clone())];
            let moves = |((name, text), usual): &(&(String, String), &Vec<String>)| {
                name != setting && values(&changed, name, text).is_ok_and(|other| other != **usual)
            };
            if let Some(((name, _), _)) = each().find(moves) {
                let message =
                    format!("The values of `{name}` depend on `{setting}`, which is varied too");
                return Err(Diagnostic::error("bad-sweep", message)
                    .help("Write its ends as numbers.")
                    .into());
            }
        }
    }
    let mut combinations = vec![Vec::new()];
    for values in &all {
        if combinations.len() * values.len() > limit {
            let message = format!("These values make too many combinations: the limit is {limit}");
            return Err(Diagnostic::error("bad-sweep", message).into());
        }
        let longer = combinations.iter().flat_map(|earlier| {
            values.iter().map(move |value| [&earlier[..], std::slice::from_ref(value)].concat())
        });
        combinations = longer.collect();
    }
    Ok(combinations)
}
