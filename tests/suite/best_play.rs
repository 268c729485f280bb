//! `odds --best`, against hand calculation, published figures and value iteration.

use enfilade_runtime::limits::{BEST_ANSWERS, BEST_POSITIONS, BEST_TRANSITIONS, CHOICE_ROWS};
use serde_json::{Value, json};

use crate::support::{Folder, Ran};

const CHOICES: &str = r#"
ruleset game
sides blue, red
decision pick(side: Side, seen: Int, most: Int) -> Int { by side, from 1..most, prefer option => 0 }
decision keep(hand: [Int]) -> [Int] { by blue, from hand }
rule rerolled(times: Int) -> Int {
  var face = d6
  for _time in 1..times { if pick(blue, face, 2) == 1 { return face }; face = d6 }
  face
}
"#;

fn ask(declarations: &str, expression: &str, flags: &str) -> Ran {
    let folder = Folder::with_examples().capped();
    folder.write("game.rules", format!("{CHOICES}{declarations}"));
    folder.run(&Vec::from_iter(
        ["odds", "-r", "game", expression].into_iter().chain(flags.split(' ')),
    ))
}

fn chance_of_true(odds: &Value) -> &Value {
    odds["outcomes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["value"] == true)
        .unwrap_or(&Value::Null)
}

#[track_caller]
fn fraction(declarations: &str, expression: &str, side: &str) -> Value {
    let odds =
        ask(declarations, expression, &format!("--best {side} --fractions --format json")).json();
    chance_of_true(&odds)["fraction"].clone()
}

#[track_caller]
fn assert_near(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() < 1e-9, "{found} is not {wanted}");
}

#[track_caller]
fn assert_refused(ran: Ran, words: &str) {
    assert!(ran.status == Some(1) && ran.err.contains(words), "{ran:#?}");
}

/// With one more roll to come a die is worth 7/2, and with two it is worth 17/4.
#[test]
fn one_side_makes_the_mean_high_and_any_other_makes_it_low() {
    let best = |side| ask("", "rerolled(1)", &format!("--best {side} --format json")).json();
    assert_near(&best("blue")["mean"], 17.0 / 4.0);
    assert_near(&best("red")["mean"], 11.0 / 4.0);
    let rows = &best("blue")["best"]["choices"][0]["rows"];
    assert_eq!([&rows[0]["inputs"]["seen"], &rows[1]["inputs"]["seen"]], ["1..3", "4..6"]);
    assert_eq!([&rows[0]["choose"], &rows[1]["choose"]], [&json!(["2"]), &json!(["1"])]);
}

#[test]
fn the_chart_has_the_answer_to_each_of_the_other_sides_best_choices() {
    let odds = ask(
        "",
        "let ours = pick(blue, 0, 2); pick(red, ours, 2) == ours",
        "--best blue --format json",
    )
    .json();
    let rows = &odds["best"]["choices"][1]["rows"];
    assert_eq!([&rows[0]["choose"], &rows[1]["choose"]], [&json!(["2"]), &json!(["1"])]);
}

#[test]
fn a_chooser_knows_what_has_happened_and_not_what_will() {
    let guess = |expression| fraction("", expression, "blue");
    assert_eq!(guess("let face = d6; pick(blue, 0, 6) == face"), "1");
    assert_eq!(guess("let guess = pick(blue, 0, 6); guess == d6"), "1/6");
    assert_eq!(
        guess("let pool = 2d6; let guess = pick(blue, 0, 6); count(pool, exactly guess) > 0"),
        "1"
    );
    assert_eq!(guess("let theirs = pick(red, 0, 2); pick(blue, 0, 2) == theirs"), "1");
    assert_eq!(guess("let ours = pick(blue, 0, 2); pick(red, 0, 2) == ours"), Value::Null);
}

/// Three dice are alike with a chance of 1/36, have a pair with 15/36, and all differ with 20/36. From a pair the third
/// comes one time in six, and from one die or none the rest come one time in 36.
#[test]
fn a_choice_of_several_options_is_tried_in_every_way() {
    let triple = "let held = keep((3d6).sorted); let hand = (held + ((3 - held.size) d6).sorted).sorted; hand[1] == hand[3]";
    assert_eq!(fraction("", triple, "blue"), "73/648");
}

#[test]
fn play_that_never_ends_is_worth_the_least() {
    let stalling = "rule stall(side: Side) -> Bool { while pick(side, 0, 2) == 1 { }; d6 > 2 }";
    assert_eq!(fraction(stalling, "stall(blue)", "blue"), "2/3");
    assert_near(
        &ask(stalling, "stall(red)", "--best blue --format json").json()["unresolved"],
        1.0,
    );
}

/// Neller and Presser's equations, which are swept until nothing changes.
fn pig_by_value_iteration(goal: usize) -> f64 {
    let mut wins = vec![vec![vec![0.0; goal]; goal]; goal];
    for _sweep in 0..200 {
        for (ours, theirs) in (0..goal * goal).rev().map(|it| (it / goal, it % goal)) {
            for points in (0..goal - ours).rev() {
                let after =
                    |more: usize| if ours + more >= goal { 1.0 } else { wins[ours][theirs][more] };
                let rolling = (1.0 - wins[theirs][ours][0]
                    + (2..=6).map(|face| after(points + face)).sum::<f64>())
                    / 6.0;
                let holding = if points > 0 { 1.0 - wins[theirs][ours + points][0] } else { 0.0 };
                wins[ours][theirs][points] = f64::max(rolling, holding);
            }
        }
    }
    wins[0][0][0]
}

