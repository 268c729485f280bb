//! Saving, resuming, and saves that cannot be trusted.

#![allow(clippy::disallowed_types, reason = "one test must stop the command part of the way")]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use super::*;
use crate::support::project;

/// A save that was made by the first release. It must never be edited.
fn version_1() -> String {
    text_of(&project("tests/playing/version_1.battle"))
}

fn forged(change: impl FnOnce(&mut Value)) -> String {
    sealed(&version_1(), change)
}

/// `save` with its battle changed, and a checksum to match, made as the manual says.
fn sealed(save: &str, change: impl FnOnce(&mut Value)) -> String {
    let mut save: Value = serde_json::from_str(save).unwrap();
    change(&mut save["battle"]);
    save["checksum"] =
        json!(format!("{:08x}", crc32fast::hash(save["battle"].to_string().as_bytes())));
    save.to_string()
}

#[test]
fn a_save_of_version_1_opens_for_good() {
    let folder = Folder::empty();
    let battle =
        json(folder.write("old.battle", version_1()), "replay old.battle --side south_army");
    assert_eq!((&battle["finished"], &battle["turns"]), (&json!(false), &json!(2)));
    assert!(log(&battle).contains(&"Grenadiers fires on Rangers, which loses 40 men."));
    assert!(log(&battle).contains(&"Militia is told to ambush."));
    assert_eq!(read(&folder, "old.battle"), version_1());
    assert!(
        passes(folder.converse("replay old.battle --player script", "dice\n"))
            .contains("\n  North  lost ")
    );
}

/// It must never be edited. The first release came to this end from the same seed and answers.
#[test]
fn a_save_of_version_2_opens_for_good() {
    let folder = Folder::empty();
    folder.write("it", text_of(&project("tests/playing/version_2.battle")));
    passes(folder.converse("replay it --player script", "dice\n"));
    let battle = json(&folder, "replay it");
    assert_eq!((&battle["winner"], &battle["turns"]), (&json!("north_army"), &json!(3)));
    assert_eq!((log(&battle).len(), &battle["losses"]["north_army"]["lost"]), (21, &json!(20.0)));
}

/// It must never be edited. Its moves are in its file: the scout rides to two points that are not listed.
#[test]
fn a_save_of_version_3_opens_for_good() {
    let folder = Folder::empty();
    folder.write("it", text_of(&project("tests/playing/version_3.battle")));
    passes(folder.converse("replay it", "1\n"));
    let battle = json(&folder, "replay it");
    assert_eq!(log(&battle), ["Scout rides 5in.", "Scout rides 2in.", "Scout rides 0in."]);
    assert_eq!(battle["units"][0]["position"], json!([13.0, 16.0]));
}

/// It must never be edited. It names a skill and the players of that version, and came to this end when it was played.
#[test]
fn a_save_of_version_4_opens_for_good() {
    let folder = Folder::empty();
    folder.write("it", text_of(&project("tests/playing/version_4.battle")));
    let battle = json(&folder, "replay it");
    assert_eq!(battle["players"], json!({ "north_army": "unaided", "south_army": "script" }));
    assert_eq!(battle["skills"], json!({ "north_army": 2 }));
    assert_eq!((&battle["winner"], &battle["turns"]), (&json!("north_army"), &json!(5)));
}

/// These hold bundled games, which lean on most of the library. They must never be edited.
#[test]
fn whole_battles_of_version_1_on_a_table_and_on_hexes_replay_as_they_were_played() {
    for (name, winner, turns) in [("cowpens", "crown", 10), ("chickamauga", "union", 5)] {
        let save = text_of(&project(&format!("tests/playing/version_1_{name}.battle")));
        let battle = json(Folder::empty().write("old.battle", save), "replay old.battle");
        assert_eq!(
            (&battle["finished"], &battle["winner"], &battle["turns"]),
            (&json!(true), &json!(winner), &json!(turns))
        );
    }
}

