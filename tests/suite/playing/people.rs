//! A person at the keyboard.

use super::*;

#[test]
fn a_person_is_shown_the_map_and_helped_past_mistakes() {
    let answers = "\nfour\n9\n1 2\nhelp\nhint\nmap Z\nwhy\nundo\nsave\nAmbush\nquit\n";
    snapshot("person", &passes(Folder::with_examples().converse(AS_SOUTH, answers)));
}

#[test]
fn taking_all_advice_gives_the_built_in_players_battle() {
    let folder = Folder::with_examples();
    let ran = folder
        .converse("play mill_lane --seed 4 --player human --format json", "advice\n".repeat(200));
    assert!(ran.err.contains("You take"), "the dialogue keeps out of the JSON's way");
    assert_eq!(log(&ran.json()), log(&json(&folder, "play mill_lane --seed 4")));
}

#[test]
fn what_is_undone_leaves_no_trace() {
    let folder = Folder::with_examples();
    passes(folder.converse(&format!("{AS_SOUTH} --save straight"), "2\n2\n1\n1\n"));
    let screen = passes(folder.converse(
        &format!("{AS_SOUTH} --save winding"),
        "3\nundo\nundo\n2\n1\n3\nu\nu\n2\n1\n1\n",
    ));
    assert_eq!(read(&folder, "winding"), read(&folder, "straight"));
    assert_eq!(
        (screen.matches("Taken back.").count(), screen.matches("no move to take back").count()),
        (3, 1)
    );
}

#[test]
fn a_phase_can_be_left_to_the_built_in_player() {
    let folder = Folder::with_examples();
    let screen = passes(folder.converse(AS_SOUTH, "finish\nfinish\nundo\n"));
    assert!(screen.contains("Militia is told to advance.") && screen.contains("Choose a target"));
    let (before, after) = screen.split_once("Taken back.").unwrap();
    assert!(!before.contains("Orders for Militia"), "{screen}");
    assert!(after.contains("Orders for Rangers") && after.contains("b↖  Militia"), "{screen}");
}

#[test]
fn real_dice_decide_the_battle() {
    let folder = Folder::with_examples();
    let screen = passes(folder.converse("play two_rounds --real-dice", "7\n1 2\nsix\n5\n"));
    assert!(
        screen.contains("This needs 1 face") && screen.contains("Victory to Blue on turn 1."),
        "{screen}"
    );
    let screen = passes(folder.converse("play two_rounds --real-dice", "4\n5\nundo\n6\n"));
    assert!(screen.contains("Victory to Red on turn 1."), "{screen}");
    assert_eq!(moves(&folder, "two_rounds-2.battle"), ["hand roll 6: 4", "hand roll 6: 6"]);
}

