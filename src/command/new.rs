//! `new` and `show`: a file for the user to go on from.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use enfilade_grammar::{Diagnostic, is_name};
use enfilade_report::plain;
use enfilade_tasks::starter::{Base, Start, Starters};
use enfilade_tasks::work::Problem;

use super::draft::{bases, create};
use super::output::Output;
use super::restate::restate_assumptions;
use super::wrong_command_line;
use crate::disk::{BUNDLED, Disk};

const STARTERS: Starters = include!(concat!(env!("OUT_DIR"), "/starters.rs"));

#[derive(Args)]
pub struct New {
    /// What to begin
    #[arg(required_unless_present = "assumed")]
    kind: Option<Kind>,

    /// What to call it, such as wet_powder; the file is NAME.rules
    name: Option<String>,

    /// The game that a variant or scenario is of: a file or a bundled name
    #[arg(short, long = "of", visible_alias = "rules", required_if_eq_any = [("kind", "variant"), ("kind", "scenario")])]
    rules: Option<String>,

    /// Restate a game's guesses instead, for you to type the true figures over
    #[arg(long, value_name = "RULES", conflicts_with_all = ["kind", "rules"])]
    assumed: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// A game of your own
    Ruleset,
    /// House rules for a game
    Variant,
    /// A battle
    Scenario,
}

pub fn new(arguments: &New, output: &Output) -> Result<(), Problem> {
    let Some(kind) = arguments.kind else {
        return restate_assumptions(arguments.assumed.as_deref().unwrap_or_default(), output);
    };
    let usual = ["my_game", "my_rules", "my_battle"][kind as usize];
    let (name, path) = name_and_path(arguments.name.as_deref(), output.file.clone(), usual);
    let base =
        arguments.rules.as_deref().map(|base| Base { name: base, written: bases(base, &path) });
    let start = match (kind, base) {
        (Kind::Ruleset, Some(_)) => {
            wrong_command_line("a rule set is of no other; for that, begin a `variant`")
        }
        (_, None) => Start::Ruleset,
        (Kind::Variant, Some(base)) => Start::Variant(base),
        (Kind::Scenario, Some(base)) => Start::Scenario(base),
    };
    create(&path, &STARTERS.write(&Disk, &start, &name, &path)?)?;
    let shown = plain(&path.to_string_lossy());
    output.remark(&format!(
        "Wrote `{shown}`. Open it in any text editor; it says what to try next.\n"
    ));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if BUNDLED.iter().any(|(bundled, _)| *bundled == stem) {
        output.remark(&format!(
            "In its folder, `{stem}` now means this file and not the bundled one. Rename it if you want both.\n"
        ));
    }
    Ok(())
}

/// The name may be given as the file's own.
fn name_and_path(given: Option<&str>, file: Option<PathBuf>, usual: &str) -> (String, PathBuf) {
    let named = PathBuf::from(given.unwrap_or(usual));
    let from = file.as_ref().filter(|_| given.is_none()).unwrap_or(&named);
    let whole = from.file_name().unwrap_or_default().to_string_lossy();
    let name = whole.strip_suffix(".rules").unwrap_or(&whole).to_owned();
    if !is_name(&name) {
        wrong_command_line(&format!(
            "`{name}` cannot be a name; use letters, digits and `_`, as in `wet_powder`, and no word of the language"
        ));
    }
    let path = file.unwrap_or_else(|| named.with_file_name(format!("{name}.rules")));
    (name, path)
}

pub fn show(name: Option<&str>, output: &Output) -> Result<(), Problem> {
    let names = || BUNDLED.iter().map(|(name, _)| *name);
    let Some(name) = name else {
        return output.result(&names().map(|name| format!("{name}\n")).collect::<String>());
    };
    let name = name.trim_start_matches("bundled/").trim_end_matches(".rules");
    let Some((_, text)) = BUNDLED.iter().find(|(known, _)| *known == name) else {
        let help = enfilade_compiler::did_you_mean(name, names())
            .unwrap_or("`enfilade show` lists them all.".to_owned());
        let message = format!("No bundled file is called `{name}`");
        return Err(Diagnostic::error("file-not-found", message).help(help).into());
    };
    match &output.file {
        Some(path) => Ok(create(path, text)?),
        None => output.source(text, text.as_bytes()),
    }
}
