//! What an answer would lead to, found by trying it on a copy of the battle as the deciding side knows it.
//! Its dice have nothing to do with the battle's.

use enfilade_geometry::plane::{Footprint, Point};
use enfilade_runtime::battle::{
    Battle, Decision, DecisionOption, DiceSource, Entry, NoDice, Piece, Presence, Status,
    WrongAnswer,
};
use enfilade_values::dice::Generator;

use super::Session;
use crate::player::Reply;
use crate::situation::troops::Trouble;

/// An option is tried at least so often, and then for as long as the steps last.
const FEWEST_TRIALS: usize = 50;
const MOST_TRIALS: usize = 400;
const STEPS: u64 = 5_000_000;

/// A move that depends on dice is tried so often, and the middling one is shown.
const TRIALS_OF_A_MOVE: usize = 5;

/// What befalls one unit, over some trials.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Harm {
    pub chance_of_loss: f64,
    pub mean_loss: f64,
    /// The chance that it falls into disorder, or from that into rout, or is removed.
    pub chance_of_trouble: f64,
}

/// What comes within the phase of an option that is aimed at an enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outlook {
    pub trials: usize,
    /// Whether dice were rolled in every trial, while the unit stood still. If not, its fight may come in a later phase.
    pub is_a_shot: bool,
    pub target: Harm,
    /// To the unit that the decision is about.
    pub own: Harm,
}

/// How far a trial goes, if the phase does not end first.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    AnyDecision,
    /// Until dice have been rolled and the same decision comes round again.
    NextUnit,
    EndOfPhase,
}

/// How a unit stands: its strength, and whether it is removed or else in what trouble.
type Standing = (f64, (bool, Option<Trouble>));

fn standings(battle: &Battle, units: [usize; 2]) -> Option<[Standing; 2]> {
    let pieces = battle.scene().ok()?.pieces;
    let of = |piece: &Piece| {
        let is_removed = piece.presence == Presence::Removed;
        // A detachment's men may be counted with the unit that sent it out.
        let counted = piece.strength.or_else(|| pieces.get(piece.parent?)?.strength);
        let strength = counted.filter(|_| !is_removed || piece.strength.is_none()).unwrap_or(0.0);
        (strength, (is_removed, Trouble::of(&piece.status).map(|(level, _)| level)))
    };
    Some([of(pieces.get(units[0])?), of(pieces.get(units[1])?)])
}

