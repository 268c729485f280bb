//! Bytecode, its interpreter, and exact odds. Internal to Enfilade: nothing here is a stable
//! interface.
//!
//! One step function, in `machine`, runs all code. It stops wherever chance comes in, and a driver
//! settles what happens: [`roll`] with a generator or given dice, [`solve`] with every outcome at
//! once, and [`battle`] with players. So a roll, a battle and the exact odds cannot disagree about a
//! rule.

mod asking;
pub mod battle;
mod code;
mod context;
pub mod dice;
mod error;
mod exact;
pub mod limits;
mod machine;
pub mod odds;
pub mod roll;
pub mod sample;
pub mod solve;
mod suspended;
pub mod trace;

pub use code::Code;
pub use error::TracedError;
