//! `new --assumed`: errata that restate a game's guesses.

use std::path::{Path, PathBuf};

use enfilade_compiler::{Inputs, load};
use enfilade_grammar::Diagnostic;
use enfilade_report::restating::{restatements, variant};
use enfilade_tasks::draft::load_draft;
use enfilade_tasks::work::{Problem, compile};

use super::draft::{bases, create};
use super::output::Output;
use crate::disk::Disk;

pub fn restate_assumptions(game: &str, output: &Output) -> Result<(), Problem> {
    let rules = load(&Disk, Some(game));
    compile(&rules, &Inputs::default(), None, true)?;
    let mut all = restatements(&rules);
    if all.is_empty() {
        let message = format!("Nothing in `{game}` is `@assumed`, so there is nothing to restate");
        return Err(Diagnostic::error("nothing-assumed", message).into());
    }
    let usual = format!("{}_true", rules.header().map_or("", |header| &header.name.text));
    let path = output.file.clone().unwrap_or_else(|| PathBuf::from(format!("{usual}.rules")));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = if enfilade_grammar::is_name(&stem) { &*stem } else { &usual };
    let bases = bases(game, &path);
    let text = loop {
        let (text, starts) = variant(name, &bases, &all);
        let draft = load_draft(&Disk, &path, &text);
        let Err(problem) = compile(&draft, &Inputs::default(), None, true) else { break text };
        let labels = problem
            .diagnostics
            .iter()
            .filter(|found| found.is_error())
            .flat_map(|found| &found.labels);
        let own = labels.filter(|label| Path::new(problem.files.name(label.span.file)) == path);
        let mut culprits =
            own.filter_map(|label| starts.iter().rposition(|&start| start <= label.span.start));
        match culprits.find(|&culprit| all[culprit].is_sound) {
            Some(culprit) => all[culprit].is_sound = false,
            None => return Err(problem),
        }
    };
    create(&path, &text)?;
    let shown = enfilade_report::plain(&path.to_string_lossy());
    output.remark(&format!("Wrote `{shown}`. Type the true figures into it, and then use it as you would any variant.\n"));
    Ok(())
}
