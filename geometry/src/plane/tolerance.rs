//! How near is near enough, in micrometres.
//!
//! A move may end a `GRAZE` inside a neighbour, and each of the two may then drift across its
//! `LANE`. Together that is less than an `OVERLAP`, so rounding never jams one against the other.

/// Footprints with no more than this between them are in contact.
pub const CONTACT: i64 = 100;

/// Footprints overlap when one is deeper than this in the other. The table's edge allows the same.
pub const OVERLAP: f64 = 20.0;

/// A slide that would go deeper than this into something stops where it first touches.
pub const GRAZE: f64 = 5.0;

/// How far rounding can carry a footprint sideways, over any number of shifts in one direction.
pub const LANE: f64 = 6.0;

/// A point this near to a line is on it, since both may have come from rounded positions.
pub const ON_LINE: f64 = 2.0;

/// Two things with no thickness stop this far apart, since otherwise nothing would tell which side
/// each is on. They are still in contact.
pub const STAND_OFF: f64 = 40.0;

/// The sine below which two directions are the same. That of a millidegree is far larger.
pub const PARALLEL: f64 = 1e-9;
