//! Players that a program brings to the library: what they are shown, and what they can try.

use enfilade::play::*;

use super::*;

/// A player that does as a function says.
struct Doing<F>(F);

impl<F: FnMut(&mut View) -> Vec<usize>> Player for Doing<F> {
    fn choose(&mut self, view: &mut View) -> Option<Vec<usize>> {
        Some(self.0(view))
    }
}

fn load(folder: &Folder, name: &str) -> enfilade::Rules {
    enfilade::load(folder.path(name).to_str().unwrap()).unwrap()
}

const EVERY_KIND: &str = r#"ruleset game
sides blue, red
unit Foot {}
enum Order { hold, attack(target: Foot) }
record Plan { wheel: Angle, men: Men }
map hexes 0101 to 0103 even columns down { }
clock 1 turns
side blue { Foot "1st" at 0101 }
side red { Foot "2nd" at 0102, Foot "3rd" at 0103 }
decision target(firer: Foot) -> Foot { by blue, from enemies(firer), label foe => "Them" }
decision square() -> Hex { by blue, from [0102, 0103] }
decision way(mover: Foot) -> Route { by blue, from reach(mover.hex, 3, (a, b) => 3/2) }
decision spot() -> Point { by blue, from [(1in, 2in), (1cm, 0cm)] }
decision pace() -> Length { by blue, from 1in..2in step 1in }
decision order(foot: Foot) -> Order { by blue, from [hold, attack(enemies(foot)[2])] }
decision plan() -> Plan? { by blue, from [Plan(-45deg, 30 men)] }
decision span() -> Int { by blue, from [1, 2], prefer count => count }
sequence turn {
  phase all {
    let foot = units(Foot, blue)[1]
    log "{(target(foot), square(), way(foot), spot(), pace(), order(foot), plan(), span())}"
  }
}"#;

#[test]
fn a_decision_gives_its_name_its_unit_and_the_value_of_each_option() {
    use OptionValue::{Angle, Case, Length, Measure, Number, Record, Route, Unit};
    let folder = Folder::empty();
    let mut decisions = Vec::new();
    let mut player = Doing(|view: &mut View| {
        decisions.push(view.decision());
        view.advice()
    });
    load(folder.write("game.rules", EVERY_KIND), "game.rules")
        .play_with(1, "blue", &mut player)
        .unwrap();

    let hex = |row| Hex { column: 1, row };
    let point = |x, y| OptionValue::Point(Point { x, y });
    let route = |row: i64| Route {
        to: hex(row),
        cost: 1.5 * (row - 1) as f64,
        path: (2..=row).map(hex).collect(),
    };
    let case = |name: &str, fields| Case { name: name.into(), fields };
    let men = Measure { amount: 30.0, unit: "men".into() };
    let plan = Record {
        name: "Plan".into(),
        fields: vec![("wheel".into(), Angle(-45_000)), ("men".into(), men)],
    };
    let expected = [
        ("target", vec![0], vec![Unit(1), Unit(2)]),
        ("square", vec![], vec![OptionValue::Hex(hex(2)), OptionValue::Hex(hex(3))]),
        ("way", vec![0], vec![route(1), route(2), route(3)]),
        ("spot", vec![], vec![point(25_400, 50_800), point(10_000, 0)]),
        ("pace", vec![], vec![Length(25_400), Length(50_800)]),
        (
            "order",
            vec![0],
            vec![case("hold", vec![]), case("attack", vec![("target".into(), Unit(2))])],
        ),
        ("plan", vec![], vec![plan]),
        ("span", vec![], vec![Number(1.0), Number(2.0)]),
    ];
    let given = decisions.iter().map(|it| {
        (
            it.name.as_str(),
            it.units.clone(),
            Vec::from_iter(it.options.iter().map(|it| it.value.clone())),
        )
    });
    assert_eq!(given.collect::<Vec<_>>(), expected);
    assert_eq!(
        (decisions[0].options[1].label.as_str(), &decisions[7].advice[..]),
        ("Them", &[1][..])
    );
    assert_eq!(decisions[5].options[1].value.unit(), Some(2));
    assert_eq!(decisions[2].options[2].value.hex(), Some(hex(3)));
}

#[test]
fn a_person_is_given_the_letter_of_an_options_unit_whatever_its_label() {
    let folder = Folder::empty();
    let said = passes(
        folder.write("game.rules", EVERY_KIND).converse("play game --player human", "quit\n"),
    );
    assert!(said.contains("1. Them [a]") && said.contains("2. Them [b]"), "{said}");
}

