//! One battle, told as text, JSON or a page.

mod account;
mod briefings;
mod chart;
mod data;
mod forces;
mod losses;
mod names;
mod news;
mod objectives;
mod page;
pub mod prompt;
pub mod words;

use enfilade_compiler::Assumption;
use enfilade_grammar::Wording;
use enfilade_play::history::{Audience, History};
use enfilade_play::setup::{BattleSetup, Title};
use enfilade_play::situation::Situation;

use crate::Ink;
pub use account::AccountText;
pub(crate) use account::assumed_note;
pub(crate) use briefings::briefing_heading;
pub use briefings::briefing_text;
pub use news::News;

/// The width of a screen that cannot be measured.
pub const USUAL_COLUMNS: usize = 80;

/// A format that a battle's report can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text(Ink),
    Json,
    Html,
}

/// A battle as far as it has gone, ready to be written for one audience.
pub struct Report<'a> {
    pub title: &'a Title,
    pub setup: &'a BattleSetup,
    pub history: &'a History,
    pub audience: Audience,
    /// Whether to give the dice, tables and modifiers behind each line.
    pub explains: bool,
    /// Every assumption of the rules, by its index.
    pub assumptions: &'a [Assumption],
    pub wording: Wording,
}

impl<'a> Report<'a> {
    fn situations(&self) -> &'a [Situation] {
        self.history.situations(self.audience)
    }

    fn situation(&self) -> Option<&'a Situation> {
        self.situations().last()
    }

    /// The assumptions that the battle rests on. Which were used could give a secret away, so those
    /// who may not see the secrets are given them all.
    fn assumed(&self) -> Vec<usize> {
        match self.audience != Audience::Umpire && self.history.has_secrets() {
            true => (0..self.assumptions.len()).collect(),
            false => self.history.assumed.clone(),
        }
    }

    pub fn write(&self, form: Form) -> String {
        match form {
            Form::Text(ink) => {
                let Self { history, audience, explains, .. } = *self;
                let logs = history.logs.iter().filter(|log| log.is_for(audience));
                self.opening(ink)
                    + &self.briefings_as_text(ink)
                    + &AccountText { history, audience, explains, ink }.lines(logs, None)
                    + &self.closing(USUAL_COLUMNS, ink)
            }
            Form::Json => data::json(self),
            Form::Html => page::write(self),
        }
    }
}
