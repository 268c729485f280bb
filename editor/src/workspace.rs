//! The files that are open, lying over those that are stored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use enfilade_compiler::{Bytes, Sources};
use enfilade_grammar::limits::FILE_BYTES;
use enfilade_grammar::tree::File;
use enfilade_grammar::{FileId, Files, Span, decode, format, parse_file};
use enfilade_stdlib::LIBRARY;

use crate::{Range, TextEdit, normalize_path};

/// The files that are open in an editor, lying over those that are stored.
#[derive(Clone)]
pub struct Workspace<'a> {
    stored: &'a dyn Sources,
    open: BTreeMap<String, String>,
}

/// One file, parsed by itself.
pub(crate) struct ParsedFile {
    pub files: Files,
    pub tree: File,
}

/// The one file of a [`ParsedFile`].
pub(crate) const ALONE: FileId = FileId(0);

impl<'a> Workspace<'a> {
    /// A workspace in which no file is open yet.
    pub fn over(stored: &'a dyn Sources) -> Self {
        Self { stored, open: BTreeMap::new() }
    }

    /// Opens `file`, or changes what it holds.
    pub fn put(&mut self, file: &str, text: &str) {
        self.open.insert(normalize_path(file), text.replace("\r\n", "\n").replace('\r', "\n"));
    }

    pub fn close(&mut self, file: &str) {
        self.open.remove(&normalize_path(file));
    }

    pub(crate) fn open_files(&self) -> impl Iterator<Item = &str> {
        self.open.keys().map(String::as_str)
    }

    /// The text of a bundled file, or of one of the library's.
    pub fn built_in(&self, file: &str) -> Option<&str> {
        let (files, name) = match file.strip_prefix("bundled/") {
            Some(name) => (self.stored.bundled(), name.trim_end_matches(".rules")),
            None => (&LIBRARY[..], file),
        };
        files.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
    }

    /// The text of a file that is built in, open or stored.
    pub fn text(&self, file: &str) -> Option<String> {
        let stored = || decode(file, &self.read(Path::new(file)).ok()??.content).ok();
        self.built_in(file).map(str::to_owned).or_else(stored)
    }

    pub(crate) fn parsed(&self, file: &str) -> Option<ParsedFile> {
        Some(ParsedFile::of(file, &self.text(file)?))
    }

    /// The edit that formats `file`; `None` if it cannot be parsed, or is formatted already.
    pub fn formatting(&self, file: &str) -> Option<TextEdit> {
        let mut files = Files::default();
        let id = files.add(file, &self.text(file)?);
        let whole = Span { file: id, start: 0, end: files.text(id).len() };
        let new_text = format(&mut files, id).ok()?;
        (new_text != files.text(id) && new_text.len() <= FILE_BYTES)
            .then(|| TextEdit { range: Range::of(&files, whole), new_text })
    }
}

impl ParsedFile {
    pub fn of(name: &str, text: &str) -> Self {
        let mut files = Files::default();
        files.add(name, text);
        Self { tree: parse_file(&files, ALONE, &mut Vec::new()), files }
    }
}

impl Sources for Workspace<'_> {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let name = normalize_path(&path.to_string_lossy());
        let Some(text) = self.open.get(&name) else { return self.stored.read(path) };
        let identity = self.stored.read(path).ok().flatten().map_or(name, |found| found.identity);
        // Decoding takes off one byte-order mark, and any that the editor counts must stay.
        Ok(Some(Bytes { identity, content: format!("\u{feff}{text}").into() }))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let here = PathBuf::from(normalize_path(&folder.to_string_lossy()));
        let open = self.open_files().map(Path::new).filter(|path| path.parent() == Some(&here));
        let open = open.filter_map(|path| path.file_name()?.to_str()?.strip_suffix(".rules"));
        let mut names = self.stored.names_in(folder);
        names.extend(open.map(str::to_owned));
        names.sort();
        names.dedup();
        names
    }

    fn bundled(&self) -> &[(&str, &str)] {
        self.stored.bundled()
    }

    fn packed(&self, name: &str) -> Option<&'static [u8]> {
        self.stored.packed(name)
    }
}
