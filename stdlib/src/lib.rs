//! Values and the primitive operations on them. Internal to Enfilade: nothing here is a stable
//! interface.
//!
//! Every value is one untagged [`Word`], which only its [`Type`] explains. Whatever does not fit in
//! a word lives in the [`Heap`], once, so two values of a type are equal when their words are. The
//! constant folder and the interpreter both call [`Op::apply`], and so cannot disagree.

pub mod dice;
mod fault;
mod heap;
pub mod hex;
pub mod limits;
mod measure;
mod memo;
mod nearby;
pub mod number;
mod op;
mod order;
pub mod plane;
mod range;
mod rows;
pub mod secrecy;
mod turns;
mod types;
mod value;

pub use dashu::{Integer, Natural, Rational};
pub use fault::{Fallible, Fault};
pub use heap::{Heap, NONE, Word};
pub use measure::{Dimension, Measure, Unit};
pub use memo::{Subject, UNKNOWN};
pub use nearby::{NearbyOp, Surface};
pub use op::{ListOp, Op, UnitOp, UnitPart, Whose, how_many, no_such_item};
pub use range::{Edge, Range};
pub use rows::Rows;
pub use turns::Turns;
pub use types::{Case, Enum, Field, Record, Type, Types};
pub use value::{Value, in_words};

/// The parts of `dashu` that other crates need for its methods.
pub mod arithmetic {
    pub use dashu::base::{Abs, BitTest, Gcd, Signed, UnsignedAbs};
}

/// The library's declarations, as file names and texts, in the order that the manual gives them.
pub const LIBRARY: [(&str, &str); 12] = [
    ("library/measures.rules", include_str!("../library/measures.rules")),
    ("library/numbers.rules", include_str!("../library/numbers.rules")),
    ("library/dice.rules", include_str!("../library/dice.rules")),
    ("library/odds.rules", include_str!("../library/odds.rules")),
    ("library/lists.rules", include_str!("../library/lists.rules")),
    ("library/texts.rules", include_str!("../library/texts.rules")),
    ("library/units.rules", include_str!("../library/units.rules")),
    ("library/plane.rules", include_str!("../library/plane.rules")),
    ("library/terrain.rules", include_str!("../library/terrain.rules")),
    ("library/moving.rules", include_str!("../library/moving.rules")),
    ("library/hexes.rules", include_str!("../library/hexes.rules")),
    ("library/battles.rules", include_str!("../library/battles.rules")),
];
