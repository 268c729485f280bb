//! Each limit on a spreadsheet lets through what is just inside it, and refuses what is past it.

use enfilade_compiler::limits::UNITS;
use enfilade_spreadsheet::limits::*;

use super::marked::{open_document, open_row};
use super::workbooks::{troops, workbook};
use super::{import, passes};
use crate::support::{Ran, assert_snapshot};

const ONE_ROW: &str = "side,name,arm,men\nblue,A,infantry,300";

#[track_caller]
fn refused(name: &str, ran: Ran) {
    assert_eq!(ran.status, Some(1), "{name}: {}", ran.err);
    assert_snapshot("tests/diagnostics/limits", name, ran.err.lines().next().unwrap());
}

#[track_caller]
fn boundary(name: &str, limit: usize, attempt: impl Fn(usize) -> Ran) {
    passes(attempt(limit));
    refused(name, attempt(limit + 1));
}

#[test]
fn a_sheet_is_limited() {
    boundary("sheet_rows", SHEET_ROWS, |rows| {
        let row = |number| format!("blue,{number},infantry,{number}\n");
        import(
            "t.csv",
            format!("side,name,arm,men\n{}", (1..rows).map(row).collect::<String>()),
            "",
        )
    });
    boundary("sheet_columns", SHEET_COLUMNS, |columns| {
        import("t.csv", format!("{}title\n{ONE_ROW}", ",".repeat(columns - 1)), "")
    });
    boundary("cell_characters", CELL_CHARACTERS, |length| {
        import("t.csv", ONE_ROW.replace('A', &"é".repeat(length)), "")
    });
    boundary("row_strength", ROW_STRENGTH as usize, |men| {
        import("t.csv", ONE_ROW.replace("300", &men.to_string()), "")
    });
}

#[test]
fn the_units_from_a_sheet_are_limited() {
    boundary("units", UNITS, |units| {
        import("t.csv", format!("side,name,arm,guns\nblue,A,artillery,{}", 6 * units), "")
    });
}

#[test]
fn a_workbook_is_limited() {
    let rows = troops("300");
    boundary("workbook_sheets", WORKBOOK_SHEETS, |count| {
        let names: Vec<String> = (1..count).map(|number| number.to_string()).collect();
        let mut sheets: Vec<_> = names.iter().map(|name| (name.as_str(), "")).collect();
        sheets.push(("July", &rows));
        import("t.xlsx", workbook(&sheets, &[]), "")
    });
    let with = |more: &str, others: &[(&str, &str)]| {
        import("t.xlsx", workbook(&[("July", &format!("{rows}{more}"))], others), "")
    };
    passes(with("", &[("padding", &" ".repeat(WORKBOOK_BYTES - 10_000))]));
    refused("workbook_bytes", with("", &[("padding", &" ".repeat(WORKBOOK_BYTES))]));
    refused("workbook_corner", with("<row><c r=\"XFD1048576\"><v>1</v></c></row>", &[]));
    let long = format!("<sst><si><t>{}</t></si></sst>", "x".repeat(WORKBOOK_BYTES / 32));
    let repeats = format!("<row>{}</row>", "<c t=\"s\"><v>0</v></c>".repeat(33));
    refused("workbook_cells", with(&repeats, &[("xl/sharedStrings.xml", &long)]));
}

#[test]
fn a_workbook_that_is_read_whole_is_limited() {
    const COLUMNS: usize = 1_000;
    let troops = open_row("", "side,name,arm,men") + &open_row("", "blue,A,infantry,300");
    // A second sheet, which has only a note in its far corner.
    boundary("workbook_extent", WORKBOOK_CELLS / COLUMNS - 1, |rows| {
        let above = open_row(&format!("table:number-rows-repeated=\"{}\"", rows - 1), "");
        let last =
            open_row("", &format!("|table:number-columns-repeated=\"{}\",note", COLUMNS - 1));
        let notes = format!("</table:table><table:table table:name=\"Notes\">{above}{last}");
        import("t.ods", open_document(&(troops.clone() + &notes)), "--sheet July")
    });
}

#[test]
fn only_so_many_unknown_words_are_asked_about_at_once() {
    let asked = |words: usize| {
        let rows = (0..words).map(|it| format!("blue,U{it},infantry,300,grade{it}\n"));
        let sheet = format!("side,name,arm,men,quality\n{}", String::from_iter(rows));
        let survey = import("t.csv", sheet, "--format json").json().to_string();
        (0..words).filter(|it| survey.contains(&format!("\"word\":\"grade{it}\""))).count()
    };
    assert_eq!([UNKNOWN_WORDS, UNKNOWN_WORDS + 1].map(asked), [UNKNOWN_WORDS; 2]);
}
