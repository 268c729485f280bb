//! Saves of version 1, and their migration to the present version.
//!
//! They hold whole spreadsheets and no library, and their rules are in the language of the first
//! release. What has changed its meaning since is rewritten, so that the battle stays the same.

mod rewriting;

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use enfilade_compiler::{Forces, Saved, portable};
use enfilade_spreadsheet::is_spreadsheet;
use serde::{Deserialize, Serialize};

use super::Contents;
use super::texts::{self, Kept};

pub const LIBRARY: [(&str, &str); 1] = [("library/library.rules", include_str!("library.rules"))];

/// The files that a save of version 1 holds.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Texts {
    files: Vec<File>,
    bundled: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    paths: Vec<String>,
    text: String,
    /// Whether `text` is the bytes of a workbook, in Base64.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    base64: bool,
}

/// `None` if a workbook in it is damaged.
pub fn migrate(old: Contents<Texts>) -> Option<Contents<texts::Texts>> {
    let Contents { scenario, settings, seed, players, real_dice, mut texts, moves, .. } = old;
    let own = texts.files.iter_mut().filter(|file| !file.paths.iter().any(|it| is_spreadsheet(it)));
    let bundled = texts.bundled.iter_mut().filter(|(name, _)| !is_spreadsheet(name));
    let rules = own.map(|file| &mut file.text).chain(bundled.map(|(_, text)| text));
    rewriting::bring_up_to_date(rules.collect());
    let texts = with_forces_mustered(texts, &scenario)?;
    Some(Contents {
        scenario,
        settings,
        final_settings: true,
        seed,
        players,
        skills: Vec::new(),
        real_dice,
        texts,
        moves,
    })
}

fn with_forces_mustered(Texts { files, bundled }: Texts, scenario: &str) -> Option<texts::Texts> {
    let library = LIBRARY.map(|(name, text)| (name.to_owned(), text.to_owned())).to_vec();
    let mut names = files.iter().flat_map(|file| &file.paths).chain(bundled.keys());
    if !names.any(|name| is_spreadsheet(name)) {
        let files = files.into_iter().map(|File { paths, text, .. }| texts::File { paths, text });
        return Some(texts::Texts {
            files: files.collect(),
            bundled,
            forces: Forces::new(),
            library,
        });
    }
    let in_bytes = |File { paths, text, base64 }| {
        let text = if base64 { STANDARD.decode(text).ok()? } else { text.into_bytes() };
        Some(texts::File { paths, text })
    };
    let files: Vec<_> = files.into_iter().map(in_bytes).collect::<Option<_>>()?;
    let saved = Saved { library: &library, forces: &Forces::new() };
    Some(texts::Texts::gather(&Kept::new(&files, &bundled, saved), &portable(scenario)).1)
}