#[test]
fn real_dice_can_be_taken_up_and_put_down() {
    let folder = Folder::with_examples();
    let screen = passes(folder.converse(AS_SOUTH, "dice\n2\n2\n2\n6, 5\nwhy\n1\ndice\n"));
    assert!(screen.contains("Roll 2d6 for Volley: Grenadiers, Rangers"), "{screen}");
    assert!(
        screen.contains("|   Roll 2d6: 6, 5") && screen.contains("Rangers, which loses 40 men")
    );
    let rolls = moves(&folder, "mill_lane.battle").into_iter().filter(|made| made.contains("roll"));
    assert_eq!(rolls.map(|made| made.starts_with("hand")).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn several_options_are_taken_at_once() {
    let folder = with_variant(
        "two_rounds",
        "decision picks() -> [Int] { by blue\n from 11..22\n choose 0..2 }
        amend sequence turn { add phase pick before fire { log \"Took {picks()}.\" } }",
    );
    let play = |answers| passes(folder.converse("play game --player human", answers));
    let screen = play("1 2 3\n2 2\nall\n12,1\n");
    assert!(
        screen.contains("Type up to 2 of the numbers") && screen.contains("given twice"),
        "{screen}"
    );
    assert!(screen.contains("Took [22, 11].") && play("0\n").contains("Took []."), "{screen}");
}

#[test]
fn bytes_that_are_not_text_are_only_a_wrong_answer() {
    let folder = Folder::with_examples();
    let screen = passes(
        folder.converse(AS_SOUTH, &b"\xff\xfe\0\x1b[2J\r\n99999999999999999999999\r\n3\r\n"[..]),
    );
    assert_eq!(
        (screen.matches("Type a number from 1 to 3.").count(), screen.contains('\u{1b}')),
        (2, false)
    );
    assert!(
        screen.contains("Rangers is told to ambush.")
            && screen.ends_with("enfilade replay mill_lane.battle\n")
    );
}

/// North's order is `ambush`, and a log and its workings depend on it.
fn with_an_ambush() -> Folder {
    with_variant(
        "mill_lane",
        "amend decision orders { replace prefer order => if order is ambush { 1 } else { 0 } }
        rule lurk(order: Order) -> Int { d6 }
        amend sequence turn {
          add phase lurk { log \"Quiet.\"; lurk(units(Company)[1].order); log \"Still.\" }
        }",
    )
}

#[test]
fn the_other_sides_secrets_are_on_no_screen_and_in_no_report() {
    let folder = with_an_ambush();
    let line = "play game --seed 1 --player script --player south_army=human --explain --save battle -o now.html";
    let screen = passes(folder.converse(line, "1\nmap\nwhy\nmap A\n")).replace("3. ambush", "");
    assert!(screen.contains("Rangers is told to hold.") && screen.contains("Still."));
    let shown = |flags: &str| passes(folder.shell(&format!("replay battle --explain {flags}")));
    let public = ["--show", "--format json", "--format html"].map(shown);
    for text in public.iter().chain([&read(&folder, "now.html")]) {
        assert!(
            text.contains("Still.") && !text.contains("ambush") && !text.contains("is told to"),
            "{text}"
        );
    }
    assert!(
        !screen.contains("ambush") && !shown("--side south_army --format html").contains("ambush")
    );
    for format in ["text", "json", "html"] {
        let north = shown(&format!("--side north_army --format {format}"));
        assert!(
            north.contains("lurk (order: ambush)") && !north.contains("told to hold"),
            "{north}"
        );
    }
}

#[test]
fn nothing_is_secret_once_the_battle_is_over() {
    let folder = with_an_ambush();
    let line = "play game --seed 1 --player script --player south_army=human";
    passes(folder.converse(line, "1\n".repeat(50)));
    assert!(log(&json(&folder, "replay game.battle")).contains(&"Grenadiers is told to ambush."));
}

#[test]
fn a_shared_screen_is_cleared_before_it_changes_hands() {
    let ran = Folder::with_examples()
        .converse("play mill_lane --seed 1 --player human", "\n3\n\n1\n\nmap\nquit\n");
    let screen = passes(ran).replace("3. ambush", "");
    let sittings: Vec<&str> = screen.split("- - - - -").collect();
    let [north, south, north_again, room] = sittings[..] else { panic!("{screen}") };
    assert!(
        north.contains("The screen goes to North") && south.contains("The screen goes to South")
    );
    assert!(!south.contains("ambush") && !room.contains("ambush"), "{screen}");
    assert!(
        north_again.contains("Grenadiers is told to ambush.")
            && north_again.contains("order: ambush")
    );
    assert!(
        !north_again.contains("Rangers is told") && !north_again.contains("order: hold"),
        "{screen}"
    );
    assert!(north_again.contains("Militia arrives."));
}

#[test]
fn a_game_without_secrets_needs_no_handing_over() {
    let folder = with_variant(
        "two_rounds",
        "decision taunt(side: Side) -> Int { by side\n from 1..2 }
        amend sequence turn { add phase taunts before fire { taunt(blue); taunt(red) } }",
    );
    let screen = passes(folder.converse("play game --player human", "1\n"));
    assert!(screen.contains("Red: ") && !screen.contains("The screen goes"), "{screen}");
}
