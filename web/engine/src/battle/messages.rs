//! What the page asks about a battle, and what it is told.

use enfilade_play::player;
use enfilade_report::battle::News;
use enfilade_report::map::svg::canvas::{Block, Picture};
use serde::{Deserialize, Serialize};

use crate::layout::SideFacts;

/// Who makes a side's decisions.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PlayerKind {
    Builtin,
    Unaided,
    Script,
    Human,
    Random,
}

impl From<PlayerKind> for player::PlayerKind {
    fn from(kind: PlayerKind) -> Self {
        match kind {
            PlayerKind::Builtin => Self::Builtin,
            PlayerKind::Unaided => Self::Unaided,
            PlayerKind::Script => Self::Script,
            PlayerKind::Human => Self::Human,
            PlayerKind::Random => Self::Random,
        }
    }
}

impl From<player::PlayerKind> for PlayerKind {
    fn from(kind: player::PlayerKind) -> Self {
        match kind {
            player::PlayerKind::Builtin | player::PlayerKind::Own => Self::Builtin,
            player::PlayerKind::Unaided => Self::Unaided,
            player::PlayerKind::Script => Self::Script,
            player::PlayerKind::Human => Self::Human,
            player::PlayerKind::Random => Self::Random,
        }
    }
}

/// Who plays a battle, and how.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seats {
    /// The player of each side in turn. A side that is left out goes to the built-in player.
    pub players: Vec<PlayerKind>,
    /// That of the built-in player, and of its hints.
    pub skill: u8,
    pub has_real_dice: bool,
}

/// A request to deploy the armies of a new battle.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BeginRequest {
    pub scenario: String,
    pub seed: String,
    pub seats: Seats,
}

/// Something that the user does in the battle that is under way.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Shows all of a turn, and first plays up to it if nobody need be asked anything.
    Turn(u32),
    /// Takes the options that have these places in the list.
    Choose(Vec<usize>),
    /// Names a point of the map in place of an option.
    Point([f64; 2]),
    /// Asks for the built-in player's best few options.
    Hint,
    /// Takes the first of those.
    Advice,
    /// Leaves the rest of the phase to the built-in player.
    Finish,
    /// Gives the faces of real dice, as typed. With none, the dice are rolled for the player.
    Dice(String),
    Undo,
    Seat(Seats),
}

/// One moment of the battle that is under way, as those at the screen may know it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Battle {
    pub title: String,
    /// The titles of the game and of any house rules.
    pub rules: Vec<String>,
    pub scenario: String,
    pub seed: String,
    /// Only those who may read a briefing are given it.
    pub sides: Vec<SideFacts>,
    pub seats: Seats,
    /// Whether to seat other people would give a secret away.
    pub are_seats_fixed: bool,
    pub can_undo: bool,
    /// The turn that is shown.
    pub shown: usize,
    /// The turn that the battle has reached.
    pub latest: usize,
    /// The turn, its time and its phase, in words.
    pub moment: String,
    /// `None` if nothing has a place.
    pub picture: Option<Picture>,
    pub guesses: Option<String>,
    pub news: News,
    /// Whether the news is of all the turn that is shown, and not just of what has happened since the last move.
    pub is_whole_turn: bool,
    pub wait: Waiting,
    /// The battle's save, if there may have been a move since the last one.
    pub save: Option<BattleSave>,
}

/// A battle's save, and the files of rules that it holds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BattleSave {
    /// The text of the `.battle` file.
    pub text: String,
    /// The name and the text of each file, as it was when the battle began.
    pub files: Vec<(String, String)>,
}

/// What a battle needs in order to go on, or why it cannot.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Waiting {
    /// Leave to play the next turn.
    Turn,
    Choice(Choice),
    Dice {
        text: String,
    },
    Fault {
        text: String,
    },
    End {
        text: String,
        /// The title of each side, and what it lost.
        losses: Vec<(String, String)>,
    },
}

/// A decision that is put to a person.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    /// The side that decides, by its place among the battle's sides.
    pub side: usize,
    pub text: String,
    /// The units that it is about, the chief one first.
    pub subjects: Vec<usize>,
    pub options: Vec<ChoiceOption>,
    /// The fewest options that must be taken.
    pub fewest: usize,
    /// The most options that may be taken.
    pub most: usize,
    /// Best first. There are none until they are asked for.
    pub hints: Vec<Hint>,
    /// Whether a point may be named in place of an option.
    pub takes_a_point: bool,
    /// Whether the other people at the screen must look away.
    pub is_private: bool,
}

/// An answer that the built-in player thinks well of, and why.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    pub places: Vec<usize>,
    pub reason: String,
}

/// One of the options of a decision, and what it points to on the map.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChoiceOption {
    pub text: String,
    /// The unit that the option is, holds or moves against.
    pub unit: Option<usize>,
    /// The point or the hex that it is or leads to.
    pub at: Option<[f64; 2]>,
    /// Where it leaves the unit that moves, on a table.
    pub block: Option<Block>,
    /// The middle of each hex on the way.
    pub path: Vec<[f64; 2]>,
}

/// Where on a table a unit may be sent: the middles of some squares of one size.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reach {
    pub side: f64,
    pub squares: Vec<[f64; 2]>,
}
