//! CSV that Excel opens rightly.

#![allow(clippy::disallowed_types, reason = "standard output is sent to a file")]

use std::fs;

use crate::support::{Folder, text_of};

#[test]
fn fractions_and_hexes_are_kept_as_text() {
    let folder = Folder::empty();
    let halves = "value,probability,at_least,fraction\n'7/2,0.5,1,'1/2\n7,0.5,0.5,'1/2\n";
    assert_eq!(folder.shell("odds 'd2 * 7/2' --fractions --format csv").out, halves);
    folder.shell("odds 'd2 * 7/2' --fractions --format csv -o plain.txt");
    assert_eq!(text_of(&folder.path("plain.txt")), halves.replace('\'', ""));
    folder.write("game.rules", "ruleset game\nsides blue, red\nunit Brigade {}").write(
        "field.rules",
        "scenario field of game\nmap hexes 0101 to 0808 even columns down {}
            side blue { Brigade \"3-4\" at 0104 }",
    );
    let roster = folder.shell("roster field --format csv").out;
    assert!(roster.contains(",'3-4,") && roster.contains(",'0104,"), "{roster}");
    let roll = folder.shell("roll 1/6 --seed 18446744073709551615 --format csv").out;
    assert!(roll.contains(",'1/6\n") && roll.contains(",'18446744073709551615\n"), "{roll}");
}

#[test]
fn a_file_with_accents_is_marked_and_a_pipe_is_not() {
    let (folder, rows) = (Folder::empty(), "value,probability,at_least\nJäger,1,1\n");
    let asked = ["odds", "\"Jäger\"", "--format", "csv"];
    assert_eq!(folder.run(&asked).out, rows);
    folder.run(&[&asked[..], &["-o", "named.csv"]].concat());
    let redirected = std::process::Command::new(env!("CARGO_BIN_EXE_enfilade"))
        .args(asked)
        .stdout(fs::File::create(folder.path("redirected.csv")).unwrap())
        .status();
    assert!(redirected.unwrap().success());
    for name in ["named.csv", "redirected.csv"] {
        assert_eq!(text_of(&folder.path(name)), format!("\u{feff}{rows}"));
    }
}
