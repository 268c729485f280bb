//! `compare`.

use enfilade_report::compare;
use enfilade_tasks::compare::ComparisonJob;
use enfilade_tasks::progress::Progress;
use enfilade_tasks::work::Diagnostics;

use super::arguments::{Compare, Format};
use super::output::{Output, store};
use super::waiting::showing;
use super::{inputs, wrong_command_line};
use crate::disk::Disk;

pub fn compare(arguments: &Compare, output: &Output) -> Result<(), Diagnostics> {
    let Compare { expression, rules, vary, settings, method } = arguments;
    if vary.len() > 2 {
        wrong_command_line("`compare` can vary one name or two; `odds` can vary more");
    }
    let inputs = &inputs(settings, vary);
    let progress = &Progress::default();
    let job = ComparisonJob {
        sources: &Disk,
        expression,
        inputs,
        varied: vary,
        options: method.options(),
        progress,
    };
    let games = job.games(&rules.iter().map(String::as_str).collect::<Vec<_>>())?;
    output.warnings(games.iter().map(|game| &game.warnings));
    let (comparison, warnings) = showing(progress, || job.compare(&games, store()))?;
    output.warnings([&warnings]);
    if comparison.has_samples() {
        output.tell_seed(job.options.seed);
    }
    output.result(&match output.asked {
        Format::Json => return output.long_result(|out| compare::json(&comparison, out)),
        Format::Csv => return output.long_result(|out| compare::csv(&comparison, out)),
        Format::Md => compare::markdown(&comparison),
        Format::Html => compare::html(&comparison),
        Format::Svg => compare::svg(&comparison),
        Format::Text | Format::Rules => compare::text(&comparison, output.ink()),
    })
}
