//! What the built-in player would do in a person's place.

use enfilade_runtime::battle::{Status, WrongAnswer};

use super::Session;
use crate::player::{Player, Prospect, Searcher, View};

impl Session<'_> {
    fn consult<T>(&mut self, ask: impl FnOnce(&mut Searcher, &mut View) -> T) -> Option<T> {
        let mut view = self.now.view(&self.setup, &self.moves, self.lineage)?;
        Some(ask(&mut self.advisers[view.offer().side], &mut view))
    }

    /// The best few answers to the decision that is waiting, with what is expected of each.
    pub fn hint(&mut self) -> Vec<Prospect> {
        self.consult(|adviser, view| adviser.prospects(view)).unwrap_or_default()
    }

    /// Gives the first of those, and says what it was.
    pub fn take_advice(&mut self) -> Result<Vec<usize>, WrongAnswer> {
        let places = self.consult(|adviser, view| adviser.choose(view)).flatten();
        let places = places.ok_or(WrongAnswer::NotAsked)?;
        self.choose(&places).map(|()| places)
    }

    /// Does that for this decision, and for that side's others in this phase too.
    pub fn take_advice_for_the_phase(&mut self) -> Result<(), WrongAnswer> {
        let Status::Decision(offer) = self.now.battle.status() else {
            return Err(WrongAnswer::NotAsked);
        };
        self.delegated = Some((self.history.phases_begun(), offer.side));
        self.take_advice().map(drop)
    }
}
