//! Bringing the answers of several rule sets into the same units.

use enfilade_runtime::odds::Odds;
use indexmap::IndexMap;

use super::CheckedRules;
use crate::store::{Store, Stored};
use crate::work::Diagnostics;

/// One game may answer in feet and another in yards. Each kind of measure goes into the unit that
/// most answers are in.
pub fn agree_on_units(all: Vec<(&CheckedRules, &mut Odds)>) {
    let mut votes = Votes::default();
    all.iter().for_each(|(game, odds)| votes.cast(game, odds));
    all.into_iter().for_each(|(game, odds)| votes.enforce(game, odds));
}

/// As [`agree_on_units`], with only one set of odds in memory at a time.
pub fn agree_on_stored_units(
    all: Vec<(&CheckedRules, &mut Stored)>,
    store: &Store,
) -> Result<(), Diagnostics> {
    let mut votes = Votes::default();
    for (game, stored) in &all {
        votes.cast(game, &*store.get(stored).map_err(Store::failure)?);
    }
    for (game, stored) in all.into_iter().filter(|_| !votes.0.is_empty()) {
        store.change(stored, |odds| votes.enforce(game, odds)).map_err(Store::failure)?;
    }
    Ok(())
}

/// For each kind of measure and each of its units, how many answers are in that unit.
#[derive(Default)]
struct Votes(IndexMap<(String, String), usize>);

impl Votes {
    fn cast(&mut self, game: &CheckedRules, odds: &Odds) {
        let Some((value, _)) = odds.outcomes.last() else { return };
        game.types.change_units(&mut value.clone(), |measure, unit| {
            *self.0.entry((measure.to_owned(), unit.to_owned())).or_default() += 1;
            None
        });
    }

    /// A tie goes to the unit that came up first.
    fn enforce(&self, game: &CheckedRules, odds: &mut Odds) {
        for (value, _) in &mut odds.outcomes {
            game.types.change_units(value, |measure, _| {
                let units = self.0.iter().filter(|((kind, _), _)| kind == measure);
                units.rev().max_by_key(|(_, votes)| **votes).map(|((_, unit), _)| unit.clone())
            });
        }
    }
}
