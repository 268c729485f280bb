//! What a workbook shows besides its texts: merged and hidden cells, dates, and its several sheets.

use base64::Engine;

use super::layouts::{is_quiet, says};
use super::reading::FORCES;
use super::workbooks::{workbook, workbook_with, zipped};
use super::{forces, import, passes};
use crate::support::{Folder, assert_snapshot, project};

/// The XML of rows that are written as CSV. A cell that begins with `<` is XML already.
fn rows(text: &str) -> String {
    let cell = |text: &str| match text.starts_with('<') {
        true => text.to_owned(),
        false => format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let row =
        |line: &str| format!("<row>{}</row>", String::from_iter(line.trim().split(',').map(cell)));
    text.lines().map(row).collect()
}

fn merged(text: &str, areas: &[&str]) -> Vec<u8> {
    let areas = String::from_iter(areas.iter().map(|area| format!("<mergeCell ref=\"{area}\"/>")));
    workbook_with(&[("July", &rows(text))], &[], &format!("<mergeCells>{areas}</mergeCells>"))
}

#[test]
fn a_merged_cell_holds_for_its_own_rows_and_no_others() {
    let sheet = "side,division,brigade,name,arm,men,guns,quality
        blue,North,Smith,1st Légion,infantry,1200,,veteran
        ,,,2nd,,300
        ,,,Battery,artillery,,4
        ,South,Smith,2nd,infantry,250
        red,West,Jones,Guard,,400,,green";
    let book = merged(sheet, &["A2:A5", "B2:B4", "C2:C3", "E2:E3", "E5:E6"]);
    assert_eq!(forces(is_quiet(import("t.xlsx", book, ""))), FORCES);
    let shared = merged("side,name,arm,men\nblue,A,infantry,480\nblue,B,infantry", &["D2:D3"]);
    let ran = import("t.xlsx", shared, "");
    assert_eq!(ran.status, Some(1));
    assert_snapshot("tests/diagnostics", "merged_strength", &ran.err);
}

#[test]
fn a_banner_needs_no_word_for_its_level() {
    let book = merged(
        "side,name,arm,men\nSmith\nblue,A,infantry,1\nJones\nred,B,infantry,2",
        &["A2:D2", "A4:D4"],
    );
    let clean = "side,brigade,name,arm,men\nblue,Smith,A,infantry,1\nred,Jones,B,infantry,2";
    assert_eq!(forces(import("t.xlsx", book, "")), forces(import("t.csv", clean, "")));
}

#[test]
fn dates_errors_and_unsaved_formulas_are_refused() {
    let with = |quality: &str| {
        let sheet = rows(&format!("side,name,arm,men,quality\nblue,A,infantry,400,{quality}"));
        import("t.xlsx", workbook(&[("July", &sheet)], &[]), "")
    };
    says(with("<c t=\"d\"><v>2025-01-05</v></c>"), 1, &["Row 2, column E", "is a date"]);
    says(with("<c t=\"e\"><f>X9</f><v>#REF!</v></c>"), 1, &["Row 2, column E", "#REF!"]);
    says(with("<c><f>X9</f><v></v></c>"), 1, &["Row 2, column E", "formula"]);
    assert!(!forces(with("<c t=\"str\"><f>X9</f><v></v></c>")).contains("grade"));
    assert!(forces(with("<c t=\"str\"><f>X9</f><v>veteran</v></c>")).contains("grade: veteran"));
}

#[test]
fn each_side_may_have_a_sheet() {
    let [blue, red] = ["A", "B"].map(|name| rows(&format!("name,arm,men\n{name},infantry,400")));
    let clean =
        forces(import("t.csv", "side,name,arm,men\nblue,A,infantry,400\nred,B,infantry,400", ""));
    let book = workbook(
        &[("Notes", &rows("From the returns")), ("Red OOB", &red), ("Army of the Lakes", &blue)],
        &[],
    );
    assert_eq!(forces(import("t.xlsx", &book, "")), clean);
    assert_eq!(forces(import("t.xlsx", book, "--default side=blue")), clean);
    let book = workbook(&[("Ours", &blue), ("Red", &red)], &[]);
    says(import("t.xlsx", &book, ""), 1, &["More than one sheet"]);
    assert_eq!(forces(import("t.xlsx", &book, "--means Ours=blue")), clean);
}

#[test]
fn a_summary_by_brigades_is_not_taken_for_troops() {
    let summary = rows("side,brigade,men\nblue,A,400");
    let troops = rows("side,brigade,name,arm,men\nblue,A,1st,infantry,400");
    let book = workbook(&[("Summary", &summary), ("July", &troops)], &[]);
    assert!(forces(import("t.xlsx", book, "")).contains("1st"));
}

#[test]
fn a_sheet_with_a_slip_is_not_passed_over() {
    let [slip, sound] = ["men,men", "men,lost"]
        .map(|it| rows(&format!("side,name,arm,{it}\nblue,A,infantry,400,30")));
    says(import("t.xlsx", workbook(&[("Main", &slip), ("Late", &sound)], &[]), ""), 1, &["`Main`"]);
    says(import("t.xlsx", workbook(&[("Notes", ""), ("Main", &slip)], &[]), ""), 1, &["D and E"]);
}

#[test]
fn an_old_excel_file_is_read_with_its_layout() {
    // It has a hidden draft, merged sides, indented names, and row 5 hidden.
    let content = std::fs::read(project("tests/spreadsheets/indented.xls")).unwrap();
    assert_eq!(forces(import("t.xls", &content, "")), FORCES);
    says(import("t.xls", &content, ""), 0, &["Row 5", "hidden row", "`Draft` (hidden)"]);
    says(import("t.xls", &content[..content.len() / 2], ""), 1, &["it is damaged"]);
}

/// An ods file with a sheet of these rows.
pub fn open_document(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"July\">{rows}\
         </table:table></office:spreadsheet></office:body></office:document-content>"
    );
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest/>"),
        ("content.xml", &content),
    ];
    zipped(parts.map(|(name, text)| (name.to_owned(), text.to_owned())).into())
}

