//! Players, sessions of play with their histories and saves, and playtests. Internal to Enfilade: nothing
//! here is a stable interface.

pub mod history;
pub mod limits;
pub mod moves;
pub mod player;
pub mod playtest;
mod replay;
pub mod save;
pub mod session;
pub mod setup;
pub mod situation;
