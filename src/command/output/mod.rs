//! Where results and diagnostics go, and in what form.

mod destination;
mod ledger;
mod occupant;

use std::collections::BTreeSet;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Seek, Write};
use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use enfilade_grammar::{Diagnostic, Files, join_words, plain};
use enfilade_play::playtest::Translation;
use enfilade_report::battle::Form;
use enfilade_report::diagnostics::{self, Manner};
use enfilade_report::{Format, Ink, csv, playtest};
use enfilade_tasks::store::Store;
use enfilade_tasks::work::Diagnostics;

use super::arguments::{Arguments, Command, Format as Asked, Play, Replay};
use super::tips;
use crate::disk;
use destination::Destination;

/// Bytes of a CSV result that wait in memory. A longer one waits in a temporary file.
const SPOOL_BYTES: usize = 1 << 24;

/// Where one run of the command sends its results and diagnostics, and in what format.
pub struct Output {
    pub asked: Asked,
    /// The format that was asked for, for a command that writes only text, JSON and CSV.
    pub format: Format,
    /// What takes the place of `format` for a battle.
    pub form: Form,
    pub file: Option<PathBuf>,
    destination: Destination,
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
            destination: Destination::default(),
            manner: if arguments.narrate { Manner::Narrated } else { drawn },
        })
    }

    /// Whether the results are for keeping or for a program, and not just for reading now.
    pub fn wants_a_document(&self) -> bool {
        self.file.is_some() || self.asked != Asked::Text
    }

    /// Refuses a file that must not be replaced, before any work is spent on its contents.
    pub fn clear_the_way(&self) -> Result<(), Diagnostics> {
        let Some(file) = &self.file else { return Ok(()) };
        self.verdict(self.destination.clear(file).map(drop))
    }

    pub fn result(&self, text: &str) -> Result<(), Diagnostics> {
        self.long_result(|out| out.write_all(text.as_bytes()))
    }

    /// A result that is written a piece at a time, since it may be too large to hold.
    pub fn long_result(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Diagnostics> {
        let ending = self.file.as_ref().and_then(|file| file.extension());
        let is_for_excel =
            self.asked == Asked::Csv && ending.is_none_or(|it| it.eq_ignore_ascii_case("csv"));
        self.verdict(if is_for_excel { self.send_to_excel(fill) } else { self.send(fill) })
    }

    fn send(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let Some(file) = &self.file else {
            // JSON has no colours to take out, and may run to megabytes.
            let out: Box<dyn Write> = if self.asked == Asked::Json {
                Box::new(io::stdout())
            } else {
                Box::new(anstream::stdout())
            };
            let mut out = BufWriter::with_capacity(1 << 16, out);
            return fill(&mut out).and_then(|()| out.flush());
        };
        self.destination.write(file, fill)
    }

    fn send_to_excel(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut rows = tempfile::spooled_tempfile(SPOOL_BYTES);
        fill(&mut rows)?;
        rows.rewind()?;
        let may_be_marked = self.file.is_some() || is_standard_output_a_new_file();
        self.send(|out| csv::for_excel(rows, may_be_marked, out))
    }

    /// A file's text and its bytes. A program gets the bytes, and a terminal nothing that it would
    /// obey.
    pub fn source(&self, text: &str, bytes: &[u8]) -> Result<(), Diagnostics> {
        let mut out = io::stdout();
        let shown = out
            .is_terminal()
            .then(|| String::from_iter(text.lines().map(|line| plain(line) + "\n")));
        let written = out.write_all(shown.as_ref().map_or(bytes, String::as_bytes));
        self.verdict(written.and_then(|()| out.flush()))
    }

    fn verdict(&self, written: io::Result<()>) -> Result<(), Diagnostics> {
        // Whoever was reading, `head` perhaps, has seen enough.
        let Some(error) = written.err().filter(|it| it.kind() != ErrorKind::BrokenPipe) else {
            return Ok(());
        };
        let place = self.file.as_ref().map(|file| format!("`{}`", file.display()));
        let message = format!(
            "I cannot write {}: {}",
            place.as_deref().unwrap_or("the results"),
            disk::reason(&error)
        );
        let is_there = self.file.as_ref().is_some_and(|file| file.is_file());
        let help =
            is_there.then(|| "It is left as it was. Name another file with `-o`.".to_owned());
        Err(Diagnostic::error("unwritable-file", message).maybe_help(help).into())
    }

    pub fn diagnostics(&self, files: &Files, found: &[Diagnostic]) {
        self.remark(&diagnostics::text(files, found, self.manner, tips::word));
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

    pub fn warnings<'a>(&self, all: impl IntoIterator<Item = &'a Diagnostics>) {
        self.each_once(all.into_iter().map(|one| (&one.files, &one.diagnostics[..])));
    }

    /// CSV has no place to say how to get the same estimates again.
    pub fn tell_seed(&self, seed: u64) {
        if self.asked == Asked::Csv {
            self.remark(&format!("These odds are estimated from a sample, with seed {seed}.\n"));
        }
    }

    /// Says what a game left out of a battle that was translated for it, and what it guessed.
    pub fn tell_of(&self, translation: Option<&Translation>) {
        translation.into_iter().for_each(|it| self.remark(&playtest::notes(it)));
    }

    pub fn ink(&self) -> Ink {
        if let Format::Text(ink) = self.format { ink } else { Ink::Plain }
    }

    /// If standard error is closed there is nowhere left to say so.
    pub fn remark(&self, text: &str) {
        anstream::stderr().write_all(text.as_bytes()).ok();
    }
}

/// A place for the odds of a sweep. The temporary file is made only if they outgrow memory.
pub fn store() -> Store {
    Store::overflowing_into(tempfile::spooled_tempfile(0))
}

/// Whether results are sent to the start of a file with `>`. A program that reads them from a pipe
/// would take a byte-order mark for part of the first heading.
fn is_standard_output_a_new_file() -> bool {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    let found = handle.and_then(|handle| std::fs::File::from(handle).metadata());
    found.is_ok_and(|found| found.is_file() && found.len() == 0)
}
