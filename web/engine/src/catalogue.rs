//! What files there are, what one of them is, and new ones.

use std::path::Path;

use enfilade_compiler::{Inputs, Sources, load};
use enfilade_editor::{Workspace, normalize_path};
use enfilade_grammar::tree::{FileKind, Header};
use enfilade_grammar::{FileId, Files, parse_file, unpack};
use enfilade_tasks::scenario::HISTORY;
use enfilade_tasks::starter::{Base, Starters, Template};
use enfilade_tasks::work::{Diagnostics, compile};
use serde::{Deserialize, Serialize};

use crate::files::{EncodedFile, FileRequest, UserFiles};
use crate::forms::{self, Forms};

const STARTERS: Starters = include!(concat!(env!("OUT_DIR"), "/starters.rs"));

/// The files that the page offers: the user's own, and the bundled ones but for their modules.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Catalogue {
    own: Vec<CatalogueEntry>,
    bundled: Vec<CatalogueEntry>,
    /// The names that a file of the user's must not have, since it would stand in for a bundled game or scenario.
    reserved: Vec<String>,
    /// The textures of terrain, in SVG, which every map needs on its page.
    patterns: String,
}

/// One file of the catalogue, with what its header says if it has one.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CatalogueEntry {
    file: String,
    /// The name that the file is loaded by.
    name: String,
    kind: Option<EntryKind>,
    title: Option<String>,
    /// What the file is `of`, as it is written.
    base: Option<String>,
}

/// The sort of a file in the catalogue, where errata count as a variant.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Ruleset,
    Variant,
    Scenario,
    /// A battle in history's terms.
    History,
    Module,
}

fn entry(file: &str, name: &str, header: Option<Header>) -> CatalogueEntry {
    let kind = header.as_ref().map(|header| match header.kind {
        FileKind::Ruleset => EntryKind::Ruleset,
        FileKind::Variant | FileKind::Errata => EntryKind::Variant,
        FileKind::Scenario if header.bases.iter().any(|base| base.name.text == HISTORY) => {
            EntryKind::History
        }
        FileKind::Scenario => EntryKind::Scenario,
        FileKind::Module => EntryKind::Module,
    });
    let base = header.as_ref().and_then(|header| Some(header.bases.first()?.name.text.clone()));
    let title = header.and_then(|header| header.about.title);
    CatalogueEntry { file: file.to_owned(), name: name.to_owned(), kind, title, base }
}

pub fn catalogue(user_files: &UserFiles) -> Catalogue {
    let own = user_files.rules.iter().map(|(name, text)| {
        let mut files = Files::default();
        let file = files.add(name, text);
        entry(name, name, parse_file(&files, file, &mut Vec::new()).header)
    });
    let bundled = user_files.bundled().iter().filter_map(|(name, _)| {
        let header = unpack(user_files.packed(name)?, FileId::default())?.header?;
        (header.kind != FileKind::Module)
            .then(|| entry(&format!("bundled/{name}.rules"), name, Some(header)))
    });
    let mut bundled = Vec::from_iter(bundled);
    let reserved = bundled.iter().map(|entry| format!("{}.rules", entry.name)).collect();
    bundled.retain(|entry| entry.name != HISTORY);
    let patterns = enfilade_report::map::svg::patterns().into_string();
    Catalogue { own: own.collect(), bundled, reserved, patterns }
}

/// The rules that a file is part of.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Description {
    /// The name that the rules are loaded by; the library has none.
    name: Option<String>,
    /// The file that the rules begin from, which for a module is the one that uses it.
    root: String,
    /// Every file of the rules, the library's among them.
    parts: Vec<String>,
    /// What can be asked by filling in a form; unknown while the rules have a mistake.
    forms: Option<Forms>,
}

pub fn describe(user_files: &UserFiles, request: FileRequest) -> Result<Description, Diagnostics> {
    let root = Workspace::over(user_files).root_of(&request.file);
    let name = match root.strip_prefix("bundled/") {
        Some(name) => name.strip_suffix(".rules"),
        None => user_files.rules.contains_key(&root).then_some(&*root),
    };
    let rules = load(user_files, name);
    let compiled = compile(&rules, &Inputs::default(), None, true).ok();
    let forms = compiled.map(|compiled| forms::of(&rules, &compiled.program));
    let parts = rules.files.names().filter(|name| name.ends_with(".rules")).map(normalize_path);
    Ok(Description { name: name.map(str::to_owned), root, parts: parts.collect(), forms })
}

/// A request for the first text of a new game, house rule or scenario.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StartRequest {
    name: String,
    /// The rules that the new file builds on; with none, it is a new game.
    base: Option<String>,
    is_scenario: bool,
}

pub fn start(user_files: &UserFiles, request: StartRequest) -> Result<String, Diagnostics> {
    let StartRequest { name, base, is_scenario } = request;
    let base = base.as_deref().map(|name| {
        let bare = name.strip_suffix(".rules").filter(|it| enfilade_grammar::is_name(it));
        Base { name, written: vec![bare.unwrap_or(name).to_owned()] }
    });
    let start = match base {
        None => Template::Ruleset,
        Some(base) if is_scenario => Template::Scenario(base),
        Some(base) => Template::Variant(base),
    };
    let path = format!("{name}.rules");
    STARTERS.write(user_files, &start, &name, Path::new(&path), crate::tips::word)
}

/// The text of a file from the user's computer, in whatever encoding it was saved.
pub fn decode(encoded: EncodedFile) -> Result<String, Diagnostics> {
    let text = enfilade_grammar::decode(&encoded.name, &encoded.bytes()?)?;
    let mut files = Files::default();
    let file = files.add(encoded.name, &text);
    Ok(files.text(file).to_owned())
}
