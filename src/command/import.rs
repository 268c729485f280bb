//! The `import` command.

use std::path::Path;

use clap::Args;
use enfilade_report::plain;
use enfilade_tasks::import::{self, Imported};
use enfilade_tasks::work::Problem;

use super::arguments::name_and_value;
use super::draft::{bases, create};
use super::output::Output;
use crate::disk::Disk;

#[derive(Args)]
pub struct Import {
    /// A .csv, .tsv or .xlsx file
    file: String,

    /// The game to muster it for: a file or a bundled name; A+B stacks variant B on A
    #[arg(short, long)]
    rules: String,

    /// The sheet of a workbook [default: the only one with troops in it]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// Where to find something: men=Present, name=Number+State, guns=Rifles..Howitzers
    #[arg(long, value_name = "WHAT=HEADINGS", value_parser = name_and_value)]
    column: Vec<(String, String)>,

    /// What a blank cell or a missing column stands for: quality=veteran
    #[arg(long, value_name = "WHAT=VALUE", value_parser = name_and_value)]
    default: Vec<(String, String)>,

    /// Take one word for another: USA=union
    #[arg(long, value_name = "WORD=WORD", value_parser = name_and_value)]
    means: Vec<(String, String)>,

    /// Leave out the rows of this name, command, arm or side
    #[arg(long, value_name = "NAME")]
    leave_out: Vec<String>,
}

pub fn import(arguments: &Import, output: &Output) -> Result<(), Problem> {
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
    let Imported { text, account, warnings } = import.run(&Disk)?;
    match &output.file {
        Some(path) => create(path, &text)?,
        None => output.result(&text)?,
    }
    output.diagnostics(&warnings.files, &warnings.diagnostics);
    output.remark(&account);
    if let Some(path) = &output.file {
        output.remark(&format!("Wrote `{}`.\n", plain(&path.to_string_lossy())));
    }
    Ok(())
}
