//! What each unit can lose, for the casualty boxes of a roster.
//!
//! It is found by trial: the unit's `strength` is asked for with one field at other values. So it
//! does not matter whether the field counts stands or hits, nor what rules the line goes through.

use enfilade_compiler::program::{Counter, Counters, Storage};
use enfilade_values::number::to_f64;
use enfilade_values::{UnitPart, Word};

use super::driver::Driver;
use super::survey::present;

/// A field that has counted this high, and still lowers the strength, has no end to tick off to.
const MOST_HITS: i64 = 1 << 17;

/// A row of casualty boxes.
#[derive(Clone, Debug)]
pub struct Boxes {
    /// The name of the field that they count.
    pub field: String,
    /// How many times it can change by one and lower the unit's strength.
    pub count: usize,
    /// Whether that is all that the field holds, as with stands and not with hits.
    pub is_its_value: bool,
}

/// Where a field's changes stop lowering a strength.
struct End {
    value: i64,
    leaves_nothing: bool,
}

/// The nearest value to `start`, on the way to `far`, at which the strength is as low as it gets.
/// `strength` gives `None` for a value that the rules cannot cope with.
fn end_of_losses(
    start: i64,
    far: i64,
    strength: &mut impl FnMut(i64) -> Option<f64>,
) -> Option<End> {
    let full = strength(start)?;
    let far = match strength(far) {
        Some(_) => far,
        None => {
            let failing = nearest(start, far, |value| strength(value).is_none());
            failing - (far - start).signum()
        }
    };
    let least = Some(strength(far)?.max(0.0)).filter(|&least| least < full)?;
    let value = nearest(start, far, |value| strength(value).is_none_or(|it| it <= least));
    (value < MOST_HITS).then_some(End { value, leaves_nothing: least == 0.0 })
}

/// The nearest value to `start` that passes `test`, which `start` fails and `far` passes.
fn nearest(mut start: i64, mut far: i64, mut test: impl FnMut(i64) -> bool) -> i64 {
    while start.abs_diff(far) > 1 {
        let middle = start.midpoint(far);
        *(if test(middle) { &mut far } else { &mut start }) = middle;
    }
    far
}

impl Driver<'_> {
    /// For each unit, in the order of the scene. `first_entry` is that of the first kind's strength.
    pub(super) fn boxes(&mut self, counters: &Counters, first_entry: usize) -> Vec<Vec<Boxes>> {
        let roster = self.roller.machine.slots[counters.roster];
        let units = self.roller.context.heap.get(roster).to_vec();
        // Rules that play no turns have no need to say which fields can change.
        let is_played = self.roller.context.code.program.battle.play.is_some();
        let mut all = Vec::new();
        // For each kind, a field that its units lose one by one.
        let mut usual: Vec<Option<&Counter>> = vec![None; counters.kinds.len()];
        for &unit in &units {
            let kind = UnitPart::Kind.of(&self.roller.context.heap, unit) as usize;
            let entry = first_entry + kind;
            let fields = &counters.kinds[kind].1;
            let (vars, fixed): (Vec<_>, Vec<_>) =
                fields.iter().partition(|field| matches!(field.storage, Storage::Column(_)));
            let mut boxes = self.boxes_among(unit, entry, &vars);
            if boxes.is_empty() && !is_played {
                boxes = self.boxes_among(unit, entry, &fixed);
            }
            if let [Boxes { field, is_its_value: true, .. }] = &boxes[..] {
                usual[kind] = fields.iter().find(|counter| counter.name == *field);
            }
            all.push((unit, kind, boxes));
        }
        // A battery that is given no men has no strength, but loses figures as its kind does.
        let finished = all.into_iter().map(|(unit, kind, boxes)| match usual[kind] {
            Some(field) if boxes.is_empty() => {
                let value = self.value_of(unit, field.storage);
                let is_nothing =
                    self.strength_with(unit, first_entry + kind, field, value) == Some(0.0);
                let count = usize::try_from(value).ok().filter(|&count| count > 0 && is_nothing);
                let field = field.name.clone();
                Vec::from_iter(count.map(|count| Boxes { field, count, is_its_value: true }))
            }
            _ => boxes,
        });
        finished.collect()
    }

    /// For the first of `fields` that can take away all of the unit's strength, or else for each
    /// that can take away some.
    fn boxes_among(&mut self, unit: Word, entry: usize, fields: &[&Counter]) -> Vec<Boxes> {
        let mut partial = Vec::new();
        for field in fields {
            let start = self.value_of(unit, field.storage);
            let mut strength = |value| self.strength_with(unit, entry, field, value);
            let down = (start > 0).then(|| end_of_losses(start, 0, &mut strength)).flatten();
            let up = || {
                let powers = (0..=MOST_HITS.ilog2()).map(|power| 1 << power);
                let far = powers.filter(|&value| value > start).find(|&value| {
                    value == MOST_HITS || strength(value).is_none_or(|it| it <= 0.0)
                });
                end_of_losses(start, far?, &mut strength)
            };
            let Some(end) = down.or_else(up) else { continue };
            let count = usize::try_from(start.abs_diff(end.value)).unwrap_or(usize::MAX);
            let boxes = Boxes { field: field.name.clone(), count, is_its_value: end.value == 0 };
            if end.leaves_nothing {
                return vec![boxes];
            }
            partial.push(boxes);
        }
        partial
    }

    fn value_of(&self, unit: Word, storage: Storage) -> i64 {
        let heap = &self.roller.context.heap;
        match storage {
            Storage::Part(part) => heap.get(unit)[part],
            Storage::Column(global) => {
                let row = UnitPart::Row.of(heap, unit) as usize;
                heap.get(self.roller.machine.slots[global])[row - 1]
            }
        }
    }

    /// The strength that `unit` would have if its `field` were `value`. The state is left as it was.
    fn strength_with(
        &mut self,
        unit: Word,
        entry: usize,
        field: &Counter,
        value: i64,
    ) -> Option<f64> {
        let machine = &mut self.roller.machine;
        let heap = &mut self.roller.context.heap;
        let mut unit = unit;
        let mut changed = None;
        match field.storage {
            Storage::Part(part) => {
                let mut parts = heap.get(unit).to_vec();
                parts[part] = value;
                unit = heap.store(&parts).ok()?;
            }
            Storage::Column(global) => {
                // With the same value for every unit, one list serves for them all.
                let rows = heap.get(machine.slots[global]).len();
                let column = heap.store(&vec![value; rows]).ok()?;
                changed = Some((global, std::mem::replace(&mut machine.slots[global], column)));
            }
        }
        heap.take_work();
        machine.write(&self.roller.context.code.routines[entry].parameters, &[unit]);
        let strength = self.aside(entry);
        if let Some((global, column)) = changed {
            self.roller.machine.slots[global] = column;
        }
        present(strength.ok()?).map(|strength| to_f64(&self.roller.context.heap.number(strength)))
    }
}
