//! Generated rules that read, copy and branch on secrets. What Blue is shown of a battle must not depend
//! on the order that Red gave.

use enfilade_runtime::battle::{Battle, Entry, Game, Status};

use super::tape::Tape;
use super::*;
use crate::support::Folder;

const GAME: &str = r#"ruleset game
sides blue, red
enum Order { hold, ambush, forward }
setting given = Order.ambush
var last = Order.hold
var flag = false
var count = 0
unit Foot { var lurking: Bool = false, var noted: Order = hold, secret var order: Order = hold }
rule peek(it: Foot) -> Bool { it.order is ambush }
rule order_of(it: Foot) -> Order { if it.lurking { return it.noted }; it.order }
rule say(order: Order) { log "Hark."; log "{order}" }
rule look(it: Foot) { if it.order is ambush { return }; flag = true; log "Clear." }
decision pause() -> Bool { by blue, from [true, false] }
sequence turn {
  phase act {
    let (mine, foe) = (units(Foot, blue)[1], units(Foot, red)[1])
    foe.order = given
    let (it, plan) = (foe, foe.noted)
    var seen = false
    STEPS
    log "{seen} {plan} {it}"
  }
  phase tell { log "{flag}"; log "{last}"; log "{count}"; pause() }
}"#;

const FIELD: &str = "scenario field of game
clock 2 turns
side blue { Foot }
side red { Foot, Foot }";

fn test(tape: &mut Tape) -> String {
    let simple = [
        "foe.order is ambush",
        "it.order is not forward",
        "plan is ambush",
        "mine.order is hold",
        "peek(it)",
        "it.lurking",
        "flag",
        "seen",
        "count > 1",
        "true",
        "units(Foot).any(one => one.order is ambush)",
    ];
    match tape.choose(4) {
        3 => format!("{} {} {}", tape.pick(&simple), tape.pick(&["and", "or"]), tape.pick(&simple)),
        _ => tape.pick(&simple),
    }
}

fn steps(tape: &mut Tape, depth: usize, is_in_a_loop: bool) -> String {
    (0..=tape.choose(3)).map(|_| step(tape, depth, is_in_a_loop) + "\n").collect()
}

fn step(tape: &mut Tape, depth: usize, is_in_a_loop: bool) -> String {
    let order =
        tape.pick(&["it.order", "last", "foe.noted", "plan", "order_of(it)", "Order.ambush"]);
    let truth = test(tape);
    match tape.choose(if depth == 0 { 11 } else { 17 }) {
        0 => "log \"Drums.\"".to_owned(),
        1 => format!("log \"{{{truth}}}\""),
        2 => format!("say({order})"),
        3 => format!("last = {order}"),
        4 => format!("it.noted = {order}"),
        5 => format!("{} = {truth}", tape.pick(&["flag", "seen", "it.lurking"])),
        6 => "count += 1".to_owned(),
        7 => "look(it)".to_owned(),
        8 => format!("if {truth} {{ return }}"),
        9 | 10 if is_in_a_loop => format!("if {truth} {{ {} }}", tape.pick(&["break", "continue"])),
        9 | 10 => format!("if true {{ let plan = {order}; say(plan) }}"),
        11 | 12 => format!("if {truth} {{\n{}}}", steps(tape, depth - 1, is_in_a_loop)),
        13 => {
            let [yes, no] = [(); 2].map(|()| steps(tape, depth - 1, is_in_a_loop));
            format!("if {truth} {{\n{yes}}} else {{\n{no}}}")
        }
        14 => format!("for _ in 1..2 {{\n{}}}", steps(tape, depth - 1, true)),
        _ => format!(
            "for it in units(Foot, red).where(it => {truth}) {{\n{}}}",
            steps(tape, depth - 1, true)
        ),
    }
}

#[test]
fn what_a_side_is_shown_does_not_depend_on_the_others_secret() {
    let rules = prop::collection::vec(any::<u8>(), 120)
        .prop_map(|tape| steps(&mut Tape::new(&tape), 2, false));
    holds(60, rules, |steps| {
        let [ambush, forward] = ["ambush", "forward"].map(|given| {
            let folder = Folder::empty();
            folder.write("game.rules", GAME.replace("STEPS", &steps)).write("field.rules", FIELD);
            let line = format!("play field --seed 1 --player blue=human --set given={given}");
            let ran = folder.converse(&line, "map\n1\nmap\nquit\n");
            assert_eq!(ran.status, Some(0), "{steps}\n{}", ran.err);
            ran.out.replace(&format!("given = {given}"), "")
        });
        prop_assert_eq!(ambush, forward);
        Ok(())
    });
}

/// Plays on by the advice, as far as the decision that is called `until`, or else to the end.
pub fn play_on(battle: &mut Battle, until: &str) {
    while !matches!(battle.advance(&mut Generator::new(1, 0)).unwrap(), Status::Ended { .. }) {
        match battle.decision() {
            Some(decision) if decision.name == until => return,
            Some(decision) => battle.choose(decision.advice).unwrap(),
            None => {}
        }
    }
}

#[test]
fn how_a_side_imagines_the_battle_going_on_does_not_depend_on_the_others_secret() {
    let some_steps = || {
        prop::collection::vec(any::<u8>(), 60).prop_map(|it| steps(&mut Tape::new(&it), 2, false))
    };
    holds(150, (some_steps(), some_steps()), |(before, after)| {
        let rules = GAME
            .replace("= given", "= orders()")
            .replace("STEPS", &format!("{before}think()\n{after}"))
            + "
            decision orders() -> Order { by red, from [hold, ambush, forward] }
            decision think() -> Bool { by blue, from [true, false] }
            clock 2 turns
            side blue { Foot }
            side red { Foot, Foot }";
        let game = Game::told(&check(&rules, None).program.unwrap()).unwrap();
        let [ambush, forward] = [1, 2].map(|order| {
            let mut battle = Battle::new(&game);
            play_on(&mut battle, "orders");
            assert!(battle.known_to(0).unwrap().is_none(), "Red's options are its own business");
            battle.choose(vec![order]).unwrap();
            play_on(&mut battle, "think");
            let mut imagined = battle.known_to(0).unwrap().filter(|it| it.turn() == 1)?;
            let scene = imagined.scene().unwrap();
            play_on(&mut imagined, "");
            let logs = imagined.take_account().into_iter().filter_map(|entry| match entry {
                Entry::Log { text, .. } => Some(text),
                _ => None,
            });
            Some((scene, logs.collect::<Vec<_>>()))
        });
        // If the secret decides whether Blue is asked at all, the rules themselves give it away.
        prop_assume!(ambush.is_some() && forward.is_some());
        prop_assert_eq!(ambush, forward);
        Ok(())
    });
}
