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

const GAME: &str = "ruleset game
sides blue, red
enum Terrain { woods }
enum Arm { foot, horse }
unit Regiment {}
setting need = 2
modifiers m() -> Int { base: 100 }
table t(arm: Arm) -> Int {\n| Arm | result |\n| foot | 1 |\n| horse | 2 |\n}";

/// The last entry must have this mean, with no error on the way. Gives the remarks.
#[track_caller]
fn gives(flags: &str, entries: &[&str], mean: i32) -> String {
    let folder = Folder::empty();
    let field = "scenario field of game\nmap table 48in by 24in {}\nside blue { Regiment }";
    folder.write("game.rules", GAME).write("field.rules", field);
    let ran = folder.converse(&format!("repl -r field {flags}"), entries.join("\n"));
    assert!(ran.status == Some(0) && ran.out.contains(&format!("Mean {mean}.")), "{}", ran.said());
    ran.err
}

#[test]
fn a_later_declaration_keeps_every_earlier_one_that_it_can() {
    let row = |row: &str| format!("amend table t {{\n| Arm | result |\n{row}\n}}");
    let wood =
        |x: u32| format!("amend map {{ add woods area ({x}in, 9in), (45in, 9in), (45in, 20in) }}");
    let unit = "amend side blue { add Regiment }";
    let quiet = [
        gives("", &[&row("| foot | 10 |"), &row("| horse | 20 |"), "t(foot) + t(horse)"], 30),
        gives("", &[&wood(1), &wood(40), "terrain_at((20in, 10in)).size"], 1),
        gives("", &[unit, unit, "units(Regiment).size"], 3),
        gives("", &["scale 1in = 50yd", "scale 1 hex = 4in", "(1 hex as Distance) / 1yd"], 200),
        gives(
            "",
            &[
                "amend modifiers m within 0..9 { add a: 1 }",
                "amend modifiers m { add b: 1 }",
                "m()",
            ],
            9,
        ),
        gives("", &["setting a = 4", "example \"a\" { expect a == 4 }", "a"], 4)
            .replace("It holds.\n", ""),
    ];
    assert_eq!(quiet.concat(), "");
    let own = |base: u32| format!("modifiers own() -> Int {{ base: {base} }}");
    let said = gives("", &[&own(10), "amend modifiers own { add rain: 1 }", &own(20), "own()"], 21);
    assert!(said.contains("amendments to `own` still apply"), "{said}");
}

#[test]
fn whatever_is_displaced_is_named() {
    let yards = "(1in as Distance) / 1yd";
    let scripts: [(&[&str], i32); 6] = [
        (&["scale 1in = 50yd", "scale 1in = 20yd", yards], 20),
        (&["scale 1in = 50yd", "replace scale 1in = 20yd", yards], 20),
        (
            &["amend modifiers m { add rain: 1 }", "amend modifiers m { replace rain: 2 }", "m()"],
            102,
        ),
        (&["amend modifiers m { add rain: 1 }", "replace modifiers m() -> Int { b: 7 }", "m()"], 7),
        (
            &["replace setting need = original * 2", "replace setting need = original * 3", "need"],
            6,
        ),
        (&["setting a = 1", "replace setting a = 2", "setting a = 3", "a"], 3),
    ];
    for (entries, mean) in scripts {
        let said = gives("", entries, mean);
        assert!(said.contains(&format!("takes the place of `{}`", entries[0])), "{said}");
    }
}

#[test]
fn a_change_that_would_lose_part_of_an_earlier_one_is_refused() {
    let folder = Folder::empty();
    folder.write("game.rules", GAME);
    let row = |rows: &str| format!("amend table t {{\n| Arm | result |\n{rows}\n}}");
    for (first, second, asked) in [
        ("replace setting need = 9", "replace setting need = original * 2", "need"),
        ("amend modifiers m within 0..9 { add a: 1 }", "amend modifiers m { add a: 2 }", "m()"),
        (&row("| foot | 5 |\n| horse | 9 |"), &row("| foot | 6 |"), "t(horse)"),
    ] {
        let ran = folder.converse("repl -r game", [first, second, asked].join("\n"));
        assert!(ran.err.contains("`:forget ") && ran.out.contains("Mean 9."), "{}", ran.said());
    }
}

#[test]
fn a_setting_that_is_typed_overrules_the_command_line_until_it_is_forgotten() {
    gives("--set need=5", &["replace setting need = 3", "need"], 3);
    gives("--set need=5", &["replace setting need = 3", ":forget need", "need"], 5);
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

/// Before the halving, the bonus gives (2 + 4) / 2. After it, it would give 2 / 2 + 4.
#[test]
fn a_member_that_is_typed_again_does_not_move() {
    let folder = Folder::empty();
    folder.write("game.rules", "ruleset game\nmodifiers fire() -> Number { base: +2 }");
    let amend = |line: &str| format!("amend modifiers fire {{ {line} }}\n");
    let [elite, half] = ["add elite: +4", "add half: times 1/2"].map(amend);
    for typed in [elite + &half, half.clone() + &amend("add elite: +4 before half")] {
        let ran = folder.converse("repl -r game", typed + &amend("replace elite: +4") + "fire()\n");
        assert!(ran.out.contains("Mean 3."), "{}", ran.said());
    }
}
