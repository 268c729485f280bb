//! A battle that is played on in the mind, again and again, and then put back as it was.
//!
//! Nothing is copied but the machine, so every line of play shares one heap, and the odds and measurements
//! that earlier lines worked out. For that reason the rules and assumptions that such a battle has come to
//! mean nothing afterwards.

mod dice;
mod gist;
mod glance;
mod spot;
mod traits;

use enfilade_compiler::Program;
use enfilade_compiler::program::DecisionPart;
use enfilade_values::{Heap, Type, UnitPart, Word, digest};

pub use dice::FAMILY;
pub use gist::Gist;
pub use glance::{Glance, Standing};
pub use spot::{Plane, Spot};
pub use traits::{Trait, Traits};

use super::driver::Driver;
use super::survey::VICTORY;
use super::{Battle, Offer, Scene, Status, WrongAnswer};
use crate::TracedError;
use crate::asking::Parts;
use crate::code::Task;
use crate::machine::Machine;
use dice::MatchedDice;

/// A battle while it is being imagined.
pub struct Imagined<'a, 'b> {
    driver: &'a mut Driver<'b>,
    dice: MatchedDice,
    /// The globals of the current turn and of the list of all the turns.
    clock: Option<[usize; 2]>,
    real_step_limit: u64,
}

/// A moment that an imagined battle can go back to, for as long as it is being imagined.
pub struct Bookmark {
    machine: Machine,
    pushed: Vec<Word>,
    status: Status,
    turn: usize,
    answers: Vec<Vec<usize>>,
    moves: usize,
}

/// The decision that an imagined battle is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Asked {
    /// Its place among the game's decisions.
    pub decision: usize,
    pub offer: Offer,
    /// The first two units among its inputs.
    pub units: [Option<usize>; 2],
    /// A number for its inputs that are cases, if it has any.
    pub cases: Option<u64>,
}

impl Battle {
    /// Lets `work` do as it likes with a battle of a silent game, and then puts that back.
    pub fn imagine<T>(&mut self, work: impl FnOnce(&mut Imagined) -> T) -> T {
        self.drive(|driver| {
            let library = &driver.roller.context.code.program.battle.layout.library;
            let clock = library.get("_turn").zip(library.get("_turns")).map(|(a, b)| [*a, *b]);
            let real_step_limit = driver.roller.step_limit;
            let mut imagined =
                Imagined { driver, dice: MatchedDice::new(0), clock, real_step_limit };
            let real = imagined.bookmark();
            imagined.driver.books.is_imagined = true;
            let result = work(&mut imagined);
            imagined.driver.roller.step_limit = real_step_limit;
            imagined.go_back(&real);
            imagined.driver.books.is_imagined = false;
            imagined.driver.books.collector.pinned.clear();
            result
        })
    }
}

