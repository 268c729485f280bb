//! Points that a player names in place of a listed option. In `scouts`, a rider at (10in, 10in) may
//! go 5in in each of three turns, and only staying put is listed.

use enfilade::play::*;
use serde_json::json;

use super::*;

const AS_BLUE: &str = "--seed 1 --player blue=human";

fn play(folder: &Folder, game: &str, save: &str, answers: &str) -> String {
    passes(folder.converse(&format!("play {game} {AS_BLUE} --save {save}"), answers))
}

#[test]
fn a_point_becomes_a_move_that_is_labelled_saved_and_replayed() {
    let folder = Folder::with_examples();
    let screen = play(&folder, "scouts", "it", "13in, 14in\n13, 16\n");
    assert!(screen.contains("You take a ride of 5in.\n    Scout rides 5in."), "{screen}");
    assert!(screen.contains("Scout is at 13in, 16in."), "{screen}");
    assert_eq!(
        moves(&folder, "it"),
        ["hand side 1 at: 330200 355600", "hand side 1 at: 330200 406400"]
    );
    assert!(read(&folder, "it").contains("\"version\": 3"));
    passes(folder.converse("replay it --player random", "dice\n"));
    let rides = ["Scout rides 5in.", "Scout rides 2in.", "Scout rides 0in."];
    assert_eq!(log(&json(&folder, "replay it")), rides);
}

#[test]
fn what_is_refused_or_undone_leaves_no_trace() {
    let folder = Folder::with_examples();
    play(&folder, "scouts", "straight", "13, 14\n1\n");
    let far = "9".repeat(40);
    let answers = format!("13, 14.01\n{far}, 1\n12, 9cm\n9, 9\nu\n13, 14\n12, 12\n1, 1\nu\n1\n");
    let screen = play(&folder, "scouts", "winding", &answers);
    assert_eq!(screen.matches("The rules do not allow that point.").count(), 3, "{screen}");
    assert_eq!(read(&folder, "winding"), read(&folder, "straight"));
    passes(folder.converse("replay winding", "undo\nundo\n1\n"));
    assert_eq!(moves(&folder, "winding"), ["hand side 1 of 1: 1"]);
    assert!(read(&folder, "winding").contains("\"version\": 2"));
}

#[test]
fn scripts_rolls_and_odds_take_only_listed_options() {
    let folder = Folder::with_examples();
    for player in ["builtin", "random"] {
        let battle = json(&folder, &format!("play scouts --player {player}"));
        assert_eq!(log(&battle), ["Scout rides 0in."; 3]);
    }
    let ride = "ride(Rider(side: blue, at: (1in, 1in))).length";
    assert_eq!(json(&folder, &format!("odds '{ride} / 1in' -r scouts"))["mean"], json!(0.0));
    assert!(passes(folder.shell(&format!("roll '{ride}' -r scouts"))).trim_end().ends_with("0in"));
}

