//! What has happened in a battle, secrets and all, and who may be told of it.

use std::rc::Rc;

use enfilade_runtime::battle::{Entry, Objective, Outline, Piece, Scene};
use enfilade_runtime::trace::Trace;

use crate::limits::MAP_PARTS;
use crate::situation::counters::set_out;
use crate::situation::{Marks, Situation};

/// Whoever is shown a battle, which decides the secrets that may be shown.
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
    pub fn may_see(self, sides: &[usize]) -> bool {
        self == Self::Umpire || sides.iter().all(|&side| self == Self::Side(side))
    }

    /// Its own of some values, one as each side supposes and then one as an onlooker does; or else the `truth`.
    fn supposed<'a, T>(self, supposed: &'a [T], truth: &'a T) -> &'a T {
        let own = match self {
            Self::Umpire => None,
            Self::Side(side) => supposed.get(side),
            Self::Public => supposed.last(),
        };
        own.unwrap_or(truth)
    }

    pub fn status(self, piece: &Piece) -> &str {
        self.supposed(&piece.supposed_statuses, &piece.status).as_str()
    }

    /// The side that holds an objective, as far as this audience knows.
    pub fn holder(self, objective: &Objective) -> Option<usize> {
        *self.supposed(&objective.supposed_holders, &objective.holder)
    }

    /// How many units have left by an exit, as far as this audience knows.
    pub fn exited(self, objective: &Objective) -> usize {
        *self.supposed(&objective.supposed_exits, &objective.exited)
    }

    /// The side whose colour a piece is drawn in. An objective has that of its holder.
    pub fn colours(self, piece: &Piece) -> Option<usize> {
        piece.objective.as_ref().map_or(piece.side, |it| it.exit_for.or(self.holder(it)))
    }

    /// Each of the piece's secret fields that it may see, with its value.
    pub fn secrets(self, piece: &Piece) -> impl Iterator<Item = (&str, &str)> {
        let is_trusted = self == Self::Umpire || piece.side.map(Self::Side) == Some(self);
        let seen = piece.secrets.iter().filter(move |secret| is_trusted || secret.is_revealed);
        seen.map(|secret| (secret.field.as_str(), secret.value.as_str()))
    }
}

/// A turn of a battle, and a phase of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    /// The turn, from 1; 0 during set-up.
    pub turn: usize,
    /// Tells a phase from an earlier one with the same title.
    pub phases_begun: usize,
    pub phase: Option<Rc<str>>,
}

/// One line that the rules have logged, with what led to it.
pub struct Log {
    pub moment: Moment,
    pub text: String,
    secret_of: Vec<usize>,
    workings: Trace,
    workings_secret_of: Vec<usize>,
}

impl Log {
    pub fn is_for(&self, audience: Audience) -> bool {
        audience.may_see(&self.secret_of)
    }

    pub fn is_secret(&self) -> bool {
        !self.secret_of.is_empty()
    }

    pub fn workings(&self, audience: Audience) -> Option<&Trace> {
        let is_shown =
            !self.workings.steps.is_empty() && audience.may_see(&self.workings_secret_of);
        is_shown.then_some(&self.workings)
    }
}

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won(usize),
    Drawn,
}

/// All that has happened in a battle, with every secret.
pub struct History {
    pub outline: Outline,
    pub ending: Option<Ending>,
    pub now: Moment,
    pub logs: Vec<Log>,
    /// The table as deployed and as each turn ended; and in the middle of a turn, as it is now.
    situations: Vec<Situation>,
    /// The same as each side sees it, and then as an onlooker does. Empty until a scene has hidden things.
    views: Vec<Vec<Situation>>,
    pub assumed: Vec<usize>,
    phases: usize,
    before_secret_phases: Vec<Moment>,
    is_last_situation_passing: bool,
    marks: Marks,
    keeps_workings: bool,
    map_parts: usize,
}

/// How far a history had got, so that it can be cut back to there.
pub(crate) struct HistoryMark {
    now: Moment,
    logs: usize,
    lasting_situations: usize,
    phases: usize,
    before_secret_phases: Vec<Moment>,
    marks: Marks,
    map_parts: usize,
}

impl History {
    pub(crate) fn new(outline: Outline, keeps_workings: bool) -> Self {
        Self {
            outline,
            ending: None,
            now: Moment::default(),
            logs: Vec::new(),
            situations: Vec::new(),
            views: Vec::new(),
            assumed: Vec::new(),
            phases: 0,
            before_secret_phases: Vec::new(),
            is_last_situation_passing: false,
            marks: Marks::default(),
            keeps_workings,
            map_parts: 0,
        }
    }

