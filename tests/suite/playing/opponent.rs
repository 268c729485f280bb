//! The players that search, in games that are small enough for the right play to be plain. How strong they are in
//! whole games is for `benches/run strength`.

use serde_json::json;

use super::*;

/// Blue wins by taking the last option, and the script takes the first.
const DOORS: &str = r#"
ruleset doors
sides blue, red
enum Door { first, second, third }
var opened = first
unit Hero {}
decision door() -> Door { by blue, from all(Door) }
rule enter(chosen: Door) { opened = chosen }
sequence turn { phase choose { enter(door()); log "Blue takes the {opened}." } }
rule victory() -> Side? { if opened is third { blue } else { red } }
"#;

/// With `game.rules`: a battle of one turn under `DOORS`, which also holds `text`.
fn at_the_doors(text: &str) -> Folder {
    let folder = Folder::empty();
    let scenario = format!("scenario game of doors\nclock 1 turns\nside blue {{ Hero }}\n{text}");
    folder.write("doors.rules", DOORS).write("game.rules", scenario);
    folder
}

fn blue_wins(folder: &Folder, line: &str) -> u64 {
    json(folder, &format!("simulate {line} --seed 1"))["wins"]["blue"].as_u64().unwrap()
}

#[test]
fn a_game_with_no_script_is_played_to_win_and_the_script_refuses_it() {
    let folder = at_the_doors("");
    for player in ["builtin", "unaided"] {
        assert_eq!(blue_wins(&folder, &format!("game --runs 10 --player {player}")), 10);
    }
    for command in ["play", "simulate"] {
        refused(folder.shell(&format!("{command} game --player script")), 1, "decision `door`");
    }
    let no_choice = at_the_doors("amend decision door { replace from [third] }");
    assert_eq!(blue_wins(&no_choice, "game --runs 2 --player script"), 2);
}

#[test]
fn advice_is_taken_where_nothing_hangs_on_it_and_overruled_where_it_loses() {
    let advice = "amend decision door { add prefer door => door is second }\n";
    let taken = |folder: &Folder, player| {
        log(&json(folder, &format!("play game --player {player}")))[0].to_owned()
    };
    let folder = at_the_doors(advice);
    assert_eq!(taken(&folder, "script"), "Blue takes the second.");
    assert_eq!(taken(&folder, "builtin"), "Blue takes the third.");
    let folder = at_the_doors(&format!("{advice}replace rule victory() -> Side? {{ none }}"));
    assert_eq!(taken(&folder, "builtin"), "Blue takes the second.");
    assert_eq!(taken(&folder, "unaided"), "Blue takes the first.");
}

#[test]
fn a_fault_or_an_endless_loop_in_a_line_that_is_only_tried_does_not_end_the_battle() {
    let traps = "replace rule enter(chosen: Door) {
        if chosen is first { log \"{1 / (turn_number() - 1)}\" }
        var laps = [0]
        while chosen is second { laps = [laps[1] + 1] }
        opened = chosen
    }";
    assert_eq!(json(&at_the_doors(traps), "play game --seed 1")["winner"], "blue");
}

/// Blue calls a die before it is rolled. 300 fair calls come to 50, with a standard deviation of 6.5.
#[test]
fn it_does_not_know_the_dice_to_come() {
    let call = "decision call() -> Int { by blue, from 1..6 }
        replace sequence turn { phase call { if call() == d6 { opened = third } } }";
    let wins = blue_wins(&at_the_doors(call), "game --runs 300");
    assert!((28..=72).contains(&wins), "{wins}");
}

/// Blue may roll again, and then its face must beat a d6. It should keep 4 or more, and so wins with a chance of
/// (4.25 - 1) / 6, which is 1,083 of 2,000. Always or never rolling again wins 833, and the deviation is 22.
#[test]
fn it_weighs_a_gamble() {
    let gamble = "decision again(face: Int) -> Bool { by blue, from [false, true] }
        replace sequence turn {
          phase gamble { var face = d6; if again(face) { face = d6 }; if face > d6 { opened = third } }
        }";
    let wins = blue_wins(&at_the_doors(gamble), "game --runs 2000");
    assert!((1_010..=1_160).contains(&wins), "{wins}");
}

/// Blue wins by guessing which of two things Red has hidden. `WHAT` is the truth, and depends on the setting.
fn guesses(declarations: &str, red: &str, what: &str) -> [Vec<String>; 2] {
    let text = format!(
        "setting is_left = true\n{declarations}\nside red {{ {red} }}
        decision guess(hero: Hero) -> Bool {{ by blue, from [false, true] }}
        replace sequence turn {{
          phase guessing {{
            let said = guess(units(Hero)[1])
            log \"Blue says {{said}}.\"
            opened = if said == ({what}) {{ third }} else {{ first }}
          }}
        }}"
    );
    let folder = at_the_doors(&text);
    [true, false].map(|is_left| {
        let said = |seed| {
            log(&json(&folder, &format!("play game --seed {seed} --set is_left={is_left}")))[0]
                .to_owned()
        };
        (1..=4).map(said).collect()
    })
}

#[test]
fn its_choice_does_not_change_with_a_secret_a_hidden_unit_or_a_card() {
    for (declarations, red, what) in [
        ("unit Spy { secret var left: Bool = false }", "spy = Spy (left: is_left)", "spy.left"),
        (
            "unit Spy { footprint 1in by 1in }",
            "spy = hidden Spy at (if is_left { 2in } else { 20in }, 5in)",
            "distance(spy, (0in, 5in)) < 10in",
        ),
        (
            "secret var hand of each side: [Bool] = [true, false]
             sequence setup { phase deal { red.hand = [is_left] } }",
            "Hero",
            "red.hand[1]",
        ),
    ] {
        let [left, right] = guesses(declarations, red, what);
        assert_eq!(left, right, "{what}");
    }
}

