//! What can be read from a pool whose faces are all known.

use enfilade_values::dice::Pool;
use enfilade_values::{Fallible, Heap, Range, RuntimeError, Type, Types, Word, limits};

/// An operation that reads a pool and rolls nothing. Each takes the pool first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoolOp {
    Sum,
    Size,
    Count,
    Keep,
    Drop,
    Highest,
    Lowest,
    DropHighest,
    DropLowest,
    LargestSet,
    LongestRun,
    Sorted,
    /// Takes two pools, and whether spare dice face the other side's lowest.
    PairOff,
}

impl PoolOp {
    pub fn apply(
        self,
        types: &Types,
        heap: &mut Heap,
        face: &Type,
        args: &[Word],
    ) -> Fallible<Word> {
        let mut pool = Pool::load(heap, args[0]);
        let size = pool.faces.len();
        heap.charge(size);
        match self {
            PoolOp::Sum => pool.sum(heap, face),
            PoolOp::Size => Ok(size as Word),
            PoolOp::Sorted => heap.list(&pool.faces),
            PoolOp::LargestSet => Ok(longest(&pool.faces, |a, b| a == b)),
            PoolOp::LongestRun => {
                pool.faces.dedup();
                Ok(longest(&pool.faces, |a, b| a + 1 == b))
            }
            PoolOp::Count | PoolOp::Keep | PoolOp::Drop => {
                let range = Range::load(heap, args[1]);
                pool.faces
                    .retain(|&x| range.contains(types, heap, face, x) != (self == PoolOp::Drop));
                match self {
                    PoolOp::Count => Ok(pool.faces.len() as Word),
                    _ => Pool::store(heap, pool.die, &pool.faces),
                }
            }
            PoolOp::Highest | PoolOp::Lowest | PoolOp::DropHighest | PoolOp::DropLowest => {
                Pool::store(heap, pool.die, &pool.faces[self.window(size, args[1])?])
            }
            PoolOp::PairOff => {
                let other = Pool::load(heap, args[1]);
                let pairs = PoolOp::pairs(size, other.faces.len(), args[2] != 0);
                let nth = |faces: &[Word], n: usize| faces[faces.len().saturating_sub(n + 1)];
                let mut wins_ties_losses = [0; 3];
                for n in 0..pairs {
                    let order =
                        types.compare(heap, face, nth(&pool.faces, n), nth(&other.faces, n));
                    wins_ties_losses[(1 - order as i8) as usize] += 1;
                }
                heap.store(&wins_ties_losses)
            }
        }
    }

    /// The places, lowest first, that `highest` or one of its kin keeps out of `size` dice.
    pub fn window(self, size: usize, amount: Word) -> Fallible<std::ops::Range<usize>> {
        let amount = amount_of_dice(amount, "keep or drop")?.min(size);
        Ok(match self {
            PoolOp::Highest => size - amount..size,
            PoolOp::Lowest => 0..amount,
            PoolOp::DropHighest => 0..size - amount,
            _ => amount..size,
        })
    }

    /// How many pairs two pools make.
    pub fn pairs(first: usize, second: usize, spare_dice_count: bool) -> usize {
        if spare_dice_count && first.min(second) > 0 {
            first.max(second)
        } else {
            first.min(second)
        }
    }
}

fn longest(faces: &[Word], linked: impl Fn(Word, Word) -> bool) -> Word {
    faces.chunk_by(|&a, &b| linked(a, b)).map(<[Word]>::len).max().unwrap_or(0) as Word
}

/// A number of dice that someone wants to `action`.
#[inline]
fn amount_of_dice(amount: Word, action: &str) -> Fallible<usize> {
    if amount < 0 {
        return Err(RuntimeError::new("negative-dice", format!("I cannot {action} {amount} dice"))
            .help("To stop at none, write `max(0, ...)` around the number."));
    }
    Ok(usize::try_from(amount).unwrap_or(usize::MAX))
}

#[inline]
pub fn dice_to_roll(amount: Word) -> Fallible<usize> {
    if (0..=limits::POOL_DICE as Word).contains(&amount) {
        return Ok(amount as usize);
    }
    amount_of_dice(amount, "roll")
        .and_then(|_| Err(RuntimeError::too_large("This pool", limits::POOL_DICE, "dice")))
}

/// The worst case is checked, and not the roll, so that a roll and the exact odds agree on it.
pub fn explosion_limit(dice: usize, limit: Word) -> Fallible<usize> {
    let limit = amount_of_dice(limit, "explode into")?;
    if dice.saturating_mul(limit.saturating_add(1)) > limits::EXPLODED_DICE {
        return Err(RuntimeError::too_large(
            "The pool that this could make",
            limits::EXPLODED_DICE,
            "dice",
        ));
    }
    Ok(limit)
}
