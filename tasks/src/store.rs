//! Where the odds of a sweep wait to be written. Ten thousand sets may be too much for memory.

use std::borrow::Cow;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use enfilade_grammar::Diagnostic;
use enfilade_runtime::odds::{Chance, Odds};
use enfilade_values::Value;

/// About how many bytes of outcomes stay in memory, besides those of the first odds.
const HELD_BYTES: usize = 32 << 20;

trait Overflow: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> Overflow for T {}

/// A place for many sets of odds, which overflows from memory into a file.
pub struct Store(Mutex<Contents>);

struct Contents {
    overflow: Box<dyn Overflow>,
    is_empty: bool,
    held_bytes: usize,
}

/// Odds whose outcomes may have gone into a [`Store`].
pub struct Stored {
    odds: Odds,
    /// Where the outcomes begin in the overflow, and their length in bytes.
    place: Option<(u64, usize)>,
}

impl Stored {
    /// How the odds were found and what they rest on. Do not read the outcomes from this.
    pub fn basis(&self) -> &Odds {
        &self.odds
    }
}

/// For a browser, which has no temporary files. Outcomes take far less room packed.
impl Default for Store {
    fn default() -> Self {
        Self::overflowing_into(Cursor::new(Vec::new()))
    }
}

impl Store {
    pub fn overflowing_into(file: impl Read + Write + Seek + Send + 'static) -> Self {
        Self(Mutex::new(Contents { overflow: Box::new(file), is_empty: true, held_bytes: 0 }))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn put(&self, mut odds: Odds) -> io::Result<Stored> {
        if std::mem::take(&mut self.contents().is_empty) {
            return Ok(Stored { odds, place: None });
        }
        let packed = postcard::to_allocvec(&odds.outcomes).map_err(damage)?;
        let parts: usize = odds.outcomes.iter().map(|(value, _)| value.parts()).sum();
        let bytes = packed.len() + parts * size_of::<(Value, Chance)>();
        let mut contents = self.contents();
        if contents.held_bytes + bytes <= HELD_BYTES {
            contents.held_bytes += bytes;
            return Ok(Stored { odds, place: None });
        }
        let start = contents.overflow.seek(SeekFrom::End(0))?;
        contents.overflow.write_all(&packed)?;
        drop(contents);
        odds.outcomes = Vec::new();
        Ok(Stored { odds, place: Some((start, packed.len())) })
    }

    pub fn get<'a>(&self, stored: &'a Stored) -> io::Result<Cow<'a, Odds>> {
        let Some((start, length)) = stored.place else { return Ok(Cow::Borrowed(&stored.odds)) };
        let mut contents = self.contents();
        let mut packed = vec![0; length];
        contents.overflow.seek(SeekFrom::Start(start))?;
        contents.overflow.read_exact(&mut packed)?;
        let outcomes = postcard::from_bytes(&packed).map_err(damage)?;
        Ok(Cow::Owned(Odds { outcomes, ..stored.odds.clone() }))
    }

    pub fn change(&self, stored: &mut Stored, change: impl FnOnce(&mut Odds)) -> io::Result<()> {
        if stored.place.is_none() {
            change(&mut stored.odds);
            return Ok(());
        }
        let mut odds = self.get(stored)?.into_owned();
        change(&mut odds);
        *stored = self.put(odds)?;
        Ok(())
    }

    /// The error to show when the overflow cannot be written or read.
    pub fn failure(error: io::Error) -> Diagnostic {
        let message = format!("I cannot keep so many odds in a temporary file: {}", error.kind());
        Diagnostic::error("unwritable-file", message)
            .help("Make room in the folder for temporary files, or vary fewer values.")
    }
}

fn damage(error: postcard::Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error.to_string())
}
