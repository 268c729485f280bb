//! The `fmt` command.

use std::io::Read;
use std::path::{Path, PathBuf};

use enfilade_grammar::limits::FILE_BYTES;
use enfilade_grammar::{Diagnostic, Files, decode, encode_like, format, plain};
use enfilade_tasks::work::Diagnostics;

use super::arguments::Fmt;
use super::output::Output;
use super::wrong_command_line;
use crate::disk;

const STANDARD_INPUT: &str = "-";

pub fn fmt(Fmt { paths, check }: &Fmt, output: &Output) -> Result<(), Diagnostics> {
    if output.file.is_some() {
        wrong_command_line("`fmt` changes files where they are, and takes no `-o`");
    }
    let mut is_well = true;
    for path in paths {
        let found = files_at(path).unwrap_or_else(|error| {
            output.diagnostics(&Files::default(), &[error]);
            Vec::new()
        });
        is_well &= !found.is_empty();
        for path in found {
            let outcome = format_one(&path, *check, output);
            is_well &= outcome.is_ok();
            outcome.unwrap_or_else(|it| output.diagnostics(&it.files, &it.diagnostics));
        }
    }
    if is_well { Ok(()) } else { Err(Diagnostics::default()) }
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let is_rules = |path: &Path| path.extension().is_some_and(|ending| ending == "rules");
    let shown = path.display();
    let beside = path.with_extension("rules");
    if path.is_dir() {
        let found: Vec<_> = disk::files_under(path).into_iter().filter(|it| is_rules(it)).collect();
        let message = format!("There is no `.rules` file in `{shown}`");
        return if found.is_empty() {
            Err(Diagnostic::error("file-not-found", message))
        } else {
            Ok(found)
        };
    }
    match path {
        _ if path == Path::new(STANDARD_INPUT) || is_rules(path) => Ok(vec![path.to_owned()]),
        _ if path.extension().is_none() && beside.is_file() => Ok(vec![beside]),
        _ => Err(Diagnostic::error("not-rules", format!("`{shown}` is not a `.rules` file"))
            .help("`fmt` changes only your own files, and only those that end in `.rules`.")),
    }
}

fn format_one(path: &Path, only_check: bool, output: &Output) -> Result<(), Diagnostics> {
    let name = path.to_string_lossy();
    let is_piped = path == Path::new(STANDARD_INPUT);
    let bytes = if is_piped { standard_input() } else { disk::read(path, FILE_BYTES + 1) };
    let bytes = bytes.map_err(|error| {
        Diagnostic::error(
            "unreadable-file",
            format!("I cannot read `{name}`: {}", disk::reason(&error)),
        )
    })?;
    let mut files = Files::default();
    let file = files.add(&*name, &decode(&name, &bytes)?);
    let text =
        format(&mut files, file).map_err(|diagnostics| Diagnostics { files, diagnostics })?;
    let formatted = encode_like(&bytes, &text).ok_or_else(|| {
        let message = format!("I cannot format `{name}` without garbling some of its letters");
        Diagnostic::error("unformattable", message)
            .help("It is left as it was. Look over its accents, and save it as UTF-8.")
    })?;
    let is_changed = formatted != bytes;
    let shown = plain(&name);
    if only_check && is_changed {
        output.result(&format!("`{shown}` is not formatted.\n"))?;
        return Err(Diagnostics::default());
    }
    if formatted.len() > FILE_BYTES {
        let message =
            format!("Formatting `{name}` would take it past the limit of {} MB", FILE_BYTES >> 20);
        return Err(Diagnostic::error("file-too-large", message).into());
    }
    match (only_check, is_piped, is_changed) {
        (false, true, _) => output.source(&text, &formatted),
        (false, false, true) => {
            disk::rewrite(path, |file| file.write_all(&formatted)).map_err(|error| {
                let message = format!("I cannot write `{name}`: {}", disk::reason(&error));
                Diagnostic::error("unwritable-file", message)
            })?;
            output.result(&format!("Formatted `{shown}`.\n"))
        }
        _ => Ok(()),
    }
}

fn standard_input() -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::stdin().take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}
