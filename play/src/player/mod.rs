//! Whoever settles a side's decisions.

mod built_in;
mod view;

use enfilade_geometry::plane::Point;
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Battle, WrongAnswer};
use enfilade_values::RuntimeError;

pub use built_in::{Human, PlayerKind, Random, Script};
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
}

/// What a player gives for a decision or, from a replay, for a roll.
pub(crate) enum Reply {
    /// The places of options, or of faces.
    Places(Vec<usize>),
    Point(Point),
}

/// Asks `player` for a point, if the decision takes one, and then for options.
pub(crate) fn ask(player: &mut dyn Player, view: &mut View) -> Option<Reply> {
    let point = if view.offer().takes_a_point { player.choose_point(view) } else { None };
    point.map(Reply::Point).or_else(|| player.choose(view).map(Reply::Places))
}

/// The error for a player whose answer to the decision that `battle` waits for is `wrong`.
pub(crate) fn wrong_choice(battle: &Battle, wrong: &WrongAnswer) -> TracedError {
    let name = battle.decision().map(|decision| decision.name).unwrap_or_default();
    let message = format!("A player gave an answer to `{name}` that is not allowed");
    TracedError::new(RuntimeError::new("wrong-answer", message).help(wrong.to_string()))
}
