//! The players that come with Enfilade.

use std::sync::Arc;

use enfilade_opponent::Skill;
use serde::{Deserialize, Serialize};

use super::{Opponents, Player, Searcher, View};

/// The player that takes the options which the rules' `prefer` scores highest. A battle stops with an error if it
/// is given a real choice that has no `prefer`.
pub struct Script;

impl Player for Script {
    fn choose(&mut self, view: &mut View) -> Option<Vec<usize>> {
        Some(view.advice())
    }

    fn needs_a_script(&self) -> bool {
        true
    }
}

/// The player that takes any options that are allowed, at random.
pub struct Random;

impl Player for Random {
    fn choose(&mut self, view: &mut View) -> Option<Vec<usize>> {
        let offer = view.offer();
        let count = match (offer.fewest, offer.most) {
            // Taking none is one more option, and no likelier than the others.
            (0, 1) => usize::from(view.random_below(offer.options + 1) > 0),
            (fewest, most) => fewest + view.random_below(most - fewest + 1),
        };
        let mut left: Vec<usize> = (0..offer.options).collect();
        Some((0..count).map(|_| left.swap_remove(view.random_below(left.len()))).collect())
    }

    fn keep_in_step(&mut self, view: &mut View) {
        self.choose(view);
    }
}

/// The player that stands for a person, and has the battle wait until a front end brings the answer.
pub struct Human;

impl Player for Human {
    fn choose(&mut self, _: &mut View) -> Option<Vec<usize>> {
        None
    }
}

/// Who sits in a side's seat, as a save and a report name it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlayerKind {
    Human,
    /// It searches, and takes `prefer` as advice.
    #[default]
    Builtin,
    /// It searches, and ignores `prefer`.
    Unaided,
    Script,
    Random,
    /// One that a program brings to the library. It cannot be asked for by name.
    Own,
}

impl PlayerKind {
    /// The kinds that can be asked for by name.
    pub const NAMED: [Self; 5] =
        [Self::Human, Self::Builtin, Self::Unaided, Self::Script, Self::Random];

    pub fn name(self) -> &'static str {
        match self {
            Self::Human => "human",
            Self::Builtin => "builtin",
            Self::Unaided => "unaided",
            Self::Script => "script",
            Self::Random => "random",
            Self::Own => "own",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|kind| kind.name() == name)
    }

    /// Whether skill makes any difference to it.
    pub fn searches(self) -> bool {
        matches!(self, Self::Builtin | Self::Unaided)
    }

    /// A player of this kind. The seat of a program's own waits until that is put in it.
    pub fn player(self, skill: Skill, opponents: &Arc<Opponents>) -> Box<dyn Player> {
        match self {
            Self::Human | Self::Own => Box::new(Human),
            Self::Builtin | Self::Unaided => {
                Box::new(Searcher::new(opponents, skill, self == Self::Builtin))
            }
            Self::Script => Box::new(Script),
            Self::Random => Box::new(Random),
        }
    }
}
