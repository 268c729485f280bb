//! Comparisons, sheets, rosters, imports and playtests, just as the command writes them.

use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use enfilade_compiler::{Inputs, digest, load};
use enfilade_report::csv::for_excel;
use enfilade_report::limits::RUNS;
use enfilade_report::odds::Store;
use enfilade_report::sheet::{self, Sheet, Source};
use enfilade_report::{Format, Ink};
use enfilade_runtime::battle::Player;
use enfilade_tasks::compare::Asking;
use enfilade_tasks::import::Import;
use enfilade_tasks::progress::Progress;
use enfilade_tasks::scenario::{Entrant, Scenario, playtest, roster};
use enfilade_tasks::solve::Way;
use enfilade_tasks::work::{Problem, compile};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::shelf::Shelf;
use crate::wording::for_a_browser;
use crate::{Answer, refusal, report_progress, seed, told};

#[derive(Deserialize)]
pub struct Comparing {
    rules: Vec<String>,
    expression: String,
    varied: Option<(String, String)>,
    seed: String,
}

pub fn compare(shelf: &Shelf, request: Comparing) -> Answer {
    if request.rules.is_empty() {
        return Err(refusal("Choose the games to compare"));
    }
    let asking = Asking {
        sources: shelf,
        expression: &request.expression,
        inputs: &Inputs::default(),
        varied: request.varied.as_slice(),
        way: Way { seed: seed(&request.seed)?, ..Way::default() },
        progress: &Progress::default(),
    };
    let games = asking.games(&Vec::from_iter(request.rules.iter().map(String::as_str)))?;
    let (comparison, warnings) = asking.compare(&games, Store::default())?;
    let (mut rows, mut download) = (Vec::new(), Vec::new());
    (comparison.csv(&mut rows))
        .and_then(|()| for_excel(Cursor::new(rows), true, &mut download))
        .map_err(Store::failure)?;
    let csv = String::from_utf8_lossy(&download);
    Ok(json!({ "html": comparison.html(), "csv": csv, "warnings": told(&warnings) }))
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Paper {
    Sheet,
    Sticks,
    Roster,
}

#[derive(Deserialize)]
pub struct Printing {
    rules: String,
    paper: Paper,
}

pub fn print(shelf: &Shelf, Printing { rules: name, paper }: Printing) -> Answer {
    let (rules, inputs) = (load(shelf, Some(&name)), Inputs::default());
    let compiled = compile(&rules, &inputs, None, true)?;
    let source = |digest| Source { rules: &rules, digest, settings: &[] };
    let digest = digest(&rules, &inputs);
    Ok(Value::from(match paper {
        Paper::Sheet => Sheet::of(source(&digest)).html(),
        Paper::Sticks => sheet::sticks(source(&digest))?,
        Paper::Roster => roster(&name, &rules, &[], &compiled)?.html(),
    }))
}

#[derive(Deserialize)]
pub struct Importing {
    spreadsheet: String,
    rules: String,
    file: String,
    sheet: Option<String>,
    columns: Vec<(String, String)>,
    defaults: Vec<(String, String)>,
    synonyms: Vec<(String, String)>,
    left_out: Vec<String>,
}

pub fn import(shelf: &Shelf, request: Importing) -> Answer {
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
    let made = import.run(shelf)?;
    Ok(json!({ "text": made.text, "account": made.account, "warnings": told(&made.warnings) }))
}

#[derive(Deserialize)]
pub struct Simulating {
    /// Each is compared with the first.
    scenarios: Vec<String>,
    runs: u64,
    seed: String,
}

pub fn simulate(shelf: &Shelf, request: Simulating) -> Answer {
    let (Simulating { scenarios: names, runs, .. }, inputs) = (&request, Inputs::default());
    if !(1..=RUNS).contains(runs) {
        return Err(refusal(format!("The number of battles must be from 1 to {RUNS}")));
    }
    let (seed, done) = (seed(&request.seed)?, AtomicU32::new(0));
    let rules: Vec<_> = names.iter().map(|name| load(shelf, Some(name))).collect();
    let scenarios = names.iter().zip(&rules).map(|(name, it)| Scenario::new(name, it, &inputs));
    let scenarios = scenarios.collect::<Result<Vec<_>, _>>()?;
    let entrants = scenarios.iter().map(|scenario| {
        let game = scenario.silent()?;
        let terms = scenario.terms(seed, vec![Player::Builtin; game.outline.sides.len()]);
        Ok(Entrant { scenario, game, terms })
    });
    let entrants = entrants.collect::<Result<Vec<_>, Problem>>()?;
    let count = || report_progress((done.fetch_add(1, Ordering::Relaxed) + 1).into());
    let playtest = playtest(&entrants, *runs, count)?;
    let tallies = playtest.tallies.iter().map(|tally| {
        let sides = tally.subject.outline.sides.iter().map(|side| side.title.as_str());
        let counts = sides.zip(tally.wins.iter().copied()).chain([("Drawn", tally.draws)]);
        json!({ "name": tally.subject.terms.scenario, "counts": Vec::from_iter(counts) })
    });
    let tallies = Value::from_iter(tallies);
    let text = for_a_browser(&playtest.write(Format::Text(Ink::Plain)));
    Ok(json!({ "tallies": tallies, "text": text }))
}
