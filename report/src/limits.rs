//! The limits on playing, saving, playtesting and charting.

/// Bytes in a save. One is read whole, so a film given by mistake must not be.
pub const SAVE_BYTES: usize = 33_554_432;

/// Units and corners of terrain in all of one battle's maps. Past it, each map replaces the last.
pub const MAP_PARTS: usize = 500_000;

/// Bytes in a line that a player types. More than a terminal can send, so it is not a player.
pub const ANSWER_BYTES: usize = 100_000;

/// Answers in a row that make no move. A program stuck in a loop would otherwise be asked for ever.
pub const IDLE_ANSWERS: usize = 200;

/// Battles of each scenario in one playtest.
pub const RUNS: u64 = 100_000_000;

/// Different results that a comparison gives a figure each. Amounts have their mean besides.
pub const COMPARED_OUTCOMES: usize = 60;

/// Charts drawn for one table of a comparison. The table itself is always whole.
pub const CHARTS: usize = 24;

/// Lines of a rule, before and after, that are matched up one by one. The work is quadratic.
pub const DIFFED_LINES: usize = 4_000;

/// Rows in the workbench's chart. Past it, neighbouring results share a row.
pub const CHART_ROWS: usize = 100;
