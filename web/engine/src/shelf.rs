//! The user's files, which are all in one folder, and the bundled ones.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use enfilade_compiler::{Bytes, Sources};
use enfilade_editor::tidy;
use serde::Deserialize;

const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

const TREES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/trees.rs"));

#[derive(Deserialize)]
pub struct Shelf {
    pub rules: BTreeMap<String, String>,
    /// In Base64.
    sheets: BTreeMap<String, String>,
}

pub fn bytes_of(base64: &str) -> Result<Vec<u8>, String> {
    STANDARD.decode(base64).map_err(|_| "the browser's copy is damaged".to_owned())
}

impl Sources for Shelf {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let identity = tidy(&path.to_string_lossy());
        let content = match (self.rules.get(&identity), self.sheets.get(&identity)) {
            (Some(text), _) => text.clone().into_bytes(),
            (_, Some(sheet)) => bytes_of(sheet)?,
            _ => return Ok(None),
        };
        Ok(Some(Bytes { identity, content }))
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        self.rules.keys().filter_map(|name| Some(name.strip_suffix(".rules")?.to_owned())).collect()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        BUNDLED
    }

    fn packed(&self, name: &str) -> Option<&'static [u8]> {
        TREES.iter().find(|(known, _)| *known == name).map(|(_, tree)| *tree)
    }
}
