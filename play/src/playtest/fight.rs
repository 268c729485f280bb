//! Battles with nobody watching.

use std::sync::{Arc, Mutex, PoisonError};

use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Battle, Game, Outcome, Status};
use enfilade_values::dice::Generator;

use crate::player::{Player, Reply, View, ask, wrong_choice};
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

    /// As [`fight`], but the rules and assumptions that it came to may include those of earlier battles.
    pub fn fight(
        &self,
        seed: u64,
        players: &mut [Box<dyn Player + '_>],
    ) -> Result<Outcome, TracedError> {
        let finished = || self.finished.lock().unwrap_or_else(PoisonError::into_inner);
        let last = finished().pop();
        let mut battle = last.unwrap_or_else(|| Battle::new(&self.game));
        let outcome = fight_out(&mut battle, seed, players)?;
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
    fight_out(&mut Battle::new(game), seed, players)
}

fn fight_out(
    battle: &mut Battle,
    seed: u64,
    players: &mut [Box<dyn Player + '_>],
) -> Result<Outcome, TracedError> {
    let [mut dice, mut player_rng] = BattleSetup::generators(seed);
    while !matches!(battle.advance(&mut dice)?, Status::Ended { .. }) {
        if let Some(mut view) = View::of(battle, &mut player_rng) {
            let reply = ask(&mut *players[view.offer().side], &mut view);
            let taken = match reply.unwrap_or_else(|| Reply::Places(view.advice())) {
                Reply::Places(places) => battle.choose(places),
                Reply::Point(point) => battle.choose_point(point).map(drop),
            };
            taken.map_err(|wrong| wrong_choice(battle, &wrong))?;
        }
    }
    battle.outcome()
}
