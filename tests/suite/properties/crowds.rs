//! Loops over many units. Code that passes over distant ones and recalls its results must do just
//! what code that takes every step does, down to its faults, assumptions and landmarks.

use std::collections::BTreeSet;

use enfilade_compiler::flow::Purpose;
use enfilade_compiler::{Inputs, Job};
use enfilade_play::player::{Opponents, PlayerKind, Skill};
use enfilade_play::playtest::{Series, fight};
use enfilade_runtime::Code;
use enfilade_runtime::battle::{Game, Outcome};
use enfilade_runtime::roll::Roller;
use enfilade_values::dice::Generator;
use proptest::prelude::*;

use super::tape::Tape;
use super::{Bundled, check, compile, holds};
use crate::support::{files_in, text_of};

const RULES: &str = r#"ruleset game
sides blue, red
unit Troops { var nerve: Int = 0, footprint 2in by 1in }
var reach = 3 STEP
var is_dark = false
@assumed("a") setting short = 2 STEP
@assumed("b") setting long = 9 STEP
@assumed("c") setting keen = 2
rule is_near(a: Troops, b: Troops) -> Bool { GAP(a, b) <= long and b.nerve < 3 }
rule is_keen(a: Troops) -> Bool { a.nerve >= keen }
rule is_keen_and_near(a: Troops, b: Troops) -> Bool { b.nerve == 2 and GAP(a, b) <= short }
rule range_of(a: Troops) -> AMOUNT { (1 + a.nerve) * 2 STEP }
rule gap(a: Troops, b: Troops) -> AMOUNT { GAP(b, a) }
rule aim(a: Troops, b: Troops) -> Int? {
  if GAP(a, b) > range_of(a) { return none }
  if is_keen(b) { 1 } else { none }
}
rule alarms(a: Troops, b: Troops) -> Bool {
  if GAP(a, b) > long { return false }
  is_dark = true
  reach += 1 STEP
  false
}
rule shaken() -> Int { units(Troops).count(each => each.nerve > 1) }
"#;

fn test(tape: &mut Tape, depth: usize) -> String {
    let limit = tape.pick(&["short", "long", "reach", "range_of(a)", "range_of(e)", "2 * short"]);
    match tape.choose(if depth == 0 { 8 } else { 14 }) {
        0..3 => {
            let gap = tape.pick(&["GAP(a, e)", "GAP(a, e)", "GAP(e.SPOT, a.SPOT)"]);
            format!("{gap} {} {limit}", tape.pick(&["<=", "<", ">", ">=", "=="]))
        }
        3 => format!("{limit} {} gap(e, a)", tape.pick(&[">=", ">", "<"])),
        4 => tape.pick(&["e.nerve < 2", "e.side != a.side", "e != a", "is_dark", "a.nerve == 1"]),
        5 => tape.pick(&["is_keen(e)", "e.nerve == keen", "6 / (3 - e.nerve) > 2", "d2 == 1"]),
        6 => tape.pick(&["is_near(a, e)", "is_keen_and_near(a, e)", "aim(a, e) != none"]),
        7 => tape.pick(&["alarms(a, e)", "{ total += 1; true }", "shaken() > 9", "TOUCHES"]),
        8..11 => format!("({} and {})", test(tape, depth - 1), test(tape, depth - 1)),
        11 | 12 => format!("({} or {})", test(tape, depth - 1), test(tape, depth - 1)),
        _ => format!("not ({})", test(tape, depth - 1)),
    }
}

fn statement(tape: &mut Tape) -> String {
    let among = tape.pick(&["enemies(a)", "friends(a)", "units(Troops)", "few", "(army + army)"]);
    let test = test(tape, 2);
    match tape.choose(10) {
        0 | 1 => format!("seen += {among}.where(e => {test})"),
        2 => format!("total += {among}.count(e => {test})"),
        3 => format!("if {among}.{}(e => {test}) {{ total += 7 }}", tape.pick(&["any", "every"])),
        4 => format!("seen += [{among}.find(e => {test}) otherwise a]"),
        5 => format!(
            "seen += [{among}.min_by(e => {}) otherwise a]",
            tape.pick(&["gap(a, e)", "GAP(a, e.SPOT)"])
        ),
        6 => format!("for e in {among} {{ if {test} {{ e.nerve = d3 - 1; seen += [e] }} }}"),
        7 => format!("for e in {among} {{ if not ({test}) {{ continue }}; PUT(e, WHERE) }}"),
        8 => format!(
            "total += round(9 * chance({{ PUT(a, WHERE_ELSE); {among}.any(e => {test}) }}))"
        ),
        _ => tape.pick(&[
            "PUT(a, WHERE)",
            "a.nerve = 3",
            "remove(a)",
            "Troops(side: red)",
            "PUT(Troops(), WHERE)",
        ]),
    }
}

