//! A battle as a value: it says what it waits for, takes an answer, and can be copied at any point.
//!
//! It has no dice and no players of its own. Whoever plays, replays or playtests it supplies those.

mod account;
mod boxes;
mod bulk;
mod collector;
mod decision;
mod deployment;
mod driver;
mod game;
pub mod imagined;
mod inspect;
mod known;
mod losses;
mod option_value;
mod outcome;
mod point;
mod rolls;
mod scene;
mod survey;
mod unplaced;

use std::sync::Arc;

pub use account::Entry;
pub use boxes::Boxes;
pub use decision::{Decision, DecisionOption, Offer, WrongAnswer};
pub use deployment::{Arrival, Deployment, Particular, deploy};
pub use game::Game;
pub use inspect::inspect;
pub use option_value::OptionValue;
pub use outcome::{Fate, Outcome};
pub use rolls::{DiceSource, NoDice, Roll, RollRequest};
pub use scene::{
    Feature, HexMap, Objective, Outline, Piece, Place, Presence, Scene, Secret, SecretValue, Side,
};
pub use survey::outline;

use crate::TracedError;
use crate::machine::Machine;
use crate::roll::Roller;
use crate::suspended::Suspended;
use driver::{Bookkeeping, Driver};

/// What a battle is waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// Nothing: it is new, or has just been answered.
    #[default]
    Running,
    /// Nothing: the forces have been deployed, or a turn has ended.
    BetweenTurns,
    /// A side must choose, with [`Battle::choose`] or [`Battle::choose_point`].
    Decision(Offer),
    /// Dice must be rolled, and their faces given with [`Battle::give_faces`].
    Roll(Roll),
    /// Nothing more. With no `winner`, it is a draw.
    Ended { winner: Option<usize> },
}

/// One battle of a [`Game`], at one moment.
///
/// A clone shares the values that were made before it, so it is quick to make, and nothing that is done to
/// it touches the original.
#[derive(Clone)]
pub struct Battle {
    game: Arc<Game>,
    run: Suspended,
    books: Bookkeeping,
}

impl Battle {
    /// A battle whose forces have yet to be deployed.
    pub fn new(game: &Arc<Game>) -> Self {
        let mut roller = game.roller();
        let mut books = Bookkeeping::default();
        books.collector.renew_limits(&mut roller);
        Self { game: game.clone(), run: roller.suspend(), books }
    }

    /// Begins the battle afresh, and says whether it could. It keeps the odds and the measurements that it
    /// has worked out, which saves time, and so it keeps the rules and assumptions that it has come to.
    pub fn begin_again(&mut self) -> bool {
        /// A heap that is larger, in words, is not worth its memory.
        const WORTH_KEEPING: usize = 1 << 21;
        /// Nor are more answers of `chance` and `mean`, which a long playtest could add to without end.
        const ANSWERS_WORTH_KEEPING: usize = 1 << 14;
        if self.game.is_told || self.run.heap.size() > WORTH_KEEPING {
            return false;
        }
        let collector = std::mem::take(&mut self.books.collector);
        self.books = Bookkeeping { collector, ..Bookkeeping::default() };
        self.drive(|Driver { roller, books }| {
            if roller.oracle.answered() > ANSWERS_WORTH_KEEPING {
                roller.oracle.forget_answers();
            }
            roller.machine = Machine::new(roller.context.code);
            books.collector.renew_limits(roller);
        });
        true
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub fn status(&self) -> Status {
        self.books.status
    }

    /// The current turn, from 1; 0 during set-up.
    pub fn turn(&self) -> usize {
        self.books.turn
    }

    /// Goes on until a turn ends or something is needed. Its rolls come from `dice`, and it waits for any
    /// that they will not give. A battle that is waiting stays as it is.
    pub fn advance(&mut self, dice: &mut impl DiceSource) -> Result<Status, TracedError> {
        if let Status::Running | Status::BetweenTurns = self.status() {
            self.books.status = Status::Running;
            self.books.status = self.drive(|driver| driver.advance(dice))?;
        }
        Ok(self.status())
    }

    /// The table as it is, with every secret.
    pub fn scene(&self) -> Result<Scene, TracedError> {
        self.clone().drive(|driver| driver.scene())
    }

    /// What has happened since this was last called. A silent game has no account.
    pub fn take_account(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.books.account.entries)
    }

    /// The assumptions that the battle has used so far, by their places among the rules'.
    pub fn assumptions(&self) -> Vec<usize> {
        self.game.code.split_marks(self.run.coverage.used()).assumed
    }

    /// The steps that its rules have taken, which depend on what it had worked out before.
    pub fn steps_taken(&mut self) -> u64 {
        self.drive(|driver| driver.books.collector.steps_taken(&driver.roller))
    }

    /// A clone that shares nothing and holds no garbage, and so is small enough to keep.
    pub fn snapshot(&self) -> Self {
        let mut copy = self.clone();
        copy.run.heap.share_all();
        copy.drive(|Driver { roller, books, .. }| {
            books.collector.collect(roller);
            roller.context.heap.shrink_to_fit();
        });
        copy
    }

    fn drive<T>(&mut self, work: impl FnOnce(&mut Driver) -> T) -> T {
        let roller = Roller::resume(&self.game.code, std::mem::take(&mut self.run));
        let mut driver = Driver { roller, books: &mut self.books };
        let result = work(&mut driver);
        self.run = driver.roller.suspend();
        result
    }
}
