//! What can be seen on the table at one moment, as plain data.

use enfilade_geometry::hex::{Grid, Hex};
use enfilade_geometry::plane::{Footprint, Point};
use serde::{Deserialize, Serialize};

/// The table and its units at one moment.
///
/// Lengths are in thousandths of a millimetre, and angles in thousandths of a degree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The north-east corner. `None` if there is no map.
    pub table: Option<Point>,
    /// In the order that they were laid.
    pub features: Vec<Feature>,
    pub hexes: Option<HexMap>,
    /// Every unit made so far, in that order, so a unit keeps its place from scene to scene.
    pub pieces: Vec<Piece>,
    pub secrets: Vec<SecretValue>,
}

/// One keeper's value of a `secret var`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SecretValue {
    pub title: String,
    /// Its place in [`Outline::sides`]. A secret that is nobody's has none.
    pub side: Option<usize>,
    /// In words. `None` in a scene for those who may not see it.
    pub value: Option<String>,
    /// How many items it has, if it is a list. Everybody may see that.
    pub size: Option<usize>,
    pub is_revealed: bool,
}

impl Scene {
    /// Whether it has a hidden unit or a `secret var`.
    pub fn has_hidden_things(&self) -> bool {
        !self.secrets.is_empty() || self.pieces.iter().any(|piece| piece.is_hidden)
    }

    /// Leaves out the hidden units and the `secret var`s that a side may not see; or with none, an onlooker.
    pub fn keep_from(&mut self, viewer: Option<usize>) {
        let is_own = |side: Option<usize>| side.is_some() && side == viewer;
        for secret in self.secrets.iter_mut().filter(|it| !it.is_revealed && !is_own(it.side)) {
            secret.value = None;
        }
        self.leave_out(|_, piece| piece.is_hidden && !is_own(piece.side));
    }

    /// Puts a blank in the place of each piece that `is_unseen`, so that the others keep their places.
    pub(super) fn leave_out(&mut self, is_unseen: impl Fn(usize, &Piece) -> bool) {
        let unseen: Vec<bool> =
            self.pieces.iter().enumerate().map(|(at, it)| is_unseen(at, it)).collect();
        for (piece, &is_unseen) in self.pieces.iter_mut().zip(&unseen) {
            piece.parent = piece.parent.filter(|&parent| !unseen[parent]);
            if is_unseen {
                *piece = Piece::default();
            }
        }
    }

    /// Each objective of the library's kind, with its piece and the place of that in `pieces`.
    pub fn objectives(&self) -> impl Iterator<Item = (usize, &Piece, &Objective)> {
        let pieces = self.pieces.iter().enumerate();
        pieces.filter_map(|(place, piece)| Some((place, piece, piece.objective.as_deref()?)))
    }
}

/// An area or a line of terrain on a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// The name of its case of `Terrain`, such as `stone_wall`.
    pub terrain: String,
    /// Its own name, such as "Herbst Woods". Often empty.
    pub title: String,
    pub points: Vec<Point>,
    /// If not, it is a line `width` across, which may be zero.
    pub is_area: bool,
    pub width: i64,
}

/// A map of hexes, with its terrain.
///
/// Terrain is given by the name of its case, once for each kind that a hex or hexside has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HexMap {
    pub grid: Grid,
    pub terrain: Vec<(Hex, String)>,
    /// What lies along the side that two hexes share, as a creek or a bridge does.
    pub along: Vec<([Hex; 2], String)>,
    /// What runs across it, as a road does.
    pub across: Vec<([Hex; 2], String)>,
    pub places: Vec<Place>,
}

/// A line of a hex map that has a title. Its terrain may since have been cleared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub title: String,
    pub terrain: String,
    pub hexes: Vec<Hex>,
}

