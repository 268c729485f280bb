//! The one battle that this worker holds. Its save is all that the page needs to take it up again.

pub mod messages;
pub mod options;
mod view;

use std::cell::RefCell;
use std::rc::Rc;

use enfilade_compiler::Inputs;
use enfilade_play::player::{self, Prospect, Skill};
use enfilade_play::save::{Save, Texts};
use enfilade_play::session::{Session, Wait};
use enfilade_report::battle::{Form, Report, prompt};
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Outline, Particular, WrongAnswer, deploy};
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::work::Diagnostics;

use crate::errors::bad_request;
use crate::files::{EncodedFile, UserFiles};
use crate::progress::show_thinking;
use crate::seed::parse_seed;
use messages::{Act, Battle, BeginRequest, Seats};
use view::Bookmarks;

thread_local! {
    static OPEN_BATTLE: RefCell<Option<OpenBattle>> = const { RefCell::new(None) };
}

/// A session that the page is showing, and what it has stopped for.
struct OpenBattle {
    scenario: Rc<Scenario>,
    /// The fields of the units that it lists, by which their counters are drawn.
    fields: Vec<Vec<Particular>>,
    /// The save that the session began from.
    start: Save,
    session: Session<'static>,
    wait: Result<Wait, TracedError>,
    /// For the decision that is waiting, once they have been asked for.
    hints: Vec<Prospect>,
    bookmarks: Bookmarks,
}

pub fn skill_at(level: u8) -> Result<Skill, Diagnostics> {
    Skill::new(level).ok_or_else(|| bad_request("A skill is from 1 to 5"))
}

impl Seats {
    fn for_each_side(
        &self,
        outline: &Outline,
    ) -> Result<(Vec<player::PlayerKind>, Vec<Skill>), Diagnostics> {
        let player =
            |side: usize| self.players.get(side).map(|&kind| kind.into()).unwrap_or_default();
        let sides = outline.sides.len();
        Ok(((0..sides).map(player).collect(), vec![skill_at(self.skill)?; sides]))
    }
}

pub fn begin(user_files: &UserFiles, request: BeginRequest) -> Result<Battle, Diagnostics> {
    let (rules, texts) = Texts::gather(user_files, &request.scenario);
    let scenario = Scenario::new(&request.scenario, &rules, &Inputs::default())?;
    let game = scenario.told()?;
    let (players, skills) = request.seats.for_each_side(&game.outline)?;
    let setup = scenario.setup(parse_seed(&request.seed)?, players, skills);
    let start = Save::new(texts, setup, request.seats.has_real_dice);
    let session = Session::resume(&game, &start, &request.scenario, true)?;
    let mut battle = OpenBattle::new(Rc::new(scenario), start, session);
    battle.go_on(|_| true);
    Ok(open(battle))
}

pub fn resume(file: EncodedFile) -> Result<Battle, Diagnostics> {
    let start = Save::read(&file.name, &file.bytes()?)?;
    let rules = start.texts.load(&start.setup.scenario);
    let scenario = Scenario::new(&start.setup.scenario, &rules, &start.inputs())?;
    let mut session = Session::resume(&scenario.told()?, &start, &file.name, true)?;
    session.skim();
    let mut battle = OpenBattle::new(Rc::new(scenario), start, session);
    battle.go_on(|session| !session.is_behind());
    match battle.wait.as_ref().err().and_then(|error| Session::refusal(&file.name, error)) {
        Some(refusal) => Err(refusal.into()),
        None => Ok(open(battle)),
    }
}

fn open(battle: OpenBattle) -> Battle {
    let view = battle.view(None, true);
    OPEN_BATTLE.set(Some(battle));
    view
}

fn with_battle<T>(
    work: impl FnOnce(&mut OpenBattle) -> Result<T, Diagnostics>,
) -> Result<T, Diagnostics> {
    OPEN_BATTLE.with_borrow_mut(|battle| {
        work(battle.as_mut().ok_or_else(|| bad_request("No battle is under way"))?)
    })
}

/// The whole battle so far, as a page.
pub fn account() -> Result<String, Diagnostics> {
    with_battle(|battle| battle.account())
}

pub fn act(act: Act) -> Result<Battle, Diagnostics> {
    with_battle(|battle| battle.act(act))
}

fn wrong_answer(wrong: WrongAnswer) -> Diagnostics {
    bad_request(wrong.to_string())
}

/// Whether a session that is between turns has played `turn`.
fn has_played(turn: usize) -> impl Fn(&Session) -> bool {
    move |session| session.history.turn() >= turn
}

