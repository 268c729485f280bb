//! Whatever depends on a secret is as secret as it is.
//!
//! Most of these play one battle twice, with different secret orders for Red, and hold that Blue cannot
//! tell the two apart by anything that it is shown or advised.

use super::*;

const GAME: &str = r#"
ruleset game
sides blue, red
enum Order { hold, ambush, forward }
enum Reply { march, halt }
setting given = Order.ambush
var last = Order.hold
var alarm = false
var deck = [Order.hold, Order.ambush, Order.forward]
unit Regiment {
  var stands: Int = 4
  var lurking: Bool = false
  var noted: Order = hold
  secret var order: Order = hold
  strength stands * 100 men
}
rule surprises(foe: Regiment) -> Bool { d6 >= if foe.order is ambush { 2 } else { 6 } }
rule order_of(foe: Regiment) -> Order { foe.order }
rule announce(order: Order) { log "Hark."; log "It is to {order}." }
@assumed("Nobody knows.")
rule guessed() -> Int { 1 }
sequence stalk {
  if units(Regiment, red)[1].order is ambush { phase stalking { d6 } }
}
rule search() {
  for it in units(Regiment).where(it => it.order is ambush) { if it.stands > 0 { return } }
  log "All clear."
}
rule sound() { alarm = true }
rule fears(order: Order, reply: Reply) -> Int { if (reply is halt) == (order is ambush) { 1 } else { 0 } }
decision reply(mine: Regiment, theirs: Order) -> Reply {
  by mine.side, from all(Reply), prefer it => fears(theirs, it)
}
decision guess(mine: Regiment, foe: Regiment, theirs: Order = foe.order) -> Reply {
  by mine.side, from all(Reply), prefer it => fears(theirs, it)
}
decision wonder(mine: Regiment, foe: Regiment) -> Reply {
  by mine.side
  ask "After {last}, {alarm}, {foe.noted} and {foe.lurking}?"
  from all(Reply)
  prefer it => 2 * fears(last, it) + fears(if alarm or foe.lurking { ambush } else { foe.noted }, it)
}
decision spring(foe: Regiment) -> Reply {
  by foe.side, from if foe.order is ambush { [Reply.halt] } else { [Reply.march] }
}
decision pause() -> Bool { by blue, from [true, false], prefer it => it }
sequence turn {
  phase orders {
    let (mine, foe) = (units(Regiment, blue)[1], units(Regiment, red)[1])
    foe.order = given
    STEPS
    log "The drums beat."
    pause()
  }
}
"#;

const FIELD: &str = r#"
scenario field of game
clock 3 turns
side blue { Regiment "Foot" }
side red { Regiment "Horse", Regiment "Guard" }
"#;

fn with_steps(steps: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("game.rules", GAME.replace("STEPS", steps)).write("field.rules", FIELD);
    folder
}

/// All that Blue's player is shown in the first turn and part of the second, and then in a report.
fn blues_view(steps: &str, given: &str) -> String {
    let folder = with_steps(steps);
    let line = format!("play field --seed 1 --player blue=human --explain --set given={given}");
    let screen = passes(folder.converse(&line, "map\nhint\nwhy\n1\nmap\nhint\nquit\n"));
    let report = json(&folder, "replay field.battle --side blue --explain");
    let screen = screen.replace(&format!("given = {given}"), "");
    format!("{screen}{}{}{}", report["log"], report["units"], report["assumed"])
}

/// The account of the first turn, as one side has it while the battle is unfinished.
fn account(steps: &str, side: &str) -> Vec<String> {
    let folder = with_steps(steps);
    passes(folder.converse("play field --seed 1 --player blue=human", "quit\n"));
    let report = json(&folder, &format!("replay field.battle --side {side}"));
    log(&report).into_iter().map(str::to_owned).collect()
}

