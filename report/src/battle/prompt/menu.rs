//! A decision laid out for a terminal, in no more than [`MENU_LINES`].

use enfilade_play::history::{Audience, History};
use enfilade_runtime::battle::{Decision, OptionValue, Piece};
use indexmap::IndexSet;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{coordinates, subject, subjects, with_mark};
use crate::layout::{FAINT, STRONG, wrapped};
use crate::limits::MENU_LINES;
use crate::{Ink, plain};

/// The rows of the screen that a question or an option may take, in a menu that is short of room.
const ROWS_EACH: usize = 2;

/// The units that are described above a menu that is short of room.
const SUBJECTS: usize = 3;

const INDENT: &str = "  ";

/// A decision as it is put to a person at a terminal.
pub struct Menu<'a> {
    pub(super) history: &'a History,
    pub(super) decision: &'a Decision,
    /// Whether a number of four or six digits means a hex, and not an option.
    pub(super) reads_hexes: bool,
}

/// The lines of a menu, before they are coloured.
struct Lines {
    question: String,
    subjects: Vec<String>,
    options: Vec<String>,
    notes: Vec<String>,
}

impl Lines {
    fn rows(&self, columns: usize) -> usize {
        let all = [&self.subjects, &self.options, &self.notes].into_iter().flatten();
        all.chain([&self.question]).map(|line| rows(line, columns)).sum()
    }

    /// One line is kept for the blank above the question.
    fn fit(&self, columns: usize) -> bool {
        self.rows(columns) < MENU_LINES
    }
}

impl<'a> Menu<'a> {
    pub fn new(history: &'a History, decision: &'a Decision) -> Self {
        let reads_hexes = history
            .situation(Audience::Side(decision.offer.side))
            .is_some_and(|now| now.scene.hexes.is_some())
            || decision.options.iter().any(|option| option.value.last_hex().is_some());
        Self { history, decision, reads_hexes }
    }

    /// Whether [`Menu::question`] shows every option.
    pub fn is_whole(&self, columns: usize) -> bool {
        self.whole(columns).fit(columns)
    }

    /// The question, the units that it is about, and its numbered options or the most useful of them.
    pub fn question(&self, columns: usize, ink: Ink) -> String {
        let lines = Some(self.whole(columns)).filter(|whole| whole.fit(columns));
        let Lines { question, subjects, options, notes } =
            lines.unwrap_or_else(|| self.shortened(columns));
        let faint = |line: &String| ink.paint(FAINT, line);
        let head = [String::new(), ink.paint(STRONG, &question)].into_iter();
        let all = head.chain(subjects.iter().map(faint)).chain(options);
        all.chain(notes.iter().map(faint)).map(|line| line + "\n").collect()
    }

