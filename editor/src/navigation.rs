//! From a name to its declaration, and to its other uses.

use std::collections::BTreeSet;

use enfilade_compiler::index::Index;
use enfilade_grammar::tree::all_members;
use enfilade_grammar::{Span, word_around};

use crate::analysis::{Analysis, file_called, references};
use crate::symbols::Symbol;
use crate::workspace::{ALONE, ParsedFile};
use crate::{Location, Position, Range, Workspace};

impl Analysis {
    /// The name at the cursor, and the one in its declaration. They may be the same.
    pub fn named(&self) -> Option<(Span, Span)> {
        let here = |span: &Span| self.is_at_cursor(*span);
        let linked = self.index.links.iter().filter(|(used, _)| here(used));
        let linked = linked.max_by_key(|(used, _)| used.start).map(|(used, to)| (*used, *to));
        let variable = || self.index.variables.keys().copied().find(here);
        let own = || {
            let at = Span { file: self.file, start: self.offset(), end: self.offset() };
            let symbol = Symbol::declared_at(&self.parsed(at), at)?;
            Some(Span { file: self.file, ..symbol.name.span })
        };
        let changed = || self.index.changes.keys().copied().find(here);
        linked
            .or_else(|| variable().or_else(changed).or_else(own).map(|span| (span, span)))
            .or_else(|| self.guess())
    }

    /// The file that `span` is in.
    pub fn parsed(&self, span: Span) -> ParsedFile {
        ParsedFile::of("", self.files().text(span.file))
    }

    /// In a declaration that the checker could not read, a word is taken for whatever has its name.
    fn guess(&self) -> Option<(Span, Span)> {
        let text = self.files().text(self.file);
        let word = word_around(text, self.offset());
        let used = Span { file: self.file, start: word.start, end: word.end };
        let was_read = self.index.cursor.as_ref().is_some_and(|cursor| !cursor.around.is_empty());
        if was_read || self.checked.program.is_some() {
            return None;
        }
        let items = || self.rules.declarations().chain(self.rules.library());
        let members = items().filter_map(|item| item.body.members()).flat_map(|it| all_members(it));
        let mut names = items().map(|item| &item.name).chain(members.map(|member| &member.name));
        Some((used, names.find(|name| name.text == text[word.clone()])?.span))
    }
}

/// `declared`, and then each older declaration that it is a change to.
pub fn versions(index: &Index, declared: Span) -> impl Iterator<Item = Span> {
    let older = |span: &Span| index.changes.get(span).copied();
    std::iter::successors(Some(declared), older).take(index.changes.len() + 1)
}

impl Workspace<'_> {
    /// Where the name at `at` is declared. For a name in a change, that is what it changes.
    pub fn definition(&self, file: &str, at: Position) -> Option<Location> {
        if let Some((_, file)) = self.file_named(file, at) {
            let parsed = self.parsed(&file)?;
            let name = parsed.tree.header.map(|it| Range::of(&parsed.files, it.name.span));
            return Some(Location { file, range: name.unwrap_or_default() });
        }
        let analysis = self.analyse(file, Some(at))?;
        let (used, declared) = analysis.named()?;
        let target = analysis.index.changes.get(&used).copied().unwrap_or(declared);
        Some(Location::of(analysis.files(), target))
    }

    /// The `of`, `with` or `use` at `at`, and the file that it leads to.
    pub(crate) fn file_named(&self, file: &str, at: Position) -> Option<(Range, String)> {
        let ParsedFile { files, tree } = self.parsed(file)?;
        let offset = at.offset_in(files.text(ALONE));
        let reference = references(&tree)
            .find(|it| (it.name.span.start..=it.name.span.end).contains(&offset))?;
        Some((Range::of(&files, reference.name.span), self.leads_to(file, reference)?))
    }

    /// The uses of the name at `at`, in the rules that `file` is part of and in the user's other
    /// files that build on the same.
    pub fn references(&self, file: &str, at: Position, with_declaration: bool) -> Vec<Location> {
        let Some(analysis) = self.analyse(file, Some(at)) else { return Vec::new() };
        let Some((_, declared)) = analysis.named() else { return Vec::new() };
        let first = versions(&analysis.index, declared).last().unwrap_or(declared);
        let home = Location::of(analysis.files(), first);
        let word = analysis.files().slice(first);
        let mut found = BTreeSet::from_iter(with_declaration.then(|| home.clone()));
        let mut searched = BTreeSet::new();
        let mentions_it = |other: &String| self.text(other).is_some_and(|text| text.contains(word));
        for other in [file.to_owned()]
            .into_iter()
            .chain(self.neighbours(file))
            .filter(|other| other == file || mentions_it(other))
        {
            if searched.contains(&other) {
                continue;
            }
            let rules = self.rules_of(&self.root_of(&other));
            searched.extend(rules.files.names().map(crate::normalize_path));
            let Some(id) = file_called(&rules.files, &home.file) else { continue };
            let (checked, index) = enfilade_compiler::index(&rules, None);
            let is_it = |to: Span| versions(&index, to).last() == Some(Span { file: id, ..first });
            let uses = index.links.iter().chain(&index.changes).filter(|(_, to)| is_it(**to));
            let places = uses.map(|(used, _)| Location::of(&checked.files, *used));
            // Text that was made of a spreadsheet is in no file.
            found.extend(places.filter(|place| place.file.ends_with(".rules")));
        }
        found.into_iter().collect()
    }
}
