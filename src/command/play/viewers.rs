//! Who is looking at the screen, and what each of them has been told.

use std::collections::BTreeMap;

use enfilade_play::history::{Audience, History};
use enfilade_report::Ink;

use super::news::Teller;

/// The people at the screen, and how much of the battle each has been told.
pub struct Viewers {
    /// Everyone who is playing here.
    room: Teller,
    /// Each side that has had a shared screen to itself.
    sides: BTreeMap<usize, Teller>,
    /// The side that has it now.
    holder: Option<usize>,
    ink: Ink,
}

impl Viewers {
    /// `audience` is what all of them may see together.
    pub fn new(audience: Audience, ink: Ink) -> Self {
        Self { room: Teller::new(audience, ink), sides: BTreeMap::new(), holder: None, ink }
    }

    /// The teller for whoever is looking.
    pub fn teller(&mut self) -> &mut Teller {
        let Some(side) = self.holder else { return &mut self.room };
        self.sides.entry(side).or_insert_with(|| Teller::new(Audience::Side(side), self.ink))
    }

    /// Whether `side` has the screen to itself.
    pub fn is_with(&self, side: usize) -> bool {
        self.holder == Some(side)
    }

    /// `None` gives it back to the room. Says whether anybody had it to themselves.
    pub fn pass_to(&mut self, side: Option<usize>, history: &History) -> bool {
        let earlier = std::mem::replace(&mut self.holder, side);
        self.teller().lose_place(history);
        earlier.is_some()
    }

    /// After a move has been taken back.
    pub fn rewind(&mut self, history: &History) {
        self.sides.values_mut().chain([&mut self.room]).for_each(|one| one.lose_place(history));
    }
}
