//! Checking a file before it is written.

use std::path::Path;

use enfilade_compiler::{Bytes, Rules, Sources, load};

/// The rules that `text` would be, if it were at `path`.
pub fn load_draft(sources: &dyn Sources, path: &Path, text: &str) -> Rules {
    load(&WithDraft { sources, path, text }, Some(&path.to_string_lossy()))
}

/// Some sources, with one more file.
pub(crate) struct WithDraft<'a> {
    pub sources: &'a dyn Sources,
    pub path: &'a Path,
    pub text: &'a str,
}

impl Sources for WithDraft<'_> {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        if path != self.path {
            return self.sources.read(path);
        }
        Ok(Some(Bytes { identity: String::new(), content: self.text.into() }))
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        self.sources.names_in(folder)
    }

    fn bundled(&self) -> &[(&str, &str)] {
        self.sources.bundled()
    }

    fn packed(&self, name: &str) -> Option<&'static [u8]> {
        self.sources.packed(name)
    }
}
