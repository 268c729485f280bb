//! What goes wrong, as the page shows it.

use enfilade_grammar::Diagnostic;
use enfilade_report::Ink;
use enfilade_report::diagnostics::{self, Manner};
use enfilade_tasks::work::Diagnostics;

use crate::tips;

const REFUSED: &str = "refused";

/// An error in the request itself, which points into no file.
pub fn bad_request(message: impl Into<String>) -> Diagnostics {
    Diagnostic::error(REFUSED, message).into()
}

/// Each diagnostic of `problem`, drawn in its source. A refusal is just its words.
pub fn error_text(problem: &Diagnostics) -> String {
    if let [Diagnostic { code: REFUSED, message, .. }] = &problem.diagnostics[..] {
        return message.clone();
    }
    let text = diagnostics::text(
        &problem.files,
        &problem.diagnostics,
        Manner::Drawn(Ink::Plain),
        tips::word,
    );
    text.trim_end().to_owned()
}

/// A diagnostic in sentences, for somebody who is not looking at the text that it points into.
pub fn in_sentences(found: &Diagnostic) -> String {
    let lines = [found.message.clone()].into_iter().chain(found.worded_notes(tips::word));
    let lines = lines.chain(found.worded_help(tips::word));
    let ended = |line: String| if line.ends_with(['.', '?']) { line } else { line + "." };
    Vec::from_iter(lines.map(ended)).join(" ")
}

/// Why an edit was not made: the first error that it would have led to, without the text that was never written.
pub fn refusal(problem: Diagnostics) -> Diagnostics {
    let first = problem.diagnostics.iter().find(|found| found.is_error());
    Diagnostic::error(REFUSED, first.map(in_sentences).unwrap_or_default()).into()
}
