//! Rules from a stranger can read only `.rules` files and spreadsheets, and can write nothing.

use std::fs;

use super::passes;
use crate::support::{Folder, Ran, text_of};

const PRIVATE: &str = "dear_diary";
const GAME: &str = "ruleset game
    sides blue, red
    unit Foot { men: Men }
    muster { infantry: Foot(men: men) }
    sequence turn { phase wait {} }";

/// Each way that a file can name another, and the ending that it wants.
const WAYS: [(&str, &str); 5] = [
    ("ruleset gift\nuse \"NAME\"", "rules"),
    ("variant gift of \"NAME\"", "rules"),
    ("variant gift of game with \"NAME\"", "rules"),
    ("scenario gift of game\nside blue from \"NAME\"", "csv"),
    (
        "scenario gift of game\nspreadsheet \"NAME\" { sheet \"A\" }\nside blue from \"NAME\"",
        "xlsx",
    ),
];

fn folder() -> Folder {
    let folder = Folder::empty();
    folder.write("game.rules", GAME).write("notes.txt", PRIVATE);
    folder
}

#[track_caller]
fn is_kept_private(ran: Ran, says: &str) {
    assert_eq!(ran.status, Some(1), "{}", ran.said());
    assert!(ran.err.contains(says) && !ran.said().contains(PRIVATE), "{}", ran.said());
}

#[test]
fn no_other_kind_of_file_can_be_named() {
    let folder = folder();
    for (way, ending) in WAYS {
        let says = if ending == "rules" { "[not-rules]" } else { "[not-a-spreadsheet]" };
        for name in ["notes.txt", &format!("x.{ending}/../notes.txt")] {
            folder.write("gift.rules", way.replace("NAME", name));
            is_kept_private(folder.shell("check gift.rules"), says);
        }
    }
}

#[test]
fn a_spreadsheet_declaration_reads_nothing_by_itself() {
    let folder = folder();
    folder
        .write("gift.rules", "scenario gift of game\nclock 1 turns\nspreadsheet \"notes.txt\" {}");
    let ran = folder.shell("play gift.rules --save kept.battle");
    assert!(!(ran.said() + &text_of(&folder.path("kept.battle"))).contains(PRIVATE));
}

#[cfg(unix)]
#[test]
fn a_link_must_lead_to_its_own_kind_of_file() {
    let folder = folder();
    let link = |name: &str, to: &str| std::os::unix::fs::symlink(to, folder.path(name)).unwrap();
    link("between.rules", "notes.txt");
    link("x.rules", "between.rules");
    link("x.csv", "notes.txt");
    link("x.xlsx", "notes.txt");
    const SAYS: &str = "a link to another kind of file";
    for (way, ending) in WAYS {
        folder.write("gift.rules", way.replace("NAME", &format!("x.{ending}")));
        is_kept_private(folder.shell("check gift.rules"), SAYS);
    }
    folder.write("gift.rules", "ruleset gift\nuse x");
    for line in ["check gift", "check x", "check x.rules", "fmt .", "import x.csv -r game"] {
        is_kept_private(folder.shell(line), SAYS);
    }
    link("alias.rules", "game.rules");
    passes(folder.shell("check alias.rules"));
}

#[test]
fn a_save_keeps_no_file_that_only_shares_the_name_of_the_rules() {
    let folder = folder();
    folder.write("gift", PRIVATE).write("gift.rules", "scenario gift of game\nclock 1 turns");
    passes(folder.shell("play gift --save kept.battle"));
    assert!(!text_of(&folder.path("kept.battle")).contains(PRIVATE));
}

#[test]
fn a_save_is_played_from_its_own_texts_and_unpacks_none() {
    let folder = folder();
    folder.write("gift.rules", "scenario gift of game\nclock 1 turns");
    passes(folder.shell("play gift.rules --save kept.battle"));
    let save = text_of(&folder.path("kept.battle"));

    let elsewhere = Folder::empty();
    passes(elsewhere.write("kept.battle", &save).shell("replay kept.battle"));
    assert_eq!(fs::read_dir(elsewhere.path("")).unwrap().count(), 1);

    folder.write("notes.rules", PRIVATE);
    for (old, new) in
        [("\"scenario\": \"gift.rules\"", "\"scenario\": \"notes.txt\""), ("of game", "of notes")]
    {
        folder.write("altered.battle", super::sealed(&save.replace(old, new)));
        is_kept_private(folder.shell("replay altered.battle"), "[file-not-found]");
    }
}