#[test]
fn blue_cannot_tell_one_secret_from_another() {
    for steps in [
        r#"let plan = foe.order; log "{plan}""#,
        r#"log "{order_of(foe)}""#,
        r#"announce(foe.order)"#,
        r#"let both = (foe.order, 1); let (plan, _) = both; log "{[plan].first}""#,
        r#"if foe.order is ambush { log "Corn." }"#,
        r#"if foe.order is not ambush { } else if d6 > 0 { announce(hold) }"#,
        r#"match foe.order { ambush => log "Corn.", any => log "Road." }"#,
        r#"var seen = false; if foe.order is ambush { seen = true }; log "{seen}""#,
        r#"var laps = 0; while laps < 2 and foe.order is ambush { laps += 1 }; log "{laps}""#,
        r#"for it in units(Regiment, red) { if it.order is not ambush { continue }; log "{it}" }"#,
        r#"for it in units(Regiment, red) { if it.order is ambush { break }; log "{it}" }"#,
        r#"for it in units(Regiment).where(it => it.order is ambush) { log "{it}" }"#,
        r#"for it in units(Regiment).where(it => foe.order is ambush) { log "{it}" }"#,
        r#"for it in units(Regiment).where(it => it.order is hold).take(2) { log "{it}" }"#,
        r#"log "{units(Regiment).count(it => it.order is ambush)}""#,
        r#"log "{chance(surprises(foe))}, {mean(if surprises(foe) { 1 } else { 0 })}""#,
        r#"for it in units(Regiment).where(it => it.order is ambush) { break }; surprises(foe)"#,
        r#"search(); log "After.""#,
        r#"for n in 1..2 { if foe.order is ambush and n == 1 { continue }; if n == 1 { break }; log "{n}" }"#,
        r#"if foe.order is ambush and turn_number() == 2 { foe.order = hold }"#,
        r#"if foe.order is ambush { guessed() }"#,
        r#"stalk(); log "After.""#,
        r#"log "{last}"; last = foe.order; log "{last}""#,
        r#"if foe.order is ambush { sound() }; log "{alarm}""#,
        r#"foe.noted = foe.order; log "{foe.noted}""#,
        r#"mine.noted = foe.order"#,
        r#"if foe.order is ambush { foe.lurking = true }; log "{foe.lurking}""#,
        r#"let plan = given; foe.order = plan; log "{plan}""#,
        r#"let old = foe.order; foe.order = hold; reveal(foe.order); log "{old}""#,
        r#"log "{spring(foe)}""#,
        r#"log "{reply(mine, foe.order)}""#,
        r#"log "{reply(theirs: order_of(foe), mine: mine)}""#,
        r#"log "{guess(mine, foe)}""#,
        r#"last = foe.order; log "{reply(mine, last)}""#,
        r#"last = foe.order; foe.noted = foe.order; log "{wonder(mine, foe)}""#,
        r#"if foe.order is ambush { sound(); foe.lurking = true }; log "{wonder(mine, foe)}""#,
    ] {
        let view = blues_view(steps, "ambush");
        assert!(view.contains("The drums beat."), "{steps}\n{view}");
        assert_eq!(view, blues_view(steps, "forward"), "{steps}");
    }
}

