//! The `simulate` command.

use enfilade_compiler::load;
use enfilade_runtime::battle::Player;
use enfilade_tasks::scenario::{Entrant, Scenario, playtest};
use enfilade_tasks::work::Problem;

use super::arguments::Simulate;
use super::output::Output;
use super::waiting::bar;
use super::{inputs, seed, wrong_command_line};
use crate::disk::Disk;

pub fn simulate(arguments: &Simulate, output: &Output) -> Result<(), Problem> {
    let Simulate { scenarios: names, runs, players, .. } = arguments;
    if players.given.iter().any(|(_, player)| *player == Player::Human) {
        wrong_command_line("a person cannot play in `simulate`; to take a side, use `play`");
    }
    let (inputs, seed) = (inputs(&arguments.settings, &[]), seed(arguments.seed));
    let rules: Vec<_> = names.iter().map(|name| load(&Disk, Some(name))).collect();
    let scenarios =
        names.iter().zip(&rules).map(|(name, rules)| Scenario::new(name, rules, &inputs));
    let scenarios = scenarios.collect::<Result<Vec<_>, _>>()?;
    let mut entrants = Vec::new();
    for scenario in &scenarios {
        output.diagnostics(&scenario.compiled.files, &scenario.compiled.warnings);
        let game = scenario.silent()?;
        let terms = scenario.terms(seed, players.seated(&game.outline, &[]));
        entrants.push(Entrant { scenario, game, terms });
    }
    if let Some(mistake) = players.mistake(entrants.iter().map(|entrant| &entrant.game.outline)) {
        wrong_command_line(&mistake);
    }
    let progress = bar(*runs, "{human_pos} of {human_len} battles, {eta} to go");
    let playtest = playtest(&entrants, *runs, || progress.inc(1));
    progress.finish_and_clear();
    output.result(&playtest?.write(output.format))
}
