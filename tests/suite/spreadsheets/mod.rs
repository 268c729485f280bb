//! Orders of battle from spreadsheets.

mod drawing_up;
mod layouts;
mod limits;
mod marked;
mod mustering;
mod reading;
mod workbooks;

use crate::support::{Folder, Ran};

/// A game in which each row and each command is a unit.
const GAME: &str = "ruleset game
    sides blue \"Army of the Lakes\", red
    enum Grade { green, veteran \"old hands\" }
    unit Division {}
    unit Brigade {}
    unit Foot { men: Men, grade: Grade = green, var hits: Int = 0 }
    unit Guns { guns: Int }
    muster {
      division: Division
      brigade: Brigade
      infantry: Foot(men: men, grade: quality)
      artillery: Guns(guns: guns) up to 6 guns
    }";

fn with_game() -> Folder {
    let folder = Folder::empty().capped();
    folder.write("game.rules", GAME);
    folder
}

fn import(file: &str, content: impl AsRef<[u8]>, flags: &str) -> Ran {
    with_game().write(file, content).shell(&format!("import {file} -r game {flags}"))
}

#[track_caller]
fn passes(ran: Ran) -> String {
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.out
}

/// The sides that were written, without the comments that give their rows.
#[track_caller]
fn forces(ran: Ran) -> String {
    let text = passes(ran);
    let lines = text.lines().skip_while(|line| !line.starts_with("side"));
    let lines = lines.map(|line| line.split("  // ").next().unwrap()).filter(|it| !it.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn value(folder: &Folder, rules: &str, expression: &str) -> serde_json::Value {
    let ran = folder.run(&["roll", "-r", rules, expression, "--format=json"]);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.json()["value"].clone()
}
