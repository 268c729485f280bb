//! A battle under way, with its chronicle kept up, and moves that can be taken back.

use enfilade_grammar::Diagnostic;
use enfilade_runtime::Trouble;
use enfilade_runtime::battle::{Battle, DiceWanted, Game, Move, Pause, Player, Question};

use super::{Audience, Chronicle, Ending, Terms};
use crate::save::{Save, damaged};

pub enum Wait {
    /// Nothing is needed. It is a good time to tell the news, and to save.
    Breather,
    Question(Question),
    Dice(DiceWanted),
    Ended,
}

pub struct Sitting<'g> {
    pub chronicle: Chronicle,
    game: &'g Game<'g>,
    battle: Battle<'g>,
    terms: Terms,
    has_real_dice: bool,
    keeps_workings: bool,
    /// Whether it must make no move but those that it was given.
    is_recalling: bool,
}

impl<'g> Sitting<'g> {
    /// `moves` are made first, and then the players take over.
    pub fn new(game: &'g Game<'g>, terms: &Terms, moves: Vec<Move>, keeps_workings: bool) -> Self {
        Self {
            chronicle: Chronicle::new(game.outline.clone(), keeps_workings),
            game,
            battle: Battle::new(game, terms.seed, &terms.players, moves),
            terms: terms.clone(),
            has_real_dice: false,
            is_recalling: false,
            keeps_workings,
        }
    }

    /// Makes `moves` and no others.
    pub fn recall(
        game: &'g Game<'g>,
        terms: &Terms,
        moves: Vec<Move>,
        keeps_workings: bool,
    ) -> Self {
        // With every roll and choice left to a person, it stops where the moves run out.
        let terms = Terms { players: vec![Player::Human; terms.players.len()], ..terms.clone() };
        let mut sitting = Self::new(game, &terms, moves, keeps_workings);
        sitting.use_real_dice(true);
        Self { is_recalling: true, ..sitting }
    }

    /// Makes all of a save's moves, and gives any fault in the rules that they came to. `name` is
    /// what a refusal calls the file.
    pub fn recall_checked(
        game: &'g Game<'g>,
        save: &Save,
        name: &str,
        keeps_workings: bool,
    ) -> Result<(Self, Option<Trouble>), Diagnostic> {
        if save.terms.players.len() != game.outline.sides.len() {
            return Err(damaged(name, "it does not have a player for each side"));
        }
        let mut past = Self::recall(game, &save.terms, save.moves.clone(), keeps_workings);
        match past.run().err() {
            Some(trouble) if trouble.fault.code == "damaged-save" => {
                Err(damaged(name, "its moves do not fit its rules").note(&trouble.fault.message))
            }
            trouble => Ok((past, trouble)),
        }
    }

    pub fn advance(&mut self) -> Result<Wait, Trouble> {
        let mut pause = self.battle.advance();
        while matches!(&pause, Ok(Pause::Dice(dice)) if self.is_unseen(dice)) {
            self.battle.roll_for_me();
            pause = self.battle.advance();
        }
        for entry in self.battle.take_account() {
            self.chronicle.record(entry);
        }
        self.chronicle.assumed = self.battle.assumptions();
        // Where everybody stood often explains a fault.
        if pause.is_err()
            && let Ok(scene) = self.battle.scene()
        {
            self.chronicle.see(scene, true);
        }
        let wait = match pause? {
            Pause::CaughtUp => return Ok(Wait::Breather),
            Pause::Ended(winner) => {
                self.chronicle.ending = Some(winner.map_or(Ending::Drawn, Ending::Won));
                return Ok(Wait::Ended);
            }
            Pause::Deployed | Pause::TurnEnded => Wait::Breather,
            Pause::Question(question) => Wait::Question(question),
            Pause::Dice(dice) => Wait::Dice(dice),
        };
        self.chronicle.see(self.battle.scene()?, !matches!(wait, Wait::Breather));
        Ok(wait)
    }

    /// Whether to ask for these dice would tell somebody who is playing of another side's secret.
    fn is_unseen(&self, dice: &DiceWanted) -> bool {
        let mut people = self.terms.human_sides().into_iter().map(Audience::Side);
        !self.is_recalling && people.any(|person| !person.may_see(&dice.secret_of))
    }

    /// Goes on until a person is needed, or the battle ends.
    pub fn run(&mut self) -> Result<Wait, Trouble> {
        loop {
            match self.advance()? {
                Wait::Breather => {}
                wait => return Ok(wait),
            }
        }
    }

    pub fn choose(&mut self, places: &[usize]) -> Result<(), String> {
        self.battle.choose(places)
    }

    pub fn give_dice(&mut self, faces: &[String]) -> Result<(), String> {
        self.battle.give_dice(faces)
    }

    pub fn roll_for_me(&mut self) {
        self.battle.roll_for_me();
    }

    pub fn has_real_dice(&self) -> bool {
        self.has_real_dice
    }

    pub fn use_real_dice(&mut self, by_hand: bool) {
        self.has_real_dice = by_hand;
        self.battle.roll_by_hand(by_hand);
    }

    pub fn moves(&self) -> &[Move] {
        self.battle.moves()
    }

    /// Goes back to before the last move that a person made and can be asked for again. `None` if
    /// there is no such move.
    pub fn undone(&self) -> Option<Self> {
        let last = self.moves().iter().rposition(|made| match made {
            Move::Roll { by_hand, .. } => *by_hand && self.has_real_dice,
            Move::Choice { side, by_hand, .. } => {
                *by_hand && self.terms.players.get(*side) == Some(&Player::Human)
            }
        })?;
        let moves = self.moves()[..last].to_vec();
        let mut earlier = Self::new(self.game, &self.terms, moves, self.keeps_workings);
        earlier.use_real_dice(self.has_real_dice);
        Some(earlier)
    }
}
