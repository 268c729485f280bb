//! The editor crate's answers, in the protocol's shapes.

use enfilade_editor::{Completion, Entry, Finding, Hover, Kind, Place, Position, Range};
use enfilade_report::markdown::{escaped, fenced};
use lsp_server::ErrorCode;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Server;
use super::addresses::Addresses;

type Refusal = (ErrorCode, &'static str);

pub fn abilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "serverInfo": { "name": "enfilade", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "completionProvider": { "triggerCharacters": [".", "(", "@"] },
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        },
    })
}

fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Refusal> {
    T::deserialize(value).map_err(|_| (ErrorCode::InvalidParams, "It lacks a file or a place"))
}

impl Server {
    pub(super) fn answer(&self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let address = || read::<String>(&params["textDocument"]["uri"]);
        let file = || address().map(|address| self.addresses.file(&address));
        let (desk, at) = (&self.desk, || read::<Position>(&params["position"]));
        Ok(match method.strip_prefix("textDocument/").unwrap_or_default() {
            "hover" => desk.hover(&file()?, at()?).map(hover).into(),
            "definition" => {
                desk.definition(&file()?, at()?).and_then(|it| self.location(&it)).into()
            }
            "references" => {
                let with_declaration = params["context"]["includeDeclaration"] == true;
                let places = desk.references(&file()?, at()?, with_declaration);
                places.iter().filter_map(|place| self.location(place)).collect()
            }
            "completion" => {
                desk.completions(&file()?, at()?).into_iter().enumerate().map(completion).collect()
            }
            "documentSymbol" => desk.outline(&file()?).iter().map(symbol).collect(),
            "formatting" => json!(Vec::from_iter(desk.formatting(&file()?))),
            "codeAction" => self.quick_fixes(&address()?, read(&params["range"])?),
            _ => return Err((ErrorCode::MethodNotFound, "I do not do that")),
        })
    }

    fn location(&self, Place { file, range }: &Place) -> Option<Value> {
        // An editor knows an open file only by its own spelling of the address.
        let open = self.open.keys().find(|address| self.addresses.file(address) == *file).cloned();
        let address = open.or_else(|| match self.desk.built_in(file) {
            Some(text) => self.addresses.of_copy(file, text),
            None => std::path::Path::new(file).is_absolute().then(|| Addresses::of_path(file)),
        });
        Some(json!({ "uri": address?, "range": range }))
    }

    pub(super) fn diagnostic(&self, finding: &Finding) -> Value {
        let related = finding.related.iter().filter_map(|(place, message)| {
            Some(json!({ "location": self.location(place)?, "message": message }))
        });
        json!({
            "range": finding.range,
            "severity": if finding.is_error { 1 } else { 2 },
            "code": finding.code,
            "source": "enfilade",
            "message": finding.message,
            "relatedInformation": Value::from_iter(related),
        })
    }

    /// For whatever is wrong on the lines of `range`.
    fn quick_fixes(&self, address: &str, mut range: Range) -> Value {
        (range.start.character, range.end.character) = (0, usize::MAX);
        let findings = self.desk.findings(&self.addresses.file(address));
        let here = findings.iter().filter(|finding| finding.range.meets(range));
        let fixes = here.flat_map(|finding| {
            finding.fixes.iter().map(move |fix| {
                json!({
                    "title": fix.title,
                    "kind": "quickfix",
                    "diagnostics": [self.diagnostic(finding)],
                    "isPreferred": true,
                    "edit": { "changes": { address: fix.edits } },
                })
            })
        });
        fixes.collect()
    }
}

fn markdown(text: String) -> Value {
    json!({ "kind": "markdown", "value": text })
}

fn hover(Hover { range, code, docs, remarks, odds }: Hover) -> Value {
    let block = |kind, text: &str| fenced(kind, &Vec::from_iter(text.lines().map(str::to_owned)));
    let parts = [block("enfilade", &code)].into_iter().chain(docs);
    let parts = parts.chain(remarks.iter().map(|it| escaped(it)));
    let parts: Vec<String> = parts.chain(odds.map(|chart| block("text", &chart))).collect();
    json!({ "range": range, "contents": markdown(parts.join("\n\n")) })
}

/// The protocol's number for it as a completion, and as a symbol.
fn numbers(kind: Kind) -> (u8, u8) {
    match kind {
        Kind::File => (17, 1),
        Kind::Keyword => (14, 20),
        Kind::Setting => (21, 14),
        Kind::Variable => (6, 13),
        Kind::Type => (22, 23),
        Kind::Enum => (13, 10),
        Kind::Case => (20, 22),
        Kind::Field => (5, 8),
        Kind::Table => (3, 18),
        Kind::Rule => (3, 12),
        Kind::Example => (23, 24),
        Kind::Line => (10, 7),
        Kind::Troops => (12, 19),
    }
}

fn completion((place, one): (usize, Completion)) -> Value {
    let mut item = json!({
        "kind": numbers(one.kind).0,
        "detail": one.detail,
        "insertText": one.text.as_ref().unwrap_or(&one.label),
        "sortText": format!("{place:05}"),
        "label": one.label,
    });
    if let Some(docs) = one.docs {
        item["documentation"] = markdown(docs);
    }
    item
}

fn symbol(entry: &Entry) -> Value {
    json!({
        "name": entry.name,
        "detail": entry.detail,
        "kind": numbers(entry.kind).1,
        "range": entry.range,
        "selectionRange": entry.selection,
        "children": Value::from_iter(entry.children.iter().map(symbol)),
    })
}
