//! The limits on comparisons.

/// Different results that a comparison gives a figure each. Amounts have their mean besides.
pub const COMPARED_OUTCOMES: usize = 60;
