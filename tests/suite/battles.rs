//! Whole battles: that every bundled scenario stands up to random play, and that a long one keeps
//! its state. Set `RANDOM_BATTLES` for a longer run.

use enfilade_values::limits::HEAP_WORDS;

use crate::support::Folder;

/// Those that are written for one game.
fn bundled_scenarios(folder: &Folder) -> Vec<String> {
    let listed = folder.shell("list --format json").json();
    let scenarios =
        listed["bundled"].as_array().unwrap().iter().filter(|one| one["kind"] == "scenario");
    let scenarios = scenarios.filter(|one| one["base"] != "history");
    let names: Vec<String> =
        scenarios.map(|one| one["name"].as_str().unwrap().to_owned()).collect();
    assert!(!names.is_empty());
    names
}

/// The wins of each side. A battle that faults fails the command.
fn wins(folder: &Folder, scenario: &str, runs: u64, player: &str) -> Vec<u64> {
    let ran = folder.shell(&format!(
        "simulate {scenario} --runs {runs} --seed 1863 --player {player} --format json"
    ));
    assert_eq!(ran.status, Some(0), "{scenario}: {}", ran.err);
    let result = ran.json();
    let wins: Vec<u64> =
        result["wins"].as_object().unwrap().values().map(|wins| wins.as_u64().unwrap()).collect();
    assert_eq!(wins.iter().sum::<u64>() + result["draws"].as_u64().unwrap(), runs, "{scenario}");
    wins
}

#[test]
fn random_players_find_no_fault_in_any_scenario() {
    let runs = std::env::var("RANDOM_BATTLES").map_or(8, |runs| runs.parse().unwrap());
    let folder = Folder::empty();
    for scenario in bundled_scenarios(&folder) {
        wins(&folder, &scenario, runs, "random");
    }
}

#[test]
fn each_side_can_win_every_scenario() {
    let folder = Folder::empty();
    for scenario in bundled_scenarios(&folder) {
        let each_wins = |&runs: &u64| !wins(&folder, &scenario, runs, "script").contains(&0);
        assert!([10, 200].iter().any(each_wins), "one side never wins {scenario}");
    }
}

#[test]
fn the_searching_players_find_no_fault_in_any_scenario() {
    let folder = Folder::empty();
    for (scenario, player) in
        bundled_scenarios(&folder).iter().zip(["builtin", "unaided"].iter().cycle())
    {
        wins(&folder, scenario, 1, &format!("{player} --skill 1"));
    }
}

#[test]
fn a_long_battle_drops_its_garbage_and_keeps_its_state() {
    const LITTER: usize = 100_000;
    let scenario = format!(
        "scenario long of picket
        clock {turns} turns
        enum Plan {{ idle, follow(leader: Unit, pace: Number) }}
        record Kit {{ dice: Pool, reach: Range of Number, label: Text }}
        unit Escort {{ guards: Company, motto: Text, var plan: Plan = idle }}
        var kit: Kit? = none
        var escorts: [(Int, Escort)] = []
        side blue {{ wagons = Company at (5in, 5in) }}
        rule huge(n: Int) -> Number {{ 9000000000000000000 / 7 * n }}
        replace sequence turn {{
          phase litter {{
            let now = turn_number()
            let litter = [now] * {LITTER}
            kit = Kit(2d([now, now]), at least huge(now), \"turn {{litter[now]}}\")
            escorts += [(now, Escort(wagons, \"number {{now}}\", follow(wagons, huge(now))))]
            move_by(wagons, 1in)
          }}
        }}
        replace rule victory() -> Side? {{
          let now = turn_number()
          let own = kit otherwise return red
          let is_whole = own.dice == 2 * now and own.reach == (at least huge(now)) and
            own.label == \"turn {{now}}\" and wagons.position == (5in, (5 + now) in) and
            escorts.every((n, e) => e.guards == wagons and e.motto == \"number {{n}}\" and
              e.plan == follow(wagons, huge(n)) and e == units(Escort)[n])
          if not is_whole {{ red }} else if is_last_turn() {{ blue }} else {{ none }}
        }}",
        turns = HEAP_WORDS / LITTER + 20,
    );
    let folder = Folder::with_examples();
    assert_eq!(wins(folder.write("long.rules", scenario), "long.rules", 1, "builtin"), [1, 0]);
}
