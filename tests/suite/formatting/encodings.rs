//! Files in each encoding are read rightly, and `fmt` gives them back as it found them.

use std::fs;

use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use crate::support::{Folder, text_of};

#[test]
fn a_file_is_read_and_written_in_its_own_encoding() {
    type Encode = fn(&str) -> Vec<u8>;
    let marked = |text: &str| format!("\u{feff}{text}").into_bytes();
    let little =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let western = "Jäger|1er Léger|Garde à pied|Coruña|São João|colonel’s|“Charge” of 4½”";
    let encodings: [(Encode, &str); 6] = [
        (|text| WINDOWS_1252.encode(text).0.into(), western),
        (|text| WINDOWS_1250.encode(text).0.into(), "Pułk|Pułk ułanów księcia|Pěší pluk"),
        (|text| WINDOWS_1251.encode(text).0.into(), "Лейб-гвардии Семёновский"),
        (marked, "Pułk"),
        (little, "Pułk"),
        (big, "Pułk"),
    ];
    for (encode, names) in encodings {
        for name in names.split('|') {
            let tidy = format!("ruleset game\n/// {name}\nsetting a = 1\n");
            let (untidy, tidy) = (encode(&tidy.replace("a = 1", "a=1")), encode(&tidy));
            let folder = Folder::empty();
            let listed = folder.write("game.rules", &untidy).shell("list game");
            assert!(listed.out.contains(name), "{name}: {}", listed.said());
            assert_eq!(folder.shell("fmt game.rules").status, Some(0), "{name}");
            assert_eq!(fs::read(folder.path("game.rules")).unwrap(), tidy, "{name}");
            assert_eq!(folder.shell("fmt --check game.rules").status, Some(0), "{name}");
            let piped = folder.command().args(["fmt", "-"]).write_stdin(untidy).output().unwrap();
            assert_eq!(piped.stdout, tidy, "{name}");
        }
    }
}

#[test]
fn a_file_of_two_encodings_keeps_the_letters_of_both() {
    let folder = Folder::empty();
    let mixed = |start: &str| [start.as_bytes(), b"\n// The colonel\x92s own.\n"].concat();
    folder.write("a.rules", mixed("ruleset  a \"Jäger\"")).shell("fmt a.rules");
    assert_eq!(fs::read(folder.path("a.rules")).unwrap(), mixed("ruleset a \"Jäger\""));
    // In Windows-1252 the second byte of `à` is a space, which would be trimmed from the line's end.
    let ran = folder.write("b.rules", mixed("ruleset b\n// Voilà")).shell("fmt b.rules");
    assert_eq!(fs::read(folder.path("b.rules")).unwrap(), mixed("ruleset b\n// Voilà"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::empty();
    let allow =
        |mode| fs::set_permissions(folder.path("a.rules"), fs::Permissions::from_mode(mode));
    folder.write("a.rules", "ruleset    a");
    symlink("a.rules", folder.path("soft.rules")).unwrap();
    fs::hard_link(folder.path("a.rules"), folder.path("hard.rules")).unwrap();
    allow(0o444).unwrap();
    assert!(folder.shell("fmt soft.rules").err.contains("read-only"));
    assert_eq!(text_of(&folder.path("a.rules")), "ruleset    a");
    allow(0o640).unwrap();
    assert_eq!(folder.shell("fmt soft.rules").status, Some(0));
    assert_eq!(["a.rules", "hard.rules"].map(|it| text_of(&folder.path(it))), ["ruleset a\n"; 2]);
    assert!(folder.path("soft.rules").is_symlink());
    assert_eq!(fs::metadata(folder.path("a.rules")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3, "no draft is left behind");
}
