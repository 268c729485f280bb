//! What to say of a file that is not there.

use std::path::Path;

use enfilade_grammar::tree::Reference;
use enfilade_grammar::{Diagnostic, Remark, Tip, suggest};
use enfilade_spreadsheet::is_spreadsheet;

use super::Sources;

pub fn not_found(sources: &dyn Sources, reference: &Reference, path: &Path) -> Diagnostic {
    let name = &reference.name.text;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let ending = if reference.is_path { ".rules" } else { "" };
    let beside = sources.names_in(path.parent().unwrap_or(Path::new("")));
    let bundled = sources.bundled().iter().map(|(name, _)| *name);
    let bundled = bundled.filter(|name| !is_spreadsheet(name));
    if !reference.is_path && beside.contains(name) {
        return Diagnostic::error("circular-variants", format!("`{name}` cannot build on itself"));
    }
    let guess = match suggest::closest(&stem, beside.iter().map(String::as_str)) {
        _ if bundled.clone().any(|known| known == stem) => {
            Some(format!("The bundled one is just `{stem}`.").into())
        }
        _ if name.contains(',') => {
            Some(format!("To stack variants, write `{}`.", name.replace(',', "+")).into())
        }
        Some(other) => Some(Remark::guess(format!("{other}{ending}"))),
        None => suggest::did_you_mean(&stem, bundled),
    };
    let message = match reference.is_path {
        true => format!("There is no file `{}`", path.display()),
        false => {
            format!("There is no file `{}`, and nothing bundled called `{name}`", path.display())
        }
    };
    Diagnostic::error("file-not-found", message).help(Tip::FindFile).maybe_help(guess)
}
