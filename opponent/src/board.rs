//! One position, in the terms that habits and judgement share.

use enfilade_runtime::battle::imagined::{Glance, Imagined, Spot, Standing};

use crate::goals::Goal;
use crate::leanings::Leanings;
use crate::survey::Survey;

/// The part of a unit's weight that it has just by being there, however weak it is.
const PRESENCE: f32 = 0.3;

/// The share of its distance that a key unit seems to be at, to those who are looking for an enemy.
const KEY_NEARNESS: f32 = 0.4;

pub struct Board<'s> {
    pub survey: &'s Survey,
    pub glance: Glance,
    /// What each unit counts for. Those of a whole side come to about one.
    pub weights: Vec<f32>,
    /// The units on the table that belong to a side and can fight.
    pub troops: Vec<usize>,
    /// Whether each unit is carrying the survey's burden, if that has one.
    laden: Vec<bool>,
    /// From each unit to each goal, and the spot that those were measured from.
    distances: Vec<f32>,
    measured_at: Vec<Option<Spot>>,
    /// Where each goal stands, if that is not where it was surveyed.
    shifted: Vec<Option<Spot>>,
    /// Those that have been learned, and what is added to them in one battle of practice.
    pub leanings: Leanings,
    pub whims: Leanings,
    /// While the ground is probed, a place for each unit to make for.
    pub errands: Vec<Option<Spot>>,
}

/// The goal that a unit has left the table by. Rules that have no objectives just remove it there.
pub fn exit_of(survey: &Survey, unit: &Standing) -> Option<usize> {
    let has_gone = !unit.is_on_table && unit.strength != Some(0.0) && unit.at != Spot::default();
    let is_its_exit = |goal: &Goal| match (goal.unit, &goal.routes) {
        (None, Some(routes)) if has_gone && goal.exit_for == unit.side => {
            routes.from(&survey.ground, unit.at) <= goal.slack + 2.0 * survey.ground.step
        }
        (exit, _) => exit.is_some() && exit == unit.exit,
    };
    survey.goals.iter().position(is_its_exit)
}

impl<'s> Board<'s> {
    pub fn new(survey: &'s Survey) -> Self {
        Self {
            survey,
            glance: survey.glance.clone(),
            weights: Vec::new(),
            troops: Vec::new(),
            laden: Vec::new(),
            distances: Vec::new(),
            measured_at: Vec::new(),
            shifted: vec![None; survey.goals.len()],
            leanings: Leanings::none(survey),
            whims: Leanings::none(survey),
            errands: Vec::new(),
        }
    }

    #[inline]
    pub fn unit(&self, unit: usize) -> &Standing {
        &self.glance.units[unit]
    }

    pub fn look(&mut self, imagined: &mut Imagined) {
        let has_changed = imagined.look(&mut self.glance);
        if let Some(burden) = self.survey.burden {
            let units = 0..self.glance.units.len();
            self.laden = units.map(|unit| self.has_trait(imagined, unit, burden)).collect();
        }
        if !has_changed {
            return;
        }
        let Survey { army, troops, goals, .. } = self.survey;
        let units = &self.glance.units;
        let survey = self.survey;
        let weigh = |unit: &Standing| match unit.strength {
            _ if unit.side.is_none() || (unit.is_lost && exit_of(survey, unit).is_none()) => 0.0,
            _ if *army == 0.0 => 1.0 / troops,
            Some(strength) => (PRESENCE / troops + (1.0 - PRESENCE) * strength / army).min(10.0),
            None => PRESENCE / troops,
        };
        self.weights.clear();
        self.weights.extend(units.iter().map(weigh));
        let fights = |it: &Standing| it.side.is_some() && (*army == 0.0 || it.strength.is_some());
        self.troops.clear();
        self.troops
            .extend((0..units.len()).filter(|&it| units[it].is_on_table && fights(&units[it])));
        for (goal, shifted) in goals.iter().zip(&mut self.shifted) {
            let unit = goal.unit.and_then(|unit| units.get(unit)).filter(|it| it.is_on_table);
            let now = unit.map(|it| it.at).filter(|&at| at != goal.middle);
            if std::mem::replace(shifted, now) != now {
                self.measured_at.clear();
            }
        }
        self.measured_at.resize(units.len(), None);
        self.distances.resize(units.len() * goals.len(), 0.0);
        for (unit, standing) in units.iter().enumerate().filter(|(_, it)| it.is_on_table) {
            if self.measured_at[unit].replace(standing.at) != Some(standing.at) {
                for goal in 0..goals.len() {
                    self.distances[unit * goals.len() + goal] = self.distance(standing.at, goal);
                }
            }
        }
    }

