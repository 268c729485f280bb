//! The results of a playtest's scenarios, with a row for each.

use enfilade_grammar::{Tip, Wording, join_words};
use enfilade_play::playtest::statistics::Count;
use enfilade_play::playtest::{Playtest, Tally, favourite};
use enfilade_play::setup::BattleSetup;
use indexmap::IndexSet;

use super::chart::{Chart, Series};
use super::document::{Block, Document, Table};
use super::figures::{self, INTERVAL, chance_range, percent, points, range};
use super::{games, text};
use crate::layout::counted;

/// How a playtest's scenarios differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// There is one, or each was named.
    Plain,
    /// Some figures are varied.
    Varied,
    /// One battle is fought under several games.
    Games,
}

impl Kind {
    pub fn of(playtest: &Playtest) -> Self {
        match &playtest.tallies[..] {
            [first, ..] if !first.subject.varied.is_empty() => Self::Varied,
            [first, _, ..] if first.real_terms.is_some() => Self::Games,
            _ => Self::Plain,
        }
    }
}

/// What sets a scenario apart from the others.
pub fn keys(playtest: &Playtest, tally: &Tally) -> Vec<(String, String)> {
    let subject = &tally.subject;
    let is_alone =
        playtest.tallies.iter().all(|other| other.subject.setup.scenario == subject.setup.scenario);
    let name = match &subject.translation {
        Some(translation) => ("game".to_owned(), translation.game.clone()),
        None => ("scenario".to_owned(), subject.setup.scenario.clone()),
    };
    let name = (!is_alone || subject.varied.is_empty()).then_some(name);
    name.into_iter().chain(subject.varied.iter().cloned()).collect()
}

/// Each side's wins and then the draws, with the sides in the order of the first scenario's.
fn results(playtest: &Playtest, at: usize) -> Option<Vec<Count>> {
    let tally = &playtest.tallies[at];
    let Some(contrast) = at.checked_sub(1).map(|before| &playtest.contrasts[before]) else {
        return Some(figures::results(tally));
    };
    let wins = contrast.sides.iter().map(|side| tally.wins[side.in_other]);
    contrast.unmatched.iter().all(Vec::is_empty).then(|| wins.chain([tally.draws]).collect())
}

pub fn document(playtest: &Playtest, wording: Wording) -> Document {
    let (kind, first) = (Kind::of(playtest), &playtest.tallies[0]);
    let outline = &first.subject.outline;
    let keys = Vec::from_iter(playtest.tallies.iter().map(|tally| keys(playtest, tally)));
    let joined = |words: fn(&(String, String)) -> &String, keys: &[(String, String)]| {
        Vec::from_iter(keys.iter().map(|key| words(key).as_str())).join(", ")
    };
    let labels = Vec::from_iter(keys.iter().map(|keys| joined(|(_, value)| value, keys)));
    let across = joined(|(name, _)| name, &keys[0]);
    let results =
        Vec::from_iter((0..keys.len()).map(|at| results(playtest, at).unwrap_or_default()));
    let is_alone = playtest.tallies.len() == 1;

    let mut blocks = Vec::from_iter(is_alone.then(|| Block::Verdict(verdict(first))));
    blocks.push(Block::Table(wins(playtest, &keys, &results)));
    if results.iter().any(Vec::is_empty) {
        blocks.push(Block::Note(
            "A row is empty where the sides are not those of the first.".to_owned(),
        ));
    }
    if kind == Kind::Games {
        blocks.extend(games::side_by_side(&Vec::from_iter(playtest.tallies.iter())));
    } else if shows_changes(playtest) {
        blocks.push(Block::Note(
            "The change is from the first row, in battles with the same seeds.".to_owned(),
        ));
    }
    let labelled = labels
        .iter()
        .zip(&playtest.tallies)
        .map(|(label, tally)| ((!is_alone).then(|| label.clone()), tally));
    blocks.extend(figures::tallies(&Vec::from_iter(labelled), &across));
    if playtest.tallies.iter().any(Tally::do_studies_differ) {
        blocks.push(Block::Paragraph(text::STUDIES_DIFFER.trim().replace('\n', " ")));
    }
    if is_alone && first.lower_skill.is_some() {
        blocks.push(Block::Paragraph(
            text::lower_skill(first, playtest.runs).trim().replace('\n', " "),
        ));
    }
    blocks.extend(match kind {
        Kind::Plain if is_alone => games::of_one(first),
        Kind::Plain => Vec::new(),
        Kind::Varied => games::varied_footnotes(&playtest.tallies),
        Kind::Games => games::footnotes(&Vec::from_iter(playtest.tallies.iter())),
    });
    let assumed =
        IndexSet::<&str>::from_iter(playtest.tallies.iter().flat_map(super::assumed_names)).len();
    if assumed > 0 && kind != Kind::Games {
        let tip = wording(&Tip::SeeAssumptions).unwrap_or_default();
        blocks.push(Block::Paragraph(format!(
            "This rests on {}. {tip}",
            counted(assumed, "assumed rule")
        )));
    }
    blocks.extend(figures::stopped(playtest.runs, playtest.planned).map(Block::Paragraph));
    if playtest.left_out > 0 {
        blocks.push(Block::Paragraph(format!(
            "It was stopped with {} to go.",
            counted(playtest.left_out, "value")
        )));
    }

    let is_fixed = |(name, _): &&(String, String)| {
        first.subject.varied.iter().all(|(varied, _)| varied != name)
    };
    let settings = first.subject.setup.settings.iter().filter(is_fixed).cloned().collect();
    let battles = figures::battles(playtest.runs) + if is_alone { "" } else { " of each," };
    let mut title = first.subject.title.clone();
    title.rules.retain(|rules| {
        playtest.tallies.iter().all(|other| other.subject.title.rules.contains(rules))
    });
    Document {
        terms: figures::terms(
            &battles,
            &BattleSetup { settings, ..first.subject.setup.clone() },
            outline,
        ),
        chart: Chart {
            title: format!("{}: the chance of winning", title.name),
            across,
            labels,
            series: Series::of_results(outline, &results),
        },
        title,
        blocks,
    }
}

