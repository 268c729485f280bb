//! A ranking of settings as text, Markdown or JSON.

use enfilade_grammar::{Tip, Wording, join_words};
use enfilade_tasks::diff::ranking::{NOTHING, Ranking, Shift, Trial, figure, is_a_question};
use enfilade_values::Value;
use serde_json::json;

use crate::data::{self, json_from_text};
use crate::layout::{Align, Column, FAINT, STRONG, decimal, paragraph, table};
use crate::odds::percent;
use crate::{Ink, markdown, plain};

fn shown(ranking: &Ranking, amount: f64) -> String {
    match ranking.usual.unit() {
        _ if is_a_question(&ranking.usual) => format!("{:.2}%", amount * 100.0),
        Some(unit) => Value::with_unit(decimal(amount), unit),
        None => decimal(amount),
    }
}

fn figure_name(ranking: &Ranking) -> &'static str {
    if is_a_question(&ranking.usual) { "chance" } else { "mean" }
}

fn headings_and_rows(ranking: &Ranking) -> (Vec<(String, Align)>, Vec<Vec<String>>) {
    let has_figure = figure(&ranking.usual).is_some();
    let figures =
        [figure_name(ranking), "change"].into_iter().filter(|_| has_figure).chain(["odds moved"]);
    let headings = ["setting", "is", "if it were"]
        .map(|heading| (heading, Align::Left))
        .into_iter()
        .chain(figures.map(|heading| (heading, Align::Right)));
    let row = |shift: &Shift| {
        let Trial { setting, values, is_assumed, .. } = shift.trial;
        let signed = |change: f64| {
            format!("{}{}", if change > 0.0 { "+" } else { "" }, shown(ranking, change))
        };
        let figures = [shift.figure.map(|figure| shown(ranking, figure)), shift.change.map(signed)]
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
        ranking.shifts().iter().map(row).collect(),
    )
}

fn opening(ranking: &Ranking) -> Option<String> {
    figure(&ranking.usual).map(|usual| {
        format!("As the rules stand, the {} is {}.", figure_name(ranking), shown(ranking, usual))
    })
}

fn notes(ranking: &Ranking, wording: Wording) -> Vec<String> {
    let shifts = ranking.shifts();
    let tried =
        ranking.trials.iter().filter(|trial| trial.effect.is_ok()).map(|trial| &trial.setting);
    let idle: indexmap::IndexSet<&String> =
        tried.filter(|&name| shifts.iter().all(|shift| shift.trial.setting != *name)).collect();
    let refused = ranking.trials.iter().filter_map(|trial| {
        Some(format!(
            "With {} = {} there is no answer. {}.",
            trial.setting,
            trial.values[1],
            trial.effect.as_ref().err()?.trim_end_matches('.')
        ))
    });
    let sampled = ranking.sample().map(|(rolls, seed)| {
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
        list(
            wording(&Tip::VarySettings).as_deref().unwrap_or("Not tried"),
            ranking.untried.clone(),
        ),
    ];
    lists.into_iter().flatten().chain(refused).chain(sampled).collect()
}

pub fn text(ranking: &Ranking, ink: Ink, wording: Wording) -> String {
    let (headings, rows) = headings_and_rows(ranking);
    let columns = headings.iter().enumerate().map(|(at, (heading, align))| {
        Column::new(heading, *align, rows.iter().map(|row| row[at].clone()))
    });
    let sizes: Vec<f64> = ranking.shifts().iter().map(|shift| shift.size).collect();
    let columns: Vec<Column> = columns
        .chain([Column::bars_to_scale(&sizes, sizes.first().copied().unwrap_or(0.0), 16)])
        .collect();
    let mut text = format!(
        "{}{}\n",
        ink.paint(STRONG, ranking.expression.trim()),
        ink.paint(FAINT, &format!("  under {}", ranking.rules))
    );
    text.extend(opening(ranking).map(|line| plain(&line) + "\n"));
    text +=
        &if rows.is_empty() { "\n".to_owned() } else { format!("\n{}\n", table(&columns, ink)) };
    for note in notes(ranking, wording) {
        text.extend(paragraph(&note, 90).into_iter().map(|line| line + "\n"));
    }
    text
}

pub fn markdown(ranking: &Ranking, wording: Wording) -> String {
    let (headings, rows) = headings_and_rows(ranking);
    let paragraph = |text: String| format!("\n{}\n", markdown::escaped(&text));
    let heading = format!(
        "# {}\n",
        markdown::escaped(&format!("{}, under {}", ranking.expression.trim(), ranking.rules))
    );
    let parts = [heading]
        .into_iter()
        .chain(opening(ranking).map(paragraph))
        .chain([format!("\n{}", markdown::table(&headings, rows))]);
    parts.chain(notes(ranking, wording).into_iter().map(paragraph)).collect()
}

pub fn json(ranking: &Ranking) -> String {
    let shifts = ranking.shifts();
    let name = figure_name(ranking);
    let entry = |trial: &Trial| {
        json!({
            "setting": trial.setting,
            "value": json_from_text(&trial.values[0]),
            "tried": json_from_text(&trial.values[1]),
            "assumed": trial.is_assumed,
        })
    };
    let ranked = shifts.iter().map(|shift| {
        let mut entry = entry(shift.trial);
        entry[name] = json!(shift.figure);
        entry["change"] = json!(shift.change);
        entry["moved"] = json!(shift.moved);
        entry
    });
    let others = ranking
        .trials
        .iter()
        .filter(|trial| shifts.iter().all(|shift| !std::ptr::eq(shift.trial, *trial)))
        .map(|trial| {
            let mut entry = entry(trial);
            entry["refused"] = json!(trial.effect.as_ref().err());
            entry
        });
    let (samples, seed) = ranking.sample().unzip();
    data::json(&json!({
        "rules": ranking.rules,
        "samples": samples,
        "seed": seed,
        name: figure(&ranking.usual),
        "unit": ranking.usual.unit(),
        "ranking": ranked.collect::<Vec<_>>(),
        "others": others.collect::<Vec<_>>(),
        "untried": ranking.untried,
    }))
}
