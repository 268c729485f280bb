//! Finding the rules that a file belongs to, and checking them.

use std::path::Path;

use enfilade_compiler::index::Index;
use enfilade_compiler::{Checked, Rules, Sources, index, load};
use enfilade_grammar::tree::{self, Body, FileKind, Reference};
use enfilade_grammar::{FileId, Files, Span};
use enfilade_spreadsheet::is_spreadsheet;

use crate::workspace::ParsedFile;
use crate::{NEIGHBOURS, Position, Workspace, normalize_path};

/// One file, checked as part of the rules that it belongs to.
pub struct Analysis {
    pub rules: Rules,
    pub checked: Checked,
    pub index: Index,
    pub file: FileId,
}

pub fn file_called(files: &Files, name: &str) -> Option<FileId> {
    files.names().position(|other| normalize_path(other) == name).map(FileId)
}

/// The names that follow a file's `of`, `with` and `use`.
pub fn references(tree: &tree::File) -> impl Iterator<Item = &Reference> {
    let used = tree.declarations.iter().filter_map(|declaration| match &declaration.body {
        Body::Use(reference) => Some(reference),
        _ => None,
    });
    tree.header.iter().flat_map(|header| &header.bases).chain(used)
}

impl Workspace<'_> {
    pub(crate) fn analyse(&self, file: &str, at: Option<Position>) -> Option<Analysis> {
        let rules = self.rules_of(&self.root_of(file));
        let file = file_called(&rules.files, file)?;
        let cursor = at.map(|at| (file, at.offset_in(rules.files.text(file))));
        let (checked, index) = index(&rules, cursor);
        Some(Analysis { rules, checked, index, file })
    }

    pub(crate) fn rules_of(&self, file: &str) -> Rules {
        match file.strip_prefix("bundled/") {
            _ if self.built_in(file).is_none() => load(self, Some(file)),
            Some(name) => load(&OnlyBundled(self), name.strip_suffix(".rules")),
            None => load(self, None),
        }
    }

    /// The file itself or, for a module, the rule set, variant or scenario that it is part of. A
    /// module alone would lack every name that the other parts declare.
    pub fn root_of(&self, file: &str) -> String {
        let (mut parts, mut next) = (vec![file.to_owned()], 0);
        while let Some(part) = parts.get(next).cloned().filter(|_| next < NEIGHBOURS) {
            let header = self.parsed(&part).and_then(|parsed| parsed.tree.header);
            if header.is_none_or(|header| header.kind != FileKind::Module) {
                return part;
            }
            let users: Vec<_> = self.users_of(&part).filter(|it| !parts.contains(it)).collect();
            parts.extend(users);
            next += 1;
        }
        file.to_owned()
    }

    /// The files that name `file`, among those that are open, beside it, or in the folder above.
    pub fn users_of(&self, file: &str) -> impl Iterator<Item = String> {
        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.neighbours(file).into_iter().filter(move |other| {
            let names_it = |text: &String| {
                let is_reference = |line: &str| {
                    line.contains(&stem) && !line.trim_start().starts_with(['/', '|', '@'])
                };
                text.lines().any(is_reference)
                    && references(&ParsedFile::of(other, text).tree)
                        .any(|reference| self.leads_to(other, reference).as_deref() == Some(file))
            };
            self.text(other).filter(names_it).is_some()
        })
    }

    pub(crate) fn neighbours(&self, file: &str) -> Vec<String> {
        if self.built_in(file).is_some() {
            let names = self.bundled().iter().filter(|(name, _)| !is_spreadsheet(name));
            return names.map(|(name, _)| format!("bundled/{name}.rules")).collect();
        }
        let stored = Path::new(file).ancestors().skip(1).take(2).flat_map(|folder| {
            let names = self.names_in(folder).into_iter().take(NEIGHBOURS);
            names.map(|name| normalize_path(&folder.join(name + ".rules").to_string_lossy()))
        });
        let mut all: Vec<String> = stored.collect();
        let far = self.open_files().filter(|open| !all.iter().any(|near| near == open));
        all.extend(far.map(str::to_owned).collect::<Vec<_>>());
        all
    }

    /// The file that `reference` means, where it is written in `file`.
    pub(crate) fn leads_to(&self, file: &str, reference: &Reference) -> Option<String> {
        let name = &reference.name.text;
        let written = if reference.is_path { name.clone() } else { format!("{name}.rules") };
        let beside =
            normalize_path(&Path::new(file).with_file_name("").join(written).to_string_lossy());
        let is_there = self.built_in(file).is_none()
            && beside != file
            && beside.ends_with(".rules")
            && matches!(self.read(Path::new(&beside)), Ok(Some(_)));
        let bundled = Some(format!("bundled/{name}.rules"));
        if is_there { Some(beside) } else { bundled.filter(|it| self.built_in(it).is_some()) }
    }
}

impl Analysis {
    pub fn files(&self) -> &Files {
        &self.checked.files
    }

    pub fn offset(&self) -> usize {
        self.index.cursor.as_ref().map_or(0, |cursor| cursor.offset)
    }

    pub fn is_at_cursor(&self, span: Span) -> bool {
        self.index.cursor.as_ref().is_some_and(|cursor| cursor.is_in(span))
    }
}

/// The bundled files alone, so that a file of the user's cannot stand in for one of the same name.
struct OnlyBundled<'a>(&'a dyn Sources);

impl Sources for OnlyBundled<'_> {
    fn read(&self, _: &Path) -> Result<Option<enfilade_compiler::Bytes>, String> {
        Ok(None)
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        self.0.bundled()
    }

    fn packed(&self, name: &str) -> Option<&'static [u8]> {
        self.0.packed(name)
    }
}
