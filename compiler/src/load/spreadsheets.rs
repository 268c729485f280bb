//! Finding the file of a spreadsheet.

use std::path::{Path, PathBuf};

use enfilade_grammar::Diagnostic;
use enfilade_spreadsheet::{Spreadsheet, is_spreadsheet};

use super::Sources;

fn path_beside(name: &str, beside: Option<&Path>) -> PathBuf {
    beside.and_then(Path::parent).unwrap_or(Path::new("")).join(name)
}

/// What [`find_spreadsheet`] may call the file that it finds, in the order that it looks.
pub fn spreadsheet_names(name: &str, beside: Option<&Path>) -> impl Iterator<Item = String> {
    let own = beside.map(|_| path_beside(name, beside).to_string_lossy().into_owned());
    own.into_iter().chain([format!("bundled/{name}")])
}

/// Looks `beside` a file, if one is given, and then among the bundled files.
pub fn find_spreadsheet(
    sources: &dyn Sources,
    name: &str,
    beside: Option<&Path>,
) -> Result<Spreadsheet, Diagnostic> {
    if !is_spreadsheet(name) {
        return Err(Diagnostic::error(
            "not-a-spreadsheet",
            format!("`{name}` is not a spreadsheet"),
        )
        .help("Save it as a file that ends in `.csv`, `.tsv`, `.xlsx`, `.xls` or `.ods`."));
    }
    let path = path_beside(name, beside);
    let shown = path.to_string_lossy().into_owned();
    let found = beside.map_or(Ok(None), |_| sources.read(&path)).map_err(|reason| {
        Diagnostic::error("unreadable-file", format!("I cannot read `{shown}`: {reason}"))
    })?;
    match (found, sources.bundled().iter().find(|(known, _)| *known == name)) {
        (Some(bytes), _) => Ok(Spreadsheet { name: shown, content: bytes.content.into() }),
        (_, Some((_, text))) => {
            Ok(Spreadsheet { name: format!("bundled/{name}"), content: text.as_bytes().into() })
        }
        _ => Err(Diagnostic::error("file-not-found", format!("There is no file `{shown}`"))
            .help("Check the folder and the spelling.")),
    }
}
