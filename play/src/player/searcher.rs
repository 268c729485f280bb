//! The player that searches. How it does so is the business of `enfilade_opponent`.
//!
//! It thinks on a silent battle of its own, which it keeps in step with the real one by making the same moves. So it
//! chooses alike whether the real battle is told or not, and its thinking leaves no mark on that.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use enfilade_opponent::{Moment, Prospect, Skill, Studies, Study};
use enfilade_runtime::battle::{Battle, Game, NoDice, Status};
use enfilade_values::digest;

use super::{Past, Player, View};
use crate::moves::Move;

/// What the searching players are busy with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thinking {
    /// So much of a study of the scenario is done, from zero to one.
    Studying(f32),
    Choosing,
}

/// Hears of that from time to time, on any thread.
pub type Watcher = Arc<dyn Fn(Thinking) + Send + Sync>;

/// What the searching players of one game share. Nothing is worked out until one of them needs it.
pub struct Opponents {
    game: Arc<Game>,
    studies: OnceLock<Studies>,
    /// Battles that have been thought on, with the odds that were worked out in them.
    spare: Mutex<Vec<Battle>>,
    watcher: OnceLock<Watcher>,
}

impl Opponents {
    pub fn of(game: &Arc<Game>) -> Arc<Self> {
        let (studies, spare, watcher) = Default::default();
        Arc::new(Self { game: game.clone(), studies, spare, watcher })
    }

    /// Only the first watcher is kept.
    pub fn show_to(&self, watcher: Watcher) {
        self.watcher.get_or_init(|| watcher);
    }

    fn tell(&self, thinking: Thinking) {
        self.watcher.get().into_iter().for_each(|watcher| watcher(thinking));
    }

    fn studies(&self) -> &Studies {
        self.studies.get_or_init(|| Studies::new(&self.game.silenced()))
    }

    /// `None` if the forces cannot be deployed.
    pub fn study(
        &self,
        side: usize,
        skill: Skill,
        takes_advice: bool,
        seed: u64,
    ) -> Option<Arc<Study>> {
        self.studies()
            .study(side, skill, takes_advice, seed, &|done| self.tell(Thinking::Studying(done)))
    }

    fn new_battle(&self) -> Battle {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        spare.unwrap_or_else(|| Battle::new(self.studies().game()))
    }
}

/// A battle that follows the real one.
struct Shadow {
    battle: Battle,
    moves: usize,
    undoings: usize,
    /// How many decisions each side has made.
    choices: Vec<usize>,
}

impl Shadow {
    /// Makes the moves, and gives those that it has not. In a game with secrets it stays at the start of a turn for as
    /// long as that has had nothing but choices, so that the others' can be guessed at.
    ///
    /// `None` if it cannot keep up, as when it passes a limit on work that the real battle only just met.
    fn follow<'m>(&mut self, moves: &'m [Move], turn: usize) -> Option<Vec<(usize, &'m [usize])>> {
        let as_a_choice = |made: &'m Move| match made {
            Move::Choice { side, chosen, .. } => Some((*side, &chosen[..])),
            _ => None,
        };
        loop {
            let (status, left) = (self.battle.status(), &moves[self.moves..]);
            let may_stay = status == Status::BetweenTurns && self.battle.turn() + 1 >= turn;
            if let Some(choices) = (may_stay && self.battle.game().has_secrets())
                .then(|| left.iter().map(as_a_choice).collect())
                .flatten()
            {
                return Some(choices);
            }
            if let Status::Running | Status::BetweenTurns = status {
                self.battle.advance(&mut NoDice).ok()?;
                continue;
            }
            let Some(made) = left.first() else { return Some(Vec::new()) };
            match made {
                Move::Roll { faces, .. } => self.battle.give_faces(faces.clone()).ok()?,
                Move::Choice { chosen, .. } => self.battle.choose(chosen.clone()).ok()?,
                Move::Point { point, .. } => drop(self.battle.choose_point(*point).ok()?),
            }
            made.side().into_iter().for_each(|side| self.choices[side] += 1);
            self.moves += 1;
        }
    }
}

/// It remembers nothing from one decision to the next, so a battle that is taken up again needs no second search.
pub struct Searcher {
    opponents: Arc<Opponents>,
    skill: Skill,
    takes_advice: bool,
    shadow: Option<Shadow>,
}

impl Searcher {
    pub fn new(opponents: &Arc<Opponents>, skill: Skill, takes_advice: bool) -> Self {
        Self { opponents: opponents.clone(), skill, takes_advice, shadow: None }
    }

    /// The best few answers, with what is expected of each. The first is the one that it would give.
    pub fn prospects(&mut self, view: &View) -> Vec<Prospect> {
        self.think(view, Study::prospects).unwrap_or_default()
    }

    fn think<T>(&mut self, view: &View, work: fn(&Study, Moment, u64) -> Option<T>) -> Option<T> {
        let (Past { seed, moves, undoings, .. }, side) = (view.past, view.offer().side);
        let study = self.opponents.study(side, self.skill, self.takes_advice, seed)?;
        self.opponents.tell(Thinking::Choosing);
        self.shadow.take_if(|shadow| shadow.undoings != undoings);
        let shadow = self.shadow.get_or_insert_with(|| {
            let mut battle = self.opponents.new_battle();
            battle.skip_advice(!self.takes_advice);
            Shadow { battle, moves: 0, undoings, choices: vec![0; view.sides().len()] }
        });
        let choices = shadow.follow(moves, view.turn())?;
        // Even how many moves the others have made could be a secret, so only its own are counted.
        let made =
            shadow.choices[side] + choices.iter().filter(|(chooser, _)| *chooser == side).count();
        let luck = digest(&[seed as i64, side as i64, made as i64]);
        work(&study, Moment { battle: &mut shadow.battle, choices: &choices }, luck >> 24)
    }
}

impl Player for Searcher {
    fn choose(&mut self, view: &mut View) -> Option<Vec<usize>> {
        Some(self.think(view, Study::choose).unwrap_or_else(|| view.advice()))
    }
}

impl Drop for Searcher {
    fn drop(&mut self) {
        if let Some(Shadow { mut battle, .. }) = self.shadow.take()
            && battle.begin_again()
        {
            self.opponents.spare.lock().unwrap_or_else(PoisonError::into_inner).push(battle);
        }
    }
}
