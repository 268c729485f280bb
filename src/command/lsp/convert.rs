//! Between the editor crate's types and the protocol's.

use enfilade_editor::{Completion, DocumentSymbol, Hover, Position, Range, SymbolKind, TextEdit};
use enfilade_report::markdown::{escaped, fenced};
use lsp_types as lsp;

pub fn from_position(lsp::Position { line, character }: lsp::Position) -> Position {
    Position { line: line as usize, character: character as usize }
}

pub fn range(Range { start, end }: Range) -> lsp::Range {
    // No file may be large enough for these to overflow.
    let position = |it: Position| lsp::Position::new(it.line as u32, it.character as u32);
    lsp::Range::new(position(start), position(end))
}

pub fn text_edit(edit: &TextEdit) -> lsp::TextEdit {
    lsp::TextEdit { range: range(edit.range), new_text: edit.new_text.clone() }
}

fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

pub fn hover(hover: Hover) -> lsp::Hover {
    let block = |kind, text: &str| fenced(kind, &Vec::from_iter(text.lines().map(str::to_owned)));
    let parts = [block("enfilade", &hover.code)].into_iter().chain(hover.docs);
    let parts = parts.chain(hover.remarks.iter().map(|it| escaped(it)));
    let parts: Vec<String> = parts.chain(hover.odds.map(|chart| block("text", &chart))).collect();
    lsp::Hover { contents: markdown(parts.join("\n\n")).into(), range: Some(range(hover.range)) }
}

/// The protocol's nearest kind of completion, and its nearest kind of symbol.
fn kinds(kind: SymbolKind) -> (lsp::CompletionItemKind, lsp::SymbolKind) {
    use lsp::{CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        SymbolKind::File => (Item::File, Symbol::File),
        SymbolKind::Keyword => (Item::Keyword, Symbol::Key),
        SymbolKind::Setting => (Item::Constant, Symbol::Constant),
        SymbolKind::Variable => (Item::Variable, Symbol::Variable),
        SymbolKind::Type => (Item::Struct, Symbol::Struct),
        SymbolKind::Enum => (Item::Enum, Symbol::Enum),
        SymbolKind::Case => (Item::EnumMember, Symbol::EnumMember),
        SymbolKind::Field => (Item::Field, Symbol::Field),
        SymbolKind::Table => (Item::Function, Symbol::Array),
        SymbolKind::Rule => (Item::Function, Symbol::Function),
        SymbolKind::Example => (Item::Event, Symbol::Event),
        SymbolKind::Line => (Item::Property, Symbol::Property),
        SymbolKind::Troops => (Item::Value, Symbol::Object),
    }
}

/// The editor sorts the items by `rank`.
pub fn completion_item(rank: usize, completion: Completion) -> lsp::CompletionItem {
    lsp::CompletionItem {
        kind: Some(kinds(completion.kind).0),
        detail: Some(completion.detail),
        documentation: completion.docs.map(|docs| markdown(docs).into()),
        insert_text: Some(completion.text.unwrap_or_else(|| completion.label.clone())),
        sort_text: Some(format!("{rank:05}")),
        label: completion.label,
        ..lsp::CompletionItem::default()
    }
}

#[expect(deprecated, reason = "the field `deprecated` must be given, though only as `None`")]
pub fn document_symbol(symbol: DocumentSymbol) -> lsp::DocumentSymbol {
    lsp::DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail),
        kind: kinds(symbol.kind).1,
        tags: None,
        deprecated: None,
        range: range(symbol.range),
        selection_range: range(symbol.selection),
        children: Some(symbol.children.into_iter().map(document_symbol).collect()),
    }
}
