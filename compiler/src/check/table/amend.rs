//! `amend table`: new rows and cells go in among the old.

use enfilade_grammar::tree::{Cell, Chart};
use enfilade_grammar::{Diagnostic, Span};

use super::{Entry, KeyCell, Layout, Row, Shape};
use crate::check::Checker;
use crate::check::pattern::Pattern;
use crate::limits;
use crate::rules::ItemId;

impl KeyCell {
    fn same_as(&self, other: &KeyCell) -> bool {
        self.pattern.same_as(&other.pattern) && self.removed == other.removed
    }

    fn is_any(&self) -> bool {
        matches!(self.pattern, Pattern::Any)
    }

    /// Takes out whatever `unwanted` names. Gives whether there was any.
    fn take_out(&mut self, unwanted: &KeyCell) -> bool {
        let is_unwanted =
            |one: &&Pattern| unwanted.pattern.alternatives().iter().any(|other| one.same_as(other));
        let before = self.pattern.alternatives().len() + self.removed.len();
        let kept: Vec<Pattern> =
            self.pattern.alternatives().iter().filter(|one| !is_unwanted(one)).cloned().collect();
        self.removed.retain(|case| !unwanted.removed.contains(case));
        let has_changed = kept.len() + self.removed.len() < before;
        self.pattern = Pattern::either(kept);
        if has_changed {
            let is_wanted =
                |text: &&str| unwanted.text.split(',').all(|other| other.trim() != *text);
            self.text = self
                .text
                .split(',')
                .map(str::trim)
                .filter(is_wanted)
                .collect::<Vec<_>>()
                .join(", ");
        }
        has_changed
    }

    fn is_empty(&self) -> bool {
        self.pattern.alternatives().is_empty() && self.removed.is_empty()
    }
}

impl<'a> Checker<'a> {
    pub(super) fn amend_table(&mut self, item: ItemId, layout: &mut Layout<'a>) {
        let declared = &self.rules.items[item];
        if let enfilade_grammar::tree::Body::Table { chart: Chart { replacing, .. }, .. } =
            &declared.body
            && let Some(cell) = replacing.first()
        {
            let error = Diagnostic::error("wrong-change", "`replacing` belongs in an amendment")
                .at(cell.span);
            self.report(error.help("Begin with `amend table`."));
        }
        // Where each amendment took a value out, so that an unrelated one cannot quietly put it
        // back.
        let mut taken: Vec<(usize, KeyCell)> = Vec::new();
        for chart in &declared.amendments {
            for cell in &chart.replacing {
                taken.extend(self.take_out(item, layout, cell));
            }
            let amendment =
                (!chart.rows.is_empty()).then(|| self.read_chart(item, chart)).flatten();
            for row in amendment
                .and_then(|rows| self.in_order_of(layout, rows, chart))
                .into_iter()
                .flatten()
            {
                for (key, cell) in &taken {
                    let puts_back =
                        row.keys.get(*key).is_some_and(|own| own.clone().take_out(cell));
                    self.forbid_conflict(
                        item,
                        Some(cell.span).filter(|at| puts_back && at.file != row.span.file),
                        row.span,
                    );
                }
                self.warn_of_lost_cells(layout, &row, &taken);
                self.put_row(item, layout, row, chart);
            }
            if layout.rows.len() > limits::TABLE_ROWS {
                let message =
                    format!("This table is too large: the limit is {} rows", limits::TABLE_ROWS);
                return self
                    .report(Diagnostic::error("table-too-large", message).at(declared.name.span));
            }
        }
        let results = self.results(item);
        for entry in layout.rows.iter().flat_map(|row| &row.entries) {
            if let Some(missing) = entry.results.iter().position(Option::is_none) {
                let message = format!("This row has no `{}`", results[missing].name);
                let help = if declared.amendments.is_empty() {
                    "Give the table a column for each of its results."
                } else {
                    "A row needs every result, unless an old row has just the same keys."
                };
                self.report(
                    Diagnostic::error("bad-table", message).at(entry.written_in).help(help),
                );
            }
        }
    }

