//! The driver that plays: it settles the machine's stops, until a turn ends or something is needed.

use enfilade_compiler::flow::Flag;
use enfilade_compiler::program::{NOT_PLACED, Note, Stage};
use enfilade_values::{Fallible, NONE, RuntimeError, UnitPart, Word};

use super::account::Account;
use super::collector::Collector;
use super::losses::Ledger;
use super::{DiceSource, Status};
use crate::code::Task;
use crate::machine::Stop;
use crate::roll::Roller;
use crate::{TracedError, limits};

/// What a battle keeps besides the state of its rules.
#[derive(Clone, Default)]
pub struct Bookkeeping {
    pub status: Status,
    pub turn: usize,
    pub account: Account,
    pub ledger: Ledger,
    /// The list of strengths that the ledger was last given, and how many collections came before that. Many
    /// phases change no strength.
    pub last_counted: Option<(usize, Word)>,
    pub collector: Collector,
    /// The answers so far to the stop that the machine is at: the options of a decision, or the faces of
    /// each round of a roll.
    pub answers: Vec<Vec<usize>>,
    /// The die that is waited for.
    pub die: Word,
    /// Dice rolled and options taken.
    pub moves: usize,
    /// Whether the battle is only being imagined, and so counts no losses.
    pub is_imagined: bool,
}

/// A battle while its rules are running.
pub struct Driver<'b> {
    pub roller: Roller<'b>,
    pub books: &'b mut Bookkeeping,
}

/// `moves`, and an answer with these `places`.
pub fn count_move(moves: usize, places: &[usize]) -> Fallible<usize> {
    match moves + places.len().max(1) {
        moves @ ..=limits::BATTLE_MOVES => Ok(moves),
        _ => Err(RuntimeError::too_large("This battle", limits::BATTLE_MOVES, "dice and choices")),
    }
}

impl Driver<'_> {
    pub fn advance(&mut self, dice: &mut impl DiceSource) -> Result<Status, TracedError> {
        loop {
            match self.step(dice) {
                Ok(Status::Running) => {}
                Ok(status) => return Ok(status),
                Err(error) if error.cause.code == NOT_PLACED => {
                    return Err(self.ask_for_places(error.at(&self.roller.machine)));
                }
                Err(error) => return Err(error.at(&self.roller.machine)),
            }
        }
    }

    fn step(&mut self, dice: &mut impl DiceSource) -> Result<Status, TracedError> {
        let stop = self.books.collector.next_stop(&mut self.roller)?;
        let Stop::At(site) = stop else {
            let winner = if let Stop::Finished(winner) = stop { winner } else { NONE };
            return Ok(Status::Ended { winner: usize::try_from(winner).ok() });
        };
        match &site.task {
            Task::Dice { op, face, .. } => {
                let unit = Some(*self.subject()).filter(|&unit| unit != 0);
                let unit =
                    unit.map_or(0, |unit| UnitPart::Number.of(&self.roller.context.heap, unit));
                dice.prepare([self.books.turn as u32, unit as u32, self.roller.machine.next]);
                self.roll(site, *op, face, dice).map_err(TracedError::new)
            }
            Task::Decide { .. } => self.decide(site).map_err(TracedError::new),
            Task::Note(note, types) => {
                let mut words = std::mem::take(&mut self.roller.context.scratch);
                words.clear();
                words.extend(self.roller.machine.read(&site.operands));
                let account = &mut self.books.account;
                account.note(&mut self.roller, note, types, &words).map_err(TracedError::new)?;
                self.roller.machine.next += 1;
                if let Note::Stage(stage) = note {
                    return self.reach(*stage, &words).map_err(TracedError::new);
                }
                self.roller.context.scratch = words;
                Ok(Status::Running)
            }
            _ => self.roller.settle_other(site).map(|()| Status::Running),
        }
    }

    /// The unit that this phase last decided or rolled for, or else zero.
    pub fn subject(&mut self) -> &mut Word {
        &mut self.roller.machine.slots[Flag::Subject.global(&self.roller.context.code.program)]
    }

    fn reach(&mut self, stage: Stage, words: &[Word]) -> Fallible<Status> {
        *self.subject() = 0;
        match stage {
            Stage::Deployed | Stage::PhaseEnds if self.books.is_imagined => {}
            Stage::Deployed | Stage::PhaseEnds => self.count_losses(),
            Stage::Requirement | Stage::Rehearsal | Stage::PointJudged => {}
            Stage::TurnBegins => {
                self.books.turn = words[0] as usize;
                // The first turn is the rules' chance to put the units down themselves.
                if self.books.turn == 2 {
                    self.refuse_an_empty_field()?;
                }
            }
            Stage::TurnEnds => self.books.collector.renew_limits(&mut self.roller),
        }
        let is_a_break = matches!(stage, Stage::Deployed | Stage::TurnEnds);
        Ok(if is_a_break { Status::BetweenTurns } else { Status::Running })
    }
}
