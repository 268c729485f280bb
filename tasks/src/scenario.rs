//! A scenario made ready to play, and playtested on every thread.

use std::sync::Arc;

use enfilade_compiler::{Assumption, Inputs, Rules};
use enfilade_grammar::tree::FileKind;
use enfilade_grammar::{Diagnostic, Remark, Tip};
use enfilade_play::player::{Player, PlayerKind};
use enfilade_play::playtest::{Playtest, Series, Subject, battle_seed};
use enfilade_play::setup::{BattleSetup, Seating, Title};
use enfilade_runtime::TracedError;
use enfilade_runtime::battle::{Game, Outcome};
use enfilade_values::MemoryGate;

use crate::parallel::in_order;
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

    pub fn setup(&self, seed: u64, players: Vec<PlayerKind>) -> BattleSetup {
        BattleSetup { scenario: self.name.clone(), settings: self.settings.clone(), seed, players }
    }

    /// `again` says how to come to the same fault.
    pub fn fault(&self, game: &Game, error: TracedError, again: Tip) -> Diagnostics {
        self.compiled.problem(game.diagnostic(&error.again(again)))
    }
}

/// Makes a fresh player for each battle, on any thread.
pub type MakePlayer<'a> = &'a (dyn Fn() -> Box<dyn Player> + Sync);

/// One of the scenarios in a playtest, with its players.
pub struct Entrant<'a> {
    pub scenario: &'a Scenario,
    pub game: Arc<Game>,
    pub setup: BattleSetup,
    /// The side that a program's own player takes, if one does.
    pub own_player: Option<(usize, MakePlayer<'a>)>,
}

impl<'a> Entrant<'a> {
    /// A side that `seating` does not name goes to the built-in player.
    pub fn new(scenario: &'a Scenario, seed: u64, seating: &Seating) -> Result<Self, Diagnostics> {
        let game = scenario.silent()?;
        let setup = scenario.setup(seed, seating.players(&game.outline, &[]));
        Ok(Self { scenario, game, setup, own_player: None })
    }

    fn fight(&self, series: &Series, run: u64) -> Result<Outcome, Diagnostics> {
        let _gate = MemoryGate::begin();
        let seed = battle_seed(self.setup.seed, run);
        let mut players: Vec<_> = self.setup.players.iter().map(|kind| kind.player()).collect();
        if let Some((side, make)) = self.own_player {
            players[side] = make();
        }
        series.fight(seed, &mut players).map_err(|error| {
            let start = BattleSetup { seed, ..self.setup.clone() }.start(&self.game.outline);
            self.scenario.fault(&self.game, error, Tip::FightAgain(start))
        })
    }

    fn subject(&self) -> Subject<'_> {
        Subject {
            title: self.scenario.title.clone(),
            setup: self.setup.clone(),
            outline: &self.game.outline,
            landmarks: self.game.landmarks(),
            files: &self.scenario.compiled.files,
            assumptions: self.scenario.assumptions.clone(),
        }
    }
}

pub fn playtest<'a>(
    entrants: &'a [Entrant<'a>],
    runs: u64,
    after_each_run: impl Fn() + Sync,
) -> Result<Playtest<'a>, Diagnostics> {
    let mut playtest = Playtest::new(entrants.iter().map(Entrant::subject).collect());
    let each = Vec::from_iter(entrants.iter().map(|one| (one, Series::new(&one.game))));
    let fight = |run| {
        let outcomes: Result<Vec<_>, _> =
            each.iter().map(|(one, series)| one.fight(series, run)).collect();
        after_each_run();
        outcomes
    };
    // The outcomes of a wave are all held at once, and each has a line for every unit.
    const UNITS_HELD: usize = 500_000;
    const LONGEST_WAVE: usize = 128;
    let units: usize = entrants.iter().map(|it| it.scenario.compiled.program.battle.units).sum();
    let wave = UNITS_HELD / (units.max(1) * rayon::current_num_threads());
    in_order(runs, wave.clamp(1, LONGEST_WAVE), fight, |outcomes| {
        playtest.add(&outcomes);
        Ok(())
    })?;
    Ok(playtest)
}
