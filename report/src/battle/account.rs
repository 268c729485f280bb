//! The account of a battle, for a terminal or a text file.

use enfilade_grammar::{Tip, Wording};
use enfilade_play::history::{Audience, History, Log, Moment};

use super::{Report, objectives, words};
use crate::layout::{Align, CAUTION, Column, FAINT, STRONG, counted, table};
use crate::map::TextMap;
use crate::odds::assumed_names;
use crate::{Ink, plain};

/// The lines of a battle's account, as they are written for one audience.
#[derive(Clone, Copy)]
pub struct AccountText<'a> {
    pub history: &'a History,
    pub audience: Audience,
    /// Whether to give the dice, tables and modifiers behind each line.
    pub explains: bool,
    pub ink: Ink,
}

impl AccountText<'_> {
    /// Each of `logs`, under headings. `last` is the moment that the heading before them was for.
    pub fn lines<'l>(&self, logs: impl Iterator<Item = &'l Log>, last: Option<&Moment>) -> String {
        let mut last = last.cloned();
        logs.map(|log| {
            self.headings(&log.moment, last.replace(log.moment.clone()).as_ref()) + &self.line(log)
        })
        .collect()
    }

    /// The turn and the phase of `moment`, where they are not those of the `last` heading.
    pub fn headings(&self, moment: &Moment, last: Option<&Moment>) -> String {
        let mut text = String::new();
        if last.is_none_or(|last| last.turn != moment.turn) {
            let heading = match words::turn_heading(self.history, moment.turn) {
                (turn, Some(time)) => format!("{turn}: {time}"),
                (turn, None) => turn,
            };
            text += &format!("\n{}\n", self.ink.paint(STRONG, &heading));
        }
        if let Some(phase) = moment.phase.as_ref().filter(|_| last != Some(moment)) {
            text += &format!("  {}\n", self.ink.paint(STRONG, phase));
        }
        text
    }

    pub fn line(&self, log: &Log) -> String {
        let indent = if log.moment.phase.is_some() { "    " } else { "  " };
        let workings = self
            .explains
            .then(|| words::workings(log, self.audience))
            .flatten()
            .unwrap_or_default();
        let workings = workings
            .lines()
            .map(|line| format!("{indent}{}\n", self.ink.paint(FAINT, &format!("| {line}"))));
        workings.chain([format!("{indent}{}\n", plain(&log.text))]).collect()
    }
}

impl Report<'_> {
    /// What is being played, and by whom.
    pub fn opening(&self, ink: Ink) -> String {
        let mut text = words::title_line(self.title, ink);
        for (index, side) in self.history.outline.sides.iter().enumerate() {
            let army = side.army.as_ref().map(|army| format!(" ({army})")).unwrap_or_default();
            let player = words::player(self.setup, index);
            text += &format!("  {}\n", plain(&format!("{}{army}: {player}", side.title)));
        }
        let settings = words::settings(self.setup).map(|all| format!(", with {all}"));
        let setup = format!("Seed {}{}.", self.setup.seed, settings.unwrap_or_default());
        text + &ink.paint(FAINT, &setup) + "\n"
    }

    /// The table as it was left, on a screen of so many `columns`; how it ended; and at what cost.
    pub fn closing(&self, columns: usize, ink: Ink) -> String {
        let Self { history, audience, .. } = *self;
        let outline = &history.outline;
        let map = history.situation(audience).map(|situation| TextMap {
            situation,
            outline,
            audience,
            columns,
            focus: None,
        });
        let map = map.map(|map| map.write(ink)).unwrap_or_default();
        let held = outline.sides.iter().enumerate().filter_map(|(at, side)| {
            Some((side.title.clone(), plain(&objectives::standing(self, at)?)))
        });
        let (sides, fates): (Vec<String>, Vec<String>) =
            words::losses(history, audience).into_iter().chain(held).unzip();
        let columns = [Column::new("", Align::Left, sides), Column::new("", Align::Left, fates)];
        let verdict = ink.paint(STRONG, &words::verdict(history));
        let assumed = assumed_names(self.assumptions, &self.assumed()).len();
        format!(
            "{map}\n{verdict}\n{}{}",
            table(&columns, ink),
            assumed_note(assumed, ink, self.wording)
        )
    }
}

/// A whole game leans on too many guesses to list after every battle.
pub(crate) fn assumed_note(count: usize, ink: Ink, wording: Wording) -> String {
    if count == 0 {
        return String::new();
    }
    let count = counted(count, "assumed rule");
    let tip = wording(&Tip::SeeAssumptions).map(|tip| format!(" {tip}")).unwrap_or_default();
    let note = format!("This rests on {count}.{tip}");
    format!("\n{}\n", ink.paint(CAUTION, &note))
}
