//! A battle in history's terms, under games that it knows nothing of.

use serde_json::json;

use super::*;

/// In each turn Blue's units come on 100 yards, and each of Red's loses a base of 100 men, down to its last.
const TABLE: &str = r#"
ruleset table
sides blue, red
scale 1in = 50yd
setting turn_length = 30min
enum Terrain { rough }
unit Foot { var bases: Int, footprint (bases * 1in) by 1in, strength bases }
muster {
  infantry: Foot(bases: round(men / 100 men))
  terrain "woods" means rough
}
sequence turn {
  phase act {
    for foot in units(Foot) { if foot.side is blue { let _moved = move_by(foot, 2in) } else { foot.bases = max(1, foot.bases - 1) } }
  }
}
rule victory() -> Side? { if is_last_turn() { blue } else { none } }
"#;

/// Red's brigades are removed on the first turn.
const HEXES: &str = r#"
ruleset hexes
sides blue, red
scale 1 hex = 200yd
setting turn_length = 1h
enum Terrain { woods, stream }
unit Counter { men: Men, strength men }
muster { infantry by brigade: Counter(men: men) }
sequence turn { phase act { for counter in units(Counter, red) { remove(counter) } } }
rule victory() -> Side? { blue }
"#;

const BATTLE: &str = r#"
scenario battle of history
clock 10:00 to 12:00 every 10min
map table 1000yd by 1000yd {
  woods "The Wood" area (0yd, 0yd), (300yd, 0yd), (300yd, 300yd), (0yd, 300yd)
  stream line (0yd, 700yd), (1000yd, 700yd)
}
side blue {
  Brigade "First" {
    Infantry "Left" (400 men) at (400yd, 100yd)
    Infantry "Right" (400 men) at (600yd, 100yd)
  }
}
side red {
  Brigade "Second" facing south { Infantry "Guard" (1000 men) at (500yd, 900yd) }
  Cavalry "Horse" (200 men) at (900yd, 900yd)
}
replace rule real_losses(side: Side) -> Men? { if side is red { 250 men } else { none } }
"#;

fn games() -> Folder {
    let folder = Folder::with_examples();
    folder.write("table.rules", TABLE).write("hexes.rules", HEXES).write("battle.rules", BATTLE);
    folder
}

#[test]
fn each_game_gives_its_result_in_men_yards_and_hours_and_says_what_it_left_out() {
    let all = json(&games(), "simulate battle -r table -r hexes --runs 2 --seed 1");
    let [table, hexes] = [0, 1].map(|at| &all["results"][at]["real_terms"]);
    let figures = |real: &Value| {
        ["/men_lost/blue", "/men_lost/red", "/yards_advanced/blue", "/hours"]
            .map(|figure| real.pointer(figure).unwrap()["mean"].as_f64().unwrap().round())
    };
    assert_eq!(
        [figures(table), figures(hexes)],
        [[0.0, 400.0, 400.0, 2.0], [0.0, 1000.0, 0.0, 1.0]]
    );
    assert_eq!(
        table["left_out"],
        json!(["Stream: it has no such terrain.", "Horse: it has no cavalry."])
    );
    assert_eq!(table["history"]["men_lost"], json!({ "blue": null, "red": 250.0 }));
}

