//! `diff`: what changed between two sets of rules, and which of a game's settings matter.

use enfilade_compiler::{Inputs, digest};
use enfilade_report::diff as report;
use enfilade_tasks::compare::{CheckedRules, ComparisonJob};
use enfilade_tasks::diff::ranking::{Ranking, odds_with, rank_settings};
use enfilade_tasks::diff::{Difference, Edition};
use enfilade_tasks::progress::Progress;
use enfilade_tasks::work::Diagnostics;

use super::arguments::{Diff, Format};
use super::output::{Output, store};
use super::waiting::showing;
use super::{inputs, tips, wrong_command_line};

pub fn diff(arguments: &Diff, output: &Output) -> Result<(), Diagnostics> {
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
    let job = ComparisonJob {
        sources: &crate::disk::Disk,
        expression: asked.map_or("", String::as_str),
        inputs: &inputs(settings, vary),
        varied: vary,
        options: method.options(),
        progress: &Progress::default(),
    };
    let names: Vec<&str> = [before].into_iter().chain(after).map(String::as_str).collect();
    let games = job.games(&names)?;
    output.warnings(games.iter().map(|game| &game.warnings));
    let [first, second] = &games[..] else {
        let ranking = showing(job.progress, || ranked(&job, &games[0]))?;
        return output.result(&match output.asked {
            Format::Json => report::ranking::json(&ranking),
            Format::Md => report::ranking::markdown(&ranking, tips::word),
            _ => report::ranking::text(&ranking, output.ink(), tips::word),
        });
    };
    let digests = [first, second].map(|game| digest(&game.rules, &Inputs::default()));
    let mut difference = Difference::between([0, 1].map(|at| Edition {
        name: names[at],
        rules: &games[at].rules,
        digest: &digests[at],
    }));
    if asked.is_some() {
        let (comparison, warnings) = showing(job.progress, || job.compare(&games, store()))?;
        output.warnings([&warnings]);
        difference.odds = Some(comparison);
    }
    output.result(&match output.asked {
        Format::Json => return output.long_result(|out| report::json(&difference, out)),
        Format::Md => report::markdown(&difference),
        _ => report::text(&difference, output.ink()),
    })
}

fn ranked(job: &ComparisonJob, game: &CheckedRules) -> Result<Ranking, Diagnostics> {
    let usual = odds_with(job, game, &game.inputs)?;
    if let Some((name, _)) = job.varied.iter().find(|(name, _)| !game.rules.has_setting(name)) {
        wrong_command_line(&format!(
            "with --rank, `--vary` gives the values to try for a setting, and `{name}` is not one"
        ));
    }
    rank_settings(job, game, usual, store())
}
