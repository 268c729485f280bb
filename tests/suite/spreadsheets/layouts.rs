//! Banners, indents, totals and the usual words give what a sheet with a column for everything does.

use super::reading::{CLEAN, FORCES};
use super::{GAME, forces, import, passes, value, with_game};
use crate::support::Ran;

#[track_caller]
pub fn is_quiet(ran: Ran) -> Ran {
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    ran
}

#[track_caller]
pub fn says(ran: Ran, status: i32, words: &[&str]) {
    assert_eq!(ran.status, Some(status), "{}", ran.err);
    words.iter().for_each(|word| assert!(ran.err.contains(word), "{word}: {}", ran.err));
}

#[test]
fn indents_give_the_chain_of_command() {
    let sheet = "side,name,arm,men,guns,quality
blue,North,,1500,4
,  Smith,,1500
,    1st Légion,infantry,1200,,veteran
,    2nd,infantry,300
,  Battery,artillery,,4
,South
,  Smith
,    2nd,infantry,250
red,West
,  Jones
,    Guard,infantry,400,,green";
    assert_eq!(forces(is_quiet(import("t.csv", sheet, ""))), FORCES);
    says(import("t.csv", sheet.replace("Smith,,1500", "Smith,,1550"), ""), 0, &["1,550", "1,500"]);
}

#[test]
fn rows_of_their_own_give_it_too() {
    let clean = "side,division,brigade,name,arm,men
        blue,A Division,B Brigade,1st,infantry,400
        blue,A Division,B Brigade,2nd,infantry,300
        blue,A Division,C Bde.,3rd,infantry,200
        red,-,D Brigade,4th,infantry,100";
    let in_the_names = "name,arm,men
        Blue\nA Division\nB Brigade\n1st,infantry,400\n2nd,infantry,300\nC Bde.\n3rd,infantry,200
        Red army\nD Brigade\n4th,infantry,100";
    let in_the_first_column = "side,name,arm,men
        A Division\nB Brigade\nblue,1st,infantry,400\nblue,2nd,infantry,300\nC Bde.\nblue,3rd,infantry,200
        D Brigade\nred,4th,infantry,100";
    let with_sums = "side,name,arm,men
        blue,A Division,,900\n,B Brigade,infantry,700\n,1st,infantry,400\n,2nd,infantry,300
        ,C Bde.,brigade,200\n,3rd,infantry,200\nred,D Brigade,,100\n,4th,infantry,100";
    let beside_a_column = "side,brigade,name,arm,men
        A Division\nblue,B Brigade,1st,infantry,400\nblue,B Brigade,2nd,infantry,300
        blue,C Bde.,3rd,infantry,200\nred,D Brigade,4th,infantry,100";
    let expected = forces(import("t.csv", clean, ""));
    for sheet in [in_the_names, in_the_first_column, with_sums, beside_a_column] {
        assert_eq!(forces(is_quiet(import("t.csv", sheet, ""))), expected, "{sheet}");
    }
}

#[test]
fn troops_are_never_taken_for_a_command() {
    let unfinished =
        "side,name,arm,men\nblue,B Brigade\n,1st,infantry,400\n,Rangers\n,2nd,infantry,300";
    says(import("t.csv", unfinished, ""), 1, &["Row 4", "Rangers"]);
    let brigades = "side,name,men\nblue,A Brigade,700\nblue,B Brigade,400\nblue,C Brigade,300";
    assert_eq!(
        forces(import("t.csv", brigades, "--default arm=infantry")).matches("Foot").count(),
        3
    );
    let stray_space = "side,name,arm,men\nblue,1st,infantry,400\nblue, 2nd,infantry,400";
    assert_eq!(forces(import("t.csv", stray_space, "")).matches("\n  Foot").count(), 2);
}

#[test]
fn a_total_may_have_any_label_or_none() {
    for total in [
        "blue,North,Smith total,,,1500",
        ",,,,,1500",
        "blue,North,Smith,In all,,1500",
        ",,,Smith,Total,1500",
    ] {
        let sheet = CLEAN.replace("blue,North,-", &format!("{total}\nblue,North,-"))
            + ",,,Grand total,,2150,4";
        assert_eq!(forces(is_quiet(import("t.csv", sheet, ""))), FORCES, "{total}");
    }
    says(import("t.csv", format!("{CLEAN},,,Total,,2200"), ""), 0, &["2,200 men", "2,150"]);
    says(import("t.csv", format!("{CLEAN},,,Total,,2150,6"), ""), 0, &["6 guns", "come to 4"]);
}

