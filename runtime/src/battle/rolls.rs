//! The rolls of a battle, and where their faces come from.

use enfilade_compiler::program::DiceOp;
use enfilade_values::dice::{Die, DieStyle, Generator};
use enfilade_values::{Fallible, Heap, RuntimeError, Type, Word};

use super::driver::{Driver, count_move};
use super::{Battle, Status, WrongAnswer, account};
use crate::code::{Site, Task};
use crate::dice::{Dice, Given, Throw};

/// Some dice of one kind that are rolled together. A face is known by its place on the die, from zero and
/// with the lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roll {
    /// How many dice there are.
    pub count: usize,
    /// How many faces each has.
    pub sides: usize,
    /// Whether all of those faces are the same.
    pub is_foregone: bool,
}

/// A roll as a person is asked for it.
#[derive(Clone, Debug, PartialEq)]
pub struct RollRequest {
    pub count: usize,
    /// The name of the die, such as `d6`.
    pub die: String,
    /// Whether it comes out of a bag.
    pub is_draw: bool,
    /// The rule that rolls it, and the units that are concerned.
    pub reason: String,
    /// The side that it seems to be for, by the inputs of the rules that are under way.
    pub side: Option<usize>,
    /// The sides whose secrets would be given away by asking for it.
    pub secret_of: Vec<usize>,
}

/// Whatever rolls a battle's dice as it goes.
pub trait DiceSource {
    /// The faces that come up, or `None` to have the battle wait for them.
    fn roll(&mut self, roll: Roll) -> Option<Vec<usize>>;

    /// Hears of the occasion of the next roll: numbers for the turn, for the unit that it seems to be for, and
    /// for the place in the rules. Two lines of play that are compared can then be given the same luck.
    fn prepare(&mut self, _occasion: [u32; 3]) {}
}

impl DiceSource for Generator {
    fn roll(&mut self, roll: Roll) -> Option<Vec<usize>> {
        Some((0..roll.count).map(|_| self.below(roll.sides)).collect())
    }
}

/// A source that rolls nothing, so that a battle waits at every roll.
pub struct NoDice;

impl DiceSource for NoDice {
    fn roll(&mut self, _: Roll) -> Option<Vec<usize>> {
        None
    }
}

impl Roll {
    /// Whether these `faces` could come up.
    pub fn check(&self, faces: &[usize]) -> Result<(), WrongAnswer> {
        if faces.len() != self.count {
            return Err(WrongAnswer::HowManyFaces { wanted: self.count, given: faces.len() });
        }
        let no_such_face = || WrongAnswer::NoSuchFace(format!("The die has {} faces", self.sides));
        faces.iter().all(|&face| face < self.sides).then_some(()).ok_or_else(no_such_face)
    }
}

/// The dice for one stop of the machine. Dice that explode are rolled in rounds, and the battle may wait
/// for any of them; the stop is then settled again from its start, with the rounds that are known.
struct Rounds<'a, S> {
    source: &'a mut S,
    known: &'a mut Vec<Vec<usize>>,
    next: usize,
    moves: usize,
    wanted: Option<(Roll, Word)>,
}

impl<S: DiceSource> Dice for Rounds<'_, S> {
    fn roll(
        &mut self,
        heap: &mut Heap,
        throw: Throw,
        count: usize,
        take: impl FnMut(Word),
    ) -> Fallible<()> {
        if count == 0 {
            return Ok(());
        }
        let all = Die::load(heap, throw.die).faces;
        if self.next == self.known.len() {
            let roll = Roll { count, sides: all.len(), is_foregone: all.first() == all.last() };
            let Some(faces) = self.source.roll(roll).filter(|it| roll.check(it).is_ok()) else {
                self.wanted = Some((roll, throw.die));
                return Err(RuntimeError::new("too-few-dice", "The dice have yet to be rolled"));
            };
            self.known.push(faces);
        }
        let faces = &self.known[self.next];
        self.next += 1;
        self.moves = count_move(self.moves, faces)?;
        faces.iter().map(|&face| all[face]).for_each(take);
        Ok(())
    }
}

impl Driver<'_> {
    pub fn roll(
        &mut self,
        site: &Site,
        op: DiceOp,
        face: &Type,
        source: &mut impl DiceSource,
    ) -> Fallible<Status> {
        let Self { roller, books } = self;
        let steps_told = roller.trace.as_ref().map_or(0, |trace| trace.steps.len());
        let moves = books.moves;
        let mut rounds = Rounds { source, known: &mut books.answers, next: 0, moves, wanted: None };
        let rolled = roller.settle_dice(site, op, face, &mut rounds);
        if let Some((roll, die)) = rounds.wanted {
            roller.trace.iter_mut().for_each(|trace| trace.steps.truncate(steps_told));
            books.die = die;
            return Ok(Status::Roll(roll));
        }
        roller.machine.resume(site, rolled?);
        books.moves = rounds.moves;
        books.answers.clear();
        Ok(Status::Running)
    }
}

impl Battle {
    fn waiting_roll(&self) -> Option<(Roll, Throw<'_>)> {
        let Status::Roll(roll) = self.status() else { return None };
        let code = &self.game.code;
        let Task::Dice { face, .. } = &code.site_at(self.run.machine.next)?.task else {
            return None;
        };
        Some((roll, Throw { types: &code.program.types, face, die: self.books.die }))
    }

    /// The roll that is waiting, if one is.
    pub fn roll_request(&self) -> Option<RollRequest> {
        let (roll, Throw { types, face, die }) = self.waiting_roll()?;
        let program = &self.game.code.program;
        let run = &self.run;
        Some(RollRequest {
            count: roll.count,
            die: Die::name(types, &mut run.heap.clone(), face, die),
            is_draw: Die::load(&run.heap, die).style == DieStyle::Bag,
            reason: self.books.account.reason(program, &run.heap),
            side: self.books.account.roller(self.game.outline.sides.len()),
            secret_of: account::keepers(program, &run.machine, &run.heap, |it| {
                [it.occasion, it.gathered]
            }),
        })
    }

    /// The places on the die of the faces that a person has typed for the roll that is waiting.
    pub fn read_faces(&self, texts: &[String]) -> Result<Vec<usize>, WrongAnswer> {
        let (roll, throw) = self.waiting_roll().ok_or(WrongAnswer::NotAsked)?;
        let mut given = Given::new(texts);
        let mut words = Vec::new();
        let read =
            given.roll(&mut self.run.heap.clone(), throw, roll.count, |face| words.push(face));
        read.and_then(|()| given.finish()).map_err(|fault| match fault.code {
            "impossible-die" => WrongAnswer::NoSuchFace(fault.message),
            _ => WrongAnswer::HowManyFaces { wanted: roll.count, given: texts.len() },
        })?;
        let all = Die::load(&self.run.heap, throw.die).faces;
        Ok(words.iter().filter_map(|word| all.iter().position(|face| face == word)).collect())
    }

    /// Answers the roll that is waiting.
    pub fn give_faces(&mut self, faces: Vec<usize>) -> Result<(), WrongAnswer> {
        let Status::Roll(roll) = self.status() else { return Err(WrongAnswer::NotAsked) };
        roll.check(&faces)?;
        self.books.answers.push(faces);
        self.books.status = Status::Running;
        Ok(())
    }
}
