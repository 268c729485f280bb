//! What the page asks about a battle, and what it is told.

use enfilade_play::player;
use serde::{Deserialize, Serialize};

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

/// A request to deploy the armies of a new battle.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BeginRequest {
    pub scenario: String,
    pub seed: String,
    /// The player of each side in turn. A side that is left out goes to the built-in player.
    pub players: Vec<PlayerKind>,
    pub has_real_dice: bool,
}

/// Something that the user does in the battle that is under way.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Shows a turn, and first plays up to it if nobody need be asked anything.
    Turn(u32),
    /// Takes the options that have these places in the list.
    Choose(Vec<usize>),
    /// Names a point in place of an option: how far east and north it is, as typed.
    Point(String, String),
    /// Asks for the built-in player's best few options.
    Hint,
    /// Takes the first of those.
    Advice,
    /// Leaves the rest of the phase to the built-in player.
    Finish,
    /// Gives the faces of real dice, as typed. With none, the dice are rolled for the player.
    Dice(String),
    Undo,
    Seat {
        players: Vec<PlayerKind>,
        has_real_dice: bool,
    },
    /// Gives every side this skill.
    Skill(u8),
}

/// One turn of the battle that is under way, as those at the screen may know it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Battle {
    pub title: String,
    /// The titles of the game and of any house rules.
    pub rules: Vec<String>,
    pub scenario: String,
    pub seed: String,
    pub sides: Vec<Side>,
    pub has_real_dice: bool,
    /// The turn that `html` tells of.
    pub shown: usize,
    /// The turn that the battle has reached.
    pub latest: usize,
    /// The turn's map and account. Whatever came from a file is escaped.
    pub html: String,
    /// The same for the turn before, while a person is being asked something.
    pub html_before: Option<String>,
    pub wait: Waiting,
    /// The battle's save, if there may have been a move since the last one.
    pub save: Option<BattleSave>,
}

/// One side of a battle, and who plays it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Side {
    pub title: String,
    pub player: PlayerKind,
    pub skill: u8,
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
    pub subjects: Vec<Subject>,
    pub options: Vec<ChoiceOption>,
    /// The fewest options that must be taken.
    pub fewest: usize,
    /// The most options that may be taken.
    pub most: usize,
    /// Best first. There are none until they are asked for.
    pub hints: Vec<Hint>,
    /// Only if a point may be named in place of an option: where the decision's unit stands, east and north, or
    /// else the table's south-west corner.
    pub point: Option<(String, String)>,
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

/// A unit that a decision is about.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Subject {
    /// The unit, as the `data-unit` of its shape on the map.
    pub unit: usize,
    /// How the unit stands, in a line.
    pub text: String,
}

/// One of the options of a decision, and what it points to on the map.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChoiceOption {
    pub text: String,
    /// The unit that the option is or holds, as the `data-unit` of its shape on the map.
    pub unit: Option<usize>,
    /// The number of the hex that the option is or leads to.
    pub hex: Option<String>,
}
