//! Battles that are fought by other copies of the program, where threads cannot share memory.
//!
//! The work of a playtest is `async` only so that it can wait for such helpers. With none, it never waits.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use enfilade_compiler::{Inputs, Sources};
use enfilade_play::player::{PlayerKind, Skill};
use enfilade_play::playtest::{Fought, Series};
use enfilade_play::setup::Seating;
use serde::{Deserialize, Serialize};

use super::{Detail, Entrant, Onlooker};
use crate::scenario::{Recipe, Scenario};
use crate::source::ScenarioSource;
use crate::work::Diagnostics;

/// Scenarios that a helper keeps, with their studies.
const KEPT: usize = 8;

/// What a helper must know to fight any run of one entrant. It has no `--set` and no tallies.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    recipe: Recipe,
    pub seed: u64,
    players: Vec<PlayerKind>,
    skills: Vec<u8>,
    tries_lower_skill: bool,
    detail: Detail,
}

/// What a helper sends back for one run. It has no battle if the rules met a fault.
#[derive(Serialize, Deserialize)]
pub struct Dispatch(Option<Fought>);

/// The way to some [`Helper`]s.
pub trait Helpers {
    /// Asks for some runs, and gives a ticket for them.
    fn send(&self, order: &Order, runs: Range<u64>) -> usize;

    /// The result of one run, once it has come.
    fn take(&self, ticket: usize, run: u64) -> Option<Dispatch>;
}

/// Some runs of one entrant that have been sent to helpers.
pub(super) struct Errand<'a> {
    helpers: &'a dyn Helpers,
    entrant: &'a Entrant<'a>,
    detail: Detail,
    ticket: usize,
}

impl<'a> Errand<'a> {
    pub fn send(
        helpers: &'a dyn Helpers,
        entrant: &'a Entrant<'a>,
        detail: Detail,
        runs: Range<u64>,
    ) -> Self {
        let order = Order {
            recipe: entrant.scenario.recipe.clone(),
            seed: entrant.setup.seed,
            players: entrant.setup.players.clone(),
            skills: entrant.setup.skills.iter().map(|skill| skill.level()).collect(),
            tries_lower_skill: entrant.tries_lower_skill,
            detail,
        };
        Self { helpers, entrant, detail, ticket: helpers.send(&order, runs) }
    }

    /// `None` if the `onlooker` has had enough before the run comes.
    pub async fn result(
        &self,
        run: u64,
        onlooker: &impl Onlooker,
    ) -> Result<Option<Fought>, Diagnostics> {
        let dispatch = poll_fn(|_| match self.helpers.take(self.ticket, run) {
            None if !onlooker.has_had_enough() => Poll::Pending,
            dispatch => Poll::Ready(dispatch),
        });
        match dispatch.await {
            // The same run meets the same fault here, where it can be told of in full.
            Some(Dispatch(None)) => {
                self.entrant.run(&self.entrant.series(), run, self.detail).map(Some)
            }
            dispatch => Ok(dispatch.and_then(|it| it.0)),
        }
    }
}

/// One copy of the program, fighting for another.
#[derive(Default)]
pub struct Helper {
    /// The latest first.
    kept: VecDeque<(Order, Scenario, [Series; 2])>,
}

impl Helper {
    /// The `sources` must be those of the playtest, and the same every time.
    pub fn fight(
        &mut self,
        sources: &dyn Sources,
        order: &Order,
        runs: Range<u64>,
        watch: impl Fn(&Entrant),
    ) -> Result<Vec<Dispatch>, Diagnostics> {
        let known = self.kept.iter().position(|(other, ..)| other.recipe == order.recipe);
        let (scenario, series) = match known.and_then(|at| self.kept.remove(at)) {
            Some((other, scenario, series)) => (scenario, (other == *order).then_some(series)),
            None => (made_by(&order.recipe, sources)?, None),
        };
        let mut entrant =
            Entrant::new(&scenario, order.seed, &Seating::default(), &Seating::default())?;
        entrant.setup.players.clone_from(&order.players);
        entrant.setup.skills = order.skills.iter().filter_map(|&it| Skill::new(it)).collect();
        entrant.tries_lower_skill = order.tries_lower_skill;
        watch(&entrant);
        let series = series.unwrap_or_else(|| entrant.series());
        let all = runs.map(|run| Dispatch(entrant.run(&series, run, order.detail).ok())).collect();
        self.kept.push_front((order.clone(), scenario, series));
        self.kept.truncate(KEPT);
        Ok(all)
    }
}

fn made_by(recipe: &Recipe, sources: &dyn Sources) -> Result<Scenario, Diagnostics> {
    let game = recipe.game.as_deref();
    let source = ScenarioSource::new(sources, &recipe.scenario, game, Inputs::default())?;
    if recipe.final_settings.is_empty() {
        return source.scenario(&recipe.varied);
    }
    source.scenario_overriding(&source.prepare(&[])?, recipe.final_settings.clone())
}

/// Does the `work` of a playtest whose onlooker has no helpers.
pub fn unhelped<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("a playtest waits only for helpers"),
    }
}
