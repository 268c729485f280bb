//! A battle with people in it: telling the news, asking, and saving after every answer.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use enfilade_report::battle::prompt::{self, Request};
use enfilade_report::battle::{Audience, Chronicle, Sitting, Wait};
use enfilade_report::limits::IDLE_ANSWERS;
use enfilade_report::map::TextMap;
use enfilade_report::save::Save;
use enfilade_runtime::Trouble;
use enfilade_runtime::battle::{DiceWanted, Move, Question};
use enfilade_tasks::work::Problem;

use super::Venue;
use super::keeper::Keeper;
use super::onlookers::Onlookers;
use super::screen::Screen;

pub struct Dialogue<'a> {
    venue: &'a Venue<'a>,
    start: &'a Save,
    keeper: &'a mut Keeper,
    screen: Screen,
    onlookers: Onlookers,
    /// The phase in which the map was last drawn unasked, and what it showed.
    drawn: Option<(usize, String)>,
    /// The phase that a side has left to the built-in player, and that side.
    delegated: Option<(usize, usize)>,
}

#[derive(Clone, Copy)]
enum Wanted<'a> {
    Choice(&'a Question),
    Dice(&'a DiceWanted),
}

/// What ends the asking.
enum Step {
    Moved,
    TookBack,
    Left,
}

impl<'a> Dialogue<'a> {
    pub fn new(venue: &'a Venue, start: &'a Save, keeper: &'a mut Keeper, screen: Screen) -> Self {
        let onlookers = Onlookers::new(&start.terms.human_sides(), screen.ink);
        Self { venue, start, keeper, screen, onlookers, drawn: None, delegated: None }
    }

    /// Until the battle ends or the people leave.
    pub fn hold(mut self, sitting: &mut Sitting) -> Result<(), Trouble> {
        let (terms, ink) = (&self.start.terms, self.screen.ink);
        self.screen.show(&self.venue.report(sitting, terms, Audience::Public).opening(ink));
        let path = self.keeper.path.display();
        self.screen
            .say(&format!("Every move is saved in {path}. Type `help` for what you can do."));
        let played = self.play(sitting);
        self.give_back_the_screen(&sitting.chronicle);
        if sitting.chronicle.ending.is_some() {
            let report = self.venue.report(sitting, terms, Audience::Public);
            self.screen.show(&report.closing(self.screen.columns(), ink));
        } else if played.is_ok() && self.keeper.keep(self.start, sitting).is_ok() {
            self.screen.show("\n");
            self.screen.say(&format!("The battle is saved. To go on: {}", self.keeper.resuming()));
        }
        played
    }

    fn play(&mut self, sitting: &mut Sitting) -> Result<(), Trouble> {
        let mut step = Step::Moved;
        loop {
            let wait = sitting.run()?;
            if matches!(step, Step::TookBack) {
                self.onlookers.rewind(&sitting.chronicle);
            }
            if let Wait::Question(Question { side, advice, .. }) = &wait
                && self.delegated == Some((sitting.chronicle.phases_begun(), *side))
                && sitting.choose(advice).is_ok()
            {
                continue;
            }
            self.keep(sitting);
            step = match &wait {
                Wait::Question(question) => self.ask(sitting, Wanted::Choice(question)),
                Wait::Dice(dice) => self.ask(sitting, Wanted::Dice(dice)),
                Wait::Ended | Wait::Breather => return Ok(()),
            };
            match step {
                Step::Left => return Ok(()),
                // At once, in case what follows never finishes.
                Step::Moved | Step::TookBack => self.keeper.keep(self.start, sitting).ok(),
            };
        }
    }

    /// A battle that cannot be saved goes on, since `save FILE` may yet rescue it.
    fn keep(&mut self, sitting: &Sitting) -> bool {
        let kept = self.keeper.keep(self.start, sitting);
        if let Err(problem) = &kept {
            self.complain(problem);
            self.screen.say("To save it somewhere else, type `save` and the name of a file.");
        }
        kept.is_ok()
    }

    fn complain(&self, problem: &Problem) {
        self.venue.output.diagnostics(&problem.files, &problem.diagnostics);
    }

    fn tell_news(&mut self, chronicle: &Chronicle) {
        self.screen.show(&self.onlookers.teller().news(chronicle, self.venue.explains));
    }

    fn give_back_the_screen(&mut self, chronicle: &Chronicle) {
        if self.onlookers.pass_to(None, chronicle) {
            self.screen.clear();
        }
        self.tell_news(chronicle);
    }

    /// The room hears the public news, and then one side is left alone with its own.
    fn pass_the_screen(&mut self, chronicle: &Chronicle, side: usize) -> Option<()> {
        self.give_back_the_screen(chronicle);
        let title = &chronicle.outline.sides[side].title;
        self.screen.show("\n");
        self.screen
            .say(&format!("The screen goes to {title}. Press Enter when nobody else can see it."));
        self.screen.listen().filter(|line| Request::read(line) != Some(Request::Quit))?;
        self.onlookers.pass_to(Some(side), chronicle);
        self.screen.show(&self.onlookers.teller().secret_news(chronicle, self.venue.explains));
        Some(())
    }

    fn ask(&mut self, sitting: &mut Sitting, wanted: Wanted) -> Step {
        let chronicle = &sitting.chronicle;
        if let Wanted::Choice(Question { side, .. }) = wanted
            && self.onlookers.must_pass_to(*side, chronicle)
        {
            if self.pass_the_screen(chronicle, *side).is_none() {
                return Step::Left;
            }
            self.drawn = None;
        }
        self.tell_news(chronicle);
        self.screen.show(&self.onlookers.teller().present(chronicle));
        if matches!(wanted, Wanted::Choice(_)) {
            self.draw_if_it_is_news(chronicle);
        }
        self.prompt(chronicle, wanted);
        for _ in 0..IDLE_ANSWERS {
            let Some(line) = self.screen.listen() else { return Step::Left };
            if let Break(step) = self.hear(sitting, wanted, &line) {
                return step;
            }
        }
        self.screen
            .say(&format!("That is {IDLE_ANSWERS} answers without a move, so I am stopping."));
        Step::Left
    }

    fn prompt(&mut self, chronicle: &Chronicle, wanted: Wanted) {
        let (columns, ink) = (self.screen.columns(), self.screen.ink);
        self.screen.show(&match wanted {
            Wanted::Choice(question) => prompt::question(chronicle, question, columns, ink),
            Wanted::Dice(dice) => prompt::dice(dice, ink),
        });
    }

    fn hear(&mut self, sitting: &mut Sitting, wanted: Wanted, line: &str) -> ControlFlow<Step> {
        // An option can always be taken by its number, but a face that is a word has no other name.
        let request = Request::read(line);
        let made = match wanted {
            Wanted::Choice(_) if request.is_some() => Err(String::new()),
            Wanted::Choice(question) => {
                prompt::choice(question, line).and_then(|places| sitting.choose(&places))
            }
            Wanted::Dice(_) if line.is_empty() => {
                sitting.roll_for_me();
                Ok(())
            }
            Wanted::Dice(_) => sitting.give_dice(&prompt::faces(line)),
        };
        match (made, request) {
            (Ok(()), _) => return Break(Step::Moved),
            (Err(_), Some(request)) => return self.obey(sitting, wanted, request),
            (Err(mistake), None) => self.screen.say(&mistake),
        }
        Continue(())
    }

    fn obey(
        &mut self,
        sitting: &mut Sitting,
        wanted: Wanted,
        request: Request,
    ) -> ControlFlow<Step> {
        match (request, wanted) {
            (Request::Quit, _) => return Break(Step::Left),
            (Request::Help, _) => self.screen.show(prompt::HELP),
            (Request::Map(unit), _) => {
                self.draw(&sitting.chronicle, unit);
                self.prompt(&sitting.chronicle, wanted);
            }
            (Request::Hint, Wanted::Choice(question)) => {
                let advice = prompt::chosen(question, &question.advice);
                self.screen.say(&format!("The built-in player would take {advice}."));
            }
            (Request::Advice, Wanted::Choice(question)) => match sitting.choose(&question.advice) {
                Ok(()) => {
                    self.screen
                        .say(&format!("You take {}.", prompt::chosen(question, &question.advice)));
                    return Break(Step::Moved);
                }
                Err(mistake) => self.screen.say(&mistake),
            },
            (Request::Finish, Wanted::Choice(question)) => {
                self.delegated = Some((sitting.chronicle.phases_begun(), question.side));
                return Break(Step::Moved);
            }
            (Request::Hint | Request::Finish, Wanted::Dice(_)) => {
                self.screen.say("Dice take no advice.")
            }
            (Request::Advice, Wanted::Dice(_)) => {
                sitting.roll_for_me();
                return Break(Step::Moved);
            }
            (Request::Why, _) => match self.onlookers.teller().why(&sitting.chronicle).as_str() {
                "" => self.screen.say("There are no dice behind the latest news."),
                workings => self.screen.show(workings),
            },
            (Request::Undo, _) => match sitting.undone() {
                Some(earlier) => {
                    let said = match (&sitting.moves()[earlier.moves().len()], wanted) {
                        (Move::Choice { side, .. }, Wanted::Choice(asked))
                            if *side != asked.side =>
                        {
                            let title = &sitting.chronicle.outline.sides[*side].title;
                            format!(
                                "The last move was {title}'s. It is taken back, and they will be asked again."
                            )
                        }
                        _ => "Taken back.".to_owned(),
                    };
                    (*sitting, self.delegated) = (earlier, None);
                    self.screen.say(&said);
                    return Break(Step::TookBack);
                }
                None => self.screen.say("There is no move to take back."),
            },
            (Request::Dice, _) => return self.switch_dice(sitting, wanted),
            (Request::Save(file), _) => self.save(sitting, file),
        }
        Continue(())
    }

    fn switch_dice(&mut self, sitting: &mut Sitting, wanted: Wanted) -> ControlFlow<Step> {
        let by_hand = !sitting.has_real_dice();
        self.screen.say(if by_hand {
            "You roll the dice from now on."
        } else {
            "I roll the dice from now on."
        });
        if matches!(wanted, Wanted::Dice(_)) {
            sitting.roll_for_me();
        }
        sitting.use_real_dice(by_hand);
        if matches!(wanted, Wanted::Dice(_)) { Break(Step::Moved) } else { Continue(()) }
    }

    fn save(&mut self, sitting: &Sitting, file: Option<&str>) {
        if let Some(path) = file.map(Path::new).filter(|path| !self.keeper.is_at(path)) {
            match Keeper::create(path, &self.start.as_far_as(sitting)) {
                Ok(keeper) => *self.keeper = keeper,
                Err(problem) => return self.complain(&problem),
            }
        }
        if self.keep(sitting) {
            self.screen.say(&format!("Every move is saved in {}.", self.keeper.path.display()));
        }
    }

    /// Once in a phase, and only if it looks different: a change that cannot be seen may be a secret.
    fn draw_if_it_is_news(&mut self, chronicle: &Chronicle) {
        let phase = chronicle.phases_begun();
        if self.drawn.as_ref().is_some_and(|(then, _)| *then == phase) {
            return;
        }
        let map = self.map(chronicle, None);
        if self.drawn.as_ref().is_none_or(|(_, earlier)| *earlier != map) {
            self.screen.show(&map);
            self.drawn = Some((phase, map));
        }
    }

    fn draw(&mut self, chronicle: &Chronicle, unit: Option<&str>) {
        let focus = unit.and_then(|unit| chronicle.view()?.find(unit));
        if let (Some(unit), None) = (unit, focus) {
            return self.screen.say(&format!("No unit on the table is called `{unit}`."));
        }
        let map = self.map(chronicle, focus);
        self.screen.show(&map);
    }

    fn map(&mut self, chronicle: &Chronicle, focus: Option<usize>) -> String {
        let Some(view) = chronicle.view() else { return String::new() };
        let (outline, audience) = (&chronicle.outline, self.onlookers.teller().audience);
        TextMap { view, outline, audience, columns: self.screen.columns(), focus }
            .write(self.screen.ink)
    }
}
