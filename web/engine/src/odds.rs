//! The odds of an expression, beside those of the base game; and one roll of it.

use enfilade_compiler::{Inputs, Rules, load};
use enfilade_grammar::tree::FileKind;
use enfilade_report::battle::prompt::faces;
use enfilade_report::odds::Bars;
use enfilade_report::roll::{Roll, account};
use enfilade_report::{Format, Ink};
use enfilade_tasks::compare::{CheckedRules, ComparisonJob, agree_on_units};
use enfilade_tasks::progress::Progress;
use enfilade_tasks::solve::{self, OddsOptions};
use enfilade_tasks::work::{Diagnostics, Faces, assumptions, compile};
use serde::{Deserialize, Serialize};

use crate::errors::error_text;
use crate::files::UserFiles;
use crate::seed::parse_seed;

/// A request for the odds of an expression.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OddsRequest {
    /// The name that the rules are loaded by; with none, they are the library.
    rules: Option<String>,
    expression: String,
    /// The seed for an estimate, should exact odds be out of reach.
    seed: String,
}

/// The odds of an expression and, if the rules are a variant, its odds in their base game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Odds {
    chart: Bars,
    /// The title of the rules of each series in the chart.
    titles: Vec<String>,
    warnings: String,
    /// Why the base game has no odds to show.
    aside: Option<String>,
}

pub fn odds(user_files: &UserFiles, query: OddsRequest) -> Result<Odds, Diagnostics> {
    let options = OddsOptions { seed: parse_seed(&query.seed)?, ..OddsOptions::default() };
    let progress = &Progress::default();
    let expression = &*query.expression;
    let inputs = &Inputs::default();
    let solve = |rules: &Rules| {
        let compiled = compile(rules, inputs, Some(expression), false)?;
        Ok::<_, Diagnostics>((solve::odds(&compiled, options, progress)?, compiled))
    };
    let Some(name) = query.rules.as_deref() else {
        let rules = load(user_files, None);
        let (odds, compiled) = solve(&rules)?;
        let warnings =
            error_text(&Diagnostics { files: compiled.files, diagnostics: compiled.warnings });
        let chart = Bars::of(&[(&odds, &assumptions(&rules))]);
        return Ok(Odds { chart, titles: vec![String::new()], warnings, aside: None });
    };
    let job =
        ComparisonJob { sources: user_files, expression, inputs, varied: &[], options, progress };
    let mut games = job.games(&[name])?;
    let (odds, compiled) = solve(&games[0].rules)?;
    let mut all = vec![odds];
    let mut aside = None;
    let base = base_of(&games[0].rules);
    if let Some(base) = &base {
        let solved = job.games(&[base]).and_then(|game| Ok((solve(&game[0].rules)?.0, game)));
        match solved {
            Ok((odds, game)) => {
                all.push(odds);
                games.extend(game);
            }
            Err(problem) => aside = problem.diagnostics.first().map(|it| it.message.clone()),
        }
    }
    agree_on_units(games.iter().zip(&mut all).collect());
    let assumed: Vec<_> = games.iter().map(|game| assumptions(&game.rules)).collect();
    let series: Vec<_> = all.iter().zip(&assumed).map(|(odds, it)| (odds, &it[..])).collect();
    let titles = games.iter().map(|game| title(game).to_owned()).collect();
    let mut diagnostics = compiled.warnings;
    diagnostics.retain(|warning| !games[0].warnings.diagnostics.contains(warning));
    let warnings = error_text(&Diagnostics { files: compiled.files, diagnostics });
    Ok(Odds { chart: Bars::of(&series), titles, warnings, aside })
}

fn title<'a>(game: &'a CheckedRules) -> &'a str {
    let title = game.rules.header().and_then(|header| header.about.title.as_deref());
    title.filter(|_| !game.name.contains('+')).unwrap_or(game.name)
}

/// What a variant is of, as it would be named to be loaded.
fn base_of(rules: &Rules) -> Option<String> {
    let header =
        rules.header().filter(|it| matches!(it.kind, FileKind::Variant | FileKind::Errata))?;
    let names = header.bases.iter().map(|base| base.name.text.as_str());
    Some(names.collect::<Vec<_>>().join("+"))
}

/// A request to roll an expression once.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RollRequest {
    /// The name that the rules are loaded by; with none, they are the library.
    rules: Option<String>,
    expression: String,
    seed: String,
    /// The faces to use, as they were typed; with none, the seed rolls the dice.
    dice: String,
}

/// What one roll came to, and how.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RollResult {
    /// The result, unless an error stopped the roll.
    value: Option<String>,
    /// Each step of the roll, and then its result or the error.
    account: String,
}

pub fn roll(user_files: &UserFiles, query: RollRequest) -> Result<RollResult, Diagnostics> {
    let rules = load(user_files, query.rules.as_deref());
    let compiled = compile(&rules, &Inputs::default(), Some(&query.expression), true)?;
    let given = faces(&query.dice);
    let seed = parse_seed(&query.seed)?;
    let rolled =
        compiled.roll(if given.is_empty() { Faces::Seed(seed) } else { Faces::Given(&given) });
    let value = match &rolled.value {
        Ok(value) => value,
        Err(problem) => {
            let so_far = if rolled.trace.left_out == 0 {
                account(&rolled.trace, Ink::Plain)
            } else {
                String::new()
            };
            return Ok(RollResult { value: None, account: so_far + &error_text(problem) });
        }
    };
    let roll = Roll {
        value,
        seed: None,
        is_seed_fresh: false,
        trace: &rolled.trace,
        assumptions: &assumptions(&rules),
        assumed: &rolled.assumed,
        wording: crate::tips::word,
    };
    Ok(RollResult { value: Some(value.to_string()), account: roll.write(Format::Text(Ink::Plain)) })
}
