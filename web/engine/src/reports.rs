//! Comparisons, sheets and rosters, just as the command writes them.

use std::io::Cursor;

use enfilade_compiler::{Inputs, digest, load};
use enfilade_report::compare::{self, ComparisonParts};
use enfilade_report::csv::for_excel;
use enfilade_report::sheet::{self, Sheet, Source};
use enfilade_tasks::compare::ComparisonJob;
use enfilade_tasks::progress::Progress;
use enfilade_tasks::roster::roster;
use enfilade_tasks::solve::OddsOptions;
use enfilade_tasks::store::Store;
use enfilade_tasks::work::{Diagnostics, compile};
use serde::{Deserialize, Serialize};

use crate::errors::{bad_request, error_text};
use crate::files::UserFiles;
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

/// A comparison of games: in parts to show, and as a page and figures to download.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Comparison {
    parts: ComparisonParts,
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
    Ok(Comparison {
        parts: ComparisonParts::of(&comparison),
        html: compare::html(&comparison),
        csv,
        warnings: error_text(&warnings),
    })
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
