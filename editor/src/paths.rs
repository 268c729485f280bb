//! One name for each file.

use std::path::{Component, Path, PathBuf};

/// The path without any `.` or `..` that can be left out, so that a file has one name.
pub fn normalize_path(path: &str) -> String {
    let mut normal = PathBuf::new();
    for part in Path::new(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    let normal = normal.to_string_lossy();
    // Windows takes either mark, and the names of built-in files have this one.
    if cfg!(windows) { normal.replace('\\', "/") } else { normal.into_owned() }
}
