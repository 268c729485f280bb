//! What a sheet shows to its author, besides the texts of its cells.

use std::collections::{BTreeMap, BTreeSet};

/// A row and a column, each counted from zero.
pub type Place = (usize, usize);

/// The cells that are merged into one.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub top: usize,
    pub left: usize,
    pub bottom: usize,
    pub right: usize,
}

/// Why a cell's text is not what its author typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Date,
    /// A formula that was saved without its value.
    Unsaved,
    /// Such as `#REF!`.
    Error,
}

/// The merged, hidden, indented and flawed cells of one sheet.
#[derive(Debug, Default)]
pub struct Layout {
    pub hidden_rows: BTreeSet<usize>,
    pub hidden_columns: BTreeSet<usize>,
    /// In spaces, or about that.
    pub indents: BTreeMap<Place, usize>,
    pub flaws: BTreeMap<Place, Flaw>,
    /// Each merged area, by its first cell in every row that it covers.
    pub merged: BTreeMap<Place, Area>,
}

impl Layout {
    pub fn indent(&mut self, place: Place, spaces: usize) {
        if spaces > 0 {
            *self.indents.entry(place).or_default() += spaces;
        }
    }

    pub fn area_at(&self, row: usize, column: usize) -> Option<Area> {
        let (_, area) = self.merged.range((row, 0)..=(row, column)).next_back()?;
        (column <= area.right).then_some(*area)
    }

    /// Whether the cell only continues one in a row above.
    pub fn is_from_above(&self, row: usize, column: usize) -> bool {
        self.area_at(row, column).is_some_and(|area| area.top < row)
    }
}
