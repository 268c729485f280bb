//! Odds, for one question or for a sweep of them.

mod bars;
mod data;
mod text;

use enfilade_compiler::Assumption;
use enfilade_runtime::odds::Odds;

use crate::Format;
pub use bars::Bars;

/// What was asked, and the answer for each combination of the varied values.
pub struct Answers<'a> {
    pub expression: &'a str,
    pub rules: Option<&'a str>,
    /// The names that were varied. With none, there is one answer.
    pub varied: &'a [String],
    pub answers: &'a [Answer],
    /// Every assumption of the rules, by its index.
    pub assumptions: &'a [Assumption],
}

pub struct Answer {
    /// A value for each of the varied names.
    pub values: Vec<String>,
    pub odds: Odds,
}

impl Answers<'_> {
    pub fn write(&self, format: Format) -> String {
        match format {
            Format::Text(ink) => text::write(self, ink),
            Format::Json => data::json(self),
            Format::Csv => data::csv(self),
        }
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

pub(crate) use data::document;
pub(crate) use text::{assumptions as assumed_text, percent};
