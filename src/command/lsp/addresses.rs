//! Between an editor's addresses and the names of files.

use std::path::Path;
use std::{env, fs, io};

use enfilade_editor::tidy;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::disk;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'~');

pub struct Addresses {
    /// An editor can open only real files, so the built-in ones are copied here as they are needed.
    shelf: String,
}

impl Addresses {
    pub fn new() -> Self {
        let shelf = disk::cache_folder();
        Self { shelf: named_alike(&shelf.join(env!("CARGO_PKG_VERSION")).to_string_lossy()) }
    }

    pub fn file(&self, address: &str) -> String {
        let Some(path) = address.strip_prefix("file:") else {
            // It has never been saved, and so has no neighbours.
            return format!("unsaved/{}.rules", address.replace(['/', '\\'], "_"));
        };
        let path = percent_decode_str(path).decode_utf8_lossy();
        let path =
            path.strip_prefix("//localhost/").map_or(path.to_string(), |it| format!("/{it}"));
        let path = path.strip_prefix("///").map_or(path.clone(), |rest| format!("/{rest}"));
        let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
        let path = named_alike(if has_drive { &path[1..] } else { &path });
        let shelved = path.strip_prefix(&self.shelf).and_then(|rest| rest.strip_prefix('/'));
        shelved.unwrap_or(&path).to_owned()
    }

    /// Of the copy of a built-in file. `None` if none can be made.
    pub fn of_copy(&self, file: &str, text: &str) -> Option<String> {
        let path = format!("{}/{file}", self.shelf);
        copy(Path::new(&path), text).ok().map(|()| Self::of_path(&path))
    }

    pub fn of_path(path: &str) -> String {
        let lead = match path.find(|c| c != '/') {
            Some(0) => "///",
            Some(1) => "//",
            _ => "",
        };
        format!("file:{lead}{}", utf8_percent_encode(path, ESCAPED)).replacen("%3A/", ":/", 1)
    }
}

/// Editors differ on the letter case of a Windows drive.
fn named_alike(path: &str) -> String {
    let mut path = tidy(path);
    if cfg!(windows) && path.get(1..2) == Some(":") {
        path[..1].make_ascii_lowercase();
    }
    path
}

/// It is made read-only, since a change to it would change nothing.
fn copy(path: &Path, text: &str) -> io::Result<()> {
    if disk::read(path, text.len() + 1).is_ok_and(|found| found == text.as_bytes()) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::remove_file(path).ok();
    disk::create(path, text)?;
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions)
}
