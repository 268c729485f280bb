//! The one battle that this worker holds. Its save is all that the page needs to take it up again.

use std::cell::RefCell;

use enfilade_compiler::{Inputs, Rules};
use enfilade_grammar::Diagnostic;

use enfilade_report::battle::{Audience, Form, PLAYERS, Report, Sitting, Title, Wait};
use enfilade_report::battle::{player_name, prompt};
use enfilade_report::save::{Save, Texts};
use enfilade_runtime::Trouble;
use enfilade_runtime::battle::{Game, Player};
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::work::{Problem, assumptions};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::shelf::{Shelf, bytes_of};
use crate::{Answer, refusal, seed, told};

thread_local! {
    static TABLE: RefCell<Option<Table>> = const { RefCell::new(None) };
}

struct Table {
    scenario: &'static Scenario<'static>,
    game: &'static Game<'static>,
    /// As it was when this sitting began.
    start: Save,
    sitting: Sitting<'static>,
    wait: Wait,
    /// What stopped the battle, if something has.
    fault: Option<String>,
}

/// Each battle has a worker of its own, so all of this is freed together when that is stopped.
fn for_good<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn prepare(
    name: &str,
    rules: Rules,
    inputs: Inputs,
) -> Result<(&'static Scenario<'static>, &'static Game<'static>), Problem> {
    let inputs = for_good(inputs);
    let scenario = for_good(Scenario::new(for_good(name.to_owned()), for_good(rules), inputs)?);
    Ok((scenario, for_good(scenario.told()?)))
}

/// A side that is not named goes to the built-in player.
fn seated(game: &Game, names: &[String]) -> Vec<Player> {
    let player = |side: usize| {
        let name = names.get(side)?;
        PLAYERS.iter().find(|(known, _)| known == name).map(|(_, player)| *player)
    };
    (0..game.outline.sides.len()).map(|side| player(side).unwrap_or(Player::Builtin)).collect()
}

#[derive(Deserialize)]
pub struct Beginning {
    scenario: String,
    seed: String,
    players: Vec<String>,
    has_real_dice: bool,
}

pub fn begin(shelf: &Shelf, request: Beginning) -> Answer {
    let (rules, texts) = Texts::gather(shelf, &request.scenario);
    let (scenario, game) = prepare(&request.scenario, rules, Inputs::default())?;
    let terms = scenario.terms(seed(&request.seed)?, seated(game, &request.players));
    let start = Save::new(texts, terms, request.has_real_dice);
    Ok(lay(Table::new(scenario, game, start, 0)))
}

#[derive(Deserialize)]
pub struct Resuming {
    name: String,
    base64: String,
}

pub fn resume(Resuming { name, base64 }: Resuming) -> Answer {
    let save = Save::read(&name, &bytes_of(&base64).map_err(refusal)?)?;
    let (terms, rules) = (&save.terms, save.texts.load(&save.terms.scenario));
    let (scenario, game) = prepare(&terms.scenario, rules, save.inputs())?;
    let (past, _) = Sitting::recall_checked(game, &save, &name, false)?;
    let turn = match past.chronicle.ending {
        Some(_) => usize::MAX,
        None => past.chronicle.turn().saturating_sub(1),
    };
    Ok(lay(Table::new(scenario, game, save, turn)))
}

fn lay(table: Table) -> Value {
    let view = table.view(None, true);
    TABLE.set(Some(table));
    view
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// Shows a turn, and first plays up to it if nobody need be asked anything.
    Turn(u32),
    Choose(Vec<usize>),
    /// Leaves the rest of the phase to the built-in player.
    Finish,
    /// With no faces, the dice are rolled for the player.
    Dice(String),
    Undo,
    Seat {
        players: Vec<String>,
        has_real_dice: bool,
    },
}

/// The whole battle so far, as a page.
pub fn account() -> Answer {
    let page = |table: &Table| table.report(|report| report.write(Form::Html));
    TABLE.with_borrow(|table| table.as_ref().map(page)).map(Value::from).ok_or_else(no_battle)
}

fn no_battle() -> Problem {
    refusal("No battle is under way")
}

pub fn act(act: Act) -> Answer {
    TABLE.with_borrow_mut(|table| table.as_mut().ok_or_else(no_battle)?.act(act))
}

impl Table {
    fn new(scenario: &'static Scenario, game: &'static Game, start: Save, turn: usize) -> Self {
        let mut sitting = Sitting::new(game, &start.terms, start.moves.clone(), true);
        sitting.use_real_dice(start.has_real_dice);
        let mut table = Self { scenario, game, start, sitting, wait: Wait::Breather, fault: None };
        table.go_on(turn);
        table
    }

    /// Until a person is needed or, if none ever will be, until the end of `turn`.
    fn go_on(&mut self, turn: usize) {
        let is_attended = self.start.has_real_dice || !self.start.terms.human_sides().is_empty();
        loop {
            self.wait = self.sitting.advance().unwrap_or_else(|trouble| self.give_up(trouble));
            let seen = self.sitting.chronicle.view().map(|view| view.turn);
            if !matches!(self.wait, Wait::Breather) || !is_attended && seen >= Some(turn) {
                return;
            }
        }
    }

