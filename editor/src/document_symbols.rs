//! What one file declares, in its own order.

use enfilade_grammar::tree::{Body, Member};
use enfilade_grammar::{Files, Span};

use crate::symbols::Symbol;
use crate::workspace::ParsedFile;
use crate::{Range, SymbolKind, Workspace};

/// A declaration, or a member of one, as an editor lists it in a file's outline.
#[derive(Clone, Debug)]
pub struct DocumentSymbol {
    pub name: String,
    pub detail: String,
    pub kind: SymbolKind,
    pub range: Range,
    /// Where the name is written.
    pub selection: Range,
    pub children: Vec<DocumentSymbol>,
}

impl Workspace<'_> {
    /// The declarations of `file`, each with its members.
    pub fn document_symbols(&self, file: &str) -> Vec<DocumentSymbol> {
        let Some(ParsedFile { files, tree }) = self.parsed(file) else { return Vec::new() };
        let declared = tree.declarations.iter().filter(|it| !matches!(it.body, Body::Use(_)));
        let entries = declared.map(|it| {
            let children = members(&files, &it.name.text, it.body.members().map_or(&[], |all| all));
            entry(&files, Symbol::of_declaration(&files, it), it.span, children)
        });
        entries.collect()
    }
}

fn members(files: &Files, owner: &str, all: &[Member]) -> Vec<DocumentSymbol> {
    let entries = all.iter().flat_map(|member| {
        let children = members(files, owner, member.inner());
        // A group has no name, so what is in it takes its place.
        match member.name.text.trim().is_empty() {
            true => children,
            false => {
                vec![entry(
                    files,
                    Symbol::of_member(files, owner, member),
                    member.name.span,
                    children,
                )]
            }
        }
    });
    entries.collect()
}

fn entry(
    files: &Files,
    symbol: Symbol,
    whole: Span,
    children: Vec<DocumentSymbol>,
) -> DocumentSymbol {
    let Symbol { name, kind, heading, about } = symbol;
    let selection = Range::of(files, name.span);
    let mut range = Range::of(files, whole);
    range.end = children.iter().map(|child| child.range.end).fold(range.end, Ord::max);
    let text = name.text.trim_end_matches(" ...").trim();
    let name = if text.is_empty() { "\"\"" } else { text }.to_owned();
    DocumentSymbol {
        name,
        detail: about.title.unwrap_or(heading),
        kind,
        range,
        selection,
        children,
    }
}
