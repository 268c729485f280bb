//! A battle under way: who sits where, what they may see, what has happened, and how to take it back.

mod advice;
mod dice;
mod foresight;
mod saving;
mod seats;
mod undo;

use std::collections::BTreeSet;
use std::sync::Arc;

use enfilade_geometry::plane::Point;
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{
    Battle, Decision, DecisionOption, Game, RollRequest, Status, WrongAnswer,
};
use enfilade_values::dice::Generator;

use crate::history::{Ending, History};
use crate::moves::Move;
use crate::player::{Opponents, Past, Player, Reply, Searcher, View, ask, wrong_choice};
use crate::replay::Replay;
use crate::setup::BattleSetup;
use dice::SessionDice;
pub use foresight::{Harm, Outlook};
use undo::Snapshots;

/// What a session has stopped for.
#[derive(Clone, Debug)]
pub enum Wait {
    /// Nothing is needed. It is a good time to tell the news, and to save.
    BetweenTurns,
    /// A person must choose.
    Decision(Decision),
    /// A person must roll.
    Roll(RollRequest),
    Ended,
}

/// A battle with its players and dice, and the history of all that has happened in it.
pub struct Session<'p> {
    pub history: History,
    setup: BattleSetup,
    has_real_dice: bool,
    players: Vec<Box<dyn Player + 'p>>,
    opponents: Arc<Opponents>,
    /// For each side, the built-in player that a person may ask for advice.
    advisers: Vec<Searcher>,
    lineage: Lineage,
    now: Position,
    /// The moves that have been made.
    moves: Vec<Move>,
    replay: Replay,
    /// Whether replayed decisions go without their advice.
    is_skimming: bool,
    snapshots: Snapshots,
    /// The phase that a side has left to its adviser, and that side.
    delegated: Option<(usize, usize)>,
    /// The places among `moves` of those that an adviser made unasked, in a phase that was left to it.
    delegated_moves: BTreeSet<usize>,
}

/// All that decides how a battle goes on from one moment, besides its players.
#[derive(Clone)]
struct Position {
    battle: Battle,
    dice: Generator,
    /// Players have a generator of their own, so that who plays does not change the dice.
    player_rng: Generator,
    /// What the seed gives for the roll that the battle is waiting for.
    seeded_faces: Vec<usize>,
}

/// The parts of a [`Past`] that a session keeps for no other reason.
#[derive(Clone, Copy, Default)]
struct Lineage {
    undoings: usize,
    excuses_no_script: bool,
}

impl Position {
    fn view<'a>(
        &'a mut self,
        setup: &BattleSetup,
        moves: &'a [Move],
        lineage: Lineage,
    ) -> Option<View<'a>> {
        let Lineage { undoings, excuses_no_script } = lineage;
        let past = Past { seed: setup.seed, moves, undoings, excuses_no_script };
        View::of(&self.battle, &mut self.player_rng, past)
    }

    fn first(game: &Arc<Game>, setup: &BattleSetup) -> Self {
        let [dice, player_rng] = BattleSetup::generators(setup.seed);
        Self { battle: Battle::new(game), dice, player_rng, seeded_faces: Vec::new() }
    }
}

impl<'p> Session<'p> {
    /// A battle in which nobody has moved. Only one that `explains`, or that a person attends, can say how a
    /// line of its history came about.
    pub fn new(game: &Arc<Game>, setup: BattleSetup, has_real_dice: bool, explains: bool) -> Self {
        Self::among(Opponents::of(game), game, setup, has_real_dice, explains)
    }

    fn among(
        opponents: Arc<Opponents>,
        game: &Arc<Game>,
        setup: BattleSetup,
        has_real_dice: bool,
        explains: bool,
    ) -> Self {
        let is_attended = has_real_dice || !setup.human_sides().is_empty();
        Self {
            history: History::new(game.outline.clone(), explains || is_attended),
            has_real_dice,
            players: setup.seat_players(&opponents).map(|it| -> Box<dyn Player> { it }).collect(),
            advisers: setup.skills.iter().map(|&it| Searcher::new(&opponents, it, true)).collect(),
            opponents,
            lineage: Lineage::default(),
            now: Position::first(game, &setup),
            moves: Vec::new(),
            replay: Replay::default(),
            is_skimming: false,
            snapshots: Snapshots::default(),
            delegated: None,
            delegated_moves: BTreeSet::new(),
            setup,
        }
    }

    pub fn game(&self) -> &Arc<Game> {
        self.now.battle.game()
    }

    pub fn opponents(&self) -> &Opponents {
        &self.opponents
    }

    pub fn setup(&self) -> &BattleSetup {
        &self.setup
    }

