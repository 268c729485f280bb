//! The rows and cells of a table.

use super::{Builder, Pair, Parts, Rule};
use crate::ambiguity;
use crate::scan::Chunk;
use crate::tree::{Cell, Chart, Expr, Row};
use crate::words::is_ruling;
use crate::{Diagnostic, Span};

impl<'a> Builder<'a> {
    pub(super) fn chart(&mut self, mut parts: Parts<'a>) -> Chart {
        let replaced = parts.optional(Rule::replacing).into_iter().flat_map(Parts::of);
        let replacing = replaced.map(|pair| self.cell(&pair)).collect();
        let rows = parts.map(|pair| self.row(pair));
        Chart {
            replacing,
            rows: rows.filter(|row| !row.cells.iter().all(|cell| is_ruling(&cell.text))).collect(),
        }
    }

    fn row(&mut self, pair: Pair<'a>) -> Row {
        let mut span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let about = self.annotations(span.start, &mut parts);
        let cells: Vec<Pair> = parts.collect();
        span.start = cells.first().map_or(span.start, |cell| self.span(cell).start - 1);
        Row { about, cells: cells.iter().map(|cell| self.cell(cell)).collect(), span }
    }

    fn cell(&mut self, pair: &Pair<'a>) -> Cell {
        let whole = self.span(pair);
        let written = self.files.slice(whole);
        let start = whole.start + written.len() - written.trim_start().len();
        let span = Span { start, end: start + written.trim().len(), ..whole };

        // What is wrong with the cell as an expression is kept until its type is known.
        let offset = self.offset;
        let reported = self.diagnostics.len();
        let values = self.cell_values(span);
        let complaint = self.diagnostics.drain(reported..).next();
        self.offset = offset;
        let values = complaint.map_or(values, |error| Err(Box::new(error)));
        Cell { text: pair.as_str().trim().to_owned(), span, values }
    }

    fn cell_values(&mut self, span: Span) -> Result<Vec<Expr>, Box<Diagnostic>> {
        if span.start == span.end {
            let error = Diagnostic::error("empty-cell", "This cell is empty");
            let help = "Write `any` for a key that does not matter, or `-` for no result.";
            return Err(Box::new(error.at(Span { end: span.end + 1, ..span }).help(help)));
        }
        let chunk = Chunk { range: span.start..span.end, ..Chunk::default() };
        let mut parts = self.parse(Rule::cell_values, &chunk)?;
        let values = self.exprs(&mut parts);
        ambiguity::in_cell(self.files, &values).map_or(Ok(values), |error| Err(Box::new(error)))
    }
}
