//! What a battle is called, and what must be agreed before it begins.

use enfilade_compiler::Rules;
use enfilade_grammar::tree::{FileKind, Header};
use enfilade_runtime::battle::{Outline, Player};

use crate::layout::STRONG;
use crate::{Ink, plain};

/// Each player by the name that `--player`, JSON and a save give it.
pub const PLAYERS: [(&str, Player); 3] =
    [("human", Player::Human), ("builtin", Player::Builtin), ("random", Player::Random)];

pub fn player_name(player: Player) -> &'static str {
    PLAYERS.iter().find(|(_, known)| *known == player).map_or("", |(name, _)| name)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    /// As it was asked for: a path or a name, or several joined by `+`.
    pub scenario: String,
    pub settings: Vec<(String, String)>,
    pub seed: u64,
    /// One for each side.
    pub players: Vec<Player>,
}

impl Terms {
    /// The command that begins this battle.
    pub fn command(&self, outline: &Outline) -> String {
        let mut command = format!("enfilade play {} --seed {}", quoted(&self.scenario), self.seed);
        for (name, value) in &self.settings {
            command += &format!(" --set {}", quoted(&format!("{name}={value}")));
        }
        for (side, &player) in outline.sides.iter().zip(&self.players) {
            if player != Player::Builtin {
                command += &format!(" --player {}={}", side.name, player_name(player));
            }
        }
        command
    }

    /// The command that takes up the battle saved at `path`.
    pub fn resuming(path: &str) -> String {
        format!("enfilade replay {}", quoted(path))
    }

    pub fn human_sides(&self) -> Vec<usize> {
        (0..self.players.len()).filter(|&side| self.players[side] == Player::Human).collect()
    }

    pub(crate) fn player_in_words(&self, side: usize) -> &'static str {
        match self.players[side] {
            Player::Human => "a person",
            Player::Builtin => "the built-in player",
            Player::Random => "a random player",
        }
    }

    pub(crate) fn settings_in_words(&self) -> Option<String> {
        let each = self.settings.iter().map(|(name, value)| format!("{name} = {value}"));
        (!self.settings.is_empty()).then(|| each.collect::<Vec<_>>().join(", "))
    }

    pub(crate) fn players_as_json(&self, outline: &Outline) -> serde_json::Value {
        let sides = outline.sides.iter().zip(&self.players);
        sides.map(|(side, &player)| (side.name.clone(), player_name(player))).collect()
    }
}

/// Double quotation marks, where they will do, suit the shells of every system.
fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "_-+=./:".contains(c)) {
        word.to_owned()
    } else if word.contains(['"', '$', '`', '!']) || word.contains("\\\\") {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Title {
    /// The scenario's.
    pub name: String,
    /// The rules that it is played under, and any variants on top of it.
    pub rules: Vec<String>,
    pub description: Option<String>,
}

impl Title {
    pub fn of(rules: &Rules) -> Self {
        let headers: Vec<&Header> = rules.headers().collect();
        let name =
            |header: &&Header| header.about.title.clone().unwrap_or(header.name.text.clone());
        let scenario = headers.iter().rposition(|header| header.kind == FileKind::Scenario);
        let (below, rest) = headers.split_at(scenario.unwrap_or(headers.len().saturating_sub(1)));
        let Some((scenario, above)) = rest.split_first() else { return Self::default() };
        // What it is `with` is a part of the scenario, and goes without saying.
        let is_base = |header: &&&Header| {
            scenario.bases.first().is_some_and(|base| base.name.text == header.name.text)
        };
        Self {
            name: name(scenario),
            rules: below
                .iter()
                .find(is_base)
                .or(below.last())
                .into_iter()
                .chain(above)
                .map(name)
                .collect(),
            description: scenario.about.docs.clone(),
        }
    }

    /// The first line of a report for a terminal.
    pub(crate) fn heading(&self, ink: Ink) -> String {
        let rules: String = self.rules.iter().map(|rules| format!(" · {rules}")).collect();
        format!("{}{}\n", ink.paint(STRONG, &self.name), plain(&rules))
    }
}
