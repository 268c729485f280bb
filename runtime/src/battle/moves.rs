//! The record of a battle: every roll and choice, and the generators that make them up.

use enfilade_stdlib::dice::{Die, Generator};
use enfilade_stdlib::{Fallible, Fault, Heap, Type, Types, Word};

use crate::dice::{Dice, Given, Throw};
use crate::limits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// Each face by its place, from zero, on a die of so many `sides` with its lowest face first.
    Roll { sides: usize, faces: Vec<usize>, by_hand: bool },
    /// Places, from zero, among so many `options`.
    Choice { side: usize, options: usize, chosen: Vec<usize>, by_hand: bool },
}

pub struct Record {
    pub moves: Vec<Move>,
    /// The moves from here on are still to be played.
    next: usize,
    /// Faces and options in the moves that have been played.
    size: usize,
    dice: Generator,
    /// A random player has a generator of its own, so that who plays does not change the dice.
    pub whims: Generator,
    pub by_hand: bool,
    pub wanted: Option<Wanted>,
}

/// A roll that a person has been asked for.
pub struct Wanted {
    pub die: Word,
    face: Type,
    sides: usize,
    /// As the seed would have it.
    pub faces: Vec<usize>,
}

pub struct Mark(usize, usize, Generator);

pub fn misfit(place: usize) -> Box<Fault> {
    Fault::new(
        "damaged-save",
        format!("Move {} of the saved battle does not fit its rules", place + 1),
    )
}

impl Record {
    pub fn new(seed: u64, moves: Vec<Move>) -> Self {
        let [dice, whims] = [0, 1].map(|stream| Generator::new(seed, stream));
        Self { moves, next: 0, size: 0, dice, whims, by_hand: false, wanted: None }
    }

    pub fn is_spent(&self) -> bool {
        self.next == self.moves.len()
    }

    pub fn finish(&self) -> Fallible<()> {
        if self.is_spent() { Ok(()) } else { Err(misfit(self.next)) }
    }

    /// Plays the next move, which must be there. Gives its place too.
    pub fn play(&mut self) -> Fallible<(usize, &Move)> {
        let played @ (Move::Roll { faces: parts, .. } | Move::Choice { chosen: parts, .. }) =
            &self.moves[self.next];
        (self.next, self.size) = (self.next + 1, self.size + parts.len().max(1));
        if self.size > limits::BATTLE_MOVES {
            return Err(Fault::too_large("This battle", limits::BATTLE_MOVES, "dice and choices"));
        }
        Ok((self.next - 1, played))
    }

    pub fn mark(&mut self) -> Mark {
        self.wanted = None;
        Mark(self.next, self.size, self.dice.clone())
    }

    pub fn go_back(&mut self, Mark(next, size, dice): Mark) {
        (self.next, self.size, self.dice) = (next, size, dice);
    }

    pub fn accept_own_roll(&mut self) {
        let roll = self.wanted.take().map(|Wanted { sides, faces, .. }| Move::Roll {
            sides,
            faces,
            by_hand: false,
        });
        self.moves.extend(roll);
    }

    pub fn give(&mut self, types: &Types, heap: &mut Heap, texts: &[String]) -> Result<(), String> {
        let wanted = self.wanted.as_ref().ok_or("No dice are wanted now.")?;
        let (mut given, mut words, count) = (Given::new(texts), Vec::new(), wanted.faces.len());
        let throw = Throw { types, face: &wanted.face, die: wanted.die };
        given
            .roll(heap, throw, count, |face| words.push(face))
            .and_then(|()| given.finish())
            .map_err(|fault| match fault.code {
                "impossible-die" => format!("{}.", fault.message),
                _ => format!(
                    "This needs {count} {}, and that is {}.",
                    if count == 1 { "face" } else { "faces" },
                    texts.len()
                ),
            })?;
        let all = Die::load(heap, wanted.die).faces;
        let faces =
            words.iter().filter_map(|word| all.iter().position(|face| face == word)).collect();
        self.moves.push(Move::Roll { sides: wanted.sides, faces, by_hand: true });
        self.wanted = None;
        Ok(())
    }
}

impl Dice for Record {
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
        let (sides, faces) = (all.len(), (0..count).map(|_| self.dice.below(all.len())).collect());
        if self.is_spent() {
            if self.by_hand && all[0] != all[sides - 1] {
                self.wanted =
                    Some(Wanted { die: throw.die, face: throw.face.clone(), sides, faces });
                return Err(Fault::new("too-few-dice", "The dice have yet to be rolled"));
            }
            self.moves.push(Move::Roll { sides, faces, by_hand: false });
        }
        match self.play()? {
            (_, Move::Roll { sides: saved, faces, .. })
                if *saved == sides
                    && faces.len() == count
                    && faces.iter().all(|&face| face < sides) =>
            {
                faces.iter().map(|&face| all[face]).for_each(take);
                Ok(())
            }
            (place, _) => Err(misfit(place)),
        }
    }
}
