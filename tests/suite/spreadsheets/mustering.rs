//! What the games make of a sheet, by `import` and by `from`.

use serde_json::json;

use super::{passes, value, with_game};
use crate::support::Folder;

const SHEET: &str = "side,corps,division,brigade,name,arm,men,guns,quality
union,I,Adams,Baker,1st,infantry,410,,elite
union,I,Adams,Baker,2nd,infantry,701,,green
union,I,Adams,Cole,Horse,cavalry,400,,
union,I,Adams,Cole,A,artillery,90,6,
union,I,Adams,Dunn,B,artillery,,7,
";

fn mustered(game: &str) -> (Folder, String) {
    let folder = Folder::empty();
    folder.write("t.csv", SHEET);
    folder.write("live.rules", format!("scenario live of {game}\nside union from \"t.csv\""));
    let ran = folder.shell(&format!("import t.csv -r {game} -o made.rules"));
    let account = ran.err.split_whitespace().collect::<Vec<_>>().join(" ");
    passes(ran);
    (folder, account)
}

#[track_caller]
fn both_give(folder: &Folder, expression: &str, expected: serde_json::Value) {
    for rules in ["made", "live"] {
        assert_eq!(value(folder, rules, expression), expected, "{rules}");
    }
}

#[test]
fn johnny_reb_divides_what_is_too_large() {
    let (folder, account) = mustered("jr3");
    // 410, 351, 350, 200 and 200 men at 30 to a figure; 6 and 7 guns at 2 to a section.
    both_give(&folder, "roster(Troops).map(t => t.figures)", json!([14, 12, 12, 7, 7, 3, 4]));
    both_give(&folder, "roster(Brigade).map(b => b.name)", json!(["Baker", "Cole", "Dunn"]));
    assert!(account.contains("union 5 1,601 13 7 3"), "{account}");
    assert!(account.contains("the 1,511 men of 5 units count as 1,560"), "{account}");
    assert!(account.contains("the 13 guns of 2 units count as 14. B changes most"), "{account}");
}

#[test]
fn fire_and_fury_adds_regiments_into_brigades() {
    let (folder, account) = mustered("fire_and_fury");
    // 1,111 and 400 men at 200 to a stand; 13 guns are nearer two models than one.
    let brigades = json!([["Baker", 6, "green"], ["Cole", 2, "veteran"]]);
    both_give(&folder, "roster(Brigade).map(b => (b.name, b.stands, b.quality))", brigades);
    both_give(&folder, "roster(Battery).map(b => \"{b.parent}\")", json!(["Adams", "Adams"]));
    assert!(account.contains("the 1,511 men of 2 units count as 1,600"), "{account}");
}

#[test]
fn glory_makes_a_counter_of_each_brigade_and_of_a_divisions_guns() {
    let (folder, account) = mustered("glory");
    let counters = json!([["Baker", 6, 5], ["Cole", 2, 6], ["Adams artillery", 3, 6]]);
    both_give(&folder, "roster(Troops).map(t => (t.name, t.points, t.cohesion))", counters);
    assert!(account.contains("the 13 guns of 1 unit count as 12"), "{account}");
}

#[test]
fn the_other_bundled_games_muster_guns_too() {
    let folder = Folder::empty();
    folder.write("t.csv", "name,arm,guns\nA,artillery,7");
    let ccc = passes(folder.shell("import t.csv -r ccc --default side=union"));
    assert!(ccc.contains("(1 of 2)\" (guns: 4)") && ccc.contains("(2 of 2)\" (guns: 3)"), "{ccc}");
    let awi = passes(folder.shell("import t.csv -r jr3_awi --default side=crown"));
    assert!(awi.contains("guns: 7, weapon: medium_gun"), "{awi}");
}

#[test]
fn a_later_variant_changes_the_muster_and_the_units() {
    let folder = with_game();
    folder.write("t.csv", "name,arm,men\nA,infantry,300\nB,infantry,100");
    folder.write("live.rules", "scenario live of game\nside blue from \"t.csv\"");
    folder.write(
        "thin.rules",
        "variant thin of live
        amend side blue { remove \"B\" }
        amend muster { replace infantry: Foot(men: men / 2) }",
    );
    assert_eq!(value(&folder, "thin", "roster(Foot).map(f => f.men)"), json!(["150 men"]));
}

#[test]
fn lines_reach_units_of_one_name_through_their_commands() {
    let folder = with_game();
    folder.write("t.csv", "brigade,name,arm,men\nA,1st,infantry,10\nB,1st,infantry,2");
    folder.write(
        "live.rules",
        r#"scenario live of game
        side blue from "t.csv" {
          Guns "Before" (1)
          "B" { Guns "Under B" (1); "1st" (men: 20 men) }
          "A" { "1st" (hits: 3); Guns "Under A" (1) }
        }"#,
    );
    let names = json!(["Before", "A", "1st", "Under A", "B", "Under B", "1st"]);
    assert_eq!(value(&folder, "live", "roster(Unit).map(u => u.name)"), names);
    let foot = json!([["10 men", 3], ["20 men", 0]]);
    assert_eq!(value(&folder, "live", "roster(Foot).map(f => (f.men, f.hits))"), foot);
}

#[test]
fn both_games_of_mcphersons_woods_have_the_same_regiments() {
    let folder = Folder::empty();
    let ccc = value(&folder, "mcphersons_woods", "roster(Regiment).map(r => (r.name, r.men))");
    let infantry = "roster(Troops).where(t => t.arm is infantry).map(r => (r.name, r.men))";
    assert_eq!(value(&folder, "mcphersons_woods_jr3", infantry), ccc);
    assert_eq!(ccc[0], json!(["2nd Wisconsin", "302 men"]));
}
