//! What can be seen on the table at one moment, as plain data.

use enfilade_stdlib::hex::{Grid, Hex};
use enfilade_stdlib::plane::{Footprint, Point};

/// Lengths are in thousandths of a millimetre, and angles in thousandths of a degree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The north-east corner. `None` if there is no map.
    pub table: Option<Point>,
    /// In the order that they were laid.
    pub features: Vec<Feature>,
    pub hexes: Option<HexMap>,
    /// Every unit made so far, in that order, so a unit keeps its place from scene to scene.
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq)]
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

/// Terrain is given by the name of its case, once for each kind that a hex or hexside has.
#[derive(Clone, Debug, PartialEq)]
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
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub title: String,
    pub terrain: String,
    pub hexes: Vec<Hex>,
}

#[derive(Clone, Debug, PartialEq)]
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// It is due on this turn.
    Expected(usize),
    InPlay,
    Removed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Secret {
    pub field: String,
    pub value: String,
    /// Until it is, only the unit's own side may be shown the value.
    pub is_revealed: bool,
}

/// What stays the same throughout a battle.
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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// As `--player` and JSON give it: `union`.
    pub name: String,
    /// Its title in `sides`, or else its name with a capital: "Union".
    pub title: String,
    /// The title of its order of battle: "The Iron Brigade".
    pub army: Option<String>,
}
