//! The limits on playing, saving and playtesting.

#![allow(clippy::disallowed_types, reason = "a huge file is made without writing to it")]

use std::fs::File;

use enfilade_play::limits::*;
use enfilade_report::limits::*;

use super::*;

#[test]
fn a_huge_file_is_not_read_as_a_save() {
    let folder = Folder::empty().capped();
    let replay = |bytes: usize| {
        File::create(folder.path("film")).unwrap().set_len(bytes as u64).unwrap();
        folder.shell("replay film")
    };
    refused(replay(SAVE_BYTES), 1, "is not a saved battle");
    refused(replay(SAVE_BYTES + 1), 1, &format!("limit of {SAVE_BYTES} bytes"));
}

#[test]
fn input_that_is_no_players_ends_the_sitting() {
    let folder = Folder::with_examples().capped();
    let is_heard =
        |noise: String| passes(folder.converse(AS_SOUTH, noise + "3\n")).contains("told to ambush");
    let long = |bytes: usize| is_heard("x".repeat(bytes - 1) + "\n");
    assert_eq!((long(ANSWER_BYTES), long(ANSWER_BYTES + 1)), (true, false));
    let idle = |answers: usize| is_heard("hint\n".repeat(answers));
    assert_eq!((idle(IDLE_ANSWERS - 1), idle(IDLE_ANSWERS)), (true, false));
}

#[test]
fn a_very_long_battle_keeps_its_first_maps_and_its_last() {
    const PARTS: usize = 1_000;
    let corners =
        (0..PARTS - 2).map(|at| format!("({at}in, {}in)", at % 2)).collect::<Vec<_>>().join(", ");
    let folder = with_variant(
        "two_rounds",
        &format!(
            "enum Terrain {{ fence }}
            map table 1000in by 500in {{ fence line {corners} }}
            replace clock 600 turns
            replace sequence turn {{ phase wait {{ }} }}"
        ),
    )
    .capped();
    let page = passes(folder.shell("play game --format html"));
    assert_eq!(page.matches("<figure>").count(), MAP_PARTS / PARTS + 1);
    assert!(page.contains("The map: Turn 600") && !page.contains("The map: Turn 599"));
}

#[test]
fn the_number_of_runs_is_limited() {
    for runs in [0, RUNS + 1] {
        let ran =
            Folder::with_examples().capped().shell(&format!("simulate two_rounds --runs {runs}"));
        refused(ran, 2, &format!("1..={RUNS}"));
    }
}

#[test]
fn a_turn_of_a_large_battle_gets_more_steps() {
    use enfilade_runtime::limits::{STEPS, UNITS_FOR_STEPS};
    for (units, limit) in [(UNITS_FOR_STEPS, STEPS), (UNITS_FOR_STEPS + 1, 2 * STEPS)] {
        let scenario = format!(
            "scenario host of pickets
            side north_army {{\n{}}}
            replace sequence turn {{
              phase dither {{
                var ones = [1] * 99999
                while not ones.contains(2) {{}}
              }}
            }}",
            "Officer\n".repeat(units)
        );
        let ran = Folder::with_examples()
            .capped()
            .write("host.rules", scenario)
            .shell("simulate host.rules");
        refused(ran, 1, &format!("limit of {limit} steps"));
    }
}

/// Each turn, every company steps an inch north and changes two fields. One side also lists its friends,
/// which is more garbage than the heap could hold.
#[test]
fn the_most_units_can_all_move_and_change_in_a_turn() {
    use enfilade_compiler::limits::UNITS;
    let ranks = |side: usize| -> String {
        let company =
            |n| format!("Company at ({}in, {}in) facing north\n", 2 + n % 100 * 2, 2 + n / 100 * 3);
        (side * UNITS / 2..(side + 1) * UNITS / 2).map(company).collect()
    };
    let scenario = format!(
        "ruleset host
        sides blue, red
        unit Company {{
          var men: Men = 100 men
          var marched: Length = 0in
          footprint 1in by 1/2in
          strength men
        }}
        map table 204in by 370in {{ }}
        clock 2 turns
        side blue {{\n{}}}
        side red {{\n{}}}
        sequence turn {{
          phase march {{
            for company in units(Company) {{
              company.marched += move_by(company, 1in)
              company.men -= 1 men
              if company.side == blue and turn_number() == 1 and friends(company).size != {} {{
                remove(company)
              }}
            }}
          }}
        }}
        rule victory() -> Side? {{ if units(Company).every(it => it.marched == 2in) {{ blue }} else {{ none }} }}",
        ranks(0),
        ranks(1),
        UNITS / 2 - 1,
    );
    let folder = Folder::empty().capped();
    let played =
        passes(folder.write("host.rules", scenario).shell("play host.rules --format json"));
    let played: serde_json::Value = serde_json::from_str(&played).unwrap();
    assert_eq!(played["winner"], "blue");
    assert_eq!(played["losses"]["red"]["lost"], UNITS as f64);
}

/// Each lap leaves enough garbage for a collection, in the middle of a rule that holds values of every kind.
#[test]
fn collecting_garbage_loses_nothing_that_a_battle_holds() {
    let game = r#"ruleset game
        sides blue
        unit Foot { var notes: [Text] = [] }
        side blue { Foot }
        clock 2 turns
        record Held { share: Number, names: [Text] }
        rule litter(lap: Int) -> Int { (1..12).map(n => ([n + 100 * lap] * 90000).size).sum }
        rule nested(lap: Int, held: Held) -> Text {
          let (roll, share) = (d1, chance(2d6 > 2 + lap) / 1000000000000)
          if held.names.size < 3 { nested(lap, Held(held.share / 7, held.names + ["{litter(lap)}"])) } else {
            "{held.names} {held.share * 49} {share * 1000000000000} {roll}"
          }
        }
        sequence turn {
          phase think {
            let foot = units(Foot)[1]
            for lap in 1..2 { foot.notes += [nested(lap, Held(1/99999999999, ["lap {lap}"]))] }
            log "{foot.notes[1]}; {foot.notes[foot.notes.size]}"
          }
        }"#;
    let played = json(Folder::empty().write("game.rules", game), "play game.rules --explain");
    // Two dice beat 3 in 33 ways of 36, and beat 4 in 30.
    let note =
        |lap, share| format!(r#"["lap {lap}", "1080000", "1080000"] 1/99999999999 {share} 1"#);
    assert_eq!(log(&played), [&format!("{}; {}", note(1, "11/12"), note(2, "5/6")); 2]);
}
