//! A scenario's settings, by how far each moves the chance of winning.

use enfilade_grammar::{Tip, Wording, join_words};
use enfilade_play::playtest::statistics::Estimate;
use enfilade_tasks::playtest::rank::{Effect, Finding, Sensitivity, Trial};
use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::chart::{Chart, Series};
use super::data::{estimate, numbers};
use super::document::{Block, Document, Table};
use super::figures::{self, percent, points, range};
use crate::battle::words;
use crate::data::{self, json_from_text};

fn measured(all: &Sensitivity) -> impl Iterator<Item = (&Trial, Effect)> {
    all.trials.iter().filter_map(|trial| {
        if let Finding::Measured(effect) = trial.finding { Some((trial, effect)) } else { None }
    })
}

pub fn document(all: &Sensitivity, wording: Wording) -> Document {
    let (clear, unclear): (Vec<_>, Vec<_>) =
        measured(all).partition(|(_, effect)| effect.change.is_clear());
    let verdict = match clear.first() {
        Some((trial, _)) => {
            format!("Of those that were tried, {} moves the verdict most.", trial.setting)
        }
        None if all.trials.is_empty() => "There is no setting to try. Name some changes to a unit or to the clock, and those are ranked.".to_owned(),
        None if unclear.is_empty() => "No value was measured.".to_owned(),
        None => "No setting moves the verdict by more than luck would.".to_owned(),
    };
    let mut blocks = vec![Block::Verdict(verdict)];
    if all.usual.battles > 0 {
        let chances = all.outline.sides.iter().zip(&all.usual.counts);
        let chances =
            chances.map(|(side, wins)| format!("{} {}", side.title, percent(wins.chance().value)));
        blocks.push(Block::Note(format!("As it stands: {}.", join_words(chances, "and"))));
    }
    blocks.extend((!clear.is_empty()).then(|| table(all, &clear)));
    if !unclear.is_empty() {
        blocks.extend([
            Block::Paragraph("These cannot be told from luck:".to_owned()),
            table(all, &unclear),
        ]);
    }
    let count = measured(all).count();
    if measured(all).any(|(_, effect)| effect.change.interval.is_none()) {
        blocks.push(Block::Note(
            "With so few battles, the luck of the player's studies cannot be allowed for."
                .to_owned(),
        ));
    } else if count > 0 {
        blocks.push(Block::Note(format!("The intervals are wide enough for all {count} to hold the truth, nineteen times in twenty.")));
    }
    blocks.extend(the_rest(all, wording));
    blocks.extend(all.translation.iter().flat_map(|it| super::games::of_translation(it, None)));
    blocks.extend(
        all.was_stopped.then(|| Block::Paragraph("This was stopped before its end.".to_owned())),
    );
    let what = format!("{} for each value,", figures::battles(all.usual.battles));
    Document {
        title: all.title.clone(),
        terms: figures::terms(&what, &all.setup, &all.outline),
        blocks,
        chart: chart(all),
    }
}

fn table(all: &Sensitivity, trials: &[(&Trial, Effect)]) -> Block {
    let row = |(trial, Effect { side, chance, change }): &(&Trial, Effect)| {
        let setting =
            format!("{}{}", trial.setting, if trial.is_assumed { " (a guess)" } else { "" });
        let words = [
            setting,
            trial.own.clone().unwrap_or_default(),
            trial.value.clone(),
            all.outline.sides[*side].title.clone(),
        ];
        words
            .into_iter()
            .chain([percent(*chance), points(change.value), range(*change, points)])
            .collect()
    };
    let headings =
        ["setting", "from", "to", "side", "wins", "change", "interval"].map(str::to_owned).into();
    Block::Table(Table { headings, labels: 4, rows: trials.iter().map(row).collect() })
}

