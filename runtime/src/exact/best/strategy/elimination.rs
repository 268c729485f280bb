//! The worth of each position of a cycle while the choices stay as they are, by Gaussian elimination.
//!
//! As in `absorb`, a position's way back to itself is dropped and the rest are scaled up, so nothing is subtracted.

use std::collections::BTreeMap;

use enfilade_values::MemoryGate;

use super::{OUTSIDE, Search};
use crate::exact::best::positions::Kind;
use crate::exact::best::worth::{Valued, Worth};
use crate::exact::{Halt, Solved};
use crate::limits;

/// A position's worth in terms of those that are eliminated after it.
#[derive(Default)]
struct Equation<V> {
    /// The chance of leaving the cycle before coming to any of those, and what that adds to the worth.
    leaving: V,
    gain: V,
    /// The chance of coming first to each, by its rank.
    onward: Vec<(u32, V)>,
}

impl<W: Valued> Search<'_, W> {
    /// The positions of the cycle, each after as many of its targets as may be. Equations then stay short.
    fn depth_first(&self, group: &[usize]) -> Vec<usize> {
        let mut is_seen = vec![false; group.len()];
        let mut order = Vec::with_capacity(group.len());
        let mut path: Vec<(usize, &[u32])> = Vec::new();
        for &root in group {
            let mut next = Some(root);
            while let Some(node) = next {
                let seen = is_seen.get_mut(self.places[node] as usize);
                if seen.is_some_and(|seen| !std::mem::replace(seen, true)) {
                    path.push((node, self.positions.followed(node, &self.choices)));
                }
                while let Some((finished, _)) = path.pop_if(|(_, targets)| targets.is_empty()) {
                    order.push(finished);
                }
                next = path
                    .last_mut()
                    .and_then(|(_, targets)| Some(*targets.split_off_first()? as usize));
            }
        }
        order
    }

    pub(super) fn evaluate(&mut self, group: &[usize]) -> Solved<()> {
        let order = self.depth_first(group);
        let mut ranks = vec![0; group.len()];
        order.iter().zip(0..).for_each(|(&node, rank)| ranks[self.places[node] as usize] = rank);
        let mut equations: Vec<Equation<W::Worth>> = Vec::with_capacity(order.len());
        let mut words = 0;
        for &node in &order {
            let equation = self.equation(node, &ranks, &equations)?;
            words += (equation.onward.len() + 3) * (3 + equation.gain.words());
            MemoryGate::hold(words);
            if words > limits::STATE_WORDS / 2 {
                return Err(Halt::TooLarge);
            }
            equations.push(equation);
        }
        for (&node, Equation { mut gain, onward, .. }) in order.iter().zip(equations).rev() {
            for (rank, chance) in &onward {
                gain.add(&chance.times(&self.worths[order[*rank as usize]]));
            }
            self.budget.spend(onward.len() * gain.cost())?;
            self.worths[node] = gain;
        }
        Ok(())
    }

    /// `earlier` has the equation of each position that comes before this one.
    fn equation(
        &mut self,
        node: usize,
        ranks: &[u32],
        earlier: &[Equation<W::Worth>],
    ) -> Solved<Equation<W::Worth>> {
        let own = earlier.len() as u32;
        let certain = [W::Worth::one()];
        let chances = match self.positions.kinds[node] {
            Kind::Roll(weights) => &self.chances[weights as usize][..],
            _ => &certain,
        };
        let mut found = Equation::<W::Worth>::default();
        let mut onward = BTreeMap::<u32, W::Worth>::new();
        for (&target, chance) in self.positions.followed(node, &self.choices).iter().zip(chances) {
            match self.places[target as usize] {
                OUTSIDE => {
                    found.leaving.add(chance);
                    found.gain.add(&chance.times(&self.worths[target as usize]));
                }
                place => onward.entry(ranks[place as usize]).or_default().add(chance),
            }
        }
        self.budget.spend((chances.len() + 5) * found.gain.cost())?;
        while let Some(first) = onward.first_entry().filter(|first| *first.key() < own) {
            let (rank, chance) = first.remove_entry();
            let further = &earlier[rank as usize];
            found.leaving.add(&chance.times(&further.leaving));
            found.gain.add(&chance.times(&further.gain));
            for (rank, more) in &further.onward {
                onward.entry(*rank).or_default().add(&chance.times(more));
            }
            self.budget.spend((further.onward.len() + 2) * found.gain.cost().max(chance.cost()))?;
        }
        onward.remove(&own);
        let mut all = found.leaving.clone();
        onward.values().for_each(|chance| all.add(chance));
        if all == W::Worth::default() {
            // Play never gets away from here, which is as if it left with nothing.
            return Ok(Equation { leaving: W::Worth::one(), ..Equation::default() });
        }
        let onward = onward.into_iter().map(|(rank, chance)| (rank, chance.over(&all))).collect();
        Ok(Equation { leaving: found.leaving.over(&all), gain: found.gain.over(&all), onward })
    }
}
