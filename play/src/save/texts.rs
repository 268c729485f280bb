//! The texts of a battle, kept so that it can be loaded again without any file.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use enfilade_compiler::{Bytes, Forces, Rules, Saved, Sources, load, portable};
use enfilade_grammar::decode;
use enfilade_spreadsheet::is_spreadsheet;
use enfilade_stdlib::LIBRARY;
use serde::{Deserialize, Serialize};

/// All that a battle was compiled from, and nothing else that was in its spreadsheets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Texts {
    pub(super) files: Vec<File<String>>,
    pub(super) bundled: BTreeMap<String, String>,
    pub(super) forces: Forces,
    pub(super) library: Vec<(String, String)>,
}

/// One of the user's files, as a save holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File<T> {
    /// Each path that led to it.
    pub paths: Vec<String>,
    pub text: T,
}

impl Texts {
    /// The path of a scenario that was translated from history's terms. Its settings are already in its text.
    pub const TRANSLATION: &str = "<as translated>.rules";

    pub(super) fn is_a_translation(&self) -> bool {
        self.own_files().any(|(path, _)| path == Self::TRANSLATION)
    }

    /// Loads `wanted`, and keeps what was read.
    pub fn gather(sources: &dyn Sources, wanted: &str) -> (Rules, Self) {
        let recorder = Recorder { sources, files: RefCell::default() };
        let rules = load(&recorder, Some(wanted));
        let was_read = |name: &str| {
            let mut bundled = rules.files.names().filter_map(|read| read.strip_prefix("bundled/"));
            bundled.any(|read| read.strip_suffix(".rules") == Some(name))
        };
        let owned = |&(name, text): &(&str, &str)| (name.to_owned(), text.to_owned());
        let bundled = sources.bundled().iter().filter(|(name, _)| was_read(name));
        let texts = Self {
            files: recorder.files.into_inner().into_iter().map(|(_, file)| file).collect(),
            bundled: bundled.map(owned).collect(),
            forces: rules.forces.clone(),
            library: match sources.saved() {
                Some(saved) => saved.library.to_vec(),
                None => LIBRARY.iter().map(owned).collect(),
            },
        };
        (rules, texts)
    }

    /// The path and the text of each file of the user's own.
    pub fn own_files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().filter_map(|file| Some((file.paths.first()?.as_str(), &*file.text)))
    }

    /// Loads `wanted` from these texts alone: whatever paths they name, no file is read.
    pub fn load(&self, wanted: &str) -> Rules {
        let saved = Saved { library: &self.library, forces: &self.forces };
        let wanted = if self.is_a_translation() { Self::TRANSLATION } else { wanted };
        load(&Kept::new(&self.files, &self.bundled, saved), Some(&portable(wanted)))
    }
}

struct Recorder<'a> {
    sources: &'a dyn Sources,
    /// Each with its identity, which stays out of the save: it would tell of the player's folders.
    files: RefCell<Vec<(String, File<String>)>>,
}

impl Sources for Recorder<'_> {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let Some(bytes) = self.sources.read(path)? else { return Ok(None) };
        let mut files = self.files.borrow_mut();
        let path = portable(&path.to_string_lossy());
        match files.iter_mut().find(|(identity, _)| *identity == bytes.identity) {
            _ if is_spreadsheet(&path) => {}
            Some((_, file)) if file.paths.contains(&path) => {}
            Some((_, file)) => file.paths.push(path),
            None => {
                // Rules that cannot be decoded are refused by the loader, and so are never saved.
                let text = decode(&path, &bytes.content).unwrap_or_default();
                files.push((bytes.identity.clone(), File { paths: vec![path], text }));
            }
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

    fn saved(&self) -> Option<Saved<'_>> {
        self.sources.saved()
    }
}

/// The files of a save, as the compiler reads them.
pub(super) struct Kept<'a, T> {
    files: &'a [File<T>],
    bundled: Vec<(&'a str, &'a str)>,
    saved: Saved<'a>,
}

impl<'a, T> Kept<'a, T> {
    pub fn new(
        files: &'a [File<T>],
        bundled: &'a BTreeMap<String, String>,
        saved: Saved<'a>,
    ) -> Self {
        let bundled = bundled.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        Self { files, bundled: bundled.collect(), saved }
    }
}

impl<T: AsRef<[u8]>> Sources for Kept<'_, T> {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let path = portable(&path.to_string_lossy());
        let found = self.files.iter().enumerate().find(|(_, file)| file.paths.contains(&path));
        Ok(found.map(|(place, file)| Bytes {
            identity: place.to_string(),
            content: file.text.as_ref().to_vec(),
        }))
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        &self.bundled
    }

    fn saved(&self) -> Option<Saved<'_>> {
        Some(self.saved)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owned<T: FromIterator<(String, String)>>(texts: &[(&str, &str)]) -> T {
        texts.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect()
    }

    #[test]
    fn the_bundled_files_that_were_read_are_kept_and_no_others() {
        let bundled = owned(&[
            ("game", "ruleset game\nuse charts"),
            ("charts", "module charts"),
            ("other", "ruleset other"),
        ]);
        let saved = Saved { library: &owned::<Vec<_>>(&LIBRARY), forces: &Forces::new() };
        let (_, texts) = Texts::gather(&Kept::<String>::new(&[], &bundled, saved), "game");
        assert_eq!(texts.bundled.keys().collect::<Vec<_>>(), ["charts", "game"]);
        assert_eq!(texts.load("game").diagnostics.len(), 0);
        assert_eq!(texts.load("other").diagnostics[0].code, "file-not-found");
    }

    #[test]
    fn paths_that_were_given_on_windows_lead_to_their_neighbours() {
        let file = |path: &str, text: &str| File { paths: vec![path.into()], text: text.into() };
        let files = vec![
            file("club/rain.rules", "variant rain of game"),
            file("club/game.rules", "ruleset game"),
        ];
        let texts = Texts { files, library: owned(&LIBRARY), ..Texts::default() };
        let rules = texts.load(r"club\rain.rules");
        assert_eq!((rules.headers().count(), rules.diagnostics.len()), (2, 0));
    }
}