#[test]
fn a_total_above_its_rows_still_names_their_command() {
    let clean =
        "side,brigade,name,arm,men\nblue,A,1st,infantry,4\n,,2nd,infantry,3\n,B,3rd,infantry,9";
    for label in ["", "Total"] {
        let sheet = format!(
            "side,brigade,name,arm,men\nblue,A,{label},,7\n,,1st,infantry,4\n,,2nd,infantry,3\n,B,{label},,9\n,,3rd,infantry,9"
        );
        assert_eq!(
            forces(is_quiet(import("t.csv", sheet, ""))),
            forces(import("t.csv", clean, ""))
        );
    }
}

#[test]
fn usual_headings_and_words_need_no_flags() {
    let heading = CLEAN.lines().next().unwrap();
    let sheets = [
        CLEAN.replace(heading, "Side,Div.,Bde,Regt.,Arm of service,Present,No. of guns,Morale"),
        CLEAN.replace(heading, "Side:,Division,Brigade,Unit name,Type,Strength (men),Guns,Rating"),
        CLEAN.replace("infantry", "Infantry."),
        CLEAN.replace("infantry", "Inf.").replace("artillery", "Arty").replace("veteran", "Vet"),
        CLEAN.replace(",-,", ",--,").replace(",,\n", ",n/a,---\n").replace("300", "3.00E+02"),
        format!(
            "Side,Corps,Division,Men,Guns\nblue,I,2,1750,4\n\n{}",
            CLEAN.replace(heading, "Side,Div,Bde,Unit,Arm,Men,Guns,Morale")
        ),
    ];
    for sheet in sheets {
        assert_eq!(forces(is_quiet(import("t.csv", &sheet, ""))), FORCES, "{sheet}");
    }
    assert_eq!(forces(import("t.csv", CLEAN.replace(",-,", ",0,"), "--means 0=none")), FORCES);
    let two = "side,name,arm,Present,Effectives\nblue,A,infantry,400,350";
    says(import("t.csv", two, ""), 1, &["D (`Present`)", "E (`Effectives`)"]);
}

#[test]
fn a_column_can_be_ignored() {
    let sheet = "side,name,arm,men,grade\nblue,A,infantry,400,Colonel";
    says(import("t.csv", sheet, ""), 1, &["--column quality=none"]);
    says(import("t.csv", sheet, "--column quality=none"), 0, &["Not read: grade"]);
}

#[test]
fn spoilt_cells_are_pointed_out() {
    let with = |row: &str| import("t.csv", format!("side,brigade,name,arm,men\nblue,{row}"), "");
    says(with("#N/A,A,infantry,400"), 1, &["Row 2, column B", "#N/A"]);
    says(with("B,#BEZUG!,infantry,400"), 1, &["Row 2, column C", "#BEZUG!"]);
    says(with("B,05-Jan,infantry,400"), 0, &["Row 2, column C", "a date"]);
    says(with("B,A,infantry,1.23E+03"), 0, &["last digits"]);
    passes(is_quiet(with("1/2/3,#3,infantry,400")));
}

#[test]
fn strength_may_be_in_the_games_own_figures() {
    let game = GAME.replace("grade: quality)", "grade: quality) up to 500 men");
    let game = format!(
        "{game}\nmeasure Figures {{ figures, figure = 1 figures }}\nsetting each = 25 men\nscale 1 figure = each"
    );
    let attempt = |heading: &str, cell: &str, flags: &str| {
        let folder = with_game();
        folder
            .write("game.rules", &game)
            .write("t.csv", format!("side,name,arm,{heading}\nblue,A,infantry,{cell}"));
        folder.shell(&format!("import t.csv -r game {flags}"))
    };
    // Sixteen figures of 25 men.
    let ways = [
        ("Figs", "16", ""),
        ("Strength (figures)", "16", ""),
        ("Strength", "16 figures", ""),
        ("Size", "16", "--column figures=Size"),
    ];
    for (heading, cell, flags) in ways {
        assert!(forces(attempt(heading, cell, flags)).contains("400 men"), "{heading}");
    }
    says(attempt("Strength", "16", ""), 1, &["--column figures=Strength", "--column men=Strength"]);
    assert!(forces(attempt("Strength", "16", "--column men=Strength")).contains("16 men"));
    // Twenty-one figures divide as eleven and ten.
    let divided = forces(attempt("Figures", "21", ""));
    assert!(divided.contains("275 men") && divided.contains("250 men"), "{divided}");
}

