//! The flags, formats and exit statuses of the command.

mod excel;
mod intervals;
mod overwriting;
#[cfg(target_os = "linux")]
mod terminal;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, files_in};

fn odds(line: &str) -> Value {
    Folder::with_examples().shell(&format!("odds {line} --format json")).json()
}

fn values(odds: &Value) -> Vec<Value> {
    odds["outcomes"].as_array().unwrap().iter().map(|outcome| outcome["value"].clone()).collect()
}

#[test]
fn odds_json_has_the_promised_fields() {
    let outcome = |value, probability, fraction| json!({ "value": value, "probability": probability, "fraction": fraction });
    let outcomes = [outcome(0, 0.25, "1/4"), outcome(1, 0.5, "1/2"), outcome(2, 0.25, "1/4")];
    let expected = json!({ "method": "exact", "outcomes": outcomes, "mean": 1.0, "unresolved": 0.0, "assumed": [] });
    assert_eq!(odds("'count(2d6, 4+)' --fractions"), expected);
    assert_eq!(odds("'nerve(2d6)' -r musketry.rules")["assumed"], json!(["nerve"]));
    let lengths = odds("'d2 in'");
    assert_eq!((&lengths["mean"], &lengths["unit"]), (&json!(1.5), &json!("in")));
}

#[test]
fn values_are_written_as_json_can_best_hold_them() {
    let found = values(&odds(
        "'(7/2, 4/2, true, [1, none], 9in, shaken, \"a\", charge(line))' -r musketry.rules",
    ));
    assert_eq!(
        found[0],
        json!(["7/2", 2, true, [1, null], "9in", "shaken", "a", { "bonus": "1in", "impact": 0 }])
    );
    assert_eq!(
        values(&odds("'d([10, none, -3, 2])'")),
        [json!(null), json!(-3), json!(2), json!(10)]
    );
}

#[test]
fn the_heavy_workloads_are_exact() {
    let chance = |odds: &Value, at: usize| odds["outcomes"][at]["probability"].as_f64().unwrap();
    let [melee, firefight, best] = ["'melee(20)'", "'firefight(10)'", "'100d10.highest(50)'"]
        .map(|work| odds(&format!("{work} -r workloads.rules")));
    assert!(
        [&melee, &firefight, &best]
            .iter()
            .all(|odds| odds["method"] == "exact" && odds["unresolved"] == 0.0)
    );
    // Each figure is Icepool's.
    assert!((chance(&melee, 0) / 0.00020944487688845842 - 1.0).abs() < 1e-10);
    assert!((chance(&firefight, 2) / 0.00237232830926258 - 1.0).abs() < 1e-10);
    assert!((best["mean"].as_f64().unwrap() / 397.9319729458503 - 1.0).abs() < 1e-10);
}

#[test]
fn a_sample_depends_on_its_seed_and_not_on_the_threads() {
    let sample = |seed, threads| {
        odds(&format!(
            "'firefight(2)' -r workloads.rules --sample 5000 --seed {seed} --threads {threads}"
        ))
    };
    assert_eq!(sample(7, 1), sample(7, 5));
    assert_ne!(sample(7, 1)["outcomes"], sample(8, 1)["outcomes"]);
    assert_eq!((&sample(7, 1)["method"], &sample(7, 1)["seed"]), (&json!("sampled"), &json!(7)));
}

#[test]
fn a_sample_gives_wilson_intervals() {
    // With no failures in n rolls, Wilson's lower bound is n / (n + 1.96²).
    let low = odds("true --sample 100")["outcomes"][0]["interval"][0].as_f64().unwrap();
    assert!((low - 100.0 / 103.841_458_8).abs() < 1e-8);
}

#[test]
fn a_fresh_seed_is_printed_and_repeats_the_roll() {
    let folder = Folder::empty();
    let first = folder.shell("roll 20d100 --format json").json();
    assert_eq!(
        folder.shell(&format!("roll 20d100 --format json --seed {}", first["seed"])).json(),
        first
    );
    assert!(folder.shell("roll d6").out.contains("--seed"));
    // The faces are those of the generator's own test, which come from a separate implementation.
    let fixed = folder.shell("roll 8d10 --seed 1863 --format json").json();
    assert_eq!(fixed["trace"][0]["faces"], json!([9, 8, 9, 5, 5, 1, 6, 2]));
}

#[test]
fn a_sweep_binds_names_and_settings() {
    let sweep = odds(
        "'volley(1, rifle, range, cover)' -r wet_powder.rules --vary 'range=9in..18in step 9in' --vary cover=open,fence --vary raining=false",
    );
    let results = sweep["results"].as_array().unwrap();
    // Five volleys in six go off, and hit on 7 or 5, less one for the fence.
    for (result, need) in results.iter().zip([7.0, 6.0, 5.0, 4.0]) {
        assert!((result["mean"].as_f64().unwrap() - need / 12.0).abs() < 1e-12);
    }
    assert_eq!(results[3]["vary"], json!({ "range": "18in", "cover": "fence", "raining": false }));
    assert_eq!((results.len(), &results[0]["rules"]), (4, &json!("wet_powder.rules")));
}

