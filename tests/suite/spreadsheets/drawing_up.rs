//! A command that is given a place draws up its troops there.

use serde_json::json;

use super::{passes, value};
use crate::support::Folder;

const GAME: &str = "ruleset game
    sides blue, red
    unit Leader {}
    unit Foot { men: Men, strength men, footprint men / 100 men * 1in by 1in }
    muster { division: Leader, brigade: Leader, infantry: Foot(men: men) }
    rule spot(unit: Unit) -> [Int] { let (x, y) = unit.position; [round(x * 8 / 1in), round(y * 8 / 1in)] }";

const SHEET: &str = "side,division,brigade,name,arm,men
    blue,North,Smith,1st,infantry,400
    blue,North,Smith,2nd,infantry,200
    blue,North,Jones,3rd,infantry,600";

fn scenario(map: &str, lines: &str) -> Folder {
    let folder = Folder::empty();
    let text = format!(
        "scenario s of game\nclock 3 turns\nmap {map} {{}}\nside blue from \"t.csv\" {{\n{lines}\n}}"
    );
    folder.write("game.rules", GAME).write("t.csv", SHEET).write("s.rules", text);
    let checked = folder.shell("check s.rules");
    assert!(!checked.err.contains("not-placed"), "{}", checked.err);
    passes(checked);
    folder
}

/// In eighths of an inch.
fn spots(width: &str, lines: &str) -> serde_json::Value {
    value(
        &scenario(&format!("table {width} by 40in"), lines),
        "s",
        "roster(Foot).map(it => spot(it))",
    )
}

#[test]
fn the_line_is_by_the_games_own_frontages() {
    // Widths of 4, 2 and 6 inches, with two gaps of a quarter, reach from 13.75 to 26.25.
    assert_eq!(
        spots("40in", "\"North\" at (20in, 10in)"),
        json!([[126, 80], [152, 80], [186, 80]])
    );
    // Facing east, the left of the line is to the north.
    assert_eq!(
        spots("40in", "\"North\" at (10in, 20in) facing east"),
        json!([[80, 194], [80, 168], [80, 134]])
    );
}

#[test]
fn any_unit_can_be_put_elsewhere_by_name() {
    // The 4 and the 6 close up, from 14.875 to 25.125.
    let lines = "\"North\" at (20in, 10in)\n\"2nd\" at (5in, 5in)";
    assert_eq!(spots("40in", lines), json!([[135, 80], [40, 40], [177, 80]]));
    let lines = "\"North\" at (20in, 10in)\n\"Jones\" at (30in, 20in)";
    assert_eq!(spots("40in", lines), json!([[151, 80], [177, 80], [240, 160]]));
}

#[test]
fn what_does_not_fit_forms_a_second_line() {
    // The first line is 6.25 inches long, and the second is an inch and a quarter behind its rear.
    assert_eq!(spots("10in", "\"North\" at (5in, 10in)"), json!([[31, 80], [57, 80], [40, 62]]));
}

#[test]
fn lesser_leaders_stand_behind_their_own_troops() {
    let folder = scenario("table 40in by 40in", "\"North\" at (20in, 10in)");
    assert_eq!(
        value(&folder, "s", "roster(Leader).map(it => spot(it))"),
        json!([[160, 80], [126, 70], [186, 70]])
    );
}

#[test]
fn reserves_come_on_in_line() {
    let folder = scenario("table 40in by 40in", "\"North\" at (20in, 10in) in reserve");
    let asked = "for it in roster(Foot) { bring_on(it) }; roster(Foot).map(it => spot(it))";
    assert_eq!(value(&folder, "s", asked), json!([[126, 80], [152, 80], [186, 80]]));
}

#[test]
fn on_hexes_each_unit_has_one_abreast_of_the_last() {
    let folder = scenario("hexes 0101 to 1010 even columns down", "\"North\" at 0505");
    assert_eq!(value(&folder, "s", "roster(Foot).map(it => hex_column(it.hex))"), json!([4, 5, 6]));
    assert_eq!(value(&folder, "s", "roster(Foot).map(it => hex_row(it.hex))"), json!([5, 5, 5]));
}

#[test]
fn one_line_is_not_drawn_up_through_another() {
    let folder =
        scenario("table 40in by 40in", "\"Smith\" at (20in, 10in)\n\"Jones\" at (30in, 10in)");
    let text = std::fs::read_to_string(folder.path("s.rules")).unwrap();
    let ran = folder.write("s.rules", text.replace("30in", "22in")).shell("check s.rules");
    assert!(ran.status == Some(1) && ran.err.contains("would put 3rd on top of"), "{}", ran.err);
}
