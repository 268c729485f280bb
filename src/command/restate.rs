//! `new --assumed`: errata that restate a game's guesses.

use std::path::PathBuf;

use enfilade_compiler::load;
use enfilade_tasks::restate::{errata, usual_name};
use enfilade_tasks::work::Diagnostics;

use super::draft::{bases, create};
use super::output::Output;
use crate::disk::Disk;

pub fn restate_assumptions(game: &str, output: &Output) -> Result<(), Diagnostics> {
    let rules = load(&Disk, Some(game));
    let usual = || PathBuf::from(format!("{}.rules", usual_name(&rules)));
    let path = output.file.clone().unwrap_or_else(usual);
    let text = errata(&Disk, game, &rules, &path, &bases(game, &path))?;
    create(&path, &text)?;
    let shown = enfilade_grammar::plain(&path.to_string_lossy());
    output.remark(&format!("Wrote `{shown}`. Type the true figures into it, and then use it as you would any variant.\n"));
    Ok(())
}
