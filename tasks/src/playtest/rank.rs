//! A scenario's settings, in order of how far each moves the chance of winning.
//!
//! Where there are many values to try, a few battles each pick the likeliest. Those are then measured on fresh seeds, so
//! that the luck which had a value picked is no part of its figure.

use std::ops::Range;

use enfilade_compiler::{Figure, digest};
use enfilade_play::playtest::Translation;
use enfilade_play::playtest::statistics::{Estimate, Shift};
use enfilade_play::setup::{BattleSetup, Title};
use enfilade_runtime::battle::Outline;

use super::batches::{self, BATCH, Ending, Results, runs_from};
use super::{Contest, Onlooker, default_runs};
use crate::diff::ranking::{Step, alternatives};
use crate::scenario::Scenario;
use crate::source::{Prepared, ScenarioSource};
use crate::work::{Diagnostics, Faces};

/// The most values that are measured in full.
const MEASURED: usize = 12;

/// With fewer battles than this, a searching player would not come to all of its studies.
const FEWEST_RUNS: u64 = 200;

/// One other value for a setting, and what it did.
pub struct Trial {
    pub setting: String,
    /// The value that it has in the rules, if that is known, and the one that was tried.
    pub own: Option<String>,
    pub value: String,
    pub is_assumed: bool,
    pub finding: Finding,
}

/// What came of a [`Trial`].
pub enum Finding {
    /// The rules will not have the value, for this reason.
    Refused(String),
    /// A battle cannot tell it from the setting's own.
    Unread,
    /// Others did more in the first few battles, or the work was stopped.
    Unmeasured,
    Measured(Effect),
}

/// The change in the chance of the side that it moves furthest. Its interval allows for all that were measured.
#[derive(Clone, Copy)]
pub struct Effect {
    pub side: usize,
    pub chance: f64,
    pub change: Estimate,
}

/// What other values of a scenario's settings do to its result.
pub struct Sensitivity {
    pub title: Title,
    pub setup: BattleSetup,
    pub outline: Outline,
    pub usual: Results,
    /// The battles by which values were picked, if there were too many to measure them all.
    pub screening_runs: Option<u64>,
    /// Those that were measured come first, with the clear effects before the rest, and the largest first.
    pub trials: Vec<Trial>,
    /// Settings with no other value that is worth guessing at, such as lists.
    pub untried: Vec<String>,
    pub was_stopped: bool,
    /// Of the scenario as it stands, if that is from history.
    pub translation: Option<Translation>,
}

struct Ranker<'a, O> {
    source: &'a ScenarioSource<'a>,
    prepared: Prepared<'a>,
    /// Whether the values were given, and so may be for any figure.
    are_given: bool,
    usual: &'a Scenario,
    contest: Contest<'a>,
    onlooker: &'a O,
}

