//! The same question, put to several rule sets.

mod comparison;
mod specimens;
mod tables;
mod units;

use enfilade_compiler::program::DECLINED;
use enfilade_compiler::{Inputs, Rules, Sources, load};
use enfilade_values::Types;
use rayon::prelude::*;

use crate::parallel::in_order;
use crate::progress::Progress;
use crate::solve::OddsOptions;
use crate::store::{Store, Stored};
use crate::sweep::{Sweep, WAVE};
use crate::work::{Compiled, Diagnostics, assumptions, compile};
pub use comparison::{Comparison, RulesetAnswers};
pub use tables::{Cell, Row, Table};
pub use units::{agree_on_stored_units, agree_on_units};

/// An expression to solve under several rule sets, and the values to vary in it.
pub struct ComparisonJob<'a> {
    pub sources: &'a (dyn Sources + Sync),
    pub expression: &'a str,
    /// Each setting goes to the rule sets that have it.
    pub inputs: &'a Inputs,
    pub varied: &'a [(String, String)],
    pub options: OddsOptions,
    pub progress: &'a Progress,
}

/// One rule set of a comparison, loaded and checked, with the settings that apply to it.
pub struct CheckedRules<'a> {
    pub name: &'a str,
    pub rules: Rules,
    pub inputs: Inputs,
    types: Types,
    pub warnings: Diagnostics,
}

impl ComparisonJob<'_> {
    /// Loads and checks each rule set.
    pub fn games<'a>(&self, names: &[&'a str]) -> Result<Vec<CheckedRules<'a>>, Diagnostics> {
        let all: Vec<Rules> = names.par_iter().map(|name| load(self.sources, Some(name))).collect();
        let is_unknown = |name: &str| !all.iter().any(|rules| rules.has_setting(name));
        let checked: Vec<_> = all
            .par_iter()
            .map(|rules| {
                let mut inputs = self.inputs.clone();
                inputs.settings.retain(|(name, _)| rules.has_setting(name) || is_unknown(name));
                compile(rules, &inputs, None, true).map(|compiled| (inputs, compiled))
            })
            .collect();
        let games = names.iter().zip(all).zip(checked).map(|((name, rules), checked)| {
            let (inputs, compiled) = checked?;
            let warnings = Diagnostics { files: compiled.files, diagnostics: compiled.warnings };
            Ok(CheckedRules {
                name,
                rules,
                inputs,
                types: compiled.program.types.clone(),
                warnings,
            })
        });
        games.collect()
    }

    pub fn sweep<'a>(
        &'a self,
        rules: &'a Rules,
        inputs: &'a Inputs,
        varied: &'a [(String, String)],
    ) -> Sweep<'a> {
        let Self { expression, options, progress, .. } = *self;
        Sweep { rules, inputs, expression, varied, options, progress }
    }

    /// Also gives the warnings that the expression itself raises.
    pub fn compare(
        &self,
        games: &[CheckedRules],
        store: Store,
    ) -> Result<(Comparison, Diagnostics), Diagnostics> {
        // With no rules loaded, the values stay in the units that they were typed in.
        let combinations = self
            .sweep(&load(self.sources, None), &Inputs::default(), self.varied)
            .combinations()
            .or_else(|_| {
                self.sweep(&games[0].rules, &games[0].inputs, self.varied).combinations()
            })?;
        let mut rulesets = Vec::new();
        let mut warnings = Diagnostics::default();
        self.progress.answers.expect((games.len() * combinations.len()) as u64);
        for game in games {
            let answers = self.answers(game, games, &combinations, &store, &mut warnings).map_err(
                |mut problem| {
                    problem.diagnostics.iter_mut().take(1).for_each(|first| {
                        first.notes.push(format!("This is under `{}`.", game.name).into())
                    });
                    problem
                },
            )?;
            rulesets.push(RulesetAnswers {
                name: game.name.to_owned(),
                title: title(game, games),
                assumptions: assumptions(&game.rules),
                answers,
            });
        }
        let all = games.iter().zip(&mut rulesets).flat_map(|(game, ruleset)| {
            ruleset.answers.iter_mut().flatten().map(move |odds| (game, odds))
        });
        agree_on_stored_units(all.collect(), &store)?;
        let varied = self.varied.iter().map(|(name, _)| name.clone()).collect();
        Ok((
            Comparison::new(self.expression, varied, combinations, rulesets, store)
                .map_err(|error| *error)?,
            warnings,
        ))
    }

    fn answers(
        &self,
        game: &CheckedRules,
        all: &[CheckedRules],
        combinations: &[Vec<String>],
        store: &Store,
        warnings: &mut Diagnostics,
    ) -> Result<Vec<Result<Stored, String>>, Diagnostics> {
        // A setting that only a house rule has can be varied against a base game that lacks it.
        let is_heeded = |name: &str| {
            game.rules.has_setting(name)
                || self.expression.contains(name)
                || !all.iter().any(|other| other.rules.has_setting(name))
        };
        let heeded: Vec<usize> =
            (0..self.varied.len()).filter(|&at| is_heeded(&self.varied[at].0)).collect();
        let varied: Vec<_> = heeded.iter().map(|&at| self.varied[at].clone()).collect();
        let sweep = self.sweep(&game.rules, &game.inputs, &varied);
        let mut answers = Vec::new();
        let everything = varied.iter().any(|(name, _)| game.rules.has_setting(name));
        let ask = |number: u64| {
            let all = &combinations[number as usize];
            let values: Vec<_> = heeded.iter().map(|&at| all[at].clone()).collect();
            let compiled = sweep.compile_for(&values, everything)?;
            let odds = match sweep.solve_for(&values, &compiled) {
                Ok(odds) => store.put(odds).map_err(Store::failure)?,
                Err(problem) => {
                    match problem.diagnostics.first().filter(|it| it.code == DECLINED) {
                        Some(declined) => {
                            return Ok((Err(declined.message.clone()), Diagnostics::default()));
                        }
                        None => return Err(problem),
                    }
                }
            };
            let Compiled { files, warnings: mut diagnostics, .. } = compiled;
            diagnostics.retain(|warning| !game.warnings.diagnostics.contains(warning));
            let found = (!diagnostics.is_empty()).then_some(Diagnostics { files, diagnostics });
            Ok((Ok(odds), found.unwrap_or_default()))
        };
        in_order(combinations.len() as u64, WAVE, ask, |(answer, found)| {
            if warnings.diagnostics.is_empty() {
                *warnings = found;
            }
            answers.push(answer);
            Ok(())
        })?;
        Ok(answers)
    }
}

/// The title of its last file, unless another of them has the same.
fn title(game: &CheckedRules, all: &[CheckedRules]) -> String {
    let own =
        |game: &CheckedRules| game.rules.header().and_then(|header| header.about.title.clone());
    let is_alone = all.iter().filter(|other| own(other) == own(game)).count() == 1;
    own(game).filter(|_| is_alone).unwrap_or_else(|| game.name.to_owned())
}
