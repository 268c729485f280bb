//! The rolls and choices of a battle.

use enfilade_geometry::plane::Point;

/// One roll or one choice. It was made `by_hand` if a person made it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// Each face by its place, from zero, on a die of so many `sides` with its lowest face first.
    Roll { sides: usize, faces: Vec<usize>, by_hand: bool },
    /// Places, from zero, among so many `options`.
    Choice { side: usize, options: usize, chosen: Vec<usize>, by_hand: bool },
    /// A point that was named in place of an option.
    Point { side: usize, point: Point, by_hand: bool },
}

impl Move {
    pub fn is_by_hand(&self) -> bool {
        let (Self::Roll { by_hand, .. }
        | Self::Choice { by_hand, .. }
        | Self::Point { by_hand, .. }) = self;
        *by_hand
    }

    /// The side whose decision it answers, unless it is a roll.
    pub fn side(&self) -> Option<usize> {
        match self {
            Self::Roll { .. } => None,
            Self::Choice { side, .. } | Self::Point { side, .. } => Some(*side),
        }
    }
}
