//! A battle between built-in players, in each format.

use serde_json::json;

use super::*;
use crate::support::project;

#[test]
fn a_battle_is_told_turn_by_turn() {
    snapshot(
        "account",
        &passes(Folder::with_examples().shell("play mill_lane --seed 1 --player script")),
    );
}

#[test]
fn the_workings_come_only_when_asked_for() {
    let folder = Folder::with_examples();
    for format in ["text", "json", "html"] {
        let told = |flag| {
            passes(folder.shell(&format!("play mill_lane --seed 1 --format {format} {flag}")))
        };
        let has_dice = |flag| told(flag).contains("Roll 2d6: 4, 6");
        assert_eq!((has_dice(""), has_dice("--explain")), (false, true), "{format}");
    }
}

#[test]
fn json_gives_the_result_the_losses_and_the_units() {
    let battle = json(
        &Folder::with_examples(),
        "play two_rounds --set blue_needs=1 --seed 7 --player red=random",
    );
    let facts = ["seed", "settings", "players", "finished", "winner", "turns", "losses"]
        .map(|field| &battle[field]);
    let toll = |lost| json!({ "strength": 10.0, "lost": lost });
    let players = json!({ "blue": "builtin", "red": "random" });
    let losses = json!({ "blue": toll(0.0), "red": toll(10.0) });
    assert_eq!(json!(facts), json!([7, { "blue_needs": "1" }, players, true, "blue", 1, losses]));
    assert_eq!(
        (&battle["log"][0]["turn"], &battle["log"][0]["phase"]),
        (&json!(1), &json!("Fire"))
    );
    assert_eq!(
        (&battle["units"][1]["name"], &battle["units"][1]["presence"]),
        (&json!("Baker"), &json!("removed"))
    );
}

#[test]
fn the_heading_names_the_rules_and_only_the_variants_that_were_asked_for() {
    let folder = Folder::with_examples();
    let text =
        read(&folder, "two_rounds.rules").replace("of potshots", "of potshots with keen_eye");
    let heading = |name| passes(folder.run(&["play", name])).lines().next().unwrap().to_owned();
    assert_eq!(heading("two_rounds+keen_eye"), "Two Rounds · Potshots · Keen eye");
    folder.write("two_rounds.rules", text);
    assert_eq!(heading("two_rounds"), "Two Rounds · Potshots");
}

#[test]
fn a_fresh_seed_is_given_and_repeats_the_battle() {
    let folder = Folder::with_examples();
    let first = json(&folder, "play mill_lane --player random");
    assert_eq!(
        json(&folder, &format!("play mill_lane --player random --seed {}", first["seed"])),
        first
    );
    assert!(!folder.path("mill_lane.battle").exists());
}

#[test]
fn a_side_that_is_named_keeps_its_player_whatever_the_order() {
    let battle =
        json(&Folder::with_examples(), "play two_rounds --player Blue=builtin --player random");
    assert_eq!(battle["players"], json!({ "blue": "builtin", "red": "random" }));
}

#[test]
fn a_fault_comes_after_the_account_so_far() {
    let folder = with_variant(
        "two_rounds",
        "amend sequence turn { add phase muddle { log \"{1 / (d1 - 1)}\" } }",
    );
    let ran = folder.shell("play game --seed 3");
    assert!(ran.out.contains("Abel rolls") && ran.out.contains("unfinished"), "{ran:#?}");
    refused(ran, 1, "To see this battle again: enfilade play game --seed 3");
}

#[test]
fn wrong_requests_are_refused_clearly() {
    let folder = Folder::with_examples();
    folder.write("still.rules", "scenario still of musketry\nclock 2 turns");
    for (line, status, words) in [
        ("play pickets", 1, "`pickets` is not a scenario"),
        ("simulate two_rounds potshots", 1, "`potshots` is not a scenario"),
        ("play still", 1, "no `sequence turn`"),
        ("play mill_lame", 1, "Did you mean `mill_lane`?"),
        ("play two_rounds --set luck=1", 1, "luck"),
        ("play two_rounds --player green=human", 2, "the sides are `blue` and `red`"),
        ("simulate two_rounds --player green=random", 2, "no side called `green`"),
        ("play two_rounds --player blue=wizard", 2, "`unaided`, `script` or `random`"),
        ("play two_rounds --player blue", 2, "`--player blue=human`"),
        ("play two_rounds --player red=human --player red=random", 2, "a player twice"),
        ("simulate two_rounds --player human", 2, "use `play`"),
        ("play two_rounds --format csv", 2, "text, json and html"),
        ("simulate two_rounds -o result.md", 2, "use .txt, .json, .csv, .html or .svg"),
        ("replay two_rounds", 1, "There is no file `two_rounds`"),
        ("replay two_rounds.rules", 1, "is not a saved battle"),
        ("replay .", 1, "it is a folder"),
    ] {
        refused(folder.shell(line), status, words);
    }
    assert!(!folder.path("two_rounds.battle").exists());
}

#[test]
fn users_text_stays_text() {
    const NAME: &str = "=<script>&\u{1b}[2J";
    let folder = Folder::with_examples();
    let scenario = read(&folder, "mill_lane.rules");
    let names = ["Mill Lane", "Rangers", "The Raiders", "Signal Hill", "at dawn"];
    folder.write(
        "mill_lane.rules",
        names.iter().fold(scenario, |text, name| text.replace(name, NAME)),
    );
    let page = passes(folder.shell("play mill_lane --seed 1 --explain --format html"));
    assert!(page.contains("=&lt;script&gt;&amp;") && !page.contains("<script"));
    let sheet = passes(folder.shell("simulate mill_lane --runs 2 --format csv"));
    assert!(sheet.contains(",'=<script>") && !sheet.contains(",=<script>"));
    let played =
        passes(folder.converse(&format!("{AS_SOUTH} --real-dice"), "a\nhint\nwhy\n".repeat(9)));
    for text in [page, sheet, played, passes(folder.shell("simulate mill_lane --runs 2"))] {
        assert!(text.contains("[2J") && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn the_library_plays_and_simulates_as_the_command_does() {
    let path = project("tests/rules/two_rounds.rules");
    let (rules, folder) =
        (enfilade::load(path.to_str().unwrap()).unwrap(), Folder::with_examples());
    let battle = rules.play(5).unwrap();
    assert_eq!(battle.account(), passes(folder.shell("play two_rounds --seed 5")));
    assert_eq!(json!(battle.winner()), json(&folder, "play two_rounds --seed 5")["winner"]);
    let (ours, its) =
        (rules.simulate(50, 5).unwrap(), json(&folder, "simulate two_rounds --runs 50 --seed 5"));
    assert_eq!(
        (ours.wins().collect::<Value>(), json!(ours.draws())),
        (its["wins"].clone(), its["draws"].clone())
    );
    assert!(enfilade::Rules::default().play(1).unwrap_err().to_string().contains("not a scenario"));
}
