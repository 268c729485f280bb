//! A search for a fair value.

use enfilade_play::playtest::fairness::{Fairest, Trend};
use enfilade_tasks::playtest::fair::{Balance, Results};
use serde_json::{Value as Json, json};

use super::chart::{Chart, Series};
use super::data::{estimate, numbers, varied};
use super::document::{Block, Document, Table};
use super::figures::{self, chance_range, percent};
use super::games;
use crate::battle::words;
use crate::data::{self, json_from_text};
use crate::layout::figure;

fn battles(balance: &Balance) -> u64 {
    balance.tried.values().map(|results| results.battles).sum()
}

pub fn document(balance: &Balance) -> Document {
    let Balance { outline, name, values, tried, .. } = balance;
    let rows = tried.iter().map(|(&value, Results { battles, counts })| {
        [values[value].clone(), figure(*battles as f64, 0)]
            .into_iter()
            .chain(figures::result_cells(counts))
            .collect()
    });
    let headings = [name.clone(), "battles".to_owned()]
        .into_iter()
        .chain(figures::result_headings(outline))
        .collect();
    let mut blocks = verdict(balance);
    blocks.push(Block::Table(Table { headings, labels: 1, rows: rows.collect() }));
    blocks.extend(
        balance
            .was_stopped
            .then(|| Block::Paragraph("The search was stopped before its end.".to_owned())),
    );
    blocks.extend(balance.translation.iter().flat_map(|it| games::of_translation(it, None)));
    let counts = Vec::from_iter(tried.values().map(|results| results.counts.clone()));
    let what = format!(
        "{} with {name} from {} to {},",
        figures::battles(battles(balance)),
        values[0],
        values[values.len() - 1]
    );
    Document {
        title: balance.title.clone(),
        terms: figures::terms(&what, &balance.setup, outline),
        blocks,
        chart: Chart {
            title: format!("{}: the chance of winning", balance.title.name),
            across: name.clone(),
            labels: tried.keys().map(|&value| values[value].clone()).collect(),
            series: Series::of_results(outline, &counts),
        },
    }
}

fn verdict(balance: &Balance) -> Vec<Block> {
    let Balance { outline, name, values, sides, .. } = balance;
    let Some(Fairest { nearest, is_fair, is_hopeless, share, between, trend }) = balance.fairest
    else {
        return vec![Block::Verdict(format!("No value of {name} is fair: nobody won any battle."))];
    };
    let (value, first) = (&values[nearest], &outline.sides[sides[0]].title);
    let wins =
        format!("{first} takes {} of the wins ({})", percent(share.value), chance_range(share));
    let headline = match is_fair {
        true if trend == Trend::Unclear => {
            format!("Any value of {name} in this range may be fair: over them all, {wins}.")
        }
        false if trend == Trend::Unclear => {
            format!("No fair value of {name} was found in this range: over them all, {wins}.")
        }
        true => format!("The fairest {name} is {value}, where {wins}."),
        false if !is_hopeless => format!(
            "These battles found no fair value of {name}, but more might. The nearest is {value}, where {wins}."
        ),
        false => format!(
            "No value of {name} in this range is fair. The nearest is {value}, where {wins}."
        ),
    };
    let is_at_an_end = nearest == 0 || nearest + 1 == values.len();
    let sureness = match (trend, between) {
        (Trend::Unsteady, _) | (_, None) => {
            "Its effect is not steady: it helps a side in one part of the range, and hurts it in another. So another value \
             may be fair too; vary it to see the whole curve."
                .to_owned()
        }
        (Trend::Unclear, _) => "No two values could be told apart. That would take a wider range, or more battles.".to_owned(),
        (_, Some([low, high])) if !is_fair && high > low && high - low <= 1 => {
            format!("The balance jumps between {} and {}, so look for a finer figure to change.", values[low], values[high])
        }
        _ if !is_fair && is_at_an_end => "Try values beyond it, or another figure.".to_owned(),
        (_, Some([0, high])) if high + 1 == values.len() => "That is little more than a guess: it would take more battles to rule out any value.".to_owned(),
        (_, Some([low, high])) if low == high => "No other value in this range is likely to be fairer.".to_owned(),
        (_, Some([low, high])) => {
            let joint = if high - low == 1 { "or" } else { "to" };
            format!("Luck aside, the fairest is {} {joint} {}, with 95% confidence.", values[low], values[high])
        }
    };
    vec![Block::Verdict(headline), Block::Note(sureness)]
}

pub fn json(balance: &Balance) -> String {
    let Balance { setup, outline, name, values, fairest, .. } = balance;
    let value = |at: usize| json_from_text(&values[at]);
    let names = || outline.sides.iter().map(|side| side.name.clone());
    let result = |(&at, Results { battles, counts }): (&usize, &Results)| {
        json!({
            "vary": varied(&[(name.clone(), values[at].clone())]),
            "runs": battles,
            "wins": names().zip(counts.iter().map(|it| it.times)).collect::<Json>(),
            "draws": counts[outline.sides.len()].times,
            "win_chances": names().zip(counts.iter().map(|it| estimate("probability", it.chance()))).collect::<Json>(),
        })
    };
    data::json(&json!({
        "scenario": setup.scenario,
        "title": balance.title.name,
        "runs": battles(balance),
        "seed": setup.seed,
        "settings": setup.settings.iter().cloned().collect::<Json>(),
        "players": words::players_as_json(setup, outline),
        "skills": words::skills_as_json(setup, outline),
        "fair": {
            "setting": name,
            "value": fairest.filter(|it| it.is_fair).map(|it| value(it.nearest)),
            "nearest": fairest.map(|it| value(it.nearest)),
            "between": fairest.and_then(|it| it.between).map(|ends| ends.map(value)),
            "range": ([0, values.len() - 1].map(value)),
            "effect": fairest.map(|it| match it.trend {
                Trend::Steady => "steady",
                Trend::Unsteady => "unsteady",
                Trend::Unclear => "unclear",
            }),
            "side": outline.sides[balance.sides[0]].name,
            "share_of_wins": fairest.map(|it| estimate("probability", it.share)),
        },
        "results": balance.tried.iter().map(result).collect::<Json>(),
    }))
}

/// A row for each side at each value that was tried.
pub fn csv(balance: &Balance) -> String {
    let fair = balance.fairest.filter(|it| it.is_fair).map(|it| it.nearest);
    let rows = balance.tried.iter().flat_map(|(&value, Results { battles, counts })| {
        balance.outline.sides.iter().zip(counts).map(move |(side, wins)| {
            let words = [
                balance.values[value].clone(),
                (fair == Some(value)).to_string(),
                battles.to_string(),
                side.name.clone(),
            ];
            words.into_iter().chain(numbers(wins.chance())).collect()
        })
    });
    data::csv(&[&balance.name, "is_fairest", "runs", "side", "win_chance", "low", "high"], rows)
}
