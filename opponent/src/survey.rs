//! What stays the same throughout a scenario's battles, as far as the player can tell.

use std::collections::BTreeMap;

use enfilade_runtime::battle::Game;
use enfilade_runtime::battle::imagined::{Glance, Imagined, Trait, Traits};

use crate::goals::{CLASSES, Goal};
use crate::ground::Ground;
use crate::manoeuvres::{Manoeuvre, Order};

/// The turns that a battle with no clock is supposed to last.
const TURNS_WITHOUT_A_CLOCK: usize = 40;

pub struct Survey {
    pub ground: Ground,
    pub goals: Vec<Goal>,
    pub traits: Traits,
    /// A blank, for each new look at a battle.
    pub glance: Glance,
    pub sides: usize,
    /// The turn on which the battle will end if nothing is decided sooner, and that on which the clock runs out.
    pub turns: usize,
    pub clock: usize,
    /// How far a unit can go in a turn, as a rule.
    pub pace: f32,
    /// The strength of a side and the number of its troops, as the mean of the sides.
    pub army: f32,
    pub troops: f32,
    /// For each unit, its class among those of its side. Units of a class have one kind, and the same fixed cases.
    pub classes: Vec<Option<usize>>,
    /// Whether each unit is of a class that can score where its friends cannot, or whose loss ends the battle.
    pub key_units: Vec<bool>,
    /// What each class of each side weighs at the start.
    pub class_weights: Vec<[f32; CLASSES]>,
    /// What makes each trait of a unit, and each of the `var`s, about one in size.
    pub trait_scales: Vec<f32>,
    pub var_scales: Vec<f32>,
    /// Some traits of the `var`s, each with a side that changes it at a goal, and what a change of one is worth.
    pub var_signs: Vec<(usize, usize, f32)>,
    /// Whether the way that a unit faces seems to be part of the game.
    pub has_facing: bool,
    pub manoeuvres: BTreeMap<Order, Manoeuvre>,
    /// The trait that a unit has while it carries something that must be fetched home.
    pub burden: Option<usize>,
    /// Whether each decision has a `prefer` that is to be heeded.
    pub is_advised: Vec<bool>,
}

impl Survey {
    /// With no goals yet, and open ground.
    pub fn new(game: &Game, imagined: &mut Imagined, takes_advice: bool) -> Self {
        let ground = Ground::of(&imagined.scene().unwrap_or_default());
        let traits = Traits::of(game);
        let blank = Glance::new(game, ground.plane);
        let mut glance = blank.clone();
        imagined.look(&mut glance);
        let fighting = glance.units.iter().enumerate();
        let fighting = Vec::from_iter(fighting.filter(|(_, it)| it.side.is_some() && !it.is_lost));
        let mut present = Vec::from_iter(fighting.iter().map(|(_, it)| it.side));
        present.sort_unstable();
        present.dedup();
        let armies = present.len().max(1) as f32;
        let army = fighting.iter().filter_map(|(_, it)| it.strength).sum::<f32>();
        let troops = fighting.iter().filter(|(_, it)| army == 0.0 || it.strength.is_some()).count();
        let mut largest = vec![2.0f32; traits.of_units.len()];
        let mut classes = vec![None; glance.units.len()];
        let mut known = vec![Vec::new(); game.outline.sides.len()];
        for &(unit, standing) in &fighting {
            let mut class = vec![standing.kind];
            imagined.read_traits((&traits, &glance), unit, false, |at, value| {
                largest[at] = largest[at].max(value.abs());
                class.extend(traits.of_units[at].is_a_fixed_case().then_some(at));
            });
            let known = &mut known[standing.side.unwrap_or(0)];
            if known.len() < CLASSES
                && !known.contains(&class)
                && (army == 0.0 || standing.strength.is_some())
            {
                known.push(class.clone());
            }
            classes[unit] = known.iter().position(|it| *it == class);
        }
        let scale =
            |(it, largest): (&Trait, f32)| if it.is_an_amount { 1.0 / largest } else { 1.0 };
        let turns = Some(game.outline.turns.len()).filter(|&turns| turns > 0);
        Self {
            goals: Vec::new(),
            classes,
            key_units: Vec::new(),
            class_weights: Vec::new(),
            glance: blank,
            sides: game.outline.sides.len(),
            turns: turns.unwrap_or(TURNS_WITHOUT_A_CLOCK),
            clock: turns.unwrap_or(TURNS_WITHOUT_A_CLOCK),
            pace: if ground.is_hexes() { 3.0 } else { ground.span() / 7.0 },
            army: army / armies,
            troops: troops.max(1) as f32 / armies,
            trait_scales: traits.of_units.iter().zip(largest).map(scale).collect(),
            var_scales: vec![1.0; traits.of_vars.len()],
            var_signs: Vec::new(),
            manoeuvres: BTreeMap::new(),
            burden: None,
            has_facing: !ground.is_hexes(),
            is_advised: game.decisions().iter().map(|it| takes_advice && it.has_script).collect(),
            ground,
            traits,
        }
    }

    #[inline]
    pub fn class_of(&self, unit: usize) -> Option<usize> {
        *self.classes.get(unit)?
    }

    /// How much of the battle has gone by the end of `turn`, from zero to one.
    pub fn lateness(&self, turn: usize) -> f32 {
        (turn as f32 / self.turns as f32).min(1.0)
    }

    /// Those after which an imagined battle is left, as one with no clock may have to be.
    pub fn most_turns(&self) -> usize {
        2 * self.turns.max(self.clock)
    }

    /// The side that will win if nothing changes. A battle may go on past the turn that would have ended it as it began.
    pub fn leader(&self, imagined: &mut Imagined) -> Option<usize> {
        imagined.leader(if imagined.turn() <= self.turns { self.turns } else { self.clock })
    }

    /// Those after `turn`.
    pub fn turns_left(&self, turn: usize) -> f32 {
        self.turns.saturating_sub(turn) as f32
    }
}
