//! Limits on running. They count steps and states, never time, so a result does not depend on the
//! machine. They may grow in a later release, and never shrink.

use enfilade_values::limits::budget;

/// Steps in one roll, or in one turn of a battle: instructions, dice, and work on large values. A
/// second or so.
pub const STEPS: u64 = budget(400_000_000);

/// A turn gets those steps again for every so many units in the order of battle.
pub const UNITS_FOR_STEPS: usize = 200;

/// The steps for one turn of a battle whose order of battle has so many `units`, or for checking those.
pub fn steps_for_a_turn(units: usize) -> u64 {
    STEPS * units.div_ceil(UNITS_FOR_STEPS).max(1) as u64
}

/// Dice rolled and options taken in one battle.
pub const BATTLE_MOVES: usize = 1_000_000;

/// Parts of all the options of one decision that are read out as values. The rest have only their labels.
pub const OPTION_PARTS: usize = 1_000_000;

/// The account of one battle, with its workings.
pub const ACCOUNT_BYTES: usize = 33_554_432;

/// Rules calling rules.
pub const CALL_DEPTH: usize = 5_000;

/// Lines in the explanation of one roll. The rest are counted, and not shown.
pub const TRACE_LINES: usize = 10_000;

/// Steps spent on the values in those lines: about a million dice.
pub const TRACE_STEPS: u64 = 50_000_000;

/// Different states at one point of the rules, or in one loop.
pub const STATES: usize = 2_000_000;

/// Ways from one state of a loop to another.
pub const TRANSITIONS: usize = 12_000_000;

/// Words, at eight bytes each, in one set of states and their weights.
pub const STATE_WORDS: usize = 40_000_000;

/// Words in the formulas and the states of one order of solving a circuit. Past that, its bytecode is solved.
pub const CIRCUIT_WORDS: usize = 12_000_000;

/// Steps in solving one expression: a few seconds.
pub const SOLVING_STEPS: u64 = budget(3_000_000_000);

/// After this many of those, `odds` stops if it looks to need twice as many as are left. `chance` and `mean` never
/// guess, since a saved battle may rest on their answers.
pub const STEPS_BEFORE_GUESSING: u64 = budget(150_000_000);

/// An open-ended loop is cut off where less than this chance is left. It is well under the 1e-12
/// that is promised, so that a rule may run such a loop many times.
pub const CUT: f64 = 1e-15;

/// The most that may be left when the budget of states forces a cut.
pub const FORCED_CUT: f64 = 1e-12;

/// `chance` inside `chance`.
pub const ODDS_DEPTH: usize = 100;

/// Rolls in the sample that stands in for odds that are too large to solve, and the steps that it
/// may take. A heavy expression gets fewer rolls.
pub const FALLBACK_ROLLS: u64 = 100_000;
pub const FALLBACK_STEPS: u64 = 1_000_000_000;

/// Rolls in one sample.
pub const SAMPLE_ROLLS: u64 = 1_000_000_000;

/// Different results of one expression.
pub const OUTCOMES: usize = 250_000;

/// Parts of all those results together.
pub const OUTCOME_PARTS: usize = 1_500_000;

/// Positions in a problem of best play: each roll and each choice, with the state that it is made in.
pub const BEST_POSITIONS: usize = 4_000_000;

/// Ways from one of those positions to another.
pub const BEST_TRANSITIONS: usize = 24_000_000;

/// Answers that one decision allows, where several options may be taken in any order.
pub const BEST_ANSWERS: usize = 200_000;

/// Steps in solving for best play: about a minute.
pub const BEST_STEPS: u64 = budget(30_000_000_000);

/// Rows in the chart of one side's best choices at one decision.
pub const CHOICE_ROWS: usize = 10_000;
