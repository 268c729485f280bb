//! The runs of a playtest, which are added up in order, wherever they are fought.

use std::ops::Range;

use enfilade_play::player::{SEEDS_OF_A_STUDY, STUDIES};
use enfilade_play::playtest::{Fought, Playtest, Series, TypicalBattle, battle_seed};
use rayon::prelude::*;

use super::helpers::{Errand, Helpers};
use super::{Detail, Entrant, Glimpse, Onlooker};
use crate::parallel::in_order;
use crate::work::Diagnostics;

pub async fn playtest(
    entrants: &[Entrant<'_>],
    runs: u64,
    onlooker: &impl Onlooker,
) -> Result<Playtest, Diagnostics> {
    let mut playtest = Playtest::new(entrants.iter().map(Entrant::subject).collect(), runs);
    let series = Vec::from_iter(entrants.iter().map(Entrant::series));
    match onlooker.helpers() {
        Some(helpers) => fight_with(helpers, entrants, &mut playtest, onlooker).await?,
        None => fight_on_threads(entrants, &series, &mut playtest, onlooker)?,
    }
    for ((one, series), tally) in entrants.iter().zip(&series).zip(&mut playtest.tallies) {
        let Some(course) = tally.course.as_mut().filter(|_| one.is_chronicled) else { continue };
        let send =
            |run| Some(Errand::send(onlooker.helpers()?, one, Detail::EveryScene, run..run + 1));
        for (errand, run) in
            Vec::from_iter(course.typical_runs().into_iter().map(|it| (send(it), it)))
        {
            let fought = match errand {
                // A report needs these even if the playtest was stopped.
                Some(errand) => errand.result(run, &()).await?,
                None => Some(one.run(series, run, Detail::EveryScene)?),
            };
            if let Some(Fought { outcome, chronicle: Some(chronicle), .. }) = fought {
                let seed = battle_seed(one.setup.seed, run);
                course.typical.push(TypicalBattle { seed, outcome, chronicle });
            }
        }
    }
    Ok(playtest)
}

async fn fight_with(
    helpers: &dyn Helpers,
    entrants: &[Entrant<'_>],
    playtest: &mut Playtest,
    onlooker: &impl Onlooker,
) -> Result<(), Diagnostics> {
    let runs = 0..playtest.planned;
    let send = |one| Errand::send(helpers, one, Entrant::detail(one), runs.clone());
    let errands = Vec::from_iter(entrants.iter().map(send));
    for run in runs {
        let mut outcomes = Vec::new();
        for errand in &errands {
            let Some(fought) = errand.result(run, onlooker).await? else { return Ok(()) };
            outcomes.push(fought);
        }
        playtest.add(&outcomes);
        onlooker.glimpse(Glimpse::Playtest(playtest));
    }
    Ok(())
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

/// How many runs each thread fights before their outcomes are added up.
fn wave(entrants: &[Entrant]) -> usize {
    // The outcomes of a wave are all held at once, and each has a line for every unit.
    const UNITS_HELD: usize = 250_000;
    const LONGEST: usize = 128;
    // A chronicle has two scenes, with all of their terrain.
    const LONGEST_CHRONICLED: usize = 16;
    let units: usize = entrants.iter().map(|it| it.scenario.compiled.program.battle.units).sum();
    let is_chronicled = entrants.iter().any(|it| it.detail() != Detail::Outcome);
    let longest = if is_chronicled { LONGEST_CHRONICLED } else { LONGEST };
    (UNITS_HELD / (units.max(1) * rayon::current_num_threads())).clamp(1, longest)
}

fn fight_on_threads(
    entrants: &[Entrant],
    series: &[[Series; 2]],
    playtest: &mut Playtest,
    onlooker: &impl Onlooker,
) -> Result<(), Diagnostics> {
    let fight = |run| {
        if run > 0 && onlooker.has_had_enough() {
            return Err(Stop::Enough);
        }
        let outcomes =
            entrants.iter().zip(series).map(|(one, series)| one.run(series, run, one.detail()));
        let outcomes = outcomes.collect::<Result<Vec<_>, _>>().map_err(Stop::Fault)?;
        outcomes.first().into_iter().for_each(|first| onlooker.hear(first.outcome.winner));
        Ok(outcomes)
    };
    let first_seed = entrants.first().map_or(0, |it| battle_seed(it.setup.seed, 0));
    let fought = stages(first_seed, playtest.planned).into_iter().try_for_each(|stage| {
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
        in_order(stage.end - stage.start, wave(entrants), fight, |outcomes| {
            playtest.add(&outcomes);
            Ok(())
        })
    });
    if let Err(Stop::Fault(fault)) = fought { Err(fault) } else { Ok(()) }
}