#[test]
fn the_values_of_a_decisions_options_are_limited() {
    use enfilade_runtime::limits::OPTION_PARTS;
    const ITEMS: usize = 999;
    let game = format!(
        "ruleset game
        sides blue
        unit Foot {{}}
        side blue {{ Foot }}
        clock 1 turns
        decision pick() -> [Int] {{ by blue, from [[1] * {ITEMS}] * 1001, label it => \"Ones\" }}
        sequence turn {{ phase pick {{ pick() }} }}"
    );
    let (folder, mut read) = (Folder::empty(), 0);
    let mut player = Doing(|view: &mut View| {
        read = view.decision().options.iter().filter(|it| it.value != OptionValue::Other).count();
        view.advice()
    });
    load(folder.write("game.rules", game), "game.rules").play_with(1, "blue", &mut player).unwrap();
    assert_eq!(read, OPTION_PARTS / (ITEMS + 1));
}

fn play_out(mut battle: BattleState, seed: u64) -> Outcome {
    let dice = &mut Generator::new(seed, 0);
    while !matches!(battle.advance(dice).unwrap(), Status::Ended { .. }) {
        battle.advice().into_iter().for_each(|advice| battle.choose(advice).unwrap());
    }
    battle.outcome().unwrap()
}

#[test]
fn copies_can_be_played_on_any_thread_and_leave_the_battle_as_it_was() {
    let side = "crown";
    let rules = enfilade::load("cowpens").unwrap();
    let (mut asked, mut outcomes) = (0, Vec::new());
    let mut player = Doing(|view: &mut View| {
        asked += 1;
        if asked % 25 == 1 {
            let copy = view.battle().unwrap();
            let elsewhere = copy.clone();
            let outcome = std::thread::spawn(move || play_out(elsewhere, asked)).join().unwrap();
            assert_eq!(play_out(copy, asked), outcome);
            outcomes.push(outcome);
        }
        view.advice()
    });
    let tried = rules.play_with(7, side, &mut player).unwrap();
    let plain = rules.play_with(7, side, &mut Doing(|view: &mut View| view.advice())).unwrap();
    assert_eq!(tried.account(), plain.account());
    assert!(outcomes.len() > 1 && outcomes[0] != outcomes[1]);
}

#[test]
fn a_battle_with_no_dice_waits_at_each_roll() {
    let folder = Folder::empty();
    let game = "ruleset game
        sides blue, red
        unit Foot {}
        side blue { Foot }
        clock 1 turns
        var total = 0
        decision pause() -> Bool { by blue, from [true, false] }
        sequence turn { phase roll { pause(); total = 2d6.explode(exactly 6, 3).sum } }
        rule victory() -> Side? { if total == 6 + 2 + 6 + 1 { blue } else { red } }";
    let mut player = Doing(|view: &mut View| {
        let mut battle = view.battle().unwrap();
        assert_eq!(battle.give_faces(vec![0]), Err(WrongAnswer::NotAsked));
        battle.choose(vec![0]).unwrap();
        for faces in [vec![5, 1], vec![5], vec![0]] {
            let roll = Roll { count: faces.len(), sides: 6, is_foregone: false };
            assert_eq!(battle.advance(&mut NoDice).unwrap(), Status::Roll(roll));
            assert!(battle.give_faces(vec![6; faces.len()]).is_err());
            battle.give_faces(faces).unwrap();
        }
        assert_eq!(play_out(battle, 1).winner, Some(0));
        vec![0]
    });
    load(folder.write("game.rules", game), "game.rules").play_with(1, "blue", &mut player).unwrap();
}

#[test]
fn a_player_is_shown_its_own_secrets_and_those_that_are_revealed() {
    let (folder, mut own_seen, mut revealed_seen) = (Folder::with_examples(), 0, 0);
    let mut player = Doing(|view: &mut View| {
        for piece in view.scene().unwrap().pieces.iter().filter(|it| it.kind == "Company") {
            if piece.side == Some(1) {
                own_seen += piece.secrets.len();
            } else {
                // Only an order to advance is ever revealed.
                assert!(piece.secrets.iter().all(|it| it.is_revealed && it.value == "advance"));
                revealed_seen += piece.secrets.len();
            }
        }
        view.advice()
    });
    load(&folder, "mill_lane.rules").play_with(1, "south_army", &mut player).unwrap();
    assert!(own_seen > 0 && revealed_seen > 0);
}

#[test]
fn a_playtest_takes_a_player_too() {
    let folder = Folder::with_examples();
    let wins =
        load(&folder, "mill_lane.rules").simulate_with(40, 5, "south_army", || Random).unwrap();
    let asked = json(&folder, "simulate mill_lane --runs 40 --seed 5 --player south_army=random");
    let each = wins.wins().map(|(side, wins)| (asked["wins"][side].as_u64(), Some(wins)));
    each.for_each(|(of_the_command, of_the_library)| assert_eq!(of_the_command, of_the_library));
}

#[test]
fn a_wrong_answer_and_an_unknown_side_are_named() {
    let folder = Folder::with_examples();
    let rules = load(&folder, "mill_lane.rules");
    let said = |side| {
        rules.play_with(1, side, &mut Doing(|_: &mut View| vec![9])).unwrap_err().to_string()
    };
    assert!(
        said("south_army").contains("`orders`") && said("south_army").contains("numbered 1 to 3")
    );
    assert!(said("west").contains("The sides are `north_army` and `south_army`"));
}
