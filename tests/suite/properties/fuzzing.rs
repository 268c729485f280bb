//! The fuzzers' properties, on seeded changes to the project's own files.

#[path = "../../../fuzz/src/mutate.rs"]
mod mutate;
#[path = "../../../fuzz/src/properties/mod.rs"]
mod properties;

use std::cell::Cell;
use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;

use super::holds;
use crate::support::{Case, files_in, project, text_of};

/// Gives `property` the first seeds as they are, and then `cases` with a few changes.
fn survives(cases: u32, seeds: Vec<String>, property: fn(&[u8]) -> bool) {
    seeds.iter().take(20).for_each(|seed| _ = property(seed.as_bytes()));
    let changes = prop::collection::vec((any::<u32>(), any::<Index>(), any::<u8>()), 1..3);
    let got_far = Cell::new(0);
    holds(cases, (prop::sample::select(seeds), changes), |(seed, changes)| {
        let mut bytes = seed.into_bytes();
        for (how, at, byte) in changes {
            match mutate::by_words(&bytes, how) {
                Some(changed) => bytes = changed,
                None => bytes.insert(at.index(bytes.len() + 1), byte),
            }
        }
        got_far.set(got_far.get() + u32::from(property(&bytes)));
        Ok(())
    });
    assert!(got_far.get() > cases / 20, "too few inputs got past the first checks");
}

fn rules() -> Vec<String> {
    let files = ["tests/rules", "starters"].into_iter().flat_map(|it| files_in(it, "rules"));
    files.map(|path| text_of(&path)).collect()
}

/// Each case with its files and its expression. An endless loop would take seconds to find.
fn cases(file: &str) -> Vec<String> {
    let input = |case: Case| {
        let files = case.files.iter().map(|(name, text)| format!("§{name}\n{text}\n"));
        let query = case.run.get(1).filter(|_| case.run[0] == "odds");
        files.chain(query.map(|query| format!("§query\n{query}"))).collect()
    };
    let inputs = Case::all_in(&project(file)).into_iter().map(input);
    inputs.filter(|text: &String| !text.contains("while")).collect()
}

fn seeds(target: &str) -> Vec<String> {
    let entries = fs::read_dir(project("fuzz/seeds").join(target)).unwrap();
    let mut texts: Vec<_> = entries.map(|entry| text_of(&entry.unwrap().path())).collect();
    texts.sort();
    texts
}

#[test]
fn spans_lie_inside_the_text() {
    survives(500, rules(), properties::parser);
}

#[test]
fn formatting_settles_and_keeps_the_comments() {
    survives(500, rules(), properties::formatter);
}

#[test]
fn rules_are_explained_or_can_be_printed() {
    survives(300, [rules(), cases("tests/cases/variants.toml")].concat(), properties::checker);
}

#[test]
fn a_roll_is_among_the_exact_odds() {
    let files = ["tests/cases/rules_dice.toml", "tests/cases/tables.toml"];
    survives(500, files.map(cases).concat(), properties::interpreter);
}

#[test]
fn what_is_imported_parses() {
    let seeds = [seeds("importer"), cases("tests/diagnostics/spreadsheets.toml")].concat();
    survives(1_500, seeds, properties::importer);
}

#[test]
fn a_save_that_is_read_is_written_back_the_same() {
    let seeds = [seeds("save"), vec![text_of(&project("tests/playing/version_1.battle"))]].concat();
    survives(400, seeds, properties::save);
}
