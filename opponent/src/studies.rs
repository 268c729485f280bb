//! The studies that have been made of one game, and what each side may know when it makes one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use enfilade_runtime::battle::imagined::{Bookmark, Imagined};
use enfilade_runtime::battle::{Battle, Game, Status};
use enfilade_values::MemoryGate;
use enfilade_values::dice::Generator;

use crate::effort::Skill;
use crate::reconnaissance::reconnoitre;
use crate::size::Size;
use crate::study::Study;
use crate::survey::Survey;

/// The studies that a scenario can have at one skill. Practice is a matter of luck, and one study can be a poor one.
pub const STUDIES: usize = 8;
/// The seeds of a playtest follow on from each other, so a short one needs few studies.
pub const SEEDS_OF_A_STUDY: u64 = 25;

/// The number of the study that a battle is fought by.
pub fn study_of(seed: u64) -> usize {
    (seed / SEEDS_OF_A_STUDY % STUDIES as u64) as usize
}

/// A side, and whether it takes advice.
type Student = (usize, bool);

/// Things that are each made once, by the first thread that asks.
struct Shelf<K, V>(Mutex<BTreeMap<K, Place<V>>>);
type Place<V> = Arc<OnceLock<Option<Arc<V>>>>;

impl<K: Ord, V> Shelf<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> Option<V>) -> Option<Arc<V>> {
        let place =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        // Another thread may be making it, and would wait for ever for memory that this one still claimed.
        if place.get().is_none() {
            MemoryGate::shrink_to(0);
        }
        place.get_or_init(|| make().map(Arc::new)).clone()
    }
}

/// Any thread may ask for one.
pub struct Studies {
    game: Arc<Game>,
    /// For each side, the first that knows just the same at the start, whose studies it shares.
    alike: OnceLock<Option<Vec<usize>>>,
    surveys: Shelf<Student, (Arc<Survey>, Size)>,
    made: Shelf<(Student, Skill, usize), Study>,
}

impl Studies {
    /// `game` must be a silent one.
    pub fn new(game: &Arc<Game>) -> Self {
        let (surveys, made) = (Shelf(Mutex::default()), Shelf(Mutex::default()));
        Self { game: game.clone(), alike: OnceLock::new(), surveys, made }
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    /// The one for the battle of this `seed`. `None` if the rules have no decisions, or the forces cannot be deployed. While a study is being made, `report`
    /// hears how much is done, and last of all hears 1.
    pub fn study(
        &self,
        side: usize,
        skill: Skill,
        takes_advice: bool,
        seed: u64,
        report: &dyn Fn(f32),
    ) -> Option<Arc<Study>> {
        self.game.decisions().first()?;
        let takes_advice = takes_advice && self.game.decisions().iter().any(|it| it.has_script);
        let side = self.alike.get_or_init(|| self.sides_alike()).as_ref()?[side];
        let (student, number) = ((side, takes_advice), study_of(seed));
        let survey = || {
            self.imagine(student, |imagined, opening| {
                let (survey, size) = reconnoitre(&self.game, imagined, opening, takes_advice);
                (Arc::new(survey), size)
            })
        };
        self.made.get((student, skill, number), || {
            report(0.0);
            let study = self.surveys.get(student, survey).and_then(|survey| {
                self.imagine(student, |imagined, opening| {
                    Study::new(&survey, imagined, opening, skill.effort(), number, report)
                })
            });
            report(1.0);
            study
        })
    }

    /// Each piece of work has a fresh battle, so that the steps which it counts do not depend on what came before.
    fn imagine<T>(
        &self,
        (side, takes_advice): Student,
        work: impl FnOnce(&mut Imagined, &Bookmark) -> T,
    ) -> Option<T> {
        self.deployed(takes_advice)?.imagine(|imagined| {
            let (opening, _) = opening(imagined, side)?;
            Some(work(imagined, &opening))
        })
    }

    fn deployed(&self, takes_advice: bool) -> Option<Battle> {
        let mut battle = Battle::new(&self.game);
        battle.skip_advice(!takes_advice);
        (battle.advance(&mut Generator::new(0, 0)).ok()? == Status::BetweenTurns).then_some(battle)
    }

    fn sides_alike(&self) -> Option<Vec<usize>> {
        let sides = 0..self.game.outline.sides.len();
        if !self.game.has_secrets() {
            return Some(sides.map(|_| 0).collect());
        }
        let known = self.deployed(false)?.imagine(|imagined| {
            let start = imagined.bookmark();
            let known_to = |side| {
                imagined.go_back(&start);
                opening(imagined, side).map(|(_, fingerprint)| fingerprint)
            };
            sides.map(known_to).collect::<Option<Vec<_>>>()
        })?;
        known.iter().map(|own| known.iter().position(|other| other == own)).collect()
    }
}

/// The start of the battle as `side` knows it, and its fingerprint. If the rules give the others secrets before
/// anything has been rolled or chosen, it begins after that, without them.
fn opening(imagined: &mut Imagined, side: usize) -> Option<(Bookmark, u64)> {
    imagined.forget_secrets(side).ok()?;
    imagined.take_luck(0);
    let deployed = (imagined.bookmark(), imagined.fingerprint());
    let is_asked = matches!(imagined.advance(), Ok(Status::Decision(offer)) if offer.side == side);
    if is_asked && imagined.dice_rolled() == 0 {
        let before = imagined.fingerprint();
        imagined.forget_secrets(side).ok()?;
        if imagined.fingerprint() != before {
            return Some((imagined.bookmark(), imagined.fingerprint()));
        }
    }
    Some(deployed)
}

#[test]
fn a_thread_that_waits_for_a_study_gives_up_its_claim_on_memory() {
    let shelf = Shelf::<u8, u8>(Mutex::default());
    let has_begun = std::sync::Barrier::new(2);
    let make = || {
        let _gate = MemoryGate::begin();
        has_begun.wait();
        MemoryGate::hold(usize::MAX);
        Some(7)
    };
    let _gate = MemoryGate::begin();
    MemoryGate::hold(usize::MAX);
    std::thread::scope(|threads| {
        threads.spawn(|| shelf.get(0, make));
        has_begun.wait();
        assert_eq!(shelf.get(0, || None), Some(Arc::new(7)));
    });
}
