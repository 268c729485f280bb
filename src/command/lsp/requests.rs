//! What the server can do, and its answer to each request.

use std::collections::HashMap;
use std::path::Path;

use enfilade_editor::{FileDiagnostic, Location, Position, Range};
use lsp_server::ErrorCode;
use lsp_types::{self as lsp, LspRequestMethod as Method, Uri};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::uris::Uris;
use super::{Server, convert, tips};

/// Why a request is not answered: the protocol's code, and a message.
pub type Refusal = (ErrorCode, String);

pub fn initialize() -> Result<Value, Refusal> {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions {
        trigger_characters: Some([".", "(", "@"].map(String::from).into()),
        ..Default::default()
    };
    let code_actions = lsp::CodeActionOptions {
        code_action_kinds: Some(vec![lsp::CodeActionKind::QuickFix]),
        ..Default::default()
    };
    let capabilities = lsp::ServerCapabilities {
        position_encoding: Some(lsp::PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        completion_provider: Some(completion),
        document_symbol_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        code_action_provider: Some(code_actions.into()),
        ..Default::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    let server_info = Some(lsp::ServerInfo { name: "enfilade".to_owned(), version });
    result(lsp::InitializeResult { capabilities, server_info })
}

/// Reads one of a request's parameters. Only those that are needed are read, so that a request is
/// not refused for the lack of one that would make no difference.
fn parameter<T: DeserializeOwned>(params: &Value, name: &str) -> Result<T, Refusal> {
    T::deserialize(&params[name])
        .map_err(|error| (ErrorCode::InvalidParams, format!("I cannot read `{name}`: {error}")))
}

fn result(answer: impl Serialize) -> Result<Value, Refusal> {
    serde_json::to_value(answer).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

impl Server {
    pub(super) fn answer(&self, method: Method, params: &Value) -> Result<Value, Refusal> {
        let uri =
            || parameter(params, "textDocument").map(|it: lsp::TextDocumentIdentifier| it.uri);
        let file = || uri().map(|uri| self.uris.file(&uri));
        let at = || parameter(params, "position").map(convert::from_position);
        let workspace = &self.workspace;
        match method {
            Method::TextDocumentHover => {
                result(workspace.hover(&file()?, at()?).map(convert::hover))
            }
            Method::TextDocumentDefinition => {
                result(workspace.definition(&file()?, at()?).and_then(|it| self.location(&it)))
            }
            Method::TextDocumentReferences => {
                let context = parameter::<lsp::ReferenceContext>(params, "context");
                let with_declaration = context.is_ok_and(|it| it.include_declaration);
                let found = workspace.references(&file()?, at()?, with_declaration);
                result(Vec::from_iter(found.iter().filter_map(|it| self.location(it))))
            }
            Method::TextDocumentCompletion => {
                let ranked = workspace.completions(&file()?, at()?).into_iter().enumerate();
                result(Vec::from_iter(ranked.map(|(rank, it)| convert::completion_item(rank, it))))
            }
            Method::TextDocumentDocumentSymbol => {
                let symbols = workspace.document_symbols(&file()?).into_iter();
                result(Vec::from_iter(symbols.map(convert::document_symbol)))
            }
            Method::TextDocumentFormatting => result(Vec::from_iter(
                workspace.formatting(&file()?).iter().map(convert::text_edit),
            )),
            Method::TextDocumentCodeAction => {
                result(self.quick_fixes(&uri()?, parameter(params, "range")?))
            }
            _ => Err((ErrorCode::MethodNotFound, "I do not do that".to_owned())),
        }
    }

    fn location(&self, Location { file, range }: &Location) -> Option<lsp::Location> {
        // An editor knows an open file only by its own spelling of the URI.
        let open = self.open.keys().find(|uri| self.uris.file(uri) == *file).cloned();
        let uri = open.or_else(|| match self.workspace.built_in(file) {
            Some(text) => self.uris.of_copy(file, text),
            None => Uris::of_path(Path::new(file)),
        });
        Some(lsp::Location { uri: uri?, range: convert::range(*range) })
    }

    pub(super) fn diagnostic(&self, found: &FileDiagnostic) -> lsp::Diagnostic {
        let related = found.related.iter().filter_map(|(location, message)| {
            let location = self.location(location)?;
            Some(lsp::DiagnosticRelatedInformation { location, message: message.clone() })
        });
        let severity = match found.is_error {
            true => lsp::DiagnosticSeverity::Error,
            false => lsp::DiagnosticSeverity::Warning,
        };
        lsp::Diagnostic {
            range: convert::range(found.range),
            severity: Some(severity),
            code: Some(lsp::Code::String(found.code.to_owned())),
            code_description: None,
            source: Some("enfilade".to_owned()),
            message: lsp::Message::String(found.message.clone()),
            tags: None,
            related_information: Some(related.collect()),
            data: None,
        }
    }

    /// The fixes for whatever is wrong on the lines of `range`.
    fn quick_fixes(&self, uri: &Uri, range: lsp::Range) -> Vec<lsp::CodeAction> {
        let lines = Range {
            start: Position { character: 0, ..convert::from_position(range.start) },
            end: Position { character: usize::MAX, ..convert::from_position(range.end) },
        };
        let diagnostics = self.workspace.diagnostics(&self.uris.file(uri), tips::word);
        let here = diagnostics.iter().filter(|found| found.range.meets(lines));
        let fixes = here.flat_map(|found| found.fixes.iter().map(move |fix| (found, fix)));
        let actions = fixes.map(|(found, fix)| {
            let edits = fix.edits.iter().map(convert::text_edit).collect();
            let changes = Some(HashMap::from([(uri.clone(), edits)]));
            lsp::CodeAction {
                title: fix.title.clone(),
                kind: Some(lsp::CodeActionKind::QuickFix),
                diagnostics: Some(vec![self.diagnostic(found)]),
                is_preferred: Some(true),
                edit: Some(lsp::WorkspaceEdit { changes, ..Default::default() }),
                ..Default::default()
            }
        });
        actions.collect()
    }
}
