//! What a game says of the real world: its scales, its words for terrain, and whether it has objectives.

use enfilade_compiler::{Inputs, Rules, Sources, load};
use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::{FileKind, MUSTER, Member, MemberBody, TerrainShape};
use enfilade_runtime::battle::{Side, outline};
use enfilade_spreadsheet::key;

use crate::work::{Diagnostics, compile, evaluate, number};

/// A game that a battle is to be translated for.
pub struct Game {
    /// As it was asked for.
    pub name: String,
    pub rules: Rules,
}

/// A game's scales and sides, under some values for its settings.
pub struct Terms {
    pub sides: Vec<Side>,
    pub has_hexes: bool,
    /// In a hex, or else in an inch of the table.
    pub yards: f64,
    /// In a turn.
    pub minutes: u64,
    /// What an objective is usually worth. `None` if it does not use the library's.
    pub objective_points: Option<i64>,
}

/// The shapes that a kind of terrain takes, if the rules have it. With none, it takes any.
pub fn shapes_of(rules: &Rules, terrain: &str) -> Option<Vec<TerrainShape>> {
    let mut cases = rules.declaration("Terrain").ok()?.body.members()?.iter();
    cases.find(|case| case.name.text == terrain).map(|case| case.about.shapes.clone())
}

impl Game {
    pub fn load(sources: &dyn Sources, name: &str) -> Result<Self, Diagnostics> {
        let rules = load(sources, Some(name));
        compile(&rules, &Inputs::default(), None, true)?;
        if rules.headers().any(|header| header.kind == FileKind::Scenario) {
            let error =
                Diagnostic::error("not-a-game", format!("`{name}` is a scenario, and not a game"));
            return Err(error.help("Name the rules that it is `of`.").into());
        }
        Ok(Self { name: name.to_owned(), rules })
    }

    pub fn title(&self) -> String {
        self.rules
            .header()
            .and_then(|header| header.about.title.clone())
            .unwrap_or_else(|| self.name.clone())
    }

    pub(super) fn terms(&self, settings: &[(String, String)]) -> Result<Terms, Diagnostics> {
        let inputs = Inputs { settings: settings.to_vec(), ..Inputs::default() };
        let sides = outline(&compile(&self.rules, &inputs, None, true)?.program).sides;
        let ask = |expression: &str| number(&evaluate(&self.rules, &inputs, expression).ok()?);
        let lacking = |what: &str, lines: &str| {
            let message = format!(
                "`{}` does not say {what}, so no real battle can be fitted to it",
                self.name
            );
            Diagnostic::error("no-scale", message).help(format!("Give it a line such as {lines}."))
        };
        let in_a_hex = ask("((1 hex) as Distance) / 1yd");
        let yards = in_a_hex.or_else(|| ask("(1in as Distance) / 1yd"));
        let yards = yards.ok_or_else(|| {
            lacking("what its lengths stand for", "`scale 1in = 50yd` or `scale 1 hex = 300yd`")
        })?;
        let minutes = ask("turn_length / 1min").or_else(|| ask("((1 turn) as Duration) / 1min"));
        let minutes = minutes
            .ok_or_else(|| lacking("how long a turn lasts", "`setting turn_length = 20min`"))?;
        let objective_points =
            ask("points_held(all(Side)[1]) + Objective().points").map(|points| points as i64);
        Ok(Terms {
            sides,
            has_hexes: in_a_hex.is_some(),
            yards,
            minutes: (minutes.round() as u64).max(1),
            objective_points,
        })
    }

    pub(super) fn muster(&self) -> &[Member] {
        self.rules
            .declaration(MUSTER)
            .ok()
            .and_then(|item| item.body.members())
            .map_or(&[], Vec::as_slice)
    }

    /// Its own word for one of history's kinds of terrain, with the shapes that that takes.
    pub(super) fn terrain(&self, kind: &str) -> Option<(String, Vec<TerrainShape>)> {
        let mut lines = self.muster().iter().rev().filter_map(|line| match &line.body {
            MemberBody::Translation(line) if line.subject.text == "terrain" => Some(line),
            _ => None,
        });
        let said = lines.find(|line| line.words.iter().any(|word| key(&word.text) == key(kind)));
        let own = said.map_or(Some(kind), |line| line.value.as_name())?;
        Some((own.to_owned(), shapes_of(&self.rules, own)?))
    }
}

impl Terms {
    pub fn in_words(&self, turns: usize) -> String {
        let length = if self.has_hexes { "a hex" } else { "an inch" };
        let (yards, plural) =
            ((self.yards * 10.0).round() / 10.0, if turns == 1 { "" } else { "s" });
        format!("{yards} yards to {length}, and {turns} turn{plural} of {} minutes", self.minutes)
    }
}
