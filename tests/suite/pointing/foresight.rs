//! Trials of a choice, against odds and places that were worked out by hand.

use enfilade_compiler::Inputs;
use enfilade_geometry::plane::Point;
use enfilade_play::player::{PlayerKind, Skill};
use enfilade_play::session::{Harm, Session, Wait};
use enfilade_tasks::scenario::Scenario;

use super::*;

/// A shot takes ten men on a 5 or a 6, or for the Marksman every time. With `is_saved_up` they fall as the phase ends.
const GAME: &str = r#"ruleset game
sides blue, red
setting is_saved_up = false
unit Squad {
  var men: Men = 100 men
  var hits: Int = 0
  need: Int = 5
  footprint 2in by 1in
  strength men
}
decision pace(squad: Squad) -> Int {
  by squad.side
  from [0, 2, 5]
  anywhere point => if distance(squad.position, point) <= 5in { 3 } else { none }
  prefer option => 0
}
decision aim(squad: Squad) -> Squad? {
  by squad.side
  from units(Squad, red)
  prefer option => 0
}
rule shoot(squad: Squad, target: Squad) { if d6 >= squad.need { target.hits += 1 } }
rule fall() { for it in units(Squad) { it.men -= it.hits * 10 men; it.hits = 0 } }
sequence turn {
  phase moving { for squad in units(Squad, blue) { let gone = move_by(squad, pace(squad) * 1in) } }
  phase firing {
    for squad in units(Squad, blue) {
      shoot(squad, aim(squad) otherwise continue)
      if not is_saved_up { fall() }
    }
    fall()
  }
}
"#;

const RANGE: &str = r#"scenario range of game
clock 2 turns
map table 40in by 40in {}
side blue {
  Squad "Marksman" (need: 1) at (10in, 10in)
  Squad "Second" at (20in, 10in)
  Squad "Third" at (30in, 10in)
}
side red { Squad "Butt" at (20in, 30in) }
"#;

fn blue_to_move(is_saved_up: bool, has_real_dice: bool) -> Session<'static> {
    let game = GAME.replace("up = false", &format!("up = {is_saved_up}"));
    let rules =
        enfilade_compiler::load(&Own::of(&[("game", &game), ("it", RANGE)]), Some("it.rules"));
    let scenario = Scenario::new("it", &rules, &Inputs::default()).map_err(reason).unwrap();
    let players = vec![PlayerKind::Human, PlayerKind::Script];
    let setup = scenario.setup(1, players, vec![Skill::LOWEST; 2]);
    let mut session =
        Session::new(&scenario.told().map_err(reason).unwrap(), setup, has_real_dice, false);
    session.run().unwrap();
    session
}

fn take_first(session: &mut Session) -> Wait {
    session.choose(&[0]).unwrap();
    session.run().unwrap()
}

#[test]
fn a_move_of_a_games_own_is_tried_to_see_where_it_leads() {
    let session = blue_to_move(false, false);
    let at = |x: i64, y: i64| Point { x: x * 25_400, y: y * 25_400 };
    let ends = [0, 1, 2].map(|place| session.destination(place).map(|it| it.position));
    assert_eq!(ends, [None, Some(at(10, 12)), Some(at(10, 15))]);
    assert_eq!(session.destination_at(at(12, 12)).unwrap().position, at(10, 13));
    assert_eq!(session.destination_at(at(30, 30)), None);
    assert_eq!(session.moves().count(), 0);
}

#[test]
fn the_odds_of_a_shot_leave_out_the_hits_of_others() {
    for is_saved_up in [false, true] {
        let mut session = blue_to_move(is_saved_up, false);
        assert_eq!(session.outlook(0), None);
        (0..3).for_each(|_| _ = take_first(&mut session));
        for chance in [1.0, 1.0 / 3.0, 1.0 / 3.0] {
            // Three standard errors of 400 trials.
            let outlook = session.outlook(0).unwrap();
            assert!((outlook.target.chance_of_loss - chance).abs() < 0.07, "{outlook:?}");
            assert!((outlook.target.mean_loss - 10.0 * chance).abs() < 0.7, "{outlook:?}");
            assert_eq!(outlook.own.chance_of_loss, 0.0);
            take_first(&mut session);
        }
    }
}

/// What may befall the first target on offer, each time that the second side is asked the decision called `shot`.
fn harm_of_shots(name: &str, shot: &str, count: usize) -> Vec<Harm> {
    let rules = enfilade_compiler::load(&Own::of(&[]), Some(name));
    let scenario = Scenario::new(name, &rules, &Inputs::default()).map_err(reason).unwrap();
    let players = vec![PlayerKind::Script, PlayerKind::Human];
    let setup = scenario.setup(1, players, vec![Skill::LOWEST; 2]);
    let mut session = Session::new(&scenario.told().map_err(reason).unwrap(), setup, false, false);
    let mut harms = Vec::new();
    while harms.len() < count {
        let Wait::Decision(decision) = session.run().unwrap() else { break };
        if decision.name == shot {
            harms.push(session.outlook(0).unwrap().target);
        }
        session.choose(&decision.advice).unwrap();
    }
    harms
}

#[test]
fn a_target_has_odds_in_the_bundled_games() {
    // Davidson has 8 points, and -1 for the woods. The chart disorders on 5 or more, and takes a stand on 8.
    let first = harm_of_shots("jays_mill", "aim", 1)[0];
    assert!((first.chance_of_loss - 0.2).abs() < 0.06, "{first:?}");
    assert!((first.chance_of_trouble - 0.5).abs() < 0.075, "{first:?}");
    for (name, shot) in [("mcphersons_woods", "volley_target"), ("cowpens", "which_target")] {
        let harms = harm_of_shots(name, shot, 6);
        assert!(harms.iter().any(|it| it.chance_of_loss > 0.0), "{name}: {harms:?}");
    }
}

#[test]
fn the_rest_of_a_phase_is_taken_back_as_one_move() {
    let mut session = blue_to_move(false, false);
    assert!(!session.can_undo());
    take_first(&mut session);
    session.take_advice_for_the_phase().unwrap();
    session.run().unwrap();
    assert_eq!(session.moves().count(), 3);
    session.undo().unwrap();
    session.run().unwrap();
    assert_eq!(session.moves().count(), 1);
}

#[test]
fn a_roll_is_the_side_of_the_unit_that_makes_it() {
    let mut session = blue_to_move(false, true);
    let wait = (0..4).map(|_| take_first(&mut session)).last();
    assert!(matches!(&wait, Some(Wait::Roll(roll)) if roll.side == Some(0)), "{wait:?}");
}