#[test]
fn a_variant_replaces_removes_and_adds_the_line() {
    let changed = |line: &str, answers: &str| {
        let folder = with_variant("scouts", &format!("amend decision ride {{ {line} }}"));
        play(&folder, "game", "it", answers)
    };
    let screen = changed("replace anywhere (x, y) => Ride((x, y), x + y)", "30, 2\n");
    assert!(screen.contains("Scout rides 32in."), "{screen}");
    assert!(changed("replace let allowance = 20in", "10, 30\n").contains("Scout rides 20in."));
    assert!(!changed("remove anywhere", "").contains("Blue: Ride"));

    let folder = with_variant(
        "scouts",
        "decision spot() -> Length? { by blue\n from [] }
        amend sequence turn { add phase spot before riding { log \"Took {spot()}.\" } }",
    );
    folder.write(
        "free.rules",
        "variant free of game\namend decision spot { add anywhere (x, y) => y }",
    );
    assert!(!play(&folder, "game", "it", "").contains("Blue: Spot"));
    let screen = play(&folder, "free", "free", "1, 7\n1\n0\n");
    assert!(screen.contains("Took 7in.") && screen.contains("Took none."), "{screen}");
}

#[test]
fn a_fault_at_a_point_refuses_only_that_point() {
    let line = "replace anywhere (x, y) => Ride((x, y), 1in * (x / y) * mean(d3))";
    let folder = with_variant("scouts", &format!("amend decision ride {{ {line} }}"));
    let screen = play(&folder, "game", "it", "3, 0\n6, 2\n");
    assert!(screen.contains("The rules cannot judge that point."), "{screen}");
    assert!(screen.contains("Scout rides 6in."), "{screen}");
    assert_eq!(moves(&folder, "it").len(), 1);
}

/// Red's picket secretly lies in wait, which is kept in `alarm` too.
fn with_an_ambush(allowance: &str) -> Folder {
    let text = format!(
        "var alarm = false
        amend unit Rider {{ add secret var lurks: Bool = false }}
        amend decision ride {{ replace let allowance = {allowance} }}
        amend sequence turn {{
          add phase lurk before riding {{
            let picket = units(Rider, red)[1]
            picket.lurks = true
            alarm = picket.lurks
          }}
        }}"
    );
    with_variant("scouts", &text)
}

#[test]
fn the_line_sees_only_what_its_side_does() {
    let folder = with_an_ambush("if enemies(rider)[1].lurks { 1in } else { 5in }");
    assert!(play(&folder, "game", "it", "13, 14\n").contains("Scout rides 5in."));

    // Only a point that the secret makes a difference to is turned down.
    let screen =
        play(&with_an_ambush("if alarm { 1in } else { 5in }"), "game", "it", "13, 14\n10, 11\n");
    assert!(screen.contains("depend on something that was changed by a secret"), "{screen}");
    assert!(!screen.contains("rides 5in") && screen.contains("Scout rides 1in."), "{screen}");
}

#[test]
fn a_move_that_rests_on_the_sides_own_secret_is_as_secret() {
    let folder = with_an_ambush("if rider.lurks { 1in } else { 5in }");
    assert!(play(&folder, "game", "it", "13, 14\n").contains("Scout rides 5in."));
    assert!(!passes(folder.shell("replay it --side red")).contains("rides 5in"));
}

/// Rides north by so many inches a turn.
struct Northward(i64);

impl Player for Northward {
    fn choose(&mut self, _: &mut View) -> Option<Vec<usize>> {
        None
    }

    fn choose_point(&mut self, view: &mut View) -> Option<Point> {
        let here = view.scene()?.pieces[0].footprint?.position;
        let point = Point { y: here.y + self.0 * 25_400, ..here };
        let OptionValue::Record { fields, .. } = view.option_at(point)?.value else { return None };
        assert_eq!(fields[0].1, OptionValue::Point(point));
        Some(point)
    }
}

#[test]
fn a_programs_own_player_tries_and_names_points() {
    let folder = Folder::with_examples();
    let rules = enfilade::load(folder.path("scouts.rules").to_str().unwrap()).unwrap();
    let account = |inches| rules.play_with(1, "blue", &mut Northward(inches)).unwrap();
    assert_eq!(account(4).account().matches("Scout rides 4in.").count(), 3);
    assert_eq!(account(6).account().matches("Scout rides 0in.").count(), 3);
}

#[test]
fn a_programs_own_player_names_points_in_a_playtest_too() {
    let rule = "rule victory() -> Side? {
        let (_, north) = units(Rider, blue)[1].position
        if north == 22in { blue } else { none }
    }";
    let folder = with_variant("scouts", rule);
    let rules = enfilade::load(folder.path("game.rules").to_str().unwrap()).unwrap();
    let draws =
        |inches| rules.simulate_with(4, 1, "blue", move || Northward(inches)).unwrap().draws();
    assert_eq!((draws(4), draws(3)), (0, 4));
}

/// Keeps the values of the options that it is offered.
struct Watcher(Vec<OptionValue>);

impl Player for Watcher {
    fn choose(&mut self, view: &mut View) -> Option<Vec<usize>> {
        self.0.extend(view.decision().options.into_iter().map(|option| option.value));
        None
    }
}

#[test]
fn a_whole_move_is_given_with_its_end_and_its_path() {
    let folder = with_variant(
        "scouts",
        "record Move { end: Footprint, cost: Length, contact: Unit?, path: [Footprint] }
        decision charge(rider: Rider) -> Move? {
          let end = Footprint((10in, 12in), 90deg)
          by blue
          from [Move(end, 3in, enemies(rider)[1], [rider.footprint, end])]
        }
        amend sequence turn { add phase charge before riding { charge(units(Rider, blue)[1]) } }",
    );
    let rules = enfilade::load(folder.path("game.rules").to_str().unwrap()).unwrap();
    let mut watcher = Watcher(Vec::new());
    rules.play_with(1, "blue", &mut watcher).unwrap();
    let [start, end] = [(254_000, 0), (304_800, 90_000)].map(|(y, facing)| Footprint {
        position: Point { x: 254_000, y },
        facing,
        ..Footprint::default()
    });
    let expected =
        OptionValue::Move { end, cost: 76_200, path: vec![start, end], contact: Some(1) };
    assert_eq!((&watcher.0[0], watcher.0[0].unit()), (&expected, Some(1)));
}
