//! The limits on prompts, charts and listed differences.

/// Bytes in a line that a player types. More than a terminal can send, so it is not a player.
pub const ANSWER_BYTES: usize = 100_000;

/// Answers in a row that make no move. A program stuck in a loop would otherwise be asked for ever.
pub const IDLE_ANSWERS: usize = 200;

/// Lines in a menu, with its question, so that it fits on the smallest screen.
pub const MENU_LINES: usize = 20;

/// Charts drawn for one table of a comparison. The table itself is always whole.
pub const CHARTS: usize = 24;

/// Guesses, or other notes of one kind, that are named for a rule set under a chart. The rest are counted.
pub const FOOTNOTE_ITEMS: usize = 40;

/// Lines of a rule, before and after, that are matched up one by one. The work is quadratic.
pub const DIFFED_LINES: usize = 4_000;

/// Rows in the workbench's chart. Past it, neighbouring results share a row.
pub const CHART_ROWS: usize = 100;

/// Guesses that are named under one of the workbench's pictures. The rest are counted.
pub const GUESSES_NAMED: usize = 5;
