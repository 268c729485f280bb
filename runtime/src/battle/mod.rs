//! The driver that plays battles. It is pulled along by its caller, and stops wherever a person may
//! have something to say; the command, a playtest and a replay all use this one driver.

mod account;
mod boxes;
mod bulk;
mod choice;
mod compact;
mod inspect;
mod losses;
mod moves;
mod muster;
mod playtest;
mod scene;
mod survey;
mod unplaced;

use std::sync::Mutex;

use enfilade_compiler::Program;
use enfilade_compiler::flow::{Landmark, Purpose};
use enfilade_compiler::program::{DiceOp, NOT_PLACED, Note, Stage};
use enfilade_grammar::Diagnostic;
use enfilade_stdlib::dice::{Die, DieStyle};
use enfilade_stdlib::{Fallible, Heap, NONE, Type, Word};

pub use account::Entry;
pub use boxes::Boxes;
pub use choice::{Player, Question};
pub use inspect::inspect;
pub use moves::Move;
pub use muster::{Arrival, Muster, Particular, muster};
pub use playtest::{Fate, Outcome, battle_seed, playtest};
pub use scene::{Feature, HexMap, Outline, Piece, Place, Presence, Scene, Secret, Side};

use crate::code::{Site, Task};
use crate::machine::Stop;
use crate::roll::Roller;
use crate::{Code, Trouble, limits};
use account::Account;
use choice::Offer;
use losses::Ledger;
use moves::Record;

/// A scenario that is ready to be played. Threads share it.
pub struct Game<'p> {
    pub outline: Outline,
    code: Code<'p>,
    is_told: bool,
    /// Heaps that battles have finished with. Getting fresh memory for each would hold up threads.
    spare_heaps: SpareHeaps,
}

#[derive(Default)]
struct SpareHeaps(Mutex<Vec<Heap>>);

impl SpareHeaps {
    fn lend_to(&self, heap: &mut Heap) {
        let spare = self.0.lock().ok().and_then(|mut all| all.pop());
        spare.into_iter().for_each(|spare| heap.move_into(spare));
    }

    fn take_back(&self, heap: Heap) {
        /// Words in the largest heap that is kept. Each thread may come to hold one of that size.
        const LARGEST_SPARE: usize = 3_000_000;
        if heap.size() <= LARGEST_SPARE
            && let Ok(mut all) = self.0.lock()
        {
            all.push(heap);
        }
    }
}

impl<'p> Game<'p> {
    /// For a battle with an account. `None` if the rules have no `sequence turn`.
    pub fn told(program: &'p Program) -> Option<Self> {
        Self::new(program, Purpose::Explain, true)
    }

    /// For playtests. The same seed and players give the same battle as one that is told.
    pub fn silent(program: &'p Program) -> Option<Self> {
        Self::new(program, Purpose::Playtest, true)
    }

    /// The reference that the optimiser is tested against.
    pub fn unoptimised(program: &'p Program) -> Option<Self> {
        Self::new(program, Purpose::Playtest, false)
    }

    fn new(program: &'p Program, purpose: Purpose, optimise: bool) -> Option<Self> {
        let play = program.battle.play?;
        let entries =
            [(play.battle, purpose), (play.scene, Purpose::Roll), (play.strengths, Purpose::Roll)];
        let supposed = play.supposed_scenes.map(|entry| (entry, Purpose::Roll));
        let entries: Vec<_> = entries.into_iter().chain(supposed).collect();
        let code = Code::with_entries(program, &entries, optimise);
        let (outline, is_told) = (survey::outline(program), purpose == Purpose::Explain);
        Some(Self { outline, code, is_told, spare_heaps: SpareHeaps::default() })
    }

    /// The rules, rows and lines that a silent battle could come to, outside its decisions.
    pub fn landmarks(&self) -> &[Landmark] {
        &self.code.landmarks
    }

