//! A few of a comparison's results, from which its figures can be chosen as if from them all.

use std::collections::BTreeSet;
use std::io;

use enfilade_values::Value;

use super::RulesetAnswers;
use crate::limits::COMPARED_OUTCOMES;
use crate::store::Store;

/// What has been seen of the whole results, or of one part of them.
#[derive(Default)]
struct Seen {
    values: BTreeSet<Value>,
    /// The same, as they are written. It stops growing once it is past the limit.
    written: BTreeSet<String>,
    /// One of each sort.
    sorts: Vec<Value>,
}

impl Seen {
    /// Gives whether the value adds anything.
    fn add(&mut self, value: &Value) -> bool {
        let is_new = self.written.len() <= COMPARED_OUTCOMES && !self.values.contains(value);
        if is_new {
            self.values.insert(value.clone());
            self.written.insert(value.to_string());
        }
        let is_new_sort = !self.sorts.iter().any(|known| are_of_a_sort(known, value));
        self.sorts.extend(is_new_sort.then(|| value.clone()));
        is_new || is_new_sort
    }
}

/// Whether two values have the same unit, or the same parts.
fn are_of_a_sort(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Measure { unit, .. }, Value::Measure { unit: other, .. }) => unit == other,
        (Value::Tuple(parts), Value::Tuple(others)) => parts.len() == others.len(),
        (Value::Record { fields, .. }, Value::Record { fields: others, .. }) => {
            fields.iter().map(|(name, _)| name).eq(others.iter().map(|(name, _)| name))
        }
        _ => std::mem::discriminant(one) == std::mem::discriminant(other),
    }
}

pub fn of(rulesets: &[RulesetAnswers], store: &Store) -> io::Result<Vec<Value>> {
    let mut wholes = Seen::default();
    let mut parts = Vec::new();
    let mut specimens = Vec::new();
    for stored in rulesets.iter().flat_map(|ruleset| &ruleset.answers).flatten() {
        for (value, _) in &store.get(stored)?.outcomes {
            let mut is_telling = wholes.add(value);
            for (at, part) in (0..).map_while(|at| Some((at, super::tables::part(value, at)?))) {
                parts.resize_with(parts.len().max(at + 1), Seen::default);
                is_telling |= parts[at].add(part);
            }
            specimens.extend(is_telling.then(|| value.clone()));
        }
    }
    Ok(specimens)
}
