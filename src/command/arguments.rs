//! The command line.

mod comparing;
mod simulating;
mod writing;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use enfilade_runtime::limits::SAMPLE_ROLLS;

use super::players::Players;
pub use comparing::{Compare, Diff};
pub use simulating::Simulate;
pub use writing::{Fmt, Import, Kind, New, RosterArguments, SheetArguments};

/// More threads than any machine has cores, and few enough that starting them cannot fail.
const THREADS: i64 = 256;

/// Check, roll, solve and play the rules of tabletop wargames.
#[derive(Parser)]
#[command(
    name = "enfilade",
    version,
    after_help = "Try: enfilade odds -r ccc 'volley(pieces: 5, weapon: rifle, range: 14in)'"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// How to write the results [default: by the ending of the output file, or text]
    #[arg(long, global = true, value_enum, help_heading = "Output")]
    pub format: Option<Format>,

    /// Write the results to this file
    #[arg(short, long, global = true, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,

    /// Give errors in sentences, for a screen reader
    #[arg(long, global = true, help_heading = "Output")]
    pub narrate: bool,

    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=THREADS))]
    pub threads: Option<u16>,
}

/// A format that the command can write its results in.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    Md,
    Html,
    Svg,
    /// What `new` and its like write. It is never asked for by name.
    #[value(skip)]
    Rules,
}

impl Format {
    pub fn ending(self) -> &'static str {
        ["txt", "json", "csv", "md", "html", "svg", "rules"][self as usize]
    }
}

impl Command {
    /// The formats that it can write. The first is the default.
    pub fn formats(&self) -> &'static [Format] {
        use Format::*;
        match self {
            Command::Sheet(sheet) if sheet.sticks => &[Html],
            Command::Sheet(_) => &[Md, Html],
            Command::Roster(_) => &[Md, Html, Csv],
            Command::Play(_) | Command::Replay(_) => &[Text, Json, Html],
            Command::New(_) => &[Rules],
            Command::Import(_) => &[Rules, Json],
            Command::Show { name: Some(name) } if name.ends_with(".csv") => &[Csv],
            Command::Show { name: Some(_) } => &[Rules],
            Command::Fmt(_)
            | Command::Repl(_)
            | Command::Lsp { .. }
            | Command::Show { .. }
            | Command::Completions { .. } => &[Text],
            Command::Diff(_) => &[Text, Json, Md],
            Command::Simulate(_) => &[Text, Json, Csv, Html, Svg],
            Command::Compare(_) => &[Text, Json, Csv, Md, Html, Svg],
            _ => &[Text, Json, Csv],
        }
    }

    /// Whether `-o` may replace a file. The other commands make only new ones, or take no `-o`.
    pub fn replaces_its_output(&self) -> bool {
        !matches!(
            self,
            Command::New(_)
                | Command::Import(_)
                | Command::Show { name: Some(_) }
                | Command::Fmt(_)
                | Command::Repl(_)
                | Command::Lsp { .. }
        )
    }

    pub fn is_watched(&self) -> bool {
        match self {
            Command::Check { files, .. } | Command::Test { files } => files.watch.watch,
            Command::Odds { watch, .. } => watch.watch,
            Command::Sheet(sheet) => sheet.watch.watch,
            _ => false,
        }
    }
}

/// A subcommand, with its own arguments.
#[derive(Subcommand)]
pub enum Command {
    /// Report every error and warning in some rules
    #[command(after_help = "Example: enfilade check my_house_rule.rules")]
    Check {
        #[command(flatten)]
        files: FileList,

        /// List the rules that are guesses, with the reasons
        #[arg(long)]
        assumed: bool,
    },

    /// Run the `example` blocks of some rules
    #[command(after_help = "Example: enfilade test ccc")]
    Test {
        #[command(flatten)]
        files: FileList,
    },

