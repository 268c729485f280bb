//! What changed between two sets of rules, declaration by declaration.

mod breakdown;
pub mod ranking;

use enfilade_compiler::Rules;
use enfilade_compiler::digest::Digest;
use serde::Serialize;

use crate::compare::Comparison;
use breakdown::{Breakdown, breakdowns};

/// One of the two sets of rules in a diff, which must have passed its checks.
#[derive(Clone, Copy)]
pub struct Edition<'a> {
    pub name: &'a str,
    pub rules: &'a Rules,
    pub digest: &'a Digest,
}

/// All that changed between two sets of rules.
pub struct Difference {
    pub names: [String; 2],
    pub changes: Vec<Change>,
    /// The odds before and after, if any were asked for.
    pub odds: Option<Comparison>,
}

/// One declaration that differs between two sets of rules.
#[derive(Serialize)]
pub struct Change {
    /// The declaration's keyword and name, such as `table stick`.
    pub declaration: String,
    pub title: Option<String>,
    pub change: Status,
    pub parts: Vec<Part>,
}

/// Whether a declaration in a diff is new, gone or altered.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Removed,
    Changed,
}

/// What a diff found changed in a declaration: a value, a cell, a line, a phase, or the whole.
#[derive(Serialize)]
pub struct Part {
    /// The part's name; empty for the whole declaration.
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Difference {
    pub fn between(editions: [Edition; 2]) -> Self {
        let is_rescaled = editions[0].digest.rescale != editions[1].digest.rescale;
        let [before, after] = editions.map(|edition| breakdowns(edition, !is_rescaled));
        let removed = before.keys().filter(|name| !after.contains_key(*name));
        let changes = after
            .keys()
            .chain(removed)
            .filter_map(|name| change(before.get(name), after.get(name)));
        Self {
            names: editions.map(|edition| edition.name.to_owned()),
            changes: changes.collect(),
            odds: None,
        }
    }
}

fn change(before: Option<&Breakdown>, after: Option<&Breakdown>) -> Option<Change> {
    let text = |breakdown: Option<&Breakdown>, name: &String| breakdown?.parts.get(name).cloned();
    let names: indexmap::IndexSet<&String> =
        after.into_iter().chain(before).flat_map(|breakdown| breakdown.parts.keys()).collect();
    let parts = names.into_iter().map(|name| Part {
        name: name.clone(),
        before: text(before, name),
        after: text(after, name),
    });
    let mut parts: Vec<Part> = parts.filter(|part| part.before != part.after).collect();
    let change = match (before, after) {
        (Some(before), Some(after)) => {
            parts.extend(
                remarks(before, after).into_iter().filter(|part| part.before != part.after),
            );
            (!parts.is_empty()).then_some(Status::Changed)?
        }
        (None, _) => Status::Added,
        (_, None) => {
            parts.clear();
            Status::Removed
        }
    };
    let Breakdown { declaration, title, .. } = after.or(before)?;
    Some(Change { declaration: declaration.clone(), title: title.clone(), change, parts })
}

/// What may differ besides the parts themselves.
fn remarks(before: &Breakdown, after: &Breakdown) -> [Part; 4] {
    let order = |own: &Breakdown, other: &Breakdown| {
        let shared = own.order.iter().filter(|name| other.order.contains(*name));
        Some(shared.cloned().collect::<Vec<_>>().join("; "))
    };
    [
        ("(declared as)", Some(before.declaration.clone()), Some(after.declaration.clone())),
        ("(title)", before.title.clone(), after.title.clone()),
        ("(assumed)", before.assumed.clone(), after.assumed.clone()),
        ("(order)", order(before, after), order(after, before)),
    ]
    .map(|(name, before, after)| Part { name: name.to_owned(), before, after })
}
