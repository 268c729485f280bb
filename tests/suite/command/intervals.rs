//! The intervals of means, and what `simulate` says of a change.

use serde_json::{Value, json};

use crate::support::Folder;

/// The 97.5% points are from printed tables of Student's t.
#[test]
fn the_mean_of_a_sample_has_students_interval() {
    for (rolls, t) in [(2, 12.7062), (5, 2.7764), (10, 2.2622), (121, 1.9799)] {
        let flags = format!("d1000 --sample {rolls} --seed 1 --format json");
        let odds = Folder::empty().shell(&format!("odds {flags}")).json();
        let number = |value: &Value| value.as_f64().unwrap();
        let (mean, outcomes) = (number(&odds["mean"]), odds["outcomes"].as_array().unwrap());
        let square =
            |it: &Value| (number(&it["value"]) - mean).powi(2) * number(&it["probability"]);
        let error = (outcomes.iter().map(square).sum::<f64>() / f64::from(rolls - 1)).sqrt();
        assert!(((number(&odds["mean_interval"][1]) - mean) / error - t).abs() < 1e-4, "{odds}");
        let compared =
            Folder::with_examples().shell(&format!("compare {flags} -r musketry")).json();
        assert_eq!(compared["results"][0]["mean_interval"], odds["mean_interval"]);
    }
}

#[test]
fn rolls_that_are_all_alike_have_no_interval() {
    let folder = Folder::with_examples();
    let odds = folder.shell("odds 'd1 / 10' --sample 10 --format json").json();
    assert_eq!((&odds["mean"], odds.get("mean_interval")), (&json!(0.1), None));
    let parts = folder.shell("compare '(7, d100)' -r musketry --sample 10 --seed 1 --format csv");
    assert!(parts.out.contains("Mean of part 1,7,,sampled,,,"), "{}", parts.out);
}

/// Each game is its sides, the unit of strength, the turns and the winner.
fn side_by_side(games: [(&str, &str, u32, &str); 2], flags: &str) -> String {
    let folder = Folder::empty();
    for (name, (sides, unit, turns, winner)) in ["a", "b"].into_iter().zip(games) {
        let game = format!(
            "ruleset {name}_game\nsides {sides}
            unit Foot {{ strength 4 {unit} }}"
        );
        let scenario = format!(
            "scenario {name} of {name}_game\nclock {turns} turns\nside {winner} {{ Foot }}
            sequence turn {{ phase wait {{}} }}
            rule victory() -> Side? {{ if turn_number() == {turns} {{ {winner} }} else {{ none }} }}"
        );
        folder.write(&format!("{name}_game.rules"), game).write(&format!("{name}.rules"), scenario);
    }
    let ran = folder.shell(&format!("simulate a b --runs 50 --seed 1 {flags}"));
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.out
}

const BLUE_WINS: (&str, &str, u32, &str) = ("blue, red", "men", 1, "blue");
const NO_CHANGE: &str = "None of these changes";

#[test]
fn sides_with_other_names_are_matched_in_order() {
    assert!(side_by_side([BLUE_WINS; 2], "").contains(NO_CHANGE));
    for (sides, counterparts) in [
        ("union, rebel", json!({ "blue": "union", "red": "rebel" })),
        ("rebel, blue", json!({ "blue": "blue", "red": "rebel" })),
    ] {
        let games = [BLUE_WINS, (sides, "men", 1, "rebel")];
        let text = side_by_side(games, "");
        let row = text.lines().find(|line| line.contains("Red / Rebel wins")).unwrap();
        assert!(
            row.contains("+100.0") && row.ends_with('*') && !text.contains(NO_CHANGE),
            "{text}"
        );
        let all: Value = serde_json::from_str(&side_by_side(games, "--format json")).unwrap();
        assert_eq!(all["differences"][0]["sides"], counterparts);
    }
}

#[test]
fn what_cannot_be_compared_is_named() {
    let three = [BLUE_WINS, ("x, y, z", "men", 1, "z")];
    let text = side_by_side(three, "");
    assert!(text.contains("Blue and Red in a") && !text.contains(NO_CHANGE), "{text}");
    assert!(side_by_side(three, "--format csv").contains("\nb,unmatched,z,"));
    let text = side_by_side([BLUE_WINS, ("blue, red", "", 1, "blue")], "");
    assert!(text.contains("in men and in bare numbers") && !text.contains(NO_CHANGE), "{text}");
}

#[test]
fn a_change_that_never_varies_is_neither_starred_nor_called_luck() {
    let text = side_by_side([BLUE_WINS, ("blue, red", "men", 3, "blue")], "");
    let row = text.lines().rfind(|line| line.starts_with("  turns")).unwrap();
    assert!(row.ends_with('?') && !row.contains("..") && !text.contains(NO_CHANGE), "{text}");
}
