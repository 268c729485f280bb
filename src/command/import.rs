//! The `import` command.

use std::path::Path;

use enfilade_grammar::plain;
use enfilade_report::import::account;
use enfilade_tasks::import::{self, Imported};
use enfilade_tasks::work::Diagnostics;

use super::arguments::Import;
use super::draft::{bases, create};
use super::output::Output;
use crate::disk::Disk;

pub fn import(arguments: &Import, output: &Output) -> Result<(), Diagnostics> {
    let path = output.file.as_deref().unwrap_or(Path::new("imported.rules"));
    let import = import::Import {
        spreadsheet: &arguments.file,
        rules: &arguments.rules,
        path,
        bases: &bases(&arguments.rules, path),
        sheet: arguments.sheet.as_deref(),
        columns: &arguments.column,
        defaults: &arguments.default,
        synonyms: &arguments.means,
        left_out: &arguments.leave_out,
    };
    let Imported { text, mustered, represented, warnings } = import.run(&Disk)?;
    match &output.file {
        Some(path) => create(path, &text)?,
        None => output.result(&text)?,
    }
    output.diagnostics(&warnings.files, &warnings.diagnostics);
    output.remark(&account(&mustered, &represented));
    if let Some(path) = &output.file {
        output.remark(&format!("Wrote `{}`.\n", plain(&path.to_string_lossy())));
    }
    Ok(())
}
