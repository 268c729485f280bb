//! The account of a battle, for a terminal or a text file.

use super::chronicle::{Log, Moment};
use super::losses::Losses;
use super::{Audience, Chronicle, Report};
use crate::layout::{Align, CAUTION, Column, FAINT, STRONG, amount, counted, table};
use crate::map::TextMap;
use crate::odds::assumed_names;
use crate::{Ink, plain};

/// Tells one audience what it has not yet heard.
pub struct Teller {
    pub audience: Audience,
    ink: Ink,
    /// The logs before this have been told.
    told: usize,
    /// The first log of the last telling that had any.
    latest: usize,
    /// That of the last heading.
    moment: Option<Moment>,
}

impl Teller {
    pub fn new(audience: Audience, ink: Ink) -> Self {
        Self { audience, ink, told: 0, latest: 0, moment: None }
    }

    pub fn news(&mut self, chronicle: &Chronicle, explains: bool) -> String {
        self.tell(chronicle, explains, |_| true)
    }

    /// For one who has just heard the public news with everybody else.
    pub fn secret_news(&mut self, chronicle: &Chronicle, explains: bool) -> String {
        self.tell(chronicle, explains, Log::is_secret)
    }

    fn tell(&mut self, chronicle: &Chronicle, explains: bool, is_new: fn(&Log) -> bool) -> String {
        let (audience, untold) =
            (self.audience, chronicle.logs.get(self.told..).unwrap_or_default());
        let mut text = String::new();
        for log in untold.iter().filter(|log| log.is_for(audience) && is_new(log)) {
            text += &self.headings(chronicle, &log.moment);
            text += &self.line(log, explains);
        }
        if untold.iter().any(|log| log.is_for(audience)) {
            self.latest = self.told;
        }
        self.told = chronicle.logs.len();
        text
    }

    /// The last news again, with its workings.
    pub fn why(&self, chronicle: &Chronicle) -> String {
        let logs = chronicle.logs.iter().take(self.told).skip(self.latest);
        let explained =
            logs.filter(|log| log.is_for(self.audience) && log.workings(self.audience).is_some());
        explained.map(|log| self.line(log, true)).collect()
    }

    /// Says which turn and phase it is, unless the news has.
    pub fn present(&mut self, chronicle: &Chronicle) -> String {
        self.headings(chronicle, &chronicle.now)
    }

    /// After a move has been taken back, or the screen cleared, the next heading is given in full.
    pub fn lose_place(&mut self, chronicle: &Chronicle) {
        self.told = self.told.min(chronicle.logs.len());
        self.moment = None;
    }

    fn headings(&mut self, chronicle: &Chronicle, moment: &Moment) -> String {
        let last = self.moment.replace(moment.clone());
        let mut text = String::new();
        if last.as_ref().is_none_or(|last| last.turn != moment.turn) {
            let heading = match chronicle.heading(moment.turn) {
                (turn, Some(time)) => format!("{turn}: {time}"),
                (turn, None) => turn,
            };
            text += &format!("\n{}\n", self.ink.paint(STRONG, &heading));
        }
        if let Some(phase) = moment.phase.as_ref().filter(|_| last.as_ref() != Some(moment)) {
            text += &format!("  {}\n", self.ink.paint(STRONG, phase));
        }
        text
    }

    fn line(&self, log: &Log, explains: bool) -> String {
        let indent = if log.moment.phase.is_some() { "    " } else { "  " };
        let workings = log.workings(self.audience).filter(|_| explains).unwrap_or_default();
        let workings = workings
            .lines()
            .map(|line| format!("{indent}{}\n", self.ink.paint(FAINT, &format!("| {line}"))));
        workings.chain([format!("{indent}{}\n", plain(&log.text))]).collect()
    }
}

impl Report<'_> {
    /// What is being played, and by whom.
    pub fn opening(&self, ink: Ink) -> String {
        let mut text = self.title.heading(ink);
        for (index, side) in self.chronicle.outline.sides.iter().enumerate() {
            let army = side.army.as_ref().map(|army| format!(" ({army})")).unwrap_or_default();
            let player = self.terms.player_in_words(index);
            text += &format!("  {}\n", plain(&format!("{}{army}: {player}", side.title)));
        }
        let settings = self.terms.settings_in_words().map(|all| format!(", with {all}"));
        let terms = format!("Seed {}{}.", self.terms.seed, settings.unwrap_or_default());
        text + &ink.paint(FAINT, &terms) + "\n"
    }

    /// The table as it was left, on a screen of so many `columns`; how it ended; and at what cost.
    pub fn closing(&self, columns: usize, ink: Ink) -> String {
        let Self { chronicle, audience, .. } = *self;
        let outline = &chronicle.outline;
        let map =
            chronicle.view().map(|view| TextMap { view, outline, audience, columns, focus: None });
        let map = map.map(|map| map.write(ink)).unwrap_or_default();
        let (sides, losses): (Vec<String>, Vec<String>) = chronicle.losses().into_iter().unzip();
        let columns = [Column::new("", Align::Left, sides), Column::new("", Align::Left, losses)];
        let verdict = ink.paint(STRONG, &chronicle.verdict());
        let assumed = assumed_names(self.assumptions, &self.assumed()).len();
        format!("{map}\n{verdict}\n{}{}", table(&columns, ink), assumed_note(assumed, ink))
    }
}

impl Chronicle {
    /// The title of each side that has a strength, and what it has lost, in words.
    pub fn losses(&self) -> Vec<(String, String)> {
        let sides = self.outline.sides.iter().enumerate().filter_map(|(index, side)| {
            let Losses { strength, lost } = Losses::of_side(index, self.view()?)?;
            let of = amount(strength, &self.outline.strength_unit);
            Some((side.title.clone(), format!("lost {} of {of}", amount(lost, ""))))
        });
        sides.collect()
    }
}

/// A whole game leans on too many guesses to list after every battle.
pub(crate) fn assumed_note(count: usize, ink: Ink) -> String {
    if count == 0 {
        return String::new();
    }
    let count = counted(count, "assumed rule");
    let note =
        format!("This rests on {count}. `enfilade check --assumed SCENARIO` gives the reasons.");
    format!("\n{}\n", ink.paint(CAUTION, &note))
}
