//! Completion, in text that is half typed.

use super::{Editor, each, text};

fn offered(variant: &str) -> Vec<String> {
    each(&Editor::with_variant(variant).ask("completion"), |item| text(&item["label"]))
}

#[test]
fn what_fits_comes_first() {
    for (variant, wanted) in [
        ("rule f() -> Int { stick(weapon: ‸", "rifle musket"),
        ("rule f() -> Int { volley(1, ‸\n}\nrule g() {}", "pieces: weapon: cover: rifle musket"),
        ("rule f() -> Int { volley(pieces: 1, c‸) }", "weapon: cover:"),
        ("rule f(c: Cover) {\n  if c is ‸\n}", "open fence wall c"),
        ("rule f(c: Cover) -> Int {\n  match c {\n    open => 1\n    ‸\n  }\n}", "open fence wall"),
        ("rule f(range: Length) {\n  let need = 3\n  ne‸\n}", "need range"),
        ("rule f() { units(Regiment).where(r => r.‸ }", "weapon pieces hex name"),
        ("rule f(l: Loss) -> Int { l.‸ }", "hits fled"),
        ("rule f() -> Cover { Cover.‸ }", "open fence wall"),
        ("amend table stick {\n  | weapon | result |\n  | ‸\n}", "rifle musket"),
        ("amend modifiers deductions { add rain: -1 if cover is ‸ }", "open fence wall"),
        ("side blue {\n  Regiment \"1st\" (‸\n}", "weapon: pieces:"),
    ] {
        let all = offered(variant).join(" ");
        assert!(all.starts_with(wanted), "{variant} gives {all}");
    }
}

#[test]
fn only_what_a_variant_can_change_is_offered() {
    for (variant, wanted) in [
        ("amend table ‸", "stick"),
        ("replace rule vo‸", "volley"),
        ("replace setting ‸\nrule f() {}", "hits_per_piece"),
        ("amend modifiers deductions {\n  ‸\n}", "add replace remove"),
        ("amend modifiers deductions {\n  remove ‸", "fence wall"),
        ("amend enum Weapon { add carbine after ‸ }", "rifle musket"),
        ("// about ‸", ""),
        ("rule f() { log \"a ‸", ""),
    ] {
        assert_eq!(offered(variant).join(" "), wanted, "{variant}");
    }
    let amendable = offered("amend ‸");
    assert!(amendable.contains(&"modifiers deductions".into()));
    assert!(!amendable.contains(&"rule volley".into()));
    let replacement = Editor::with_variant("replace rule ‸").ask("completion");
    assert_eq!(
        replacement[0]["insertText"],
        "volley(pieces: Int, weapon: Weapon, cover: Cover = open) -> Int"
    );
}

#[test]
fn names_are_offered_where_they_can_stand() {
    for (variant, wanted, unwanted) in [
        ("rule f(w: ‸", "Weapon", "volley"),
        ("rule f() -> Int { 4d6.‸ }", "highest", "stick"),
        ("rule f() -> Int { 1 + ‸ }", "volley", "amend"),
        ("rule f(w: Weapon) -> Int { w.‸ }", "stick", "deductions"),
        ("rule f() {}\n‸", "amend", "volley"),
        ("use ‸", "situations", "ccc"),
    ] {
        let all = offered(variant);
        assert!(
            all.contains(&wanted.into()) && !all.contains(&unwanted.into()),
            "{variant}: {all:?}"
        );
    }
    let bases = Editor::new().open("house.rules", "variant house of ‸").ask("completion");
    let bases = each(&bases, |item| text(&item["label"]));
    assert!(bases[0] == "game" && bases.contains(&"jr3".into()));
}
