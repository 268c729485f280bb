//! What stands behind each rule set's figures.

use enfilade_runtime::odds::{Method, Odds};
use enfilade_tasks::compare::{Comparison, RulesetAnswers};
use enfilade_tasks::store::Stored;
use enfilade_values::Value;
use indexmap::{IndexMap, IndexSet};

/// The label of the notes that give a rule set's guesses.
pub const ASSUMED: &str = "Assumed";

/// One thing that a rule set's figures in a comparison rest on.
pub struct Note {
    pub label: &'static str,
    pub text: String,
    /// Whether it bears on how far the figures can be trusted.
    pub is_caution: bool,
    /// Whether it is the first with its label.
    pub is_first: bool,
}

/// Each different remark, and the combinations that it is true of, unless that is all of them.
fn remarks(
    all: &Comparison,
    ruleset: &RulesetAnswers,
    of: impl Fn(&Result<Stored, String>) -> Vec<String>,
) -> Vec<String> {
    const NAMED: usize = 4;
    let mut found: IndexMap<String, IndexSet<usize>> = IndexMap::new();
    for (at, answer) in ruleset.answers.iter().enumerate() {
        for remark in of(answer) {
            found.entry(remark).or_default().insert(at);
        }
    }
    let placed = found.into_iter().map(|(remark, places)| {
        let mut named: Vec<String> =
            places.iter().take(NAMED).map(|&at| all.combinations[at].join(" ")).collect();
        named.extend((places.len() > NAMED).then(|| format!("{} more", places.len() - NAMED)));
        let is_everywhere = places.len() == ruleset.answers.len();
        if is_everywhere {
            remark
        } else {
            format!("{remark} (for {})", enfilade_grammar::join_words(named, "and"))
        }
    });
    placed.collect()
}

fn method(odds: &Odds) -> Vec<String> {
    let sampled = match odds.method {
        Method::Sampled { rolls, seed } => {
            Some(format!("Figures marked ~ are estimated from {rolls} rolls, with seed {seed}"))
        }
        Method::Exact => None,
    };
    let endless = odds
        .endless
        .as_ref()
        .map(|_| "It may never end, and a mean is of the times that it does".to_owned());
    let cut = odds
        .cut
        .as_ref()
        .map(|_| "It is open-ended, and was cut off where less than 1e-12 was left".to_owned());
    sampled.into_iter().chain(endless).chain(cut).collect()
}

pub fn of(all: &Comparison, ruleset: &RulesetAnswers) -> Vec<Note> {
    let of_odds = |read: &dyn Fn(&Odds) -> Vec<String>| {
        remarks(all, ruleset, |answer| {
            answer.as_ref().map(|it| read(it.basis())).unwrap_or_default()
        })
    };
    let assumed = |odds: &Odds| {
        let used = odds.assumed.iter().map(|&index| &ruleset.assumptions[index]);
        used.map(|assumption| format!("{}: {}", assumption.name, assumption.reason)).collect()
    };
    let groups = [
        (
            "Declines",
            true,
            remarks(all, ruleset, |answer| answer.as_ref().err().cloned().into_iter().collect()),
        ),
        ("Method", true, of_odds(&method)),
        ("Choices", false, of_odds(&|odds| Vec::from_iter(crate::odds::scripted(odds)))),
        ("Scale", false, of_odds(&|odds| odds.scales.clone())),
        (ASSUMED, true, of_odds(&assumed)),
    ];
    let notes = groups.into_iter().flat_map(|(label, is_caution, texts)| {
        texts.into_iter().enumerate().map(move |(at, text)| Note {
            label,
            text,
            is_caution,
            is_first: at == 0,
        })
    });
    notes.collect()
}

/// What is true of the whole comparison.
pub fn general(all: &Comparison) -> Vec<&'static str> {
    let is_on_the_table = |value: &Value| matches!(value, Value::Measure { unit, .. } if ["in", "cm", "mm", "hexes"].contains(&unit.as_str()));
    let has_lengths = all.specimens.iter().any(is_on_the_table);
    let is_exact = all.bases().next().is_some() && !all.has_samples();
    let notes = [
        (is_exact, "Exact."),
        (
            has_lengths,
            "These are on each game's own table, where the same length may stand for different ground.",
        ),
    ];
    notes.into_iter().filter_map(|(is_so, note)| is_so.then_some(note)).collect()
}
