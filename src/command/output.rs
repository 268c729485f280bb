//! Where results and diagnostics go, and in what form.

use std::collections::BTreeSet;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use enfilade_grammar::{Diagnostic, Files, join_words};
use enfilade_report::battle::Form;
use enfilade_report::diagnostics::{self, Manner};
use enfilade_report::{Format, Ink, plain};
use enfilade_tasks::work::Problem;

use super::arguments::{Arguments, Command, Format as Asked, Play, Replay};
use crate::disk;

pub struct Output {
    pub asked: Asked,
    /// The same, for a command that writes only text, JSON and CSV.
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
fn chosen(arguments: &Arguments, offered: &[Asked]) -> Result<Asked, String> {
    let ending = arguments.output.as_ref().and_then(|file| file.extension());
    let ending = ending.map(|ending| ending.to_string_lossy().to_lowercase());
    let by_ending = offered.iter().find(|format| Some(format.ending()) == ending.as_deref());
    let endings = offered.iter().map(|format| format.ending());
    match (arguments.format, ending.as_deref(), by_ending) {
        (None, _, Some(&format)) => Ok(format),
        (None, None, _) => Ok(offered[0]),
        _ if offered == [Asked::Rules] => Err("this command writes only `.rules` files".to_owned()),
        (_, Some("rules"), None) => Err("results cannot be written to a `.rules` file".to_owned()),
        (Some(asked), ..) if offered.contains(&asked) => Ok(asked),
        (Some(_), ..) => {
            let names = endings.map(|ending| ending.replace("txt", "text"));
            Err(format!("the formats for this command are {}", join_words(names, "and")))
        }
        (None, Some(ending), None) => {
            let endings = join_words(endings.map(|ending| format!(".{ending}")), "or");
            Err(format!(
                "there is no format for `.{ending}` files; use {endings}, or give --format"
            ))
        }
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

        let text_ink =
            if file.is_some() { Ink::Plain } else { ink(AutoStream::choice(&std::io::stdout())) };
        let asked = chosen(arguments, arguments.command.formats())?;
        let (format, form) = match asked {
            Asked::Json => (Format::Json, Form::Json),
            Asked::Csv | Asked::Html => (Format::Csv, Form::Html),
            _ => (Format::Text(text_ink), Form::Text(text_ink)),
        };
        let drawn = Manner::Drawn(ink(AutoStream::choice(&std::io::stderr())));
        Ok(Self {
            asked,
            format,
            form,
            file,
            manner: if arguments.narrate { Manner::Narrated } else { drawn },
        })
    }

    /// Whether the results are for keeping or for a program, and not just for reading now.
    pub fn wants_a_document(&self) -> bool {
        self.file.is_some() || self.asked != Asked::Text
    }

    pub fn result(&self, text: &str) -> Result<(), Problem> {
        let (written, place) = match &self.file {
            Some(file) if disk::is_source(file) => (
                Err(std::io::Error::other("the rules are read from it, so it is left as it was")),
                format!("`{}`", file.display()),
            ),
            Some(file) => (disk::write(file, text), format!("`{}`", file.display())),
            None => (anstream::stdout().write_all(text.as_bytes()), "the results".to_owned()),
        };
        Self::verdict(written, &place)
    }

    /// The text of a file. A program gets it byte for byte, and a terminal nothing that it would obey.
    pub fn source(&self, text: &str) -> Result<(), Problem> {
        let mut out = std::io::stdout();
        let shown = out
            .is_terminal()
            .then(|| String::from_iter(text.lines().map(|line| plain(line) + "\n")));
        Self::verdict(out.write_all(shown.as_deref().unwrap_or(text).as_bytes()), "the text")
    }

    fn verdict(written: std::io::Result<()>, place: &str) -> Result<(), Problem> {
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

    /// Variants of one base share its problems, which need telling only once.
    pub fn each_once<'a>(&self, groups: impl Iterator<Item = (&'a Files, &'a [Diagnostic])>) {
        let mut told = BTreeSet::new();
        for (files, found) in groups {
            let is_news = |found: &&'a Diagnostic| {
                told.insert((
                    &found.message,
                    found.span().map(|at| (files.name(at.file), at.start)),
                ))
            };
            self.diagnostics(files, &found.iter().filter(is_news).cloned().collect::<Vec<_>>());
        }
    }

    pub fn warnings<'a>(&self, all: impl IntoIterator<Item = &'a Problem>) {
        self.each_once(all.into_iter().map(|one| (&one.files, &one.diagnostics[..])));
    }

    pub fn ink(&self) -> Ink {
        if let Format::Text(ink) = self.format { ink } else { Ink::Plain }
    }

    /// If standard error is closed there is nowhere left to say so.
    pub fn remark(&self, text: &str) {
        anstream::stderr().write_all(text.as_bytes()).ok();
    }
}
