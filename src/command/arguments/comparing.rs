//! The arguments of the commands that set rules side by side.

use clap::{Args, value_parser};
use enfilade_runtime::limits::SAMPLE_ROLLS;
use enfilade_tasks::solve::OddsOptions;

use super::{Settings, expression, name_and_value};
use crate::command::seed;

/// The arguments of `compare`.
#[derive(Args)]
pub struct Compare {
    /// What to work out under each set of rules
    #[arg(value_name = "EXPR", allow_hyphen_values = true, value_parser = expression)]
    pub expression: String,

    /// A file or a bundled name, once for each; A+B stacks variant B on A
    #[arg(short, long, required = true)]
    pub rules: Vec<String>,

    /// Try each value for a setting, or for a name in EXPR; once or twice
    #[arg(long, value_name = "NAME=VALUES", value_parser = name_and_value)]
    pub vary: Vec<(String, String)>,

    #[command(flatten)]
    pub settings: Settings,

    #[command(flatten)]
    pub method: Method,
}

/// The arguments of `diff`.
#[derive(Args)]
pub struct Diff {
    /// The rules before: a file or a bundled name; A+B stacks variant B on A
    #[arg(value_name = "A")]
    pub before: String,

    /// The rules after
    #[arg(value_name = "B", required_unless_present = "rank")]
    pub after: Option<String>,

    /// Also give the odds of this, before and after
    #[arg(value_name = "EXPR", allow_hyphen_values = true, value_parser = expression)]
    pub expression: Option<String>,

    /// Rank the settings of A by how far each moves the odds of this
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "after")]
    pub rank: Option<String>,

    /// Try each value for a name in EXPR or a setting; with --rank, the values to try for a setting
    #[arg(long, value_name = "NAME=VALUES", value_parser = name_and_value)]
    pub vary: Vec<(String, String)>,

    #[command(flatten)]
    pub settings: Settings,

    #[command(flatten)]
    pub method: Method,
}

/// The flags that say how the odds of a comparison are to be found.
#[derive(Args)]
pub struct Method {
    /// Give the odds in JSON as exact fractions too, and never estimate them
    #[arg(long, conflicts_with = "sample")]
    pub fractions: bool,

    /// Estimate the odds from this many rolls
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=SAMPLE_ROLLS))]
    pub sample: Option<u64>,

    /// The same seed gives the same estimates [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl Method {
    pub fn options(&self) -> OddsOptions {
        OddsOptions {
            in_fractions: self.fractions,
            rolls: self.sample,
            seed: seed(self.seed),
            best: None,
        }
    }
}
