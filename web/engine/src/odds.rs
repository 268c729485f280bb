//! The odds of an expression, beside those of the base game; and one roll of it.

use enfilade_compiler::{Inputs, Rules, load};
use enfilade_grammar::tree::FileKind;
use enfilade_report::battle::prompt::faces;
use enfilade_report::odds::Bars;
use enfilade_report::roll::{Roll, account};
use enfilade_report::{Format, Ink};
use enfilade_tasks::compare::{Asking, Game, agree_on_units};
use enfilade_tasks::progress::Progress;
use enfilade_tasks::solve::{self, Way};
use enfilade_tasks::work::{Faces, Problem, assumptions, compile};
use serde::Deserialize;
use serde_json::json;

use crate::shelf::Shelf;
use crate::{Answer, seed, told};

#[derive(Deserialize)]
pub struct Query {
    rules: Option<String>,
    expression: String,
    seed: String,
    /// Faces to use, as they were typed.
    #[serde(default)]
    dice: String,
}

pub fn odds(shelf: &Shelf, query: Query) -> Answer {
    let (way, progress) =
        (Way { seed: seed(&query.seed)?, ..Way::default() }, &Progress::default());
    let (expression, inputs) = (&*query.expression, &Inputs::default());
    let solve = |rules: &Rules| {
        let compiled = compile(rules, inputs, Some(expression), false)?;
        Ok::<_, Problem>((solve::odds(&compiled, way, progress)?, compiled))
    };
    let Some(name) = query.rules.as_deref() else {
        let rules = load(shelf, None);
        let (odds, compiled) = solve(&rules)?;
        let warnings = told(&Problem { files: compiled.files, diagnostics: compiled.warnings });
        let chart = Bars::of(&[(&odds, &assumptions(&rules))]);
        return Ok(json!({ "chart": chart, "titles": [""], "warnings": warnings, "aside": null }));
    };
    let asking = Asking { sources: shelf, expression, inputs, varied: &[], way, progress };
    let mut games = asking.games(&[name])?;
    let (odds, compiled) = solve(&games[0].rules)?;
    let (mut all, mut aside) = (vec![odds], None);
    let base = base_of(&games[0].rules);
    if let Some(base) = &base {
        let solved = asking.games(&[base]).and_then(|game| Ok((solve(&game[0].rules)?.0, game)));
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
    let titles: Vec<&str> = games.iter().map(title).collect();
    let mut diagnostics = compiled.warnings;
    diagnostics.retain(|warning| !games[0].warnings.diagnostics.contains(warning));
    let warnings = told(&Problem { files: compiled.files, diagnostics });
    Ok(
        json!({ "chart": Bars::of(&series), "titles": titles, "warnings": warnings, "aside": aside }),
    )
}

fn title<'a>(game: &'a Game) -> &'a str {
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

pub fn roll(shelf: &Shelf, query: Query) -> Answer {
    let rules = load(shelf, query.rules.as_deref());
    let compiled = compile(&rules, &Inputs::default(), Some(&query.expression), true)?;
    let (given, seed) = (faces(&query.dice), seed(&query.seed)?);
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
            return Ok(json!({ "value": null, "account": so_far + &told(problem) }));
        }
    };
    let roll = Roll {
        value,
        seed: None,
        is_seed_fresh: false,
        trace: &rolled.trace,
        assumptions: &assumptions(&rules),
        assumed: &rolled.assumed,
    };
    Ok(json!({ "value": value.to_string(), "account": roll.write(Format::Text(Ink::Plain)) }))
}
