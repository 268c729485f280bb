//! The lengths and checksums of the results that `-o` has written, by which one is known again for
//! as long as nobody edits it. Plain text and CSV have no room for such a mark of their own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::disk;

#[derive(Default)]
struct Fingerprint {
    length: usize,
    checksum: crc32fast::Hasher,
}

impl Write for Fingerprint {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.length += bytes.len();
        self.checksum.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn ledger() -> PathBuf {
    disk::cache_folder().join("results")
}

fn line_for(path: &Path) -> io::Result<String> {
    let mut fingerprint = Fingerprint::default();
    io::copy(&mut File::open(path)?, &mut fingerprint)?;
    Ok(format!("{} {:08x}", fingerprint.length, fingerprint.checksum.finalize()))
}

fn has(line: &str) -> bool {
    fs::read_to_string(ledger()).is_ok_and(|all| all.lines().any(|known| known == line))
}

pub fn knows(path: &Path) -> bool {
    line_for(path).is_ok_and(|line| has(&line))
}

pub fn record(path: &Path) -> io::Result<()> {
    let line = line_for(path)?;
    if has(&line) {
        return Ok(());
    }
    fs::create_dir_all(disk::cache_folder())?;
    File::options().create(true).append(true).open(ledger())?.write_all((line + "\n").as_bytes())
}