    /// Lists as many of the options at the `places` as will fit, and takes them from there.
    pub fn next_page(&self, places: &mut Vec<usize>, columns: usize, ink: Ink) -> String {
        // An option takes at least a few columns, so there is no need to try more than this.
        let candidates = places.iter().take(MENU_LINES * columns / 4 + 1);
        let options: Vec<String> =
            candidates.map(|&place| clipped(&self.option(place), columns)).collect();
        let page = |count: usize| listed(&options[..count], columns);
        // There is a line above the page, and there may be a note below it.
        let fits = |&count: &usize| {
            page(count).iter().map(|line| rows(line, columns)).sum::<usize>() <= MENU_LINES - 2
        };
        let count = (1..=options.len()).take_while(fits).last().unwrap_or(0);
        let mut lines = page(count);
        places.drain(..count);
        if !places.is_empty() {
            lines.push(ink.paint(FAINT, &format!("{} more: type `list`.", places.len())));
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }

    fn whole(&self, columns: usize) -> Lines {
        let options = (0..self.decision.options.len()).map(|place| self.option(place));
        let options: Vec<String> = options.chain(self.none()).collect();
        let offer = self.decision.offer;
        let notes = (offer.most > 1 || offer.takes_a_point).then(|| self.what_is_wanted());
        self.around(
            listed(&options, columns),
            notes.into_iter().chain(self.whereabouts()).collect(),
        )
    }

    fn around(&self, options: Vec<String>, notes: Vec<String>) -> Lines {
        let Self { history, decision, .. } = self;
        let side = &history.outline.sides[decision.offer.side].title;
        let subjects = subjects(history, decision).into_iter();
        Lines {
            question: plain(&format!("{side}: {}", decision.question)),
            subjects: subjects.map(|(_, line)| format!("{INDENT}{}", plain(&line))).collect(),
            options,
            notes,
        }
    }

    fn shortened(&self, columns: usize) -> Lines {
        let count = self.decision.options.len();
        let line = |option: String| format!("{INDENT}{}", clipped(&option, columns));
        let note = |shown| format!("These are {shown} of {count} options. `list` shows them all.");
        let mut lines = self.around(Vec::new(), vec![note(count), self.what_is_wanted()]);
        lines.notes.extend(self.whereabouts().map(|note| clipped(&note, columns)));
        lines.question = clipped(&lines.question, columns);
        lines.subjects =
            lines.subjects.iter().take(SUBJECTS).map(|it| clipped(it, columns)).collect();
        lines.options.extend(self.none().map(line));
        let mut shown = 0;
        for place in self.most_useful() {
            lines.options.insert(shown, line(self.option(place)));
            if shown > 0 && !lines.fit(columns) {
                lines.options.remove(shown);
                break;
            }
            shown += 1;
        }
        lines.notes[0] = note(shown);
        lines
    }

    /// The places of the first options to show: the advice, staying put, the best of the rest, and
    /// then the others in order.
    fn most_useful(&self) -> IndexSet<usize> {
        let Decision { advice, ranking, options, .. } = self.decision;
        let stays = options
            .iter()
            .position(|it| stays_put(&it.value, subject(self.history, self.decision)));
        // Staying put comes after the first of the advice, which may be a screenful by itself.
        let first = advice.iter().take(1).chain(&stays);
        first.chain(advice).chain(ranking).copied().chain(0..options.len()).collect()
    }

    /// Where the unit stands, for somebody who may name a point near it.
    fn whereabouts(&self) -> Option<String> {
        let unit =
            subject(self.history, self.decision).filter(|_| self.decision.offer.takes_a_point)?;
        let [east, north] = coordinates(&self.history.outline, unit.footprint?.position);
        Some(plain(&format!("{} is at {east}, {north}.", unit.name)))
    }

    /// The number of an option as it is typed, which must not look like that of a hex.
    pub(super) fn number(&self, number: usize) -> String {
        let sign = if self.reads_hexes && number >= 1000 { "#" } else { "" };
        format!("{sign}{number}")
    }

    fn numbered(&self, number: usize, text: &str) -> String {
        let digits = self.number(self.decision.options.len()).len();
        format!("{:>digits$}. {text}", self.number(number))
    }

    fn option(&self, place: usize) -> String {
        let text = with_mark(
            &self.decision.options[place],
            self.history.situation(Audience::Side(self.decision.offer.side)),
        );
        self.numbered(place + 1, &text)
    }

    fn none(&self) -> Option<String> {
        (self.decision.offer.fewest == 0).then(|| self.numbered(0, "none"))
    }
}

fn stays_put(option: &OptionValue, unit: Option<&Piece>) -> bool {
    match option {
        OptionValue::Route { path, .. } => path.is_empty(),
        OptionValue::Move { end, path, .. } => path.iter().all(|place| place == end),
        OptionValue::Length(0) | OptionValue::Angle(0) => true,
        OptionValue::Point(point) => {
            unit.and_then(|unit| unit.footprint).is_some_and(|now| now.position == *point)
        }
        _ => unit.and_then(|unit| unit.hex).is_some_and(|(now, _)| option.last_hex() == Some(now)),
    }
}

/// The rows of the screen that a line takes.
fn rows(line: &str, columns: usize) -> usize {
    line.width().div_ceil(columns.max(1)).max(1)
}

/// As much of `text` as takes [`ROWS_EACH`] when it is indented.
fn clipped(text: &str, columns: usize) -> String {
    let room = (ROWS_EACH * columns).saturating_sub(INDENT.len());
    if text.width() <= room {
        return text.to_owned();
    }
    let mut width = 0;
    let kept = text.chars().take_while(|letter| {
        width += letter.width().unwrap_or(0);
        width < room
    });
    kept.chain(['…']).collect()
}

/// Indented lines. A long list goes across the screen as well as down it.
fn listed(options: &[String], columns: usize) -> Vec<String> {
    const LONG: usize = 10;
    let widest = options.iter().map(|option| option.width()).max().unwrap_or(0);
    let padded = |option: &String| format!("{option}{}", " ".repeat(widest - option.width()));
    let lines = if options.len() <= LONG || widest > columns / 2 {
        options.to_vec()
    } else {
        let room = columns.saturating_sub(INDENT.len());
        wrapped(&options.iter().map(padded).collect::<Vec<_>>(), "   ", room)
    };
    lines.iter().map(|line| format!("{INDENT}{}", line.trim_end())).collect()
}
