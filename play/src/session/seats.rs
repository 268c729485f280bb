//! Who sits where in a session, and what the people among them may see.

use enfilade_runtime::battle::Status;

use super::Session;
use crate::history::Audience;
use crate::player::{Player, PlayerKind, Skill};
use crate::replay::Replay;
use crate::setup::BattleSetup;

impl<'p> Session<'p> {
    /// Puts a program's own player in a side's seat.
    pub fn seat(&mut self, side: usize, player: impl Player + 'p) {
        self.setup.players[side] = PlayerKind::Own;
        self.players[side] = Box::new(player);
    }

    /// Gives the seats to other `players`. The moves so far will be made again, so that the newcomers are in
    /// step, just as they would be if the battle were saved now and taken up later.
    pub fn change_seats(&mut self, players: Vec<PlayerKind>, skills: Vec<Skill>) {
        let setup = BattleSetup { players, skills, ..self.setup.clone() };
        let replay = Replay::new(self.moves().cloned());
        let (opponents, explains) = (self.opponents.clone(), self.history.keeps_workings());
        let fresh = Self::among(opponents, self.game(), setup, self.has_real_dice, explains);
        let Self { is_skimming, lineage, .. } = *self;
        let delegated_moves = std::mem::take(&mut self.delegated_moves);
        *self = Self { replay, is_skimming, lineage, delegated_moves, ..fresh };
        self.plan_next_decision();
    }

    /// Whether a person has anything to do: a side to play, or dice to roll.
    pub fn is_attended(&self) -> bool {
        self.has_real_dice || !self.setup.human_sides().is_empty()
    }

    /// What may be shown to all the people who are playing, together.
    pub fn room(&self) -> Audience {
        match self.setup.human_sides()[..] {
            [] => Audience::Umpire,
            [only] => Audience::Side(only),
            _ => Audience::Public,
        }
    }

    /// Whether to seat other people would show somebody what is being kept from them.
    pub fn are_seats_fixed(&self) -> bool {
        self.room() != Audience::Umpire && self.game().has_secrets()
    }

    /// Whether the others must look away before a side is asked anything.
    pub fn needs_privacy(&self) -> bool {
        self.room() == Audience::Public && self.history.has_secrets()
    }

    /// What may be shown to whoever is to answer now.
    pub fn audience(&self) -> Audience {
        self.history.audience(match (self.room(), self.now.battle.status()) {
            (Audience::Public, Status::Decision(offer)) => Audience::Side(offer.side),
            (room, _) => room,
        })
    }
}
