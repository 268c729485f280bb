//! The rows of tables, with their columns lined up.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::spacing;
use super::tokens::{Role, Token};
use crate::words::is_ruling;

/// A longer cell does not widen its column, or one stray cell could make a file many times its size.
const WIDEST_COLUMN: usize = 100;

/// One row of a table that is being formatted.
pub struct Row {
    /// The same for the rows of one table.
    pub table: usize,
    pub cells: Vec<Cell>,
}

/// One cell of a table that is being formatted.
pub enum Cell {
    Values(Vec<Token>),
    /// It may be the title of a case, such as `A+1` or `D2`.
    AsWritten(String),
}

impl Cell {
    /// There are `tokens` if it can be read as values.
    pub fn new(text: &str, tokens: Option<Vec<Token>>, may_be_titles: bool) -> Self {
        let is_measured = |it: &Token| {
            it.role == Role::Unit && ["in", "\"", "″", "cm", "mm", "°", "deg"].contains(&&*it.text)
        };
        match tokens {
            Some(tokens) if !may_be_titles || tokens.iter().any(is_measured) => {
                Self::Values(tokens)
            }
            _ if may_be_titles => Self::AsWritten(text.to_owned()),
            _ => Self::AsWritten(text.replace('″', "\"")),
        }
    }
}

/// A line for each of `rows`.
pub fn write(rows: &[Row], in_plain_forms: bool) -> Vec<String> {
    let text = |cell: &Cell| match cell {
        Cell::Values(tokens) => spacing::write(tokens, in_plain_forms),
        Cell::AsWritten(text) => text.clone(),
    };
    let texts: Vec<Vec<String>> =
        rows.iter().map(|row| row.cells.iter().map(text).collect()).collect();
    let is_ruled = |cells: &[String]| cells.iter().all(|cell| is_ruling(cell));
    let mut widths = BTreeMap::<(usize, usize), usize>::new();
    for (row, cells) in rows.iter().zip(&texts).filter(|(_, cells)| !is_ruled(cells)) {
        for (column, cell) in cells.iter().enumerate().filter(|it| it.1.width() <= WIDEST_COLUMN) {
            let width = widths.entry((row.table, column)).or_default();
            *width = cell.width().max(*width);
        }
    }
    let line = |(row, cells): (&Row, &Vec<String>)| {
        let is_ruled = is_ruled(cells);
        let padded = cells.iter().enumerate().map(|(column, cell)| {
            let width = widths.get(&(row.table, column)).copied().unwrap_or(0);
            match is_ruled {
                true => "-".repeat(width + 2) + "|",
                false => format!(" {cell}{} |", " ".repeat(width.saturating_sub(cell.width()))),
            }
        });
        std::iter::once("|".to_owned()).chain(padded).collect()
    };
    rows.iter().zip(&texts).map(line).collect()
}
