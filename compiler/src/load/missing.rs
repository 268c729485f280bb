//! What to say of a file that is not there.

use std::path::Path;

use enfilade_grammar::Diagnostic;
use enfilade_grammar::tree::Reference;

use super::Sources;
use crate::spreadsheet::is_spreadsheet;
use crate::suggest;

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
    let help = match suggest::closest(&stem, beside.iter().map(String::as_str)) {
        _ if bundled.clone().any(|known| known == stem) => {
            format!("The bundled one is just `{stem}`.")
        }
        _ if name.contains(',') => {
            format!("To stack variants, write `{}`.", name.replace(',', "+"))
        }
        Some(other) => format!("Did you mean `{other}{ending}`?"),
        None => suggest::did_you_mean(&stem, bundled).unwrap_or_else(|| {
            "Check the folder and the spelling. `enfilade list` shows what is bundled.".to_owned()
        }),
    };
    let message = match reference.is_path {
        true => format!("There is no file `{}`", path.display()),
        false => {
            format!("There is no file `{}`, and nothing bundled called `{name}`", path.display())
        }
    };
    Diagnostic::error("file-not-found", message).help(help)
}
