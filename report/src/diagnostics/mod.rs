//! Errors and warnings: drawn in their source, narrated for a screen reader, or as data.

mod excerpts;

use codespan_reporting::diagnostic as drawn;
use codespan_reporting::term::{self, termcolor};
use enfilade_grammar::{Diagnostic, Files, Label, Wording};
use miette::{GraphicalReportHandler, GraphicalTheme, MietteDiagnostic, NarratableReportHandler};
use serde::Serialize;

use crate::{Ink, plain};
use excerpts::Excerpts;

/// Past this many, more would only scroll the first ones away. JSON and CSV give all.
pub const SHOWN: usize = 50;

/// How diagnostics are written as text: drawn in their source, or narrated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Drawn(Ink),
    /// In sentences, with no drawing.
    Narrated,
}

pub fn text(files: &Files, diagnostics: &[Diagnostic], manner: Manner, wording: Wording) -> String {
    let each = diagnostics.iter().take(SHOWN).map(|diagnostic| match manner {
        Manner::Narrated => narrated(files, diagnostic, wording),
        Manner::Drawn(ink) if diagnostic.labels.is_empty() => {
            without_source(diagnostic, ink, wording)
        }
        Manner::Drawn(ink) => in_source(files, diagnostic, ink, wording),
    });
    let more = diagnostics
        .len()
        .checked_sub(SHOWN + 1)
        .map(|more| format!("... and {} more.\n", more + 1));
    each.map(|text| text.trim_end().to_owned() + "\n\n").chain(more).collect()
}

/// A name in a message is as long as its author made it.
fn sentence(text: &str) -> String {
    const LONGEST: usize = 2_000;
    plain(
        &text
            .char_indices()
            .nth(LONGEST)
            .map_or(text.to_owned(), |(end, _)| format!("{} ...", &text[..end])),
    )
}

fn in_source(files: &Files, diagnostic: &Diagnostic, ink: Ink, wording: Wording) -> String {
    let (excerpts, places) = Excerpts::of(files, &diagnostic.labels);
    let labels =
        diagnostic.labels.iter().zip(places).enumerate().map(|(index, (label, (file, range)))| {
            let style =
                if index == 0 { drawn::LabelStyle::Primary } else { drawn::LabelStyle::Secondary };
            drawn::Label::new(style, file, range).with_message(sentence(&label.text))
        });
    let help = diagnostic.worded_help(wording).map(|help| format!("help: {}", sentence(&help)));
    let drawing = if diagnostic.is_error() {
        drawn::Diagnostic::error()
    } else {
        drawn::Diagnostic::warning()
    }
    .with_code(diagnostic.code)
    .with_message(sentence(&diagnostic.message))
    .with_labels(labels.collect())
    .with_notes(diagnostic.worded_notes(wording).map(|note| sentence(&note)).chain(help).collect());
    let mut buffer =
        if ink == Ink::Colour { termcolor::Buffer::ansi() } else { termcolor::Buffer::no_color() };
    match term::emit_to_write_style(&mut buffer, &term::Config::default(), &excerpts, &drawing) {
        Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
        Err(_) => without_source(diagnostic, ink, wording),
    }
}

fn for_miette(
    diagnostic: &Diagnostic,
    details: impl Iterator<Item = String>,
    wording: Wording,
) -> MietteDiagnostic {
    let lines = std::iter::once(diagnostic.message.clone())
        .chain(details)
        .chain(diagnostic.worded_notes(wording));
    MietteDiagnostic {
        help: diagnostic.worded_help(wording).as_deref().map(sentence),
        severity: Some(if diagnostic.is_error() {
            miette::Severity::Error
        } else {
            miette::Severity::Warning
        }),
        ..MietteDiagnostic::new(lines.map(|line| sentence(&line)).collect::<Vec<_>>().join("\n"))
    }
}

fn without_source(diagnostic: &Diagnostic, ink: Ink, wording: Wording) -> String {
    let mut theme = if ink == Ink::Colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    theme.characters.warning = format!("warning[{}]:", diagnostic.code);
    theme.characters.error = format!("error[{}]:", diagnostic.code);
    let mut text = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    handler.render_report(&mut text, &for_miette(diagnostic, std::iter::empty(), wording)).ok();
    text.trim_start().to_owned()
}

fn narrated(files: &Files, diagnostic: &Diagnostic, wording: Wording) -> String {
    let place = |Label { span, text }: &Label| {
        let ((line, column), file) = (files.position(*span), files.name(span.file));
        let remark = if text.is_empty() { String::new() } else { format!(": {text}") };
        format!("In {file}, line {line}, column {column}, at `{}`{remark}.", files.excerpt(*span))
    };
    let report = for_miette(diagnostic, diagnostic.labels.iter().map(place), wording);
    let mut text = if diagnostic.is_error() { "Error: " } else { "Warning: " }.to_owned();
    NarratableReportHandler::new().render_report(&mut text, &report).ok();
    let lines = text.lines().filter(|line| !line.starts_with("    Diagnostic severity"));
    lines
        .map(|line| {
            line.strip_prefix("diagnostic help")
                .map_or(format!("{line}\n"), |help| format!("Help{help}\n"))
        })
        .collect()
}

/// A file, line and column, as JSON and CSV give them.
#[derive(Serialize, PartialEq)]
pub struct Place {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

impl Place {
    pub fn of(files: &Files, span: Option<enfilade_grammar::Span>) -> Self {
        let (line, column) = span.map(|span| files.position(span)).unzip();
        Self { file: span.map(|span| files.name(span.file).to_owned()), line, column }
    }

    pub fn cells(&self) -> [String; 3] {
        let number =
            |number: Option<usize>| number.map(|number| number.to_string()).unwrap_or_default();
        [self.file.clone().unwrap_or_default(), number(self.line), number(self.column)]
    }
}

/// A diagnostic as JSON and CSV give it.
#[derive(Serialize, PartialEq)]
pub struct Record {
    pub severity: &'static str,
    pub code: &'static str,
    pub message: String,
    pub help: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    pub notes: Vec<String>,
    /// The other places that bear on it.
    pub related: Vec<Related>,
}

/// A further place that bears on a diagnostic, as JSON gives it.
#[derive(Serialize, PartialEq)]
pub struct Related {
    message: String,
    #[serde(flatten)]
    place: Place,
}

impl Record {
    pub fn of(files: &Files, diagnostic: &Diagnostic, wording: Wording) -> Self {
        let related = |label: &Label| Related {
            message: label.text.clone(),
            place: Place::of(files, Some(label.span)),
        };
        Self {
            severity: if diagnostic.is_error() { "error" } else { "warning" },
            code: diagnostic.code,
            message: diagnostic.message.clone(),
            help: diagnostic.worded_help(wording),
            place: Place::of(files, diagnostic.span()),
            notes: diagnostic.worded_notes(wording).collect(),
            related: diagnostic.labels.iter().skip(1).map(related).collect(),
        }
    }
}
