//! Commands that have rows of their own above their troops: banners, and names that are less indented.

use std::collections::BTreeMap;

use super::grid::Cell;
use super::key;
use super::rows::{Link, Reader};
use super::subjects::{LEVELS, Subject, bare, level_called, level_in};

/// The rows that head others, and the commands that each row is under.
#[derive(Default)]
pub struct Outline {
    /// The label of each row that heads others.
    pub heads: BTreeMap<usize, Cell>,
    /// The rows that begin a side, with its name.
    pub sides: BTreeMap<usize, Cell>,
    pub over: BTreeMap<usize, [Option<Link>; LEVELS.len()]>,
}

/// What a row is, as far as the outline goes.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Other,
    Side,
    Command,
    /// A name alone, which may be a command or troops whose row is unfinished.
    Bare,
}

struct Line {
    row: usize,
    label: Option<Cell>,
    /// If its label is in the column of names.
    indent: Option<usize>,
    level: Option<usize>,
    part: Part,
}

impl Line {
    fn is_more_indented_than(&self, other: &Line) -> bool {
        self.indent.zip(other.indent).is_some_and(|(own, other)| own > other)
    }
}

/// The men of the rows seen so far. Each running sum is kept with the number of rows that made it.
#[derive(Default)]
pub struct Sums {
    running: u64,
    rows: usize,
    earlier: BTreeMap<u64, usize>,
}

impl Sums {
    pub fn add(&mut self, men: u64) {
        if men > 0 {
            self.earlier.insert(self.running, self.rows);
            (self.running, self.rows) = (self.running + men, self.rows + 1);
        }
    }

    /// How many of the latest rows come to just `men`, or zero if no number of them does.
    pub fn rows_that_make(&self, men: u64) -> usize {
        let before = self.running.checked_sub(men).and_then(|rest| self.earlier.get(&rest));
        before.map_or(0, |before| self.rows - before)
    }
}

pub fn find(reader: &mut Reader, rows: &[usize]) -> Outline {
    let mut lines: Vec<Line> = Vec::new();
    let mut below = Sums::default();
    for &row in rows.iter().rev() {
        let line = line(reader, row, lines.last(), &below);
        if line.part == Part::Other && line.indent.is_some() {
            below.add(reader.peek(row, Subject::Men).unwrap_or(0));
        }
        lines.push(line);
    }
    lines.reverse();
    settle_bare_names(&mut lines);
    settle_armies(reader, &mut lines);
    settle_levels(reader, &mut lines);
    outline(reader, &lines)
}

fn line(reader: &Reader, row: usize, next: Option<&Line>, below: &Sums) -> Line {
    let name = reader.written(row, Subject::Name);
    let is_named = !name.text.is_empty();
    let label = if is_named { Some(name) } else { lone_cell(reader, row) };
    let place = label.as_ref().and_then(|label| Some((row, label.column?)));
    let indents = &reader.sheet.grid.layout.indents;
    let indent = place.filter(|_| is_named).map(|place| indents.get(&place).copied().unwrap_or(0));
    let said = [Subject::Level, Subject::Arm].map(|it| level_called(&reader.written(row, it).text));
    let level = said[0]
        .or(said[1])
        .or(label.as_ref().and_then(unattached_at))
        .or(label.as_ref().and_then(|label| level_in(&label.text)));
    let mut line = Line { row, label, indent, level, part: Part::Other };
    if let Some(label) = line.label.as_ref().filter(|label| !is_a_note(&label.text)) {
        line.part = match is_named {
            true => part_of_a_name(reader, &line, label, next, below),
            false => part_of_a_banner(reader, &line, label, next),
        };
    }
    line
}

/// The one text in a row, besides its numbers and perhaps its side.
fn lone_cell(reader: &Reader, row: usize) -> Option<Cell> {
    let (grid, columns) = (&reader.sheet.grid, reader.columns);
    let is_own =
        |&at: &usize| !grid.text(row, at).is_empty() && !grid.layout.is_from_above(row, at);
    let is_a_count = |at| matches!(columns.subject_of(at), Some(Subject::Men | Subject::Guns));
    let texts = (0..grid.rows[row].len()).filter(is_own).filter(|&at| !is_a_count(at));
    let (sides, others): (Vec<_>, Vec<_>) =
        texts.partition(|at| columns.of(Subject::Side).contains(at));
    match (&sides[..], &others[..]) {
        (_, &[only]) | (&[only], []) => Some(reader.cell(row, only)),
        _ => None,
    }
}