#[test]
fn a_side_hears_of_its_own_secrets() {
    for (steps, line) in [
        (r#"let plan = foe.order; log "{plan}""#, "ambush"),
        (r#"if foe.order is ambush { log "Corn." }"#, "Corn."),
        (r#"log "{chance(surprises(foe))}""#, "5/6"),
        (r#"for it in units(Regiment).where(it => it.order is ambush) { log "{it}" }"#, "Horse"),
        (r#"foe.order = draw(deck); log "{deck.size}""#, "2"),
    ] {
        assert_eq!(account(steps, "red"), [line, "The drums beat."], "{steps}");
        assert_eq!(account(steps, "blue"), ["The drums beat."], "{steps}");
    }
}

#[test]
fn what_depends_on_no_secret_that_is_still_kept_is_for_everyone() {
    for (steps, line) in [
        (r#"announce(foe.order)"#, "Hark."),
        (
            r#"for it in units(Regiment) {
              if it.order is not forward { continue }
              reveal(it.order)
              if it.stands == 0 { return }
            }
            log "Nobody moves.""#,
            "Nobody moves.",
        ),
        // A side may choose in the light of its own secrets, and what it chooses is its own act.
        (r#"last = foe.order; log "{reply(foe, last)}""#, "halt"),
        (r#"let plan = foe.order; log "{reply(foe, plan)}""#, "halt"),
        (r#"let plan = foe.order; reveal(foe.order); log "{plan}""#, "ambush"),
        (r#"last = foe.order; reveal(foe.order); foe.order = hold; log "{last}""#, "ambush"),
        (r#"last = foe.order; last = forward; log "{last}""#, "forward"),
        (r#"var plan = foe.order; plan = forward; log "{plan}""#, "forward"),
        (r#"if foe.order is ambush { reveal(foe.order); log "Out." }"#, "Out."),
        (r#"if foe.order is ambush { mine.lurking = true }; log "{mine.lurking}""#, "true"),
        (r#"if foe.order is ambush { foe.stands -= 1 }; log "{foe.stands}""#, "3"),
        (
            r#"for it in units(Regiment).where(it => it.order is ambush) { reveal(it.order); log "{it}" }"#,
            "Horse",
        ),
        (
            r#"for it in units(Regiment) { if it.order is ambush { reveal(it.order); log "{it}"; break } }"#,
            "Horse",
        ),
    ] {
        assert_eq!(account(steps, "blue"), [line, "The drums beat."], "{steps}");
    }
}

/// Blue marches if it takes the order for `hold`, and halts if it knows of the ambush.
#[test]
fn a_battle_a_playtest_and_the_odds_agree_on_what_a_player_knows() {
    for (steps, halts) in [
        ("reply(mine, foe.order)", false),
        ("guess(mine, foe)", false),
        ("{ last = foe.order; wonder(mine, foe) }", false),
        ("{ let plan = foe.order; reveal(foe.order); reply(mine, plan) }", true),
        ("{ last = foe.order; reveal(foe.order); wonder(mine, foe) }", true),
    ] {
        let folder =
            with_steps(&format!("let taken = {steps}; if taken is halt {{ mine.stands = 0 }}"));
        let lost = if halts { 400.0 } else { 0.0 };
        assert_eq!(
            json(&folder, "play field --player script")["losses"]["blue"]["lost"].as_f64(),
            Some(lost),
            "{steps}"
        );
        assert_eq!(
            json(&folder, "simulate field --runs 2 --player script")["losses"]["blue"]["mean"]
                .as_f64(),
            Some(lost)
        );
        let odds = json(&folder, "odds -r field 'play_turn(); units(Regiment, blue)[1].stands'");
        assert_eq!(odds["mean"].as_f64(), Some(4.0 - lost / 100.0), "{steps}");
    }
}

#[test]
fn an_input_that_was_worked_out_from_the_other_sides_secret_stops_the_battle() {
    let folder = with_steps("let plan = foe.order; reply(mine, plan)");
    for line in ["play field", "simulate field --runs 2", "odds -r field 'play_turn(); 1'"] {
        let words = "The input `theirs` of `reply` depends on a secret that is kept from blue";
        refused(folder.shell(line), 1, words);
    }
}

#[test]
fn a_new_unit_cannot_repeat_a_secret() {
    for (steps, field) in [
        ("Regiment(noted: foe.order, side: red)", "noted"),
        (r#"Regiment(name: "{foe.order} chit", side: red)"#, "name"),
    ] {
        refused(with_steps(steps).shell("play field"), 1, &format!("sees a new unit's `{field}`"));
    }
    assert_eq!(
        json(&with_steps("Regiment(order: foe.order, side: red)"), "play field")["turns"],
        3
    );
}

/// Each side has one point to spend on a charge, and three regiments that would like to.
fn with_command_points(declared: &str, left: &str, spend: &str) -> Folder {
    let game = format!(
        r#"ruleset game
        sides blue, red
        {declared}
        unit Regiment {{ secret var charges: Bool = false }}
        decision orders(it: Regiment) -> Bool {{
          by it.side
          from if {left} > 0 {{ [true, false] }} else {{ [false] }}
        }}
        sequence turn {{
          phase orders {{
            for it in units(Regiment) {{
              it.charges = orders(it)
              if it.charges {{ {spend} }}
            }}
            log "{{units(Regiment).count(it => it.charges)}} charge."
          }}
        }}"#
    );
    let side = |name: &str| format!("side {name} {{ Regiment, Regiment, Regiment }}");
    let folder = Folder::empty();
    let field = format!("scenario field of game\nclock 1 turns\n{}\n{}", side("blue"), side("red"));
    folder.write("game.rules", game).write("field.rules", field);
    folder
}

#[test]
fn a_side_keeps_count_of_what_it_spends_in_secret() {
    let folder = with_command_points(
        "var blue_points = 1\nvar red_points = 1",
        "(if it.side is blue { blue_points } else { red_points })",
        "if it.side is blue { blue_points -= 1 } else { red_points -= 1 }",
    );
    assert_eq!(log(&json(&folder, "play field")), ["2 charge."]);
}

#[test]
fn no_side_is_offered_what_the_rules_do_not_allow() {
    let place = "points[if it.side is blue { 1 } else { 2 }]";
    let in_one_list = with_command_points("var points = [1, 1]", place, &format!("{place} -= 1"));
    refused(
        in_one_list.shell("play field"),
        1,
        "`orders` reads `points`, which has been changed both",
    );
    let in_common = with_command_points("var points = 1", "points", "points -= 1");
    refused(in_common.shell("simulate field"), 1, "The options of `orders` depend on something");
}

#[test]
fn a_side_may_be_asked_about_a_unit_that_a_secret_picked_out() {
    let folder = with_steps(
        "if let it = units(Regiment).find(it => it.order is ambush) { wonder(mine, it) }",
    );
    assert_eq!(json(&folder, "play field")["finished"], true);
}

#[test]
fn nobody_is_asked_to_roll_for_another_sides_secret() {
    let folder = with_steps("if foe.order is ambush { d8 }; foe.order = d(all(Order)); d10");
    let asked = |side: &str| {
        passes(
            folder.converse(&format!("play field --real-dice --player {side}=human"), "\nquit\n"),
        )
    };
    let (blue, red) = (asked("blue"), asked("red"));
    assert!(
        blue.matches("Roll ").count() == 1 && blue.contains("d10") && !blue.contains("ambush"),
        "{blue}"
    );
    assert!(red.contains("d8"), "{red}");
}

#[test]
fn a_copy_stays_secret_from_turn_to_turn() {
    let steps =
        r#"if turn_number() == 1 { last = foe.order } else { reveal(foe.order); log "{last}" }"#;
    let folder = with_steps(steps);
    passes(folder.converse("play field --player blue=human", "1\n1\nquit\n"));
    let heard =
        |side: &str| log(&json(&folder, &format!("replay field.battle --side {side}"))).len();
    assert_eq!((heard("blue"), heard("red")), (3, 5));
}

#[test]
fn what_everybody_sees_of_a_unit_cannot_begin_as_a_secret() {
    let game = "ruleset game\nsides red\nrule bid_of(foot: Foot) -> Int { foot.bid }\n\
                unit Foot {\n secret var bid: Int = 0\n shown: Int = DEFAULT\n}";
    for (default, second, is_open) in [
        ("bid + 1", "", true),
        ("bid_of(units(Foot)[1])", "", true),
        ("0", "(shown: first.bid)", true),
        ("0", "(1, bid_of(first))", true),
        ("0", "at (first.bid * 1in, 1in)", true),
        ("0", "(bid: bid_of(first), shown: first.shown)", false),
    ] {
        let folder = Folder::empty();
        let field =
            format!("scenario field of game\nside red {{\nfirst = Foot(3, 1)\nFoot {second}\n}}");
        folder.write("game.rules", game.replace("DEFAULT", default)).write("field.rules", field);
        let ran = folder.shell("check field");
        assert_eq!(ran.err.contains("cannot use a secret"), is_open, "{default} {second}: {ran:?}");
        assert_eq!(ran.status, Some(i32::from(is_open)), "{ran:?}");
    }
}
