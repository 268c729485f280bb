//! Hidden units. Most of these play one battle twice, with Red's Rangers in different places.

use super::*;

const GAME: &str = r#"
ruleset game
sides blue, red
var acted: [Foot] = []
var nearest: Foot? = none
unit Foot {
  var stands: Int = 4
  var has_moved: Bool = false
  var target: Foot? = none
  footprint 4in by 1in
  strength stands * 100 men
  status "{if in_play { position } else { none }}, {enemies(self).size} enemies, after {target}"
}
rule closest(unit: Foot) -> Foot? { enemies(unit).min_by(it => distance(unit, it)) }
rule rally(unit: Foot) { d8; log "A rally." }
decision march(unit: Foot) -> Length {
  by unit.side
  ask "{units(Foot)}, {roster(Foot)}, {acted}, {nearest}, {unit.target}, {closest(unit)}"
  from (1..12).map(n => n * 1in).where(length => room(unit, length) == length)
  prefer length => length
}
decision advance(unit: Foot) -> Move {
  by unit.side
  from moves(unit, 12in, into: enemies(unit))
  anywhere point => way_to(unit, point, 12in)
  label move => described(move)
  prefer move => -distance(move.end, (10in, 30in))
}
decision shoot(unit: Foot, among: [Foot]) -> Foot? { by unit.side, from among, prefer it => 1 }
decision watch(unit: Foot, foe: Foot) -> Bool { by unit.side, from [true, false] }
decision aim(unit: Foot, range: Length) -> Bool { by unit.side, ask "{range}", from [true, false] }
decision recall() -> Bool {
  let it = remembered()
  by blue, ask "{it.position}, {it.stands}, {it.on_table}", from [true, false]
}
rule remembered() -> Foot { units(Foot, blue)[1].target otherwise units(Foot, blue)[1] }
decision pause() -> Bool { by blue, from [true, false] }
rule act(mine: Foot) {}
sequence turn { phase act { act(units(Foot, blue)[1]); log "The drums beat."; pause() } }
"#;

const FIELD: &str = r#"
scenario field of game
setting ahead = 5in
clock 2 turns
map table 40in by 40in {}
side blue { Foot "Line" at (10in, 2in) }
side red {
  rangers = hidden Foot "Rangers" at (10in, 2in + ahead) facing south
  guard = Foot "Guard" at (10in, 22in) facing south
  hidden Foot "Scouts" at (30in, 2in + ahead) facing south arrives turn 1
}
replace rule act(mine: Foot) { STEPS }
"#;

fn with_steps(steps: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("game.rules", GAME).write("field.rules", FIELD.replace("STEPS", steps));
    folder
}

/// All that Blue's player is shown up to its first decision, and then in each kind of report.
fn blues_view(steps: &str, ahead: &str) -> String {
    let folder = with_steps(steps);
    let line = format!("play field --seed 1 --player blue=human --explain --set ahead={ahead}");
    let screen = passes(folder.converse(&line, "map\nmap Rangers\nhint\nwhy\nquit\n"));
    let report = json(&folder, "replay field.battle --side blue --explain");
    let page = passes(folder.shell("replay field.battle --side blue --explain --format html"));
    let all = format!("{screen}{}{}{}{page}", report["log"], report["units"], report["losses"]);
    all.replace(&format!("ahead = {ahead}"), "").replace(&format!("ahead={ahead}"), "")
}

/// The account as one side has it at Blue's first decision, without the arrival and the last line.
fn account(steps: &str, side: &str) -> Vec<String> {
    let folder = with_steps(steps);
    passes(folder.converse("play field --seed 1 --player blue=human", "quit\n"));
    let report = json(&folder, &format!("replay field.battle --side {side}"));
    let lines = log(&report).into_iter().filter(|line| *line != "Scouts arrives.");
    let mut lines: Vec<String> = lines.map(str::to_owned).collect();
    assert_eq!(lines.pop().as_deref(), Some("The drums beat."), "{steps}");
    lines
}

#[test]
fn blue_cannot_tell_where_a_hidden_unit_is() {
    for steps in [
        r#"march(mine)"#,
        r#"advance(mine)"#,
        r#"shoot(mine, enemies(mine).where(it => distance(mine, it) < 25in))"#,
        r#"let foes = enemies(mine).sort_by(it => distance(mine, it)); shoot(mine, foes)"#,
        r#"watch(mine, closest(mine) otherwise guard)"#,
        r#"aim(mine, room(mine, 30in))"#,
        r#"for it in units(Foot) { acted += [it]; log "{it} is at {it.position}." }; march(mine)"#,
        r#"log "{rangers.position}"; log "{enemies(mine)}"; log "{units(Foot).size}""#,
        r#"if distance(mine, rangers) < 6in { log "Near." } else { log "Far." }"#,
        r#"if distance(mine, rangers) < 6in { rangers.stands -= 1; rally(rangers) }"#,
        r#"if distance(mine, rangers) < 6in { nearest = guard; mine.target = rangers }; march(mine)"#,
        r#"log "{move_by(rangers, 9in)}""#,
        r#"log "{units(Foot).sum(it => distance(mine, it))}""#,
        r#"for (it, range) in enemies(mine).map(it => (it, distance(mine, it))) { log "{range}" }"#,
    ] {
        let view = blues_view(steps, "5in");
        let named = view.replace("map Rangers", "").replace("called `Rangers`", "");
        assert!(!named.contains("Rangers") && !named.contains("Scouts"), "{steps}\n{view}");
        assert_eq!(view, blues_view(steps, "30in"), "{steps}");
    }
}

