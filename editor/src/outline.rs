//! What one file declares, in its own order.

use enfilade_grammar::tree::{Body, Member};
use enfilade_grammar::{Files, Span};
use serde::Serialize;

use crate::desk::Parsed;
use crate::symbols::Symbol;
use crate::{Desk, Kind, Range};

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: String,
    pub detail: String,
    pub kind: Kind,
    pub range: Range,
    /// Where its name is.
    pub selection: Range,
    pub children: Vec<Entry>,
}

impl Desk<'_> {
    pub fn outline(&self, file: &str) -> Vec<Entry> {
        let Some(Parsed { files, tree }) = self.parsed(file) else { return Vec::new() };
        let declared = tree.declarations.iter().filter(|it| !matches!(it.body, Body::Use(_)));
        let entries = declared.map(|it| {
            let children = members(&files, &it.name.text, it.body.members().map_or(&[], |all| all));
            entry(&files, Symbol::of_declaration(&files, it), it.span, children)
        });
        entries.collect()
    }
}

fn members(files: &Files, owner: &str, all: &[Member]) -> Vec<Entry> {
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

fn entry(files: &Files, symbol: Symbol, whole: Span, children: Vec<Entry>) -> Entry {
    let Symbol { name, kind, heading, about } = symbol;
    let (selection, mut range) = (Range::of(files, name.span), Range::of(files, whole));
    range.end = children.iter().map(|child| child.range.end).fold(range.end, Ord::max);
    let text = name.text.trim_end_matches(" ...").trim();
    let name = if text.is_empty() { "\"\"" } else { text }.to_owned();
    Entry { name, detail: about.title.unwrap_or(heading), kind, range, selection, children }
}
