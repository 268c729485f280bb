//! The limits on saves, histories and playtests.

/// Bytes in a save. One is read whole, so a film given by mistake must not be.
pub const SAVE_BYTES: usize = 33_554_432;

/// Units and corners of terrain in all of one battle's maps. Past it, each map replaces the last.
pub const MAP_PARTS: usize = 500_000;

/// Battles of each scenario in one playtest.
pub const RUNS: u64 = 100_000_000;

/// Different values of one tally that are counted apart. Any more are counted together.
pub const TALLIED_VALUES: usize = 60;
