//! Times what only a program can ask for: copying a battle, and taking a move back. `measure.py` runs it.
//!
//! usage: copies copy|undo SAVE, or copies try SAVE COUNT. It prints its times in seconds.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "a benchmark reads the clock and prints"
)]

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use enfilade_play::save::Save;
use enfilade_play::session::Session;
use enfilade_runtime::battle::{Battle, Status};
use enfilade_tasks::scenario::Scenario;
use enfilade_values::dice::Generator;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let save = Save::read(&arguments[1], &fs::read(&arguments[1]).unwrap()).unwrap();
    let rules = save.texts.load(&save.setup.scenario);
    let scenario = Scenario::new(&save.setup.scenario, &rules, &save.inputs()).unwrap();
    match arguments[0].as_str() {
        "copy" => copy(&scenario),
        "try" => try_copies(&scenario, arguments[2].parse().unwrap()),
        _ => undo(&scenario, &save),
    }
}

/// The least time of five runs.
fn seconds<T>(mut prepare: impl FnMut() -> T, mut work: impl FnMut(&mut T)) -> f64 {
    let once = |_| {
        let mut prepared = prepare();
        let start = Instant::now();
        work(&mut prepared);
        start.elapsed().as_secs_f64()
    };
    (0..5).map(once).fold(f64::INFINITY, f64::min)
}

/// Plays by the advice, as far as the first decision of `turn`, or else to the end.
fn play_to(battle: &mut Battle, turn: usize) {
    let dice = &mut Generator::new(1, 0);
    while !matches!(battle.advance(dice).unwrap(), Status::Ended { .. }) {
        match battle.advice() {
            Some(_) if battle.turn() >= turn => return,
            Some(advice) => battle.choose(advice).unwrap(),
            None => {}
        }
    }
}

/// A battle that is half way through, and the number of its turns in all.
fn in_mid_battle(scenario: &Scenario) -> (Battle, usize) {
    let game = scenario.silent().unwrap();
    let [mut whole, mut half] = [(); 2].map(|()| Battle::new(&game));
    play_to(&mut whole, usize::MAX);
    play_to(&mut half, whole.turn() / 2 + 1);
    (half, whole.turn())
}

/// Prints the times of one copy, of one copy as a side knows it, and of one turn.
fn copy(scenario: &Scenario) {
    const COPIES: usize = 1_000;
    let (battle, turns) = in_mid_battle(scenario);
    let Status::Decision(offer) = battle.status() else { panic!("the battle is over") };
    let each = |copy: &dyn Fn() -> Battle| {
        seconds(|| (), |()| (0..COPIES).for_each(|_| drop(black_box(copy())))) / COPIES as f64
    };
    let plain = each(&|| battle.clone());
    let known = each(&|| battle.known_to(offer.side).unwrap().unwrap());
    let whole = seconds(|| Battle::new(battle.game()), |battle| play_to(battle, usize::MAX));
    println!("{plain} {known} {}", whole / turns as f64);
}

/// On each of `count` copies, takes an option and plays on to the next decision.
fn try_copies(scenario: &Scenario, count: usize) {
    let (battle, _) = in_mid_battle(scenario);
    let Status::Decision(offer) = battle.status() else { panic!("the battle is over") };
    let dice = &mut Generator::new(2, 0);
    for trial in 0..count {
        let mut copy = battle.clone();
        copy.choose(vec![trial % offer.options]).unwrap();
        black_box(copy.advance(dice).unwrap());
    }
}

/// Prints the times of taking back a save's last move, until it is asked for again, and of replaying the save.
fn undo(scenario: &Scenario, save: &Save) {
    let game = scenario.told().unwrap();
    let replayed = || {
        let mut session = Session::resume(&game, save, "the save", true).unwrap();
        session.catch_up().unwrap();
        session
    };
    let undo = seconds(replayed, |session| {
        session.undo().unwrap();
        session.run().unwrap();
    });
    println!("{undo} {}", seconds(|| None, |session| *session = Some(replayed())));
}
