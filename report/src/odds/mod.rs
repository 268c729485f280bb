//! Odds, for one question or for a sweep of them.

mod bars;
mod best;
mod data;
mod text;

use std::borrow::Cow;
use std::io::{self, Write};

use enfilade_compiler::Assumption;
use enfilade_runtime::odds::{Method, Odds};
use enfilade_tasks::sweep::StoredAnswers;

use crate::Format;
pub use bars::Bars;
pub(crate) use text::scripted;

/// What was asked, and the answer for each combination of the varied values.
pub struct Answers<'a> {
    pub expression: &'a str,
    pub rules: Option<&'a str>,
    /// The names that were varied. With none, there is one answer.
    pub varied: &'a [String],
    pub answers: &'a dyn AnswerList,
    /// Every assumption of the rules, by its index.
    pub assumptions: &'a [Assumption],
}

/// The odds of an expression for one combination of the varied values.
pub struct Answer {
    /// A value for each of the varied names.
    pub values: Vec<String>,
    pub odds: Odds,
}

/// Answers in order, which need not all be in memory at once.
pub trait AnswerList {
    fn count(&self) -> usize;

    /// A value for each of the varied names.
    fn values(&self, at: usize) -> &[String];

    /// How the odds were found and what they rest on. It may lack their outcomes.
    fn basis(&self, at: usize) -> &Odds;

    fn odds(&self, at: usize) -> io::Result<Cow<'_, Odds>> {
        Ok(Cow::Borrowed(self.basis(at)))
    }
}

impl<const N: usize> AnswerList for [Answer; N] {
    fn count(&self) -> usize {
        N
    }

    fn values(&self, at: usize) -> &[String] {
        &self[at].values
    }

    fn basis(&self, at: usize) -> &Odds {
        &self[at].odds
    }
}

impl AnswerList for StoredAnswers {
    fn count(&self) -> usize {
        self.answers.len()
    }

    fn values(&self, at: usize) -> &[String] {
        &self.answers[at].0
    }

    fn basis(&self, at: usize) -> &Odds {
        self.answers[at].1.basis()
    }

    fn odds(&self, at: usize) -> io::Result<Cow<'_, Odds>> {
        self.store.get(&self.answers[at].1)
    }
}

impl Answers<'_> {
    /// For answers that are in memory, where nothing can fail. A sweep needs [`Answers::write_to`].
    pub fn write(&self, format: Format) -> String {
        let mut bytes = Vec::new();
        self.write_to(format, &mut bytes).ok();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn write_to(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text(ink) => text::write(self, ink, out),
            Format::Json => data::json(self, out),
            Format::Csv => data::csv(self, out),
        }
    }

    pub fn has_samples(&self) -> bool {
        self.bases().any(|odds| odds.method != Method::Exact)
    }

    fn bases(&self) -> impl Iterator<Item = &Odds> {
        (0..self.answers.count()).map(|at| self.answers.basis(at))
    }

    /// The values and the odds of each answer, fetched one at a time.
    fn each(&self) -> impl Iterator<Item = io::Result<(&[String], Cow<'_, Odds>)>> {
        (0..self.answers.count()).map(|at| Ok((self.answers.values(at), self.answers.odds(at)?)))
    }
}

/// The names of the assumptions at `indices`, each once.
pub fn assumed_names<'a>(assumptions: &'a [Assumption], indices: &[usize]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for name in indices.iter().map(|&index| assumptions[index].name.as_str()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

pub(crate) use data::{Document, Variation};
pub(crate) use text::{assumptions as assumed_text, percent};