    /// Every move so far, and then those that are still to be replayed.
    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter().chain(self.replay.moves())
    }

    /// Goes on until a turn ends, or a person is needed.
    pub fn advance(&mut self) -> Result<Wait, TracedError> {
        self.go_on(true)
    }

    /// Goes on until a person is needed, or the battle ends.
    pub fn run(&mut self) -> Result<Wait, TracedError> {
        loop {
            match self.advance()? {
                Wait::BetweenTurns => {}
                wait => return Ok(wait),
            }
        }
    }

    fn go_on(&mut self, makes_new_moves: bool) -> Result<Wait, TracedError> {
        let status = self.play(makes_new_moves);
        let battle = &self.now.battle;
        self.history.assumed = battle.assumptions();
        // Where everybody stood often explains a fault.
        if status.is_err()
            && let Ok(scene) = battle.scene()
        {
            self.history.see(scene, true);
        }
        if let Status::Ended { winner } = status? {
            self.history.ending = Some(winner.map_or(Ending::Drawn, Ending::Won));
            return Ok(Wait::Ended);
        }
        let asking =
            battle.decision().map(Wait::Decision).or(battle.roll_request().map(Wait::Roll));
        self.history.see(battle.scene()?, asking.is_some());
        Ok(asking.unwrap_or(Wait::BetweenTurns))
    }

    /// Answers the battle for as long as the replay, the players or the seed can.
    fn play(&mut self, makes_new_moves: bool) -> Result<Status, TracedError> {
        loop {
            let Position { battle, dice, seeded_faces, .. } = &mut self.now;
            let rolls_itself = makes_new_moves && !self.has_real_dice;
            let moves = &mut self.moves;
            let replay = &mut self.replay;
            let status = battle.advance(&mut SessionDice {
                dice,
                seeded_faces,
                moves,
                replay,
                rolls_itself,
            });
            battle.take_account().into_iter().for_each(|entry| self.history.record(entry));
            let is_answered = match status? {
                Status::Running | Status::BetweenTurns => false,
                _ if !self.replay.is_finished() => self.replay_a_move().map(|()| true)?,
                Status::Decision(offer) => makes_new_moves && self.ask_a_player(offer.side)?,
                Status::Roll(_) => makes_new_moves && self.roll_unasked(),
                Status::Ended { .. } => false,
            };
            if !is_answered {
                return Ok(self.now.battle.status());
            }
        }
    }

    /// Says whether the side's player has answered.
    fn ask_a_player(&mut self, side: usize) -> Result<bool, TracedError> {
        let is_delegated = self.delegated == Some((self.history.phases_begun(), side));
        let Some(mut view) = self.now.view(&self.setup, &self.moves, self.lineage) else {
            return Ok(false);
        };
        let reply = match is_delegated {
            true => ask(&mut self.advisers[side], &mut view)?,
            false => ask(&mut *self.players[side], &mut view)?,
        };
        let Some(reply) = reply else { return Ok(false) };
        self.delegated_moves.extend(is_delegated.then_some(self.moves.len()));
        self.answer(reply, is_delegated).map_err(|wrong| wrong_choice(&self.now.battle, &wrong))?;
        Ok(true)
    }

    /// Gives the battle the options, the point or the faces that it is waiting for, and records the move.
    fn answer(&mut self, reply: Reply, by_hand: bool) -> Result<(), WrongAnswer> {
        let battle = &mut self.now.battle;
        let made = match (battle.status(), reply) {
            (Status::Decision(offer), reply) => reply.give(battle, offer, by_hand)?,
            (Status::Roll(roll), Reply::Places(places)) => {
                battle.give_faces(places.clone())?;
                Move::Roll { sides: roll.sides, faces: places, by_hand }
            }
            _ => return Err(WrongAnswer::NotAsked),
        };
        let is_a_choice = made.side().is_some();
        self.moves.push(made);
        self.snapshots.hand_moves += usize::from(by_hand);
        if is_a_choice {
            self.plan_next_decision();
        }
        Ok(())
    }

    /// A person's answer to [`Wait::Decision`]: places among its options, from zero.
    pub fn choose(&mut self, places: &[usize]) -> Result<(), WrongAnswer> {
        let Status::Decision(offer) = self.now.battle.status() else {
            return Err(WrongAnswer::NotAsked);
        };
        offer.check(places)?;
        self.take_snapshot();
        self.answer(Reply::Places(places.to_vec()), true)
    }

    /// A person's answer to a [`Wait::Decision`] that takes a point. Gives the option that the rules make of it.
    pub fn choose_point(&mut self, point: Point) -> Result<DecisionOption, WrongAnswer> {
        let option = self.now.battle.option_at(point)?;
        self.take_snapshot();
        self.answer(Reply::Point(point), true).map(|()| option)
    }
}