fn program(choices: &[u8]) -> (String, String) {
    let tape = &mut Tape::new(choices);
    let words = [
        [
            "distance",
            "in",
            "Length",
            "in_contact(a, e)",
            "place",
            "(d60 in, d40 in)",
            "(d2 * 20in, 9in)",
            "",
            "position",
        ],
        [
            "hex_distance",
            "hexes",
            "Hexes",
            "a.hex == e.hex",
            "move_to",
            "hex_at(d50, d40)",
            "hex_at(d2 * 20, 9)",
            "lay_hexes(0101, 5040)",
            "hex",
        ],
    ][tape.choose(2)];
    let statements: Vec<String> = (0..3).map(|_| statement(tape)).collect();
    let query = format!(
        "LAY
        let army = (1..64).map(n => Troops(d3 - 1, side: if odd(n) {{ blue }} else {{ red }}))
        for each in army {{ PUT(each, WHERE) }}
        let few = army.take(9)
        var seen: [Troops] = []
        var total = 0
        for a in few.take(4) + few.take(2) {{\n{}\n}}
        (seen, total, reach)",
        statements.join("\n")
    );
    let names = ["GAP", "STEP", "AMOUNT", "TOUCHES", "PUT", "WHERE", "WHERE_ELSE", "LAY", "SPOT"];
    let fill = |text: &str| {
        names
            .iter()
            .zip(words)
            .rfold(text.to_owned(), |text, (name, word)| text.replace(name, word))
    };
    (fill(RULES), fill(&query))
}

#[test]
fn shortcuts_change_nothing() {
    let programs = prop::collection::vec(any::<u8>(), 40).prop_map(|tape| program(&tape));
    holds(400, (programs, any::<u64>()), |(text, seed)| {
        // Inside `chance`, a total that is outside it cannot be changed.
        prop_assume!(check(&text.0, Some(&text.1)).program.is_some());
        let (program, query) = compile(&text);
        let roll = |code: &Code| {
            let (mut roller, mut dice) = (Roller::new(code), Generator::new(seed, 0));
            let value = roller.roll(&mut dice).map_err(|error| error.cause);
            (value, dice.below(1 << 30), roller.assumptions())
        };
        let expected = roll(&Code::unoptimised(&program, query, Purpose::Roll));
        for purpose in [Purpose::Roll, Purpose::Solve] {
            prop_assert_eq!(&roll(&Code::new(&program, query, purpose)), &expected);
        }
        Ok(())
    });
}

#[test]
fn bundled_battles_go_the_same_way_without_the_optimiser() {
    let paths = [files_in("rulesets", "rules"), files_in("scenarios", "rules")].concat();
    let mut texts: Vec<_> = paths.iter().map(|it| (it.file_stem().unwrap(), text_of(it))).collect();
    let sheets = files_in("scenarios", "csv");
    texts.extend(sheets.iter().map(|it| (it.file_name().unwrap(), text_of(it))));
    let files: Vec<_> =
        texts.iter().map(|(name, text)| (name.to_str().unwrap(), &text[..])).collect();
    let scenarios = files
        .iter()
        .filter(|(_, text)| text.contains("\nscenario ") && !text.contains(" of history\n"));
    assert!(scenarios.clone().count() >= 6);
    for (name, _) in scenarios {
        let rules = enfilade_compiler::load(&Bundled(&files), Some(name));
        let job = Job { inputs: &Inputs::default(), query: None, everything: true };
        let program = enfilade_compiler::check(&rules, job).program.unwrap();
        let games = [Game::silent(&program).unwrap(), Game::unoptimised(&program).unwrap()];
        let series = Series::new(&games[0]);
        let (mut reached, mut assumed) = (vec![false; games[0].landmarks().len()], BTreeSet::new());
        // With no person to ask, the rules' advice is taken.
        for (seed, player) in (0..).zip([PlayerKind::Human, PlayerKind::Random]) {
            let players =
                || [player; 2].map(|it| it.player(Skill::default(), &Opponents::of(&games[0])));
            let [quick, plain] =
                games.each_ref().map(|game| fight(game, seed, &mut players()).unwrap());
            assert_eq!(quick, plain, "{name}");

            // A battle that follows another is the same battle, and has come to what either has.
            reached.iter_mut().zip(&plain.reached).for_each(|(so_far, now)| *so_far |= now);
            assumed.extend(plain.assumed.iter().copied());
            let so_far = Vec::from_iter(assumed.iter().copied());
            let expected = Outcome { reached: reached.clone(), assumed: so_far, ..plain };
            assert_eq!(series.fight(seed, &mut players(), None).unwrap(), expected, "{name}");
        }
    }
}

/// Going through every pair would take several times the steps that a roll is allowed.
#[test]
fn a_crowd_looks_only_at_its_neighbours() {
    let rules = "ruleset game\nsides blue\nunit Post { solid false }
        rule is_within(a: Post, b: Post, gap: Length) -> Bool { distance(a, b.position) <= gap }";
    let query = "let posts = (0..1499).map(n => {
          Post(side: blue, at: (remainder(n, 50) * 10in, round_down(n / 50) * 10in))
        })
        var pairs = 0
        for spare in 1..40 {
          for a in posts {
            pairs += posts.count(b => b.side == a.side and is_within(a, b, 10in + spare * 1mm))
          }
        }
        pairs";
    let (program, query) = compile(&(rules.to_owned(), query.to_owned()));
    let code = Code::new(&program, query, Purpose::Roll);
    let pairs = Roller::new(&code).roll(&mut Generator::new(0, 0)).unwrap();
    // On a grid of 50 by 30, each with itself, and both ways along each link.
    assert_eq!(pairs.to_string(), (40 * (1500 + 2 * (49 * 30 + 50 * 29))).to_string());
}
