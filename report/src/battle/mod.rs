//! One battle: its course, and the telling of it as text, JSON or a page.

mod account;
mod chart;
mod chronicle;
mod data;
mod forces;
mod losses;
mod names;
mod page;
pub mod prompt;
mod sitting;
mod terms;

use enfilade_compiler::Assumption;

use crate::Ink;
pub use account::Teller;
pub(crate) use account::assumed_note;
pub use chronicle::{Audience, Chronicle, Ending};
pub use sitting::{Sitting, Wait};
pub use terms::{PLAYERS, Terms, Title, player_name};

/// The width of a screen that cannot be measured.
pub const USUAL_COLUMNS: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text(Ink),
    Json,
    Html,
}

/// A battle as far as it has gone.
pub struct Report<'a> {
    pub title: &'a Title,
    pub terms: &'a Terms,
    pub chronicle: &'a Chronicle,
    pub audience: Audience,
    /// Whether to give the dice, tables and modifiers behind each line.
    pub explains: bool,
    /// Every assumption of the rules, by its index.
    pub assumptions: &'a [Assumption],
}

impl Report<'_> {
    /// The assumptions that the battle rests on. Which were used could give a secret away, so those
    /// who may not see the secrets are given them all.
    fn assumed(&self) -> Vec<usize> {
        match self.audience != Audience::Umpire && self.chronicle.has_secrets() {
            true => (0..self.assumptions.len()).collect(),
            false => self.chronicle.assumed.clone(),
        }
    }

    pub fn write(&self, form: Form) -> String {
        match form {
            Form::Text(ink) => {
                let mut teller = Teller::new(self.audience, ink);
                self.opening(ink)
                    + &teller.news(self.chronicle, self.explains)
                    + &self.closing(USUAL_COLUMNS, ink)
            }
            Form::Json => data::json(self),
            Form::Html => page::write(self),
        }
    }
}
