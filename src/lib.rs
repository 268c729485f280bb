//! A rules language for tabletop wargames. One text is checked, rolled, solved for exact odds, and
//! played.
//!
//! ```
//! let rules = enfilade::load("ccc")?;
//! let odds = rules.odds("volley(pieces: 5, weapon: rifle, range: 14in)")?;
//! assert_eq!(odds.mean(), Some(2.5));
//! # Ok::<(), enfilade::Error>(())
//! ```

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "all input and output is here"
)]

mod command;
mod disk;
pub mod play;
mod tips;

use std::fmt;

use enfilade_compiler::Inputs;
use enfilade_grammar::{Tip, join_words, plain};
use enfilade_play::history::{Audience, Ending};
use enfilade_play::player::{Player, PlayerKind, Skill};
use enfilade_play::session::{Session, Wait};
use enfilade_play::setup::Seating;
use enfilade_report::battle::{Form, Report};
use enfilade_report::diagnostics::{self, Manner};
use enfilade_report::{Ink, odds::assumed_names, roll::account};
use enfilade_runtime::battle::Outline;
use enfilade_runtime::odds::Method;
use enfilade_tasks::playtest::{Entrant, MakePlayer, playtest, unhelped};
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::{progress, solve, work};

#[doc(hidden)]
pub use command::run_command;

/// Loads and checks rules: a path or a bundled name, or several joined by `+`.
pub fn load(rules: &str) -> Result<Rules, Error> {
    let name = rules.to_owned();
    let rules = enfilade_compiler::load(&disk::Disk, Some(rules));
    let compiled = work::compile(&rules, &Inputs::default(), None, true)?;
    let warnings = diagnostics::text(
        &compiled.files,
        &compiled.warnings,
        Manner::Drawn(Ink::Plain),
        tips::word,
    );
    Ok(Rules { name, rules, warnings })
}

/// Rules that have been checked. The default is the library alone.
#[derive(Debug)]
pub struct Rules {
    name: String,
    rules: enfilade_compiler::Rules,
    warnings: String,
}

impl Default for Rules {
    fn default() -> Self {
        let rules = enfilade_compiler::load(&disk::Disk, None);
        Self { name: "the library".to_owned(), rules, warnings: String::new() }
    }
}

impl Rules {
    /// The warnings that checking gave, ready to print. Empty if there were none.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }

    /// Rolls `expression` once. The same seed gives the same roll on any machine.
    pub fn roll(&self, expression: &str, seed: u64) -> Result<Roll, Error> {
        let compiled = work::compile(&self.rules, &Inputs::default(), Some(expression), false)?;
        let rolled = compiled.roll(work::Faces::Seed(seed));
        Ok(Roll { value: rolled.value?.to_string(), account: account(&rolled.trace, Ink::Plain) })
    }

    /// The odds of `expression`: exact, or estimated from a fixed seed if they are too large to
    /// solve.
    pub fn odds(&self, expression: &str) -> Result<Odds, Error> {
        let compiled = work::compile(&self.rules, &Inputs::default(), Some(expression), false)?;
        let odds =
            solve::odds(&compiled, solve::OddsOptions::default(), &progress::Progress::default())?;
        let assumptions = work::assumptions(&self.rules);
        let assumed =
            assumed_names(&assumptions, &odds.assumed).into_iter().map(str::to_owned).collect();
        Ok(Odds { odds, assumed })
    }

    /// Fights a scenario once, between built-in players. It is the battle that `enfilade play`
    /// gives for the same seed.
    pub fn play(&self, seed: u64) -> Result<Battle, Error> {
        self.fight(seed, None)
    }

    /// As [`Rules::play`], with a [`Player`] of your own for the side that has this name.
    pub fn play_with(
        &self,
        seed: u64,
        side: &str,
        player: &mut dyn Player,
    ) -> Result<Battle, Error> {
        self.fight(seed, Some((side, player)))
    }

    fn fight(&self, seed: u64, own: Option<(&str, &mut dyn Player)>) -> Result<Battle, Error> {
        let scenario = Scenario::new(&self.name, &self.rules, &Inputs::default())?;
        let game = scenario.told()?;
        let sides = game.outline.sides.len();
        let setup =
            scenario.setup(seed, vec![PlayerKind::default(); sides], vec![Skill::default(); sides]);
        let mut session = Session::new(&game, setup, false, false);
        if let Some((side, player)) = own {
            session.seat(find_side(&game.outline, side)?, player);
        }
        let again = Tip::FightAgain(session.setup().start(&game.outline));
        let fault = |error| scenario.fault(&game, error, again.clone());
        // A program has no person to wait for.
        while let Wait::Decision(decision) = session.run().map_err(fault)? {
            session.choose(&decision.advice).ok();
        }
        let report = Report {
            title: &scenario.title,
            setup: session.setup(),
            history: &session.history,
            audience: Audience::Umpire,
            explains: false,
            assumptions: &scenario.assumptions,
            wording: tips::word,
        };
        let winner = match session.history.ending {
            Some(Ending::Won(side)) => Some(game.outline.sides[side].name.clone()),
            _ => None,
        };
        Ok(Battle { winner, account: report.write(Form::Text(Ink::Plain)) })
    }

