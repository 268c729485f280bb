//! Each front end words advice for its own users, and the workbench never speaks of the command.

#[path = "../../web/engine/src/tips.rs"]
mod workbench;

use std::path::Path;

use enfilade_compiler::{Bytes, Inputs, Sources, load};
use enfilade_play::save::Save;
use enfilade_report::Ink;
use enfilade_report::diagnostics::{self, Manner};
use enfilade_tasks::import::Import;
use enfilade_tasks::progress::Progress;
use enfilade_tasks::solve::{self, OddsOptions};
use enfilade_tasks::work::{Diagnostics, Faces, compile};

use crate::support::{files_in, project, text_of};

/// Whether `text` has a flag such as `--seed`, or the command with one of its verbs.
fn speaks_of_the_command(text: &str) -> bool {
    let is_before_a_word = |start: &str, at: usize| {
        text[at + start.len()..].starts_with(|c: char| c.is_ascii_lowercase() || c == '{')
    };
    let has_flag = text
        .match_indices("--")
        .any(|(at, start)| !text[..at].ends_with('-') && is_before_a_word(start, at));
    has_flag || text.match_indices("enfilade ").any(|(at, start)| is_before_a_word(start, at))
}

#[test]
fn nothing_that_the_workbench_is_built_from_names_the_command_or_a_flag() {
    const CSS_VARIABLES: [&str; 4] = ["var(--", "\"--depth:", "\"--indent\"", "\"--series\""];
    let manifest: toml::Table = text_of(&project("Cargo.toml")).parse().unwrap();
    let crates = manifest["workspace"]["members"].as_array().unwrap().iter();
    let folders = crates.map(|member| format!("{}/src", member.as_str().unwrap()));
    let folders = folders.chain(["web/engine/src", "web/src", "starters"].map(String::from));
    let mut found = Vec::new();
    let sources = |folder: String| ["rs", "ts", "html", "rules"].map(|it| files_in(&folder, it));
    for file in folders.flat_map(sources).flatten() {
        // The comments of a starter are shown.
        let is_rules = file.extension().is_some_and(|it| it == "rules");
        let text = text_of(&file);
        let shown = text.lines().filter(|line| is_rules || !line.trim_start().starts_with("//"));
        let shown = shown.filter(|line| !CSS_VARIABLES.iter().any(|it| line.contains(it)));
        let lines = shown.filter(|line| speaks_of_the_command(line));
        found.extend(lines.map(|line| format!("{}: {line}", file.display())));
    }
    assert!(found.is_empty(), "Make each of these a `Tip`:\n{}", found.join("\n"));
    assert!(speaks_of_the_command(&text_of(&project("src/command/tips.rs"))));
}

/// The files that a user has put on the page.
struct Dropped(&'static [(&'static str, &'static str)]);

impl Sources for Dropped {
    fn read(&self, path: &Path) -> Result<Option<Bytes>, String> {
        let found = self.0.iter().find(|(name, _)| Path::new(name) == path);
        Ok(found.map(|&(name, text)| Bytes { identity: name.into(), content: text.into() }))
    }

    fn names_in(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }

    fn bundled(&self) -> &[(&str, &str)] {
        &[]
    }
}

const FILES: Dropped = Dropped(&[
    (
        "game.rules",
        "ruleset game
         setting reach = 3
         enum Side { union, confederate }
         unit Regiment { men: Men }
         muster { infantry: Regiment(men: men) }",
    ),
    ("army.csv", "side,unit title,arm,men\nUSA,1st Ohio,infantry,480"),
]);

#[track_caller]
fn assert_shows<T>(result: Result<T, Diagnostics>, wanted: &str) -> String {
    let Err(Diagnostics { files, diagnostics }) = result else { panic!("it was not refused") };
    let text = diagnostics::text(&files, &diagnostics, Manner::Drawn(Ink::Plain), workbench::word);
    assert!(text.contains(wanted) && !speaks_of_the_command(&text), "{text}");
    text
}

#[test]
fn the_workbench_gives_advice_that_is_true_of_the_page() {
    let ask =
        |rules, query| compile(&load(&FILES, Some(rules)), &Inputs::default(), Some(query), true);
    assert_shows(ask("missing", "d6"), "If it is yours, drop it on this page.");
    assert_shows(ask("game", "{ reach = 4 }"), "A setting changes by a variant.");
    assert_shows(Save::read("notes.txt", b"notes").map_err(Diagnostics::from), "press Deploy.");

    let division = ask("game", "6 / (d2 - 1)").unwrap();
    let odds = solve::odds(&division, OddsOptions::default(), &Progress::default());
    assert_shows(odds, "These dice lead here, if you type them in as your own: `1`");
    let mut rolls = (0..).map(|seed| division.roll(Faces::Seed(seed)).value);
    let text = assert_shows(rolls.find(Result::is_err).unwrap(), "zero");
    assert!(!text.contains("again"), "the page has no box for a roll's seed: {text}");
}

#[test]
fn advice_on_an_import_names_a_control_that_the_page_has() {
    let import = Import {
        spreadsheet: "army.csv",
        rules: "game",
        path: Path::new("army.rules"),
        bases: &["game".to_owned()],
        advice: Default::default(),
    };
    assert_shows(
        import.run(&FILES, &mut Default::default()),
        "say so in the list at the top of the column.",
    );
    for heading in ["What a blank stands for", "What the words mean"] {
        for file in ["web/src/import/questions.ts", "web/engine/src/tips.rs"] {
            assert!(text_of(&project(file)).contains(heading), "{file}");
        }
    }
}

#[test]
fn the_library_gives_advice_in_terms_of_its_own_functions() {
    let error = enfilade::Rules::default().roll("6 / (d1 - 1)", 7).unwrap_err().to_string();
    assert!(error.contains("To roll the same again, call `roll` with seed 7."), "{error}");
}
