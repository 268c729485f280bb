//! What the searching players find to fight for, in games with no script, where only one course can win.

use super::*;

/// A scout on a table, with a river that only its own rules know to be barred. The bridge is out of its way.
const RIDE: &str = r#"
ruleset ride
sides blue, red
enum Terrain { river, bridge, farm }
unit Scout { footprint 1in by 1in }
decision way(scout: Scout) -> Angle { by scout.side, from (-3..4).map(n => n * 45deg) }
rule is_wet(point: Point) -> Bool { terrain_at(point).contains(river) and not terrain_at(point).contains(bridge) }
rule arrive(scout: Scout) {}
sequence turn {
  phase riding {
    for scout in units(Scout) {
      pivot_by(scout, way(scout))
      for step in 1..8 { if not is_wet(centre(scout.shifted(1/2in))) { move_by(scout, 1/2in) } }
      arrive(scout)
    }
  }
}
"#;

const VALLEY: &str = r#"
scenario game of ride
clock 14 turns
map table 24in by 24in {
  river line (0in, 12in), (24in, 12in) width 2in
  bridge area (17in, 10in), (22in, 10in), (22in, 14in), (17in, 14in)
  farm "Home Farm" area (1in, 1in), (4in, 1in), (4in, 4in), (1in, 4in)
  farm "Far Farm" area (3in, 17in), (9in, 17in), (9in, 23in), (3in, 23in)
}
side blue { scout = Scout at (6in, 7in) }
"#;

#[test]
fn it_finds_its_goal_from_victory_alone_and_goes_round_by_the_bridge() {
    let by_place = "rule victory() -> Side? {
        if not is_last_turn() { none } else if distance(scout, (6in, 20in)) <= 3in { blue } else { red } }";
    let by_a_var = "var has_called = false
        replace rule arrive(scout: Scout) {
          let (east, north) = centre(scout)
          if terrain_at(centre(scout)).contains(farm) and north > 12in { has_called = true }
        }
        rule victory() -> Side? { if has_called { blue } else { none } }";
    for victory in [by_place, by_a_var] {
        let folder = Folder::empty();
        folder.write("ride.rules", RIDE).write("game.rules", format!("{VALLEY}{victory}"));
        assert_eq!(json(&folder, "play game --seed 1 --skill 2")["winner"], "blue", "{victory}");
    }
}

/// Nothing says what the orders mean, the spot has no name, and it scores at the end of each turn.
#[test]
fn it_finds_a_spot_that_scores_and_learns_which_orders_lead_there() {
    let game = "ruleset compass
        sides blue, red
        enum Order { stand, up, down, left, right }
        var score = 0
        unit Band { footprint 1in by 1in }
        decision order(band: Band) -> Order { by band.side, from all(Order) }
        rule go(band: Band, way: Angle) { place(band, band.position, way); move_by(band, 4in) }
        sequence turn {
          phase moving {
            for band in units(Band) {
              match order(band) {
                stand => {}
                up => go(band, north)
                down => go(band, south)
                left => go(band, west)
                right => go(band, east)
              }
            }
            score += units(Band).count(it => distance(it, (20in, 16in)) <= 3in)
          }
        }
        rule victory() -> Side? { if not is_last_turn() { none } else if score >= 4 { blue } else { red } }";
    let field = "scenario field of compass
        clock 9 turns
        map table 24in by 24in {}
        side blue { Band at (4in, 4in), Band at (8in, 4in) }";
    let folder = Folder::empty();
    folder.write("compass.rules", game).write("field.rules", field);
    assert_eq!(json(&folder, "play field --seed 1")["winner"], "blue");
    let hint =
        passes(folder.converse("play field --seed 1 --skill 1 --player human", "hint\nquit\n"));
    assert!(
        hint.split_whitespace().collect::<Vec<_>>().join(" ").contains("its goal at (20in, 16in)"),
        "{hint}"
    );
}

fn winner(rules: &str, scenario: &str, flags: &str) -> Value {
    let (folder, name) = (Folder::empty(), rules.split_whitespace().nth(1).unwrap());
    folder.write(&format!("{name}.rules"), rules).write("game.rules", scenario);
    json(&folder, &format!("play game --seed 1 {flags}"))["winner"].clone()
}

