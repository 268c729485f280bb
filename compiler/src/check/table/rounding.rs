//! `rounding down`: each key becomes the range from its own value up to the next.

use std::cmp::Reverse;

use enfilade_grammar::Diagnostic;
use enfilade_values::{Edge, NONE, Range, Type, Word};

use super::{KeyCell, Layout, Row, Shape};
use crate::check::Checker;
use crate::check::pattern::{Cut, Pattern};
use crate::rules::ItemId;

/// Where a key begins; `None` for `any`, which takes whatever no other reaches.
fn threshold(pattern: &Pattern) -> Option<(Edge, Word)> {
    match pattern {
        Pattern::Value(word) if *word != NONE => Some((Edge::Included, *word)),
        Pattern::Range(range) => Some(range.low),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn round_keys_down(&mut self, item: ItemId, layout: &mut Layout) {
        let signature = self.signature(item);
        let written = self.written_parameters(item);
        let rounds = |key: usize| written[layout.keys[key]].rounding_down;
        let mut rounded = Vec::new();
        for key in (0..layout.keys.len()).filter(|&key| rounds(key)) {
            let ty = signature.parameters[layout.keys[key]].ty.unbounded();
            if !ty.is_numeric() && !self.is_countable(&ty) {
                let error = Diagnostic::error(
                    "bad-rounding",
                    format!("I cannot round {} down", self.a(&ty)),
                );
                self.diagnostics.extend(
                    (ty != Type::Error).then(|| error.at(written[layout.keys[key]].name.span)),
                );
                continue;
            }
            // Rows are steps of one ladder if they agree on the other keys. Keys that round and
            // come later are left out of that, since each step has a ladder of its own
            // for them.
            let others: Vec<usize> =
                (0..layout.keys.len()).filter(|&other| other < key || !rounds(other)).collect();
            let mut ladders: Vec<(Vec<Pattern>, Vec<&mut KeyCell>)> = Vec::new();
            for row in &mut layout.rows {
                if key >= row.keys.len() {
                    ladders.push((
                        Vec::new(),
                        row.entries
                            .iter_mut()
                            .filter_map(|entry| entry.last_key.as_mut())
                            .collect(),
                    ));
                    continue;
                }
                let rest: Vec<Pattern> = others
                    .iter()
                    .filter_map(|&other| Some(row.keys.get(other)?.pattern.clone()))
                    .collect();
                match ladders
                    .iter_mut()
                    .find(|(known, _)| known.iter().zip(&rest).all(|(a, b)| a.same_as(b)))
                {
                    Some((_, cells)) => cells.push(&mut row.keys[key]),
                    None => ladders.push((rest, vec![&mut row.keys[key]])),
                }
            }
            if layout.shape == Shape::Grid && key + 1 == layout.keys.len() {
                // The headings are one ladder, so a row that lacks a column has a gap there.
                ladders =
                    vec![(Vec::new(), ladders.into_iter().flat_map(|(_, cells)| cells).collect())];
            }
            ladders.into_iter().for_each(|(_, cells)| self.join_steps(cells, &ty));
            rounded.push((key, ty));
        }
        for (key, ty) in rounded.iter().rev() {
            self.put_highest_first(layout, *key, ty);
        }
    }

    /// Ladders can share inputs, as one for `rifle` does with one for `any`. The first match wins,
    /// so the highest row must come first.
    fn put_highest_first(&self, layout: &mut Layout, key: usize, ty: &Type) {
        let start = |row: &Row| {
            let lows = row.keys.get(key)?.pattern.alternatives().iter().filter_map(threshold);
            lows.map(|low| self.start(low, ty)).min()
        };
        let may_meet = |a: &Row, b: &Row| {
            let is_named = |cell: &KeyCell| {
                cell.pattern.alternatives().iter().all(|one| matches!(one, Pattern::Value(_)))
            };
            let shares = |a: &KeyCell, b: &KeyCell| {
                a.pattern
                    .alternatives()
                    .iter()
                    .any(|a| b.pattern.alternatives().iter().any(|b| a.same_as(b)))
            };
            a.keys.iter().zip(&b.keys).all(|(a, b)| !is_named(a) || !is_named(b) || shares(a, b))
        };
        let starts: Vec<_> = layout.rows.iter().map(start).collect();
        // A row with `any` for this key stays ahead of the steps, or behind them, as it was
        // written.
        let is_ahead = |at: usize| {
            let is_step_above = |earlier: usize| {
                starts[earlier].is_some() && may_meet(&layout.rows[earlier], &layout.rows[at])
            };
            starts[at].is_none() && !(0..at).any(is_step_above)
        };
        let ranks: Vec<_> =
            (0..starts.len()).map(|at| Reverse((is_ahead(at), starts[at].clone()))).collect();
        let mut ranked: Vec<_> = ranks.into_iter().zip(std::mem::take(&mut layout.rows)).collect();
        ranked.sort_by(|a, b| a.0.cmp(&b.0));
        layout.rows = ranked.into_iter().map(|(_, row)| row).collect();
    }

    fn start(&self, low: (Edge, Word), ty: &Type) -> Cut {
        self.stretch(&Range { low, high: (Edge::Endless, NONE) }, ty).start
    }

    fn join_steps(&self, cells: Vec<&mut KeyCell>, ty: &Type) {
        let lows = cells.iter().flat_map(|cell| cell.pattern.alternatives()).filter_map(threshold);
        let mut steps: Vec<_> = lows.map(|low| (self.start(low, ty), low)).collect();
        steps.sort_by(|a, b| a.0.cmp(&b.0));
        let up_to_next = |pattern: &Pattern, is_bottomless: bool| {
            let Some(low) = threshold(pattern) else { return pattern.clone() };
            let high = match steps.get(steps.partition_point(|step| step.0 <= self.start(low, ty)))
            {
                Some((_, (Edge::Included, next))) => (Edge::Excluded, *next),
                Some((_, (_, next))) => (Edge::Included, *next),
                None => (Edge::Endless, NONE),
            };
            let is_lowest = steps[0].0 == self.start(low, ty);
            let low = if is_bottomless && is_lowest { (Edge::Endless, NONE) } else { low };
            if (low.0, high.0) == (Edge::Endless, Edge::Endless) {
                Pattern::Any
            } else {
                Pattern::Range(Range { low, high })
            }
        };
        for cell in cells {
            let [exact, bottomless] = [false, true].map(|is_bottomless| {
                let steps = cell.pattern.alternatives().iter();
                Pattern::either(steps.map(|step| up_to_next(step, is_bottomless)).collect())
            });
            (cell.pattern, cell.bottomless) = (exact, Some(bottomless));
        }
    }
}