impl<'b> Imagined<'_, 'b> {
    fn program(&self) -> &'b Program {
        &self.driver.roller.context.code.program
    }

    fn heap(&self) -> &Heap {
        &self.driver.roller.context.heap
    }

    fn globals(&self) -> &[Word] {
        &self.driver.roller.machine.slots
    }

    pub fn status(&self) -> Status {
        self.driver.books.status
    }

    /// The current turn, from 1; 0 during set-up.
    pub fn turn(&self) -> usize {
        self.driver.books.turn
    }

    /// The steps that the rules have taken. They depend on what the battle had worked out before.
    pub fn steps_taken(&self) -> u64 {
        self.driver.books.collector.steps_taken(&self.driver.roller)
    }

    /// Lowers the limit on the steps of one turn, so that a line that never ends is soon given up.
    pub fn limit_steps(&mut self, steps: u64) {
        self.driver.roller.step_limit = steps.min(self.real_step_limit);
    }

    pub fn bookmark(&mut self) -> Bookmark {
        self.freeze_lists();
        let Driver { roller, books } = &mut *self.driver;
        let pushed = roller.context.heap.pushed_mut().clone();
        books.collector.pinned.extend(roller.machine.words().chain(pushed.iter().copied()));
        Bookmark {
            machine: roller.machine.clone(),
            pushed,
            status: books.status,
            turn: books.turn,
            answers: books.answers.clone(),
            moves: books.moves,
        }
    }

    /// From now on, the lists of the state are copied before they are changed.
    fn freeze_lists(&mut self) {
        let program = self.program();
        let machine = &mut self.driver.roller.machine;
        // The globals that follow secrets have no types, and hold no large numbers.
        let is_a_list =
            |at: &usize| program.global_types.get(*at).is_none_or(|ty| matches!(ty, Type::List(_)));
        let lists = (0..program.globals.len()).filter(is_a_list).map(|at| machine.slots[at]);
        let is_open =
            |&list: &Word| list > 0 && Heap::is_changing(list) && list != Heap::frozen(list);
        let mut lists: Vec<Word> = lists.filter(is_open).collect();
        lists.sort_unstable();
        for word in machine.words_mut().filter(|word| Heap::is_changing(**word)) {
            if lists.binary_search(word).is_ok() {
                *word = Heap::frozen(*word);
            }
        }
    }

    pub fn go_back(&mut self, mark: &Bookmark) {
        let Driver { roller, books } = &mut *self.driver;
        roller.machine.clone_from(&mark.machine);
        roller.context.heap.pushed_mut().clone_from(&mark.pushed);
        books.answers.clone_from(&mark.answers);
        (books.status, books.turn, books.moves) = (mark.status, mark.turn, mark.moves);
        books.collector.renew_limits(roller);
    }

    /// Makes all that `side` supposes true, as [`Battle::known_to`] does for a copy. The battle must be between
    /// turns, or waiting for that side.
    pub fn forget_secrets(&mut self, side: usize) -> Result<(), TracedError> {
        let Some(slots) = &self.program().battle.secrets else { return Ok(()) };
        self.driver.forget_secrets(slots, side as Word).map_err(TracedError::new)
    }

    /// A number for the state of the rules, which is the same for two moments of one battle only if they agree.
    pub fn fingerprint(&self) -> u64 {
        let parts = self.program().global_types.iter().zip(self.globals());
        let parts = parts.map(|(ty, &word)| match ty {
            Type::List(_) => digest(self.heap().get(word)) as Word,
            _ => word,
        });
        digest(&Vec::from_iter(parts))
    }

    /// Begins a line of play, with its own luck. Lines with the same `luck` roll alike as far as they can. Lines
    /// with numbers that follow on from a multiple of [`FAMILY`] share out the faces of each die more evenly than chance would.
    pub fn take_luck(&mut self, luck: u64) {
        self.dice = MatchedDice::new(luck);
    }

    /// Deals afresh the secret lists that `side` cannot see, from the items that stand in for theirs.
    pub fn guess_lists(&mut self, side: usize) -> Result<(), TracedError> {
        let vars = self.program().battle.secrets.iter().flat_map(|slots| &slots.vars);
        for var in vars.filter(|var| matches!(var.ty, Type::List(_))) {
            let roller = &mut self.driver.roller;
            let (heap, globals) = (&mut roller.context.heap, &mut roller.machine.slots);
            let mut values = heap.get(globals[var.values]).to_vec();
            for (row, value) in values.iter_mut().enumerate() {
                if var.keepers[row] != side as Word && heap.get(globals[var.revealed])[row] == 0 {
                    let size = heap.get(*value).len();
                    let dealt = self.dice.deal(heap.get(var.disguise), size);
                    *value = heap.list(&dealt).map_err(TracedError::new)?;
                }
            }
            globals[var.values] = heap.list(&values).map_err(TracedError::new)?;
        }
        Ok(())
    }

    /// Goes on until a turn ends, a side must choose, or the battle is over.
    pub fn advance(&mut self) -> Result<Status, TracedError> {
        self.driver.books.status = Status::Running;
        self.driver.books.status = self.driver.advance(&mut self.dice)?;
        Ok(self.status())
    }

    /// How many dice have been rolled since [`Imagined::take_luck`].
    pub fn dice_rolled(&self) -> usize {
        self.dice.rolled
    }

    fn parts(&self) -> Option<Parts<'_>> {
        let roller = &self.driver.roller;
        let site = roller.context.code.site_at(roller.machine.next)?;
        Some(Parts { site, machine: &roller.machine, heap: self.heap() })
    }

    /// The decision that is waiting, if one is.
    pub fn asked(&self) -> Option<Asked> {
        let (Status::Decision(offer), Some(parts)) = (self.status(), self.parts()) else {
            return None;
        };
        let Task::Decide { declaration, .. } = parts.site.task else { return None };
        let about = parts.items(DecisionPart::About);
        let unit = |at| about.get(at).map(|&unit| place_of(parts.heap, unit));
        let cases = parts.items(DecisionPart::Cases);
        let cases = (!cases.is_empty()).then(|| digest(cases));
        Some(Asked { decision: declaration, offer, units: [unit(0), unit(1)], cases })
    }

    /// The places of the options that `prefer` scores highest. There are none while advice is skipped.
    pub fn advice(&self) -> Vec<usize> {
        self.parts().map_or_else(Vec::new, |parts| parts.places(DecisionPart::Advice))
    }

    /// Answers the decision that is waiting.
    pub fn choose(&mut self, places: Vec<usize>) -> Result<(), WrongAnswer> {
        let Status::Decision(offer) = self.status() else { return Err(WrongAnswer::NotAsked) };
        offer.check(&places)?;
        self.driver.books.answers.push(places);
        self.driver.books.status = Status::Running;
        Ok(())
    }

    /// The side that `victory` would name if this were the end of `turn`.
    pub fn leader(&mut self, turn: usize) -> Option<usize> {
        let slots = &mut self.driver.roller.machine.slots;
        let now = self.clock.map(|[at, _]| (at, std::mem::replace(&mut slots[at], turn as Word)));
        let winner = self.driver.aside(VICTORY);
        now.into_iter().for_each(|(at, now)| self.driver.roller.machine.slots[at] = now);
        usize::try_from(winner.ok()?).ok()
    }

    /// At the end of a turn, the result if the battle is over: the winner, or `None` for a draw.
    pub fn winner(&mut self) -> Option<Option<usize>> {
        let winner = usize::try_from(self.driver.aside(VICTORY).ok()?).ok();
        let last = self.clock.map(|[turn, turns]| {
            (self.globals()[turn], self.heap().get(self.globals()[turns]).len())
        });
        (winner.is_some() || last.is_some_and(|(turn, last)| turn == last as Word))
            .then_some(winner)
    }

    /// Whether [`Imagined::guess_lists`] may have anything to guess.
    pub fn has_secret_lists(&self) -> bool {
        let mut vars = self.program().battle.secrets.iter().flat_map(|slots| &slots.vars);
        vars.any(|var| matches!(var.ty, Type::List(_)))
    }

    /// The table as it stands in this line of play.
    pub fn scene(&mut self) -> Result<Scene, TracedError> {
        self.driver.scene()
    }
}

/// A unit's place in the roster, from zero.
fn place_of(heap: &Heap, unit: Word) -> usize {
    UnitPart::Number.of(heap, unit) as usize - 1
}