    /// Roll once, and explain each die, table row and modifier
    #[command(
        after_help = "Example: enfilade roll -r ccc 'volley(5, rifle, 14in)' --dice 1,4,5,9,0"
    )]
    Roll {
        #[command(flatten)]
        query: Query,

        /// Use these faces, in order, instead of rolling; 0 on a d10 is 10
        #[arg(long, value_name = "1,4,5", allow_hyphen_values = true, conflicts_with = "seed")]
        dice: Option<String>,
    },

    /// Work out the chance of every result
    #[command(after_help = "Example: enfilade odds -r ccc 'volley(5, rifle, range)' --vary \
                            'range=3in..27in step 3in'")]
    Odds {
        #[command(flatten)]
        query: Query,

        /// Try each value for a setting, or for a name in EXPR: 'range=3in..27in step 3in',
        /// cover=open,fence
        #[arg(long, value_name = "NAME=VALUES", value_parser = name_and_value)]
        vary: Vec<(String, String)>,

        /// Give the odds as exact fractions
        #[arg(long, conflicts_with = "sample")]
        fractions: bool,

        /// Estimate the odds from this many rolls
        #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=SAMPLE_ROLLS))]
        sample: Option<u64>,

        /// Have this side choose for the highest mean, or the best chance of true, and the others for the lowest
        #[arg(long, value_name = "SIDE", conflicts_with = "sample")]
        best: Option<String>,

        #[command(flatten)]
        watch: Watch,
    },

    /// Print the quick-reference sheet of some rules
    #[command(after_help = "Example: enfilade sheet ccc -o ccc.html")]
    Sheet(SheetArguments),

    /// Print a scenario's order of battle, with its map, casualty boxes and labels
    #[command(after_help = "Example: enfilade roster cowpens -o cowpens.html")]
    Roster(RosterArguments),

    /// Fight one battle, by people or built-in players
    #[command(after_help = "Example: enfilade play cowpens -o battle.html")]
    Play(Play),

    /// Show a saved battle, or go on with it
    #[command(after_help = "Example: enfilade replay cowpens.battle")]
    Replay(Replay),

    /// Fight many battles: who wins, how often, and at what cost
    #[command(after_help = "Example: enfilade simulate cowpens --runs 1000")]
    Simulate(Simulate),

    /// Work out the same thing under several sets of rules, side by side
    #[command(after_help = "Example: enfilade compare 'ground_covered(1h)' -r ccc -r jr3 -r glory")]
    Compare(Compare),

    /// Say what changed between two sets of rules, or which of a game's settings matter most
    #[command(after_help = "Example: enfilade diff ccc ccc_damp_powder 'volley(5, rifle, 14in)'")]
    Diff(Diff),

    /// Write a spreadsheet's order of battle as a scenario
    #[command(after_help = "Example: enfilade import troops.csv -r jr3 -o my_battle.rules")]
    Import(Import),

    /// Write a starter file: a game, a house rule or a scenario
    #[command(after_help = "Example: enfilade new variant wet_powder --of ccc")]
    New(New),

    /// Roll, ask the odds and try out declarations at a prompt
    #[command(after_help = "Example: enfilade repl -r ccc")]
    Repl(Repl),

    /// Lay rules files out in the usual style
    #[command(after_help = "Example: enfilade fmt wet_powder.rules")]
    Fmt(Fmt),

    /// Serve an editor with errors, hovers, completion and quick fixes as you type
    #[command(after_help = "Example: enfilade lsp  (your editor runs this for you)")]
    Lsp {
        /// Talk over standard input and output, as it does anyway; some editors pass this
        #[arg(long)]
        stdio: bool,
    },

    /// Print a bundled file to read, or copy it out with -o
    #[command(after_help = "Example: enfilade show cowpens -o my_cowpens.rules")]
    Show {
        /// A bundled game, scenario or module [default: list them all]
        name: Option<String>,
    },

    /// Print a script that lets a shell complete this command's words
    #[command(after_help = "Example: enfilade completions bash")]
    Completions { shell: clap_complete::Shell },

    /// List the bundled games, or what one set of rules holds
    #[command(after_help = "Example: enfilade list ccc stick")]
    List {
        /// A file or a bundled name
        rules: Option<String>,

        /// One of its tables, rules or other declarations, to show in full
        name: Option<String>,
    },
}

/// The rules that `check` or `test` is to go through.
#[derive(Args)]
pub struct FileList {
    /// Files or bundled names; A+B stacks variant B on A
    #[arg(required = true, value_name = "FILE")]
    pub names: Vec<String>,

    #[command(flatten)]
    pub settings: Settings,

    #[command(flatten)]
    watch: Watch,
}

