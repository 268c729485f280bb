//! The `simulate` command.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use enfilade_compiler::load;
use enfilade_grammar::plain;
use enfilade_play::player::PlayerKind;
use enfilade_runtime::battle::Side;
use enfilade_tasks::playtest::{Entrant, Onlooker, default_runs, playtest};
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::work::Diagnostics;
use indicatif::ProgressBar;

use super::arguments::Simulate;
use super::output::Output;
use super::waiting::{bar, show_studies};
use super::{inputs, seed, tips, wrong_command_line};
use crate::disk::Disk;

/// The exit status of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

static HAS_FIGURES: AtomicBool = AtomicBool::new(false);
static IS_STOPPING: AtomicBool = AtomicBool::new(false);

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
        entrants.push(Entrant::new(scenario, seed, &players.seating(), &players.skills())?);
    }
    players.check(&Vec::from_iter(entrants.iter().map(|entrant| &entrant.game.outline)));
    entrants
        .iter()
        .for_each(|entrant| show_studies(&entrant.opponents, || HAS_FIGURES.load(Relaxed)));
    let runs = runs.unwrap_or_else(|| default_runs(&entrants));
    // With nothing to report, or when it is pressed again, Ctrl-C ends the command as it usually does.
    let interrupt = || {
        if !HAS_FIGURES.load(Relaxed) || IS_STOPPING.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    };
    ctrlc::set_handler(interrupt).ok();
    let sides = &entrants[0].game.outline.sides;
    let bar = bar(runs, "{human_pos} of {human_len}, {eta} to go. {wide_msg}");
    let so_far = SoFar { bar, sides, wins: sides.iter().map(|_| AtomicU64::new(0)).collect() };
    let playtest = playtest(&entrants, runs, &so_far);
    so_far.bar.finish_and_clear();
    output.result(&enfilade_report::playtest::write(&playtest?, output.format, tips::word))
}

/// The figures of a playtest that is under way.
struct SoFar<'a> {
    bar: ProgressBar,
    sides: &'a [Side],
    wins: Vec<AtomicU64>,
}

impl Onlooker for SoFar<'_> {
    fn hear(&self, winner: Option<usize>) {
        HAS_FIGURES.store(true, Relaxed);
        winner.into_iter().for_each(|side| _ = self.wins[side].fetch_add(1, Relaxed));
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            let share = |(side, wins): (&Side, &AtomicU64)| {
                format!(
                    "{} {}%",
                    plain(&side.title),
                    100 * wins.load(Relaxed) / self.bar.position()
                )
            };
            let shares = Vec::from_iter(self.sides.iter().zip(&self.wins).map(share));
            self.bar.set_message(format!("{}. Ctrl-C stops and reports.", shares.join(", ")));
        }
    }

    fn has_had_enough(&self) -> bool {
        IS_STOPPING.load(Relaxed)
    }
}
