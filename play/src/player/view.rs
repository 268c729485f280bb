//! What a player is shown.

use enfilade_geometry::plane::Point;
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Battle, Decision, DecisionOption, Offer, Scene, Side, Status};
use enfilade_values::dice::Generator;

use crate::moves::Move;

/// How a battle came to be as it is, which lets a searching player keep a battle of its own in step with it.
#[derive(Clone, Copy)]
pub(crate) struct Past<'a> {
    pub seed: u64,
    pub moves: &'a [Move],
    /// How many times moves have been taken back.
    pub undoings: usize,
    /// Whether it was begun by a release whose script took the first option where there was no `prefer`. A save is
    /// never refused for what was allowed then.
    pub excuses_no_script: bool,
}

/// A battle that is waiting for a side's decision, as that side knows it. Nothing here tells of another
/// side's secrets, or of the dice to come.
pub struct View<'a> {
    battle: &'a Battle,
    offer: Offer,
    player_rng: &'a mut Generator,
    pub(super) past: Past<'a>,
}

impl<'a> View<'a> {
    /// `None` unless the battle is waiting for a decision.
    pub(crate) fn of(
        battle: &'a Battle,
        player_rng: &'a mut Generator,
        past: Past<'a>,
    ) -> Option<Self> {
        let Status::Decision(offer) = battle.status() else { return None };
        Some(Self { battle, offer, player_rng, past })
    }

    pub(super) fn lack_of_script(&self) -> Option<TracedError> {
        self.battle.lack_of_script().filter(|_| !self.past.excuses_no_script)
    }

    /// Who must choose, and how many of how many options. It costs nothing to ask.
    pub fn offer(&self) -> Offer {
        self.offer
    }

    /// The decision in full, with the label and the value of each option.
    pub fn decision(&self) -> Decision {
        self.battle.decision().expect("a view is made only of a battle that waits for a decision")
    }

    /// The places of the options that the rules' `prefer` scores highest.
    pub fn advice(&self) -> Vec<usize> {
        self.battle.advice().unwrap_or_default()
    }

    /// The option that the decision's `anywhere` line makes of `point`, if it has that line and allows the point.
    pub fn option_at(&self, point: Point) -> Option<DecisionOption> {
        self.battle()?.option_at(point).ok()
    }

    /// The sides, in the order by which an offer and a piece number them.
    pub fn sides(&self) -> &[Side] {
        &self.battle.game().outline.sides
    }

    /// The current turn, from 1; 0 during set-up.
    pub fn turn(&self) -> usize {
        self.battle.turn()
    }

    /// A copy of the battle to try things on, in which the other sides' secrets have their defaults. `None` if
    /// the battle has no memory to spare.
    pub fn battle(&self) -> Option<Battle> {
        self.battle.known_to(self.offer.side).ok().flatten()
    }

    /// The table, without the other sides' secrets and hidden units. `None` if a unit's `strength` or `status` has a fault.
    pub fn scene(&self) -> Option<Scene> {
        let mut scene = self.battle()?.scene().ok()?;
        scene.keep_from(Some(self.offer.side));
        for piece in &mut scene.pieces {
            let is_own = piece.side == Some(self.offer.side);
            piece.secrets.retain(|secret| is_own || secret.is_revealed);
            piece.supposed_statuses.clear();
        }
        Some(scene)
    }

    /// A number from zero up to, but not including, `count`. It follows from the battle's seed, and does not
    /// disturb the dice.
    pub fn random_below(&mut self, count: usize) -> usize {
        self.player_rng.below(count.max(1))
    }
}