    /// The rows of `amendment`, with their keys in the order of the base's.
    fn in_order_of(
        &mut self,
        base: &Layout,
        amendment: Layout<'a>,
        chart: &Chart,
    ) -> Option<Vec<Row<'a>>> {
        let is_alike = (amendment.shape == base.shape
            || (amendment.shape, base.shape) == (Shape::Rows, Shape::Grid))
            && amendment.keys.len() == base.keys.len()
            && (amendment.shape == Shape::Rows || amendment.keys.last() == base.keys.last());
        let places = base.keys.iter().map(|key| amendment.keys.iter().position(|own| own == key));
        let Some(places) = places.collect::<Option<Vec<usize>>>().filter(|_| is_alike) else {
            let error =
                Diagnostic::error("bad-table", "An amendment needs the same headings as its table");
            self.report(error.at(chart.rows[0].span).label(base.headings, "these are the table's"));
            return None;
        };
        let reorder = |mut row: Row<'a>| {
            row.keys = places.iter().filter_map(|&place| row.keys.get(place).cloned()).collect();
            if amendment.shape != base.shape {
                row.entries[0].last_key = row.keys.pop();
            }
            row
        };
        Some(amendment.rows.into_iter().map(reorder).collect())
    }

    /// Takes a value out of the first key that has it, and gives that key with the value.
    fn take_out(
        &mut self,
        item: ItemId,
        layout: &mut Layout,
        cell: &Cell,
    ) -> Option<(usize, KeyCell)> {
        let signature = self.signature(item);
        for (key, &parameter) in layout.keys.iter().enumerate() {
            let ty = &signature.parameters[parameter].ty;
            let Some(unwanted) = self.quietly(|checker| checker.key_cell(cell, ty)) else {
                continue;
            };
            let mut changed: Vec<Span> = Vec::new();
            for row in &mut layout.rows {
                let in_row = row
                    .keys
                    .get_mut(key)
                    .and_then(|cell| cell.take_out(&unwanted).then_some(cell.span));
                changed.extend(in_row);
                for entry in &mut row.entries {
                    let last_key = entry.last_key.as_mut().filter(|_| key >= row.keys.len());
                    if in_row.is_some() || last_key.is_some_and(|cell| cell.take_out(&unwanted)) {
                        changed.extend(entry.results.iter().flatten().map(|result| result.span));
                    }
                }
                row.entries.retain(|entry| !entry.last_key.as_ref().is_some_and(KeyCell::is_empty));
            }
            layout.rows.retain(|row| !row.keys.iter().any(KeyCell::is_empty));
            if !changed.is_empty() {
                changed
                    .into_iter()
                    .for_each(|earlier| self.forbid_conflict(item, Some(earlier), cell.span));
                return Some((key, unwanted));
            }
        }
        let table = &self.rules.items[item].name;
        let cells = (0..layout.keys.len()).flat_map(|key| layout.column(key));
        let keys: indexmap::IndexSet<&str> =
            cells.flat_map(|cell| cell.text.split(',')).map(str::trim).collect();
        let error = Diagnostic::error(
            "nothing-to-change",
            format!("No key of `{}` has `{}`", table.text, cell.text),
        );
        let help = enfilade_grammar::suggest::guess_or_list(&cell.text, keys.iter().copied());
        self.report(error.at(cell.span).label(table.span, "the table").maybe_help(help));
        None
    }

    /// Reports a clash if the text at `earlier` is from an amendment that `later` may not override.
    fn forbid_conflict(&mut self, item: ItemId, earlier: Option<Span>, later: Span) {
        let table = &self.rules.items[item].name;
        let earlier = earlier.filter(|earlier| earlier.file != table.span.file);
        let what = format!("the same row of `{}`", table.text);
        self.diagnostics
            .extend(earlier.and_then(|earlier| self.rules.conflict(&what, earlier, later)));
    }

    /// `replacing` takes out a whole row of a grid, so one that goes back with fewer cells has lost
    /// some.
    fn warn_of_lost_cells(&mut self, layout: &Layout, row: &Row, taken: &[(usize, KeyCell)]) {
        let was_taken = |(key, cell): &(usize, KeyCell)| {
            row.keys.get(*key).is_some_and(|own| own.clone().take_out(cell))
        };
        let is_fuller = |old: &Row| {
            old.keys.iter().any(KeyCell::is_any) && old.entries.len() > row.entries.len()
        };
        if layout.shape == Shape::Grid
            && taken.iter().any(was_taken)
            && layout.rows.iter().any(is_fuller)
        {
            let warning = Diagnostic::warning(
                "only-any",
                "Only `any` catches the columns that this row leaves out",
            );
            self.report(
                warning.at(row.span).help("`replacing` took out its old cells, so give them all."),
            );
        }
    }

    fn put_row(&mut self, item: ItemId, layout: &mut Layout<'a>, new: Row<'a>, amendment: &Chart) {
        let same_keys = |old: &&mut Row| old.keys.iter().zip(&new.keys).all(|(a, b)| a.same_as(b));
        let Some(old) = layout.rows.iter_mut().find(same_keys) else {
            let is_fallback = |old: &Row| {
                old.keys.iter().any(KeyCell::is_any)
                    && amendment.rows.iter().all(|own| own.span != old.span)
            };
            let place = layout.rows.iter().position(is_fallback).unwrap_or(layout.rows.len());
            return layout.rows.insert(place, new);
        };
        if layout.shape == Shape::Results {
            self.forbid_conflict(item, Some(old.span), new.span);
            *old = new;
            return;
        }
        for entry in new.entries {
            self.put_entry(item, &mut old.entries, entry);
        }
    }

    fn put_entry(&mut self, item: ItemId, entries: &mut Vec<Entry<'a>>, new: Entry<'a>) {
        let same_key =
            |old: &&mut Entry| old.last_key.iter().zip(&new.last_key).all(|(a, b)| a.same_as(b));
        let Some(old) = entries.iter_mut().find(same_key) else {
            let place =
                entries.iter().position(|old| old.last_key.as_ref().is_some_and(KeyCell::is_any));
            return entries.insert(place.unwrap_or(entries.len()), new);
        };
        for (old, new) in old.results.iter_mut().zip(new.results) {
            let Some(cell) = new else { continue };
            self.forbid_conflict(item, old.map(|old| old.span), cell.span);
            *old = new;
        }
        old.written_in = new.written_in;
    }
}
