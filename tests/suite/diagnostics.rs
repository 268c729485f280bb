//! A snapshot of every diagnostic, with the source that raises it.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::support::{Case, assert_snapshot, files_in, text_of};

fn transcript(case: &Case) -> String {
    let ran = case.try_run().unwrap_or_else(|failure| panic!("{}: {failure}", case.name));
    let files: String = case
        .files
        .iter()
        .map(|(name, text)| {
            format!(
                "--- {name}\n{}\n",
                text.lines().map(enfilade_grammar::plain).collect::<Vec<_>>().join("\n")
            )
        })
        .collect();
    let command = shlex::try_join(case.run.iter().map(String::as_str)).unwrap();
    format!("=== {}\n{files}$ enfilade {command}\n{}\n\n", case.name, ran.err.trim_end())
}

#[test]
fn diagnostics_read_as_they_should() {
    for path in files_in("tests/diagnostics", "toml") {
        let transcripts: String = Case::all_in(&path).par_iter().map(transcript).collect();
        assert_snapshot(
            "tests/diagnostics",
            path.file_stem().unwrap().to_str().unwrap(),
            &transcripts,
        );
    }
}

#[test]
fn every_diagnostic_has_a_snapshot() {
    const MAKERS: [&str; 8] = [
        "Diagnostic::objection(",
        "Diagnostic::error(",
        "Diagnostic::warning(",
        "complain(",
        "RuntimeError::new(",
        "Self::new(",
        "two_readings(",
        "code:",
    ];
    let sources =
        ["grammar", "values", "stdlib", "spreadsheet", "compiler", "runtime", "tasks", "src"]
            .into_iter()
            .flat_map(|folder| files_in(folder, "rs"));
    let mut codes = BTreeSet::new();
    for source in sources.map(|path| text_of(&path)) {
        let calls = MAKERS.iter().flat_map(|maker| source.split(maker).skip(1));
        codes.extend(calls.filter_map(|call| {
            Some(call.trim_start().strip_prefix('"')?.split('"').next()?.to_owned())
        }));
    }
    let snapshots: String =
        files_in("tests/diagnostics", "snap").iter().map(|path| text_of(path)).collect();
    // Only the workbench edits a map or a chart. `pointing` holds its refusals to their words.
    codes.remove("cannot-edit");
    let missing: Vec<_> =
        codes.iter().filter(|code| !snapshots.contains(&format!("[{code}]"))).collect();
    assert!(codes.len() > 80, "only {} codes were found in the source", codes.len());
    assert!(missing.is_empty(), "no snapshot shows {missing:?}");
}
