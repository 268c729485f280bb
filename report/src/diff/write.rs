//! The changes between two sets of rules, in each format.

use std::io::{self, Write};

use serde::Serialize;

use super::{Change, Difference, Part, Status};
use crate::layout::{BAD, CAUTION, FAINT, GOOD, STRONG, counted};
use crate::{Ink, data, markdown, plain};

#[derive(Serialize)]
struct Document<'a, T> {
    before: &'a str,
    after: &'a str,
    changes: &'a [Change],
    results: Option<T>,
}

impl Change {
    fn heading(&self) -> String {
        let title = self.title.as_ref().map(|title| format!(" \"{title}\"")).unwrap_or_default();
        let change = match self.change {
            Status::Added => " is new",
            Status::Removed => " is removed",
            Status::Changed => "",
        };
        format!("{}{title}{change}", self.declaration)
    }

    fn lines(&self) -> Vec<String> {
        self.parts.iter().flat_map(Part::lines).collect()
    }
}

impl Difference {
    fn heading(&self) -> String {
        let [before, after] = &self.names;
        match self.changes.len() {
            0 => format!("{before} and {after} have the same rules"),
            count => format!("From {before} to {after}: {}", counted(count, "change")),
        }
    }

    pub fn text(&self, ink: Ink) -> String {
        let mut text = plain(&self.heading()) + "\n";
        for change in &self.changes {
            text += &format!("\n{}\n", ink.paint(STRONG, &change.heading()));
            for line in change.lines() {
                let style = match line.chars().next() {
                    Some('+') => GOOD,
                    Some('-') => BAD,
                    Some('~') => CAUTION,
                    _ => FAINT,
                };
                text += &format!("  {}\n", ink.paint(style, &line));
            }
        }
        self.odds.iter().fold(text, |text, odds| format!("{text}\n{}", odds.text(ink)))
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("# {}\n", markdown::escaped(&self.heading()));
        for change in &self.changes {
            text += &format!("\n## {}\n", markdown::escaped(&change.heading()));
            if !change.parts.is_empty() {
                text += &format!("\n{}", markdown::fenced("diff", &change.lines()));
            }
        }
        self.odds.iter().fold(text, |text, odds| format!("{text}\n{}", odds.markdown()))
    }

    pub fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let [before, after] = &self.names;
        let results = self.odds.as_ref().map(|odds| odds.results());
        data::write_json(&Document { before, after, changes: &self.changes, results }, out)
    }
}
