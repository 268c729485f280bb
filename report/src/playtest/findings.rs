//! A report on some battles in parts, with its verdict first, for a page that draws its own chart.

use enfilade_compiler::Assumption;
use enfilade_grammar::{Wording, join_words};
use enfilade_play::playtest::fairness::Trend;
use enfilade_play::playtest::{Playtest, Tally, favourite};
use enfilade_tasks::playtest::fair::Balance;
use enfilade_tasks::playtest::rank::Sensitivity;
use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};
use serde::Serialize;

use super::document::{Block, Document, markup};
use super::overview::{self, Kind};
use super::{course, fair, rank};
use crate::guesses;
use crate::plot::Plot;

/// What a playtest, a search for a fair value or a ranking has found.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Findings {
    verdict: String,
    /// The rules, the battles, their seed and their players.
    terms: String,
    plot: Plot,
    guesses: Option<String>,
    /// The rest of the report, in HTML.
    details: String,
    /// All of it, as a page of its own.
    page: String,
    /// The value that makes the battle fair, if one was sought and found.
    fair_value: Option<String>,
}

impl Findings {
    pub fn of_playtest(playtest: &Playtest, wording: Wording) -> Self {
        let mut document = overview::document(playtest, wording);
        let more = course::sections(playtest, wording);
        let page = document.page_with(more.clone());
        if playtest.tallies.len() > 1 {
            let rules = playtest.tallies.iter().map(|it| it.subject.title.rules.last().cloned());
            let titles = rules
                .collect::<Option<IndexSet<_>>>()
                .filter(|it| it.len() == playtest.tallies.len());
            if let Some(titles) = titles {
                document.chart.labels = Vec::from_iter(titles);
            }
            document
                .blocks
                .insert(0, Block::Verdict(verdict_of_several(playtest, &document.chart.labels)));
        }
        let used = playtest
            .tallies
            .iter()
            .flat_map(|it| it.assumed.iter().map(|&at| &it.subject.assumptions[at]));
        Self { page, ..Self::of(&document, more, used) }
    }

    /// It may rest on any of the `assumptions`.
    pub fn of_balance(balance: &Balance, assumptions: &[Assumption]) -> Self {
        // If no two values can be told apart, only luck has made one the nearest.
        let fairest = balance.fairest.filter(|it| it.is_fair && it.trend != Trend::Unclear);
        let fair = fairest.map(|it| balance.values[it.nearest].clone());
        Self { fair_value: fair, ..Self::of(&fair::document(balance), html! {}, assumptions) }
    }

    /// Of the `assumptions`, the settings that move the verdict most are named first.
    pub fn of_ranking(ranking: &Sensitivity, assumptions: &[Assumption], wording: Wording) -> Self {
        let place =
            |guess: &&Assumption| ranking.trials.iter().position(|it| it.setting == guess.name);
        let mut ranked = Vec::from_iter(assumptions);
        ranked.sort_by_key(|guess| place(guess).unwrap_or(usize::MAX));
        let mut document = rank::document(ranking, wording);
        let page = document.html();
        document.chart.labels.iter_mut().for_each(|label| *label = label.replace('_', " "));
        Self { guesses: guesses::note(ranked), page, ..Self::of(&document, html! {}, []) }
    }

    fn of<'a>(
        document: &Document,
        more: Markup,
        guessed: impl IntoIterator<Item = &'a Assumption>,
    ) -> Self {
        let (verdict, rest) = match &document.blocks[..] {
            [Block::Verdict(verdict), rest @ ..] => (verdict.clone(), rest),
            all => (String::new(), all),
        };
        let mut guessed = Vec::from_iter(guessed.into_iter().filter(|it| !it.superseded));
        guessed.sort_by_key(|guess| !guesses::is_of_the_scenario(guess));
        let rules = document.title.rules.iter().map(|rules| format!("{rules}. "));
        Self {
            verdict,
            terms: String::from_iter(rules) + &document.terms,
            plot: document.chart.plot(),
            guesses: guesses::note(guessed),
            details: html! { section { (markup(rest)) } (more) }.into_string(),
            page: document.html(),
            fair_value: None,
        }
    }
}

/// Whom each of several scenarios favours. `labels` has what sets each apart.
fn verdict_of_several(playtest: &Playtest, labels: &[String]) -> String {
    let favoured = |tally: &Tally| {
        favourite(&tally.wins).map(|side| tally.subject.outline.sides[side].title.clone())
    };
    let mut groups = IndexMap::<Option<String>, Vec<String>>::new();
    for (tally, label) in playtest.tallies.iter().zip(labels) {
        groups.entry(favoured(tally)).or_default().push(label.clone());
    }
    let lead = match (Kind::of(playtest), &playtest.tallies[0].subject.varied[..]) {
        (Kind::Varied, [(name, _)]) => format!("with {name} at"),
        _ => "under".to_owned(),
    };
    let each = groups.into_iter().map(|(side, labels)| {
        let whom =
            side.map_or("There is no clear favourite".to_owned(), |it| format!("It favours {it}"));
        // A game's title may have commas and an "and" of its own.
        let has_commas = labels.iter().any(|label| label.contains(", "));
        let all = if has_commas {
            labels.join(&format!(", and {lead} "))
        } else {
            join_words(labels, "and")
        };
        format!("{whom} {lead} {all}.")
    });
    Vec::from_iter(each).join(" ")
}
