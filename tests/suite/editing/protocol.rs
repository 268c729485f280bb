//! Editors that do the unusual, and text of every kind.

use std::path::Path;

use enfilade_compiler::{Bytes, Sources};
use enfilade_editor::{NEIGHBOURS, Position, Workspace};
use enfilade_values::dice::Generator;
use serde_json::json;

use super::{Editor, GAME, text};

#[test]
fn a_wrong_request_is_refused_and_the_server_goes_on() {
    let said = [
        json!({ "id": 1, "method": "textDocument/hover" }),
        json!({ "id": 2, "method": "initialize", "params": {} }),
        json!({ "id": "three", "method": "textDocument/rename", "params": {} }),
        json!({ "id": 4, "method": "textDocument/hover", "params": { "position": -1 } }),
        json!({ "method": "textDocument/didChange", "params": { "textDocument": { "uri": "" } } }),
        json!({ "id": 5, "method": "shutdown" }),
        json!({ "method": "exit" }),
    ];
    let (status, heard) = Editor::new().converse(said.iter());
    let codes: Vec<_> = heard.iter().map(|it| it["error"]["code"].as_i64()).collect();
    assert_eq!(codes, [Some(-32002), None, Some(-32601), Some(-32602), None]);
    assert_eq!(status, Some(0));
    assert_eq!(Editor::new().converse(said[..2].iter()).0, Some(1));
}

#[test]
fn a_change_may_be_to_part_of_the_text() {
    let mut editor = Editor::with_variant("setting s = \"🥁\" + oops");
    let range =
        json!({ "start": { "line": 1, "character": 16 }, "end": { "line": 9, "character": 0 } });
    let document = json!({ "uri": editor.address("house.rules"), "version": 2 });
    let changes = json!([{ "range": range, "text": "" }]);
    editor.tell("didChange", json!({ "textDocument": document, "contentChanges": changes }));
    assert!(editor.diagnostics("house.rules").is_empty());
}

#[test]
fn a_file_that_was_never_saved_is_served() {
    let mut editor = Editor::new();
    let hover = editor.open_at("untitled:Untitled-1", "variant v of ccc\nrule f() -> Int { d‸6 }");
    assert!(text(&hover.ask("hover")["contents"]["value"]).contains("Mean 3.5"));
}

#[test]
fn parameters_of_the_wrong_shape_are_refused_or_dropped() {
    let mut editor = Editor::with_variant("setting s = hits_per_piece");
    let document = json!({ "uri": editor.address("house.rules") });
    for params in [json!(7), json!([]), json!({ "textDocument": 7 })] {
        editor.tell("didOpen", params.clone()).tell("didChange", params.clone());
        editor.tell("didClose", params);
    }
    assert!(editor.diagnostics("house.rules").is_empty());
    for line in [json!(-1), json!(0.5), json!(1e30), json!("1"), json!(null)] {
        let position = json!({ "line": line, "character": 0 });
        editor.at = json!({ "textDocument": document, "position": position });
        assert_eq!(editor.hear("hover").pop().unwrap()["error"]["code"], -32602, "{line}");
    }
}

#[test]
fn a_folder_may_have_any_name() {
    let mut editor = Editor::new();
    std::fs::create_dir(editor.folder.path("Günther #1 100%")).unwrap();
    editor.folder.write("Günther #1 100%/game.rules", GAME);
    let folder = editor.address("G%C3%BCnther%20%231%20100%25");
    let house = "variant house of game\nsetting s = hits_per‸_piece";
    editor.open_at(&format!("{folder}/house.rules"), house);
    assert_eq!(editor.ask("definition")["uri"], format!("{folder}/game.rules"));
}

#[test]
fn only_so_many_files_are_searched_for_a_modules_game() {
    let mut editor = Editor::new();
    editor.folder.write("game.rules", format!("{GAME}use fire"));
    editor.open("fire.rules", "module fire\nsetting s = hits_per_piece");
    // With the module, these all come before the game.
    (2..NEIGHBOURS).for_each(|n| _ = editor.folder.write(&format!("a{n}.rules"), ""));
    assert_eq!(editor.diagnostics("fire.rules").len(), 0);
    editor.folder.write("a0.rules", "");
    assert_eq!(editor.diagnostics("fire.rules").len(), 1);
}

struct Nothing;

impl Sources for Nothing {
    fn read(&self, _: &Path) -> Result<Option<Bytes>, String> {
        Ok(None)
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        &[]
    }
}

#[test]
fn every_answer_about_damaged_text_points_inside_it() {
    const SLIPS: [&str; 14] =
        ["", "(", "{", "}", "\"", "“", "🥁", "|", ".", "\n", "\namend ", "½", "//", "\u{feff}"];
    let rounds = std::env::var("PROPTEST_CASES").map_or(150, |it| it.parse().unwrap());
    for round in 0..rounds {
        let mut dice = Generator::new(7, round);
        let mut below = |count: usize| dice.below(count);
        let mut source: Vec<char> = GAME.chars().collect();
        let start = below(source.len());
        let end = source.len().min(start + [0, 3, 2_000][below(3)]);
        source.splice(start..end, SLIPS[below(SLIPS.len())].chars());
        let line = source[..start].iter().filter(|&&c| c == '\n').count();
        let (source, at) = (String::from_iter(source), Position { line, character: below(50) });
        let mut workspace = Workspace::over(&Nothing);
        workspace.put("game.rules", &source);

        let diagnostics = workspace.diagnostics("game.rules", |_| None);
        let edits = diagnostics.iter().flat_map(|it| &it.fixes).flat_map(|fix| &fix.edits);
        let mut places = workspace.references("game.rules", at, true);
        places.extend(workspace.definition("game.rules", at));
        let ranges = (diagnostics.iter().map(|it| it.range))
            .chain(edits.map(|edit| edit.range))
            .chain(workspace.hover("game.rules", at).map(|it| it.range))
            .chain(workspace.document_symbols("game.rules").into_iter().map(|it| it.range))
            .chain(places.iter().filter(|it| it.file == "game.rules").map(|it| it.range));
        for range in ranges {
            let line = source.split('\n').nth(range.end.line).unwrap();
            assert!(range.start <= range.end, "{range:?} in {source}");
            assert!(range.end.character <= line.encode_utf16().count(), "{range:?} in {source}");
        }
        assert!(workspace.completions("game.rules", at).iter().all(|it| !it.label.is_empty()));
    }
}
