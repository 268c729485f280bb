//! What files there are, what one of them is, and new ones.

use std::path::Path;

use enfilade_compiler::{Inputs, Sources, load};
use enfilade_editor::{Desk, tidy};
use enfilade_grammar::tree::{FileKind, Header};
use enfilade_grammar::{FileId, Files, parse_file, unpack};
use enfilade_tasks::starter::{Base, Start, Starters};
use enfilade_tasks::work::compile;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::shelf::{Shelf, bytes_of};
use crate::{Answer, forms, refusal};

const STARTERS: Starters = include!(concat!(env!("OUT_DIR"), "/starters.rs"));

fn entry(file: &str, name: &str, header: Option<Header>) -> Value {
    let kind = header.as_ref().map(|header| match header.kind {
        FileKind::Ruleset => "ruleset",
        FileKind::Variant | FileKind::Errata => "variant",
        FileKind::Scenario => "scenario",
        FileKind::Module => "module",
    });
    let base = header.as_ref().and_then(|header| Some(&header.bases.first()?.name.text));
    let title = header.as_ref().and_then(|header| header.about.title.as_ref());
    json!({ "file": file, "name": name, "kind": kind, "title": title, "base": base })
}

pub fn catalogue(shelf: &Shelf) -> Answer {
    let own = shelf.rules.iter().map(|(name, text)| {
        let mut files = Files::default();
        let file = files.add(name, text);
        entry(name, name, parse_file(&files, file, &mut Vec::new()).header)
    });
    let bundled = shelf.bundled().iter().filter_map(|(name, _)| {
        let header = unpack(shelf.packed(name)?, FileId::default())?.header?;
        let is_whole = header.kind != FileKind::Module;
        is_whole.then(|| entry(&format!("bundled/{name}.rules"), name, Some(header)))
    });
    Ok(json!({ "own": Value::from_iter(own), "bundled": Value::from_iter(bundled) }))
}

#[derive(Deserialize)]
pub struct Described {
    file: String,
}

pub fn describe(shelf: &Shelf, Described { file }: Described) -> Answer {
    let whole = Desk::over(shelf).whole_of(&file);
    let name = match whole.strip_prefix("bundled/") {
        Some(name) => name.strip_suffix(".rules"),
        None => shelf.rules.contains_key(&whole).then_some(&*whole),
    };
    let rules = load(shelf, name);
    let compiled = compile(&rules, &Inputs::default(), None, true).ok();
    let program = compiled.as_ref().map(|compiled| &compiled.program);

    let parts = rules.files.names().filter(|name| name.ends_with(".rules")).map(tidy);
    Ok(json!({
        "name": name,
        "whole": whole,
        "parts": Value::from_iter(parts),
        "forms": program.map(|program| forms::of(&rules, program)),

    }))
}

#[derive(Deserialize)]
pub struct Starting {
    name: String,
    /// With none, it is a new game.
    base: Option<String>,
    is_scenario: bool,
}

pub fn start(shelf: &Shelf, Starting { name, base, is_scenario }: Starting) -> Answer {
    let base = base.as_deref().map(|name| {
        let bare = name.strip_suffix(".rules").filter(|it| enfilade_grammar::is_name(it));
        Base { name, written: vec![bare.unwrap_or(name).to_owned()] }
    });
    let start = match base {
        None => Start::Ruleset,
        Some(base) if is_scenario => Start::Scenario(base),
        Some(base) => Start::Variant(base),
    };
    let text = STARTERS.write(shelf, &start, &name, Path::new(&format!("{name}.rules")))?;
    // There is no terminal here to try its commands in.
    let paragraphs = text.split("\n\n").filter(|it| !it.contains("\n//   enfilade "));
    Ok(paragraphs.collect::<Vec<_>>().join("\n\n").into())
}

#[derive(Deserialize)]
pub struct Encoded {
    name: String,
    base64: String,
}

pub fn decode(Encoded { name, base64 }: Encoded) -> Answer {
    let text = enfilade_grammar::decode(&name, &bytes_of(&base64).map_err(refusal)?)?;
    let mut files = Files::default();
    let file = files.add(name, &text);
    Ok(files.text(file).into())
}
