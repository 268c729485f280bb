//! The errors and warnings to show in one file.

use enfilade_grammar::{Diagnostic, FileId, Files, Span};
use enfilade_tasks::work::inspected;
use serde::Serialize;

use crate::analysis::{file_called, references};
use crate::desk::Parsed;
use crate::fixes::Mender;
use crate::{Desk, Fix, Place, Range, tidy};

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub range: Range,
    pub is_error: bool,
    pub code: &'static str,
    /// With its notes and its help, a line for each.
    pub message: String,
    pub related: Vec<(Place, String)>,
    pub fixes: Vec<Fix>,
}

impl Desk<'_> {
    /// Whatever points into `file`, and each error in the files that it needs.
    pub fn findings(&self, file: &str) -> Vec<Finding> {
        let whole = self.whole_of(file);
        let rules = self.rules_of(&whole);
        let (checked, index) = enfilade_compiler::index(&rules, None);
        let (files, diagnostics) = match inspected(checked) {
            Ok(compiled) => (compiled.files, compiled.warnings),
            Err(problem) => (problem.files, problem.diagnostics),
        };
        let (id, own) = (file_called(&files, file), self.parsed(file));
        let mender = id.zip(own.as_ref()).map(|(id, own)| Mender { files: &files, id, own });
        let finding = |found: &Diagnostic| {
            let here = found.labels.iter().position(|label| Some(label.span.file) == id);
            let (range, lead) = match here {
                Some(at) => (Range::of(&files, found.labels[at].span), String::new()),
                // Where the checker stopped before it came to this file, it says why.
                None if id.is_none()
                    || found.is_error() && (whole == file || !rules.is_whole()) =>
                {
                    let range = own.as_ref().map(|own| self.way_to(own, &files, found.span()));
                    (
                        range.unwrap_or_default(),
                        found.span().map_or(String::new(), |at| whereabouts(&files, at)),
                    )
                }
                None => return None,
            };
            let others = found.labels.iter().enumerate().filter(|(at, _)| Some(*at) != here);
            let related = others.map(|(_, label)| {
                let text = if label.text.is_empty() { "here" } else { &label.text };
                (Place::of(&files, label.span), text.to_owned())
            });
            let label = here.map(|at| &found.labels[at].text).filter(|text| !text.is_empty());
            let label = label.map(|text| format!("({text})"));
            let lines = [lead + &found.message].into_iter().chain(label);
            let lines = lines.chain(found.notes.iter().chain(&found.help).cloned());
            Some(Finding {
                range,
                is_error: found.is_error(),
                code: found.code,
                message: lines.collect::<Vec<_>>().join("\n"),
                related: related.collect(),
                fixes: mender.iter().flat_map(|it| it.fixes(found, &index.gaps)).collect(),
            })
        };
        diagnostics.iter().filter_map(finding).collect()
    }

    /// The `of` or `use` in `own` that leads to `fault`, or else its header.
    fn way_to(&self, own: &Parsed, files: &Files, fault: Option<Span>) -> Range {
        let (name, target) = (own.files.name(FileId(0)), fault.map(|it| tidy(files.name(it.file))));
        let direct = references(&own.tree).find(|it| self.leads_to(name, it) == target);
        let header = own.tree.header.as_ref();
        let name = direct.or(header.and_then(|it| it.bases.first())).map(|it| &it.name);
        let name = name.or(header.map(|header| &header.name));
        name.map_or(Range::default(), |name| Range::of(&own.files, name.span))
    }
}

fn whereabouts(files: &Files, span: Span) -> String {
    let name = files.name(span.file).rsplit(['/', '\\']).next().unwrap_or_default();
    format!("In `{name}`, line {}: ", files.position(span).0)
}
