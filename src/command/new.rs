//! `new`: writes a file for the user to go on from.

use std::path::{Path, PathBuf};

use enfilade_compiler::{Bytes, Inputs, Sources, load};
use enfilade_grammar::Diagnostic;
use enfilade_report::restating::{restatements, variant};

use super::output::Output;
use crate::disk::{self, Disk};
use crate::work::{Problem, compile};

/// The disk, with one file on it that is not yet written.
pub struct WithDraft<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Sources for WithDraft<'_> {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        if path != self.path {
            return Disk.read(path);
        }
        Ok(Some(Bytes { identity: String::new(), content: self.text.into() }))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        Disk.names_in(folder)
    }

    fn bundled(&self) -> &[(&str, &str)] {
        Disk.bundled()
    }

    fn packed(&self, name: &str) -> Option<&'static [u8]> {
        Disk.packed(name)
    }
}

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
        let draft = load(&WithDraft { path: &path, text: &text }, Some(&path.to_string_lossy()));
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

pub fn create(path: &Path, text: &str) -> Result<(), Diagnostic> {
    disk::create(path, text).map_err(|error| {
        let message = format!("I cannot write `{}`: {}", path.display(), disk::reason(&error));
        Diagnostic::error("unwritable-file", message)
            .help("Name another file with `-o`. None is ever overwritten.")
    })
}

/// What the new file at `path` must write to reach each of the rules in `game`.
pub fn bases(game: &str, path: &Path) -> Vec<String> {
    let is_beside = disk::is_same_place(&path.with_file_name("x"), Path::new("x"));
    let parts = if Path::new(game).is_file() { vec![game] } else { game.split('+').collect() };
    let base = |part: &str| {
        let file =
            if part.contains(['.', '/', '\\']) { part.to_owned() } else { format!("{part}.rules") };
        match std::fs::canonicalize(file) {
            Ok(found) if !is_beside => found.to_string_lossy().into_owned(),
            _ => part.to_owned(),
        }
    };
    parts.into_iter().map(str::trim).map(base).collect()
}
