//! Where a Markov chain ends up.
//!
//! Nodes are eliminated one at a time, in topological order wherever there is one. A node's loop to
//! itself is simply dropped, since weights are relative; an edge back to an eliminated node is
//! replaced by that node's own edges. Nothing is ever subtracted, so floating point stays accurate
//! (Grassmann, Taksar and Heyman, 1985).

use std::collections::BTreeMap;

use enfilade_compiler::graph::components;
use enfilade_values::MemoryGate;
use rustc_hash::FxHashMap;

use super::tally::total;
use super::weight::Weight;
use super::{Budget, Halt, Solved};
use crate::limits;

/// Where a Markov chain can come to rest.
pub enum End {
    /// A node with no edges.
    At(usize),
    /// The chain goes round for ever.
    Never,
}

/// Weighted edges, each to a node by its place in the order of elimination.
type Edges<W> = Vec<(usize, W)>;

/// The weights that come back are those of `entries`, all scaled up alike if exactness needs it.
pub fn absorb<W: Weight, I: Iterator<Item = usize>>(
    nodes: usize,
    entries: Edges<W>,
    successors: impl Fn(usize) -> I,
    edges_of: impl Fn(usize) -> Edges<W>,
    budget: &mut Budget,
) -> Solved<Vec<(End, W)>> {
    budget.spend(100 * nodes)?;
    // Within a cycle, breadth-first order keeps the replaced edges few.
    let in_order = |group: &[usize]| {
        let mut group = group.to_vec();
        group.sort_unstable();
        group
    };
    let groups = components(nodes, &successors);
    let mut rank = vec![0; nodes];
    groups.iter().rev().flat_map(in_order).enumerate().for_each(|(place, node)| rank[node] = place);
    let mut masses = Masses::<W> { of: vec![None; nodes + 1], held: Vec::new() };
    entries.into_iter().for_each(|(node, weight)| masses.add(rank[node], &weight, &W::one()));
    let mut ends = Vec::new();
    for group in groups.iter().rev() {
        let mut eliminated = Eliminated { edges: FxHashMap::default(), words: 0 };
        for node in in_order(group) {
            let mut edges = edges_of(node);
            if edges.is_empty() {
                ends.push(node);
                continue;
            }
            edges.iter_mut().for_each(|edge| edge.0 = rank[edge.0]);
            let mut edges = eliminated.onward(rank[node], edges, budget)?;
            if edges.is_empty() {
                edges.push((nodes, W::one()));
            }
            let total = total(edges.iter().map(|edge| &edge.1));
            if total.has_underflowed() {
                return Err(Halt::Underflow);
            }
            masses.pass_on(rank[node], &edges, &total, budget)?;
            if group.len() > 1 {
                eliminated.keep(rank[node], edges, total)?;
            }
        }
    }
    let ends =
        ends.into_iter().map(|node| (End::At(node), rank[node])).chain([(End::Never, nodes)]);
    Ok(ends.filter_map(|(end, place)| Some((end, masses.take(place)?))).collect())
}

/// The weight that has arrived at each node that is not yet eliminated.
struct Masses<W: Weight> {
    of: Vec<Option<W::Sum>>,
    /// Every node that has any, and some that no longer do.
    held: Vec<usize>,
}

impl<W: Weight> Masses<W> {
    #[inline]
    fn add(&mut self, place: usize, weight: &W, times: &W) {
        let mass = self.of[place].get_or_insert_with(|| {
            self.held.push(place);
            W::Sum::default()
        });
        W::add_product(mass, weight, times);
    }

    fn take(&mut self, place: usize) -> Option<W> {
        self.of[place].take().as_ref().map(W::of_sum)
    }

    fn pass_on(
        &mut self,
        place: usize,
        edges: &Edges<W>,
        total: &W,
        budget: &mut Budget,
    ) -> Solved<()> {
        let Some(mut mass) = self.take(place) else { return Ok(()) };
        if let Some(factor) = mass.shortfall(total) {
            mass = mass.times(&factor);
            self.held.retain(|&other| self.of[other].is_some());
            let mut words = 0;
            for &other in &self.held {
                let Some(sum) = &mut self.of[other] else { continue };
                let size = W::scale_sum(sum, &factor);
                budget.spend(20 + size * (1 + factor.words()) + factor.words())?;
                words += size;
            }
            if words > limits::STATE_WORDS {
                return Err(Halt::TooLarge);
            }
        }
        let unit = mass.over(total);
        budget.spend((edges.len() + 4) * (15 + mass.cost(total)))?;
        edges.iter().for_each(|(target, weight)| self.add(*target, &unit, weight));
        Ok(())
    }
}

/// The onward edges, with their total, of the nodes of this cycle that are already eliminated.
struct Eliminated<W> {
    edges: FxHashMap<usize, (Edges<W>, W)>,
    words: usize,
}

impl<W: Weight> Eliminated<W> {
    fn keep(&mut self, place: usize, edges: Edges<W>, total: W) -> Solved<()> {
        self.words += edges.len() * (2 + total.words());
        MemoryGate::hold(self.words);
        self.edges.insert(place, (edges, total));
        if self.words > limits::STATE_WORDS { Err(Halt::TooLarge) } else { Ok(()) }
    }

    /// The edges of the node at `place`, rewritten to lead only to later nodes.
    fn onward(&self, place: usize, mut edges: Edges<W>, budget: &mut Budget) -> Solved<Edges<W>> {
        if edges.iter().all(|edge| edge.0 >= place) {
            edges.retain(|edge| edge.0 != place);
            return Ok(edges);
        }
        let mut edges: BTreeMap<usize, W> = edges.into_iter().collect();
        while let Some(first) = edges.first_entry().filter(|first| *first.key() < place) {
            let ((further, total), mut weight) = (&self.edges[first.key()], first.remove());
            budget
                .spend((edges.len() + further.len()) * weight.cost(total) + 30 * further.len())?;
            if let Some(factor) = weight.shortfall(total) {
                edges
                    .values_mut()
                    .chain([&mut weight])
                    .for_each(|weight| *weight = weight.times(&factor));
            }
            let unit = weight.over(total);
            for (target, weight) in further {
                edges.entry(*target).or_insert_with(W::zero).add(&unit.times(weight));
            }
        }
        edges.remove(&place);
        let (targets, mut weights): (Vec<usize>, Vec<W>) = edges.into_iter().unzip();
        budget.spend(weights.iter().map(|weight| 4 * weight.cost(weight)).sum())?;
        W::reduce(&mut weights);
        Ok(targets.into_iter().zip(weights).collect())
    }
}
