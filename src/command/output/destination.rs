//! The file that `-o` names, which must never be one that holds the user's own work.

use enfilade_grammar::plain;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::ledger;
use super::occupant::{self, Occupant};
use crate::disk::{self, Stamp};

/// The guard on the file that `-o` names, which keeps a user's work from being replaced.
#[derive(Default)]
pub struct Destination {
    /// The file as it was when the user agreed to lose it, or when this run last wrote it.
    agreed: Mutex<Stamp>,
}

impl Destination {
    /// Fails with the reason if the file must be left as it is. It may ask the user.
    pub fn clear(&self, path: &Path) -> io::Result<Occupant> {
        let occupant = occupant::of(path)?;
        disk::ensure_writable(path)?;
        let refusal = match occupant {
            Occupant::Nothing | Occupant::Result => return Ok(occupant),
            Occupant::Rules => "it is a file of rules",
            Occupant::Save => "it is a saved battle",
            Occupant::Spreadsheet => "it is a spreadsheet, and not one of my results",
            Occupant::SourceSheet => "the rules are read from it",
            _ if *self.agreed() == disk::stamp(path) => return Ok(occupant),
            Occupant::Other if !is_attended() => return Ok(occupant),
            Occupant::EditedResult if !is_attended() => {
                "it is a spreadsheet that may have been edited since it was written"
            }
            Occupant::Other | Occupant::EditedResult if is_given_up(path)? => {
                *self.agreed() = disk::stamp(path);
                return Ok(occupant);
            }
            Occupant::Other | Occupant::EditedResult => "you chose to keep it",
        };
        Err(io::Error::other(refusal))
    }

    /// The file is judged afresh, since it may have changed during long work or while watching.
    pub fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.clear(path)? {
            Occupant::Result | Occupant::Nothing => disk::rewrite(path, fill)?,
            // Under another name, it may be something that nobody agreed to lose.
            _ => disk::overwrite(path, fill)?,
        }
        *self.agreed() = disk::stamp(path);
        if path.is_file() {
            // Without the record, the next run only takes more care than it need.
            ledger::record(path).ok();
        }
        Ok(())
    }

    fn agreed(&self) -> std::sync::MutexGuard<'_, Stamp> {
        self.agreed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn is_given_up(path: &Path) -> io::Result<bool> {
    let shown = plain(&path.to_string_lossy());
    write!(io::stderr(), "`{shown}` may hold your own work. Replace it? [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
