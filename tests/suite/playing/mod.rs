//! `play`, `replay` and `simulate`, on two small games in `tests/rules`: `mill_lane`, which has a
//! little of everything, and `two_rounds`, whose odds are known exactly.

mod accounts;
mod anywhere;
mod balance;
mod cards;
mod goals;
mod hidden_units;
mod history;
mod large_maps;
mod limits;
mod losses;
mod maps;
mod menus;
mod objectives;
mod old_saves;
mod opponent;
mod own_players;
mod people;
mod playtests;
mod saves;
mod secrets;

use serde_json::Value;

use crate::support::{Folder, Ran, assert_snapshot, text_of};

/// Mill Lane, with a person as South.
const AS_SOUTH: &str = "play mill_lane --seed 1 --player south_army=human";

#[track_caller]
fn passes(ran: Ran) -> String {
    assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""), "{}", ran.out);
    ran.out
}

/// It must fail with this status and these words, wherever its lines are broken.
#[track_caller]
fn refused(ran: Ran, status: i32, words: &str) {
    let said = ran.err.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ");
    assert!(ran.status == Some(status) && said.contains(words), "{ran:#?}");
}

fn snapshot(name: &str, text: &str) {
    assert_snapshot("tests/playing", name, text);
}

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&passes(folder.shell(&format!("{line} --format json")))).unwrap()
}

fn read(folder: &Folder, name: &str) -> String {
    text_of(&folder.path(name))
}

/// The lines of a battle's account.
fn log(battle: &Value) -> Vec<&str> {
    battle["log"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap()).collect()
}

/// The moves in a save.
fn moves(folder: &Folder, name: &str) -> Vec<String> {
    let save: Value = serde_json::from_str(&read(folder, name)).unwrap();
    serde_json::from_value(save["battle"]["moves"].clone()).unwrap()
}

/// With `game.rules`: a variant of `base` that holds `text`.
fn with_variant(base: &str, text: &str) -> Folder {
    let folder = Folder::with_examples();
    folder.write("game.rules", format!("variant game of {base}\n{text}\n"));
    folder
}
