//! What an answer would lead to, found by trying it on a copy of the battle as the deciding side knows it.

use enfilade_geometry::plane::Point;
use enfilade_runtime::battle::{
    Battle, Decision, DecisionOption, DiceSource, Entry, NoDice, Piece, Presence, Status,
    WrongAnswer,
};
use enfilade_values::dice::Generator;

use super::Session;
use crate::situation::troops::Trouble;

/// An option is tried at least so often, and then for as long as the steps last.
const FEWEST_TRIALS: usize = 50;
const MOST_TRIALS: usize = 400;
const STEPS: u64 = 5_000_000;

/// What befalls one unit, over some trials.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Harm {
    pub chance_of_loss: f64,
    pub mean_loss: f64,
    /// The chance that it falls into disorder, or from that into rout, or is removed.
    pub chance_of_trouble: f64,
}

/// What comes at once of an option that is aimed at an enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outlook {
    pub trials: usize,
    pub target: Harm,
    /// To the unit that the decision is about.
    pub own: Harm,
}

impl Harm {
    fn add(&mut self, before: &Piece, after: &Piece) {
        let is_removed = after.presence == Presence::Removed;
        let left = if is_removed { 0.0 } else { after.strength.unwrap_or(0.0) };
        let loss = (before.strength.unwrap_or(0.0) - left).max(0.0);
        let level = |piece: &Piece| Trouble::of(&piece.status).map(|(level, _)| level);
        self.chance_of_loss += f64::from(loss > 0.0);
        self.mean_loss += loss;
        self.chance_of_trouble += f64::from(is_removed || level(after) > level(before));
    }

    fn over(self, trials: usize) -> Self {
        let share = |sum: f64| sum / trials as f64;
        Self {
            chance_of_loss: share(self.chance_of_loss),
            mean_loss: share(self.mean_loss),
            chance_of_trouble: share(self.chance_of_trouble),
        }
    }
}

impl Session<'_> {
    /// A copy for the side that must decide.
    fn known_to_decider(&self) -> Option<Battle> {
        let Status::Decision(offer) = self.now.battle.status() else { return None };
        self.now.battle.known_to(offer.side).ok()?
    }

    /// The option that the rules would make of each of the `points`. Nothing is changed.
    pub fn options_at(&self, points: &[Point]) -> Vec<Result<DecisionOption, WrongAnswer>> {
        let battle = self.known_to_decider().ok_or(WrongAnswer::NotAsked);
        points.iter().map(|&at| battle.as_ref().map_err(Clone::clone)?.option_at(at)).collect()
    }

    /// `None` unless the option at this `place` is aimed at an enemy. Its dice have nothing to do with the battle's.
    pub fn outlook(&self, place: usize) -> Option<Outlook> {
        let decision = self.now.battle.decision()?;
        let target = decision.options.get(place)?.value.unit()?;
        let mut start = self.known_to_decider()?;
        let before = start.scene().ok()?.pieces;
        before.get(target)?.side.filter(|&side| side != decision.offer.side)?;
        start.choose(vec![place]).ok()?;
        start.skip_advice(true);
        let steps_before = start.steps_taken();
        let (mut outlook, mut steps) = (Outlook::default(), 0);
        while outlook.trials < FEWEST_TRIALS || outlook.trials < MOST_TRIALS && steps < STEPS {
            let mut battle = start.clone();
            play_out(&mut battle, &decision, &mut Generator::new(outlook.trials as u64, 2))?;
            let after = battle.scene().ok()?.pieces;
            outlook.target.add(&before[target], after.get(target)?);
            if let Some(&own) = decision.units.first() {
                outlook.own.add(before.get(own)?, after.get(own)?);
            }
            steps += battle.steps_taken().saturating_sub(steps_before);
            outlook.trials += 1;
        }
        let Outlook { trials, target, own } = outlook;
        Some(Outlook { trials, target: target.over(trials), own: own.over(trials) })
    }
}

/// Plays on until dice have been rolled and the `tried` decision comes round again, or else to the end of the phase.
/// Meanwhile other units decline that decision where they may, and any other takes its first options.
fn play_out(battle: &mut Battle, tried: &Decision, dice: &mut Generator) -> Option<()> {
    let mut has_rolled = false;
    loop {
        let status = battle.advance(&mut NoDice).ok()?;
        if battle.take_account().iter().any(|entry| matches!(entry, Entry::Phase { .. })) {
            return Some(());
        }
        match status {
            Status::Roll(roll) => {
                has_rolled = true;
                battle.give_faces(dice.roll(roll)?).ok()?;
            }
            Status::Decision(offer) => {
                let is_the_same = battle.decision()?.name == tried.name;
                if is_the_same && has_rolled {
                    return Some(());
                }
                let taken = if is_the_same { offer.fewest } else { offer.fewest.max(1) };
                battle.choose((0..taken.min(offer.most).min(offer.options)).collect()).ok()?;
            }
            _ => return Some(()),
        }
    }
}
