//! Menus that fit on a screen, and hexes typed in place of numbers.

use enfilade_report::limits::MENU_LINES;

use super::*;

/// What is on the screen before each prompt, from the question on, when a person answers `decision`
/// for a unit in 0505 on a map of 40 hexes by 40.
fn screens(decision: &str, answers: &str) -> Vec<String> {
    let game = format!(
        r#"ruleset game
        sides blue, red
        unit Foot {{}}
        map hexes 0101 to 4040 even columns down {{ }}
        clock 1 turns
        side blue {{ Foot "1st" at 0505 }}
        side red {{ Foot "2nd" at 4040 }}
        decision pick(foot: Foot) -> {decision}
        sequence turn {{ phase all {{ log "Took {{pick(units(Foot, blue)[1])}}." }} }}"#
    );
    let folder = Folder::empty();
    let screen =
        passes(folder.write("game.rules", game).converse("play game --player human", answers));
    let asked = &screen[screen.find("\nBlue: Pick").unwrap()..];
    let after_the_answer = |(at, text): (usize, &str)| match at {
        0 => text.to_owned(),
        _ => text.split_once('\n').unwrap_or_default().1.to_owned(),
    };
    asked.split("\n> ").enumerate().map(after_the_answer).collect()
}

/// The numbers of the options on a screen, which must be small enough.
#[track_caller]
fn numbers(screen: &str) -> Vec<usize> {
    let rows = screen.lines().map(|line| line.chars().count().div_ceil(80).max(1));
    assert!(rows.sum::<usize>() <= MENU_LINES, "{screen}");
    let words =
        screen.lines().filter(|line| line.starts_with("  ")).flat_map(str::split_whitespace);
    words.filter_map(|word| word.trim_start_matches('#').strip_suffix('.')?.parse().ok()).collect()
}

/// All 1,600 hexes, column by column, so that hex CCRR is option 40 * (CC - 1) + RR. The labels
/// give no hex away.
const EVERY_HEX: &str = r#"Hex {
    by blue
    from hexes_within(0101, 80 hexes).sort_by(it => 100 * hex_column(it) + hex_row(it))
    label it => "somewhere"
    prefer it => if hex_column(it) == 30 and hex_row(it) > 37 { hex_row(it) } else { none }
}"#;

#[test]
fn a_long_menu_shows_the_advice_staying_put_the_best_and_then_the_first() {
    let shown = screens(EVERY_HEX, "");
    assert_eq!(numbers(&shown[0])[..7], [1200, 165, 1199, 1198, 1, 2, 3]);
    assert!(shown[0].contains("#1200. somewhere") && shown[0].contains("of 1600 options. `list`"));
}

#[test]
fn list_shows_every_option_once_and_then_begins_again() {
    let shown = screens(EVERY_HEX, &"list\n".repeat(40));
    let listed: Vec<usize> = shown[1..=40].iter().flat_map(|page| numbers(page)).collect();
    assert_eq!(listed[..1602], (1..=1600).chain(1..=2).collect::<Vec<_>>());
}

#[test]
fn a_menu_is_whole_up_to_the_limit_and_short_past_it() {
    let menu = |count: usize, width: usize| {
        let label = "x".repeat(width);
        let decision = format!("Int {{ by blue\n from 1..{count}\n label n => \"{label}\" }}");
        let shown = screens(&decision, "list\n");
        assert!(!numbers(&shown[1]).is_empty());
        (numbers(&shown[0]).len(), shown[0].contains("`list`"))
    };
    // A blank line, the question and the unit come first, and a short menu ends with two notes.
    let room = MENU_LINES - 3;
    assert_eq!((menu(room, 50), menu(room + 1, 50)), ((room, false), (room - 2, true)));
    assert_eq!(menu(9, 5_000), ((room - 2) / 2, true));
}

#[test]
fn a_hex_and_an_option_with_the_same_digits_are_told_apart() {
    let took = |answer: &str| screens(EVERY_HEX, answer).remove(1);
    let hex = took("1204\n");
    assert!(hex.starts_with("You take 444 (somewhere).") && hex.contains("Took 1204."), "{hex}");
    assert!(took("#1204\n").contains("Took 3104."));
    assert!(took("0012\n").starts_with("Hex 0012 is not on the map."));
    assert!(took("012\n").starts_with("Type a number from 1 to #1600, or a hex such as 3040."));
    assert!(took("12\n").contains("Took 0112."));
    let counted = screens("Int { by blue\n from 1..20 }", "0012\n12\n");
    assert!(counted[1].starts_with("0012 is a hex") && counted[2].contains("Took 12."));
}

#[test]
fn a_hex_is_matched_by_value_and_several_ways_to_it_are_listed() {
    let paths = r#"[Hex] {
        by blue
        let paths: [[Hex]] = [[0504, 0503], [0604, 0603], [0504, 0603], [0506]]
        from paths
        label path => "{path[1]} first"
    }"#;
    let shown = screens(paths, "0504\n0603\n0503\n");
    assert!(shown[1].starts_with("Hex 0504 is out of reach"), "{shown:?}");
    assert!(shown[2].starts_with("2 options end in 0603."), "{shown:?}");
    assert_eq!(numbers(&shown[2]), [2, 3]);
    assert!(shown[3].contains("Took [0504, 0503]."), "{shown:?}");
}

#[test]
fn several_hexes_and_numbers_are_taken_at_once() {
    let shown = screens("[Hex] { by blue\n from [0101, 0202, 0303] }", "0303, 1\n");
    assert!(shown[1].contains("Took [0303, 0101]."), "{shown:?}");
}

#[test]
fn an_option_called_list_is_taken_by_its_name() {
    let shown = screens("Text { by blue\n from [\"sink\", \"list\"] }", "list\n");
    assert!(shown[1].contains("Took list."), "{shown:?}");
}

#[test]
fn each_side_can_fight_all_of_chickamauga_in_400_questions() {
    for side in ["union", "confederate"] {
        let line = format!("play chickamauga --seed 1 --player {side}=human --skill 1");
        let screen = passes(Folder::empty().converse(&line, "advice\n".repeat(400)));
        assert!(screen.contains("Time is up"), "{side} is asked more often");
    }
}
