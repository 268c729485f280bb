//! A battle's troops, mustered by a game as the rows of a spreadsheet would be.

use enfilade_compiler::muster::{Mustered, Unit, muster};
use enfilade_geometry::hex::Hex;
use enfilade_grammar::tree::{MemberBody, Reading, Recruitment};
use enfilade_grammar::{Diagnostic, plain};
use enfilade_spreadsheet::{LEVELS, Request, Spreadsheet, Survey, key};

use super::battle::{Battle, Troops};
use super::game::Game;
use super::ground::{Notes, Omissions, Yards};
use crate::work::Diagnostics;

/// A command that must have a place stands this far behind the middle of its troops.
const YARDS_BEHIND: f64 = 100.0;

/// The level of command that troops are given if they have none, since many games cannot do without it.
const NEEDED_LEVEL: usize = 2;

/// One of a game's units or commands, as a line of an order of battle. Its subordinates follow it.
pub struct Line {
    pub side: usize,
    pub depth: usize,
    pub kind: String,
    pub title: String,
    pub fields: String,
    pub is_a_command: bool,
    pub men: u64,
    pub guns: u64,
    /// Where history has it, and which way it faces there.
    pub wanted: Yards,
    pub facing: f64,
    /// A place among the battle's times.
    pub arrives: Option<usize>,
    pub stand: Stand,
    /// How many places the game has refused it.
    pub refusals: usize,
}

/// Where a unit is put in a game.
#[derive(Clone, Copy, PartialEq)]
pub enum Stand {
    Nowhere,
    At(Yards),
    In(Hex),
    LeftOut,
}

/// `sides` has the game's name for each of the battle's.
pub fn muster_for(
    battle: &Battle,
    game: &Game,
    sides: &[&str],
    notes: &mut Notes,
) -> Result<Vec<Line>, Diagnostics> {
    let recruitments = game.muster().iter().filter_map(|line| match &line.body {
        MemberBody::Recruitment(recruitment) => Some((key(&line.name.text), &**recruitment)),
        _ => None,
    });
    let recruitments: Vec<(String, &Recruitment)> = recruitments.collect();
    if recruitments.is_empty() {
        let message =
            format!("`{}` has no `muster`, so it cannot make units of real troops", game.name);
        return Err(Diagnostic::error("no-muster", message)
            .help("Add one, such as `muster { infantry: Regiment(men: men) }`.")
            .into());
    }
    let line_for =
        |name: &str| recruitments.iter().find(|(known, _)| known == name).map(|(_, line)| *line);
    let mut omissions = Omissions::default();
    let mut troops = Vec::new();
    for one in &battle.troops {
        match line_for(&one.arm) {
            None => omissions.add(&one.name, &format!("it has no {}", one.arm)),
            Some(_) if one.is_in_reserve => {
                omissions.add(&one.name, "nothing says when a reserve comes on")
            }
            Some(line) => {
                let is_ignored = |(word, said): &(&str, &String)| {
                    !said.is_empty() && line.mentions.iter().all(|it| it.text != *word)
                };
                for (word, _) in [("quality", &one.quality), ("weapon", &one.weapon)]
                    .into_iter()
                    .filter(is_ignored)
                {
                    omissions
                        .add(&format!("the {word} of {}", one.arm), "it takes no account of that");
                }
                if one.is_hidden {
                    omissions
                        .add("that some troops are hidden", "each game has its own rules for that");
                }
                troops.push(one);
            }
        }
    }
    let level = LEVELS[NEEDED_LEVEL];
    let needs_level = line_for(level).is_some()
        || recruitments.iter().any(|(_, it)| it.by.as_ref().is_some_and(|by| by.text == level));
    if needs_level && troops.iter().any(|it| it.commands[NEEDED_LEVEL].is_none()) {
        notes.guessed.push(format!("A side's troops that are in no {level} make one."));
    }

    let mut sheet = Sheet { battle, troops, sides, needs_level, unknown_words: Vec::new() };
    let Mustered { armies, contents, .. } = sheet.muster(game)?;
    notes.guessed.extend(sheet.unknown_words.iter().map(|(column, word)| {
        format!("It has no {column} called `{word}`, so those troops are as usual.")
    }));
    contents.omissions.iter().for_each(|it| omissions.add(&it.cell.text, &it.reason));
    omissions.note_in(notes);
    let mut lines = Vec::new();
    for (side, name) in sides.iter().enumerate() {
        let units = armies.iter().filter(|army| army.side == *name).flat_map(|army| &army.units);
        units.for_each(|unit| _ = sheet.add_lines(unit, (side, 0), &mut lines));
    }
    Ok(lines)
}

