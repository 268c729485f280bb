//! `compare`.

use clap::{Args, value_parser};
use enfilade_runtime::limits::SAMPLE_ROLLS;
use enfilade_tasks::compare::Asking;
use enfilade_tasks::progress::Progress;
use enfilade_tasks::solve::Way;
use enfilade_tasks::work::Problem;

use super::arguments::{Format, Settings, expression, name_and_value};
use super::output::{Output, store};
use super::waiting::showing;
use super::{inputs, seed, wrong_command_line};
use crate::disk::Disk;

#[derive(Args)]
pub struct Compare {
    /// What to work out under each set of rules
    #[arg(value_name = "EXPR", allow_hyphen_values = true, value_parser = expression)]
    expression: String,

    /// A file or a bundled name, once for each; A+B stacks variant B on A
    #[arg(short, long, required = true)]
    rules: Vec<String>,

    /// Try each value for a setting, or for a name in EXPR; once or twice
    #[arg(long, value_name = "NAME=VALUES", value_parser = name_and_value)]
    vary: Vec<(String, String)>,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    method: Method,
}

#[derive(Args)]
pub struct Method {
    /// Give the odds in JSON as exact fractions too, and never estimate them
    #[arg(long, conflicts_with = "sample")]
    fractions: bool,

    /// Estimate the odds from this many rolls
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=SAMPLE_ROLLS))]
    sample: Option<u64>,

    /// The same seed gives the same estimates [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Method {
    pub fn way(&self) -> Way {
        Way { in_fractions: self.fractions, rolls: self.sample, seed: seed(self.seed) }
    }
}

pub fn compare(arguments: &Compare, output: &Output) -> Result<(), Problem> {
    let Compare { expression, rules, vary, settings, method } = arguments;
    if vary.len() > 2 {
        wrong_command_line("`compare` can vary one name or two; `odds` can vary more");
    }
    let (inputs, progress) = (&inputs(settings, vary), &Progress::default());
    let asking =
        Asking { sources: &Disk, expression, inputs, varied: vary, way: method.way(), progress };
    let games = asking.games(&rules.iter().map(String::as_str).collect::<Vec<_>>())?;
    output.warnings(games.iter().map(|game| &game.warnings));
    let (comparison, warnings) = showing(progress, || asking.compare(&games, store()))?;
    output.warnings([&warnings]);
    if comparison.has_samples() {
        output.tell_seed(asking.way.seed);
    }
    output.result(&match output.asked {
        Format::Json => return output.long_result(|out| comparison.json(out)),
        Format::Csv => return output.long_result(|out| comparison.csv(out)),
        Format::Md => comparison.markdown(),
        Format::Html => comparison.html(),
        Format::Svg => comparison.svg(),
        Format::Text | Format::Rules => comparison.text(output.ink()),
    })
}
