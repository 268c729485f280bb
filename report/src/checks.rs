//! What `check` and `test` found.

use enfilade_compiler::Assumption;
use enfilade_grammar::{Diagnostic, Wording};
use enfilade_tasks::check::{CheckResult, ExampleResult};
use serde::Serialize;
use serde_json::json;

use crate::diagnostics::{Place, Record};
use crate::layout::{BAD, CAUTION, GOOD, STRONG, counted};
use crate::{Format, Ink, data, plain};

#[derive(Serialize)]
struct Assumed<'a> {
    name: &'a str,
    title: Option<&'a str>,
    reason: &'a str,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct Example<'a> {
    title: &'a str,
    passed: bool,
    #[serde(flatten)]
    place: Place,
    failure: Option<Record>,
}

fn records(all: &[CheckResult], wording: Wording) -> Vec<Record> {
    all.iter()
        .flat_map(|one| one.diagnostics.iter().map(|found| Record::of(&one.files, found, wording)))
        .collect()
}

fn assumed(one: &CheckResult) -> impl Iterator<Item = Assumed<'_>> {
    one.assumptions.iter().map(|(span, Assumption { name, title, reason, .. })| Assumed {
        name,
        title: title.as_deref(),
        reason,
        place: Place::of(&one.files, Some(*span)),
    })
}

fn verdict(one: &CheckResult, ink: Ink) -> String {
    let errors = one.diagnostics.iter().filter(|found| found.is_error()).count();
    let verdict = match (errors, one.diagnostics.len() - errors) {
        (0, 0) => ink.paint(GOOD, "no problems"),
        (0, warnings) => ink.paint(CAUTION, &counted(warnings, "warning")),
        (errors, 0) => ink.paint(BAD, &counted(errors, "error")),
        (errors, warnings) => ink
            .paint(BAD, &format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"))),
    };
    format!("{}: {verdict}\n", plain(&one.name))
}

/// As text, this is only the summary: the diagnostics themselves go to standard error.
pub fn check(all: &[CheckResult], list_assumed: bool, format: Format, wording: Wording) -> String {
    let assumed_in_all = || all.iter().flat_map(assumed).filter(|_| list_assumed);
    match format {
        Format::Text(ink) => {
            let of_one = |one: &CheckResult| {
                let lines = assumed(one).map(|Assumed { name, reason, place, .. }| {
                    let [file, line, _] = place.cells();
                    format!(
                        "  {} {}\n    {}\n",
                        ink.paint(STRONG, name),
                        plain(&format!("({file}, line {line})")),
                        plain(reason)
                    )
                });
                let list = format!(
                    "{}\n{}",
                    counted(one.assumptions.len(), "assumed rule"),
                    lines.collect::<String>()
                );
                verdict(one, ink) + if list_assumed { &list } else { "" }
            };
            all.iter().map(of_one).collect()
        }
        Format::Json if list_assumed => data::json(
            &json!({ "diagnostics": records(all, wording), "assumed": assumed_in_all().collect::<Vec<_>>() }),
        ),
        Format::Json => data::json(&json!({ "diagnostics": records(all, wording) })),
        Format::Csv => {
            let row = |words: [&str; 4], place: &Place| {
                words.into_iter().map(str::to_owned).chain(place.cells()).collect()
            };
            let found = records(all, wording).into_iter().map(|r| {
                row([r.severity, r.code, &r.message, r.help.as_deref().unwrap_or("")], &r.place)
            });
            let assumed =
                assumed_in_all().map(|one| row(["assumed", one.name, one.reason, ""], &one.place));
            data::csv(
                &["severity", "code", "message", "help", "file", "line", "column"],
                found.chain(assumed),
            )
        }
    }
}

pub fn test(all: &[CheckResult], format: Format, wording: Wording) -> String {
    let examples = all.iter().flat_map(|one| {
        one.examples.iter().map(|ExampleResult { title, span, failure }| Example {
            title,
            passed: failure.is_none(),
            place: Place::of(&one.files, Some(*span)),
            failure: failure.as_ref().map(|failure| Record::of(&one.files, failure, wording)),
        })
    });
    let examples: Vec<Example> = examples.collect();
    let passed = examples.iter().filter(|example| example.passed).count();
    let failed = examples.len() - passed;
    match format {
        Format::Text(ink) => {
            let line = |example: &ExampleResult| {
                let mark = if example.failure.is_none() {
                    ink.paint(GOOD, "ok    ")
                } else {
                    ink.paint(BAD, "FAILED")
                };
                format!("  {mark}  {}\n", plain(&example.title))
            };
            let of_one = |one: &CheckResult| match &one.examples[..] {
                _ if one.diagnostics.iter().any(Diagnostic::is_error) => verdict(one, ink),
                [] => format!("{}: no examples\n", plain(&one.name)),
                examples => format!(
                    "{}\n{}",
                    plain(&one.name),
                    examples.iter().map(line).collect::<String>()
                ),
            };
            all.iter().map(of_one).collect::<String>()
                + &format!("\n{passed} passed, {failed} failed\n")
        }
        Format::Json => data::json(&json!({
            "passed": passed,
            "failed": failed,
            "examples": examples,
            "diagnostics": records(all, wording),
        })),
        Format::Csv => {
            let row = |example: &Example| {
                let message = example
                    .failure
                    .as_ref()
                    .map(|failure| failure.message.clone())
                    .unwrap_or_default();
                [example.title.to_owned(), example.passed.to_string(), message]
                    .into_iter()
                    .chain(example.place.cells())
                    .collect()
            };
            data::csv(
                &["title", "passed", "message", "file", "line", "column"],
                examples.iter().map(row),
            )
        }
    }
}
