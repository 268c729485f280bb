//! The editor's questions, answered by the same code as the language server's.

use std::collections::BTreeMap;

use enfilade_compiler::{Inputs, load};
use enfilade_editor::{Completion, FileDiagnostic, Hover, Location, Position, TextEdit, Workspace};
use enfilade_tasks::revision::Revised;
use enfilade_tasks::solve::failure;
use enfilade_tasks::work::{Diagnostics, compile};
use serde::{Deserialize, Serialize};

use crate::errors::error_text;
use crate::files::{FileRequest, UserFiles};

/// A request about what is at the cursor in a file.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CursorRequest {
    file: String,
    at: Position,
}

pub fn text(user_files: &UserFiles, request: FileRequest) -> Result<Option<String>, Diagnostics> {
    Ok(Workspace::over(user_files).text(&request.file))
}

pub fn diagnostics(
    user_files: &UserFiles,
    request: FileRequest,
) -> Result<Vec<FileDiagnostic>, Diagnostics> {
    Ok(Workspace::over(user_files).diagnostics(&request.file, crate::tips::word))
}

pub fn formatting(
    user_files: &UserFiles,
    request: FileRequest,
) -> Result<Option<TextEdit>, Diagnostics> {
    Ok(Workspace::over(user_files).formatting(&request.file))
}

/// A request to give files new names.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RenameRequest {
    /// Each new name, by the old one. A bundled file is copied.
    renamed: BTreeMap<String, String>,
    /// Other files, which are to follow if they name any of those.
    others: Vec<String>,
}

/// The text of each of those files and of the others, by the name that it is to have.
pub fn rename(user_files: &UserFiles, request: RenameRequest) -> Result<Revised, Diagnostics> {
    let (workspace, RenameRequest { renamed, others }) = (Workspace::over(user_files), &request);
    let each = renamed.keys().chain(others).filter_map(|file| {
        Some((renamed.get(file).unwrap_or(file).clone(), workspace.following(file, renamed)?))
    });
    Ok(each.collect())
}

pub fn completions(
    user_files: &UserFiles,
    request: CursorRequest,
) -> Result<Vec<Completion>, Diagnostics> {
    Ok(Workspace::over(user_files).completions(&request.file, request.at))
}

pub fn hover(user_files: &UserFiles, request: CursorRequest) -> Result<Option<Hover>, Diagnostics> {
    Ok(Workspace::over(user_files).hover(&request.file, request.at))
}

pub fn definition(
    user_files: &UserFiles,
    request: CursorRequest,
) -> Result<Option<Location>, Diagnostics> {
    Ok(Workspace::over(user_files).definition(&request.file, request.at))
}

/// A request to run the examples of some rules.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExamplesRequest {
    /// The name that the rules are loaded by; with none, they are the library.
    rules: Option<String>,
}

/// How one example came out.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExampleResult {
    title: String,
    /// What went wrong, unless the example holds.
    failure: Option<String>,
}

pub fn examples(
    user_files: &UserFiles,
    ExamplesRequest { rules }: ExamplesRequest,
) -> Result<Vec<ExampleResult>, Diagnostics> {
    let compiled = compile(&load(user_files, rules.as_deref()), &Inputs::default(), None, true)?;
    let each = compiled.program.examples.iter().map(|example| {
        let failure = failure(&compiled, example).map(|found| error_text(&compiled.problem(found)));
        ExampleResult { title: example.title.clone(), failure }
    });
    Ok(each.collect())
}
