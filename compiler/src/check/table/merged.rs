//! A table with its amendments made, set out as a rectangle for a reader.

use enfilade_grammar::Span;
use enfilade_grammar::tree::{self, Body};
use enfilade_values::{Field, Type};

use super::{Entry, KeyCell, Layout, Row};
use crate::check::Checker;
use crate::check::pattern::Pattern;
use crate::check::scope::Scope;
use crate::digest::{self, Cell, Content, Key, Shape, Table};
use crate::rules::ItemId;

/// What an entry stands under.
#[derive(Clone, Copy)]
enum Heading<'a> {
    Key(&'a KeyCell),
    Result(&'a tree::Cell),
}

impl<'a> Heading<'a> {
    fn of(entry: &'a Entry, shape: Shape) -> Option<Self> {
        match shape {
            Shape::Rows => None,
            Shape::Grid => entry.last_key.as_ref().map(Heading::Key),
            Shape::Results => entry.results[0].map(Heading::Result),
        }
    }

    fn is(&self, other: &Heading) -> bool {
        match (self, other) {
            (Heading::Key(a), Heading::Key(b)) => a.pattern.same_as(&b.pattern),
            (Heading::Result(a), Heading::Result(b)) => a.text == b.text,
            _ => false,
        }
    }
}

/// Headings that hold every row's own in the order that the row tries them. If two rows disagree
/// on that order, a heading comes twice.
fn headings<'a>(layout: &'a Layout, written: &'a tree::Row) -> Vec<Heading<'a>> {
    let mut all = Vec::new();
    if layout.shape == Shape::Results {
        let from_corner = written.cells.iter().skip_while(|cell| !cell.text.contains('\\'));
        all.extend(from_corner.skip(1).map(Heading::Result));
    }
    let mut rows: Vec<&Row> = layout.rows.iter().collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.entries.len()));
    for row in rows {
        let mut next = 0;
        for heading in row.entries.iter().filter_map(|entry| Heading::of(entry, layout.shape)) {
            match all[next..].iter().position(|known| heading.is(known)) {
                Some(skipped) => next += skipped,
                None => all.insert(next, heading),
            }
            next += 1;
        }
    }
    all
}

impl Checker<'_> {
    pub(in crate::check) fn merged_table(&mut self, item: ItemId) -> Option<Table> {
        let declared = &self.rules.items[item];
        let Body::Table { chart, .. } = &declared.body else { return None };
        // Rounding would turn the keys into ranges, and the rows upside down.
        let mut layout = self.read_chart(item, chart)?;
        self.amend_table(item, &mut layout);
        let scope = Scope { original: declared.previous, ..Scope::default() };
        let set_out = |checker: &mut Self| {
            checker.declare_parameters(item, usize::MAX);
            checker.set_out(item, &layout, &chart.rows[0])
        };
        Some(self.apart(scope, set_out).0)
    }

    fn set_out(&mut self, item: ItemId, layout: &Layout, written: &tree::Row) -> Table {
        let signature = self.signature(item);
        let parameters = self.written_parameters(item);
        let key = |&key: &usize| {
            let tree::Parameter { name, about, rounding_down, .. } = parameters[key];
            Key {
                heading: about.title.clone().unwrap_or_else(|| name.text.clone()),
                ty: signature.parameters[key].ty.unbounded(),
                rounds_down: *rounding_down,
            }
        };
        let keys: Vec<Key> = layout.keys.iter().map(key).collect();
        let results = self.results(item);
        let headings = headings(layout, written);
        let last = &keys[keys.len() - 1].ty;
        let across = headings.iter().map(|heading| match heading {
            Heading::Key(cell) => self.merged_key(cell, last, Span::default()),
            Heading::Result(cell) => self.merged_result(cell, &results[0].ty, Span::default()),
        });
        let across = across.collect();
        let rows = layout.rows.iter().map(|row| digest::Row {
            keys: (row.keys.iter().zip(&keys))
                .map(|(cell, key)| self.merged_key(cell, &key.ty, Span::default()))
                .collect(),
            cells: match layout.shape {
                Shape::Rows => self.results_of(&row.entries[0], &results),
                shape => self.entries_under(&headings, row, shape, (last, &results[0].ty)),
            },
        });
        let rows = rows.collect();
        let heading = |result: &Field| match written.cells.last() {
            Some(cell) if result.name.is_empty() => cell.text.clone(),
            _ => result.name.clone(),
        };
        let results = results.iter().filter(|_| layout.shape == Shape::Rows).map(heading).collect();
        Table { shape: layout.shape, keys, results, across, rows }
    }

    fn results_of(&mut self, entry: &Entry, results: &[Field]) -> Vec<Option<Cell>> {
        let each = entry.results.iter().zip(results);
        each.map(|(cell, result)| Some(self.merged_result((*cell)?, &result.ty, entry.written_in)))
            .collect()
    }

    fn entries_under(
        &mut self,
        headings: &[Heading],
        row: &Row,
        shape: Shape,
        (key, result): (&Type, &Type),
    ) -> Vec<Option<Cell>> {
        let mut entries = row.entries.iter().peekable();
        let mut under = |heading: &Heading| {
            let is_under =
                |entry: &&Entry| Heading::of(entry, shape).is_some_and(|h| h.is(heading));
            let entry = entries.next_if(is_under)?;
            Some(match shape {
                Shape::Results => self.merged_key(entry.last_key.as_ref()?, key, entry.written_in),
                _ => self.merged_result(entry.results[0]?, result, entry.written_in),
            })
        };
        headings.iter().map(&mut under).collect()
    }

    fn merged_key(&mut self, cell: &KeyCell, ty: &Type, row: Span) -> Cell {
        let value = |pattern: &Pattern| match pattern {
            Pattern::Value(word) => self.read_value(ty, *word),
            Pattern::Range(range) => {
                let word = range.store(&mut self.heap).ok()?;
                self.read_value(&ty.present().clone().range(), word)
            }
            _ => None,
        };
        let choices = cell.pattern.alternatives();
        let content = match choices.iter().map(value).collect() {
            _ if choices.iter().any(|choice| matches!(choice, Pattern::Any)) => Content::Any,
            Some(values) => Content::Values(values),
            None => Content::Pattern,
        };
        let is_assumed = self.assumed(row).is_some()
            || cell.basis.assumptions.iter().any(|mark| self.is_assumption(mark));
        Cell { text: cell.text.clone(), span: cell.span, ty: ty.clone(), content, is_assumed }
    }

    fn merged_result(&mut self, cell: &tree::Cell, ty: &Type, row: Span) -> Cell {
        let checked = self.result_cell(cell, ty);
        let meaning = self.meaning(&checked);
        let content = match (meaning.value, cell.values.as_deref()) {
            (Some(value), _) => Content::Values(vec![value]),
            (None, Ok([formula])) => Content::Formula(formula.clone()),
            (None, _) => Content::Pattern,
        };
        // An amendment may give some of a row's cells, and leave the rest where they were written.
        let is_in_row = cell.span.file == row.file;
        let is_assumed = meaning.is_assumed || (is_in_row && self.assumed(row).is_some());
        Cell { text: cell.text.clone(), span: cell.span, ty: ty.unbounded(), content, is_assumed }
    }
}
