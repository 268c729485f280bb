//! Embeds every file under `rulesets/` and `scenarios/`, so that an installed copy needs no checkout.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_macros,
    reason = "it runs only while building"
)]

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for folder in ["rulesets", "scenarios"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(&env::current_dir()?.join(folder), &mut files)?;
    }
    files.sort_by(|a, b| a.file_stem().cmp(&b.file_stem()));
    let entry = |path: &PathBuf| {
        let name = if has_ending(path, "rules") { path.file_stem() } else { path.file_name() };
        format!("({:?}, include_str!({path:?})),", name.unwrap_or_default())
    };
    let entries: String = files.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("bundled.rs"), format!("&[{entries}]"))
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if has_ending(&path, "rules") || has_ending(&path, "csv") {
            files.push(path);
        }
    }
    Ok(())
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own == ending)
}