#[test]
fn every_question_is_asked_in_one_run_and_no_answer_is_made_up() {
    let sheet =
        "side,name,arm,Sabres,quality\nNorth,A,Grenadiers,400,veterann\nred,B,infantry,300,raw";
    let ran = import("t.csv", sheet, "--format json");
    assert_eq!(ran.status, Some(1));
    let needs = ran.json()["needs"].as_array().unwrap().clone();
    let asked = needs
        .iter()
        .map(|it| format!("{} {} {} {}", it["need"], it["subject"], it["word"], it["guess"]));
    let mut asked = Vec::from_iter(asked.map(|it| it.replace('"', "")));
    asked.sort();
    let expected = [
        "column men null null",
        "meaning arm Grenadiers null",
        "meaning quality raw null",
        "meaning quality veterann veteran",
        "meaning side North null",
    ];
    assert_eq!(asked, expected);
    assert_eq!(
        needs.iter().find(|it| it["word"] == "North").unwrap()["choices"],
        serde_json::json!(["blue", "red"])
    );
    assert_eq!(ran.json()["columns"][3]["samples"], serde_json::json!(["400", "300"]));
    let flags = "--column men=Sabres --means North=blue --means Grenadiers=infantry --means raw=green --means veterann=veteran";
    assert!(
        import("t.csv", sheet, &format!("{flags} --format json")).json()["scenario"].is_string()
    );
}

#[test]
fn a_muster_may_have_other_words_for_sides_and_arms() {
    let folder = with_game();
    let words =
        "amend muster {\nadd side \"Lakers\" means blue\nadd arm \"foot\" means infantry\n}";
    folder.write("more.rules", format!("variant more of game\n{words}"));
    folder.write("t.csv", "side,name,arm,men\nLakers,A,Foot,400");
    passes(folder.shell("import t.csv -r more -o made.rules"));
    assert_eq!(value(&folder, "made", "units(Foot, blue).size"), 1);
}

#[test]
fn the_totals_leave_out_what_made_no_unit() {
    let ran =
        import("t.csv", "side,name,arm,men,guns\nblue,A,infantry,400\nblue,B,artillery,90,", "");
    let row = ran.err.lines().find(|line| line.starts_with("  blue")).unwrap();
    assert_eq!(Vec::from_iter(row.split_whitespace()), ["blue", "1", "400", "0", "1", "0"]);
    says(ran, 0, &["With the 90 left out, the rows have 490 men"]);
}

#[test]
fn no_army_joins_the_side_above_it() {
    let expected =
        forces(import("t.csv", "side,name,arm,men\nblue,A,infantry,4\nred,B,infantry,5", ""));
    let under = |first: &str, second: &str| {
        format!("name,arm,men\n{first}\n A,infantry,4\n{second}\n B,infantry,5")
    };
    assert_eq!(forces(import("t.csv", under("Blue army", "Army of the West (Red)"), "")), expected);
    assert_eq!(forces(import("t.csv", under("Blue", "Red"), "--default side=blue")), expected);
    let titled = "BLUE\nname,arm,men\nA,infantry,4\nRED\nname,arm,men\nB,infantry,5";
    assert_eq!(forces(import("t.csv", titled, "")), expected);
    for unknown in ["Army of the West", "Redcoats"] {
        says(
            import("t.csv", under("Blue", unknown), ""),
            1,
            &[&format!("no side called `{unknown}`")],
        );
    }
}

#[test]
fn a_commands_own_row_speaks_for_its_troops() {
    let sheet = "side,name,arm,men,quality\nblue,B Brigade,infantry,800,veteran\n, 1st,infantry,300\n, 2nd,infantry,450,green";
    let clean = "side,brigade,name,arm,men,quality\nblue,B Brigade,1st,infantry,300,veteran\n,,2nd,infantry,450,green";
    assert_eq!(forces(import("t.csv", sheet, "")), forces(import("t.csv", clean, "")));
    says(import("t.csv", sheet, ""), 0, &["800", "750"]);
}

#[test]
fn a_command_ends_at_its_total_or_at_the_troops_of_its_superior() {
    let clean = "side,division,brigade,name,arm,men,guns\nblue,A Div,B Bde,1st,infantry,300\n,,-,Guns,artillery,,6";
    for end in [",Total,,300", ",Divisional artillery"] {
        let sheet = format!(
            "side,name,arm,men\nblue,A Div\n,B Bde\n,1st,infantry,300\n{end}\n,Guns,artillery,6 guns"
        );
        assert_eq!(
            forces(is_quiet(import("t.csv", sheet, ""))),
            forces(import("t.csv", clean, "")),
            "{end}"
        );
    }
}
