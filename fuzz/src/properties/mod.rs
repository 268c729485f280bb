//! What must hold for any bytes at all. Each property panics if it does not, and says whether the
//! bytes got far enough to be worth changing further.
//!
//! The fuzzers and the seeded tests in `tests/suite/properties` both use this folder.

mod input;
mod running;
mod saves;
mod sheets;
mod text;

use enfilade_grammar::{Diagnostic, Files, Span, Tip};
use enfilade_report::Ink;
use enfilade_report::diagnostics::{self, Manner};

pub use running::{checker, interpreter};
pub use saves::save;
pub use sheets::importer;
pub use text::{formatter, parser};

fn assert_inside(text: &str, Span { start, end, .. }: Span) {
    assert!(text.get(start..end).is_some(), "{start}..{end} is no part of its text");
}

/// Each points into its file, and can be shown with nothing that would command a terminal.
fn assert_tellable(files: &Files, found: &[Diagnostic]) {
    for diagnostic in found {
        assert!(!diagnostic.message.is_empty());
        for label in &diagnostic.labels {
            assert_inside(files.text(label.span.file), label.span);
        }
    }
    for manner in [Manner::Drawn(Ink::Plain), Manner::Narrated] {
        assert_printable(&diagnostics::text(files, &found[..found.len().min(5)], manner, as_data));
    }
}

/// Stands in for a front end's words.
fn as_data(tip: &Tip) -> Option<String> {
    Some(format!("{tip:?}"))
}

fn assert_printable(text: &str) {
    assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
}
