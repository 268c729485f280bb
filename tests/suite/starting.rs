//! `new`, `show`, `completions` and `--watch`.

#![allow(clippy::disallowed_types, reason = "a watching command must be talked to while it runs")]

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rayon::prelude::*;

use crate::support::{Folder, files_in, project, text_of};

#[track_caller]
fn is_sound(folder: &Folder, name: &str) {
    for command in ["fmt --check", "check", "test"] {
        let ran = folder.shell(&format!("{command} {name}"));
        assert_eq!(
            (ran.status, ran.err.as_str()),
            (Some(0), ""),
            "{command}: {}",
            text_of(&folder.path(name))
        );
    }
}

#[test]
fn every_starter_for_every_game_is_sound_and_can_be_played() {
    let listed = Folder::empty().shell("list --format json").json();
    let games = listed["bundled"].as_array().unwrap().iter().filter(|it| it["kind"] != "scenario");
    let games: Vec<&str> = games.map(|it| it["name"].as_str().unwrap()).collect();
    assert!(games.len() >= 6);
    games.par_iter().for_each(|game| {
        let folder = Folder::empty();
        for kind in ["variant", "scenario"] {
            assert_eq!(folder.shell(&format!("new {kind} my_{kind} --of {game}")).status, Some(0));
            is_sound(&folder, &format!("my_{kind}.rules"));
        }
        let under = if *game == "history" { "-r jr3" } else { "" };
        let played = folder
            .shell(&format!("simulate my_scenario {under} --runs 2 --player script --format json"))
            .json();
        assert!(played["units"].as_array().unwrap().len() >= 4, "{game}");

        // The changes that it suggests must work too.
        let suggested = text_of(&folder.path("my_variant.rules"));
        let taken = suggested.replace("// replace ", "replace ").replace("// amend ", "amend ");
        assert_ne!(suggested, taken);
        is_sound(folder.write("my_variant.rules", taken), "my_variant.rules");
    });
}

#[test]
fn starters_build_on_a_users_own_game_and_overwrite_nothing() {
    let folder = Folder::with_examples();
    for (line, file) in [
        ("new ruleset", "my_game.rules"),
        ("new variant rain --of my_game", "rain.rules"),
        ("new scenario -o the_ford.rules -r pickets", "the_ford.rules"),
    ] {
        assert_eq!(folder.shell(line).status, Some(0), "{line}");
        is_sound(&folder, file);
        let ran = folder.write(file, text_of(&folder.path(file)) + "// Mine.\n").shell(line);
        assert!(ran.status == Some(1) && text_of(&folder.path(file)).ends_with("// Mine.\n"));
    }
    assert!(
        text_of(&folder.path("the_ford.rules"))
            .contains("side south_army {\n  // Company \"Its name\" (men: ...)")
    );
    for wrong in
        ["new variant x", "new ruleset 'my game'", "new ruleset if", "new ruleset --of ccc"]
    {
        assert_eq!(folder.shell(wrong).status, Some(2), "{wrong}");
    }
}

#[test]
fn every_whole_game_is_sound_and_either_side_can_win() {
    let names = files_in("starters/games", "rules");
    let names = Vec::from_iter(names.iter().filter_map(|path| path.file_stem()?.to_str()));
    assert_eq!(names.len(), 8);
    names.par_iter().filter(|name| !name.ends_with("_battle")).for_each(|like| {
        let folder = Folder::empty();
        assert_eq!(folder.shell(&format!("new ruleset mine --like {like}")).status, Some(0));
        is_sound(&folder, "mine.rules");
        is_sound(&folder, "mine_battle.rules");
        let fight = |player| {
            folder.shell(&format!(
                "simulate mine_battle --runs 40 --seed 1 --player {player} --format json"
            ))
        };
        assert_eq!(fight("random").status, Some(0), "{like}");
        let wins = fight("script").json()["wins"].clone();
        assert!(wins.as_object().unwrap().values().all(|wins| wins != 0), "{like}: {wins}");
    });
}

#[test]
fn a_whole_game_is_written_as_a_pair_or_not_at_all() {
    let folder = Folder::empty();
    assert!(folder.shell("new ruleset mine --like powdr").err.contains("Did you mean `powder`?"));
    assert_eq!(folder.shell("new variant mine --like powder").status, Some(2));
    folder.write("mine_battle.rules", "// Mine.");
    assert_eq!(folder.shell("new ruleset mine --like powder").status, Some(1));
    assert!(!folder.path("mine.rules").exists());
    assert_eq!(text_of(&folder.path("mine_battle.rules")), "// Mine.");
}

#[test]
fn slips_in_starting_a_file_are_explained() {
    let folder = Folder::empty();
    assert!(folder.shell("new scenario again --of cowpens").err.contains("is a scenario already"));
    assert!(!folder.path("again.rules").exists());
    assert!(folder.shell("new ruleset glory").err.contains("not the bundled one"));
    assert!(folder.shell("new ruleset glory").err.contains("one of that name already"));
}

#[test]
fn a_bundled_file_is_shown_or_copied_as_it_is() {
    let (folder, cowpens) = (Folder::empty(), text_of(&project("scenarios/cowpens.rules")));
    assert_eq!(folder.shell("show cowpens").out.replace('\r', ""), cowpens);
    assert!(folder.shell("show").out.lines().any(|name| name == "ccc_fire"));
    assert_eq!(folder.shell("show bundled/cowpens.rules -o mine.rules").status, Some(0));
    assert_eq!(folder.shell("show wyoming -o mine.rules").status, Some(1));
    assert_eq!(text_of(&folder.path("mine.rules")), cowpens);
    assert!(folder.shell("show cowpen").err.contains("Did you mean `cowpens`?"));
}

#[test]
fn each_command_is_completed_and_its_help_has_an_example() {
    let folder = Folder::empty();
    let (help, script) = (folder.shell("--help").out, folder.shell("completions fish").out);
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let commands = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = commands.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.len() >= 16);
    for command in commands {
        assert!(script.contains(&format!("-a \"{command}\"")), "{command}");
        let help = folder.shell(&format!("{command} --help")).out;
        assert!(help.contains(&format!("Example: enfilade {command} ")), "{command}");
    }
}

#[test]
fn watching_goes_on_past_mistakes_and_missing_files() {
    let folder = Folder::empty();
    folder.write("rain.rules", "variant rain of base\n");
    let mut watcher = Command::new(env!("CARGO_BIN_EXE_enfilade"))
        .args(["odds", "-r", "rain", "need", "--watch", "-o", "odds.csv"])
        .current_dir(folder.path(""))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = BufReader::new(watcher.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut next_run = || String::from_iter(said.by_ref().take_while(|it| !it.contains("Ctrl-C")));
    let mut runs = vec![next_run()];
    for value in ["4", "4 +", "12345"] {
        folder.write("draft", format!("ruleset base\nsetting need = {value}\n"));
        fs::rename(folder.path("draft"), folder.path("base.rules")).unwrap();
        runs.push(next_run() + &fs::read_to_string(folder.path("odds.csv")).unwrap_or_default());
    }
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    for (run, wanted) in
        runs.iter().zip(["file-not-found", "\n4,1,1", "error[syntax]", "\n12345,1,1"])
    {
        assert!(run.contains(wanted), "{run}");
    }
}
