//! The course of one battle of a playtest: where losses fell, who led, and what was chosen.

use std::collections::{BTreeMap, BTreeSet};

use enfilade_geometry::plane::Point;
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Battle, Decision, OptionValue, Piece, Presence, Scene};
use serde::{Deserialize, Serialize};

use crate::situation::counters::{middle, set_out};

const SCENES_KEPT: usize = 100;

/// A decision's name, and words for one kind of option that it has.
pub type OptionKind = (String, String);

/// How often a kind of option was on offer, and how often it was taken.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Uptake {
    pub offered: u64,
    pub taken: u64,
}

/// What a side lost at one place in one turn.
#[derive(Serialize, Deserialize)]
pub struct Loss {
    pub side: usize,
    pub at: Point,
    pub amount: f64,
}

/// What is noted of a battle as it goes.
#[derive(Default, Serialize, Deserialize)]
pub struct Chronicle {
    keeps_every_scene: bool,
    /// The table as it was deployed and as it last was, or else after every turn.
    pub scenes: Vec<Scene>,
    /// After each turn, the side that would win if time ran out; or else the one that has lost the least share.
    pub leaders: Vec<Option<usize>>,
    pub losses: Vec<Loss>,
    /// The units that lost anything, or that dice were rolled for in a turn when an enemy did.
    pub fighters: BTreeSet<usize>,
    pub options: BTreeMap<OptionKind, Uptake>,
    rolled_for: BTreeSet<usize>,
}

/// Whether it is one that can fight or be lost, and not a heading or a marker.
pub fn is_troops(piece: &Piece) -> bool {
    piece.side.is_some() && (piece.strength.is_some() || piece.is_solid)
}

/// What it has left. In a game that counts no strength, a unit is one.
fn left(scene: &Scene, piece: &Piece) -> f64 {
    let counts_strength = || scene.pieces.iter().any(|it| it.strength.is_some());
    match piece.strength {
        _ if piece.presence == Presence::Removed || !is_troops(piece) => 0.0,
        Some(strength) => strength,
        None => f64::from(!counts_strength()),
    }
}

/// Where a piece is or last was. On a hex map, that is the middle of its hex.
pub fn place_of(scene: &Scene, piece: &Piece) -> Option<Point> {
    let Some((map, (hex, _))) = scene.hexes.as_ref().zip(piece.hex) else {
        return Some(piece.footprint?.position);
    };
    let [x, y] = middle(map.grid, hex).map(|length| length as i64);
    Some(Point { x, y })
}

impl Chronicle {
    pub fn of_every_scene() -> Self {
        Self { keeps_every_scene: true, ..Self::default() }
    }

    pub(super) fn note_roll(&mut self, unit: usize) {
        self.rolled_for.insert(unit);
    }

    /// Only cases and yes or no are the same option from one time to the next.
    pub(super) fn note_choice(&mut self, decision: &Decision, taken: &[usize]) {
        let mut kinds = BTreeMap::<&str, bool>::new();
        for (place, option) in decision.options.iter().enumerate() {
            let kind = match &option.value {
                OptionValue::Case { name, .. } => name,
                OptionValue::Bool(true) => "yes",
                OptionValue::Bool(false) => "no",
                _ => continue,
            };
            *kinds.entry(kind).or_default() |= taken.contains(&place);
        }
        let has_alternative = kinds.len() > 1 || decision.offer.fewest == 0;
        for (kind, is_taken) in kinds.into_iter().filter(|_| has_alternative) {
            let uptake = self.options.entry((decision.name.clone(), kind.to_owned())).or_default();
            uptake.offered += 1;
            uptake.taken += u64::from(is_taken);
        }
    }

