//! `simulate` with `--vary`, `--fair`, `--rank` and `--tally`, and its page.

use enfilade_play::limits::TALLIED_VALUES;
use enfilade_tasks::limits::VARIED_BATTLES;
use serde_json::json;

use super::*;

/// Blue wins if a d100 is no more than all the men that it has on the table at the end.
const WEIGHTS: &str = r#"
ruleset weights
sides blue, red
setting bonus = 0
@assumed("It is made up.")
setting wind = 20
setting colour = 7
setting unread = 3
enum Stance { stand, kneel, flee }
unit Company { men: 0..200, var dust: Int = 0, footprint 1in by 1in }
var roll = 0
decision stance() -> Stance { by blue, from all(Stance), prefer it => it is stand }
rule weight() -> Int { units(Company, blue).sum(it => it.men) + bonus + wind - 20 }
sequence turn { phase fight { log "{stance()}"; roll = d100; for it in units(Company) { it.dust += colour } } }
rule victory() -> Side? { if not is_last_turn() { none } else if roll <= weight() { blue } else { red } }
"#;

const FIELD: &str = r#"
scenario field "<The> Field" of weights
clock 10:00 to 13:00 every 1h
map table 12in by 12in {}
side blue {
  first = Company "1st Foot" (men: 10) at (2in, 2in)
  Company "The Guard" (men: 20) at (6in, 2in) arrives 12:00
}
side red { Company "Enemy" (men: 10) at (6in, 10in) facing south }
"#;

const SCRIPTED: &str = "--player script --seed 1";

/// With `game.rules`: a variant of `field` that holds `text`.
fn field(text: &str) -> Folder {
    let folder = with_variant("field", text);
    folder.write("weights.rules", WEIGHTS).write("field.rules", FIELD);
    folder
}

fn simulate(folder: &Folder, line: &str) -> Value {
    json(folder, &format!("simulate game {SCRIPTED} {line}"))
}

fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|it| it.pointer(pointer).unwrap()).collect()
}

#[test]
fn a_unit_and_the_clock_are_changed_alike_by_a_flag_and_by_a_variant() {
    let weight = |variant: &str, flags: &str| {
        simulate(&field(variant), &format!("--runs 1 --tally 'weight()' {flags}"))["tallies"][0]["mean"].as_f64().unwrap()
    };
    assert_eq!(weight("", ""), 30.0);
    for flags in [
        "--set first.men=15",
        "--set '1st Foot.men=15'",
        "--set 1ST_FOOT.men=15",
        "--set 'The Guard.men=25'",
    ] {
        assert_eq!(weight("", flags), 35.0, "{flags}");
    }
    assert_eq!(weight("amend side blue { amend first (men: 15) }", ""), 35.0);
    assert_eq!(weight("amend side blue { amend first (men: 15) }", "--set first.men=1"), 21.0);
    // The Guard is due on the third turn.
    for flags in ["--set clock=2", "--set 'clock=2 turns'", "--set clock=2h"] {
        assert_eq!(weight("", flags), 10.0, "{flags}");
    }
    for arrival in ["2", "turn 2", "11:00"] {
        assert_eq!(weight("", &format!("--set clock=2 --set 'The Guard.arrives={arrival}'")), 30.0);
    }
    assert_eq!(
        weight("amend side blue { amend \"The Guard\" arrives 11:00 }", "--set clock=2"),
        30.0
    );
}

#[test]
fn a_changed_unit_is_saved_and_a_wrong_name_is_refused() {
    let folder = field("");
    passes(folder.shell(&format!(
        "play game {SCRIPTED} --set clock=2 --set 'first.at=(3in, 4in)' --save it.battle"
    )));
    let battle = json(&folder, "replay it.battle");
    assert_eq!(
        (&battle["turns"], &battle["units"][0]["position"]),
        (&json!(2), &json!([3.0, 4.0]))
    );
    for (setting, words) in [
        ("frist.men=1", "Did you mean `first`?"),
        ("first.man=1", "Did you mean `men`?"),
        ("first.men=201", "0..200"),
        ("clock=12:00", "not a time of day"),
    ] {
        refused(folder.shell(&format!("simulate game --set {setting}")), 1, words);
    }
}

#[test]
fn varying_gives_the_curve_from_the_same_seeds() {
    let folder = field("");
    let all = simulate(&folder, "--runs 1000 --vary first.men=0,40,80");
    assert_eq!(each(&all["results"], "/vary/first.men"), [0, 40, 80]);
    for (wins, wanted) in each(&all["results"], "/wins/blue").iter().zip([200, 600, 1000]) {
        assert!(wins.as_u64().unwrap().abs_diff(wanted) < 60, "{wins} is not near {wanted}");
    }
    assert_eq!(
        all["results"][1]["wins"],
        simulate(&folder, "--runs 1000 --set first.men=40")["wins"]
    );
    passes(
        folder.shell(&format!("simulate game {SCRIPTED} --runs 5 --vary bonus=0,9 -o curve.svg")),
    );
    assert!(read(&folder, "curve.svg").contains("&lt;The&gt; Field: the chance of winning"));
    let sweep = |values| {
        folder.shell(&format!("simulate game {SCRIPTED} --runs 1 --vary bonus=1..{values}"))
    };
    refused(
        folder.shell("simulate game --vary bonus=2,3 --vary first.men=0..bonus"),
        1,
        "depend on `bonus`",
    );
    passes(sweep(VARIED_BATTLES));
    refused(sweep(VARIED_BATTLES + 1), 1, &VARIED_BATTLES.to_string());
}

