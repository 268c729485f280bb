//! Comparisons, sheets, rosters, imports and playtests, just as the command writes them.

use std::io::Cursor;
use std::path::Path;

use enfilade_compiler::{Inputs, digest, load};
use enfilade_play::limits::RUNS;
use enfilade_play::setup::Seating;
use enfilade_report::compare;
use enfilade_report::csv::for_excel;
use enfilade_report::sheet::{self, Sheet, Source};
use enfilade_tasks::compare::ComparisonJob;
use enfilade_tasks::import::{Import, Survey};
use enfilade_tasks::playtest::{Entrant, playtest};
use enfilade_tasks::progress::Progress;
use enfilade_tasks::roster::roster;
use enfilade_tasks::scenario::Scenario;
use enfilade_tasks::solve::OddsOptions;
use enfilade_tasks::store::Store;
use enfilade_tasks::work::{Diagnostics, compile};
use serde::{Deserialize, Serialize};

use crate::battle::messages::PlayerKind;
use crate::battle::skill_at;
use crate::errors::{bad_request, error_text};
use crate::files::UserFiles;
use crate::progress::Battles;
use crate::seed::parse_seed;

/// A request for the odds of one expression in each of several games.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CompareRequest {
    rules: Vec<String>,
    expression: String,
    /// A name in the expression, and the values to try for it.
    varied: Option<(String, String)>,
    seed: String,
}

/// A comparison of games, as a page and as figures to download.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Comparison {
    html: String,
    csv: String,
    warnings: String,
}

pub fn compare(user_files: &UserFiles, request: CompareRequest) -> Result<Comparison, Diagnostics> {
    if request.rules.is_empty() {
        return Err(bad_request("Choose the games to compare"));
    }
    let job = ComparisonJob {
        sources: user_files,
        expression: &request.expression,
        inputs: &Inputs::default(),
        varied: request.varied.as_slice(),
        options: OddsOptions { seed: parse_seed(&request.seed)?, ..OddsOptions::default() },
        progress: &Progress::default(),
    };
    let games = job.games(&Vec::from_iter(request.rules.iter().map(String::as_str)))?;
    let (comparison, warnings) = job.compare(&games, Store::default())?;
    let (mut rows, mut download) = (Vec::new(), Vec::new());
    compare::csv(&comparison, &mut rows)
        .and_then(|()| for_excel(Cursor::new(rows), true, &mut download))
        .map_err(Store::failure)?;
    let csv = String::from_utf8_lossy(&download).into_owned();
    Ok(Comparison { html: compare::html(&comparison), csv, warnings: error_text(&warnings) })
}

/// What can be printed: a reference sheet, measuring sticks, or the roster of a scenario.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Printout {
    Sheet,
    Sticks,
    Roster,
}

/// A request for a page to print, in HTML.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PrintRequest {
    rules: String,
    printout: Printout,
}

pub fn print(
    user_files: &UserFiles,
    PrintRequest { rules: name, printout }: PrintRequest,
) -> Result<String, Diagnostics> {
    let rules = load(user_files, Some(&name));
    let inputs = Inputs::default();
    let compiled = compile(&rules, &inputs, None, true)?;
    let source = |digest| Source { rules: &rules, digest, settings: &[] };
    let digest = digest(&rules, &inputs);
    Ok(match printout {
        Printout::Sheet => Sheet::of(source(&digest)).html(),
        Printout::Sticks => sheet::sticks(source(&digest))?,
        Printout::Roster => enfilade_report::roster::html(&roster(&name, &rules, &[], &compiled)?),
    })
}

/// A request to make a scenario of a spreadsheet, with the advice that `import` takes as flags.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportRequest {
    spreadsheet: String,
    rules: String,
    /// The name that the scenario will have.
    file: String,
    sheet: Option<String>,
    columns: Vec<(String, String)>,
    defaults: Vec<(String, String)>,
    synonyms: Vec<(String, String)>,
    left_out: Vec<String>,
}

/// The text of a scenario that was made of a spreadsheet, and an account of how that was read.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Imported {
    text: String,
    account: String,
    warnings: String,
}

pub fn import(user_files: &UserFiles, request: ImportRequest) -> Result<Imported, Diagnostics> {
    let import = Import {
        spreadsheet: &request.spreadsheet,
        rules: &request.rules,
        path: Path::new(&request.file),
        bases: std::slice::from_ref(&request.rules),
        sheet: request.sheet.as_deref(),
        columns: &request.columns,
        defaults: &request.defaults,
        synonyms: &request.synonyms,
        left_out: &request.left_out,
    };
    let made = import.run(user_files, &mut Survey::default())?;
    let account = enfilade_report::import::account(&made.mustered, &made.represented);
    Ok(Imported { text: made.text, account, warnings: error_text(&made.warnings) })
}

/// A request to fight many battles.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SimulateRequest {
    /// The scenarios to fight, of which each is compared with the first.
    scenarios: Vec<String>,
    runs: u64,
    seed: String,
    /// Who takes every side, and at what skill.
    player: PlayerKind,
    skill: u8,
}

/// The outcome of many battles: who won how many, and the whole report.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Simulation {
    tallies: Vec<Tally>,
    text: String,
}

/// How many battles of one scenario each side won, and how many were drawn.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tally {
    name: String,
    counts: Vec<(String, u64)>,
}

pub fn simulate(
    user_files: &UserFiles,
    request: SimulateRequest,
) -> Result<Simulation, Diagnostics> {
    let SimulateRequest { scenarios: names, runs, seed, player, skill } = &request;
    let inputs = Inputs::default();
    if !(1..=RUNS).contains(runs) {
        return Err(bad_request(format!("The number of battles must be from 1 to {RUNS}")));
    }
    let seed = parse_seed(seed)?;
    let players = Seating(vec![(None, (*player).into())]);
    let skills = Seating(vec![(None, skill_at(*skill)?)]);
    let rules: Vec<_> = names.iter().map(|name| load(user_files, Some(name))).collect();
    let scenarios = names.iter().zip(&rules).map(|(name, it)| Scenario::new(name, it, &inputs));
    let scenarios = scenarios.collect::<Result<Vec<_>, _>>()?;
    let entrants = scenarios.iter().map(|it| Entrant::new(it, seed, &players, &skills));
    let entrants = entrants.collect::<Result<Vec<_>, Diagnostics>>()?;
    entrants.iter().for_each(|entrant| Battles::watch(&entrant.opponents));
    let playtest = playtest(&entrants, *runs, &Battles::default())?;
    let tallies = playtest.tallies.iter().map(|tally| {
        let sides = tally.subject.outline.sides.iter().map(|side| side.title.clone());
        let counts = sides
            .zip(tally.wins.iter().map(|it| it.times))
            .chain([("Drawn".to_owned(), tally.draws.times)]);
        Tally { name: tally.subject.setup.scenario.clone(), counts: counts.collect() }
    });
    let tallies = tallies.collect();
    let text = enfilade_report::playtest::text_without_bars(&playtest, crate::tips::word);
    Ok(Simulation { tallies, text })
}