struct Sheet<'a> {
    battle: &'a Battle,
    /// One for each row.
    troops: Vec<&'a Troops>,
    sides: &'a [&'a str],
    needs_level: bool,
    /// The qualities and weapons that the game has refused, which are now left blank.
    unknown_words: Vec<(&'static str, String)>,
}

impl<'a> Sheet<'a> {
    fn text(&self) -> String {
        let mut text = format!("side,{},name,arm,men,guns,quality,weapon\n", LEVELS.join(","));
        for one in &self.troops {
            let commands = one.commands.iter().enumerate().map(|(level, command)| match command {
                None if level == NEEDED_LEVEL && self.needs_level => {
                    self.battle.sides[one.side].title.clone()
                }
                _ => command.clone().unwrap_or_else(|| "-".to_owned()),
            });
            let known = |(column, word): (&'static str, &String)| {
                if self.unknown_words.contains(&(column, key(word))) {
                    String::new()
                } else {
                    word.clone()
                }
            };
            let rest = [&one.name, &one.arm, &one.men.to_string(), &one.guns.to_string()]
                .map(String::clone);
            let cells = [self.sides[one.side].to_owned()].into_iter().chain(commands).chain(rest);
            let cells =
                cells.chain([("quality", &one.quality), ("weapon", &one.weapon)].map(known));
            text += &Vec::from_iter(
                cells.map(|cell| format!("\"{}\"", plain(&cell).replace('"', "\"\""))),
            )
            .join(",");
            text.push('\n');
        }
        text
    }

    fn muster(&mut self, game: &Game) -> Result<Mustered, Diagnostics> {
        loop {
            let document = Spreadsheet {
                name: format!("<{}>.csv", self.battle.name),
                content: self.text().into_bytes().into(),
            };
            let (reading, survey) = (Reading::default(), &mut Survey::default());
            let request = Request::new(&reading, None);
            let mut files = game.rules.files.clone();
            let diagnostics = match muster(&game.rules, &mut files, &document, request, &[], survey)
            {
                Ok(mustered) => return Ok(mustered),
                Err(diagnostics) => diagnostics,
            };
            let known = self.unknown_words.len();
            for error in diagnostics.iter().filter(|error| error.code == "unknown-word") {
                let Some(span) = error.span() else { continue };
                let column = if error.message.contains("no weapon") { "weapon" } else { "quality" };
                let word = (column, key(files.slice(span).trim_matches('"')));
                if !self.unknown_words.contains(&word) {
                    self.unknown_words.push(word);
                }
            }
            if self.unknown_words.len() == known {
                return Err(Diagnostics { files, diagnostics });
            }
        }
    }

    /// Adds the lines of a unit and of its subordinates, and gives all the troops that they were made from.
    fn add_lines(
        &self,
        unit: &Unit,
        (side, depth): (usize, usize),
        lines: &mut Vec<Line>,
    ) -> Vec<&'a Troops> {
        /// The headings are the first row, and rows are counted from one.
        const FIRST_ROW: usize = 2;
        let mut below = Vec::new();
        let mut troops = Vec::from_iter(unit.rows.iter().map(|row| self.troops[row - FIRST_ROW]));
        troops.extend(
            unit.subordinates
                .iter()
                .flat_map(|it| self.add_lines(it, (side, depth + 1), &mut below)),
        );
        let is_a_command = !unit.subordinates.is_empty();
        let arrives = match is_a_command {
            true => below.iter().map(|line: &Line| line.arrives).min().flatten(),
            false => troops.iter().max_by_key(|it| it.men).and_then(|it| it.arrives),
        };
        let weight = |it: &Troops| it.men.max(1) as f64;
        let heading = Yards::mean(troops.iter().map(|it| (Yards::heading(it.facing), weight(it))));
        let facing = libm::atan2(heading.0, heading.1).to_degrees().round().rem_euclid(360.0);
        let middle = Yards::mean(troops.iter().map(|it| (it.at, weight(it))));
        lines.push(Line {
            side,
            depth,
            kind: unit.kind.clone(),
            title: unit.title.clone(),
            fields: unit.fields.clone(),
            is_a_command,
            men: unit.men,
            guns: unit.guns,
            wanted: middle
                .plus(Yards::heading(facing), if is_a_command { -YARDS_BEHIND } else { 0.0 })
                .within(self.battle.size),
            facing,
            arrives,
            stand: Stand::Nowhere,
            refusals: 0,
        });
        lines.append(&mut below);
        troops
    }
}