    pub(super) fn note_turn(&mut self, battle: &mut Battle) -> Result<(), TracedError> {
        let (scene, leader) = battle.standing()?;
        let scene = set_out(scene);
        let rolled_for = std::mem::take(&mut self.rolled_for);
        if let Some(before) = self.scenes.last() {
            let losses = losses_between(before, &scene);
            let hurt: BTreeSet<usize> = losses.iter().map(|(_, side, _)| *side).collect();
            let side_of = |unit: usize| scene.pieces.get(unit).and_then(|piece| piece.side);
            let may_have_hurt =
                |&unit: &usize| hurt.iter().any(|&side| Some(side) != side_of(unit));
            self.fighters.extend(rolled_for.into_iter().filter(may_have_hurt));
            for (unit, side, amount) in losses {
                self.fighters.insert(unit);
                self.losses.extend(place_of_loss(before, &scene, unit).map(|at| Loss {
                    side,
                    at,
                    amount,
                }));
            }
            self.leaders.push(leader.or_else(|| least_hurt(&self.scenes[0], &scene)));
        }
        match self.keeps_every_scene {
            // Only the last of a long battle is added to those of its first turns.
            true => self.scenes.truncate(SCENES_KEPT),
            false => self.scenes.truncate(1),
        }
        self.scenes.push(scene);
        Ok(())
    }

    /// The first turn from which the `winner` led to the end. It leads at the last, whatever was said of that.
    pub fn leads_from(&self, winner: usize) -> usize {
        let earlier = &self.leaders[..self.leaders.len().saturating_sub(1)];
        earlier.iter().rposition(|leader| *leader != Some(winner)).map_or(1, |last| last + 2)
    }

    /// How often the lead went from one side to another.
    pub fn changes_of_lead(&self) -> usize {
        let mut leaders = Vec::from_iter(self.leaders.iter().flatten());
        leaders.dedup();
        leaders.len().saturating_sub(1)
    }
}

/// Each unit that has lost anything, its side, and how much. Men who have only gone to another unit are not lost.
fn losses_between(before: &Scene, after: &Scene) -> Vec<(usize, usize, f64)> {
    let pairs = before.pieces.iter().zip(&after.pieces).enumerate();
    let losses = pairs.filter_map(|(unit, (old, new))| {
        let detached = (old.full_strength - new.full_strength).max(0.0);
        let amount = left(before, old) - left(after, new) - detached;
        let has_gone = is_troops(old)
            && old.presence != Presence::Removed
            && new.presence == Presence::Removed;
        (amount > 1e-9 || (has_gone && detached == 0.0)).then_some((
            unit,
            old.side?,
            amount.max(0.0),
        ))
    });
    losses.collect()
}

/// On a table, midway between where the unit began the turn and where it ended it.
fn place_of_loss(before: &Scene, after: &Scene, unit: usize) -> Option<Point> {
    let [from, to] = [before, after].map(|scene| place_of(scene, &scene.pieces[unit]));
    let midway =
        from.zip(to).map(|(from, to)| Point { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 });
    midway.filter(|_| after.hexes.is_none()).or(to).or(from)
}

fn least_hurt(first: &Scene, now: &Scene) -> Option<usize> {
    let mut strengths = BTreeMap::<usize, [f64; 2]>::new();
    for (at, scene) in [first, now].into_iter().enumerate() {
        for (piece, side) in scene.pieces.iter().filter_map(|piece| Some((piece, piece.side?))) {
            strengths.entry(side).or_default()[at] += left(scene, piece);
        }
    }
    let shares = strengths.into_iter().filter(|(_, [first, _])| *first > 0.0);
    let shares = Vec::from_iter(shares.map(|(side, [first, now])| (side, now / first)));
    let leads = |(side, share): &&(usize, f64)| {
        shares.iter().all(|(other, less)| other == side || less < share)
    };
    shares.iter().find(leads).map(|(side, _)| *side)
}

#[test]
fn the_lead_is_followed_through_turns_when_nobody_has_it() {
    let leaders = vec![Some(1), Some(0), None, Some(1), None, Some(0), Some(0)];
    let chronicle = Chronicle { leaders, ..Chronicle::default() };
    assert_eq!((chronicle.leads_from(0), chronicle.changes_of_lead()), (6, 3));
    assert_eq!(Chronicle { leaders: vec![Some(0); 4], ..Chronicle::default() }.leads_from(0), 1);
}
