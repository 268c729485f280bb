//! Where results and diagnostics go, and in what form.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use enfilade_grammar::{Diagnostic, Files};
use enfilade_report::battle::Form;
use enfilade_report::diagnostics::{self, Manner};
use enfilade_report::{Format, Ink};

use super::arguments::{Arguments, Command, Format as Asked, Play, Replay};
use crate::disk;
use crate::work::Problem;

pub struct Output {
    pub format: Format,
    /// What takes the place of `format` for a battle.
    pub form: Form,
    pub file: Option<PathBuf>,
    manner: Manner,
}

pub fn ink(choice: ColorChoice) -> Ink {
    if choice == ColorChoice::Never { Ink::Plain } else { Ink::Colour }
}

/// The format that is asked for, by name or by the ending of the file, if it is among `offered`.
fn chosen(arguments: &Arguments, offered: [(Asked, &str); 3]) -> Result<Asked, String> {
    let ending = arguments.output.as_ref().and_then(|file| file.extension());
    let ending = ending.map(|ending| ending.to_string_lossy().to_lowercase());
    let [(_, text), (_, json), (_, third)] = offered;
    match (arguments.format, ending.as_deref()) {
        (_, Some("rules")) => Err("results cannot be written to a `.rules` file".to_owned()),
        (Some(asked), _) if offered.iter().any(|(format, _)| *format == asked) => Ok(asked),
        (Some(_), _) => Err(format!("the formats for this command are text, {json} and {third}")),
        (None, None) => Ok(Asked::Text),
        (None, Some(ending)) => offered
            .iter()
            .find(|(_, own)| *own == ending)
            .map(|(format, _)| *format)
            .ok_or(format!(
                "there is no format for `.{ending}` files; use .{text}, .{json} or .{third}, or \
                 give --format"
            )),
    }
}

impl Output {
    /// `Err` says what is wrong with the command line.
    pub fn new(arguments: &Arguments) -> Result<Self, String> {
        let file = arguments.output.clone();
        let battle = match &arguments.command {
            Command::Play(Play { manner, .. }) | Command::Replay(Replay { manner, .. }) => {
                Some(manner)
            }
            _ => None,
        };
        let save = battle.and_then(|battle| battle.save.as_ref());
        if let Some(file) = &file
            && (disk::is_save(file) || save.is_some_and(|save| disk::is_same_place(file, save)))
        {
            return Err(format!(
                "results cannot be written over the saved battle `{}`",
                file.display()
            ));
        }
        let third = if battle.is_some() { (Asked::Html, "html") } else { (Asked::Csv, "csv") };
        let text_ink =
            if file.is_some() { Ink::Plain } else { ink(AutoStream::choice(&std::io::stdout())) };
        let (format, form) =
            match chosen(arguments, [(Asked::Text, "txt"), (Asked::Json, "json"), third])? {
                Asked::Text => (Format::Text(text_ink), Form::Text(text_ink)),
                Asked::Json => (Format::Json, Form::Json),
                Asked::Csv | Asked::Html => (Format::Csv, Form::Html),
            };
        let drawn = Manner::Drawn(ink(AutoStream::choice(&std::io::stderr())));
        Ok(Self {
            format,
            form,
            file,
            manner: if arguments.narrate { Manner::Narrated } else { drawn },
        })
    }

    /// Whether the results are for keeping or for a program, and not just for reading now.
    pub fn wants_a_document(&self) -> bool {
        self.file.is_some() || !matches!(self.form, Form::Text(_))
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
