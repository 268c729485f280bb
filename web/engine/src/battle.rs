//! The one battle that this worker holds. Its save is all that the page needs to take it up again.

pub mod messages;

use std::cell::RefCell;
use std::rc::Rc;

use enfilade_compiler::Inputs;
use enfilade_grammar::Diagnostic;
use enfilade_play::moves::Move;
use enfilade_play::player::{self, Prospect, Skill};
use enfilade_play::save::{Save, Texts};
use enfilade_play::session::{Session, Wait};
use enfilade_report::battle::{Form, Report, prompt, words};
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Decision, Outline, WrongAnswer};
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::work::Diagnostics;

use crate::errors::{bad_request, error_text};
use crate::files::{EncodedFile, UserFiles};
use crate::progress::show_thinking;
use crate::seed::parse_seed;
use messages::{
    Act, Battle, BattleSave, BeginRequest, Choice, ChoiceOption, Hint, PlayerKind, Side, Subject,
    Waiting,
};

thread_local! {
    static OPEN_BATTLE: RefCell<Option<OpenBattle>> = const { RefCell::new(None) };
}

/// A session that the page is showing, and what it has stopped for.
struct OpenBattle {
    scenario: Rc<Scenario>,
    /// The save that the session began from.
    start: Save,
    session: Session<'static>,
    wait: Result<Wait, TracedError>,
    /// For the decision that is waiting, once they have been asked for.
    hints: Vec<Prospect>,
}

pub fn skill_at(level: u8) -> Result<Skill, Diagnostics> {
    Skill::new(level).ok_or_else(|| bad_request("A skill is from 1 to 5"))
}

/// A side that is not named goes to the built-in player.
fn seated(outline: &Outline, kinds: &[PlayerKind]) -> Vec<player::PlayerKind> {
    let player = |side: usize| kinds.get(side).map(|&kind| kind.into()).unwrap_or_default();
    (0..outline.sides.len()).map(player).collect()
}

pub fn begin(user_files: &UserFiles, request: BeginRequest) -> Result<Battle, Diagnostics> {
    let (rules, texts) = Texts::gather(user_files, &request.scenario);
    let scenario = Scenario::new(&request.scenario, &rules, &Inputs::default())?;
    let game = scenario.told()?;
    let players = seated(&game.outline, &request.players);
    let skills = vec![Skill::default(); players.len()];
    let setup = scenario.setup(parse_seed(&request.seed)?, players, skills);
    let start = Save::new(texts, setup, request.has_real_dice);
    let session = Session::resume(&game, &start, &request.scenario, true)?;
    let mut battle = OpenBattle::new(Rc::new(scenario), start, session);
    battle.go_on(|_| true);
    Ok(open(battle))
}

