//! `new --assumed`: the variant that it writes changes nothing until it is edited.

use rayon::prelude::*;

use crate::support::{Folder, text_of};

const BASE: &str = r#"ruleset base
use guesses
setting sure = 1
@source("page 3 (top)") @assumed("a \"guess\" (of ours)")
rule hits() -> Int { d4 + bonus }
table saves(roll: Int) -> Int {
  | roll | result |
  @assumed("torn")
  | 1    | 5      |
  | any  | 0      |
}
"#;

fn folder() -> Folder {
    let folder = Folder::empty();
    folder
        .write("base.rules", BASE)
        .write("guesses.rules", "@assumed(\"all of it\")\nmodule guesses\nsetting bonus = 2\nscale 1in = 50yd\n")
        .write("house.rules", "variant house of base\nreplace rule hits() -> Int { original() * 10 }\namend table saves {\n| roll | result |\n| 2 | 7 |\n}\n");
    folder
}

fn mean(folder: &Folder, rules: &str) -> f64 {
    let expression = "hits() + saves(1) + saves(2) + (2in as Distance) / 1yd";
    folder.run(&["odds", expression, "-r", rules, "--format=json", "--fractions"]).json()["mean"]
        .as_f64()
        .unwrap()
}

#[test]
fn true_figures_are_typed_over_the_guesses() {
    let folder = folder();
    assert_eq!(folder.shell("new --assumed house").status, Some(0));
    let text = text_of(&folder.path("house_true.rules"));
    assert!(!text.contains("sure") && !text.contains("// This cannot"), "{text}");
    assert_eq!(mean(&folder, "house_true"), 45.0 + 5.0 + 7.0 + 100.0);

    let corrected =
        text.replace("bonus = 2", "bonus = 3").replace("50yd", "60yd").replace("d4", "d6");
    let sure: Vec<&str> = corrected.lines().filter(|line| !line.contains("@assumed(")).collect();
    folder.write("house_true.rules", sure.join("\n"));
    assert_eq!(mean(&folder, "house_true"), 65.0 + 5.0 + 7.0 + 120.0);
    let left = folder.shell("odds 'hits() + saves(1)' -r house_true --format json").json();
    assert_eq!(left["assumed"], serde_json::json!([]));
}

#[test]
fn the_true_figures_go_in_under_any_variant_of_the_game() {
    let folder = folder();
    assert_eq!(folder.shell("new --assumed base").status, Some(0));
    folder.write("base_true.rules", text_of(&folder.path("base_true.rules")).replace("d4", "d6"));
    for stack in ["house+base_true", "base_true+house"] {
        assert_eq!(mean(&folder, stack), 55.0 + 5.0 + 7.0 + 100.0, "{stack}");
    }
    folder.write("other.rules", "errata other of base\nreplace setting bonus = 9\n");
    assert!(folder.shell("check house+base_true+other").err.contains("[conflict]"));
}

#[test]
fn it_can_be_written_to_another_folder_and_never_over_a_file() {
    let folder = folder();
    folder.write("mine/taken.rules", "precious");
    assert_eq!(folder.shell("new --assumed base+house -o 'mine/my figures.rules'").status, Some(0));
    assert_eq!(mean(&folder, "mine/my figures.rules"), 157.0);
    assert_eq!(folder.shell("new --assumed base -o mine/taken.rules").status, Some(1));
    assert_eq!(text_of(&folder.path("mine/taken.rules")), "precious");
}

#[test]
fn what_cannot_be_restated_is_left_as_a_comment() {
    let folder = folder();
    folder.write("club.rules", "variant club of house\namend table saves {\n| roll | result |\n| 2 | 8 |\n}\nrule hits_before() -> Int { 0 }\n");
    assert_eq!(folder.shell("new --assumed club").status, Some(0));
    assert!(text_of(&folder.path("club_true.rules")).contains("// This cannot"));
    assert_eq!(mean(&folder, "club_true"), 158.0);
}

#[test]
fn every_bundled_scenario_is_restated_whole_and_fights_the_same_battle() {
    let listed = Folder::empty().shell("list --format json").json();
    let scenarios =
        listed["bundled"].as_array().unwrap().iter().filter(|one| one["kind"] == "scenario");
    let scenarios = scenarios.filter(|one| one["base"] != "history");
    scenarios.collect::<Vec<_>>().par_iter().for_each(|scenario| {
        let (folder, name) = (Folder::empty(), scenario["name"].as_str().unwrap());
        assert_eq!(
            folder.shell(&format!("new --assumed {name} -o own.rules")).status,
            Some(0),
            "{name}"
        );
        assert!(!text_of(&folder.path("own.rules")).contains("// This cannot"), "{name}");
        let game = scenario["base"].as_str().unwrap();
        assert_eq!(
            folder.shell(&format!("new --assumed {game} -o game.rules")).status,
            Some(0),
            "{game}"
        );
        let battle = |rules: &str| {
            let account = folder.shell(&format!("play {rules} --seed 5 --player script")).out;
            account[account.find("\nTurn 1").unwrap()..account.rfind("\nTurn ").unwrap()].to_owned()
        };
        assert!(
            [battle("own.rules"), battle(&format!("{name}+game"))] == [battle(name), battle(name)],
            "{name}"
        );
    });
}
