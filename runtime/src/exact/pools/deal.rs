//! Settling a pool, in part or in whole.

use std::hash::Hash;

use enfilade_compiler::program::DiceOp;
use enfilade_stdlib::PoolOp;
use enfilade_values::dice::Die;
use enfilade_values::{Natural, Range, Word};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::undealt::{Group, Pending, Undealt, tidy};
use super::{Dealer, Ways, certainly};
use crate::exact::weight::Weight;
use crate::exact::{Halt, Solved};

/// For `k` from 0 to `n`, the ways for `k` of `n` dice to fall in one of `hit` ways, and the rest
/// in one of `miss`.
pub fn binomial(n: usize, hit: &Natural, miss: &Natural) -> Vec<Natural> {
    let mut ways = vec![miss.pow(n)];
    for k in 0..n {
        ways.push(&ways[k] * hit * (n - k) / (miss * (k + 1)));
    }
    ways
}

fn merged<T: Hash + Eq>(ways: Ways<T>) -> Ways<T> {
    let mut merged = IndexMap::<T, Natural, FxBuildHasher>::default();
    ways.into_iter().for_each(|(outcome, ways)| *merged.entry(outcome).or_default() += ways);
    merged.into_iter().collect()
}

impl Dealer<'_> {
    /// The ways that the dice can fall into those that pass `test` and those that do not.
    pub(super) fn split(
        &mut self,
        groups: &[Group],
        test: &impl Fn(Word) -> bool,
    ) -> Solved<Ways<[Vec<Group>; 2]>> {
        let mut halves = certainly([Vec::new(), Vec::new()]);
        for group in groups {
            let (inside, outside): (Vec<_>, Vec<_>) =
                group.faces.iter().partition(|face| test(face.0));
            let [inside, outside] =
                [inside, outside].map(|faces| Group { faces, count: group.count });
            let counts: Ways<usize> = match (inside.faces.is_empty(), outside.faces.is_empty()) {
                (true, _) => certainly(0),
                (_, true) => certainly(group.count),
                _ => {
                    let words = group.count * group.ways().words().max(4) / 16
                        + 2 * group.faces.len()
                        + 12 * groups.len();
                    super::check_size(halves.len().saturating_mul(group.count + 1), words)?;
                    (0..).zip(binomial(group.count, &inside.ways(), &outside.ways())).collect()
                }
            };
            let mut next = Vec::new();
            for ((so_far, ways), (count, more)) in
                halves.iter().flat_map(|half| counts.iter().map(move |count| (half, count)))
            {
                self.budget.spend(100 * groups.len() + group.faces.len() + ways.cost(more))?;
                let mut parts: [Vec<Group>; 2] = so_far.clone();
                parts[0].extend((*count > 0).then(|| Group { count: *count, ..inside.clone() }));
                parts[1].extend(
                    (*count < group.count)
                        .then(|| Group { count: group.count - count, ..outside.clone() }),
                );
                next.push((parts, ways * more));
            }
            halves = next;
        }
        Ok(halves)
    }

    /// Settles every face.
    pub(super) fn deal(&mut self, pool: Undealt) -> Solved<Ways<Undealt>> {
        let pools = self.without_explosion(pool)?;
        self.each(pools, |dealer, pool| {
            if pool.is_dealt() {
                return Ok(certainly(pool));
            }
            if pool.pending == Pending::Nothing {
                super::check_size(
                    pool.groups.iter().map(rolls_of).fold(1, usize::saturating_mul),
                    pool.size() / 2 + 8,
                )?;
            }
            let hands =
                dealer.fold(&[&pool], Vec::new(), |hand: &Vec<(Word, usize)>, face, seen| {
                    hand.iter()
                        .copied()
                        .chain((seen[0].now > 0).then_some((face, seen[0].now)))
                        .collect()
                })?;
            let groups = |hand: Vec<(Word, usize)>| {
                hand.into_iter().map(|(face, count)| Group::showing(face, count)).collect()
            };
            Ok(hands
                .into_iter()
                .map(|(hand, ways)| (Undealt::new(pool.die, groups(hand)), ways))
                .collect())
        })
    }

    /// Settles as little as will make the result of `op` certain, and anything that it shares.
    pub(super) fn deal_for(
        &mut self,
        op: DiceOp,
        pool: Undealt,
        operands: &[Word],
    ) -> Solved<Ways<Undealt>> {
        use PoolOp::*;
        let DiceOp::Read(op @ (Size | Count | Keep | Drop | Highest | Lowest)) = op else {
            return self.deal(pool);
        };
        let pools = if op == Size { self.without_explosion(pool)? } else { self.settle(pool)? };
        self.each(pools, |dealer, pool| match op {
            Size => Ok(certainly(pool)),
            Highest | Lowest => {
                let wanted = op.window(pool.size(), operands[1])?.len();
                dealer.deal_one_end(pool, wanted, op == Highest)
            }
            _ => {
                let halves = dealer.split(
                    &pool.groups,
                    &dealer.is_in(Range::load(dealer.heap, operands[1]), &pool),
                )?;
                dealer.each(halves, |dealer, [inside, outside]| {
                    let (shared, rest) =
                        if op == Drop { (outside, inside) } else { (inside, outside) };
                    let shared = Undealt::new(pool.die, shared);
                    let dealt =
                        if op == Count { certainly(shared) } else { dealer.deal(shared)? };
                    Ok(dealt
                        .into_iter()
                        .map(|(part, ways)| {
                            (Undealt::new(pool.die, [part.groups, rest.clone()].concat()), ways)
                        })
                        .collect())
                })
            }
        })
    }

    /// Settles faces from one end of the die until `wanted` dice are known.
    fn deal_one_end(
        &mut self,
        pool: Undealt,
        wanted: usize,
        from_top: bool,
    ) -> Solved<Ways<Undealt>> {
        let mut faces = Die::load(self.heap, pool.die).faces.to_vec();
        faces.dedup();
        if from_top {
            faces.reverse();
        }
        let mut pools = certainly((pool, 0));
        for face in faces {
            pools = self.each(pools, |dealer, (pool, known)| {
                if known >= wanted {
                    return Ok(certainly((pool, known)));
                }
                let halves = dealer.split(&pool.groups, &|other| other == face)?.into_iter();
                let known = |showing: &[Group]| {
                    known + showing.iter().map(|group| group.count).sum::<usize>()
                };
                Ok(halves
                    .map(|(parts, ways)| {
                        ((Undealt::new(pool.die, parts.concat()), known(&parts[0])), ways)
                    })
                    .collect())
            })?;
        }
        Ok(pools.into_iter().map(|((pool, _), ways)| (pool, ways)).collect())
    }

    /// Carries out whatever is pending.
    pub(super) fn settle(&mut self, pool: Undealt) -> Solved<Ways<Undealt>> {
        if matches!(pool.pending, Pending::Window(_)) {
            self.deal(pool)
        } else {
            self.without_explosion(pool)
        }
    }

    /// Carries out a pending explosion, a round at a time.
    pub(super) fn without_explosion(&mut self, pool: Undealt) -> Solved<Ways<Undealt>> {
        let Pending::Explosion { on, limit } = pool.pending else { return Ok(certainly(pool)) };
        let explodes = self.is_in(Range::load(self.heap, on), &pool);
        let die = Group::fresh(Die::load(self.heap, pool.die).faces, 0);
        // The dice that have had their chance to explode, and those that have not.
        let mut rounds = certainly((Vec::new(), pool.groups));
        for _ in 0..limit {
            if rounds.iter().all(|((_, fresh), _)| fresh.is_empty()) {
                break;
            }
            rounds = merged(self.each(rounds, |dealer, (old, fresh)| {
                let halves =
                    dealer.split(&fresh, &explodes)?.into_iter().map(|([hits, misses], ways)| {
                        let again = Group {
                            count: hits.iter().map(|group| group.count).sum(),
                            ..die.clone()
                        };
                        ((tidy([old.clone(), hits, misses].concat()), tidy(vec![again])), ways)
                    });
                dealer.budget.spend(halves.len() * 1_000)?;
                Ok(halves.collect())
            })?);
        }
        Ok(merged(
            rounds
                .into_iter()
                .map(|((old, fresh), ways)| (Undealt::new(pool.die, [old, fresh].concat()), ways))
                .collect(),
        ))
    }

    /// Each die is still independent after a reroll, so only its ways change.
    pub(super) fn reroll(&mut self, pool: Undealt, range: Range) -> Solved<Undealt> {
        let is_rerolled = self.is_in(range, &pool);
        let die = Die::load(self.heap, pool.die).faces;
        self.budget.spend(40 * die.len() * pool.groups.len())?;
        let sides = die.len() as u64;
        let fresh = Group::fresh(die, 0);
        let rerolled = |group: &Group| {
            let again = group
                .faces
                .iter()
                .filter(|face| is_rerolled(face.0))
                .try_fold(0u64, |sum, face| sum.checked_add(face.1))?;
            let mut faces = Vec::new();
            for &(face, on_die) in &fresh.faces {
                let at = group
                    .faces
                    .binary_search_by_key(&face, |known| known.0)
                    .ok()
                    .filter(|_| !is_rerolled(face));
                let ways = at
                    .map_or(0, |at| group.faces[at].1)
                    .checked_mul(sides)?
                    .checked_add(again.checked_mul(on_die)?)?;
                faces.extend((ways > 0).then_some((face, ways)));
            }
            Some(Group { faces, count: group.count })
        };
        Ok(Undealt::new(
            pool.die,
            pool.groups.iter().map(rerolled).collect::<Option<_>>().ok_or(Halt::TooLarge)?,
        ))
    }
}

/// How many different sets of faces a group can show.
fn rolls_of(group: &Group) -> usize {
    let few = group.count.min(group.faces.len() - 1);
    let many = group.count.max(group.faces.len() - 1);
    (1..=few)
        .try_fold(1usize, |rolls, k| Some(rolls.checked_mul(many + k)? / k))
        .unwrap_or(usize::MAX)
}