/// The flag that repeats a command whenever a file is saved.
#[derive(Args)]
pub struct Watch {
    /// Do it again whenever one of the files is saved
    #[arg(long)]
    watch: bool,
}

/// The expression that `roll` or `odds` is given, and the rules to read it in.
#[derive(Args)]
pub struct Query {
    /// What to roll, such as '4d6.highest(3)'; statements are separated by `;`
    #[arg(value_name = "EXPR", allow_hyphen_values = true, value_parser = expression)]
    pub expression: String,

    /// What the shell made of an expression that was not in quotation marks
    #[arg(hide = true)]
    stray: Vec<String>,

    /// The rules to read EXPR in: a file or a bundled name; A+B stacks variant B on A
    #[arg(short, long)]
    rules: Vec<String>,

    #[command(flatten)]
    pub settings: Settings,

    /// The same seed gives the same result [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl Query {
    pub fn rules(&self) -> Option<&str> {
        self.rules.first().map(String::as_str)
    }

    /// What is wrong with it, in words that clap would not find.
    pub fn mistake(&self) -> Option<String> {
        if self.rules.len() > 1 {
            return Some(format!(
                "give -r once; to stack variants, write `-r {}`",
                self.rules.join("+")
            ));
        }
        let stray = self.stray.first()?;
        let advice =
            match self.stray.iter().all(|word| word.trim_end_matches(',').parse::<i64>().is_ok()) {
                true => "Write dice with commas and no spaces, as in `--dice 1,4,5`",
                false => "Put the whole expression in quotation marks, and name rules with -r",
            };
        Some(format!("`{stray}` is left over. {advice}"))
    }
}

/// The arguments of `repl`.
#[derive(Args)]
pub struct Repl {
    /// The rules to begin with: a file or a bundled name; A+B stacks variant B on A
    #[arg(short, long)]
    pub rules: Option<String>,

    #[command(flatten)]
    pub settings: Settings,

    /// The seed of the first roll; each later one takes the next [default: fresh ones]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// The arguments of `play`.
#[derive(Args)]
pub struct Play {
    /// A file or a bundled name; A+B stacks variant B on A
    pub scenario: String,

    /// The game to fight it under, if it is written in history's terms
    #[arg(short, long)]
    pub rules: Option<String>,

    #[command(flatten)]
    pub manner: BattleOptions,

    #[command(flatten)]
    pub settings: Settings,

    /// The same seed gives the same battle [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// The arguments of `replay`.
#[derive(Args)]
pub struct Replay {
    /// A battle that `play` saved
    pub file: PathBuf,

    /// Only show the battle so far, and do not go on with it
    #[arg(long, conflicts_with_all = ["player", "real_dice", "save"])]
    pub show: bool,

    /// Only show it, with this side's secrets
    #[arg(long, conflicts_with_all = ["player", "real_dice", "save"])]
    pub side: Option<String>,

    #[command(flatten)]
    pub manner: BattleOptions,
}

/// How a battle is fought, whether it is new or resumed.
#[derive(Args)]
pub struct BattleOptions {
    #[command(flatten)]
    pub players: Players,

    /// Ask for each roll, so that real dice can be used
    #[arg(long)]
    pub real_dice: bool,

    /// Show the dice, tables and modifiers behind each line of the account
    #[arg(long)]
    pub explain: bool,

    /// Save the battle in this new file [a person's battle is always saved somewhere]
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

/// The settings that the command line changes.
#[derive(Args)]
pub struct Settings {
    /// Change a setting; or in a scenario, UNIT.FIELD, UNIT.arrives or clock
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub set: Vec<(String, String)>,
}

pub fn name_and_value(text: &str) -> Result<(String, String), String> {
    match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if !name.is_empty() && !value.is_empty() => {
            Ok((name.to_owned(), value.to_owned()))
        }
        _ => Err("write a name, `=` and a value, as in `raining=false`".to_owned()),
    }
}

/// An expression may begin with `-`, but a misspelt flag should not be taken for one.
pub fn expression(text: &str) -> Result<String, String> {
    let is_flag = text
        .strip_prefix("--")
        .is_some_and(|rest| rest.chars().all(|c| c.is_alphabetic() || c == '-'));
    if is_flag { Err("there is no such flag".to_owned()) } else { Ok(text.to_owned()) }
}
