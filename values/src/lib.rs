//! Words, types and the heap. Internal to Enfilade: nothing here is a stable interface.
//!
//! Every value is one untagged [`Word`], which only its [`Type`] explains. Whatever does not fit in
//! a word lives in the [`Heap`], once, so two values of a type are equal when their words are.

pub mod dice;
mod error;
mod fraction;
mod heap;
pub mod limits;
mod memory_gate;
pub mod number;
mod order;
mod range;
mod rows;
mod types;
mod unit;
mod value;
mod word;

pub use dashu::{Integer, Natural, Rational};
pub use error::{Fallible, RuntimeError};
pub use fraction::{Denominator, Fraction};
pub use heap::{Heap, check_list_length};
pub use memory_gate::MemoryGate;
pub use range::{Edge, Range};
pub use rows::{Rows, digest};
pub use types::{Case, Dimension, Enum, Field, Measure, Record, Type, Types, Unit};
pub use unit::UnitPart;
pub use value::{Value, in_words};
pub use word::{NONE, Word};

/// The parts of `dashu` that other crates need for its methods.
pub mod arithmetic {
    pub use dashu::base::{Abs, BitTest, Gcd, RemEuclid, Signed, UnsignedAbs};
    pub use dashu::integer::{DoubleWord as DoubleLimb, Word as Limb};
}
