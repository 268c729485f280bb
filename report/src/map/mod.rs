//! The table at one moment, drawn in characters or as SVG.
//!
//! Both drawings take their geometry from `shapes`, their letters from `marks`, and the look of
//! each kind of terrain from `looks`. `hexes` lays a hex map out as a table for them.

mod grid;
mod hexes;
mod key;
mod labels;
mod looks;
mod marks;
mod shapes;
pub mod svg;
mod text;

use enfilade_runtime::battle::{Piece, Presence, Scene};
use enfilade_stdlib::plane::Footprint;

pub(crate) use hexes::set_out;
pub(crate) use key::{condition, summary};
pub(crate) use looks::hue;
pub(crate) use marks::Marks;
pub use text::TextMap;

/// A scene, with the letter that each of its pieces goes by.
pub struct View {
    pub turn: usize,
    pub scene: Scene,
    pub(crate) marks: Marks,
}

impl View {
    /// Each piece that stands on the table, with its place in the scene.
    fn standing(&self) -> impl Iterator<Item = (usize, &Piece, Footprint)> {
        let pieces = self.scene.pieces.iter().enumerate();
        let in_play = pieces.filter(|(_, piece)| piece.presence == Presence::InPlay);
        in_play.filter_map(|(place, piece)| Some((place, piece, piece.footprint?)))
    }

    /// The place of the piece on the table that has this letter, or else this name.
    pub fn find(&self, wanted: &str) -> Option<usize> {
        let lowered = wanted.to_lowercase();
        let by_mark = self.standing().find(|&(place, ..)| self.marks.of(place) == Some(wanted));
        let by_name = || self.standing().find(|(_, piece, _)| piece.name.to_lowercase() == lowered);
        by_mark.or_else(by_name).map(|(place, ..)| place)
    }

    /// The letter of the only piece on the table that has this name.
    pub(crate) fn mark_of_name(&self, name: &str) -> Option<&str> {
        let mut named = self.standing().filter(|(_, piece, _)| piece.name == name);
        let (place, ..) = named.next().filter(|_| named.next().is_none())?;
        self.marks.of(place)
    }
}
