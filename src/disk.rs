//! Reading rules and writing results.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use enfilade_compiler::{Bytes, Sources};
use enfilade_grammar::limits::FILE_BYTES;

pub const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

pub struct Disk;

impl Sources for Disk {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err("it is a folder".to_owned()),
            // Reading a pipe or a device could wait for ever.
            Ok(found) if !found.is_file() => return Err("it is not an ordinary file".to_owned()),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            _ => {}
        }
        let read = || {
            let mut content = Vec::new();
            File::open(path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut content)?;
            Ok(Some(Bytes {
                identity: fs::canonicalize(path)?.to_string_lossy().into_owned(),
                content,
            }))
        };
        read().map_err(|error: io::Error| reason(&error))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| {
                Some(entry.file_name().to_str()?.strip_suffix(".rules")?.to_owned())
            })
            .collect();
        names.sort();
        names
    }

    fn bundled(&self) -> &[(&str, &str)] {
        BUNDLED
    }
}

/// The error in words, without the system's number for it.
pub fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

/// Writes the file whole or not at all.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fs::write(path, text);
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| Path::new(".").join(path));
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::metadata(folder)?;
    // Made by hand so that it gets the usual permissions, and not a temporary file's.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(text.as_bytes())?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
