//! The same question, put to several rule sets.

use enfilade_compiler::program::DECLINED;
use enfilade_compiler::{Inputs, Rules, Sources, load};
use enfilade_report::compare::{Comparison, Entrant};
use enfilade_report::odds::{Store, Stored};
use enfilade_runtime::odds::Odds;
use enfilade_stdlib::Types;
use indexmap::IndexMap;
use rayon::prelude::*;

use crate::parallel::in_order;
use crate::progress::Progress;
use crate::solve::Way;
use crate::sweep::{Question, WAVE};
use crate::work::{Compiled, Problem, assumptions, compile};

pub struct Asking<'a> {
    pub sources: &'a (dyn Sources + Sync),
    pub expression: &'a str,
    /// Each setting goes to the rule sets that have it.
    pub inputs: &'a Inputs,
    pub varied: &'a [(String, String)],
    pub way: Way,
    pub progress: &'a Progress,
}

pub struct Game<'a> {
    pub name: &'a str,
    pub rules: Rules,
    pub inputs: Inputs,
    types: Types,
    pub warnings: Problem,
}

impl Asking<'_> {
    /// Loads and checks each rule set.
    pub fn games<'a>(&self, names: &[&'a str]) -> Result<Vec<Game<'a>>, Problem> {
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
            let warnings = Problem { files: compiled.files, diagnostics: compiled.warnings };
            Ok(Game { name, rules, inputs, types: compiled.program.types, warnings })
        });
        games.collect()
    }

    pub fn question<'a>(
        &'a self,
        rules: &'a Rules,
        inputs: &'a Inputs,
        varied: &'a [(String, String)],
    ) -> Question<'a> {
        let Self { expression, way, progress, .. } = *self;
        Question { rules, inputs, expression, varied, way, progress }
    }

    /// Also gives the warnings that the expression itself raises.
    pub fn compare(&self, games: &[Game], store: Store) -> Result<(Comparison, Problem), Problem> {
        // With no rules loaded, the values stay in the units that they were typed in.
        let combinations = self
            .question(&load(self.sources, None), &Inputs::default(), self.varied)
            .combinations()
            .or_else(|_| {
                self.question(&games[0].rules, &games[0].inputs, self.varied).combinations()
            })?;
        let (mut entrants, mut warnings) = (Vec::new(), Problem::default());
        self.progress.answers.expect((games.len() * combinations.len()) as u64);
        for game in games {
            let answers = self.answers(game, games, &combinations, &store, &mut warnings).map_err(
                |mut problem| {
                    problem.diagnostics.iter_mut().take(1).for_each(|first| {
                        first.notes.push(format!("This is under `{}`.", game.name))
                    });
                    problem
                },
            )?;
            entrants.push(Entrant {
                name: game.name.to_owned(),
                title: title(game, games),
                assumptions: assumptions(&game.rules),
                answers,
            });
        }
        let all = games.iter().zip(&mut entrants).flat_map(|(game, entrant)| {
            entrant.answers.iter_mut().flatten().map(move |odds| (game, odds))
        });
        agree_on_stored_units(all.collect(), &store)?;
        let varied = self.varied.iter().map(|(name, _)| name.clone()).collect();
        Ok((
            Comparison::new(self.expression, varied, combinations, entrants, store)
                .map_err(|error| *error)?,
            warnings,
        ))
    }

    fn answers(
        &self,
        game: &Game,
        all: &[Game],
        combinations: &[Vec<String>],
        store: &Store,
        warnings: &mut Problem,
    ) -> Result<Vec<Result<Stored, String>>, Problem> {
        // A setting that only a house rule has can be varied against a base game that lacks it.
        let is_heeded = |name: &str| {
            game.rules.has_setting(name)
                || self.expression.contains(name)
                || !all.iter().any(|other| other.rules.has_setting(name))
        };
        let heeded: Vec<usize> =
            (0..self.varied.len()).filter(|&at| is_heeded(&self.varied[at].0)).collect();
        let varied: Vec<_> = heeded.iter().map(|&at| self.varied[at].clone()).collect();
        let (question, mut answers) =
            (self.question(&game.rules, &game.inputs, &varied), Vec::new());
        let everything = varied.iter().any(|(name, _)| game.rules.has_setting(name));
        let ask = |number: u64| {
            let all = &combinations[number as usize];
            let values: Vec<_> = heeded.iter().map(|&at| all[at].clone()).collect();
            let compiled = question.compile_for(&values, everything)?;
            let odds = match question.solve_for(&values, &compiled) {
                Ok(odds) => store.put(odds).map_err(Store::failure)?,
                Err(problem) => {
                    match problem.diagnostics.first().filter(|it| it.code == DECLINED) {
                        Some(declined) => {
                            return Ok((Err(declined.message.clone()), Problem::default()));
                        }
                        None => return Err(problem),
                    }
                }
            };
            let Compiled { files, warnings: mut diagnostics, .. } = compiled;
            diagnostics.retain(|warning| !game.warnings.diagnostics.contains(warning));
            let found = (!diagnostics.is_empty()).then_some(Problem { files, diagnostics });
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
fn title(game: &Game, all: &[Game]) -> String {
    let own = |game: &Game| game.rules.header().and_then(|header| header.about.title.clone());
    let is_alone = all.iter().filter(|other| own(other) == own(game)).count() == 1;
    own(game).filter(|_| is_alone).unwrap_or_else(|| game.name.to_owned())
}

/// One game may answer in feet and another in yards. Each kind of measure goes into the unit that
/// most answers are in.
pub fn agree_on_units(all: Vec<(&Game, &mut Odds)>) {
    let mut votes = Votes::default();
    all.iter().for_each(|(game, odds)| votes.cast(game, odds));
    all.into_iter().for_each(|(game, odds)| votes.enforce(game, odds));
}

/// As [`agree_on_units`], with only one set of odds in memory at a time.
pub fn agree_on_stored_units(all: Vec<(&Game, &mut Stored)>, store: &Store) -> Result<(), Problem> {
    let mut votes = Votes::default();
    for (game, stored) in &all {
        votes.cast(game, &*store.get(stored).map_err(Store::failure)?);
    }
    for (game, stored) in all.into_iter().filter(|_| !votes.0.is_empty()) {
        store.change(stored, |odds| votes.enforce(game, odds)).map_err(Store::failure)?;
    }
    Ok(())
}

/// For each kind of measure and each of its units, how many answers are in that unit.
#[derive(Default)]
struct Votes(IndexMap<(String, String), usize>);

impl Votes {
    fn cast(&mut self, game: &Game, odds: &Odds) {
        let Some((value, _)) = odds.outcomes.last() else { return };
        game.types.change_units(&mut value.clone(), |measure, unit| {
            *self.0.entry((measure.to_owned(), unit.to_owned())).or_default() += 1;
            None
        });
    }

    /// A tie goes to the unit that came up first.
    fn enforce(&self, game: &Game, odds: &mut Odds) {
        for (value, _) in &mut odds.outcomes {
            game.types.change_units(value, |measure, _| {
                let units = self.0.iter().filter(|((kind, _), _)| kind == measure);
                units.rev().max_by_key(|(_, votes)| **votes).map(|((_, unit), _)| unit.clone())
            });
        }
    }
}