fn is_a_note(text: &str) -> bool {
    const LONGEST_LABEL: usize = 80;
    const MOST_WORDS_BEFORE_A_STOP: usize = 5;
    let is_a_sentence = text.ends_with('.') && text.split(' ').count() > MOST_WORDS_BEFORE_A_STOP;
    let lead = bare(text.split(':').next().unwrap_or_default());
    is_a_sentence
        || text.chars().count() > LONGEST_LABEL
        || text.starts_with('*')
        || ["note", "notes", "source", "sources"].contains(&lead.as_str())
}

fn is_merged_across(reader: &Reader, label: &Cell) -> bool {
    let area = label.column.and_then(|at| reader.sheet.grid.layout.area_at(label.row, at));
    area.is_some_and(|area| area.right > area.left)
}

fn is_unattached(label: &Cell) -> bool {
    unattached_at(label).is_some()
}

/// For a label such as `Unattached` or `Corps artillery`, the highest level that its troops are in none of.
fn unattached_at(label: &Cell) -> Option<usize> {
    let label = bare(&label.text);
    let (first, rest) = label.split_once(' ').unwrap_or((&label, ""));
    let is_troops = ["troops", "units", "artillery", "cavalry", "reserve"].contains(&rest);
    match first {
        "unattached" | "unbrigaded" | "independent" if is_troops || rest.is_empty() => {
            Some(LEVELS.len() - 1)
        }
        _ => level_called(first.trim_end_matches("al"))
            .map(|own| own + 1)
            .filter(|&it| is_troops && it < LEVELS.len()),
    }
}

/// For a label in the column of names, where it might be that of troops. Those must never be lost,
/// so two signs are needed: that it is a command, and that it has no troops of its own.
fn part_of_a_name(
    reader: &Reader,
    line: &Line,
    label: &Cell,
    next: Option<&Line>,
    below: &Sums,
) -> Part {
    let arm = reader.written(line.row, Subject::Arm).text;
    let has_arm = !reader.is_blank(&arm) && level_called(&arm).is_none();
    let lacks_arm = !has_arm && !reader.columns.of(Subject::Arm).is_empty();
    let has_strength = reader.has_strength(line.row);
    if !has_strength && !has_arm && reader.request.side(&label.text).is_some() {
        return Part::Side;
    }
    let is_outdented = next.is_some_and(|next| next.is_more_indented_than(line));
    let is_above_the_next = |level| {
        next.is_some_and(|next| next.part != Part::Other || next.level.is_none_or(|it| it > level))
    };
    let is_a_command = is_outdented || line.level.is_some_and(is_above_the_next);
    let is_marked = level_called(&reader.written(line.row, Subject::Level).text).is_some();
    let is_head = match has_strength {
        false if has_arm => is_a_command && (is_outdented || is_marked),
        false => is_a_command || is_merged_across(reader, label) || is_unattached(label),
        true => {
            let men = reader.peek(line.row, Subject::Men).unwrap_or(0);
            let is_plainly_one = is_outdented && line.level.is_some_and(is_above_the_next);
            let is_their_total = is_plainly_one || below.rows_that_make(men) > 1;
            is_a_command
                && (is_their_total
                    || (lacks_arm && !reader.columns.defaults.contains_key(&Subject::Arm)))
        }
    };
    match is_head {
        true => Part::Command,
        false if lacks_arm && !has_strength => Part::Bare,
        false => Part::Other,
    }
}

/// For a label in any other column. In a column of sides or commands, it is one of those unless the
/// row below has its own.
fn part_of_a_banner(reader: &Reader, line: &Line, label: &Cell, next: Option<&Line>) -> Part {
    let subject = label.column.and_then(|column| reader.columns.subject_of(column));
    let is_merged = is_merged_across(reader, label);
    if reader.request.side(&label.text).is_some() && !reader.has_strength(line.row) {
        let is_said = reader.columns.has(Subject::Side) && subject != Some(Subject::Side);
        let is_a_command = matches!(subject, Some(Subject::Command(_))) && is_said;
        return if is_a_command { Part::Other } else { Part::Side };
    }
    let next_has_its_own =
        |subject| next.is_some_and(|it| !reader.written(it.row, subject).text.is_empty());
    let is_head = match subject {
        _ if reader.has_strength(line.row) => line.level.is_some() && is_merged,
        Some(side @ Subject::Side) => next_has_its_own(side) || line.level.is_some_and(|it| it > 0),
        Some(own @ Subject::Command(_)) => {
            let is_another = |level| !reader.columns.has(Subject::Command(level));
            line.level.is_some_and(is_another) && next_has_its_own(own)
        }
        _ => is_merged || line.level.is_some(),
    };
    if is_head { Part::Command } else { Part::Other }
}