#[test]
fn it_fetches_a_prize_home() {
    let errand = "clock 30 turns
        amend unit Scout { add var has_eggs: Bool = false }
        var is_fed = false
        replace rule arrive(scout: Scout) {
          let (east, north) = centre(scout)
          if terrain_at(centre(scout)).contains(farm) and north > 12in { scout.has_eggs = true }
          if scout.has_eggs and north < 5in and east < 9in { is_fed = true }
        }
        rule victory() -> Side? { if is_fed { blue } else { none } }";
    let valley = VALLEY.replace("clock 14 turns", "") + errand;
    assert_eq!(winner(RIDE, &valley, "--skill 2"), "blue");
}

#[test]
fn it_keeps_an_appointment_that_comes_before_the_clock_runs_out() {
    let victory = "rule victory() -> Side? {
        if turn_number() != 6 { none } else if distance(scout, (20in, 4in)) <= 3in { blue } else { red } }";
    assert_eq!(winner(RIDE, &format!("{VALLEY}{victory}"), "--skill 2"), "blue");
}

/// One unit moves in a turn, by up to two hexes.
const ORDERS: &str = "ruleset orders
    sides blue, red
    enum Terrain { gate }
    enum Arm { guards, wagon }
    unit Troop { arm: Arm = guards }
    decision activate() -> Troop { by blue, from units(Troop, blue) }
    decision march(troop: Troop) -> Route { by blue, from reach(troop, 2, (from, to) => 1) }
    rule arrive(troop: Troop) {}
    sequence turn {
      phase moving { let troop = activate(); move_to(troop, march(troop).to); arrive(troop) }
    }";

/// The wagon is furthest back, and needs five of the six orders.
const CONVOY: &str = "scenario game of orders
    clock 6 turns
    map hexes 0101 to 1105 even columns down { gate \"the gate\" in 1103 }
    side blue { Troop at 0302, Troop at 0303, Troop at 0304, Troop (arm: wagon) at 0103 }
    ";

const BY_A_VAR: &str = "var delivered = 0
    replace rule arrive(troop: Troop) {
      if troop.arm is wagon and terrain_in(troop).contains(gate) { delivered += 1; withdraw(troop) }
    }
    rule victory() -> Side? { if delivered > 0 { blue } else { none } }";

#[test]
fn scarce_orders_go_to_the_troops_that_must_get_through() {
    let by_an_exit = "neutral { way_out = Objective(exit_for: blue) at 1103 }
        replace rule arrive(troop: Troop) { take_objectives(units(Troop)) }
        rule victory() -> Side? {
          if left_by(way_out).only(Troop).any(it => it.arm is wagon) { blue } else { none }
        }";
    for victory in [BY_A_VAR, by_an_exit] {
        assert_eq!(winner(ORDERS, &format!("{CONVOY}{victory}"), "--skill 2"), "blue", "{victory}");
    }
}

#[test]
fn a_hint_about_which_unit_to_order_says_how_far_that_one_gets() {
    let folder = Folder::empty();
    folder.write("orders.rules", ORDERS).write("game.rules", format!("{CONVOY}{BY_A_VAR}"));
    let hint =
        passes(folder.converse("play game --seed 1 --skill 1 --player human", "hint\nquit\n"));
    let hint = hint.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(hint.contains("this unit is 4 hexes nearer to the gate"), "{hint}");
}

/// The sides are alike, and whoever steps up is struck first. Standing off would always be a draw. One who fights
/// hits 4 times in 6, and must do so twice.
#[test]
fn two_players_do_not_stand_off_for_ever() {
    let duel = "ruleset duel
        sides blue, red
        enum Deed { wait, step(to: Hex), strike(at: Champion) }
        unit Champion { var wounds: Int = 2, strength wounds }
        decision deed(own: Champion) -> Deed {
          by own.side
          from [wait] + neighbours(own).where(it => units_in(it).size == 0).map(it => step(it)) +
            enemies(own).where(it => hex_distance(own, it) == 1 hex).map(it => strike(it))
        }
        sequence turn {
          phase fighting {
            for own in units(Champion) {
              match deed(own) {
                wait => {}
                step(place) => move_to(own, place)
                strike(enemy) => if d6 >= 3 { enemy.wounds -= 1; if enemy.wounds == 0 { remove(enemy) } }
              }
            }
          }
        }
        rule victory() -> Side? { if units(Champion).size == 1 { units(Champion)[1].side } else { none } }";
    let lists = "scenario lists of duel
        clock 16 turns
        map hexes 0101 to 0501 even columns down {}
        side blue { Champion at 0101 }
        side red { Champion at 0501 }";
    let folder = Folder::empty();
    folder.write("duel.rules", duel).write("lists.rules", lists);
    let draws = json(&folder, "simulate lists --runs 20 --seed 1")["draws"].as_u64().unwrap();
    assert!(draws <= 3, "{draws}");
}