    pub(crate) fn keeps_workings(&self) -> bool {
        self.keeps_workings
    }

    pub(crate) fn mark(&self) -> HistoryMark {
        HistoryMark {
            now: self.now.clone(),
            logs: self.logs.len(),
            lasting_situations: self.situations.len() - usize::from(self.is_last_situation_passing),
            phases: self.phases,
            before_secret_phases: self.before_secret_phases.clone(),
            marks: self.marks.clone(),
            map_parts: self.map_parts,
        }
    }

    pub(crate) fn go_back(&mut self, mark: &HistoryMark) {
        self.ending = None;
        self.now = mark.now.clone();
        self.logs.truncate(mark.logs);
        self.keep_situations(mark.lasting_situations);
        self.phases = mark.phases;
        self.before_secret_phases.clone_from(&mark.before_secret_phases);
        self.is_last_situation_passing = false;
        self.marks = mark.marks.clone();
        self.map_parts = mark.map_parts;
    }

    /// What may be shown to `audience`. Once a battle is over, nothing is secret.
    pub fn audience(&self, audience: Audience) -> Audience {
        if self.ending.is_some() { Audience::Umpire } else { audience }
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
                let workings = if self.keeps_workings { workings } else { Trace::default() };
                let moment = self.now.clone();
                self.logs.push(Log { moment, text, secret_of, workings, workings_secret_of });
            }
        }
    }

    fn keep_situations(&mut self, count: usize) {
        self.situations.truncate(count);
        self.views.iter_mut().for_each(|view| view.truncate(count));
    }

    /// A scene that `is_passing` is kept only until the next.
    pub(crate) fn see(&mut self, scene: Scene, is_passing: bool) {
        self.keep_situations(self.situations.len() - usize::from(self.is_last_situation_passing));
        let sides = self.outline.sides.len();
        if self.views.is_empty() && scene.has_hidden_things() {
            self.views = vec![self.situations.clone(); sides + 1];
        }
        let turn = self.now.turn;
        // A counter's place in its stack must not tell of those that are not shown.
        let seen: Vec<Scene> = (0..self.views.len())
            .map(|viewer| {
                let mut seen = scene.clone();
                seen.keep_from((viewer < sides).then_some(viewer));
                seen
            })
            .map(set_out)
            .collect();
        let scene = set_out(scene);
        // Only lasting scenes settle the marks, so they do not depend on who was asked what.
        let marks = self.marks.extended(&scene);
        if !is_passing {
            self.map_parts += parts(&scene) * (1 + self.views.len());
            self.marks = marks.clone();
        }
        self.is_last_situation_passing =
            is_passing || (self.map_parts > MAP_PARTS && !self.situations.is_empty());
        for (view, scene) in self.views.iter_mut().zip(seen) {
            view.push(Situation { turn, marks: marks.of_those_seen(&scene), scene });
        }
        self.situations.push(Situation { turn, scene, marks });
    }

    /// The table as deployed and as each turn ended; and in the middle of a turn, as it is now. The hidden units and
    /// the `secret var`s that `audience` may not see are left out.
    pub fn situations(&self, audience: Audience) -> &[Situation] {
        let view = match audience {
            Audience::Umpire => None,
            Audience::Side(side) => self.views.get(side),
            Audience::Public => self.views.last(),
        };
        view.unwrap_or(&self.situations)
    }

    /// The table as `audience` last saw it.
    pub fn situation(&self, audience: Audience) -> Option<&Situation> {
        self.situations(audience).last()
    }

    pub fn turn(&self) -> usize {
        self.now.turn
    }

    /// Different for each phase of the battle.
    pub fn phases_begun(&self) -> usize {
        self.now.phases_begun
    }

    pub fn has_secrets(&self) -> bool {
        let pieces =
            self.situations.last().into_iter().flat_map(|situation| &situation.scene.pieces);
        !self.views.is_empty() || pieces.flat_map(|piece| &piece.secrets).next().is_some()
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
    let secrets = scene.secrets.iter().map(|it| {
        1 + (it.title.len() + it.value.as_ref().map_or(0, String::len)) / BYTES_IN_A_PART
    });
    features.chain(pieces).chain(hexes).chain(secrets).sum()
}