#[test]
fn check_json_says_where() {
    let ran = Folder::empty()
        .write("a.rules", "ruleset a\nrule f() -> Int { \"é\" == \"\" and oops }\n")
        .shell("check a.rules --format json");
    let found = ran.json()["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .find(|found| found["code"] == "unknown-name")
        .unwrap()
        .clone();
    let place = ["severity", "file", "line", "column"].map(|field| found[field].clone());
    assert_eq!(
        (ran.status, place),
        (Some(1), [json!("error"), json!("a.rules"), json!(2), json!(33)])
    );
}

#[test]
fn users_text_stays_text() {
    let folder = Folder::empty();
    assert_eq!(
        folder.shell(r#"odds '"=SUM(A1), \"x\""' --format csv"#).out,
        "value,probability,at_least\n\"'=SUM(A1), \"\"x\"\"\",1,1\n"
    );
    assert!(folder.shell("odds -3 --format csv").out.ends_with("\n-3,1,1\n"));
    folder.write("a.rules", "ruleset a\n@assumed(\"\x1b[2J\")\nrule f \"\x1b[31m\" () -> Text { log \"\x07\"; \"\x1b]0;x\x07\" }\nexample \"\x1b[0m\" { \"\x1b\" }\n");
    for line in [
        "roll f() -r a",
        "odds f() -r a",
        "test a",
        "check a --assumed",
        "list a",
        "check a --narrate",
        "odds f() -r a --format csv",
    ] {
        let output =
            folder.command().env("CLICOLOR_FORCE", "1").args(line.split(' ')).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            said.contains('\u{fffd}')
                && !["\x1b[2J", "\x1b[31m\"", "\x1b]", "\x07"]
                    .iter()
                    .any(|code| said.contains(code)),
            "{line}: {said}"
        );
    }
}

#[test]
fn colour_is_for_terminals_only() {
    let folder = Folder::empty();
    for expression in ["2d6", "oops"] {
        let forced = folder
            .command()
            .env("CLICOLOR_FORCE", "1")
            .args(["odds", expression])
            .output()
            .unwrap();
        assert!([forced.stdout, forced.stderr].concat().contains(&0x1b));
        assert!(!folder.run(&["odds", expression]).said().contains('\x1b'));
    }
}

#[test]
fn a_file_is_written_whole_or_left_alone() {
    let folder = Folder::with_examples();
    let contents = |name| fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!(folder.shell("odds d2 -o odds.csv").out, "");
    assert_eq!(contents("odds.csv"), "value,probability,at_least\n1,0.5,1\n2,0.5,0.5\n");
    assert_eq!(folder.shell("odds oops -o odds.csv").status, Some(1));
    assert!(contents("odds.csv").starts_with("value"));
    assert_eq!(folder.shell("odds d2 --format text -o musketry.rules").status, Some(2));
    assert!(contents("musketry.rules").contains("ruleset"));
    let files = fs::read_dir(folder.path("")).unwrap().count();
    assert_eq!(files, files_in("tests/rules", "rules").len() + 1, "no draft is left behind");
}

#[test]
fn a_wrong_command_line_is_status_two() {
    let lines = [
        "",
        "odds",
        "odds d6 --fraction",
        "odds --fraction",
        "odds 2d6 + 1",
        "odds d6 --sample 0",
        "odds d6 --sample 9 --fractions",
    ];
    let more = [
        "roll d6 --dice 1 --seed 1",
        "odds d6 --set x",
        "odds d6 --set x=1 --vary x=2",
        "odds d6 -o x.pdf",
        "odds d6 --threads 0",
    ];
    for line in lines.into_iter().chain(more) {
        assert_eq!(Folder::empty().shell(line).status, Some(2), "{line}");
    }
}

#[test]
fn an_expression_may_begin_with_a_minus() {
    assert_eq!(values(&odds("-d2")), [json!(-2), json!(-1)]);
    assert_eq!(values(&odds("-r musketry.rules -hits_per_piece")), [json!(-12)]);
}

#[test]
fn files_are_found_beside_the_file_that_names_them() {
    let folder = Folder::empty();
    folder
        .write("games/base.rules", "ruleset base\nuse \"parts/dice.rules\"\n")
        .write("games/parts/dice.rules", "module dice\nsetting n = 1\n");
    folder
        .write("base.rules", "not this one")
        .write("games/house.rules", "variant house of base\nreplace setting n = 2\n");
    assert_eq!(
        values(&folder.shell("odds n -r games/house.rules --format json").json()),
        [json!(2)]
    );
    folder.write("ccc.rules", "variant ccc of ccc\nsetting mine = 3\n");
    assert_eq!(
        values(&folder.shell("odds 'mine + volley(0, rifle, 1in)' -r ccc --format json").json()),
        [json!(3)]
    );
}

#[test]
fn what_is_not_a_text_file_is_refused() {
    let folder = Folder::empty();
    folder
        .write("word.rules", b"PK\x03\x04\x14\x00\x06\x00 and so on")
        .write("folder.rules/inside", "");
    for (name, cause) in [
        ("word.rules", "not a plain text file"),
        ("folder.rules", "it is a folder"),
        ("gone.rules", "no file"),
    ] {
        let ran = folder.run(&["check", name]);
        assert!(ran.status == Some(1) && ran.err.contains(cause), "{ran:?}");
    }
}
