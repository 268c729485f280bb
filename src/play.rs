//! Players of your own.
//!
//! A [`Player`] is shown each of its side's decisions through a [`View`], and gives the places of the options
//! that it takes. This one always picks on the weakest enemy, and otherwise does as the rules advise:
//!
//! ```
//! use enfilade::play::{Player, View};
//!
//! #[derive(Default)]
//! struct Bully {
//!     victims: usize,
//! }
//!
//! impl Player for Bully {
//!     fn choose(&mut self, view: &mut View) -> Option<Vec<usize>> {
//!         let decision = view.decision();
//!         let pieces = view.scene()?.pieces;
//!         let enemies = decision.options.iter().enumerate().filter_map(|(place, option)| {
//!             let piece = &pieces[option.value.unit()?];
//!             (piece.side != Some(decision.offer.side)).then_some((place, piece.strength?))
//!         });
//!         match enemies.min_by(|a, b| a.1.total_cmp(&b.1)) {
//!             Some((weakest, _)) if decision.offer.fewest <= 1 => {
//!                 self.victims += 1;
//!                 Some(vec![weakest])
//!             }
//!             _ => Some(decision.advice),
//!         }
//!     }
//! }
//!
//! let mut bully = Bully::default();
//! let battle = enfilade::load("mcphersons_woods")?.play_with(1863, "union", &mut bully)?;
//! assert!(bully.victims > 0);
//! println!("{}", battle.account());
//! # Ok::<(), enfilade::Error>(())
//! ```
//!
//! To look ahead, [`View::battle`] gives a [`BattleState`]: a copy of the battle, without the other sides'
//! secrets, that can be cloned and played on with dice of your own.
//!
//! Where a decision has an `anywhere` line, [`Player::choose_point`] may name a [`Point`] in place of an option,
//! and [`View::option_at`] says beforehand what the rules would make of it.
//!
//! A later release may add to the types here.

pub use enfilade_geometry::hex::Hex;
pub use enfilade_geometry::plane::{Footprint, Point};
pub use enfilade_play::player::{Player, Random, Script, View};
pub use enfilade_runtime::TracedError;
pub use enfilade_runtime::battle::{
    Battle as BattleState, Decision, DecisionOption, DiceSource, Fate, NoDice, Offer, OptionValue,
    Outcome, Piece, Presence, Roll, Scene, Secret, SecretValue, Side, Status, WrongAnswer,
};
pub use enfilade_values::dice::Generator;
