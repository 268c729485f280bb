//! The charts of best choices that go with odds under best play.

use std::io::{self, Write};

use enfilade_grammar::join_words;
use enfilade_runtime::odds::{BestPlay, ChoiceChart, ChoiceRow, Odds};
use enfilade_values::Value;
use serde_json::{Value as Json, json};

use super::Answers;
use crate::Ink;
use crate::data::json_from_text;
use crate::layout::{Align, Column, FAINT, STRONG, counted, table};

const ROWS_SHOWN: usize = 40;
const ANSWERS_SHOWN: usize = 4;

/// What the sides chose for, if these are odds under best play.
pub fn aims(odds: &Odds) -> Option<String> {
    let best = odds.best.as_ref()?;
    let is_a_question = odds.outcomes.iter().all(|(value, _)| matches!(value, Value::Bool(_)));
    let aim = match is_a_question {
        _ if odds.outcomes.is_empty() => "result",
        true => "chance of true",
        false => "mean",
    };
    Some(format!(
        "{} chooses for the highest {aim}, and any other side for the lowest.",
        best.side.title
    ))
}

pub fn write(all: &Answers, ink: Ink, out: &mut dyn Write) -> io::Result<()> {
    for (at, odds) in all.bases().enumerate() {
        let varied = all.varied.iter().zip(all.answers.values(at));
        let varied: String = varied.map(|(name, value)| format!(", {name} = {value}")).collect();
        for chart in odds.best.iter().flat_map(|best| &best.charts) {
            let name = chart.title.as_ref().unwrap_or(&chart.decision);
            let heading = format!("Best choices for {}: {name}{varied}", chart.side.title);
            write!(out, "\n{}\n{}", ink.paint(STRONG, &heading), text(chart, ink))?;
        }
    }
    Ok(())
}

fn text(chart: &ChoiceChart, ink: Ink) -> String {
    let rows = &chart.rows[..chart.rows.len().min(ROWS_SHOWN)];
    let input = |(at, name): (usize, &String)| {
        Column::new(name, Align::Left, rows.iter().map(|row| row.inputs[at].clone()))
    };
    let mut columns = Vec::from_iter(chart.inputs.iter().enumerate().map(input));
    columns.push(Column::new("choose", Align::Left, rows.iter().map(answer)));
    let more = chart.rows.len() - rows.len() + chart.left_out;
    let notes = [
        (more > 0).then(|| format!("There are {}, which JSON gives.", counted(more, "more row"))),
        rows.iter().any(|row| row.answers.len() > 1).then(|| {
            "Where it depends, give the decision more inputs, such as the score, to see on what.".to_owned()
        }),
        chart.takes_a_point.then(|| "Only the listed options were tried, and no other point.".to_owned()),
    ];
    notes
        .into_iter()
        .flatten()
        .fold(table(&columns, ink), |text, note| text + &ink.paint(FAINT, &note) + "\n")
}

fn answer(row: &ChoiceRow) -> String {
    match &row.answers[..] {
        [] => "anything".to_owned(),
        [only] => only.clone(),
        several if several.len() > ANSWERS_SHOWN => "it depends".to_owned(),
        several => {
            let bracketed =
                |it: &String| if it.contains(',') { format!("({it})") } else { it.clone() };
            format!("it depends: {}", join_words(several.iter().map(bracketed), "or"))
        }
    }
}

pub fn json(best: &BestPlay) -> Json {
    let chart = |chart: &ChoiceChart| {
        let row = |row: &ChoiceRow| {
            let inputs =
                chart.inputs.iter().cloned().zip(row.inputs.iter().map(|it| json_from_text(it)));
            json!({ "inputs": inputs.collect::<Json>(), "choose": row.answers })
        };
        json!({
            "decision": chart.decision,
            "side": chart.side.name,
            "rows": chart.rows.iter().map(row).collect::<Json>(),
            "left_out": chart.left_out,
        })
    };
    json!({ "side": best.side.name, "choices": best.charts.iter().map(chart).collect::<Json>() })
}
