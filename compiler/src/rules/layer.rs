//! What is loaded for each rule set or variant, before they are applied to one another.

use std::collections::BTreeMap;

use enfilade_grammar::tree::{Declaration, Header};
use enfilade_grammar::{FileId, Span};
use enfilade_spreadsheet::Spreadsheet;
use indexmap::{IndexMap, IndexSet};

/// A rule set or variant, with the modules that it brings in.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub header: Option<Header>,
    pub files: Vec<FileId>,
    /// The header of each of those files.
    pub parts: Vec<Header>,
    /// Those files in the order that their declarations apply: a module before the file that uses it.
    pub files_as_applied: Vec<FileId>,
    /// Whether its first file came with Enfilade.
    pub is_bundled: bool,
    pub declarations: Vec<Declaration>,
    /// Every layer that this one is a variant of, directly or not.
    pub ancestors: IndexSet<usize>,
    /// Those of them that its author did not write for: errata that were named later.
    pub unseen_errata: IndexSet<usize>,
    pub units: Vec<String>,
    /// The spreadsheet that each `from` leads to, by the place of its path.
    pub spreadsheets: IndexMap<Span, ForcesSource>,
}

/// Where the units of a `side ... from` come from.
#[derive(Clone, Debug)]
pub enum ForcesSource {
    Sheet(Spreadsheet),
    /// The name of a spreadsheet in [`Rules::forces`](super::Rules::forces).
    Mustered(String),
}

/// For each spreadsheet, the text of the `side` that was mustered from it for each side.
pub type Forces = BTreeMap<String, BTreeMap<String, String>>;

/// A path as a save gives it, since one that is made on Windows must open anywhere.
pub fn portable(path: &str) -> String {
    path.replace('\\', "/")
}
