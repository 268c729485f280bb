//! A table as a chart, and a chart in parts that fit the page.

use enfilade_compiler::Item;
use enfilade_compiler::digest::{self, Content, Key, Shape, Table};
use enfilade_values::in_words;
use unicode_width::UnicodeWidthStr;

use super::contents::SheetBuilder;
use super::paraphrase::{NOTHING, capital};
use super::{Cell, Chart, FootnoteMarks};

/// The first key of a row that fits whatever the rows above it do not.
pub const THE_REST: &str = "Any other";

fn heading(text: String) -> Cell {
    Cell { text, marks: FootnoteMarks::default() }
}

fn key_heading(key: &Key) -> String {
    in_words(&key.heading) + if key.rounds_down { " (round down)" } else { "" }
}

impl SheetBuilder<'_> {
    pub(super) fn chart(&self, item: &Item, table: &Table) -> Chart {
        let outer = self.marker.declaration(item);
        let cell = |cell: &digest::Cell| Cell {
            text: self.paraphraser.cell(item, cell),
            marks: self.marker.code(cell.span, cell.is_assumed).beyond(outer),
        };
        let name = |cell: Cell| Cell { text: capital(&cell.text), ..cell };
        let keys = table.keys.len() - usize::from(table.shape != Shape::Rows);
        let last = table.keys.last().map(key_heading);
        // In a grid, a cell that is missing leaves the answer to one further on.
        let gap = if table.shape == Shape::Grid { "read on" } else { NOTHING };
        let row = |(place, row): (usize, &digest::Row)| {
            let mut cells: Vec<Cell> = row.keys.iter().map(cell).map(name).collect();
            let is_the_rest = row.keys.iter().all(|key| matches!(key.content, Content::Any));
            if is_the_rest && place > 0 {
                for (key, cell) in cells.iter_mut().enumerate() {
                    cell.text = if key == 0 { THE_REST } else { "" }.to_owned();
                }
            }
            let results = row.cells.iter();
            cells.extend(results.map(|it| it.as_ref().map_or(heading(gap.to_owned()), cell)));
            cells
        };
        let mut headings: Vec<_> =
            table.keys[..keys].iter().map(key_heading).map(heading).collect();
        headings.extend(table.results.iter().map(|result| heading(in_words(result))));
        headings.extend(table.across.iter().map(cell).map(name));
        Chart {
            keys,
            across: match table.shape {
                Shape::Rows => None,
                Shape::Grid => last,
                Shape::Results => last.map(|last| format!("{last} for each result")),
            },
            headings,
            rows: table
                .rows
                .iter()
                .enumerate()
                .map(row)
                .map(|row| gather_marks(row, keys))
                .collect(),
        }
    }
}

/// What holds for a whole row is marked once, on its first cell.
fn gather_marks(mut row: Vec<Cell>, keys: usize) -> Vec<Cell> {
    let is_assumed = row.len() > keys + 1 && row[keys..].iter().all(|cell| cell.marks.is_assumed);
    if let [first, rest @ ..] = &mut row[..]
        && keys > 0
    {
        let whole = FootnoteMarks { is_assumed, ..first.marks };
        first.marks = first.marks.and(whole);
        rest.iter_mut().for_each(|cell| cell.marks = cell.marks.beyond(whole));
    }
    row
}

impl Chart {
    fn column(&self, at: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().chain([&self.headings]).map(move |row| row[at].text.as_str())
    }

    /// In letters, with the space around it, if its lines are broken at every chance.
    fn least_width(&self, at: usize) -> usize {
        self.column(at).flat_map(str::split_whitespace).map(str::width).max().unwrap_or(0) + 1
    }

    pub fn narrowest(&self) -> usize {
        (0..self.headings.len()).map(|at| self.least_width(at)).sum()
    }

    /// In letters, if no line is broken but those of its headings.
    pub fn widest(&self) -> usize {
        let width = |at| self.longest(at).max(self.least_width(at)) + 2;
        (0..self.headings.len()).map(width).sum()
    }

    /// The letters in the longest cell of a column.
    pub fn longest(&self, at: usize) -> usize {
        self.rows.iter().map(|row| row[at].text.width()).max().unwrap_or(0)
    }

    /// Charts that are no wider than `letters`, each with the keys and some of the other columns.
    pub fn strips(&self, letters: usize) -> Vec<Chart> {
        let keys: usize = (0..self.keys).map(|at| self.least_width(at)).sum();
        let mut starts = vec![self.keys];
        let mut width = keys;
        for at in self.keys..self.headings.len() {
            width += self.least_width(at);
            if width > letters && at > self.keys {
                starts.push(at);
                width = keys + self.least_width(at);
            }
        }
        starts.push(self.headings.len());
        let strip = |ends: &[usize]| {
            let cut = |row: &Vec<Cell>| [&row[..self.keys], &row[ends[0]..ends[1]]].concat();
            let headings = cut(&self.headings);
            let rows = self.rows.iter().map(cut).collect();
            Chart { keys: self.keys, across: self.across.clone(), headings, rows }
        };
        starts.windows(2).map(strip).collect()
    }

    /// Its top and bottom halves.
    pub fn halves(&self) -> Vec<Chart> {
        let halves = self.rows.chunks(self.rows.len().div_ceil(2).max(1));
        halves.map(|rows| Chart { rows: rows.to_vec(), ..self.clone() }).collect()
    }
}
