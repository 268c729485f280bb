//! What changed between two sets of rules, declaration by declaration.

mod outline;
pub mod ranking;
mod write;

use enfilade_compiler::Rules;
use enfilade_compiler::digest::Digest;
use serde::Serialize;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use crate::compare::Comparison;
use crate::limits::DIFFED_LINES;
use outline::{Outline, outlines};

/// Some rules, which must be sound.
#[derive(Clone, Copy)]
pub struct Edition<'a> {
    pub name: &'a str,
    pub rules: &'a Rules,
    pub digest: &'a Digest,
}

pub struct Difference {
    names: [String; 2],
    changes: Vec<Change>,
    /// The odds before and after, if any were asked for.
    pub odds: Option<Comparison>,
}

#[derive(Serialize)]
struct Change {
    /// As it is declared: `table stick`.
    declaration: String,
    title: Option<String>,
    change: Status,
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Added,
    Removed,
    Changed,
}

/// A setting's value, a cell, a modifier line, a phase, or the whole of a rule.
#[derive(Serialize)]
struct Part {
    /// Empty for the whole.
    name: String,
    before: Option<String>,
    after: Option<String>,
}

impl Difference {
    pub fn between(editions: [Edition; 2]) -> Self {
        let is_rescaled = editions[0].digest.rescale != editions[1].digest.rescale;
        let [before, after] = editions.map(|edition| outlines(edition, !is_rescaled));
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

fn change(before: Option<&Outline>, after: Option<&Outline>) -> Option<Change> {
    let text = |outline: Option<&Outline>, name: &String| outline?.parts.get(name).cloned();
    let names: indexmap::IndexSet<&String> =
        after.into_iter().chain(before).flat_map(|outline| outline.parts.keys()).collect();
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
    let Outline { declaration, title, .. } = after.or(before)?;
    Some(Change { declaration: declaration.clone(), title: title.clone(), change, parts })
}

/// What may differ besides the parts themselves.
fn remarks(before: &Outline, after: &Outline) -> [Part; 4] {
    let order = |own: &Outline, other: &Outline| {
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

impl Part {
    /// Each line begins with `+`, `-`, `~` or a space.
    fn lines(&self) -> Vec<String> {
        let label = if self.name.is_empty() { String::new() } else { format!("{}: ", self.name) };
        let is_long = self.before.iter().chain(&self.after).any(|text| text.contains('\n'));
        let line = |sign: char, text: &str| {
            format!("{sign} {label}{text}").trim_end_matches([':', ' ']).to_owned()
        };
        match (&self.before, &self.after) {
            _ if is_long => {
                let heading = (!label.is_empty()).then(|| {
                    line(
                        if self.before.is_none() {
                            '+'
                        } else if self.after.is_none() {
                            '-'
                        } else {
                            '~'
                        },
                        "",
                    )
                });
                heading.into_iter().chain(self.line_by_line()).collect()
            }
            (Some(before), Some(after)) if before.len() + after.len() < 70 => {
                vec![line('~', &format!("{before}  →  {after}"))]
            }
            (before, after) => before
                .iter()
                .map(|text| line('-', text))
                .chain(after.iter().map(|text| line('+', text)))
                .collect(),
        }
    }

    fn line_by_line(&self) -> Vec<String> {
        const CONTEXT: usize = 2;
        let [before, after] = [&self.before, &self.after]
            .map(|text| text.iter().flat_map(|text| text.lines()).collect::<Vec<_>>());
        if before.len() + after.len() > DIFFED_LINES {
            return before
                .iter()
                .map(|line| format!("- {line}"))
                .chain(after.iter().map(|line| format!("+ {line}")))
                .collect();
        }
        let groups =
            group_diff_ops(capture_diff_slices(Algorithm::Myers, &before, &after), CONTEXT);
        let groups = groups.iter().map(|group| {
            let changes = group.iter().flat_map(|op| op.iter_changes(&before, &after));
            let sign = |tag| match tag {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            changes
                .map(|change| format!("{} {}", sign(change.tag()), change.value()))
                .collect::<Vec<_>>()
        });
        groups.collect::<Vec<_>>().join(&"  ...".to_owned())
    }
}
