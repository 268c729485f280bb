//! The odds of dice and pools, in whole numbers of ways, without listing the rolls.
//!
//! A pool stays undealt for as long as it can. An operation settles only as much of it as its
//! result depends on and, if the pool is read again later, hands back the pool as it is then known.

mod count;
mod deal;
mod fold;
mod sum;
mod undealt;
mod walk;

use enfilade_compiler::program::DiceOp;
use enfilade_stdlib::{PoolOp, dice_to_roll, explosion_limit};
use enfilade_values::dice::{Die, Pool};
use enfilade_values::number::common_multiple;
use enfilade_values::{Heap, MemoryGate, Natural, Range, Type, Types, Word};

use super::tally::total;
use super::weight::Weight;
use super::{Budget, Halt, Solved};
use crate::dice::{ChosenFaces, Throw, roll_again};
use crate::limits;
pub use deal::binomial;
pub use sum::power;
use undealt::{Group, Pending, Undealt};

/// Outcomes, with the relative number of ways that each comes about. One may be listed twice.
type Ways<T> = Vec<(T, Natural)>;

fn certainly<T>(outcome: T) -> Ways<T> {
    vec![(outcome, Natural::ONE)]
}

/// Works out the ways that a pool can fall, or that a reading of it can.
pub struct Dealer<'a> {
    pub types: &'a Types,
    pub heap: &'a mut Heap,
    pub face: Type,
    pub budget: &'a mut Budget,
    /// If not, a number of ways need be good only to the precision of floating point.
    pub is_exact: bool,
}