#[test]
fn a_game_that_can_go_round_for_ever_agrees_with_value_iteration() {
    let folder = Folder::with_examples();
    let odds =
        |line: &str| folder.shell(&format!("odds -r pig --best blue --format json {line}")).json();
    for goal in [2, 12, 36] {
        assert_near(
            &chance_of_true(&odds(&format!("'blue_wins({goal})'")))["probability"],
            pig_by_value_iteration(goal),
        );
    }
    // Any roll but a 1 wins, so the first player has 5/6 + 1/36 of his own chance.
    assert_eq!(chance_of_true(&odds("'blue_wins(2)' --fractions"))["fraction"], "6/7");
    // At 20 points, a roll stands to gain as much as it stands to lose (Knizia).
    let chart = folder.shell("odds -r pig --best blue 'one_turn(blue, 50)'").out;
    assert!(
        chart.contains("2..19   yes")
            && chart.contains("20      anything")
            && chart.contains("21..26  no"),
        "{chart}"
    );
}

#[test]
fn a_choice_in_the_dark_is_refused_and_one_that_knows_all_is_not() {
    let secret = "secret var plan of red: Int = 0";
    for unseen in ["plan = d2", "plan = pick(red, 0, 2)"] {
        assert_refused(
            ask(secret, &format!("{unseen}; pick(blue, 0, 2) == plan"), "--best blue"),
            "best-with-secrets",
        );
    }
    assert_eq!(fraction(secret, "plan = d2; reveal(plan); pick(blue, 0, 2) == plan", "blue"), "1");
    assert_eq!(fraction(secret, "plan = d2; pick(red, 0, 2) == plan", "red"), "1");
    assert_eq!(
        fraction(secret, "let guess = pick(blue, 0, 2); plan = d2; guess == plan", "blue"),
        "1/2"
    );
    let battle = Folder::with_examples()
        .shell("odds -r mill_lane --best north_army 'play_battle() == north_army'");
    assert_refused(battle, "best-with-secrets");
}

#[test]
fn it_needs_a_side_and_a_result_that_can_be_high() {
    assert_refused(ask("", "(rerolled(1), 1)", "--best blue"), "no-score");
    let ran = ask("", "rerolled(1)", "--best green");
    assert!(ran.status == Some(2) && ran.err.contains("`blue` and `red`"), "{ran:#?}");
}

#[test]
fn the_work_is_limited() {
    let endless = "var total = 0; while pick(blue, 0, 2) == 1 { total += 1 }; total";
    assert_refused(ask("", endless, "--best blue"), &BEST_POSITIONS.to_string());
    let tangled = "var at = 1; while at > 0 { at = remainder(at + pick(blue, 0, 6000), 6000) }; at";
    assert_refused(ask("", tangled, "--best blue"), &BEST_TRANSITIONS.to_string());
    let deep = "rule flip() -> Bool { if d6 <= pick(blue, 0, 2) { true } else { not flip() } }";
    assert_refused(ask(deep, "flip()", "--best blue"), "as a `while` loop");
    // Eight different options can be taken in 109,601 ways, and nine in 986,410.
    let most = |options| {
        ask("", &format!("keep((1..{options}).map(it => it)).size"), "--best blue --format json")
    };
    assert_near(&most(8).json()["mean"], 8.0);
    assert_refused(most(9), &BEST_ANSWERS.to_string());
    let long =
        format!("let seen = d(1..{}); remainder(seen + pick(blue, seen, 2), 2)", CHOICE_ROWS + 1);
    assert_eq!(
        ask("", &long, "--best blue --format json").json()["best"]["choices"][0]["left_out"],
        1
    );
}

#[test]
fn at_a_high_skill_the_player_that_searches_comes_close_to_best_play() {
    let folder = Folder::with_examples();
    let battle = "scenario race of pig
        clock 3 turns
        unit Player {}
        side blue { Player }
        var score = 0
        sequence turn { phase rolling { if score < 30 { score += one_turn(blue, 30 - score) } } }
        rule victory() -> Side? { if score >= 30 { blue } else if is_last_turn() { red } else { none } }";
    folder.write("race.rules", battle);
    let exact =
        folder.shell("odds -r race 'play_battle() == blue' --best blue --format json").json();
    let exact = chance_of_true(&exact)["probability"].as_f64().unwrap();
    let played = |player: &str| {
        let all = folder
            .shell(&format!("simulate race --runs 600 --seed 1 --format json {player}"))
            .json();
        all["win_chances"]["blue"]["probability"].as_f64().unwrap()
    };
    let (searching, random) = (played("--skill 5"), played("--player random"));
    // One standard error is two points.
    assert!(
        (searching - exact).abs() < 0.06 && random < exact / 2.0,
        "{searching} and {random} against {exact}"
    );
}
