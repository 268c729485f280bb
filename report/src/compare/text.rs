//! A comparison for a terminal, and as Markdown.

use super::tables::Table;
use super::{Comparison, notes};
use crate::layout::{Align, CAUTION, Column, FAINT, STRONG, table};
use crate::{Ink, markdown, plain};

/// The bars of all the rule sets together, in characters.
const BARS: usize = 40;

pub fn plain_text(all: &Comparison, ink: Ink) -> String {
    let mut text = ink.paint(STRONG, &all.expression) + "\n\n";
    for one in &all.tables {
        text += &format!("{}\n{}\n", plain(&one.heading()), table(&columns(all, one), ink));
    }
    text.extend(notes::general(all).iter().map(|note| ink.paint(FAINT, note) + "\n"));
    for entrant in &all.entrants {
        let notes = notes::of(all, entrant);
        if !notes.is_empty() {
            text += &format!("\n{}  {}\n", ink.paint(STRONG, &entrant.name), plain(&entrant.title));
        }
        for note in notes {
            let label = ink
                .paint(if note.is_caution { CAUTION } else { FAINT }, &format!("{:8}", note.label));
            text += &format!("  {label}  {}\n", plain(&note.text));
        }
    }
    text
}

fn columns(all: &Comparison, table: &Table) -> Vec<Column> {
    let largest = table.amounts().fold(0.0, f64::max);
    // A bar cannot show an amount below zero.
    let has_bars = table.amounts().all(|amount| amount >= 0.0);
    let bars = |cells: Vec<super::tables::Cell>, length| {
        let amounts: Vec<f64> = cells.iter().map(|cell| cell.amount().unwrap_or(0.0)).collect();
        has_bars.then(|| Column::bars_to_scale(&amounts, largest, length))
    };
    if let ([], [row]) = (&table.keys[..], &table.rows[..]) {
        let names =
            Column::new("", Align::Left, all.entrants.iter().map(|entrant| entrant.name.clone()));
        let figures =
            Column::new("", Align::Right, row.cells.iter().map(|&cell| table.shown(cell)));
        return [names, figures].into_iter().chain(bars(row.cells.clone(), BARS)).collect();
    }
    let keys = table.keys.iter().enumerate().map(|(at, key)| {
        Column::new(key, Align::Left, table.rows.iter().map(|row| row.keys[at].clone()))
    });
    let figures = all.entrants.iter().enumerate().flat_map(|(at, entrant)| {
        let cells: Vec<_> = table.rows.iter().map(|row| row.cells[at]).collect();
        let figures =
            Column::new(&entrant.name, Align::Right, cells.iter().map(|&cell| table.shown(cell)));
        std::iter::once(figures).chain(bars(cells, (BARS / all.entrants.len()).max(4)))
    });
    keys.chain(figures).collect()
}

pub fn markdown(all: &Comparison) -> String {
    let mut text = format!("# {}\n", markdown::escaped(&all.expression));
    for table in &all.tables {
        let keys = table.keys.iter().map(|key| (key.clone(), Align::Left));
        let headings: Vec<_> = keys
            .chain(all.entrants.iter().map(|entrant| (entrant.title.clone(), Align::Right)))
            .collect();
        let rows = table.rows.iter().map(|row| {
            row.keys
                .iter()
                .cloned()
                .chain(row.cells.iter().map(|&cell| table.shown(cell)))
                .collect()
        });
        text += &format!(
            "\n## {}\n\n{}",
            markdown::escaped(&table.heading()),
            markdown::table(&headings, rows)
        );
    }
    text.extend(notes::general(all).iter().map(|note| format!("\n{note}\n")));
    for entrant in &all.entrants {
        let notes = notes::of(all, entrant);
        if !notes.is_empty() {
            text += &format!("\n### {}\n\n", markdown::escaped(&entrant.title));
        }
        text.extend(
            notes
                .iter()
                .map(|note| format!("- **{}:** {}\n", note.label, markdown::escaped(&note.text))),
        );
    }
    text
}
