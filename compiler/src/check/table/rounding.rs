//! `rounding down`: each key becomes the range from its own value up to the next.

use enfilade_grammar::Diagnostic;
use enfilade_stdlib::{Edge, NONE, Range, Type, Word};

use super::{KeyCell, Layout};
use crate::check::Checker;
use crate::check::pattern::Pattern;
use crate::flatten::ItemId;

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
        let (signature, written) = (self.signature(item), self.written_parameters(item));
        let rounds = |key: usize| written[layout.keys[key]].rounding_down;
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
            // Rows are steps of one ladder if they agree on the other keys. Keys that round and come
            // later are left out of that, since each step has a ladder of its own for them.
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
            ladders.into_iter().for_each(|(_, cells)| self.join_steps(cells, &ty));
        }
    }

    fn join_steps(&self, cells: Vec<&mut KeyCell>, ty: &Type) {
        let start =
            |low: (Edge, Word)| self.stretch(&Range { low, high: (Edge::Endless, NONE) }, ty).start;
        let lowest_of = |cell: &KeyCell| {
            cell.pattern.alternatives().iter().filter_map(threshold).min_by_key(|&low| start(low))
        };
        let mut steps: Vec<_> =
            cells.iter().filter_map(|cell| lowest_of(cell)).map(|low| (start(low), low)).collect();
        steps.sort_by(|a, b| a.0.cmp(&b.0));
        for cell in cells {
            let Some(low) = lowest_of(cell) else { continue };
            let high = match steps.get(steps.partition_point(|step| step.0 <= start(low))) {
                Some((_, (Edge::Included, next))) => (Edge::Excluded, *next),
                Some((_, (_, next))) => (Edge::Included, *next),
                None => (Edge::Endless, NONE),
            };
            cell.pattern = match (low.0, high.0) {
                (Edge::Endless, Edge::Endless) => Pattern::Any,
                _ => Pattern::Range(Range { low, high }),
            };
        }
    }
}
