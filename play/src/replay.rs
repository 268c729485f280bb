//! The player that makes the moves of a save again.

use std::collections::VecDeque;

use enfilade_geometry::plane::Point;
use enfilade_runtime::battle::Roll;

use crate::moves::Move;
use crate::player::{Player, View};

/// The player that makes the moves of a save again, for every side and for the dice. It gives no answer where its next move
/// does not fit.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    moves: VecDeque<Move>,
    hand_moves: usize,
}

impl Replay {
    pub fn new(moves: impl Iterator<Item = Move>) -> Self {
        let moves: VecDeque<Move> = moves.collect();
        Self { hand_moves: moves.iter().filter(|it| it.is_by_hand()).count(), moves }
    }

    /// The moves that are still to be made.
    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.moves.iter()
    }

    /// How many of the moves that are still to be made were made by hand.
    pub fn hand_moves(&self) -> usize {
        self.hand_moves
    }

    pub fn is_finished(&self) -> bool {
        self.moves.is_empty()
    }

    fn pass_one(&mut self) {
        self.hand_moves -= usize::from(self.moves.pop_front().is_some_and(|it| it.is_by_hand()));
    }

    pub fn roll(&mut self, roll: Roll) -> Option<Vec<usize>> {
        let Move::Roll { sides, faces, .. } = self.moves.front()? else { return None };
        let faces = (*sides == roll.sides && roll.check(faces).is_ok()).then(|| faces.clone())?;
        self.pass_one();
        Some(faces)
    }
}

impl Player for Replay {
    fn choose(&mut self, view: &mut View) -> Option<Vec<usize>> {
        let Move::Choice { side, options, chosen, .. } = self.moves.front()? else { return None };
        let offer = view.offer();
        let fits = (*side, *options) == (offer.side, offer.options) && offer.check(chosen).is_ok();
        let chosen = fits.then(|| chosen.clone())?;
        self.pass_one();
        Some(chosen)
    }

    fn choose_point(&mut self, view: &mut View) -> Option<Point> {
        let &Move::Point { side, point, .. } = self.moves.front()? else { return None };
        (side == view.offer().side).then(|| {
            self.pass_one();
            point
        })
    }
}
