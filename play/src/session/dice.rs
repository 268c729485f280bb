//! The dice of a session: replayed, rolled from the seed, or rolled by a person.

use enfilade_runtime::battle::{DiceSource, Roll, Status, WrongAnswer};
use enfilade_values::dice::Generator;

use super::Session;
use crate::history::Audience;
use crate::moves::Move;
use crate::player::Reply;
use crate::replay::Replay;

/// Gives a battle the rolls that need no stop, and records them.
pub struct SessionDice<'a> {
    pub dice: &'a mut Generator,
    pub seeded_faces: &'a mut Vec<usize>,
    pub moves: &'a mut Vec<Move>,
    pub replay: &'a mut Replay,
    /// Whether new rolls come from the seed, with nobody asked.
    pub rolls_itself: bool,
}

impl DiceSource for SessionDice<'_> {
    fn roll(&mut self, roll: Roll) -> Option<Vec<usize>> {
        // The seed is drawn on whoever rolls, so that the later dice do not depend on that.
        *self.seeded_faces = self.dice.roll(roll)?;
        let next = self.replay.moves().next().map(Move::is_by_hand);
        let faces = match next {
            Some(false) => self.replay.roll(roll)?,
            None if self.rolls_itself || roll.is_foregone => std::mem::take(self.seeded_faces),
            _ => return None,
        };
        self.moves.push(Move::Roll { sides: roll.sides, faces: faces.clone(), by_hand: false });
        Some(faces)
    }
}

impl Session<'_> {
    pub fn has_real_dice(&self) -> bool {
        self.has_real_dice
    }

    /// Whether people roll the dice from now on.
    pub fn use_real_dice(&mut self, by_hand: bool) {
        self.has_real_dice = by_hand;
    }

    /// A person's answer to a roll: the faces as they were typed. With none, they come from the seed.
    pub fn give_faces(&mut self, texts: &[String]) -> Result<(), WrongAnswer> {
        let Status::Roll(roll) = self.now.battle.status() else {
            return Err(WrongAnswer::NotAsked);
        };
        if texts.is_empty() {
            return self.answer(Reply::Places(self.now.seeded_faces.clone()), false);
        }
        // One face may be several words, as the name of a marker is.
        let is_one_name = roll.count == 1 && texts.concat().contains(char::is_alphabetic);
        let texts = if is_one_name { &[texts.join(" ")] } else { texts };
        let faces = self.now.battle.read_faces(texts)?;
        self.take_snapshot();
        self.answer(Reply::Places(faces), true)
    }

    /// Rolls from the seed if nobody rolls by hand, or if to ask would tell somebody who is playing of
    /// another side's secret. Says whether it has.
    pub(super) fn roll_unasked(&mut self) -> bool {
        let is_unseen = |secret_of: &[usize]| {
            self.setup
                .human_sides()
                .into_iter()
                .any(|side| !Audience::Side(side).may_see(secret_of))
        };
        let is_asked = self.has_real_dice
            && self.now.battle.roll_request().is_some_and(|roll| !is_unseen(&roll.secret_of));
        !is_asked && self.give_faces(&[]).is_ok()
    }
}
