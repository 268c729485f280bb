//! `simulate`.

use enfilade_play::playtest::battle_seed;
use serde_json::json;

use super::*;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_holds(estimate: &Value, truth: f64) {
    let [low, high] = [0, 1].map(|end| number(&estimate["interval"][end]));
    // Twice the margin, so that no seed is lucky or unlucky.
    let (middle, margin) = ((low + high) / 2.0, high - low);
    assert!((middle - truth).abs() < margin && margin < 0.25, "{truth} is not near {estimate}");
}

/// `potshots.rules` gives the chances in each turn. With a keen eye they are 1/2, 1/12 and 5/12.
#[test]
fn the_estimates_hold_odds_that_are_known_exactly() {
    let both = json(
        &Folder::with_examples(),
        "simulate two_rounds two_rounds+keen_eye --runs 10000 --seed 1",
    );
    let (plain, change) = (&both["results"][0], &both["differences"][0]);
    assert_holds(&plain["win_chances"]["blue"], 14.0 / 27.0);
    assert_holds(&plain["win_chances"]["red"], 14.0 / 81.0);
    assert_holds(&plain["draw_chance"], 25.0 / 81.0);
    assert_holds(&plain["turns"], 14.0 / 9.0);
    assert_holds(&plain["losses"]["red"], 140.0 / 27.0);
    assert_holds(&plain["units"][0]["losses"], 140.0 / 81.0);
    assert_holds(&change["win_chances"]["blue"], 17.0 / 24.0 - 14.0 / 27.0);
    assert_holds(&change["draw_chance"], 25.0 / 144.0 - 25.0 / 81.0);
    assert_holds(&change["turns"], 17.0 / 12.0 - 14.0 / 9.0);
    assert_holds(&change["losses"]["red"], 170.0 / 24.0 - 140.0 / 27.0);
    let counts = [&plain["wins"]["blue"], &plain["wins"]["red"], &plain["draws"]].map(number);
    assert_eq!(
        (counts.iter().sum::<f64>(), &plain["runs"], &plain["seed"]),
        (1e4, &json!(10000), &json!(1))
    );
}

