//! Where results and diagnostics go, and in what form.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use enfilade_grammar::{Diagnostic, Files};
use enfilade_report::diagnostics::{self, Manner};
use enfilade_report::{Format, Ink};

use super::arguments::{self, Arguments};
use crate::disk;
use crate::work::Problem;

pub struct Output {
    pub format: Format,
    file: Option<PathBuf>,
    manner: Manner,
}

fn ink(choice: ColorChoice) -> Ink {
    if choice == ColorChoice::Never { Ink::Plain } else { Ink::Colour }
}

impl Output {
    /// `Err` says what is wrong with the command line.
    pub fn new(arguments: &Arguments) -> Result<Self, String> {
        let file = arguments.output.clone();
        let ending = file
            .as_ref()
            .and_then(|file| file.extension())
            .map(|ending| ending.to_string_lossy().to_lowercase());
        let format = match (arguments.format, ending.as_deref()) {
            (_, Some("rules")) => {
                return Err("results cannot be written to a `.rules` file".to_owned());
            }
            (Some(arguments::Format::Json), _) | (None, Some("json")) => Format::Json,
            (Some(arguments::Format::Csv), _) | (None, Some("csv")) => Format::Csv,
            (Some(arguments::Format::Text), _) | (None, None | Some("txt")) => {
                Format::Text(if file.is_some() {
                    Ink::Plain
                } else {
                    ink(AutoStream::choice(&std::io::stdout()))
                })
            }
            (None, Some(other)) => {
                return Err(format!(
                    "there is no format for `.{other}` files; use .txt, .json or .csv, or give \
                     --format"
                ));
            }
        };
        let drawn = Manner::Drawn(ink(AutoStream::choice(&std::io::stderr())));
        Ok(Self { format, file, manner: if arguments.narrate { Manner::Narrated } else { drawn } })
    }

    pub fn result(&self, text: &str) -> Result<(), Problem> {
        let (written, place) = match &self.file {
            Some(file) => (disk::write(file, text), format!("`{}`", file.display())),
            None => (anstream::stdout().write_all(text.as_bytes()), "the results".to_owned()),
        };
        match written {
            // Whoever was reading, `head` perhaps, has seen enough.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Diagnostic::error(
                "unwritable-file",
                format!("I cannot write {place}: {}", disk::reason(&error)),
            )
            .into()),
            _ => Ok(()),
        }
    }

    pub fn diagnostics(&self, files: &Files, found: &[Diagnostic]) {
        self.remark(&diagnostics::text(files, found, self.manner));
    }

    /// If standard error is closed there is nowhere left to say so.
    pub fn remark(&self, text: &str) {
        anstream::stderr().write_all(text.as_bytes()).ok();
    }
}
