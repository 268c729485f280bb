//! Where each kind of unit keeps the whole numbers that its `strength` may be counted in.

use enfilade_grammar::words_in;
use enfilade_stdlib::library::{LibraryValue, UnitLine};
use enfilade_values::Type;

use super::Hook;
use crate::check::function::Key;
use crate::check::{Checker, Global};
use crate::program::{Counter, Counters, Storage};

impl Checker<'_> {
    /// `None` if no unit is ever made, or only an expression was checked.
    pub(super) fn counters(&mut self) -> Option<Counters> {
        let roster = self.globals.get_index_of(&Global::Var(self.library(LibraryValue::Roster)))?;
        let kinds = (0..self.battle.kinds.len()).map(|kind| {
            let strength =
                self.keys.get_index_of(&Key::Hook(Hook::Line(kind, UnitLine::Strength)))?;
            Some((strength, self.counters_of(kind)))
        });
        Some(Counters { roster, kinds: kinds.collect::<Option<_>>()? })
    }

    /// Those that the `strength` line names come first, in its order.
    fn counters_of(&mut self, kind: usize) -> Vec<Counter> {
        let Some((_, [line])) = self.battle.kinds[kind].clause("strength") else {
            return Vec::new();
        };
        let mut counters = Vec::new();
        for (field, written) in self.battle.kinds[kind].fields.clone().into_iter().enumerate() {
            if written.is_secret || self.field_type(kind, field).unbounded() != Type::Int {
                continue;
            }
            let column = self.globals.get_index_of(&Global::Column(kind, field));
            let part = self.battle.kinds[kind].part(field);
            let storage = part.map(Storage::Part).or(column.map(Storage::Column));
            let name = written.field.name.text.clone();
            counters.extend(storage.map(|storage| Counter { name, storage }));
        }
        let words = words_in(self.files.slice(line.span));
        let place = |name: &str| words.clone().position(|word| word == name);
        counters.sort_by_cached_key(|counter| place(&counter.name).unwrap_or(usize::MAX));
        counters
    }
}