    pub fn diagnostic(&self, trouble: &Trouble) -> Diagnostic {
        trouble.diagnostic(&self.code)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pause {
    /// The forces are placed, and `sequence setup` comes next.
    Deployed,
    TurnEnded,
    Question(Question),
    Dice(DiceWanted),
    /// The moves that the battle was given have all been replayed.
    CaughtUp,
    /// Holds the winner.
    Ended(Option<usize>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiceWanted {
    pub count: usize,
    pub die: String,
    /// Whether it comes out of a bag.
    pub is_draw: bool,
    pub reason: String,
    /// The sides whose secrets would be given away by asking for it.
    pub secret_of: Vec<usize>,
}

pub struct Battle<'g> {
    roller: Roller<'g>,
    spare_heaps: &'g SpareHeaps,
    players: Vec<Player>,
    record: Record,
    account: Account,
    ledger: Ledger,
    /// The decision that a person has been asked.
    offer: Option<Offer>,
    is_catching_up: bool,
    turn: usize,
    /// The size of the heap when it was last compacted.
    heap_in_use: usize,
}

impl<'g> Battle<'g> {
    /// `moves` are replayed first, whoever the `players` are. The generators keep in step meanwhile,
    /// so a battle that is resumed goes on just as an unbroken one would.
    pub fn new(game: &'g Game, seed: u64, players: &[Player], moves: Vec<Move>) -> Self {
        let mut roller =
            if game.is_told { Roller::tracing(&game.code) } else { Roller::new(&game.code) };
        roller.step_limit *=
            game.code.program.battle.units.div_ceil(limits::UNITS_FOR_STEPS).max(1) as u64;
        roller.renew_limits();
        let is_catching_up = !moves.is_empty();
        let (record, account) = (Record::new(seed, moves), Account::default());
        game.spare_heaps.lend_to(&mut roller.context.heap);
        Self {
            roller,
            spare_heaps: &game.spare_heaps,
            players: players.to_vec(),
            record,
            account,
            ledger: Ledger::default(),
            offer: None,
            is_catching_up,
            turn: 0,
            heap_in_use: game.code.heap.size(),
        }
    }

    /// Whether to stop at each roll from now on.
    pub fn roll_by_hand(&mut self, by_hand: bool) {
        self.record.by_hand = by_hand;
    }

    /// Every roll and choice so far, and those that are still to be replayed.
    pub fn moves(&self) -> &[Move] {
        &self.record.moves
    }

    /// What has happened since this was last called.
    pub fn take_account(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.account.entries)
    }

    /// It is 0 before the first.
    pub fn turn(&self) -> usize {
        self.turn
    }

    pub fn assumptions(&self) -> Vec<usize> {
        self.roller.assumptions()
    }

    /// Runs to the next pause. A question, or a roll by hand, comes again until it is answered.
    pub fn advance(&mut self) -> Result<Pause, Trouble> {
        loop {
            match self.step() {
                Ok(Some(pause)) => return Ok(pause),
                Ok(None) => {}
                Err(trouble) if trouble.fault.code == NOT_PLACED => {
                    return Err(self.ask_for_places(trouble.at(&self.roller.machine)));
                }
                Err(trouble) => return Err(trouble.at(&self.roller.machine)),
            }
        }
    }

    fn step(&mut self) -> Result<Option<Pause>, Trouble> {
        let stop = self.roller.next_stop()?;
        if self.is_catching_up && self.record.is_spent() && !goes_on_by_itself(&stop) {
            self.is_catching_up = false;
            return Ok(Some(Pause::CaughtUp));
        }
        let Stop::At(site) = stop else {
            self.record.finish().map_err(Trouble::new)?;
            let winner = if let Stop::Finished(winner) = stop { winner } else { NONE };
            return Ok(Some(Pause::Ended(usize::try_from(winner).ok())));
        };
        match &site.task {
            Task::Dice { op, face, .. } => self.roll(site, *op, face),
            Task::Decide => self.decide(site).map_err(Trouble::new),
            Task::Note(note, types) => {
                let words: Vec<_> = self.roller.machine.read(&site.operands).collect();
                self.account.note(&mut self.roller, note, types, &words).map_err(Trouble::new)?;
                self.roller.machine.next += 1;
                let Note::Stage(stage) = note else { return Ok(None) };
                self.reach(*stage, &words).map_err(Trouble::new)
            }
            _ => self.roller.settle_other(site).map(|()| None),
        }
    }

    fn reach(&mut self, stage: Stage, words: &[Word]) -> Fallible<Option<Pause>> {
        Ok(match stage {
            Stage::Deployed => {
                self.count_losses();
                Some(Pause::Deployed)
            }
            Stage::PhaseEnds => {
                self.count_losses();
                None
            }
            Stage::Requirement | Stage::Rehearsal => None,
            Stage::TurnBegins => {
                self.turn = words[0] as usize;
                // The first turn is the rules' chance to put the units down themselves.
                if self.turn == 2 && !self.is_catching_up {
                    self.refuse_an_empty_field()?;
                }
                None
            }
            Stage::TurnEnds => {
                self.compact()?;
                self.roller.renew_limits();
                Some(Pause::TurnEnded)
            }
        })
    }

    fn roll(&mut self, site: &Site, op: DiceOp, face: &Type) -> Result<Option<Pause>, Trouble> {
        // Dice that explode are rolled in rounds, and a person may be asked for any of them.
        let (mark, told) =
            (self.record.mark(), self.roller.trace.as_ref().map_or(0, |trace| trace.steps.len()));
        let rolled = self.roller.settle_dice(site, op, face, &mut self.record);
        let Some(wanted) = &self.record.wanted else {
            self.roller.machine.resume(site, rolled.map_err(Trouble::new)?);
            return Ok(None);
        };
        let secret_of = account::keepers(&self.roller, |slots| [slots.occasion, slots.gathered]);
        let (types, heap) =
            (&self.roller.context.code.program.types, &mut self.roller.context.heap);
        let wanted = DiceWanted {
            count: wanted.faces.len(),
            die: Die::name(types, heap, face, wanted.die),
            is_draw: Die::load(heap, wanted.die).style == DieStyle::Bag,
            reason: self.account.reason(&self.roller.context),
            secret_of,
        };
        self.record.go_back(mark);
        self.roller.trace.iter_mut().for_each(|trace| trace.steps.truncate(told));
        Ok(Some(Pause::Dice(wanted)))
    }

    /// Answers [`Pause::Dice`] with faces as `--dice` takes them. `Err` says what is wrong.
    pub fn give_dice(&mut self, faces: &[String]) -> Result<(), String> {
        let context = &mut self.roller.context;
        self.record.give(&context.code.program.types, &mut context.heap, faces)
    }

    /// Answers [`Pause::Dice`] from the seed.
    pub fn roll_for_me(&mut self) {
        self.record.accept_own_roll();
    }
}

/// Whether the battle passes this stop with no roll or choice.
fn goes_on_by_itself(stop: &Stop) -> bool {
    let Stop::At(site) = stop else { return false };
    match site.task {
        Task::Dice { op, .. } => matches!(op, DiceOp::Read(_) | DiceOp::Deal),
        _ => !matches!(site.task, Task::Decide),
    }
}
