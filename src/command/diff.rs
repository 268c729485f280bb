//! `diff`: what changed between two sets of rules, and which of a game's settings matter.

use clap::Args;
use enfilade_compiler::digest::Digest;
use enfilade_compiler::{Inputs, digest};
use enfilade_report::diff::ranking::{Effect, Ranking, Trial, alternatives};
use enfilade_report::diff::{Difference, Edition};
use enfilade_report::odds::Store;
use enfilade_tasks::compare::{Asking, Game, agree_on_stored_units};
use enfilade_tasks::progress::Progress;
use enfilade_tasks::sweep::Question;
use enfilade_tasks::work::Problem;
use rayon::prelude::*;

use super::arguments::{Format, Settings, expression, name_and_value};
use super::compare::Method;
use super::output::{Output, store};
use super::waiting::showing;
use super::{inputs, wrong_command_line};

#[derive(Args)]
pub struct Diff {
    /// The rules before: a file or a bundled name; A+B stacks variant B on A
    #[arg(value_name = "A")]
    before: String,

    /// The rules after
    #[arg(value_name = "B", required_unless_present = "rank")]
    after: Option<String>,

    /// Also give the odds of this, before and after
    #[arg(value_name = "EXPR", allow_hyphen_values = true, value_parser = expression)]
    expression: Option<String>,

    /// Rank the settings of A by how far each moves the odds of this
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "after")]
    rank: Option<String>,

    /// Try each value for a name in EXPR or a setting; with --rank, the values to try for a setting
    #[arg(long, value_name = "NAME=VALUES", value_parser = name_and_value)]
    vary: Vec<(String, String)>,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    method: Method,
}

pub fn diff(arguments: &Diff, output: &Output) -> Result<(), Problem> {
    let Diff { before, after, expression, rank, vary, settings, method } = arguments;
    let asked = expression.as_ref().or(rank.as_ref());
    if asked.is_none() && !(vary.is_empty() && settings.set.is_empty()) {
        wrong_command_line(
            "`--vary` and `--set` are for the odds, so give an expression after the two rules",
        );
    }
    if vary.len() > 2 && rank.is_none() {
        wrong_command_line("`diff` can vary one name or two");
    }
    let asking = Asking {
        sources: &crate::disk::Disk,
        expression: asked.map_or("", String::as_str),
        inputs: &inputs(settings, vary),
        varied: vary,
        way: method.way(),
        progress: &Progress::default(),
    };
    let names: Vec<&str> = [before].into_iter().chain(after).map(String::as_str).collect();
    let games = asking.games(&names)?;
    output.warnings(games.iter().map(|game| &game.warnings));
    let [first, second] = &games[..] else {
        let ranking = showing(asking.progress, || rank_settings(&asking, &games[0]))?;
        return output.result(&match output.asked {
            Format::Json => ranking.json(),
            Format::Md => ranking.markdown(),
            _ => ranking.text(output.ink()),
        });
    };
    let digests = [first, second].map(|game| digest(&game.rules, &Inputs::default()));
    let mut difference = Difference::between([0, 1].map(|at| Edition {
        name: names[at],
        rules: &games[at].rules,
        digest: &digests[at],
    }));
    if asked.is_some() {
        let (comparison, warnings) = showing(asking.progress, || asking.compare(&games, store()))?;
        output.warnings([&warnings]);
        difference.odds = Some(comparison);
    }
    output.result(&match output.asked {
        Format::Json => return output.long_result(|out| difference.json(out)),
        Format::Md => difference.markdown(),
        _ => difference.text(output.ink()),
    })
}

/// Each setting, with the values to try for it.
fn plan(
    asking: &Asking,
    game: &Game,
    digest: &Digest,
) -> Result<Vec<(String, Vec<String>)>, Problem> {
    if let Some((name, _)) = asking.varied.iter().find(|(name, _)| !game.rules.has_setting(name)) {
        wrong_command_line(&format!(
            "with --rank, `--vary` gives the values to try for a setting, and `{name}` is not one"
        ));
    }
    let each = digest.settings.iter().map(|(name, setting)| {
        let given = asking.varied.iter().find(|(varied, _)| varied == name);
        let values = given.map(|(_, text)| {
            asking.question(&game.rules, &game.inputs, &[]).values(&game.inputs, name, text)
        });
        Ok((name.clone(), values.transpose()?.unwrap_or_else(|| alternatives(digest, setting))))
    });
    each.collect()
}

fn rank_settings(asking: &Asking, game: &Game) -> Result<Ranking, Problem> {
    let odds_with = |inputs: &Inputs| {
        let question = Question { inputs, ..asking.question(&game.rules, &game.inputs, &[]) };
        question.solve_for(&[], &question.compile_for(&[], false)?)
    };
    let (store, digest) = (store(), digest(&game.rules, &game.inputs));
    let mut usual = store.put(odds_with(&game.inputs)?).map_err(Store::failure)?;
    let plan = plan(asking, game, &digest)?;
    let changes: Vec<(&String, &String)> = plan
        .iter()
        .flat_map(|(name, values)| values.iter().map(move |value| (name, value)))
        .collect();
    asking.progress.answers.expect(1 + changes.len() as u64);
    let answers = changes.par_iter().map(|&(name, value)| {
        let mut inputs = game.inputs.clone();
        // The value that is tried stands beside the one that the setting has after every variant.
        inputs.final_settings.push((name.clone(), value.clone()));
        match odds_with(&inputs) {
            Ok(odds) => store.put(odds).map(Ok),
            Err(Problem { diagnostics, .. }) => {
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
        let (values, is_assumed) = ([own, value.clone()], setting.is_assumed);
        trials.push(Trial { setting: name.clone(), values, is_assumed, effect });
    }
    let untried =
        plan.iter().filter(|(_, values)| values.is_empty()).map(|(name, _)| name.clone()).collect();
    Ok(Ranking {
        expression: asking.expression.to_owned(),
        rules: game.name.to_owned(),
        usual,
        trials,
        untried,
    })
}
