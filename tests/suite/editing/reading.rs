//! Hovers, definitions, references and the outline.

use super::{Editor, GAME, each, place, text};

fn hover(variant: &str) -> String {
    text(&Editor::with_variant(variant).ask("hover")["contents"]["value"])
}

#[test]
fn a_hover_gives_the_type_and_the_documentation() {
    for (variant, wanted) in [
        (
            "rule f(n: Int) -> Int { vol‸ley(n, rifle) }",
            "cover: Cover = open) -> Int\n```\n\n\nOne round of **fire**.",
        ),
        ("rule f() -> Int { sti‸ck(rifle) }", "Source: Page 4"),
        ("rule f() -> Int { hits_‸per_piece }", "setting hits_per_piece: Int = 12"),
        ("rule f() -> Length { let reach = 2 * 3in\n re‸ach }", "reach: Length"),
        ("rule f() -> Length { let re‸ach = 2 * 3in\n reach }", "reach: Length"),
        ("rule f(r: Regiment) -> Int { r.pie‸ces }", "var pieces: Int"),
        ("rule f() -> Int { stick(rif‸le) }", "Weapon.rifle"),
        ("rule f(p: Pool) -> Int { p.high‸est(2) }", "The `n` highest dice"),
        (
            "enum Terrain { @shape(\"area, strip\") marsh }\nsetting wet = mar‸sh",
            "Shape: area or strip",
        ),
        ("rule f() -> Length { 1‸2in }", "12in: Length"),
        (
            "amend modifiers dedu‸ctions { add rain: -1 }",
            "modifiers deductions(cover: Cover) -> Int",
        ),
        ("replace setting hits_per_‸piece = 10", "Hits that remove a piece."),
        // In a declaration that does not parse.
        ("rule f() -> Int { vol‸ley(1, }", "One round of"),
    ] {
        let said = hover(variant);
        assert!(said.contains(wanted), "{variant} gives {said}");
    }
}

#[test]
fn a_hover_gives_the_odds_of_dice() {
    // 6 ways in 36 make 7 on two dice, and one rifle hits on half of its faces.
    let said = hover("rule f(n: Int) -> Int { n + (2‸d6 + 1) }");
    assert!(said.contains("8  16.67%") && said.contains("Mean 8."), "{said}");
    assert!(hover("rule f() -> Int { vol‸ley(1, rifle) }").contains("Mean 0.5."));
    assert!(hover("rule f() -> Int { 2d‸6 }\nrule g( {").contains("Mean 7."));
    assert!(hover("rescale 1in = 2cm\nrule f() -> Length { d‸6 in }").contains("Mean 7cm."));
}

#[test]
fn a_hover_gives_no_odds_that_would_be_a_guess() {
    for variant in [
        "rule f(hits_per_piece: Int) -> Int { hits_per_piece d‸6 }",
        "var bonus = 1\nrule g() -> Int { d6 + bonus }\nrule f() -> Int { ‸g() }",
        "amend table stick { oops }\nrule f() -> Int { vol‸ley(1, rifle) }",
        "rule f() -> Int { pair_‸off(60d20, 60d20).wins }",
    ] {
        let said = hover(variant);
        assert!(!said.is_empty() && !said.contains('%'), "{variant} gives {said}");
    }
}

#[test]
fn a_name_leads_to_its_declaration() {
    for (variant, wanted) in [
        ("rule f() -> Int { vol‸ley(1, rifle) }", "game.rules 29:5-11"),
        ("rule f() -> Int { volley(1, rifle, cov‸er: wall) }", "game.rules 29:41-46"),
        // `wall` is also a line of the modifiers.
        ("rule f() -> Int { volley(1, rifle, wa‸ll) }", "game.rules 5:30-34"),
        ("amend modifiers deductions { remove wa‸ll }", "game.rules 25:2-6"),
        ("rule f(c: Cov‸er) {}", "game.rules 5:5-10"),
        ("rule f(c: Cover) -> Int { match c { op‸en => 1, any => 2 } }", "game.rules 5:13-17"),
        ("table t(n: Bool) -> Cover {\n| n | result |\n| any | ‸F |\n}", "game.rules 5:19-24"),
        ("rule f(l: Loss) -> Int { l.hi‸ts }", "game.rules 6:14-18"),
        ("rule f(r: Regiment) { r.pie‸ces -= 1 }", "game.rules 13:6-12"),
        ("rule f() -> Int { units(Regi‸ment).size }", "game.rules 11:5-13"),
        ("rule f(volley: Int) -> Int { vol‸ley }", "house.rules 1:7-13"),
        ("replace setting hits_per_‸piece = 1", "game.rules 9:8-22"),
        ("replace setting hits_per_piece = 1\nsetting s = hits_per‸_piece", "house.rules 1:16-30"),
    ] {
        assert_eq!(place(&Editor::with_variant(variant).ask("definition")), wanted, "{variant}");
    }
    let header = Editor::new().open("house.rules", "variant house of ga‸me").ask("definition");
    assert_eq!(place(&header), "game.rules 1:8-12");
}

#[test]
fn a_bundled_name_leads_to_a_copy_that_can_be_read_on() {
    let mut editor = Editor::new();
    let found =
        editor.open("h.rules", "variant h of ccc\nrule f() -> Int { vol‸ley(1, rifle, 3in) }");
    let found = found.ask("definition");
    let copy = format!("cache/enfilade/{}/bundled/ccc_fire.rules", env!("CARGO_PKG_VERSION"));
    assert_eq!(found["uri"], editor.address(&copy));
    let source = std::fs::read_to_string(editor.folder.path(&copy)).unwrap();
    let line = source.lines().nth(found["range"]["start"]["line"].as_u64().unwrap() as usize);
    assert!(line.unwrap().starts_with("rule volley"));

    editor.open(&copy, &source.replacen(": Terrain", ": Ter‸rain", 1));
    assert_eq!(editor.diagnostics(&copy), [] as [serde_json::Value; 0]);
    assert!(place(&editor.ask("definition")).starts_with("ccc_basics.rules"));
}

#[test]
fn references_reach_the_files_that_build_on_this_one() {
    let mut editor = Editor::new();
    editor.folder.write(
        "house.rules",
        "variant house of game\nreplace setting hits_per_piece = 6\nsetting s = hits_per_piece",
    );
    editor.folder.write(
        "other.rules",
        "ruleset other\nsetting hits_per_piece = 1\nsetting s = hits_per_piece",
    );
    let found = editor.open("game.rules", &GAME.replace("hits_per", "hits‸_per")).ask("references");
    assert_eq!(
        each(&found, place),
        ["game.rules 9:8-22", "house.rules 1:16-30", "house.rules 2:12-26"]
    );

    let found = editor.open("game.rules", &GAME.replace("let need", "let ne‸ed")).ask("references");
    assert_eq!(each(&found, place), ["game.rules 30:6-10", "game.rules 31:26-30"]);
}

#[test]
fn the_outline_has_each_declaration_with_its_members() {
    let outline =
        Editor::new().open("game.rules", &format!("{GAME}rule broken( {{")).ask("documentSymbol");
    let name = |entry: &serde_json::Value| text(&entry["name"]);
    assert_eq!(
        each(&outline, name).join(" "),
        "Side Weapon Cover Loss hits_per_piece Regiment stick deductions volley broken"
    );
    assert_eq!(each(&outline[7]["children"], name), ["fence", "wall"]);
}
