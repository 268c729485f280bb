//! One battle of many, with nobody watching.

use enfilade_stdlib::dice::Generator;

use super::{Battle, Game, Pause, Player};
use crate::Trouble;

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The battle's own.
    pub seed: u64,
    pub winner: Option<usize>,
    pub turns: usize,
    /// The units of the order of battle, which are the same in every run.
    pub units: Vec<Fate>,
    /// For each side, the full strength of all its units, with any that were made along the way, and
    /// how much of that was lost.
    pub sides: Vec<(f64, f64)>,
    /// For each of the game's landmarks, whether the battle came to it.
    pub reached: Vec<bool>,
    pub assumed: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fate {
    pub name: String,
    pub kind: String,
    pub side: Option<usize>,
    /// Its full strength, and its strength at the end even if it was removed.
    pub strength: Option<(f64, f64)>,
    pub is_removed: bool,
}

/// The seed of one run of a playtest. Those of one playtest are all different, and short enough to
/// type; two playtests are most unlikely to share any.
pub fn battle_seed(seed: u64, run: u64) -> u64 {
    const MILLION: usize = 1_000_000;
    let mut generator = Generator::new(seed, u64::MAX);
    let first = (0..2).fold(0, |first, _| first * MILLION as u64 + generator.below(MILLION) as u64);
    first.wrapping_add(run)
}

/// The built-in player stands in for any person among the `players`.
pub fn playtest(game: &Game, seed: u64, players: &[Player]) -> Result<Outcome, Trouble> {
    let players: Vec<Player> = players
        .iter()
        .map(|&player| if player == Player::Human { Player::Builtin } else { player })
        .collect();
    let mut battle = Battle::new(game, seed, &players, Vec::new());
    let winner = loop {
        if let Pause::Ended(winner) = battle.advance()? {
            break winner;
        }
    };
    let units = battle.fates()?;
    let sides = (0..game.outline.sides.len()).map(|side| battle.ledger.of_side(side)).collect();
    let (turns, assumed) = (battle.turn, battle.assumptions());
    game.spare_heaps.take_back(battle.roller.context.heap);
    Ok(Outcome {
        seed,
        winner,
        turns,
        units,
        sides,
        reached: battle.roller.context.reached,
        assumed,
    })
}
