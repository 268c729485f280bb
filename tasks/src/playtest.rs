//! Scenarios playtested on every thread.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use enfilade_grammar::Tip;
use enfilade_play::player::{Opponents, Player, PlayerKind, SEEDS_OF_A_STUDY, STUDIES, Skill};
use enfilade_play::playtest::{Playtest, Series, Subject, battle_seed, work_of_a_battle};
use enfilade_play::setup::{BattleSetup, Seating};
use enfilade_runtime::battle::{Game, Outcome};
use enfilade_values::MemoryGate;
use rayon::prelude::*;

use crate::parallel::in_order;
use crate::scenario::Scenario;
use crate::work::Diagnostics;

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
}

/// Whoever is waiting for a playtest. It is called on any thread.
pub trait Onlooker: Sync {
    /// Hears who won a battle of the first scenario. The runs may end in any order.
    fn hear(&self, _winner: Option<usize>) {}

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
        Ok(Self { scenario, opponents: Opponents::of(&game), game, setup, own_player: None })
    }

    /// Where there is nothing to decide, skill makes no difference.
    fn lower_setup(&self) -> Option<BattleSetup> {
        self.setup.at_lower_skill().filter(|_| !self.game.decisions().is_empty())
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
    ) -> Result<Outcome, Diagnostics> {
        let _gate = MemoryGate::begin();
        let seed = battle_seed(setup.seed, run);
        let mut players: Vec<_> = setup.seat_players(&self.opponents).collect();
        if let Some((side, make)) = self.own_player {
            players[side] = make();
        }
        series.fight(seed, &mut players).map_err(|error| {
            let start = BattleSetup { seed, ..setup.clone() }.start(&self.game.outline);
            self.scenario.fault(&self.game, error, Tip::FightAgain(start))
        })
    }

    fn subject(&self) -> Subject<'_> {
        Subject {
            title: self.scenario.title.clone(),
            setup: self.setup.clone(),
            lower_setup: self.lower_setup(),
            has_decisions: !self.game.decisions().is_empty(),
            outline: &self.game.outline,
            landmarks: self.game.landmarks(),
            files: &self.scenario.compiled.files,
            assumptions: self.scenario.assumptions.clone(),
        }
    }
}

/// How many runs to make if nobody has said: as many as [`PLAYTEST_WORK`] pays for, in round figures.
pub fn default_runs(entrants: &[Entrant]) -> u64 {
    const ROUND: u64 = 50;
    let work: f32 = entrants.iter().map(|it| it.prepare(0) + work_of_a_battle(&it.game)).sum();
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

pub fn playtest<'a>(
    entrants: &'a [Entrant<'a>],
    runs: u64,
    onlooker: &impl Onlooker,
) -> Result<Playtest<'a>, Diagnostics> {
    let mut playtest = Playtest::new(entrants.iter().map(Entrant::subject).collect(), runs);
    // A battle takes over the rules that the last of its series came to, so each skill has its own series.
    let series = |one: &Entrant| [(); 2].map(|()| Series::new(&one.game));
    let each = Vec::from_iter(entrants.iter().map(|one| (one, one.lower_setup(), series(one))));
    let fight = |run| {
        if run > 0 && onlooker.has_had_enough() {
            return Err(Stop::Enough);
        }
        let outcomes = each.iter().map(|(one, lower, [series, lower_series])| {
            let outcome = one.fight(series, &one.setup, run)?;
            Ok((outcome, lower.as_ref().map(|it| one.fight(lower_series, it, run)).transpose()?))
        });
        let outcomes = outcomes.collect::<Result<Vec<_>, _>>().map_err(Stop::Fault)?;
        outcomes.first().into_iter().for_each(|(outcome, _)| onlooker.hear(outcome.winner));
        Ok(outcomes)
    };
    // The outcomes of a wave are all held at once, and each has a line for every unit.
    const UNITS_HELD: usize = 250_000;
    const LONGEST_WAVE: usize = 128;
    let units: usize = entrants.iter().map(|it| it.scenario.compiled.program.battle.units).sum();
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
        let prepare = |run| entrants.iter().for_each(|entrant| _ = entrant.prepare(run));
        Vec::from_iter(firsts).into_par_iter().for_each(prepare);
        let fight = |at| fight(stage.start + at);
        in_order(stage.end - stage.start, wave.clamp(1, LONGEST_WAVE), fight, |outcomes| {
            playtest.add(&outcomes);
            Ok(())
        })
    });
    if let Err(Stop::Fault(fault)) = fought { Err(fault) } else { Ok(playtest) }
}
