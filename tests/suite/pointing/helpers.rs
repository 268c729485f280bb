//! A playtest that other copies of the program fight, against one that this copy's threads do.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use enfilade_compiler::Inputs;
use enfilade_play::playtest::Playtest;
use enfilade_play::setup::Seating;
use enfilade_tasks::playtest::helpers::{Dispatch, Helper, Helpers, Order};
use enfilade_tasks::playtest::{Entrant, Onlooker, playtest, unhelped};
use enfilade_tasks::source::ScenarioSource;

use super::*;

/// Has a fresh helper fight each few runs at once, the last first.
struct Eager<'a>(&'a Own, Mutex<Vec<BTreeMap<u64, Dispatch>>>);

impl Helpers for Eager<'_> {
    fn send(&self, order: &Order, runs: Range<u64>) -> usize {
        let fought =
            runs.clone().step_by(7).collect::<Vec<_>>().into_iter().rev().flat_map(|first| {
                let few = first..runs.end.min(first + 7);
                let all = Helper::default().fight(self.0, order, few.clone(), |_| ());
                few.zip(all.map_err(reason).unwrap())
            });
        let mut errands = self.1.lock().unwrap();
        errands.push(fought.collect());
        errands.len() - 1
    }

    fn take(&self, ticket: usize, run: u64) -> Option<Dispatch> {
        self.1.lock().unwrap()[ticket].remove(&run)
    }
}

impl Onlooker for Eager<'_> {
    fn helpers(&self) -> Option<&dyn Helpers> {
        Some(self)
    }
}

#[test]
fn helpers_give_the_figures_that_threads_do() {
    let own = Own::of(&[("pickets", &example("pickets")), ("it", &example("mill_lane"))]);
    let source = ScenarioSource::new(&own, "it.rules", None, Inputs::default()).map_err(reason);
    let varied = [("musket_range".to_owned(), "9in".to_owned())];
    let scenario = source.unwrap().scenario(&varied).map_err(reason).unwrap();
    let entrant = Entrant::new(&scenario, 5, &Seating::default(), &Seating::default());
    let entrants = [entrant.map_err(reason).unwrap()];
    let figures = |fought: Result<Playtest, Diagnostics>| {
        let tally = fought.map_err(reason).unwrap().tallies.remove(0);
        let wins = Vec::from_iter(tally.wins.iter().map(|it| it.times));
        (wins, tally.lengths, tally.first_seeds)
    };
    let helpers = Eager(&own, Mutex::default());
    let helped = figures(unhelped(playtest(&entrants, 20, &helpers)));
    assert_eq!(helped, figures(unhelped(playtest(&entrants, 20, &()))));
    assert_eq!(helped.1.values().sum::<u64>(), 20);
    assert!(!helpers.1.lock().unwrap().is_empty());
}