/// Left comes 400 yards in four turns, and Right 100 in the last.
#[test]
fn reinforcements_advance_from_where_they_come_on_and_are_given_times_and_not_turns() {
    let folder = games();
    let line = "simulate battle -r table --runs 1 --set 'Horse.at=(500yd, 800yd)'";
    let real = &json(&folder, &format!("{line} --set Right.arrives=11:30"))["real_terms"];
    assert_eq!(real["yards_advanced"]["blue"]["mean"].as_f64().unwrap().round(), 250.0);
    assert_eq!(real["men"], json!({ "blue": 800.0, "red": 1000.0 }));
    for turns in ["Right.arrives=3", "'clock=6 turns'"] {
        refused(
            folder.shell(&format!("{line} --set {turns}")),
            1,
            "each game has turns of its own",
        );
    }
    let range = |name| {
        json(&folder, &format!("simulate battle -r table --runs 50 --fair {name}"))["fair"]["range"]
            .clone()
    };
    assert_eq!(
        [range("Right.arrives"), range("clock")],
        [json!(["10:00", "11:50"]), json!(["30min", "480min"])]
    );
    let late = passes(folder.shell(&format!("{line} --vary Right.arrives=10:00,11:50")));
    assert!(
        late.contains("With Right.arrives = 11:50: Left out. Right")
            && late.contains("Left out. Stream"),
        "{late}"
    );
}

#[test]
fn a_word_in_the_wrong_place_is_noted_and_still_holds_in_the_right_one() {
    let folder = games();
    let line = "roster battle -r jr3 --set 'Left.quality=\"smoothbore musket\"' --set 'Right.weapon=\"smoothbore musket\"'";
    let ran = folder.shell(line);
    assert!(
        ran.err.contains("no quality called `smoothbore musket`")
            && ran.out.contains("Right | infantry, smoothbore musket"),
        "{ran:#?}"
    );
}

#[test]
fn the_figures_of_the_battle_and_the_settings_of_the_game_can_both_be_changed() {
    let all = json(
        &games(),
        "simulate battle -r table --runs 1 --set 'Guard.men=2000 men' --vary turn_length=15min,1h",
    );
    let losses = [0, 1].map(|at| &all["results"][at]["losses"]["red"]);
    assert_eq!(losses.map(|it| [&it["strength"], &it["mean"]]), [[20.0, 8.0], [20.0, 2.0]]);
}

#[test]
fn units_that_a_game_makes_too_wide_for_their_places_are_moved_apart() {
    let battle = games()
        .shell(
            "play battle -r table --set clock=30min --set 'Right.at=(410yd, 100yd)' --format json",
        )
        .json();
    let at = |unit: usize, axis: usize| battle["units"][unit]["position"][axis].as_f64().unwrap();
    assert!((at(0, 0) - at(1, 0)).abs() > 3.99 || (at(0, 1) - at(1, 1)).abs() > 0.99, "{battle}");
}

#[test]
fn a_save_needs_neither_the_battle_nor_the_game() {
    let folder = games();
    let played =
        folder.shell("play battle -r hexes --seed 1 --save it.battle --format json").json();
    folder.write("battle.rules", "").write("hexes.rules", "");
    assert_eq!(json(&folder, "replay it.battle")["units"], played["units"]);
}

#[test]
fn it_says_what_a_battle_or_a_game_lacks() {
    let folder = games();
    folder.write(
        "timeless.rules",
        TABLE
            .replace("ruleset table", "ruleset timeless")
            .replace("setting turn_length = 30min", ""),
    );
    folder.write("placeless.rules", BATTLE.replace(" at (400yd, 100yd)", ""));
    refused(folder.shell("check placeless"), 1, "a place for Left");
    refused(folder.shell("simulate battle"), 1, "Name a game");
    refused(folder.shell("simulate battle -r timeless"), 1, "how long a turn lasts");
    refused(folder.shell("simulate battle -r mill_lane"), 1, "is a scenario, and not a game");
    refused(folder.shell("simulate mill_lane -r table"), 1, "is written for one game");
}

#[test]
fn every_bundled_game_of_its_war_fights_mcphersons_woods() {
    let line = "simulate mcphersons_woods -r ccc -r jr3 -r fire_and_fury -r glory --player random --runs 5 --seed 1";
    for result in json(&Folder::empty(), line)["results"].as_array().unwrap() {
        assert_eq!(
            result["real_terms"]["history"]["men"],
            json!({ "union": 1510.0, "confederate": 1233.0 })
        );
    }
}
