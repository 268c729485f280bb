//! The text of a translated scenario.

use std::collections::BTreeMap;

use enfilade_compiler::muster::quoted;
use enfilade_geometry::plane::INCH;
use enfilade_grammar::tree::TerrainShape;
use enfilade_grammar::{join_words, plain};
use enfilade_play::situation::counters::HALF;
use indexmap::IndexSet;

use super::battle::{Battle, Feature, Objective};
use super::game::{Game, Terms};
use super::ground::{Notes, Omissions, decimal};
use super::hexes::Board;
use super::troops::{Line, Stand};
use crate::syntax::written_bases;

/// What a game is played on.
#[derive(Clone, Copy)]
pub enum Field {
    /// With so many `yards` to the inch.
    Table {
        yards: f64,
    },
    Hexes(Board),
}

impl Field {
    /// A counter faces a side or a corner of its hex.
    fn nearest_facing(self, degrees: f64) -> f64 {
        match self {
            Self::Table { .. } => degrees,
            Self::Hexes(_) => (degrees / 30.0).round() % 12.0 * 30.0,
        }
    }

    /// The yards in one of the lengths that a scene of it is measured in.
    pub fn yards_in_a_scene(self) -> f64 {
        match self {
            Self::Table { yards } => yards / INCH as f64,
            Self::Hexes(board) => board.yards / (2.0 * HALF),
        }
    }
}

/// A `map`, and the titles that it has kept.
pub struct Ground {
    text: String,
    titles: Vec<String>,
}

/// `shape` gives the rest of a feature's line, in one of the game's shapes for its kind, or else why it has none.
pub fn lay_features(
    battle: &Battle,
    game: &Game,
    extent: String,
    notes: &mut Notes,
    mut shape: impl FnMut(&Feature, &[TerrainShape]) -> Result<String, &'static str>,
) -> Ground {
    let mut ground = Ground { text: format!("map {extent} {{\n"), titles: Vec::new() };
    let (mut omissions, mut changes) = (Omissions::default(), IndexSet::new());
    for feature in &battle.features {
        let kind = feature.terrain.replace('_', " ");
        let Some((own, shapes)) = game.terrain(&feature.terrain) else {
            omissions.add(&kind, "it has no such terrain");
            continue;
        };
        match shape(feature, &shapes) {
            Ok(shape) => {
                let title = if feature.title.is_empty() {
                    String::new()
                } else {
                    quoted(&feature.title) + " "
                };
                ground.text += &format!("  {own} {title}{shape}\n");
                ground.titles.push(feature.title.clone());
                changes.extend(
                    (own != feature.terrain)
                        .then(|| format!("{kind} as {}", own.replace('_', " "))),
                );
            }
            Err(reason) => {
                omissions.add(if feature.title.is_empty() { &kind } else { &feature.title }, reason)
            }
        }
    }
    omissions.note_in(notes);
    notes
        .guessed
        .extend((!changes.is_empty()).then(|| format!("It takes {}.", join_words(changes, "and"))));
    ground.text += "}\n";
    ground
}

/// A scenario for one game, whose units may yet be moved or left out.
pub struct Draft<'a> {
    pub battle: &'a Battle,
    pub game: &'a Game,
    pub settings: &'a [(String, String)],
    pub terms: &'a Terms,
    /// The game's name for each of the battle's sides.
    pub sides: &'a [&'a str],
    pub field: Field,
    pub ground: Ground,
    pub lines: Vec<Line>,
}