/// Bare names are commands in a sheet that begins with one, and marks its commands in no other way.
fn settle_bare_names(lines: &mut [Line]) {
    let mut named = lines.iter().filter(|line| line.indent.is_some() && line.part != Part::Side);
    let are_commands = named.next().is_some_and(|first| first.part == Part::Bare)
        && named.all(|line| line.part != Part::Command);
    for line in lines.iter_mut().filter(|line| line.part == Part::Bare) {
        let is_numbered =
            line.label.iter().any(|it| it.text.starts_with(|c: char| c.is_ascii_digit()));
        line.part = if are_commands && !is_numbered { Part::Command } else { Part::Other };
    }
}

/// Where banners give the sides, one of the same rank is a side too, even if the game has no such word.
/// Otherwise its troops would join the side above.
fn settle_armies(reader: &Reader, lines: &mut [Line]) {
    if !reader.columns.of(Subject::Side).is_empty() {
        return;
    }
    let is_named = |line: &Line| {
        line.label.iter().any(|it| reader.request.vocabulary.side_of_army(&it.text).is_some())
    };
    let is_an_army = |line: &Line| line.part == Part::Command && line.level == Some(0);
    let has_sides =
        lines.iter().any(|line| line.part == Part::Side || (is_an_army(line) && is_named(line)));
    let indenting = lines
        .windows(2)
        .find(|pair| pair[0].part == Part::Side && pair[1].is_more_indented_than(&pair[0]));
    let indent_of_sides = indenting.and_then(|pair| pair[0].indent);
    let mut follows_a_side = false;
    for line in lines.iter_mut().filter(|_| has_sides) {
        let is_as_far_out = line.part == Part::Command
            && line.level.is_none()
            && line.indent.is_some()
            && line.indent == indent_of_sides;
        if !follows_a_side && (is_an_army(line) || is_as_far_out) {
            line.part = Part::Side;
        }
        follows_a_side = line.part == Part::Side;
    }
}

/// Unless its label says, a command with only troops under it is a brigade, and so on up.
fn settle_levels(reader: &Reader, lines: &mut [Line]) {
    for at in (0..lines.len()).rev() {
        let Some((line, after)) = lines[at..].split_first_mut() else { continue };
        if line.part != Part::Command || line.level.is_some() {
            continue;
        }
        let indented = after.iter().take_while(|it| it.is_more_indented_than(line)).count();
        let under = after.iter().take(indented.max(1)).filter(|it| it.part == Part::Command);
        let level = under.filter_map(|it| it.level).min().unwrap_or(LEVELS.len()).saturating_sub(1);
        line.level = Some(level).filter(|&level| !reader.columns.has(Subject::Command(level)));
    }
}

fn outline(reader: &mut Reader, lines: &[Line]) -> Outline {
    let mut outline = Outline::default();
    // The commands that are open, each with whether the rows under it are indented.
    let mut open: Vec<(&Line, bool)> = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let level = line.level.filter(|_| line.part == Part::Command);
        let is_closed = |&(head, is_indenting): &(&Line, bool)| {
            let is_outside =
                is_indenting && line.indent.is_some() && !line.is_more_indented_than(head);
            line.part == Part::Side || is_outside || (level.is_some() && head.level >= level)
        };
        open.truncate(open.iter().position(is_closed).unwrap_or(open.len()));
        match (&line.label, line.part, level) {
            (Some(label), Part::Side, _) => {
                let named = reader.request.vocabulary.side_of_army(&label.text);
                let side =
                    reader.request.side(&label.text).or(named).unwrap_or(&label.text).to_owned();
                outline.sides.insert(line.row, Cell { text: side, ..label.clone() });
                outline.heads.insert(line.row, label.clone());
            }
            (Some(label), _, Some(level)) => {
                outline.heads.insert(line.row, label.clone());
                match reader.columns.of(Subject::Command(level)) {
                    [] if is_unattached(label) => {}
                    [] => open.push((
                        line,
                        lines.get(at + 1).is_some_and(|it| it.is_more_indented_than(line)),
                    )),
                    &[column, ..] if reader.cell(line.row, column).text.is_empty() => {
                        reader.replace(line.row, column, &label.text)
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        for (head, _) in &open {
            let Some((name, level)) = head.label.clone().zip(head.level) else { continue };
            outline.over.entry(line.row).or_default()[level] =
                Some(Link { key: key(&name.text), name });
        }
    }
    outline
}