#[test]
fn a_battle_is_the_same_on_any_threads_and_when_it_is_taken_up_again() {
    let folder = Folder::with_examples();
    let on = |threads| {
        json(&folder, &format!("simulate mill_lane --runs 6 --seed 3 --threads {threads}"))
    };
    assert_eq!(on(1), on(3));
    let whole = json(&folder, "play mill_lane --seed 3 --skill 2");
    passes(folder.converse(
        "play mill_lane --seed 3 --skill 2 --player south_army=human --save it",
        "a\na\nquit\n",
    ));
    passes(folder.shell("replay it --player builtin"));
    let resumed = json(&folder, "replay it");
    assert_eq!(
        (log(&resumed), &resumed["skills"]),
        (log(&whole), &json!({ "north_army": 2, "south_army": 2 }))
    );
}

/// These runs take several studies, which the threads make in stages.
#[test]
fn a_long_playtest_is_the_same_on_any_threads() {
    let gamble = "decision again(face: Int) -> Bool { by blue, from [false, true] }
        replace sequence turn { phase gamble { if again(d6) == (d6 > 3) { opened = third } } }";
    let folder = at_the_doors(gamble);
    let on =
        |threads| json(&folder, &format!("simulate game --runs 230 --seed 3 --threads {threads}"));
    assert_eq!(on(1), on(3));
    assert_eq!(on(2)["runs"], 230);
}

#[test]
fn a_hint_gives_the_best_options_with_the_losses_that_they_lead_to() {
    let fight = "unit Company { var men: Men, strength men }
        side red { theirs = Company (men: 500 men) }
        sequence setup { phase muster { Company(side: blue, men: 400 men) } }
        replace rule enter(chosen: Door) {
          opened = chosen
          units(Company, blue)[1].men -= if chosen is first { 200 men } else { 50 men }
          if chosen is third { theirs.men -= 120 men }
        }";
    let screen =
        passes(at_the_doors(fight).converse("play game --player blue=human", "hint\nquit\n"));
    let screen = screen.split_whitespace().collect::<Vec<_>>().join(" ");
    let hint = "The built-in player would take 3 (third). \
        By the end of turn 1: your side loses about 50 men, and the enemy 120; the battle is won nearly always. \
        Or: 2 (second). By the end of turn 1: your side loses about 50 men, and the enemy 0; the battle is lost nearly always. \
        Or: 1 (first). By the end of turn 1: your side loses about 200 men,";
    assert!(screen.contains(hint), "{screen}");
}

/// At skill 1 nothing is searched, and practice cannot tell the numbers from each other.
#[test]
fn a_playtest_says_whether_its_verdict_holds_at_a_lower_skill() {
    let lower = |folder: &Folder, flags| {
        json(folder, &format!("simulate game --runs 60 --seed 1 {flags}"))["lower_skill"].clone()
    };
    let foregone = at_the_doors("replace rule victory() -> Side? { red }");
    assert_eq!(
        (&lower(&foregone, "")["verdict"], &lower(&foregone, "")["skills"]["blue"]),
        (&json!("holds"), &json!(1))
    );
    assert_eq!(
        [lower(&foregone, "--skill 1"), lower(&foregone, "--player random")],
        [Value::Null, Value::Null]
    );
    let riddle = "decision call(face: Int) -> Int { by blue, from 1..4 }
        replace sequence turn { phase call { let face = d4; if call(face) == face { opened = third } } }";
    assert_eq!(lower(&at_the_doors(riddle), "")["verdict"], "changes");
}

#[test]
fn a_small_game_gets_a_thousand_runs_unless_told_otherwise() {
    assert_eq!(json(&at_the_doors(""), "simulate game")["runs"], 1_000);
}

#[test]
fn a_skill_is_from_one_to_five_and_for_a_side_that_there_is() {
    let folder = at_the_doors("");
    for (flags, words) in [
        ("--skill 0", "a skill is from 1 to 5"),
        ("--skill blue=high", "a skill is from 1 to 5"),
        ("--skill green=2", "no side called `green`"),
        ("--skill 2 --skill 4", "every side is given a skill twice"),
    ] {
        refused(folder.shell(&format!("play game {flags}")), 2, words);
    }
    assert_eq!(
        json(&folder, "play game --skill 2 --skill BLUE=5")["skills"],
        json!({ "blue": 5, "red": 2 })
    );
}

#[test]
fn odds_and_rolls_say_how_a_decision_was_made() {
    let bare = at_the_doors("");
    for flags in ["", "--sample 10"] {
        refused(
            bare.shell(&format!("odds -r game 'door()' {flags}")),
            1,
            "the decision `door`, which has no `prefer`",
        );
    }
    assert!(
        passes(bare.shell("roll -r game 'door()'"))
            .to_lowercase()
            .contains("takes first, for want of a `prefer`")
    );
    assert_eq!(
        json(&bare, "odds -r game 'if d6 > 6 { door() } else { first }'")["decisions"],
        Value::Null
    );

    let scripted = at_the_doors("amend decision door { add prefer door => door is second }");
    assert_eq!(json(&scripted, "odds -r game 'door()'")["decisions"], json!(["door"]));
    assert!(
        passes(scripted.shell("odds -r game 'door()'")).contains("`door` was made by its script")
    );
    assert!(
        passes(scripted.shell("roll -r game 'door()'"))
            .to_lowercase()
            .contains("takes second, as `prefer` advises")
    );
}
