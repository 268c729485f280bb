//! The differences between the sheets of two editions, in words.

use super::parts::{self, Pair};
use super::{Change, Edition, Kind};
use crate::sheet::{Body, Cell, Chart, Entry, Line};

/// What variant number `edition` did to the sheet, in the order of the page, with removed entries last.
pub fn changes(before: &Edition, after: &Edition, edition: usize) -> Vec<Change> {
    let (old, new) = (parts::entries(&before.sections), parts::entries(&after.sections));
    let (was_declared, is_declared) = (before.declared(), after.declared());
    let mut changes = Vec::new();
    for (id, entry) in &new {
        match old.get(id) {
            Some(earlier) => changes.extend(of_entry(earlier, entry, edition)),
            None => {
                let kind = if was_declared.contains(id) { Kind::Changed } else { Kind::Added };
                let whole = Change::new(kind, &entry.heading, "");
                changes.push(Change { after: figure(entry), docs: entry.docs.clone(), ..whole });
            }
        }
    }
    // An entry that is only left off the sheet is still in force.
    let gone = old.iter().filter(|(id, _)| !new.contains_key(*id) && !is_declared.contains(*id));
    changes.extend(gone.map(|(_, entry)| Change {
        before: figure(entry),
        ..Change::new(Kind::Removed, &entry.heading, "")
    }));
    changes
}

fn figure(entry: &Entry) -> String {
    if let Body::Figure(figure) = &entry.body { figure.clone() } else { String::new() }
}

fn of_entry(old: &Entry, new: &Entry, edition: usize) -> Vec<Change> {
    let mut changes = match parts::pair(&old.body, &new.body) {
        Some(Pair::Charts(before, after)) => of_chart(&new.heading, before, after),
        Some(Pair::Lists(before, after)) => of_lines(new, before, after, edition),
        None => Vec::new(),
    };
    let docs = new.docs.clone().without(&old.docs);
    let mut whole = Change { docs, ..Change::new(Kind::Changed, &new.heading, "") };
    let is_changed = match (&old.body, &new.body) {
        (Body::Figure(before), Body::Figure(after)) => {
            // The heading of a scale is half of it.
            let renamed = if old.heading == new.heading {
                String::new()
            } else {
                format!("{}: ", old.heading)
            };
            whole.after = after.clone();
            whole.before = Some(renamed + before).filter(|it| it != after).unwrap_or_default();
            !whole.before.is_empty()
        }
        // A rule can change in ways that its words do not show.
        (_, Body::Note) => new.marks.edition == edition,
        (before, after) => {
            parts::pair(before, after).is_none()
                || (changes.is_empty()
                    && new.marks.edition == edition
                    && !matches!(after, Body::Glossary(_)))
        }
    };
    if is_changed || !whole.docs.is_empty() {
        changes.insert(0, whole);
    }
    changes
}

fn of_lines(entry: &Entry, old: &[Line], new: &[Line], edition: usize) -> Vec<Change> {
    let (before, after) = (parts::lines(old), parts::lines(new));
    let terms = |line| parts::terms(line, &entry.body);
    let change =
        |kind, line: &Line| Change::new(kind, &entry.heading, line.label.trim_end_matches(':'));
    let mut changes = Vec::new();
    for (id, &at) in &after {
        let line = &new[at];
        let Some(earlier) = before.get(id).map(|&at| &old[at]) else {
            changes.push(Change {
                after: terms(line),
                docs: line.docs.clone(),
                ..change(Kind::Added, line)
            });
            continue;
        };
        if line.marks.edition == edition || !parts::reads_alike(earlier, line, &entry.body) {
            changes.push(Change {
                after: terms(line),
                before: Some(terms(earlier)).filter(|it| *it != terms(line)).unwrap_or_default(),
                docs: line.docs.clone().without(&earlier.docs),
                ..change(Kind::Changed, line)
            });
        }
    }
    let gone = before.iter().filter(|(id, _)| !after.contains_key(*id)).map(|(_, &at)| &old[at]);
    changes.extend(gone.map(|line| Change { before: terms(line), ..change(Kind::Removed, line) }));
    changes
}

/// Some cells of a row, each after its column's heading if the chart has several.
fn cells(chart: &Chart, row: &[Cell], columns: impl Iterator<Item = usize>) -> String {
    let cell = |at: usize| match &chart.across {
        None if chart.headings.len() == chart.keys + 1 => row[at].text.clone(),
        None => format!("{} {}", chart.headings[at].text, row[at].text),
        // Such headings are often numbers, which would run into the cell.
        Some(_) => format!("{} ({})", row[at].text, chart.headings[at].text),
    };
    columns.map(cell).collect::<Vec<_>>().join(", ")
}

fn of_chart(heading: &str, old: &Chart, new: &Chart) -> Vec<Change> {
    let whole_row = |chart: &Chart, row: &[Cell]| cells(chart, row, chart.keys..row.len());
    let (before, after) = (parts::rows(old), parts::rows(new));
    let shared = parts::shared_columns(old, new);
    let mut changes = Vec::new();
    for (id, &at) in &after {
        let row = &new.rows[at];
        let change = |kind| Change::new(kind, heading, &parts::row_name(new, row));
        let Some(earlier) = before.get(id).map(|&at| &old.rows[at]) else {
            changes.push(Change { after: whole_row(new, row), ..change(Kind::Added) });
            continue;
        };
        let differing = || shared.iter().filter(|(was, is)| earlier[*was].text != row[*is].text);
        changes.extend(differing().next().map(|_| Change {
            after: cells(new, row, differing().map(|(_, is)| *is)),
            before: cells(old, earlier, differing().map(|(was, _)| *was)),
            ..change(Kind::Changed)
        }));
    }
    for (_, &at) in before.iter().filter(|(id, _)| !after.contains_key(*id)) {
        let change = Change::new(Kind::Removed, heading, &parts::row_name(old, &old.rows[at]));
        changes.push(Change { before: whole_row(old, &old.rows[at]), ..change });
    }
    let (before, after) = (parts::columns(old), parts::columns(new));
    for (kind, own, other) in [(Kind::Added, &after, &before), (Kind::Removed, &before, &after)] {
        let only = own.keys().filter(|id| !other.contains_key(*id));
        changes.extend(only.map(|(name, _)| Change::new(kind, heading, &format!("Column {name}"))));
    }
    changes
}
