//! The bundled files, for tests that call the compiler themselves.

use std::fs;
use std::path::Path;

use enfilade_compiler::{Bytes, Sources};

use crate::support::project;

/// Files that are held in memory, as the bundled ones are.
pub struct Texts<'a>(pub Vec<(&'a str, &'a str)>);

impl Sources for Texts<'_> {
    fn read(&self, _: &Path) -> Result<Option<Bytes>, String> {
        Ok(None)
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        &self.0
    }
}

/// The name and text of each bundled file.
pub fn bundled() -> Vec<(String, String)> {
    let mut folders = vec![project("rulesets"), project("scenarios")];
    let mut paths = Vec::new();
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() { &mut folders } else { &mut paths }.push(path);
        }
    }
    let files = paths.into_iter().map(|path| {
        let name = path.file_name().unwrap().to_str().unwrap().trim_end_matches(".rules");
        (name.to_owned(), fs::read_to_string(&path).unwrap())
    });
    files.collect()
}
