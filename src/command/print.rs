//! `sheet` and `roster`.

use enfilade_compiler::{digest, load};
use enfilade_report::sheet::{self, Sheet, Source};
use enfilade_tasks::roster;
use enfilade_tasks::source::ScenarioSource;
use enfilade_tasks::work::{Diagnostics, compile};

use super::arguments::{Format, RosterArguments, SheetArguments};
use super::inputs;
use super::output::Output;
use super::players::no_such_side;
use crate::disk::Disk;

pub fn sheet(arguments: &SheetArguments, output: &Output) -> Result<(), Diagnostics> {
    let rules = load(&Disk, Some(&arguments.rules));
    let inputs = inputs(&arguments.settings, &[]);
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

pub fn roster(arguments: &RosterArguments, output: &Output) -> Result<(), Diagnostics> {
    let name = &arguments.scenario;
    let source = ScenarioSource::new(
        &Disk,
        name,
        arguments.rules.as_deref(),
        inputs(&arguments.settings, &[]),
    )?;
    let prepared = source.prepare(&[])?;
    let compiled = compile(&prepared.rules, &prepared.inputs, None, true)?;
    output.diagnostics(&compiled.files, &compiled.warnings);
    output.tell_of(prepared.translation.as_ref());
    let mut roster = roster::roster(name, &prepared.rules, &prepared.settings, &compiled)?;
    if let Some(side) = &arguments.side {
        let outline = &roster.outline;
        roster.keep_to(outline.find_side(side).unwrap_or_else(|| no_such_side(&[outline], side)));
    }
    output.result(&match output.asked {
        Format::Html => enfilade_report::roster::html(&roster),
        Format::Csv => enfilade_report::roster::csv(&roster),
        _ => enfilade_report::roster::markdown(&roster),
    })
}
