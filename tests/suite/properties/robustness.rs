//! Damaged rules get diagnostics, or else run. They never get a panic.

use std::sync::LazyLock;

use enfilade_compiler::flow::Purpose;
use enfilade_grammar::{Files, format};
use enfilade_report::Ink;
use enfilade_report::diagnostics::{Manner, text};
use enfilade_runtime::Code;
use enfilade_runtime::dice::ChosenFaces;
use enfilade_runtime::roll::Roller;
use proptest::prelude::*;
use proptest::sample::Index;

use super::{check, holds};
use crate::support::{Case, files_in};

/// Each rule set of the acceptance cases with its expression, cut into words and signs.
static SAMPLES: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let cases = ["tests/cases", "tests/diagnostics"]
        .into_iter()
        .flat_map(|folder| files_in(folder, "toml"))
        .flat_map(|path| Case::all_in(&path));
    let texts = cases.filter_map(|case| {
        let rules = case
            .files
            .into_values()
            .find(|text| text.starts_with("ruleset"))
            .unwrap_or("ruleset game".into());
        let query = case
            .run
            .get(1)
            .filter(|_| ["odds", "roll"].contains(&case.run[0].as_str()))
            .map_or("1", String::as_str);
        Some(format!("{rules}\n§{query}")).filter(|text| text.len() > 20 && !text.contains("while"))
    });
    let pieces = |text: String| {
        let chars: Vec<char> = text.chars().collect();
        chars
            .chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric())
            .map(String::from_iter)
            .collect()
    };
    texts.map(pieces).collect()
});

const ODDITIES: [&str; 12] = [
    "“",
    "”",
    "–",
    "−",
    "½",
    "\u{a0}",
    "\u{1b}",
    "none",
    "[]",
    "d6",
    "9223372036854775807",
    "return",
];

fn damaged() -> impl Strategy<Value = String> {
    let edit = (0..8u8, any::<Index>(), any::<Index>(), any::<Index>());
    (any::<Index>(), prop::collection::vec(edit, 1..4)).prop_map(|(sample, edits)| {
        let mut pieces = sample.get(&SAMPLES[..]).clone();
        for (how, at, from, other) in edits {
            let at = at.index(pieces.len());
            pieces[at] = match how {
                0 => String::new(),
                1 => (*from.get(&ODDITIES)).to_owned(),
                2 => from.get(&other.get(&SAMPLES[..])[..]).clone(),
                3 => format!("{} {}", pieces[at], from.get(&pieces)),
                4 | 5 => {
                    format!("{}{}", pieces[at], from.get(&[" ", "\n", "\t", " // So.\n", "°"]))
                }
                _ => from.get(&pieces).clone(),
            };
        }
        pieces.concat()
    })
}

#[test]
fn formatting_settles_at_once_and_changes_no_meaning() {
    let formatted = |text: &str| {
        let mut files = Files::default();
        let file = files.add("game", text);
        format(&mut files, file).map_err(|errors| errors[0].code)
    };
    holds(4_000, damaged(), |whole| {
        let (rules, query) = whole.split_once('§').unwrap_or((&whole, "1"));
        let meaning = |rules: &str| {
            let checked = check(rules, Some(query));
            let rolled = checked.program.map(|program| {
                let code = Code::new(&program, program.query.unwrap(), Purpose::Explain);
                let value =
                    Roller::new(&code).roll(&mut ChosenFaces::new(&[3, 1, 4, 1, 5, 9, 2, 6]));
                value.map_err(|error| error.cause.code)
            });
            (rolled, rules.matches("//").count())
        };
        match formatted(rules) {
            Ok(tidy) => {
                prop_assert_eq!(&formatted(&tidy), &Ok(tidy.clone()));
                // Rows with tabs mean nothing until they are made a table.
                prop_assert!(rules.contains('\t') || meaning(&tidy) == meaning(rules), "{tidy}");
            }
            // `1in°` parses and `1in deg` does not, but neither could ever be right.
            Err(code) => {
                prop_assert!(code != "unformattable" || check(rules, None).program.is_none())
            }
        }
        Ok(())
    });
}

#[test]
fn damaged_rules_are_explained() {
    holds(4_000, damaged(), |whole| {
        let (rules, query) = whole.split_once('§').unwrap_or((&whole, "1"));
        let checked = check(rules, Some(query));
        let drawn = text(&checked.files, &checked.diagnostics, Manner::Drawn(Ink::Plain), |tip| {
            Some(format!("{tip:?}"))
        });
        prop_assert!(drawn.chars().all(|c| c == '\n' || !c.is_control()));
        prop_assert_eq!(checked.program.is_none(), drawn.contains("error["));
        if let Some(program) = &checked.program {
            // Compiling is all that is quick enough to try for the other purposes.
            for purpose in [Purpose::Roll, Purpose::Solve] {
                Code::new(program, program.query.unwrap(), purpose);
            }
            let code = Code::new(program, program.query.unwrap(), Purpose::Explain);
            let outcome =
                Roller::tracing(&code).roll(&mut ChosenFaces::new(&[3, 1, 4, 1, 5, 9, 2, 6]));
            prop_assert!(
                outcome.err().is_none_or(|error| !error.diagnostic(&code).message.is_empty())
            );
        }
        Ok(())
    });
}