/// A unit as it stands at one moment. The default is the blank that stands for one that is unseen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub name: String,
    /// The name of its kind of unit.
    pub kind: String,
    /// Its place in [`Outline::sides`]. Smoke and objectives have none.
    pub side: Option<usize>,
    /// Its place in [`Scene::pieces`].
    pub parent: Option<usize>,
    pub presence: Presence,
    /// Where it is, or last was. An officer may have no width or depth, and a brigade no place.
    pub footprint: Option<Footprint>,
    /// On a hex map, where it is or last was, and its facing.
    pub hex: Option<(Hex, i64)>,
    pub is_solid: bool,
    /// In [`Outline::strength_unit`], if its kind declares one. It is never below zero.
    pub strength: Option<f64>,
    /// The most that it has had, less any men that it has detached. Losses are counted from this.
    pub full_strength: f64,
    pub status: String,
    /// Its status as each side supposes it, and then as an onlooker does. Empty if no `var` or field
    /// of the game holds anything secret.
    pub supposed_statuses: Vec<String>,
    pub secrets: Vec<Secret>,
    /// `None` unless it is of the library's kind `Objective`.
    pub objective: Option<Box<Objective>>,
    /// Whether only its own side can see it.
    pub is_hidden: bool,
}

/// Whether a unit is still to come, in play, or gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// It is hidden from those whom the scene is for, and its piece says nothing more.
    #[default]
    Unseen,
    /// A reinforcement that is due on this turn.
    Expected(usize),
    InPlay,
    /// Off the table until the rules bring it on, and not lost.
    InReserve,
    /// It has left by an exit, and is not lost.
    Exited,
    Removed,
}

/// What an objective is worth, and who has it. Its [`Piece`] says where it stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    /// What it is worth to its holder or, if it is an exit, for each unit that leaves by it.
    pub points: i64,
    /// A place in [`Outline::sides`], as `exit_for` is.
    pub holder: Option<usize>,
    /// Its holder as each side supposes, and then as an onlooker does. Empty if nothing is secret.
    pub supposed_holders: Vec<Option<usize>>,
    pub exit_for: Option<usize>,
    /// How many units have left by it.
    pub exited: usize,
    /// That number as each side supposes, as `supposed_holders` has the holder.
    pub supposed_exits: Vec<usize>,
    /// The title of the lines of the map that it covers, if it is more than a point or a hex.
    pub place: Option<String>,
    /// How near a unit must be to count on a table, in thousandths of a millimetre.
    pub radius: i64,
    /// How near a unit must be to count on a hex map, in hexes.
    pub hex_radius: i64,
}

/// A secret field of a unit, with its value in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Secret {
    pub field: String,
    pub value: String,
    /// Whether every side may be shown the value, and not only the unit's own.
    pub is_revealed: bool,
}

/// The sides, the clock and the units of measure of a battle, which stay the same throughout it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub sides: Vec<Side>,
    /// The time of each turn, such as "17 January 1781, 07:20" or "Night of 18 September 1863".
    /// Each is empty on a clock of bare turns, and there are none without a clock.
    pub turns: Vec<String>,
    /// "men", or empty for a bare number.
    pub strength_unit: String,
    /// The unit that the rules give lengths in, and its size in thousandths of a millimetre.
    pub length_unit: (String, f64),
    /// Every unit of length on the table, likewise.
    pub length_units: Vec<(String, f64)>,
}

/// One of the sides in a battle.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// As `--player` and JSON give it: `union`.
    pub name: String,
    /// Its title in `sides`, or else its name with a capital: "Union".
    pub title: String,
    /// The title of its order of battle: "The Iron Brigade".
    pub army: Option<String>,
    /// The paragraphs of what the scenario tells it, which is for no other side to read.
    pub briefing: Vec<String>,
}

impl Outline {
    /// The place of the side that has this name, in capitals or not.
    pub fn find_side(&self, name: &str) -> Option<usize> {
        self.sides.iter().position(|side| side.name.to_lowercase() == name.to_lowercase())
    }
}
