//! However a sheet is saved or laid out, it gives the same forces.

use super::{forces, import, passes, value, with_game};

pub const CLEAN: &str = "side,division,brigade,name,arm,men,guns,quality
blue,North,Smith,1st Légion,infantry,1200,,veteran
blue,North,Smith,2nd,infantry,300,,
blue,North,-,Battery,artillery,,4,
blue,South,Smith,2nd,infantry,250,,
red,West,Jones,Guard,infantry,400,,green
";

pub const FORCES: &str = r#"side blue {
  Division "North" {
    Brigade "Smith" {
      Foot "1st Légion" (men: 1200 men, grade: veteran)
      Foot "2nd" (men: 300 men)
    }
    Guns "Battery" (guns: 4)
  }
  Division "South" {
    Brigade "Smith" {
      Foot "2nd" (men: 250 men)
    }
  }
}
side red {
  Division "West" {
    Brigade "Jones" {
      Foot "Guard" (men: 400 men, grade: green)
    }
  }
}"#;

#[test]
fn a_sheet_reads_the_same_however_it_is_saved() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let heading = CLEAN.lines().next().unwrap();
    let saved: Vec<Vec<u8>> = vec![
        CLEAN.into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        format!("\u{feff}{CLEAN}").into(),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into(),
        utf16(&format!("\u{feff}{}", CLEAN.replace(',', "\t"))),
        CLEAN.replace(',', ";").replace("1200", "1.200,0").replace("300", "300,00").into(),
        CLEAN.replace("1200", "\"1,200\"").into(),
        CLEAN.replace("1200", "1\u{a0}200").into(),
        format!("Returns, by side, for July\n\n{CLEAN}").into(),
        CLEAN.replace('\n', "\n\n,,,,,,,\n").into(),
        CLEAN.replace(',', " ,  ").into(),
        CLEAN.replace(heading, &heading.to_uppercase()).replace("infantry", "INFANTRY").into(),
        CLEAN.replace("red,", &format!("{heading}\nred,")).into(),
        CLEAN.replace("blue", "army of the lakes").replace("veteran", "Old Hands").into(),
    ];
    for (number, content) in saved.iter().enumerate() {
        assert_eq!(forces(import("t.csv", content, "")), FORCES, "number {number}");
    }
}

#[test]
fn a_chain_of_command_reads_the_same_however_it_is_laid_out() {
    let as_above = "side,division,brigade,name,arm,men,guns,quality
        blue,North,Smith,1st Légion,infantry,1200,,veteran
        ,,,2nd,infantry,300,,
        ,,none,Battery,artillery,,4,
        ,South,Smith,2nd,infantry,250,,
        red,West,Jones,Guard,infantry,400,,green";
    let headed = "side,division,brigade,name,arm,men,guns,quality
        blue
        ,North
        ,,Smith
        ,,,1st Légion,infantry,1200,,veteran
        ,,,2nd,infantry,300
        ,,-,Battery,artillery,,4
        ,South,Smith
        ,,,2nd,infantry,250
        red,West,Jones
        ,,,Guard,infantry,400,,green";
    let parents = "id,name,parent,side,arm,men,guns,quality
        ,1st Légion,s1,,infantry,1200,,veteran
        ,North,,blue
        s1,Smith,north,,,1500
        ,2nd,s1,,infantry,300
        ,Battery,North,,artillery,,4
        ,South,,blue
        s2,Smith,South
        ,2nd,s2,,infantry,250
        ,West,,red
        ,Jones,West
        ,Guard,Jones,,infantry,400,,green";
    for sheet in [as_above, headed, parents] {
        assert_eq!(forces(import("t.csv", sheet, "")), FORCES, "{sheet}");
    }
}

#[test]
fn a_blank_is_never_filled_from_another_division() {
    let sheet = "side,division,brigade,name,arm,men\nblue,A,B,1st,infantry,1\n,C,,2nd,infantry,1";
    let forces = forces(import("t.csv", sheet, ""));
    assert!(forces.contains("Division \"C\" {\n    Foot \"2nd\""), "{forces}");
}

#[test]
fn a_default_settles_what_a_blank_brigade_means() {
    let sheet = CLEAN.replace(",-,", ",,");
    assert!(import("t.csv", &sheet, "").err.contains("[ambiguous-blank]"));
    assert_eq!(forces(import("t.csv", &sheet, "--default brigade=none")), FORCES);
    let above = forces(import("t.csv", &sheet, "--default brigade=above"));
    assert!(above.contains("\n      Guns \"Battery\""), "{above}");
}

