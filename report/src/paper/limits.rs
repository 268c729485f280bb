//! The limits on sheets and rosters.

/// Casualty boxes for one unit. Nobody would tick more, so it gets a line to write on.
pub const CASUALTY_BOXES: usize = 60;

/// Choices of a table's other keys that are made into sticks. A table with more gets none.
pub const STICK_CASES: usize = 100;

/// Rows or cells of a table that go into one stick. A table with more gets none.
pub const STICK_BANDS: usize = 100;

/// The length of all the sticks together, which comes to some twenty pages.
pub const STICK_MILLIMETRES: usize = 50_000;

/// Variants whose changes one sheet lists. The rules are checked again for each, so only the latest are.
pub const LISTED_VARIANTS: usize = 10;
