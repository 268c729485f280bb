//! `sheet` and `roster`.

use clap::Args;
use enfilade_compiler::{digest, load};
use enfilade_tasks::scenario;
use enfilade_tasks::work::{Problem, compile};

use enfilade_report::sheet::{self, Sheet, Source};

use super::arguments::{Format, Settings};
use super::inputs;
use super::output::Output;
use crate::disk::Disk;

#[derive(Args)]
pub struct SheetArguments {
    /// A file or a bundled name; A+B stacks variant B on A
    rules: String,

    /// Print the range tables as measuring sticks, true to size, in place of the sheet
    #[arg(long)]
    pub sticks: bool,

    #[command(flatten)]
    pub watch: super::arguments::Watch,

    #[command(flatten)]
    settings: Settings,
}

#[derive(Args)]
pub struct RosterArguments {
    /// A file or a bundled name; A+B stacks variant B on A
    scenario: String,

    #[command(flatten)]
    settings: Settings,
}

pub fn sheet(arguments: &SheetArguments, output: &Output) -> Result<(), Problem> {
    let (rules, inputs) = (load(&Disk, Some(&arguments.rules)), inputs(&arguments.settings, &[]));
    let compiled = compile(&rules, &inputs, None, true)?;
    output.diagnostics(&compiled.files, &compiled.warnings);
    let digest = digest(&rules, &inputs);
    let source = Source { rules: &rules, digest: &digest, settings: &inputs.settings };
    output.result(&match output.asked {
        _ if arguments.sticks => sheet::sticks(source)?,
        Format::Html => Sheet::of(source).html(),
        _ => Sheet::of(source).markdown(),
    })
}

pub fn roster(arguments: &RosterArguments, output: &Output) -> Result<(), Problem> {
    let name = &arguments.scenario;
    let (rules, inputs) = (load(&Disk, Some(name)), inputs(&arguments.settings, &[]));
    let compiled = compile(&rules, &inputs, None, true)?;
    output.diagnostics(&compiled.files, &compiled.warnings);
    let roster = scenario::roster(name, &rules, &inputs.settings, &compiled)?;
    output.result(&match output.asked {
        Format::Html => roster.html(),
        Format::Csv => roster.csv(),
        _ => roster.markdown(),
    })
}
