//! The limits on comparisons and playtests.

/// Different results that a comparison gives a figure each. Amounts have their mean besides.
pub const COMPARED_OUTCOMES: usize = 60;

/// Values, or combinations of them, in one varied playtest.
pub const VARIED_BATTLES: usize = 100;

/// Times that a game is offered the troops of a battle from history, with those that it objects to moved or left out.
pub const DEPLOYMENTS: usize = 60;
