//! `new` and `show`: a file for the user to go on from.

use std::path::{Path, PathBuf};

use enfilade_grammar::{Diagnostic, is_name, plain};
use enfilade_tasks::starter::{BATTLE, Base, Starters, Template};
use enfilade_tasks::work::Diagnostics;

use super::arguments::{Kind, New};
use super::draft::{bases, create};
use super::output::Output;
use super::restate::restate_assumptions;
use super::{tips, wrong_command_line};
use crate::disk::{BUNDLED, Disk};

const STARTERS: Starters = include!(concat!(env!("OUT_DIR"), "/starters.rs"));

pub fn new(arguments: &New, output: &Output) -> Result<(), Diagnostics> {
    let Some(kind) = arguments.kind else {
        return restate_assumptions(arguments.assumed.as_deref().unwrap_or_default(), output);
    };
    let usual = ["my_game", "my_rules", "my_battle"][kind as usize];
    let (name, path) = name_and_path(arguments.name.as_deref(), output.file.clone(), usual);
    if let Some(like) = &arguments.like {
        if kind != Kind::Ruleset {
            wrong_command_line("`--like` begins a `ruleset`, which comes with a scenario");
        }
        return whole_game(like, &name, &path, output);
    }
    let base =
        arguments.rules.as_deref().map(|base| Base { name: base, written: bases(base, &path) });
    let start = match (kind, base) {
        (Kind::Ruleset, Some(_)) => {
            wrong_command_line("a rule set is of no other; for that, begin a `variant`")
        }
        (_, None) => Template::Ruleset,
        (Kind::Variant, Some(base)) => Template::Variant(base),
        (Kind::Scenario, Some(base)) => Template::Scenario(base),
    };
    create(&path, &STARTERS.write(&Disk, &start, &name, &path, tips::word)?)?;
    let shown = plain(&path.to_string_lossy());
    output.remark(&format!(
        "Wrote `{shown}`. Open it in any text editor; it says what to try next.\n"
    ));
    warn_of_hiding(&path, output);
    Ok(())
}

fn whole_game(like: &str, name: &str, path: &Path, output: &Output) -> Result<(), Diagnostics> {
    if path.file_name() != Some(format!("{name}.rules").as_ref()) {
        wrong_command_line(&format!(
            "its scenario looks for `{name}.rules`, so call the file that"
        ));
    }
    let [rules, battle] = STARTERS.whole_game(like, name)?;
    let beside = path.with_file_name(format!("{name}{BATTLE}.rules"));
    create(path, &rules)?;
    // Half of the pair would be in the way of a second try.
    create(&beside, &battle).inspect_err(|_| drop(std::fs::remove_file(path)))?;
    let [shown, battle] = [path, &beside].map(|path| plain(&path.to_string_lossy()));
    output.remark(&format!("Wrote `{shown}` and `{battle}`. Try `enfilade play {battle}`.\n"));
    warn_of_hiding(path, output);
    Ok(())
}

fn warn_of_hiding(path: &Path, output: &Output) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if BUNDLED.iter().any(|(bundled, _)| *bundled == stem) {
        output.remark(&format!(
            "In its folder, `{stem}` now means this file and not the bundled one. Rename it if you want both.\n"
        ));
    }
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

pub fn show(name: Option<&str>, output: &Output) -> Result<(), Diagnostics> {
    let names = || BUNDLED.iter().map(|(name, _)| *name);
    let Some(name) = name else {
        return output.result(&names().map(|name| format!("{name}\n")).collect::<String>());
    };
    let name = name.trim_start_matches("bundled/").trim_end_matches(".rules");
    let Some((_, text)) = BUNDLED.iter().find(|(known, _)| *known == name) else {
        let help = enfilade_grammar::suggest::did_you_mean(name, names())
            .unwrap_or("`enfilade show` lists them all.".into());
        let message = format!("No bundled file is called `{name}`");
        return Err(Diagnostic::error("file-not-found", message).help(help).into());
    };
    match &output.file {
        Some(path) => Ok(create(path, text)?),
        None => output.source(text, text.as_bytes()),
    }
}
