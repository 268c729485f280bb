//! The `enfilade` command.

mod arguments;
mod ask;
mod compare;
mod diff;
mod draft;
mod fmt;
mod import;
mod lsp;
mod new;
mod output;
mod play;
mod players;
mod print;
mod repl;
mod restate;
mod simulate;
mod tips;
mod waiting;
mod watch;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use enfilade_compiler::{Inputs, Sources, load};
use enfilade_grammar::{Diagnostic, FileId, plain, unpack};
use enfilade_report::checks;
use enfilade_report::{Format, listing};
use enfilade_tasks::check::{self, CheckResult};
use enfilade_tasks::work::{Diagnostics, compile};

use crate::disk::{BUNDLED, Disk};
use arguments::{Arguments, Command, FileList, Query, Settings};
use ask::ExpressionJob;
use output::Output;

/// The body of the `enfilade` binary, and no part of the library's interface.
pub fn run_command() -> ExitCode {
    let arguments = Arguments::parse();
    let output = Output::new(&arguments).unwrap_or_else(|message| wrong_command_line(&message));
    if let Command::Roll { query, .. } | Command::Odds { query, .. } = &arguments.command
        && let Some(mistake) = query.mistake()
    {
        wrong_command_line(&mistake);
    }
    if arguments.command.replaces_its_output()
        && let Err(Diagnostics { files, diagnostics }) = output.clear_the_way()
    {
        output.diagnostics(&files, &diagnostics);
        return ExitCode::FAILURE;
    }
    if let Some(threads) = arguments.threads {
        // If they cannot be started, the default number will do as well.
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global().ok();
    }
    if arguments.command.is_watched() {
        watch::watch(&output, || _ = run(&arguments.command, &output));
    }
    run(&arguments.command, &output)
}

fn run(command: &Command, output: &Output) -> ExitCode {
    let outcome = match command {
        Command::Check { files, assumed } => check(files, *assumed, output),
        Command::Test { files } => test(files, output),
        Command::Roll { query, dice } => ask(query, &[], |it| it.roll(dice.as_deref(), output)),
        Command::Odds { query, vary, fractions, sample, best, .. } => {
            ask(query, vary, |it| it.odds(vary, *fractions, *sample, best.as_deref(), output))
        }
        Command::Repl(arguments) => repl::repl(arguments, output),
        Command::Sheet(arguments) => print::sheet(arguments, output),
        Command::Roster(arguments) => print::roster(arguments, output),
        Command::Play(arguments) => play::play(arguments, output),
        Command::Replay(arguments) => play::replay(arguments, output),
        Command::Simulate(arguments) => simulate::simulate(arguments, output),
        Command::List { rules: Some(rules), name } => contents(rules, name.as_deref(), output),
        Command::Compare(arguments) => compare::compare(arguments, output),
        Command::Diff(arguments) => diff::diff(arguments, output),
        Command::Import(arguments) => import::import(arguments, output),
        Command::New(arguments) => new::new(arguments, output),
        Command::Fmt(arguments) => fmt::fmt(arguments, output),
        Command::Lsp { .. } => lsp::serve(),
        Command::Show { name } => new::show(name.as_deref(), output),
        Command::Completions { shell } => completions(*shell, output),
        Command::List { .. } => bundled(output),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Diagnostics { files, diagnostics }) => {
            output.diagnostics(&files, &diagnostics);
            ExitCode::FAILURE
        }
    }
}

fn completions(shell: clap_complete::Shell, output: &Output) -> Result<(), Diagnostics> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "enfilade", &mut script);
    output.result(&String::from_utf8_lossy(&script))
}

fn wrong_command_line(message: &str) -> ! {
    Arguments::command().error(ErrorKind::InvalidValue, plain(message)).exit()
}

/// A fresh seed is short enough to type.
fn seed(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| getrandom::u64().unwrap_or_default() % 1_000_000_000)
}

fn inputs(settings: &Settings, varied: &[(String, String)]) -> Inputs {
    let names: Vec<&String> = settings.set.iter().chain(varied).map(|(name, _)| name).collect();
    if let Some(repeated) = (1..names.len()).find(|&at| names[..at].contains(&names[at])) {
        wrong_command_line(&format!("`{}` is given a value twice", names[repeated]));
    }
    Inputs { settings: settings.set.clone(), ..Inputs::default() }
}

fn check(files: &FileList, list_assumed: bool, output: &Output) -> Result<(), Diagnostics> {
    let all = check_each(files, false);
    if matches!(output.format, Format::Text(_)) {
        output.each_once(all.iter().map(|one| (&one.files, &one.diagnostics[..])));
    }
    output.result(&checks::check(&all, list_assumed, output.format, tips::word))?;
    verdict(&all)
}

fn test(files: &FileList, output: &Output) -> Result<(), Diagnostics> {
    let all = check_each(files, true);
    for one in &all {
        output.diagnostics(&one.files, &findings(one).cloned().collect::<Vec<_>>());
    }
    output.result(&checks::test(&all, output.format, tips::word))?;
    verdict(&all)
}

/// The problems of the rules, and then those of any examples that were run.
fn findings(one: &CheckResult) -> impl Iterator<Item = &Diagnostic> {
    one.diagnostics.iter().chain(one.examples.iter().filter_map(|example| example.failure.as_ref()))
}

/// The errors have been told already, so the problem holds none.
fn verdict(all: &[CheckResult]) -> Result<(), Diagnostics> {
    let has_errors = all.iter().flat_map(findings).any(Diagnostic::is_error);
    if has_errors { Err(Diagnostics::default()) } else { Ok(()) }
}

fn check_each(files: &FileList, run_examples: bool) -> Vec<CheckResult> {
    let inputs = inputs(&files.settings, &[]);
    files.names.iter().map(|name| check::check(&Disk, name, &inputs, run_examples)).collect()
}

fn ask<T>(query: &Query, varied: &[(String, String)], then: impl FnOnce(ExpressionJob) -> T) -> T {
    let inputs = &inputs(&query.settings, varied);
    let name = query.rules();
    let rules = &load(&Disk, name);
    let expression = &query.expression;
    then(ExpressionJob { rules, name, inputs, expression, seed: query.seed })
}

fn contents(rules: &str, name: Option<&str>, output: &Output) -> Result<(), Diagnostics> {
    let rules = load(&Disk, Some(rules));
    compile(&rules, &Inputs::default(), None, true)?;
    output.result(&match name {
        Some(name) => listing::texts(&rules, rules.declaration(name)?, output.format),
        None => listing::contents(&rules, output.format),
    })
}

fn bundled(output: &Output) -> Result<(), Diagnostics> {
    let trees =
        BUNDLED.iter().filter_map(|(name, _)| unpack(Disk.packed(name)?, FileId::default()));
    let headers = trees.filter_map(|tree| tree.header);
    let mut list = listing::bundled(&headers.collect::<Vec<_>>(), output.format);
    if matches!(output.format, Format::Text(_)) {
        list += "\n`enfilade list GAME` shows what one holds, and `enfilade list GAME NAME` one \
                 table or rule in full.\n";
    }
    output.result(&list)
}
