//! An open loop as a Markov chain: its states at the head, and the ways from each to the next.

use std::ops::Range;

use enfilade_values::{MemoryGate, Rows, Word};

use super::absorb::{End, absorb};
use super::flow::Frontier;
use super::tally::{CUT, ENDLESS, Tally, total};
use super::weight::Weight;
use super::{Budget, Halt, Solved, Solver};
use crate::code::{Address, Site};
use crate::context::Context;
use crate::limits;

/// No test can tell an endless set of states from a large one. A loop with fewer states than this
/// is always solved whole, however unlikely some of them are.
pub const PATIENCE: usize = 20_000;

/// Past its patience, a loop is cut off once this many times more has been explored than matters.
const MARGIN: usize = 8;

/// While this much of the chance is left, every node that has been found will have to be explored.
const FAR_FROM_A_CUT: f64 = 0.5;

/// Nodes are numbered as they are found, breadth first, and include the states that leave the loop.
struct Chain<W> {
    head: Word,
    nodes: Rows,
    entries: Vec<(usize, W)>,
    targets: Vec<u32>,
    weights: Vec<W>,
    weight_words: usize,
    /// Where the edges of each explored node end.
    ends: Vec<usize>,
}

impl<W: Weight> Chain<W> {
    fn edges(&self, node: usize) -> Range<usize> {
        if node == 0 { 0..self.ends[0] } else { self.ends[node - 1]..self.ends[node] }
    }

    fn is_inside(&self, node: usize) -> bool {
        self.nodes.get(node)[0] == self.head
    }

    /// Where the entries end up if only the first `explored` nodes are followed. `weigh` is given
    /// each weight with the total of its set.
    fn solve<V: Weight>(
        &self,
        explored: usize,
        weigh: impl Fn(&W, &W) -> V,
        budget: &mut Budget,
    ) -> Solved<Vec<(End, V)>> {
        let edges = |node: usize| if node < explored { self.edges(node) } else { 0..0 };
        let weighed = |node: usize| {
            let targets = &self.targets[edges(node)];
            let weights = &self.weights[edges(node)];
            let total = total(weights);
            targets
                .iter()
                .zip(weights)
                .map(|(&target, weight)| (target as usize, weigh(weight, &total)))
                .collect()
        };
        let all = total(self.entries.iter().map(|(_, weight)| weight));
        let entries: Vec<(usize, V)> =
            self.entries.iter().map(|(node, weight)| (*node, weigh(weight, &all))).collect();
        let followed = explored.checked_sub(1).map_or(0, |last| self.ends[last]);
        let nodes = self.targets[..followed]
            .iter()
            .max()
            .map_or(0, |&last| last as usize + 1)
            .max(entries.len())
            .max(explored);
        absorb(
            nodes,
            entries,
            |node| self.targets[edges(node)].iter().map(|&target| target as usize),
            weighed,
            budget,
        )
    }

    /// The chance of ever going beyond the first `explored` nodes while still in the loop.
    fn left_after(&self, explored: usize, budget: &mut Budget) -> Solved<f64> {
        let ends = self.solve(explored, W::share_of, budget)?;
        Ok(ends
            .iter()
            .filter(|(end, _)| matches!(*end, End::At(node) if self.is_inside(node)))
            .map(|end| end.1)
            .sum())
    }

    /// The fewest nodes, up to `enough`, that leave less than the cut.
    fn shortest_cut(&self, mut enough: usize, budget: &mut Budget) -> Solved<usize> {
        let mut too_few = 0;
        while enough - too_few > 1 + enough / 16 {
            let middle = (too_few + enough) / 2;
            *if self.left_after(middle, budget)? < limits::CUT {
                &mut enough
            } else {
                &mut too_few
            } = middle;
        }
        Ok(enough)
    }
}