    fn give_up(&mut self, trouble: Trouble) -> Wait {
        let problem = self.scenario.compiled.problem(self.game.diagnostic(&trouble));
        self.fault = Some(told(&problem));
        Wait::Ended
    }

    fn act(&mut self, act: Act) -> Answer {
        let mistake = |message: String| Diagnostic::error("wrong-answer", message);
        let turn = self.sitting.chronicle.turn();
        match (act, &self.wait) {
            (Act::Turn(wanted), Wait::Breather) if wanted as usize > turn => {
                self.go_on(wanted as usize)
            }
            (Act::Turn(wanted), _) => return Ok(self.view(Some(wanted as usize), false)),
            (Act::Choose(places), Wait::Question(_)) => {
                self.sitting.choose(&places).map_err(mistake)?;
                self.go_on(turn);
            }
            (Act::Finish, Wait::Question(first)) => {
                let delegated = (self.sitting.chronicle.phases_begun(), first.side);
                while let Wait::Question(question) = &self.wait
                    && delegated == (self.sitting.chronicle.phases_begun(), question.side)
                {
                    self.sitting.choose(&question.advice).map_err(mistake)?;
                    self.go_on(turn);
                }
            }
            (Act::Dice(line), Wait::Dice(_)) => {
                match &prompt::faces(&line)[..] {
                    [] => self.sitting.roll_for_me(),
                    faces => self.sitting.give_dice(faces).map_err(mistake)?,
                }
                self.go_on(turn);
            }
            (Act::Undo, _) => {
                let none = || mistake("There is no move to take back".to_owned());
                (self.sitting, self.fault) = (self.sitting.undone().ok_or_else(none)?, None);
                self.go_on(turn);
            }
            (Act::Seat { players, has_real_dice }, wait) => {
                let mut start = Save { has_real_dice, ..self.save() };
                start.terms.players = seated(self.game, &players);
                let turn = if matches!(wait, Wait::Ended) { usize::MAX } else { turn };
                *self = Self::new(self.scenario, self.game, start, turn);
            }

            _ => return Err(mistake("That is not what is being asked".to_owned()).into()),
        }
        Ok(self.view(None, true))
    }

    fn save(&self) -> Save {
        self.start.as_far_as(&self.sitting)
    }

    fn audience(&self) -> Audience {
        match (&self.start.terms.human_sides()[..], &self.wait) {
            _ if self.sitting.chronicle.ending.is_some() => Audience::Umpire,
            ([], _) => Audience::Umpire,
            ([only], _) => Audience::Side(*only),
            (_, Wait::Question(question)) => Audience::Side(question.side),
            _ => Audience::Public,
        }
    }

    fn report(&self, write: impl FnOnce(Report) -> String) -> String {
        write(Report {
            title: &Title::of(self.scenario.rules),
            terms: &self.start.terms,
            chronicle: &self.sitting.chronicle,
            audience: self.audience(),
            explains: true,
            assumptions: &assumptions(self.scenario.rules),
        })
    }

    /// Of `turn`, or else of the latest.
    fn view(&self, turn: Option<usize>, has_moved: bool) -> Value {
        let (chronicle, terms) = (&self.sitting.chronicle, &self.start.terms);
        let shown = turn.unwrap_or(usize::MAX).min(chronicle.turn());
        let sides = chronicle.outline.sides.iter().zip(&terms.players);
        let sides =
            sides.map(|(side, it)| json!({ "title": side.title, "player": player_name(*it) }));
        let is_asking = matches!(self.wait, Wait::Question(_) | Wait::Dice(_))
            && shown > 1
            && shown == chronicle.turn();
        let wait = match &self.wait {
            Wait::Breather => json!({ "kind": "turn" }),
            Wait::Ended => match &self.fault {
                Some(fault) => json!({ "kind": "fault", "text": fault }),
                None => {
                    json!({ "kind": "end", "text": chronicle.verdict(), "losses": chronicle.losses() })
                }
            },
            Wait::Question(question) => json!({
                "kind": "choice",
                "side": question.side,
                "text": question.text,
                "subjects": prompt::subjects(chronicle, question),
                "options": prompt::options(chronicle, question),
                "fewest": question.fewest,
                "most": question.most,
                "advice": question.advice,
                "is_private": terms.human_sides().len() > 1 && chronicle.has_secrets(),
            }),
            Wait::Dice(dice) => json!({ "kind": "dice", "text": prompt::dice_wanted(dice) }),
        };
        let title = Title::of(self.scenario.rules);
        json!({
            "title": title.name,
            "rules": title.rules,
            "scenario": terms.scenario,
            "seed": terms.seed.to_string(),
            "sides": Value::from_iter(sides),
            "has_real_dice": self.sitting.has_real_dice(),
            "shown": shown,
            "latest": chronicle.turn(),
            "html": self.report(|report| report.turn_in_html(shown)),
            "html_before": is_asking.then(|| self.report(|report| report.turn_in_html(shown - 1))),
            "wait": wait,
            "save": has_moved.then(|| self.save().write()),
        })
    }
}
