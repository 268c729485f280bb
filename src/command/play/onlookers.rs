//! Who is looking at the screen, and what each of them has been told.

use std::collections::BTreeMap;

use enfilade_report::Ink;
use enfilade_report::battle::{Audience, Chronicle, Teller};

pub struct Onlookers {
    /// Everyone who is playing here.
    room: Teller,
    /// Each side that has had a shared screen to itself.
    sides: BTreeMap<usize, Teller>,
    /// The side that has it now.
    holder: Option<usize>,
    ink: Ink,
}

impl Onlookers {
    pub fn new(human_sides: &[usize], ink: Ink) -> Self {
        let audience = match human_sides {
            [] => Audience::Umpire,
            [only] => Audience::Side(*only),
            _ => Audience::Public,
        };
        Self { room: Teller::new(audience, ink), sides: BTreeMap::new(), holder: None, ink }
    }

    /// The teller for whoever is looking.
    pub fn teller(&mut self) -> &mut Teller {
        let Some(side) = self.holder else { return &mut self.room };
        self.sides.entry(side).or_insert_with(|| Teller::new(Audience::Side(side), self.ink))
    }

    /// Whether others must look away before `side` is asked anything.
    pub fn must_pass_to(&self, side: usize, chronicle: &Chronicle) -> bool {
        self.room.audience == Audience::Public
            && self.holder != Some(side)
            && chronicle.has_secrets()
    }

    /// `None` gives it back to the room. Says whether anybody had it to themselves.
    pub fn pass_to(&mut self, side: Option<usize>, chronicle: &Chronicle) -> bool {
        let earlier = std::mem::replace(&mut self.holder, side);
        self.teller().lose_place(chronicle);
        earlier.is_some()
    }

    /// After a move has been taken back.
    pub fn rewind(&mut self, chronicle: &Chronicle) {
        self.sides.values_mut().chain([&mut self.room]).for_each(|one| one.lose_place(chronicle));
    }
}
