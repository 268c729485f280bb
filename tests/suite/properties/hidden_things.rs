//! What Blue is offered, advised, shown and can imagine must not depend on where Red's hidden units stand, on Red's
//! hand, or on the order of the deck.

use enfilade_runtime::battle::{Battle, Entry, Game};

use super::secrets::play_on;
use super::*;

const GAME: &str = r#"ruleset game
sides blue, red
enum Card { feint, volley, charge }
secret var deck: [Card] = [feint, feint, volley, volley, charge, charge]
secret var hand of each side: [Card] = []
unit Foot { var stands: Int = 4, strength stands, status "{stands} at {PLACE}" FOOTPRINT }
decision think(unit: Foot, foes: [Foot] = enemies(unit)) -> (Card, Int) {
  let ways = WAYS
  let moves = MOVES
  by unit.side
  ask "{foes} {units(Foot)} {roster(Foot)} {ways} {moves} {red.hand} {deck}"
  from blue.hand.flat_map(card => (0..ways.size).map(n => (card, n)))
  prefer (card, n) => n * enemies(unit).sum(it => it.stands) + chance(draw(deck) == card)
}
sequence setup {
  phase deal {
    blue.hand = [feint, charge]
    red.hand = HAND
    deck = DECK
  }
}
sequence turn {
  phase act {
    for unit in units(Foot, red).where(it => is_hidden(it)) { WALK; unit.stands = deck.count(feint) }
    for unit in units(Foot) {
      if unit.side is blue { log "{think(unit)}" }
      log "{unit} is at {PLACE_OF_UNIT}, with {enemies(unit).size} enemies."
    }
    red.hand += [draw(deck)]
    log "{red.hand} {deck}"
  }
}
clock 1 turns
MAP
side blue { Foot at BLUE }
side red { hidden Foot at FIRST, Foot at RED, hidden Foot at SECOND }"#;

const ON_A_TABLE: [(&str, &str); 9] = [
    ("PLACE_OF_UNIT", "unit.position"),
    ("PLACE", "position"),
    ("FOOTPRINT", ", footprint 2in by 1in"),
    (
        "WAYS",
        "(-2..2).map(n => room(unit, 9in, n * 30deg)).where(it => it > 8in) + \
         enemies(unit).where(it => line_of_sight(unit, it)).map(it => distance(unit, it))",
    ),
    ("MOVES", "moves(unit, 12in, Handling(keep_off: 1in), into: enemies(unit))"),
    ("WALK", "move_by(unit, 1in, 90deg)"),
    ("MAP", "map table 30in by 30in {}"),
    ("BLUE", "(12in, 2in)"),
    ("RED", "(12in, 25in)"),
];

const ON_HEXES: [(&str, &str); 9] = [
    ("PLACE_OF_UNIT", "unit.hex"),
    ("PLACE", "hex"),
    ("FOOTPRINT", ""),
    ("WAYS", "reach(unit, 4, (from, to) => if units_in(to).size > 0 { none } else { 1 })"),
    ("MOVES", "hex_moves(unit, 4, HexLimits(zones_of: enemies(unit)))"),
    ("WALK", "move_to(unit, neighbours(unit)[1])"),
    ("MAP", "map hexes 0101 to 0909, even columns down {}"),
    ("BLUE", "0401"),
    ("RED", "0409"),
];

/// All that Red keeps to itself, and the deck.
#[derive(Clone, Debug)]
struct Secrets {
    /// The column and the row of each hidden unit. They never meet.
    places: [(u8, u8); 2],
    cards: Vec<&'static str>,
}

fn secrets() -> impl Strategy<Value = Secrets> {
    let cards = prop::collection::vec(prop::sample::select(vec!["feint", "volley", "charge"]), 6);
    ((2..7u8, 2..4u8), (2..7u8, 4..7u8), cards)
        .prop_map(|(first, second, cards)| Secrets { places: [first, second], cards })
}

fn rules(Secrets { places, cards }: &Secrets, has_hexes: bool) -> String {
    let [first, second] = places.map(|(column, row)| match has_hexes {
        true => format!("0{column}0{row}"),
        false => format!("({}in, {}in)", 3 * column, 3 * row),
    });
    let [hand, deck] = [&cards[..2], &cards[2..]].map(|cards| format!("[{}]", cards.join(", ")));
    let own = [("FIRST", &*first), ("SECOND", &second), ("HAND", &hand), ("DECK", &deck)];
    let ground = if has_hexes { ON_HEXES } else { ON_A_TABLE };
    ground.into_iter().chain(own).fold(GAME.to_owned(), |text, (name, it)| text.replace(name, it))
}

#[test]
fn a_sides_decision_and_its_copy_do_not_depend_on_hidden_things() {
    holds(16, (secrets(), secrets(), any::<bool>()), |(one, other, has_hexes)| {
        let [one, other] = [one, other].map(|secrets| {
            let checked = check(&rules(&secrets, has_hexes), None);
            let game = Game::told(
                checked.program.as_ref().unwrap_or_else(|| panic!("{:?}", checked.diagnostics)),
            );
            let mut battle = Battle::new(&game.unwrap());
            play_on(&mut battle, "think");
            let decision = battle.decision().unwrap();
            let mut imagined = battle.known_to(0).unwrap().unwrap();
            let scene = imagined.scene().unwrap();
            play_on(&mut imagined, "");
            let logs = imagined.take_account().into_iter().filter_map(|entry| match entry {
                Entry::Log { text, .. } => Some(text),
                _ => None,
            });
            (decision, scene, logs.collect::<Vec<_>>(), imagined.scene().unwrap())
        });
        let names: Vec<&str> = one.1.pieces.iter().map(|piece| piece.name.as_str()).collect();
        prop_assert_eq!(names, ["Foot 1", "", "Foot 3", ""]);
        prop_assert_eq!(one.2.len(), 4, "{:?}", &one.2);
        prop_assert_eq!(one, other);
        Ok(())
    });
}
