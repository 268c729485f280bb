//! Goes through one or two pools a face at a time, keeping only what is being observed.
//!
//! The state is how many dice are left and the observation so far, which makes keeping the highest,
//! sets, runs and pairing off polynomial. This is the method of Icepool (Liu, AIIDE 2022).

use std::hash::Hash;

use enfilade_stdlib::PoolOp;
use enfilade_values::arithmetic::BitTest;
use enfilade_values::{Natural, Word};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::count::{Count, FLOATING_BITS};
use super::undealt::{Group, Undealt};
use super::walk::{Deal, Seen, Walk};
use super::{Dealer, Ways};
use crate::exact::Solved;
use crate::exact::limbs::Accumulator;

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// What is observed of the faces, and how the ways to come to each observation are kept.
trait Observer {
    type Observation;
    type Table<C: Count>: Default;
    /// The steps that it takes to move on an observation whose ways are small, and the words that it takes to keep it.
    const STEPS: usize;
    const WORDS: usize;

    fn start(&self) -> Self::Observation;

    /// Moves each of `so_far` on by what is `seen` of `face`, and gives how much `table` grew.
    fn add<C: Count>(
        &self,
        table: &mut Self::Table<C>,
        so_far: &[(Self::Observation, C)],
        face: Word,
        seen: [Seen; 2],
        ways: &C,
    ) -> usize;

    fn list<C: Count>(table: Self::Table<C>) -> Vec<(Self::Observation, C)>;
}

/// Any observation at all: where it starts, and how it moves on.
struct Anything<S, F>(S, F);

impl<S: Clone + Hash + Eq, F: Fn(&S, Word, [Seen; 2]) -> S> Observer for Anything<S, F> {
    type Observation = S;
    type Table<C: Count> = Map<S, C>;
    const STEPS: usize = 80;
    const WORDS: usize = 8;

    fn start(&self) -> S {
        self.0.clone()
    }

    fn add<C: Count>(
        &self,
        table: &mut Map<S, C>,
        so_far: &[(S, C)],
        face: Word,
        seen: [Seen; 2],
        ways: &C,
    ) -> usize {
        let before = table.len();
        for (observation, earlier) in so_far {
            table.entry(self.1(observation, face, seen)).or_default().add_product(earlier, ways);
        }
        table.len() - before
    }

    fn list<C: Count>(table: Map<S, C>) -> Vec<(S, C)> {
        table.into_iter().collect()
    }
}

/// A small total, to which each face adds something. It is its own place in a table.
struct Total<F>(F);

impl<F: Fn(Word, [Seen; 2]) -> usize> Observer for Total<F> {
    type Observation = usize;
    type Table<C: Count> = Vec<C>;
    const STEPS: usize = 2;
    const WORDS: usize = 2;

    fn start(&self) -> usize {
        0
    }

    #[inline]
    fn add<C: Count>(
        &self,
        table: &mut Vec<C>,
        so_far: &[(usize, C)],
        face: Word,
        seen: [Seen; 2],
        ways: &C,
    ) -> usize {
        let before = table.len();
        let more = self.0(face, seen);
        let highest = so_far.last().map_or(0, |last| last.0);
        table.resize(before.max(highest + more + 1), C::default());
        so_far.iter().for_each(|(total, earlier)| table[total + more].add_product(earlier, ways));
        table.len() - before
    }

    fn list<C: Count>(table: Vec<C>) -> Vec<(usize, C)> {
        table.into_iter().enumerate().filter(|(_, ways)| !ways.is_nothing()).collect()
    }
}

/// The largest total that [`Dealer::fold_total`] should be used for.
pub const SMALL_TOTAL: usize = 4_096;

