//! Gathering rows into commands, adding them together and dividing them.

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{Portion, Recruitment};
use enfilade_spreadsheet::{Cell, LEVELS, Row, Subject, key};
use indexmap::IndexMap;

use super::{Muster, Unit};
use crate::limits::UNITS;

/// A row, with the line of the muster that is for its arm.
#[derive(Clone, Copy)]
struct Recruit<'a> {
    row: &'a Row,
    arm: &'a str,
    line: &'a Recruitment,
}

/// The men and guns, from one row or several, that one unit is made from.
#[derive(Clone, Copy)]
pub struct Troops<'a> {
    pub men: Option<u64>,
    /// The men in each of the figures or stands that all its rows were counted in, or else one.
    piece: u64,
    pub guns: u64,
    pub quality: &'a Cell,
    pub weapon: &'a Cell,
}

impl<'a> Troops<'a> {
    /// There is at least one row.
    fn of(rows: &[&'a Row]) -> Self {
        let commonest = |word: fn(&'a Row) -> &'a Cell| {
            let mut tallies = IndexMap::new();
            for &row in rows {
                let (_, (guns, men)) =
                    tallies.entry(key(&word(row).text)).or_insert((word(row), (0, 0)));
                *guns += row.guns;
                *men += row.men.unwrap_or(0);
            }
            let most = tallies.into_values().rev().max_by_key(|&(_, size)| size);
            most.map_or(word(rows[0]), |(cell, _)| cell)
        };
        Self {
            men: rows.iter().filter_map(|row| row.men).reduce(|a, b| a + b),
            piece: if rows.iter().all(|row| row.piece == rows[0].piece) {
                rows[0].piece
            } else {
                1
            },
            guns: rows.iter().map(|row| row.guns).sum(),
            quality: commonest(|row| &row.quality),
            weapon: commonest(|row| &row.weapon),
        }
    }

    fn parts(self, portion: Option<Portion>) -> u64 {
        let Some(Portion { size, is_of_guns, is_ceiling }) = portion else { return 1 };
        let all = if is_of_guns { self.guns } else { self.men.unwrap_or(0) };
        if is_ceiling { all.div_ceil(size) } else { (all + size / 2) / size }.max(1)
    }

    /// The earlier parts take what is left over, so that nobody is lost, and no figure is cut in two.
    fn share(self, part: u64, parts: u64) -> Self {
        let share = |all: u64| all / parts + u64::from(part < all % parts);
        Self {
            men: self.men.map(|men| share(men / self.piece) * self.piece),
            guns: share(self.guns),
            ..self
        }
    }
}

impl Muster<'_> {
    pub(super) fn army(&mut self, rows: Vec<&Row>) -> Vec<Unit> {
        let arms = self.words_for_arms();
        let recruits = rows.into_iter().filter_map(|row| {
            self.line_for(row, &arms).map(|(arm, line)| Recruit { row, arm, line })
        });
        let recruits = recruits.collect();
        self.units_from(0, recruits)
    }

    /// `recruits` are all in the same commands above `level`.
    fn units_from(&mut self, level: usize, recruits: Vec<Recruit>) -> Vec<Unit> {
        if level == LEVELS.len() {
            let alone = |it: &Recruit| self.body(it.line, &it.row.name, &[it.row]);
            return recruits.iter().flat_map(alone).collect();
        }
        let mut commands: IndexMap<Option<&str>, Vec<Recruit>> = IndexMap::new();
        for recruit in recruits {
            let key = recruit.row.chain[level].as_ref().map(|link| link.key.as_str());
            commands.entry(key).or_default().push(recruit);
        }
        let units =
            commands.into_values().flat_map(|recruits| match &recruits[0].row.chain[level] {
                Some(link) => self.command(level, &link.name, recruits),
                None => self.units_from(level + 1, recruits),
            });
        units.collect()
    }

    fn command(&mut self, level: usize, name: &Cell, recruits: Vec<Recruit>) -> Vec<Unit> {
        let own = self.recruitments().find(|(known, _)| *known == LEVELS[level]);
        let all: Vec<&Row> = recruits.iter().map(|recruit| recruit.row).collect();
        let is_pooled =
            |it: &Recruit| it.line.by.as_ref().is_some_and(|by| by.text == LEVELS[level]);
        let (pooled, others): (Vec<_>, Vec<_>) = recruits.into_iter().partition(is_pooled);
        let mut arms: IndexMap<&str, (&Recruitment, Vec<&Row>)> = IndexMap::new();
        for Recruit { row, arm, line } in pooled {
            arms.entry(arm).or_insert((line, Vec::new())).1.push(row);
        }
        let mut units = self.units_from(level + 1, others);
        for (arm, (line, rows)) in arms {
            let mut name = name.clone();
            if own.is_some() || rows.len() < all.len() {
                name.text = format!("{} {}", name.text, key(arm));
            }
            units.extend(self.body(line, &name, &rows));
        }
        match own {
            Some((_, line)) if !units.is_empty() => {
                let command = self.unit(line, name, Troops::of(&all));
                vec![Unit { men: 0, guns: 0, subordinates: units, ..command }]
            }
            _ => units,
        }
    }

    /// The units that `rows` make together.
    fn body(&mut self, line: &Recruitment, name: &Cell, rows: &[&Row]) -> Vec<Unit> {
        let mut troops = Troops::of(rows);
        let counts_guns =
            line.portion.is_some_and(|it| it.is_of_guns) || super::fields::needs(line, "guns");
        let needs_men =
            line.portion.is_some_and(|it| !it.is_of_guns) || super::fields::needs(line, "men");
        let adds_men = troops.men.is_some() && line.mentions.iter().any(|name| name.text == "men");
        for row in rows.iter().filter(|row| row.men.is_none() && (needs_men || adds_men)) {
            self.blank(row, &row.men_cell, Subject::Men, &Vec::new());
        }
        if counts_guns && !self.contents.used.contains_key(&Subject::Guns) {
            self.missing_column(Subject::Guns, &Vec::new());
        }
        let (lacks, reason) = match counts_guns {
            true => (troops.guns == 0, "it has no guns"),
            false => (needs_men && troops.men == Some(0), "it has no men"),
        };
        if lacks {
            self.contents.omissions.extend(rows.iter().map(|row| row.omitted(reason, false)));
            // Once an error is mended they may make a unit after all, so their words are checked now.
            if !self.contents.errors.is_empty() {
                self.fields(line, troops);
            }
            return Vec::new();
        }
        if !counts_guns && !line.mentions.iter().any(|name| name.text == "guns") {
            troops.guns = 0;
            let has_a_column =
                self.contents.used.get(&Subject::Guns).is_some_and(|it| !it.is_empty());
            let has_guns = |row: &&&Row| row.guns > 0 && (has_a_column || row.men.is_none());
            self.contents.doubts.extend(rows.iter().filter(has_guns).map(|row| {
                let message = format!("its guns are left out, since {} has none", row.arm.text);
                Diagnostic::warning("doubtful-row", row.name.says(&message))
                    .at(row.name.span)
                    .help("Give the guns a row of their own.")
            }));
        }
        let parts = troops.parts(line.portion);
        let mut units = Vec::new();
        for part in 0..parts {
            if self.units > UNITS {
                break;
            }
            let mut unit = self.unit(line, name, troops.share(part, parts));
            unit.rows = rows.iter().map(|row| row.name.row + 1).collect();
            if parts > 1 {
                unit.title = format!("{} ({} of {parts})", unit.title, part + 1);
            }
            units.push(unit);
        }
        units
    }

    fn unit(&mut self, line: &Recruitment, name: &Cell, troops: Troops) -> Unit {
        self.units += 1;
        if self.units == UNITS + 1 {
            let message = name.says(&format!("this makes more units than the limit of {UNITS}"));
            self.contents.errors.push(Diagnostic::error("sheet-too-large", message).at(name.span));
        }
        Unit {
            title: name.text.clone(),
            kind: line.kind.text.clone(),
            fields: self.fields(line, troops),
            origin: name.span,
            rows: Vec::new(),
            men: troops.men.unwrap_or(0),
            guns: troops.guns,
            subordinates: Vec::new(),
        }
    }
}
