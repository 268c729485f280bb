//! A player for any game, which knows none. Internal to Enfilade: nothing here is a stable interface.
//!
//! Before a battle it makes a `reconnaissance`. It finds out how the ground may be crossed (`scouting`), what its
//! orders do (`manoeuvres`) and what is worth fighting for (`goals`, `probing`). Then it makes a [`Study`]: it fights
//! some battles in its mind (`practice`), which teach it quick `habits` of choosing and a `judgement` of positions. At
//! a real decision it plays the likeliest options on by those habits, and judges where they lead (`search`).
//!
//! All of that is done on what its side knows, and measured in work. Only the arithmetic that IEEE 754 defines
//! exactly is used, and `libm`, so a seed gives the same battle everywhere.

mod board;
mod candidates;
mod credit;
mod effort;
mod features;
mod forecast;
mod goals;
mod ground;
mod guessing;
mod habits;
mod impatience;
mod judgement;
mod leanings;
mod line;
mod luck;
mod manoeuvres;
mod plan;
mod practice;
mod probing;
mod race;
mod reconnaissance;
mod regression;
mod routes;
mod scouting;
mod search;
mod size;
mod studies;
mod study;
mod survey;
mod trial;

pub use effort::Skill;
pub use forecast::{Approach, Forecast, Prospect};
pub use guessing::Moment;
pub use studies::{SEEDS_OF_A_STUDY, STUDIES, Studies, study_of};
pub use study::Study;
