//! The files of a battle, kept so that it can be loaded again without them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use enfilade_compiler::{Bytes, Rules, Sources, load};
use enfilade_grammar::decode;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Texts {
    files: Vec<File>,
    bundled: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// Each path that led to it.
    paths: Vec<String>,
    text: String,
    /// It is not text but a workbook, so `text` is its bytes in Base64.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    base64: bool,
}

impl File {
    fn new(path: String, content: &[u8]) -> Self {
        // A workbook is a zip archive, which may happen to pass for text.
        let text = decode(&path, content).ok().filter(|_| !content.starts_with(b"PK\x03\x04"));
        let base64 = text.is_none();
        Self { paths: vec![path], text: text.unwrap_or_else(|| STANDARD.encode(content)), base64 }
    }

    fn content(&self) -> Result<Vec<u8>, String> {
        match self.base64 {
            true => STANDARD.decode(&self.text).map_err(|_| "the save's copy is damaged".into()),
            false => Ok(self.text.clone().into_bytes()),
        }
    }
}

impl Texts {
    /// Loads `wanted`, and keeps what was read.
    pub fn gather(sources: &dyn Sources, wanted: &str) -> (Rules, Self) {
        let recorder = Recorder { sources, files: RefCell::default() };
        let rules = load(&recorder, Some(wanted));
        let was_read = |name: &str| {
            let mut bundled = rules.files.names().filter_map(|read| read.strip_prefix("bundled/"));
            bundled.any(|read| read.strip_suffix(".rules").unwrap_or(read) == name)
        };
        let bundled = sources.bundled().iter().filter(|(name, _)| was_read(name));
        let texts = Self {
            files: recorder.files.into_inner().into_iter().map(|(_, file)| file).collect(),
            bundled: bundled.map(|&(name, text)| (name.to_owned(), text.to_owned())).collect(),
        };
        (rules, texts)
    }

    /// Loads `wanted` from these texts alone: whatever paths they name, no file is read.
    pub fn load(&self, wanted: &str) -> Rules {
        let bundled = self.bundled.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        let kept = Kept { files: &self.files, bundled: bundled.collect() };
        load(&kept, Some(&portable(Path::new(wanted))))
    }
}

/// A save made on Windows must open anywhere.
fn portable(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

struct Recorder<'a> {
    sources: &'a dyn Sources,
    /// Each with its identity, which stays out of the save: it would tell of the player's folders.
    files: RefCell<Vec<(String, File)>>,
}

impl Sources for Recorder<'_> {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let Some(bytes) = self.sources.read(path)? else { return Ok(None) };
        let (mut files, path) = (self.files.borrow_mut(), portable(path));
        match files.iter_mut().find(|(identity, _)| *identity == bytes.identity) {
            Some((_, file)) if file.paths.contains(&path) => {}
            Some((_, file)) => file.paths.push(path),
            None => files.push((bytes.identity.clone(), File::new(path, &bytes.content))),
        }
        Ok(Some(bytes))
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

struct Kept<'a> {
    files: &'a [File],
    bundled: Vec<(&'a str, &'a str)>,
}

impl Sources for Kept<'_> {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let path = portable(path);
        let found = self.files.iter().enumerate().find(|(_, file)| file.paths.contains(&path));
        let Some((place, file)) = found else { return Ok(None) };
        Ok(Some(Bytes { identity: place.to_string(), content: file.content()? }))
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        &self.bundled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUNDLED: [(&str, &str); 3] = [
        ("game", "ruleset game\nuse charts"),
        ("charts", "module charts"),
        ("other", "ruleset other"),
    ];

    #[test]
    fn the_bundled_files_that_were_read_are_kept_and_no_others() {
        let (_, texts) = Texts::gather(&Kept { files: &[], bundled: BUNDLED.into() }, "game");
        assert_eq!(texts.bundled.keys().collect::<Vec<_>>(), ["charts", "game"]);
        assert_eq!(texts.load("game").diagnostics.len(), 0);
        assert_eq!(texts.load("other").diagnostics[0].code, "file-not-found");
    }

    #[test]
    fn paths_that_were_given_on_windows_lead_to_their_neighbours() {
        let file = |path: &str, text: &str| File::new(path.into(), text.as_bytes());
        let files = vec![
            file("club/rain.rules", "variant rain of game"),
            file("club/game.rules", "ruleset game"),
        ];
        let rules = Texts { files, ..Texts::default() }.load(r"club\rain.rules");
        assert_eq!((rules.headers().count(), rules.diagnostics.len()), (2, 0));
    }
}
