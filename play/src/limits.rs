//! The limits on saves, histories and playtests.

/// Bytes in a save. One is read whole, so a film given by mistake must not be.
pub const SAVE_BYTES: usize = 33_554_432;

/// Units and corners of terrain in all of one battle's maps. Past it, each map replaces the last.
pub const MAP_PARTS: usize = 500_000;

/// Battles of each scenario in one playtest.
pub const RUNS: u64 = 100_000_000;

/// Those that are fought if nobody says how many, and the work that decides it: about two minutes on two cores.
pub const DEFAULT_RUNS: std::ops::RangeInclusive<u64> = 100..=1_000;
pub const PLAYTEST_WORK: f32 = 5e10;
