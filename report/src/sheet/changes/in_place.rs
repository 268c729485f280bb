//! A house rule's changes where a player will look: marks on what differs, and what is gone struck out.

use std::collections::BTreeMap;

use super::Edition;
use super::parts::{self, Pair, Places};
use crate::paper::Prose;
use crate::sheet::{Body, Cell, Chart, Entry, FootnoteMarks, Line, Section};

/// Shows in `sheet` what the house rule that has these `marks` did, in making `after` of `before`.
pub fn show(sheet: &mut Vec<Section>, before: &Edition, after: &Edition, marks: FootnoteMarks) {
    let (old, new) = (parts::entries(&before.sections), parts::entries(&after.sections));
    for entry in sheet.iter_mut().flat_map(|section| &mut section.entries) {
        if let Some((old, new)) = old.get(entry.id.as_str()).zip(new.get(entry.id.as_str())) {
            show_in_entry(entry, old, new, marks);
        }
    }
    let is_declared = after.declared();
    for Section { heading, entries, .. } in &before.sections {
        let struck = |at: usize| {
            let Entry { id, heading, docs, body, .. } = &entries[at];
            let (docs, body) = match body {
                Body::Figure(figure) => (Prose::default(), Body::Figure(figure.clone())),
                Body::Note => (docs.clone(), Body::Note),
                _ => (Prose::default(), Body::Note),
            };
            let is_gone = !new.contains_key(id.as_str()) && !is_declared.contains(id.as_str());
            is_gone.then(|| Entry {
                id: id.clone(),
                heading: heading.clone(),
                marks: removed(marks),
                docs,
                body,
            })
        };
        let at =
            sheet.iter().position(|section| section.heading == *heading).unwrap_or_else(|| {
                sheet.push(Section {
                    heading: heading.clone(),
                    docs: Prose::default(),
                    entries: Vec::new(),
                });
                sheet.len() - 1
            });
        let shown = parts::entry_places(&sheet[at].entries);
        put_back(&mut sheet[at].entries, &shown, &parts::entry_places(entries), |_, at| struck(at));
    }
    sheet.retain(|section| !section.entries.is_empty());
}

fn removed(marks: FootnoteMarks) -> FootnoteMarks {
    FootnoteMarks { is_removed: true, ..marks }
}

/// Adds to `parts`, whose places are `shown`, each of the `old` parts that it lacks and that `struck`
/// gives. Each goes after the part that it used to follow.
fn put_back<T>(
    parts: &mut Vec<T>,
    shown: &Places,
    old: &Places,
    struck: impl Fn(&parts::Id, usize) -> Option<T>,
) {
    let mut by_place = BTreeMap::<usize, Vec<T>>::new();
    let mut next = 0;
    for (id, &at) in old {
        match shown.get(id) {
            Some(place) => next = place + 1,
            None => by_place.entry(next).or_default().extend(struck(id, at)),
        }
    }
    for (place, gone) in by_place.into_iter().rev() {
        parts.splice(place..place, gone);
    }
}

fn show_in_entry(shown: &mut Entry, old: &Entry, new: &Entry, marks: FootnoteMarks) {
    // Documentation changes with any setting that it quotes.
    if old.docs != new.docs {
        shown.marks = shown.marks.and(marks);
    }
    match (parts::pair(&old.body, &new.body), &mut shown.body) {
        (Some(Pair::Charts(old, new)), Body::Chart(chart)) if chart.keys == new.keys => {
            show_in_chart(chart, old, new, marks)
        }
        (
            Some(Pair::Lists(before, after)),
            Body::Modifiers(lines) | Body::Steps(lines) | Body::Glossary(lines),
        ) => show_in_lines(lines, before, after, &new.body, marks),
        _ => {}
    }
}

fn show_in_lines(
    lines: &mut Vec<Line>,
    old: &[Line],
    new: &[Line],
    body: &Body,
    marks: FootnoteMarks,
) {
    let [shown, before, after] = [&lines[..], old, new].map(parts::lines);
    for (id, &at) in &after {
        let is_same =
            before.get(id).is_some_and(|&was| parts::reads_alike(&old[was], &new[at], body));
        if let Some(&place) = shown.get(id).filter(|_| !is_same) {
            lines[place].marks = lines[place].marks.and(marks);
        }
    }
    put_back(lines, &shown, &before, |id, at| {
        // The phases that remain have taken a removed one's number.
        let figure =
            if matches!(body, Body::Steps(_)) { String::new() } else { old[at].figure.clone() };
        (!after.contains_key(id)).then(|| Line { figure, marks: removed(marks), ..old[at].clone() })
    });
}

fn show_in_chart(chart: &mut Chart, old: &Chart, new: &Chart, marks: FootnoteMarks) {
    let [shown, before, after] = [&*chart, old, new].map(parts::rows);
    let [columns, old_columns, new_columns] = [&*chart, old, new].map(parts::columns);
    let mark = |cell: &mut Cell| cell.marks = cell.marks.and(marks);
    for (column, &at) in &columns {
        if new_columns.contains_key(column) && !old_columns.contains_key(column) {
            mark(&mut chart.headings[at]);
        }
    }
    for (id, &at) in &after {
        let Some(row) = shown.get(id).map(|&place| &mut chart.rows[place]) else { continue };
        let Some(earlier) = before.get(id).map(|&was| &old.rows[was]) else {
            mark(&mut row[0]);
            continue;
        };
        for (column, &place) in &columns {
            let places = old_columns.get(column).zip(new_columns.get(column));
            if places.is_some_and(|(&was, &is)| earlier[was].text != new.rows[at][is].text) {
                mark(&mut row[place]);
            }
        }
    }
    let keys = chart.keys;
    put_back(&mut chart.rows, &shown, &before, |id, at| {
        let row = Some(&old.rows[at]).filter(|_| !after.contains_key(id))?;
        let results = columns.keys().map(|column| old_columns.get(column).map(|&was| &row[was]));
        let struck = |cell: Option<&Cell>| Cell {
            text: cell.map(|cell| cell.text.clone()).unwrap_or_default(),
            marks: removed(FootnoteMarks::default()),
        };
        let mut cells: Vec<Cell> =
            row[..keys].iter().map(Some).chain(results).map(struck).collect();
        mark(&mut cells[0]);
        Some(cells)
    });
}
