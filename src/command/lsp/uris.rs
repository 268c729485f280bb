//! Between an editor's URIs and the workspace's names for files.

use std::path::Path;
use std::{env, fs, io};

use enfilade_editor::normalize_path;
use lsp_types::Uri;
use url::Url;

use crate::disk;

/// Turns URIs into the names of files and back, for built-in files as well as real ones.
pub struct Uris {
    /// An editor can open only real files, so the built-in ones are copied here as they are needed.
    copies: String,
}

impl Uris {
    pub fn new() -> Self {
        Self { copies: name_of(&disk::cache_folder().join(env!("CARGO_PKG_VERSION"))) }
    }

    /// The workspace's name for the file at `uri`.
    pub fn file(&self, Uri(uri): &Uri) -> String {
        let url = Url::parse(uri).ok().filter(|url| url.scheme() == "file");
        let Some(path) = url.and_then(|url| url.to_file_path().ok()) else {
            // It is on no disk that we can read, and so has no neighbours.
            return format!("unsaved/{}.rules", uri.replace(['/', '\\'], "_"));
        };
        let name = name_of(&path);
        let built_in = name.strip_prefix(&self.copies).and_then(|rest| rest.strip_prefix('/'));
        built_in.unwrap_or(&name).to_owned()
    }

    /// The URI of a copy of a built-in file; `None` if no copy can be made.
    pub fn of_copy(&self, file: &str, text: &str) -> Option<Uri> {
        let path = Path::new(&self.copies).join(file);
        copy(&path, text).ok()?;
        Self::of_path(&path)
    }

    /// The URI of a real file; `None` unless its path is absolute.
    pub fn of_path(path: &Path) -> Option<Uri> {
        Some(Uri(Url::from_file_path(path).ok()?.into()))
    }
}

/// Editors differ on the letter case of a Windows drive.
fn name_of(path: &Path) -> String {
    let mut path = normalize_path(&path.to_string_lossy());
    if cfg!(windows) && path.get(1..2) == Some(":") {
        path[..1].make_ascii_lowercase();
    }
    path
}

/// The copy is made read-only, since a change to it would change nothing.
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
