//! What a unit or a side has lost, at one moment of a battle.

use enfilade_play::situation::Situation;
use enfilade_runtime::battle::{Piece, Presence};

/// All the strength that a unit or a side has had, and how much of that is gone.
pub struct Losses {
    pub strength: f64,
    pub lost: f64,
}

/// A unit that has been removed is lost whole, however many men it took with it.
pub fn strength_left(piece: &Piece) -> Option<f64> {
    piece.strength.map(|strength| if piece.presence == Presence::Removed { 0.0 } else { strength })
}

impl Losses {
    /// `None` if none of the units has a strength.
    pub fn of<'a>(units: impl IntoIterator<Item = &'a Piece>) -> Option<Self> {
        let each = units.into_iter().filter_map(|it| Some((it.full_strength, strength_left(it)?)));
        let (strength, left) = each.reduce(|sum, one| (sum.0 + one.0, sum.1 + one.1))?;
        Some(Self { strength, lost: strength - left })
    }

    pub fn of_side(side: usize, situation: &Situation) -> Option<Self> {
        Self::of(situation.scene.pieces.iter().filter(|piece| piece.side == Some(side)))
    }
}
