//! The library's text, and all that Rust knows of it by name.
//!
//! `builtins` binds each rule that has no body to Rust, and `names` lists the declarations that the
//! compiler uses, so that it need spell none of their names.

mod builtins;
mod names;
#[cfg(test)]
mod tests;

pub use builtins::{
    Builtin, Fold, Generic, Intrinsic, PoolFunction, ShapeCheck, Special, UnitFunction, UnitLine,
};
pub use names::{
    LibraryName, LibraryRule, LibrarySignature, LibraryType, LibraryValue, OBJECTIVE, POINTS_HELD,
    RULES_OF_CONTROL,
};

/// The library's declarations, as file names and texts, in the order that the manual gives them.
pub static LIBRARY: [(&str, &str); 22] = [
    ("library/measures.rules", include_str!("../../library/measures.rules")),
    ("library/numbers.rules", include_str!("../../library/numbers.rules")),
    ("library/dice.rules", include_str!("../../library/dice.rules")),
    ("library/odds.rules", include_str!("../../library/odds.rules")),
    ("library/lists.rules", include_str!("../../library/lists.rules")),
    ("library/texts.rules", include_str!("../../library/texts.rules")),
    ("library/units.rules", include_str!("../../library/units.rules")),
    ("library/plane.rules", include_str!("../../library/plane.rules")),
    ("library/terrain.rules", include_str!("../../library/terrain.rules")),
    ("library/moving.rules", include_str!("../../library/moving.rules")),
    ("library/moves.rules", include_str!("../../library/moves.rules")),
    ("library/hexes.rules", include_str!("../../library/hexes.rules")),
    ("library/chart.rules", include_str!("../../library/chart.rules")),
    ("library/sight.rules", include_str!("../../library/sight.rules")),
    ("library/hex_moves.rules", include_str!("../../library/hex_moves.rules")),
    ("library/hiding.rules", include_str!("../../library/hiding.rules")),
    ("library/battles.rules", include_str!("../../library/battles.rules")),
    ("library/reserves.rules", include_str!("../../library/reserves.rules")),
    ("library/drawing_up.rules", include_str!("../../library/drawing_up.rules")),
    ("library/places.rules", include_str!("../../library/places.rules")),
    ("library/hex_places.rules", include_str!("../../library/hex_places.rules")),
    ("library/objectives.rules", include_str!("../../library/objectives.rules")),
];
