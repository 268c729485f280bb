//! The language server: the Language Server Protocol, over standard input and output.

mod convert;
mod requests;
mod tips;
mod uris;

use std::time::Duration;

use enfilade_editor::Workspace;
use enfilade_grammar::Diagnostic;
use enfilade_tasks::work::Diagnostics;
use indexmap::IndexMap;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{self as lsp, LspNotificationMethod, LspRequestMethod, Uri};
use serde::Deserialize;
use serde_json::Value;

use crate::disk::Disk;
use uris::Uris;

/// Files are checked again once the editor has been quiet for this long.
const PAUSE: Duration = Duration::from_millis(100);

/// The state of the language server: the open files, and how far the conversation has come.
struct Server {
    workspace: Workspace<'static>,
    uris: Uris,
    /// The version of each open file, by the editor's URI for it.
    open: IndexMap<Uri, i32>,
    stage: Stage,
    /// Whether the diagnostics that were last published may be out of date.
    is_stale: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

pub fn serve() -> Result<(), Diagnostics> {
    let (connection, threads) = Connection::stdio();
    let mut server = Server {
        workspace: Workspace::over(&Disk),
        uris: Uris::new(),
        open: IndexMap::new(),
        stage: Stage::New,
        is_stale: false,
    };
    // If the editor has gone, the next attempt to listen will show it.
    let send = |message: Message| drop(connection.sender.send(message));
    loop {
        let heard = match server.is_stale {
            true => connection.receiver.recv_timeout(PAUSE).map_err(|error| error.is_timeout()),
            false => connection.receiver.recv().map_err(|_| false),
        };
        match heard {
            Ok(Message::Request(request)) => {
                server.fresh_diagnostics().into_iter().for_each(send);
                send(server.respond(request).into());
            }
            Ok(Message::Notification(Notification { method, params })) => {
                match method.as_str().into() {
                    LspNotificationMethod::Exit => break,
                    method => server.notice(method, params).into_iter().for_each(send),
                }
            }
            Ok(Message::Response(_)) => {}
            Err(true) => server.fresh_diagnostics().into_iter().for_each(send),
            Err(false) => break,
        }
    }
    drop(connection);
    let reason = match threads.join() {
        Ok(()) if server.stage == Stage::ShutDown => return Ok(()),
        Ok(()) => "The editor left without asking me to shut down".to_owned(),
        Err(error) => format!("I cannot understand the editor: {error}"),
    };
    let help = "`lsp` is for an editor to start. The manual's page on writing rules says how.";
    Err(Diagnostic::error("lost-editor", reason).help(help).into())
}

impl Server {
    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let refusal = |code, message: &str| Err((code, message.to_owned()));
        let answer = match (self.stage, method.as_str().into()) {
            (Stage::New, LspRequestMethod::Initialize) => {
                self.stage = Stage::Serving;
                requests::initialize()
            }
            (Stage::New, _) => refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Stage::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "I have shut down"),
            (Stage::Serving, LspRequestMethod::Shutdown) => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Serving, method) => self.answer(method, &params),
        };
        match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    /// Takes in a notification. One that cannot be read is dropped, since there is no way to refuse it.
    fn notice(&mut self, method: LspNotificationMethod, mut params: Value) -> Option<Message> {
        // Any change may bear on any open file, through a variant or a module.
        self.is_stale |= method.as_str().contains("/did");
        match method {
            LspNotificationMethod::TextDocumentDidOpen => {
                // Every file is taken for rules, so the editor need not name its language.
                let document = params.get_mut("textDocument")?.as_object_mut()?;
                document.insert("languageId".to_owned(), "enfilade".into());
                let opened = lsp::DidOpenTextDocumentParams::deserialize(params).ok()?;
                let lsp::TextDocumentItem { uri, version, text, .. } = opened.text_document;
                self.workspace.put(&self.uris.file(&uri), &text);
                self.open.insert(uri, version);
                None
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let changed = lsp::DidChangeTextDocumentParams::deserialize(params).ok()?;
                let uri = changed.text_document.text_document_identifier.uri;
                for change in changed.content_changes {
                    self.change(&self.uris.file(&uri), change);
                }
                self.open.insert(uri, changed.text_document.version);
                None
            }
            LspNotificationMethod::TextDocumentDidClose => {
                let closed = lsp::DidCloseTextDocumentParams::deserialize(params).ok()?;
                let uri = closed.text_document.uri;
                self.workspace.close(&self.uris.file(&uri));
                self.open.shift_remove(&uri);
                Some(publish(uri, None, Vec::new()))
            }
            _ => None,
        }
    }

    /// The whole text is asked for, but some editors send only the part that changed.
    fn change(&mut self, file: &str, change: lsp::TextDocumentContentChangeEvent) {
        use lsp::TextDocumentContentChangeEvent as Change;
        let text = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let Some(old) = self.workspace.text(file) else { return };
                let lsp::Range { start, end } = part.range;
                let offset = |at| convert::from_position(at).offset_in(&old);
                [&old[..offset(start)], &part.text, &old[offset(end.max(start))..]].concat()
            }
        };
        self.workspace.put(file, &text);
    }

    /// The diagnostics of every open file, unless nothing has changed since they were last given.
    fn fresh_diagnostics(&mut self) -> Vec<Message> {
        let is_wanted = std::mem::take(&mut self.is_stale) && self.stage == Stage::Serving;
        let each = self.open.iter().filter(|_| is_wanted).map(|(uri, &version)| {
            let found = self.workspace.diagnostics(&self.uris.file(uri), tips::word);
            publish(
                uri.clone(),
                Some(version),
                found.iter().map(|it| self.diagnostic(it)).collect(),
            )
        });
        each.collect()
    }
}

fn publish(uri: Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) -> Message {
    let method = LspNotificationMethod::TextDocumentPublishDiagnostics.into();
    Notification::new(method, lsp::PublishDiagnosticsParams { uri, version, diagnostics }).into()
}
