//! How much is read for one set of rules. Each file may be small, and all of them too large.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use enfilade_grammar::limits::WORDS;
use enfilade_grammar::{Diagnostic, decode};
use indexmap::IndexMap;

use super::Sources;
use crate::limits::{FILES, SOURCE_BYTES};

/// A file's identity, and its text if it has one.
type Read = Option<(String, Result<Rc<str>, Diagnostic>)>;

/// The files that have been read for one program, counted against the limits on its size.
#[derive(Default)]
pub struct Allowance {
    /// One file may be named any number of times, and is read once.
    tried: IndexMap<PathBuf, Result<Read, String>>,
    bundled: IndexMap<String, Rc<str>>,
    pub files: usize,
    pub bytes: usize,
    pub words: usize,
}

impl Allowance {
    pub fn read(&mut self, sources: &dyn Sources, path: &Path) -> Result<Read, String> {
        let read = || {
            let Some(bytes) = sources.read(path)? else { return Ok(None) };
            self.bytes += bytes.content.len();
            let text = decode(&path.to_string_lossy(), &bytes.content);
            Ok(Some((bytes.identity, text.map(Rc::from))))
        };
        self.tried.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// The same for a bundled file, which in a save may be of any size.
    pub fn share(&mut self, identity: &str, text: &str) -> Rc<str> {
        let copy = || {
            self.bytes += text.len();
            text.into()
        };
        self.bundled.entry(identity.to_owned()).or_insert_with(copy).clone()
    }

    pub fn excess(&self) -> Option<Diagnostic> {
        let too_long = |limit: usize, things: &str| {
            let message = format!("These rules are too long: the limit is {limit} {things} in all");
            Some(Diagnostic::error("file-too-large", message))
        };
        if self.files.max(self.tried.len()) > FILES {
            let message = format!("These rules are in too many files: the limit is {FILES}");
            Some(Diagnostic::error("too-many-files", message))
        } else if self.bytes > SOURCE_BYTES {
            too_long(SOURCE_BYTES >> 20, "MB")
        } else if self.words > WORDS {
            too_long(WORDS, "words and signs")
        } else {
            None
        }
    }
}
