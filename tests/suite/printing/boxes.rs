//! Casualty boxes are what a unit can lose. Each count is worked out by hand from its `strength`.

use super::*;

/// Checks the "Losses" of a unit for each line of an order of battle.
#[track_caller]
fn assert_boxes(rules: &str, units: &[(&str, &str)]) {
    let lines: String = units.iter().map(|(fields, _)| format!("Guns ({fields})\n")).collect();
    let game = format!("sides blue, red\n{rules}");
    let roster = printed("roster house", &game, &format!("side blue {{\n{lines}}}"));
    let rows = roster.lines().filter(|line| line.starts_with("| Guns"));
    let losses: Vec<&str> = rows.map(|row| row.split('|').nth(4).unwrap().trim()).collect();
    assert_eq!(losses, units.iter().map(|(_, boxes)| *boxes).collect::<Vec<_>>(), "{roster}");
}

#[test]
fn hits_are_counted_up_to_the_last() {
    let rules = "unit Guns { size: Int = 4, var hits: Int = 0, strength (size - hits) * 20 men }";
    let units = [("", "☐☐☐☐ 4 hits"), ("hits: 1", "☐☐☐ 3 hits"), ("size: 7, hits: 6", "☐ 1 hit")];
    assert_boxes(rules, &units);
}

#[test]
fn a_strength_may_go_through_a_rule_or_a_table() {
    let rules = "rule left(guns: Guns) -> Int { guns.crew - guns.lost }
        unit Guns { crew: Int = 5, var turn: Int = 9, var lost: Int = 2, strength left(self) }";
    assert_boxes(rules, &[("", "☐☐☐ 3 lost")]);
    let rules =
        "table power(hits: 0..2) -> Int {\n| hits | result |\n| 0 | 9 |\n| 1 | 4 |\n| 2 | 0 |\n}
        unit Guns { var hits: Int = 0, strength power(hits) }";
    assert_boxes(rules, &[("", "☐☐ 2 hits")]);
}

#[test]
fn of_several_fields_only_those_that_are_lost_get_boxes() {
    let rules = "unit Guns { each: Int = 9, var pieces: Int = 2, strength each * pieces }";
    assert_boxes(rules, &[("", "☐☐ 2 pieces"), ("each: 0", "☐☐ 2 pieces")]);
    let rules = "unit Guns { var guns: Int = 2, var horses: Int = 3, strength guns * 8 + horses }";
    assert_boxes(rules, &[("", "☐☐ 2 guns ☐☐☐ 3 horses")]);
}

#[test]
fn a_field_that_cannot_change_gets_boxes_only_if_no_turn_is_played() {
    let rules = "unit Guns { points: Int = 3, strength points }";
    assert_boxes(rules, &[("", "☐☐☐ 3 points")]);
    assert_boxes(&format!("{rules}\nsequence turn {{}}"), &[("", "")]);
}

#[test]
fn a_strength_that_never_runs_out_gets_none() {
    assert_boxes("unit Guns { var hits: Int = 0, strength 10 / (1 + hits) }", &[("", "")]);
}
