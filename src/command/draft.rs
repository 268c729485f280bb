//! A rules file that a command is about to write.

use std::path::Path;

use enfilade_grammar::Diagnostic;

use crate::disk;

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
