//! `--vary`: the same question for each combination of some values.

use enfilade_compiler::limits::SWEEP_VALUES;
use enfilade_compiler::{Inputs, Rules, sweep_values};
use enfilade_grammar::Diagnostic;
use enfilade_report::odds::Answer;
use rayon::prelude::*;

use crate::solve::{self, Way};
use crate::work::{Problem, compile};

pub struct Question<'a> {
    pub rules: &'a Rules,
    pub inputs: &'a Inputs,
    pub expression: &'a str,
    /// Each name, with the text of its values.
    pub varied: &'a [(String, String)],
    pub way: Way,
}

impl Question<'_> {
    /// The answers, with the first name changing slowest; and the warnings for the first of them.
    pub fn answer(&self) -> Result<(Vec<Answer>, Problem), Problem> {
        let combinations = self.combinations()?;
        let (first, warnings) = self.answer_for(&combinations[0], true)?;
        // A setting can open a gap anywhere, so the rules are checked again for each of its values.
        let everything = self.varied.iter().any(|(name, _)| self.rules.has_setting(name));
        let mut answers = vec![first];
        for wave in combinations[1..].chunks(4 * rayon::current_num_threads()) {
            let results: Vec<_> =
                wave.par_iter().map(|values| self.answer_for(values, everything)).collect();
            for result in results {
                answers.push(result?.0);
            }
        }
        Ok((answers, warnings))
    }

    pub fn combinations(&self) -> Result<Vec<Vec<String>>, Problem> {
        let each = self.varied.iter().map(|(name, text)| self.values(self.inputs, name, text));
        let all: Vec<Vec<String>> = each.collect::<Result<_, _>>()?;
        self.forbid_moving_ranges(&all)?;
        let mut combinations = vec![Vec::new()];
        for values in &all {
            if combinations.len() * values.len() > SWEEP_VALUES {
                let message =
                    format!("These values make too many combinations: the limit is {SWEEP_VALUES}");
                return Err(Diagnostic::error("bad-sweep", message).into());
            }
            let longer = combinations.iter().flat_map(|earlier| {
                values.iter().map(move |value| [&earlier[..], std::slice::from_ref(value)].concat())
            });
            combinations = longer.collect();
        }
        Ok(combinations)
    }

    pub fn values(&self, inputs: &Inputs, name: &str, text: &str) -> Result<Vec<String>, Problem> {
        sweep_values(self.rules, inputs, name, text)
            .map_err(|(files, diagnostics)| Problem { files, diagnostics })
    }

    /// Each range is stepped through once, so its ends must not move with another varied setting.
    fn forbid_moving_ranges(&self, all: &[Vec<String>]) -> Result<(), Problem> {
        let varied = || self.varied.iter().zip(all);
        for ((setting, _), own) in varied().filter(|((name, _), _)| self.rules.has_setting(name)) {
            for value in own.first().into_iter().chain(own.last()) {
                let mut inputs = self.inputs.clone();
                inputs.settings.push((setting.clone(), value.clone()));
                let moves = |((name, text), values): &(&(String, String), &Vec<String>)| {
                    name != setting
                        && self.values(&inputs, name, text).is_ok_and(|other| other != **values)
                };
                if let Some(((name, _), _)) = varied().find(moves) {
                    let message = format!(
                        "The values of `{name}` depend on `{setting}`, which is varied too"
                    );
                    return Err(Diagnostic::error("bad-sweep", message)
                        .help("Write its ends as numbers.")
                        .into());
                }
            }
        }
        Ok(())
    }

    pub fn answer_for(
        &self,
        values: &[String],
        everything: bool,
    ) -> Result<(Answer, Problem), Problem> {
        let mut inputs = self.inputs.clone();
        let mut choices = Vec::new();
        for ((name, _), value) in self.varied.iter().zip(values) {
            let list = if self.rules.has_setting(name) {
                &mut inputs.settings
            } else {
                &mut inputs.bindings
            };
            list.push((name.clone(), value.clone()));
            choices.push(format!("{name} = {value}"));
        }
        let answered =
            compile(self.rules, &inputs, Some(self.expression), everything).and_then(|compiled| {
                let answer = Answer {
                    values: values.to_vec(),
                    odds: solve::odds(&compiled, self.way)
                        .map_err(|problem| problem.with(&compiled.warnings))?,
                };
                Ok((answer, Problem { files: compiled.files, diagnostics: compiled.warnings }))
            });
        answered.map_err(|mut problem| {
            if let Some(first) = problem.diagnostics.first_mut()
                && !choices.is_empty()
            {
                first.notes.push(format!("This is with {}.", choices.join(", ")));
            }
            problem
        })
    }
}
