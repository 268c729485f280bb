//! Routes on a hex map, where the price of each step is known.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Grid, Hex};
use crate::limits::HAZARD_ROUTES;
use crate::{Error, Result};

/// What it takes to go from a hex to its neighbour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// In any unit that makes it whole.
    pub cost: i64,
    /// Whether the move ends there.
    pub stops: bool,
    /// The numbers of the hazards that it meets, on the hexside and in the hex.
    pub hazards: [Option<usize>; 2],
}

/// One way to a hex, as its last step and the way before that.
#[derive(Clone, Debug)]
struct Way {
    to: Hex,
    cost: i64,
    steps: usize,
    before: Option<usize>,
    has_stopped: bool,
    hazards: Vec<usize>,
    /// The way to the same hex that was kept before this one.
    rival: Option<usize>,
}

/// What the search knows of one hex.
#[derive(Default)]
struct Visits {
    last_kept: Option<usize>,
    /// The cost and the steps of the best way so far that meets no hazard and can go on. It outdoes any
    /// that is no better.
    best_free: Option<(i64, usize)>,
}

/// A route that is worth offering: no other to its hex is as cheap and meets no hazard that it avoids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub to: Hex,
    pub cost: i64,
    /// Each hex that is entered.
    pub path: Vec<Hex>,
}

/// What may be spent on a move.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub points: i64,
    /// Whether a first step may be taken, whatever it costs.
    pub one_step_at_least: bool,
}

impl Grid {
    /// Every such route from `start`: the cheapest first, then those with fewer steps, then by the number
    /// of the hex. `price` gives `None` for a step that is barred.
    pub fn routes(
        &self,
        start: Hex,
        allowance: Allowance,
        mut price: impl FnMut(Hex, Hex) -> Option<Step>,
    ) -> Result<Vec<Route>> {
        let hazards = Vec::new();
        let mut ways = vec![Way {
            to: start,
            cost: 0,
            steps: 0,
            before: None,
            has_stopped: false,
            hazards,
            rival: None,
        }];
        // Small keys make the queue much the quicker.
        let order = |way: &Way, at: usize| {
            let rest = [way.steps, way.to.number() as usize, way.hazards.len(), at];
            Reverse((way.cost, rest.into_iter().fold(0, |key, part| key << 32 | part as u128)))
        };
        let mut waiting = BinaryHeap::from([order(&ways[0], 0)]);
        let mut visits = FxHashMap::<i64, Visits>::default();
        visits.reserve(128);
        let (mut routes, mut detours) = (Vec::new(), 0);
        while let Some(Reverse((_, key))) = waiting.pop() {
            let at = key as u32 as usize;
            let last_kept = &mut visits.entry(ways[at].to.number()).or_default().last_kept;
            let rival = *last_kept;
            if is_outdone(&ways, rival, &ways[at].hazards, !ways[at].has_stopped) {
                continue;
            }
            // A dearer way that can go on is kept for that alone.
            if !is_outdone(&ways, rival, &ways[at].hazards, false) {
                routes.push(route(&ways, at));
                detours += usize::from(rival.is_some());
            }
            if detours > HAZARD_ROUTES {
                return Err(Error::too_large("This choice among hazards", HAZARD_ROUTES, "routes"));
            }
            ways[at].rival = rival;
            *last_kept = Some(at);
            let here = ways[at].clone();
            for to in self.neighbours(here.to).filter(|_| !here.has_stopped) {
                let Visits { last_kept, best_free } = visits.entry(to.number()).or_default();
                if is_outdone(&ways, *last_kept, &here.hazards, true) {
                    continue;
                }
                let Some(step) = price(here.to, to) else { continue };
                let cost = here.cost.saturating_add(step.cost);
                let is_spent = cost > allowance.points;
                if is_spent && !(allowance.one_step_at_least && here.steps == 0) {
                    continue;
                }
                let (steps, has_stopped) = (here.steps + 1, step.stops || is_spent);
                if best_free.is_some_and(|best| best <= (cost, steps)) {
                    continue;
                }
                let mut hazards = here.hazards.clone();
                hazards
                    .extend(step.hazards.iter().flatten().filter(|it| !here.hazards.contains(it)));
                if hazards.is_empty() && !has_stopped {
                    *best_free = Some((cost, steps));
                }
                let way =
                    Way { to, cost, steps, before: Some(at), has_stopped, hazards, rival: None };
                waiting.push(order(&way, ways.len()));
                ways.push(way);
            }
        }
        Ok(routes)
    }
}

/// Whether one of the ways that were kept to a hex, which are no dearer than any new one, meets no
/// other `hazards`, and can go on if that matters.
fn is_outdone(ways: &[Way], last: Option<usize>, hazards: &[usize], must_go_on: bool) -> bool {
    std::iter::successors(last, |&at| ways[at].rival).map(|at| &ways[at]).any(|kept| {
        !(must_go_on && kept.has_stopped) && kept.hazards.iter().all(|it| hazards.contains(it))
    })
}

fn route(ways: &[Way], end: usize) -> Route {
    let Way { to, cost, steps, .. } = ways[end];
    let back = std::iter::successors(Some(end), |&at| ways[at].before).take(steps);
    let mut path = Vec::from_iter(back.map(|at| ways[at].to));
    path.reverse();
    Route { to, cost, path }
}

/// The cost of the cheapest route from each hex to one goal. It is worked out from the goal, and only as
/// far as it has been asked.
#[derive(Clone, Debug)]
pub struct CostsTo {
    /// By [`Grid::cell`]. One is final once nothing cheaper is waiting.
    best: Vec<i64>,
    waiting: BinaryHeap<Reverse<(i64, Hex)>>,
}

impl CostsTo {
    pub fn new(grid: &Grid, goal: Hex) -> Result<Self> {
        let mut best = vec![i64::MAX; grid.cell(grid.last)? + 1];
        best[grid.cell(goal)?] = 0;
        Ok(Self { best, waiting: BinaryHeap::from([Reverse((0, goal))]) })
    }

    /// `price` must be the same at every call.
    pub fn cost_from(
        &mut self,
        grid: &Grid,
        start: Hex,
        mut price: impl FnMut(Hex, Hex) -> Option<i64>,
    ) -> Result<Option<i64>> {
        let wanted = grid.cell(start)?;
        while let Some(&Reverse((cost, to))) = self.waiting.peek()
            && cost < self.best[wanted]
        {
            self.waiting.pop();
            if cost > self.best[grid.cell(to)?] {
                continue;
            }
            for from in grid.neighbours(to) {
                let best = &mut self.best[grid.cell(from)?];
                if *best > cost
                    && let Some(total) = price(from, to).map(|step| cost.saturating_add(step))
                    && total < *best
                {
                    *best = total;
                    self.waiting.push(Reverse((total, from)));
                }
            }
        }
        Ok(Some(self.best[wanted]).filter(|&cost| cost < i64::MAX))
    }
}
