//! What sort of troops a unit is, and how it is faring. Each game has its own terms, so their words are the only hint.

use super::scenery::words;

/// An arm of service that has a sign of its own on a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arm {
    Artillery,
    Cavalry,
    Infantry,
}

/// The first that fits stands, since horse artillery is artillery, and a regiment may be of horse.
const ARMS: [(Arm, &str); 3] = [
    (Arm::Artillery, "artillery battery batteries gun cannon howitzer catapult"),
    (Arm::Cavalry, "cavalry horse dragoon hussar lancer cuirassier knight trooper"),
    (
        Arm::Infantry,
        "infantry foot regiment battalion brigade troop skirmisher archer pike militia",
    ),
];

/// How far a unit's order has broken down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    Disorder,
    Rout,
}

const TROUBLES: [(Trouble, &str); 2] = [
    (Trouble::Rout, "rout routed routing broken fleeing panicked"),
    (Trouble::Disorder, "disorder disordered disrupted shaken wavering stalled pinned suppressed"),
];

/// The first word of `text` that is one of the `known`, and is not denied.
fn find(known: &str, text: &str) -> Option<String> {
    let all = Vec::from_iter(text.split(|c: char| !c.is_alphabetic()).flat_map(words));
    let is_known = |word: &str| {
        known.split(' ').any(|known| matches!(word.strip_prefix(known), Some("" | "s")))
    };
    let is_denied = |at: usize| at > 0 && ["no", "not"].contains(&all[at - 1].as_str());
    (0..all.len()).find(|&at| is_known(&all[at]) && !is_denied(at)).map(|at| all[at].clone())
}

impl Arm {
    /// From some text about a unit, such as its kind and the values of its fields.
    pub fn of(description: &str) -> Option<Self> {
        ARMS.iter().find_map(|(arm, known)| find(known, description).map(|_| *arm))
    }
}

impl Trouble {
    /// With the game's own word for it.
    pub fn of(status: &str) -> Option<(Self, String)> {
        TROUBLES.iter().find_map(|(trouble, known)| Some((*trouble, find(known, status)?)))
    }
}

#[test]
fn a_units_words_tell_its_arm_and_its_trouble() {
    let arms = ["Brigade horse_artillery", "Regiment of horse", "FootGuards", "Frigate"];
    let expected = [Some(Arm::Artillery), Some(Arm::Cavalry), Some(Arm::Infantry), None];
    assert_eq!(arms.map(Arm::of), expected);
    let troubles = ["4 stands, shaken", "disordered, routed", "not broken", "en route"];
    let expected = [Some(Trouble::Disorder), Some(Trouble::Rout), None, None];
    assert_eq!(troubles.map(|it| Trouble::of(it).map(|(level, _)| level)), expected);
}
