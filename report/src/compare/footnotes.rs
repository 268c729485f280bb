//! What a picture of a comparison must say of its figures, since it may be seen with nothing else.

use std::cmp::Reverse;

use enfilade_compiler::Assumption;
use enfilade_tasks::compare::{Comparison, RulesetAnswers};
use indexmap::{IndexMap, IndexSet};

use super::notes;
use crate::limits::FOOTNOTE_ITEMS;

/// A paragraph under the charts.
pub struct Footnote {
    pub text: String,
    /// All that it sums up, a line to each, for whoever points at it.
    pub detail: String,
}

/// A warning to go above the charts, if any figure rests on a guess.
pub fn warning(all: &Comparison) -> Option<&'static str> {
    let has_guesses = all.bases().any(|odds| !odds.assumed.is_empty());
    has_guesses.then_some(
        "These figures rest on guesses, where the sources give no rule. They are named below.",
    )
}

/// The guesses, scales, estimates and refusals behind one rule set's figures.
pub fn of(all: &Comparison, ruleset: &RulesetAnswers) -> Vec<Footnote> {
    let notes = notes::of(all, ruleset);
    let footnote = |label: &str, text: String| {
        let detail = notes.iter().filter(|note| note.label == label).map(|note| &*note.text);
        Footnote { text, detail: detail.collect::<Vec<_>>().join("\n") }
    };
    // A figure is in proportion to its scales, so a guess at one of those matters most.
    let (scales, rest): (Vec<_>, Vec<_>) = guesses(ruleset).partition(|guess| guess.is_a_scale);
    let scales = scales.iter().map(|Assumption { name, reason, .. }| Footnote {
        text: format!("Assumed {name}: {reason}"),
        detail: reason.clone(),
    });
    let names: IndexSet<String> = rest.iter().map(|guess| guess.name.clone()).collect();
    let lead = if scales.len() == 0 { "Assumed" } else { "Also assumed" };
    let rest = (!names.is_empty()).then(|| {
        footnote(notes::ASSUMED, format!("{lead}: {}.", first_few(Vec::from_iter(names))))
    });
    let others = notes.iter().filter(|note| note.is_first && note.label != notes::ASSUMED);
    let others = others.map(|first| {
        let texts = notes.iter().filter(|note| note.label == first.label);
        let texts = texts.map(|note| note.text.trim_end_matches('.').to_owned()).collect();
        footnote(first.label, format!("{}: {}.", first.label, first_few(texts)))
    });
    scales.chain(rest).chain(others).collect()
}

/// The assumptions that were used, beginning with those that most figures rest on.
pub fn guesses(ruleset: &RulesetAnswers) -> impl Iterator<Item = &Assumption> {
    let mut uses: IndexMap<usize, usize> = IndexMap::new();
    for &index in ruleset.answers.iter().flatten().flat_map(|answer| &answer.basis().assumed) {
        *uses.entry(index).or_default() += 1;
    }
    uses.sort_by_key(|_, &count| Reverse(count));
    uses.into_keys().map(|index| &ruleset.assumptions[index])
}

fn first_few(mut items: Vec<String>) -> String {
    if items.len() > FOOTNOTE_ITEMS {
        let rest = items.split_off(FOOTNOTE_ITEMS).len();
        items.push(format!("and {rest} more"));
    }
    items.join(", ")
}
