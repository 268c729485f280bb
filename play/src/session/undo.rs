//! Taking moves back, by way of snapshots.
//!
//! A snapshot is taken before each move that a person makes, and they are thinned out with age. So the last
//! move is taken back at once, an earlier one after a short replay, and a long battle keeps only a few.

use super::{Position, Session};
use crate::history::HistoryMark;
use crate::moves::Move;
use crate::player::PlayerKind;
use crate::replay::Replay;

/// The earlier positions that a session can go back to.
#[derive(Default)]
pub struct Snapshots {
    /// The oldest first.
    kept: Vec<Snapshot>,
    /// How many moves have been made by hand.
    pub hand_moves: usize,
}

/// A session as it was just before a move that was made by hand.
struct Snapshot {
    position: Position,
    history: HistoryMark,
    moves: usize,
    hand_moves: usize,
}

/// Whether to keep the snapshot that follows so many moves by hand, once there have been `all`. One is kept
/// for each doubling of age, and one that has been dropped is never wanted again.
fn is_worth_keeping(hand_moves: usize, all: usize) -> bool {
    hand_moves.trailing_zeros() >= (all - hand_moves).ilog2()
}

impl Session<'_> {
    /// Whether a snapshot will be taken before a move of the replay that was made by hand, and that comes after so
    /// many `others` of those.
    pub(super) fn keeps_snapshot(&self, others: usize) -> bool {
        let made = self.snapshots.hand_moves;
        is_worth_keeping(made + others, made + self.replay.hand_moves())
    }

    /// Just before a move that is made by hand, or that was.
    pub(super) fn take_snapshot(&mut self) {
        let Snapshots { kept, hand_moves } = &mut self.snapshots;
        let all = *hand_moves + self.replay.hand_moves().max(1);
        kept.retain(|it| it.moves < self.moves.len() && is_worth_keeping(it.hand_moves, all));
        if is_worth_keeping(*hand_moves, all) {
            kept.push(Snapshot {
                position: Position { battle: self.now.battle.snapshot(), ..self.now.clone() },
                history: self.history.mark(),
                moves: self.moves.len(),
                hand_moves: *hand_moves,
            });
        }
    }

    /// The place of the last move that a person made and can be asked for again. To leave the rest of a phase to
    /// the adviser is one move.
    fn last_to_undo(&self) -> Option<usize> {
        self.moves.iter().enumerate().rposition(|(at, made)| match made {
            _ if self.delegated_moves.contains(&at) => false,
            Move::Roll { by_hand, .. } => *by_hand && self.has_real_dice,
            Move::Choice { side, by_hand, .. } | Move::Point { side, by_hand, .. } => {
                *by_hand && self.setup.players[*side] == PlayerKind::Human
            }
        })
    }

    pub fn can_undo(&self) -> bool {
        self.last_to_undo().is_some()
    }

    /// Takes back a person's last move, with all that followed it, and gives that move. The session must then be
    /// advanced, and will ask again.
    pub fn undo(&mut self) -> Option<Move> {
        let last = self.last_to_undo()?;
        self.delegated_moves.retain(|&at| at < last);
        let Snapshots { kept, hand_moves } = &mut self.snapshots;
        // That of the first move by hand is always kept.
        let at = kept.iter().rposition(|snapshot| snapshot.moves <= last)?;
        kept.truncate(at + 1);
        let snapshot = &kept[at];
        let taken_back = self.moves.drain(last..).next();
        self.replay = Replay::new(self.moves.drain(snapshot.moves..));
        self.now =
            Position { battle: snapshot.position.battle.snapshot(), ..snapshot.position.clone() };
        self.history.go_back(&snapshot.history);
        *hand_moves = snapshot.hand_moves;
        self.delegated = None;
        self.lineage.undoings += 1;
        self.now.battle.skip_advice(false);
        taken_back
    }
}

#[test]
fn the_snapshots_of_a_thousand_moves_are_one_for_each_doubling_of_age() {
    let kept: Vec<_> = (0..1_000).filter(|&at| is_worth_keeping(at, 1_000)).collect();
    assert_eq!(kept, [0, 512, 768, 896, 960, 976, 992, 996, 998, 999]);
}
