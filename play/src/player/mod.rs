//! Whoever settles a side's decisions.

mod built_in;
mod searcher;
mod view;

use enfilade_geometry::plane::Point;
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Battle, Offer, WrongAnswer};
use enfilade_values::RuntimeError;

use crate::moves::Move;

pub use built_in::{Human, PlayerKind, Random, Script};
pub use enfilade_opponent::{
    Approach, Forecast, Prospect, SEEDS_OF_A_STUDY, STUDIES, Skill, study_of,
};
pub use searcher::{Opponents, Searcher, Thinking, Watcher};
pub(crate) use view::Past;
pub use view::View;

/// Whoever makes one side's decisions. It is shown only what that side knows.
pub trait Player {
    /// The places of the options to take, counted from zero. `None` has the battle wait for a person or,
    /// where there is none, take the rules' advice.
    fn choose(&mut self, view: &mut View) -> Option<Vec<usize>>;

    /// A point to give in place of an option, which must be one that [`View::option_at`] allows. This is asked
    /// first, but only where the decision has an `anywhere` line; `None` leaves it to [`Player::choose`].
    fn choose_point(&mut self, _view: &mut View) -> Option<Point> {
        None
    }

    /// Hears of a decision that a saved move has answered in its place. A player that draws random numbers
    /// draws them here too, so that a battle which is taken up again goes on as an unbroken one would.
    fn keep_in_step(&mut self, _view: &mut View) {}

    /// Whether the battle should stop with an error, and not ask, at a real choice that has no `prefer`.
    fn needs_a_script(&self) -> bool {
        false
    }
}

impl<P: Player + ?Sized> Player for &mut P {
    fn choose(&mut self, view: &mut View) -> Option<Vec<usize>> {
        (**self).choose(view)
    }

    fn choose_point(&mut self, view: &mut View) -> Option<Point> {
        (**self).choose_point(view)
    }

    fn keep_in_step(&mut self, view: &mut View) {
        (**self).keep_in_step(view);
    }

    fn needs_a_script(&self) -> bool {
        (**self).needs_a_script()
    }
}

/// What a player gives for a decision or, from a replay, for a roll.
pub(crate) enum Reply {
    /// The places of options, or of faces.
    Places(Vec<usize>),
    Point(Point),
}

impl Reply {
    /// Answers the decision that `battle` waits for, which makes this `offer`.
    pub fn give(
        self,
        battle: &mut Battle,
        offer: Offer,
        by_hand: bool,
    ) -> Result<Move, WrongAnswer> {
        let Offer { side, options, .. } = offer;
        match self {
            Self::Point(point) => {
                battle.choose_point(point).map(|_| Move::Point { side, point, by_hand })
            }
            Self::Places(chosen) => battle.choose(chosen.clone()).map(|()| Move::Choice {
                side,
                options,
                chosen,
                by_hand,
            }),
        }
    }
}

/// Asks `player` for a point, if the decision takes one, and then for options.
pub(crate) fn ask(player: &mut dyn Player, view: &mut View) -> Result<Option<Reply>, TracedError> {
    if let Some(error) = player.needs_a_script().then(|| view.lack_of_script()).flatten() {
        return Err(error);
    }
    let point = if view.offer().takes_a_point { player.choose_point(view) } else { None };
    Ok(point.map(Reply::Point).or_else(|| player.choose(view).map(Reply::Places)))
}

/// The error for a player whose answer to the decision that `battle` waits for is `wrong`.
pub(crate) fn wrong_choice(battle: &Battle, wrong: &WrongAnswer) -> TracedError {
    let name = battle.decision().map(|decision| decision.name).unwrap_or_default();
    let message = format!("A player gave an answer to `{name}` that is not allowed");
    TracedError::new(RuntimeError::new("wrong-answer", message).help(wrong.to_string()))
}
