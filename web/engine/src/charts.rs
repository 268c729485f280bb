//! The charts of some rules, and changes to them.

use enfilade_tasks::charts::{Chart, ChartEdit, Charts};
use enfilade_tasks::revision::Revised;
use enfilade_tasks::work::Diagnostics;
use serde::{Deserialize, Serialize};

use crate::errors::refusal;
use crate::files::{FileRequest, UserFiles, name_of};

/// Every setting, table and list of modifiers of some rules.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AllCharts {
    charts: Vec<Chart>,
    /// Whether lengths are played at another size than they are written.
    is_rescaled: bool,
}

/// A request to change one chart of the rules in a file of the user's.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChartRequest {
    file: String,
    chart: String,
    edit: ChartEdit,
}

pub fn charts(user_files: &UserFiles, request: FileRequest) -> Result<AllCharts, Diagnostics> {
    let charts = Charts::of(user_files, name_of(&request.file))?;
    Ok(AllCharts { charts: charts.all(), is_rescaled: charts.is_rescaled() })
}

pub fn edit(user_files: &UserFiles, request: ChartRequest) -> Result<Revised, Diagnostics> {
    let ChartRequest { file, chart, edit } = &request;
    Ok(Charts::of(user_files, file)?.edited(user_files, file, chart, edit).map_err(refusal)?.0)
}
