//! Saving a session, and taking it up again by replaying its moves.

use std::sync::Arc;

use enfilade_grammar::Diagnostic;
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Game, NoDice, Status};
use enfilade_values::RuntimeError;

use super::{Session, Wait};
use crate::moves::Move;
use crate::player::{Reply, ask};
use crate::replay::Replay;
use crate::save::{Save, damaged};

/// The code of the error for a saved move that does not fit the battle.
const MISFIT: &str = "damaged-save";

impl Session<'_> {
    /// A battle that will make the moves of `save` first, and then go on with its players. `name` is what a
    /// refusal calls the file.
    pub fn resume(
        game: &Arc<Game>,
        save: &Save,
        name: &str,
        explains: bool,
    ) -> Result<Self, Diagnostic> {
        if save.setup.players.len() != game.outline.sides.len() {
            return Err(damaged(name, "it does not have a player for each side"));
        }
        let mut session = Self::new(game, save.setup.clone(), save.has_real_dice, explains);
        session.replay = Replay::new(save.moves.iter().cloned());
        session.lineage.excuses_no_script = save.was_of_version_1();
        Ok(session)
    }

    /// The refusal of the save `name`, if `error` means that its moves do not fit its rules.
    pub fn refusal(name: &str, error: &TracedError) -> Option<Diagnostic> {
        let is_a_misfit = error.cause.code == MISFIT;
        is_a_misfit
            .then(|| damaged(name, "its moves do not fit its rules").note(&error.cause.message))
    }

    /// The save of the battle as it now is. It has the rules of `start`, which it was begun or resumed from.
    pub fn save(&self, start: &Save) -> Save {
        Save {
            texts: start.texts.clone(),
            setup: self.setup.clone(),
            has_final_settings: start.has_final_settings,
            has_real_dice: self.has_real_dice,
            moves: self.moves().cloned().collect(),
        }
    }

    /// Replays without working out the advice for decisions that are already answered, which is most of the work.
    /// The history then lacks the assumptions that only that advice would have used.
    pub fn skim(&mut self) {
        self.is_skimming = true;
        self.plan_next_decision();
    }

    /// A decision needs its advice if it is new, or if taking back a move could bring it up again.
    pub(super) fn plan_next_decision(&mut self) {
        let mut hand_moves = 0;
        let next_choice = self.replay.moves().find(|made| {
            hand_moves += usize::from(made.is_by_hand());
            made.side().is_some()
        });
        let is_needless = next_choice
            .is_some_and(|made| !made.is_by_hand() || !self.keeps_snapshot(hand_moves - 1));
        self.now.battle.skip_advice(self.is_skimming && is_needless);
    }

    /// Makes the moves that are to be replayed, and goes on for as long as no other is needed.
    pub fn catch_up(&mut self) -> Result<(), TracedError> {
        while let Wait::BetweenTurns = self.go_on(false)? {}
        Ok(())
    }

    /// Whether to [`Session::advance`] from the end of a turn would only go over old ground: there are moves
    /// to replay, or the next turn needs none.
    pub fn is_behind(&self) -> bool {
        let next = || self.now.battle.clone().advance(&mut NoDice);
        !self.replay.is_finished() || !matches!(next(), Ok(Status::Decision(_) | Status::Roll(_)))
    }

    pub(super) fn replay_a_move(&mut self) -> Result<(), TracedError> {
        let by_hand = self.replay.moves().next().is_some_and(Move::is_by_hand);
        if by_hand {
            self.take_snapshot();
        }
        let answer =
            match (self.now.battle.status(), self.now.view(&self.setup, &self.moves, self.lineage))
            {
                (Status::Roll(roll), _) => self.replay.roll(roll).map(Reply::Places),
                (_, Some(mut view)) => {
                    self.players[view.offer().side].keep_in_step(&mut view);
                    ask(&mut self.replay, &mut view)?
                }
                _ => None,
            };
        answer.and_then(|reply| self.answer(reply, by_hand).ok()).ok_or_else(|| {
            let number = self.moves.len() + 1;
            TracedError::new(RuntimeError::new(
                MISFIT,
                format!("Move {number} of the saved battle does not fit its rules"),
            ))
        })
    }
}
