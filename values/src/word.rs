//! The form that every value takes in the machine.

/// One value, of a type that the code knows and the word does not say.
pub type Word = i64;

/// `none`. No other value that can be optional is written this way.
pub const NONE: Word = Word::MIN;
