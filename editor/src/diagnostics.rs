//! The errors and warnings to show in one file.

use enfilade_grammar::{Diagnostic, FileId, Files, Span, Wording};
use enfilade_tasks::work::inspected;
use serde::Serialize;

use crate::analysis::{file_called, references};
use crate::fixes::Fixer;
use crate::workspace::ParsedFile;
use crate::{Location, QuickFix, Range, Workspace, normalize_path};

/// An error or a warning as one file shows it: placed in that file, worded, and with its fixes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FileDiagnostic {
    pub range: Range,
    pub is_error: bool,
    pub code: &'static str,
    /// The message, then its notes and its help, a line for each.
    pub message: String,
    /// The other places that it points to, each with what it says there.
    pub related: Vec<(Location, String)>,
    pub fixes: Vec<QuickFix>,
}

impl Workspace<'_> {
    /// Whatever points into `file`, and each error in the files that it needs.
    pub fn diagnostics(&self, file: &str, wording: Wording) -> Vec<FileDiagnostic> {
        let root = self.root_of(file);
        let rules = self.rules_of(&root);
        let (checked, index) = enfilade_compiler::index(&rules, None);
        let (files, diagnostics) = match inspected(checked) {
            Ok(compiled) => (compiled.files, compiled.warnings),
            Err(problem) => (problem.files, problem.diagnostics),
        };
        let id = file_called(&files, file);
        let own = self.parsed(file);
        let fixer = id.zip(own.as_ref()).map(|(id, own)| Fixer { files: &files, id, own });
        let diagnostic = |found: &Diagnostic| {
            let here = found.labels.iter().position(|label| Some(label.span.file) == id);
            let (range, lead) = match here {
                Some(at) => (Range::of(&files, found.labels[at].span), String::new()),
                // Where the checker stopped before it came to this file, it says why.
                None if id.is_none() || found.is_error() && (root == file || !rules.is_whole()) => {
                    let range = own.as_ref().map(|own| self.way_to(own, &files, found.span()));
                    (
                        range.unwrap_or_default(),
                        found.span().map_or(String::new(), |at| location_prefix(&files, at)),
                    )
                }
                None => return None,
            };
            let others = found.labels.iter().enumerate().filter(|(at, _)| Some(*at) != here);
            let related = others.map(|(_, label)| {
                let text = if label.text.is_empty() { "here" } else { &label.text };
                (Location::of(&files, label.span), text.to_owned())
            });
            let label = here.map(|at| &found.labels[at].text).filter(|text| !text.is_empty());
            let label = label.map(|text| format!("({text})"));
            let lines = [lead + &found.message].into_iter().chain(label);
            let lines = lines.chain(found.worded_notes(wording)).chain(found.worded_help(wording));
            Some(FileDiagnostic {
                range,
                is_error: found.is_error(),
                code: found.code,
                message: lines.collect::<Vec<_>>().join("\n"),
                related: related.collect(),
                fixes: fixer.iter().flat_map(|it| it.fixes(found, &index.gaps)).collect(),
            })
        };
        diagnostics.iter().filter_map(diagnostic).collect()
    }

    /// The `of` or `use` in `own` that leads to `fault`, or else its header.
    fn way_to(&self, own: &ParsedFile, files: &Files, fault: Option<Span>) -> Range {
        let name = own.files.name(FileId(0));
        let target = fault.map(|it| normalize_path(files.name(it.file)));
        let direct = references(&own.tree).find(|it| self.leads_to(name, it) == target);
        let header = own.tree.header.as_ref();
        let name = direct.or(header.and_then(|it| it.bases.first())).map(|it| &it.name);
        let name = name.or(header.map(|header| &header.name));
        name.map_or(Range::default(), |name| Range::of(&own.files, name.span))
    }
}

fn location_prefix(files: &Files, span: Span) -> String {
    let name = files.name(span.file).rsplit(['/', '\\']).next().unwrap_or_default();
    format!("In `{name}`, line {}: ", files.position(span).0)
}
