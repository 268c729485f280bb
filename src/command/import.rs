//! The `import` command.

use std::path::Path;

use enfilade_grammar::plain;
use enfilade_report::diagnostics::Record;
use enfilade_report::import::{account, json};
use enfilade_tasks::import::{self, Advice, Imported, Survey};
use enfilade_tasks::work::Diagnostics;

use super::arguments::{Format, Import};
use super::draft::{bases, create};
use super::output::Output;
use super::tips;
use crate::disk::Disk;

pub fn import(arguments: &Import, output: &Output) -> Result<(), Diagnostics> {
    let path = output.file.as_deref().unwrap_or(Path::new("imported.rules"));
    let import = import::Import {
        spreadsheet: &arguments.file,
        rules: &arguments.rules,
        path,
        bases: &bases(&arguments.rules, path),
        advice: Advice {
            sheet: arguments.sheet.clone(),
            columns: arguments.column.iter().map(|(what, all)| (what.clone(), runs(all))).collect(),
            defaults: arguments.default.clone(),
            synonyms: arguments.means.clone(),
            left_out: arguments.leave_out.clone(),
        },
    };
    let mut survey = Survey::default();
    let outcome = import.run(&Disk, &mut survey);
    if output.asked == Format::Json {
        let told = outcome.as_ref().map_or_else(|errors| errors, |made| &made.warnings);
        let records = told.diagnostics.iter().map(|it| Record::of(&told.files, it, tips::word));
        let scenario = outcome.as_ref().ok().map(|made| made.text.as_str());
        write(&json(&survey, scenario, &Vec::from_iter(records)), output)?;
        return outcome.map(drop);
    }
    let Imported { text, mustered, represented, warnings } = outcome?;
    write(&text, output)?;
    output.diagnostics(&warnings.files, &warnings.diagnostics);
    output.remark(&account(&mustered, &represented));
    if let Some(path) = &output.file {
        output.remark(&format!("Wrote `{}`.\n", plain(&path.to_string_lossy())));
    }
    Ok(())
}

/// The first and last heading of each run of columns in `No+State` or `Rifles..Howitzers`.
fn runs(headings: &str) -> Vec<[String; 2]> {
    let ends = |run| <[&str; 2]>::from(str::split_once(run, "..").unwrap_or((run, run)));
    headings.split('+').map(|run| ends(run).map(str::to_owned)).collect()
}

fn write(text: &str, output: &Output) -> Result<(), Diagnostics> {
    match &output.file {
        Some(path) => Ok(create(path, text)?),
        None => output.result(text),
    }
}