#[test]
fn a_line_is_kept_only_if_a_hidden_unit_made_a_difference_to_it() {
    for (steps, line, is_open) in [
        (r#"log "{rangers}""#, "Rangers", false),
        (r#"rally(rangers)"#, "A rally.", false),
        (r#"log "{closest(mine)}""#, "Rangers", false),
        (r#"log "{room(mine, 12in)}""#, "5in", false),
        (r#"log "{line_of_sight(mine, guard)}""#, "false", false),
        (r#"log "{enemies(mine).count(it => distance(mine, it) < 6in)}""#, "1", false),
        (r#"log "{enemies(mine).any(it => distance(mine, it) < 6in)}""#, "true", false),
        (r#"var n = 0; for it in enemies(mine) { n += 1 }; log "{n}""#, "3", false),
        (r#"log "{way_ahead(mine, 12in).length}""#, "5in", false),
        (r#"log "{way_ahead(guard, 2in, Handling(through: friends(guard))).length}""#, "2in", true),
        (r#"log "{in_sight(mine, guard)}""#, "false", false),
        (r#"log "{room(mine, 4in)}""#, "4in", true),
        (r#"log "{move_by(mine, 12in)}""#, "5in", true),
        (r#"log "{enemies(mine).count(it => distance(mine, it) < 2in)}""#, "0", true),
        (r#"log "{enemies(mine).any(it => not it.has_moved)}""#, "true", true),
        (r#"if enemies(mine).size > 0 { log "{enemies(mine) == []}" }"#, "false", true),
        (r#"log "{enemies(mine).where(it => not is_hidden(it)).size}""#, "1", true),
        (r#"log "{enemies(mine).min_by(it => distance(guard, it))}""#, "Guard", true),
        (r#"for it in enemies(mine) { if it.stands == 0 { return } }; log "On.""#, "On.", true),
        (
            r#"var n = 0; for it in enemies(mine) { if it.stands == 0 { n += 1; break } }; log "{n}""#,
            "0",
            true,
        ),
        (r#"mine.stands -= rangers.stands - 3; log "{mine.stands}""#, "3", true),
        (r#"let range = distance(mine, rangers); spot(rangers); log "{range}""#, "5in", true),
        (r#"if room(mine, 6in) < 6in { spot(rangers); log "Halt." }"#, "Halt.", true),
        (
            r#"for it in enemies(mine).where(it => distance(mine, it) < 6in) { spot(it); log "{it}" }"#,
            "Rangers",
            true,
        ),
        (
            r#"for it in units(Foot).flat_map(it => if it == mine { [d1] } else { [] }) { log "{it}" }"#,
            "1",
            true,
        ),
        (
            r#"for it in units(Foot).flat_map(it => if it == mine { [shoot(guard, [it])] } else { [] }) { log "{it}" }"#,
            "Line",
            true,
        ),
    ] {
        assert_eq!(account(steps, "red"), [line], "{steps}");
        assert_eq!(account(steps, "blue"), Vec::from_iter(is_open.then_some(line)), "{steps}");
    }
}

#[test]
fn a_side_chooses_as_if_the_way_were_clear_and_the_umpire_stops_it() {
    let steps = r#"let length = march(mine); log "{length} {move_by(mine, length)}""#;
    let battle = json(&with_steps(steps), "play field");
    assert!(log(&battle).contains(&"12in 5in"), "{battle}");
    let odds = json(&with_steps(""), "odds -r field 'march(units(Foot, blue)[1]) / 1in'");
    assert_eq!(odds["mean"].as_f64(), Some(12.0));
}

#[test]
fn a_whole_move_may_be_typed_into_a_hidden_unit_and_halts_there() {
    let steps =
        r#"let move = advance(mine); log "{move.length} {make_move(move)} {mine.position}""#;
    let folder = with_steps(steps);
    let screen = passes(folder.converse("play field --player blue=human", "10in, 8in\nquit\n"));
    assert!(screen.contains("6in false (10in, 7in)"), "{screen}");
}

#[test]
fn its_own_side_sees_a_hidden_unit_and_the_other_has_no_place_for_it() {
    let folder = with_steps("");
    passes(folder.converse("play field --player blue=human", "quit\n"));
    let units = |side: &str| {
        let report = json(&folder, &format!("replay field.battle --side {side}"));
        let each = report["units"].as_array().unwrap().iter();
        each.map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["hidden"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(units("blue"), ["Line null", "Guard null"]);
    assert_eq!(units("red"), ["Line null", "Rangers true", "Guard null", "Scouts true"]);
    let rosters = ["5in", "9in"].map(|ahead| {
        passes(folder.shell(&format!("roster field --set ahead={ahead} --format csv")))
    });
    assert!(rosters[0].contains("Rangers") && rosters[0] == rosters[1], "{rosters:?}");
}

#[test]
fn a_unit_that_slips_away_is_remembered_as_it_was_last_seen() {
    let steps = "mine.target = guard; hide(guard); move_by(guard, 3in); guard.stands = 1; recall()";
    let screen = passes(with_steps(steps).converse("play field --player blue=human", "quit\n"));
    assert!(screen.contains("(10in, 22in), 4, false"), "{screen}");
}

#[test]
fn nobody_is_asked_to_roll_for_a_hidden_enemy() {
    let folder = with_steps(
        "for it in enemies(mine).where(it => is_hidden(it)) { rally(it) }; d(enemies(mine)); d10; acted = []",
    );
    let screen = passes(folder.converse("play field --real-dice --player blue=human", "quit\n"));
    assert!(screen.matches("Roll ").count() == 1 && screen.contains("Roll d10"), "{screen}");
}

#[test]
fn a_decision_that_needs_a_hidden_enemy_stops_the_battle() {
    for (steps, words) in [
        ("watch(mine, rangers)", "The input `foe` of `watch` has a unit that is hidden from blue"),
        ("let gap = room(mine, 9in); aim(mine, gap)", "`range` of `aim` depends on a secret"),
        ("aim(mine, distance(mine, rangers))", "no place for a side that has never seen it"),
    ] {
        for line in ["play field", "simulate field --runs 2"] {
            refused(with_steps(steps).shell(line), 1, words);
        }
    }
}

#[test]
fn a_brigade_is_spotted_with_its_first_unit_and_a_minefield_is_hidden_from_all() {
    let folder = Folder::empty();
    folder.write("game.rules", format!("{GAME}unit Brigade {{}}\nunit Mines {{}}\n")).write(
        "field.rules",
        r#"scenario field of game
        clock 2 turns
        side blue { Foot "Line" at (10in, 2in) }
        side red {
          hidden Brigade "Reserve" facing south {
            left = Foot "Left" at (10in, 9in)
            Foot "Right" at (20in, 9in)
          }
        }
        neutral { hidden Mines "Pits" at (5in, 5in) }
        replace rule act(mine: Foot) {
          spot(left)
          for brigade in units(Brigade) { for it in subordinates(brigade, Foot) { log "{it}" } }
          for it in units(Mines) { log "{it}" }
        }"#,
    );
    passes(folder.converse("play field --player blue=human", "quit\n"));
    let [blue, red] =
        ["blue", "red"].map(|it| json(&folder, &format!("replay field.battle --side {it}")));
    assert_eq!(log(&blue), ["Left", "The drums beat."]);
    assert_eq!(log(&red), ["Left", "Right", "The drums beat."]);
    let units = blue["units"].as_array().unwrap();
    assert_eq!(Vec::from_iter(units.iter().map(|it| &it["name"])), ["Line", "Reserve", "Left"]);
    assert_eq!(units[2]["parent"], 1);
    assert!(!red["units"].to_string().contains("Pits"));
}

#[test]
fn people_who_share_a_screen_see_a_hidden_unit_only_in_its_own_sides_turn() {
    let folder = with_steps("watch(rangers, mine)");
    let line = "play field --player blue=human --player red=human";
    let screen = passes(folder.converse(line, "\n1\n\nmap\nquit\n"));
    let (before, rest) = screen.split_once("The screen goes to Red").unwrap();
    let (reds, blues) = rest.split_once("The screen goes to Blue").unwrap();
    assert_eq!(
        [before, reds, blues].map(|it| it.contains("Rangers")),
        [false, true, false],
        "{screen}"
    );
}

#[test]
fn only_its_own_sides_roster_says_where_a_hidden_unit_stands() {
    let folder = with_steps("");
    let differs = |side: &str, format: &str| {
        let [near, far] = ["5in", "9in"].map(|ahead| {
            let asked = format!("roster field --side {side} --set ahead={ahead} --format {format}");
            passes(folder.shell(&asked)).replace(&format!("ahead = {ahead}"), "")
        });
        near != far
    };
    for format in ["csv", "md", "html"] {
        assert_eq!([differs("red", format), differs("blue", format)], [true, false], "{format}");
    }
}

#[test]
fn a_unit_that_leaves_by_an_exit_unseen_is_in_no_report_of_the_other_sides() {
    let folder = with_steps("take_objectives(units(Foot))");
    let gap =
        r#"neutral { Objective "Gap" (exit_for: red, radius: 1in, points: 7) at (10in, 7in) }"#;
    folder.write("gap.rules", format!("variant gap of field\n{gap}"));
    passes(folder.converse("play gap --seed 1 --player blue=human", "quit\n"));
    for (side, exited) in [("blue", 0), ("red", 1)] {
        let asked = format!("replay gap.battle --side {side}");
        assert_eq!(json(&folder, &asked)["objectives"][0]["exited"], exited);
        assert_eq!(passes(folder.shell(&asked)).contains("off by Gap"), exited == 1, "{side}");
    }
}