    #[inline]
    pub fn distance(&self, from: Spot, goal: usize) -> f32 {
        match (self.shifted[goal], &self.survey.goals[goal]) {
            (None, Goal { routes: Some(routes), .. }) => routes.from(&self.survey.ground, from),
            (shifted, goal) => from.distance(shifted.unwrap_or(goal.middle)),
        }
    }

    /// Where a goal is, if there is no known way to it.
    pub fn shifted(&self, goal: usize) -> Option<Spot> {
        self.shifted[goal]
    }

    /// From a unit that is on the table to each goal.
    #[inline]
    pub fn distances(&self, unit: usize) -> &[f32] {
        let goals = self.survey.goals.len();
        &self.distances[unit * goals..][..goals]
    }

    pub fn holder(&self, imagined: &Imagined, goal: usize) -> Option<usize> {
        let unit = self.survey.goals[goal].unit.filter(|&unit| unit < self.weights.len())?;
        imagined.holder((&self.survey.traits, &self.glance), unit)
    }

    /// Gives `take` each of a unit's traits, at about one in size.
    #[inline]
    pub fn traits(
        &self,
        imagined: &Imagined,
        unit: usize,
        is_own: bool,
        mut take: impl FnMut(usize, f32),
    ) {
        imagined.read_traits((&self.survey.traits, &self.glance), unit, is_own, |at, value| {
            take(at, (value * self.survey.trait_scales[at]).clamp(-2.0, 2.0));
        });
    }

    pub fn has_trait(&self, imagined: &Imagined, unit: usize, wanted: usize) -> bool {
        let mut has_it = false;
        self.traits(imagined, unit, false, |at, _| has_it |= at == wanted);
        has_it
    }

    /// Whether a unit could score at a goal, as it now is.
    #[inline]
    pub fn can_take(&self, unit: usize, goal: &Goal) -> bool {
        goal.takers.is_none_or(|it| {
            self.survey.class_of(unit).is_none_or(|class| it.classes[class])
                && it.is_laden.is_none_or(|is_laden| self.laden[unit] == is_laden)
        })
    }

    /// Whether the battle turns on a unit, as it does on a wagon that must get through.
    #[inline]
    pub fn is_key(&self, unit: usize) -> bool {
        self.laden.get(unit) == Some(&true) || self.survey.key_units.get(unit) == Some(&true)
    }

    /// Of some enemies, where the one stands that is best to go for: the nearest, or a key unit that is not much further.
    #[inline]
    pub fn quarry(&self, from: Spot, enemies: impl Iterator<Item = (usize, Spot)>) -> Option<Spot> {
        let each = enemies.map(|(unit, at)| {
            (from.distance(at) * if self.is_key(unit) { KEY_NEARNESS } else { 1.0 }, at)
        });
        each.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
    }

    /// The troops that `side` can see.
    #[inline]
    pub fn seen_by(&self, side: usize) -> impl Iterator<Item = (usize, &Standing)> {
        self.sample_seen_by(side, 1)
    }

    /// About one in every `stride` of those.
    #[inline]
    pub fn sample_seen_by(
        &self,
        side: usize,
        stride: usize,
    ) -> impl Iterator<Item = (usize, &Standing)> {
        let troops = self.troops.iter().step_by(stride).map(|&unit| (unit, self.unit(unit)));
        troops.filter(move |(_, it)| !it.is_hidden || it.side == Some(side))
    }
}