impl OpenBattle {
    fn new(scenario: Rc<Scenario>, start: Save, session: Session<'static>) -> Self {
        show_thinking(session.opponents());
        let deployed = deploy(&scenario.compiled.program).and_then(Result::ok);
        Self {
            fields: deployed.map(|it| it.fields).unwrap_or_default(),
            scenario,
            start,
            session,
            wait: Ok(Wait::BetweenTurns),
            hints: Vec::new(),
            bookmarks: Bookmarks::default(),
        }
    }

    /// Until a person is needed or, if none ever will be, until the end of a turn that `is_far_enough`.
    fn go_on(&mut self, is_far_enough: impl Fn(&Session) -> bool) {
        self.hints.clear();
        loop {
            self.wait = self.session.advance();
            let is_between_turns = matches!(self.wait, Ok(Wait::BetweenTurns));
            if !is_between_turns || !self.session.is_attended() && is_far_enough(&self.session) {
                return;
            }
        }
    }

    /// The last turn that has been begun, or a later one than there can be if the battle can go no further.
    fn turn_reached(&self) -> usize {
        match self.wait {
            Ok(Wait::Ended) | Err(_) => usize::MAX,
            _ => self.session.history.turn(),
        }
    }

    fn act(&mut self, act: Act) -> Result<Battle, Diagnostics> {
        let (mut turn, canvas) = (self.turn_reached(), self.canvas());
        let before = self.bookmark();
        let goes_back = matches!(act, Act::Undo | Act::Seat(_));
        let session = &mut self.session;
        match (act, &self.wait) {
            (Act::Turn(wanted), Ok(Wait::BetweenTurns)) if wanted as usize > turn => {
                turn = wanted as usize
            }
            (Act::Turn(wanted), _) => return Ok(self.view(Some(wanted as usize), false)),
            (Act::Undo, _) => drop(session.undo()),
            (Act::Seat(seats), _) => self.seat(&seats)?,
            (_, Err(_)) => return Err(wrong_answer(WrongAnswer::NotAsked)),
            (Act::Choose(places), _) => session.choose(&places).map_err(wrong_answer)?,
            (Act::Point(at), _) => {
                let canvas = canvas.ok_or_else(|| wrong_answer(WrongAnswer::OnlyListed))?;
                drop(session.choose_point(canvas.point(at)).map_err(wrong_answer)?)
            }
            (Act::Hint, _) => {
                self.hints = session.hint();
                return Ok(self.view(None, false));
            }
            (Act::Advice, _) => drop(session.take_advice().map_err(wrong_answer)?),
            (Act::Finish, _) => session.take_advice_for_the_phase().map_err(wrong_answer)?,
            (Act::Dice(line), _) => {
                session.give_faces(&prompt::faces(&line)).map_err(wrong_answer)?
            }
        }
        self.go_on(has_played(turn));
        match before.filter(|_| !goes_back && self.session.is_attended()) {
            Some(before) => self.bookmarks.add(before, &self.session.history),
            None => self.bookmarks = Bookmarks::default(),
        }
        Ok(self.view(None, true))
    }

    fn seat(&mut self, seats: &Seats) -> Result<(), Diagnostics> {
        let session = &mut self.session;
        let (players, skills) = seats.for_each_side(&session.history.outline)?;
        let people = (0..players.len()).filter(|&side| players[side] == player::PlayerKind::Human);
        if session.are_seats_fixed() && !people.eq(session.setup().human_sides()) {
            return Err(bad_request(
                "This game has secrets, so people keep their seats until it is over.",
            ));
        }
        session.use_real_dice(seats.has_real_dice);
        session.change_seats(players, skills);
        session.skim();
        Ok(())
    }

    /// The account names the assumptions that were used, which a session that has skimmed does not all know.
    fn account(&self) -> Result<String, Diagnostics> {
        let start = self.session.save(&self.start);
        let session = Session::resume(self.session.game(), &start, &start.setup.scenario, true)?;
        let mut in_full = Self::new(self.scenario.clone(), start, session);
        in_full.go_on(has_played(self.turn_reached()));
        Ok(in_full.report().write(Form::Html))
    }

    fn report(&self) -> Report<'_> {
        Report {
            title: &self.scenario.title,
            setup: self.session.setup(),
            history: &self.session.history,
            audience: self.session.audience(),
            explains: true,
            assumptions: &self.scenario.assumptions,
            wording: crate::tips::word,
        }
    }
}
