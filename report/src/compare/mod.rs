//! One expression under several rule sets, side by side.

mod chart;
mod data;
mod notes;
mod page;
mod tables;
mod text;

use enfilade_compiler::Assumption;
use enfilade_grammar::Diagnostic;
use enfilade_runtime::odds::Odds;

use crate::Ink;
use tables::Table;

pub struct Entrant {
    /// As it was asked for.
    pub name: String,
    pub title: String,
    /// Every assumption of its rules, by its index.
    pub assumptions: Vec<Assumption>,
    /// For each combination: the odds, or the reason that it declines to give any.
    pub answers: Vec<Result<Odds, String>>,
}

pub struct Comparison {
    expression: String,
    varied: Vec<String>,
    /// A value for each of the varied names. With none varied, there is one, which is empty.
    combinations: Vec<Vec<String>>,
    entrants: Vec<Entrant>,
    tables: Vec<Table>,
}

impl Comparison {
    /// Measures of one kind must already be in one unit.
    pub fn new(
        expression: &str,
        varied: Vec<String>,
        combinations: Vec<Vec<String>>,
        entrants: Vec<Entrant>,
    ) -> Result<Self, Box<Diagnostic>> {
        let expression = expression.trim().to_owned();
        let unset = Self { expression, varied, combinations, entrants, tables: Vec::new() };
        Ok(Self { tables: tables::of(&unset)?, ..unset })
    }

    pub fn text(&self, ink: Ink) -> String {
        text::plain_text(self, ink)
    }

    pub fn markdown(&self) -> String {
        text::markdown(self)
    }

    pub fn json(&self) -> String {
        data::json(self)
    }

    pub(crate) fn results(&self) -> Vec<serde_json::Value> {
        data::results(self)
    }

    pub fn csv(&self) -> String {
        data::csv(self)
    }

    pub fn html(&self) -> String {
        page::write(self)
    }

    /// Its charts, one under another, as a picture of its own.
    pub fn svg(&self) -> String {
        chart::picture(self)
    }

    fn odds(&self) -> impl Iterator<Item = &Odds> + Clone {
        self.entrants.iter().flat_map(|entrant| entrant.answers.iter().flatten())
    }
}
