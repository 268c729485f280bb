//! The screen and keyboard of the people who are playing.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anstream::AutoStream;
use enfilade_grammar::plain;
use enfilade_report::Ink;
use enfilade_report::battle::{Form, USUAL_COLUMNS};
use enfilade_report::limits::ANSWER_BYTES;
use terminal_size::{Width, terminal_size};

use crate::command::output::{Output, ink};

/// The terminal, or the streams, that the people who are playing use.
pub struct Screen {
    pub ink: Ink,
    stream: Box<dyn Write>,
    is_terminal: bool,
}

impl Screen {
    /// Standard output, unless JSON or a page is to go there.
    pub fn new(output: &Output) -> Self {
        // Even without colour, clearing the screen needs escape codes to get through.
        if matches!(output.form, Form::Text(_)) || output.file.is_some() {
            let choice = AutoStream::choice(&io::stdout());
            let is_terminal = io::stdout().is_terminal();
            Self {
                ink: ink(choice),
                stream: Box::new(AutoStream::always(io::stdout())),
                is_terminal,
            }
        } else {
            let choice = AutoStream::choice(&io::stderr());
            let is_terminal = io::stderr().is_terminal();
            Self {
                ink: ink(choice),
                stream: Box::new(AutoStream::always(io::stderr())),
                is_terminal,
            }
        }
    }

    pub fn columns(&self) -> usize {
        let size = terminal_size().filter(|_| self.is_terminal);
        size.map_or(USUAL_COLUMNS, |(Width(columns), _)| columns.into())
    }

    /// If the screen has gone, so has the keyboard, and the next answer will end the session.
    pub fn show(&mut self, text: &str) {
        self.stream.write_all(text.as_bytes()).and_then(|()| self.stream.flush()).ok();
    }

    pub fn say(&mut self, sentence: &str) {
        self.show(&(plain(sentence) + "\n"));
    }

    /// With whatever could be scrolled back to. In a transcript, a line stands for it.
    pub fn clear(&mut self) {
        self.show(if self.is_terminal { "\x1b[H\x1b[2J\x1b[3J" } else { "\n- - - - -\n" });
    }

    /// Whether people are typing, and not a script.
    pub fn has_a_keyboard(&self) -> bool {
        self.is_terminal && io::stdin().is_terminal()
    }

    /// `None` at the end of input.
    pub fn listen(&mut self) -> Option<String> {
        self.show("> ");
        let mut bytes = Vec::new();
        let read = io::stdin().lock().take(ANSWER_BYTES as u64 + 1).read_until(b'\n', &mut bytes);
        if !matches!(read, Ok(1..=ANSWER_BYTES)) {
            self.show("\n");
            return None;
        }
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        if !self.has_a_keyboard() {
            self.say(&line);
        }
        Some(line)
    }
}
