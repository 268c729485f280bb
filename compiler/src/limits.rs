//! Limits on a program. They may grow in a later release, and never shrink.

/// Files in one program.
pub const FILES: usize = 200;

/// Bytes in all of them, with their spreadsheets.
pub const SOURCE_BYTES: usize = 16_777_216;

/// Members of one enum, record, measure or list of modifiers.
pub const MEMBERS: usize = 2_000;

/// Rows in one table.
pub const TABLE_ROWS: usize = 2_000;

/// Cells in one table. A large printed chart has a few hundred.
pub const TABLE_CELLS: usize = 20_000;

/// Combinations tried in the search for gaps in one table or `match`.
pub const COVERAGE_STEPS: usize = 50_000_000;

/// Expressions in one rule or table. Finding live variables can take time quadratic in this.
pub const RULE_SIZE: usize = 50_000;

/// Variables in sight at one point, with the items of any list being made there. The exact engine
/// keeps a record of them at each roll.
pub const VALUES_HELD: usize = 1_000;

/// Errors after which checking stops. Each may search every name for a near miss.
pub const ERRORS: usize = 1_000;

/// Parts of one type, written out in full, and how deep records may hold records.
pub const TYPE_PARTS: usize = 200;

/// Times that one measure may be multiplied by itself.
pub const MEASURE_POWER: i32 = 12;

/// Turns in one battle: a week of one-minute turns.
pub const TURNS: usize = 10_080;

/// Values in one sweep, and combinations of several.
pub const SWEEP_VALUES: usize = 10_000;

/// Work spent on the constants of one program, in the runtime's steps.
pub const CONSTANT_STEPS: u64 = 200_000_000;

/// Units in the order of battle, over all sides.
pub const UNITS: usize = 12_000;

/// Expressions that the order of battle and the map come to, with each unit's defaults and
/// requirements written out.
pub const SCENARIO_SIZE: usize = 1_500_000;
