//! `sheet` and `roster`.

mod boxes;
mod changes;
mod maps;
mod rosters;
mod secrets;
mod sheets;
mod sticks;
mod wording;

use crate::support::{Folder, Ran};

/// Runs `line` on a rule set called `game`, and a variant of it called `house`.
fn run(line: &str, game: &str, house: &str) -> Ran {
    Folder::empty()
        .write("game.rules", format!("ruleset game\n{game}\n"))
        .write("house.rules", format!("variant house of game\n{house}\n"))
        .shell(line)
}

#[track_caller]
fn printed(line: &str, game: &str, house: &str) -> String {
    let ran = run(line, game, house);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.out
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[track_caller]
fn assert_lacks(text: &str, unwanted: &[&str]) {
    for part in unwanted {
        assert!(!text.contains(part), "`{part}` is in:\n{text}");
    }
}

#[test]
fn everything_bundled_prints() {
    let folder = Folder::empty();
    for game in folder.shell("list --format json").json()["bundled"].as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        let sheet = folder.shell(&format!("sheet {name}"));
        let is_a_game = name != "history" && game["base"] != "history";
        if is_a_game {
            assert_has(&sheet.said(), &["## Order of play", "## Credits"]);
        }
        assert_lacks(&sheet.out, &["## The built-in player", "## Situations", "does not say how"]);
        if game["kind"] == "scenario" {
            let roster = folder.shell(&format!("roster {name} --format html")).said();
            assert_has(&roster, &["The deployment", "<h2>Labels</h2>"]);
            // A counter in Glory is whole until it is lost.
            assert_eq!(
                roster.contains("class=\"box\""),
                is_a_game && name != "chickamauga",
                "{name}"
            );
        }
    }
}
