//! A scenario made ready to play.

use std::sync::Arc;

use enfilade_compiler::{Assumption, Inputs, Rules};
use enfilade_grammar::tree::FileKind;
use enfilade_grammar::{Diagnostic, Remark, Tip};
use enfilade_play::player::{PlayerKind, Skill};
use enfilade_play::setup::{BattleSetup, Title};
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::Game;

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
        Ok(Self {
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
        Game::silent(&self.compiled.program).ok_or_else(|| self.has_no_turn())
    }

    fn has_no_turn(&self) -> Diagnostics {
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
