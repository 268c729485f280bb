//! A comparison for a terminal, and as Markdown.

use enfilade_tasks::compare::{Cell, Comparison, Table};

use super::{figures, notes};
use crate::layout::{Align, CAUTION, Column, FAINT, STRONG, table};
use crate::{Ink, markdown, plain};

/// The bars of all the rule sets together, in characters.
const BARS: usize = 40;

pub fn text(all: &Comparison, ink: Ink) -> String {
    let mut text = ink.paint(STRONG, &all.expression) + "\n\n";
    for one in &all.tables {
        text += &format!("{}\n{}\n", plain(&figures::heading(one)), table(&columns(all, one), ink));
    }
    text.extend(notes::general(all).iter().map(|note| ink.paint(FAINT, note) + "\n"));
    for ruleset in &all.rulesets {
        let notes = notes::of(all, ruleset);
        if !notes.is_empty() {
            text += &format!("\n{}  {}\n", ink.paint(STRONG, &ruleset.name), plain(&ruleset.title));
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
    let bars = |cells: Vec<Cell>, length| {
        let amounts: Vec<f64> = cells.iter().map(|cell| cell.amount().unwrap_or(0.0)).collect();
        has_bars.then(|| Column::bars_to_scale(&amounts, largest, length))
    };
    if let ([], [row]) = (&table.keys[..], &table.rows[..]) {
        let names =
            Column::new("", Align::Left, all.rulesets.iter().map(|ruleset| ruleset.name.clone()));
        let figures = Column::new(
            "",
            Align::Right,
            row.cells.iter().map(|&cell| figures::shown(table, cell)),
        );
        return [names, figures].into_iter().chain(bars(row.cells.clone(), BARS)).collect();
    }
    let keys = table.keys.iter().enumerate().map(|(at, key)| {
        Column::new(key, Align::Left, table.rows.iter().map(|row| row.keys[at].clone()))
    });
    let figures = all.rulesets.iter().enumerate().flat_map(|(at, ruleset)| {
        let cells: Vec<_> = table.rows.iter().map(|row| row.cells[at]).collect();
        let figures = Column::new(
            &ruleset.name,
            Align::Right,
            cells.iter().map(|&cell| figures::shown(table, cell)),
        );
        std::iter::once(figures).chain(bars(cells, (BARS / all.rulesets.len()).max(4)))
    });
    keys.chain(figures).collect()
}

pub fn markdown(all: &Comparison) -> String {
    let mut text = format!("# {}\n", markdown::escaped(&all.expression));
    for table in &all.tables {
        let keys = table.keys.iter().map(|key| (key.clone(), Align::Left));
        let headings: Vec<_> = keys
            .chain(all.rulesets.iter().map(|ruleset| (ruleset.title.clone(), Align::Right)))
            .collect();
        let rows = table.rows.iter().map(|row| {
            row.keys
                .iter()
                .cloned()
                .chain(row.cells.iter().map(|&cell| figures::shown(table, cell)))
                .collect()
        });
        text += &format!(
            "\n## {}\n\n{}",
            markdown::escaped(&figures::heading(table)),
            markdown::table(&headings, rows)
        );
    }
    text.extend(notes::general(all).iter().map(|note| format!("\n{note}\n")));
    for ruleset in &all.rulesets {
        let notes = notes::of(all, ruleset);
        if !notes.is_empty() {
            text += &format!("\n### {}\n\n", markdown::escaped(&ruleset.title));
        }
        text.extend(
            notes
                .iter()
                .map(|note| format!("- **{}:** {}\n", note.label, markdown::escaped(&note.text))),
        );
    }
    text
}
