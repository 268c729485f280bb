//! What the command does only for a person, tried in the terminal that `script` provides.

#![allow(clippy::disallowed_types, reason = "the test types into a running command")]

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::support::{Folder, text_of};

/// Waits for each cue to be shown, and then types its keys. Gives all that was shown.
fn at_a_terminal(folder: &Folder, line: &str, dialogue: &[(&str, &str)]) -> String {
    let mut child = Command::new("timeout")
        .args(["120", "script", "-qc", &format!("exec \"$ENFILADE\" {line}"), "/dev/null"])
        .envs([("ENFILADE", env!("CARGO_BIN_EXE_enfilade")), ("TERM", "xterm"), ("NO_COLOR", "1")])
        .envs(["HOME", "XDG_CACHE_HOME"].map(|name| (name, folder.path(""))))
        .current_dir(folder.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut keyboard, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (mut shown, mut byte) = (Vec::new(), [0]);
    for (cue, keys) in dialogue {
        let start = shown.len();
        while !shown[start..].ends_with(cue.as_bytes()) {
            let is_open = screen.read(&mut byte).unwrap() == 1;
            assert!(is_open, "no {cue:?} in {}", String::from_utf8_lossy(&shown));
            shown.extend(byte);
        }
        keyboard.write_all(keys.as_bytes()).unwrap();
    }
    screen.read_to_end(&mut shown).unwrap();
    child.wait().unwrap();
    String::from_utf8_lossy(&shown).into_owned()
}

#[test]
fn a_person_is_asked_before_a_file_that_is_not_a_result_is_replaced() {
    let folder = Folder::empty();
    let notes = || text_of(&folder.path("notes.txt"));
    folder.write("notes.txt", "Bring dice.\n");
    at_a_terminal(&folder, "odds d6 -o notes.txt", &[("[y/N]", "\n")]);
    assert_eq!(notes(), "Bring dice.\n");
    at_a_terminal(&folder, "odds d6 -o notes.txt", &[("[y/N]", "y\n")]);
    assert!(notes().starts_with("d6"));
    assert_eq!(at_a_terminal(&folder, "odds d4 -o notes.txt", &[]), "");
    assert!(notes().starts_with("d4"));
}

#[test]
fn declarations_outlast_the_prompt_however_it_ends() {
    let long_odds = "{ var n = 0; for i in 1..90000 { n += d100 }; n }\r";
    let endings: [&[(&str, &str)]; 3] = [
        &[("odds> ", "\x04")],
        &[("odds> ", ":quit\r")],
        &[("odds> ", long_odds), ("Ctrl-C stops", "\x03")],
    ];
    for ending in endings {
        let folder = Folder::empty();
        folder.write("prompt.rules", "mine");
        let declared = [("odds> ", "setting need = 3\r"), ("kept in `prompt_2.rules`", "")];
        at_a_terminal(&folder, "repl", &[&declared[..], ending].concat());
        assert!(folder.shell("odds need -r prompt_2").out.contains("Mean 3"));
        assert!(text_of(&folder.path(".enfilade_history")).contains("setting need = 3"));
        assert_eq!(text_of(&folder.path("prompt.rules")), "mine");
    }
}

#[test]
fn saving_takes_the_place_of_the_autosave() {
    let folder = Folder::empty();
    let dialogue = [
        ("odds> ", "setting need = 3\r"),
        ("kept in", ""),
        ("odds> ", "rule half() -> Int {\r"),
        ("... ", "\x03"),
        ("odds> ", ":save mine\r"),
        ("Wrote", ""),
        ("odds> ", "\x04"),
    ];
    at_a_terminal(&folder, "repl", &dialogue);
    assert!(folder.path("mine.rules").exists() && !folder.path("prompt.rules").exists());
    assert!(text_of(&folder.path(".enfilade_history")).contains("rule half()"));
}

#[test]
fn a_playtest_shows_its_figures_so_far_and_gives_them_at_ctrl_c() {
    let line = "simulate two_rounds --runs 100000000 --seed 1";
    let shown = at_a_terminal(&Folder::with_examples(), line, &[("%, Red ", "\x03")]);
    assert!(shown.contains("95% interval") && shown.contains("of 100,000,000 battles."), "{shown}");
}
