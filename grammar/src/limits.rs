//! Limits on the text of a file. They may grow in a later release, and never shrink.

/// Bytes in one file. The largest bundled game is a small fraction of this.
pub const FILE_BYTES: usize = 4_194_304;

/// Words and signs outside comments, in one file and in one set of rules. The largest bundled
/// game has 31,000, and each can take a kilobyte while it is checked.
pub const WORDS: usize = 400_000;

/// Declarations in one file that do not parse, after which it is taken to be something else.
pub const UNREADABLE_DECLARATIONS: usize = 1_000;

/// Brackets inside brackets. pest descends once for each.
pub const NESTING: usize = 100;

/// Operators and nested expressions above any one operand. Every later pass recurses this deep.
pub const EXPRESSION_DEPTH: usize = 1_000;

/// Characters in a number as written. Reading a number takes time quadratic in this.
pub const NUMBER_DIGITS: usize = 1_000;
