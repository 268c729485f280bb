//! Exact odds under best play.
//!
//! `explore` lists every position that any choices could lead to, and `strategy` finds the best choice at each. What is
//! left is a Markov chain, which gives the odds, and `chart` gathers the choices that it meets.

mod answers;
mod chart;
mod explore;
mod positions;
mod secrets;
mod strategy;
mod worth;

use std::collections::BTreeMap;

use enfilade_values::{Rational, Word};

use super::absorb::{End, absorb};
use super::tally::{Distribution, ENDLESS, RETURNED, Tally};
use super::weight::Weight;
use super::{Budget, Solved, Solver};
use crate::context::Context;
use crate::limits;
use crate::odds::BestPlay;
use positions::{Kind, Positions};
pub use worth::Valued;
use worth::Worth;

/// `highest` is the side that wants a high result.
pub(super) fn solve<W: Valued>(
    solver: &mut Solver<W>,
    context: &mut Context,
    highest: usize,
) -> Solved<(Distribution<W>, BestPlay)> {
    solver.budget = solver.budget.clone().raised_to(limits::BEST_STEPS);
    let positions = explore::explore(solver, context, highest)?;
    let worths = worths_of_ends::<W>(&positions, context);
    let strategy = strategy::find(&positions, worths, &mut solver.budget)?;
    let met = Met::by(positions.len(), |node| {
        positions.followed(node, &strategy.choices).iter().copied()
    });
    let distribution = met.distribution(&positions, &strategy.choices, &mut solver.budget)?;
    // A side's answer to one of the other's best choices need not be its answer to the rest.
    let met = Met::by(positions.len(), |node| {
        let (worths, is_a_roll) =
            (&strategy.worths, matches!(positions.kinds[node], Kind::Roll(_)));
        positions.targets_of(node).iter().copied().filter(move |&it| {
            is_a_roll || strategy::are_alike(&worths[it as usize], &worths[node])
        })
    });
    let best = chart::gather(solver, context, &positions, &strategy, &met.order, highest)?;
    Ok((distribution, best))
}

/// For each position that has a result, that result as a share of the way from the lowest to the highest. Play that
/// never ends is worth as little as the lowest, or as `false`.
fn worths_of_ends<W: Valued>(
    positions: &Positions<W>,
    context: &Context,
) -> Vec<(usize, W::Worth)> {
    let ty = &context.code.result;
    let amount =
        |word: Word| if ty.is_fraction() { context.heap.number(word) } else { word.into() };
    let ends = positions.rows.iter().enumerate().filter(|(_, row)| row[0] == RETURNED);
    let ends: Vec<(usize, Rational)> = ends.map(|(node, row)| (node, amount(row[1]))).collect();
    let amounts = || ends.iter().map(|(_, amount)| amount);
    let lowest = amounts().min().filter(|_| ty.is_numeric()).cloned().unwrap_or_default();
    let span = amounts().max().map(|highest| highest - &lowest).filter(|span| !span.is_zero());
    let span = span.unwrap_or(Rational::ONE);
    ends.iter().map(|(node, amount)| (*node, Worth::of((amount - &lowest) / &span))).collect()
}

/// The positions that best play can lead to, breadth first.
struct Met {
    order: Vec<u32>,
    /// For each of all the positions, its place in that order.
    places: Vec<u32>,
}

impl Met {
    fn by<T: Iterator<Item = u32>>(positions: usize, targets: impl Fn(usize) -> T) -> Self {
        const UNMET: u32 = u32::MAX;
        let mut met = Self { order: vec![0], places: vec![UNMET; positions] };
        met.places[0] = 0;
        let mut next = 0;
        while let Some(&node) = met.order.get(next) {
            for target in targets(node as usize) {
                if met.places[target as usize] == UNMET {
                    met.places[target as usize] = met.order.len() as u32;
                    met.order.push(target);
                }
            }
            next += 1;
        }
        met
    }

    fn distribution<W: Weight>(
        &self,
        positions: &Positions<W>,
        choices: &[u32],
        budget: &mut Budget,
    ) -> Solved<Distribution<W>> {
        let successors = |place: usize| {
            let targets = positions.followed(self.order[place] as usize, choices);
            targets.iter().map(|&target| self.places[target as usize] as usize)
        };
        let edges = |place: usize| {
            let Kind::Roll(weights) = positions.kinds[self.order[place] as usize] else {
                return successors(place).map(|target| (target, W::one())).collect();
            };
            let mut merged = BTreeMap::new();
            for (target, weight) in successors(place).zip(&positions.weights[weights as usize]) {
                merged.entry(target).or_insert_with(W::zero).add(weight);
            }
            merged.into_iter().collect()
        };
        let mut tally = Tally::default();
        for (end, weight) in
            absorb(self.order.len(), vec![(0, W::one())], successors, edges, budget)?
        {
            let row = match end {
                End::At(place) => positions.rows.get(self.order[place] as usize),
                End::Never => &[ENDLESS],
            };
            tally.add(row, weight, budget)?;
        }
        Ok(tally.finish())
    }
}