/// One row of it. Each cell is a text, and after a bar any attributes.
pub fn open_row(attributes: &str, cells: &str) -> String {
    let cell = |cell: &str| match cell.split_once('|').unwrap_or((cell, "")) {
        ("", more) => format!("<table:table-cell {more}/>"),
        (text, more) => format!(
            "<table:table-cell office:value-type=\"string\" {more}><text:p>{text}</text:p></table:table-cell>"
        ),
    };
    format!(
        "<table:table-row {attributes}>{}</table:table-row>",
        String::from_iter(cells.split(',').map(cell))
    )
}

#[test]
fn an_open_document_is_read_with_its_layout() {
    let rows = [
        open_row("", "side,brigade,name,arm,men"),
        open_row("", "blue,Smith|table:number-rows-spanned=\"2\",A,infantry,400"),
        open_row("table:visibility=\"collapse\"", "blue,,B,infantry,300"),
        open_row("", "blue,,C,infantry,200"),
        open_row(
            "table:number-rows-repeated=\"1048000\"",
            "|table:number-columns-repeated=\"1024\"",
        ),
    ];
    let clean = "side,brigade,name,arm,men\nblue,Smith,A,infantry,400\nblue,Smith,B,infantry,300\nblue,-,C,infantry,200";
    let content = open_document(&rows.concat());
    assert_eq!(forces(import("t.ods", &content, "")), forces(import("t.csv", clean, "")));
    assert_snapshot("tests/diagnostics", "hidden_cells", &import("t.ods", &content, "").err);
}

#[test]
fn a_save_of_version_1_keeps_the_units_that_it_was_begun_with() {
    let path = project("tests/promises/0.1/saves/ridge_xlsx_unfinished.battle");
    let mut save: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    // Release 0.1 took an error for a name, and knew nothing of `Effectives` or of merged cells.
    let sheet = "side,name,arm,men,Div,Divn\nunion,#N/A,infantry,400\nconfederate,B,infantry,300";
    let content = base64::engine::general_purpose::STANDARD.encode(merged(sheet, &["D2:D3"]));
    save["battle"]["texts"]["files"][2]["text"] = content.into();
    save["battle"]["moves"] = serde_json::json!([]);
    save["checksum"] =
        format!("{:08x}", crc32fast::hash(save["battle"].to_string().as_bytes())).into();
    let shown =
        passes(Folder::empty().write("old", save.to_string()).shell("replay old --format json"));
    assert!(shown.contains("#N/A") && shown.contains("300"), "{shown}");
}