/// Whether a person had a hand in a saved battle, so that its seed alone would not bring it back.
pub fn has_human_moves(file: EncodedFile) -> Result<bool, Diagnostics> {
    Ok(Save::read(&file.name, &file.bytes()?)?.moves.iter().any(Move::is_by_hand))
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

/// The whole battle so far, as a page.
pub fn account() -> Result<String, Diagnostics> {
    OPEN_BATTLE.with_borrow(|battle| battle.as_ref().ok_or_else(no_battle)?.account())
}

fn no_battle() -> Diagnostics {
    bad_request("No battle is under way")
}

pub fn act(act: Act) -> Result<Battle, Diagnostics> {
    OPEN_BATTLE.with_borrow_mut(|battle| battle.as_mut().ok_or_else(no_battle)?.act(act))
}

fn wrong_answer(message: impl ToString) -> Diagnostics {
    Diagnostic::error("wrong-answer", message.to_string()).into()
}

/// Whether a session that is between turns has played `turn`.
fn has_played(turn: usize) -> impl Fn(&Session) -> bool {
    move |session| session.history.turn() >= turn
}

impl OpenBattle {
    fn new(scenario: Rc<Scenario>, start: Save, session: Session<'static>) -> Self {
        show_thinking(session.opponents());
        Self { scenario, start, session, wait: Ok(Wait::BetweenTurns), hints: Vec::new() }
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
        let mut turn = self.turn_reached();
        let session = &mut self.session;
        match (act, &self.wait) {
            (Act::Turn(wanted), Ok(Wait::BetweenTurns)) if wanted as usize > turn => {
                turn = wanted as usize
            }
            (Act::Turn(wanted), _) => return Ok(self.view(Some(wanted as usize), false)),
            (Act::Undo, _) => {
                drop(session.undo().ok_or_else(|| wrong_answer("There is no move to take back"))?)
            }
            (Act::Seat { players, has_real_dice }, _) => {
                session.use_real_dice(has_real_dice);
                let players = seated(&session.history.outline, &players);
                session.change_seats(players, session.setup().skills.clone());
                session.skim();
            }
            (Act::Skill(level), _) => {
                let players = session.setup().players.clone();
                let skills = vec![skill_at(level)?; players.len()];
                session.change_seats(players, skills);
                session.skim();
            }
            (_, Err(_)) => return Err(wrong_answer(WrongAnswer::NotAsked)),
            (Act::Choose(places), _) => session.choose(&places).map_err(wrong_answer)?,
            (Act::Point(east, north), _) => {
                let point =
                    prompt::read_point(&session.history.outline, &format!("{east}, {north}"));
                let advice = "Give two lengths, such as 12in and 20in, or two bare numbers";
                let point = point.ok_or_else(|| wrong_answer(advice))?;
                drop(session.choose_point(point).map_err(wrong_answer)?)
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
        Ok(self.view(None, true))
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

    /// The page's view of `turn`, or else of the latest.
    fn view(&self, turn: Option<usize>, has_moved: bool) -> Battle {
        let history = &self.session.history;
        let setup = self.session.setup();
        let shown = turn.unwrap_or(usize::MAX).min(history.turn());
        let sides = history.outline.sides.iter().zip(&setup.players).zip(&setup.skills);
        let sides = sides.map(|((side, &player), skill)| Side {
            title: side.title.clone(),
            player: player.into(),
            skill: skill.level(),
        });
        let is_asking = matches!(self.wait, Ok(Wait::Decision(_) | Wait::Roll(_)))
            && shown > 1
            && shown == history.turn();
        Battle {
            title: self.scenario.title.name.clone(),
            rules: self.scenario.title.rules.clone(),
            scenario: setup.scenario.clone(),
            seed: setup.seed.to_string(),
            sides: sides.collect(),
            has_real_dice: self.session.has_real_dice(),
            shown,
            latest: history.turn(),
            html: self.report().turn_in_html(shown),
            html_before: is_asking.then(|| self.report().turn_in_html(shown - 1)),
            wait: self.waiting(),
            save: has_moved.then(|| self.save_for_the_page()),
        }
    }

    fn waiting(&self) -> Waiting {
        let history = &self.session.history;
        match &self.wait {
            Ok(Wait::BetweenTurns) => Waiting::Turn,
            Ok(Wait::Decision(decision)) => Waiting::Choice(self.choice(decision)),
            Ok(Wait::Roll(roll)) => Waiting::Dice { text: prompt::dice_wanted(roll) },
            Ok(Wait::Ended) => {
                let losses = words::losses(history, self.session.audience());
                Waiting::End { text: words::verdict(history), losses }
            }
            Err(error) => {
                let problem = self.scenario.compiled.problem(self.session.game().diagnostic(error));
                Waiting::Fault { text: error_text(&problem) }
            }
        }
    }

    fn choice(&self, decision: &Decision) -> Choice {
        let history = &self.session.history;
        let subjects = prompt::subjects(history, decision).into_iter();
        let options = prompt::options(history, decision).into_iter().zip(&decision.options);
        let options = options.map(|(text, option)| ChoiceOption {
            text,
            unit: option.value.unit(),
            hex: option.value.hex().map(|hex| hex.to_string()),
        });
        let point = decision.offer.takes_a_point.then(|| {
            let now = prompt::subject(history, decision).and_then(|unit| unit.footprint);
            prompt::coordinates(&history.outline, now.unwrap_or_default().position).into()
        });
        let hint = |it: &Prospect| Hint {
            places: it.places.clone(),
            reason: prompt::reason(&history.outline, it),
        };
        Choice {
            side: decision.offer.side,
            text: decision.question.clone(),
            subjects: subjects.map(|(unit, text)| Subject { unit, text }).collect(),
            options: options.collect(),
            fewest: decision.offer.fewest,
            most: decision.offer.most,
            hints: self.hints.iter().map(hint).collect(),
            point,
            is_private: self.session.needs_privacy(),
        }
    }

    fn save_for_the_page(&self) -> BattleSave {
        let save = self.session.save(&self.start);
        let files = save.texts.own_files().map(|(name, text)| (name.to_owned(), text.to_owned()));
        BattleSave { text: save.write(), files: files.collect() }
    }
}
