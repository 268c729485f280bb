//! The file that keeps a person's declarations until `:save` does, however the command ends.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use enfilade_grammar::{Diagnostic, plain};

use super::typed::Typed;
use crate::command::output::Output;
use crate::disk;

/// The file that keeps the declarations typed at the prompt, in case it is closed.
#[derive(Default)]
pub struct Autosave {
    /// Its path, and what was last written there. If it holds anything else, it is the user's.
    file: Option<(PathBuf, String)>,
    /// The declarations that are safe on disk, here or by `:save`.
    kept: Vec<String>,
    base: Option<String>,
}

impl Autosave {
    /// Brings the file up to date.
    pub fn keep(&mut self, typed: &Typed, output: &Output) -> Result<(), Diagnostic> {
        if self.kept.iter().eq(typed.entries.iter().map(|it| &it.text)) && self.base == typed.base {
            return Ok(());
        }
        if typed.entries.is_empty() {
            self.retire(typed);
            return Ok(());
        }
        let updated = self.own_file(typed).and_then(|path| {
            let text = typed.file(&path);
            disk::write(&path, &text).ok().map(|()| (path, text))
        });
        let is_new = updated.is_none();
        self.file = Some(updated.map_or_else(|| begin(typed), Ok).map_err(|error| {
            let message = format!("I cannot keep your declarations: {}", disk::reason(&error));
            Diagnostic::warning("unwritable-file", message)
                .help("Before you stop, type `:save` and a path that can be written to.")
        })?);
        self.note_as_kept(typed);
        if is_new {
            self.tell(output);
        }
        Ok(())
    }

    /// Deletes the file, once there is nothing that only it holds.
    pub fn retire(&mut self, typed: &Typed) {
        if let Some(path) = self.own_file(typed) {
            // If it stays, it is only a spare copy.
            fs::remove_file(path).ok();
        }
        self.file = None;
        self.note_as_kept(typed);
    }

    pub fn tell(&self, output: &Output) {
        if let Some((path, _)) = &self.file {
            let shown = plain(&path.to_string_lossy());
            output.remark(&format!("Your declarations are kept in `{shown}`.\n"));
        }
    }

    fn note_as_kept(&mut self, typed: &Typed) {
        self.kept = typed.entries.iter().map(|entry| entry.text.clone()).collect();
        self.base.clone_from(&typed.base);
    }

    /// The file, unless the user has edited it or taken it as the rules to build on.
    fn own_file(&self, typed: &Typed) -> Option<PathBuf> {
        let (path, text) = self.file.as_ref()?;
        let is_as_left = disk::read(path, text.len() + 1).is_ok_and(|it| it == text.as_bytes());
        let mut bases = typed.base.iter().flat_map(|base| base.split('+'));
        let is_built_on = bases.any(|base| Path::new(base.trim()).file_stem() == path.file_stem());
        (is_as_left && !is_built_on).then(|| path.clone())
    }
}

/// Under a free name in the current folder or, if that cannot be written to, the home folder.
fn begin(typed: &Typed) -> io::Result<(PathBuf, String)> {
    let in_folder = |folder: &Path| {
        let path = |number| match number {
            1 => folder.join("prompt.rules"),
            _ => folder.join(format!("prompt_{number}.rules")),
        };
        let free = (1u32..).map(path).find(|path| fs::symlink_metadata(path).is_err());
        let path = free.unwrap_or_default();
        let text = typed.file(&path);
        disk::create(&path, &text).map(|()| (path, text))
    };
    in_folder(Path::new("")).or_else(|error| in_folder(&env::home_dir().ok_or(error)?))
}
