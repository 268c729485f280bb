//! Goes through a pool one face at a time, keeping only what is being observed.
//!
//! Of the `n` dice that are left, `k` show this face, in a binomial number of ways. The state is
//! how many are left and the observation so far, which makes keeping the highest, sets, runs and
//! pairing off polynomial. This is the method of Icepool (Liu, AIIDE 2022).

use std::hash::Hash;

use enfilade_stdlib::dice::PoolOp;
use enfilade_stdlib::{Natural, Word};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::deal::binomial;
use super::undealt::{Group, Undealt};
use super::{Dealer, Ways};
use crate::exact::Solved;
use crate::exact::weight::Weight;

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// Of the dice that one pool keeps: how many showed earlier faces, and how many show this one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Seen {
    pub before: usize,
    pub now: usize,
}

/// The dice left in each group after one face, and what each pool showed of that face.
type Deal = (Vec<usize>, [Seen; 2]);

/// One group, part of the way through the faces.
struct Progress<'a> {
    pool: usize,
    group: &'a Group,
    /// The ways for a die to show this face, and to show one that is still to come.
    here: Natural,
    later: Natural,
    /// For each number of dice left, the ways for each number of them to show this face.
    ways: Map<usize, Vec<Natural>>,
}

impl Dealer<'_> {
    /// Folds `observe` over the faces of one or two pools, highest first. A single pool that keeps
    /// its lowest dice goes lowest first, to be done sooner.
    pub(super) fn fold<S: Clone + Hash + Eq>(
        &mut self,
        pools: &[&Undealt],
        start: S,
        observe: impl Fn(&S, Word, [Seen; 2]) -> S,
    ) -> Solved<Ways<S>> {
        let from_bottom =
            matches!(pools, [only] if only.window().start < only.rolled() - only.window().end);
        // Each pool's window, counted from the end that the fold starts at.
        let window = |pool: &&Undealt| {
            if from_bottom {
                pool.window()
            } else {
                pool.rolled() - pool.window().end..pool.rolled() - pool.window().start
            }
        };
        let windows: Vec<_> = pools.iter().map(|pool| (pool.rolled(), window(pool))).collect();
        let groups = pools
            .iter()
            .enumerate()
            .flat_map(|(pool, all)| all.groups.iter().map(move |group| (pool, group)));
        let mut groups: Vec<Progress> = groups
            .map(|(pool, group)| Progress {
                pool,
                group,
                here: Natural::ZERO,
                later: group.ways(),
                ways: Map::default(),
            })
            .collect();
        let mut states: Map<Vec<usize>, Map<S, Natural>> = Map::default();
        states
            .entry(groups.iter().map(|progress| progress.group.count).collect())
            .or_default()
            .insert(start, Natural::ONE);
        for face in self.faces_in_order(pools, from_bottom) {
            groups.iter_mut().for_each(|progress| progress.move_to(face));
            let mut next: Map<Vec<usize>, Map<S, Natural>> = Map::default();
            let mut size = 0;
            for (left, observations) in states {
                for ((left, seen), factor) in self.deals(&mut groups, &windows, &left)? {
                    let sample = observations.first().map_or(&factor, |first| first.1);
                    self.budget.spend(observations.len() * (80 + 2 * sample.cost(&factor)))?;
                    let words = sample.words() + factor.words() + 8;
                    let into = next.entry(left).or_default();
                    size -= into.len();
                    for (so_far, ways) in &observations {
                        *into.entry(observe(so_far, face, seen)).or_default() += ways * &factor;
                    }
                    size += into.len();
                    self.check_size(size, words)?;
                }
            }
            states = next;
        }
        Ok(states.into_values().flatten().collect())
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

    /// The ways that the dice `left` can show the current face: what is then left, and what is
    /// seen.
    fn deals(
        &mut self,
        groups: &mut [Progress],
        windows: &[(usize, std::ops::Range<usize>)],
        left: &[usize],
    ) -> Solved<Map<Deal, Natural>> {
        let mut partial: Ways<Vec<usize>> = vec![(left.to_vec(), Natural::ONE)];
        for (index, progress) in groups
            .iter_mut()
            .enumerate()
            .filter(|(index, progress)| left[*index] > 0 && !progress.here.is_zero())
        {
            let is_last_face = progress.later.is_zero();
            let fewest = if is_last_face { left[index] } else { 0 };
            let outcomes = partial.len().saturating_mul(left[index] + 1 - fewest);
            self.check_size(outcomes, left.len() + left[index] / 8)?;
            self.budget.spend(outcomes * (150 + left[index] / 4 + 4 * left.len()))?;
            let ways = progress.ways.entry(left[index]).or_insert_with(|| match is_last_face {
                true => vec![progress.here.pow(left[index])],
                false => binomial(left[index], &progress.here, &Natural::ONE),
            });
            let showing = partial.iter().flat_map(|(left, so_far)| {
                (fewest..).zip(ways.iter()).map(move |(count, ways)| {
                    let mut left = left.clone();
                    left[index] -= count;
                    (left, so_far * ways)
                })
            });
            partial = showing.collect();
        }
        let mut deals: Map<_, Natural> = Map::default();
        for (mut after, mut ways) in partial {
            let mut seen = [Seen::default(); 2];
            for (pool, (rolled, window)) in windows.iter().enumerate() {
                let own = || (0..groups.len()).filter(|&index| groups[index].pool == pool);
                let kept = |left: &[usize]| {
                    (rolled - own().map(|index| left[index]).sum::<usize>())
                        .clamp(window.start, window.end)
                        - window.start
                };
                seen[pool] = Seen { before: kept(left), now: kept(&after) - kept(left) };
                // Once every die that is kept has been seen, the rest may fall as they like.
                if kept(&after) == window.len() {
                    for index in own().filter(|&index| after[index] > 0).collect::<Vec<_>>() {
                        ways *= groups[index].later.pow(std::mem::take(&mut after[index]));
                        self.budget.spend(50 + ways.cost(&ways))?;
                    }
                }
            }
            *deals.entry((after, seen)).or_default() += ways;
        }
        Ok(deals)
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
        let results =
            self.fold(&[first, second], (0, 0), |&(wins, losses): &(usize, usize), _, seen| {
                let [a, b] = [0, 1].map(|pool| {
                    reach(pool, seen[pool].before)..reach(pool, seen[pool].before + seen[pool].now)
                });
                (
                    wins + a.end.saturating_sub(a.start.max(b.end)),
                    losses + b.end.saturating_sub(b.start.max(a.end)),
                )
            })?;
        let stored = results.into_iter().map(|((wins, losses), ways)| {
            Ok((
                self.heap
                    .store(&[wins, pairs - wins - losses, losses].map(|count| count as Word))?,
                ways,
            ))
        });
        stored.collect()
    }
}

impl Progress<'_> {
    fn move_to(&mut self, face: Word) {
        let at = self.group.faces.binary_search_by_key(&face, |known| known.0);
        self.here = at.map_or(0, |at| self.group.faces[at].1).into();
        self.later -= &self.here;
        self.ways.clear();
    }
}
