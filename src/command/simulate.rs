//! The `simulate` command.

use enfilade_compiler::load;
use enfilade_play::player::PlayerKind;
use enfilade_tasks::scenario::{Entrant, Scenario, playtest};
use enfilade_tasks::work::Diagnostics;

use super::arguments::Simulate;
use super::output::Output;
use super::waiting::bar;
use super::{inputs, seed, tips, wrong_command_line};
use crate::disk::Disk;

pub fn simulate(arguments: &Simulate, output: &Output) -> Result<(), Diagnostics> {
    let Simulate { scenarios: names, runs, players, .. } = arguments;
    if players.given.iter().any(|(_, player)| *player == PlayerKind::Human) {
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
        entrants.push(Entrant::new(scenario, seed, &players.seating())?);
    }
    players.check(&Vec::from_iter(entrants.iter().map(|entrant| &entrant.game.outline)));
    let progress = bar(*runs, "{human_pos} of {human_len} battles, {eta} to go");
    let playtest = playtest(&entrants, *runs, || progress.inc(1));
    progress.finish_and_clear();
    output.result(&enfilade_report::playtest::write(&playtest?, output.format, tips::word))
}
