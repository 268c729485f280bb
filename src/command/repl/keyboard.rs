//! Lines from a person, with editing, history and completion, or else from a script.

use std::collections::BTreeSet;
use std::io::{BufRead, IsTerminal, Read};
use std::path::PathBuf;

use enfilade_grammar::limits::FILE_BYTES;
use enfilade_grammar::{decode, is_unfinished, is_word_char};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};

/// In the user's home folder.
const HISTORY_FILE: &str = ".enfilade_history";
const HISTORY_LINES: usize = 1_000;

#[derive(Default)]
struct Words(BTreeSet<String>);

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let before = line[..at].trim_end_matches(is_word_char);
        let start = if before == ":" { 0 } else { before.len() };
        let begun = &line[start..at];
        let matches = self.0.iter().filter(|word| !begun.is_empty() && word.starts_with(begun));
        Ok((start, matches.cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}

/// The source of the prompt's lines: a line editor, or a script.
pub struct Keyboard(Option<Editor<Words, FileHistory>>);

fn history() -> Option<PathBuf> {
    std::env::home_dir().map(|home| home.join(HISTORY_FILE))
}

impl Keyboard {
    pub fn new() -> Self {
        let editor = || {
            let config = Config::builder().max_history_size(HISTORY_LINES).ok()?;
            let mut editor =
                Editor::with_config(config.completion_type(CompletionType::List).build()).ok()?;
            // There is none the first time.
            history().map(|path| editor.load_history(&path));
            Some(editor)
        };
        Self(std::io::stdin().is_terminal().then(editor).flatten())
    }

    pub fn is_a_person(&self) -> bool {
        self.0.is_some()
    }

    /// One entry, which goes on for as long as a bracket is open. `None` at the end of the input.
    pub fn read(&mut self, prompt: &str, words: BTreeSet<String>) -> Option<String> {
        if let Some(editor) = &mut self.0 {
            editor.set_helper(Some(Words(words)));
        }
        let mut entry = String::new();
        let more = format!("{:>1$}", "... ", prompt.len());
        while entry.is_empty() || is_unfinished(&entry) && entry.len() <= FILE_BYTES {
            match self.line(if entry.is_empty() { prompt } else { &more }) {
                Ok(line) => entry += &(line + "\n"),
                Err(ReadlineError::Interrupted) => self.remember(&std::mem::take(&mut entry)),
                Err(_) if entry.is_empty() => return None,
                Err(_) => break,
            }
        }
        self.remember(&entry);
        Some(entry)
    }

    fn remember(&mut self, entry: &str) {
        if let Some(editor) = &mut self.0 {
            // It is saved at once, since Ctrl-C during long odds ends the command.
            editor.add_history_entry(entry.trim()).ok();
            history().map(|path| editor.append_history(&path));
        }
    }

    fn line(&mut self, prompt: &str) -> rustyline::Result<String> {
        if let Some(editor) = &mut self.0 {
            return editor.readline(prompt);
        }
        let mut line = Vec::new();
        match std::io::stdin().lock().take(FILE_BYTES as u64).read_until(b'\n', &mut line)? {
            0 | FILE_BYTES => Err(ReadlineError::Eof),
            _ => {
                let text =
                    decode("", &line).unwrap_or_else(|_| String::from_utf8_lossy(&line).into());
                Ok(text.trim_end().to_owned())
            }
        }
    }
}