impl Dealer<'_> {
    /// Folds `observe` over the faces of one or two pools, highest first. A single pool that keeps
    /// its lowest dice goes lowest first, to be done sooner.
    pub(super) fn fold<S: Clone + Hash + Eq>(
        &mut self,
        pools: &[&Undealt],
        start: S,
        observe: impl Fn(&S, Word, [Seen; 2]) -> S,
    ) -> Solved<Ways<S>> {
        self.observe(pools, &Anything(start, observe))
    }

    /// The same, many times faster, where each face only adds to a total.
    pub(super) fn fold_total(
        &mut self,
        pools: &[&Undealt],
        score: impl Fn(Word, [Seen; 2]) -> usize,
    ) -> Solved<Ways<usize>> {
        self.observe(pools, &Total(score))
    }

    fn observe<O: Observer>(
        &mut self,
        pools: &[&Undealt],
        observer: &O,
    ) -> Solved<Ways<O::Observation>> {
        let groups = pools.iter().flat_map(|pool| &pool.groups);
        let bits = |group: &Group| group.ways().pow(group.count).bit_len();
        match groups.map(bits).sum::<usize>() {
            54..FLOATING_BITS if !self.is_exact => self.count_in::<f64, O>(pools, observer),
            ..128 => self.count_in::<u128, O>(pools, observer),
            _ => self.count_in::<Accumulator, O>(pools, observer),
        }
    }

    fn count_in<C: Count, O: Observer>(
        &mut self,
        pools: &[&Undealt],
        observer: &O,
    ) -> Solved<Ways<O::Observation>> {
        let from_bottom =
            matches!(pools, [only] if only.window().start < only.rolled() - only.window().end);
        let nothing = Undealt::new(pools[0].die, Vec::new());
        let mut walks =
            [pools[0], pools.get(1).unwrap_or(&&nothing)].map(|it| Walk::new(it, from_bottom));
        // The stage that each pool is at, and the observations that go with those.
        let mut states = vec![([0, 0], vec![(observer.start(), C::of(&Natural::ONE))])];
        for face in self.faces_in_order(pools, from_bottom) {
            let (first, second) =
                (walks[0].step::<C>(self, face)?, walks[1].step::<C>(self, face)?);
            let (mut next, mut size) = (Map::<[usize; 2], O::Table<C>>::default(), 0);
            // The face is paid for in advance, so that too large a problem is soon found out.
            let observations: usize = states.iter().map(|(_, so_far)| so_far.len()).sum();
            let cache_misses = if observations > 1 << 18 { 2 } else { 1 };
            for (stages, so_far) in &states {
                let first = &first[stages[0]];
                let second = &second[stages[1]];
                let [a, b] = [first, second].map(|deals| deals[deals.len() / 2].ways.size());
                let earlier = so_far[so_far.len() / 2].1.size();
                let each = if earlier == 0 { O::STEPS } else { 80 + 2 * earlier * (a + b) };
                let deal = 30 + so_far.len() * each * cache_misses;
                self.budget.spend(deal.saturating_mul(first.len() * second.len()))?;
            }
            for (stages, so_far) in states {
                let earlier = so_far[so_far.len() / 2].1.size();
                for (a, b) in pairs(&first[stages[0]], &second[stages[1]]) {
                    let ways = a.ways.product(&b.ways);

                    let table = next.entry([a.next, b.next]).or_default();
                    let grown = observer.add(table, &so_far, face, [a.seen, b.seen], &ways);
                    size += grown * (O::WORDS + earlier + ways.size());
                    self.budget.spend(grown)?;
                    super::check_size(1, size)?;
                }
            }
            states = next.into_iter().map(|(stages, table)| (stages, O::list(table))).collect();
        }
        let ends = states.into_iter().flat_map(|(_, observations)| observations);
        Ok(ends.map(|(observation, ways)| (observation, ways.whole())).collect())
    }

    fn faces_in_order(&mut self, pools: &[&Undealt], from_bottom: bool) -> Vec<Word> {
        let all = pools.iter().flat_map(|pool| &pool.groups).flat_map(|group| &group.faces);
        let mut faces: Vec<Word> = all.map(|face| face.0).collect();
        self.types.sort(self.heap, &self.face, &mut faces);
        faces.dedup();
        if !from_bottom {
            faces.reverse();
        }
        faces
    }

    pub(super) fn largest_set(&mut self, pool: &Undealt) -> Solved<Ways<Word>> {
        self.fold(&[pool], 0, |largest, _, seen| (seen[0].now as Word).max(*largest))
    }

    pub(super) fn longest_run(&mut self, pool: &Undealt) -> Solved<Ways<Word>> {
        let runs = self.fold(
            &[pool],
            (0, 0, 0),
            |&(longest, run, last): &(Word, Word, Word), face, seen| {
                if seen[0].now == 0 {
                    return (longest, 0, 0);
                }
                let run = if last.abs_diff(face) == 1 { run + 1 } else { 1 };
                (longest.max(run), run, face)
            },
        )?;
        Ok(runs.into_iter().map(|((longest, ..), ways)| (longest, ways)).collect())
    }

    pub(super) fn pair_off(
        &mut self,
        first: &Undealt,
        second: &Undealt,
        spare_dice_count: bool,
    ) -> Solved<Ways<Word>> {
        let sizes = [first.size(), second.size()];
        let pairs = PoolOp::pairs(sizes[0], sizes[1], spare_dice_count);
        // The pairs that a pool's first `dice` are in. Its last die is in all that are left over.
        let reach =
            |pool: usize, dice: usize| if dice == sizes[pool] { pairs } else { dice.min(pairs) };
        let score = |seen: [Seen; 2]| {
            let [a, b] = [0, 1].map(|pool| {
                reach(pool, seen[pool].before)..reach(pool, seen[pool].before + seen[pool].now)
            });
            (a.end.saturating_sub(a.start.max(b.end)), b.end.saturating_sub(b.start.max(a.end)))
        };
        // Wins and losses are the two digits of one total.
        let base = pairs + 1;
        let pools = [first, second];
        let total = |seen| score(seen).0 * base + score(seen).1;
        let results = match base * base <= SMALL_TOTAL {
            true => self.fold_total(&pools, |_, seen| total(seen))?,
            false => self.fold(&pools, 0, |so_far, _, seen| so_far + total(seen))?,
        };
        let stored = results.into_iter().map(|(total, ways)| {
            let wins = total / base;
            let losses = total % base;
            let counts = [wins, pairs - wins - losses, losses].map(|count| count as Word);
            Ok((self.heap.store(&counts)?, ways))
        });
        stored.collect()
    }
}

fn pairs<'a, C>(
    first: &'a [Deal<C>],
    second: &'a [Deal<C>],
) -> impl Iterator<Item = (&'a Deal<C>, &'a Deal<C>)> {
    first.iter().flat_map(move |a| second.iter().map(move |b| (a, b)))
}