#[test]
fn a_save_outlives_its_files() {
    let (folder, elsewhere) = (Folder::empty(), Folder::empty());
    let source = |name: &str| text_of(&project(&format!("tests/rules/{name}.rules")));
    folder
        .write("games/potshots.rules", source("potshots"))
        .write("games/keen_eye.rules", source("keen_eye"));
    folder.write(
        "club/night.rules",
        source("two_rounds").replace("of potshots", "of \"../games/potshots.rules\""),
    );
    let told =
        json(&folder, "play club/night.rules+games/keen_eye.rules --set blue_needs=6 --save it");
    assert!(!read(&folder, "it").contains(folder.path("").file_name().unwrap().to_str().unwrap()));
    folder.write("games/potshots.rules", "ruined");
    elsewhere.write("it", read(&folder, "it"));
    assert_eq!((json(&folder, "replay it"), json(&elsewhere, "replay it")), (told.clone(), told));
}

#[test]
fn a_save_holds_only_the_troops_that_were_mustered_from_its_spreadsheet() {
    let folder = Folder::empty();
    let game = "ruleset game\nsides union, confederate\nunit Foot { men: Men, strength men }\n\
                muster { infantry: Foot(men: men) }\nsequence turn { phase wait {} }";
    let sheet = "side,name,arm,men,notes\nUnion,1st Ohio,infantry,410,will break\n\
                 Confederate,Flanking Column,infantry,520,";
    let scenario = "scenario ridge of game\nclock 1 turns\nside union from \"lists/ridge.csv\"";
    folder.write("club/game.rules", game).write("club/ridge.rules", scenario);
    folder.write("club/lists/ridge.csv", sheet).shell("play club/ridge.rules --save it");
    let save = read(&folder, "it");
    assert!(!save.contains("will break") && !save.contains("Flanking"), "{save}");
    let battle = json(Folder::empty().write("it", save), "replay it");
    assert_eq!(
        (&battle["units"][0]["name"], &battle["units"][0]["strength"]),
        (&json!("1st Ohio"), &json!(410.0))
    );
}

#[test]
fn a_library_that_is_not_one_of_ours_is_never_played() {
    let folder = Folder::with_examples();
    passes(folder.shell("play two_rounds --save it"));
    let changed = sealed(&read(&folder, "it"), |battle| {
        battle["texts"]["library"][0][1] = json!("module measures");
    });
    refused(
        folder.write("it", changed).shell("replay it"),
        1,
        "a library that this one does not know",
    );
}

#[test]
fn a_resumed_battle_goes_on_as_an_unbroken_one() {
    let folder = Folder::with_examples();
    let start = format!("{AS_SOUTH} --player north_army=random");
    passes(folder.converse(&format!("{start} --save whole"), "a\n".repeat(50)));
    passes(folder.converse(&format!("{start} --save parts"), "a\na\nquit\n"));
    let begun = read(&folder, "parts");
    passes(folder.converse("replay parts --save copy", "a\n".repeat(50)));
    assert_eq!(read(&folder, "parts"), begun);
    passes(folder.converse("replay parts", "undo\na\na\n"));
    passes(folder.converse("replay parts", "a\n".repeat(50)));
    assert_eq!(json(&folder, "replay whole")["finished"], true);
    assert_eq!(
        [read(&folder, "parts"), read(&folder, "copy")],
        [(); 2].map(|()| read(&folder, "whole"))
    );
}

/// Begins a battle, gives one answer, and waits for the next question.
fn left_waiting(folder: &Folder) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_enfilade"));
    command.current_dir(folder.path("")).args(AS_SOUTH.split(' '));
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"3\n").unwrap();
    let lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(lines.filter(|line| line.contains("3. ambush")).nth(1).is_some());
    child
}

#[test]
fn a_crash_loses_no_move() {
    let folder = Folder::with_examples();
    let mut child = left_waiting(&folder);
    child.kill().unwrap();
    child.wait().unwrap();
    let battle = json(&folder, "replay mill_lane.battle --side south_army");
    assert!(log(&battle).contains(&"Rangers is told to ambush."));
}

#[test]
fn a_save_that_something_else_has_changed_is_left_alone() {
    let folder = Folder::with_examples();
    let mut child = left_waiting(&folder);
    folder.write("mill_lane.battle", "my diary");
    child.stdin.take().unwrap().write_all(b"1\nsave rescued\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("unwritable-file")
    );
    assert_eq!(read(&folder, "mill_lane.battle"), "my diary");
    assert_eq!(moves(&folder, "rescued").iter().filter(|made| made.starts_with("hand")).count(), 2);
}

