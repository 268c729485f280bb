//! What has happened in a battle, secrets and all, and who may be told of it.

use std::rc::Rc;

use enfilade_runtime::battle::{Entry, Outline, Piece, Scene};

use crate::limits::MAP_PARTS;
use crate::map::{Marks, View, set_out};
use crate::{Ink, roll};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Sees no secret.
    Public,
    Side(usize),
    /// Sees them all.
    Umpire,
}

impl Audience {
    /// Whether it may see what gives away the secrets of all of `sides`.
    pub(crate) fn may_see(self, sides: &[usize]) -> bool {
        self == Self::Umpire || sides.iter().all(|&side| self == Self::Side(side))
    }

    pub(crate) fn status(self, piece: &Piece) -> &str {
        let supposed = match self {
            Self::Umpire => None,
            Self::Side(side) => piece.supposed_statuses.get(side),
            Self::Public => piece.supposed_statuses.last(),
        };
        supposed.unwrap_or(&piece.status)
    }

    /// Each of the piece's secret fields that it may see, with its value.
    pub(crate) fn secrets(self, piece: &Piece) -> impl Iterator<Item = (&str, &str)> {
        let is_trusted = self == Self::Umpire || piece.side.map(Self::Side) == Some(self);
        let seen = piece.secrets.iter().filter(move |secret| is_trusted || secret.is_revealed);
        seen.map(|secret| (secret.field.as_str(), secret.value.as_str()))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Moment {
    /// 0 before the first.
    pub turn: usize,
    /// Tells a phase from an earlier one with the same title.
    pub phases_begun: usize,
    pub phase: Option<Rc<str>>,
}

pub(crate) struct Log {
    pub moment: Moment,
    pub text: String,
    secret_of: Vec<usize>,
    workings: String,
    workings_secret_of: Vec<usize>,
}

impl Log {
    pub fn is_for(&self, audience: Audience) -> bool {
        audience.may_see(&self.secret_of)
    }

    pub fn is_secret(&self) -> bool {
        !self.secret_of.is_empty()
    }

    pub fn workings(&self, audience: Audience) -> Option<&str> {
        let is_shown = !self.workings.is_empty() && audience.may_see(&self.workings_secret_of);
        is_shown.then(|| self.workings.trim_end())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won(usize),
    Drawn,
}

pub struct Chronicle {
    pub outline: Outline,
    pub ending: Option<Ending>,
    pub(crate) now: Moment,
    pub(crate) logs: Vec<Log>,
    /// The table as deployed and as each turn ended; and in the middle of a turn, as it is now.
    pub(crate) views: Vec<View>,
    pub(crate) assumed: Vec<usize>,
    phases: usize,
    before_secret_phases: Vec<Moment>,
    is_last_view_passing: bool,
    marks: Marks,
    keeps_workings: bool,
    map_parts: usize,
}

impl Chronicle {
    pub(crate) fn new(outline: Outline, keeps_workings: bool) -> Self {
        Self {
            outline,
            ending: None,
            now: Moment::default(),
            logs: Vec::new(),
            views: Vec::new(),
            assumed: Vec::new(),
            phases: 0,
            before_secret_phases: Vec::new(),
            is_last_view_passing: false,
            marks: Marks::default(),
            keeps_workings,
            map_parts: 0,
        }
    }

    pub(crate) fn record(&mut self, entry: Entry) {
        match entry {
            Entry::Turn(turn) => self.now = Moment { turn, phase: None, ..self.now },
            Entry::Phase { title, is_secret } => {
                self.before_secret_phases.extend(is_secret.then(|| self.now.clone()));
                self.phases += 1;
                self.now.phases_begun = self.phases;
                self.now.phase = Some(title.into());
            }
            // What comes next must not be told under its heading.
            Entry::SecretPhaseEnds => {
                let before = self.before_secret_phases.pop().unwrap_or_default();
                self.now = Moment { turn: self.now.turn, ..before };
            }
            Entry::Log { text, secret_of, workings, workings_secret_of } => {
                let workings = match self.keeps_workings {
                    true => roll::account(&workings, Ink::Plain),
                    false => String::new(),
                };
                let moment = self.now.clone();
                self.logs.push(Log { moment, text, secret_of, workings, workings_secret_of });
            }
        }
    }

    /// A scene that `is_passing` is kept only until the next.
    pub(crate) fn see(&mut self, mut scene: Scene, is_passing: bool) {
        set_out(&mut scene);
        if self.is_last_view_passing {
            self.views.pop();
        }
        // Only lasting scenes settle the marks, so they do not depend on who was asked what.
        let marks = self.marks.extended(&scene);
        if !is_passing {
            self.map_parts += parts(&scene);
            self.marks = marks.clone();
        }
        self.is_last_view_passing =
            is_passing || (self.map_parts > MAP_PARTS && !self.views.is_empty());
        self.views.push(View { turn: self.now.turn, scene, marks });
    }

    /// The table as it was last seen.
    pub fn view(&self) -> Option<&View> {
        self.views.last()
    }

    pub fn turn(&self) -> usize {
        self.now.turn
    }

    /// Different for each phase of the battle.
    pub fn phases_begun(&self) -> usize {
        self.now.phases_begun
    }

    pub fn has_secrets(&self) -> bool {
        let pieces = self.view().into_iter().flat_map(|view| &view.scene.pieces);
        pieces.flat_map(|piece| &piece.secrets).next().is_some()
    }

    /// "Turn 2", and the time if the clock gives one.
    pub(crate) fn heading(&self, turn: usize) -> (String, Option<&str>) {
        let Some(index) = turn.checked_sub(1) else { return ("Deployment".to_owned(), None) };
        let time = self.outline.turns.get(index).map(String::as_str);
        (format!("Turn {turn}"), time.filter(|time| !time.is_empty()))
    }

    pub fn verdict(&self) -> String {
        let turn = self.turn();
        match self.ending {
            Some(Ending::Won(side)) => {
                format!("Victory to {} on turn {turn}.", self.outline.sides[side].title)
            }
            Some(Ending::Drawn) => format!("A draw: nobody has won by the end of turn {turn}."),
            None if turn == 0 => "The battle has not begun.".to_owned(),
            None => format!("The battle is unfinished, on turn {turn}."),
        }
    }
}

/// What a scene counts for against [`MAP_PARTS`]. Long texts take as much room as more units would.
fn parts(scene: &Scene) -> usize {
    const BYTES_IN_A_PART: usize = 500;
    let features =
        scene.features.iter().map(|it| it.points.len() + it.title.len() / BYTES_IN_A_PART);
    let pieces = scene.pieces.iter().map(|piece| {
        let secrets: usize = piece.secrets.iter().map(|it| it.field.len() + it.value.len()).sum();
        let statuses: usize =
            piece.supposed_statuses.iter().chain([&piece.status]).map(String::len).sum();
        1 + (piece.name.len() + statuses + secrets) / BYTES_IN_A_PART
    });
    let hexes =
        scene.hexes.iter().map(|map| map.terrain.len() + map.along.len() + map.across.len());
    features.chain(pieces).chain(hexes).sum()
}
