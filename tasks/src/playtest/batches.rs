//! Battles of which only the winners matter, fought a batch at a time.

use std::ops::Range;

use enfilade_play::player::{SEEDS_OF_A_STUDY, STUDIES, study_of};
use enfilade_play::playtest::statistics::Count;
use enfilade_play::playtest::{Series, battle_seed};
use rayon::prelude::*;

use super::helpers::Errand;
use super::{Detail, Entrant, Onlooker};
use crate::parallel::in_order;
use crate::work::Diagnostics;

/// The battles in a batch, which all have one study.
pub const BATCH: u64 = SEEDS_OF_A_STUDY;

/// How often each side has won, and then how often there was a draw.
#[derive(Clone)]
pub struct Results {
    pub battles: u64,
    pub counts: Vec<Count>,
}

impl Results {
    pub fn new(sides: usize) -> Self {
        Self { battles: 0, counts: vec![Count::default(); sides + 1] }
    }

    pub(super) fn add(&mut self, Ending { winner, study }: Ending) {
        let result = winner.unwrap_or(self.counts.len() - 1);
        self.counts.iter_mut().enumerate().for_each(|(at, count)| count.add(at == result, study));
        self.battles += 1;
    }
}

/// Who won a battle, and the study that it was fought by. With no searching player, that is the first.
#[derive(Clone, Copy)]
pub struct Ending {
    pub winner: Option<usize>,
    pub study: usize,
}

/// The runs of so many `battles` that begin with a `batch`, under a playtest's `seed`.
pub fn runs_from(seed: u64, batch: u64, battles: u64) -> Range<u64> {
    let start = (BATCH - battle_seed(seed, 0) % BATCH) % BATCH + batch * BATCH;
    start..start + battles
}

impl Ending {
    fn of(entrant: &Entrant, run: u64, winner: Option<usize>) -> Self {
        let study = entrant.has_studies().then(|| study_of(battle_seed(entrant.setup.seed, run)));
        Self { winner, study: study.unwrap_or(0) }
    }
}

/// For each entrant, the ending of each of its runs. `None` if it was stopped while it waited for helpers.
pub async fn fight(
    all: &[(Entrant<'_>, Range<u64>)],
    onlooker: &impl Onlooker,
) -> Result<Option<Vec<Vec<Ending>>>, Diagnostics> {
    let Some(helpers) = onlooker.helpers() else {
        return fight_on_threads(all, onlooker).map(Some);
    };
    let errands =
        all.iter().map(|(one, runs)| Errand::send(helpers, one, Detail::Outcome, runs.clone()));
    let mut each = Vec::new();
    for (errand, (entrant, runs)) in Vec::from_iter(errands).iter().zip(all) {
        let mut endings = Vec::new();
        for run in runs.clone() {
            let Some(fought) = errand.result(run, onlooker).await? else { return Ok(None) };
            endings.push(Ending::of(entrant, run, fought.outcome.winner));
        }
        each.push(endings);
    }
    Ok(Some(each))
}

fn fight_on_threads(
    all: &[(Entrant, Range<u64>)],
    onlooker: &impl Onlooker,
) -> Result<Vec<Vec<Ending>>, Diagnostics> {
    let studies = all.iter().flat_map(|(entrant, runs)| {
        runs.clone().step_by(BATCH as usize).take(STUDIES).map(move |run| (entrant, run))
    });
    Vec::from_iter(studies).into_par_iter().for_each(|(entrant, run)| _ = entrant.prepare(run));
    let each = all.iter().map(|(entrant, runs)| {
        let series = Series::new(&entrant.game);
        let battle = |at: u64| {
            let run = runs.start + at;
            let winner = entrant.fight(&series, &entrant.setup, run, None)?.winner;
            onlooker.hear(winner);
            Ok::<_, Diagnostics>(Ending::of(entrant, run, winner))
        };
        let mut endings = Vec::new();
        in_order(runs.end - runs.start, 1_000, battle, |ending| {
            endings.push(ending);
            Ok(())
        })?;
        Ok(endings)
    });
    each.collect()
}