/// The settings that have no row.
fn the_rest(all: &Sensitivity, wording: Wording) -> Vec<Block> {
    let mut told: IndexSet<&String> = measured(all).map(|(trial, _)| &trial.setting).collect();
    let mut listed = |lead: &str, is_so: fn(&Finding) -> bool| {
        let names = all.trials.iter().filter(|it| is_so(&it.finding) && told.insert(&it.setting));
        let names = join_words(names.map(|it| it.setting.clone()), "and");
        (!names.is_empty()).then(|| Block::Paragraph(format!("{lead}: {names}.")))
    };
    let passed_over = match all.screening_runs.filter(|_| !all.was_stopped) {
        Some(runs) => format!(
            "These did less in a first {} each, which would miss a small effect",
            figures::battles(runs)
        ),
        None => "These were not measured".to_owned(),
    };
    let mut blocks = Vec::from_iter(listed(&passed_over, |it| matches!(it, Finding::Unmeasured)));
    blocks.extend(listed("These change nothing that a battle reads", |it| {
        matches!(it, Finding::Unread)
    }));
    let refusals =
        all.trials.iter().filter_map(|Trial { setting, value, finding, .. }| match finding {
            Finding::Refused(why) => Some(format!("{setting} = {value}: {why}")),
            _ => None,
        });
    let refusals = Vec::from_iter(refusals);
    if !refusals.is_empty() {
        blocks.extend([
            Block::Paragraph("The rules would not have these:".to_owned()),
            Block::List(refusals),
        ]);
    }
    if !all.untried.is_empty() {
        let lead = wording(&Tip::VarySettings).unwrap_or_else(|| "Not tried".to_owned());
        blocks.push(Block::Paragraph(format!(
            "{lead}: {}.",
            join_words(all.untried.iter().cloned(), "and")
        )));
    }
    blocks
}

fn chart(all: &Sensitivity) -> Chart {
    let mut series = Series::of_results(
        &all.outline,
        &Vec::from_iter((all.usual.battles > 0).then(|| all.usual.counts.clone())),
    );
    series.truncate(all.outline.sides.len());
    for (_, Effect { side, chance, change }) in measured(all) {
        let usual = chance - change.value;
        let point = Estimate {
            value: chance,
            interval: change.interval.map(|(low, high)| (usual + low, usual + high)),
        };
        series
            .iter_mut()
            .enumerate()
            .for_each(|(at, series)| series.points.push((at == side).then_some(point)));
    }
    let labels = measured(all).map(|(trial, _)| format!("{} = {}", trial.setting, trial.value));
    Chart {
        title: format!("{}: the chance of winning", all.title.name),
        across: String::new(),
        labels: (all.usual.battles > 0)
            .then(|| "as it stands".to_owned())
            .into_iter()
            .chain(labels)
            .collect(),
        series,
    }
}

fn finding(trial: &Trial) -> &'static str {
    match trial.finding {
        Finding::Measured(Effect { change, .. }) if change.is_clear() => "clear",
        Finding::Measured(_) => "unclear",
        Finding::Unmeasured => "unmeasured",
        Finding::Unread => "unread",
        Finding::Refused(_) => "refused",
    }
}

pub fn json(all: &Sensitivity) -> String {
    let Sensitivity { setup, outline, usual, .. } = all;
    let names = || outline.sides.iter().map(|side| side.name.clone());
    let trial = |trial: &Trial| {
        let mut found = json!({
            "setting": trial.setting,
            "from": trial.own.as_deref().map(json_from_text),
            "to": json_from_text(&trial.value),
            "assumed": trial.is_assumed,
            "finding": finding(trial),
        });
        match &trial.finding {
            Finding::Measured(Effect { side, chance, change }) => {
                found["side"] = json!(outline.sides[*side].name);
                found["probability"] = json!(chance);
                found["change"] = json!(change.value);
                found["interval"] = json!(change.interval);
            }
            Finding::Refused(why) => found["reason"] = json!(why),
            Finding::Unmeasured | Finding::Unread => {}
        }
        found
    };
    data::json(&json!({
        "scenario": setup.scenario,
        "title": all.title.name,
        "runs": usual.battles,
        "seed": setup.seed,
        "settings": setup.settings.iter().cloned().collect::<Json>(),
        "players": words::players_as_json(setup, outline),
        "skills": words::skills_as_json(setup, outline),
        "wins": names().zip(usual.counts.iter().map(|it| it.times)).collect::<Json>(),
        "win_chances": names().zip(usual.counts.iter().map(|it| estimate("probability", it.chance()))).collect::<Json>(),
        "ranking": all.trials.iter().map(trial).collect::<Json>(),
        "untried": all.untried,
    }))
}

/// A row for each value that was tried.
pub fn csv(all: &Sensitivity) -> String {
    let rows = all.trials.iter().map(|trial| {
        let Trial { setting, own, value, is_assumed, .. } = trial;
        let mut row = vec![
            setting.clone(),
            own.clone().unwrap_or_default(),
            value.clone(),
            is_assumed.to_string(),
            finding(trial).into(),
        ];
        if let Finding::Measured(Effect { side, chance, change }) = trial.finding {
            row.extend(
                [all.outline.sides[side].name.clone(), chance.to_string()]
                    .into_iter()
                    .chain(numbers(change)),
            );
        }
        row.resize(10, String::new());
        row
    });
    data::csv(
        &[
            "setting",
            "from",
            "to",
            "assumed",
            "finding",
            "side",
            "win_chance",
            "change",
            "low",
            "high",
        ],
        rows,
    )
}
