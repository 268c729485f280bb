//! Each limit lets through what is just inside it, and refuses clearly what is past it.
//! On Linux, both are tried with 1 GB of memory.

mod files;
mod memory;
mod routes;

use enfilade_compiler::limits::*;
use enfilade_geometry::limits::*;
use enfilade_grammar::limits::*;
use enfilade_runtime::limits::*;
use enfilade_values::limits::*;

use crate::support::{Folder, Ran, assert_snapshot, project, text_of};

fn joined(count: usize, gap: &str, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect::<Vec<_>>().join(gap)
}

fn check(declarations: &str) -> Ran {
    Folder::empty()
        .capped()
        .write("game.rules", format!("ruleset game\n{declarations}\n"))
        .shell("check game.rules")
}

fn ask(command: &str, expression: &str) -> Ran {
    let rules = format!(
        "ruleset game
        rule deep(n: Int) -> Int {{ if n == 0 {{ 0 }} else {{ 1 + deep(n - 1) }} }}
        rule nested(n: Int) -> Number {{ if n == 0 {{ 1 }} else {{ mean(nested(n - 1) + d1 - 1) }} }}
        rule doubled(n: Int) -> Number {{ var x: Number = 1; for i in 1..n {{ x = x * x + 1 }}; x }}
        rule text(n: Int) -> Text {{ var t = \"\"; for i in 1..n {{ t += \"{}\" }}; t }}",
        "x".repeat(10_000)
    );
    Folder::empty().capped().write("game.rules", rules).run(&[
        command,
        expression,
        "-r",
        "game.rules",
        "--seed",
        "1",
    ])
}

/// A save that has been altered, with its checksum put right.
fn sealed(save: &str) -> String {
    let mut save: serde_json::Value = serde_json::from_str(save).unwrap();
    let checksum = crc32fast::hash(save["battle"].to_string().as_bytes());
    save["checksum"] = format!("{checksum:08x}").into();
    save.to_string()
}

#[track_caller]
fn passes(ran: Ran) -> String {
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.out
}

/// Holds the first error against a snapshot.
#[track_caller]
fn refused(name: &str, ran: Ran) {
    assert_eq!(ran.status, Some(1), "{name}: {}", ran.err);
    let message = ran.err.find("error[").map_or("", |start| &ran.err[start..]);
    assert_snapshot("tests/diagnostics/limits", name, message.split("\n\n").next().unwrap());
}

/// `attempt` must pass at `limit`, and be refused at one more.
#[track_caller]
fn boundary(name: &str, limit: usize, attempt: impl Fn(usize) -> Ran) {
    passes(attempt(limit));
    refused(name, attempt(limit + 1));
}

#[test]
fn text_is_limited() {
    boundary("file_bytes", FILE_BYTES, |bytes| {
        check(&"/".repeat(bytes - "ruleset game\n\n".len()))
    });
    boundary("nesting", NESTING, |depth| {
        check(&format!("setting x = {}1{}", "(".repeat(depth), ")".repeat(depth)))
    });
    boundary("operator_chain", EXPRESSION_DEPTH, |terms| {
        check(&format!("setting x = {}", joined(terms, "+", |_| "1".into())))
    });
    boundary("digits", NUMBER_DIGITS, |digits| {
        check(&format!("setting x: Number = {}", "7".repeat(digits)))
    });
}

#[test]
fn depth_without_brackets_is_refused_too() {
    for piece in [
        "-",
        "not ",
        "return ",
        "if ",
        "match ",
        "up to ",
        "1 otherwise ",
        "if true { 1 } else ",
        "\"{",
        "1.abs.",
    ] {
        let ran = check(&format!("rule f() -> Int {{ {}1 }}", piece.repeat(60_000)));
        assert_eq!(ran.status, Some(1), "{piece}");
        assert!(ran.err.len() < 5_000, "{piece}");
    }
    let settings = joined(20_000, "\n", |n| format!("setting s{n} = s{} + 1", n + 1));
    passes(check(&format!("{settings}\nsetting s20000 = 0")));
}

#[test]
fn declarations_are_limited() {
    boundary("members", MEMBERS, |cases| {
        check(&format!("enum E {{ {} }}", joined(cases, ", ", |n| format!("c{n}"))))
    });
    boundary("table_rows", TABLE_ROWS, |rows| {
        check(&format!(
            "table t(x: 1..{rows}) -> Int {{\n| x | result |\n{}\n}}",
            joined(rows, "\n", |n| format!("| {} | 0 |", n + 1))
        ))
    });
    boundary("table_cells", TABLE_CELLS / 100, |rows| {
        let row = |first: String, cell: fn(usize) -> usize| {
            format!("| {first} | {} |", joined(99, " | ", |n| cell(n).to_string()))
        };
        let body = joined(rows, "\n", |n| row(n.to_string(), |_| 0));
        check(&format!(
            "table t(x: 0..{}, y: 0..98) -> Int {{\n{}\n{body}\n}}",
            rows - 1,
            row("x \\ y".into(), |n| n)
        ))
    });
    boundary("rule_size", RULE_SIZE - 2, |items| {
        check(&format!("rule f() -> [Int] {{ [{}] }}", joined(items, ",", |_| "1".into())))
    });
    boundary("values_held", VALUES_HELD + 1, |items| {
        check(&format!("rule f() -> [Int] {{ [{}] }}", joined(items, ",", |_| "d6".into())))
    });
    boundary("type_parts", TYPE_PARTS - 1, |parts| {
        check(&format!("setting x = ({})", joined(parts, ",", |_| "1".into())))
    });
    boundary("record_depth", TYPE_PARTS, |depth| {
        check(&format!(
            "record R0 {{ a: Int }}\n{}",
            joined(depth, "\n", |n| format!("record R{} {{ a: R{n} }}", n + 1))
        ))
    });
    boundary("measure_power", MEASURE_POWER as usize, |power| {
        check(&format!("setting x = {}", joined(power, " * ", |_| "1in".into())))
    });
}

#[test]
fn the_work_of_checking_is_limited() {
    let keys = |each: &dyn Fn(usize) -> String, gap| joined(26, gap, each);
    let row = |own: usize| {
        format!(
            "| {} | 0 |",
            keys(&|key| if key == own || key == 25 { "1" } else { "any" }.into(), " | ")
        )
    };
    let headings = format!("| {} | result |", keys(&|key| format!("k{key}"), " | "));
    let table = format!(
        "table t({}) -> Int {{\n{headings}\n{}\n}}",
        keys(&|key| format!("k{key}: 1..3"), ", "),
        joined(25, "\n", row)
    );
    refused("coverage_steps", check(&table));
    let heavy = joined(2_100, "\n", |n| format!("setting s{n} = ([0] * 100000).size"));
    refused("constant_steps", check(&heavy));
    refused("errors", check(&joined(50 * ERRORS, "\n", |n| format!("setting s{n} = unknown"))));
}

#[test]
fn files_are_limited() {
    boundary("files", FILES, |files| {
        let folder = Folder::empty().capped();
        folder.write("v0.rules", "ruleset v0\n");
        for n in 1..files {
            folder.write(&format!("v{n}.rules"), format!("variant v{n} of v{}\n", n - 1));
        }
        folder.shell(&format!("check v{}.rules", files - 1))
    });
}

#[test]
fn values_are_limited() {
    for command in ["roll", "odds"] {
        boundary(&format!("pool_dice_in_{command}"), POOL_DICE, |dice| {
            ask(command, &format!("count({dice}d2, 2+) > 0"))
        });
        boundary(&format!("die_faces_in_{command}"), DIE_FACES, |faces| {
            ask(command, &format!("d{faces} > 0"))
        });
        boundary(&format!("list_items_in_{command}"), LIST_ITEMS, |items| {
            ask(command, &format!("([0] * {items}).size"))
        });
    }
    boundary("exploded_dice", EXPLODED_DICE - 1, |limit| {
        ask("roll", &format!("d6.explode(6+, {limit})"))
    });
    boundary("text_bytes", TEXT_BYTES / 10_000, |pieces| {
        ask("odds", &format!("text({pieces}) == \"\""))
    });
    boundary("number_bits", NUMBER_BITS.ilog2() as usize, |times| {
        ask("odds", &format!("doubled({times}) > 0"))
    });
    boundary("value_parts", VALUE_PARTS / 1_000, |rows| {
        ask("odds", &format!("[[true] * 998] * {rows} + [[true] * 998]"))
    });
    refused("heap_words", ask("roll", "var n = 0; while true { n += 1; let xs = [n] * 100000 }"));
}

#[test]
fn running_is_limited() {
    boundary("call_depth", CALL_DEPTH - 1, |depth| ask("odds", &format!("deep({depth})")));
    boundary("odds_depth", ODDS_DEPTH, |depth| ask("odds", &format!("nested({depth})")));
    assert!(passes(ask("odds", "var n = 0; while n < 5000000 { n += 1 }; n")).contains("5000000"));
    refused("steps", ask("roll", "var n = 0; while true { n += 1 }"));
    let told = passes(ask("roll", &format!("for i in 1..{} {{ log \"again\" }}", TRACE_LINES + 7)));
    assert_eq!((told.matches("again").count(), told.contains("7 more steps")), (TRACE_LINES, true));
    assert!(passes(ask("roll", "for i in 1..200 { let dice = 10000d6 }")).contains("more steps"));
}

#[test]
fn odds_past_the_budget_are_sampled_and_say_so() {
    let too_many_states = "let dice = 60d100; (dice.largest_set, dice.longest_run, dice.sum)";
    assert!(
        passes(ask("odds", too_many_states))
            .contains(&format!("estimated from {FALLBACK_ROLLS} rolls, with seed 1"))
    );
    refused("fractions", Folder::empty().capped().run(&["odds", too_many_states, "--fractions"]));
    refused("chance", ask("odds", &format!("chance({{ {too_many_states} == (5, 10, 3000) }})")));
    refused(
        "outcomes",
        Folder::empty()
            .capped()
            .shell(&format!("odds '(d100000, d100000)' --seed 1 --sample {}", 2 * OUTCOMES)),
    );
}

#[test]
fn sweeps_and_samples_are_limited() {
    let folder = Folder::empty().capped();
    boundary("sweep_values", SWEEP_VALUES, |values| {
        folder.shell(&format!("odds n --vary n=1..{values}"))
    });
    refused("sweep_combinations", folder.shell("odds 'a + b' --vary a=1..100 --vary b=0..100"));
    assert_eq!(folder.shell(&format!("odds d6 --sample {}", SAMPLE_ROLLS + 1)).status, Some(2));
}

fn play(clock: &str, phase: &str) -> Ran {
    play_with(clock, phase, "")
}

fn play_with(clock: &str, phase: &str, flags: &str) -> Ran {
    Folder::with_examples().capped()
        .write("long.rules", format!(
            "scenario long of picket\n{clock}\nside blue {{ Flag }}\nreplace sequence turn {{ phase only {{ {phase} }} }}"
        ))
        .shell(&format!("play long.rules --seed 1 {flags}"))
}

#[test]
fn hex_maps_are_limited() {
    boundary("map_hexes", MAP_HEXES / 1000, |columns| {
        ask("roll", &format!("lay_hexes(001000, {columns:03}999)"))
    });
}

#[test]
fn battles_are_limited() {
    boundary("turns", TURNS, |turns| play(&format!("clock {turns} turns"), ""));
    refused("turns_with_no_clock", play("", ""));
    let dice = |turns: usize| play(&format!("clock {turns} turns"), &format!("{POOL_DICE}d6"));
    boundary("battle_moves", BATTLE_MOVES / POOL_DICE, dice);
    let long_line = format!("log \"{}\"", "x".repeat(TEXT_BYTES));
    refused(
        "account_bytes",
        play(
            "clock 1 turns",
            &format!("for n in 1..{} {{ {long_line} }}", ACCOUNT_BYTES / TEXT_BYTES + 1),
        ),
    );
}

#[test]
fn the_manual_gives_every_limit_its_value() {
    let page = text_of(&project("docs/limits.md")).replace(',', "");
    let crates = [
        "grammar",
        "geometry",
        "values",
        "spreadsheet",
        "compiler",
        "runtime",
        "play",
        "tasks",
        "report",
    ];
    let others = ["report/src/paper/limits.rs", "editor/src/lib.rs"].map(String::from);
    for file in crates.map(|name| format!("{name}/src/limits.rs")).into_iter().chain(others) {
        for constant in text_of(&project(&file))
            .split("pub const ")
            .skip(1)
            .filter(|rest| !rest.starts_with("fn "))
        {
            let (name, rest) = constant.split_once(':').unwrap();
            let value = rest.split(['=', ';']).nth(1).unwrap().trim().replace('_', "");
            let value = value.trim_start_matches("budget(").trim_end_matches(')');
            let row = page.lines().find(|row| row.ends_with(&format!("`{name}` |")));
            assert!(
                row.is_some_and(|row| row.contains(&format!(" {value} "))),
                "{name} is {value}"
            );
        }
    }
}

#[test]
fn odds_whose_ways_together_fill_the_heap_are_sampled() {
    let out = passes(ask("odds", "let long = [d100, d6] + [0] * 50000; long.reversed.size"));
    assert!(out.contains("50002") && out.contains("Too large to solve exactly"), "{out}");
}

#[test]
fn a_list_whose_formulas_would_fill_the_memory_is_left_to_its_bytecode() {
    // Each test is a formula of its own, with a part for every face.
    let tests = CIRCUIT_WORDS / 2_000;
    let query = format!(
        "let rolls = 1d(1..1000).sorted; (1..{tests}).count(k => rolls.sum(face => face + k) > 1000) > {tests} - 500"
    );
    let out = passes(ask("odds", &query));
    assert!(out.contains("50.00%") && out.contains("Exact."), "{out}");
}
