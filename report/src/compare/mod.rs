//! One expression under several rule sets, side by side.

mod chart;
mod data;
mod notes;
mod page;
mod specimens;
mod tables;
mod text;

use std::io::{self, Write};

use enfilade_compiler::Assumption;
use enfilade_grammar::Diagnostic;
use enfilade_runtime::odds::{Method, Odds};
use enfilade_stdlib::Value;

use crate::Ink;
use crate::odds::{Store, Stored};
use tables::Table;

pub struct Entrant {
    /// As it was asked for.
    pub name: String,
    pub title: String,
    /// Every assumption of its rules, by its index.
    pub assumptions: Vec<Assumption>,
    /// For each combination: the odds, or the reason that it declines to give any.
    pub answers: Vec<Result<Stored, String>>,
}

pub struct Comparison {
    expression: String,
    varied: Vec<String>,
    /// A value for each of the varied names. With none varied, there is one, which is empty.
    combinations: Vec<Vec<String>>,
    entrants: Vec<Entrant>,
    store: Store,
    /// A few of the results, which stand for them all.
    specimens: Vec<Value>,
    tables: Vec<Table>,
}

impl Comparison {
    /// Measures of one kind must already be in one unit.
    pub fn new(
        expression: &str,
        varied: Vec<String>,
        combinations: Vec<Vec<String>>,
        entrants: Vec<Entrant>,
        store: Store,
    ) -> Result<Self, Box<Diagnostic>> {
        let expression = expression.trim().to_owned();
        let specimens = specimens::of(&entrants, &store).map_err(Store::failure)?;
        let tables = Vec::new();
        let unset = Self { expression, varied, combinations, entrants, store, specimens, tables };
        Ok(Self { tables: tables::of(&unset)?, ..unset })
    }

    pub fn text(&self, ink: Ink) -> String {
        text::plain_text(self, ink)
    }

    pub fn markdown(&self) -> String {
        text::markdown(self)
    }

    pub fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        data::json(self, out)
    }

    pub(crate) fn results(&self) -> impl serde::Serialize {
        data::results(self)
    }

    pub fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        data::csv(self, out)
    }

    pub fn has_samples(&self) -> bool {
        self.bases().any(|odds| odds.method != Method::Exact)
    }

    pub fn html(&self) -> String {
        page::write(self)
    }

    /// Its charts, one under another, as a picture of its own.
    pub fn svg(&self) -> String {
        chart::picture(self)
    }

    fn bases(&self) -> impl Iterator<Item = &Odds> + Clone {
        self.entrants.iter().flat_map(|entrant| entrant.answers.iter().flatten()).map(Stored::basis)
    }
}
