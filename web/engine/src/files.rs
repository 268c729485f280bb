//! The user's files, which are all in one folder, and the bundled ones.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use enfilade_compiler::{Bytes, Sources};
use enfilade_editor::normalize_path;
use enfilade_tasks::work::Diagnostics;
use serde::Deserialize;

use crate::errors::bad_request;

// As constants, these would be copied into every part of the program that uses them.
static BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

static TREES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/trees.rs"));

/// The user's files, which come with every request.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UserFiles {
    /// The text of each `.rules` file, by its name.
    pub rules: BTreeMap<String, String>,
    /// Each spreadsheet in Base64, by its name.
    sheets: BTreeMap<String, String>,
}

/// A request about one file: the user's own, or one that is built in.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileRequest {
    pub file: String,
}

/// A file from the user's computer or the browser's storage, with its bytes in Base64.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EncodedFile {
    pub name: String,
    base64: String,
}

/// The name that the rules in a `file` are loaded by.
pub fn name_of(file: &str) -> &str {
    file.strip_prefix("bundled/").and_then(|name| name.strip_suffix(".rules")).unwrap_or(file)
}

impl EncodedFile {
    pub fn bytes(&self) -> Result<Vec<u8>, Diagnostics> {
        bytes_of(&self.base64).map_err(bad_request)
    }
}

fn bytes_of(base64: &str) -> Result<Vec<u8>, String> {
    STANDARD.decode(base64).map_err(|_| "the browser's copy is damaged".to_owned())
}

impl Sources for UserFiles {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let identity = normalize_path(&path.to_string_lossy());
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