impl<W: Weight> Solver<W> {
    /// Takes the states at the head of a loop to wherever they leave it.
    pub(super) fn solve_loop(
        &mut self,
        context: &mut Context,
        body: Range<Address>,
        site: &Site,
        states: &Tally<W>,
        frontier: &mut Frontier<W>,
    ) -> Solved<()> {
        let mut nodes = Rows::default();
        let entries =
            states.iter().map(|(row, weight)| (nodes.insert(row), weight.clone())).collect();
        let (targets, weights, ends) = (Vec::new(), Vec::new(), Vec::new());
        let mut chain = Chain {
            head: body.start.into(),
            nodes,
            entries,
            targets,
            weights,
            weight_words: 0,
            ends,
        };
        let ends = (self.explore(context, &mut chain, body, site, frontier)).and_then(|explored| {
            chain.solve(explored, |weight, _| weight.clone(), &mut self.budget)
        });
        if matches!(ends, Err(Halt::TooLarge)) {
            // One lap may have been only the last straw.
            self.blamed.take_if(|_| chain.ends.len() > 1);
            self.blame(context.code, site, chain.nodes.iter().filter(|row| row[0] == chain.head));
        }
        let ends = ends?;

        // The ends may have been scaled up on the way, and the rest of the frontier must be too.
        let (entered, ended) =
            (total(states.iter().map(|state| state.1)), total(ends.iter().map(|end| &end.1)));
        if ended.words() > 0 {
            let factor = ended.over(&entered);
            frontier.tallies().try_for_each(|tally| tally.scale(&factor, &mut self.budget))?;
        }
        for (end, weight) in ends {
            let row = match end {
                End::Never => &[ENDLESS],
                End::At(node) if chain.is_inside(node) => &[CUT],
                End::At(node) => chain.nodes.get(node),
            };
            frontier.tally_for(row, &mut self.spare).add(row, weight, &mut self.budget)?;
        }
        Ok(())
    }

    /// Finds the edges of one node after another. Gives how many nodes are to be followed.
    fn explore(
        &mut self,
        context: &mut Context,
        chain: &mut Chain<W>,
        body: Range<Address>,
        site: &Site,
        outer: &Frontier<W>,
    ) -> Solved<usize> {
        let is_open_ended = self.open_ended.contains(&body.start);
        let (mut next_look, margin) = if is_open_ended { (64, 1) } else { (self.patience, MARGIN) };
        let heap_at_start = context.heap.size();
        let spent_at_start = self.budget.spent;
        let enough = loop {
            let explored = chain.ends.len();
            if explored == chain.nodes.len() {
                return Ok(explored);
            }
            // States that hold long lists, or take long to follow, use up patience sooner.
            let effort = explored
                + (context.heap.size() - heap_at_start) / 100
                + ((self.budget.spent - spent_at_start) / 20_000) as usize;
            if effort >= next_look {
                next_look = 2 * effort;
                let left = chain.left_after(explored / margin, &mut self.budget)?;
                if left < limits::CUT {
                    break explored / margin;
                }
                let waiting =
                    (explored..chain.nodes.len()).filter(|&node| chain.is_inside(node)).count();
                let each = (self.budget.spent - spent_at_start) as f64 / explored.max(1) as f64;
                if left > FAR_FROM_A_CUT && self.budget.is_hopeless(each * waiting as f64) {
                    return Err(Halt::TooLarge);
                }
            }
            match self.explore_node(context, chain, &body, site, outer) {
                Err(halt) if halt.is_growth() || matches!(halt, Halt::TooLarge) => {
                    if !chain
                        .left_after(explored, &mut self.budget)
                        .is_ok_and(|left| left < limits::FORCED_CUT)
                    {
                        return Err(halt);
                    }
                    self.blamed = None;
                    break explored;
                }
                outcome => outcome?,
            }
        };
        self.open_ended.insert(body.start);
        chain.shortest_cut(enough, &mut self.budget)
    }

    fn explore_node(
        &mut self,
        context: &mut Context,
        chain: &mut Chain<W>,
        body: &Range<Address>,
        site: &Site,
        outer: &Frontier<W>,
    ) -> Solved<()> {
        let node = chain.ends.len();
        let words = chain.nodes.size() + chain.weight_words;
        MemoryGate::hold(words + chain.targets.len());
        if chain.nodes.len() > limits::STATES
            || chain.targets.len() > limits::TRANSITIONS
            || words > limits::STATE_WORDS
        {
            return Err(Halt::TooLarge);
        }
        if chain.is_inside(node) {
            self.load(site, chain.nodes.get(node));
            self.machine.next += 1;
            let frontier = Frontier::new(outer.routine, body.start + 1..body.end, &mut self.spare);
            let lap = self.follow(context, frontier)?.finish();
            self.budget.spend(1_000 + 40 * lap.tally.words())?;
            for (row, weight) in lap.iter() {
                chain.targets.push(chain.nodes.insert(row) as u32);
                chain.weight_words += weight.words();
                chain.weights.push(weight.clone());
            }
            lap.tally.recycle(&mut self.spare);
        }
        chain.ends.push(chain.targets.len());
        Ok(())
    }
}
