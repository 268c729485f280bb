//! Which entry, line, row or column of one edition's sheet is which of another's.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::sheet::chart::THE_REST;
use crate::sheet::{Body, Cell, Chart, Entry, Line, Section};

/// A name, and how many earlier parts have the same one.
pub type Id = (String, usize);

/// The place of each part of an entry, in order.
pub type Places = IndexMap<Id, usize>;

fn places(names: impl Iterator<Item = (usize, String)>) -> Places {
    let mut seen = BTreeMap::<String, usize>::new();
    let numbered = |(place, name): (usize, String)| {
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        ((name, *count - 1), place)
    };
    names.map(numbered).collect()
}

pub fn entries(sections: &[Section]) -> IndexMap<&str, &Entry> {
    let all = sections.iter().flat_map(|section| &section.entries);
    all.map(|entry| (entry.id.as_str(), entry)).collect()
}

pub fn entry_places(entries: &[Entry]) -> Places {
    places(entries.iter().map(|entry| entry.id.clone()).enumerate())
}

pub fn lines(lines: &[Line]) -> Places {
    let name = |line: &Line| if line.id.is_empty() { line.label.clone() } else { line.id.clone() };
    places(lines.iter().map(name).enumerate())
}

/// The keys of a row, in words.
pub fn row_name(chart: &Chart, row: &[Cell]) -> String {
    let keys = row[..chart.keys].iter().map(|cell| cell.text.as_str());
    keys.filter(|key| !key.is_empty()).collect::<Vec<_>>().join(" / ")
}

pub fn rows(chart: &Chart) -> Places {
    // A row of `any` is worded in another way once there is a row above it.
    let name = |row: &Vec<Cell>| match row[..chart.keys].iter().all(|key| key.text == "Any") {
        true => THE_REST.to_owned(),
        false => row_name(chart, row),
    };
    places(chart.rows.iter().map(name).enumerate())
}

/// The columns to the right of the keys.
pub fn columns(chart: &Chart) -> Places {
    places(chart.headings.iter().map(|cell| cell.text.clone()).enumerate().skip(chart.keys))
}

/// For each column that both charts have, its place in each.
pub fn shared_columns(old: &Chart, new: &Chart) -> Vec<(usize, usize)> {
    let before = columns(old);
    columns(new).iter().filter_map(|(id, &at)| Some((*before.get(id)?, at))).collect()
}

/// Two editions of an entry that can be compared part by part.
pub enum Pair<'a> {
    Charts(&'a Chart, &'a Chart),
    Lists(&'a [Line], &'a [Line]),
}

pub fn pair<'a>(old: &'a Body, new: &'a Body) -> Option<Pair<'a>> {
    match (old, new) {
        (Body::Chart(old), Body::Chart(new)) if old.keys == new.keys => {
            Some(Pair::Charts(old, new))
        }
        (Body::Modifiers(old), Body::Modifiers(new))
        | (Body::Steps(old), Body::Steps(new))
        | (Body::Glossary(old), Body::Glossary(new)) => Some(Pair::Lists(old, new)),
        _ => None,
    }
}

/// A line's amount and its condition. A phase's number is left out, since another phase can shift it.
pub fn terms(line: &Line, body: &Body) -> String {
    let amount =
        Some(&line.figure).filter(|it| matches!(body, Body::Modifiers(_)) && !it.is_empty());
    amount.into_iter().chain(&line.condition).cloned().collect::<Vec<_>>().join(", ")
}

/// Whether a line of `body` reads the same in two editions.
pub fn reads_alike(old: &Line, new: &Line, body: &Body) -> bool {
    (&old.label, &old.docs, terms(old, body)) == (&new.label, &new.docs, terms(new, body))
}
