//! Taking what a person types as the answer to a decision or a roll.

use std::ops::ControlFlow::{self, Break, Continue};

use enfilade_play::history::History;
use enfilade_play::session::Session;
use enfilade_report::battle::prompt::{self, Answer, Menu, Request};
use enfilade_runtime::battle::Decision;

use super::{Dialogue, Step, Wanted};

/// Whether a move was made, or else what is wrong with the answer.
type Heard = Result<ControlFlow<Step>, String>;

impl Dialogue<'_> {
    pub(super) fn hear(
        &mut self,
        session: &mut Session,
        wanted: Wanted,
        line: &str,
    ) -> ControlFlow<Step> {
        // An option can always be taken by its number, but a face that is a word has no other name.
        // An option that is called "list" is still taken by that word.
        let request = Request::read(line);
        let heard = match (wanted, &request) {
            (Wanted::Choice(decision), None | Some(Request::List)) => {
                self.choose(session, decision, line)
            }
            (Wanted::Choice(_), _) => Err(String::new()),
            (Wanted::Dice(_), _) => give_faces(session, line),
        };
        heard.unwrap_or_else(|mistake| match request {
            Some(request) => self.obey(session, wanted, request),
            None => {
                self.screen.say(&mistake);
                Continue(())
            }
        })
    }

    fn choose(&mut self, session: &mut Session, decision: &Decision, line: &str) -> Heard {
        let menu = Menu::new(&session.history, decision);
        match menu.read(line)? {
            Answer::Options(places) => {
                // What was taken may not be on the screen.
                let is_read_back = !menu.is_whole(self.screen.columns());
                session.choose(&places).map_err(|wrong| wrong.to_string())?;
                if is_read_back {
                    self.screen.say(&format!("You take {}.", prompt::chosen(decision, &places)));
                }
                Ok(Break(Step::Moved))
            }
            Answer::Point(point) => {
                let option = session.choose_point(point).map_err(|wrong| wrong.to_string())?;
                self.screen.say(&format!("You take {}.", option.label));
                Ok(Break(Step::Moved))
            }
            Answer::OneOf { hex, places } => {
                let count = places.len();
                self.screen.say(&format!("{count} options end in {hex}. Type the number of one."));
                self.unlisted = places;
                self.list(&session.history, decision);
                Ok(Continue(()))
            }
        }
    }

    /// Goes on with the list that is under way, or else begins that of all the options.
    pub(super) fn list(&mut self, history: &History, decision: &Decision) {
        if self.unlisted.is_empty() {
            self.unlisted = (0..decision.options.len()).collect();
        }
        let menu = Menu::new(history, decision);
        let page = menu.next_page(&mut self.unlisted, self.screen.columns(), self.screen.ink);
        self.screen.show(&page);
    }
}

fn give_faces(session: &mut Session, line: &str) -> Heard {
    let faces = prompt::faces(line);
    if faces.is_empty() && !line.is_empty() {
        return Err("Type what comes up, or press Enter to leave it to me.".into());
    }
    session.give_faces(&faces).map_err(|wrong| wrong.to_string())?;
    Ok(Break(Step::Moved))
}
