//! The table at one moment, as plain data that a map can be drawn from.

pub mod counters;
mod marks;
pub mod scenery;
pub mod troops;

use enfilade_geometry::plane::Footprint;
use enfilade_runtime::battle::{Piece, Presence, Scene};

pub use marks::Marks;

/// The table at one moment of a battle, with the letter that each piece goes by.
#[derive(Clone)]
pub struct Situation {
    pub turn: usize,
    pub scene: Scene,
    pub marks: Marks,
}

impl Situation {
    /// A scene of deployment, which no earlier one has given marks to.
    pub fn deployed(scene: Scene) -> Self {
        let scene = counters::set_out(scene);
        Self { turn: 0, marks: Marks::default().extended(&scene), scene }
    }

    /// Each piece that stands on the table, with its place in the scene.
    pub fn standing(&self) -> impl Iterator<Item = (usize, &Piece, Footprint)> {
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

    /// The letter of the piece at this place in the scene, if it stands on the table.
    pub fn mark_of_standing(&self, place: usize) -> Option<&str> {
        let piece = self.scene.pieces.get(place)?;
        self.marks
            .of(place)
            .filter(|_| piece.presence == Presence::InPlay && piece.footprint.is_some())
    }
}
