//! One pool, dealt a face at a time: of the `n` dice that are left, `k` show this face, in a
//! binomial number of ways.

use std::ops::Range;

use enfilade_values::{Natural, Word};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Dealer;
use super::count::Count;
use super::undealt::{Group, Undealt};
use crate::exact::Solved;

/// Of the dice that the pool keeps: how many showed earlier faces, and how many show this one.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub before: usize,
    pub now: usize,
}

/// One way for the dice that are left to show a face.
pub struct Deal<C> {
    /// The stage that the pool is then at.
    pub next: usize,
    pub seen: Seen,
    pub ways: C,
}

/// A pass through the faces of a pool in order, with the ways for its dice to show each.
pub struct Walk<'a> {
    groups: &'a [Group],
    rolled: usize,
    /// The dice that are kept, counted from the end that the walk starts at.
    window: Range<usize>,
    /// For each group, the ways for a die to show a face that is still to come.
    later: Vec<Natural>,
    /// Each stage is the dice that are left in each group.
    stages: IndexSet<Vec<usize>, FxBuildHasher>,
}

impl<'a> Walk<'a> {
    pub fn new(pool: &'a Undealt, from_bottom: bool) -> Self {
        let (rolled, Range { start, end }) = (pool.rolled(), pool.window());
        Self {
            groups: &pool.groups,
            rolled,
            window: if from_bottom { start..end } else { rolled - end..rolled - start },
            later: pool.groups.iter().map(Group::ways).collect(),
            stages: [pool.groups.iter().map(|group| group.count).collect()].into_iter().collect(),
        }
    }

    fn kept(&self, left: &[usize]) -> usize {
        let dealt = self.rolled - left.iter().sum::<usize>();
        dealt.clamp(self.window.start, self.window.end) - self.window.start
    }

    /// Moves on to `face`, and gives the deals from each of the stages before it.
    pub fn step<C: Count>(&mut self, dealer: &mut Dealer, face: Word) -> Solved<Vec<Vec<Deal<C>>>> {
        let ways_here = |group: &Group| {
            let at = group.faces.binary_search_by_key(&face, |known| known.0);
            Natural::from(at.map_or(0, |at| group.faces[at].1))
        };
        let here: Vec<Natural> = self.groups.iter().map(ways_here).collect();
        self.later.iter_mut().zip(&here).for_each(|(later, here)| *later -= here);
        let mut all = Vec::new();
        let mut size = 0;
        let mut rest_falling = FxHashMap::<(usize, usize), C>::default();
        for left in std::mem::take(&mut self.stages) {
            let before = self.kept(&left);
            let mut deals = IndexMap::<usize, Deal<C>, FxBuildHasher>::default();
            for (mut after, mut ways) in self.showings::<C>(dealer, &here, left)? {
                let seen = Seen { before, now: self.kept(&after) - before };
                // Once every die that is kept has been seen, the rest may fall as they like.
                if before + seen.now == self.window.len() {
                    for (group, left) in after.iter_mut().enumerate().filter(|it| *it.1 > 0) {
                        let any = (rest_falling.entry((group, *left)))
                            .or_insert_with(|| C::power(&self.later[group], *left));
                        dealer.budget.spend(50 + ways.size() * any.size())?;
                        (ways, *left) = (ways.product(any), 0);
                    }
                }
                size += after.len() + ways.size() + 8;
                let next = self.stages.insert_full(after).0;
                let deal = deals.entry(next).or_insert(Deal { next, seen, ways: C::default() });
                deal.ways.add_product(&ways, &C::of(&Natural::ONE));
            }
            super::check_size(1, size)?;
            all.push(deals.into_values().collect());
        }
        Ok(all)
    }

    /// The dice that may be left in each group after this face, with the ways to leave them.
    fn showings<C: Count>(
        &self,
        dealer: &mut Dealer,
        here: &[Natural],
        left: Vec<usize>,
    ) -> Solved<Vec<(Vec<usize>, C)>> {
        let mut partial = vec![(left.clone(), C::of(&Natural::ONE))];
        for (group, &dice) in
            left.iter().enumerate().filter(|it| *it.1 > 0 && !here[it.0].is_zero())
        {
            let is_last_face = self.later[group].is_zero();
            let fewest = if is_last_face { dice } else { 0 };
            let outcomes = partial.len().saturating_mul(dice + 1 - fewest);
            super::check_size(outcomes, left.len() + dice / 8)?;
            dealer.budget.spend(outcomes * (150 + dice / 4 + 4 * left.len()))?;
            let ways = match is_last_face {
                true => vec![C::power(&here[group], dice)],
                false => C::choices(dice, &here[group]),
            };
            let showing = partial.iter().flat_map(|(left, so_far)| {
                (fewest..).zip(&ways).map(move |(count, ways)| {
                    let mut left = left.clone();
                    left[group] -= count;
                    (left, so_far.product(ways))
                })
            });
            partial = showing.collect();
        }
        Ok(partial)
    }
}