impl Draft<'_> {
    /// The lines that make units, in that order.
    pub fn kept(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.stand != Stand::LeftOut)
    }

    /// The text, and for the byte at which each unit's line begins, its place among `lines`. Unless it `is_deployed`, no
    /// unit has a place.
    pub fn text(&self, is_deployed: bool) -> (String, BTreeMap<usize, Option<usize>>) {
        let Battle { name, title, description, times, nights, .. } = self.battle;
        let mut text: String = description
            .iter()
            .flat_map(|it| it.lines())
            .map(|it| format!("/// {}\n", plain(it)))
            .collect();
        let bases = Vec::from_iter(self.game.name.split('+').map(|base| base.trim().to_owned()));
        text += &format!(
            "scenario {name} {} of {}\n\n",
            quoted(title.as_ref().unwrap_or(name)),
            written_bases(&bases)
        );
        for (setting, value) in self.settings {
            text += &format!("replace setting {setting} = {value}\n");
        }
        let nights = nights.as_ref().map(|hours| format!(" night {hours}")).unwrap_or_default();
        let [start, end] = [0, times.len() - 1].map(|at| &times[at].written);
        text += &format!(
            "clock {start} to {end} every {}min{nights}\n\n{}",
            self.terms.minutes, self.ground.text
        );
        let mut starts = BTreeMap::new();
        for side in 0..self.sides.len() {
            self.write_side(side, is_deployed, &mut text, &mut starts);
        }
        if let Some(points) =
            self.terms.objective_points.filter(|_| !self.battle.objectives.is_empty())
        {
            let lines: String =
                self.battle.objectives.iter().map(|it| self.objective(it, points)).collect();
            text += &format!("\nneutral {{\n{lines}}}\n");
        }
        for (side, own) in
            self.sides.iter().zip(&self.battle.sides).filter(|(_, own)| !own.briefing.is_empty())
        {
            let paragraphs = Vec::from_iter(own.briefing.iter().map(|paragraph| quoted(paragraph)));
            text += &format!("\nbriefing {side} {{\n  {}\n}}\n", paragraphs.join("\n\n  "));
        }
        (text, starts)
    }

    fn write_side(
        &self,
        side: usize,
        is_deployed: bool,
        text: &mut String,
        starts: &mut BTreeMap<usize, Option<usize>>,
    ) {
        let army = self.battle.sides[side]
            .army
            .as_ref()
            .map(|title| quoted(title) + " ")
            .unwrap_or_default();
        *text += &format!("\nside {} {army}{{\n", self.sides[side]);
        let lines = self
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| line.side == side && line.stand != Stand::LeftOut);
        let mut open = 0;
        for (place, line) in lines {
            *text += &"}\n".repeat(open - line.depth);
            open = line.depth + usize::from(line.is_a_command);
            starts.insert(text.len(), Some(place));
            let fields =
                if line.fields.is_empty() { String::new() } else { format!(" ({})", line.fields) };
            *text += &format!(
                "{}{} {}{fields}",
                "  ".repeat(line.depth + 1),
                line.kind,
                quoted(&line.title)
            );
            match line.stand {
                Stand::At(point) if is_deployed => *text += &format!(" at {}", point.written()),
                Stand::In(hex) if is_deployed => *text += &format!(" at {hex}"),
                _ => {}
            }
            *text += &format!(" facing {}deg", self.field.nearest_facing(line.facing));
            if let Some(time) =
                line.arrives.and_then(|at| self.battle.times.get(at)).filter(|_| is_deployed)
            {
                *text += &format!(" arrives {}", time.written);
            }
            *text += if line.is_a_command { " {\n" } else { "\n" };
        }
        starts.insert(text.len(), None);
        *text += &"}\n".repeat(open + 1);
    }

    /// One of history's points is worth the game's `usual` number, so that ground keeps its weight against losses.
    fn objective(&self, objective: &Objective, usual: i64) -> String {
        let mut fields = vec![format!("points: {}", objective.points.saturating_mul(usual))];
        let sides = [("holder", objective.holder), ("exit_for", objective.exit_for)];
        fields.extend(
            sides
                .into_iter()
                .filter_map(|(field, side)| Some(format!("{field}: {}", self.sides[side?]))),
        );
        let (point, radius) = match self.field {
            Field::Table { .. } => (
                objective.at.written(),
                format!("radius: {}yd as Length", decimal(objective.radius)),
            ),
            Field::Hexes(board) => (
                board.hex_at(objective.at).to_string(),
                format!("hex_radius: {} hexes", (objective.radius / board.yards).round()),
            ),
        };
        fields.extend((objective.radius > 0.0).then_some(radius));
        let place = objective.place.as_ref().filter(|title| self.ground.titles.contains(title));
        let at = place.map_or(point, |title| quoted(title));
        format!("  Objective {} ({}) at {at}\n", quoted(&objective.name), fields.join(", "))
    }
}