/// Tries the `varied` values, each on its own. With none, it tries each setting a quarter either way. `usual` is the
/// scenario as it stands.
pub async fn rank_settings(
    (source, usual): (&ScenarioSource<'_>, &Scenario),
    varied: &[(String, String)],
    contest: Contest<'_>,
    onlooker: &impl Onlooker,
) -> Result<Sensitivity, Diagnostics> {
    let ranker = Ranker {
        source,
        prepared: source.prepare(&[])?,
        are_given: !varied.is_empty(),
        usual,
        contest,
        onlooker,
    };
    let (mut trials, untried) = ranker.plan(varied)?;
    let entrant = contest.entrant(usual)?;
    let (setup, outline, has_studies) =
        (entrant.setup.clone(), entrant.outline(), entrant.has_studies());
    let runs = contest.runs.unwrap_or_else(|| default_runs(&[entrant]).max(FEWEST_RUNS));

    let is_open = |trial: &&mut Trial| matches!(trial.finding, Finding::Unmeasured);
    let mut open = Vec::from_iter(trials.iter_mut().filter(is_open));
    let few = (runs / 8).max(BATCH).min(runs);
    let screening_runs = (open.len() > MEASURED).then_some(few);
    let count = |trials: usize| trials as u64 + 1;
    onlooker.expect(
        screening_runs.unwrap_or(0) * count(open.len()) + runs * count(open.len().min(MEASURED)),
    );
    if screening_runs.is_some() {
        let (_, effects) = ranker
            .measure(&mut open, runs_from(contest.seed, runs.div_ceil(BATCH), few), false)
            .await?;
        let sizes =
            effects.into_iter().map(|effect| effect.map_or(-1.0, |it| it.change.value.abs()));
        let mut sized = Vec::from_iter(sizes.zip(open).filter(|(size, _)| *size >= 0.0));
        sized.sort_by(|a, b| b.0.total_cmp(&a.0));
        open = sized.into_iter().take(MEASURED).map(|(_, trial)| trial).collect();
    }
    let (usual_results, effects) = ranker.measure(&mut open, 0..runs, has_studies).await?;
    for (trial, effect) in open.into_iter().zip(effects) {
        effect.into_iter().for_each(|effect| trial.finding = Finding::Measured(effect));
    }
    let rank = |trial: &Trial| match trial.finding {
        Finding::Measured(Effect { change, .. }) => {
            f64::from(change.is_clear()) + change.value.abs()
        }
        _ => -1.0,
    };
    trials.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    Ok(Sensitivity {
        title: usual.title.clone(),
        setup,
        outline,
        usual: usual_results,
        screening_runs,
        trials,
        untried,
        was_stopped: onlooker.has_had_enough(),
        translation: usual.translation.clone(),
    })
}

fn refusal(problem: &Diagnostics) -> Finding {
    Finding::Refused(
        problem.diagnostics.first().map(|first| first.message.clone()).unwrap_or_default(),
    )
}

impl<O: Onlooker> Ranker<'_, O> {
    fn scenario(&self, Trial { setting, value, .. }: &Trial) -> Result<Scenario, Diagnostics> {
        let change = vec![(setting.clone(), value.clone())];
        if self.are_given {
            return self.source.scenario(&change);
        }
        // The value that is tried stands beside the one that the setting has after every variant.
        self.source.scenario_overriding(&self.prepared, change)
    }

    /// An arrival has none to show, since most units are there from the start.
    fn own_figure(&self, name: &str) -> Option<String> {
        let (figure, compiled) = self.source.reading_of(name).ok()?;
        let own = compiled.roll(Faces::Seed(0)).value.ok()?;
        (figure != Figure::Arrival).then(|| own.written())
    }

    /// The trials, and the settings that have none.
    fn plan(&self, varied: &[(String, String)]) -> Result<(Vec<Trial>, Vec<String>), Diagnostics> {
        let Prepared { rules, inputs, .. } = &self.prepared;
        let digest = digest(rules, inputs);
        let given = varied.iter().map(|(name, text)| Ok((name, self.source.values(name, text)?)));
        let mut plan = given.collect::<Result<Vec<_>, Diagnostics>>()?;
        if varied.is_empty() {
            let offered = digest
                .settings
                .iter()
                .filter(|(name, _)| rules.declaration(name).is_ok_and(|it| !it.is_helper()));
            plan.extend(
                offered.map(|(name, setting)| (name, alternatives(&digest, setting, Step::Wide))),
            );
        }
        let untried = plan
            .iter()
            .filter(|(_, values)| values.is_empty())
            .map(|(name, _)| (*name).clone())
            .collect();
        let usual = self.usual.silent()?;
        let trials = plan
            .iter()
            .flat_map(|(name, values)| values.iter().map(move |value| (*name, value)))
            .map(|(name, value)| {
                let setting = digest.settings.get(name);
                let mut trial = Trial {
                    setting: name.clone(),
                    own: setting.map_or_else(
                        || self.own_figure(name),
                        |it| Some(it.value.as_ref()?.written()),
                    ),
                    value: value.clone(),
                    is_assumed: setting.is_some_and(|it| it.is_assumed),
                    finding: Finding::Unmeasured,
                };
                match self.scenario(&trial).and_then(|scenario| scenario.silent()) {
                    Ok(game) if game.is_same_as(&usual) => trial.finding = Finding::Unread,
                    Ok(_) => {}
                    Err(problem) => trial.finding = refusal(&problem),
                }
                trial
            });
        Ok((trials.collect(), untried))
    }

    /// There are no endings if the work has been stopped.
    async fn fight(
        &self,
        scenario: &Scenario,
        runs: Range<u64>,
    ) -> Result<Vec<Ending>, Diagnostics> {
        if self.onlooker.has_had_enough() {
            return Ok(Vec::new());
        }
        let all = [(self.contest.entrant(scenario)?, runs)];
        Ok(batches::fight(&all, self.onlooker).await?.unwrap_or_default().concat())
    }

    /// The usual results, and the effect of each trial that is fought. One whose battles meet a fault is refused.
    async fn measure(
        &self,
        trials: &mut [&mut Trial],
        runs: Range<u64>,
        by_studies: bool,
    ) -> Result<(Results, Vec<Option<Effect>>), Diagnostics> {
        let sides = self.usual.silent()?.outline.sides.len();
        let usual = self.fight(self.usual, runs.clone()).await?;
        let mut results = Results::new(sides);
        usual.iter().for_each(|&ending| results.add(ending));
        let comparisons = trials.len() * sides;
        let mut effects = vec![None; trials.len()];
        for (trial, found) in trials.iter_mut().zip(&mut effects) {
            if self.onlooker.has_had_enough() {
                break;
            }
            let endings = async { self.fight(&self.scenario(trial)?, runs.clone()).await }.await;
            let endings = endings.map_err(|problem| trial.finding = refusal(&problem));
            let Some(endings) = endings.ok().filter(|all| !all.is_empty()) else { continue };
            let effect = |side: usize| {
                let mut shift = Shift::default();
                for (before, after) in usual.iter().zip(&endings) {
                    shift.add(before.winner == Some(side), after.winner == Some(side), after.study);
                }
                let change = shift.estimate_among(results.battles, comparisons, by_studies);
                let wins = endings.iter().filter(|it| it.winner == Some(side)).count();
                Effect { side, chance: wins as f64 / endings.len() as f64, change }
            };
            let size =
                |effect: &Effect| f64::from(effect.change.is_clear()) + effect.change.value.abs();
            *found = (0..sides).rev().map(effect).max_by(|a, b| size(a).total_cmp(&size(b)));
        }
        Ok((results, effects))
    }
}
