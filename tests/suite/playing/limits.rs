//! The limits on playing, saving and playtesting.

#![allow(clippy::disallowed_types, reason = "a huge file is made without writing to it")]

use std::fs::File;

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
