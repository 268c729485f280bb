//! Scenarios playtested on every thread.

mod batches;
pub mod fair;
pub mod helpers;
mod lineup;
pub mod rank;
mod runs;

use std::ops::RangeInclusive;
use std::sync::Arc;

use enfilade_grammar::Tip;
use enfilade_play::player::{Opponents, Player, PlayerKind, Skill};
use enfilade_play::playtest::{
    Chronicle, Fought, Playtest, Series, Subject, battle_seed, work_of_a_battle,
};
use enfilade_play::setup::{BattleSetup, Seating};
use enfilade_runtime::battle::{Game, Outcome, Outline};
use enfilade_values::MemoryGate;
use serde::{Deserialize, Serialize};

use crate::scenario::Scenario;
use crate::work::{Compiled, Diagnostics};
use helpers::Helpers;
pub use helpers::unhelped;
pub use lineup::Lineup;
pub use runs::playtest;

/// The battles that are fought if nobody says how many, and the work that decides it: about two minutes on two cores.
const DEFAULT_RUNS: RangeInclusive<u64> = 100..=1_000;
const PLAYTEST_WORK: f32 = 5e10;

/// Makes a fresh player for each battle, on any thread.
pub type MakePlayer<'a> = &'a (dyn Fn() -> Box<dyn Player> + Sync);

/// One of the scenarios in a playtest, with its players.
pub struct Entrant<'a> {
    pub scenario: &'a Scenario,
    pub game: Arc<Game>,
    pub setup: BattleSetup,
    pub opponents: Arc<Opponents>,
    /// The side that a program's own player takes, if one does.
    pub own_player: Option<(usize, MakePlayer<'a>)>,
    /// Whether each battle is fought again at a lower skill, where that makes a difference.
    pub tries_lower_skill: bool,
    /// Whether the course of each battle is followed, for a report.
    pub is_chronicled: bool,
}

/// Who is to fight a playtest's battles, and with what luck.
#[derive(Clone, Copy)]
pub struct Contest<'a> {
    pub seed: u64,
    pub players: &'a Seating<PlayerKind>,
    pub skills: &'a Seating<Skill>,
    /// How many battles, if anybody has said.
    pub runs: Option<u64>,
}

impl Contest<'_> {
    /// One that is fought at one skill only.
    fn entrant<'s>(&self, scenario: &'s Scenario) -> Result<Entrant<'s>, Diagnostics> {
        Ok(Entrant {
            tries_lower_skill: false,
            ..Entrant::new(scenario, self.seed, self.players, self.skills)?
        })
    }
}

/// Whoever is waiting for a playtest. It is called on any thread.
pub trait Onlooker: Sync {
    /// Hears who won a battle of the first scenario. The runs may end in any order.
    fn hear(&self, _winner: Option<usize>) {}

    /// Hears how many battles there are to be in all, from work that finds that out as it goes.
    fn expect(&self, _battles: u64) {}

    /// Whether to begin no more runs, and to report those that there have been.
    fn has_had_enough(&self) -> bool {
        false
    }

    /// Those who fight the battles, in place of this program's own threads.
    fn helpers(&self) -> Option<&dyn Helpers> {
        None
    }

    /// Sees the figures so far, each time that helpers have added to them.
    fn glimpse(&self, _so_far: Glimpse) {}
}

/// The figures of some work that is under way.
pub enum Glimpse<'a> {
    Playtest(&'a Playtest),
    Balance(&'a fair::Balance),
}

/// How much is noted of the course of a battle.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Detail {
    Outcome,
    Chronicle,
    EveryScene,
}

impl Onlooker for () {}

impl<'a> Entrant<'a> {
    /// A side that is not named goes to the built-in player, at the usual skill.
    pub fn new(
        scenario: &'a Scenario,
        seed: u64,
        players: &Seating<PlayerKind>,
        skills: &Seating<Skill>,
    ) -> Result<Self, Diagnostics> {
        let game = scenario.silent()?;
        let players = players.for_each_side(&game.outline, &[]);
        let setup = scenario.setup(seed, players, skills.for_each_side(&game.outline, &[]));
        let opponents = scenario.opponents()?;
        Ok(Self {
            scenario,
            opponents,
            game,
            setup,
            own_player: None,
            tries_lower_skill: true,
            is_chronicled: false,
        })
    }

    /// Whether its battles depend on the studies of a player that searches.
    fn has_studies(&self) -> bool {
        self.setup.players.iter().any(|player| player.searches())
            && !self.game.decisions().is_empty()
    }

