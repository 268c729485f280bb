//! Diagnostics, quick fixes and formatting.

use serde_json::{Value, json};

use super::{Editor, GAME, each, place, span, text};

fn summary(found: &[Value]) -> Vec<String> {
    found.iter().map(|it| format!("{} {}", text(&it["code"]), span(&it["range"]))).collect()
}

/// For texts in which a character is one code unit.
fn edited(source: &str, edits: &Value) -> String {
    let mut source: Vec<char> = source.replace('‸', "").chars().collect();
    for edit in edits.as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|end| {
            let number = |name: &str| edit["range"][end][name].as_u64().unwrap() as usize;
            let lines = source.split_inclusive(|&c| c == '\n').take(number("line"));
            lines.map(<[char]>::len).sum::<usize>() + number("character")
        });
        source.splice(start..end, text(&edit["newText"]).chars());
    }
    source.into_iter().collect()
}

fn fixed(source: &str) -> String {
    let mut editor = Editor::new();
    let actions = editor.open("house.rules", source).ask("codeAction");
    edited(source, &actions[0]["edit"]["changes"][editor.address("house.rules")])
}

#[test]
fn places_are_right_after_wide_characters_and_any_line_ending() {
    // The drum is two code units, and each of the others one.
    let editor = Editor::with_variant("\r\nrule f() -> Int { log \"é🥁—\"; vo‸ley(1) }\r\n");
    assert_eq!(summary(&editor.diagnostics("house.rules")), ["unknown-name 2:30-35"]);
    let found =
        Editor::with_variant("rule f(é: Int) -> Int { log \"🥁🥁\"; 2 × ‸é }").ask("references");
    assert_eq!(each(&found, place), ["house.rules 1:7-8", "house.rules 1:40-41"]);
}

#[test]
fn one_mistake_hides_no_other() {
    let editor = Editor::with_variant("rule f( {\nrule g() -> Int { 9in }");
    let codes = each(&json!(editor.diagnostics("house.rules")), |it| text(&it["code"]));
    assert_eq!(codes, ["syntax", "wrong-type"]);
}

#[test]
fn a_change_to_the_base_is_felt_in_the_variant_before_it_is_saved() {
    let mut editor = Editor::with_variant("replace setting hits_per_piece = 10");
    assert!(editor.diagnostics("house.rules").is_empty());
    editor.open("game.rules", &GAME.replace("hits_per_piece", "hits_per_stand"));
    assert_eq!(summary(&editor.diagnostics("house.rules")), ["nothing-to-change 1:16-30"]);

    editor.open("game.rules", &GAME.replace("| 5 ", "| 5in "));
    let found = editor.diagnostics("house.rules");
    assert_eq!(summary(&found), ["wrong-type 0:17-21"]);
    assert!(text(&found[0]["message"]).starts_with("In `game.rules`, line 20: "));
    assert_eq!(place(&found[0]["relatedInformation"][0]["location"]), "game.rules 19:13-16");

    let closed = json!({ "textDocument": { "uri": editor.address("game.rules") } });
    editor.tell("didClose", closed);
    assert!(editor.diagnostics("house.rules").is_empty());
    assert!(editor.diagnostics("game.rules").is_empty());
}

#[test]
fn a_module_is_checked_as_part_of_its_game() {
    let mut editor = Editor::new();
    editor.folder.write("game.rules", format!("{GAME}use \"my parts/fire.rules\""));
    editor.open("my parts/fire.rules", "module fire\nsetting s = hits_per_piece + typo");
    assert_eq!(summary(&editor.diagnostics("my parts/fire.rules")), ["unknown-name 1:29-33"]);
}

#[test]
fn a_guess_at_a_name_can_be_taken() {
    for (wrong, right) in [
        ("setting s = hits_per_pe‸ice", "setting s = hits_per_piece"),
        ("setting s: Length = 9 in‸ches", "setting s: Length = 9 in"),
        (
            "amend modifiers deductions { remove fe‸nse }",
            "amend modifiers deductions { remove fence }",
        ),
    ] {
        let variant = |line| format!("variant house of game\n{line}");
        assert_eq!(fixed(&variant(wrong)), variant(right));
    }
    assert_eq!(fixed("variant house of \"ga‸ne.rules\""), "variant house of \"game.rules\"");
}

#[test]
fn missing_rows_are_added_with_their_results_left_empty() {
    let own = "variant house of game
table ‸save(cover: Cover) -> Int {
  | cover | result |
  | fence | 5      |
}
";
    let rows = "5      |\n  | open  |        |\n  | wall  |        |";
    assert_eq!(fixed(own), own.replace('‸', "").replace("5      |", rows));
    let noted = |text: &str| text.replace("5      |", "5      |  // page 12");
    assert_eq!(fixed(&noted(own)), noted(&fixed(own)));

    let added = "variant house of game\namend enum Weapon { add ‸carbine }\n";
    let amendment = "\namend table stick {\n  | weapon  | result |\n  | carbine |        |\n}\n";
    assert_eq!(fixed(added), added.replace('‸', "") + amendment);

    let grid = "variant house of game
table ‸save(weapon: Weapon, cover: Cover) -> Int {
  | weapon \\ cover | open | fence |
  | rifle, musket  | 1    | 2     |
}";
    let wider = grid.replace("fence |", "fence | wall |").replace("2     |", "2     |      |");
    assert_eq!(fixed(grid), wider.replace('‸', ""));
}

#[test]
fn a_file_is_formatted_unless_it_cannot_be_read() {
    let source = "ruleset  r\nsetting s=2×3";
    let edits = Editor::new().open("r.rules", source).ask("formatting");
    assert_eq!(edited(source, &edits), "ruleset r\nsetting s = 2 * 3\n");
    assert_eq!(Editor::new().open("r.rules", "ruleset  r\nrule (").ask("formatting"), json!([]));
}