    /// Fights a scenario `runs` times, between built-in players and on every core. The result
    /// depends only on `seed`. If any battle meets a fault, that is the error.
    pub fn simulate(&self, runs: u64, seed: u64) -> Result<Simulation, Error> {
        self.playtest(runs, seed, None)
    }

    /// As [`Rules::simulate`], with a [`Player`] of your own for the side that has this name. Each battle gets a
    /// fresh one from `make_player`. For speed, its decisions have no questions or labels.
    pub fn simulate_with<P: Player + 'static>(
        &self,
        runs: u64,
        seed: u64,
        side: &str,
        make_player: impl Fn() -> P + Sync,
    ) -> Result<Simulation, Error> {
        self.playtest(runs, seed, Some((side, &|| Box::new(make_player()))))
    }

    fn playtest(
        &self,
        runs: u64,
        seed: u64,
        own: Option<(&str, MakePlayer)>,
    ) -> Result<Simulation, Error> {
        let scenario = Scenario::new(&self.name, &self.rules, &Inputs::default())?;
        let mut entrant = Entrant::new(&scenario, seed, &Seating::default(), &Seating::default())?;
        if let Some((side, make_player)) = own {
            let side = find_side(&entrant.game.outline, side)?;
            entrant.setup.players[side] = PlayerKind::Own;
            entrant.own_player = Some((side, make_player));
        }
        let entrants = [entrant];
        let tally = &unhelped(playtest(&entrants, runs, &()))?.tallies[0];
        let names = tally.subject.outline.sides.iter().map(|side| side.name.clone());
        Ok(Simulation {
            wins: names.zip(tally.wins.iter().map(|it| it.times)).collect(),
            draws: tally.draws.times,
        })
    }
}

fn find_side(outline: &Outline, name: &str) -> Result<usize, Error> {
    outline.find_side(name).ok_or_else(|| {
        let sides = join_words(outline.sides.iter().map(|side| format!("`{}`", side.name)), "and");
        Error(format!("There is no side called `{}`. The sides are {sides}.", plain(name)))
    })
}

/// One battle, fought to its end.
#[derive(Clone, Debug)]
pub struct Battle {
    winner: Option<String>,
    account: String,
}

impl Battle {
    /// The name of the side that won. `None` is a draw.
    pub fn winner(&self) -> Option<&str> {
        self.winner.as_deref()
    }

    /// What happened, turn by turn, ready to print. The wording may change between releases.
    pub fn account(&self) -> &str {
        &self.account
    }
}

/// How many battles ended each way.
#[derive(Clone, Debug)]
pub struct Simulation {
    wins: Vec<(String, u64)>,
    draws: u64,
}

impl Simulation {
    /// The name of each side, in the rules' order, with the number of battles that it won.
    pub fn wins(&self) -> impl Iterator<Item = (&str, u64)> {
        self.wins.iter().map(|(side, wins)| (side.as_str(), *wins))
    }

    /// The number that nobody won.
    pub fn draws(&self) -> u64 {
        self.draws
    }
}

/// One roll.
#[derive(Clone, Debug)]
pub struct Roll {
    value: String,
    account: String,
}

impl Roll {
    /// The result, as the language writes it.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Each die, table row and modifier, ready to print. The wording may change between releases.
    pub fn account(&self) -> &str {
        &self.account
    }
}

/// Every way that an expression can turn out.
#[derive(Clone, Debug)]
pub struct Odds {
    odds: enfilade_runtime::odds::Odds,
    assumed: Vec<String>,
}

impl Odds {
    /// Each possible result as the language writes it, lowest first, with its probability.
    pub fn outcomes(&self) -> impl Iterator<Item = (String, f64)> {
        self.odds.outcomes.iter().map(|(value, chance)| (value.to_string(), chance.probability))
    }

    /// The mean, if the results are numbers or measures. For measures it is in their unit.
    pub fn mean(&self) -> Option<f64> {
        self.odds.mean()
    }

    /// False if the odds were estimated from a sample.
    pub fn is_exact(&self) -> bool {
        self.odds.method == Method::Exact
    }

    /// The chance that the process never ends, or was cut off.
    pub fn unresolved(&self) -> f64 {
        self.odds.unresolved()
    }

    /// The names of the `@assumed` rules that were used.
    pub fn assumed(&self) -> &[String] {
        &self.assumed
    }
}

/// What is wrong with some rules or an expression. It displays as each diagnostic, drawn in its source.
#[derive(Clone, Debug)]
pub struct Error(String);

impl From<work::Diagnostics> for Error {
    fn from(problem: work::Diagnostics) -> Self {
        Self(diagnostics::text(
            &problem.files,
            &problem.diagnostics,
            Manner::Drawn(Ink::Plain),
            tips::word,
        ))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for Error {}
