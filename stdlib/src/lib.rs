//! The library, and the primitive operations behind it. Internal to Enfilade: nothing here is a
//! stable interface.
//!
//! [`library`] has the library's text and the table that binds it to Rust. The constant folder and
//! the interpreter both call [`Op::apply`], and so cannot disagree.

mod caches;
pub mod chart;
pub mod hex;
pub mod library;
mod memo;
mod nearby;
mod op;
pub mod plane;
pub mod secrecy;

pub use caches::Caches;
pub use library::LIBRARY;
pub use memo::{Memoized, UNKNOWN};
pub use nearby::{NearbyOp, Surface};
pub use op::{
    ListOp, Op, PoolOp, UnitOp, Whose, dice_to_roll, explosion_limit, how_many, no_such_item,
    push_item,
};

/// The items of a list that is being made, which as a rule are too few to need an allocation.
type Few = smallvec::SmallVec<[enfilade_values::Word; 32]>;
