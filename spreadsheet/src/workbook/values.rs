//! The values in a workbook of any kind, as the texts of a grid.

use calamine::{Data, Range, Sheet};
use enfilade_grammar::Diagnostic;

use crate::grid::Grid;
use crate::layout::{Area, Flaw, Place};
use crate::limits::{SHEET_COLUMNS, SHEET_ROWS, WORKBOOK_CELLS};
use crate::{too_large, unreadable};

/// An open workbook.
pub trait Book {
    fn sheets(&self) -> &[Sheet];
    fn grid(&mut self, sheet: &str) -> Result<Grid, Diagnostic>;
}

/// What calamine does not tell of a sheet.
#[derive(Default)]
pub struct Marks {
    pub hidden_rows: Vec<usize>,
    pub hidden_columns: Vec<usize>,
    pub indents: Vec<(Place, usize)>,
    pub unsaved: Vec<Place>,
    pub merged: Vec<Area>,
}

/// The spaces that one step of a cell's indent is about as wide as.
pub const SPACES_IN_A_STEP: usize = 3;

impl Marks {
    pub fn apply_to(&self, grid: &mut Grid) -> Result<(), Diagnostic> {
        grid.layout.hidden_rows.extend(&self.hidden_rows);
        grid.layout.hidden_columns.extend(&self.hidden_columns);
        self.indents.iter().for_each(|&(place, spaces)| grid.layout.indent(place, spaces));
        for &(row, column) in
            self.unsaved.iter().filter(|it| it.0 < SHEET_ROWS && it.1 < SHEET_COLUMNS)
        {
            grid.put(row, column, "=…")?;
            grid.layout.flaws.insert((row, column), Flaw::Unsaved);
        }
        self.merged.iter().try_for_each(|&area| grid.merge(area))
    }
}

/// How far the sheets of a file reach, for the kinds that calamine reads whole, blanks and all.
#[derive(Default)]
pub struct Extent {
    earlier_sheets: usize,
    rows: usize,
    columns: usize,
}

impl Extent {
    pub fn begin_sheet(&mut self) {
        *self = Self {
            earlier_sheets: self.earlier_sheets + self.rows * self.columns,
            rows: 0,
            columns: 0,
        };
    }

    pub fn reach(&mut self, name: &str, (row, column): Place) -> Result<(), Diagnostic> {
        self.rows = self.rows.max(row.saturating_add(1));
        self.columns = self.columns.max(column.saturating_add(1));
        let cells = self.rows.saturating_mul(self.columns).saturating_add(self.earlier_sheets);
        if cells > WORKBOOK_CELLS { Err(too_large(name, WORKBOOK_CELLS, "cells")) } else { Ok(()) }
    }
}

pub fn grid_of(name: &str, sheet: &str, values: &Range<Data>) -> Result<Grid, Diagnostic> {
    let mut grid = Grid::of_sheet(name, sheet);
    let (top, left) = values.start().unwrap_or_default();
    for (row, column, value) in values.used_cells() {
        put(&mut grid, (top as usize + row, left as usize + column), value)?;
    }
    Ok(grid)
}

pub fn put(grid: &mut Grid, (row, column): Place, value: &Data) -> Result<(), Diagnostic> {
    let text = match value {
        // A formula such as `=1100*0.7` misses its whole number by a hair.
        Data::Float(number) if (number - number.round()).abs() < 1e-9 => number.round().to_string(),
        Data::DateTime(_) => "#DATE".to_owned(),
        other => other.to_string(),
    };
    grid.put(row, column, &text)?;
    if matches!(value, Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_)) {
        grid.layout.flaws.insert((row, column), Flaw::Date);
    }
    Ok(())
}

pub fn damaged(name: &str) -> Diagnostic {
    unreadable(name, "it is damaged, or has a password, or is not a workbook")
}