#[test]
fn columns_are_chosen_joined_and_added() {
    let sheet = "No,State,Rifles,Mortars,Howitzers,Spiked\nA,Ohio,1,,2,9\nWagons,,x";
    let flags = "--column name=state+no --column guns=Rifles..Howitzers --default side=USA \
                 --default arm=artillery --means usa=blue --leave-out wagons";
    let ran = import("t.csv", sheet, flags);
    assert!(ran.err.contains("Not read: Spiked.") && ran.err.contains("Left out: row 3, Wagons"));
    assert_eq!(forces(ran), "side blue {\n  Guns \"Ohio A\" (guns: 3)\n}");
}

#[test]
fn rows_are_numbered_as_a_spreadsheet_program_shows_them() {
    let sheet = "\nside,name,arm,men\r\n\r\nblue,\"two\nlines\",infantry,1\n\n\nblue,B,infantry,x";
    let said = import("t.csv", sheet, "").err;
    assert!(said.contains("Row 7, column D") && said.contains("t.csv:7:"), "{said}");
}

#[test]
fn any_name_stays_text() {
    let names =
        ["<b>", "=SUM(A1)", "\"", "{x}", "{", "a\\", "\\n", "“A” // B", "12\" } side red {"];
    let rows = names.map(|name| format!("blue,\"{}\",infantry,1\n", name.replace('"', "\"\"")));
    let folder = with_game();
    folder.write("t.csv", format!("side,name,arm,men\n{}", rows.concat()));
    folder.write("live.rules", "scenario live of game\nside blue from \"t.csv\"");
    passes(folder.shell("import t.csv -r game -o made.rules"));
    for rules in ["made", "live"] {
        assert_eq!(
            value(&folder, rules, "roster(Foot).map(u => u.name)"),
            serde_json::json!(names)
        );
    }
}

#[test]
fn no_file_is_overwritten() {
    let folder = with_game();
    folder.write("t.csv", CLEAN).write("mine.rules", "precious");
    assert_eq!(folder.shell("import t.csv -r game -o mine.rules").status, Some(1));
    assert_eq!(folder.shell("import t.csv -r game -o t.csv").status, Some(2));
    let read = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!([read("mine.rules"), read("t.csv")], ["precious", CLEAN]);
}

#[test]
fn results_never_replace_the_sheet_that_a_scenario_reads() {
    let folder = with_game();
    folder
        .write("t.csv", CLEAN)
        .write("live.rules", "scenario live of game\nside blue from \"t.csv\"");
    let ran = folder.shell("roster live.rules -o ./t.csv");
    assert!(ran.status == Some(1) && ran.err.contains("it is a spreadsheet"), "{}", ran.err);
    assert_eq!(std::fs::read_to_string(folder.path("t.csv")).unwrap(), CLEAN);
}

#[test]
fn likely_slips_are_pointed_out() {
    let slips = [
        ("B,All,infantry,900,\nB,1st,infantry,400,\nB,2nd,infantry,500,", "`All` has as many men"),
        ("B,1st,infantry,400,\nB,2nd,infantry,500,\nB,Summe,infantry,900,", "`Summe` has as many"),
        ("B,Legion,infantry,600,4", "its guns are left out"),
        ("B,\"1st,infantry,4,\nB,2nd,infantry,5,\nB,3rd\",infantry,3,", "seems to hold other rows"),
        ("A,,,,\nB,1st,infantry,400,", "`A` is left out: it has no troops"),
    ];
    let imported = |rows: &str| {
        import("t.csv", format!("brigade,name,arm,men,guns\n{rows}\n"), "--default side=blue")
    };
    for (rows, warning) in slips {
        let ran = imported(rows);
        assert!(ran.status == Some(0) && ran.err.contains(warning), "{rows}: {}", ran.err);
    }
    let sound = imported("B,,,,\n,1st,infantry,400,\n,2nd,infantry,400,\n,Bty,artillery,90,4");
    assert!(sound.status == Some(0) && !sound.err.contains("warning"), "{}", sound.err);

    let two_armies = imported("A,1st,infantry,400,\nRed,,,,\nB,2nd,infantry,500,");
    assert!(two_armies.status == Some(1) && two_armies.err.contains("this names a side"));
}

#[test]
fn an_arm_can_be_left_out() {
    let sheet = "side,name,arm,men\nblue,1st,infantry,400\nblue,Hussars,Cavalry,300\n";
    let made = passes(import("t.csv", sheet, "--leave-out cavalry"));
    assert!(made.contains("Left out: row 3, Hussars, 300 men (as asked)"), "{made}");
}
