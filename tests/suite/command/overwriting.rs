//! What `-o` may replace, and what it must leave.

use std::fs;

use crate::support::{Folder, project, text_of};

const SHEET: &str = "side,name,arm,men\nUnion,1st Ohio,infantry,410\nUnion,2nd Ohio,infantry,300\n";
const RULES: &str = "// Ours.\nruleset game\nsetting need = 4 +\n";

#[track_caller]
fn keeps(folder: &Folder, line: &str, name: &str, reason: &str) {
    let before = fs::read(folder.path(name)).unwrap();
    let ran = folder.shell(line);
    assert!(ran.status != Some(0) && ran.err.contains(reason), "{line}: {ran:?}");
    assert_eq!(fs::read(folder.path(name)).unwrap(), before, "{line}");
}

#[test]
fn the_users_work_is_known_by_what_it_is() {
    let workbook = fs::read(project("tests/promises/0.1/files/army.xlsx")).unwrap();
    let save = fs::read(project("tests/playing/version_1.battle")).unwrap();
    let wide = format!("\u{feff}{}", SHEET.replace(',', "\t"));
    let files: [(&str, Vec<u8>, &str); 14] = [
        ("army.csv", SHEET.into(), "spreadsheet"),
        ("ARMY.TSV", "names\nOhio\n".into(), "spreadsheet"),
        ("army", SHEET.into(), "spreadsheet"),
        ("army.bak", format!("Returns\n\n{}", SHEET.replace(',', ";")).into(), "spreadsheet"),
        ("army.txt", wide.encode_utf16().flat_map(u16::to_le_bytes).collect(), "spreadsheet"),
        (
            "long.txt",
            wide.repeat(9_000).encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "spreadsheet",
        ),
        ("book.xlsx", workbook.clone(), "spreadsheet"),
        ("book", workbook, "spreadsheet"),
        ("book.old", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".into(), "spreadsheet"),
        ("noted.csv", "value,probability,at_least,my notes\n1,1,1,good\n".into(), "spreadsheet"),
        ("longer.csv", "value,probability,at_least\n1,1,1,good\n".into(), "edited"),
        ("game.rules.txt", RULES.into(), "rules"),
        ("scraps", "setting need = 4\n".into(), "rules"),
        ("battle.json", save, "saved battle"),
    ];
    for (name, content, reason) in files {
        let folder = Folder::empty();
        folder.write(name, content);
        for command in ["odds d6", "check nowhere", "list"] {
            keeps(&folder, &format!("{command} --format text -o {name}"), name, reason);
        }
    }
}

#[test]
fn a_script_may_replace_any_other_file() {
    let folder = Folder::empty();
    folder
        .write("notes.txt", "Saturday, at the club.\nBring dice, and a tape.\n")
        .write("e.csv", "");
    for name in ["notes.txt", "e.csv"] {
        assert_eq!(folder.shell(&format!("odds 7 --format csv -o {name}")).status, Some(0));
        assert_eq!(text_of(&folder.path(name)), "value,probability,at_least\n7,1,1\n");
    }
}

#[test]
fn a_result_is_replaced_even_on_another_machine() {
    let commands = [
        "odds 'd2 + n' --vary n=1,2",
        "odds d2 --fractions",
        "odds d2 --sample 9",
        "roll d6",
        "check musketry --assumed",
        "test musketry",
        "list",
        "list musketry",
        "list musketry nerve",
        "compare 'd2 + n' --vary n=1,2 -r musketry",
        "simulate two_rounds --runs 2",
    ];
    for command in commands {
        let (here, there) = (Folder::with_examples(), Folder::empty());
        here.shell(&format!("{command} -o result.csv"));
        there.write("result.csv", fs::read(here.path("result.csv")).unwrap());
        assert_eq!(there.shell("odds 7 -o result.csv").status, Some(0), "{command}");
    }
}

#[test]
fn a_roster_is_replaced_until_it_is_edited_or_read() {
    let folder = Folder::empty();
    for scenario in ["wyoming", "cowpens"] {
        assert_eq!(folder.shell(&format!("roster {scenario} -o army.csv")).status, Some(0));
    }
    folder.write("mine.rules", "scenario mine of jr4\nside union from \"army.csv\"");
    keeps(&folder, "roster wyoming -o army.csv", "army.csv", "the rules are read from it");
    fs::remove_file(folder.path("mine.rules")).unwrap();
    folder.write("army.csv", text_of(&folder.path("army.csv")).replacen(",1,", ",2,", 1));
    keeps(&folder, "roster wyoming -o army.csv", "army.csv", "edited");
}

#[test]
fn a_read_only_file_is_left() {
    let folder = Folder::empty();
    folder.shell("odds d6 -o odds.txt");
    let mut permissions = fs::metadata(folder.path("odds.txt")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("odds.txt"), permissions).unwrap();
    keeps(&folder, "odds d4 -o odds.txt", "odds.txt", "read-only");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::empty();
    folder.write("game.rules", "half a thought").write("b.rules", RULES).write("t.csv", SHEET);
    for (link, target) in
        [("soft.txt", "game.rules"), ("new.txt", "gone.rules"), ("out.txt", "real.txt")]
    {
        symlink(target, folder.path(link)).unwrap();
    }
    for (link, target) in [("hard.txt", "b.rules"), ("hard", "t.csv"), ("vague", "game.rules")] {
        fs::hard_link(folder.path(target), folder.path(link)).unwrap();
    }
    keeps(&folder, "odds d6 -o soft.txt", "game.rules", "rules");
    keeps(&folder, "odds d6 -o hard.txt", "b.rules", "rules");
    keeps(&folder, "odds d6 -o hard", "t.csv", "spreadsheet");
    folder.shell("odds d6 -o vague");
    assert_eq!(text_of(&folder.path("game.rules")), "half a thought");
    assert_eq!(folder.shell("odds d6 -o new.txt").status, Some(1));
    assert!(!folder.path("gone.rules").exists());

    assert_eq!(folder.shell("odds d6 -o out.txt").status, Some(0));
    fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(folder.shell("odds d4 -o out.txt").status, Some(0));
    assert!(
        folder.path("out.txt").is_symlink() && text_of(&folder.path("real.txt")).starts_with("d4")
    );
    assert_eq!(fs::metadata(folder.path("real.txt")).unwrap().permissions().mode() & 0o777, 0o640);

    symlink("nowhere.rules", folder.path("x.rules")).unwrap();
    let made = ["new ruleset x", "show ccc -o x.rules", "import t.csv -r jr3 -o x.rules", "repl"];
    for line in made {
        let ran = folder.converse(line, ":save x");
        assert!(ran.err.contains("a link to a file that is not there"), "{line}: {ran:?}");
        assert!(folder.path("x.rules").is_symlink() && !folder.path("nowhere.rules").exists());
    }
}
