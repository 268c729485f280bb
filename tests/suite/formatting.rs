//! `fmt`. Each expected text was written by hand.

mod encodings;

use std::fs;

use crate::support::{Folder, project};

#[track_caller]
fn formats(before: &str, after: &str) {
    for text in [before, after] {
        let ran = Folder::empty().converse("fmt -", text);
        assert_eq!((ran.out.as_str(), ran.status), (after, Some(0)), "{}", ran.err);
    }
}

/// Each pair is a line of a rule.
#[track_caller]
fn formats_lines(pairs: &[(&str, &str)]) {
    let rule = |lines: String| format!("ruleset game\nrule it() {{\n{lines}}}\n");
    let before = pairs.iter().map(|(line, _)| format!("{line}\n")).collect();
    formats(&rule(before), &rule(pairs.iter().map(|(_, line)| format!("  {line}\n")).collect()));
}

#[test]
fn the_projects_own_rules_are_formatted() {
    let folders = ["rulesets", "scenarios", "starters", "stdlib/library"].map(project);
    let mut arguments = vec!["fmt", "--check"];
    arguments.extend(folders.iter().map(|folder| folder.to_str().unwrap()));
    let ran = Folder::empty().run(&arguments);
    assert_eq!((ran.said().as_str(), ran.status), ("", Some(0)));
}

#[test]
fn spaces_go_round_operators_and_nowhere_that_they_would_change_a_meaning() {
    formats_lines(&[
        ("let   x:Int?=f( a,b:- 1 )[ 2 ] .size", "let x: Int? = f(a, b: -1)[2].size"),
        ("x+=count(n d6,4+)*2d([1,2])", "x += count(n d6, 4+) * 2d([1, 2])"),
        ("x=1/2in+1 / 2in+y/2in+3/4", "x = 1/2in + 1 / 2in + y / 2in + 3/4"),
        ("x=[4+-1,4+ 1,4+(-1),4+1]", "x = [4+-1, 4+ 1, 4+(-1), 4 + 1]"),
        ("if x is  not 1 .. 3{a;b}else{ }", "if x is not 1..3 { a; b } else {}"),
        ("xs.map(( a,b )=>(a,9\",480 men,14:30))", "xs.map((a, b) => (a, 9\", 480 men, 14:30))"),
        ("log \"two  spaces, { x+1 }\"//why", "log \"two  spaces, { x+1 }\"  //why"),
    ]);
}

#[test]
fn a_word_processors_characters_become_plain() {
    formats_lines(&[
        ("x = count(2D6, 2–4) × 3 − D(1…2)", "x = count(2d6, 2..4) * 3 - d(1..2)"),
        ("x = [½in, 1½”, 2⅓in, 45°, d6°]", "x = [1/2in, 1.5\", 7/3in, 45deg, d6 deg]"),
        ("x = ½ + 6 / ½ + 6 / ⅓ + ⅓.abs", "x = 0.5 + 6 / 0.5 + 6 / (1/3) + (1/3).abs"),
        ("x = y\u{a0}is ¼..2in", "x = y is 0.25..2in"),
        ("log “½ – as typed” // ½ – too", "log \"½ – as typed\"  // ½ – too"),
    ]);
}

#[test]
fn a_fraction_keeps_its_value_wherever_it_stands() {
    let rules = "ruleset game
        table t(k: 1..3) -> Number {
          | k | result |
          | 1 | 3/1½ |
          | 2 | 1/⅓ |
          | 3 | ⅔ |
        }
        rule all() -> [Number] {
          let broken = 6 / // by a half
            ½
          [6 / -½, 6 / −⅓, broken, t(1), t(2), t(3), 1.5/3, (3in / -½) / 1in, 1in/½in]
        }";
    let folder = Folder::empty();
    let values = || folder.shell("roll -r game all() --format json").json()["value"].to_string();
    folder.write("game.rules", rules);
    let before = values();
    assert_eq!(before.replace('\"', ""), "[-12,-18,12,2,3,2/3,1/2,-6,2]");
    assert_eq!(folder.shell("fmt game.rules").status, Some(0));
    assert_eq!(values(), before);
}

