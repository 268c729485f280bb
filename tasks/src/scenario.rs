//! A scenario made ready to play, and playtested on every thread.

use enfilade_compiler::{Inputs, Rules};
use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::FileKind;
use enfilade_report::battle::{Terms, Title};
use enfilade_report::playtest::{Playtest, Subject};
use enfilade_report::roster::Roster;
use enfilade_runtime::Trouble;
use enfilade_runtime::battle::{self, Game, Outcome, Player, battle_seed};
use enfilade_stdlib::Turns;

use crate::parallel::in_order;
use crate::work::{Compiled, Problem, assumptions, compile};

pub struct Scenario<'a> {
    /// As it was asked for.
    pub name: &'a str,
    pub rules: &'a Rules,
    pub settings: &'a [(String, String)],
    pub compiled: Compiled,
}

impl<'a> Scenario<'a> {
    pub fn new(name: &'a str, rules: &'a Rules, inputs: &'a Inputs) -> Result<Self, Problem> {
        let compiled = compile(rules, inputs, None, true)?;
        let is_called_one = rules.headers().any(|header| header.kind == FileKind::Scenario);
        if !is_called_one && compiled.program.battle.units == 0 {
            let message = format!("`{name}` is not a scenario, so there is no battle to fight");
            let help = "A scenario adds a map and forces to some rules. `enfilade list` shows the \
                        bundled ones, and `SCENARIO+VARIANT` plays one with a variant.";
            return Err(Diagnostic::error("not-a-scenario", message).help(help).into());
        }
        Ok(Self { name, rules, settings: &inputs.settings, compiled })
    }

    /// For a battle with an account.
    pub fn told(&self) -> Result<Game<'_>, Problem> {
        Game::told(&self.compiled.program).ok_or_else(|| self.has_no_turn())
    }

    pub fn silent(&self) -> Result<Game<'_>, Problem> {
        Game::silent(&self.compiled.program).ok_or_else(|| self.has_no_turn())
    }

    fn has_no_turn(&self) -> Problem {
        let message =
            format!("`{}` cannot be played: its rules have no `sequence turn`", self.name);
        let help = "Add `sequence turn { ... }`, with a `phase` for each part of a turn.";
        Diagnostic::error("no-turn", message).help(help).into()
    }

    pub fn terms(&self, seed: u64, players: Vec<Player>) -> Terms {
        Terms { scenario: self.name.to_owned(), settings: self.settings.to_vec(), seed, players }
    }

    /// `again` is the command that comes to the same fault.
    pub fn fault(&self, game: &Game, trouble: Trouble, again: &str) -> Problem {
        let trouble = trouble.again(format!("To see this battle again: {again}"));
        self.compiled.problem(game.diagnostic(&trouble))
    }
}

pub fn roster(
    name: &str,
    rules: &Rules,
    settings: &[(String, String)],
    compiled: &Compiled,
) -> Result<Roster, Problem> {
    let muster = battle::muster(&compiled.program).ok_or_else(|| {
        Diagnostic::error("not-a-scenario", format!("`{name}` has no forces or map for a roster"))
            .help(
                "Name a scenario: `enfilade list` shows the bundled ones. For rules, use `sheet`.",
            )
    })?;
    Ok(Roster::of(rules, settings, muster.map_err(|fault| compiled.problem(fault))?))
}

pub struct Entrant<'a> {
    pub scenario: &'a Scenario<'a>,
    pub game: Game<'a>,
    pub terms: Terms,
}

impl Entrant<'_> {
    fn fight(&self, run: u64) -> Result<Outcome, Problem> {
        let _turns = Turns::begin();
        let seed = battle_seed(self.terms.seed, run);
        battle::playtest(&self.game, seed, &self.terms.players).map_err(|trouble| {
            let again = Terms { seed, ..self.terms.clone() }.command(&self.game.outline);
            self.scenario.fault(&self.game, trouble, &again)
        })
    }

    fn subject(&self) -> Subject<'_> {
        Subject {
            title: Title::of(self.scenario.rules),
            terms: self.terms.clone(),
            outline: &self.game.outline,
            landmarks: self.game.landmarks(),
            files: &self.scenario.compiled.files,
            assumptions: assumptions(self.scenario.rules),
        }
    }
}

pub fn playtest<'a>(
    entrants: &'a [Entrant<'a>],
    runs: u64,
    after_each_run: impl Fn() + Sync,
) -> Result<Playtest<'a>, Problem> {
    let mut playtest = Playtest::new(entrants.iter().map(Entrant::subject).collect());
    let fight = |run| {
        let outcomes: Result<Vec<_>, _> = entrants.iter().map(|one| one.fight(run)).collect();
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
