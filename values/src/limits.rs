//! Limits on values. They may grow in a later release, and never shrink.

/// Dice in one pool: ten times the heaviest benchmark.
pub const POOL_DICE: usize = 10_000;

/// Dice that a pool could grow to if every die exploded as often as it may.
pub const EXPLODED_DICE: usize = 1_000_000;

/// Faces on one die.
pub const DIE_FACES: usize = 100_000;

/// Items in one list.
pub const LIST_ITEMS: usize = 100_000;

/// Bytes in one text.
pub const TEXT_BYTES: usize = 100_000;

/// Bits above or below the line of a fraction. The exact chance of winning a long firefight takes
/// about a tenth of this.
pub const NUMBER_BITS: usize = 131_072;

/// Words in the heap, at eight bytes each.
pub const HEAP_WORDS: usize = 24_000_000;

/// Parts of one value that is shown or checked. Lists share their items, so a small heap can hold
/// a value that is enormous when written out.
pub const VALUE_PARTS: usize = 1_000_000;

/// A limit on steps. A fuzzer writes endless loops all the time, so it is given far fewer.
#[allow(unexpected_cfgs, reason = "cargo-fuzz sets it")]
pub const fn budget(steps: u64) -> u64 {
    if cfg!(fuzzing) { steps / 1_000 } else { steps }
}
