//! Shapes as cells of characters.

use anstyle::Style;

use super::shapes::{Bounds, Frame, Spot, spot};
use crate::Ink;

/// What a character of a text map shows; a later layer is drawn over an earlier one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Layer {
    Ground,
    Body,
    /// The cell that guarantees a unit is seen, however crowded the map.
    Mark,
}

/// One character of a text map.
#[derive(Clone, Copy)]
pub struct Cell {
    pub glyph: char,
    pub style: Style,
    pub layer: Layer,
}

/// The characters of a text map, row by row.
pub struct Canvas {
    pub frame: Frame,
    columns: usize,
    cells: Vec<Cell>,
}

impl Canvas {
    /// As large as will fit. A character is about twice as tall as it is wide.
    pub fn new(bounds: Bounds, most_columns: usize, most_rows: usize) -> Self {
        let size = bounds.size();
        let scale = (most_columns as f64 / size.x).min(2.0 * most_rows as f64 / size.y);
        let [columns, rows] = [size.x * scale, size.y * scale / 2.0].map(|n| n.round().max(1.0));
        let blank = Cell { glyph: ' ', style: Style::new(), layer: Layer::Ground };
        Self {
            frame: Frame { bounds, size: spot(columns, rows) },
            columns: columns as usize,
            cells: vec![blank; (columns * rows) as usize],
        }
    }

    /// `covers` is asked only about the cells within `margin` of `spots`.
    fn paint(&mut self, spots: &[Spot], margin: f64, cell: Cell, covers: impl Fn(Spot) -> bool) {
        let Some(Bounds { low, high }) = Bounds::around(spots.iter().copied()) else { return };
        let span = |low: f64, high: f64, size: f64| {
            (low - margin) as usize..(high + margin + 1.0).min(size) as usize
        };
        for row in span(low.y, high.y, self.frame.size.y) {
            for column in span(low.x, high.x, self.frame.size.x) {
                // Just off the cell's middle, so that a line between two rows falls in only one.
                if covers(spot(column as f64 + 0.501, row as f64 + 0.501)) {
                    self.cells[row * self.columns + column] = cell;
                }
            }
        }
    }

    pub fn fill(&mut self, corners: &[Spot], cell: Cell) {
        let corners: Vec<Spot> = corners.iter().map(|&at| self.frame.place(at)).collect();
        self.paint(&corners, 0.0, cell, |at| at.is_inside(&corners));
    }

    /// However thin the line, it is a cell wide.
    pub fn stroke(&mut self, path: &[Spot], width: f64, cell: Cell) {
        let frame = self.frame;
        let drawn: Vec<Spot> = path.iter().map(|&at| frame.place(at)).collect();
        let margin = 1.0 + frame.across(width).max(width / frame.bounds.size().y * frame.size.y);
        self.paint(&drawn, margin, cell, |at| {
            at.distance_to(&drawn) < 0.5
                || (width > 0.0 && frame.ground(at).distance_to(path) < width / 2.0)
        });
    }

    /// The column and row of a point of the table, if it is in sight.
    pub fn locate(&self, at: Spot) -> Option<(isize, isize)> {
        let at = self.frame.place(at);
        let size = self.frame.size;
        let along =
            |at: f64, size: f64| (0.0..=size).contains(&at).then(|| at.min(size - 1.0) as isize);
        along(at.x, size.x).zip(along(at.y, size.y))
    }

    pub fn cell(&mut self, (column, row): (isize, isize)) -> Option<&mut Cell> {
        let column = usize::try_from(column).ok().filter(|&column| column < self.columns)?;
        self.cells.get_mut(usize::try_from(row).ok()? * self.columns + column)
    }

    /// Writes `mark` as near to a cell as it can go without covering another.
    pub fn mark(&mut self, (column, row): (isize, isize), mark: &str, style: Style) {
        const NEAR: [isize; 7] = [0, 1, -1, 2, -2, 3, -3];
        let mut starts: Vec<_> =
            NEAR.iter().flat_map(|&down| NEAR.map(|across| (across, down))).collect();
        starts.sort_by_key(|(across, down)| across.abs() + 2 * down.abs());
        for (across, down) in starts {
            let mut places =
                (column + across..).map(|column| (column, row + down)).take(mark.len());
            if places.clone().all(|at| self.cell(at).is_some_and(|cell| cell.layer < Layer::Mark)) {
                for glyph in mark.chars() {
                    if let Some(cell) = places.next().and_then(|at| self.cell(at)) {
                        *cell = Cell { glyph, style, layer: Layer::Mark };
                    }
                }
                return;
            }
        }
    }

    pub fn boxed(&self, ink: Ink) -> String {
        let edge = "─".repeat(self.columns);
        let row = |cells: &[Cell]| {
            let runs = cells.chunk_by(|a, b| a.style == b.style);
            let run = |run: &[Cell]| {
                ink.paint(run[0].style, &run.iter().map(|cell| cell.glyph).collect::<String>())
            };
            format!("│{}│\n", runs.map(run).collect::<String>())
        };
        format!(
            "┌{edge}┐\n{}└{edge}┘\n",
            self.cells.chunks(self.columns).map(row).collect::<String>()
        )
    }
}
