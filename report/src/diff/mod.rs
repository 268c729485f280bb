//! The changes between two sets of rules, in each format.

mod lines;
pub mod ranking;

use std::io::{self, Write};

use enfilade_tasks::diff::{Change, Difference, Status};
use serde::Serialize;

use crate::layout::{BAD, CAUTION, FAINT, GOOD, STRONG, counted};
use crate::{Ink, compare, data, markdown, plain};

#[derive(Serialize)]
struct Document<'a, T> {
    before: &'a str,
    after: &'a str,
    changes: &'a [Change],
    results: Option<T>,
}

fn change_heading(change: &Change) -> String {
    let title = change.title.as_ref().map(|title| format!(" \"{title}\"")).unwrap_or_default();
    let status = match change.change {
        Status::Added => " is new",
        Status::Removed => " is removed",
        Status::Changed => "",
    };
    format!("{}{title}{status}", change.declaration)
}

fn change_lines(change: &Change) -> Vec<String> {
    change.parts.iter().flat_map(lines::lines).collect()
}

fn heading(difference: &Difference) -> String {
    let [before, after] = &difference.names;
    match difference.changes.len() {
        0 => format!("{before} and {after} have the same rules"),
        count => format!("From {before} to {after}: {}", counted(count, "change")),
    }
}

pub fn text(difference: &Difference, ink: Ink) -> String {
    let mut text = plain(&heading(difference)) + "\n";
    for change in &difference.changes {
        text += &format!("\n{}\n", ink.paint(STRONG, &change_heading(change)));
        for line in change_lines(change) {
            let style = match line.chars().next() {
                Some('+') => GOOD,
                Some('-') => BAD,
                Some('~') => CAUTION,
                _ => FAINT,
            };
            text += &format!("  {}\n", ink.paint(style, &line));
        }
    }
    difference.odds.iter().fold(text, |text, odds| format!("{text}\n{}", compare::text(odds, ink)))
}

pub fn markdown(difference: &Difference) -> String {
    let mut text = format!("# {}\n", markdown::escaped(&heading(difference)));
    for change in &difference.changes {
        text += &format!("\n## {}\n", markdown::escaped(&change_heading(change)));
        if !change.parts.is_empty() {
            text += &format!("\n{}", markdown::fenced("diff", &change_lines(change)));
        }
    }
    difference.odds.iter().fold(text, |text, odds| format!("{text}\n{}", compare::markdown(odds)))
}

pub fn json(difference: &Difference, out: &mut dyn Write) -> io::Result<()> {
    let [before, after] = &difference.names;
    let results = difference.odds.as_ref().map(compare::results);
    data::write_json(&Document { before, after, changes: &difference.changes, results }, out)
}
