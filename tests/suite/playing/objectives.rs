//! Objectives, reserves and briefings as each report shows them. `mill_raid` has no dice, and its
//! header says what happens.

use serde_json::json;

use super::{json, log, passes, read, refused, with_variant};
use crate::support::Folder;

const BLUE: &str = "Take the wood, which is worth 3 points.";
const RED: &str = "Keep the ford.";

fn briefings_in(text: &str) -> [bool; 2] {
    [BLUE, RED].map(|briefing| text.contains(briefing))
}

#[test]
fn a_report_lists_each_objective_and_counts_nobody_who_left_as_lost() {
    let battle = json(&Folder::with_examples(), "play mill_raid --seed 1");
    assert_eq!(
        log(&battle),
        ["Red now holds the ford.", "Wagons leaves by North Road.", "Blue now holds Mill Wood."]
    );
    assert_eq!(battle["winner"], "blue");
    assert_eq!(battle["losses"]["blue"], json!({ "strength": 700.0, "lost": 0.0 }));
    let presence = [1, 2, 3].map(|unit| battle["units"][unit]["presence"].as_str().unwrap());
    assert_eq!(presence, ["exited", "in_reserve", "in_reserve"]);
    assert_eq!(
        battle["objectives"],
        json!([
            { "name": "Mill Wood", "unit": 5, "place": "Mill Wood", "points": 3,
              "holder": "blue", "exit_for": null, "exited": 0 },
            { "name": "the ford", "unit": 6, "place": null, "points": 1,
              "holder": "red", "exit_for": null, "exited": 0 },
            { "name": "North Road", "unit": 7, "place": "North Road", "points": 2,
              "holder": null, "exit_for": "blue", "exited": 1 },
        ])
    );
}

#[test]
fn the_account_and_the_page_say_what_each_side_holds() {
    let folder = Folder::with_examples();
    let text = passes(folder.shell("play mill_raid --seed 1"));
    let page = passes(folder.shell("play mill_raid --seed 1 --format html"));
    for said in
        ["holds Mill Wood, and has 1 unit off by North Road: 5 points", "holds the ford: 1 point"]
    {
        assert!(text.contains(said) && page.contains(said), "{said}\n{text}");
    }
    assert!(text.contains("in reserve, off the table"), "{text}");
    assert!(page.contains("Get the &lt;wagons&gt; away."));
    // The wood is drawn in Red's colour until it falls, and then in Blue's.
    let colours =
        page.match_indices("\" data-unit=\"5\"").map(|(at, _)| page[..at].rsplit(' ').next());
    assert_eq!(Vec::from_iter(colours.flatten()), ["red", "red", "blue"]);
}

#[test]
fn a_playtest_loses_only_the_men_who_fall_and_the_reserves_that_are_removed() {
    let folder = with_variant(
        "mill_raid",
        "amend sequence turn { add phase retire { if turn_number() == 1 { van.stands -= 1; \
         withdraw(van); remove(grenadiers) } else { bring_on(van) } } }",
    );
    let playtest = json(&folder, "simulate game --runs 2 --seed 1");
    assert_eq!(playtest["losses"]["blue"]["mean"], 300.0);
    let units = playtest["units"].as_array().unwrap();
    let removed = ["Van", "Wagons", "Grenadiers"].map(|name| {
        units.iter().find(|unit| unit["name"] == name).unwrap()["removed"].as_u64().unwrap()
    });
    assert_eq!(removed, [0, 0, 2]);
}

/// Both sides are asked something in the first turn.
fn with_a_question() -> Folder {
    with_variant(
        "mill_raid",
        "decision pace(side: Side) -> Bool { by side; from [true, false] }
        amend sequence turn { add phase orders before march { for side in all(Side) { let quick = pace(side); log \"{quick}\" } } }",
    )
}

#[test]
fn a_person_is_shown_only_their_own_briefing_until_the_battle_is_over() {
    let folder = with_a_question();
    let sitting = passes(folder.converse("play game --player red=human --save a.battle", "quit\n"));
    assert_eq!(briefings_in(&sitting), [false, true]);
    let again = passes(folder.converse("replay a.battle", "quit\n"));
    assert_eq!(briefings_in(&again), [false, true]);
    for format in ["text", "html", "json"] {
        let shown =
            |flag| passes(folder.shell(&format!("replay a.battle {flag} --format {format}")));
        assert_eq!(briefings_in(&shown("--show")), [false, false], "as {format}");
        assert_eq!(briefings_in(&shown("--side blue")), [true, false], "as {format}");
    }
    passes(folder.converse("replay a.battle", "1\n1\n"));
    passes(folder.shell("replay a.battle -o over.html"));
    assert_eq!(briefings_in(&read(&folder, "over.html")), [true, true]);
}

#[test]
fn people_who_share_a_screen_each_read_theirs_alone() {
    let folder = with_a_question();
    let sitting = passes(folder.converse("play game --player human", "\n\n\n\nquit\n"));
    let screens: Vec<_> = sitting.split("- - - - -").map(briefings_in).collect();
    assert_eq!(screens, [[true, false], [false, true], [false, false]]);
}

#[test]
fn a_roster_has_a_briefing_only_if_it_is_for_that_side() {
    let folder = Folder::with_examples();
    for format in ["md", "html"] {
        let roster =
            |flag| passes(folder.shell(&format!("roster mill_raid {flag} --format {format}")));
        assert_eq!(briefings_in(&roster("")), [false, false]);
        assert_eq!(briefings_in(&roster("--side blue")), [true, false]);
    }
    let roster = passes(folder.shell("roster mill_raid --side blue --set prize=7"));
    for line in [
        "Take the wood, which is worth 7 points.\n\nGet the",
        "| Mill Wood | 7 points, held by Red |  |  | 4in, 10.5in |",
        "| North Road | exit for Blue, 2 points a unit |  |  | 12in, 12in |",
        "| 17in, 1in, in reserve |",
    ] {
        assert!(roster.contains(line), "{line}\n{roster}");
    }
    assert!(!roster.contains("Picket"));
    refused(folder.shell("roster mill_raid --side green"), 2, "no side called `green`");
}

#[test]
fn a_holder_that_a_secret_decided_is_kept_from_the_other_side() {
    let folder = with_variant(
        "mill_raid",
        "amend unit Foot { add secret var is_digging: Bool = false }
        decision pace(side: Side) -> Bool { by side; from [true, false] }
        replace sequence turn {
          phase dig { van.is_digging = true; if van.is_digging { ford.holder = blue } }
          phase ask { let quick = pace(red); log \"{quick}\" }
        }",
    );
    passes(folder.converse("play game --player red=human --save a.battle", "quit\n"));
    let holder = |side| {
        json(&folder, &format!("replay a.battle --side {side}"))["objectives"][1]["holder"].clone()
    };
    assert_eq!([holder("blue"), holder("red")], [json!("blue"), json!(null)]);
}

#[test]
fn only_a_game_that_uses_the_librarys_objective_lists_it() {
    let folder = Folder::with_examples();
    assert!(passes(folder.shell("list raid")).contains("unit Objective"));
    let prose = "/// Objective\nrule aim \"Objective\" () -> Text { \"{1} points_held\" } // is_at";
    folder.write("plain.rules", format!("ruleset plain\nunit Foot {{}}\n{prose}\n"));
    assert!(!passes(folder.shell("list plain")).contains("unit Objective"));
}
