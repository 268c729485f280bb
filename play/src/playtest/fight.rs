//! Battles with nobody watching.

use std::sync::{Arc, Mutex, PoisonError};

use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Battle, DiceSource, Game, Outcome, Roll, Status};
use enfilade_values::dice::Generator;

use super::Chronicle;
use crate::moves::Move;
use crate::player::{Human, Past, Player, Reply, View, ask, wrong_choice};
use crate::setup::BattleSetup;

/// The seed of one run of a playtest. Those of one playtest are all different, and short enough to
/// type; two playtests are most unlikely to share any.
pub fn battle_seed(seed: u64, run: u64) -> u64 {
    const MILLION: usize = 1_000_000;
    let mut generator = Generator::new(seed, u64::MAX);
    let first = (0..2).fold(0, |first, _| first * MILLION as u64 + generator.below(MILLION) as u64);
    first.wrapping_add(run)
}

/// The battles of one playtest, which hand on what they have worked out, from one to the next.
pub struct Series {
    game: Arc<Game>,
    /// Battles that have ended, of which there are no more than there are threads.
    finished: Mutex<Vec<Battle>>,
}

impl Series {
    pub fn new(game: &Arc<Game>) -> Self {
        Self { game: game.clone(), finished: Mutex::default() }
    }

    /// As [`fight`], but the rules and assumptions that it came to may include those of earlier battles. A `chronicle`
    /// follows its course.
    pub fn fight(
        &self,
        seed: u64,
        players: &mut [Box<dyn Player + '_>],
        chronicle: Option<&mut Chronicle>,
    ) -> Result<Outcome, TracedError> {
        let finished = || self.finished.lock().unwrap_or_else(PoisonError::into_inner);
        let last = finished().pop();
        let mut battle = last.unwrap_or_else(|| Battle::new(&self.game));
        let outcome = fight_out(&mut battle, seed, players, chronicle)?;
        if battle.begin_again() {
            finished().push(battle);
        }
        Ok(outcome)
    }
}

/// Fights a battle to its end, with a player for each side. Where one would wait for a person, the rules'
/// advice is taken.
pub fn fight(
    game: &Arc<Game>,
    seed: u64,
    players: &mut [Box<dyn Player + '_>],
) -> Result<Outcome, TracedError> {
    fight_out(&mut Battle::new(game), seed, players, None)
}

/// The work of one battle in which the rules' advice is always taken, as far as it gets.
pub fn work_of_a_battle(game: &Arc<Game>) -> f32 {
    let mut battle = Battle::new(game);
    let advised = |_| Box::new(Human) as Box<dyn Player>;
    fight_out(&mut battle, 0, &mut Vec::from_iter(game.outline.sides.iter().map(advised)), None)
        .ok();
    battle.steps_taken() as f32
}

/// A battle's dice, and all the moves that have been made in it.
struct Record<'a> {
    dice: Generator,
    moves: Vec<Move>,
    chronicle: Option<&'a mut Chronicle>,
}

impl DiceSource for Record<'_> {
    fn prepare(&mut self, [_, unit, _]: [u32; 3]) {
        if let Some((chronicle, unit)) = self.chronicle.as_mut().zip(unit.checked_sub(1)) {
            chronicle.note_roll(unit as usize);
        }
    }

    fn roll(&mut self, roll: Roll) -> Option<Vec<usize>> {
        let faces = self.dice.roll(roll)?;
        self.moves.push(Move::Roll { sides: roll.sides, faces: faces.clone(), by_hand: false });
        Some(faces)
    }
}

fn fight_out(
    battle: &mut Battle,
    seed: u64,
    players: &mut [Box<dyn Player + '_>],
    chronicle: Option<&mut Chronicle>,
) -> Result<Outcome, TracedError> {
    let [dice, mut player_rng] = BattleSetup::generators(seed);
    let mut record = Record { dice, moves: Vec::new(), chronicle };
    while !matches!(battle.advance(&mut record)?, Status::Ended { .. }) {
        if let (Status::BetweenTurns, Some(chronicle)) = (battle.status(), &mut record.chronicle) {
            chronicle.note_turn(battle)?;
        }
        let past = Past { seed, moves: &record.moves, undoings: 0, excuses_no_script: false };
        if let Some(mut view) = View::of(battle, &mut player_rng, past) {
            let offer = view.offer();
            let reply = ask(&mut *players[offer.side], &mut view)?;
            let reply = reply.unwrap_or_else(|| Reply::Places(view.advice()));
            if let (Reply::Places(taken), Some(chronicle)) = (&reply, &mut record.chronicle) {
                chronicle.note_choice(&view.decision(), taken);
            }
            let made = reply.give(battle, offer, false);
            record.moves.push(made.map_err(|wrong| wrong_choice(battle, &wrong))?);
        }
    }
    battle.outcome()
}