    /// Where there is nothing to decide, skill makes no difference.
    fn lower_setup(&self) -> Option<BattleSetup> {
        self.setup.at_lower_skill().filter(|_| self.tries_lower_skill && self.has_studies())
    }

    /// Has the searching players make their studies for one `run`, and gives the work that they will do in it.
    fn prepare(&self, run: u64) -> f32 {
        let seed = battle_seed(self.setup.seed, run);
        let _gate = MemoryGate::begin();
        let setups = [Some(self.setup.clone()), self.lower_setup()];
        let seats = setups
            .iter()
            .flatten()
            .flat_map(|it| (0..it.players.len()).map(move |side| (it, side)));
        let work = seats.filter_map(|(setup, side)| {
            let takes_advice = setup.players[side] == PlayerKind::Builtin;
            Some(
                self.opponents
                    .study(side, setup.skill_of(side)?, takes_advice, seed)?
                    .work_of_playing(side),
            )
        });
        work.sum()
    }

    fn fight(
        &self,
        series: &Series,
        setup: &BattleSetup,
        run: u64,
        chronicle: Option<&mut Chronicle>,
    ) -> Result<Outcome, Diagnostics> {
        let _gate = MemoryGate::begin();
        let seed = battle_seed(setup.seed, run);
        let mut players: Vec<_> = setup.seat_players(&self.opponents).collect();
        if let Some((side, make)) = self.own_player {
            players[side] = make();
        }
        series.fight(seed, &mut players, chronicle).map_err(|error| {
            let start = BattleSetup { seed, ..setup.clone() }.start(&self.game.outline);
            self.scenario.fault(&self.game, error, Tip::FightAgain(start))
        })
    }

    /// A battle takes over the rules that the last of its series came to, so each skill has its own series.
    fn series(&self) -> [Series; 2] {
        [(); 2].map(|()| Series::new(&self.game))
    }

    /// What a playtest needs to have noted of each battle.
    fn detail(&self) -> Detail {
        let is_followed = self.is_chronicled || self.scenario.translation.is_some();
        if is_followed { Detail::Chronicle } else { Detail::Outcome }
    }

    /// One run, at both skills unless it is fought only for its scenes.
    fn run(&self, series: &[Series; 2], run: u64, detail: Detail) -> Result<Fought, Diagnostics> {
        let mut chronicle = match detail {
            Detail::Outcome => None,
            Detail::Chronicle => Some(Chronicle::default()),
            Detail::EveryScene => Some(Chronicle::of_every_scene()),
        };
        let outcome = self.fight(&series[0], &self.setup, run, chronicle.as_mut())?;
        let lower = self.lower_setup().filter(|_| detail != Detail::EveryScene);
        let lower = lower.map(|it| self.fight(&series[1], &it, run, None)).transpose()?;
        Ok(Fought { outcome, lower, chronicle })
    }

    /// The sides of a battle from history keep their own titles.
    fn outline(&self) -> Outline {
        let mut outline = self.game.outline.clone();
        for side in self.scenario.translation.iter().flat_map(|it| &it.record.sides) {
            outline.sides[side.in_game].title.clone_from(&side.title);
        }
        outline
    }

    fn subject(&self) -> Subject {
        let Compiled { program, files, .. } = &self.scenario.compiled;
        let results = program.battle.tallies.iter().map(|&it| program.functions[it].result.clone());
        Subject {
            title: self.scenario.title.clone(),
            setup: self.setup.clone(),
            lower_setup: self.lower_setup(),
            decisions: self.game.decisions().to_vec(),
            outline: self.outline(),
            landmarks: self.game.landmarks().to_vec(),
            files: files.clone(),
            assumptions: self.scenario.assumptions.clone(),
            types: program.types.clone(),
            tallies: self.scenario.tallies.iter().cloned().zip(results).collect(),
            varied: self.scenario.varied.clone(),
            translation: self.scenario.translation.clone(),
        }
    }
}

/// How many runs to make if nobody has said: as many as [`PLAYTEST_WORK`] pays for, in round figures.
pub fn default_runs(entrants: &[Entrant]) -> u64 {
    runs_for(work_of(entrants))
}

/// Of one run.
fn work_of(entrants: &[Entrant]) -> f32 {
    entrants.iter().map(|it| it.prepare(0) + work_of_a_battle(&it.game)).sum()
}

fn runs_for(work: f32) -> u64 {
    const ROUND: u64 = 50;
    let runs = (PLAYTEST_WORK / work.max(1.0)) as u64 / ROUND * ROUND;
    runs.clamp(*DEFAULT_RUNS.start(), *DEFAULT_RUNS.end())
}
