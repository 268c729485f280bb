//! The best choice at every position.
//!
//! Positions are settled from the ends backwards. Those that can lead round to one another are settled together, in
//! `cycle`.

mod cycle;
mod elimination;

use enfilade_compiler::graph::components;
use enfilade_values::MemoryGate;

use super::positions::{Kind, Positions};
use super::worth::{Valued, Worth};
use crate::exact::tally::total;
use crate::exact::{Budget, Halt, Solved};
use crate::limits;

/// For each position, its worth under best play and, if it is a choice, the place of the best answer.
pub struct Strategy<V> {
    pub worths: Vec<V>,
    pub choices: Vec<u32>,
    /// Whether each position can lead round to itself.
    pub is_in_a_cycle: Vec<bool>,
}

/// The mark of a position that is not in the cycle that is being settled.
const OUTSIDE: u32 = u32::MAX;

struct Search<'a, W: Valued> {
    positions: &'a Positions<W>,
    /// The weights of the positions, as chances.
    chances: Vec<Vec<W::Worth>>,
    worths: Vec<W::Worth>,
    choices: Vec<u32>,
    /// Whether best play can go on from each position to a result. Of answers that are worth the same, one that can is
    /// taken.
    can_end: Vec<bool>,
    /// Each position's place in its cycle.
    places: Vec<u32>,
    budget: &'a mut Budget,
}

/// `ends` has the worth of each position that is a result.
pub fn find<W: Valued>(
    positions: &Positions<W>,
    ends: Vec<(usize, W::Worth)>,
    budget: &mut Budget,
) -> Solved<Strategy<W::Worth>> {
    let count = positions.len();
    let chances = positions.weights.iter().map(|weights| {
        let all = total(weights);
        weights.iter().map(|weight| weight.chance(&all)).collect()
    });
    let mut search = Search {
        positions,
        chances: chances.collect(),
        worths: vec![W::Worth::default(); count],
        choices: vec![0; count],
        can_end: vec![false; count],
        places: vec![OUTSIDE; count],
        budget,
    };
    for (node, worth) in ends {
        search.worths[node] = worth;
        search.can_end[node] = true;
    }
    let mut is_in_a_cycle = vec![false; count];
    let mut words = 0;
    let targets = |node| positions.targets_of(node).iter().map(|&target| target as usize);
    for group in components(count, targets).iter() {
        match *group {
            [node] if targets(node).all(|target| target != node) => search.settle(node)?,
            _ => {
                group.iter().for_each(|&node| is_in_a_cycle[node] = true);
                search.settle_cycle(group)?;
            }
        }
        words += group.iter().map(|&node| search.worths[node].words()).sum::<usize>();
        MemoryGate::hold(words);
        if words > limits::STATE_WORDS / 2 {
            return Err(Halt::TooLarge);
        }
    }
    Ok(Strategy { worths: search.worths, choices: search.choices, is_in_a_cycle })
}

impl<W: Valued> Search<'_, W> {
    /// A position whose targets are all settled.
    fn settle(&mut self, node: usize) -> Solved<()> {
        let targets = self.positions.targets_of(node);
        self.worths[node] = match self.positions.kinds[node] {
            Kind::End => return Ok(()),
            Kind::Roll(weights) => {
                let mut sum = W::Worth::default();
                for (&target, chance) in targets.iter().zip(&self.chances[weights as usize]) {
                    sum.add(&chance.times(&self.worths[target as usize]));
                    self.budget.spend(sum.cost())?;
                }
                sum
            }
            Kind::Highest | Kind::Lowest => {
                self.improve(node)?;
                let best = &self.worths[targets[self.choices[node] as usize] as usize];
                let ends_as_well = |&target: &u32| {
                    self.can_end[target as usize] && are_alike(&self.worths[target as usize], best)
                };
                let ending = targets.iter().position(ends_as_well);
                self.choices[node] = ending.map_or(self.choices[node], |place| place as u32);
                best.clone()
            }
        };
        let followed = self.positions.followed(node, &self.choices);
        self.can_end[node] = followed.iter().any(|&target| self.can_end[target as usize]);
        Ok(())
    }

    /// Takes the best answer by the present worths, if that is better than the one that it has. Says whether it was.
    fn improve(&mut self, node: usize) -> Solved<bool> {
        let targets = self.positions.targets_of(node);
        let worth = |answer: u32| &self.worths[targets[answer as usize] as usize];
        let is_better = |one: u32, other: u32| match self.positions.kinds[node] {
            Kind::Highest => worth(one).exceeds(worth(other)),
            _ => worth(other).exceeds(worth(one)),
        };
        let answers = 0..targets.len() as u32;
        let best = answers
            .fold(self.choices[node], |best, it| if is_better(it, best) { it } else { best });
        self.budget.spend(targets.len() * worth(best).cost())?;
        Ok(std::mem::replace(&mut self.choices[node], best) != best)
    }
}

pub fn are_alike<V: Worth>(one: &V, other: &V) -> bool {
    !one.exceeds(other) && !other.exceeds(one)
}
