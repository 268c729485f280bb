//! The limits that are there to bound memory, each tried with what takes the most of it.

use enfilade_play::limits::SAVE_BYTES;

use super::*;

/// Rules that give long lists, in exactly so many words and signs.
fn dense(name: &str, words: usize) -> String {
    const BESIDES_ITEMS: usize = 14;
    const IN_A_RULE: usize = 40_000 + BESIDES_ITEMS;
    let rule = |n| format!("rule {name}{n}() -> [Int] {{ [{}1] }}", "1,".repeat(20_000));
    let (rules, left) = (words / IN_A_RULE - 1, words % IN_A_RULE + IN_A_RULE);
    // A title is one word and two signs, and each further word of it is one more.
    let padding = format!("enum Of{name} \"{}\" {{ only }}", "a ".repeat(left - 7));
    format!("{}\n{padding}", joined(rules, "\n", rule))
}

#[test]
fn words_are_limited() {
    boundary("words", WORDS, |words| check(&dense("list", words - 2)));
    let folder = Folder::empty().capped();
    let half = |name: &str| format!("module {name}\n{}", dense(name, WORDS / 2 - 2));
    folder.write("a.rules", half("a")).write("b.rules", half("b"));
    refused(
        "words_in_all",
        folder.write("game.rules", "ruleset game\nuse a\nuse b").shell("check game"),
    );
}

#[test]
fn a_table_of_nothing_but_bars_is_refused() {
    let bars = "|".repeat(WORDS - 20);
    assert_eq!(check(&format!("table t(x: Int) -> Int {{\n{bars}\n}}")).status, Some(1));
}

#[test]
fn the_most_rows_can_be_formatted() {
    let table = format!("table t(x: Int) -> Int {{\n{}}}", "|1|0|\n".repeat(WORDS / 5 - 10));
    passes(Folder::empty().capped().write("game.rules", table).shell("fmt game.rules"));
}

#[test]
fn a_file_that_is_not_rules_at_all_is_given_up() {
    let mistakes = |lines: usize| {
        let folder = Folder::empty().capped();
        let said = folder.write("a.rules", "a\n".repeat(lines)).shell("check a.rules --format csv");
        (said.out.matches("syntax").count(), said.out.contains("too-many-errors"))
    };
    assert_eq!(mistakes(UNREADABLE_DECLARATIONS - 1), (UNREADABLE_DECLARATIONS - 1, false));
    assert_eq!(mistakes(WORDS), (UNREADABLE_DECLARATIONS, true));
}

#[test]
fn the_bytes_of_all_the_files_are_limited() {
    boundary("source_bytes", SOURCE_BYTES, |bytes| {
        let folder = Folder::empty().capped();
        let modules = SOURCE_BYTES / FILE_BYTES;
        let game = format!("ruleset game\n{}", joined(modules, "\n", |n| format!("use m{n}")));
        let mut left = bytes - game.len();
        for n in 0..modules {
            let (head, size) = (format!("module m{n}"), left.min(FILE_BYTES));
            folder.write(&format!("m{n}.rules"), head.clone() + &"\n".repeat(size - head.len()));
            left -= size;
        }
        folder.write("game.rules", game).shell("check game")
    });
}

#[test]
fn a_file_is_read_once_however_often_it_is_named() {
    let folder = Folder::empty().capped();
    folder.write("m.rules", format!("module m\n{}", "/".repeat(FILE_BYTES - 10)));
    folder.write("game.rules", format!("ruleset game\n{}", "use m\n".repeat(100_000)));
    passes(folder.shell("check game"));
}

#[test]
fn a_file_of_nothing_but_comments_is_formatted() {
    let text = format!("ruleset game\n{}", "//\n".repeat(FILE_BYTES / 4));
    passes(Folder::empty().capped().write("game.rules", text).shell("fmt --check game.rules"));
}

