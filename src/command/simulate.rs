//! The `simulate` command.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use enfilade_compiler::Inputs;
use enfilade_grammar::plain;
use enfilade_play::player::PlayerKind;
use enfilade_report::playtest::{self as report, Document};
use enfilade_runtime::battle::Side;
use enfilade_tasks::playtest::fair::find_fair;
use enfilade_tasks::playtest::rank::rank_settings;
use enfilade_tasks::playtest::{Contest, Entrant, Lineup, Onlooker, unhelped};
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::source::ScenarioSource;
use enfilade_tasks::work::Diagnostics;
use indicatif::ProgressBar;

use super::arguments::{Format, Simulate};
use super::output::Output;
use super::waiting::{bar, show_studies};
use super::{inputs, seed, tips, wrong_command_line};
use crate::disk::Disk;

/// The exit status of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

static HAS_FIGURES: AtomicBool = AtomicBool::new(false);
static IS_STOPPING: AtomicBool = AtomicBool::new(false);

pub fn simulate(arguments: &Simulate, output: &Output) -> Result<(), Diagnostics> {
    let Simulate { scenarios: names, rules, runs, players, vary: varied, fair, rank, .. } =
        arguments;
    if players.given.iter().any(|(_, player)| *player == PlayerKind::Human) {
        wrong_command_line("a person cannot play in `simulate`; to take a side, use `play`");
    }
    if names.len() > 1 && !rules.is_empty() {
        wrong_command_line("with -r, name one battle");
    }
    let is_a_search = fair.is_some() || *rank;
    if is_a_search && names.len().max(rules.len()) > 1 {
        wrong_command_line("`--fair` and `--rank` take one scenario, under one game");
    }
    let sought = fair.iter().map(|(name, _)| (name.clone(), String::new()));
    let inputs = inputs(&arguments.settings, &Vec::from_iter(varied.iter().cloned().chain(sought)));
    let inputs = Inputs { tallies: arguments.tally.clone(), ..inputs };
    let games = if rules.is_empty() {
        vec![None]
    } else {
        rules.iter().map(|game| Some(&game[..])).collect()
    };
    let sources = names.iter().flat_map(|name| games.iter().map(move |&game| (name, game)));
    let sources =
        sources.map(|(name, game)| ScenarioSource::new(&Disk, name, game, inputs.clone()));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    let lineup = Lineup::new(&sources, if is_a_search { &[] } else { varied })?;
    output.warnings(&lineup.warnings);
    let scenarios = &lineup.first_heat;
    let games = scenarios.iter().map(Scenario::silent).collect::<Result<Vec<_>, _>>()?;
    players.check(&Vec::from_iter(games.iter().map(|game| &game.outline)));
    let (seating, skills) = (players.seating(), players.skills());
    let contest =
        Contest { seed: seed(arguments.seed), players: &seating, skills: &skills, runs: *runs };
    for scenario in scenarios {
        show_studies(&*scenario.opponents()?, || HAS_FIGURES.load(Relaxed));
    }
    stop_on_interrupt();

    let subject = (&sources[0], &scenarios[0]);
    if let Some((name, values)) = fair {
        let balance =
            unhelped(find_fair(subject, name, values.as_deref(), contest, &SoFar::new(&[])))?;
        return output.result(&match output.asked {
            Format::Json => report::fair::json(&balance),
            Format::Csv => report::fair::csv(&balance),
            _ => written(&report::fair::document(&balance), output),
        });
    }
    if *rank {
        let ranking = unhelped(rank_settings(subject, varied, contest, &SoFar::new(&[])))?;
        return output.result(&match output.asked {
            Format::Json => report::rank::json(&ranking),
            Format::Csv => report::rank::csv(&ranking),
            _ => written(&report::rank::document(&ranking, tips::word), output),
        });
    }
    side_by_side(lineup, contest, !varied.is_empty() || rules.len() > 1, output)
}

fn written(document: &Document, output: &Output) -> String {
    match output.asked {
        Format::Html => document.html(),
        Format::Svg => document.svg(),
        _ => document.text(output.ink()),
    }
}

/// The results of a `sweep`, of values or of games, have a row each, with no room for a lower skill.
fn side_by_side(
    lineup: Lineup,
    contest: Contest,
    is_a_sweep: bool,
    output: &Output,
) -> Result<(), Diagnostics> {
    let first = lineup.first_heat[0].silent()?;
    let so_far = SoFar::new(if is_a_sweep { &[] } else { &first.outline.sides });
    let playtest = unhelped(lineup.playtest(
        |scenario| {
            let entrant = Entrant::new(scenario, contest.seed, contest.players, contest.skills)?;
            let is_chronicled = output.asked == Format::Html && scenario.varied.is_empty();
            Ok(Entrant { tries_lower_skill: !is_a_sweep, is_chronicled, ..entrant })
        },
        contest.runs,
        &so_far,
    ));
    drop(so_far);
    output.result(&match output.asked {
        Format::Html => report::html(&playtest?, tips::word),
        Format::Svg => report::svg(&playtest?, tips::word),
        _ => report::write(&playtest?, output.format, tips::word),
    })
}

/// With nothing to report, or when it is pressed again, Ctrl-C ends the command as it usually does.
fn stop_on_interrupt() {
    let interrupt = || {
        if !HAS_FIGURES.load(Relaxed) || IS_STOPPING.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    };
    ctrlc::set_handler(interrupt).ok();
}

/// The figures of a playtest that is under way.
struct SoFar<'a> {
    bar: ProgressBar,
    /// Those whose wins are shown.
    sides: &'a [Side],
    wins: Vec<AtomicU64>,
}

impl<'a> SoFar<'a> {
    fn new(sides: &'a [Side]) -> Self {
        let bar = bar(1, "{human_pos} of {human_len}, {eta} to go. {wide_msg}");
        Self { bar, sides, wins: sides.iter().map(|_| AtomicU64::new(0)).collect() }
    }
}

impl Drop for SoFar<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Onlooker for SoFar<'_> {
    fn expect(&self, battles: u64) {
        self.bar.set_length(battles);
    }

    fn hear(&self, winner: Option<usize>) {
        HAS_FIGURES.store(true, Relaxed);
        winner
            .and_then(|side| self.wins.get(side))
            .into_iter()
            .for_each(|wins| _ = wins.fetch_add(1, Relaxed));
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            let share = |(side, wins): (&Side, &AtomicU64)| {
                format!(
                    "{} {}%",
                    plain(&side.title),
                    100 * wins.load(Relaxed) / self.bar.position()
                )
            };
            let shares = Vec::from_iter(self.sides.iter().zip(&self.wins).map(share)).join(", ");
            self.bar.set_message(format!(
                "{shares}{}Ctrl-C stops and reports.",
                if shares.is_empty() { "" } else { ". " }
            ));
        }
    }

    fn has_had_enough(&self) -> bool {
        IS_STOPPING.load(Relaxed)
    }
}