impl Harm {
    fn add(&mut self, before: Standing, after: Standing) {
        let loss = (before.0 - after.0).max(0.0);
        self.chance_of_loss += f64::from(loss > 0.0);
        self.mean_loss += loss;
        self.chance_of_trouble += f64::from(after.1 > before.1);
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

    fn after(&self, reply: Reply) -> Option<Battle> {
        let mut battle = self.known_to_decider()?;
        match reply {
            Reply::Places(places) => battle.choose(places).ok()?,
            Reply::Point(point) => drop(battle.choose_point(point).ok()?),
        }
        battle.skip_advice(true);
        Some(battle)
    }

    /// The option that the rules would make of each of the `points`. Nothing is changed.
    pub fn options_at(&self, points: &[Point]) -> Vec<Result<DecisionOption, WrongAnswer>> {
        let battle = self.known_to_decider().ok_or(WrongAnswer::NotAsked);
        points.iter().map(|&at| battle.as_ref().map_err(Clone::clone)?.option_at(at)).collect()
    }

    /// Where the option at this `place` takes the unit that the decision is about, before anything more is asked. It is
    /// for moves that are not the library's, whose values do not say. `None` unless it moves in every trial.
    pub fn destination(&self, place: usize) -> Option<Footprint> {
        self.destination_of(Reply::Places(vec![place]))
    }

    /// As [`Session::destination`], for a point of the player's own.
    pub fn destination_at(&self, point: Point) -> Option<Footprint> {
        self.destination_of(Reply::Point(point))
    }

    fn destination_of(&self, reply: Reply) -> Option<Footprint> {
        let decision = self.now.battle.decision()?;
        let place =
            |battle: &Battle| battle.scene().ok()?.pieces.get(*decision.units.first()?)?.footprint;
        let (from, start) = (place(&self.known_to_decider()?)?, self.after(reply)?);
        let mut ends = Vec::new();
        for trial in 0..TRIALS_OF_A_MOVE {
            let (battle, has_rolled) = play_out(&start, &decision, trial, Until::AnyDecision)?;
            let has_moved =
                |end: &Footprint| (end.position, end.facing) != (from.position, from.facing);
            ends.push(place(&battle).filter(has_moved)?);
            if !has_rolled {
                break;
            }
        }
        let (x, y) = (from.position.x, from.position.y);
        ends.sort_by_key(|end| {
            end.position.x.abs_diff(x).saturating_add(end.position.y.abs_diff(y))
        });
        Some(ends[ends.len() / 2])
    }

    /// `None` unless the option at this `place` is aimed at an enemy.
    pub fn outlook(&self, place: usize) -> Option<Outlook> {
        let decision = self.now.battle.decision()?;
        let target = decision.unit_of(place)?;
        let now = self.known_to_decider()?;
        now.scene().ok()?.pieces.get(target)?.side.filter(|&side| side != decision.offer.side)?;
        let own = decision.units.first().copied();
        let units = [target, own.unwrap_or(target)];
        let before = self.certain_anyway(&decision, units, standings(&now, units)?);
        let mut start = self.after(Reply::Places(vec![place]))?;
        let steps_before = start.steps_taken();
        let stands_still = self.destination(place).is_none();
        let try_out = |until| {
            let (mut trials, mut steps, mut harms) = (0, 0, [Harm::default(); 2]);
            let mut is_a_shot = stands_still;
            while trials < FEWEST_TRIALS || trials < MOST_TRIALS && steps < STEPS {
                let (mut battle, has_rolled) = play_out(&start, &decision, trials, until)?;
                is_a_shot &= has_rolled;
                let after = standings(&battle, units)?;
                (0..=usize::from(own.is_some()))
                    .for_each(|at| harms[at].add(before[at], after[at]));
                steps += battle.steps_taken().saturating_sub(steps_before);
                trials += 1;
            }
            let [target, own] = harms.map(|harm| harm.over(trials));
            Some(Outlook { trials, is_a_shot, target, own })
        };
        let at_once = try_out(Until::NextUnit)?;
        let is_idle = [at_once.target, at_once.own] == [Harm::default(); 2];
        // Some games take every unit's hits together. Unless others can decline, theirs cannot be told apart.
        if is_idle && decision.offer.fewest == 0 {
            try_out(Until::EndOfPhase)
        } else {
            Some(at_once)
        }
    }

    /// How two `units` that stand so `now` are sure to end the phase if the `decision` is declined. So hits that have
    /// been scored, and are yet to be taken, are not put down to the next option.
    fn certain_anyway(
        &self,
        decision: &Decision,
        units: [usize; 2],
        now: [Standing; 2],
    ) -> [Standing; 2] {
        const TRIALS: usize = 12;
        let ends = self.after(Reply::Places(Vec::new())).and_then(|declined| {
            let end = |trial| {
                standings(&play_out(&declined, decision, trial, Until::EndOfPhase)?.0, units)
            };
            (0..TRIALS).map(end).collect::<Option<Vec<_>>>()
        });
        let Some(ends @ [first, ..]) = ends.as_deref() else { return now };
        [0, 1].map(|at| {
            let (strength, trouble) = first[at];
            (
                if ends.iter().all(|it| it[at].0 == strength) { strength } else { now[at].0 },
                if ends.iter().all(|it| it[at].1 == trouble) { trouble } else { now[at].1 },
            )
        })
    }
}

/// The battle after one trial, and whether that rolled dice. Units decline the `tried` decision where they may, and
/// any other takes its first options. In a trial of the whole phase, they also decline any that is not about its units.
fn play_out(
    start: &Battle,
    tried: &Decision,
    trial: usize,
    until: Until,
) -> Option<(Battle, bool)> {
    let (mut battle, mut dice) = (start.clone(), Generator::new(trial as u64, 2));
    let mut has_rolled = false;
    loop {
        let status = battle.advance(&mut NoDice).ok()?;
        if battle.take_account().iter().any(|entry| matches!(entry, Entry::Phase { .. })) {
            break;
        }
        match status {
            Status::Roll(roll) => {
                has_rolled = true;
                battle.give_faces(dice.roll(roll)?).ok()?;
            }
            Status::Decision(offer) if until != Until::AnyDecision => {
                let asked = battle.decision()?;
                let is_the_same = asked.name == tried.name;
                if is_the_same && has_rolled && until == Until::NextUnit {
                    break;
                }
                let is_involved = until == Until::NextUnit
                    || asked.units.iter().any(|unit| tried.units.contains(unit));
                let taken = offer.fewest.max(usize::from(is_involved && !is_the_same));
                battle.choose((0..taken.min(offer.most).min(offer.options)).collect()).ok()?;
            }
            _ => break,
        }
    }
    Some((battle, has_rolled))
}
