//! A condition or an amount is given whole and in words, or the sheet says that there is more.

use super::*;

const GAME: &str = r#"
    sides blue, red
    enum Terrain { woods }
    enum Cover { open, wall }
    unit Regiment { var shaken: Bool = false, var stands: Int = 4, rifles: Bool = false }
    rule is_harassed(unit: Regiment) -> Bool { unit.shaken }
    rule is_in_range_of(unit: Regiment, other: Regiment) -> Bool { true }
    rule nerve(unit: Regiment, bonus: Int = 0) -> Int { unit.stands + bonus }
    table shelter "Shelter" (cover: Cover, far: Bool) -> Int {
      | cover | far | result |
      | any   | any | 1      |
    }"#;

/// Each line of modifiers, with the row of the sheet that it must give.
#[track_caller]
fn assert_rows(lines: &[(&str, &str)]) {
    for (line, row) in lines {
        let inputs = "firer: Regiment, target: Regiment, range: Length, cover: Cover, lead: Int";
        let game = format!("{GAME}\nmodifiers firing({inputs}) -> Number {{\n{line}\n}}");
        assert_has(&printed("sheet game", &game, ""), &[&format!("\n{row}\n")]);
    }
}

#[test]
fn every_part_of_a_condition_is_given() {
    assert_rows(&[
        (
            "a: -1 if range > 6in and enemies(firer).any(e => distance(e, firer) < 2in)",
            "| A, if range is over 6in and (for at least one of the enemies of firer, the distance from that one to firer is under 2in) | −1 |",
        ),
        (
            "a: -1 if not (range > 6in or friends(firer).any(f => f.shaken))",
            "| A, if range is up to 6in and (there is none of the friends of firer where that one is shaken) | −1 |",
        ),
        (
            "harassed: -1 if range > 6in and is_harassed(firer)",
            "| Harassed, if range is over 6in and firer is harassed | −1 |",
        ),
        (
            "shaken: -1 if firer.shaken and target.shaken",
            "| Shaken, if firer is shaken and target is shaken | −1 |",
        ),
        ("a \"Next to a wall\": -1 if cover is wall", "| Next to a wall, if cover is wall | −1 |"),
        ("a \"On a wall\": -1 if cover is wall", "| On a wall | −1 |"),
        ("firer_shaken: -1 if firer.shaken", "| Firer shaken | −1 |"),
        (
            "a: -1 if firer.shaken != target.shaken",
            "| A, if (just one of these holds: firer is shaken; target is shaken) | −1 |",
        ),
        ("a: -1 if not firer.rifles", "| A, if firer has no rifles | −1 |"),
        ("a: -1 if is_in_range_of(target, firer)", "| A, if target is in range of firer | −1 |"),
        ("a: -1 if nerve(firer, 1) > 2", "| A, if nerve of firer for bonus 1 is over 2 | −1 |"),
        ("a: lead if lead > 0", "| A, if lead is over 0 | +lead |"),
        ("/// A note.\na: -1 if cover is wall", "| A, if cover is wall: A note. | −1 |"),
    ]);
}

#[test]
fn what_cannot_be_worded_is_owned_up_to() {
    let more = "a condition holds that is not printed here (see the full rules)";
    let block = "{ var n = lead; n += 1; n > 2 }";
    assert_rows(&[
        (
            &format!("a: -1 if range > 6in and {block}"),
            &format!("| A, if range is over 6in and {more} | −1 |"),
        ),
        (
            &format!("a: -1 if {block} or range > 6in"),
            &format!("| A, if range is over 6in or {more} | −1 |"),
        ),
        (&format!("/// A note.\na: -1 if {block}"), &format!("| A, if {more}: A note. | −1 |")),
        ("/// A note.\na: { var n = lead; n += 1; n }", "| A: A note. | see the full rules |"),
        ("a: times 2 * { var n = lead; n += 1; n }", "| A | × (see the full rules) |"),
        ("a: -nerve(firer)", "| A | −(nerve of firer): see the full rules |"),
    ]);
}

#[test]
fn calls_are_in_words() {
    assert_rows(&[
        ("a: 3d6.highest(2)", "| A | +the highest 2 of 3d6 |"),
        ("a: d6.reroll(exactly 1)", "| A | d6, rerolling once any die that shows 1 |"),
        ("a: count(faces: 5+, pool: 3d6)", "| A | the number of 3d6 that show 5+ |"),
        (
            "a: enemies(firer).sum(e => e.stands)",
            "| A | +the total stands of the enemies of firer |",
        ),
        (
            "a: match cover { wall => -d3, any => 0 }",
            "| A | by cover: −d3 for wall; 0 for any other |",
        ),
        ("a: { let n = d6; n * n }", "| A | n × n, where n is d6 |"),
        ("a: shelter(cover, range > 6in)", "| A | see Shelter, for “far” if range is over 6in |"),
        (
            "a: -1 if terrain_at(target).contains(woods)",
            "| A, if woods are among the terrain under target | −1 |",
        ),
        (
            "a: 2 if aspect(target, firer, arc: 30deg) is flank",
            "| A, if (the side of target facing firer, given arc 30°) is flank | +2 |",
        ),
    ]);
}

#[test]
fn a_group_of_phases_says_which_units_it_is_for() {
    let turn =
        "sequence turn { for unit in units(Regiment).where(u => u.shaken) { phase rally {} } }";
    let sheet = printed("sheet game", &format!("{GAME}\n{turn}"), "");
    let heading =
        "For each unit in turn (those of the Regiment units in play where that one is shaken):";
    assert_has(&sheet, &[heading]);
}