/// Each value's code takes about 30 MB.
#[test]
fn a_long_sweep_fits_in_memory_and_every_value_is_set_against_the_first() {
    let sweep = |values| {
        let line = format!(
            "simulate cowpens {SCRIPTED} --runs 2 --set clock=4 --vary support_distance={values}"
        );
        json(&Folder::empty().capped(), &line)
    };
    let (long, short) = (sweep("'1in..40in step 1in'"), sweep("1in,40in"));
    assert_eq!(
        (&long["results"][39], &long["differences"][38]),
        (&short["results"][1], &short["differences"][0])
    );
}

#[test]
fn the_fair_value_is_found_on_any_number_of_threads() {
    let folder = field("");
    let found = simulate(&folder, "--fair 'first.men=0..80 step 10' --runs 1500");
    assert_eq!(
        [&found["fair"]["setting"], &found["fair"]["value"], &found["fair"]["effect"]],
        [&json!("first.men"), &json!(30), &json!("steady")]
    );
    assert_eq!(
        found,
        simulate(&folder, "--fair 'first.men=0..80 step 10' --runs 1500 --threads 1")
    );
    let unbounded = simulate(&folder, "--fair wind")["fair"]["value"].as_u64().unwrap();
    assert!(unbounded.abs_diff(40) <= 4, "{unbounded}");
}

#[test]
fn it_says_when_no_value_is_fair_or_the_effect_is_unsteady() {
    let fair = |variant, line| simulate(&field(variant), line)["fair"].clone();
    assert_eq!(fair("", "--fair first.men=0..5")["value"], Value::Null);
    let idle = fair("", "--fair colour");
    assert_eq!((&idle["value"], &idle["effect"]), (&Value::Null, &json!("unclear")));
    assert_eq!(
        fair("replace rule weight() -> Int { 100 - abs(bonus) }", "--fair 'bonus=-90..90 step 10'")
            ["effect"],
        "unsteady"
    );
}

#[test]
fn a_ranking_tells_an_effect_from_luck_and_from_nothing() {
    let folder = field("");
    let all = simulate(&folder, "--rank --runs 1000");
    let findings = |setting: &str| {
        let own = all["ranking"].as_array().unwrap().iter().filter(|it| it["setting"] == setting);
        Vec::from_iter(own.map(|it| it["finding"].as_str().unwrap()))
    };
    assert_eq!(
        [findings("wind"), findings("colour"), findings("unread")],
        [["clear"; 2], ["unclear"; 2], ["unread"; 2]]
    );
    let first = &all["ranking"][0];
    assert!(
        first["assumed"] == true && (first["change"].as_f64().unwrap().abs() - 0.05).abs() < 0.025,
        "{first}"
    );
    assert_eq!(all["wins"], simulate(&folder, "--runs 1000")["wins"]);
}

#[test]
fn a_tally_measures_the_end_and_changes_no_battle() {
    let folder = field("");
    let tallies = "--tally 'roll <= weight()' --tally first.dust --tally 'distance(first, (2in, 5in))' --tally 'if roll > 0 { flee } else { stand }' --tally '\"{roll}\"'";
    let all = simulate(&folder, &format!("--runs 500 {tallies}"));
    let means = each(&all["tallies"], "/mean");
    assert_eq!(means[..3], [&all["win_chances"]["blue"]["probability"], &json!(21.0), &json!(3.0)]);
    assert_eq!(
        (&all["tallies"][2]["unit"], &all["tallies"][3]["outcomes"][0]["value"]),
        (&json!("in"), &json!("flee"))
    );
    assert_eq!(all["tallies"][4]["outcomes"].as_array().unwrap().len(), TALLIED_VALUES);
    let searched = |flags| {
        json(&folder, &format!("simulate mill_lane --runs 3 --seed 1 --skill 2 {flags}"))["units"]
            .clone()
    };
    assert_eq!(searched(""), searched("--tally 'units(Company).size'"));
    refused(folder.shell("simulate game --tally d6"), 1, "cannot roll dice");
}

/// Each turn's roll is fresh, so nothing is settled before the last. Nobody is ever hurt, and the script always stands.
#[test]
fn the_page_tells_how_the_battles_go() {
    let folder = field("");
    passes(folder.shell(&format!("simulate game {SCRIPTED} --runs 200 -o report.html")));
    let page = read(&folder, "report.html");
    for words in [
        "It favours Red",
        "in doubt until the end",
        "<td class=\"\">1st Foot</td>",
        "<td class=\"\">kneel</td><td class=\"\">never",
        "stand</td><td class=\"\">always",
        "Blue wins",
        "Red wins",
    ] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains("<The>"));
}
