//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::{reason, resolved};

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    overwrite(path, |file| file.write_all(text.as_bytes()))
}

/// Puts a new file where `path` leads, with the permissions of any that was there. A hard link to
/// the old file keeps the old contents.
pub fn overwrite(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let existing = ensure_writable(path)?;
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fill_file(&File::create(path)?, fill);
    }
    let path = resolved(path);
    draft(&path, existing.as_ref(), fill)?.persist(path).map(drop).map_err(|failure| failure.error)
}

/// As [`overwrite`], but every hard link to the file gets the new contents too.
pub fn rewrite(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let Some(existing) = ensure_writable(path)?.filter(has_other_names) else {
        return overwrite(path, fill);
    };
    // Such a file can only be changed in place, so the draft stays until that is safely done.
    let mut draft = draft(&resolved(path), Some(&existing), fill)?;
    let mut file = File::options().write(true).open(path)?;
    draft.rewind()?;
    let copied = io::copy(&mut draft, &mut file).and_then(|length| file.set_len(length));
    copied.and_then(|()| file.sync_all()).or_else(|error| {
        let (_, kept) = draft.keep()?;
        Err(io::Error::other(format!("{}; its text is in `{}`", reason(&error), kept.display())))
    })
}

/// As [`write`], but only where there is nothing yet.
pub fn create(path: &Path, text: &str) -> io::Result<()> {
    if fs::symlink_metadata(path).is_ok() {
        let why = match path.exists() {
            true => "there is one of that name already",
            false => "it is a link to a file that is not there",
        };
        return Err(io::Error::new(ErrorKind::AlreadyExists, why));
    }
    let path = resolved(path);
    let draft = draft(&path, None, |file| file.write_all(text.as_bytes()))?;
    draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// Gives what is at `path`, if anything is. Renaming a draft over a file takes no notice of that
/// file's permissions, so they are asked about here.
pub fn ensure_writable(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(found) if found.is_file() && found.permissions().readonly() => {
            Err(io::Error::other("it is read-only"))
        }
        Ok(found) if found.is_file() => File::options().write(true).open(path).map(|_| Some(found)),
        other => other.map(Some),
    }
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    file.is_file() && std::os::unix::fs::MetadataExt::nlink(file) > 1
}

/// The standard library cannot count a file's names here, so any file may have others.
#[cfg(not(unix))]
fn has_other_names(file: &Metadata) -> bool {
    file.is_file()
}

/// The contents, safely on disk beside `path` under another name.
fn draft(
    path: &Path,
    existing: Option<&Metadata>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::metadata(folder)?;
    // Made by hand so that it gets the usual permissions, and not a temporary file's.
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    if let Some(existing) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Any member of a group may keep the group, and only an administrator the owner.
            fchown(&draft, None, Some(existing.gid())).ok();
            fchown(&draft, Some(existing.uid()), None).ok();
        }
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill_file(draft.as_file(), fill)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    fill(&mut writer)?;
    writer.flush()
}
