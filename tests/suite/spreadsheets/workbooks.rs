//! xlsx files, and saves that hold spreadsheets.

use std::io::{Cursor, Write};

use super::{GAME, forces, import, passes};
use crate::support::Folder;

/// A workbook with these sheets, each a name and the XML of its rows, and with these other parts.
pub fn workbook(sheets: &[(&str, &str)], others: &[(&str, &str)]) -> Vec<u8> {
    workbook_with(sheets, others, "")
}

/// The same, with this XML `after` the rows of each sheet.
pub fn workbook_with(sheets: &[(&str, &str)], others: &[(&str, &str)], after: &str) -> Vec<u8> {
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut list, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (at, (name, rows)) in sheets.iter().enumerate() {
        list += &format!("<sheet name=\"{name}\" r:id=\"r{at}\"/>");
        links += &format!(
            "<Relationship Id=\"r{at}\" Type=\"{KIND}/worksheet\" Target=\"worksheets/{at}.xml\"/>"
        );
        let whole = "<dimension ref=\"A1:XFD1048576\"/>";
        let sheet = format!("<worksheet>{whole}<sheetData>{rows}</sheetData>{after}</worksheet>");
        parts.push((format!("xl/worksheets/{at}.xml"), sheet));
    }
    let main = format!(
        "<Relationship Id=\"r\" Type=\"{KIND}/officeDocument\" Target=\"xl/workbook.xml\"/>"
    );
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{main}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r=\"{KIND}\"><sheets>{list}</sheets></workbook>"),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
    ]);
    parts.extend(others.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())));
    zipped(parts)
}

pub fn zipped(parts: Vec<(String, String)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The XML of a sheet with one regiment, whose strength is a number and not a text.
pub fn troops(men: &str) -> String {
    let texts = |texts: &[&str]| -> String {
        texts.iter().map(|text| format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>")).collect()
    };
    let (headings, row) =
        (texts(&["side", "name", "arm", "men"]), texts(&["blue", "A", "infantry"]));
    format!("<row r=\"3\">{headings}</row><row r=\"4\">{row}<c><v>{men}</v></c></row>")
}

#[test]
fn the_sheet_with_troops_is_found_or_asked_for() {
    let one = workbook(&[("Notes", ""), ("July", &troops("770.0000000000001"))], &[]);
    assert!(forces(import("t.xlsx", one, "")).contains("770 men"));
    let two = workbook(&[("June", &troops("300")), ("July", &troops("200"))], &[]);
    assert!(import("t.xlsx", &two, "").err.contains("More than one sheet"));
    assert!(import("t.xlsx", &two, "--sheet May").err.contains("`June` or `July`"));
    assert!(forces(import("t.xlsx", &two, "--sheet july")).contains("200 men"));
}

#[test]
fn a_fraction_is_not_taken_for_thousands() {
    let said = import("t.xlsx", workbook(&[("July", &troops("302.333"))], &[]), "").err;
    assert!(said.contains("[not-a-count]: Row 4, column D"), "{said}");
}

#[test]
fn a_damaged_workbook_is_refused() {
    let whole = workbook(&[("July", &troops("300"))], &[]);
    let boastful = [("xl/sharedStrings.xml", "<sst uniqueCount=\"999999999999999\"></sst>")];
    let cases = [whole[..whole.len() / 2].to_vec(), workbook(&[("July", "")], &boastful)];
    for content in cases {
        let ran = import("t.xlsx", content, "");
        assert!(ran.status == Some(1) && ran.err.contains("it is damaged"), "{}", ran.err);
    }
}

#[test]
fn a_save_replays_after_its_spreadsheet_is_gone() {
    let csv = encoding_rs::WINDOWS_1252.encode("side,name,arm,men\nblue,Légion,infantry,321").0;
    for (file, content) in
        [("t.csv", csv.into()), ("t.xlsx", workbook(&[("A", &troops("321"))], &[]))]
    {
        let folder = Folder::empty();
        let turn = "sequence turn { phase call { for f in units(Foot) { log \"{f}: {f.men}\" } } }";
        let scenario =
            format!("scenario live of game\nclock 1 turns\n{turn}\nside blue from \"{file}\"");
        folder.write("game.rules", GAME).write("live.rules", scenario).write(file, content);
        let played = passes(folder.shell("play live --seed 1 --save kept.battle"));
        std::fs::remove_file(folder.path(file)).unwrap();
        let line = played.lines().find(|line| line.contains(": 321 men")).unwrap();
        assert!(passes(folder.shell("replay kept.battle --show")).contains(line));
    }
}
