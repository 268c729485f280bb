//! What goes wrong, as the page shows it.

use enfilade_grammar::Diagnostic;
use enfilade_report::Ink;
use enfilade_report::diagnostics::{self, Manner};
use enfilade_tasks::work::Diagnostics;

use crate::tips;

/// An error in the request itself, which points into no file.
pub fn bad_request(message: impl Into<String>) -> Diagnostics {
    Diagnostic::error("bad-request", message).into()
}

/// Each diagnostic of `problem`, drawn in its source.
pub fn error_text(problem: &Diagnostics) -> String {
    let text = diagnostics::text(
        &problem.files,
        &problem.diagnostics,
        Manner::Drawn(Ink::Plain),
        tips::word,
    );
    text.trim_end().to_owned()
}
