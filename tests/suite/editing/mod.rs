//! The language server, spoken to as an editor would. `‸` marks the cursor in a text.

mod completing;
mod mending;
mod protocol;
mod reading;

use std::io::Cursor;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::Folder;

const GAME: &str = r#"/// A small game.
ruleset game "Game"

sides blue, grey
enum Weapon { rifle, musket }
enum Cover { open, fence "F", wall }
record Loss { hits: Int, fled: Bool = false }

/// Hits that remove a piece.
setting hits_per_piece = 12

unit Regiment {
  weapon: Weapon
  var pieces: Int
}

@source("Page 4")
table stick(weapon: Weapon) -> Int {
  | weapon | result |
  | rifle  | 5      |
  | musket | 3      |
}

modifiers deductions(cover: Cover) -> Int {
  fence: -1 if cover is fence
  wall: -2 if cover is wall
}

/// One round of **fire**.
rule volley(pieces: Int, weapon: Weapon, cover: Cover = open) -> Int {
  let need = stick(weapon) + deductions(cover)
  count(pieces d10, up to need)
}
"#;

/// What is said to the server is gathered, and then said all at once.
struct Editor {
    folder: Folder,
    said: Vec<Value>,
    /// The file that was last opened, and the cursor in it.
    at: Value,
}

impl Editor {
    /// With `game.rules` on the disk.
    fn new() -> Self {
        let folder = Folder::empty();
        folder.write("game.rules", GAME);
        let start = json!({ "id": 0, "method": "initialize", "params": { "capabilities": {} } });
        Self { folder, said: vec![start], at: Value::Null }
    }

    fn address(&self, name: &str) -> String {
        let path = self.folder.path(name).to_string_lossy().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn tell(&mut self, method: &str, params: Value) -> &mut Self {
        self.said.push(json!({ "method": format!("textDocument/{method}"), "params": params }));
        self
    }

    fn open(&mut self, name: &str, text: &str) -> &mut Self {
        self.open_at(&self.address(name), text)
    }

    fn open_at(&mut self, uri: &str, text: &str) -> &mut Self {
        let before = text.split('‸').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        self.at = json!({
            "textDocument": { "uri": uri },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "includeDeclaration": true },
        });
        let document = json!({ "uri": uri, "version": 1, "text": text.replace('‸', "") });
        self.tell("didOpen", json!({ "textDocument": document }))
    }

    /// A variant of the game, with `text` from its second line.
    fn with_variant(text: &str) -> Self {
        let mut editor = Self::new();
        editor.open("house.rules", &format!("variant house of game\n{text}"));
        editor
    }

    /// Everything that the server says, up to its answer to `method` at the cursor.
    fn hear(&self, method: &str) -> Vec<Value> {
        let last = [
            json!({ "id": 1, "method": format!("textDocument/{method}"), "params": self.at }),
            json!({ "id": 2, "method": "shutdown" }),
            json!({ "method": "exit" }),
        ];
        let (status, mut heard) = self.converse(self.said.iter().chain(&last));
        assert_eq!(status, Some(0), "{heard:?}");
        heard.pop();
        heard
    }

    fn converse<'a>(&self, said: impl Iterator<Item = &'a Value>) -> (Option<i32>, Vec<Value>) {
        let framed = said.map(|it| format!("Content-Length: {}\r\n\r\n{it}", it.to_string().len()));
        let mut command = self.folder.command();
        command.arg("lsp").env("XDG_CACHE_HOME", self.folder.path("cache"));
        let output = command.write_stdin(framed.collect::<String>()).output().unwrap();
        let mut stream = Cursor::new(output.stdout);
        let heard = std::iter::from_fn(|| Message::read(&mut stream).unwrap());
        (output.status.code(), heard.map(|message| json!(message)).collect())
    }

    fn ask(&self, method: &str) -> Value {
        self.hear(method).pop().unwrap()["result"].take()
    }

    /// The latest for that file.
    fn diagnostics(&self, name: &str) -> Vec<Value> {
        let mut heard = self.hear("documentSymbol");
        heard.retain(|message| message["params"]["uri"] == self.address(name));
        heard.last().unwrap()["params"]["diagnostics"].as_array().unwrap().clone()
    }
}

/// `line:first-last`, all from zero.
fn span(range: &Value) -> String {
    let (start, end) = (&range["start"], &range["end"]);
    format!("{}:{}-{}", start["line"], start["character"], end["character"])
}

/// The file's name, and the span.
fn place(location: &Value) -> String {
    let name = location["uri"].as_str().unwrap().rsplit('/').next().unwrap();
    format!("{name} {}", span(&location["range"]))
}

fn each(list: &Value, show: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array().unwrap().iter().map(show).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
