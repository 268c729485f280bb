//! What a battle is called, and what must be agreed before it begins.

use std::sync::Arc;

use enfilade_compiler::Rules;
use enfilade_grammar::BattleStart;
use enfilade_grammar::tree::{FileKind, Header};
use enfilade_runtime::battle::Outline;
use enfilade_values::dice::Generator;

use crate::player::{Opponents, Player, PlayerKind, Skill};

/// All that must be agreed before a battle begins, besides its rules.
#[derive(Clone, Debug, PartialEq)]
pub struct BattleSetup {
    /// As it was asked for: a path or a name, or several joined by `+`.
    pub scenario: String,
    pub settings: Vec<(String, String)>,
    pub seed: u64,
    /// One for each side.
    pub players: Vec<PlayerKind>,
    /// Likewise. That of a person's side is the skill of the advice that they are given.
    pub skills: Vec<Skill>,
}

impl BattleSetup {
    /// The generator of the dice for a battle's `seed`, and that of its players.
    pub fn generators(seed: u64) -> [Generator; 2] {
        [0, 1].map(|stream| Generator::new(seed, stream))
    }

    /// What a reader needs to begin this battle again.
    pub fn start(&self, outline: &Outline) -> BattleStart {
        let seats = outline.sides.iter().zip(&self.players);
        let players = seats
            .filter(|(_, player)| **player != PlayerKind::Builtin)
            .map(|(side, &player)| (side.name.clone(), player.name().to_owned()));
        let skills =
            outline.sides.iter().zip(&self.skills).filter(|(_, it)| **it != Skill::default());
        BattleStart {
            skills: skills.map(|(side, skill)| (side.name.clone(), skill.level())).collect(),
            scenario: self.scenario.clone(),
            seed: self.seed,
            settings: self.settings.clone(),
            players: players.collect(),
        }
    }

    pub fn seat_players(
        &self,
        opponents: &Arc<Opponents>,
    ) -> impl Iterator<Item = Box<dyn Player>> {
        self.players.iter().zip(&self.skills).map(|(kind, &skill)| kind.player(skill, opponents))
    }

    /// The skill of a side's player, if it is one that searches.
    pub fn skill_of(&self, side: usize) -> Option<Skill> {
        self.players[side].searches().then(|| self.skills[side])
    }

    /// The same battle with each searching player two skills lower, or as low as can be. `None` if that changes
    /// nothing.
    pub fn at_lower_skill(&self) -> Option<Self> {
        let lowered = |side| self.skill_of(side).map_or(self.skills[side], Skill::lowered);
        let skills = Vec::from_iter((0..self.players.len()).map(lowered));
        (skills != self.skills).then(|| Self { skills, ..self.clone() })
    }

    pub fn human_sides(&self) -> Vec<usize> {
        (0..self.players.len()).filter(|&side| self.players[side] == PlayerKind::Human).collect()
    }
}

/// Players or skills as somebody has asked for them: each for a side by its name, or with no name for every side.
#[derive(Clone, Debug, Default)]
pub struct Seating<T>(pub Vec<(Option<String>, T)>);

/// Why a [`Seating`] cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SeatingError {
    /// This side is given one twice. With no name, every side is.
    Twice(Option<String>),
    NoSuchSide(String),
}

impl<T: Copy + Default> Seating<T> {
    /// A side that is not named keeps its `earlier` one, if it had one.
    pub fn for_each_side(&self, outline: &Outline, earlier: &[T]) -> Vec<T> {
        let given = |side: Option<usize>| {
            let is_for_it = |name: &Option<String>| match name {
                Some(name) => side.is_some() && outline.find_side(name) == side,
                None => side.is_none(),
            };
            self.0.iter().find(|(name, _)| is_for_it(name)).map(|(_, player)| *player)
        };
        let player = |side| given(Some(side)).or(given(None)).or(earlier.get(side).copied());
        (0..outline.sides.len()).map(|side| player(side).unwrap_or_default()).collect()
    }

    /// A side need be in only one of several scenarios.
    pub fn check(&self, outlines: &[&Outline]) -> Result<(), SeatingError> {
        self.0.iter().enumerate().try_for_each(|(at, (side, _))| match side {
            _ if self.0[..at].iter().any(|(earlier, _)| earlier == side) => {
                Err(SeatingError::Twice(side.clone()))
            }
            Some(side) if outlines.iter().all(|outline| outline.find_side(side).is_none()) => {
                Err(SeatingError::NoSuchSide(side.clone()))
            }
            _ => Ok(()),
        })
    }
}

/// What a scenario is called, and what it is played under.
#[derive(Clone, Debug, Default)]
pub struct Title {
    /// The scenario's.
    pub name: String,
    /// The rules that it is played under, and any variants on top of it.
    pub rules: Vec<String>,
    pub description: Option<String>,
}

impl Title {
    pub fn of(rules: &Rules) -> Self {
        let headers: Vec<&Header> = rules.headers().collect();
        let name =
            |header: &&Header| header.about.title.clone().unwrap_or(header.name.text.clone());
        let scenario = headers.iter().rposition(|header| header.kind == FileKind::Scenario);
        let (below, rest) = headers.split_at(scenario.unwrap_or(headers.len().saturating_sub(1)));
        let Some((scenario, above)) = rest.split_first() else { return Self::default() };
        // What it is `with` is a part of the scenario, and goes without saying.
        let is_base = |header: &&&Header| {
            scenario.bases.first().is_some_and(|base| base.name.text == header.name.text)
        };
        Self {
            name: name(scenario),
            rules: below
                .iter()
                .find(is_base)
                .or(below.last())
                .into_iter()
                .chain(above)
                .map(name)
                .collect(),
            description: scenario.about.docs.clone(),
        }
    }
}
