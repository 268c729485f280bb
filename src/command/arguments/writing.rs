//! The arguments of the commands that write rules files and pages to print.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Settings, Watch, name_and_value};

/// The arguments of `new`.
#[derive(Args)]
pub struct New {
    /// What to begin
    #[arg(required_unless_present = "assumed")]
    pub kind: Option<Kind>,

    /// What to call it, such as wet_powder; the file is NAME.rules
    pub name: Option<String>,

    /// The game that a variant or scenario is of: a file or a bundled name
    #[arg(short, long = "of", visible_alias = "rules", required_if_eq_any = [("kind", "variant"), ("kind", "scenario")])]
    pub rules: Option<String>,

    /// Begin a rule set as a whole small game, with a battle: powder, counters or another starter
    #[arg(long, value_name = "STARTER", conflicts_with_all = ["rules", "assumed"])]
    pub like: Option<String>,

    /// Restate a game's guesses instead, for you to type the true figures over
    #[arg(long, value_name = "RULES", conflicts_with_all = ["kind", "rules"])]
    pub assumed: Option<String>,
}

/// The kind of file that `new` is to write.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Kind {
    /// A game of your own
    Ruleset,
    /// House rules for a game
    Variant,
    /// A battle
    Scenario,
}

/// The arguments of `import`.
#[derive(Args)]
pub struct Import {
    /// A .csv, .tsv, .xlsx, .xls or .ods file
    pub file: String,

    /// The game to muster it for: a file or a bundled name; A+B stacks variant B on A
    #[arg(short, long)]
    pub rules: String,

    /// The sheet of a workbook [default: the only one with troops in it, or one for each side]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,

    /// Where to find something: figures=Size, name=Number+State, guns=Rifles..Howitzers; quality=none ignores a column
    #[arg(long, value_name = "WHAT=HEADINGS", value_parser = name_and_value)]
    pub column: Vec<(String, String)>,

    /// What a blank cell or a missing column stands for: quality=veteran
    #[arg(long, value_name = "WHAT=VALUE", value_parser = name_and_value)]
    pub default: Vec<(String, String)>,

    /// Take one word for another: USA=union
    #[arg(long, value_name = "WORD=WORD", value_parser = name_and_value)]
    pub means: Vec<(String, String)>,

    /// Leave out the rows of this name, command, arm or side
    #[arg(long, value_name = "NAME")]
    pub leave_out: Vec<String>,
}

/// The arguments of `fmt`.
#[derive(Args)]
pub struct Fmt {
    /// Files, or folders of them; `-` reads standard input and writes standard output
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<PathBuf>,

    /// Change nothing, but fail if any file would be changed
    #[arg(long)]
    pub check: bool,
}

/// The arguments of `sheet`.
#[derive(Args)]
pub struct SheetArguments {
    /// A file or a bundled name; A+B stacks variant B on A
    pub rules: String,

    /// Print the range tables as measuring sticks, true to size, in place of the sheet
    #[arg(long)]
    pub sticks: bool,

    #[command(flatten)]
    pub watch: Watch,

    #[command(flatten)]
    pub settings: Settings,
}

/// The arguments of `roster`.
#[derive(Args)]
pub struct RosterArguments {
    /// A file or a bundled name; A+B stacks variant B on A
    pub scenario: String,

    /// The game to muster it for, if it is written in history's terms
    #[arg(short, long)]
    pub rules: Option<String>,

    /// Print it for one side, with that side's briefing
    #[arg(long)]
    pub side: Option<String>,

    #[command(flatten)]
    pub settings: Settings,
}