#[test]
fn units_are_limited_over_all_sides() {
    boundary("units_in_all", UNITS, |units| {
        let [blue, red] = [units / 2, units - units / 2].map(|count| "Flag\n".repeat(count));
        let scenario =
            format!("scenario host of picket\nside blue {{\n{blue}}}\nside red {{\n{red}}}");
        Folder::with_examples().capped().write("host.rules", scenario).shell("check host.rules")
    });
}

#[test]
fn a_scenario_is_limited_with_its_units_written_out() {
    const FIELDS: usize = 50;
    let fields = joined(FIELDS, ", ", |n| format!("f{n}: Int = 1"));
    let requirements = joined(FIELDS, "\n", |n| format!("require r{n}: f{n} > 0 else \"No\""));
    let folder = Folder::empty().capped();
    folder.write(
        "game.rules",
        format!("ruleset game\nsides a, b\nunit U {{ {fields}\n{requirements} }}"),
    );
    folder.write(
        "host.rules",
        format!("scenario host of game\nside a {{\n{}}}", "U\n".repeat(UNITS)),
    );
    refused("scenario_size", folder.shell("check host.rules"));
}

#[test]
fn the_terrain_of_a_map_is_limited() {
    boundary("terrain_points", TERRAIN_POINTS, |points| {
        let fence = |n: usize| {
            let length = if n == 0 { 1_000 + points % 1_000 } else { 1_000 };
            format!("fence line {}", joined(length, ", ", |x| format!("({x}in, {n}in)")))
        };
        let map =
            format!("map table 1000in by 100in {{\n{}\n}}", joined(points / 1_000, "\n", fence));
        let look = "replace sequence turn {
            phase look { for company in units(Company) { log \"{terrain_at(company)}\" } }
        }";
        let scenario = format!(
            "scenario maze of picket\nclock 1 turns\n{map}\n{look}\nside blue {{ Company at (9in, 90in) }}"
        );
        Folder::with_examples().capped().write("maze.rules", scenario).shell("play maze --seed 1")
    });
}

#[test]
fn the_most_units_can_all_be_given_secret_orders_and_move() {
    let place = |n| format!("Company(men: 100 men) at ({}in, {}in)", n % 100 * 5, n / 100 * 3);
    let scenario = format!(
        "scenario host of pickets
        clock 1 turns
        side north_army {{\n{}\n}}
        replace sequence turn {{
          phase act {{
            for one in units(Company) {{ one.men -= 1 men; move_by(one, 1in); one.order = advance }}
          }}
        }}",
        joined(UNITS, "\n", place)
    );
    let ran = Folder::with_examples().capped().write("host.rules", scenario).shell("play host");
    assert!(ran.out.contains("lost 12,000 of 1,200,000 men"), "{}", ran.err);
}

/// One such battle holds a fifth of the memory, and the others must not add to that.
#[test]
fn large_battles_take_turns() {
    let scenario = "scenario host of pickets
        clock 1 turns
        side north_army { Officer }
        var hoard: [[Int]] = []
        replace sequence turn { phase act { hoard = (1..200).map(n => [n] * 99999) } }";
    let folder = Folder::with_examples().capped();
    passes(folder.write("host.rules", scenario).shell("simulate host --runs 8 --threads 2"));
}

#[test]
fn a_route_can_cross_the_largest_map() {
    let side = MAP_HEXES.isqrt();
    let route = format!("cheapest_path(001001, {side}{side}, (from, to) => 1)");
    let asked = format!(
        "lay_hexes(001001, {side}{side}); if let route = {route} {{ route.cost }} else {{ 0 }}"
    );
    // Each step along the diagonal gains a column and half a row, and the other rows take one each.
    let steps = (side - 1) + (side - 1) / 2;
    assert!(passes(ask("roll", &asked)).contains(&format!("Result: {steps}")));
}

#[test]
fn results_are_limited_together() {
    let is_exact = |expression: String| {
        let ran =
            Folder::empty().capped().run(&["odds", &expression, "--fractions", "--format=json"]);
        assert!(ran.status == Some(0) || ran.err.contains("[odds-too-large]"), "{}", ran.err);
        ran.status == Some(0)
    };
    let pairs = |second: usize| is_exact(format!("(d1000, d{second})"));
    assert_eq!([0, 1].map(|more| pairs(OUTCOMES / 1_000 + more)), [true, false]);
    let lists = |faces: usize| is_exact(format!("[d{faces}] * 999"));
    assert_eq!([0, 1].map(|more| lists(OUTCOME_PARTS / 1_000 + more)), [true, false]);
    refused("outcome_parts", ask("odds", "[d100000] * 999"));
}

/// Held all at once, these ten million outcomes would take 1.5 GB.
#[test]
fn the_longest_sweep_is_not_held_in_memory() {
    let folder = Folder::empty().capped();
    let asked = format!("'d1000 + n' --vary n=1..{SWEEP_VALUES}");
    folder.write("a.rules", "ruleset a");
    let last_mean = format!("{}.5", SWEEP_VALUES + 500);
    let compared = passes(folder.shell(&format!("compare {asked} -r a --format csv")));
    assert!(compared.contains(&format!("\na,{SWEEP_VALUES},Mean,{last_mean},")));
    if cfg!(unix) {
        passes(folder.shell("odds 'd1000 + n' --vary n=1..3000 --format json -o /dev/null"));
    }
}

/// The odds of one value stay in memory, and the last of a long sweep have been in a temporary file.
#[test]
fn odds_come_back_whole_from_a_temporary_file() {
    let asked = "(d100 / 3, n in, [\"a\"] * 20, hex(0104), at least d2, d2 == 1)";
    let last = |values: &str| {
        let vary = format!("n={values}");
        let ran =
            Folder::empty().run(&["odds", asked, "--vary", &vary, "--fractions", "--format=csv"]);
        passes(ran).lines().filter(|row| row.starts_with("60,")).collect::<Vec<_>>().join("\n")
    };
    let alone = last("60");
    assert_eq!(alone.lines().count(), 400);
    assert_eq!(last("1..60"), alone);
}

#[test]
fn large_problems_take_turns() {
    let line = "odds 'pair_off((59 + n)d20, 60d20)' --vary n=1..4 --fractions --threads 4";
    let ran = Folder::empty().capped().shell(line);
    assert!(ran.err.contains("[odds-too-large]"), "{}", ran.err);
}

#[test]
fn the_longest_account_can_be_written_in_every_form() {
    // A quotation mark takes six bytes on a page, and two in JSON.
    let quotes = "var text = \"\\\"\"; for n in 1..16 { text += text }";
    let long = format!("{quotes}; for n in 1..{} {{ log text }}", ACCOUNT_BYTES / 6 / 66_000);
    let many = format!("for n in 1..{} {{ log \"x\" }}", ACCOUNT_BYTES / 110);
    for phase in [long, many] {
        for form in ["text", "json", "html"] {
            passes(play_with("clock 1 turns", &phase, &format!("--format {form} -o account")));
        }
    }
    let workings = format!("{quotes}; for n in 1..2000 {{ d([text, text]); log \"x\" }}");
    refused("account_workings", play("clock 1 turns", &workings));
}

#[test]
fn the_largest_saves_are_read() {
    let save = text_of(&project("tests/playing/version_1.battle"));
    let room = SAVE_BYTES - save.len();
    for (list, item) in [
        ("\"moves\": [", "\"\",".repeat(room / 3)),
        ("\"moves\": [", format!("\"roll 6:{}\",", " 1".repeat(room / 2))),
        ("\"settings\": [", "[\"a\",\"1\"],".repeat(room / 10)),
        ("\"players\": [", "\"human\",".repeat(room / 8)),
    ] {
        let swollen = sealed(&save.replacen(list, &format!("{list}{item}"), 1));
        let ran = Folder::empty().capped().write("big.battle", swollen).shell("replay big.battle");
        assert!(ran.status == Some(1) && ran.err.starts_with("error["), "{}", ran.err);
    }
}
