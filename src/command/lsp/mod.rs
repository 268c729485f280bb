//! The language server: the Language Server Protocol, over standard input and output.

mod addresses;
mod answers;

use std::collections::BTreeMap;
use std::time::Duration;

use enfilade_editor::{Desk, Range};
use enfilade_grammar::Diagnostic;
use enfilade_tasks::work::Problem;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::disk::Disk;
use addresses::Addresses;

/// Files are checked again once the editor has been quiet for this long.
const PAUSE: Duration = Duration::from_millis(100);

struct Server {
    desk: Desk<'static>,
    addresses: Addresses,
    /// The version of each open file, by the editor's address for it.
    open: BTreeMap<String, Value>,
    stage: Stage,
    is_stale: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

pub fn serve() -> Result<(), Problem> {
    let (connection, threads) = Connection::stdio();
    let mut server = Server {
        desk: Desk::over(&Disk),
        addresses: Addresses::new(),
        open: BTreeMap::new(),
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
                server.news().into_iter().for_each(send);
                send(server.respond(request).into());
            }
            Ok(Message::Notification(told)) if told.method == "exit" => break,
            Ok(Message::Notification(told)) => server.heed(&told).into_iter().for_each(send),
            Ok(Message::Response(_)) => {}
            Err(true) => server.news().into_iter().for_each(send),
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
        let answer = match (self.stage, method.as_str()) {
            (Stage::New, "initialize") => {
                self.stage = Stage::Serving;
                Ok(answers::abilities())
            }
            (Stage::New, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` comes first")),
            (Stage::ShutDown, _) => Err((ErrorCode::InvalidRequest, "I have shut down")),
            (Stage::Serving, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Serving, method) => self.answer(method, &params),
        };
        match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message.to_owned()),
        }
    }

    /// Any change may bear on any open file, through a variant or a module.
    fn heed(&mut self, Notification { method, params }: &Notification) -> Option<Message> {
        self.is_stale |= method.contains("/did");
        let document = &params["textDocument"];
        let address = document["uri"].as_str()?;
        let file = self.addresses.file(address);
        match method.as_str() {
            "textDocument/didOpen" => self.desk.put(&file, document["text"].as_str()?),
            "textDocument/didChange" => {
                for change in params["contentChanges"].as_array()? {
                    self.change(&file, change);
                }
            }
            "textDocument/didClose" => {
                self.desk.close(&file);
                self.open.remove(address);
                return Some(published(json!({ "uri": address, "diagnostics": [] })));
            }
            _ => return None,
        }
        self.open.insert(address.to_owned(), document["version"].clone());
        None
    }

    /// The whole text is asked for, but some editors send only the part that changed.
    fn change(&mut self, file: &str, change: &Value) -> Option<()> {
        let mut text = change["text"].as_str()?.to_owned();
        if let Ok(Range { start, end }) = serde_json::from_value(change["range"].clone()) {
            let old = self.desk.text(file)?;
            let (start, end) = (start.offset_in(&old), end.max(start).offset_in(&old));
            text = [&old[..start], &text, &old[end..]].concat();
        }
        self.desk.put(file, &text);
        Some(())
    }

    fn news(&mut self) -> Vec<Message> {
        let is_wanted = std::mem::take(&mut self.is_stale) && self.stage == Stage::Serving;
        let each = self.open.iter().filter(|_| is_wanted).map(|(address, version)| {
            let findings = self.desk.findings(&self.addresses.file(address));
            let diagnostics: Vec<Value> = findings.iter().map(|it| self.diagnostic(it)).collect();
            published(json!({ "uri": address, "version": version, "diagnostics": diagnostics }))
        });
        each.collect()
    }
}

fn published(params: Value) -> Message {
    Notification::new("textDocument/publishDiagnostics".to_owned(), params).into()
}
