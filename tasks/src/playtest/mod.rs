//! Scenarios playtested on every thread.

mod batches;
pub mod fair;
mod lineup;
pub mod rank;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use enfilade_grammar::Tip;
use enfilade_play::player::{Opponents, Player, PlayerKind, SEEDS_OF_A_STUDY, STUDIES, Skill};
use enfilade_play::playtest::{
    Chronicle, Fought, Playtest, Series, Subject, TypicalBattle, battle_seed, work_of_a_battle,
};
use enfilade_play::setup::{BattleSetup, Seating};
use enfilade_runtime::battle::{Game, Outcome, Outline};
use enfilade_values::MemoryGate;
use rayon::prelude::*;

use crate::parallel::in_order;
use crate::scenario::Scenario;
use crate::work::{Compiled, Diagnostics};
pub use lineup::Lineup;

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

/// Why the runs did not all come to an end.
enum Stop {
    Fault(Diagnostics),
    Enough,
}

/// The runs, in stages that each need a new study for every thread, until all have been made. The first figures then
/// come soon.
fn stages(first_seed: u64, runs: u64) -> Vec<Range<u64>> {
    let firsts = (0..STUDIES as u64).step_by(rayon::current_num_threads());
    let starts =
        firsts.map(|it| (it * SEEDS_OF_A_STUDY).saturating_sub(first_seed % SEEDS_OF_A_STUDY));
    let edges = Vec::from_iter(starts.filter(|&start| start < runs).chain([runs]));
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

pub fn playtest(
    entrants: &[Entrant],
    runs: u64,
    onlooker: &impl Onlooker,
) -> Result<Playtest, Diagnostics> {
    let mut playtest = Playtest::new(entrants.iter().map(Entrant::subject).collect(), runs);
    // A battle takes over the rules that the last of its series came to, so each skill has its own series.
    let series = |one: &Entrant| [(); 2].map(|()| Series::new(&one.game));
    let each = Vec::from_iter(entrants.iter().map(|one| (one, one.lower_setup(), series(one))));
    let fight = |run| {
        if run > 0 && onlooker.has_had_enough() {
            return Err(Stop::Enough);
        }
        let outcomes = each.iter().map(|(one, lower, [series, lower_series])| {
            let is_followed = one.is_chronicled || one.scenario.translation.is_some();
            let mut chronicle = is_followed.then(Chronicle::default);
            let outcome = one.fight(series, &one.setup, run, chronicle.as_mut())?;
            let lower =
                lower.as_ref().map(|it| one.fight(lower_series, it, run, None)).transpose()?;
            Ok(Fought { outcome, lower, chronicle })
        });
        let outcomes = outcomes.collect::<Result<Vec<_>, _>>().map_err(Stop::Fault)?;
        outcomes.first().into_iter().for_each(|first| onlooker.hear(first.outcome.winner));
        Ok(outcomes)
    };
    // The outcomes of a wave are all held at once, and each has a line for every unit.
    const UNITS_HELD: usize = 250_000;
    const LONGEST_WAVE: usize = 128;
    let units: usize = entrants.iter().map(|it| it.scenario.compiled.program.battle.units).sum();
    // A chronicle has two scenes, with all of their terrain.
    const LONGEST_CHRONICLED: usize = 16;
    let is_chronicled =
        entrants.iter().any(|it| it.is_chronicled || it.scenario.translation.is_some());
    let longest = if is_chronicled { LONGEST_CHRONICLED } else { LONGEST_WAVE };
    let wave = UNITS_HELD / (units.max(1) * rayon::current_num_threads());
    let first_seed = entrants.first().map_or(0, |it| battle_seed(it.setup.seed, 0));
    let fought = stages(first_seed, runs).into_iter().try_for_each(|stage| {
        if stage.start > 0 && onlooker.has_had_enough() {
            return Err(Stop::Enough);
        }
        // A battle that waited for a study could be holding the memory that the study needs.
        let firsts = stage.clone().take(STUDIES * SEEDS_OF_A_STUDY as usize).filter(|&run| {
            run == stage.start || first_seed.wrapping_add(run) % SEEDS_OF_A_STUDY == 0
        });
        let studies = firsts.flat_map(|run| entrants.iter().map(move |entrant| (entrant, run)));
        Vec::from_iter(studies).into_par_iter().for_each(|(entrant, run)| _ = entrant.prepare(run));
        let fight = |at| fight(stage.start + at);
        in_order(stage.end - stage.start, wave.clamp(1, longest), fight, |outcomes| {
            playtest.add(&outcomes);
            Ok(())
        })
    });
    if let Err(Stop::Fault(fault)) = fought {
        return Err(fault);
    }
    for ((one, _, [series, _]), tally) in each.iter().zip(&mut playtest.tallies) {
        let Some(course) = tally.course.as_mut().filter(|_| one.is_chronicled) else { continue };
        let fight_again = |run| {
            let mut chronicle = Chronicle::of_every_scene();
            let outcome = one.fight(series, &one.setup, run, Some(&mut chronicle))?;
            Ok(TypicalBattle { seed: battle_seed(one.setup.seed, run), outcome, chronicle })
        };
        course.typical = course
            .typical_runs()
            .into_iter()
            .map(fight_again)
            .collect::<Result<_, Diagnostics>>()?;
    }
    Ok(playtest)
}