#[test]
fn lines_are_indented_and_every_comment_stays() {
    formats(
        "\r\n\r\n/// Doc.\r\nruleset game\r\n\r\n\r\n@assumed( \"why\" )\r\n  rule a \"A\"(n:Int)->Int\r\n{\r\n\r
\t// First.\r\nlet m = xs\r\n.where(x => {\r\nx > 1 and\r\nx < 5 // Few.\r\n})\r\nif m and\r\nn {\r\n1\r\n// Last.\r\n\r\n}\r\nelse { 2 }\r\n}\r\n// End.",
        "/// Doc.
ruleset game

@assumed(\"why\")
rule a \"A\" (n: Int) -> Int {
  // First.
  let m = xs
    .where(x => {
      x > 1 and
        x < 5  // Few.
    })
  if m and
    n {
    1
    // Last.
  }
  else { 2 }
}
// End.
",
    );
}

#[test]
fn tables_are_lined_up_and_titles_keep_their_spelling() {
    formats(
        "ruleset game
enum Loss { a \"A+1\", b \"D2\", c \"3:2\" }
table t(n: Int) -> Loss { |n|result|
|--|--|
|1,2|A+1| // One.
@assumed(\"x\") | 3–4 |D2|
|5+|3:2|
|größer|D6+1|
|10-11|-| }",
        "ruleset game
enum Loss { a \"A+1\", b \"D2\", c \"3:2\" }
table t(n: Int) -> Loss {
  | n      | result |
  |--------|--------|
  | 1, 2   | A+1    |  // One.
  @assumed(\"x\")
  | 3..4   | D2     |
  | 5+     | 3:2    |
  | größer | d6 + 1 |
  | 10-11  | -      |
}
",
    );
    // The base may have a case with any of these for its title.
    let variant = "variant v of game\namend table t {\n  | n | ½ | D6 | A+1 |\n}\n";
    formats(variant, variant);
}

#[test]
fn rows_from_a_spreadsheet_become_a_table() {
    formats(
        "ruleset game\ntable t(a: Int, b: Int) -> Length {\n\t1\t2\n\t1\t\"9\"\"\"\t3in\t// Far.\nup to 0\t4in\t5in\n}\n\trule r() {\n\tx\t= 1\n}",
        "ruleset game
table t(a: Int, b: Int) -> Length {
  |         | 1   | 2   |
  | 1       | 9\"  | 3in |  // Far.
  | up to 0 | 4in | 5in |
}
rule r() {
  x = 1
}
",
    );
}

#[test]
fn a_file_with_a_mistake_is_left_alone_and_the_others_are_not() {
    let (folder, broken) = (Folder::empty(), "ruleset   a\nsetting x = (1 +\n");
    folder
        .write("club/a.rules", broken)
        .write("club/deep/b.rules", "ruleset   b")
        .write("club/c.txt", " x");
    let read = |name| fs::read_to_string(folder.path(name)).unwrap();
    let ran = folder.shell("fmt --check club");
    assert_eq!((ran.status, read("club/deep/b.rules").as_str()), (Some(1), "ruleset   b"));
    assert!(
        ran.out.contains("b.rules` is not formatted") && ran.err.contains("a.rules:2"),
        "{ran:?}"
    );
    assert_eq!(folder.shell("fmt club").status, Some(1));
    assert_eq!(
        ["club/a.rules", "club/deep/b.rules", "club/c.txt"].map(read),
        [broken, "ruleset b\n", " x"]
    );
    assert_eq!(folder.shell("fmt --check club/deep/b").status, Some(0));
    assert!(folder.shell("fmt club/c.txt").err.contains("not a `.rules` file"));
}