#[test]
fn no_file_is_overwritten_unasked() {
    let folder = Folder::with_examples();
    folder.write("mill_lane.battle", version_1()).write("diary", "mine");
    refused(folder.shell("play mill_lane --save diary"), 1, "There is already a file `diary`");
    refused(
        folder.shell("play mill_lane --save mill_lane.battle"),
        1,
        "enfilade replay mill_lane.battle",
    );
    refused(folder.shell("replay mill_lane.battle --save diary"), 1, "There is already a file");
    refused(
        folder.shell("replay mill_lane.battle --format json -o mill_lane.battle"),
        2,
        "over the saved",
    );
    refused(folder.shell("play mill_lane --save new.json -o ./new.json"), 2, "over the saved");
    refused(folder.shell("play mill_lane --save nowhere/it"), 1, "I cannot save the battle in");
    let ran = folder.converse(AS_SOUTH, "save diary\n");
    assert!(ran.out.contains("saved in mill_lane-2.battle") && ran.err.contains("already a file"));
    assert_eq!(
        (read(&folder, "diary"), read(&folder, "mill_lane.battle")),
        ("mine".to_owned(), version_1())
    );
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_left_untouched() {
    let sound = version_1();
    let moves = |moves: Value| forged(|battle| battle["moves"] = moves);
    for (text, words) in [
        (sound[..sound.len() / 2].to_owned(), "is damaged: it has been cut short"),
        (sound.replace("hand roll 6: 6 5", "hand roll 6: 6 6"), "does not match its checksum"),
        (sound.replace("20 men", "90 men"), "does not match its checksum"),
        (sound.replace("\"seed\"", "\"sead\""), "is damaged: line"),
        (sound.replace("\"version\": 1", "\"version\": 99, \"novelty\": []"), "a newer Enfilade"),
        (sound.replace("\"version\": 1", "\"version\": 0"), "is damaged"),
        (String::new(), "is not a saved battle"),
        ("[".repeat(100_000), "is not a saved battle"),
        (moves(json!(["roll 6: 7"])), "cannot be read"),
        (moves(json!(["side 0 of 3: 1"])), "cannot be read"),
        (moves(json!(["roll 6: 1"])), "its moves do not fit its rules"),
        (moves(json!(["side 9 of 3: 1"])), "its moves do not fit its rules"),
        (moves(json!(["side 1 of 3: 1 2"])), "its moves do not fit its rules"),
        (forged(|battle| battle["players"] = json!(["human"])), "a player for each side"),
        (forged(|battle| battle["players"][0] = json!("wizard")), "cannot be read"),
    ] {
        let folder = Folder::empty();
        let ran = folder.write("it", &text).converse("replay it --player builtin", "1\n");
        assert_eq!((ran.out.as_str(), read(&folder, "it")), ("", text));
        refused(ran, 1, words);
    }
}

#[test]
fn a_save_survives_an_editor() {
    let (folder, windows) =
        (Folder::empty(), format!("\u{feff}{}", version_1().replace('\n', "\r\n")));
    folder.write("plain", version_1()).write("windows", &windows).write("packed", forged(|_| ()));
    folder.write("wide", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for name in ["windows", "packed", "wide"] {
        assert_eq!(json(&folder, &format!("replay {name}")), json(&folder, "replay plain"));
    }
}

#[test]
fn a_strangers_save_reads_no_file_and_writes_no_other() {
    let folder = Folder::with_examples();
    let whole_path = folder.path("two_rounds.rules").to_str().unwrap().to_owned();
    let before = fs::read_dir(folder.path("")).unwrap().count();
    for scenario in ["two_rounds", "./two_rounds.rules", &whole_path, "ccc", "mill_lane+wet_powder"]
    {
        folder.write("it", forged(|battle| battle["scenario"] = json!(scenario)));
        refused(folder.shell("replay it"), 1, "There is no file");
    }
    let without_its_rules =
        |battle: &mut Value| drop(battle["texts"]["files"].as_array_mut().unwrap().pop());
    refused(
        folder.write("it", forged(without_its_rules)).shell("replay it"),
        1,
        "no file `pickets.rules`",
    );
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), before + 1);
}