/// Whether the rows differ in one way, so that a change from the first means something.
fn shows_changes(playtest: &Playtest) -> bool {
    let [first, .., last] = &playtest.tallies[..] else { return false };
    match Kind::of(playtest) {
        Kind::Plain => true,
        Kind::Varied => first.subject.setup.scenario == last.subject.setup.scenario,
        Kind::Games => false,
    }
}

fn wins(playtest: &Playtest, keys: &[Vec<(String, String)>], results: &[Vec<Count>]) -> Table {
    let outline = &playtest.tallies[0].subject.outline;
    let mut headings = Vec::from_iter(
        keys[0].iter().map(|(name, _)| name.clone()).chain(figures::result_headings(outline)),
    );
    let compared = outline.sides.first().filter(|_| shows_changes(playtest));
    headings.extend(
        compared
            .into_iter()
            .flat_map(|side| [format!("change for {}", side.title), INTERVAL.to_owned()]),
    );
    let rows = keys.iter().zip(results).enumerate().map(|(at, (keys, results))| {
        let contrast = at.checked_sub(1).filter(|_| compared.is_some() && !results.is_empty());
        let change =
            contrast.map(|before| playtest.contrasts[before].sides[0].wins.estimate(playtest.runs));
        let change =
            change.into_iter().flat_map(|change| [points(change.value), range(change, points)]);
        keys.iter()
            .map(|(_, value)| value.clone())
            .chain(figures::result_cells(results))
            .chain(change)
            .collect()
    });
    Table { labels: keys[0].len(), headings, rows: rows.collect() }
}

/// Who the scenario favours, in one sentence.
pub fn verdict(tally: &Tally) -> String {
    let sides = &tally.subject.outline.sides;
    let share =
        |side: usize| format!("{} {}", sides[side].title, percent(tally.wins[side].chance().value));
    let draws =
        (tally.draws.times > 0).then(|| format!("a draw {}", percent(tally.draws.chance().value)));
    let favourite = favourite(&tally.wins).filter(|&side| tally.wins[side].times > 0);
    let others = join_words(
        (0..sides.len()).filter(|&side| Some(side) != favourite).map(share).chain(draws),
        "and",
    );
    match favourite {
        Some(side) => {
            let chance = tally.wins[side].chance();
            let against = if others.is_empty() { others } else { format!(", against {others}") };
            format!(
                "It favours {}, whose chance is {} ({}){against}.",
                sides[side].title,
                percent(chance.value),
                chance_range(chance)
            )
        }
        None => format!("These battles show no clear favourite: {others}."),
    }
}
