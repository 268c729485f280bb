//! `repl`, with its lines from a script.

use crate::support::{Folder, assert_snapshot, text_of};

#[test]
fn declarations_are_kept_changed_forgotten_and_saved() {
    let folder = Folder::with_examples();
    let script = "setting need = 3
        /// Whether it hits.
        rule hit() -> Bool {
          d6 >= need
        }
        :fractions
        hit()
        setting need = 6
        setting need = oops
        hit()
        replace setting hits_per_piece = 7
        replace setting hits_per_piece = 5
        pieces_left(11) + d1
        :forget hits_per_piece
        pieces_left(11) + d1
        example \"Sixes\" { expect chance(hit()) == 1/6 }
        example \"Wrong\" { expect need == 1 }
        :save mine";
    let ran = folder.converse("repl -r musketry", script);
    let last_words = ran
        .out
        .lines()
        .filter_map(|line| Some((line.split_whitespace().next()?, line.rsplit(' ').next()?)));
    let rows: Vec<_> = last_words.filter(|(value, _)| ["true", "4", "2"].contains(value)).collect();
    assert_eq!(rows, [("true", "2/3"), ("true", "1/6"), ("4", "1"), ("2", "1")], "{ran:?}");
    assert_eq!((ran.status, ran.err.matches("error[").count()), (Some(1), 2), "{}", ran.err);
    assert_eq!(
        text_of(&folder.path("mine.rules")),
        "variant mine of musketry\n\nsetting need = 6\n\n/// Whether it hits.\nrule hit() -> Bool {\n  \
         d6 >= need\n}\n\nexample \"Sixes\" { expect chance(hit()) == 1/6 }\n"
    );
    assert_eq!(folder.shell("test mine").status, Some(0));
}

#[test]
fn a_change_that_is_typed_again_takes_the_place_of_the_first() {
    let folder = Folder::empty();
    folder.write(
        "game.rules",
        "ruleset game
        modifiers m() -> Int { base: 100 }
        table t(k: 1..2) -> Int {\n| k | result |\n| 1 | 10 |\n| 2 | 20 |\n}",
    );
    let row = |row: &str| format!("amend table t {{\n| k | result |\n{row}\n}}");
    let script = [
        "amend modifiers m { add rain: 1 }",
        "amend modifiers m { add fog: 2, add snow: 4 }",
        "amend modifiers m { add rain: 3 }",
        "amend modifiers m { add fog: 9 }",
        &row("| 1 | 1000 |"),
        &row("| 2 | 2000 |"),
        &row("| 1 | 5000 |"),
        "m() + t(1) + t(2) + d1",
    ];
    let ran = folder.converse("repl -r game", script.join("\n"));
    assert!(ran.out.contains(" 7110 "), "{}", ran.said());
    assert_eq!(ran.err.matches("error[").count(), 1, "{}", ran.err);
    assert!(ran.err.contains("`:forget m`"), "{}", ran.err);
}

#[test]
fn each_roll_takes_the_next_seed() {
    let folder = Folder::empty();
    let apart = [7, 8].map(|seed| folder.shell(&format!("roll 9d6 --seed {seed}")).out);
    assert_eq!(
        folder.converse("repl --seed 7", ":roll\n9d6\n\n9d6\n:quit\nd6").out,
        apart.concat()
    );
}

#[test]
fn a_file_that_changes_is_read_again() {
    // Saving under the name that the rules look for first is a change that a script can make.
    let script =
        "replace setting men_per_piece = 1 men\n:save ccc\n:forget men_per_piece\nmen_per_piece";
    let ran = Folder::empty().converse("repl -r ccc", script);
    assert!(ran.err.contains("Reloaded `ccc.rules`") && ran.out.contains("Mean 1 men"), "{ran:?}");
}

#[test]
fn slips_are_explained() {
    let script =
        ":odd d6\n:save\nlet x = d6\n:forget x\n:rules nowhere\nd6 + (1]\nrule f() -> Int {";
    assert_snapshot("tests/diagnostics", "prompt", &Folder::empty().converse("repl", script).err);
}