impl Dealer<'_> {
    /// Each outcome is the first operands as they are afterwards, if they are `kept`, and then the
    /// result.
    pub fn outcomes(
        &mut self,
        op: DiceOp,
        operands: &[Word],
        kept: [bool; 2],
        script: &mut ChosenFaces,
    ) -> Solved<Ways<Vec<Word>>> {
        let (count, die) = match op {
            DiceOp::One => (1, operands[0]),
            DiceOp::Roll | DiceOp::RollAndSum | DiceOp::RollAndCount => {
                (dice_to_roll(operands[0])?, operands[1])
            }
            DiceOp::Reroll | DiceOp::Explode if script.left() > 0 => {
                return self.scripted(op, operands, script);
            }
            _ => return self.of_pool(op, operands, kept),
        };
        let faces = Die::load(self.heap, die).faces;
        self.budget.spend(10 * faces.len())?;
        let mut groups: Vec<Group> = (0..count)
            .map_while(|_| script.next_face(faces))
            .map(|face| Group::showing(face, 1))
            .collect();
        groups.push(Group::fresh(faces, count - groups.len()));
        let pool = Undealt::new(die, groups);
        let results = match op {
            DiceOp::One => {
                pool.groups[0].faces.iter().map(|&(face, ways)| (face, ways.into())).collect()
            }
            DiceOp::RollAndSum => self.sum(&pool)?,
            DiceOp::RollAndCount => self.count(&pool, Range::between(operands[2], operands[3]))?,
            _ => certainly(self.store(pool)?),
        };
        Ok(results.into_iter().map(|(result, ways)| (vec![result], ways)).collect())
    }

    /// A reroll or explosion of a dealt pool, with its new faces taken from the script.
    fn scripted(
        &mut self,
        op: DiceOp,
        operands: &[Word],
        script: &mut ChosenFaces,
    ) -> Solved<Ways<Vec<Word>>> {
        let throw =
            Throw { types: self.types, face: &self.face, die: self.heap.get(operands[0])[0] };
        let faces = roll_again(self.heap, throw, op, operands, script, |_| {});
        let groups =
            faces.map_err(|_| Halt::ScriptEnded)?.into_iter().map(|face| Group::showing(face, 1));
        let pool = Undealt::new(throw.die, groups.collect());
        Ok(certainly(vec![self.store(pool)?]))
    }

    fn of_pool(
        &mut self,
        op: DiceOp,
        operands: &[Word],
        kept: [bool; 2],
    ) -> Solved<Ways<Vec<Word>>> {
        let pool = self.load(operands[0])?;
        if matches!(op, DiceOp::Reroll | DiceOp::Explode) {
            Pool::die_to_roll_again(self.heap, pool.die)?;
        }
        if op == DiceOp::Read(PoolOp::PairOff) {
            let other = self.load(operands[1])?;
            let [first, second] = [(pool, kept[0]), (other, kept[1])].map(|(pool, is_kept)| {
                if is_kept { self.deal(pool) } else { self.without_explosion(pool) }
            });
            let second = second?;
            return self.each(first?, |dealer, first| {
                dealer.each(second.clone(), |dealer, second| {
                    let results = dealer.pair_off(&first, &second, operands[2] != 0)?;
                    let pools = [dealer.store(first.clone())?, dealer.store(second)?];
                    Ok(results
                        .into_iter()
                        .map(|(result, ways)| (vec![pools[0], pools[1], result], ways))
                        .collect())
                })
            });
        }
        let known = match op {
            DiceOp::Deal => self.deal(pool)?,
            _ if kept[0] => self.deal_for(op, pool, operands)?,
            _ => certainly(pool),
        };
        self.each(known, |dealer, pool| {
            let before = if kept[0] { vec![dealer.store(pool.clone())?] } else { Vec::new() };
            let results = dealer.last_use(op, pool, operands)?;
            Ok(results
                .into_iter()
                .map(|(result, ways)| ([&before[..], &[result]].concat(), ways))
                .collect())
        })
    }

    /// The results of `op`, with no care for what else could be learnt about `pool`.
    fn last_use(&mut self, op: DiceOp, mut pool: Undealt, operands: &[Word]) -> Solved<Ways<Word>> {
        use PoolOp::*;
        let range = |dealer: &Self| Range::load(dealer.heap, operands[1]);
        let is_exploding = matches!(pool.pending, Pending::Explosion { .. });
        match op {
            DiceOp::Deal => Ok(certainly(self.store(pool)?)),
            DiceOp::Read(op) if pool.is_dealt() => {
                let operands = [&[self.store(pool)?], &operands[1..]].concat();
                Ok(certainly(op.apply(self.types, self.heap, &self.face, &operands)?))
            }
            DiceOp::Read(Sum) => self.sum(&pool),
            DiceOp::Read(Count) => self.count(&pool, range(self)),
            DiceOp::Read(Size) if is_exploding => self.add_up(&pool, &|_| 1),
            DiceOp::Read(Size) => Ok(certainly(pool.size() as Word)),
            DiceOp::Read(Sorted) => {
                let dealt = self.deal(pool)?;
                self.each(dealt, |dealer, pool| dealer.last_use(op, pool, operands))
            }
            DiceOp::Read(op @ (Highest | Lowest | DropHighest | DropLowest)) if !is_exploding => {
                let within = op.window(pool.size(), operands[1])?;
                let start = pool.window().start;
                pool.pending = Pending::Window(start + within.start..start + within.end);
                Ok(certainly(self.store(pool)?))
            }
            DiceOp::Read(LargestSet) if !is_exploding => self.largest_set(&pool),
            DiceOp::Read(LongestRun) if !is_exploding => self.longest_run(&pool),
            _ if pool.pending != Pending::Nothing => {
                let settled = self.settle(pool)?;
                self.each(settled, |dealer, pool| dealer.last_use(op, pool, operands))
            }
            DiceOp::Reroll => {
                let rerolled = self.reroll(pool, range(self))?;
                Ok(certainly(self.store(rerolled)?))
            }
            DiceOp::Explode => {
                pool.pending = Pending::Explosion {
                    on: operands[1],
                    limit: explosion_limit(pool.size(), operands[2])?,
                };
                Ok(certainly(self.store(pool)?))
            }
            _ => {
                let halves = self.split(&pool.groups, &self.is_in(range(self), &pool))?;
                self.each(halves, |dealer, [inside, outside]| {
                    Ok(certainly(dealer.store(Undealt::new(
                        pool.die,
                        if op == DiceOp::Read(Keep) { inside } else { outside },
                    ))?))
                })
            }
        }
    }

    /// A test for the faces of `pool`'s die that are in `range`.
    fn is_in(&self, range: Range, pool: &Undealt) -> impl Fn(Word) -> bool + use<> {
        let faces = Die::load(self.heap, pool.die).faces.iter().copied();
        let inside: rustc_hash::FxHashSet<Word> =
            faces.filter(|&face| range.contains(self.types, self.heap, &self.face, face)).collect();
        move |face| inside.contains(&face)
    }

    /// Follows each outcome with the outcomes that it leads to.
    fn each<T, U>(
        &mut self,
        ways: Ways<T>,
        mut then: impl FnMut(&mut Self, T) -> Solved<Ways<U>>,
    ) -> Solved<Ways<U>> {
        let mut branches = Vec::new();
        let mut outcomes = 0;
        for (outcome, ways) in ways {
            let further = then(self, outcome)?;
            let all = total(further.iter().map(|(_, ways)| ways));
            outcomes += further.len();
            check_size(outcomes, 12 + ways.words() + all.words())?;
            self.budget.spend(further.len() * (200 + ways.cost(&all)))?;
            branches.push((ways, all, further));
        }
        let common = common_multiple(branches.iter().map(|(_, all, _)| all));
        let scaled = branches.into_iter().flat_map(|(ways, all, further)| {
            let unit = ways * (&common / all);
            further.into_iter().map(move |(outcome, more)| (outcome, more * &unit))
        });
        Ok(scaled.collect())
    }
}

fn check_size(outcomes: usize, words_each: usize) -> Solved<()> {
    MemoryGate::hold(outcomes.saturating_mul(words_each));
    let fits =
        outcomes <= limits::STATES && outcomes.saturating_mul(words_each) <= limits::STATE_WORDS;
    if fits { Ok(()) } else { Err(Halt::TooLarge) }
}
