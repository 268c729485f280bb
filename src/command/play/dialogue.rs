//! A battle with people in it: telling the news, asking, and saving after every answer.

mod answers;

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use enfilade_play::history::{Audience, History};
use enfilade_play::session::{Session, Wait};
use enfilade_report::battle::briefing_text;
use enfilade_report::battle::prompt::{self, Menu, Request};
use enfilade_report::limits::IDLE_ANSWERS;
use enfilade_report::map::TextMap;
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Decision, RollRequest};
use enfilade_tasks::work::Diagnostics;

use super::autosave::Autosave;
use super::reporter::Reporter;
use super::screen::Screen;
use super::viewers::Viewers;

/// The conversation with the people who are playing a battle.
pub struct Dialogue<'a> {
    reporter: &'a Reporter<'a>,
    autosave: &'a mut Autosave,
    screen: Screen,
    viewers: Viewers,
    /// The phase in which the map was last drawn unasked, and what it showed.
    drawn: Option<(usize, String)>,
    /// The options of the present decision that `list` has yet to show.
    unlisted: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Wanted<'a> {
    Choice(&'a Decision),
    Dice(&'a RollRequest),
}

/// What ends the asking.
enum Step {
    Moved,
    TookBack,
    Left,
}

impl<'a> Dialogue<'a> {
    pub fn new(
        reporter: &'a Reporter,
        session: &Session,
        autosave: &'a mut Autosave,
        screen: Screen,
    ) -> Self {
        let viewers = Viewers::new(session.room(), screen.ink);
        Self { reporter, autosave, screen, viewers, drawn: None, unlisted: Vec::new() }
    }

    /// Until the battle ends or the people leave.
    pub fn hold(mut self, session: &mut Session) -> Result<(), TracedError> {
        let ink = self.screen.ink;
        self.screen.show(
            &self.reporter.report(&session.history, session.setup(), Audience::Public).opening(ink),
        );
        let path = self.autosave.path.display();
        self.screen
            .say(&format!("Every move is saved in {path}. Type `help` for what you can do."));
        let played = self.brief(session).map_or(Ok(()), |()| self.play(session));
        self.give_back_the_screen(&session.history);
        if session.history.ending.is_some() {
            let report = self.reporter.report(&session.history, session.setup(), Audience::Public);
            self.screen.show(&report.closing(self.screen.columns(), ink));
        } else if played.is_ok() && self.autosave.keep(session).is_ok() {
            self.screen.show("\n");
            self.screen
                .say(&format!("The battle is saved. To go on: {}", self.autosave.resuming()));
        }
        played
    }

    /// Shows each person their briefing: alone, if they share the screen. `None` if they leave.
    fn brief(&mut self, session: &Session) -> Option<()> {
        let history = &session.history;
        let is_shared = session.room() == Audience::Public;
        for side in session.setup().human_sides() {
            let briefing =
                briefing_text(&history.outline.sides[side], self.screen.columns(), self.screen.ink);
            if briefing.is_empty() || !is_shared {
                self.screen.show(&briefing);
                continue;
            }
            while let Err(request) = self.pass_the_screen(history, side) {
                (request == Request::Undo)
                    .then(|| self.screen.say("That must wait for the briefings."))?;
            }
            self.screen.show(&(briefing + "\nPress Enter when you have read it.\n"));
            self.screen.listen().filter(|line| Request::read(line) != Some(Request::Quit))?;
            self.give_back_the_screen(history);
        }
        Some(())
    }

    fn play(&mut self, session: &mut Session) -> Result<(), TracedError> {
        let mut step = Step::Moved;
        loop {
            let wait = session.run()?;
            if matches!(step, Step::TookBack) {
                self.viewers.rewind(&session.history);
            }
            self.keep(session);
            step = match &wait {
                Wait::Decision(decision) => self.ask(session, Wanted::Choice(decision)),
                Wait::Roll(dice) => self.ask(session, Wanted::Dice(dice)),
                Wait::Ended | Wait::BetweenTurns => return Ok(()),
            };
            match step {
                Step::Left => return Ok(()),
                // At once, in case what follows never finishes.
                Step::Moved | Step::TookBack => self.autosave.keep(session).ok(),
            };
        }
    }

    /// A battle that cannot be saved goes on, since `save FILE` may yet rescue it.
    fn keep(&mut self, session: &Session) -> bool {
        let kept = self.autosave.keep(session);
        if let Err(problem) = &kept {
            self.complain(problem);
            self.screen.say("To save it somewhere else, type `save` and the name of a file.");
        }
        kept.is_ok()
    }

    fn complain(&self, problem: &Diagnostics) {
        self.reporter.output.diagnostics(&problem.files, &problem.diagnostics);
    }

    fn tell_news(&mut self, history: &History) {
        self.screen.show(&self.viewers.teller().news(history, self.reporter.explains));
    }

    fn give_back_the_screen(&mut self, history: &History) {
        if self.viewers.pass_to(None, history) {
            self.screen.clear();
        }
        self.tell_news(history);
    }

    /// The room hears the public news, and then one side is left alone with its own, unless the last player
    /// asks to leave or to take a move back.
    fn pass_the_screen(&mut self, history: &History, side: usize) -> Result<(), Request<'static>> {
        self.give_back_the_screen(history);
        self.screen.show("\n");
        self.wait_for_privacy(&history.outline.sides[side].title)?;
        self.viewers.pass_to(Some(side), history);
        self.screen.show(&self.viewers.teller().secret_news(history, self.reporter.explains));
        Ok(())
    }

    /// Whoever types anything but Enter has not left the screen. A script may give the same answer to everything.
    fn wait_for_privacy(&mut self, title: &str) -> Result<(), Request<'static>> {
        for _ in 0..IDLE_ANSWERS {
            self.screen.say(&format!(
                "The screen goes to {title}. Press Enter when nobody else can see it."
            ));
            let line = self.screen.listen().ok_or(Request::Quit)?;
            match Request::read(&line) {
                Some(Request::Quit) => break,
                Some(Request::Undo) => return Err(Request::Undo),
                _ if line.is_empty() => return Ok(()),
                None | Some(Request::Advice | Request::Finish) if !self.screen.has_a_keyboard() => {
                    return Ok(());
                }
                _ => {}
            }
        }
        Err(Request::Quit)
    }

    fn ask(&mut self, session: &mut Session, wanted: Wanted) -> Step {
        if let Wanted::Choice(Decision { offer, .. }) = wanted
            && session.needs_privacy()
            && !self.viewers.is_with(offer.side)
        {
            while let Err(request) = self.pass_the_screen(&session.history, offer.side) {
                if let Break(step) = self.obey(session, wanted, request) {
                    return step;
                }
            }
            self.drawn = None;
        }
        let history = &session.history;
        self.tell_news(history);
        self.screen.show(&self.viewers.teller().present(history));
        if matches!(wanted, Wanted::Choice(_)) {
            self.draw_if_it_is_news(history);
        }
        self.prompt(history, wanted);
        for _ in 0..IDLE_ANSWERS {
            let Some(line) = self.screen.listen() else { return Step::Left };
            if let Break(step) = self.hear(session, wanted, &line) {
                return step;
            }
        }
        self.screen
            .say(&format!("That is {IDLE_ANSWERS} answers without a move, so I am stopping."));
        Step::Left
    }

    fn prompt(&mut self, history: &History, wanted: Wanted) {
        let columns = self.screen.columns();
        let ink = self.screen.ink;
        self.unlisted.clear();
        self.screen.show(&match wanted {
            Wanted::Choice(decision) => Menu::new(history, decision).question(columns, ink),
            Wanted::Dice(dice) => prompt::dice(dice, ink),
        });
    }

    fn obey(
        &mut self,
        session: &mut Session,
        wanted: Wanted,
        request: Request,
    ) -> ControlFlow<Step> {
        match (request, wanted) {
            (Request::Quit, _) => return Break(Step::Left),
            (Request::Help, _) => self.screen.show(prompt::HELP),
            (Request::Map(unit), _) => {
                self.draw(&session.history, unit);
                self.prompt(&session.history, wanted);
            }
            (Request::List, Wanted::Choice(decision)) => self.list(&session.history, decision),
            (Request::List, Wanted::Dice(_)) => self.screen.say("Dice have no options to list."),
            (Request::Hint, Wanted::Choice(decision)) => {
                let (prospects, columns) = (session.hint(), self.screen.columns());
                self.screen.show(&prompt::hint(
                    &session.history.outline,
                    decision,
                    &prospects,
                    columns,
                ));
            }
            (Request::Advice, Wanted::Choice(decision)) => match session.take_advice() {
                Ok(places) => {
                    self.screen.say(&format!("You take {}.", prompt::chosen(decision, &places)));
                    return Break(Step::Moved);
                }
                Err(wrong) => self.screen.say(&wrong.to_string()),
            },
            (Request::Finish, Wanted::Choice(_)) => {
                session.take_advice_for_the_phase().ok();
                return Break(Step::Moved);
            }
            (Request::Hint | Request::Finish, Wanted::Dice(_)) => {
                self.screen.say("Dice take no advice.")
            }
            (Request::Advice, Wanted::Dice(_)) => {
                session.give_faces(&[]).ok();
                return Break(Step::Moved);
            }
            (Request::Why, _) => match self.viewers.teller().why(&session.history).as_str() {
                "" => self.screen.say("There are no dice behind the latest news that you may see."),
                workings => self.screen.show(workings),
            },
            (Request::Undo, _) => match session.undo() {
                Some(taken_back) => {
                    let said = match (taken_back.side(), wanted) {
                        (Some(side), Wanted::Choice(asked)) if side != asked.offer.side => {
                            let title = &session.history.outline.sides[side].title;
                            format!(
                                "The last move was {title}'s. It is taken back, and they will be asked again."
                            )
                        }
                        _ => "Taken back.".to_owned(),
                    };
                    self.screen.say(&said);
                    return Break(Step::TookBack);
                }
                None => self.screen.say("There is no move to take back."),
            },
            (Request::Dice, _) => return self.switch_dice(session, wanted),
            (Request::Save(file), _) => self.save(session, file),
        }
        Continue(())
    }

    fn switch_dice(&mut self, session: &mut Session, wanted: Wanted) -> ControlFlow<Step> {
        let by_hand = !session.has_real_dice();
        self.screen.say(if by_hand {
            "You roll the dice from now on."
        } else {
            "I roll the dice from now on."
        });
        if matches!(wanted, Wanted::Dice(_)) {
            session.give_faces(&[]).ok();
        }
        session.use_real_dice(by_hand);
        if matches!(wanted, Wanted::Dice(_)) { Break(Step::Moved) } else { Continue(()) }
    }

    fn save(&mut self, session: &Session, file: Option<&str>) {
        if let Some(path) = file.map(Path::new).filter(|path| !self.autosave.is_at(path))
            && let Err(problem) = self.autosave.move_to(path, session)
        {
            return self.complain(&problem);
        }
        if self.keep(session) {
            self.screen.say(&format!("Every move is saved in {}.", self.autosave.path.display()));
        }
    }

    /// Once in a phase, and only if it looks different: a change that cannot be seen may be a secret.
    fn draw_if_it_is_news(&mut self, history: &History) {
        let phase = history.phases_begun();
        if self.drawn.as_ref().is_some_and(|(then, _)| *then == phase) {
            return;
        }
        let map = self.map(history, None);
        if self.drawn.as_ref().is_none_or(|(_, earlier)| *earlier != map) {
            self.screen.show(&map);
            self.drawn = Some((phase, map));
        }
    }

    fn draw(&mut self, history: &History, unit: Option<&str>) {
        let audience = self.viewers.teller().audience;
        let focus = unit.and_then(|unit| history.situation(audience)?.find(unit));
        if let (Some(unit), None) = (unit, focus) {
            return self.screen.say(&format!("No unit on the table is called `{unit}`."));
        }
        let map = self.map(history, focus);
        self.screen.show(&map);
    }

    fn map(&mut self, history: &History, focus: Option<usize>) -> String {
        let audience = self.viewers.teller().audience;
        let Some(situation) = history.situation(audience) else { return String::new() };
        let outline = &history.outline;
        TextMap { situation, outline, audience, columns: self.screen.columns(), focus }
            .write(self.screen.ink)
    }
}
