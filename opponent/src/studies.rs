//! The studies that have been made of one game, and what each side may know when it makes one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use enfilade_runtime::battle::imagined::{Bookmark, Imagined};
use enfilade_runtime::battle::{Battle, Game, Status};
use enfilade_values::dice::Generator;

use crate::effort::Skill;
use crate::study::Study;

/// A side, its skill, and whether it takes advice.
type Student = (usize, Skill, bool);

/// Any thread may ask for one.
pub struct Studies {
    game: Arc<Game>,
    /// For each side, the first that knows just the same at the start, whose studies it shares.
    alike: OnceLock<Option<Vec<usize>>>,
    made: Mutex<BTreeMap<Student, Arc<Study>>>,
}

impl Studies {
    /// `game` must be a silent one.
    pub fn new(game: &Arc<Game>) -> Self {
        Self { game: game.clone(), alike: OnceLock::new(), made: Mutex::default() }
    }

    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    /// `None` if the rules have no decisions, or the forces cannot be deployed. While a study is being made, `report`
    /// hears how much is done, and last of all hears 1.
    pub fn study(
        &self,
        side: usize,
        skill: Skill,
        takes_advice: bool,
        report: &dyn Fn(f32),
    ) -> Option<Arc<Study>> {
        self.game.decisions().first()?;
        let takes_advice = takes_advice && self.game.decisions().iter().any(|it| it.has_script);
        let side = self.alike.get_or_init(|| self.sides_alike()).as_ref()?[side];
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(study) = made.get(&(side, skill, takes_advice)) {
            return Some(study.clone());
        }
        let study = self.deployed(takes_advice)?.imagine(|imagined| {
            let (opening, _) = opening(imagined, side)?;
            Some(Arc::new(Study::new(
                &self.game,
                imagined,
                &opening,
                skill.effort(),
                takes_advice,
                report,
            )))
        })?;
        made.insert((side, skill, takes_advice), study.clone());
        Some(study)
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
