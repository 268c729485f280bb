//! The file that a battle is saved in.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{env, fs};

use enfilade_grammar::{Diagnostic, Tip};
use enfilade_play::limits::SAVE_BYTES;
use enfilade_play::save::Save;
use enfilade_play::session::Session;
use enfilade_tasks::work::Diagnostics;

use crate::command::tips::replay_command;
use crate::disk;

/// The file that a battle is kept in, brought up to date after every move.
pub struct Autosave {
    pub path: PathBuf,
    /// What the file held when it was last read or written. If it holds anything else, it is not
    /// ours to replace.
    bytes: Vec<u8>,
    kept: Save,
}

impl Autosave {
    pub fn open(path: &Path) -> Result<(Self, Save), Diagnostics> {
        let name = path.display().to_string();
        let bytes = disk::read(path, SAVE_BYTES + 1).map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                Diagnostic::error("file-not-found", format!("There is no file `{name}`")).help(
                    "`replay` takes a saved battle. To begin one, use `enfilade play SCENARIO`.",
                )
            }
            _ => Diagnostic::error(
                "unreadable-file",
                format!("I cannot read `{name}`: {}", disk::reason(&error)),
            ),
        })?;
        let save = Save::read(&name, &bytes)?;
        Ok((Self { path: path.to_owned(), bytes, kept: save.clone() }, save))
    }

    /// Never in place of another file.
    pub fn create(path: &Path, save: &Save) -> Result<Self, Diagnostics> {
        Self::begin(path, save).map_err(|error| refusal(path, &error))
    }

    /// Under a free name in the current folder or, if that cannot be written to, the home folder.
    pub fn create_somewhere(stem: &str, save: &Save) -> Result<Self, Diagnostics> {
        let in_folder = |folder: &Path| {
            let path = |number| match number {
                1 => folder.join(format!("{stem}.battle")),
                _ => folder.join(format!("{stem}-{number}.battle")),
            };
            let free = (1u32..).map(path).find(|path| fs::symlink_metadata(path).is_err());
            Self::create(&free.unwrap_or_default(), save)
        };
        in_folder(Path::new("")).or_else(|problem| {
            env::home_dir().and_then(|home| in_folder(&home).ok()).ok_or(problem)
        })
    }

    fn begin(path: &Path, save: &Save) -> io::Result<Self> {
        let text = text_of(save)?;
        disk::create(path, &text)?;
        Ok(Self { path: path.to_owned(), bytes: text.into_bytes(), kept: save.clone() })
    }

    /// Goes on in a new file, which is never in place of another.
    pub fn move_to(&mut self, path: &Path, session: &Session) -> Result<(), Diagnostics> {
        *self = Self::create(path, &session.save(&self.kept))?;
        Ok(())
    }

    /// Brings the file up to date.
    pub fn keep(&mut self, session: &Session) -> Result<(), Diagnostics> {
        let save = session.save(&self.kept);
        if save != self.kept {
            self.replace(save).map_err(|error| refusal(&self.path, &error))?;
        }
        Ok(())
    }

    fn replace(&mut self, save: Save) -> io::Result<()> {
        if disk::read(&self.path, self.bytes.len() + 1).is_ok_and(|found| found != self.bytes) {
            return Err(io::Error::other("something else has changed it"));
        }
        if fs::metadata(&self.path).is_ok_and(|found| found.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let text = text_of(&save)?;
        disk::write(&self.path, &text)?;
        (self.bytes, self.kept) = (text.into_bytes(), save);
        Ok(())
    }

    pub fn is_at(&self, path: &Path) -> bool {
        disk::is_same_place(&self.path, path)
    }

    /// How to see the battle again.
    pub fn replay_tip(&self) -> Tip {
        Tip::ReplaySave(self.path.to_string_lossy().into_owned())
    }

    /// The command that takes the battle up again.
    pub fn resuming(&self) -> String {
        replay_command(&self.path.to_string_lossy())
    }
}

/// A save that could not be read back must not take the place of one that can.
fn text_of(save: &Save) -> io::Result<String> {
    let too_large = || io::Error::other(format!("it would pass the limit of {SAVE_BYTES} bytes"));
    Some(save.write()).filter(|text| text.len() <= SAVE_BYTES).ok_or_else(too_large)
}

fn refusal(path: &Path, error: &io::Error) -> Diagnostics {
    let name = path.display();
    let refusal = match error.kind() {
        ErrorKind::AlreadyExists => {
            let resuming = replay_command(&path.to_string_lossy());
            let or_resume = format!(", or go on with the battle in it: {resuming}");
            let help = format!(
                "Choose another name{}",
                if disk::is_save(path) { &or_resume } else { "." }
            );
            Diagnostic::error("file-exists", format!("There is already a file `{name}`")).help(help)
        }
        _ => {
            let message = format!("I cannot save the battle in `{name}`: {}", disk::reason(error));
            Diagnostic::error("unwritable-file", message)
        }
    };
    refusal.into()
}
