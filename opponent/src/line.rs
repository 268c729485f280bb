//! Plays an imagined battle on, a turn at a time.

use enfilade_runtime::battle::Status;
use enfilade_runtime::battle::imagined::{Asked, Imagined};

/// Where a turn of an imagined battle came to.
#[derive(Clone, Copy, PartialEq)]
pub enum Reached {
    EndOfTurn,
    End {
        winner: Option<usize>,
    },
    /// A fault or a limit, or a rule that cannot be imagined. The real battle may never come to it.
    Trouble,
}

pub struct Line {
    /// The decisions that one turn may have. Habits may go round in circles where a person would pass.
    pub patience: usize,
    pub units: usize,
    /// Those of the last turn that was played.
    pub decisions: usize,
}

impl Line {
    pub fn new(patience: usize, units: usize) -> Self {
        Self { patience, units, decisions: 0 }
    }

    /// Plays to the end of the turn, or from there to the end of the next.
    pub fn play_turn(
        &mut self,
        imagined: &mut Imagined,
        mut choose: impl FnMut(&mut Imagined, &Asked) -> Vec<usize>,
    ) -> Reached {
        for decisions in 0..=self.patience {
            self.decisions = decisions;
            let status = if let Status::Decision(_) = imagined.status() {
                Ok(imagined.status())
            } else {
                imagined.advance()
            };
            let asked = match (status, imagined.asked()) {
                (Ok(Status::BetweenTurns), _) => return Reached::EndOfTurn,
                (Ok(Status::Ended { winner }), _) => return Reached::End { winner },
                (Ok(_), Some(asked)) => asked,
                _ => break,
            };
            let places = choose(imagined, &asked);
            if imagined.choose(places).is_err() {
                break;
            }
        }
        Reached::Trouble
    }
}
