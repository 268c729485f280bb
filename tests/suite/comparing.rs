//! `compare` and `diff`. The expected figures are worked by hand from the two small games here.

use enfilade_report::limits::{CHARTS, DIFFED_LINES, FOOTNOTE_ITEMS};
use enfilade_tasks::limits::COMPARED_OUTCOMES;
use serde_json::{Value, json};

use crate::support::{Folder, project, text_of};

const FEET: &str = r#"ruleset feet "In feet"
use situations
scale 1in = 30ft
setting pace = 6in
setting steady = true
setting unused = 3
@assumed("no rate is given")
rule march() -> Length { pace + (if steady { 0 } else { d2 }) in }
answer ground_covered(time) { (march() as Distance) * time / 10min }
"#;

const YARDS: &str = r#"ruleset yards "In yards"
use situations
answer ground_covered(time, formation) {
  if formation is skirmishers { decline("No skirmishers here") }
  d4 * 20yd * time / 10min
}
"#;

fn folder() -> Folder {
    let folder = Folder::with_examples();
    folder.write("feet.rules", FEET).write("yards.rules", YARDS);
    folder
}

fn csv(line: &str) -> Vec<String> {
    let ran = folder().shell(&format!("compare {line} --format csv"));
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.out.lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn measures_are_put_in_one_unit_with_what_stands_behind_them() {
    assert_eq!(
        csv("'ground_covered(time)' --vary time=5min,20min -r yards -r feet"),
        [
            "yards,5min,Mean,25,yd,exact,,,,,",
            "feet,5min,Mean,30,yd,exact,,,1in = 30ft,march,",
            "yards,20min,Mean,100,yd,exact,,,,,",
            "feet,20min,Mean,120,yd,exact,,,1in = 30ft,march,",
        ]
    );
}

#[test]
fn a_game_declines_what_it_does_not_heed_refuses_or_has_no_answer_for() {
    let reasons = |expression: &str| -> Vec<Value> {
        let all = folder()
            .shell(&format!("compare '{expression}' -r feet -r yards --format json"))
            .json();
        all["results"].as_array().unwrap().iter().map(|result| result["declined"].clone()).collect()
    };
    let unheeded = json!("These rules take no account of `formation` here");
    assert_eq!(reasons("ground_covered(1h, line)"), [Value::Null, Value::Null]);
    assert_eq!(reasons("ground_covered(1h, column)"), [unheeded.clone(), Value::Null]);
    assert_eq!(
        reasons("ground_covered(1h, skirmishers)"),
        [unheeded, json!("No skirmishers here")]
    );
    assert_eq!(
        reasons("charge_carries(1 man, 1 man)")[0],
        "These rules do not answer `charge_carries`"
    );
}

#[test]
fn a_house_rule_shows_in_the_answer_and_its_setting_can_be_varied_against_the_base() {
    let folder = folder();
    folder.write("mud.rules", "variant mud of feet\nsetting mud = 1in\nreplace rule march() -> Length { original() - mud }\nreplace answer ground_covered(time) { original(time) * 2 }\n");
    let all = folder.shell("compare 'ground_covered(10min) / 1yd' --vary mud=1in,2in -r feet -r mud --set pace=5in --format json").json();
    let means: Vec<f64> = all["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["mean"].as_f64().unwrap())
        .collect();
    assert_eq!(means, [50.0, 50.0, 80.0, 60.0]);
    assert_eq!(all["results"][3]["vary"], json!({ "mud": "2in" }));
}

#[test]
fn each_kind_of_result_has_its_figures() {
    let figures = |expression: &str| -> Vec<String> {
        let rows = csv(&format!("'{expression}' --vary n=2 -r feet"));
        rows.iter()
            .map(|row| row.split(',').skip(2).take(2).collect::<Vec<_>>().join(" "))
            .collect()
    };
    assert_eq!(figures("d4 > n"), ["Chance 0.5"]);
    assert_eq!(
        figures("(d4 * n, d4 == 1)"),
        ["Mean of part 1 5", "Chance that part 2 is true 0.25"]
    );
    assert_eq!(
        figures("if d4 > n + 1 { Country.road } else { Country.woods }"),
        ["Chance of road 0.25", "Chance of woods 0.75"]
    );
    assert_eq!(csv("'d2' -r feet").len(), 3, "with nothing varied: the mean, and both results");
}

#[test]
fn an_estimate_is_marked_in_every_format() {
    for format in ["text", "md", "html"] {
        let out = folder()
            .shell(&format!("compare d6 -r feet --sample 500 --seed 3 --format {format}"))
            .out;
        assert!(
            out.contains("~3.") && out.contains("500 rolls, with seed 3") && !out.contains("Exact"),
            "{out}"
        );
    }
}

#[test]
fn users_text_stays_text() {
    let folder = folder();
    folder.write("odd.rules", "ruleset odd \"<b>=SUM(A1)|\\\"\"\n@assumed(\"<script>*x*\")\nrule f() -> Text { \"=1<i>\" }\n");
    folder.write(
        "odder.rules",
        "variant odder of odd\nreplace rule f() -> Text {\n  \"```<i>\"\n}\n",
    );
    let out = |format: &str| folder.shell(&format!("compare 'f()' -r odd --format {format}")).out;
    for page in [out("html"), out("svg")] {
        assert!(
            page.contains("&lt;b&gt;")
                && !["<b>", "<i>", "<script"].iter().any(|tag| page.contains(tag)),
            "{page}"
        );
    }
    assert!(out("md").contains(r#"\<b\>=SUM(A1)\|""#) && out("md").contains(r"\<script\>\*x\*"));
    assert!(folder.shell("diff odd odder --format md").out.contains("\n````diff\n"));
}

#[test]
fn comparisons_are_limited() {
    let texts = |count: usize| {
        folder().shell(&format!("compare '\"{{d(1..{count}) + n}}\"' --vary n=0 -r feet")).status
    };
    assert_eq!([COMPARED_OUTCOMES, COMPARED_OUTCOMES + 1].map(texts), [Some(0), Some(1)]);
    let page = folder()
        .shell(&format!("compare 'a * b' --vary a=1..3 --vary b=0..{CHARTS} -r feet --format html"))
        .out;
    assert_eq!(
        (page.matches("<svg").count(), page.matches("<tr>").count()),
        (CHARTS, 1 + 3 * (CHARTS + 1))
    );

    let shown = |lines: usize| {
        let game = |last: u8| {
            format!("ruleset g\nrule f() {{\n{}log \"{last}\" }}\n", "d6\n".repeat(lines - 2))
        };
        folder()
            .write("a.rules", game(1))
            .write("b.rules", game(2))
            .shell("diff a b")
            .out
            .lines()
            .count()
    };
    assert!(shown(DIFFED_LINES / 2) < 10 && shown(DIFFED_LINES / 2 + 1) > DIFFED_LINES);
}

#[test]
fn a_picture_names_its_guesses_with_the_weightiest_first() {
    let picture = |spares: usize, expression: &str| {
        let spare = |at| format!("@assumed(\"Unknown.\")\nsetting spare_{at} = 0\n");
        let game = format!(
            "ruleset g\n{}@assumed(\"Only <far> off.\")\nsetting rare = 1\n\
             @assumed(\"Everywhere.\")\nsetting usual = 2\n\
             @assumed(\"No scale is given.\")\nscale 1in = 10yd\n\
             rule f(n: Int) -> Length {{ if n == 1 {{ rare * usual * 1in }} else {{ usual * (20yd as Length) }} }}\n\
             rule all_spares() -> Int {{ 0{} }}",
            (0..spares).map(spare).collect::<String>(),
            (0..spares).map(|at| format!(" + spare_{at}")).collect::<String>(),
        );
        let line = format!("compare '{expression}' --vary n=1,2 -r g --format svg");
        let ran = folder().write("g.rules", game).shell(&line);
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        ran.out
    };
    let guessed = picture(0, "f(n)");
    assert!(guessed.contains("rest on guesses"), "{guessed}");
    let said = |words| guessed.find(words).unwrap_or_else(|| panic!("{guessed}"));
    assert!(
        said(">Assumed scale 1in = 10yd: No scale is given.") < said(">Also assumed: usual, rare.")
    );
    assert!(guessed.contains("rare: Only &lt;far&gt; off."), "{guessed}");
    assert!(!picture(0, "n + d6").contains("guess"));
    assert!(!picture(FOOTNOTE_ITEMS, "n + all_spares()").contains("more.<"));
    assert!(picture(FOOTNOTE_ITEMS + 1, "n + all_spares()").contains("more.<"));
}

#[test]
fn the_chart_in_the_manual_is_current() {
    let page = text_of(&project("docs/comparing.md"));
    let line = page
        .lines()
        .find_map(|line| line.strip_prefix("$ enfilade ")?.strip_suffix("-o fire.html"))
        .unwrap();
    let (picture, path) =
        (Folder::empty().shell(&format!("{line} --format svg")).out, project("docs/musketry.svg"));
    assert_eq!(picture.matches("<polyline").count(), 4);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &picture).unwrap();
    }
    assert!(text_of(&path) == picture, "run `UPDATE_DOCS=1 cargo test the_chart_in_the_manual`");
}

fn changes(base: &str, variant: &str) -> Vec<String> {
    let ran = folder()
        .write("a.rules", base)
        .write("b.rules", format!("variant b of a\n{variant}\n"))
        .shell("diff a b");
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.out
        .lines()
        .skip(1)
        .filter(|line| !line.is_empty())
        .map(|line| line.trim().to_owned())
        .collect()
}

const CHARTS_AND_LINES: &str = "ruleset a
enum Arm { foot, horse }
setting step = 2in
setting double = 2 * step
table moves(arm: Arm, rough: Bool) -> Int {
  | arm \\ rough | false | true |
  | foot        | 6     | 3    |
  | horse       | 12    | 4    |
}
modifiers bonus(arm: Arm) -> Int {
  first of { speed \"Speed\": 2 if arm is horse; steady: 1 }
  smoke: -1
}
rule total(arm: Arm) -> Int { moves(arm, false) }
";

#[test]
fn diff_names_each_setting_cell_and_line_that_changed() {
    let of = |variant| changes(CHARTS_AND_LINES, variant);
    assert_eq!(
        of("replace setting step = 3in"),
        [
            "setting step",
            "~ 2in  →  3in",
            "setting double",
            "~ 2 * step (which is 4in)  →  2 * step (which is 6in)"
        ]
    );
    assert_eq!(
        of("amend table moves {\n| arm \\ rough | true |\n| horse | 5 |\n}"),
        ["table moves", "~ horse \\ true: 4  →  5"]
    );
    assert_eq!(
        of("amend modifiers bonus { remove smoke; add rain \"Rain\": -2 }"),
        ["modifiers bonus", "+ rain: \"Rain\" -2", "- smoke: -1"]
    );
    assert_eq!(
        of("remove total\nrescale 1in = 1cm"),
        ["scales", "+ rescale 1in = 1cm", "rule total is removed"]
    );
    assert_eq!(
        of("replace rule total(arm: Arm) -> Int { original(arm) + 1 }").last().unwrap(),
        "+ replace rule total(arm: Arm) -> Int { original(arm) + 1 }"
    );
    assert_eq!(
        of("// a comment\nreplace rule total(arm: Arm) -> Int { moves(arm, false) }"),
        [""; 0]
    );
}

#[test]
fn diff_notices_a_change_of_order_alone() {
    assert_eq!(
        changes(CHARTS_AND_LINES, "replace enum Arm { horse, foot }"),
        ["enum Arm", "~ (order): foot; horse  →  horse; foot"]
    );
}

#[test]
fn diff_follows_phases_maps_and_forces() {
    let base = "scenario a of picket\nclock 6 turns\nmap { woods \"Copse\" area (0in, 0in), (4in, 0in), (0in, 4in) }\nside blue { Company \"A\" (files: 3) at (9in, 9in) }\n";
    let variant = "replace clock 8 turns\namend map { remove \"Copse\" }\namend side blue { replace Company \"A\" (files: 5) at (9in, 9in) }\namend sequence turn { add phase rally { log \"Rally\" } }";
    let found = changes(base, variant);
    for line in [
        "~ clock 6 turns  →  clock 8 turns",
        "+ phase rally: { log \"Rally\" }",
        "~ Company \"A\": files: 3, at (9in, 9in)  →  files: 5, at (9in, 9in)",
    ] {
        assert!(found.iter().any(|found| found == line), "{line} is not in {found:#?}");
    }
    assert!(found.iter().any(|line| line.starts_with("- woods \"Copse\"")), "{found:#?}");
}

/// The base's 6in is doubled, so a tenth either way is 10.8in and 13.2in.
#[test]
fn a_setting_is_ranked_around_the_value_that_a_variant_gives_it() {
    let folder = folder();
    folder.write("fast.rules", "variant fast of feet\nreplace setting pace = original * 2");
    let ranked = folder.shell("diff fast --rank 'march() / 1in' --format json").json();
    let of_pace = ranked["ranking"].as_array().unwrap().iter().filter(|it| it["setting"] == "pace");
    let changes: Vec<f64> = of_pace.map(|it| it["change"].as_f64().unwrap().abs()).collect();
    assert!(changes.len() == 2 && changes.iter().all(|it| (it - 1.2).abs() < 1e-9), "{ranked}");
}

#[test]
fn settings_are_ranked_by_how_far_they_move_the_mean() {
    let ranked = folder().shell("diff feet --rank 'march() / 1in' --format json").json();
    let row = |one: &Value| {
        (
            one["setting"].clone(),
            one["tried"].clone(),
            (one["change"].as_f64().unwrap() * 1e6).round() / 1e6,
        )
    };
    let rows: Vec<_> = ranked["ranking"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows[0], (json!("steady"), json!(false), 1.5));
    assert!(rows.len() == 3 && rows.contains(&(json!("pace"), json!("5.4in"), -0.6)), "{rows:?}");
    assert!(ranked["others"].as_array().unwrap().iter().all(|one| one["setting"] == "unused"));

    let chosen =
        folder().shell("diff feet --rank 'march() / 1in' --vary pace=1in --format json").json();
    assert_eq!(row(&chosen["ranking"][0]), (json!("pace"), json!("1in"), -5.0));
}
