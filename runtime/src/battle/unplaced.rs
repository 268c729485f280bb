//! What is said when a battle stops because its order of battle leaves units without a place.

use enfilade_compiler::program::NOT_PLACED;
use enfilade_grammar::join_words;
use enfilade_values::{Fallible, RuntimeError};

use super::driver::Driver;
use super::{Piece, Presence};
use crate::TracedError;

/// More would hide the advice that follows them.
const NAMES_SHOWN: usize = 20;

fn is_unplaced(piece: &Piece) -> bool {
    piece.presence == Presence::InPlay && piece.footprint.is_none() && piece.hex.is_none()
}

impl Driver<'_> {
    /// With no clock, and nobody anywhere, rules that go by places would play on to the last turn
    /// that there can be.
    pub(super) fn refuse_an_empty_field(&mut self) -> Fallible<()> {
        let battle = &self.roller.context.code.program.battle;
        let is_endless =
            battle.turns.is_empty() && battle.needs_places && battle.are_troops.contains(&true);
        if is_endless && self.scene().is_ok_and(|scene| scene.pieces.iter().all(is_unplaced)) {
            return Err(RuntimeError::new(
                NOT_PLACED,
                "No unit has been placed, so the armies cannot meet",
            ));
        }
        Ok(())
    }

    /// `error` came of a unit that has no place. If the scenario left some so, that is the cause,
    /// and not the rules that led there.
    pub(super) fn ask_for_places(&mut self, error: TracedError) -> TracedError {
        let Ok(scene) = self.scene() else { return error };
        let are_troops = &self.roller.context.code.program.battle.are_troops;
        let listed = scene.pieces.into_iter().zip(are_troops);
        let unplaced = listed.filter(|(piece, is_troops)| **is_troops && is_unplaced(piece));
        let mut names: Vec<String> = unplaced.map(|(piece, _)| piece.name).collect();
        let subject = match names.len() {
            0 => return error,
            1 => "This unit needs a place".to_owned(),
            count => format!("These {count} units need places"),
        };
        if names.len() > NAMES_SHOWN {
            let more = format!("{} more", names.len() - NAMES_SHOWN);
            names.splice(NAMES_SHOWN.., [more]);
        }
        let how = match (scene.hexes, scene.table) {
            (Some(_), _) => "Say where each stands, as in `at 0304`",
            (_, Some(_)) => "Say where each stands, as in `at (30in, 10in) facing north`",
            _ => "Give the scenario a `map`, and say with `at` where each stands",
        };
        let help = format!("{subject}: {}. {how}.", join_words(names, "and"));
        TracedError::new(error.cause.help(help))
    }
}