#[test]
fn it_adds_up_the_battles_that_play_tells() {
    const RUNS: u64 = 8;
    let folder = Folder::with_examples();
    let all = json(
        &folder,
        &format!("simulate mill_lane --runs {RUNS} --seed 2 --player north_army=random"),
    );
    let play =
        |run| format!("play mill_lane --seed {} --player north_army=random", battle_seed(2, run));
    let battles: Vec<Value> = (0..RUNS).map(|run| json(&folder, &play(run))).collect();
    let agree = |stated: &Value, each: &dyn Fn(&Value) -> f64| {
        let mean = battles.iter().map(each).sum::<f64>() / RUNS as f64;
        assert!(mean > 0.0 && (number(stated) - mean).abs() < 1e-9, "{stated} is not {mean}");
    };
    agree(&all["win_chances"]["south_army"]["probability"], &|one| {
        f64::from(one["winner"] == "south_army")
    });
    agree(&all["turns"]["mean"], &|one| number(&one["turns"]));
    agree(&all["losses"]["south_army"]["mean"], &|one| {
        number(&one["losses"]["south_army"]["lost"])
    });
    agree(&all["units"][0]["losses"]["mean"], &|one| number(&one["losses"]["north_army"]["lost"]));
    assert_eq!(all["players"], json!({ "north_army": "random", "south_army": "builtin" }));
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_the_threads() {
    let folder = Folder::with_examples();
    let result =
        |flags| json(&folder, &format!("simulate mill_lane --runs 300 --player random {flags}"));
    assert_eq!(result("--seed 1 --threads 1"), result("--seed 1 --threads 5"));
    assert_ne!(result("--seed 1")["losses"], result("--seed 2")["losses"]);
}

#[test]
fn scenarios_share_their_seeds() {
    let both = json(&Folder::with_examples(), "simulate mill_lane mill_lane.rules --runs 40");
    let change = &both["differences"][0];
    assert_eq!(change["losses"]["north_army"], json!({ "change": 0.0, "interval": null }));
    assert_eq!(change["win_chances"]["north_army"]["change"], 0.0);
}

#[test]
fn a_player_goes_to_the_games_that_have_its_side() {
    let line = "simulate two_rounds mill_lane --runs 3 --player red=random";
    let both = json(&Folder::with_examples(), line);
    assert_eq!(both["results"][0]["players"]["red"], "random");
}

#[test]
fn what_never_came_up_is_listed_with_its_place() {
    let never =
        &json(&Folder::with_examples(), "simulate two_rounds --runs 100 --seed 1")["never_reached"];
    let file = "potshots.rules";
    let place =
        |name, part, line| json!({ "name": name, "part": part, "file": file, "line": line });
    assert_eq!(
        *never,
        json!([
            place("hit", json!("up to 0"), 16),
            place("hit", json!("7+"), 18),
            place("gloat", Value::Null, 21)
        ])
    );
}

#[test]
fn a_long_list_of_what_never_came_up_is_cut_short_only_in_text() {
    let rows: String = (1..=30).map(|row| format!("| {row} | 0 |\n")).collect();
    let text = format!(
        "table wide(n: 1..30) -> Int {{\n| n | result |\n{rows}}}
        amend sequence turn {{ add phase look {{ wide(turn_number()) }} }}"
    );
    let (folder, line) = (with_variant("two_rounds", &text), "simulate game --runs 50 --seed 1");
    assert!(passes(folder.shell(line)).contains("in wide: 3; 4; 5; 6; 7; 23 more"));
    assert_eq!(json(&folder, line)["never_reached"].as_array().unwrap().len(), 28 + 3);
}

#[test]
fn a_fault_is_reported_with_the_command_that_repeats_it() {
    let rare =
        "var luck: Number = 0\namend sequence turn { add phase muddle { luck = 1 / (d100 - 1) } }";
    let folder = with_variant("two_rounds", rare);
    let simulate = |threads| {
        let terms = "--seed 1 --player red=random --set 'blue_needs=3 + 3'";
        folder.shell(&format!("simulate game {terms} --threads {threads}"))
    };
    let ran = simulate(1);
    assert_eq!((ran.status, ran.out.as_str(), &ran.err), (Some(1), "", &simulate(7).err));
    let command = ran.err.split("again: enfilade ").nth(1).unwrap().lines().next().unwrap();
    assert!(command.contains("--set \"blue_needs=3 + 3\" --player red=random"), "{command}");
    let again = folder.shell(command);
    assert_eq!((again.status, again.err.lines().next()), (Some(1), ran.err.lines().next()));
}

#[test]
fn it_reads_well_as_text_and_as_a_sheet() {
    let folder = Folder::with_examples();
    snapshot(
        "playtest",
        &passes(folder.shell("simulate mill_lane --runs 200 --seed 1 --player script")),
    );
    let line = "simulate two_rounds two_rounds+keen_eye --runs 40 --seed 1";
    snapshot("side_by_side", &passes(folder.shell(line)));
    let (sheet, both) =
        (passes(folder.shell(&format!("{line} --format csv"))), json(&folder, line));
    let (change, wins) =
        (&both["differences"][0]["win_chances"]["blue"], &both["results"][0]["wins"]["red"]);
    for row in [
        "scenario,figure,side,name,value,low,high".to_owned(),
        "two_rounds,seed,,,1,,".to_owned(),
        "two_rounds,never_reached,,hit,7+,,".to_owned(),
        format!("two_rounds,wins,red,,{wins},,"),
        format!(
            "two_rounds+keen_eye,win_chance_change,blue,,{},{},{}",
            change["change"], change["interval"][0], change["interval"][1]
        ),
    ] {
        assert!(sheet.lines().any(|line| line == row), "{row} is not in {sheet}");
    }
}
