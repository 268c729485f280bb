//! A scenario made ready to play.

use std::sync::{Arc, OnceLock};

use enfilade_compiler::{Assumption, Inputs, Program, Rules};
use enfilade_grammar::tree::FileKind;
use enfilade_grammar::{Diagnostic, Remark, Tip};
use enfilade_play::player::{Opponents, PlayerKind, Skill};
use enfilade_play::playtest::Translation;
use enfilade_play::setup::{BattleSetup, Title};
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::Game;
use serde::{Deserialize, Serialize};

use crate::work::{Compiled, Diagnostics, assumptions, compile};

/// A scenario that has been checked, with all that a report of its battles says about it.
pub struct Scenario {
    /// The path or the name that it was asked for by.
    pub name: String,
    pub title: Title,
    pub settings: Vec<(String, String)>,
    /// Every assumption of its rules, in the order by which a battle numbers those that it used.
    pub assumptions: Vec<Assumption>,
    pub compiled: Compiled,
    pub tallies: Vec<String>,
    /// Those of its settings that are varied from one scenario of a playtest to the next.
    pub varied: Vec<(String, String)>,
    /// How a [`ScenarioSource`](crate::source::ScenarioSource) made it, if one did.
    pub recipe: Recipe,
    /// `None` unless it was translated from history's terms.
    pub translation: Option<Translation>,
    /// Whether it is still in those terms, and so needs a game to be played.
    is_history: bool,
    /// The same with no tallies, if it has any.
    untallied: Option<Arc<Program>>,
    silent: OnceLock<Option<Arc<Game>>>,
    opponents: OnceLock<Arc<Opponents>>,
}

/// All that another copy of the program needs, besides the same files, to make the same scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub scenario: String,
    pub game: Option<String>,
    pub varied: Vec<(String, String)>,
    /// Values that stand in for those which settings have after every variant.
    pub final_settings: Vec<(String, String)>,
}

/// The bundled rules in whose terms a battle can be written for any game.
pub const HISTORY: &str = "history";

pub(crate) fn is_history(rules: &Rules) -> bool {
    rules.headers().next().is_some_and(|header| header.name.text == HISTORY)
}

impl Scenario {
    pub fn new(name: &str, rules: &Rules, inputs: &Inputs) -> Result<Self, Diagnostics> {
        let compiled = compile(rules, inputs, None, true)?;
        let is_called_one = rules.headers().any(|header| header.kind == FileKind::Scenario);
        if !is_called_one && compiled.program.battle.units == 0 {
            let message = format!("`{name}` is not a scenario, so there is no battle to fight");
            let help = Remark::from("A scenario adds a map and forces to some rules. ")
                .then(Tip::ListScenarios)
                .then(", and `SCENARIO+VARIANT` plays one with a variant.");
            return Err(Diagnostic::error("not-a-scenario", message).help(help).into());
        }
        let untallied = (!inputs.tallies.is_empty())
            .then(|| compile(rules, &Inputs { tallies: Vec::new(), ..inputs.clone() }, None, true));
        Ok(Self {
            tallies: inputs.tallies.clone(),
            varied: Vec::new(),
            recipe: Recipe::default(),
            translation: None,
            is_history: is_history(rules),
            untallied: untallied.transpose()?.map(|compiled| compiled.program),
            silent: OnceLock::new(),
            opponents: OnceLock::new(),
            name: name.to_owned(),
            title: Title::of(rules),
            settings: inputs.settings.clone(),
            assumptions: assumptions(rules),
            compiled,
        })
    }

    /// For a battle with an account.
    pub fn told(&self) -> Result<Arc<Game>, Diagnostics> {
        Game::told(&self.compiled.program).ok_or_else(|| self.has_no_turn())
    }

    pub fn silent(&self) -> Result<Arc<Game>, Diagnostics> {
        self.silent
            .get_or_init(|| Game::silent(&self.compiled.program))
            .clone()
            .ok_or_else(|| self.has_no_turn())
    }

    /// The searching players of its playtests. They think without the tallies, whose code would shift their luck.
    pub fn opponents(&self) -> Result<Arc<Opponents>, Diagnostics> {
        let game = self.silent()?;
        let opponents =
            || Opponents::of(&self.untallied.as_ref().and_then(Game::silent).unwrap_or(game));
        Ok(self.opponents.get_or_init(opponents).clone())
    }

    fn has_no_turn(&self) -> Diagnostics {
        if self.is_history {
            let message =
                format!("`{}` is in history's terms, and has no rules of its own", self.name);
            return Diagnostic::error("no-game", message).help(Tip::ChooseGame).into();
        }
        let message =
            format!("`{}` cannot be played: its rules have no `sequence turn`", self.name);
        let help = "Add `sequence turn { ... }`, with a `phase` for each part of a turn.";
        Diagnostic::error("no-turn", message).help(help).into()
    }

    pub fn setup(&self, seed: u64, players: Vec<PlayerKind>, skills: Vec<Skill>) -> BattleSetup {
        let (scenario, settings) = (self.name.clone(), self.settings.clone());
        BattleSetup { scenario, settings, seed, players, skills }
    }

    /// `again` says how to come to the same fault.
    pub fn fault(&self, game: &Game, error: TracedError, again: Tip) -> Diagnostics {
        self.compiled.problem(game.diagnostic(&error.again(again)))
    }
}
