//! The arguments of `simulate`.

use clap::{Args, value_parser};
use enfilade_play::limits::RUNS;

use super::{Settings, expression, name_and_value};
use crate::command::players::Players;

/// The arguments of `simulate`.
#[derive(Args)]
pub struct Simulate {
    /// Files or bundled names; A+B stacks variant B on A; each is compared with the first
    #[arg(required = true, value_name = "SCENARIO")]
    pub scenarios: Vec<String>,

    /// A game to fight it under, if it is written in history's terms; repeat for each game
    #[arg(short, long)]
    pub rules: Vec<String>,

    /// How many battles of each to fight, or with --fair in all [default: 100 to 1,000, the fewer the more work each is]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(1..=RUNS))]
    pub runs: Option<u64>,

    /// Try each value for a setting, UNIT.FIELD, UNIT.arrives or clock: garrison=12..20, 'ohio.men=300 men,400 men'
    #[arg(long, value_name = "NAME=VALUES", value_parser = name_and_value)]
    pub vary: Vec<(String, String)>,

    /// Find the value of one of those that makes the battle most nearly even: garrison, or garrison=8..30
    #[arg(long, value_name = "NAME[=VALUES]", value_parser = name_and_any_value, conflicts_with_all = ["vary", "rank", "tally"])]
    pub fair: Option<(String, Option<String>)>,

    /// Rank the settings by how far they move the verdict; with --vary, only those values
    #[arg(long, conflicts_with = "tally")]
    pub rank: bool,

    /// Measure something at the end of each battle: 'bridge.holder == blue'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, value_parser = expression)]
    pub tally: Vec<String>,

    #[command(flatten)]
    pub players: Players,

    #[command(flatten)]
    pub settings: Settings,

    /// The same seed gives the same result [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

fn name_and_any_value(text: &str) -> Result<(String, Option<String>), String> {
    match text.contains('=') {
        true => name_and_value(text).map(|(name, values)| (name, Some(values))),
        false => Ok((text.trim().to_owned(), None)),
    }
}
